//! The coefficients of a macroblock (§13).

use rand::RngCore;

use super::Residue;
use super::boolean::{BoolWriter, Path};
use super::probabilities::TokenProbabilities;

/// Which of the blocks along a macroblock's side have coefficients: four of Y, two of U, two of V,
/// and Y2.
pub(super) type Edge = [bool; 9];

const Y2: usize = 8;

/// §13.3.
const BANDS: [usize; 16] = [0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7];

/// Zero to four, and the six categories, with the probabilities of their extra bits (§13.2). The
/// paths begin after the node that ends a block.
const TOKENS: [(Path, &[u8]); 11] = [
    (&[2], &[]),
    (&[3, 4], &[]),
    (&[3, 5, 6, 8], &[]),
    (&[3, 5, 6, 9, 10], &[]),
    (&[3, 5, 6, 9, 11], &[]),
    (&[3, 5, 7, 12, 14], &[159]),
    (&[3, 5, 7, 12, 15], &[165, 145]),
    (&[3, 5, 7, 13, 16, 18], &[173, 148, 140]),
    (&[3, 5, 7, 13, 16, 19], &[176, 155, 140, 135]),
    (&[3, 5, 7, 13, 17, 20], &[180, 157, 141, 134, 130]),
    (&[3, 5, 7, 13, 17, 21], &[254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129]),
];

/// In the order of their probabilities.
#[derive(Clone, Copy, PartialEq)]
enum Plane {
    LumaAfterY2,
    Y2,
    Chroma,
    Luma,
}

pub(super) struct Tokens<'a> {
    pub bits: &'a mut BoolWriter,
    pub probabilities: &'a TokenProbabilities,
    /// Above, and to the left.
    pub edges: [&'a mut Edge; 2],
    pub has_y2: bool,
}

impl Tokens<'_> {
    pub fn skip(&mut self) {
        let blocks = Y2 + usize::from(self.has_y2);
        self.edges.iter_mut().for_each(|edge| edge[..blocks].fill(false));
    }

    pub fn encode(&mut self, residue: Option<Residue>) {
        let luma = if self.has_y2 { Plane::LumaAfterY2 } else { Plane::Luma };
        let y2 = self.has_y2.then_some((Plane::Y2, [Y2; 2]));
        let luma = (0..16).map(|at| (luma, [at % 4, at / 4]));
        let chroma = (0..8).map(|at| (Plane::Chroma, [4 + at / 4 * 2 + at % 2, 4 + at / 2]));
        let mut source = residue.map(|residue| (residue, residue.seed.rng()));
        for (plane, [column, row]) in y2.into_iter().chain(luma).chain(chroma) {
            let mut tokens = [0; 16];
            let len = source.as_mut().map_or(0, |(residue, rng)| residue.choose(&mut tokens, rng));
            let context = usize::from(self.edges[0][column]) + usize::from(self.edges[1][row]);
            let first = usize::from(plane == Plane::LumaAfterY2);
            self.block(plane, context, first, &tokens[16 - len.min(16 - first)..]);
            [self.edges[0][column], self.edges[1][row]] = [len > 0; 2];
        }
    }

    /// Each of `tokens` has its number in its low four bits, its sign in the next, and then its
    /// extra bits.
    fn block(&mut self, plane: Plane, mut context: usize, first: usize, tokens: &[u16]) {
        let mut may_end = true;
        for (at, band) in BANDS[first..].iter().enumerate() {
            let probabilities =
                &self.probabilities[((plane as usize * 8 + band) * 3 + context) * 11..];
            if may_end {
                self.bits.put(at < tokens.len(), probabilities[0]);
            }
            let Some(&token) = tokens.get(at) else { return };
            let number = usize::from(token & 15);
            let (path, extra) = TOKENS[number];
            self.bits.path(path, probabilities);
            for (bit, &probability) in (5..).zip(extra) {
                self.bits.put(token >> bit & 1 == 1, probability);
            }
            if number > 0 {
                self.bits.flag(token & 16 != 0);
            }
            (context, may_end) = (number.min(2), number > 0);
        }
    }
}

impl Residue {
    /// Fills the end of `tokens`, and gives how many it filled. The last is never zero.
    fn choose(self, tokens: &mut [u16; 16], rng: &mut impl RngCore) -> usize {
        let shape = rng.next_u32();
        let len = if shape % 16 < self.blocks { 1 + (shape >> 4) % self.longest } else { 0 };
        for (from_end, token) in tokens.iter_mut().rev().take(len as usize).enumerate() {
            let noise = rng.next_u32();
            let is_zero = from_end > 0 && noise >> 31 == 1;
            let number = if is_zero { 0 } else { 1 + (noise >> 16) % self.largest };
            *token = noise as u16 & !15 | number as u16;
        }
        len as usize
    }
}
