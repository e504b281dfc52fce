//! Bulk data, as a pattern and a seed rather than a choice for each byte.

use std::fmt;

use quickfuzz_generate::{FromLiteral, Generate, Literal, Role, Source};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The start of a stream of random numbers, for detail that is not worth a choice of its own.
#[derive(Clone, Copy, Generate)]
#[generate(with = seed)]
pub(crate) struct Seed(u16);

fn seed(source: &mut Source<'_>) -> Seed {
    Seed(source.int(0..=u16::MAX))
}

impl Seed {
    pub fn rng(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0.into())
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}", self.0)
    }
}

/// A pattern for any number of bytes. Between them, they give a compressor every kind of work.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(literal)]
pub(crate) enum Fill {
    Solid(u8),
    Ramp {
        start: u8,
        #[generate(range = 1..=16)]
        step: u8,
    },
    /// Runs of equal bytes.
    Runs(Seed),
    /// A random motif, repeated.
    Tiles(#[generate(range = 2..=40)] u8, Seed),
    /// Small steps from each byte to the next, as in a photograph or a sound.
    Walk(Seed),
    #[generate(weight = 2)]
    Noise(Seed),
    /// So many of these bytes, repeated.
    #[generate(skip)]
    Literal(u8, [u8; 16]),
}

impl FromLiteral for Fill {
    fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
        let (Literal::Bytes(bytes), mut motif) = (literal, [0; _]) else { return None };
        let fill = |motif| Self::Literal(bytes.len() as u8, motif);
        motif.get_mut(..bytes.len())?.copy_from_slice(bytes);
        (!bytes.is_empty()).then(|| (fill(motif), Role::Plain))
    }
}

impl Fill {
    pub fn bytes(self, len: usize) -> Vec<u8> {
        // Zeroed memory would bypass the allocator's cache of small blocks.
        let mut bytes = vec![1; len];
        match self {
            Self::Solid(byte) => bytes.fill(byte),
            Self::Ramp { start, step } => accumulate(&mut bytes, start, |_| step),
            Self::Runs(seed) => {
                let (mut rng, mut rest) = (seed.rng(), &mut bytes[..]);
                while !rest.is_empty() {
                    let [byte, kind, low, high] = rng.next_u32().to_le_bytes();
                    let longest = if kind < 32 { 300 } else { 6 };
                    let run = 1 + ((usize::from(u16::from_le_bytes([low, high])) * longest) >> 16);
                    rest.split_off_mut(..run.min(rest.len())).unwrap_or_default().fill(byte);
                }
            }
            Self::Tiles(width, seed) => {
                let motif = Self::Noise(seed).bytes(width.into());
                bytes = motif.repeat(len.div_ceil(motif.len()));
                bytes.truncate(len);
            }
            Self::Walk(seed) => {
                seed.rng().fill_bytes(&mut bytes);
                accumulate(&mut bytes, 128, |noise| (noise % 7).wrapping_sub(3));
            }
            Self::Noise(seed) => seed.rng().fill_bytes(&mut bytes),
            Self::Literal(width, motif) => {
                for piece in bytes.chunks_mut(width.into()) {
                    piece.copy_from_slice(&motif[..piece.len()]);
                }
            }
        }
        bytes
    }
}

/// Replaces each byte by `start` plus the steps that the bytes before it give.
fn accumulate(bytes: &mut [u8], mut start: u8, step: impl Fn(u8) -> u8) {
    for byte in bytes {
        start = start.wrapping_add(step(std::mem::replace(byte, start)));
    }
}

/// A few bytes of no meaning, whatever the size of the file.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Blob {
    #[generate(with = |source| source.count(16.0, 1000))]
    pub len: usize,
    pub fill: Fill,
}

impl Blob {
    pub fn bytes(self) -> Vec<u8> {
        self.fill.bytes(self.len)
    }
}

/// A length that grows linearly with the size: its mean is the size in constructions.
///
/// It is for the one body of a file. Inside a list, which grows too, it would make files grow
/// with the square of the size.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Length(source.count(source.size().into(), 1 << 18)))]
pub(crate) struct Length(pub usize);

/// The width or the height of a file's one picture, so that its area grows like a [`Length`].
#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| Side(1 + source.count(f64::from(source.size()).sqrt(), 511)))]
pub(crate) struct Side(pub usize);
