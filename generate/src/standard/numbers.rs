//! Integers, floats and characters.

use std::num::{NonZero, Saturating, Wrapping};
use std::sync::atomic;

use crate::bounds::Bounds;
use crate::shape::{Ranged, Shape, print};
use crate::source::sealed::Widen;
use crate::source::{Hole, Integer};
use crate::{Generate, Source};

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Generate for $int {
            fn shape() -> Shape {
                Shape::Int(Self::BOUNDS)
            }

            #[inline]
            fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
                Self::narrow(hole.integer(source))
            }
        }

        impl Ranged for $int {
            type End = Self;
        }

        impl Ranged for NonZero<$int> {
            type End = $int;
        }

        impl Integer for $int {}

        impl Widen for $int {
            const BOUNDS: Bounds = Bounds::whole(Self::MIN as i128, Self::MAX as i128);

            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }

            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

/// Zero becomes one.
macro_rules! non_zero {
    ($($int:ty)*) => {
        converted! {
            $(for [] NonZero<$int>: $int = |int| Self::new(int).unwrap_or(const { Self::new(1).unwrap() });)*
        }
    };
}

non_zero!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

converted! {
    for [T: Generate] Wrapping<T>: T = Self;
    for [T: Generate] Saturating<T>: T = Self;
    for [] atomic::AtomicBool: bool = Self::new;
    for [] atomic::AtomicU8: u8 = Self::new;
    for [] atomic::AtomicU16: u16 = Self::new;
    for [] atomic::AtomicU32: u32 = Self::new;
    for [] atomic::AtomicUsize: usize = Self::new;
    for [] atomic::AtomicI8: i8 = Self::new;
    for [] atomic::AtomicI16: i16 = Self::new;
    for [] atomic::AtomicI32: i32 = Self::new;
    for [] atomic::AtomicIsize: isize = Self::new;
}

#[cfg(target_has_atomic = "64")]
converted! {
    for [] atomic::AtomicU64: u64 = Self::new;
    for [] atomic::AtomicI64: i64 = Self::new;
}

impl Generate for char {
    fn shape() -> Shape {
        Shape::Int(Bounds::CHAR)
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let (bounds, rank) = hole.number(source);
        bounds.char(rank)
    }
}

impl Ranged for char {
    type End = Self;
}

macro_rules! leaves {
    ($($leaf:ty = $draw:expr;)*) => {$(
        impl Generate for $leaf {
            fn shape() -> Shape {
                Shape::Leaf(|source| print(source, $draw))
            }

            fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
                hole.leaf(source, $draw)
            }
        }
    )*};
}

leaves! {
    u128 = wide;
    i128 = |source| wide(source) as i128 ^ -i128::from(source.flag(0.5));
    f64 = float;
    f32 = |source| float(source) as f32;
}

/// Any number of bits, up to 128.
fn wide(source: &mut Source<'_>) -> u128 {
    let bits = source.int(1..=128);
    let halves = [source.int(0..=u64::MAX), source.int(0..=u64::MAX)].map(u128::from);
    (halves[0] << 64 | halves[1]) & u128::MAX >> (128 - bits)
}

/// Mostly small whole numbers and fractions, and sometimes a special value or any bits at all.
fn float(source: &mut Source<'_>) -> f64 {
    const SPECIAL: [f64; 7] = [
        -0.0,
        f64::EPSILON,
        f64::MIN_POSITIVE,
        f64::MAX,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    match source.int(0..=7) {
        0..=2 => source.int(-100..=100).into(),
        3..=5 => f64::from(source.int(-1_000_000..=1_000_000)) / 1024.0,
        6 => *source.pick(&SPECIAL),
        _ => f64::from_bits(source.int(0..=u64::MAX)),
    }
}
