//! Tags (§3.4, and IANA's registry), each with the content that it calls for.

use quickfuzz_generate::Generate;

use super::{ByteString, Integer, Item, Length, Pair};
use crate::data::shared::{Date, DateTime};
use crate::parts::{Blob, Claim, Fill, Index, Number, Phrase, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) enum Tagged {
    /// §3.4.1.
    DateTime(DateTime),
    /// §3.4.2.
    Epoch(Seconds),
    /// RFC 8943.
    #[generate(weight = 0.3)]
    Date(Date),
    #[generate(weight = 0.3)]
    Days(i32),
    /// RFC 9581: seconds, and their thousandths to this power.
    #[generate(weight = 0.3)]
    ExtendedTime(Seconds, #[generate(range = 1..=6)] u8, Number<0, 999>),
    Bignum(Bignum),
    /// §3.4.4: a bigfloat, or else a decimal fraction.
    Scaled {
        #[generate(chance = 0.5)]
        is_binary: bool,
        exponent: Scale,
        mantissa: Mantissa,
    },
    #[generate(weight = 0.5)]
    Rational(Mantissa, Number<1, 1000>),
    /// §3.4.5.1.
    Embedded(Item),
    /// §3.4.5.2: how its byte strings are to be shown in JSON.
    #[generate(weight = 0.5)]
    ExpectedEncoding(#[generate(range = 21..=23)] u8, Item),
    /// §3.4.5.3.
    #[generate(weight = 0.3)]
    Uri(Word, Word),
    #[generate(weight = 0.3)]
    Base64 {
        #[generate(chance = 0.5)]
        is_url_safe: bool,
        data: Blob,
    },
    #[generate(weight = 0.3)]
    RegularExpression(Word, Quantifier),
    #[generate(weight = 0.3)]
    MimeMessage(Word, Phrase),
    #[generate(weight = 0.3)]
    Uuid(Fill, Claim),
    /// RFC 9290, appendix A.
    #[generate(weight = 0.3)]
    InLanguage(Language, Unicode),
    Address(Address),
    #[generate(weight = 0.5)]
    Set(Length, Vec<Item>),
    TypedArray(TypedArray),
    Cose(Cose),
    /// An item that a later one may refer to.
    #[generate(weight = 2)]
    Shareable(Item),
    #[generate(weight = 2)]
    Shared(Reference),
    /// An array in which a number may stand for an earlier string, such as one of the words that it
    /// begins with.
    StringNamespace(Length, #[generate(mean = 4)] Vec<Word>, #[generate(weight = 3)] Vec<Item>),
    #[generate(weight = 2)]
    StringReference(Index),
    /// A number that has no meaning yet.
    #[generate(weight = 0.5)]
    Unassigned(#[generate(range = 0x7000_0000..=0x7fff_ffff)] u32, Item),
    /// Shared arrays, each of which holds the one before it twice.
    #[generate(extreme, weight = 0.5)]
    Doubling(#[generate(range = 16..=200)] u8),
    /// Shared arrays, each of which holds the one before it.
    #[generate(extreme, weight = 0.2)]
    Chain(Times),
    /// A shared array that holds itself.
    #[generate(extreme)]
    Cycle,
    /// A registered tag on any content.
    #[generate(lie, weight = 4)]
    Mismatched(#[generate(with = |source| *source.pick(REGISTERED))] u16, Item),
    /// A number that is never valid: all ones in so many bytes, as a power of two.
    #[generate(lie, weight = 0.3)]
    Invalid(#[generate(range = 1..=3)] u8, Item),
}

const REGISTERED: &[u16] = &[
    0, 1, 2, 3, 4, 5, 16, 17, 18, 24, 25, 29, 30, 32, 33, 34, 35, 36, 37, 38, 40, 41, 52, 54, 61,
    64, 76, 86, 100, 258, 259, 260, 261, 1001, 1004,
];

#[derive(Clone, Copy, Generate)]
pub(super) enum Seconds {
    Whole(#[generate(range = i32::MIN..=i32::MAX)] i32),
    /// In 1,024ths.
    Fractional(#[generate(range = 0..1 << 42)] u64),
    /// Beyond the years that most calendars have.
    #[generate(exotic)]
    Distant(Integer),
}

/// §3.4.3.
#[derive(Generate)]
pub(super) struct Bignum {
    #[generate(chance = 0.5)]
    pub is_negative: bool,
    pub magnitude: ByteString,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Scale {
    Moderate(i8),
    /// A reader that works the number out may run out of time or memory.
    #[generate(extreme)]
    Vast(Integer),
}

#[derive(Generate)]
pub(super) enum Mantissa {
    Integer(Integer),
    #[generate(weight = 0.5)]
    Bignum(Bignum),
}

/// A host or a network, from the ranges that are kept for documentation.
#[derive(Generate)]
pub(super) struct Address {
    #[generate(chance = 0.5)]
    pub is_version_6: bool,
    /// Tags 260 and 261, in place of those of RFC 9164.
    #[generate(chance = 0.5)]
    pub has_older_tag: bool,
    pub host: u8,
    /// For a network, the bits of a host's address that its prefix lacks.
    pub host_bits: Option<Number<0, 8>>,
    pub len: Claim,
}

/// RFC 8746.
#[derive(Generate)]
pub(super) struct TypedArray {
    /// §2.1 there: the low bits of the tag, which give the elements' kind, order and width.
    #[generate(range = 0..24)]
    pub kind: u8,
    #[generate(range = 1..=4)]
    pub rows: u8,
    #[generate(range = 1..=4)]
    pub columns: u8,
    pub fill: Fill,
    pub len: Claim,
    pub dimensions: Option<Dimensions>,
}

/// §3.1 there.
#[derive(Generate)]
pub(super) struct Dimensions {
    #[generate(chance = 0.5)]
    pub is_column_major: bool,
    pub rows: Claim,
    pub columns: Claim,
}

/// RFC 9052: a message with one signer or recipient. Its signature or tag is noise.
#[derive(Generate)]
pub(super) struct Cose {
    pub kind: CoseKind,
    /// RFC 8392.
    #[generate(chance = 0.5)]
    pub is_web_token: bool,
    #[generate(mean = 0.5)]
    pub unprotected: Vec<Pair>,
    /// It is detached if there is none.
    pub payload: Option<Item>,
    pub proof: Fill,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum CoseKind {
    #[generate(weight = 0.3)]
    Encrypt0,
    #[generate(weight = 0.3)]
    Mac0,
    #[generate(weight = 0.3)]
    Sign1,
}

/// The content of tag 29. It is null if there is nothing to refer to.
#[derive(Clone, Copy, Generate)]
pub(super) enum Reference {
    /// One of the shareable texts, arrays and maps that are finished.
    Earlier(u8),
    /// Any that has been begun, and so perhaps one that it is part of.
    #[generate(extreme, weight = 2)]
    Any(Index),
    #[generate(lie)]
    Ahead,
}

words! {
    pub(super) Quantifier = "|*|+|?|{2,5}|*?|$" by '|';
    pub(super) Language = "en fr he zh-Hant de-CH-1996 x-a";
}
