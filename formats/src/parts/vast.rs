//! Numbers that a reader multiplies, and then allocates by.

use quickfuzz_generate::Generate;

use crate::parts::Boundary;

/// Two factors, such as a width and a height, that are announced for data of a small size. A lie
/// about one of them seldom gets past a reader's limit for it and still overflows the product.
///
/// It belongs inside a lie, so its variants have no marks.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Vast {
    /// Their product is about 2ⁿ. From 2²⁹, the bytes of as many pixels can overflow 32 bits.
    #[generate(weight = 3)]
    Product {
        #[generate(range = 26..=34)]
        exponent: u32,
        /// So many doublings go from the second to the first.
        #[generate(range = -12..=12)]
        skew: i32,
        #[generate(range = -1..=1)]
        offsets: [i64; 2],
    },
    Both(Boundary),
    /// The largest that are positive, whether or not the fields have a sign.
    SignedMax,
}

impl Vast {
    /// Their values in fields of 2 to 32 bits.
    pub fn factors(self, bits: u32) -> [u32; 2] {
        match self {
            Self::Product { exponent, skew, offsets } => {
                let first = (exponent / 2).saturating_add_signed(skew).min(bits);
                let factor = |exponent: u32, offset: i64| {
                    ((1 << exponent) + offset).clamp(1, (1 << bits) - 1) as u32
                };
                [factor(first, offsets[0]), factor(exponent - first, offsets[1])]
            }
            Self::Both(boundary) => [boundary.value(bits) as u32; 2],
            Self::SignedMax => [(1 << (bits - 1)) - 1; 2],
        }
    }

    /// The factors of `lie`, or else the `actual` ones.
    pub fn or(lie: Option<Self>, actual: [usize; 2], bits: u32) -> [usize; 2] {
        lie.map_or(actual, |lie| lie.factors(bits).map(|factor| factor as usize))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_shared_so_that_each_factor_fits() {
        let vast = |skew| Vast::Product { exponent: 30, skew, offsets: [0, 1] };
        assert_eq!(vast(12).factors(32), [1 << 27, 9]);
        assert_eq!(vast(12).factors(16), [0xffff, (1 << 14) + 1]);
        assert_eq!(vast(-12).factors(14), [8, 0x3fff]);
    }
}
