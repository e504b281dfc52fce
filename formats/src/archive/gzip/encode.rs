//! Writes a [`Gzip`].

use super::{Body, Comment, Extra, First, Frame, Further, Gzip, Magic, Member, Subfield};
use crate::archive::path::Tree;
use crate::parts::{Part, Put};
use crate::{Encode, Output};

const USUAL_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
const TRAILER_LEN: usize = 8;

/// The sizes that a member's extra field can tell of.
#[derive(Clone, Copy)]
struct Sizes {
    member: usize,
    stream: usize,
}

impl Encode for Gzip {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            self.first.encode(out);
            if matches!(self.first, First::Relative(..) | First::Unfinished(..)) {
                return;
            }
            for further in &self.rest {
                match further {
                    Further::Member(member) => member.encode(out),
                    Further::Repeated(member, times) => {
                        Part::Many(*times).write(out, |out| member.encode(out));
                    }
                    Further::Garbage(bytes) => out.put(bytes.bytes()),
                }
            }
            out.put(vec![0; self.padding.unwrap_or(0).into()]);
        });
    }
}

impl First {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Member(member) => member.encode(out),
            Self::Tar { frame, tar, deflate, split } => {
                let tar = out.nested(|out| tar.encode(out));
                for piece in tar.chunks(split.map_or(usize::MAX, |len| len.max(tar.len() / 16))) {
                    frame.encode(out, &out.nested(|out| deflate.raw(out, piece)), piece);
                }
            }
            Self::Nested(levels, member) | Self::DeeplyNested(levels, member) => {
                let inner = out.nested(|out| member.encode(out));
                out.put((0..*levels).fold(inner, |inner, _| wrapped(inner)));
            }
            Self::Relative(relative, content) => relative.encode(out, content),
            Self::Unfinished(len, member) => {
                let end = out.len() + len;
                member.encode(out);
                out.truncate(end);
            }
        }
    }
}

/// `data` as a member with one stored block, if it fits in one. A compressor would be too slow
/// for a thousand levels.
fn wrapped(data: Vec<u8>) -> Vec<u8> {
    let Ok(len) = u16::try_from(data.len()) else { return data };
    let mut member = [&USUAL_HEADER[..], &[1]].concat();
    member.le16(len);
    member.le16(!len);
    member.extend_from_slice(&data);
    member.le32(crc32fast::hash(&data));
    member.le32(len.into());
    member
}

impl Member {
    fn encode(&self, out: &mut Output) {
        let mut stream = Output::new(out.room());
        let data = match &self.body {
            Body::Compressed(content, deflate) => {
                let data = content.bytes(out);
                deflate.raw(&mut stream, &data);
                data
            }
            Body::Symbols(symbols) => symbols.encode(&mut stream, false),
        };
        self.frame.encode(out, &stream, &data);
    }
}

impl Frame {
    fn encode(&self, out: &mut Output, stream: &[u8], data: &[u8]) {
        // The header's length does not depend on the sizes in it.
        let header =
            |member| out.nested(|out| self.header(out, Sizes { member, stream: stream.len() }));
        let header = header(header(0).len() + stream.len() + TRAILER_LEN);
        out.put(header);
        out.put(stream);
        self.trailer.write(out, |out| {
            out.le32(self.crc.of(crc32fast::hash(data)));
            out.le32(self.size.of(data.len(), 32) as u32);
        });
    }

    /// `out` is empty, so that the header's checksum is that of all of it.
    fn header(&self, out: &mut Output, sizes: Sizes) {
        let flags = u8::from(self.is_text)
            | u8::from(self.header_crc.is_some()) << 1
            | u8::from(self.extra.is_some()) << 2
            | u8::from(self.name.is_some()) << 3
            | u8::from(self.comment.is_some()) << 4;
        let magic = if let Magic::Relative(byte) = self.magic { byte } else { USUAL_HEADER[1] };
        out.put([0x1f, magic, self.method.u8(), flags ^ self.flipped_flag.map_or(0, |it| 1 << it)]);
        out.le32(self.modified.seconds(32) as u32);
        out.put([self.effort, self.system]);
        self.extra.iter().for_each(|extra| extra.encode(out, sizes));
        if let Some((path, terminator)) = &self.name {
            let path = path.resolve(&Tree::default(), out);
            out.put(path);
            terminator.write(out, |out| out.push(0));
        }
        if let Some((comment, terminator)) = &self.comment {
            match comment {
                Comment::Text(text) => out.put(text),
                Comment::Endless(times) => Part::Many(*times).write(out, |out| out.put("more\n")),
            }
            terminator.write(out, |out| out.push(0));
        }
        if let Some(crc) = self.header_crc {
            let crc = crc.of(crc32fast::hash(out));
            out.le16(crc as u16);
        }
    }
}

impl Extra {
    fn encode(&self, out: &mut Output, sizes: Sizes) {
        let mut fields = Vec::new();
        for (subfield, len) in &self.subfields {
            let (id, data) = subfield.contents(sizes);
            fields.extend(id);
            fields.le16(len.u16(data.len()));
            fields.extend(data);
        }
        fields.truncate(u16::MAX.into());
        out.le16(self.len.u16(fields.len()));
        out.put(fields);
    }
}

impl Subfield {
    fn contents(&self, sizes: Sizes) -> ([u8; 2], Vec<u8>) {
        let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
        match self {
            Self::BlockSize(size) => (*b"BC", words(&[size.u16(sizes.member.saturating_sub(1))])),
            Self::RandomAccess { count, size } => {
                (*b"RA", words(&[1, u16::MAX, count.u16(1), size.u16(sizes.stream)]))
            }
            Self::Other(id, data) => (*id, data.bytes()),
            Self::Longest => (*b"Ap", vec![0; usize::from(u16::MAX) - 4]),
        }
    }
}
