//! The parts of the built-in formats that a format of one's own can use.
//!
//! Each wraps the type that the models use, so that its ways to lie can change between releases.

use std::fmt;

use quickfuzz_generate::__private::{Hole, Shape};
use quickfuzz_generate::{Generate, Source};

use crate::{Output, parts};

/// What a file says of a length, a count or an offset: the truth, a little more or less, or a
/// number such as 0, 2³¹ or −1. The default is the truth.
///
/// ```
/// use quickfuzz_formats::{Checksum, Claim, Encode, Fill, Output, Part};
/// use quickfuzz_generate::Generate;
///
/// #[derive(Generate)]
/// struct Chunk {
///     presence: Part,
///     length: Claim,
///     #[generate(range = 0..=500)]
///     len: usize,
///     fill: Fill,
///     sum: Checksum,
/// }
///
/// impl Encode for Chunk {
///     fn encode(&self, out: &mut Output) {
///         let data = self.fill.bytes(self.len);
///         self.presence.write(out, |out| {
///             out.put(self.length.u16(data.len()).to_be_bytes());
///             out.put(&data);
///             out.put(self.sum.of(data.iter().copied().map(u32::from).sum()).to_be_bytes());
///         });
///     }
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Claim(parts::Claim);

/// What a file gives as a checksum: the truth, or rarely zero or a wrong bit. The default is the
/// truth.
#[derive(Clone, Copy)]
pub struct Checksum(parts::Checksum);

/// A pattern for any number of bytes, such as runs, a ramp or noise. It takes a few choices, where a
/// `Vec<u8>` takes one for each byte. The default is zeros.
#[derive(Clone, Copy)]
pub struct Fill(parts::Fill);

/// How often a part that belongs in a file once is there: once, never, twice or very often. The
/// default is once.
#[derive(Clone, Copy)]
pub struct Part(parts::Part);

impl Claim {
    /// What to write for `actual` in a field of so many bits. Over 64 count as 64.
    pub fn of(self, actual: u64, bits: u32) -> u64 {
        if bits == 0 { 0 } else { self.0.of(actual, bits.min(64)) }
    }

    /// The same for a byte.
    pub fn u8(self, actual: usize) -> u8 {
        self.0.u8(actual)
    }

    /// The same for 16 bits.
    pub fn u16(self, actual: usize) -> u16 {
        self.0.u16(actual)
    }

    /// The same for 32 bits.
    pub fn u32(self, actual: usize) -> u32 {
        self.0.u32(actual)
    }

    /// The same for 64 bits.
    pub fn u64(self, actual: usize) -> u64 {
        self.0.u64(actual)
    }
}

impl Checksum {
    /// What to write for `actual`. A wrong bit is in its lowest byte, so a narrower sum has it too.
    pub fn of(self, actual: u32) -> u32 {
        self.0.of(actual)
    }
}

impl Fill {
    /// So many bytes of the pattern.
    pub fn bytes(self, len: usize) -> Vec<u8> {
        self.0.bytes(len)
    }
}

impl Part {
    /// Appends what `encode` appends, as often as this says and as the file has room for.
    pub fn write(self, out: &mut Output, encode: impl FnOnce(&mut Output)) {
        self.0.write(out, encode);
    }
}

macro_rules! wrappers {
    ($($name:ident::$default:ident $(($value:expr))?),*) => {$(
        impl Generate for $name {
            fn shape() -> Shape {
                parts::$name::shape()
            }

            fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
                Self(Generate::generate(source, hole))
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self(parts::$name::$default $(($value))?)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}::{:?}", stringify!($name), self.0)
            }
        }
    )*};
}

wrappers!(Claim::True, Checksum::True, Fill::Solid(0), Part::Once);

#[cfg(test)]
mod tests {
    use quickfuzz_generate::{Generator, Profile};

    use super::*;

    #[test]
    fn they_are_true_in_a_valid_file_and_each_lies_in_some_hostile_one() {
        let truths = |profile| {
            let generator =
                Generator::<(Claim, Checksum, Part)>::builder().profile(profile).build().unwrap();
            let mut truths = [true; 3];
            for (claim, sum, part) in (0..200).map(|seed| generator.generate(seed)) {
                let mut out = Output::new(1000);
                part.write(&mut out, |out| out.put("x"));
                truths[0] &= claim.of(77, 200) == 77;
                truths[1] &= sum.of(77) == 77;
                truths[2] &= *out == b"x";
            }
            truths
        };
        assert_eq!([truths(Profile::Valid), truths(Profile::Hostile)], [[true; 3], [false; 3]]);
    }
}
