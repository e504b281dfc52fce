//! A track (§8.3): its header, its edits, and the boxes on the way to its samples.

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::boxes::{Boxes, code, handler, packed_language};
use super::entry::Entry;
use super::protection::Protection;
use super::sample_table::{Composition, SampleTable};
use super::{Language, Mp4};
use crate::media::movie::{Coded, Kind, Site, Writer};
use crate::parts::{Index, Times, Word, words};

/// In 16.16 bits.
pub(super) const ONE: u64 = 0x1_0000;

#[derive(Generate)]
pub(super) struct Track {
    /// Enabled, in the movie, and in the preview.
    #[generate(with = |source| *source.pick(&[3, 1, 7, 0]))]
    flags: u32,
    /// Its layer, and its group of alternatives.
    #[generate(range = 0..=1)]
    placement: [u64; 2],
    #[generate(chance = 0.15, range = 1..=3)]
    quarter_turns: Option<usize>,
    /// It may be to the track itself (§8.3.3).
    #[generate(chance = 0.15)]
    reference: Option<(ReferenceType, Index)>,
    #[generate(chance = 0.35)]
    edits: Option<Edits>,
    language: Language,
    /// §8.4.6.
    #[generate(chance = 0.1)]
    extended_language: bool,
    name: Word,
    /// The name is in a user data box too, with the track's role (§8.10.4).
    #[generate(chance = 0.1)]
    user_data: bool,
    /// The samples are said to be in another file (§8.7.2).
    #[generate(exotic, weight = 3)]
    external_data: Option<DataReference>,
    pub entry: Entry,
    pub table: SampleTable,
    #[generate(exotic, weight = 10)]
    pub protection: Option<Protection>,
}

words! {
    ReferenceType = "cdsc hint sync tmcd font subt vdep auxl thmb chap";
}

#[derive(Generate)]
enum DataReference {
    Url(Word),
    Urn(Word),
    /// An alias record of the Macintosh, with the names of a volume and a file.
    Alias(Word),
}

/// §8.6.6.
#[derive(Generate)]
struct Edits {
    /// An empty edit of so many units comes first.
    #[generate(chance = 0.3, range = 1..=1000)]
    delay: Option<u64>,
    /// So many samples are left out, modulo their number.
    #[generate(chance = 0.4, range = 1..=3)]
    skipped: Option<usize>,
    /// Later edits, each at a rate.
    #[generate(exotic, weight = 6)]
    more: Option<LaterEdits>,
    /// The first edit again and again.
    #[generate(extreme, weight = 2)]
    loops: Option<Times>,
}

/// Each has a duration, a time in the media, and a rate of 0 or 1.
#[derive(Generate)]
struct LaterEdits(#[generate(len = 1..=4)] Vec<(u16, i16, bool)>);

/// A track with its samples.
pub(super) struct Placed<'a> {
    pub track: &'a Track,
    pub coded: Coded,
    /// Its position among the tracks, and their number.
    pub nth: usize,
    tracks: usize,
    /// The samples of each chunk. There are none if they are in fragments.
    pub chunks: Vec<Range<usize>>,
}

/// The transformation of a movie or a track (§6.2.2). Its last number has 2.30 bits.
pub(super) fn matrix(out: &mut Writer<'_>, quarter_turns: usize) {
    let cosine = |turns: usize| [ONE, 0, ONE.wrapping_neg(), 0][turns % 4];
    let [cosine, minus_sine, sine] = [0, 1, 3].map(|turns| cosine(quarter_turns + turns));
    out.values(4, &[cosine, sine]);
    for field in [0, minus_sine, cosine, 0, 0, 0, ONE << 14] {
        out.put((field as u32).to_be_bytes());
    }
}

impl<'a> Placed<'a> {
    pub fn new(
        track: &'a Track,
        coded: Coded,
        [nth, tracks]: [usize; 2],
        is_fragmented: bool,
    ) -> Self {
        let chunks = track.table.chunks(if is_fragmented { 0 } else { coded.samples.len() });
        Self { track, coded, nth, tracks, chunks }
    }

    /// The number of samples that are not in fragments.
    pub fn count(&self) -> usize {
        self.chunks.last().map_or(0, |last| last.end)
    }

    /// Of those samples, in units of which a second has `timescale`.
    pub fn duration(&self, timescale: u32) -> u64 {
        self.coded.rescaled(self.coded.time_of(self.count()), timescale)
    }

    /// Only video is shown later than it is decoded.
    pub fn composition(&self) -> Option<&Composition> {
        let is_video = matches!(self.coded.kind, Kind::Video { .. });
        self.track.table.composition.as_ref().filter(|_| is_video)
    }

    /// A number for its `nth` chunk or run, which no other track uses.
    pub fn label(&self, nth: usize) -> usize {
        nth * self.tracks + self.nth
    }

    /// Appends the samples of a chunk, if it has so many.
    pub fn chunk(&self, out: &mut Writer<'_>, nth: usize) {
        self.chunks.get(nth).inspect(|&samples| self.samples(out, nth, samples.clone()));
    }

    pub fn samples(&self, out: &mut Writer<'_>, nth: usize, samples: Range<usize>) {
        out.mark("samples", self.label(nth));
        self.coded.samples[samples].iter().for_each(|sample| out.put(&sample.bytes));
    }

    pub fn encode(&self, out: &mut Writer<'_>, movie: &Mp4, id: u64) {
        let (track, version) = (self.track, u8::from(movie.long_times));
        let created = [movie.created.unwrap_or(0).into(); 2];
        out.boxed(b"trak", &|out| {
            out.full(b"tkhd", version, track.flags, &|out| {
                out.times(version, &created);
                out.numbers(Site::Index, 4, &[id]);
                out.put([0; 4]);
                out.times(version, &[self.duration(movie.timescale)]);
                self.appearance(out);
            });
            if let Some((kind, other)) = self.reference(movie) {
                out.boxed(b"tref", &|out| {
                    out.boxed(code(kind.0), &|out| out.numbers(Site::Index, 4, &[other]));
                });
            }
            if let Some(edits) = &track.edits {
                out.boxed(b"edts", &|out| edits.encode(out, self, movie));
            }
            out.boxed(b"mdia", &|out| {
                out.full(b"mdhd", version, 0, &|out| {
                    out.times(version, &created);
                    out.numbers(Site::Time, 4, &[self.coded.timescale.into()]);
                    out.times(version, &[self.coded.time_of(self.count())]);
                    out.values(2, &[packed_language(track.language.0), 0]);
                });
                self.media(out);
            });
            if track.user_data {
                out.boxed(b"udta", &|out| {
                    out.boxed(b"name", &|out| out.put(&track.name));
                    out.full(b"kind", 0, 0, &|out| out.put("urn:mpeg:dash:role:2011\0main\0"));
                });
            }
        });
    }

    /// Its type, and the identifier of the other track. Players take a track of chapters for their
    /// titles and do not play it, so that must be the subtitles, which are the last.
    fn reference(&self, movie: &Mp4) -> Option<(ReferenceType, u64)> {
        match self.track.reference? {
            (kind @ ReferenceType("chap"), Index::Within(_)) => {
                movie.subtitles.as_ref().map(|_| (kind, self.tracks as u64))
            }
            (kind, other) => Some((kind, other.of(self.tracks, 32) + 1)),
        }
    }

    /// The end of the track header (§8.3.2).
    fn appearance(&self, out: &mut Writer<'_>) {
        let (volume, size) = match self.coded.kind {
            Kind::Video { size } => (0, size),
            Kind::Audio { .. } => (1, [0; 2]),
            Kind::Text => (0, [0; 2]),
        };
        out.put([0; 8]);
        out.values(2, &self.track.placement);
        out.put([volume, 0, 0, 0]);
        matrix(out, self.track.quarter_turns.unwrap_or(0));
        out.values(4, &size.map(|side| side as u64 * ONE));
    }

    /// What follows the media header (§8.4).
    fn media(&self, out: &mut Writer<'_>) {
        let (kind, header, flags, len) = match self.coded.kind {
            Kind::Video { .. } => (b"vide", b"vmhd", 1, 8),
            Kind::Audio { .. } => (b"soun", b"smhd", 0, 4),
            Kind::Text => (b"text", b"nmhd", 0, 0),
        };
        handler(out, kind, &self.track.name);
        if self.track.extended_language {
            out.full(b"elng", 0, 0, &|out| out.string("en-GB"));
        }
        out.boxed(b"minf", &|out| {
            out.full(header, 0, flags, &|out| out.put(&[0; 8][..len]));
            out.boxed(b"dinf", &|out| {
                out.full(b"dref", 0, 0, &|out| {
                    out.count(4, 1);
                    match &self.track.external_data {
                        Some(reference) => reference.encode(out),
                        None => out.full(b"url ", 0, 1, &|_| {}),
                    }
                });
            });
            out.boxed(b"stbl", &|out| self.track.table.encode(out, self));
        });
    }
}

impl DataReference {
    fn encode(&self, out: &mut Writer<'_>) {
        match self {
            Self::Url(name) => {
                out.full(b"url ", 0, 0, &|out| write!(out, "http://media.invalid/{name}\0"))
            }
            Self::Urn(name) => {
                out.full(b"urn ", 0, 0, &|out| write!(out, "urn:example:{name}\0\0"))
            }
            Self::Alias(name) => out.full(b"alis", 0, 0, &|out| {
                let start = out.len();
                for (at, text) in [(10, "made-up"), (50, name)] {
                    out.resize(start + at, 0);
                    out.measured(1, text.as_bytes());
                }
                out.resize(start + 150, 0);
                // The absolute path, and the end of the extra fields.
                out.values(2, &[2]);
                out.measured(2, format!("made-up:{name:_<12}").as_bytes());
                out.values(2, &[0xffff, 0]);
            }),
        }
    }
}

impl Edits {
    fn encode(&self, out: &mut Writer<'_>, track: &Placed<'_>, movie: &Mp4) {
        const EMPTY: u64 = u64::MAX;

        let coded = &track.coded;
        let first = self.skipped.unwrap_or(0) % coded.samples.len().max(1);
        let decoded = coded.time_of(first);
        let duration =
            coded.rescaled(coded.time_of(coded.samples.len()) - decoded, movie.timescale);
        // An edit starts at a time of composition, and not of decoding.
        let shown = track.composition().zip(coded.samples.get(first));
        let start = decoded + shown.map_or(0, |(composition, sample)| composition.offset(sample));
        let mut edits = Vec::from_iter(self.delay.map(|delay| [delay, EMPTY, ONE]));
        let copies = self.loops.map_or(1, |times| times.fitting(out, 80));
        edits.resize(edits.len() + copies, [duration, start, ONE]);
        let later = self.more.iter().flat_map(|more| &more.0);
        edits
            .extend(later.map(|&(len, at, plays)| [len.into(), at as u64, u64::from(plays) * ONE]));
        let version = u8::from(movie.long_times);
        out.full(b"elst", version, 0, &|out| {
            out.count(4, edits.len());
            for &[duration, start, rate] in &edits {
                out.times(version, &[duration, start]);
                out.values(4, &[rate]);
            }
        });
    }
}
