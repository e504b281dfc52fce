//! Cuts packets into segments, and gathers those into pages (RFC 3533 §5, §6).

use quickfuzz_generate::Generate;

use super::Packets;
use crate::Output;
use crate::parts::{Blob, Boundary, Checksum, Put};

pub(super) const FULL_SEGMENT: usize = 255;

pub(super) const CONTINUED: u8 = 1;
const FIRST: u8 = 2;
const LAST: u8 = 4;

/// The granule position of a page on which no packet ends.
const NO_POSITION: u64 = u64::MAX;

#[derive(Generate)]
pub(super) struct Paging {
    /// The most segments on a page. When they are few, packets go on across pages.
    #[generate(with = |source| *source.pick(&[255, 255, 1, 2, 3, 5, 8, 16]))]
    segments: usize,
    /// The stream ends with a page that has no packets.
    #[generate(exotic)]
    empty_last_page: bool,
    /// Sound starts on the page where the headers end.
    #[generate(lie)]
    crowded: bool,
    /// What is wrong with one page, whose position from the end is taken modulo their number.
    #[generate(lie, weight = 10)]
    fault: Option<(u8, PageFault)>,
}

#[derive(Clone, Copy, Generate)]
enum PageFault {
    Version(#[generate(range = 1..=255)] u8),
    /// Continued, first or last.
    #[generate(weight = 3)]
    FlagFlipped(#[generate(range = 0..3)] u8),
    #[generate(weight = 2)]
    Position(Boundary),
    PositionOff(#[generate(range = -2000..=2000)] i64),
    Serial(Boundary),
    Sequence(Boundary),
    SegmentCount(Boundary),
    /// The last packet is said to go on.
    Unfinished,
    Checksum,
    JunkBefore(Blob),
}

#[derive(Clone, Default)]
pub(super) struct Page {
    pub due: Due,
    flags: u8,
    position: u64,
    serial: u32,
    sequence: u32,
    lacing: Vec<u8>,
    body: Vec<u8>,
    fault: Option<PageFault>,
}

/// When a page is needed, which is the order of the pages of several streams.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Due {
    #[default]
    Identification,
    Headers,
    Nanoseconds(u128),
}

impl Paging {
    /// `start` is the granule position before the first packet.
    pub fn pages(&self, packets: &Packets, serial: u32, start: u64) -> Vec<Page> {
        let mut pages = Vec::new();
        for (at, header) in packets.headers.iter().enumerate() {
            let due = if at == 0 { Due::Identification } else { Due::Headers };
            self.lace(&mut pages, header, at < 2, 0, due);
        }
        let mut position = start;
        for (at, (packet, samples)) in packets.audio.iter().enumerate() {
            position = position.wrapping_add(*samples);
            let due =
                Due::Nanoseconds(u128::from(position) * 1_000_000_000 / u128::from(packets.rate));
            self.lace(&mut pages, packet, at == 0 && !self.crowded, position, due);
        }
        if let Some(&Page { due, position, .. }) = pages.last().filter(|_| self.empty_last_page) {
            pages.push(Page { due, position, ..Page::default() });
        }

        let last = pages.len() - 1;
        pages[0].flags |= FIRST;
        pages[last].flags |= LAST;
        for (page, sequence) in pages.iter_mut().zip(0..) {
            (page.serial, page.sequence) = (serial, sequence);
        }
        if let Some((from_end, fault)) = self.fault {
            pages[last - usize::from(from_end) % (last + 1)].fault = Some(fault);
        }
        pages
    }

    fn lace(&self, pages: &mut Vec<Page>, packet: &[u8], new_page: bool, position: u64, due: Due) {
        for (at, segment) in segments(packet).enumerate() {
            let has_room =
                |page: &mut Page| page.lacing.len() < self.segments && (at > 0 || !new_page);
            let mut page = pages.pop_if(has_room).unwrap_or_else(|| Page {
                due,
                flags: if at > 0 { CONTINUED } else { 0 },
                position: NO_POSITION,
                ..Page::default()
            });
            page.lacing.push(segment.len() as u8);
            page.body.extend(segment);
            if segment.len() < FULL_SEGMENT {
                (page.position, page.due) = (position, due);
            }
            pages.push(page);
        }
    }
}

impl Page {
    /// Writes the page, with `serial_offset` added to its stream's number.
    pub fn encode(&self, out: &mut Output, serial_offset: u32) {
        let mut page = self.clone();
        let (mut version, mut segments, mut checksum) =
            (0, self.lacing.len() as u8, Checksum::True);
        match self.fault {
            None => {}
            Some(PageFault::Version(other)) => version = other,
            Some(PageFault::FlagFlipped(bit)) => page.flags ^= 1 << bit,
            Some(PageFault::Position(position)) => page.position = position.value(64),
            Some(PageFault::PositionOff(by)) => {
                page.position = page.position.wrapping_add_signed(by)
            }
            Some(PageFault::Serial(serial)) => page.serial = serial.value(32) as u32,
            Some(PageFault::Sequence(sequence)) => page.sequence = sequence.value(32) as u32,
            Some(PageFault::SegmentCount(count)) => segments = count.value(8) as u8,
            Some(PageFault::Unfinished) => page.fill_last_segment(),
            Some(PageFault::Checksum) => checksum = Checksum::BitFlipped(0),
            Some(PageFault::JunkBefore(junk)) => out.put(junk.bytes()),
        }
        let start = out.len();
        out.put("OggS");
        out.put([version, page.flags]);
        out.le64(page.position);
        out.le32(page.serial.wrapping_add(serial_offset));
        out.le32(page.sequence);
        let checksum_at = out.len();
        out.put([0, 0, 0, 0, segments]);
        out.put(page.lacing);
        out.put(page.body);
        let checksum = checksum.of(crc(&out[start..]));
        out[checksum_at..][..4].copy_from_slice(&checksum.to_le_bytes());
    }

    fn fill_last_segment(&mut self) {
        if let Some(last) = self.lacing.last_mut() {
            self.body.resize(self.body.len() + FULL_SEGMENT - usize::from(*last), 0);
            *last = FULL_SEGMENT as u8;
        }
    }
}

/// A packet ends with a segment that is not full, even if that must be an empty one.
pub(super) fn segments(packet: &[u8]) -> impl Iterator<Item = &[u8]> {
    packet.chunks(FULL_SEGMENT).chain(packet.len().is_multiple_of(FULL_SEGMENT).then_some(&[][..]))
}

/// Ogg's CRC is the usual one with every bit order reversed, and neither end inverted.
pub(super) fn crc(bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(u32::MAX);
    hasher.update(&bytes.iter().map(|byte| byte.reverse_bits()).collect::<Vec<_>>());
    (!hasher.finalize()).reverse_bits()
}
