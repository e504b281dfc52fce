//! Captured packets, in pcap and pcapng files, by the IETF's drafts for them.
//!
//! Each address is in a range that is kept for documentation, and each host ends in `.invalid`.

mod encode;
mod link;
mod net;
mod pcapng;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::link::{Link, Traffic};
use self::pcapng::{Block, PacketBlock, Section};
use super::record::{Endian, Flaw};
use crate::Format;
use crate::parts::{Boundary, Claim, Ending, Times};

pub(super) const FORMAT: Format =
    Format::new::<Capture>("pcap", "Captured packets, in pcap or pcapng")
        .with_family("binary")
        .with_aliases(&["pcapng", "cap"])
        .with_density(24);

#[derive(Generate)]
struct Capture {
    container: Container,
    endian: Endian,
    link: Link,
    snap_len: SnapLen,
    /// In seconds.
    #[generate(range = 0..=u32::MAX)]
    start: u32,
    #[generate(len = 1..)]
    events: Vec<Event>,
    ending: Ending,
}

#[derive(Generate)]
enum Container {
    Pcap(Dialect, Flaw),
    Pcapng(Section),
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Dialect {
    #[generate(weight = 4)]
    Microseconds,
    #[generate(weight = 2)]
    Nanoseconds,
    /// Alexey Kuznetzov's, whose records also name an interface and a protocol.
    #[generate(weight = 0.5)]
    Modified,
    /// Version 2.2, whose two lengths are the other way round.
    #[generate(weight = 0.5)]
    Old,
}

/// The most that is kept of a packet.
#[derive(Clone, Copy, Generate)]
enum SnapLen {
    #[generate(weight = 8)]
    Whole,
    Short(#[generate(range = 14..=200)] u32),
    /// What the file states, while it keeps all.
    #[generate(lie, weight = 2)]
    Stated(Boundary),
}

/// One packet, or the several of a connection or of a datagram in fragments.
#[derive(Generate)]
struct Event {
    /// The time before each packet, in the units of the file.
    pause: u16,
    traffic: Traffic,
    /// So many bytes of each packet are kept.
    #[generate(chance = 0.05, range = 0..=160)]
    kept: Option<usize>,
    /// These two are for pcapng.
    block: PacketBlock,
    #[generate(chance = 0.2)]
    preceded_by: Option<Block>,
    captured_len: Claim,
    original_len: Claim,
    #[generate(extreme)]
    repeated: Option<Times>,
}

/// A packet as a file holds it.
struct Packet<'a> {
    /// Since the start.
    ticks: u64,
    bytes: &'a [u8],
    /// The captured and the original length, as the file states them.
    lengths: [u32; 2],
}
