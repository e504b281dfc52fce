//! The header of each macroblock (§19.3): its segment, and how it is predicted (§11, §16).

use rand::Rng;

use super::boolean::{BoolWriter, Path};
use super::probabilities::{KEY_SUBBLOCK_MODES, TokenProbabilities};
use super::tokens::{Edge, Tokens};
use super::{Macroblock, Vp8Frame};

/// That a macroblock is predicted from its own frame; else from the last; else from the golden.
pub(super) const INTER_PROBABILITIES: [u8; 3] = [80, 100, 128];

const SEGMENTS: [Path; 4] = [&[0, 2], &[0, 3], &[1, 4], &[1, 5]];

/// DC, vertical, horizontal, TrueMotion, and by subblocks: in a key frame, and in an interframe.
const KEY_LUMA: [Path; 5] = [&[1, 2, 4], &[1, 2, 5], &[1, 3, 6], &[1, 3, 7], &[0]];
const INTER_LUMA: [Path; 5] = [&[0], &[1, 2, 4], &[1, 2, 5], &[1, 3, 6], &[1, 3, 7]];
const CHROMA: [Path; 4] = [&[0], &[1, 2], &[1, 3, 4], &[1, 3, 5]];

/// In the order of §11.2.
const SUBBLOCK: [Path; 10] = [
    &[0],
    &[1, 2],
    &[1, 3, 4],
    &[1, 3, 5, 6, 8],
    &[1, 3, 5, 7, 12],
    &[1, 3, 5, 6, 9, 10],
    &[1, 3, 5, 6, 9, 11],
    &[1, 3, 5, 7, 13, 14],
    &[1, 3, 5, 7, 13, 15, 16],
    &[1, 3, 5, 7, 13, 15, 17],
];

/// For the nodes of those trees, in a key frame (§11.2) and in an interframe (§16.1).
const KEY_LUMA_PROBABILITIES: [u8; 4] = [145, 156, 163, 128];
const KEY_CHROMA_PROBABILITIES: [u8; 3] = [142, 114, 183];
const INTER_LUMA_PROBABILITIES: [u8; 4] = [112, 86, 140, 37];
const INTER_CHROMA_PROBABILITIES: [u8; 3] = [162, 101, 204];
const INTER_SUBBLOCK_PROBABILITIES: [u8; 9] = [120, 90, 79, 133, 87, 85, 80, 111, 151];

/// The probability of no motion, by the weight of the neighbours that have none (§16.3).
const ZERO_VECTOR: [u8; 6] = [7, 14, 135, 60, 159, 234];

/// The subblock mode that each mode of a whole block counts as for its neighbours (§11.3).
const AS_SUBBLOCK: [usize; 4] = [0, 2, 3, 1];

pub(super) struct Picture<'a> {
    pub frame: &'a Vp8Frame,
    pub is_key: bool,
    pub probabilities: TokenProbabilities,
}

/// What a macroblock leaves for the one below it, or the one to its right.
#[derive(Clone, Copy, Default)]
struct Neighbour {
    modes: [usize; 4],
    has_reference: bool,
    tokens: Edge,
}

impl Picture<'_> {
    /// The first of `partitions` gets the headers, and the rows of tokens take turns with the rest.
    pub fn encode(&self, partitions: &mut [BoolWriter], size: [usize; 2]) {
        let [columns, rows] = size.map(|side| side.div_ceil(16));
        let (first, others) = partitions.split_at_mut(1);
        let mut macroblocks = self.frame.macroblocks.iter().cycle();
        let mut row_above = vec![Neighbour::default(); columns];
        for row in 0..rows {
            let (mut left, mut corner) = (Neighbour::default(), false);
            for (above, macroblock) in row_above.iter_mut().zip(&mut macroblocks) {
                let corner = std::mem::replace(&mut corner, above.has_reference);
                let has_y2 = self.header(&mut first[0], macroblock, [above, &mut left], corner);
                let bits = &mut others[row % others.len()];
                let edges = [&mut above.tokens, &mut left.tokens];
                let mut tokens = Tokens { bits, probabilities: &self.probabilities, edges, has_y2 };
                match (macroblock.residue, self.frame.skipping) {
                    (None, Some(_)) => tokens.skip(),
                    (residue, _) => tokens.encode(residue),
                }
            }
        }
    }

    /// Gives whether the DC coefficients of luma have a block of their own.
    fn header(
        &self,
        bits: &mut BoolWriter,
        macroblock: &Macroblock,
        [above, left]: [&mut Neighbour; 2],
        corner_has_reference: bool,
    ) -> bool {
        if let Some(map) = self.frame.segmentation.as_ref().and_then(|it| it.map) {
            bits.path(SEGMENTS[macroblock.segment], &map);
        }
        if let Some(probability) = self.frame.skipping {
            bits.put(macroblock.residue.is_none(), probability);
        }
        let reference = macroblock.reference.filter(|_| !self.is_key);
        if !self.is_key {
            let path: Path = reference.map_or(&[0], |at| [&[1, 2][..], &[1, 3, 4], &[1, 3, 5]][at]);
            bits.path(path, &INTER_PROBABILITIES);
        }
        let still = 2 * usize::from(above.has_reference)
            + 2 * usize::from(left.has_reference)
            + usize::from(corner_has_reference);
        [above.has_reference, left.has_reference] = [reference.is_some(); 2];
        if reference.is_some() {
            bits.put(false, ZERO_VECTOR[still]);
        } else {
            self.intra_modes(bits, macroblock, [&mut above.modes, &mut left.modes]);
        }
        reference.is_some() || macroblock.subblocks.is_none()
    }

    fn intra_modes(
        &self,
        bits: &mut BoolWriter,
        macroblock: &Macroblock,
        [above, left]: [&mut [usize; 4]; 2],
    ) {
        let luma = if macroblock.subblocks.is_some() { 4 } else { macroblock.luma };
        if self.is_key {
            bits.path(KEY_LUMA[luma], &KEY_LUMA_PROBABILITIES);
        } else {
            bits.path(INTER_LUMA[luma], &INTER_LUMA_PROBABILITIES);
        }
        if let Some(seed) = macroblock.subblocks {
            let mut rng = seed.rng();
            for at in 0..16 {
                let (above, left) = (&mut above[at % 4], &mut left[at / 4]);
                let probabilities = if self.is_key {
                    &KEY_SUBBLOCK_MODES[(*above * 10 + *left) * 9..]
                } else {
                    &INTER_SUBBLOCK_PROBABILITIES
                };
                let mode = usize::from(rng.random_range(0..10u8));
                bits.path(SUBBLOCK[mode], probabilities);
                [*above, *left] = [mode; 2];
            }
        } else {
            [*above, *left] = [[AS_SUBBLOCK[luma]; 4]; 2];
        }
        let probabilities =
            if self.is_key { KEY_CHROMA_PROBABILITIES } else { INTER_CHROMA_PROBABILITIES };
        bits.path(CHROMA[macroblock.chroma], &probabilities);
    }
}
