//! Clusters and their blocks (§10), and the cues that point at them (§22).

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::TopLevel;
use super::elements::{Elements, trimmed, varint};
use super::encode::segment_position;
use super::ids::*;
use super::track::Placed;
use crate::media::movie::{Kind, Sample, Site, Writer};
use crate::parts::Blob;

#[derive(Generate)]
pub(super) struct Clusters {
    /// The most in one.
    #[generate(range = 1..=12)]
    blocks: usize,
    /// Each gives its own position, and the size of the one before it.
    #[generate(chance = 0.2)]
    positions: bool,
    /// In a live stream, their sizes are unknown too.
    #[generate(chance = 0.6)]
    unknown_sizes: bool,
    /// Blocks come before their cluster's timestamp by up to so many ticks.
    #[generate(chance = 0.1, range = 1..=100)]
    late_timestamp: Option<u64>,
}

/// How a track's frames get into blocks.
#[derive(Generate)]
pub(super) struct Blocks {
    /// For sound only, with the most frames of a block.
    #[generate(chance = 0.6)]
    lacing: Option<(Lacing, LaceCount)>,
    /// Without it, they are simple blocks. Subtitles always have groups.
    #[generate(chance = 0.35)]
    group: Option<Group>,
}

/// §10.3, in the order of their codes.
#[derive(Clone, Copy, Generate)]
enum Lacing {
    Xiph = 1,
    /// It gives way to EBML's if the frames differ in size.
    Fixed,
    Ebml,
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| LaceCount(*source.pick(&[2, 3, 4, 8, 256])))]
struct LaceCount(usize);

/// §5.1.3.5.
#[derive(Generate)]
struct Group {
    #[generate(chance = 0.5)]
    has_duration: bool,
    #[generate(chance = 0.25)]
    addition: Option<Blob>,
    /// Nanoseconds at the end of a track's sound.
    #[generate(chance = 0.3, range = 0..=1000)]
    discarded: Option<i64>,
}

#[derive(Generate)]
pub(super) struct Cues {
    /// They come before the clusters.
    #[generate(chance = 0.3)]
    pub first: bool,
    /// Each gives the position, the number and the duration of its block.
    #[generate(chance = 0.5)]
    detailed: bool,
}

struct Block {
    /// Its track's position.
    track: usize,
    samples: Range<usize>,
    is_key: bool,
    /// In ticks.
    time: u64,
    duration: u64,
}

/// The blocks of all tracks in the order of their times, and those of each cluster.
pub(super) struct Layout {
    blocks: Vec<Block>,
    clusters: Vec<Range<usize>>,
    pub duration: u64,
}

impl Layout {
    pub fn clusters(&self) -> usize {
        self.clusters.len()
    }
}

impl Clusters {
    /// A second has so many `ticks`.
    pub fn layout(&self, tracks: &[Placed<'_>], ticks: u32) -> Layout {
        let mut blocks = Vec::new();
        for (track, Placed { coded, track: model, .. }) in tracks.iter().enumerate() {
            let frames = model.blocks.lacing(coded.kind).map_or(1, |(_, LaceCount(most))| most);
            let (mut start, mut time) = (0, 0);
            for samples in coded.samples.chunks(frames) {
                // Rounding up keeps a block from beginning before the last has ended.
                let duration =
                    samples.iter().map(|it| coded.rescaled(it.duration.into(), ticks)).sum();
                let (end, is_key) = (start + samples.len(), samples[0].is_key);
                blocks.push(Block { track, samples: start..end, is_key, time, duration });
                (start, time) = (end, time + duration);
            }
        }
        blocks.sort_by_key(|block| block.time);
        let mut clusters: Vec<Range<usize>> = Vec::new();
        for (at, block) in blocks.iter().enumerate() {
            let is_near = |first: usize| block.time - blocks[first].time <= i16::MAX as u64;
            match clusters.last_mut() {
                Some(last) if last.len() < self.blocks && is_near(last.start) => last.end += 1,
                _ => clusters.push(at..at + 1),
            }
        }
        let duration = blocks.iter().map(|block| block.time + block.duration).max().unwrap_or(1);
        Layout { blocks, clusters, duration }
    }

    pub fn encode(
        &self,
        out: &mut Writer<'_>,
        top: &TopLevel,
        tracks: &[Placed<'_>],
        layout: &Layout,
        is_live: bool,
    ) {
        for (nth, blocks) in layout.clusters.iter().enumerate() {
            let time = layout.blocks[blocks.start].time + self.late_timestamp.unwrap_or(0);
            out.mark("cluster", nth);
            top.cluster(out, nth, is_live && self.unknown_sizes, &|out| {
                out.unsigned(Site::Time, TIMESTAMP, time);
                if self.positions {
                    let [last, this] =
                        [nth.saturating_sub(1), nth].map(|it| segment_position(out, "cluster", it));
                    out.offset(POSITION, this);
                    out.offset(PREV_SIZE, this.wrapping_sub(last));
                }
                for at in blocks.clone() {
                    out.mark("block", at);
                    layout.blocks[at].encode(out, &tracks[layout.blocks[at].track], time);
                }
            });
        }
    }
}

impl Blocks {
    fn lacing(&self, kind: Kind) -> Option<(Lacing, LaceCount)> {
        self.lacing.filter(|_| matches!(kind, Kind::Audio { .. }))
    }

    /// Writes what the track's entry says of them.
    pub fn describe(&self, out: &mut Writer<'_>, kind: Kind) {
        out.value(FLAG_LACING, self.lacing(kind).is_some().into());
        if self.group.as_ref().is_some_and(|group| group.addition.is_some()) {
            out.value(MAX_BLOCK_ADDITION_ID, ADDITION);
            out.element(BLOCK_ADDITION_MAPPING, &|out| {
                out.unsigned(Site::Index, BLOCK_ADD_ID_VALUE, ADDITION);
                out.value(BLOCK_ADD_ID_TYPE, 1);
            });
        }
    }
}

/// The first identifier of an addition whose meaning is not the codec's to give.
const ADDITION: u64 = 2;

impl Block {
    fn encode(&self, out: &mut Writer<'_>, track: &Placed<'_>, cluster_time: u64) {
        const KEY_FRAME: u64 = 0x80;

        let (style, coded) = (&track.track.blocks, &track.coded);
        let block = |out: &mut Writer<'_>, flags: u64| {
            let number = out.claim(Site::Index).of(track.number, 56);
            varint(number, 1).write(out);
            out.numbers(Site::Time, 2, &[self.time.wrapping_sub(cluster_time)]);
            let frames = &coded.samples[self.samples.clone()];
            match style.lacing(coded.kind) {
                Some((lacing, _)) => lacing.encode(out, flags, frames),
                None => out.numbers(Site::Value, 1, &[flags]),
            }
            frames.iter().for_each(|frame| out.put(&frame.bytes));
        };
        let is_text = matches!(coded.kind, Kind::Text);
        if style.group.is_none() && !is_text {
            return out
                .element(SIMPLE_BLOCK, &|out| block(out, u64::from(self.is_key) * KEY_FRAME));
        }
        out.element(BLOCK_GROUP, &|out| {
            out.element(BLOCK, &|out| block(out, 0));
            if is_text || style.group.as_ref().is_some_and(|group| group.has_duration) {
                out.unsigned(Site::Time, BLOCK_DURATION, self.duration);
            }
            if !self.is_key {
                out.signed(REFERENCE_BLOCK, -(self.duration as i64));
            }
            let ends_sound =
                matches!(coded.kind, Kind::Audio { .. }) && self.samples.end == coded.samples.len();
            style.group.iter().for_each(|group| group.encode(out, ends_sound));
        });
    }
}

impl Group {
    fn encode(&self, out: &mut Writer<'_>, ends_sound: bool) {
        if let Some(addition) = self.addition {
            out.element(BLOCK_ADDITIONS, &|out| {
                out.element(BLOCK_MORE, &|out| {
                    out.unsigned(Site::Index, BLOCK_ADD_ID, ADDITION);
                    out.bytes(BLOCK_ADDITIONAL, &addition.bytes());
                });
            });
        }
        self.discarded.filter(|_| ends_sound).inspect(|&time| out.signed(DISCARD_PADDING, time));
    }
}

impl Lacing {
    /// Writes a block's flags, and the number and the sizes of its frames.
    fn encode(self, out: &mut Writer<'_>, flags: u64, frames: &[Sample]) {
        let is_even = frames.iter().all(|frame| frame.bytes.len() == frames[0].bytes.len());
        let lacing = match self {
            // §10.3: a single frame must not be laced.
            _ if frames.len() == 1 => return out.numbers(Site::Value, 1, &[flags]),
            Self::Fixed if !is_even => Self::Ebml,
            _ => self,
        };
        out.numbers(Site::Value, 1, &[flags | (lacing as u64) << 1]);
        out.numbers(Site::Count, 1, &[frames.len() as u64 - 1]);
        let mut last = None;
        for frame in &frames[..frames.len() - 1] {
            let (claim, len) = (out.claim(Site::Length), frame.bytes.len() as u64);
            match (lacing, last.replace(len)) {
                (Self::Xiph, _) => put_xiph(out, claim.of(len, 20) as usize),
                (Self::Fixed, _) => {}
                (Self::Ebml, None) => varint(claim.of(len, 56), 1).write(out),
                (Self::Ebml, Some(last)) => put_signed(out, claim.of(len, 54) as i64 - last as i64),
            }
        }
    }
}

/// Bytes of 255, and then the rest (§10.3.2).
fn put_xiph(out: &mut Vec<u8>, len: usize) {
    out.resize(out.len() + len / 255, 255);
    out.push((len % 255) as u8);
}

/// A difference of sizes, which is counted from the middle of its width's range (§10.3.3).
fn put_signed(out: &mut Writer<'_>, difference: i64) {
    let bias = |width: u32| (1i64 << (7 * width - 1)) - 1;
    let width = (1..8).find(|&width| difference.abs() <= bias(width)).unwrap_or(8);
    trimmed((difference + bias(width)) as u64 | 1 << (7 * width)).write(out);
}

impl Cues {
    /// There is one for the first key frame of each cluster.
    pub fn encode(&self, out: &mut Writer<'_>, layout: &Layout) {
        for (nth, blocks) in layout.clusters.iter().enumerate() {
            let Some(at) = blocks.clone().find(|&at| layout.blocks[at].is_key) else { continue };
            let block = &layout.blocks[at];
            out.element(CUE_POINT, &|out| {
                out.unsigned(Site::Time, CUE_TIME, block.time);
                out.element(CUE_TRACK_POSITIONS, &|out| {
                    out.unsigned(Site::Index, CUE_TRACK, block.track as u64 + 1);
                    out.offset(CUE_CLUSTER_POSITION, segment_position(out, "cluster", nth));
                    if self.detailed {
                        let start = out.position("cluster data", nth);
                        out.offset(
                            CUE_RELATIVE_POSITION,
                            out.position("block", at).wrapping_sub(start),
                        );
                        out.unsigned(Site::Time, CUE_DURATION, block.duration);
                        out.unsigned(Site::Index, CUE_BLOCK_NUMBER, (at - blocks.start) as u64 + 1);
                    }
                });
            });
        }
    }
}
