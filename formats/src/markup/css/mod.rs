//! CSS style sheets. Drawings and web pages share the values, declarations and rules.

mod encode;
mod property;
mod selector;
pub(super) mod token;
pub(super) mod value;

use quickfuzz_generate::Generate;

use self::property::Component;
pub(super) use self::property::Declaration;
use self::selector::Selectors;
use self::token::{CommonIdent, Gap, Ident, Link, Positive, Quoted};
use self::value::LengthUnit;
use super::syntax::{Nesting, Prose, Run, Slip, Url, pairs};
use crate::Format;
use crate::parts::{Cutoff, Order, words};

pub(super) const FORMAT: Format =
    Format::new::<Stylesheet>("css", "CSS style sheet").with_family("markup").with_density(16);

#[derive(Generate)]
struct Stylesheet {
    encoding: Encoding,
    #[generate(mean = 0.3)]
    imports: Vec<Import>,
    #[generate(mean = 0.2)]
    namespaces: Vec<(Option<CommonIdent>, Link)>,
    /// Conditional rules around all the others.
    nesting: Nesting,
    #[generate(len = 1.., weight = 8)]
    rules: Vec<Rule>,
    order: Order,
    slip: Slip,
    #[generate(lie, weight = 1)]
    cutoff: Option<Cutoff>,
}

/// CSS Syntax 3, §3.2.
#[derive(Generate)]
enum Encoding {
    #[generate(weight = 3)]
    Unstated,
    #[generate(weight = 0.3)]
    Utf8 { marked: bool, declared: bool },
    #[generate(weight = 0.2)]
    Utf16 { big_endian: bool },
    #[generate(weight = 0.2)]
    Latin1(Latin1Label),
    #[generate(exotic)]
    Utf32 { big_endian: bool, marked: bool },
    #[generate(lie)]
    Mislabelled(WrongLabel),
}

/// CSS Cascade 5, §2.
#[derive(Generate)]
struct Import {
    source: ImportSource,
    condition: ImportCondition,
    #[generate(mean = 0.7)]
    media: Vec<MediaQuery>,
    slip: Slip,
}

#[derive(Generate)]
enum ImportSource {
    #[generate(weight = 0.2)]
    Link(Link),
    #[generate(weight = 0.2)]
    Quoted(Url),
}

#[derive(Generate)]
pub(super) struct Rule {
    gap: Gap,
    kind: RuleKind,
    run: Run,
    slip: Slip,
}

#[derive(Generate)]
enum RuleKind {
    #[generate(weight = 24)]
    Style(StyleRule),
    #[generate(weight = 3)]
    Media(#[generate(len = 1..=2)] Vec<MediaQuery>, #[generate(mean = 1.2)] Vec<Rule>),
    #[generate(weight = 0.3)]
    Supports(Box<Condition<Declaration>>, #[generate(mean = 1)] Vec<Rule>),
    #[generate(weight = 0.2)]
    Container(Option<CommonIdent>, Condition<Feature>, #[generate(mean = 1)] Vec<Rule>),
    #[generate(weight = 0.3)]
    Group(GroupPrelude, #[generate(mean = 1)] Vec<Rule>),
    #[generate(weight = 0.2)]
    Layers(#[generate(len = 1..=3)] Vec<Ident>),
    #[generate(weight = 1.5)]
    FontFace(
        Quoted,
        #[generate(len = 1..=3)] Vec<FontSource>,
        #[generate(mean = 1.5)] Vec<FontDescriptor>,
    ),
    #[generate(weight = 0.3)]
    Keyframes(CommonIdent, #[generate(mean = 1.5)] Vec<(KeyframeSelector, Block)>),
    #[generate(weight = 0.3)]
    Page(PageSelector, Block, #[generate(chance = 0.3)] Option<(PageMargin, Block)>),
    #[generate(weight = 0.2)]
    CounterStyle(CommonIdent, #[generate(len = 1..=4)] Vec<CounterDescriptor>),
    #[generate(weight = 0.2)]
    Property(CommonIdent, PropertySyntax, #[generate(chance = 0.5)] bool),
    #[generate(weight = 0.4)]
    Comment(Prose),
    /// An at-rule that readers are to skip.
    #[generate(weight = 0.3)]
    Unknown(Ident, #[generate(mean = 1)] Vec<Component>, #[generate(chance = 0.5)] Option<Block>),
    #[generate(lie, weight = 2)]
    Misplaced(MisplacedRule),
}

#[derive(Generate)]
struct StyleRule {
    /// Negations around the selectors.
    nesting: Nesting,
    selectors: Selectors,
    slip: Slip,
    block: Block,
    /// CSS Nesting 1.
    #[generate(mean = 0.08)]
    nested: Vec<(NestingPrefix, StyleRule)>,
}

#[derive(Generate)]
struct Block {
    #[generate(weight = 2)]
    declarations: Vec<Declaration>,
    separator: Separator,
    #[generate(chance = 0.5)]
    terminated: bool,
}

/// Media Queries 4, §3.
#[derive(Generate)]
enum MediaQuery {
    Type(MediaModifier, MediaType, #[generate(mean = 0.7)] Vec<Feature>),
    Condition(Condition<Feature>),
}

/// The weights are small because `@supports` is rare: to give its conditions a larger share, tuning
/// would make a few of them enormous.
#[derive(Generate)]
enum Condition<T> {
    #[generate(weight = 0.12)]
    Test(T),
    #[generate(weight = 0.02)]
    Not(Box<Self>),
    #[generate(weight = 0.03)]
    Joined(Junction, Box<[Self; 2]>),
}

#[derive(Generate)]
enum Feature {
    #[generate(weight = 0.5)]
    Flag(FlagFeature),
    Plain(PlainFeature),
    #[generate(weight = 0.5)]
    Range(RangeFeature, Relation, Positive, LengthUnit),
    #[generate(weight = 0.3)]
    Between(Positive, RangeFeature, Positive),
}

#[derive(Generate)]
enum FontSource {
    Link(Link, FontFormat),
    #[generate(weight = 0.4)]
    Local(Ident),
}

pairs! {
    PlainFeature = "min-width max-width min-height = 0|600px|40em; orientation = portrait|landscape;
        aspect-ratio min-aspect-ratio = 16/9|1 / 1|2; min-resolution = 2dppx|300dpi|118dpcm;
        min-color monochrome = 0|8; prefers-color-scheme = dark|light; hover = none|hover";
    FontDescriptor = "font-weight = normal|bold|400|100 900; font-style = normal|italic|oblique;
        font-stretch = condensed|50% 200%; font-display = swap|block; size-adjust = 90%;
        unicode-range = U+26|U+0-7F, U+4??|U+10FFFF; font-feature-settings = 'liga' 0, 'smcp'";
    CounterDescriptor = "system = cyclic|numeric|alphabetic|additive|fixed 3|extends a; symbols = a b c|'*';
        additive-symbols = 5 V, 1 I; prefix suffix negative = '-'; range = 1 10|infinite 0; pad = 3 '0';
        fallback = a|b|decimal";
}

words! {
    Latin1Label = "iso-8859-1 ISO-8859-15 latin1 windows-1252";
    WrongLabel = "utf-16|UTF-16BE|utf-32|us-ascii|shift_jis|unknown|" by '|';
    ImportCondition = "|||| layer| layer(a.b)| supports(display: grid)" by '|';
    GroupPrelude = "@layer|@layer a|@layer a.b|@scope (.a) to (.b)|@starting-style" by '|';
    KeyframeSelector = "from|to|50%|0%, 33.3%" by '|';
    PageSelector = "| :first| :left| :right| a:blank" by '|';
    PageMargin = "top-left top-center bottom-right-corner left-middle";
    PropertySyntax = "* <length> <color># <length>|<percentage>+ a|b";
    MisplacedRule = "@charset \"utf-8\";|@import 'q.invalid';|@namespace a 'q.invalid';|}|;|{}|@|@media;|\
        @font-face;|@page a b{}|color:red;|<!--|-->|/*|url(|\"|(|[|a{@media all{}}|a{{}}|a{b}" by '|';
    NestingPrefix = "& |&>|& + |&:hover " by '|';
    Separator = ";|; |;\n  |;;" by '|';
    MediaModifier = "||not |only " by '|';
    MediaType = "all screen print speech aural braille embossed handheld projection tty tv";
    Junction = "and or";
    FlagFeature = "color grid hover width";
    RangeFeature = "width height";
    Relation = "< <= = >= >";
    FontFormat = "| format('woff')| format(woff2)| format('truetype', 'opentype')| format('svg')|\
        \x20format('embedded-opentype')| tech(variations)" by '|';
}
