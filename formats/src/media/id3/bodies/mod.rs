//! What frames hold. Section numbers are those of the native frames of ID3v2.4.0.

mod encode;
mod ids;

use quickfuzz_generate::Generate;

use self::ids::{CREDITS, DATES, DESCRIPTIONS, LINKS, NUMBERS, ROLES, TEXTS};
use super::frame::{Frame, Framing, Id};
use crate::image::gif::Gif;
use crate::image::jpeg::Jpeg;
use crate::image::png::Png;
use crate::parts::{Blob, Claim, Fill, Index, Number, Times, Unicode, Word};

#[derive(Generate)]
pub(super) enum Body {
    /// §4.2.
    #[generate(weight = 12)]
    Text {
        text: Text,
        terminated: bool,
    },
    /// §4.2.6.
    #[generate(weight = 2)]
    UserText(Description, #[generate(len = 0..=2)] Vec<Unicode>),
    /// §4.3.
    #[generate(weight = 2)]
    Link(#[generate(with = |source| *source.pick(LINKS))] Id, Word),
    UserLink(Description, Word),
    /// §4.10.
    #[generate(weight = 2)]
    Comment(Language, Description, Unicode),
    /// §4.8.
    Lyrics(Language, Description, Unicode),
    /// §4.9.
    TimedLyrics {
        language: Language,
        clock: Clock,
        content: Number<0, 8>,
        #[generate(len = 0..=3)]
        syllables: Vec<Unicode>,
    },
    /// §4.5.
    Events(Clock, #[generate(len = 0..=3)] Vec<Number<0, 0x16>>),
    /// §4.7. A tempo from 255 up takes two bytes.
    Tempos(Clock, #[generate(len = 0..=3, range = 0..=510)] Vec<u16>),
    /// §4.14, with a link in place of the picture.
    LinkedPicture(Caption, Word),
    /// §4.15.
    Object {
        name: Unicode,
        description: Description,
        data: Blob,
    },
    /// §4.1, §4.27, §4.19, §4.25 and §4.26: an owner, perhaps fixed fields, and data.
    #[generate(weight = 3)]
    Owned(Owned, Owner, Blob),
    /// §4.16. A counter grows by a byte when it is full.
    Plays(Counter),
    /// §4.17.
    Rating {
        user: Word,
        rating: u8,
        plays: Option<Counter>,
    },
    /// §4.11.
    Volume(Description, #[generate(len = 0..=3)] Vec<ChannelVolume>),
    /// Its forerunner in version 3.
    OldVolume {
        bits: Number<8, 32>,
        #[generate(range = 2..=6)]
        channels: usize,
        values: Fill,
    },
    /// §4.12.
    Equalisation(Number<0, 1>, Word, #[generate(range = 0..=4)] usize, Fill),
    /// §4.6.
    LookupTable {
        bits: [Number<1, 16>; 2],
        references: Blob,
    },
    /// §4.30.
    SeekPoints {
        #[generate(range = 0..=8)]
        points: usize,
        count: Claim,
        wide: bool,
        bits: Claim,
    },
    /// §4.20.
    LinkedFrame(#[generate(with = |source| *source.pick(TEXTS))] Id, Word),
    /// §4.22.
    Terms(Language, Unicode),
    /// §4.23.
    Ownership {
        price: Number<0, 999>,
        seller: Unicode,
    },
    /// §4.24.
    Commercial {
        price: Number<0, 999>,
        delivery: Number<0, 8>,
        seller: Unicode,
    },
    /// A frame of which any bytes of the right length are a value.
    #[generate(weight = 2)]
    Fixed(#[generate(with = |source| *source.pick(ids::FIXED))] (Id, usize), Fill),
    /// The chapter addendum, §3.1.
    #[generate(weight = 2)]
    Chapter {
        element: Element,
        start: Number<0, 1000>,
        end: Number<1000, 9000>,
        has_offsets: bool,
        #[generate(len = 0..=2)]
        frames: Vec<Frame>,
    },
    /// The chapter addendum, §3.2. Elements are few, so tables often list themselves or each other.
    Contents {
        element: Element,
        #[generate(range = 0..4)]
        flags: u8,
        #[generate(len = 0..=3)]
        children: Vec<Element>,
        count: Claim,
        #[generate(len = 0..=1)]
        frames: Vec<Frame>,
    },
}

#[derive(Generate)]
pub(super) enum Text {
    #[generate(weight = 6)]
    Words(
        #[generate(with = |source| *source.pick(TEXTS))] Id,
        #[generate(len = 1..=2)] Vec<Unicode>,
    ),
    /// A number, perhaps out of a total.
    #[generate(weight = 2)]
    Number(#[generate(with = |source| *source.pick(NUMBERS))] Id, Number<0, 2100>, Option<u8>),
    /// So many of the fields of a time stamp, from the year to the second.
    #[generate(weight = 2)]
    Date {
        #[generate(with = |source| *source.pick(DATES))]
        id: Id,
        year: Number<1900, 2100>,
        #[generate(len = 0..=5)]
        rest: Vec<Number<1, 12>>,
    },
    /// Version 3 has the day and the time in frames of their own.
    DayOrTime { is_time: bool, fields: [Number<1, 12>; 2] },
    #[generate(weight = 2)]
    Genres(#[generate(len = 1..=3)] Vec<Genre>),
    Credits(
        #[generate(with = |source| *source.pick(CREDITS))] Id,
        #[generate(len = 1..=3)] Vec<Credit>,
    ),
    #[generate(extreme)]
    ManyValues(Times),
}

#[derive(Generate)]
pub(super) enum Genre {
    /// One of those of version 1, in brackets before version 4.
    Numbered(Number<0, 191>),
    Named(Word),
    /// A remix, a cover, and a name that starts with a bracket.
    Special(
        #[generate(with = |source| *source.pick(&["(RX)", "(CR)", "RX", "((live)"]))] &'static str,
    ),
    #[generate(lie)]
    Unclosed(u8),
}

#[derive(Generate)]
pub(super) struct Credit {
    #[generate(with = |source| *source.pick(ROLES))]
    role: &'static str,
    name: Word,
    #[generate(lie)]
    nameless: bool,
}

#[derive(Generate)]
pub(super) enum Description {
    Empty,
    /// One that programs give a meaning.
    Known(#[generate(with = |source| *source.pick(DESCRIPTIONS))] &'static str),
    Other(Unicode),
}

#[derive(Debug, Generate)]
#[generate(with = |source| Language(source.pick::<&str>(&["eng", "deu", "XXX", "\0\0\0"])))]
pub(super) struct Language(&'static str);

#[derive(Debug, Generate)]
#[generate(with = |source| Element(source.pick::<&str>(&["a", "b", "toc", "chp0"])))]
pub(super) struct Element(&'static str);

#[derive(Debug, Generate)]
#[generate(with = |source| Owner(source.pick::<&str>(ids::OWNERS)))]
pub(super) struct Owner(&'static str);

/// Times are in MPEG frames or in milliseconds.
type Clock = Number<1, 2>;

#[derive(Clone, Copy, Generate)]
pub(super) enum Owned {
    FileIdentifier,
    Private,
    AudioEncryption { preview: [u16; 2] },
    EncryptionMethod(#[generate(range = 0x80..=0xf0)] u8),
    Group(#[generate(range = 0x80..=0xf0)] u8),
}

#[derive(Generate)]
pub(super) struct Counter(#[generate(range = 4..=9)] usize, Fill);

#[derive(Generate)]
pub(super) struct ChannelVolume {
    channel: Number<0, 8>,
    adjustment: i16,
    peak_bits: Number<0, 40>,
}

#[derive(Generate)]
pub(super) struct Caption {
    /// From an icon to the logo of a publisher.
    subject: Index,
    description: Description,
}

/// An attached picture (§4.14).
#[derive(Generate)]
pub(super) struct Cover {
    caption: Caption,
    picture: Picture,
    /// Its media type, if not that of the picture.
    #[generate(lie)]
    other_type: Option<Word>,
    framing: Framing,
}

#[derive(Generate)]
enum Picture {
    Png(Box<Png>),
    Jpeg(Box<Jpeg>),
    Gif(Box<Gif>),
}
