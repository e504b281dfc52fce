//! TOML 1.0, with the names of its specification.
//!
//! A document is generated as the tree of its tables, and the encoder keeps the keys of each table
//! apart. So nothing is defined twice, but through [`Name::Repeated`] or [`Header::Twice`].

mod encode;
mod scalar;
mod string;

use quickfuzz_generate::Generate;

use self::scalar::Scalar;
use crate::Format;
use crate::markup::Slip;
use crate::parts::{Ending, Interruption, Order, Times, Unicode, Word, words};

pub(super) const FORMAT: Format = Format::new::<Toml>("toml", "Tom's Obvious, Minimal Language")
    .with_family("data")
    .with_density(20);

#[derive(Generate)]
struct Toml {
    encoding: Encoding,
    line_end: LineEnd,
    #[generate(len = 1.., weight = 8)]
    lines: Vec<Line>,
    #[generate(weight = 4)]
    sections: Vec<Section>,
    #[generate(chance = 0.8)]
    ends_last_line: bool,
    interruption: Interruption,
    ending: Ending,
}

#[derive(Generate)]
enum Encoding {
    Utf8,
    #[generate(exotic, weight = 0.3)]
    Marked,
    #[generate(lie, weight = 0.1)]
    Utf16 {
        big_endian: bool,
    },
}

#[derive(Generate)]
enum LineEnd {
    #[generate(weight = 0.4)]
    Feed,
    #[generate(weight = 0.1)]
    ReturnAndFeed,
    #[generate(lie, weight = 0.1)]
    Return,
}

#[derive(Generate)]
struct Table {
    #[generate(weight = 3)]
    lines: Vec<Line>,
    sections: Vec<Section>,
    /// Of its sections.
    order: Order,
}

#[derive(Generate)]
enum Line {
    #[generate(weight = 8)]
    Pair(Box<Pair>, Margins),
    Blank(Margins),
    /// So many different keys.
    #[generate(extreme, weight = 0.2)]
    ManyPairs(Times),
    /// A dotted key with so many parts.
    #[generate(extreme, weight = 0.4)]
    LongPath(Key, Times),
}

/// What a line has around its expression.
#[derive(Generate)]
struct Margins {
    space: Space,
    #[generate(chance = 0.15)]
    comment: Option<Comment>,
}

#[derive(Generate)]
struct Comment(Unicode, #[generate(lie)] Option<Control>);

#[derive(Generate)]
struct Pair {
    key: Key,
    definition: Definition,
    slip: Slip,
}

#[derive(Generate)]
enum Definition {
    #[generate(weight = 6)]
    Value(Value),
    /// A table whose pairs all have this key and a dot before their own.
    Dotted(#[generate(len = 1..)] Vec<Pair>),
}

/// A table inside another that has, or whose own tables have, a header.
#[derive(Generate)]
struct Section {
    key: Key,
    kind: Kind,
    margins: Margins,
    /// Of its header.
    slip: Slip,
}

#[derive(Generate)]
enum Kind {
    #[generate(weight = 2)]
    Table(Header, Table),
    ArrayOfTables(#[generate(len = 1..)] Vec<Table>),
    /// A table that is defined by dotted keys, and has tables with headers inside it.
    #[generate(weight = 0.5)]
    Dotted(Box<Pair>, Vec<Section>),
    /// A header with so many parts.
    #[generate(extreme, weight = 0.5)]
    LongPath(Times, #[generate(chance = 0.5)] bool),
    /// An array of so many tables.
    #[generate(extreme, weight = 0.3)]
    LongArray(Times),
    /// Arrays of tables, each in the last table of the one before it.
    #[generate(extreme, weight = 0.2)]
    NestedArrays(Times),
}

/// Where a table's header stands.
#[derive(Clone, Copy, Generate)]
enum Header {
    #[generate(weight = 2)]
    First,
    /// After the tables inside it.
    #[generate(weight = 0.5)]
    Last,
    /// Nowhere, so it has only tables inside it.
    #[generate(weight = 0.5)]
    Implied,
    #[generate(lie)]
    Twice,
}

#[derive(Generate)]
struct Key {
    name: Name,
    quotes: Quotes,
    /// Around it.
    space: Space,
}

#[derive(Generate)]
enum Name {
    #[generate(weight = 5)]
    Word(Word),
    /// One that could be taken for a value.
    Lookalike(Lookalike),
    Text(Unicode),
    #[generate(extreme, weight = 0.2)]
    Endless(Times),
    /// That of something else in the same table.
    #[generate(lie, weight = 4)]
    Repeated(u8),
    #[generate(lie)]
    Malformed(MalformedKey),
}

/// A key gets double quotes if it cannot be written as this says.
#[derive(Clone, Copy, Generate)]
enum Quotes {
    #[generate(weight = 5)]
    None,
    Literal,
    /// With an escape for each character, or only where one is needed.
    Basic(#[generate(chance = 0.2)] bool),
}

#[derive(Generate)]
enum Value {
    #[generate(weight = 6)]
    Scalar(Scalar),
    /// The flag is for a comma after the last element.
    #[generate(weight = 3)]
    Array(#[generate(weight = 3)] Vec<Element>, #[generate(chance = 0.3)] bool, Gap),
    /// Only version 1.1 allows that comma here, and more than spaces in the gap.
    #[generate(weight = 3)]
    InlineTable(
        #[generate(weight = 2)] Vec<Pair>,
        #[generate(lie)] bool,
        #[generate(lie)] Option<Gap>,
    ),
    #[generate(extreme)]
    Nested(Times, Level),
    #[generate(extreme, weight = 0.3)]
    LongArray(Times, Scalar),
    #[generate(lie, weight = 0.2)]
    Unclosed(Times, Level),
}

#[derive(Generate)]
struct Element {
    before: Gap,
    value: Value,
    after: Gap,
}

/// What may stand between the tokens of an array.
#[derive(Generate)]
enum Gap {
    #[generate(weight = 3)]
    Space(Space),
    Break(Margins),
}

/// One level of an enormous depth.
#[derive(Clone, Copy, Generate)]
enum Level {
    Array,
    InlineTable,
    Both,
    DottedKey,
}

words! {
    Space = "|||| | |\t|  " by '|';
    Lookalike = "true|false|inf|nan|0|1234|-1|1e5|0x1F|1979-05-27|-|_|A_B-c|3.14|a.b||\
        __proto__" by '|';
    MalformedKey = "|a b|a..b|.a|a.|é|a$|\"a|'a|\"\"\"a\"\"\"|'''a'''|\"a\nb\"|\"a\"b|[a]" by '|';
    Control = ["\0", "\u{1}", "\u{8}", "\u{b}", "\u{c}", "\r", "\u{1f}", "\u{7f}"];
}
