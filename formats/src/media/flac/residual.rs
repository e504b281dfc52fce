//! The coded residual (§9.2.7): partitions of Rice codes, or of plain numbers.

use quickfuzz_generate::Generate;

use crate::parts::{Boundary, MsbWriter};

#[derive(Generate)]
pub(super) struct Residual {
    /// The parameters have five bits, even if four would do.
    #[generate(chance = 0.3)]
    wide_parameters: bool,
    /// It is lowered until the block can be cut so.
    #[generate(chance = 0.5, range = 1..=15)]
    partition_order: Option<u32>,
    /// The partitions take turns with them.
    partitions: [Partition; 2],
    #[generate(lie, weight = 2)]
    fault: Option<ResidualFault>,
}

#[derive(Clone, Copy, Generate)]
enum Partition {
    /// The largest quotient has so many bits.
    #[generate(weight = 12)]
    Rice(#[generate(range = 0..=3)] u32),
    /// The same, with quotients whose codes are longer than a reader's word.
    #[generate(weight = 0.5)]
    LongRice(#[generate(range = 6..=7)] u32),
    /// The numbers have so many more bits than they need (§9.2.7.1).
    #[generate(weight = 3)]
    Escaped(#[generate(range = 0..=1)] u32),
}

#[derive(Generate)]
enum ResidualFault {
    ReservedMethod(#[generate(range = 2..=3)] u32),
    #[generate(weight = 2)]
    PartitionOrder(#[generate(range = 0..16)] u32),
    /// Every residual is this, so that the samples overflow.
    #[generate(weight = 2)]
    All(Boundary),
    /// The first quotient is larger by 2ⁿ, and may overflow.
    Quotient(#[generate(range = 2..=16)] u32),
}

pub(super) fn put_unary(bits: &mut MsbWriter, zeros: u32) {
    (0..zeros / 32).for_each(|_| bits.put(0, 32));
    bits.put(1, zeros % 32 + 1);
}

/// §9.2.7.2.
fn folded(residual: i32) -> u32 {
    (residual << 1 ^ residual >> 31) as u32
}

/// The bits of the largest, with its sign.
fn width(residual: &[i32]) -> u32 {
    32 - residual.iter().fold(0, |all, &it| all | folded(it)).leading_zeros()
}

impl Residual {
    /// The block has `warm_up` samples before `residual`.
    pub fn encode(&self, bits: &mut MsbWriter, mut residual: Vec<i32>, warm_up: usize) {
        /// With parameters of up to 14, larger numbers would get long quotients.
        const WIDEST_NARROW: u32 = 17;

        if let Some(ResidualFault::All(value)) = self.fault {
            residual.fill(value.value(32) as i32);
        }
        let block = warm_up + residual.len();
        let most = self.partition_order.unwrap_or(0).min(block.trailing_zeros());
        let order = (1..=most).rfind(|order| block >> order > warm_up).unwrap_or(0);
        let method = u32::from(self.wide_parameters || width(&residual) > WIDEST_NARROW);
        let (mut stated, mut excess) = ([method, order], 0);
        match self.fault {
            Some(ResidualFault::ReservedMethod(lie)) => stated[0] = lie,
            Some(ResidualFault::PartitionOrder(lie)) => stated[1] = lie,
            Some(ResidualFault::Quotient(exponent)) => excess = 1 << exponent,
            _ => {}
        }
        bits.put(stated[0] << 4 | stated[1], 6);

        let (first, rest) = residual.split_at((block >> order) - warm_up);
        let partitions = [first].into_iter().chain(rest.chunks(block >> order));
        for (residual, partition) in partitions.zip(self.partitions.iter().cycle()) {
            partition.encode(bits, residual, 4 + method, std::mem::take(&mut excess));
        }
    }
}

impl Partition {
    /// `excess` is added to the first quotient.
    fn encode(self, bits: &mut MsbWriter, residual: &[i32], parameter_bits: u32, mut excess: u32) {
        let (width, escape) = (width(residual), (1 << parameter_bits) - 1);
        let quotient_bits = match self {
            Self::Escaped(spare) if width + spare < 32 => {
                bits.put(escape << 5 | (width + spare), parameter_bits + 5);
                return residual.iter().for_each(|&it| bits.put(it as u32, width + spare));
            }
            Self::Rice(bits) | Self::LongRice(bits) | Self::Escaped(bits) => bits,
        };
        let parameter = width.saturating_sub(quotient_bits).min(escape - 1);
        bits.put(parameter, parameter_bits);
        for &residual in residual {
            put_unary(bits, (folded(residual) >> parameter) + std::mem::take(&mut excess));
            bits.put(folded(residual), parameter);
        }
    }
}
