//! MP4, with QuickTime's additions and HEIF's items. Sections are those of ISO/IEC 14496-12.

mod boxes;
mod encode;
mod entry;
mod fragments;
mod items;
mod properties;
mod protection;
mod sample_table;
mod timed_text;
mod track;
mod user_data;

use quickfuzz_generate::Generate;

use self::fragments::Fragments;
use self::items::Items;
use self::timed_text::TimedText;
use self::track::Track;
use self::user_data::UserData;
use super::movie::{Faults, Media, Subtitles};
use crate::Format;
use crate::parts::{Blob, Deflate, Ending, Times, words};

pub(super) const FORMAT: Format =
    Format::new::<Mp4>("mp4", "MP4 or QuickTime movie, or HEIF image")
        .with_family("media")
        .with_aliases(&["mov", "m4a", "heif"])
        .with_density(8);

#[derive(Generate)]
pub(crate) struct Mp4 {
    file_type: FileType,
    #[generate(with = |source| *source.pick(&[1000, 600, 90_000]))]
    timescale: u32,
    /// The headers are of version 1, with times of 64 bits.
    #[generate(chance = 0.25)]
    long_times: bool,
    /// Seconds since 1904.
    #[generate(chance = 0.5, range = 0..=u32::MAX)]
    created: Option<u32>,
    /// ISO/IEC 14496-14 §5.1.
    #[generate(chance = 0.2)]
    object_descriptor: bool,
    #[generate(len = 1..=2)]
    tracks: Vec<(Media, Track)>,
    #[generate(chance = 0.15)]
    subtitles: Option<(Subtitles, TimedText, Track)>,
    /// So many more tracks share the first one's samples.
    #[generate(extreme, weight = 2)]
    track_copies: Option<Times>,
    arrangement: Arrangement,
    data_size: DataSize,
    #[generate(chance = 0.35)]
    user_data: Option<UserData>,
    #[generate(chance = 0.12)]
    items: Option<Items>,
    /// The file has only these, and no movie (ISO/IEC 23008-12).
    #[generate(exotic, weight = 14)]
    still_image: Option<Box<Items>>,
    #[generate(mean = 0.4)]
    fillers: Vec<Filler>,
    faults: Faults,
    ending: Ending,
}

/// §4.3.
#[derive(Generate)]
struct FileType {
    major: Brand,
    #[generate(range = 0..=512)]
    minor: u64,
    #[generate(len = 0..=3)]
    compatible: Vec<Brand>,
    #[generate(extreme, weight = 0.5)]
    countless: Option<Times>,
}

words! {
    Brand = "isom|mp42|mp41|iso2|iso6|avc1|qt  |M4A |M4V |3gp5|dash|msf1" by '|';
    FreeSpace = "free skip wide";
    Language = "und eng fra jpn deu zxx";
}

/// Where the movie box and the media data are.
#[derive(Generate)]
enum Arrangement {
    #[generate(weight = 20)]
    MovieFirst,
    #[generate(weight = 20)]
    DataFirst,
    /// The movie box is last, and compressed as QuickTime allows.
    #[generate(weight = 4)]
    Compressed(Deflate),
    #[generate(weight = 50)]
    Fragmented(Fragments),
}

/// How the media data box gives its size.
#[derive(Clone, Copy, Generate)]
enum DataSize {
    #[generate(weight = 4)]
    Compact,
    Large,
    /// As zero, if it is the last box.
    Open,
}

/// A box at the top level that a player can do without.
#[derive(Generate)]
enum Filler {
    /// §8.1.2.
    #[generate(weight = 3)]
    Free(FreeSpace, #[generate(range = 0..=16)] usize),
    /// The extended type of XMP, or any other.
    Uuid { is_xmp: bool, data: Blob },
    /// Rates and the delays that they need (§8.1.3).
    ProgressiveDownload([u16; 2]),
}
