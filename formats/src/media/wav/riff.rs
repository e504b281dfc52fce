//! Chunks, in either byte order.

use std::ops::{Deref, DerefMut};

use quickfuzz_generate::Generate;

use crate::Output;

use crate::parts::{Claim, Ending, Part, Put};

#[derive(Generate)]
pub(super) struct Chunk<T> {
    pub body: T,
    framing: Framing,
}

#[derive(Generate)]
struct Framing {
    present: Part,
    size: Claim,
    /// Of the body, before its size is taken.
    ending: Ending,
    /// A body of odd length lacks the byte after it.
    #[generate(lie, weight = 0.5)]
    unpadded: bool,
}

pub(super) struct Writer<'a> {
    pub out: &'a mut Output,
    pub big_endian: bool,
}

impl<T> Chunk<T> {
    pub fn write(&self, out: &mut Writer<'_>, id: &str, encode: impl FnOnce(&mut Writer<'_>, &T)) {
        let body = out.body(|out| encode(out, &self.body));
        self.framing.write(out, id, body);
    }
}

impl Framing {
    fn write(&self, writer: &mut Writer<'_>, id: &str, body: Vec<u8>) {
        let body = writer.nested(|out| self.ending.write(out, |out| out.put(body)));
        let big_endian = writer.big_endian;
        self.present.write(writer, |out| {
            write!(out, "{id:4.4}");
            Writer { out, big_endian }.longs([self.size.u32(body.len())]);
            out.put(&body);
            out.put(&[0][..if self.unpadded { 0 } else { body.len() % 2 }]);
        });
    }
}

impl Writer<'_> {
    pub fn words(&mut self, values: impl IntoIterator<Item = u16>) {
        for value in values {
            if self.big_endian { self.be16(value) } else { self.le16(value) }
        }
    }

    pub fn longs(&mut self, values: impl IntoIterator<Item = u32>) {
        for value in values {
            if self.big_endian { self.be32(value) } else { self.le32(value) }
        }
    }

    /// A field of `len` bytes, padded with zeros.
    pub fn text(&mut self, text: &str, len: usize) {
        self.extend(text.bytes().chain(std::iter::repeat(0)).take(len));
    }

    /// A chunk that tells no lies.
    pub fn chunk(&mut self, id: &str, encode: impl FnOnce(&mut Writer<'_>)) {
        let framing = Framing {
            present: Part::Once,
            size: Claim::True,
            ending: Ending::Whole,
            unpadded: false,
        };
        let body = self.body(encode);
        framing.write(self, id, body);
    }

    fn body(&self, encode: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
        self.nested(|out| encode(&mut Writer { out, big_endian: self.big_endian }))
    }
}

impl Deref for Writer<'_> {
    type Target = Output;

    fn deref(&self) -> &Output {
        self.out
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Output {
        self.out
    }
}
