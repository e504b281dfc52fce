//! The layout of ZIP's records, with whatever numbers they are given.

use crate::Output;
use crate::parts::Put;

pub(super) const HAS_DESCRIPTOR: u16 = 1 << 3;
pub(super) const IS_UTF8: u16 = 1 << 11;
pub(super) const DESCRIPTOR: &[u8] = b"PK\x07\x08";
pub(super) const END: &[u8] = b"PK\x05\x06";
/// The length of a central record, without its name, extra fields and comment.
pub(super) const CENTRAL_LEN: usize = 46;

/// What a local and a central header have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Header<'a> {
    pub version_needed: u16,
    pub flags: u16,
    pub method: u16,
    pub dos_time: u32,
    pub crc: u32,
    pub packed: u32,
    pub unpacked: u32,
    pub name_len: u16,
    pub extra_len: u16,
    pub name: &'a [u8],
    pub extra: &'a [u8],
}

/// A record of the central directory.
#[derive(Default)]
pub(super) struct Central<'a> {
    pub made_by: u16,
    pub header: Header<'a>,
    pub comment_len: u16,
    pub disk: u16,
    pub is_text: bool,
    pub attributes: u32,
    pub offset: u32,
    pub comment: &'a [u8],
}

/// What an end record says of the directory.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub disk: u32,
    pub directory_disk: u32,
    pub entries_on_disk: u64,
    pub entries: u64,
    pub size: u64,
    pub offset: u64,
}

impl Header<'_> {
    /// §4.3.7.
    pub fn write_local(&self, out: &mut Output) {
        out.put(b"PK\x03\x04");
        self.write_numbers(out);
        out.put(self.name);
        out.put(self.extra);
    }

    fn write_numbers(&self, out: &mut Output) {
        out.le16(self.version_needed);
        out.le64(wide_pair(pair(self.flags, self.method), self.dos_time));
        out.le64(wide_pair(self.crc, self.packed));
        out.le64(wide_pair(self.unpacked, pair(self.name_len, self.extra_len)));
    }
}

/// Two fields as one, since appending costs the same for any width.
fn pair(first: u16, second: u16) -> u32 {
    u32::from(second) << 16 | u32::from(first)
}

fn wide_pair(first: u32, second: u32) -> u64 {
    u64::from(second) << 32 | u64::from(first)
}

impl Central<'_> {
    /// §4.3.12.
    pub fn write(&self, out: &mut Output) {
        out.put(b"PK\x01\x02");
        out.le16(self.made_by);
        self.header.write_numbers(out);
        out.le32(pair(self.comment_len, self.disk));
        out.le16(self.is_text.into());
        out.le64(wide_pair(self.attributes, self.offset));
        out.put(self.header.name);
        out.put(self.header.extra);
        out.put(self.comment);
    }
}

impl Totals {
    /// The truth about a directory that starts at `offset` and ends at `end`.
    pub fn new(entries: usize, offset: usize, end: usize) -> Self {
        let [entries, size, offset] = [entries, end - offset, offset].map(|it| it as u64);
        Self { entries_on_disk: entries, entries, size, offset, ..Self::default() }
    }

    /// §4.3.16, up to the comment.
    pub fn write_end(self, out: &mut Output, comment_len: u16) {
        out.put(END);
        out.le16(self.disk as u16);
        out.le16(self.directory_disk as u16);
        out.le16(self.entries_on_disk as u16);
        out.le16(self.entries as u16);
        out.le32(self.size as u32);
        out.le32(self.offset as u32);
        out.le16(comment_len);
    }

    /// §4.3.14, up to the extensible data.
    pub fn write_zip64_end(self, out: &mut Output, record_size: u64) {
        out.put(b"PK\x06\x06");
        out.le64(record_size);
        out.put([45, 3, 45, 0]);
        out.le32(self.disk);
        out.le32(self.directory_disk);
        for field in [self.entries_on_disk, self.entries, self.size, self.offset] {
            out.le64(field);
        }
    }
}
