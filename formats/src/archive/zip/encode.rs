//! Writes a [`Zip`]: its entries, its directory and its end records.

use super::entry::Packed;
use super::records::{CENTRAL_LEN, DESCRIPTOR, END, Totals};
use super::{
    Comment, Directory, End, Item, ListingFault, Start, SummaryFault, SummaryField, Zip, Zip64End,
};
use crate::archive::path::Tree;
use crate::parts::{Order, Put};
use crate::{Encode, Output};

/// The central directory, while the entries are written.
struct Catalogue {
    /// The position that offsets count from.
    origin: usize,
    offsets: Vec<usize>,
    records: Output,
    /// Where each record begins.
    starts: Vec<usize>,
    /// Room for the extra fields of one header after another.
    extra: Output,
}

impl Encode for Zip {
    fn encode(&self, out: &mut Output) {
        out.reserve(1000);
        self.ending.write(out, |out| {
            let origin = self.start.encode(out);
            let mut catalogue = Catalogue::new(origin, out);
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
        let start = out.len();
        catalogue.add(&entry, start);
        entry.write_local(out, &mut catalogue.extra);
        let (local, record_len) = (start..out.len(), catalogue.last_len());
        // The directory is still to be written, so three extremes together take less than the room.
        match self {
            Self::Repeated(_, times) => {
                let times = times.fitting(out, 4 * (local.len() + record_len));
                out.reserve(times * (local.len() + record_len));
                for _ in 1..times {
                    catalogue.add_copy(&entry, out.len());
                    out.extend_from_within(local.clone());
                }
            }
            Self::Overlapping(_, times) => {
                (1..times.fitting(out, 4 * record_len)).for_each(|_| catalogue.repeat_last());
            }
            Self::Entry(_) | Self::Gap(_) => {}
        }
    }
}

impl Catalogue {
    fn new(origin: usize, out: &Output) -> Self {
        let (mut records, mut extra) = (Output::new(out.room()), Output::new(out.room()));
        records.reserve(1000);
        extra.reserve(500);
        let (offsets, starts) = (Vec::with_capacity(16), Vec::with_capacity(16));
        Self { origin, offsets, records, starts, extra }
    }

    /// Lists an entry whose local header is at `position`.
    fn add(&mut self, packed: &Packed<'_>, position: usize) {
        let own = position - self.origin;
        let bits = if packed.has_wide_offset() { 64 } else { 32 };
        let offset = match packed.entry.listing_fault {
            Some(ListingFault::Offset(wrong)) => wrong.claim().of(own as u64, bits),
            Some(ListingFault::OffsetOfEarlier(index)) => {
                let earlier = self.offsets.get(usize::from(index) % self.offsets.len().max(1));
                *earlier.unwrap_or(&own) as u64
            }
            _ => own as u64,
        };
        self.offsets.push(own);
        self.starts.push(self.records.len());
        packed.write_central(&mut self.records, offset, &mut self.extra);
    }

    /// The same for a copy of the last entry, whose record mostly needs only another offset.
    fn add_copy(&mut self, packed: &Packed<'_>, position: usize) {
        if packed.has_wide_offset() || packed.entry.listing_fault.is_some() {
            return self.add(packed, position);
        }
        let (offset, end) = (position - self.origin, self.records.len() + CENTRAL_LEN);
        self.repeat_last();
        self.offsets.push(offset);
        self.records[end - 4..end].copy_from_slice(&(offset as u32).to_le_bytes());
    }

    fn last_len(&self) -> usize {
        self.records.len() - self.starts.last().unwrap_or(&0)
    }

    fn repeat_last(&mut self) {
        let last = self.records.len() - self.last_len()..;
        self.starts.push(self.records.len());
        self.records.extend_from_within(last);
    }
}

impl Directory {
    fn encode(&self, out: &mut Output, catalogue: Catalogue) -> Totals {
        let Catalogue { origin, records, starts, .. } = catalogue;
        if let Some(data) = self.extra_data {
            out.put(b"PK\x06\x08");
            out.le32(data.len as u32);
            out.put(data.bytes());
        }
        let ends = starts.iter().skip(1).copied().chain([records.len()]);
        let (offset, mut count) = (out.len() - origin, starts.len());
        if self.backwards || !matches!(self.order, Order::Proper) {
            let mut listed: Vec<_> =
                starts.iter().zip(ends).map(|(&at, end)| &records[at..end]).collect();
            if self.backwards {
                listed.reverse();
            }
            self.order.apply(&mut listed);
            listed.iter().for_each(|record| out.put(record));
            count = listed.len();
        } else {
            out.put(&*records);
        }
        if let Some(signature) = self.signature {
            out.put(b"PK\x05\x05");
            out.le16(signature.len as u16);
            out.put(signature.bytes());
        }
        Totals::new(count, offset, out.len() - origin)
    }
}

impl SummaryFault {
    /// For a record whose counts and offsets have so many bits.
    fn stated(&self, mut totals: Totals, count_bits: u32, offset_bits: u32) -> Totals {
        let claim = self.1.claim();
        match self.0 {
            SummaryField::Disk => totals.disk = claim.of(0, offset_bits / 2) as u32,
            SummaryField::DirectoryDisk => {
                totals.directory_disk = claim.of(0, offset_bits / 2) as u32
            }
            SummaryField::Entries => {
                totals.entries = claim.of(totals.entries, count_bits);
                totals.entries_on_disk = totals.entries;
            }
            SummaryField::EntriesOnDisk => {
                totals.entries_on_disk = claim.of(totals.entries, count_bits)
            }
            SummaryField::Size => totals.size = claim.of(totals.size, offset_bits),
            SummaryField::Offset => totals.offset = claim.of(totals.offset, offset_bits),
        }
        totals
    }
}

impl Zip64End {
    fn encode(&self, out: &mut Output, mut totals: Totals, origin: usize) {
        if let Some(entries) = self.vast_directory.map(|vast| vast.value(64)) {
            let size = entries.wrapping_mul(CENTRAL_LEN as u64);
            totals = Totals { entries, entries_on_disk: entries, size, ..totals };
        }
        let offset = out.len() - origin;
        let data = self.extensible_data.map(|data| data.bytes()).unwrap_or_default();
        let totals = self.summary_fault.as_ref().map_or(totals, |it| it.stated(totals, 64, 64));
        totals.write_zip64_end(out, self.size.u64(44 + data.len()));
        out.put(data);
        self.locator.write(out, |out| {
            out.put(b"PK\x06\x07");
            out.le32(totals.disk);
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
            let totals = self.summary_fault.as_ref().map_or(totals, |it| it.stated(totals, 16, 32));
            totals.write_end(out, self.comment_len.u16(comment.len()));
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
