//! Follows a file's offsets.

use std::collections::HashSet;

use super::{BLOCK, BLOCK_TAGS, Layout, STRAY_COUNT, tag, value_len};
use crate::tree::{Bytes, Cursor, MOST_PARTS, Part};

/// Those of Exif's, GPS's and interoperability's directories.
const DIRECTORY_TAGS: [u16; 4] = [tag::SUB_IFDS, 34665, 34853, 40965];

const MOST_NESTED: usize = 4;

/// More values than this are one run of data.
const MOST_NUMBERS: usize = 64;

pub(super) struct Reader {
    file: Cursor,
    layout: Layout,
    visited: HashSet<u64>,
    /// How many more bytes and parts may be taken. Many offsets can lead to the same ones.
    room: usize,
    parts: usize,
}

struct Entry {
    /// Its tag and its type.
    head: Vec<Part>,
    /// Its count and its offset, as they are.
    tail: [Bytes; 2],
    /// With the bytes of each. `None` if they are not in the file, or of no known type.
    values: Option<(Bytes, usize)>,
}

impl Reader {
    pub fn new(file: &Cursor, layout: Layout) -> Self {
        let room = 2 * (file.position() + file.peek().len()) + 4096;
        Self { file: file.clone(), layout, visited: HashSet::new(), room, parts: 4 * MOST_PARTS }
    }

    /// The directories from `offset` on, as far as they can be read. `None` without a first.
    pub fn chain(mut self, mut offset: u64) -> Option<Vec<Part>> {
        let mut directories = Vec::new();
        while let Some((directory, next)) = self.directory(offset, 0) {
            directories.push(directory);
            offset = next;
        }
        (!directories.is_empty()).then_some(directories)
    }

    /// Also gives the offset of the next one.
    fn directory(&mut self, offset: u64, depth: usize) -> Option<(Part, u64)> {
        (offset > 0 && depth <= MOST_NESTED && self.visited.insert(offset)).then_some(())?;
        let mut cursor = self.file.seek(offset)?;
        let count = cursor.number(self.layout.count_width())?;
        let entries = (0..count).map(|_| self.entry(&mut cursor)).collect::<Option<Vec<_>>>()?;
        let [directory_kind, entry_kind, _] = self.layout.kinds();

        let mut blocks = BLOCK_TAGS.map(|tags| self.blocks(&entries, tags));
        let has_blocks = blocks.each_ref().map(Option::is_some);
        let parts = entries.iter().map(|entry| {
            let offsets = BLOCK_TAGS.iter().position(|&(offsets, _)| offsets == entry.tag());
            let lengths = BLOCK_TAGS.iter().position(|&(_, lengths)| lengths == entry.tag());
            let held = match (offsets.and_then(|at| blocks[at].take()), lengths) {
                (Some(blocks), _) => blocks,
                (_, Some(at)) if has_blocks[at] => Vec::new(),
                _ => self.children(entry, depth).unwrap_or_else(|| self.values(entry)),
            };
            Part::group(entry_kind, [&entry.head[..], &held].concat()).named(entry.tag()).item()
        });
        let directory = Part::group(directory_kind, parts.collect()).item();
        Some((directory, cursor.number(self.layout.word).unwrap_or(0)))
    }

    fn entry(&mut self, cursor: &mut Cursor) -> Option<Entry> {
        self.parts = self.parts.checked_sub(1)?;
        let head = cursor.fields(&[("tiff tag", 2), ("tiff type", 2)])?;
        let tail = [cursor.take(self.layout.word)?, cursor.take(self.layout.word)?];
        let [count, offset] = tail.each_ref().map(|word| self.layout.order.read(word));
        let values = value_len(head[1].number()).and_then(|each| {
            let len = usize::try_from(count).ok()?.checked_mul(each)?;
            let is_inline = len <= self.layout.word;
            Some((if is_inline { tail[1].slice(..len) } else { self.take(offset, len)? }, each))
        });
        Some(Entry { head, tail, values })
    }

    fn take(&mut self, offset: u64, len: usize) -> Option<Bytes> {
        let bytes = self.file.seek(offset)?.take(len)?;
        (self.room, self.parts) = (self.room.checked_sub(len)?, self.parts.checked_sub(1)?);
        Some(bytes)
    }

    fn numbers(&self, entry: &Entry) -> Option<Vec<u64>> {
        let (bytes, each) = entry.values.as_ref().filter(|(bytes, _)| !bytes.is_empty())?;
        Some(
            bytes.chunks(*each).take(MOST_PARTS + 1).map(|it| self.layout.order.read(it)).collect(),
        )
    }

    /// `None` unless they are all in the file.
    fn blocks(&mut self, entries: &[Entry], (offsets, lengths): (u16, u16)) -> Option<Vec<Part>> {
        let numbers = |tag| self.numbers(entries.iter().find(|entry| entry.tag() == tag)?);
        let (offsets, lengths) = (numbers(offsets)?, numbers(lengths)?);
        (offsets.len() == lengths.len() && offsets.len() <= MOST_PARTS).then_some(())?;
        let block = |(offset, len): (u64, u64)| {
            Some(Part::data(BLOCK, self.take(offset, len.try_into().ok()?)?).item())
        };
        offsets.into_iter().zip(lengths).map(block).collect()
    }

    fn children(&mut self, entry: &Entry, depth: usize) -> Option<Vec<Part>> {
        DIRECTORY_TAGS.contains(&entry.tag()).then_some(())?;
        let offsets = self.numbers(entry)?.into_iter();
        offsets.map(|offset| Some(self.directory(offset, depth + 1)?.0)).collect()
    }

    fn values(&mut self, entry: &Entry) -> Vec<Part> {
        let field = |kind, bytes: Bytes| Part::field(kind, bytes, self.layout.order);
        let Some((bytes, each)) = &entry.values else {
            let [count, offset] = entry.tail.clone();
            return vec![field(STRAY_COUNT, count), field("tiff offset", offset)];
        };
        let (width, name) = (*each.min(&4), entry.tag());
        let count = bytes.len() / width;
        if width == 1 || !(1..=MOST_NUMBERS.min(self.parts)).contains(&count) {
            return vec![Part::data(self.layout.kinds()[2], bytes.clone()).named(name)];
        }
        self.parts -= count;
        let number = |it| field("tiff number", bytes.slice_ref(it)).named(name);
        let numbers = bytes.chunks(width).map(number);
        numbers.map(|number| if bytes.len() > *each { number.item() } else { number }).collect()
    }
}

impl Entry {
    fn tag(&self) -> u16 {
        self.head[0].number() as u16
    }
}
