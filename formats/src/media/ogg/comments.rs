//! The comment header (Vorbis I §5), which Opus, Speex and FLAC have too.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Blob, Claim, Number, Part, Phrase, Put, Times, Unicode, Word};

const TEXT_FIELDS: &[&str] =
    &["TITLE", "ARTIST", "album", "Genre", "COMMENT", "LANGUAGE", "ENCODER", "CHAPTER001NAME"];

const TYPED_FIELDS: &[(&str, &str)] = &[
    ("TRACKNUMBER=", ""),
    ("TRACKNUMBER=1/", ""),
    ("DATE=", "-01-01"),
    ("REPLAYGAIN_TRACK_GAIN=-", ".5 dB"),
    ("REPLAYGAIN_ALBUM_PEAK=0.", ""),
    ("R128_TRACK_GAIN=-", ""),
    ("LOOPSTART=", ""),
    ("LOOPLENGTH=", ""),
    ("CHAPTER001=00:00:", ".000"),
    ("WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x", ""),
];

#[derive(Generate)]
pub(in crate::media) struct Comments {
    vendor: Phrase,
    vendor_length: Claim,
    #[generate(mean = 2)]
    comments: Vec<(Comment, Claim)>,
    count: Claim,
    /// So many more, all empty.
    #[generate(extreme, weight = 0.5)]
    countless: Option<Times>,
}

#[derive(Generate)]
enum Comment {
    #[generate(weight = 3)]
    Text(#[generate(with = |source| *source.pick(TEXT_FIELDS))] &'static str, Value),
    Numeric(
        #[generate(with = |source| *source.pick(TYPED_FIELDS))] (&'static str, &'static str),
        Number<0, 59>,
    ),
    Other(Word, Value),
    /// A name without a value.
    #[generate(exotic)]
    Empty(#[generate(with = |source| *source.pick(TEXT_FIELDS))] &'static str),
    /// Long enough to fill segments, and perhaps pages.
    Lyrics(#[generate(range = 50..=200)] usize),
    #[generate(extreme, weight = 0.5)]
    Endless(Times),
    /// Perhaps without a name or an equals sign, or not in UTF-8.
    #[generate(lie)]
    Bytes(Blob),
}

/// Text that is not empty.
#[derive(Generate)]
struct Value(Word, Unicode);

impl Comments {
    pub fn encode(&self, out: &mut Output) {
        let empty = self.countless.map_or(0, |times| times.fitting(out, 8));
        out.le32(self.vendor_length.u32(self.vendor.len()));
        out.put(&self.vendor);
        out.le32(self.count.u32(self.comments.len() + empty));
        for (comment, length) in &self.comments {
            let text = out.nested(|out| comment.encode(out));
            out.le32(length.u32(text.len()));
            out.put(text);
        }
        out.put(b"\x02\0\0\0A=".repeat(empty));
    }
}

impl Comment {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Text(name, Value(word, rest)) => write!(out, "{name}={word}{rest}"),
            Self::Empty(name) => write!(out, "{name}="),
            Self::Numeric((before, after), value) => {
                write!(out, "{before}{:02}{after}", value.value(64))
            }
            Self::Other(name, Value(word, rest)) => write!(out, "{name}={word}{rest}"),
            Self::Lyrics(syllables) => write!(out, "LYRICS={}", "la ".repeat(*syllables)),
            Self::Endless(times) => {
                out.put("LYRICS=");
                Part::Many(*times).write(out, |out| out.put("la "));
            }
            Self::Bytes(bytes) => out.put(bytes.bytes()),
        }
    }
}
