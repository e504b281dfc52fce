//! The kinds of content (§3.2.5.2).

use quickfuzz_generate::Generate;

use super::attribute::Quoting;
use super::element::Element;
use super::tags;
use crate::markup::syntax::{Nesting, Prose, Run, Slip, Space};
use crate::parts::{Boundary, Word, words};

#[derive(Generate)]
#[generate(also(tags::body::Tags))]
pub(super) enum Body {
    #[generate(weight = 300)]
    Content(Nesting, #[generate(len = 1.., weight = 40)] Vec<Flow>),
    #[generate(skip)]
    Frames(Element),
}

#[derive(Generate)]
#[generate(also(tags::metadata::Tags))]
pub(super) enum Metadata {
    Comment(Comment),
    #[generate(skip)]
    Known(Element),
}

#[derive(Generate)]
#[generate(also(tags::flow::Tags))]
pub(super) enum Flow {
    #[generate(weight = 10)]
    Phrasing(Phrasing),
    #[generate(weight = 8)]
    Element(Custom<Flow>),
    #[generate(skip)]
    Known(Element),
}

#[derive(Generate)]
#[generate(also(tags::phrasing::Tags))]
pub(super) enum Phrasing {
    #[generate(weight = 70)]
    Text(Prose, Run),
    #[generate(weight = 3)]
    Space(Space),
    #[generate(weight = 5)]
    Character(Character),
    #[generate(weight = 10)]
    Comment(Comment),
    #[generate(weight = 8)]
    Element(Custom<Phrasing>),
    #[generate(skip)]
    Known(Element),
}

/// An autonomous custom element (§4.13), which may have any attributes.
#[derive(Generate)]
pub(super) struct Custom<T> {
    pub name: Word,
    #[generate(mean = 1)]
    pub attributes: Vec<(Word, Prose, Quoting)>,
    pub slip: Slip,
    pub children: Vec<T>,
}

/// §13.1.6.
#[derive(Generate)]
pub(super) struct Comment(pub Prose, pub Slip);

/// A character reference (§13.1.4).
#[derive(Generate)]
pub(super) enum Character {
    #[generate(weight = 2)]
    Named(EntityName),
    Numeric(Numeral),
    #[generate(lie, weight = 3)]
    Malformed(#[generate(len = 1..=4)] Vec<MalformedCharacter>),
    #[generate(lie)]
    Boundary(Boundary),
}

words! {
    pub(super) EntityName = "amp lt gt quot apos nbsp nbsp shy copy eacute euro mdash alpha lang rang
        zwj Aopf NotEqualTilde CounterClockwiseContourIntegral";
    pub(super) Numeral = "65 x41 X3c 38 9 10 160 0000233 x2028 x3000 xFFFD x1F600 x10FFFD";
    pub(super) MalformedCharacter = "& &; &# &#; &#x; &#xg &amp &copy= &notit; &nosuch; &nosuch &apos &#65 &#x41z
        &#0; &#1; &#13; &#128; &#129 &#x9f; &#xD800; &#xDC00; &#xD83D;&#xDE00; &#55357;&#56832;
        &#xD83D;&#x41; &#xDBFF;&#xDFFF; &#xD83D;&#xDE00 &#xD83D;&amp; &#xFFFE; &#x110000; &#99999999999;";
}
