//! The chunks that say something about the sound.

use quickfuzz_generate::Generate;

use super::Sound;
use super::riff::{Chunk, Writer};
use crate::parts::{Blob, Claim, Fill, Index, Number, Part, Phrase, Times, Unicode, Word};

const INFO_IDS: &[&str] = &[
    "INAM", "IART", "ICMT", "ICOP", "ICRD", "IGNR", "IPRD", "ISFT", "ITRK", "IARL", "IENG", "ISBJ",
    "ISRC", "IAUT", "DISP", "IKEY", "ISMP",
];
const EXIF_IDS: &[&str] = &["ever", "erel", "etim", "ecor", "emdl", "emnt", "eucm", "olym", "emak"];
const OPAQUE_IDS: &[&str] = &[
    "JUNK", "PAD ", "FLLR", "DISP", "levl", "MEXT", "afsp", "minf", "elm1", "regn", "umid", "chna",
    "CSET", "strc", "MD5 ",
];

#[derive(Generate)]
pub(super) enum Metadata {
    #[generate(weight = 2)]
    Info(#[generate(len = 0..=4)] Vec<Chunk<InfoText>>),
    /// `adtl`: what goes with the cue points.
    Associated(#[generate(len = 1..=3)] Vec<Chunk<Annotation>>),
    /// The list of Exif 2.3, §5.
    Exif(#[generate(len = 1..=4)] Vec<Chunk<ExifText>>),
    Cues(Counted<Index>),
    Playlist(Counted<Segment>),
    Sampler(Sampler),
    Instrument {
        note: Number<0, 127>,
        tuning: i8,
        gain: i8,
    },
    Peak {
        version: Number<1, 1>,
        channels: Claim,
        position: Index,
    },
    /// Loops for Acid.
    Acid {
        #[generate(range = 0..32)]
        flags: u32,
        beats: Number<1, 64>,
        meter: [Number<1, 8>; 2],
    },
    /// EBU Tech 3285.
    Broadcast {
        description: Phrase,
        version: Number<0, 2>,
        identifier: Fill,
        history: Tail,
    },
    /// AES46.
    Cart {
        title: Phrase,
        timers: Fill,
        tag: Tail,
    },
    Xml {
        #[generate(with = |source| *source.pick(&["iXML", "axml", "_PMX"]))]
        id: &'static str,
        note: Word,
    },
    /// An ID3v2.3 tag with a title.
    Id3 {
        title: Word,
        size: Claim,
    },
    Opaque(#[generate(with = |source| *source.pick(OPAQUE_IDS))] &'static str, Blob),
    Unknown(Word, Blob),
    #[generate(extreme)]
    NestedLists(Times),
}

#[derive(Generate)]
pub(super) struct InfoText {
    #[generate(with = |source| *source.pick(INFO_IDS))]
    id: &'static str,
    text: Text,
}

#[derive(Generate)]
pub(super) struct ExifText {
    #[generate(with = |source| *source.pick(EXIF_IDS))]
    id: &'static str,
    text: Text,
}

#[derive(Generate)]
pub(super) struct Text {
    text: Unicode,
    #[generate(extreme)]
    stretched: Option<Times>,
    terminator: Part,
}

#[derive(Generate)]
pub(super) struct Annotation {
    cue: Number<0, 3>,
    kind: AnnotationKind,
    text: Text,
}

#[derive(Generate)]
enum AnnotationKind {
    #[generate(weight = 2)]
    Label,
    Note,
    Region {
        frames: Index,
    },
}

/// Records after their number.
#[derive(Generate)]
pub(super) struct Counted<T> {
    #[generate(len = 0..=4)]
    items: Vec<T>,
    count: Claim,
    #[generate(extreme, weight = 0.5)]
    repeated: Option<Times>,
}

#[derive(Generate)]
pub(super) struct Segment {
    frames: Index,
    repeats: Number<1, 4>,
}

#[derive(Generate)]
pub(super) struct Sampler {
    note: Number<0, 127>,
    pitch_fraction: u32,
    smpte_format: Number<0, 30>,
    loops: Counted<Loop>,
    own_data: Option<Blob>,
    own_data_size: Claim,
}

#[derive(Generate)]
struct Loop {
    /// Forward, alternating or backward.
    direction: Number<0, 2>,
    ends: [Index; 2],
    plays: Number<0, 4>,
}

/// Free text after the fixed fields.
#[derive(Generate)]
pub(super) enum Tail {
    Empty,
    Line(Phrase),
    #[generate(extreme)]
    Endless(Times),
}

impl Metadata {
    pub fn id(&self) -> &str {
        match self {
            Self::Info(_) | Self::Associated(_) | Self::Exif(_) | Self::NestedLists(_) => "LIST",
            Self::Cues(_) => "cue ",
            Self::Playlist(_) => "plst",
            Self::Sampler(_) => "smpl",
            Self::Instrument { .. } => "inst",
            Self::Peak { .. } => "PEAK",
            Self::Acid { .. } => "acid",
            Self::Broadcast { .. } => "bext",
            Self::Cart { .. } => "cart",
            Self::Id3 { .. } => "id3 ",
            Self::Xml { id, .. } | Self::Opaque(id, _) => id,
            Self::Unknown(id, _) => id,
        }
    }

    pub fn encode(&self, out: &mut Writer<'_>, sound: Sound) {
        let frame = |index: Index| index.of(sound.frames, 32) as u32;
        match self {
            Self::Info(texts) => {
                out.put("INFO");
                texts
                    .iter()
                    .for_each(|it| it.write(out, it.body.id, |out, it| it.text.encode(out)));
            }
            Self::Associated(notes) => {
                out.put("adtl");
                notes
                    .iter()
                    .for_each(|it| it.write(out, it.body.id(), |out, it| it.encode(out, sound)));
            }
            Self::Exif(texts) => {
                out.put("exif");
                texts.iter().for_each(|it| it.write(out, it.body.id, |out, it| it.encode(out)));
            }
            Self::Cues(cues) => cues.encode(out, &[], |out, id, at| {
                out.longs([id, frame(*at)]);
                out.put("data");
                out.longs([0, 0, frame(*at)]);
            }),
            Self::Playlist(segments) => segments.encode(out, &[], |out, id, segment| {
                out.longs([id, frame(segment.frames), segment.repeats.u32()]);
            }),
            Self::Sampler(sampler) => sampler.encode(out, sound),
            Self::Instrument { note, tuning, gain } => {
                out.put([note.u8(), *tuning as u8, *gain as u8, 0, 127, 1, 127]);
            }
            Self::Peak { version, channels, position } => {
                out.longs([version.u32(), 946_684_800]);
                let channels = channels.of(sound.channels as u64, 13) as usize;
                out.longs([0.5f32.to_bits(), frame(*position)].repeat(channels));
            }
            Self::Acid { flags, beats, meter } => {
                out.longs([*flags, 60, 0, beats.u32()]);
                out.words(meter.map(Number::u16));
                out.longs([120f32.to_bits()]);
            }
            Self::Broadcast { description, version, identifier, history } => {
                [256, 32, 32].into_iter().for_each(|len| out.text(description, len));
                out.text("2000-01-0112:00:00", 26);
                out.words([version.u16()]);
                out.put(identifier.bytes(74));
                out.text("", 180);
                history.encode(out);
            }
            Self::Cart { title, timers, tag } => {
                out.put("0101");
                (0..7).for_each(|_| out.text(title, 64));
                out.text("2000-01-0100:00:009999-12-3123:59:59", 36 + 3 * 64);
                out.put(timers.bytes(68));
                out.text("", 276);
                out.text("http://radio.invalid/", 1024);
                tag.encode(out);
            }
            Self::Xml { note, .. } => write!(out, "<BWFXML><NOTE>{note}</NOTE></BWFXML>"),
            Self::Id3 { title, size } => {
                out.put(b"ID3\x03\0\0\0\0\0");
                out.push(size.u8(11 + title.len()));
                write!(out, "TIT2\0\0\0{}\0\0\0{title}", char::from(1 + title.len() as u8));
            }
            Self::Opaque(_, data) | Self::Unknown(_, data) => out.put(data.bytes()),
            Self::NestedLists(times) => {
                for inside in (0..times.unlimited().fitting(out, 12) as u32).rev() {
                    out.put("INFOLIST");
                    out.longs([4 + 12 * inside]);
                }
                out.put("INFO");
            }
        }
    }
}

impl Text {
    fn encode(&self, out: &mut Writer<'_>) {
        out.put(&self.text);
        self.stretched.inspect(|times| Part::Many(*times).write(out, |out| out.push(b'x')));
        self.terminator.write(out, |out| out.push(0));
    }
}

impl ExifText {
    fn encode(&self, out: &mut Writer<'_>) {
        match self.id {
            "ever" => return out.put("0230"),
            "eucm" => out.text("ASCII", 8),
            _ => {}
        }
        self.text.encode(out);
    }
}

impl Annotation {
    fn id(&self) -> &'static str {
        match self.kind {
            AnnotationKind::Label => "labl",
            AnnotationKind::Note => "note",
            AnnotationKind::Region { .. } => "ltxt",
        }
    }

    fn encode(&self, out: &mut Writer<'_>, sound: Sound) {
        out.longs([self.cue.u32()]);
        if let AnnotationKind::Region { frames } = self.kind {
            out.longs([frames.of(sound.frames, 32) as u32]);
            out.text("rgn ", 12);
        }
        self.text.encode(out);
    }
}

impl<T> Counted<T> {
    /// Writes the count, then `between`, then each record, which `encode` is told the number of.
    fn encode(
        &self,
        out: &mut Writer<'_>,
        between: &[u32],
        encode: impl Fn(&mut Writer<'_>, u32, &T),
    ) {
        let repeated = self.repeated.filter(|_| !self.items.is_empty());
        let len = repeated.map_or(self.items.len(), |times| times.fitting(out, 24));
        out.longs([self.count.u32(len)]);
        out.longs(between.iter().copied());
        (0..len as u32).zip(self.items.iter().cycle()).for_each(|(id, item)| encode(out, id, item));
    }
}

impl Sampler {
    fn encode(&self, out: &mut Writer<'_>, sound: Sound) {
        let own_data = self.own_data.map(Blob::bytes).unwrap_or_default();
        out.longs([0, 0, 22_675, self.note.u32(), self.pitch_fraction, self.smpte_format.u32(), 0]);
        self.loops.encode(out, &[self.own_data_size.u32(own_data.len())], |out, id, it| {
            let [one, other] = it.ends.map(|end| end.of(sound.frames, 32) as u32);
            out.longs([id, it.direction.u32(), one.min(other), one.max(other), 0, it.plays.u32()]);
        });
        out.put(own_data);
    }
}

impl Tail {
    fn encode(&self, out: &mut Writer<'_>) {
        match self {
            Self::Empty => {}
            Self::Line(text) => write!(out, "A=PCM,T={text}\r\n"),
            Self::Endless(times) => Part::Many(*times).write(out, |out| out.put("A=PCM\r\n")),
        }
    }
}
