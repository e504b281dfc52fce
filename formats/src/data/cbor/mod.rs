//! CBOR. Section numbers are those of RFC 8949.

mod encode;
mod head;
mod tags;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::tags::Tagged;
use super::shared::{Float, IllFormed, Magnitude};
use crate::Format;
use crate::parts::{Blob, Boundary, Ending, Fill, Times, Unicode, Word, Wrong};

pub(super) const FORMAT: Format =
    Format::new::<Cbor>("cbor", "Concise Binary Object Representation")
        .with_family("data")
        .with_density(14)
        .with_depth(20);

#[derive(Generate)]
struct Cbor {
    /// §3.4.6.
    #[generate(chance = 0.1)]
    is_self_described: bool,
    root: Root,
    /// More items make it a sequence (RFC 8742).
    #[generate(exotic)]
    sequence: Option<Vec<Item>>,
    ending: Ending,
}

#[derive(Generate)]
enum Root {
    #[generate(weight = 6)]
    Array(Length, #[generate(len = 1.., weight = 8)] Vec<Item>),
    #[generate(weight = 6)]
    Map(Length, #[generate(len = 1.., weight = 8)] Vec<Pair>),
    #[generate(weight = 0.2)]
    Other(Item),
}

/// §3.1.
#[derive(Generate)]
enum Item {
    #[generate(weight = 2)]
    Integer(Integer),
    #[generate(weight = 3)]
    Bytes(ByteString),
    #[generate(weight = 6)]
    Text(TextString),
    #[generate(weight = 2)]
    Array(Length, #[generate(weight = 3)] Vec<Item>),
    #[generate(weight = 2)]
    Map(Length, #[generate(weight = 3)] Vec<Pair>),
    #[generate(weight = 3)]
    Tagged(Width, Box<Tagged>),
    Simple(Simple),
    /// §3.3.
    Half(Float),
    Single(Float),
    Double(Float),
    #[generate(extreme)]
    Nested(Times, Level),
    #[generate(extreme, weight = 0.3)]
    LongArray(Length, Times, Box<Item>),
    /// A map with so many different keys.
    #[generate(extreme, weight = 0.2)]
    WideMap(Length, Times),
    #[generate(lie, weight = 0.2)]
    Unclosed(Times, Level),
    /// Arrays or maps inside each other that all claim this count, for which a reader may allocate.
    #[generate(lie, weight = 0.2)]
    VastLevels {
        depth: Times,
        is_map: bool,
        count: Boundary,
    },
    /// A break where no list waits for one.
    #[generate(lie, weight = 0.5)]
    Break,
    /// An initial byte that is reserved, or an indefinite length for what has no length.
    #[generate(lie)]
    Reserved {
        #[generate(range = 0..8)]
        major: u8,
        #[generate(range = 28..=31)]
        information: u8,
    },
}

/// One level of an enormous depth.
#[derive(Clone, Copy, Generate)]
enum Level {
    Array,
    IndefiniteArray,
    MapValue,
    MapKey,
    IndefiniteMap,
    Tag,
}

/// The bytes of an argument, unless it needs more.
#[derive(Clone, Copy, Generate)]
enum Width {
    /// §4.1.
    #[generate(weight = 5)]
    Preferred,
    /// As a power of two.
    #[generate(weight = 2)]
    Bytes(#[generate(range = 0..=3)] u8),
}

/// That of a string, an array or a map.
#[derive(Clone, Copy, Generate)]
enum Length {
    #[generate(weight = 4)]
    Definite(Width),
    /// §3.2.
    #[generate(weight = 2)]
    Indefinite,
    #[generate(lie, weight = 2)]
    Wrong(Width, Wrong),
    #[generate(lie, weight = 0.4)]
    WithoutBreak,
}

#[derive(Clone, Copy, Generate)]
struct Integer {
    #[generate(chance = 0.4)]
    is_negative: bool,
    argument: Magnitude,
    width: Width,
}

#[derive(Generate)]
struct ByteString {
    length: Length,
    data: Data,
    chunks: Chunks,
}

#[derive(Generate)]
enum Data {
    Short(Blob),
    #[generate(extreme, weight = 0.2)]
    Long(Times, Fill),
}

#[derive(Generate)]
struct TextString {
    length: Length,
    text: Unicode,
    #[generate(lie)]
    end: Option<IllFormed>,
    chunks: Chunks,
}

/// How a string of indefinite length is divided (§3.2.3).
#[derive(Clone, Copy, Generate)]
enum Chunks {
    /// Into so many bytes each, or a few more to finish a character.
    Even(#[generate(range = 1..=32)] u8),
    /// An enormous number of empty ones comes first.
    #[generate(extreme, weight = 0.2)]
    Empty(Times),
    #[generate(lie, weight = 0.3)]
    SingleBytes,
    /// The one chunk has this major type.
    #[generate(lie, weight = 0.3)]
    Mistyped(#[generate(range = 0..8)] u8),
    /// The first has an indefinite length too, and so on.
    #[generate(lie, weight = 0.1)]
    Nested(Times),
}

/// A pair whose key the map already has is left out (§5.6).
#[derive(Generate)]
struct Pair {
    key: Key,
    value: Item,
    #[generate(lie)]
    flaw: Option<PairFlaw>,
}

#[derive(Generate)]
enum Key {
    #[generate(weight = 2)]
    Name(Word),
    Label(i16),
    #[generate(weight = 2)]
    Other(Item),
}

#[derive(Clone, Copy, Generate)]
enum PairFlaw {
    Repeated,
    WithoutValue,
}

/// §3.3.
#[derive(Clone, Copy, Generate)]
enum Simple {
    /// False, true, null and undefined.
    Assigned(#[generate(range = 20..=23)] u8),
    #[generate(weight = 0.05)]
    UnassignedShort(#[generate(range = 0..20)] u8),
    #[generate(weight = 0.05)]
    UnassignedLong(#[generate(range = 32..=255)] u8),
    /// In two bytes, although it fits in one.
    #[generate(lie)]
    Overlong(#[generate(range = 0..32)] u8),
}
