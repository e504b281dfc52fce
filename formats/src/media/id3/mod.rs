//! An MP3 file with an ID3v2 tag, and the other tags that follow the sound. Section numbers are
//! those of the main structure of ID3v2.4.0.

mod bodies;
mod frame;
mod mpeg;
mod text;
mod trailers;

use quickfuzz_generate::Generate;

use self::bodies::Cover;
use self::frame::{Frame, VastFrame};
use self::mpeg::Audio;
use self::trailers::Trailers;
use crate::parts::{Blob, Checksum, Claim, Ending, Number, Order, Part, Put, Times};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Id3>("id3", "MP3 file with ID3 tags")
    .with_family("media")
    .with_extension("mp3")
    .with_aliases(&["mp3", "id3v2"])
    .with_density(16);

#[derive(Generate)]
pub(crate) struct Id3 {
    tag: Tag,
    place: Place,
    /// Bytes that a reader must skip to find the sound.
    #[generate(chance = 0.1)]
    junk: Option<Blob>,
    audio: Audio,
    #[generate(exotic, weight = 2)]
    leaves_out_audio: bool,
    trailers: Trailers,
    ending: Ending,
}

/// §5.
#[derive(Generate)]
enum Place {
    Start(Part),
    #[generate(exotic)]
    AfterSound,
}

/// §3.
#[derive(Generate)]
struct Tag {
    version: Version,
    #[generate(lie, weight = 0.5, range = 0..=6)]
    other_version: Option<u8>,
    revision: Number<0, 0>,
    #[generate(chance = 0.2)]
    unsynchronised: bool,
    /// One of the flags is the opposite of the truth.
    #[generate(lie, range = 0..8)]
    flag_flipped: Option<u8>,
    size: Size,
    /// The weight offsets the many constructions of the pictures.
    #[generate(len = 1.., weight = 150)]
    frames: Vec<Frame>,
    #[generate(chance = 0.5)]
    cover: Option<Cover>,
    /// It is the last.
    #[generate(lie, weight = 0.5)]
    vast_frame: Option<VastFrame>,
    order: Order,
    padding: Padding,
}

#[derive(Generate)]
enum Version {
    V2,
    #[generate(weight = 2)]
    V3(#[generate(chance = 0.2)] Option<Extended>),
    #[generate(weight = 2)]
    V4 {
        #[generate(chance = 0.2)]
        extended: Option<Extended>,
        #[generate(chance = 0.2)]
        footer: bool,
    },
}

/// §3.2.
#[derive(Generate)]
struct Extended {
    size: Claim,
    /// Version 3 only.
    padding_size: Claim,
    crc: Option<Checksum>,
    /// Version 4 only, like the restrictions.
    is_update: bool,
    restrictions: Option<u8>,
}

#[derive(Generate)]
enum Padding {
    None,
    Zeros(#[generate(range = 1..=64)] usize),
    #[generate(extreme, weight = 0.3)]
    Endless(Times),
    #[generate(lie)]
    Garbage(Blob),
}

/// A size, which may have seven bits in each byte (§6.2).
#[derive(Clone, Copy, Generate)]
struct Size {
    claim: Claim,
    /// It has eight bits in each where it should have seven, or the reverse.
    #[generate(lie, weight = 0.5)]
    wrong_radix: bool,
}

impl Size {
    const TRUE: Self = Self { claim: Claim::True, wrong_radix: false };

    fn bytes(self, actual: usize, synchsafe: bool) -> [u8; 4] {
        if synchsafe == self.wrong_radix {
            return self.claim.u32(actual).to_be_bytes();
        }
        let size = self.claim.of(actual as u64, 28);
        [21, 14, 7, 0].map(|shift| (size >> shift) as u8 & 0x7f)
    }
}

/// Puts a zero after each byte that could be taken for the start of an MPEG frame (§6.1).
fn unsynchronise(bytes: &[u8]) -> Vec<u8> {
    let mut safe = Vec::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        safe.push(byte);
        if byte == 0xff && matches!(bytes.get(at + 1), None | Some(0 | 0xe0..)) {
            safe.push(0);
        }
    }
    safe
}

/// What a tag decides for its frames.
#[derive(Clone, Copy)]
struct Rules {
    version: u8,
    unsynchronised: bool,
}

impl Encode for Id3 {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            if let Place::Start(part) = self.place {
                part.write(out, |out| self.tag.encode(out));
            }
            out.put(self.junk.map(Blob::bytes).unwrap_or_default());
            if !self.leaves_out_audio {
                self.audio.encode(out);
            }
            if let Place::AfterSound = self.place {
                self.tag.encode(out);
            }
            self.trailers.encode(out);
        });
    }
}

impl Tag {
    fn encode(&self, out: &mut Output) {
        let (version, extended, footer) = match &self.version {
            Version::V2 => (2, &None, false),
            Version::V3(extended) => (3, extended, false),
            Version::V4 { extended, footer } => (4, extended, *footer),
        };
        let frames = self.frames(out, Rules { version, unsynchronised: self.unsynchronised });
        // A tag may have a footer or padding, but not both.
        let padding = if footer { Vec::new() } else { self.padding.bytes(out) };
        let mut body = match extended {
            Some(extended) if version == 3 => extended.third(&frames, &padding),
            Some(extended) => extended.fourth(&frames, &padding),
            None => Vec::new(),
        };
        body.extend(frames.into_iter().chain(padding));
        if self.unsynchronised && version < 4 {
            body = unsynchronise(&body);
        }

        let flags = u8::from(self.unsynchronised) << 7
            | u8::from(extended.is_some()) << 6
            | u8::from(footer) << 4;
        let flags = flags ^ self.flag_flipped.map_or(0, |bit| 1 << bit);
        let fields = [self.other_version.unwrap_or(version), self.revision.u8(), flags];
        let size = body.len() + self.vast_frame.as_ref().map_or(0, VastFrame::missing_bytes);
        let header = [&fields[..], &self.size.bytes(size, true)].concat();
        out.put([b"ID3", &header[..], &body].concat());
        if footer {
            out.put([b"3DI", &header[..]].concat());
        }
    }

    fn frames(&self, out: &Output, rules: Rules) -> Vec<u8> {
        let mut frames: Vec<_> =
            self.frames.iter().map(|frame| out.nested(|out| frame.encode(out, rules))).collect();
        frames.extend(self.cover.iter().map(|cover| out.nested(|out| cover.encode(out, rules))));
        self.order.apply(&mut frames);
        frames.extend(self.vast_frame.iter().map(|frame| frame.header(rules.version)));
        frames.concat()
    }
}

impl Padding {
    fn bytes(&self, out: &Output) -> Vec<u8> {
        match self {
            Self::None => Vec::new(),
            Self::Zeros(len) => vec![0; *len],
            Self::Endless(times) => vec![0; times.fitting(out, 2)],
            Self::Garbage(bytes) => bytes.bytes(),
        }
    }
}

impl Extended {
    fn third(&self, frames: &[u8], padding: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        out.be32(self.size.u32(self.crc.map_or(6, |_| 10)));
        out.be16(u16::from(self.crc.is_some()) << 15);
        out.be32(self.padding_size.u32(padding.len()));
        self.crc.inspect(|crc| out.be32(crc.of(crc32fast::hash(frames))));
        out
    }

    fn fourth(&self, frames: &[u8], padding: &[u8]) -> Vec<u8> {
        let (mut flags, mut data) = (0, Vec::new());
        if self.is_update {
            flags |= 0x40;
            data.push(0);
        }
        if let Some(crc) = self.crc {
            let crc = crc.of(crc32fast::hash(&[frames, padding].concat()));
            flags |= 0x20;
            data.push(5);
            data.extend([28, 21, 14, 7, 0].map(|shift| (crc >> shift) as u8 & 0x7f));
        }
        if let Some(restrictions) = self.restrictions {
            flags |= 0x10;
            data.extend([1, restrictions]);
        }
        let size = Size { claim: self.size, ..Size::TRUE }.bytes(6 + data.len(), true);
        [&size[..], &[1, flags], &data].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_false_synchronisations_and_their_look_alikes_get_a_zero() {
        let safe = unsynchronise(&[0xff, 0xe0, 0xff, 0x01, 0xff, 0x00, 0xff]);
        assert_eq!(safe, [0xff, 0, 0xe0, 0xff, 0x01, 0xff, 0, 0x00, 0xff, 0]);
    }
}
