//! MessagePack, with the names of its specification.

mod encode;
mod family;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use super::shared::{Float, IllFormed, Magnitude};
use crate::Format;
use crate::parts::{Blob, Boundary, Claim, Ending, Fill, Number, Times, Unicode, Word};

pub(super) const FORMAT: Format = Format::new::<MessagePack>("msgpack", "MessagePack")
    .with_aliases(&["messagepack"])
    .with_family("data")
    .with_density(12)
    .with_depth(20);

#[derive(Generate)]
struct MessagePack {
    root: Root,
    /// More objects make it a stream.
    #[generate(exotic)]
    stream: Option<Vec<Object>>,
    ending: Ending,
}

#[derive(Generate)]
enum Root {
    #[generate(weight = 6)]
    Array(Length, #[generate(len = 1.., weight = 8)] Vec<Object>),
    #[generate(weight = 6)]
    Map(Length, #[generate(len = 1.., weight = 8)] Vec<Pair>),
    #[generate(weight = 0.2)]
    Other(Object),
}

#[derive(Generate)]
enum Object {
    #[generate(weight = 0.5)]
    Nil,
    Boolean(#[generate(chance = 0.5)] bool),
    #[generate(weight = 2)]
    Unsigned(Magnitude, Width),
    /// In a signed format. If it is negative, it is one less than minus the magnitude.
    #[generate(weight = 2)]
    Signed(#[generate(chance = 0.7)] bool, Magnitude, Width),
    Float32(Float),
    Float64(Float),
    #[generate(weight = 6)]
    Str(Length, Text),
    Bin(Length, Data),
    #[generate(weight = 2)]
    Array(Length, #[generate(weight = 3)] Vec<Object>),
    #[generate(weight = 2)]
    Map(Length, #[generate(weight = 3)] Vec<Pair>),
    #[generate(weight = 2)]
    Ext(Length, Extension),
    #[generate(extreme)]
    Nested(Times, Level),
    #[generate(extreme, weight = 0.3)]
    LongArray(Length, Times, Box<Object>),
    /// A map with so many different keys.
    #[generate(extreme, weight = 0.2)]
    WideMap(Length, Times),
    /// Extensions, each of which holds the next.
    #[generate(extreme, weight = 0.1)]
    NestedExtensions(Times, #[generate(range = 0..=127)] u8),
    #[generate(lie, weight = 0.2)]
    Unclosed(Times, Level),
    /// Arrays or maps inside each other that all claim this count, for which a reader may allocate.
    #[generate(lie, weight = 0.2)]
    VastLevels {
        depth: Times,
        is_map: bool,
        count: Boundary,
    },
    #[generate(lie, weight = 0.5)]
    NeverUsed,
}

/// One level of an enormous depth.
#[derive(Clone, Copy, Generate)]
enum Level {
    Array,
    MapValue,
    MapKey,
}

/// The bytes of a number, unless it needs more or its family has no such format.
#[derive(Clone, Copy, Generate)]
enum Width {
    #[generate(weight = 4)]
    Smallest,
    /// As a power of two.
    #[generate(weight = 3)]
    Bytes(#[generate(range = 0..=3)] u8),
}

/// That of a string, a byte array, an array, a map or an extension.
#[derive(Clone, Copy, Generate)]
struct Length {
    width: Width,
    claim: Claim,
}

#[derive(Generate)]
enum Text {
    Short(Unicode),
    #[generate(extreme, weight = 0.2)]
    Long(Times, Word),
    #[generate(lie)]
    IllFormed(Unicode, IllFormed),
}

#[derive(Generate)]
enum Data {
    Short(Blob),
    /// Two to this power of bytes, as a fixext has.
    PowerOfTwo(#[generate(range = 0..=4)] u8, Fill),
    #[generate(extreme, weight = 0.2)]
    Long(Times, Fill),
}

/// A pair whose key the map already has is left out.
#[derive(Generate)]
struct Pair {
    key: Key,
    value: Object,
    #[generate(lie)]
    flaw: Option<PairFlaw>,
}

#[derive(Generate)]
enum Key {
    #[generate(weight = 4)]
    Name(Word),
    #[generate(weight = 0.5)]
    Other(Object),
}

#[derive(Clone, Copy, Generate)]
enum PairFlaw {
    Repeated,
    WithoutValue,
}

#[derive(Generate)]
enum Extension {
    Application(#[generate(range = 0..=127)] u8, Data),
    /// An application's type whose data is MessagePack too.
    #[generate(weight = 0.5)]
    Packed(#[generate(range = 0..=127)] u8, Box<Object>),
    Timestamp32(#[generate(range = 0..=u32::MAX)] u32),
    Timestamp64(Nanoseconds, Magnitude),
    Timestamp96(Nanoseconds, #[generate(chance = 0.5)] bool, Magnitude),
    /// A type that is kept for later versions of the specification.
    #[generate(exotic)]
    Reserved(#[generate(range = -128..=-2)] i8, Data),
    /// A timestamp of any length.
    #[generate(lie)]
    OddTimestamp(Data),
}

type Nanoseconds = Number<0, 999_999_999>;
