//! Image file directories (TIFF 6.0 §2), of which TIFF and Exif are made.

mod encode;
mod fields;

use quickfuzz_generate::Generate;

pub(super) use self::encode::{Directory, Writer, align};
pub(super) use self::fields::{GpsField, ImageField, InteropField, PhotoField};
use crate::parts::{Boundary, Claim, Fill, Order, Times};

/// The image file header.
#[derive(Clone, Copy, Generate)]
pub(super) struct Header {
    pub big_endian: bool,
    #[generate(lie, weight = 0.5)]
    fault: Option<HeaderFault>,
}

#[cfg(test)]
impl Header {
    pub const LITTLE_ENDIAN: Self = Self { big_endian: false, fault: None };
}

#[derive(Clone, Copy, Generate)]
enum HeaderFault {
    ByteOrder([u8; 2]),
    Version(Boundary),
    /// Of BigTIFF.
    OffsetSize(Boundary),
    FirstDirectory(Boundary),
}

/// The type of an entry's values. The last three are BigTIFF's.
#[derive(Clone, Copy, Debug, PartialEq, Generate)]
#[generate(with = |source| *source.pick(Type::ALL))]
pub(super) enum Type {
    Byte = 1,
    Ascii,
    Short,
    Long,
    Rational,
    SignedByte,
    Undefined,
    SignedShort,
    SignedLong,
    SignedRational,
    Float,
    Double,
    Directory,
    Long8 = 16,
    SignedLong8,
    Directory8,
}

impl Type {
    pub const ALL: &[Self] = &[
        Self::Byte,
        Self::Ascii,
        Self::Short,
        Self::Long,
        Self::Rational,
        Self::SignedByte,
        Self::Undefined,
        Self::SignedShort,
        Self::SignedLong,
        Self::SignedRational,
        Self::Float,
        Self::Double,
        Self::Directory,
        Self::Long8,
        Self::SignedLong8,
        Self::Directory8,
    ];
}

/// What a directory has besides the entries that its holder gives it.
#[derive(Generate)]
pub(super) struct Structure {
    #[generate(mean = 0.3)]
    private: Vec<PrivateField>,
    count: Claim,
    order: Order,
    #[generate(lie, weight = 12)]
    fault: Option<EntryFault>,
    #[generate(lie, weight = 4)]
    retyping: Option<Retyping>,
    next: Link,
    #[generate(extreme, weight = 0.3)]
    filler_entries: Option<Times>,
}

/// A field whose tag is in the range that is free for private use.
#[derive(Generate)]
struct PrivateField {
    #[generate(range = 65000..=65500)]
    tag: u16,
    /// A long in place of a type that only BigTIFF has.
    kind: Type,
    #[generate(range = 1..=5)]
    count: usize,
    values: Fill,
}

/// Every entry whose numbers would survive it is written in one type, for readers to convert.
#[derive(Generate)]
struct Retyping {
    kind: Type,
    /// The last value of each entry that only describes the image, so that readers go on.
    #[generate(chance = 0.5)]
    last_value: Option<Boundary>,
}

/// A fault in one entry, whose position is taken modulo their number.
#[derive(Generate)]
struct EntryFault(#[generate(range = 0..=255)] u8, EntryFaultKind);

#[derive(Generate)]
enum EntryFaultKind {
    #[generate(weight = 2)]
    Missing,
    /// The same numbers in another type.
    #[generate(weight = 4)]
    Converted(Type),
    /// The same bytes under another type's code.
    Relabelled(#[generate(range = 0..=20)] u16),
    /// Another number of values, all of them there.
    #[generate(weight = 2)]
    Resized(#[generate(range = 0..=9)] usize),
    Count(Boundary),
    Offset(Boundary),
    #[generate(weight = 2)]
    Value(Boundary),
    /// Its last value is a little off.
    #[generate(weight = 2)]
    Nudged(#[generate(range = -4..=4)] i8),
    #[generate(weight = 2)]
    TypeAndValue(Type, Boundary),
    ZeroDenominator,
    /// A cycle, if the entry points to a directory.
    PointsToItsDirectory,
}

/// The offset of the next directory.
#[derive(Generate)]
enum Link {
    True,
    #[generate(lie, weight = 0.3)]
    Itself,
    #[generate(lie, weight = 0.3)]
    First,
    #[generate(lie, weight = 0.3)]
    Boundary(Boundary),
}
