//! Elements, attributes and what they hold.

use quickfuzz_generate::Generate;

use super::{Node, Style};
use crate::markup::syntax::{Prose, Reference, Run, Slip, Space, Url};
use crate::parts::{Boundary, Part, Times, Word, words};

/// §3.1.
#[derive(Generate)]
pub(super) struct Element {
    pub name: QualifiedName,
    #[generate(weight = 2)]
    pub bindings: Vec<Binding>,
    #[generate(weight = 6)]
    pub attributes: Vec<Attribute>,
    #[generate(chance = 0.1)]
    pub padding: Option<Space>,
    pub slip: Slip,
    #[generate(weight = 16)]
    pub children: Vec<Node<Content>>,
    pub end: EndTag,
}

#[derive(Generate)]
pub(super) enum EndTag {
    /// An element without children is one tag.
    IfNeeded,
    Always(#[generate(chance = 0.2)] Option<Space>, Slip),
    #[generate(lie)]
    Mismatched(QualifiedName),
    #[generate(lie, weight = 0.5)]
    Missing,
}

/// §2.3. Most come from a few, so that declarations and content meet.
#[derive(Generate)]
pub(super) enum Name {
    #[generate(weight = 8)]
    Common(CommonName),
    Composed(NameStart, Word, NamePart, #[generate(with = |it| it.count(6.0, 150))] usize),
    #[generate(extreme, weight = 2)]
    Endless(NameStart, Times),
    #[generate(lie)]
    Malformed(MalformedName),
}

/// Namespaces in XML, §4.
#[derive(Generate)]
pub(super) struct QualifiedName {
    pub qualifier: Qualifier,
    pub local: Name,
}

#[derive(Generate)]
pub(super) enum Qualifier {
    #[generate(weight = 2)]
    None,
    /// One of the prefixes in scope, if there is one.
    Bound(u8),
    #[generate(lie)]
    Unbound(Prefix),
    #[generate(lie, weight = 0.5)]
    Reserved(ReservedPrefix),
}

/// Namespaces in XML, §3.
#[derive(Generate)]
pub(super) enum Binding {
    Default(Url),
    #[generate(weight = 0.3)]
    NoDefault,
    #[generate(weight = 2)]
    Prefixed(Prefix, Url),
    /// The binding of `xml`, which need not be stated.
    #[generate(weight = 0.2)]
    Xml,
    #[generate(lie, weight = 2)]
    Forbidden(BindingName, ReservedNamespace),
    #[generate(lie)]
    Twice(BindingName, Url),
}

#[derive(Generate)]
pub(super) struct Attribute {
    pub kind: AttributeKind,
    pub style: Style,
    pub part: Part,
}

#[derive(Generate)]
pub(super) enum AttributeKind {
    #[generate(weight = 4)]
    Text(QualifiedName, #[generate(mean = 1.5)] Vec<Text>),
    /// A value that suits the tokenized types (§3.3.1).
    Tokens(QualifiedName, Space, #[generate(len = 1..=3)] Vec<Name>),
    /// §2.12.
    #[generate(weight = 0.5)]
    Language(Language),
    /// §2.10.
    #[generate(weight = 0.5)]
    Space(SpaceHandling),
    #[generate(weight = 0.5)]
    Id,
    #[generate(weight = 0.3)]
    Base(Url),
    /// So many numbered attributes, or bindings.
    #[generate(weight = 0.2)]
    Series(#[generate(range = 2..=24)] usize, SeriesName),
    #[generate(extreme)]
    Crowd(Times, SeriesName),
    #[generate(lie, weight = 2)]
    Reserved(ReservedAttribute, Name),
    /// One name in one namespace, under two prefixes.
    #[generate(lie)]
    Aliased(Name),
}

/// §3.1, production 43.
#[derive(Generate)]
pub(super) enum Content {
    #[generate(weight = 4)]
    Text(Text),
    #[generate(weight = 0.3)]
    Space(Space),
    #[generate(weight = 12)]
    Element(Box<Element>),
    /// §2.7.
    Cdata(Prose, Slip),
    #[generate(extreme)]
    Nested(Times, Box<Element>),
    #[generate(extreme)]
    Siblings(Times, Box<Element>),
    #[generate(lie, weight = 2)]
    Misplaced(MisplacedMarkup),
}

/// What content, attribute values and entity values all hold.
#[derive(Generate)]
pub(super) enum Text {
    #[generate(weight = 4)]
    Characters(Prose, Run),
    Character(Character),
    Predefined(Predefined),
    #[generate(weight = 4)]
    Entity(Reference),
    #[generate(lie, weight = 2)]
    Malformed(MalformedReference),
    #[generate(lie)]
    Slipped(Prose, Slip),
}

/// A character reference (§4.1).
#[derive(Generate)]
pub(super) struct Character {
    pub code: Code,
    pub radix: Radix,
    #[generate(chance = 0.1, range = 1..=10)]
    pub width: Option<usize>,
    #[generate(exotic, range = 11..=300)]
    pub greater_width: Option<usize>,
}

#[derive(Generate)]
pub(super) enum Code {
    Legal(#[generate(with = |source| *source.pick(CHARACTERS))] char),
    #[generate(lie)]
    Surrogate(#[generate(range = 0xd800..=0xdfff)] u32),
    #[generate(lie)]
    Boundary(Boundary),
}

const CHARACTERS: &[char] = &[
    'A',
    ' ',
    '\t',
    '\n',
    '\r',
    '<',
    '&',
    '"',
    '%',
    'é',
    '\u{7ff}',
    '\u{d7ff}',
    '\u{fffd}',
    '𐀀',
    '\u{10ffff}',
];

#[derive(Generate)]
pub(super) enum Radix {
    Decimal,
    Hexadecimal { capitals: bool },
}

words! {
    pub(super) CommonName = "a b c a b id é";
    pub(super) NameStart = "n N _ À ø Ͱ я ⁰ Ⰰ 中 豈 ﷰ 𐀀";
    pub(super) NamePart = "|||-|.|_|9|Z|·|\u{300}|‿|ß|名|\u{200c}|𐐀" by '|';
    pub(super) MalformedName = "|1a|-a|.|:|:a|a:|a:b:c|p::a|p:1|p:é:|a×|\u{300}|a b|é:" by '|';
    pub(super) Prefix = "p q r ñ";
    pub(super) ReservedPrefix = "xml xmlns XML";
    pub(super) BindingName = "xmlns xmlns:p xmlns:xml xmlns:xmlns";
    pub(super) ReservedNamespace =
        "|http://www.w3.org/XML/1998/namespace|http://www.w3.org/2000/xmlns/|a b|relative" by '|';
    pub(super) Language = "en|en-GB||de-1996|zh-Hant-TW|es-419|x-private|i-default|zh-yue-HK" by '|';
    pub(super) SpaceHandling = "default preserve";
    pub(super) SeriesName = "s xmlns:s";
    pub(super) ReservedAttribute = "xml:space xml:id xml:lang xml:base xml:other";
    pub(super) Predefined = "lt gt amp apos quot";
    pub(super) MalformedReference =
        "& &; &# &#; &#x; &#xg; &#1a; &#X41; &#65 &lt &e0 &1; < % %; %p0; %p0 &#xFFFE; &#x110000;";
    pub(super) MisplacedMarkup =
        "]]>|é]]>|</a>|<a>|<!DOCTYPE a>|<?xml version='1.0'?>|<!ELEMENT a ANY>|<![CDATA[|<!|</|<" by '|';
}
