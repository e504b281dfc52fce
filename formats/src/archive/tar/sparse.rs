//! Files with holes, as GNU tar keeps them.

use quickfuzz_generate::Generate;

use super::SparseVersion;
use super::header::{BLOCK, Header, put_blocks};
use super::pax::put_record;
use crate::Output;
use crate::archive::amount::{Amount, VastAmount};
use crate::parts::{Claim, Fill, Order, Times};

/// Where the old header keeps four extents, the flag for more, and the size with the holes.
const MAP_START: usize = 386;
const IN_HEADER: usize = 4;
const REAL_SIZE: std::ops::Range<usize> = 483..495;
const IN_EXTENSION: usize = 21;

#[derive(Generate)]
pub(super) struct Sparse {
    #[generate(len = 1..=6)]
    extents: Vec<Extent>,
    /// Extents of no length, enough for a second block of the map.
    #[generate(chance = 0.15, range = 20..=90)]
    empty_extents: Option<usize>,
    #[generate(extreme)]
    endless: Option<Times>,
    order: Order,
    fill: Fill,
    count: Amount,
    /// The file ends with a vast hole.
    #[generate(extreme)]
    vast_hole: Option<VastAmount>,
    real_size: Claim,
    /// The last block of the map announces another.
    #[generate(lie, weight = 0.5)]
    unfinished: bool,
}

#[derive(Generate)]
struct Extent {
    /// In blocks.
    #[generate(range = 0..=16)]
    hole: usize,
    #[generate(chance = 0.4)]
    has_block: bool,
    offset: Claim,
    len: Claim,
}

/// The numbers as they are to be stated.
pub(super) struct Map {
    extents: Vec<[u64; 2]>,
    count: u64,
    real_size: u64,
    unfinished: bool,
    pub data: Vec<u8>,
}

impl Sparse {
    pub fn map(&self, out: &Output) -> Map {
        let (mut extents, mut end, mut stored) = (Vec::new(), 0, 0);
        for extent in &self.extents {
            let (offset, len) = (end + extent.hole * BLOCK, usize::from(extent.has_block) * BLOCK);
            extents.push([extent.offset.u64(offset), extent.len.u64(len)]);
            (end, stored) = (offset + len, stored + len);
        }
        let endless = self.endless.map(|times| times.fitting(out, 128));
        for _ in 0..endless.or(self.empty_extents).unwrap_or(0) {
            end += BLOCK;
            extents.push([end as u64, 0]);
        }
        if let Some(hole) = self.vast_hole {
            end += hole.value(48) as usize;
            extents.push([end as u64, 0]);
        }
        self.order.apply(&mut extents);
        Map {
            count: self.count.of(extents.len(), 64),
            real_size: self.real_size.u64(end),
            unfinished: self.unfinished,
            data: self.fill.bytes(stored),
            extents,
        }
    }
}

impl Map {
    /// Puts the first extents in `header`, and returns the blocks with the rest.
    pub fn fill_header(&self, header: &mut Header) -> Vec<u8> {
        let (first, rest) = self.extents.split_at(self.extents.len().min(IN_HEADER));
        header.number(REAL_SIZE, self.real_size);
        put_extents(header, MAP_START, first);
        header.bytes[REAL_SIZE.start - 1] = (self.unfinished || !rest.is_empty()).into();
        let mut blocks = Vec::new();
        let mut groups = rest.chunks(IN_EXTENSION).peekable();
        while let Some(group) = groups.next() {
            let mut block = Header::blank();
            put_extents(&mut block, 0, group);
            block.bytes[24 * IN_EXTENSION] = (self.unfinished || groups.peek().is_some()).into();
            blocks.extend(block.bytes);
        }
        blocks
    }

    pub fn put_records(&self, out: &mut Output, version: SparseVersion, path: &[u8]) {
        let mut put = |key: &str, value: &[u8]| {
            put_record(out, &format!("GNU.sparse.{key}"), value, Claim::True);
        };
        let mut put_number = |key, number: u64| put(key, number.to_string().as_bytes());
        let version_numbers = match version {
            SparseVersion::RecordEach | SparseVersion::OneRecord => None,
            SparseVersion::InData => Some((1, 0)),
            SparseVersion::Unknown(major, minor) => Some((major, minor)),
        };
        if let Some((major, minor)) = version_numbers {
            put_number("major", major.into());
            put_number("minor", minor.into());
            put_number("realsize", self.real_size);
            return put("name", path);
        }
        put_number("size", self.real_size);
        put_number("numblocks", self.count);
        if let SparseVersion::OneRecord = version {
            put("name", path);
            return put("map", self.numbers().join(",").as_bytes());
        }
        for &[offset, len] in &self.extents {
            put_number("offset", offset);
            put_number("numbytes", len);
        }
    }

    /// What a pax member holds: in the latest version, the map comes before the data.
    pub fn put_data(&self, out: &mut Output, version: SparseVersion) {
        if matches!(version, SparseVersion::InData | SparseVersion::Unknown(..)) {
            let end = if self.unfinished { "" } else { "\n" };
            put_blocks(
                out,
                format!("{}\n{}{end}", self.count, self.numbers().join("\n")).as_bytes(),
            );
        }
        out.put(&self.data);
    }

    fn numbers(&self) -> Vec<String> {
        self.extents.as_flattened().iter().map(u64::to_string).collect()
    }
}

fn put_extents(block: &mut Header, start: usize, extents: &[[u64; 2]]) {
    for (at, number) in (start..).step_by(12).zip(extents.as_flattened()) {
        block.number(at..at + 12, *number);
    }
}
