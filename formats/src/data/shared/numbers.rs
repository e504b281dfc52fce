//! Integers and floating-point numbers, as bits and as text.

use std::fmt::{self, Display};

use quickfuzz_generate::{Generate, Source};

use crate::parts::{Boundary, words};

/// An integer without its sign.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Magnitude {
    Small(#[generate(range = 0..=40)] u8),
    /// The second number is how many of the high bits are zero, so that each width is as likely.
    Random(#[generate(range = 0..=u64::MAX)] u64, #[generate(range = 0..64)] u32),
    #[generate(weight = 0.5)]
    Boundary(Boundary),
}

impl Magnitude {
    /// Its value in a field of 6 to 64 bits.
    pub fn value(self, bits: u32) -> u64 {
        match self {
            Self::Small(value) => value.into(),
            Self::Random(value, zeros) => value >> (64 - bits + zeros % bits),
            Self::Boundary(boundary) => boundary.value(bits),
        }
    }
}

/// A binary floating-point number of IEEE 754, of any width.
#[derive(Clone, Copy, Generate)]
pub(crate) struct Float {
    #[generate(chance = 0.3)]
    is_negative: bool,
    exponent: Exponent,
    fraction: Fraction,
}

#[derive(Clone, Copy, Generate)]
enum Exponent {
    #[generate(weight = 0.6)]
    Moderate(#[generate(range = -14..=15)] i8),
    #[generate(weight = 0.2)]
    Any(#[generate(range = 0..2048)] u16),
    /// That of zero and the subnormal numbers.
    #[generate(weight = 0.2)]
    Least,
    #[generate(weight = 0.1)]
    GreatestFinite,
    /// That of the infinities and the NaNs.
    #[generate(weight = 0.2)]
    Reserved,
}

#[derive(Clone, Copy, Generate)]
enum Fraction {
    #[generate(weight = 0.4)]
    Zero,
    #[generate(weight = 0.2)]
    AllOnes,
    #[generate(weight = 0.7)]
    Other(Magnitude),
}

impl Float {
    pub fn half(self) -> u16 {
        self.bits(5, 10) as u16
    }

    pub fn single(self) -> u32 {
        self.bits(8, 23) as u32
    }

    pub fn double(self) -> u64 {
        self.bits(11, 52)
    }

    fn bits(self, exponent_bits: u32, fraction_bits: u32) -> u64 {
        let reserved: u64 = (1 << exponent_bits) - 1;
        let exponent = match self.exponent {
            Exponent::Moderate(power) => (reserved / 2).wrapping_add_signed(power.into()),
            Exponent::Any(exponent) => u64::from(exponent) & reserved,
            Exponent::Least => 0,
            Exponent::GreatestFinite => reserved - 1,
            Exponent::Reserved => reserved,
        };
        let fraction = match self.fraction {
            Fraction::Zero => 0,
            Fraction::AllOnes => (1 << fraction_bits) - 1,
            Fraction::Other(magnitude) => magnitude.value(fraction_bits),
        };
        (u64::from(self.is_negative) << exponent_bits | exponent) << fraction_bits | fraction
    }
}

/// A finite number in decimal, with a fraction, an exponent or both, and without its sign.
#[derive(Generate)]
pub(crate) enum Real {
    Fixed(u32, Digits),
    Scientific {
        whole: u8,
        #[generate(chance = 0.7)]
        fraction: Option<Digits>,
        mark: ExponentMark,
        #[generate(range = 0..=290)]
        power: u16,
    },
    /// The fewest digits that mean this double.
    #[generate(weight = 0.5)]
    Shortest(Float),
    /// Too large or too small for a double.
    #[generate(exotic)]
    OutOfRange(ExponentMark, Boundary),
}

/// One or more decimal digits.
#[derive(Debug, Generate)]
#[generate(with = digits)]
pub(crate) struct Digits(String);

fn digits(source: &mut Source<'_>) -> Digits {
    Digits((0..=source.count(5.0, 400)).map(|_| char::from(source.int(b'0'..=b'9'))).collect())
}

words! {
    pub(crate) Sign = "|||-|-|+" by '|';
    pub(crate) ExponentMark = "e E e+ E+ e- E- e0 e-0";
}

impl Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(whole, fraction) => write!(f, "{whole}.{fraction}"),
            Self::Scientific { whole, fraction, mark, power } => {
                write!(f, "{whole}")?;
                fraction.iter().try_for_each(|digits| write!(f, ".{digits}"))?;
                write!(f, "{mark}{power}")
            }
            Self::Shortest(float) => {
                let value = f64::from_bits(float.double()).abs();
                write!(f, "{:e}", if value.is_finite() { value } else { f64::MAX })
            }
            Self::OutOfRange(mark, power) => write!(f, "1.0{mark}{}", power.value(64).max(325)),
        }
    }
}
