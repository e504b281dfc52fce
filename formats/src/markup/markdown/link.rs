//! Links and images (§6.3 and §6.4), and autolinks (§6.5).

use quickfuzz_generate::Generate;

use super::inline::{Inline, Text};
use crate::markup::syntax::{Nesting, Url};
use crate::parts::{Word, words};

#[derive(Generate)]
pub(super) struct Link {
    #[generate(chance = 0.3)]
    pub is_image: bool,
    pub kind: LinkKind,
}

#[derive(Generate)]
pub(super) enum LinkKind {
    #[generate(weight = 2)]
    Inline(Vec<Inline>, Box<Target>, Separation),
    Full(Vec<Inline>, Label),
    #[generate(weight = 0.5)]
    Collapsed(Label),
    Shortcut(Label),
}

/// A label that is used is defined too: at the end of the file, if nowhere else.
#[derive(Generate)]
pub(super) enum Label {
    #[generate(weight = 2)]
    New(#[generate(len = 1..=3)] Vec<LabelPart>),
    /// One that the file has had, perhaps in capitals. Inside its own footnote, it is a cycle.
    Again(u8, #[generate(chance = 0.4)] bool),
    /// It gets no definition.
    #[generate(lie)]
    Undefined(Word),
    #[generate(lie, weight = 0.3)]
    Blank(Separation),
    /// Around the limit of 999 characters.
    #[generate(lie, weight = 0.3)]
    Long(#[generate(range = 997..=1003)] usize),
}

#[derive(Generate)]
pub(super) struct LabelPart(pub Text, pub Separation);

#[derive(Generate)]
pub(super) struct Target {
    pub before: Separation,
    pub destination: Destination,
    #[generate(chance = 0.4)]
    pub title: Option<Title>,
}

#[derive(Generate)]
pub(super) enum Destination {
    Bare(Url),
    /// Between `<` and `>`, where it may have spaces.
    Bracketed(Url, Vec<Text>),
    Fragment(Text),
    /// With so many levels of parentheses, of which readers must take three.
    #[generate(weight = 0.5)]
    Parenthesised(#[generate(range = 1..=34)] usize, Nesting, Word),
    /// With a scheme that a renderer may filter. It does nothing.
    #[generate(weight = 0.5)]
    Filtered(FilteredScheme, Casing),
    #[generate(weight = 0.3)]
    Empty(#[generate(chance = 0.5)] bool),
}

#[derive(Generate)]
pub(super) struct Title {
    pub before: Separation,
    pub quotes: TitleQuotes,
    #[generate(mean = 2)]
    pub content: Vec<LabelPart>,
}

#[derive(Generate)]
pub(super) enum Autolink {
    Url(Url),
    /// A scheme may have 2 to 32 characters.
    Scheme(#[generate(range = 1..=33)] usize, SchemeCharacters, Text),
    /// A label of a domain may have 63 characters.
    Email(Word, LocalPartEnd, #[generate(len = 1..=2)] Vec<DomainLabel>),
    /// GFM §6.9: without angle brackets.
    Extended(ExtendedStart, Word, ExtendedEnd),
}

#[derive(Generate)]
pub(super) enum DomainLabel {
    Word(Word),
    #[generate(weight = 0.5)]
    Long(#[generate(range = 1..=64)] usize, DomainCharacters),
}

/// Which letters of a word are capitals.
#[derive(Clone, Copy, Generate)]
pub(super) enum Casing {
    #[generate(weight = 2)]
    Lower,
    Upper,
    /// A bit for each.
    Mixed(#[generate(range = 0..=u16::MAX)] u16),
}

words! {
    pub(super) Separation = "||| | |  |\t|\n| \n " by '|';
    pub(super) TitleQuotes = ["\"\"", "''", "()"];
    pub(super) FilteredScheme = "javascript: vbscript: file: data: data:text/plain,
        data:image/png;base64, data:image/gif, data:image/jpeg, data:image/webp,
        data:image/svg+xml,";
    pub(super) SchemeCharacters = "x xY x1 x+ x.-";
    pub(super) DomainCharacters = "a A0 a- ab- a--b";
    pub(super) LocalPartEnd = "|||.a|+b|_-|!#$%&'*/=?^`{}~" by '|';
    pub(super) ExtendedStart = "www. http:// https:// ftp:// a@ mailto:a.b@ xmpp:a@";
    pub(super) ExtendedEnd = "/ /a. /(a) /a)) /?a=1&amp; /a_b* /<a";
}
