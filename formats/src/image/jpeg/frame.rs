//! The geometry of a frame (§A.1 and §A.2), and the coefficients of its blocks.

use quickfuzz_generate::Generate;
use rand::RngCore;

use crate::parts::Seed;

/// Quantised coefficients, in zig-zag order.
pub(super) type Block = [i16; 64];

pub(crate) struct Frame {
    pub(super) size: [usize; 2],
    pub(super) components: Vec<Component>,
}

#[derive(Clone, Copy)]
pub(super) struct Component {
    pub identifier: u8,
    pub factors: [usize; 2],
}

impl Frame {
    /// A frame whose first component has `factors`, and the others one.
    pub fn new(size: [usize; 2], components: usize, factors: [usize; 2]) -> Self {
        let component = |index| Component {
            identifier: index as u8 + 1,
            factors: if index == 0 { factors } else { [1, 1] },
        };
        Self { size, components: (0..components).map(component).collect() }
    }

    /// The columns and rows of minimum coded units in a scan of `components`, whose data units
    /// are `unit` samples on a side.
    pub(super) fn mcus(&self, components: &[Component], unit: usize) -> [usize; 2] {
        [0, 1].map(|axis| {
            let largest = self.components.iter().map(|it| it.factors[axis]).max().unwrap_or(1);
            let factor = if let [only] = components { only.factors[axis] } else { 1 };
            (self.size[axis] * factor).div_ceil(largest * unit)
        })
    }
}

/// The picture is made of coefficients, so that no transform is needed.
#[derive(Clone, Copy, Generate)]
pub(super) enum Texture {
    /// Each block is of one colour.
    Flat,
    /// Frequencies fade out, as in a photograph.
    #[generate(weight = 4)]
    Smooth,
    /// A few coefficients, with long runs of zeros and of empty blocks between them.
    #[generate(weight = 3)]
    Sparse,
    /// Every coefficient has up to so many bits.
    #[generate(weight = 0.5)]
    Dense(#[generate(range = 1..=10)] u32),
    /// More bits than the precision allows.
    #[generate(lie)]
    Overflowing,
}

/// Larger pictures repeat their blocks. It is a prime, so that rows differ.
const DISTINCT_BLOCKS: usize = 23;

pub(super) struct Blocks(Vec<Block>);

impl Blocks {
    pub fn new(texture: Texture, seed: Seed, frame: &Frame) -> Self {
        let [columns, rows] = frame.size.map(|side| side.div_ceil(8));
        let count = (columns * rows * frame.components.len()).min(DISTINCT_BLOCKS);
        let mut rng = seed.rng();
        Self((0..count).map(|_| texture.block(&mut rng)).collect())
    }

    pub fn at(&self, component: usize, column: usize, row: usize) -> &Block {
        &self.0[(component * 7 + column + row * 5) % self.0.len()]
    }
}

impl Texture {
    fn block(self, rng: &mut impl RngCore) -> Block {
        let mut block = [0; 64];
        let shape = rng.next_u32() as usize;
        let mut value = |most_bits: u32| {
            let noise = rng.next_u32();
            let magnitude = (noise >> 16) & ((1 << (1 + (noise & 0xff) % most_bits)) - 1);
            if noise & 0x100 == 0 { magnitude as i16 } else { -(magnitude as i16) }
        };
        match self {
            Self::Flat => {}
            Self::Smooth => (1..shape % 20).for_each(|at| block[at] = value(7 - at as u32 / 3)),
            Self::Sparse => {
                let places = (1..=shape % 4).map(|nth| shape >> (6 * nth) & 63);
                places.for_each(|at| block[at] = value(6));
            }
            Self::Dense(bits) => block.fill_with(|| value(bits)),
            Self::Overflowing => block.fill_with(|| value(15)),
        }
        block[0] = if matches!(self, Self::Overflowing) { block[0] / 2 } else { value(10) };
        block
    }
}
