//! Inlines (§6), and the characters of text (§2).

use std::ops::RangeInclusive;

use quickfuzz_generate::{Generate, Source};

use super::html::Markup;
use super::link::{Autolink, Label, Link};
use super::{Blank, CodeIndent};
use crate::markup::syntax::{Run, Slip, Stray};
use crate::parts::{Boundary, Claim, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) enum Inline {
    #[generate(weight = 8)]
    Text(Text, Run),
    #[generate(weight = 4)]
    Space,
    /// §6.1. The claim is the length of the closing run.
    Code {
        #[generate(range = 1..=3)]
        backticks: usize,
        #[generate(chance = 0.3)]
        is_padded: bool,
        content: Vec<Inline>,
        closing: Claim,
    },
    #[generate(weight = 3)]
    Emphasis(Emphasis),
    /// A run of delimiters that need not have a partner, for the rules of §6.2 to pair or not.
    Delimiters(EmphasisMark, #[generate(range = 1..=4)] usize),
    #[generate(weight = 3)]
    Link(Box<Link>, Slip),
    Autolink(Autolink, Slip),
    #[generate(weight = 2)]
    Html(Markup, Slip),
    #[generate(weight = 0.5)]
    FootnoteReference(Label),
    /// §6.7 and §6.8.
    #[generate(weight = 2)]
    Break(LineBreak, Continuation),
    /// So many of what opens an inline, and perhaps as many of what closes it.
    #[generate(extreme, weight = 2)]
    Nested(Times, Brackets, #[generate(chance = 0.5)] bool),
    /// So many of what closes an inline.
    #[generate(extreme, weight = 0.5)]
    Unopened(Times, Brackets),
    /// Runs of backticks, each longer than the one before it.
    #[generate(extreme, weight = 0.2)]
    GrowingBackticks(Times),
}

/// §6.2, and GFM's strikethrough.
#[derive(Generate)]
pub(super) struct Emphasis {
    pub mark: EmphasisMark,
    #[generate(range = 1..=3)]
    pub len: usize,
    /// Whether it has spaces around it. Without, it may be inside a word.
    #[generate(chance = 0.6)]
    pub stands_apart: bool,
    #[generate(len = 1..)]
    pub content: Vec<Inline>,
    /// The length of the closing run.
    pub closing: Claim,
}

/// How a paragraph's next line begins.
#[derive(Clone, Copy, Generate)]
pub(super) enum Continuation {
    #[generate(weight = 2)]
    Marked(Blank),
    /// Without the marks of its containers (§5.1).
    #[generate(weight = 0.5)]
    Lazy,
    /// As far in as code would be.
    #[generate(weight = 0.3)]
    Indented(CodeIndent),
}

#[derive(Generate)]
pub(super) enum Text {
    #[generate(weight = 5)]
    Word(Word),
    Characters(Unicode),
    #[generate(weight = 2)]
    Script(Script),
    /// What smart punctuation replaces, and what decides whether a delimiter opens or closes.
    Punctuation(Punctuation),
    /// §2.4. Before any other character than punctuation, the backslash stays.
    Escaped(#[generate(range = ' '..='~')] char),
    /// §2.5.
    #[generate(weight = 0.7)]
    Entity(Entity),
    #[generate(weight = 0.4)]
    Decimal(char),
    #[generate(weight = 0.4)]
    Hexadecimal(char, #[generate(chance = 0.3)] bool),
    #[generate(lie, weight = 0.5)]
    NoCharacter(Boundary, #[generate(chance = 0.5)] bool),
    #[generate(lie, weight = 0.5)]
    MalformedEntity(MalformedEntity),
    #[generate(lie, weight = 2)]
    Stray(Stray),
}

/// A few neighbouring characters from beyond ASCII.
#[derive(Debug, Generate)]
#[generate(with = script)]
pub(super) struct Script(pub String);

/// The letters that have case, which labels ignore; the blocks that have punctuation and spaces,
/// which emphasis heeds; and each lead byte of UTF-8 that restricts the byte after it.
const SCRIPTS: &[RangeInclusive<char>] = &[
    '\u{a0}'..='\u{24f}',
    '\u{345}'..='\u{58f}',
    '\u{590}'..='\u{fff}',
    '\u{1000}'..='\u{13ff}',
    '\u{1400}'..='\u{1cff}',
    '\u{1e00}'..='\u{1fff}',
    '\u{2000}'..='\u{218f}',
    '\u{2300}'..='\u{29ff}',
    '\u{2c00}'..='\u{30ff}',
    '\u{a4d0}'..='\u{abff}',
    '\u{d000}'..='\u{d7a3}',
    '\u{fb00}'..='\u{fb4f}',
    '\u{fe10}'..='\u{ff65}',
    '\u{10100}'..='\u{118ff}',
    '\u{16a00}'..='\u{16e9f}',
    '\u{1e900}'..='\u{1e95f}',
    '\u{e0020}'..='\u{e007f}',
    '\u{10ff00}'..='\u{10fffd}',
];

fn script(source: &mut Source<'_>) -> Script {
    let block = source.pick(SCRIPTS);
    let skipped = source.int(0..=block.clone().count() - 1);
    Script(block.clone().skip(skipped).take(1 + source.count(3.0, 40)).collect())
}

words! {
    pub(super) EmphasisMark = "* * * _ _ ~";
    pub(super) LineBreak = ["", "", "", " ", "  ", "   ", "\\", "\t"];
    pub(super) Punctuation = r#"" ' 's -- --- ----- ... . , ! : ; ? ( ) [ ] ![ < > & | # $ = + -
        ` “ ” … ¡"#;
    pub(super) Entity = "amp lt gt quot apos nbsp copy AElig Aacute auml Dcaron frac34 ngE zwnj
        zscr Tab NewLine ast lowbar num grave lbrack fjlig Afr CounterClockwiseContourIntegral";
    pub(super) MalformedEntity = "& &; &# &#; &#x; &#xg; &amp &a; &AMp; &zzzz; &#xD800; &#55296;
        &#x110000; &#12345678; &#x1234567; &a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7;";
    /// What opens an inline and what closes it, around a `|`.
    pub(super) Brackets = [
        "*|*", "_|_", "**|**", "~~|~~", "*a | a*", "_a | a_", "*a **a | a** a*", "*a | a_",
        "a***| a*", "[|]", "[|](a)", "![|](a)", "[a|][]", "[^|]", "![[]()|]", "[a](|)",
        "[a](<|>)", "[ (](|)", "[a](b \"|\")", "(|)", "<|>", "<a |>", "<a b='|'>", "<!--|-->",
        "<?|?>", "<![CDATA[|]]>", "<!A |>", "`a|`", "&|;", "\\|\\", "'a | a'", "a@|.a",
    ];
}
