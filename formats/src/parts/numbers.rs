//! Lengths, counts, offsets, indices and checksums, each with its lies.

use quickfuzz_generate::{FromLiteral, Generate, Literal, Role};

/// A number at which arithmetic on a field tends to go wrong.
#[derive(Clone, Copy, Debug, Generate)]
#[generate(literal)]
pub(crate) enum Boundary {
    Zero,
    One,
    /// 2ⁿ and its neighbours, where n is taken modulo the field's width.
    #[generate(weight = 3)]
    Power {
        #[generate(range = 1..64)]
        exponent: u32,
        #[generate(range = -1..=1)]
        offset: i8,
    },
    /// The largest and the smallest value, if the field is signed.
    SignedMax,
    SignedMin,
    /// Slightly negative if the field is signed, and otherwise huge.
    #[generate(weight = 2)]
    BelowZero(#[generate(range = 1..=16)] u8),
    AllOnes,
    /// One that a reader was seen to look for. Through it, every field that can lie can have any
    /// value of its width. As bytes, it leaves every claim a quarter smaller.
    #[generate(skip)]
    Literal([u8; 8]),
}

impl FromLiteral for Boundary {
    fn from_literal(literal: &Literal) -> Option<(Self, Role)> {
        let &Literal::Number(number) = literal else { return None };
        // The construction that holds a boundary is the lie.
        Some((Self::Literal((number as u64).to_le_bytes()), Role::Plain))
    }
}

impl Boundary {
    /// Its value in a field of 1 to 64 bits.
    pub fn value(self, bits: u32) -> u64 {
        let sign = 1 << (bits - 1);
        let value = match self {
            Self::Zero => 0,
            Self::One => 1,
            Self::Power { exponent, offset } => {
                (1u64 << (exponent % bits)).wrapping_add_signed(offset.into())
            }
            Self::SignedMax => sign - 1,
            Self::SignedMin => sign,
            Self::BelowZero(distance) => u64::from(distance).wrapping_neg(),
            Self::AllOnes => u64::MAX,
            Self::Literal(bytes) => u64::from_le_bytes(bytes),
        };
        truncated(value, bits)
    }
}

fn truncated(value: u64, bits: u32) -> u64 {
    value & u64::MAX >> (64 - bits)
}

/// What a file says of a length, a count or an offset that the encoder works out.
#[derive(Clone, Copy, Debug, Generate)]
pub(crate) enum Claim {
    True,
    #[generate(lie, weight = 0.5)]
    Over(#[generate(range = 1..=8)] u8),
    #[generate(lie, weight = 0.5)]
    Under(#[generate(range = 1..=8)] u8),
    #[generate(lie)]
    Boundary(Boundary),
}

impl Claim {
    /// A claim that is wrong by `difference`, in either direction.
    pub fn off_by(difference: i8) -> Self {
        let distance = difference.unsigned_abs();
        if difference < 0 { Self::Under(distance) } else { Self::Over(distance) }
    }

    /// What to write for `actual` in a field of 1 to 64 bits.
    pub fn of(self, actual: u64, bits: u32) -> u64 {
        let claimed = match self {
            Self::True => actual,
            Self::Over(by) => actual.wrapping_add(by.into()),
            Self::Under(by) => actual.wrapping_sub(by.into()),
            Self::Boundary(boundary) => boundary.value(bits),
        };
        truncated(claimed, bits)
    }

    pub fn u8(self, actual: usize) -> u8 {
        self.of(actual as u64, 8) as u8
    }

    pub fn u16(self, actual: usize) -> u16 {
        self.of(actual as u64, 16) as u16
    }

    pub fn u32(self, actual: usize) -> u32 {
        self.of(actual as u64, 32) as u32
    }

    pub fn u64(self, actual: usize) -> u64 {
        self.of(actual as u64, 64)
    }
}

/// A false [`Claim`], for use inside a lie. One optional lie that names its field is quicker to
/// generate than a claim for each of many fields.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Wrong {
    Over(#[generate(range = 1..=8)] u8),
    Under(#[generate(range = 1..=8)] u8),
    #[generate(weight = 2)]
    Boundary(Boundary),
}

impl Wrong {
    pub fn claim(self) -> Claim {
        match self {
            Self::Over(by) => Claim::Over(by),
            Self::Under(by) => Claim::Under(by),
            Self::Boundary(boundary) => Claim::Boundary(boundary),
        }
    }
}

/// A field whose legal or usual values are `LOW..=HIGH`.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Number<const LOW: u32, const HIGH: u32> {
    Usual(#[generate(range = LOW..=HIGH)] u32),
    #[generate(lie, weight = 0.3)]
    Past(#[generate(range = 1..=4)] u8),
    #[generate(lie, weight = 0.7)]
    Boundary(Boundary),
}

impl<const LOW: u32, const HIGH: u32> Number<LOW, HIGH> {
    /// Its value in a field of 1 to 64 bits.
    pub fn value(self, bits: u32) -> u64 {
        match self {
            Self::Usual(value) => value.into(),
            Self::Past(by) => truncated(u64::from(HIGH) + u64::from(by), bits),
            Self::Boundary(boundary) => boundary.value(bits),
        }
    }

    /// The value if it is usual, and otherwise the least: what to lay the rest of the file out by.
    pub fn usual(self) -> u32 {
        if let Self::Usual(value) = self { value } else { LOW }
    }

    pub fn u8(self) -> u8 {
        self.value(8) as u8
    }

    pub fn u16(self) -> u16 {
        self.value(16) as u16
    }

    pub fn u32(self) -> u32 {
        self.value(32) as u32
    }
}

/// A reference to an entry of a table, whose length is known only when the file is encoded.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Index {
    /// Taken modulo the length.
    Within(#[generate(range = 0..=255)] u8),
    #[generate(lie)]
    Past(#[generate(range = 0..=3)] u8),
    #[generate(lie, weight = 0.5)]
    Boundary(Boundary),
}

impl Index {
    /// The index into a table of `len` entries, in a field of 1 to 64 bits.
    pub fn of(self, len: usize, bits: u32) -> u64 {
        match self {
            Self::Within(index) => u64::from(index) % len.max(1) as u64,
            Self::Past(by) => truncated(len as u64 + u64::from(by), bits),
            Self::Boundary(boundary) => boundary.value(bits),
        }
    }
}

/// What a file gives as a checksum. Most readers stop at a wrong one, so its lies are rare.
#[derive(Clone, Copy, Debug, Generate)]
pub(crate) enum Checksum {
    True,
    #[generate(lie, weight = 0.2)]
    BitFlipped(#[generate(range = 0..8)] u8),
    #[generate(lie, weight = 0.1)]
    Zero,
}

impl Checksum {
    pub fn of(self, actual: u32) -> u32 {
        match self {
            Self::True => actual,
            Self::BitFlipped(bit) => actual ^ 1 << bit,
            Self::Zero => 0,
        }
    }
}
