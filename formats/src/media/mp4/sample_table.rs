//! The sample table (§8.5 to §8.7, §8.9): when each sample is, and where.

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::boxes::Boxes;
use super::track::Placed;
use crate::media::movie::{Sample, Site, Writer};
use crate::parts::{Fill, Vast, first_of_each_kind};

#[derive(Generate)]
pub(super) struct SampleTable {
    /// The samples of the first chunk, and of each later one.
    #[generate(range = 1..=5)]
    chunk_lens: [usize; 2],
    /// Equal entries are not merged into runs.
    #[generate(chance = 0.15)]
    unmerged: bool,
    /// Sizes take as few bits as they can (§8.7.3.3).
    #[generate(chance = 0.12)]
    compact_sizes: bool,
    #[generate(chance = 0.25)]
    long_offsets: bool,
    /// There are two descriptions, and chunks after the first use the second.
    #[generate(chance = 0.08)]
    two_descriptions: bool,
    /// For video only.
    #[generate(chance = 0.3)]
    pub composition: Option<Composition>,
    /// The sync samples are listed even if all are.
    #[generate(chance = 0.2)]
    lists_sync: bool,
    #[generate(mean = 0.5)]
    others: Vec<OtherTable>,
    /// The number of samples and the size of each, on which all the tables agree.
    #[generate(lie, weight = 5)]
    vast: Option<Vast>,
}

/// §8.6.1.3.
#[derive(Generate)]
pub(super) struct Composition {
    /// Each sample is shown later by so many times its duration.
    #[generate(range = 0..=2)]
    delay: u64,
    /// The offsets have a sign, and their range is given (§8.6.1.4).
    #[generate(chance = 0.4)]
    signed: bool,
}

/// Only the first of each kind is written.
#[derive(Generate)]
enum OtherTable {
    /// §8.6.4.
    Dependencies,
    /// §8.6.3.
    ShadowSync,
    /// QuickTime's samples that open a group of pictures.
    PartialSync,
    /// §8.5.3.
    Priorities(Fill),
    /// §8.7.6.
    PaddingBits,
    /// §8.7.7.
    Subsamples { long_sizes: bool },
    #[generate(weight = 3)]
    Group(Grouping),
}

/// §10.
#[derive(Clone, Copy, Generate)]
pub(super) enum Grouping {
    /// So many samples before one have to be decoded.
    Roll(#[generate(range = 1..=4)] u8),
    RandomAccess,
    /// With the type of the NAL unit (ISO/IEC 14496-15).
    Sync(#[generate(range = 19..=21)] u8),
}

impl Composition {
    pub fn offset(&self, sample: &Sample) -> u64 {
        self.delay * u64::from(sample.duration)
    }
}

impl SampleTable {
    pub fn chunks(&self, samples: usize) -> Vec<Range<usize>> {
        let [first, later] = self.chunk_lens;
        let later = (first..samples).step_by(later).map(|start| start..samples.min(start + later));
        (samples > 0).then(|| 0..first.min(samples)).into_iter().chain(later).collect()
    }

    pub fn encode(&self, out: &mut Writer<'_>, track: &Placed<'_>) {
        let samples = &track.coded.samples[..track.count()];
        out.full(b"stsd", 0, 0, &|out| {
            let count = 1 + usize::from(self.two_descriptions);
            out.count(4, count);
            (0..count).for_each(|nth| track.track.entry.encode(out, track, nth == 0));
        });
        if let Some(vast) = self.vast {
            return one_chunk(out, track, vast.factors(32).map(u64::from));
        }
        out.table(
            b"stts",
            &[Site::Count, Site::Time],
            &self.runs(samples, &|it| it.duration.into()),
        );
        if let Some(composition) = track.composition() {
            self.composition_offsets(out, composition, samples);
        }
        if self.lists_sync || samples.iter().any(|sample| !sample.is_key) {
            let keys = samples.iter().zip(1..).filter(|(sample, _)| sample.is_key);
            out.table(b"stss", &[Site::Index], &Vec::from_iter(keys.map(|(_, number)| number)));
        }
        self.chunk_tables(out, track);
        self.sizes(out, samples);
        first_of_each_kind(&self.others).iter().for_each(|table| table.encode(out, samples));
        track.track.protection.iter().for_each(|it| it.sample_information(out, track, 0, samples));
    }

    /// Pairs of a count and a value.
    fn runs(&self, samples: &[Sample], value: &dyn Fn(&Sample) -> u64) -> Vec<u64> {
        let runs = samples.chunk_by(|a, b| !self.unmerged && value(a) == value(b));
        runs.flat_map(|run| [run.len() as u64, value(&run[0])]).collect()
    }

    fn composition_offsets(&self, out: &mut Writer<'_>, it: &Composition, samples: &[Sample]) {
        let runs = self.runs(samples, &|sample| it.offset(sample));
        out.full(b"ctts", it.signed.into(), 0, &|out| {
            out.count(4, runs.len() / 2);
            for &[count, offset] in runs.as_chunks().0 {
                out.count(4, count as usize);
                out.times(0, &[offset]);
            }
        });
        if let (true, Some(&offset)) = (it.signed, runs.get(1)) {
            out.full(b"cslg", 0, 0, &|out| out.times(0, &[0, offset, offset, offset, 0]));
        }
    }

    /// §8.7.4 and §8.7.5.
    fn chunk_tables(&self, out: &mut Writer<'_>, track: &Placed<'_>) {
        let row = |(chunk, number): (&Range<usize>, u64)| {
            [number, chunk.len() as u64, 1 + u64::from(self.two_descriptions && number > 1)]
        };
        let mut rows: Vec<_> = track.chunks.iter().zip(1..).map(row).collect();
        rows.dedup_by(|a, b| !self.unmerged && a[1..] == b[1..]);
        out.table(b"stsc", &[Site::Index, Site::Count, Site::Index], rows.as_flattened());
        let (kind, width) = if self.long_offsets { (b"co64", 8) } else { (b"stco", 4) };
        out.full(kind, 0, 0, &|out| {
            out.count(4, track.chunks.len());
            for nth in 0..track.chunks.len() {
                let offset = out.position("samples", track.label(nth));
                out.numbers(Site::Offset, width, &[offset]);
            }
        });
    }

    /// §8.7.3.
    fn sizes(&self, out: &mut Writer<'_>, samples: &[Sample]) {
        let mut sizes: Vec<_> = samples.iter().map(|sample| sample.bytes.len() as u64).collect();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let is_constant = largest > 0 && sizes.iter().all(|&size| size == largest);
        let compact = [4, 8, 16].into_iter().find(|bits| largest >> bits == 0);
        match compact.filter(|_| self.compact_sizes && !is_constant) {
            Some(bits) => {
                if bits == 4 {
                    sizes =
                        sizes.chunks(2).map(|it| it[0] << 4 | it.get(1).unwrap_or(&0)).collect();
                }
                out.full(b"stz2", 0, 0, &|out| {
                    out.values(4, &[bits]);
                    out.count(4, samples.len());
                    out.numbers(Site::Length, bits.div_ceil(8) as usize, &sizes);
                });
            }
            None => out.full(b"stsz", 0, 0, &|out| {
                out.numbers(Site::Length, 4, &[if is_constant { largest } else { 0 }]);
                out.count(4, samples.len());
                out.numbers(Site::Length, 4, if is_constant { &[] } else { &sizes });
            }),
        }
    }
}

/// The tables for `count` samples of one `size`, which take no more room however many there are.
fn one_chunk(out: &mut Writer<'_>, track: &Placed<'_>, [count, size]: [u64; 2]) {
    out.table(b"stts", &[Site::Count, Site::Time], &[count, 1]);
    out.table(b"stsc", &[Site::Index, Site::Count, Site::Index], &[1, count, 1]);
    out.table(b"stco", &[Site::Offset], &[out.position("samples", track.label(0))]);
    out.full(b"stsz", 0, 0, &|out| {
        out.numbers(Site::Length, 4, &[size]);
        out.numbers(Site::Count, 4, &[count]);
    });
}

impl OtherTable {
    fn encode(&self, out: &mut Writer<'_>, samples: &[Sample]) {
        let (count, first) = (samples.len(), &[1, 1][..2 * samples.len().min(1)]);
        match self {
            Self::Dependencies => out.full(b"sdtp", 0, 0, &|out| {
                out.extend(samples.iter().map(|sample| if sample.is_key { 0x20 } else { 0x10 }));
            }),
            Self::ShadowSync => out.table(b"stsh", &[Site::Index; 2], first),
            Self::PartialSync => out.table(b"stps", &[Site::Index], &first[..first.len() / 2]),
            Self::Priorities(fill) => {
                out.full(b"stdp", 0, 0, &|out| out.put(fill.bytes(2 * count)))
            }
            Self::PaddingBits => out.full(b"padb", 0, 0, &|out| {
                out.count(4, count);
                out.put(vec![0; count.div_ceil(2)]);
            }),
            Self::Subsamples { long_sizes } => out.full(b"subs", (*long_sizes).into(), 0, &|out| {
                out.count(4, count.min(1));
                if let Some(sample) = samples.first() {
                    out.numbers(Site::Index, 4, &[1]);
                    out.count(2, 1);
                    out.numbers(
                        Site::Length,
                        2 << u8::from(*long_sizes),
                        &[sample.bytes.len() as u64],
                    );
                    out.put([0; 6]);
                }
            }),
            Self::Group(grouping) => grouping.encode(out, count, 1),
        }
    }
}

impl Grouping {
    /// One group of so many samples. `index` is that of its description (§8.9.4).
    pub fn encode(self, out: &mut Writer<'_>, samples: usize, index: u64) {
        let (kind, description): (_, &[u8]) = match self {
            Self::Roll(distance) => ("roll", &[0xff, distance.wrapping_neg()]),
            Self::RandomAccess => ("rap ", &[0x80]),
            Self::Sync(unit) => ("sync", &[unit]),
        };
        out.full(b"sgpd", 1, 0, &|out| {
            out.put(kind);
            out.numbers(Site::Length, 4, &[description.len() as u64]);
            out.count(4, 1);
            out.put(description);
        });
        out.full(b"sbgp", 0, 0, &|out| {
            out.put(kind);
            out.count(4, 1);
            out.count(4, samples);
            out.numbers(Site::Index, 4, &[index]);
        });
    }
}
