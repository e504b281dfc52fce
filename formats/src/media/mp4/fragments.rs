//! Movie fragments (§8.8), and the indexes of them.

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::DataSize;
use super::boxes::Boxes;
use super::sample_table::Grouping;
use super::track::Placed;
use crate::media::movie::{Sample, Site, Writer};
use crate::parts::{Phrase, Word};

/// The flags of a track fragment's header (§8.8.7).
const HAS_BASE_OFFSET: u32 = 0x1;
const HAS_DESCRIPTION: u32 = 0x2;
const HAS_DEFAULTS: [u32; 3] = [0x8, 0x10, 0x20];
const BASE_IS_FRAGMENT: u32 = 0x2_0000;

/// The flags of a run (§8.8.8).
const HAS_DATA_OFFSET: u32 = 0x1;
const HAS_FIRST_FLAGS: u32 = 0x4;
const HAS_FIELDS: [u32; 3] = [0x100, 0x200, 0x400];
const HAS_COMPOSITION_OFFSETS: u32 = 0x800;

/// A sample's duration, size and flags, in the order that runs and defaults have them.
const FIELDS: [Site; 3] = [Site::Time, Site::Length, Site::Value];

/// The index of the first group description that is inside the fragment (§8.9.4).
const FIRST_LOCAL_GROUP: u64 = 0x1_0001;

#[derive(Generate)]
pub(super) struct Fragments {
    /// Of each track, in each fragment.
    #[generate(range = 1..=8)]
    samples: usize,
    /// Where the defaults are for a duration, a size and flags that all samples of a run share.
    defaults: Defaults,
    /// Offsets are from the start of the file, and not of the fragment.
    #[generate(chance = 0.3)]
    absolute: bool,
    /// The version of the boxes that have times.
    #[generate(range = 0..=1)]
    version: u8,
    /// §8.8.2.
    #[generate(chance = 0.4)]
    states_duration: bool,
    /// §8.8.12.
    #[generate(chance = 0.7)]
    states_times: bool,
    #[generate(chance = 0.15)]
    group: Option<Grouping>,
    /// Each is a segment, with a type and the time of its making (§8.16.2, §8.16.5).
    #[generate(chance = 0.2)]
    segments: bool,
    /// The value and the data of an event message (ISO/IEC 23009-1 §5.10.3.3).
    #[generate(chance = 0.1)]
    event: Option<(Word, Phrase)>,
    /// §8.16.3.
    #[generate(chance = 0.3)]
    segment_index: bool,
    /// With numbers of so many bytes (§8.8.9).
    #[generate(chance = 0.3, range = 1..=4)]
    random_access: Option<usize>,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Defaults {
    Nowhere,
    Header,
    Movie,
}

/// The values of [`FIELDS`].
fn fields(sample: &Sample) -> [u64; 3] {
    /// §8.8.3.1.
    const INDEPENDENT: u64 = 2 << 24;
    const DEPENDENT: u64 = 1 << 24;
    const NOT_SYNC: u64 = 1 << 16;

    let flags = if sample.is_key { INDEPENDENT } else { DEPENDENT | NOT_SYNC };
    [sample.duration.into(), sample.bytes.len() as u64, flags]
}

impl Fragments {
    /// §8.8.1. A track's defaults are those of its last sample.
    pub fn extends(&self, out: &mut Writer<'_>, tracks: &[Placed<'_>], duration: u64) {
        out.boxed(b"mvex", &|out| {
            if self.states_duration {
                out.full(b"mehd", self.version, 0, &|out| out.times(self.version, &[duration]));
            }
            for track in tracks {
                out.full(b"trex", 0, 0, &|out| {
                    out.numbers(Site::Index, 4, &[track.nth as u64 + 1, 1]);
                    let defaults = track.coded.samples.last().map(fields).unwrap_or_default();
                    (0..3).for_each(|at| out.numbers(FIELDS[at], 4, &[defaults[at]]));
                });
            }
        });
    }

    /// The samples that a track has in a fragment.
    fn run(&self, track: &Placed<'_>, fragment: usize) -> Range<usize> {
        let [start, end] = [fragment, fragment + 1].map(|it| it * self.samples);
        start.min(track.coded.samples.len())..end.min(track.coded.samples.len())
    }

    pub fn encode(&self, out: &mut Writer<'_>, tracks: &[Placed<'_>], data_size: DataSize) {
        // When each track's run in each fragment begins.
        let starts = |track: &Placed<'_>| {
            let runs = track.coded.samples.chunks(self.samples);
            let ends = runs.scan(0, |time, run| {
                *time += run.iter().map(|sample| u64::from(sample.duration)).sum::<u64>();
                Some(*time)
            });
            Vec::from_iter([0].into_iter().chain(ends))
        };
        let times: Vec<_> = tracks.iter().map(starts).collect();
        let count = times.iter().map(|it| it.len() - 1).max().unwrap_or(0);
        if self.segment_index {
            self.index(out, &tracks[0], &times[0]);
        }
        for nth in 0..count {
            let present = || tracks.iter().filter(|track| !self.run(track, nth).is_empty());
            out.mark("segment", nth);
            self.preamble(out, nth);
            out.mark("fragment", nth);
            out.boxed(b"moof", &|out| {
                out.full(b"mfhd", 0, 0, &|out| out.numbers(Site::Index, 4, &[nth as u64 + 1]));
                present().for_each(|it| self.track_fragment(out, it, nth, &times[it.nth]));
            });
            data_size.media_data(out, nth + 1 == count && self.random_access.is_none(), &|out| {
                present().for_each(|track| track.samples(out, nth, self.run(track, nth)));
            });
        }
        out.mark("segment", count);
        self.random_access.inspect(|&width| self.random_access(out, &times[0], width));
    }

    fn preamble(&self, out: &mut Writer<'_>, nth: usize) {
        if self.segments {
            out.boxed(b"styp", &|out| out.put("msdh\0\0\0\0msdhmsix"));
            out.full(b"prft", self.version, 0, &|out| {
                out.numbers(Site::Index, 4, &[1]);
                out.times(1, &[(nth as u64) << 32]);
                out.times(self.version, &[0]);
            });
        }
        if let (Some((value, data)), 0) = (&self.event, nth) {
            out.full(b"emsg", 0, 0, &|out| {
                out.string("urn:example:event");
                out.string(value);
                out.times(0, &[1000, 0, 1, 1]);
                out.put(data);
            });
        }
    }

    /// §8.8.6.
    fn track_fragment(&self, out: &mut Writer<'_>, track: &Placed<'_>, nth: usize, times: &[u64]) {
        let samples = &track.coded.samples[self.run(track, nth)];
        let defaults = match self.defaults {
            Defaults::Movie => track.coded.samples.last(),
            _ => samples.last(),
        };
        let defaults = defaults.map(fields).unwrap_or_default();
        // The first sample can have flags of its own.
        let is_default = [0, 1, 2].map(|at| {
            let mut samples = samples.iter().skip(usize::from(at == 2));
            self.defaults != Defaults::Nowhere && samples.all(|it| fields(it)[at] == defaults[at])
        });
        let in_header = || (0..3).filter(|&at| is_default[at] && self.defaults == Defaults::Header);
        let base = out.position("fragment", nth);
        out.boxed(b"traf", &|out| {
            let flags =
                if self.absolute { HAS_BASE_OFFSET | HAS_DESCRIPTION } else { BASE_IS_FRAGMENT };
            out.full(
                b"tfhd",
                0,
                in_header().fold(flags, |flags, at| flags | HAS_DEFAULTS[at]),
                &|out| {
                    out.numbers(Site::Index, 4, &[track.nth as u64 + 1]);
                    if self.absolute {
                        out.numbers(Site::Offset, 8, &[base]);
                        out.numbers(Site::Index, 4, &[1]);
                    }
                    in_header().for_each(|at| out.numbers(FIELDS[at], 4, &[defaults[at]]));
                },
            );
            if self.states_times {
                out.full(b"tfdt", self.version, 0, &|out| out.times(self.version, &[times[nth]]));
            }
            let offset = out.position("samples", track.label(nth)).wrapping_sub(base);
            track_run(out, track, samples, offset, is_default);
            self.group.inspect(|group| group.encode(out, samples.len(), FIRST_LOCAL_GROUP));
            let protection = track.track.protection.as_ref();
            protection.inspect(|it| it.sample_information(out, track, nth + 1, samples));
        });
    }

    /// For one track, whose runs begin at `times`.
    fn index(&self, out: &mut Writer<'_>, track: &Placed<'_>, times: &[u64]) {
        /// It starts with a stream access point, which is of type 1.
        const ACCESS_POINT: u64 = 1 << 31 | 1 << 28;

        out.full(b"sidx", self.version, 0, &|out| {
            out.numbers(Site::Index, 4, &[1]);
            out.times(0, &[track.coded.timescale.into()]);
            out.times(self.version, &[0]);
            out.numbers(Site::Offset, 4 << self.version, &[0]);
            out.put([0; 2]);
            out.count(2, times.len() - 1);
            for (nth, pair) in times.windows(2).enumerate() {
                let len =
                    out.position("segment", nth + 1).wrapping_sub(out.position("segment", nth));
                out.numbers(Site::Length, 4, &[len]);
                out.times(0, &[pair[1] - pair[0]]);
                let starts_with_key = track.coded.samples[nth * self.samples].is_key;
                out.values(4, &[if starts_with_key { ACCESS_POINT } else { 0 }]);
            }
        });
    }

    /// For the first track.
    fn random_access(&self, out: &mut Writer<'_>, times: &[u64], width: usize) {
        const HEADER: usize = 8;

        out.boxed(b"mfra", &|out| {
            let start = out.len();
            out.full(b"tfra", self.version, 0, &|out| {
                out.numbers(Site::Index, 4, &[1]);
                // The width of each of the three numbers that end an entry.
                out.values(4, &[0b01_0101 * (width as u64 - 1)]);
                out.count(4, times.len() - 1);
                for (nth, &time) in times[..times.len() - 1].iter().enumerate() {
                    out.times(self.version, &[time]);
                    let offset = out.position("fragment", nth);
                    out.numbers(Site::Offset, 4 << self.version, &[offset]);
                    out.numbers(Site::Index, width, &[1; 3]);
                }
            });
            let len = HEADER + (out.len() - start) + HEADER + 8;
            out.full(b"mfro", 0, 0, &|out| out.numbers(Site::Length, 4, &[len as u64]));
        });
    }
}

/// §8.8.8. It leaves out those of [`FIELDS`] that have a default.
fn track_run(
    out: &mut Writer<'_>,
    track: &Placed<'_>,
    samples: &[Sample],
    offset: u64,
    is_default: [bool; 3],
) {
    let composition = track.composition();
    let listed = || (0..3).filter(|&at| !is_default[at]);
    let flags = HAS_DATA_OFFSET
        | if is_default[2] { HAS_FIRST_FLAGS } else { 0 }
        | composition.map_or(0, |_| HAS_COMPOSITION_OFFSETS);
    out.full(b"trun", 0, listed().fold(flags, |flags, at| flags | HAS_FIELDS[at]), &|out| {
        out.count(4, samples.len());
        out.numbers(Site::Offset, 4, &[offset]);
        if is_default[2] {
            out.values(4, &[fields(&samples[0])[2]]);
        }
        for sample in samples {
            listed().for_each(|at| out.numbers(FIELDS[at], 4, &[fields(sample)[at]]));
            composition.inspect(|it| out.times(0, &[it.offset(sample)]));
        }
    });
}
