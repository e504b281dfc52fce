//! The blocks and options of pcapng.

use quickfuzz_generate::Generate;

use super::link::Link;
use super::net::{Host, Station};
use super::{Capture, Packet};
use crate::binary::record::{Flaw, Int, Record};
use crate::parts::{Blob, Claim, Index, Part, Unicode, first_of_each_kind};

pub(super) const SECTION: u32 = 0x0a0d_0d0a;
pub(super) const INTERFACE: u32 = 1;
pub(super) const OBSOLETE_PACKET: u32 = 2;
pub(super) const SIMPLE_PACKET: u32 = 3;
const NAME_RESOLUTION: u32 = 4;
const STATISTICS: u32 = 5;
pub(super) const ENHANCED_PACKET: u32 = 6;
const DECRYPTION_SECRETS: u32 = 10;
const CUSTOM: u32 = 0xbad;
pub(super) const BYTE_ORDER: u32 = 0x1a2b_3c4d;

/// The enterprise number for documentation (RFC 5612).
const ENTERPRISE: u32 = 32473;

#[derive(Generate)]
pub(super) struct Section {
    #[generate(chance = 0.1)]
    is_version_1_2: bool,
    /// Its hardware, its system and its application.
    #[generate(len = 0..=3)]
    texts: Vec<Unicode>,
    framing: Framing,
    interface: (Interface, Part),
}

/// What every block has.
#[derive(Generate)]
pub(super) struct Framing {
    #[generate(mean = 0.3)]
    options: Vec<CommonOption>,
    /// The one at its end.
    length: Claim,
    flaw: Flaw,
}

#[derive(Generate)]
enum CommonOption {
    Comment(Unicode),
    Custom { is_copied: bool, data: Blob },
}

#[derive(Generate)]
pub(super) struct Interface {
    /// Readers such as libpcap take one type of link only.
    #[generate(exotic)]
    link: Option<Link>,
    #[generate(chance = 0.6)]
    resolution: Option<Resolution>,
    /// Of its times, in seconds.
    #[generate(chance = 0.3)]
    offset: Option<i32>,
    #[generate(len = 0..=3)]
    options: Vec<InterfaceOption>,
    framing: Framing,
}

/// A tick is a second divided by this power.
#[derive(Generate)]
enum Resolution {
    Decimal(#[generate(range = 0..=12)] u8),
    Binary(#[generate(range = 0..=40)] u8),
    #[generate(lie)]
    Any(#[generate(range = 0..=255)] u8),
}

#[derive(Generate)]
enum InterfaceOption {
    /// Its name, its description, its system or its hardware.
    Text(#[generate(with = |source| *source.pick(&[2, 3, 12, 15]))] u16, Unicode),
    Ipv4(Station),
    Ipv6(Station),
    Mac(Station),
    Speed(u64),
    PortFilter(u16),
    ChecksumLen(#[generate(range = 0..=4)] u8),
}

#[derive(Generate)]
pub(super) struct PacketBlock {
    kind: PacketKind,
    framing: Framing,
}

#[derive(Generate)]
enum PacketKind {
    #[generate(weight = 4)]
    Enhanced {
        interface: Index,
        #[generate(mean = 0.5)]
        options: Vec<PacketOption>,
    },
    Simple,
    #[generate(weight = 0.5)]
    Obsolete {
        interface: Index,
        drops: u16,
    },
}

#[derive(Generate)]
enum PacketOption {
    Flags(u32),
    Crc,
    Drops(u64),
    Id(u64),
    Queue(u32),
    Verdict(#[generate(range = 1..=2)] u8, u8),
}

/// The blocks that hold no packets.
#[derive(Generate)]
pub(super) enum Block {
    Section(Section),
    Interface(Interface),
    /// Each address is of version 6 or not.
    Names(#[generate(len = 0..=3)] Vec<(bool, Station, Host)>, Framing),
    /// Its counters, from the packets received on.
    Statistics(Index, #[generate(len = 0..=5)] Vec<u64>, Framing),
    /// A log of TLS keys.
    Secrets(u8, Framing),
    Custom(Blob, Framing),
    /// Of a type for local use.
    Local(u16, Blob, Framing),
}

fn option(out: &mut Record, code: u16, write: impl FnOnce(&mut Record)) {
    out.u16(code).measured(2, write).pad(0, 4);
}

/// An option that is a number, as wide as its type.
fn number<T: Int>(out: &mut Record, code: u16, value: T) {
    out.u16(code).u16(size_of::<T>()).int(value.bits(), size_of::<T>()).pad(0, 4);
}

impl Framing {
    /// `write` appends the block's fields and its own options, and says whether there are any.
    /// It gives `None` for a block that takes no options.
    fn encode(
        &self,
        out: &mut Record,
        kind: u32,
        write: &mut dyn FnMut(&mut Record) -> Option<bool>,
    ) {
        let start = out.len();
        out.flawed(self.flaw, |out| {
            out.u32(kind).u32(0);
            if let Some(has_options) = write(out) {
                self.options.iter().for_each(|it| it.encode(out));
                if has_options || !self.options.is_empty() {
                    option(out, 0, |_| {});
                }
            }
            out.patch(start + 4, 4, out.len() + 4 - start);
        });
        if let Flaw::Cut(_) = self.flaw {
            out.pad(0, 4);
            out.patch(start + 4, 4, out.len() + 4 - start);
        }
        let len = self.length.u32(out.len() + 4 - start);
        out.u32(len);
    }
}

impl CommonOption {
    fn encode(&self, out: &mut Record) {
        match self {
            Self::Comment(text) => option(out, 1, |out| out.put(text)),
            Self::Custom { is_copied, data } => {
                option(out, if *is_copied { 2989 } else { 19373 }, |out| {
                    out.u32(ENTERPRISE).put(data.bytes())
                });
            }
        }
    }
}

impl Section {
    pub fn encode(&self, out: &mut Record, capture: &Capture) {
        const UNKNOWN_LEN: u64 = u64::MAX;
        self.framing.encode(out, SECTION, &mut |out| {
            out.u32(BYTE_ORDER)
                .u16(1)
                .u16(if self.is_version_1_2 { 2 } else { 0 })
                .u64(UNKNOWN_LEN);
            (2..).zip(&self.texts).for_each(|(code, text)| option(out, code, |out| out.put(text)));
            Some(!self.texts.is_empty())
        });
        let mut interface = out.sibling();
        self.interface.0.encode(&mut interface, capture);
        self.interface.1.write(out, |out| out.put(&interface[..]));
    }
}

impl Interface {
    fn encode(&self, out: &mut Record, capture: &Capture) {
        self.framing.encode(out, INTERFACE, &mut |out| {
            let link = self.link.unwrap_or(capture.link);
            let start = out.u16(link.number()).u16(0).u32(capture.snap_len.stated()).len();
            match self.resolution {
                Some(Resolution::Decimal(it) | Resolution::Any(it)) => number(out, 9, it),
                Some(Resolution::Binary(it)) => number(out, 9, 0x80 | it),
                None => {}
            }
            self.offset.iter().for_each(|&offset| number(out, 14, offset as u64));
            first_of_each_kind(&self.options).iter().for_each(|it| it.encode(out));
            Some(out.len() > start)
        });
    }
}

impl InterfaceOption {
    fn encode(&self, out: &mut Record) {
        match self {
            Self::Text(code, text) => option(out, *code, |out| out.put(text)),
            Self::Ipv4(station) => {
                option(out, 4, |out| out.bytes(station.ipv4()).put([255, 255, 255, 0]))
            }
            Self::Ipv6(station) => option(out, 5, |out| _ = out.bytes(station.ipv6()).u8(64)),
            Self::Mac(station) => option(out, 6, |out| out.put(station.mac())),
            Self::Speed(speed) => number(out, 8, *speed),
            Self::PortFilter(port) => option(out, 11, |out| write!(out, "\0port {port}")),
            Self::ChecksumLen(len) => number(out, 13, *len),
        }
    }
}

impl PacketBlock {
    pub fn states_captured_len(&self) -> bool {
        !matches!(self.kind, PacketKind::Simple)
    }

    pub fn encode(&self, out: &mut Record, start: u32, packet: &Packet<'_>) {
        let (time, [captured, original]) =
            (u64::from(start) * 1_000_000 + packet.ticks, packet.lengths);
        let rest = |out: &mut Record| {
            out.u32(time >> 32).u32(time).u32(captured).u32(original).bytes(packet.bytes).pad(0, 4);
        };
        // A section's first interface is the one that is sure to be there.
        match &self.kind {
            PacketKind::Enhanced { interface, options } => {
                self.framing.encode(out, ENHANCED_PACKET, &mut |out| {
                    rest(out.u32(interface.of(1, 32)));
                    first_of_each_kind(options).iter().for_each(|it| it.encode(out, packet.bytes));
                    Some(!options.is_empty())
                })
            }
            PacketKind::Simple => self.framing.encode(out, SIMPLE_PACKET, &mut |out| {
                out.u32(original).bytes(packet.bytes).pad(0, 4);
                None
            }),
            PacketKind::Obsolete { interface, drops } => {
                self.framing.encode(out, OBSOLETE_PACKET, &mut |out| {
                    rest(out.u16(interface.of(1, 16)).u16(*drops));
                    Some(false)
                })
            }
        }
    }
}

impl PacketOption {
    fn encode(&self, out: &mut Record, packet: &[u8]) {
        match *self {
            Self::Flags(flags) => number(out, 2, flags),
            Self::Crc => option(out, 3, |out| _ = out.u8(2).u32(crc32fast::hash(packet))),
            Self::Drops(count) => number(out, 4, count),
            Self::Id(id) => number(out, 5, id),
            Self::Queue(queue) => number(out, 6, queue),
            Self::Verdict(kind, verdict) => option(out, 7, |out| _ = out.u8(kind).u64(verdict)),
        }
    }
}

impl Block {
    pub fn encode(&self, out: &mut Record, capture: &Capture) {
        match self {
            Self::Section(section) => section.encode(out, capture),
            Self::Interface(interface) => interface.encode(out, capture),
            Self::Names(records, framing) => framing.encode(out, NAME_RESOLUTION, &mut |out| {
                for (is_ipv6, station, host) in records {
                    let address = station.address(*is_ipv6);
                    option(out, 1 + u16::from(*is_ipv6), |out| {
                        write!(out.bytes(address), "{host}\0")
                    });
                }
                option(out, 0, |_| {});
                Some(false)
            }),
            Self::Statistics(interface, counters, framing) => {
                framing.encode(out, STATISTICS, &mut |out| {
                    out.u32(interface.of(1, 32)).u32(0).u32(capture.start);
                    (4..).zip(counters).for_each(|(code, &count)| number(out, code, count));
                    Some(!counters.is_empty())
                })
            }
            Self::Secrets(byte, framing) => framing.encode(out, DECRYPTION_SECRETS, &mut |out| {
                let [random, secret] = [32, 48].map(|len| format!("{byte:02x}").repeat(len));
                out.u32(u32::from_be_bytes(*b"TLSK"));
                out.measured(4, |out| writeln!(out, "CLIENT_RANDOM {random} {secret}")).pad(0, 4);
                Some(false)
            }),
            Self::Custom(data, framing) => framing.encode(out, CUSTOM, &mut |out| {
                out.u32(ENTERPRISE).bytes(data.bytes()).pad(0, 4);
                None
            }),
            Self::Local(kind, data, framing) => {
                framing.encode(out, 1 << 31 | u32::from(*kind), &mut |out| {
                    out.bytes(data.bytes()).pad(0, 4);
                    None
                })
            }
        }
    }
}
