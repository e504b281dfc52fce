//! Matroska and WebM. Sections are those of RFC 9559.

mod chapters;
mod clusters;
mod elements;
mod encode;
mod encodings;
mod ids;
mod tags;
mod track;

use quickfuzz_generate::Generate;

use self::chapters::Edition;
use self::clusters::{Clusters, Cues};
use self::tags::{Attachments, Tags};
use self::track::Track;
use super::movie::{Faults, Media, Subtitles};
use crate::Format;
use crate::parts::{Blob, Checksum, Ending, Fill, Order, Times, Unicode, Word, words};

pub(super) const FORMAT: Format = Format::new::<Mkv>("mkv", "Matroska or WebM movie")
    .with_family("media")
    .with_aliases(&["webm", "matroska", "mka"])
    .with_density(8);

#[derive(Generate)]
pub(crate) struct Mkv {
    doc_type: DocType,
    /// The header has the elements whose values are the defaults too.
    #[generate(chance = 0.7)]
    full_header: bool,
    /// The segment's size is unknown, as in a live stream (§23.2).
    #[generate(chance = 0.2)]
    live: bool,
    top_level: TopLevel,
    #[generate(chance = 0.6)]
    seek_head: Option<SeekHead>,
    info: Info,
    #[generate(len = 1..=2)]
    tracks: Vec<(Media, Track)>,
    #[generate(chance = 0.15)]
    subtitles: Option<(Subtitles, SubtitleFormat, Track)>,
    /// So many more tracks are like the first, but have no blocks.
    #[generate(extreme, weight = 2)]
    track_copies: Option<Times>,
    clusters: Clusters,
    #[generate(chance = 0.5)]
    cues: Option<Cues>,
    #[generate(chance = 0.2)]
    chapters: Option<Chapters>,
    #[generate(chance = 0.12)]
    attachments: Option<Attachments>,
    #[generate(chance = 0.3)]
    tags: Option<Tags>,
    /// The chapters, the attachments and the tags follow the clusters.
    #[generate(chance = 0.3)]
    metadata_last: bool,
    order: Order,
    /// The whole document follows again (§17.1).
    #[generate(exotic, weight = 2)]
    chained: bool,
    faults: Faults,
    ending: Ending,
}

#[derive(Generate)]
enum DocType {
    Matroska,
    /// Unless the file has a codec or an attachment that WebM does not allow.
    #[generate(weight = 2)]
    WebM,
    #[generate(lie, weight = 2)]
    AlwaysWebM,
    #[generate(lie)]
    Other(Word),
}

/// How the elements directly inside the segment are written.
#[derive(Generate)]
struct TopLevel {
    /// The least number of bytes of a size.
    #[generate(chance = 0.4, range = 2..=8)]
    size_width: Option<usize>,
    /// §6.2.
    #[generate(chance = 0.25)]
    crc: Option<Checksum>,
    /// A void element of so many bytes follows the first.
    #[generate(chance = 0.3, range = 0..=20)]
    void: Option<usize>,
    /// Bytes that a reader must skip to find the first cluster.
    #[generate(lie, weight = 4)]
    junk: Option<Blob>,
}

/// §6.3.
#[derive(Clone, Copy, Generate, PartialEq)]
enum SeekHead {
    #[generate(weight = 3)]
    One,
    /// It points to a second, at the end, which lists the clusters.
    Two,
    /// Each of the two points to both.
    #[generate(lie, weight = 4)]
    Cycle,
}

/// §5.1.2.
#[derive(Generate)]
struct Info {
    /// Nanoseconds in a tick.
    #[generate(with = |source| *source.pick(&[1_000_000, 1_000_000, 100_000, 20_000]))]
    timestamp_scale: u32,
    #[generate(chance = 0.8)]
    has_duration: bool,
    /// Seconds from 2001.
    #[generate(chance = 0.3)]
    date: Option<i32>,
    #[generate(chance = 0.3)]
    title: Option<Unicode>,
    application: Word,
    #[generate(chance = 0.4)]
    uuid: Option<Fill>,
    /// Those of the segments before it and after it, and of their family.
    #[generate(chance = 0.1)]
    linked: Option<[Fill; 3]>,
}

#[derive(Generate)]
struct Chapters(#[generate(len = 1..=2)] Vec<Edition>);

#[derive(Clone, Copy, Generate, PartialEq)]
enum SubtitleFormat {
    Utf8,
    SubStation,
    WebVtt,
}

words! {
    Language = "und eng fre jpn ger zxx";
}
