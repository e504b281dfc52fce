//! Anchors, aliases and tags (§6.9 and §7.1).

use quickfuzz_generate::Generate;

use super::Identifier;
use crate::parts::{Times, Word, words};

#[derive(Generate)]
pub(super) struct Properties {
    #[generate(chance = 0.25)]
    pub anchor: Option<Anchor>,
    #[generate(chance = 0.2)]
    pub tag: Option<Tag>,
    #[generate(chance = 0.5)]
    pub is_tag_first: bool,
}

#[derive(Generate)]
pub(super) enum Anchor {
    #[generate(weight = 0.5)]
    Numbered,
    /// It too gets a number, which sets it apart.
    New(Identifier),
    /// The name of an earlier one, which it hides from now on.
    #[generate(exotic)]
    Again(u8),
    /// With characters that only version 1.2 allows.
    #[generate(exotic, weight = 0.5)]
    Punctuated(Word, AnchorEnd),
    #[generate(extreme, weight = 0.2)]
    Endless(Times),
    #[generate(lie, weight = 0.3)]
    Nameless,
    #[generate(lie, weight = 0.3)]
    Two(Identifier, Identifier),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Alias {
    /// Of a finished node that suits the place. If there is none, an empty mapping with an
    /// anchor stands in.
    Earlier(u8),
    /// Of any node that has been begun, and so perhaps of one that it is part of.
    #[generate(extreme)]
    Any(u8),
    /// Of a node in the document before this one.
    #[generate(lie, weight = 0.5)]
    Stale,
    #[generate(lie)]
    Undefined,
}

#[derive(Generate)]
pub(super) enum Tag {
    /// The one of §10 or of version 1.1 that suits the node, perhaps in full.
    #[generate(weight = 2)]
    Standard(#[generate(chance = 0.2)] bool),
    #[generate(weight = 0.5)]
    NonSpecific,
    Local(Suffix),
    /// With one of the document's named handles, or else the primary one.
    #[generate(weight = 2)]
    Shorthand(u8, Suffix),
    Verbatim(super::Prefix, Suffix),
    #[generate(lie, weight = 3)]
    Mismatched(StandardTag),
    #[generate(lie, weight = 0.5)]
    UndeclaredHandle(Word),
    #[generate(lie)]
    Malformed(MalformedTag),
}

/// It is written after `x-`, so that it names nothing that a reader has a function for.
#[derive(Generate)]
pub(super) struct Suffix(#[generate(mean = 2)] pub Vec<UriPiece>);

#[derive(Generate)]
pub(super) enum UriPiece {
    Word(Word),
    Mark(UriMark),
    /// With a percent sign for each byte.
    Escaped(#[generate(range = ' '..='~')] char),
    EscapedWide(WideCharacter),
    #[generate(extreme, weight = 0.3)]
    Endless(Times, Box<UriPiece>),
    #[generate(lie)]
    Malformed(MalformedEscape),
}

words! {
    pub(super) AnchorEnd = ". : / é @a ! * & # 😀";
    pub(super) StandardTag = "null bool int float str binary timestamp seq map set omap pairs
        merge value yaml";
    pub(super) MalformedTag = "!! !< !<> !<!> !<x-a !x-a! !x-a!b!c !x-a{ !x-a\" !é !!! !x-a,";
    pub(super) UriMark = "- ; / ? : @ & = + $ _ . ~ * ' ( ) 0 9 A Z";
    pub(super) WideCharacter = "é ߿ ࠀ 語 \u{fffd} 𐀀 😀";
    pub(super) MalformedEscape = "% %4 %g1 %1g %00 %80 %ff %c3 %c3%41 %e2%82 %c0%80 %ed%a0%80
        %f4%90%80%80";
}
