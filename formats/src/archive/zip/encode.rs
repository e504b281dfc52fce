//! Writes a [`Zip`]: its entries, its directory and its end records.

use super::entry::Packed;
use super::records::{DESCRIPTOR, END, Totals};
use super::{Comment, Directory, End, Item, Offset, Start, Summary, Zip, Zip64End};
use crate::archive::path::Tree;
use crate::parts::Put;
use crate::{Encode, Output};

/// The central directory, while the entries are written.
struct Catalogue {
    /// The position that offsets count from.
    origin: usize,
    offsets: Vec<usize>,
    records: Vec<Vec<u8>>,
}

impl Encode for Zip {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let origin = self.start.encode(out);
            let mut catalogue = Catalogue { origin, offsets: Vec::new(), records: Vec::new() };
            let mut tree = Tree::default();
            if !self.directory.emptied {
                self.items.iter().for_each(|item| item.encode(out, &mut tree, &mut catalogue));
            }
            let totals = self.directory.encode(out, catalogue);
            self.zip64.iter().for_each(|end| end.encode(out, totals, origin));
            self.end.encode(out, totals, self.zip64.as_ref().is_some_and(|it| it.masks_end));
        });
    }
}

impl Start {
    /// Returns the position that offsets count from.
    fn encode(&self, out: &mut Output) -> usize {
        let start = out.len();
        match self {
            Self::Nothing => {}
            Self::Stub(code) | Self::UncountedStub(code) => {
                out.put("MZ");
                out.put(code.bytes());
            }
            Self::OnePiece => out.put("PK00"),
            Self::Spanned => out.put(DESCRIPTOR),
        }
        if matches!(self, Self::UncountedStub(_)) { out.len() } else { start }
    }
}

impl Item {
    fn encode(&self, out: &mut Output, tree: &mut Tree, catalogue: &mut Catalogue) {
        let entry = match self {
            Self::Gap(bytes) => return out.put(bytes.bytes()),
            Self::Entry(entry) | Self::Repeated(entry, _) | Self::Overlapping(entry, _) => {
                entry.pack(tree, out)
            }
        };
        let local = out.nested(|out| entry.write_local(out));
        let record_len = || out.nested(|out| entry.write_central(out, 0)).len();
        // The directory is still to be written, so three extremes together take less than the room.
        let (copies, records_each) = match self {
            Self::Repeated(_, times) => (times.fitting(out, 4 * (local.len() + record_len())), 1),
            Self::Overlapping(_, times) => (1, times.fitting(out, 4 * record_len())),
            _ => (1, 1),
        };
        for _ in 0..copies {
            (0..records_each).for_each(|_| catalogue.add(&entry, out));
            out.put(&local);
        }
    }
}

impl Catalogue {
    /// Lists an entry that is about to be appended to `out`.
    fn add(&mut self, packed: &Packed<'_>, out: &Output) {
        let own = out.len() - self.origin;
        let bits = if packed.has_wide_offset() { 64 } else { 32 };
        let offset = match packed.entry.listing.offset {
            Offset::Own(claim) => claim.of(own as u64, bits),
            Offset::OfEarlier(index) => {
                let earlier = self.offsets.get(usize::from(index) % self.offsets.len().max(1));
                *earlier.unwrap_or(&own) as u64
            }
        };
        self.offsets.push(own);
        self.records.push(out.nested(|out| packed.write_central(out, offset)));
    }
}

impl Directory {
    fn encode(&self, out: &mut Output, catalogue: Catalogue) -> Totals {
        let Catalogue { origin, mut records, .. } = catalogue;
        if let Some(data) = self.extra_data {
            out.put(b"PK\x06\x08");
            out.le32(data.len as u32);
            out.put(data.bytes());
        }
        if self.backwards {
            records.reverse();
        }
        self.order.apply(&mut records);
        let offset = out.len() - origin;
        records.iter().for_each(|record| out.put(record));
        if let Some(signature) = self.signature {
            out.put(b"PK\x05\x05");
            out.le16(signature.len as u16);
            out.put(signature.bytes());
        }
        Totals::new(records.len(), offset, out.len() - origin)
    }
}

impl Summary {
    /// For a record whose counts and offsets have so many bits.
    fn stated(&self, totals: Totals, count_bits: u32, offset_bits: u32) -> Totals {
        let entries = self.entries.of(totals.entries, count_bits);
        Totals {
            disk: self.disk.value(offset_bits / 2) as u32,
            directory_disk: self.directory_disk.value(offset_bits / 2) as u32,
            entries_on_disk: self.entries_on_disk.of(entries, count_bits),
            entries,
            size: self.size.of(totals.size, offset_bits),
            offset: self.offset.of(totals.offset, offset_bits),
        }
    }
}

impl Zip64End {
    fn encode(&self, out: &mut Output, totals: Totals, origin: usize) {
        let offset = out.len() - origin;
        let data = self.extensible_data.map(|data| data.bytes()).unwrap_or_default();
        self.summary.stated(totals, 64, 64).write_zip64_end(out, self.size.u64(44 + data.len()));
        out.put(data);
        self.locator.write(out, |out| {
            out.put(b"PK\x06\x07");
            out.le32(self.summary.disk.u32());
            out.le64(self.offset.u64(offset));
            out.le32(self.disks.u32());
        });
    }
}

impl End {
    fn encode(&self, out: &mut Output, mut totals: Totals, masked: bool) {
        if masked {
            totals = Totals { entries: u64::MAX, size: u64::MAX, offset: u64::MAX, ..totals };
        }
        let comment = self.comment.as_ref().map(Comment::bytes).unwrap_or_default();
        self.present.write(out, |out| {
            self.summary.stated(totals, 16, 32).write_end(out, self.comment_len.u16(comment.len()));
            out.put(comment);
        });
    }
}

impl Comment {
    pub(super) fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Ascii(text) => text.as_bytes().to_vec(),
            Self::Utf8(text) => text.as_bytes().to_vec(),
            Self::Controls(word) => format!("{word}\r\n\x1b[0m{word}\n\x13\r\n\0").into_bytes(),
            Self::FalseEnd(rest) => [END, &rest.bytes()].concat(),
            Self::Longest => vec![b'c'; u16::MAX.into()],
        }
    }
}
