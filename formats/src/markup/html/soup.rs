//! Tags in no order, which only a reader's error recovery can make sense of (§13.2.10).

use quickfuzz_generate::Generate;

use super::attribute::Misapplied;
use super::content::Phrasing;
use crate::markup::syntax::Space;
use crate::parts::{Word, words};

#[derive(Generate)]
pub(super) struct Soup(#[generate(len = 1..=12)] pub Vec<Token>);

#[derive(Generate)]
pub(super) enum Token {
    #[generate(weight = 6)]
    Start(AnyTag, #[generate(chance = 0.15)] Option<Misapplied>),
    #[generate(weight = 3)]
    End(AnyTag),
    /// A tag that ends other elements, or implies them.
    #[generate(weight = 6)]
    Structural(StructuralTag),
    #[generate(weight = 0.5)]
    SelfClosed(AnyTag),
    /// The start tag of an element that is open, counted from the innermost.
    #[generate(weight = 2)]
    StartAgain(u8),
    #[generate(weight = 3)]
    EndOpen(u8),
    #[generate(weight = 3)]
    Text(Word),
    Space(Space),
    #[generate(weight = 0.5)]
    Content(Box<Phrasing>),
    #[generate(weight = 1.5)]
    Bogus(BogusMarkup),
}

words! {
    /// Those that readers have most rules for are listed more than once.
    pub(super) AnyTag = "b a a a abbr acronym address applet area article aside audio base basefont bdo bgsound
        big blink blockquote body body br br br button canvas caption caption center center code col
        colgroup command comment datalist dd dd details dialog dir div div dl dl dt dt em embed fieldset
        figure font font font footer form form frame frameset frameset h1 h1 h2 h6 head head hr hr html i
        iframe ilayer image img input ins isindex keygen label layer legend li li li link listing main map
        marquee math menu menuitem meta multicol nav nextid nobr noembed noframes noframes nolayer nosave
        noscript object ol optgroup option p p p p param picture plaintext pre pre q rb rp rt rtc ruby s
        script section select server servlet small source spacer span strike strong style sub summary sup
        svg table table table tbody td td td template textarea tfoot th thead title tr tr tr track tt u ul
        ul video wbr xmp unknown x-y o:p";
    pub(super) StructuralTag = "p /p hr hr /hr br /br center center /center div /div a /a h2 h2 /h2 pre address
        table /table tr /tr td /td tbody caption li /li ul /ul dl dt dt dd /dl form /form q head /head body
        /body /html frame frameset /frameset noframes /noframes noframes/ select option optgroup";
    pub(super) FormattingTag = "b i a font em strong u nobr span";
    pub(super) BogusMarkup = "<?a b?>|<?a b|<?xml ?>|<?xml = ?>|<?php ? 1 ?>|<?a>|<?php 1 ?>|<?xml version='1.0' a?>|<?xml-stylesheet href='q.invalid'?>|\
        <% a %>|<%= a % > %>|<# a # > #>|<![if a]>|<![endif]>|<![a]]>|<![CDATA[ <a> ]] ]]>|<!DOCTYPE html>|\
        <!a>|<!>|<!->|<!-->|<!--->|<!-- a -- b -->|<!-- a --!>|<!--\n\na\n-->|<!---- a ---->|<!--|</>|</ a>|</1>|\
        < a>|<1>|<<|<|</|<a|</p a=b>|</br/>|<a/b>|<p/ >|<a b='|\0|<br <b>|\n\n" by '|';
}
