//! JSON. Section numbers are those of RFC 8259.

mod encode;
pub(super) mod tree;

use quickfuzz_generate::{Generate, Source};

use super::syntax::{Nesting, Prose, Run, Slip, Stray};
use crate::Format;
use crate::parts::{Blob, Boundary, Cutoff, Times, Word, words};

pub(super) const FORMAT: Format =
    Format::new::<Json>("json", "JSON text").with_family("markup").with_density(12).with_depth(30);

/// §2.
#[derive(Generate)]
struct Json {
    encoding: Encoding,
    /// Arrays around the root.
    nesting: Nesting,
    root: Root,
    slip: Slip,
    #[generate(lie, weight = 0.7)]
    cutoff: Option<Cutoff>,
    trailer: Trailer,
}

/// §8.1, which allows only the first in open systems.
#[derive(Generate)]
enum Encoding {
    Utf8,
    #[generate(exotic, weight = 0.3)]
    Marked,
    #[generate(exotic, weight = 0.3)]
    Utf16 {
        big_endian: bool,
        marked: bool,
    },
    #[generate(exotic, weight = 0.1)]
    Utf32 {
        big_endian: bool,
        marked: bool,
    },
    #[generate(lie, weight = 0.3)]
    Latin1,
}

#[derive(Generate)]
enum Root {
    #[generate(weight = 2)]
    Object(#[generate(len = 1.., weight = 8)] Vec<Member>),
    Array(#[generate(len = 1.., weight = 8)] Vec<Spaced>),
    #[generate(weight = 0.05)]
    Scalar(Scalar),
}

#[derive(Generate)]
enum Trailer {
    Space(Gap),
    #[generate(lie, weight = 0.5)]
    Value(Gap, Spaced),
    #[generate(lie, weight = 0.3)]
    Garbage(Blob),
}

#[derive(Generate)]
struct Spaced {
    before: Gap,
    value: Value,
    after: Gap,
    slip: Slip,
}

/// §3.
#[derive(Generate)]
enum Value {
    #[generate(weight = 4)]
    Scalar(Scalar),
    /// §4.
    #[generate(weight = 4)]
    Object(#[generate(weight = 4)] Vec<Member>, #[generate(lie)] bool),
    /// §5. In both, the flag is for a comma after the last item.
    #[generate(weight = 3)]
    Array(#[generate(weight = 4)] Vec<Spaced>, #[generate(lie)] bool),
    #[generate(extreme)]
    NestedObjects(Times, Scalar),
    #[generate(extreme, weight = 0.5)]
    NestedInTurn(Times, Scalar),
    #[generate(extreme, weight = 0.5)]
    LongArray(Times, Scalar),
    /// An object with so many different keys.
    #[generate(extreme, weight = 0.5)]
    WideObject(Times),
    /// What JavaScript or a looser dialect would take.
    #[generate(lie, weight = 2)]
    Foreign(ForeignValue),
}

#[derive(Generate)]
struct Member {
    gap: Gap,
    key: Key,
    value: Spaced,
    slip: Slip,
}

#[derive(Generate)]
enum Key {
    /// One of a few, so that duplicates are common.
    Common(CommonKey),
    Word(Word),
    Text(Text),
    #[generate(lie)]
    Unquoted(Word),
}

#[derive(Generate)]
enum Scalar {
    Literal(Literal),
    #[generate(weight = 2)]
    Number(Number),
    #[generate(weight = 2)]
    Text(Text),
}

/// §6.
#[derive(Generate)]
enum Number {
    Integer(i32),
    Boundary(Boundary, #[generate(chance = 0.5)] bool),
    #[generate(weight = 2)]
    Real {
        #[generate(chance = 0.3)]
        negative: bool,
        whole: u32,
        #[generate(chance = 0.8)]
        fraction: Option<Digits>,
        #[generate(chance = 0.5)]
        exponent: Option<Exponent>,
    },
    /// One that is hard to round, or at an edge of what a double holds.
    Corner(CornerNumber),
    #[generate(exotic, weight = 2)]
    OutOfRange(VastNumber),
    #[generate(extreme)]
    Endless(EndlessPart, Times),
    #[generate(lie, weight = 2)]
    Malformed(MalformedNumber),
}

#[derive(Debug, Generate)]
#[generate(with = digits)]
struct Digits(String);

fn digits(source: &mut Source<'_>) -> Digits {
    Digits((0..=source.count(6.0, 800)).map(|_| char::from(source.int(b'0'..=b'9'))).collect())
}

#[derive(Generate)]
struct Exponent(ExponentMark, #[generate(range = 0..=290)] u16);

/// A string (§7).
#[derive(Generate)]
struct Text(#[generate(mean = 1.5)] Vec<Piece>);

#[derive(Generate)]
enum Piece {
    /// Only what must be escaped is, or else all that is not ASCII.
    #[generate(weight = 3)]
    Characters(Prose, #[generate(chance = 0.3)] bool, Run),
    Escape(Escape),
    /// §8.2.
    #[generate(exotic, weight = 2)]
    LoneSurrogate(LoneSurrogate),
    #[generate(lie, weight = 2)]
    Malformed(MalformedPiece),
    #[generate(lie, weight = 2)]
    Stray(Stray),
}

words! {
    Gap = "||||| | |\n|\n  |\t|\r\n" by '|';
    Literal = "null true false";
    CommonKey = "a|a|\\u0061|b||id|0|__proto__|constructor|$ref|a/b~c|é|e\u{301}" by '|';
    ExponentMark = "e E e+ E+ e- E- e00 e-0";
    CornerNumber = "0 -0 -0.0 0e0 0.1 1e22 1e23 9007199254740993 9007199254740992.5 5e-324 2.4703282292062327e-324
        2.2250738585072011e-308 2.2250738585072014e-308 1.7976931348623157e308 3.4028235e38 1e-400 0e999
        9223372036854775807 -9223372036854775808 1.00000000000000011102230246251565404236316680908203125";
    VastNumber = "1e309 -1e309 1.7976931348623159e308 1e2147483648 1e-2147483649 1e99999999999999999999
        9223372036854775808 -9223372036854775809 18446744073709551616 340282366920938463463374607431768211456";
    EndlessPart = "1 0. 1e 1e-";
    MalformedNumber = "- +1 01 -01 00 1. .5 -.5 1.e1 1e 1e+ 1e1.5 1.2.3 0x1F 1_000 1f --1 -a １";
    Escape = r#"\" \\ \/ \b \f \n \r \t \u0000 \u001f \u007F \u0080 \u00e9 \u07ff \u0800 \u2028 \uFEFF \uffff
        \ud83d\ude00 \uD800\uDC00 \uDBFF\uDFFF"#;
    LoneSurrogate = r"\ud800 \uDFFF \udc00\ud800 \ud800\u0041 \ud800\ud800 \ud800\n \ud800a";
    MalformedPiece = "\\|\\a|\\'|\\0|\\x41|\\U00000041|\\u|\\u00|\\u00g0|\\u{41}|\\ud800\\u|\\\n|\n|\t|\"" by '|';
    ForeignValue = "NaN|Infinity|-Infinity|undefined|True|NULL|nul|truex|'a'|/*a*/1|//a\n1|#a\n1||[,]|{,}|[1 2]|\
        {\"a\"}|{\"a\":}|{1:2}|(1)|[}|{]|\u{a0}1" by '|';
}
