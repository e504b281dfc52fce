//! VP8, the lossy coding of WebP and the video of WebM. Sections are those of RFC 6386.
//!
//! Modes and tokens are chosen, so that no transform is needed. Interframes have no motion.

mod boolean;
mod header;
mod macroblocks;
mod probabilities;
mod tokens;

use quickfuzz_generate::Generate;

use crate::parts::{Damage, Fill, Seed, Vast, Wrong};

/// A frame, of a size that its container chooses.
#[derive(Generate)]
pub(crate) struct Vp8Frame {
    /// It selects the filters of the reconstruction (§9.1).
    #[generate(range = 0..=3)]
    version: u8,
    #[generate(chance = 0.1, range = 0..=3)]
    upscaling: Option<[u16; 2]>,
    #[generate(chance = 0.2)]
    unclamped: bool,
    #[generate(chance = 0.4)]
    segmentation: Option<Segmentation>,
    #[generate(chance = 0.8)]
    loop_filter: Option<LoopFilter>,
    /// There are 2ⁿ partitions of tokens (§9.5).
    #[generate(chance = 0.3, range = 1..=3)]
    partitions: Option<u8>,
    quantiser: Quantiser,
    /// New probabilities for tokens, each after its position (§13.4).
    #[generate(mean = 1, range = 0..1056)]
    updates: Vec<[usize; 2]>,
    /// The probability that a macroblock has tokens. Without it, none is skipped.
    #[generate(chance = 0.7, range = 0..=255)]
    skipping: Option<u8>,
    /// They are repeated until the picture is full.
    #[generate(len = 1.., weight = 30)]
    macroblocks: Vec<Macroblock>,
    #[generate(lie, weight = 10)]
    fault: Option<Vp8Fault>,
}

/// §9.3.
#[derive(Generate)]
struct Segmentation {
    /// The probabilities of the tree that assigns macroblocks to segments.
    #[generate(chance = 0.8)]
    map: Option<[u8; 3]>,
    #[generate(chance = 0.8)]
    features: Option<SegmentFeatures>,
}

#[derive(Generate)]
struct SegmentFeatures {
    absolute: bool,
    #[generate(range = -127..=127)]
    quantisers: [i8; 4],
    #[generate(range = -63..=63)]
    filter_levels: [i8; 4],
}

/// §9.4.
#[derive(Clone, Copy, Default, Generate)]
struct LoopFilter {
    simple: bool,
    #[generate(range = 0..64)]
    level: u8,
    #[generate(range = 0..8)]
    sharpness: u8,
    /// For each reference frame, and then for each kind of mode.
    #[generate(chance = 0.3, range = -20..=20)]
    deltas: Option<[i8; 8]>,
}

/// §9.6.
#[derive(Generate)]
struct Quantiser {
    #[generate(range = 0..128)]
    index: u8,
    #[generate(chance = 0.3, range = -15..=15)]
    deltas: Option<[i8; 5]>,
}

#[derive(Generate)]
struct Macroblock {
    #[generate(range = 0..4)]
    segment: usize,
    /// In an interframe, it is predicted from the last, the golden or the alternate frame (§16.2).
    #[generate(chance = 0.7, range = 0..3)]
    reference: Option<usize>,
    /// Four modes predict the whole block (§12.2).
    #[generate(range = 0..4)]
    luma: usize,
    /// In place of that, each of the sixteen subblocks has one of ten (§12.3).
    #[generate(chance = 0.4)]
    subblocks: Option<Seed>,
    #[generate(range = 0..4)]
    chroma: usize,
    #[generate(chance = 0.8)]
    residue: Option<Residue>,
}

/// §13.
#[derive(Clone, Copy, Generate)]
struct Residue {
    /// So many in sixteen blocks have coefficients.
    #[generate(with = |source| *source.pick(&[1, 2, 4, 8, 16]))]
    blocks: u32,
    /// The most coefficients of a block.
    #[generate(with = |source| *source.pick(&[1, 2, 3, 6, 16]))]
    longest: u32,
    /// The largest of the ten tokens for a coefficient that is not zero.
    #[generate(range = 1..=10)]
    largest: u32,
    seed: Seed,
}

/// Partitions are taken modulo their number.
#[derive(Generate)]
enum Vp8Fault {
    /// It says that it is an interframe, or the reverse.
    OtherFrameType,
    Version(#[generate(range = 4..8)] u8),
    Hidden,
    StartCode(#[generate(range = 0..3)] usize),
    ReservedColourSpace,
    Width(Wrong),
    Height(Wrong),
    #[generate(weight = 2)]
    Vast(Vast),
    #[generate(weight = 3)]
    PartitionSize(u8, Wrong),
    #[generate(weight = 3)]
    Damaged(u8, Damage),
    /// Other bytes follow so many of a partition's own. They still decode, as any symbols.
    #[generate(weight = 3)]
    Noise(u8, #[generate(range = 0..=16)] usize, Fill),
}
