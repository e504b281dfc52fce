//! Boxes (§4.2), and the numbers in them.

use crate::media::movie::{Header, Site, Writer};
use crate::parts::Claim;

pub(super) type Body<'b, 'a> = &'b dyn Fn(&mut Writer<'a>);

pub(super) fn header(kind: &[u8; 4], len: usize, size: Claim) -> Header {
    Header::default().with(size.u32(8 + len).into(), 4).with(u32::from_be_bytes(*kind).into(), 4)
}

/// The type of a box, from a list of words.
pub(super) fn code(word: &str) -> &[u8; 4] {
    word.as_bytes().first_chunk().unwrap_or(b"    ")
}

pub(super) trait Boxes<'a> {
    fn boxed(&mut self, kind: &[u8; 4], body: Body<'_, 'a>);

    /// One that begins with a version and flags.
    fn full(&mut self, kind: &[u8; 4], version: u8, flags: u32, body: Body<'_, 'a>);

    /// One of version 0 that holds a count, and so many rows. Each column has 32 bits.
    fn table(&mut self, kind: &[u8; 4], columns: &[Site], rows: &[u64]);

    fn values(&mut self, width: usize, values: &[u64]);

    fn count(&mut self, width: usize, count: usize);

    /// Times have 64 bits in a box of version 1.
    fn times(&mut self, version: u8, times: &[u64]);

    /// With a zero after it.
    fn string(&mut self, text: &str);

    /// After its length.
    fn measured(&mut self, width: usize, bytes: &[u8]);
}

impl<'a> Boxes<'a> for Writer<'a> {
    fn boxed(&mut self, kind: &[u8; 4], body: Body<'_, 'a>) {
        self.record(&|len, size| header(kind, len, size), body);
    }

    fn full(&mut self, kind: &[u8; 4], version: u8, flags: u32, body: Body<'_, 'a>) {
        self.boxed(kind, &|out| {
            out.values(1, &[version.into()]);
            out.values(3, &[flags.into()]);
            body(out);
        });
    }

    fn table(&mut self, kind: &[u8; 4], columns: &[Site], rows: &[u64]) {
        self.full(kind, 0, 0, &|out| {
            out.count(4, rows.len() / columns.len());
            for (&value, &site) in rows.iter().zip(columns.iter().cycle()) {
                out.numbers(site, 4, &[value]);
            }
        });
    }

    fn values(&mut self, width: usize, values: &[u64]) {
        self.numbers(Site::Value, width, values);
    }

    fn count(&mut self, width: usize, count: usize) {
        self.numbers(Site::Count, width, &[count as u64]);
    }

    fn times(&mut self, version: u8, times: &[u64]) {
        self.numbers(Site::Time, 4 << version, times);
    }

    fn string(&mut self, text: &str) {
        self.put(text);
        self.push(0);
    }

    fn measured(&mut self, width: usize, bytes: &[u8]) {
        self.numbers(Site::Length, width, &[bytes.len() as u64]);
        self.put(bytes);
    }
}

/// §8.4.3.
pub(super) fn handler(out: &mut Writer<'_>, kind: &[u8; 4], name: &str) {
    out.full(b"hdlr", 0, 0, &|out| {
        out.put([[0; 4], *kind, [0; 4], [0; 4], [0; 4]].as_flattened());
        out.string(name);
    });
}

/// Three letters of ISO 639-2 in fifteen bits (§8.4.2).
pub(super) fn packed_language(letters: &str) -> u64 {
    letters.bytes().fold(0, |packed, letter| packed << 5 | u64::from(letter & 31))
}
