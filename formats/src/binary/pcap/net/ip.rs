//! IPv4 (RFC 791) and IPv6 (RFC 8200), with their options and fragments.

use quickfuzz_generate::Generate;

use super::transport::Transport;
use super::{Emit, Route, Station, checksum, packet};
use crate::binary::pcap::link::{IPV4, IPV6};
use crate::binary::record::{Flaw, Record};
use crate::parts::{Checksum, Claim, Order, Times};

const HEADER_LEN: usize = 20;
const LONGEST_HEADER: usize = 60;
const MOST_FRAGMENTS: usize = 4;

/// Each tunnel may split the fragments in it again, and would so multiply them without end.
const MOST_SEGMENTS: usize = 64;

const HOP_BY_HOP: u8 = 0;
pub(super) const IN_IP: u8 = 4;
const ROUTING: u8 = 43;
const FRAGMENT: u8 = 44;
const AUTHENTICATION: u8 = 51;
const DESTINATION: u8 = 60;

#[derive(Generate)]
pub(in crate::binary::pcap) struct Datagram {
    version: Version,
    traffic_class: u8,
    hop_limit: u8,
    /// In IPv6, the flow label too.
    id: u16,
    #[generate(chance = 0.12)]
    fragments: Option<Fragments>,
    payload: Transport,
    len: Claim,
    flaw: Flaw,
}

#[derive(Generate)]
enum Version {
    #[generate(weight = 1.5)]
    Four {
        must_not_fragment: bool,
        /// As many as fit are written.
        #[generate(mean = 0.4)]
        options: Vec<Ipv4Option>,
        checksum: Checksum,
        /// It is inside so many more headers.
        #[generate(extreme)]
        nested: Option<Times>,
    },
    Six {
        #[generate(chance = 0.2)]
        hop_by_hop: Option<Ipv6Options>,
        #[generate(mean = 0.4)]
        extensions: Vec<Extension>,
    },
}

#[derive(Generate)]
struct Fragments {
    /// In eights of bytes.
    #[generate(range = 1..=16)]
    size: usize,
    /// Each but the first is said to begin so many eights earlier.
    #[generate(lie, range = 1..=8)]
    overlap: Option<usize>,
    /// The last ends past the longest datagram.
    #[generate(lie)]
    is_oversized: bool,
    order: Order,
}

#[derive(Generate)]
enum Ipv4Option {
    NoOperation,
    /// Recorded, or a loose or a strict source route that has been followed to its end.
    Route(#[generate(with = |source| *source.pick(&[7, 131, 137]))] u8),
    /// With addresses, or without.
    Timestamps(Option<Station>, u32),
    RouterAlert(u16),
    Stream(u16),
    Security(u8),
}

#[derive(Generate)]
struct Ipv6Options(#[generate(len = 0..=2)] Vec<Ipv6Option>);

#[derive(Generate)]
enum Ipv6Option {
    Pad1,
    PadN(#[generate(range = 0..=5)] usize),
    RouterAlert(u16),
    EncapsulationLimit(u8),
    /// It is for packets whose own length is 0.
    #[generate(lie)]
    Jumbo(u32),
    /// RFC 4727.
    Experimental(u32),
}

#[derive(Generate)]
enum Extension {
    Destination(Ipv6Options),
    /// A source route, a home address or a list of segments, of which none is left.
    Routing(#[generate(with = |source| *source.pick(&[0, 2, 4]))] u8),
    /// RFC 4302.
    Authentication {
        index: u32,
        sequence: u32,
    },
    #[generate(extreme)]
    Many(Times),
}

/// The place of a fragment: its offset in eights of bytes, and whether more follow.
type Place = (usize, bool);

impl Version {
    const PLAIN_FOUR: Self = Self::Four {
        must_not_fragment: false,
        options: Vec::new(),
        checksum: Checksum::True,
        nested: None,
    };
    const PLAIN_SIX: Self = Self::Six { hop_by_hop: None, extensions: Vec::new() };
}

impl Datagram {
    pub fn is_ipv6(&self) -> bool {
        matches!(self.version, Version::Six { .. })
    }

    pub fn ether_type(&self) -> u16 {
        if self.is_ipv6() { IPV6 } else { IPV4 }
    }

    pub fn packets(&self, stations: [Station; 2], room: usize, emit: &mut Emit<'_>) {
        self.packets_on(Route { stations, is_ipv6: self.is_ipv6() }, room, emit);
    }

    /// If the route is of the other version, they have its plainest header.
    pub(super) fn packets_on(&self, route: Route, room: usize, emit: &mut Emit<'_>) {
        let mut out = packet(room);
        let (protocol, mut id) = (self.payload.protocol(route), self.id);
        let mut segments = 0..MOST_SEGMENTS;
        self.payload.segments(route, room, &mut |is_reply, segment| {
            if segments.next().is_none() {
                return;
            }
            let mut send = |place, payload: &[u8]| {
                out.clear();
                self.packet(&mut out, &Header { route, is_reply, protocol, id, place }, payload);
                emit(is_reply, &out);
            };
            match &self.fragments {
                Some(it) => it
                    .split(segment)
                    .into_iter()
                    .for_each(|(place, piece)| send(Some(place), piece)),
                None => send(None, segment),
            }
            id = id.wrapping_add(1);
        });
    }

    fn packet(&self, out: &mut Record, header: &Header, payload: &[u8]) {
        let [source, destination] = header.route.addresses(header.is_reply);
        let version = match (self.is_ipv6(), header.route.is_ipv6) {
            (false, true) => &Version::PLAIN_SIX,
            (true, false) => &Version::PLAIN_FOUR,
            _ => &self.version,
        };
        match version {
            Version::Four { must_not_fragment, options, checksum: sum, nested } => {
                let levels = nested.map_or(0, |levels| levels.fitting(out, HEADER_LEN));
                for level in (1..=levels).rev() {
                    let (start, len) = (out.len(), (level + 1) * HEADER_LEN + payload.len());
                    out.u16(0x4500)
                        .u16(len)
                        .u32(0)
                        .u8(64)
                        .u8(IN_IP)
                        .u16(0)
                        .bytes(&source)
                        .put(&destination);
                    out.patch(start + 10, 2, checksum(&[&out[start..]]));
                }
                let start = out.len();
                out.flawed(self.flaw, |out| {
                    let whole = usize::from(*must_not_fragment) << 14;
                    let place =
                        header.place.map_or(whole, |(at, more)| usize::from(more) << 13 | at);
                    out.u8(0).u8(self.traffic_class).u16(0).u16(header.id).u16(place);
                    out.u8(self.hop_limit)
                        .u8(header.protocol)
                        .u16(0)
                        .bytes(&source)
                        .put(&destination);
                    // The longest option has twelve bytes.
                    for option in options.iter().filter(|_| levels == 0) {
                        if out.len() - start + 12 <= LONGEST_HEADER {
                            option.encode(out, &destination);
                        }
                    }
                    let len = out.pad(start, 4).len() - start;
                    out.patch(start, 1, 0x40 | (len / 4));
                    out.patch(start + 2, 2, self.len.u16(len + payload.len()));
                });
                out.patch(start + 10, 2, sum.of(checksum(&[&out[start..]]).into()));
            }
            Version::Six { hop_by_hop, extensions } => out.flawed(self.flaw, |out| {
                out.u32(6 << 28 | u32::from(self.traffic_class) << 20 | u32::from(self.id));
                let mut chain = Chain { next: out.u16(0).len() };
                let start = out.u8(0).u8(self.hop_limit).bytes(&source).bytes(&destination).len();
                hop_by_hop.iter().for_each(|options| options.encode(chain.link(out, HOP_BY_HOP)));
                extensions.iter().for_each(|it| it.encode(out, &mut chain, &destination));
                if let Some((at, more)) = header.place {
                    chain.link(out, FRAGMENT).u8(0).u16(at << 3 | usize::from(more)).u32(header.id);
                }
                out.patch(chain.next, 1, header.protocol);
                out.patch(4, 2, self.len.u16(out.len() - start + payload.len()));
            }),
        }
        out.put(payload);
    }
}

/// What differs between the packets of one [`Datagram`].
struct Header {
    route: Route,
    is_reply: bool,
    protocol: u8,
    id: u16,
    place: Option<Place>,
}

/// The headers of IPv6, each of which has the type of the next.
struct Chain {
    /// The offset of the field that the next type goes in.
    next: usize,
}

impl Chain {
    /// Begins a header of this type.
    fn link<'a>(&mut self, out: &'a mut Record, kind: u8) -> &'a mut Record {
        out.patch(std::mem::replace(&mut self.next, out.len()), 1, kind);
        out.u8(0)
    }
}

impl Fragments {
    fn split<'a>(&self, segment: &'a [u8]) -> Vec<(Place, &'a [u8])> {
        const LAST_OFFSET: usize = 0x1fff;
        let size = self.size.max(segment.len().div_ceil(8 * MOST_FRAGMENTS));
        let mut pieces = Vec::new();
        for (at, piece) in segment.chunks(8 * size).enumerate() {
            let more = (at + 1) * 8 * size < segment.len();
            let offset = (at * size).saturating_sub(self.overlap.unwrap_or(0));
            pieces.push((
                (if self.is_oversized && !more { LAST_OFFSET } else { offset }, more),
                piece,
            ));
        }
        self.order.apply(&mut pieces);
        pieces
    }
}

impl Ipv4Option {
    fn encode(&self, out: &mut Record, destination: &[u8]) {
        match *self {
            Self::NoOperation => out.u8(1),
            Self::Route(kind) => out.u8(kind).u8(7).u8(8).bytes(destination),
            Self::Timestamps(None, time) => out.u8(68).u8(8).u8(9).u8(0).u32(time),
            Self::Timestamps(Some(hop), time) => {
                out.u8(68).u8(12).u8(13).u8(1).bytes(hop.ipv4()).u32(time)
            }
            Self::RouterAlert(value) => out.u8(148).u8(4).u16(value),
            Self::Stream(id) => out.u8(136).u8(4).u16(id),
            Self::Security(level) => out.u8(130).u8(3).u8(level),
        };
    }
}

impl Ipv6Options {
    /// After the first byte of their header.
    fn encode(&self, out: &mut Record) {
        let start = out.u8(0).len() - 2;
        for option in &self.0 {
            match *option {
                Ipv6Option::Pad1 => out.u8(0),
                Ipv6Option::PadN(len) => out.u8(1).u8(len).bytes(&[0; 5][..len]),
                Ipv6Option::RouterAlert(value) => out.u8(5).u8(2).u16(value),
                Ipv6Option::EncapsulationLimit(limit) => out.u8(4).u8(1).u8(limit),
                Ipv6Option::Jumbo(len) => out.u8(0xc2).u8(4).u32(len),
                Ipv6Option::Experimental(value) => out.u8(0x1e).u8(4).u32(value),
            };
        }
        let len = out.pad(start, 8).len() - start;
        out.patch(start + 1, 1, len / 8 - 1);
    }
}

impl Extension {
    fn encode(&self, out: &mut Record, chain: &mut Chain, destination: &[u8]) {
        match *self {
            Self::Destination(ref options) => options.encode(chain.link(out, DESTINATION)),
            Self::Routing(kind) => {
                chain.link(out, ROUTING).u8(2).u8(kind).u8(0).u32(0).put(destination)
            }
            Self::Authentication { index, sequence } => {
                chain
                    .link(out, AUTHENTICATION)
                    .u8(4)
                    .u16(0)
                    .u32(index)
                    .u32(sequence)
                    .put([0xa5; 12]);
            }
            Self::Many(times) => {
                (0..times.fitting(out, 8)).for_each(|_| chain.link(out, DESTINATION).put([0; 7]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::binary::pcap::net::transport::Tunnel;

    #[test]
    fn fragments_in_tunnels_do_not_multiply() {
        let around = |payload| Datagram {
            version: Version::PLAIN_FOUR,
            traffic_class: 0,
            hop_limit: 1,
            id: 0,
            fragments: Some(Fragments {
                size: 1,
                overlap: None,
                is_oversized: false,
                order: Order::Proper,
            }),
            payload,
            len: Claim::True,
            flaw: Flaw::None,
        };
        let innermost = around(Transport::Other(0, Generator::new().unwrap().generate(1)));
        let outermost = (0..40).fold(innermost, |inner, _| {
            around(Transport::Tunnel(Tunnel::Plain, Box::new(inner), Flaw::None))
        });
        let mut packets = 0;
        outermost.packets([Station(1), Station(2)], 1 << 20, &mut |_, _| packets += 1);
        assert!((MOST_SEGMENTS..=MOST_SEGMENTS * MOST_FRAGMENTS).contains(&packets), "{packets}");
    }
}
