//! ICMP (RFC 792) and ICMPv6 (RFC 4443), with neighbour discovery (RFC 4861) and multicast
//! listeners (RFC 3810). The datagram's version decides which of the two a message is in.

use quickfuzz_generate::Generate;

use super::ip::Datagram;
use super::transport::ICMPV6;
use super::{Host, Route, Station, checksum};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Blob, Checksum};

/// A group for documentation (RFC 6676).
const GROUP: [u8; 16] = (0xff0e << 112 | 0x0db8_0001u128).to_be_bytes();

#[derive(Generate)]
pub(super) struct Icmp {
    message: Message,
    checksum: Checksum,
    flaw: Flaw,
}

#[derive(Generate)]
enum Message {
    Echo {
        is_reply: bool,
        id: u16,
        sequence: u16,
        data: Blob,
    },
    /// With the start of the datagram that caused it.
    Error(Error, Box<Datagram>),
    RouterSolicitation(Options),
    RouterAdvertisement {
        flags: u8,
        lifetime: u16,
        options: Options,
    },
    /// In version 4, it asks for the time or tells it.
    Neighbour {
        is_advertisement: bool,
        target: Station,
        options: Options,
    },
    /// A query, a report or the end of listening. In version 4, about the address mask.
    Listener(#[generate(range = 0..=2)] u8),
    /// The types of the records, and their sources. In version 4, a request for information.
    ListenerReport(#[generate(len = 1..=2)] Vec<(RecordType, Option<Station>)>),
    #[generate(lie, weight = 3)]
    Other {
        kind: u8,
        code: u8,
        body: Blob,
    },
}

#[derive(Clone, Copy, Generate)]
struct RecordType(#[generate(range = 1..=6)] u8);

#[derive(Clone, Copy, Generate)]
enum Error {
    #[generate(weight = 4)]
    Unreachable(#[generate(range = 0..16)] u8),
    TooBig(u16),
    TimeExceeded(#[generate(range = 0..=1)] u8),
    Parameter(#[generate(range = 0..=2)] u8, u8),
    Redirect(#[generate(range = 0..=3)] u8, Station),
}

#[derive(Generate)]
struct Options(#[generate(len = 0..=3)] Vec<DiscoveryOption>);

#[derive(Generate)]
enum DiscoveryOption {
    LinkAddress { is_target: bool, station: Station },
    Prefix { flags: u8, lifetimes: [u32; 2] },
    Mtu(u16),
    Interval(u32),
    Route { preference: u8, lifetime: u32 },
    NameServer(u32, Station),
    SearchList(u32, Host),
}

impl Icmp {
    /// `out` is empty.
    pub fn encode(&self, out: &mut Record, route: Route) {
        out.flawed(self.flaw, |out| self.message.encode(out, route));
        let sum = if route.is_ipv6 { route.checksum(ICMPV6, out) } else { checksum(&[out]) };
        out.patch(2, 2, self.checksum.of(sum.into()));
    }
}

fn begin(out: &mut Record, kind: u8, code: u8) -> &mut Record {
    out.u8(kind).u8(code).bytes([0; 2])
}

impl Message {
    fn encode(&self, out: &mut Record, route: Route) {
        let is_ipv6 = route.is_ipv6;
        match *self {
            Self::Echo { is_reply, id, sequence, data } => {
                let kinds = if is_ipv6 { [128, 129] } else { [8, 0] };
                begin(out, kinds[usize::from(is_reply)], 0).u16(id).u16(sequence).put(data.bytes());
            }
            Self::Error(error, ref cause) => {
                let mut quoted = None;
                cause.packets_on(route, out.room(), &mut |_, it| {
                    _ = quoted.get_or_insert_with(|| it.to_vec())
                });
                error.encode(out, route, &quoted.unwrap_or_default());
            }
            Self::RouterSolicitation(ref options) if is_ipv6 => {
                options.encode(begin(out, 133, 0).u32(0))
            }
            Self::RouterSolicitation(_) => _ = begin(out, 10, 0).u32(0),
            Self::RouterAdvertisement { flags, lifetime, ref options } if is_ipv6 => {
                options.encode(begin(out, 134, 0).u8(64).u8(flags).u16(lifetime).u32(0).u32(0));
            }
            Self::RouterAdvertisement { flags, lifetime, .. } => {
                begin(out, 9, 0)
                    .u8(1)
                    .u8(2)
                    .u16(lifetime)
                    .bytes(route.stations[0].ipv4())
                    .u32(flags);
            }
            Self::Neighbour { is_advertisement, target, ref options } if is_ipv6 => {
                let (kind, flags) = if is_advertisement { (136, 0xe000_0000u32) } else { (135, 0) };
                options.encode(begin(out, kind, 0).u32(flags).bytes(target.ipv6()));
            }
            Self::Neighbour { is_advertisement, .. } => {
                begin(out, 13 + u8::from(is_advertisement), 0).u32(1).u32(1000).u32(2000).u32(3000);
            }
            Self::Listener(kind) if is_ipv6 => {
                begin(out, 130 + kind, 0).u16(1000).u16(0).put(GROUP)
            }
            Self::Listener(kind) => _ = begin(out, 17 + kind % 2, 0).u32(1).u32(0xffff_ff00u32),
            Self::ListenerReport(ref records) if is_ipv6 => {
                begin(out, 143, 0).u16(0).u16(records.len());
                for (kind, source) in records {
                    out.u8(kind.0).u8(0).u16(source.is_some()).put(GROUP);
                    source.iter().for_each(|source| out.put(source.ipv6()));
                }
            }
            Self::ListenerReport(_) => _ = begin(out, 15, 0).u32(1),
            Self::Other { kind, code, body } => begin(out, kind, code).put(body.bytes()),
        }
    }
}

impl Error {
    fn encode(self, out: &mut Record, route: Route, cause: &[u8]) {
        let cause = &cause[..cause.len().min(if route.is_ipv6 { 1232 } else { 548 })];
        match (self, route.is_ipv6) {
            (Self::Unreachable(code), false) => begin(out, 3, code).u32(0),
            (Self::Unreachable(code), true) => begin(out, 1, code % 8).u32(0),
            (Self::TooBig(mtu), false) => begin(out, 3, 4).u16(0).u16(mtu),
            (Self::TooBig(mtu), true) => begin(out, 2, 0).u32(mtu),
            (Self::TimeExceeded(code), false) => begin(out, 11, code).u32(0),
            (Self::TimeExceeded(code), true) => begin(out, 3, code).u32(0),
            (Self::Parameter(code, at), false) => begin(out, 12, code).u8(at).u8(0).u16(0),
            (Self::Parameter(code, at), true) => begin(out, 4, code).u32(at),
            (Self::Redirect(code, gateway), false) => begin(out, 5, code).bytes(gateway.ipv4()),
            (Self::Redirect(_, gateway), true) => {
                begin(out, 137, 0).u32(0).bytes(gateway.ipv6()).put(route.stations[1].ipv6());
                return option(out, 4, |out| out.u16(0).u32(0).put(cause));
            }
        }
        .put(cause);
    }
}

/// Its length is in eights of bytes.
fn option(out: &mut Record, kind: u8, write: impl FnOnce(&mut Record)) {
    let start = out.len();
    write(out.u8(kind).u8(0));
    let len = out.pad(start, 8).len() - start;
    out.patch(start + 1, 1, len / 8);
}

impl Options {
    fn encode(&self, out: &mut Record) {
        let prefix = Station(0).ipv6();
        for it in &self.0 {
            match *it {
                DiscoveryOption::LinkAddress { is_target, station } => {
                    option(out, 1 + u8::from(is_target), |out| out.put(station.mac()));
                }
                DiscoveryOption::Prefix { flags, lifetimes: [valid, preferred] } => {
                    option(out, 3, |out| {
                        out.u8(64).u8(flags).u32(valid).u32(preferred).u32(0).put(prefix)
                    });
                }
                DiscoveryOption::Mtu(mtu) => option(out, 5, |out| _ = out.u16(0).u32(mtu)),
                DiscoveryOption::Interval(time) => option(out, 7, |out| _ = out.u16(0).u32(time)),
                DiscoveryOption::Route { preference, lifetime } => {
                    option(out, 24, |out| {
                        out.u8(48).u8(preference).u32(lifetime).put(&prefix[..8])
                    });
                }
                DiscoveryOption::NameServer(lifetime, server) => {
                    option(out, 25, |out| out.u16(0).u32(lifetime).put(server.ipv6()));
                }
                DiscoveryOption::SearchList(lifetime, ref host) => {
                    option(out, 31, |out| host.labels(out.u16(0).u32(lifetime)));
                }
            }
        }
    }
}
