//! Fits symbols to an image (§3.6.2), and follows the pixels that a decoder makes of them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::prefix::Token;
use super::{CopyLength, Distance, EntropyCodedImage, Symbol};

/// The alphabets of a group of prefix codes.
const GREEN: usize = 0;
const RED: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;
const DISTANCE: usize = 4;

/// Where lengths and the cache's entries begin in the alphabet of green.
const LENGTHS: u16 = 256;
pub(super) const CACHE: u16 = LENGTHS + 24;

const LONGEST_COPY: usize = 4096;

/// The literals of an image take turns with so many colours, which keeps its codes short.
const COLOURS: usize = 37;

/// The columns to the left and the rows up that the first distance codes stand for (§3.6.2.2.1).
static NEIGHBOURS: LazyLock<Vec<(isize, isize)>> = LazyLock::new(|| {
    let all = (0..8).flat_map(|up| (-7..=8).map(move |left| (left, up)));
    let mut earlier: Vec<_> = all.filter(|&(left, up)| up > 0 || left > 0).collect();
    earlier.sort_by_key(|&(left, up)| (left * left + up * up, Reverse((up, left))));
    earlier
});

pub(super) struct Fitted {
    /// Each after the position of its pixel, and its alphabet.
    pub tokens: Vec<(usize, usize, Token)>,
    /// As ARGB.
    pub pixels: Vec<u32>,
    cache: Vec<u32>,
}

impl EntropyCodedImage {
    /// `allowed` makes of any colour one that the image may have.
    pub fn fit(
        &self,
        [width, height]: [usize; 2],
        symbols: &[Symbol],
        allowed: &dyn Fn(u32) -> u32,
    ) -> Fitted {
        let area = width * height;
        let mask = [4, 2, 0, 1].map(|bit| if self.varying & bit == bit { 0xff } else { 0 });
        let bytes = self.colours.bytes(4 * area.min(COLOURS));
        let colour = |bytes: &[u8; 4]| u32::from_be_bytes(*bytes) & u32::from_be_bytes(mask);
        let mut colours = bytes.as_chunks().0.iter().map(colour).map(allowed).cycle();
        let mut fitted = Fitted {
            tokens: Vec::with_capacity(4 * area),
            pixels: Vec::with_capacity(area),
            cache: self.cache.map_or(Vec::new(), |bits| vec![0; 1 << bits]),
        };
        for &symbol in symbols.iter().cycle() {
            let left = area - fitted.pixels.len();
            let literals = match symbol {
                _ if left == 0 => break,
                Symbol::Literals(count) => count.min(left),
                Symbol::BackwardReference(len, distance) => {
                    usize::from(fitted.copy(len, distance, width, left).is_none())
                }
                Symbol::Cached(entry) => usize::from(fitted.cached(entry).is_none()),
            };
            colours.by_ref().take(literals).for_each(|colour| fitted.literal(colour));
        }
        fitted
    }
}

/// A length or a distance code as a prefix and extra bits (§3.6.2.2).
fn prefixed(first_symbol: u16, value: usize) -> Token {
    let value = value as u32 - 1;
    let extra_bits = (value | 2).ilog2() - 1;
    (first_symbol + (2 * extra_bits + (value >> extra_bits)) as u16, value, extra_bits)
}

impl Fitted {
    fn token(&mut self, alphabet: usize, token: Token) {
        self.tokens.push((self.pixels.len(), alphabet, token));
    }

    fn pixel(&mut self, colour: u32) {
        if let Some(bits) = self.cache.len().checked_ilog2() {
            self.cache[(colour.wrapping_mul(0x1e35_a7bd) >> (32 - bits)) as usize] = colour;
        }
        self.pixels.push(colour);
    }

    fn literal(&mut self, colour: u32) {
        let [alpha, red, green, blue] = colour.to_be_bytes();
        for (alphabet, value) in [(GREEN, green), (RED, red), (BLUE, blue), (ALPHA, alpha)] {
            self.token(alphabet, (value.into(), 0, 0));
        }
        self.pixel(colour);
    }

    fn cached(&mut self, entry: usize) -> Option<()> {
        let entry = entry.checked_rem(self.cache.len())?;
        self.token(GREEN, (CACHE + entry as u16, 0, 0));
        self.pixel(self.cache[entry]);
        Some(())
    }

    fn copy(
        &mut self,
        len: CopyLength,
        distance: Distance,
        width: usize,
        left: usize,
    ) -> Option<()> {
        let position = self.pixels.len();
        let linear = |back: usize| back + NEIGHBOURS.len();
        let (code, back) = match distance {
            Distance::Neighbour(nth) => {
                let (left, up) = NEIGHBOURS[nth];
                (nth + 1, (left + up * width as isize).max(1) as usize)
            }
            Distance::Linear(back) => {
                let back = 1 + back.checked_rem(position)?;
                (linear(back), back)
            }
            Distance::BeforeStart(by) => (linear(position + 1 + by.value(19) as usize), 1),
        };
        let start = position.checked_sub(back)?;
        let len = match len {
            CopyLength::Short(len) | CopyLength::Long(len) => len.min(left),
            CopyLength::Longest => left.min(LONGEST_COPY),
            CopyLength::PastEnd(by) => (left + by).min(LONGEST_COPY),
        };
        self.token(GREEN, prefixed(LENGTHS, len));
        self.token(DISTANCE, prefixed(0, code));
        (start..start + len.min(left)).for_each(|from| self.pixel(self.pixels[from]));
        Some(())
    }
}
