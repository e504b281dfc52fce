//! The header of a frame, and what its flags do to its body (§4).

use quickfuzz_generate::Generate;

use super::bodies::Body;
use super::text::{Encoding, Writer};
use super::{Rules, Size, unsynchronise};
use crate::Output;

use crate::parts::{Claim, Deflate, Ending, Part, Times};

#[derive(Generate)]
pub(super) struct Frame {
    body: Body,
    framing: Framing,
    #[generate(extreme, weight = 0.5)]
    repeated: Option<Times>,
    /// Inside so many chapters, each inside the next.
    #[generate(extreme, weight = 0.5)]
    nested: Option<Times>,
}

#[derive(Generate)]
pub(super) struct Framing {
    #[generate(lie)]
    other_id: Option<OtherId>,
    size: Size,
    encoding: Encoding,
    /// Discard if the tag changes, discard if the file does, and read only.
    #[generate(with = |source| *source.pick(&[0, 0, 0, 1, 2, 4, 7]))]
    status: u8,
    #[generate(chance = 0.05, range = 0x80..=0xf0)]
    group: Option<u8>,
    #[generate(chance = 0.12)]
    compression: Option<Deflate>,
    /// The method, which leaves the body as it is.
    #[generate(chance = 0.02, range = 0x80..=0xf0)]
    encryption: Option<u8>,
    /// Version 4 only.
    #[generate(chance = 0.1)]
    unsynchronised: bool,
    /// Version 4 only: it states its length even if it is not compressed.
    #[generate(chance = 0.1)]
    states_length: bool,
    length: Claim,
    #[generate(lie, range = 0..8)]
    flag_flipped: Option<u8>,
    /// Of the body, before it is compressed and measured.
    ending: Ending,
    /// Only so many bytes of the body are left.
    #[generate(lie, weight = 4, range = 0..=8)]
    cut_to: Option<usize>,
}

/// Those of other kinds of body, those of another version, and illegal ones.
#[derive(Debug, Generate)]
#[generate(with = |source| OtherId(source.pick::<&str>(OTHER_IDS)))]
struct OtherId(&'static str);

const OTHER_IDS: &[&str] = &[
    "TIT2", "TCON", "TXXX", "COMM", "APIC", "GEOB", "SYLT", "CHAP", "CTOC", "RVA2", "POPM", "OWNE",
    "TT2\0", "PIC\0", "COM ", "tit2", "MP3e", "\0\0\0\0",
];

/// The header of a frame whose body is not there. The tag's size counts the body, so that a reader
/// which checks the one size against the other goes on to allocate.
#[derive(Generate)]
pub(super) struct VastFrame {
    id: OtherId,
    /// The body has just under 2ⁿ bytes.
    #[generate(range = 16..=27)]
    exponent: u32,
}

/// A frame's identifier in version 2, if it has one there, and in later versions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Id(pub &'static str, pub &'static str);

impl Frame {
    pub fn encode(&self, out: &mut Output, rules: Rules) {
        let frame = out.nested(|out| {
            self.framing.write(out, rules, self.body.id(), |out| self.body.encode(out));
        });
        if let Some(times) = self.nested {
            open_chapters(out, times, frame.len(), rules);
        }
        self.repeated.map_or(Part::Once, Part::Many).write(out, |out| out.put(frame));
    }
}

impl VastFrame {
    pub fn missing_bytes(&self) -> usize {
        (1 << self.exponent) - 1
    }

    pub fn header(&self, version: u8) -> Vec<u8> {
        let (id, size) =
            (self.id.0.as_bytes(), Size::TRUE.bytes(self.missing_bytes(), version == 4));
        if version == 2 { [&id[..3], &size[1..]].concat() } else { [id, &size, &[0, 0]].concat() }
    }
}

/// Writes the starts of chapters that all end with the `inner_len` bytes after them.
fn open_chapters(out: &mut Output, times: Times, inner_len: usize, rules: Rules) {
    /// The name, and the times and offsets of the start and the end.
    const FIELDS: &[u8] = b"c\0\0\0\0\0\0\0\0\x01\xff\xff\xff\xff\xff\xff\xff\xff";
    const LEVEL: usize = 10 + FIELDS.len();

    for inside in (0..times.unlimited().fitting(out, 2 * LEVEL)).rev() {
        out.put("CHAP");
        out.put(Size::TRUE.bytes(FIELDS.len() + LEVEL * inside + inner_len, rules.version == 4));
        out.put([0, 0]);
        out.put(FIELDS);
    }
}

impl Framing {
    pub fn write(
        &self,
        out: &mut Output,
        rules: Rules,
        id: Id,
        encode: impl FnOnce(&mut Writer<'_>),
    ) {
        let mut body = out.nested(|out| {
            self.ending.write(out, |out| encode(&mut Writer::new(out, self.encoding, rules)))
        });
        body.truncate(self.cut_to.unwrap_or(usize::MAX));
        let other_id = self.other_id.as_ref().map(|other| other.0);
        if rules.version == 2 {
            if !id.0.is_empty() {
                out.put(&other_id.unwrap_or(id.0)[..3]);
                out.put(&self.size.bytes(body.len(), false)[1..]);
                out.put(body);
            }
            return;
        }
        let len = body.len();
        if let Some(deflate) = self.compression {
            body = out.nested(|out| deflate.zlib(out, &body));
        }
        let (flags, body) =
            if rules.version == 3 { self.third(body, len) } else { self.fourth(body, len, rules) };
        out.put(other_id.unwrap_or(id.1));
        out.put(self.size.bytes(body.len(), rules.version == 4));
        out.put([
            self.status << (8 - rules.version),
            flags ^ self.flag_flipped.map_or(0, |bit| 1 << bit),
        ]);
        out.put(body);
    }

    /// The format flags of version 3, and the body after the fields that they add.
    fn third(&self, body: Vec<u8>, len: usize) -> (u8, Vec<u8>) {
        let length = self.compression.map(|_| self.length.u32(len).to_be_bytes());
        let flags = u8::from(length.is_some()) << 7
            | u8::from(self.encryption.is_some()) << 6
            | u8::from(self.group.is_some()) << 5;
        let fields = length.into_iter().flatten().chain(self.encryption).chain(self.group);
        (flags, fields.chain(body).collect())
    }

    /// The same for version 4 (§4.1.2).
    fn fourth(&self, body: Vec<u8>, len: usize, rules: Rules) -> (u8, Vec<u8>) {
        let unsynchronised = self.unsynchronised || rules.unsynchronised;
        let length = (self.states_length || self.compression.is_some())
            .then(|| Size { claim: self.length, ..Size::TRUE }.bytes(len, true));
        let flags = u8::from(self.group.is_some()) << 6
            | u8::from(self.compression.is_some()) << 3
            | u8::from(self.encryption.is_some()) << 2
            | u8::from(unsynchronised) << 1
            | u8::from(length.is_some());
        let fields =
            self.group.into_iter().chain(self.encryption).chain(length.into_iter().flatten());
        let body: Vec<_> = fields.chain(body).collect();
        (flags, if unsynchronised { unsynchronise(&body) } else { body })
    }
}
