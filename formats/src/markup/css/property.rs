//! Declarations: each property with values of its own type.

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::token::{CommonIdent, Fraction, Gap, Ident, Link, Positive, Quoted, Signed};
use super::value::{Angle, AnyUnit, Colour, Easing, Filter, Image, Length, Time, Transform};
use crate::Output;
use crate::markup::syntax::{Joined, Maybe, Nesting, Run, Slip, pairs};
use crate::parts::words;

#[derive(Generate)]
pub(crate) struct Declaration {
    gap: Gap,
    property: Property,
    /// Functions around the value.
    nesting: Nesting,
    /// The value as an endless list.
    run: Run,
    #[generate(chance = 0.1)]
    important: Option<Important>,
    slip: Slip,
}

#[derive(Generate)]
enum Property {
    #[generate(weight = 12)]
    Keyword(KeywordProperty),
    #[generate(weight = 2)]
    Numeric(NumericProperty),
    #[generate(weight = 4)]
    Global(AnyProperty, GlobalKeyword),
    #[generate(weight = 4)]
    Length(LengthProperty, Length),
    Sides(SidesProperty, #[generate(len = 1..=4)] Vec<Length>),
    Pair(PairProperty, Length, Option<Length>),
    #[generate(weight = 2)]
    Colour(ColourProperty, Colour),
    #[generate(weight = 0.5)]
    BorderColours(#[generate(len = 1..=4)] Vec<Colour>),
    Border(BorderProperty, Option<Length>, LineStyle, Option<Colour>),
    Image(ImageProperty, Image),
    Background(Image, BackgroundLayer, Option<Colour>),
    Font(FontPrefix, Length, Option<Length>, Families),
    #[generate(weight = 0.5)]
    FontFamily(Families),
    Content(#[generate(len = 1..=3)] Vec<Content>),
    #[generate(weight = 0.5)]
    Counter(CounterProperty, Ident, Option<i32>),
    #[generate(weight = 0.3)]
    Quotes([Quoted; 2]),
    #[generate(weight = 0.5)]
    Linked(LinkedProperty, Link),
    #[generate(weight = 0.3)]
    Fraction(FractionProperty, Fraction),
    #[generate(weight = 0.3)]
    Angle(AngleProperty, Angle),
    #[generate(weight = 0.3)]
    Time(TimeProperty, Time),
    #[generate(weight = 0.5)]
    Shape(ShapeFunction, [Length; 4]),
    #[generate(weight = 0.5)]
    Flex(Positive, Option<Positive>, Option<Length>),
    #[generate(weight = 0.5)]
    Tracks(TracksProperty, #[generate(len = 1..=3)] Vec<Track>),
    #[generate(weight = 0.5)]
    Shadow(ShadowProperty, #[generate(len = 2..=3)] Vec<Signed>, Colour),
    #[generate(weight = 0.5)]
    Transform(#[generate(len = 1..=3)] Vec<Transform>),
    #[generate(weight = 0.5)]
    Filter(#[generate(len = 1..=3)] Vec<Filter>),
    #[generate(weight = 0.5)]
    Transition(AnyProperty, Time, Easing),
    #[generate(weight = 0.3)]
    Animation(CommonIdent, Time, Easing),
    /// CSS Variables 1, §2. It may refer to itself, which makes a cycle.
    Custom(CommonIdent, #[generate(mean = 2)] Vec<Component>),
    /// One property with the value of another.
    #[generate(lie, weight = 6)]
    Mistyped(#[generate(len = 1..=6)] Vec<(AnyProperty, Component)>),
}

#[derive(Generate)]
struct Families(#[generate(len = 1..=3)] Vec<Family>);

#[derive(Generate)]
enum Family {
    Named(FamilyName),
    #[generate(weight = 0.3)]
    Quoted(Quoted),
}

#[derive(Generate)]
enum Content {
    #[generate(weight = 0.5)]
    Text(Quoted),
    #[generate(weight = 0.3)]
    Link(Link),
    Other(ContentItem),
}

#[derive(Generate)]
enum Track {
    #[generate(weight = 0.3)]
    Length(Length),
    #[generate(weight = 0.3)]
    Flexible(FlexibleTrack),
    #[generate(weight = 0.2)]
    Repeated(#[generate(range = 1..=9)] u8, Length),
}

/// Any component value (CSS Syntax 3, §5).
#[derive(Generate)]
pub(super) enum Component {
    #[generate(weight = 0.4)]
    Keyword(KeywordProperty),
    #[generate(weight = 0.4)]
    Number(Signed, AnyUnit),
    #[generate(weight = 0.2)]
    Length(Length),
    #[generate(weight = 0.2)]
    Text(Quoted),
    #[generate(weight = 0.2)]
    Variable(CommonIdent),
    #[generate(weight = 0.4)]
    Token(LoneToken),
    #[generate(weight = 0.2)]
    Block(Bracket, #[generate(mean = 1)] Vec<Component>),
}

impl Declaration {
    pub fn write(&self, out: &mut Output) {
        let text = self.property.to_string();
        let (name, value) = text.split_once(':').unwrap_or_default();
        self.slip.write(out, |out| {
            write!(out, "{name}:{}", self.gap);
            self.nesting.write(out, ["calc(", ")"], |out| {
                self.run.write(out, |out| write!(out, "{value} "));
                out.pop();
            });
            self.important.inspect(|important| out.put(important.0));
        });
    }

    /// The value of a `style` attribute.
    pub fn inline(declarations: &[Self], out: &Output) -> String {
        out.nested_text(|out| {
            for declaration in declarations {
                declaration.write(out);
                out.put(";");
            }
        })
    }
}

impl Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyword(KeywordProperty(it)) | Self::Numeric(NumericProperty(it)) => {
                write!(f, "{}:{}", it.name, it.value)
            }
            Self::Global(name, keyword) => write!(f, "{name}:{keyword}"),
            Self::Length(name, length) => write!(f, "{name}:{length}"),
            Self::Sides(name, lengths) => write!(f, "{name}:{}", Joined(lengths, " ")),
            Self::Pair(name, first, second) => write!(f, "{name}:{first}{}", Maybe(" ", second)),
            Self::Colour(name, colour) => write!(f, "{name}:{colour}"),
            Self::BorderColours(colours) => write!(f, "border-color:{}", Joined(colours, " ")),
            Self::Border(name, width, style, colour) => {
                write!(f, "{name}:{style}{}{}", Maybe(" ", width), Maybe(" ", colour))
            }
            Self::Image(name, image) => write!(f, "{name}:{image}"),
            Self::Background(image, layer, colour) => {
                write!(f, "background:{image} {layer}{}", Maybe(" ", colour))
            }
            Self::Font(prefix, size, height, families) => {
                write!(f, "font:{prefix}{size}{} {}", Maybe("/", height), Joined(&families.0, ","))
            }
            Self::FontFamily(families) => write!(f, "font-family:{}", Joined(&families.0, ", ")),
            Self::Content(items) => write!(f, "content:{}", Joined(items, " ")),
            Self::Counter(name, counter, by) => write!(f, "{name}:{counter}{}", Maybe(" ", by)),
            Self::Quotes(quotes) => write!(f, "quotes:{}", Joined(quotes, " ")),
            Self::Linked(LinkedProperty(it), link) => write!(f, "{}:{link} {}", it.name, it.value),
            Self::Fraction(name, fraction) => write!(f, "{name}:{fraction}"),
            Self::Angle(name, angle) => write!(f, "{name}:{angle}"),
            Self::Time(name, time) => write!(f, "{name}:{time}"),
            Self::Shape(ShapeFunction(it), sides) => {
                write!(f, "{}:{}({})", it.name, it.value, Joined(sides, " "))
            }
            Self::Flex(grow, shrink, basis) => {
                write!(f, "flex:{grow}{}{}", Maybe(" ", shrink), Maybe(" ", basis))
            }
            Self::Tracks(name, tracks) => write!(f, "{name}:{}", Joined(tracks, " ")),
            Self::Shadow(name, by, colour) => write!(f, "{name}:{}px {colour}", Joined(by, "px ")),
            Self::Transform(functions) => write!(f, "transform:{}", Joined(functions, " ")),
            Self::Filter(functions) => write!(f, "filter:{}", Joined(functions, " ")),
            Self::Transition(name, time, easing) => write!(f, "transition:{name} {time} {easing}"),
            Self::Animation(name, time, easing) => write!(f, "animation:{time} {easing} {name}"),
            Self::Custom(name, value) => write!(f, "--{name}:{}", Joined(value, " ")),
            Self::Mistyped(all) => all.iter().try_for_each(|(name, it)| write!(f, "{name}:{it};")),
        }
    }
}

impl Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => name.fmt(f),
            Self::Quoted(name) => name.fmt(f),
        }
    }
}

impl Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Link(link) => link.fmt(f),
            Self::Other(item) => item.fmt(f),
        }
    }
}

impl Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length(length) => length.fmt(f),
            Self::Flexible(track) => track.fmt(f),
            Self::Repeated(times, length) => write!(f, "repeat({times}, [a] {length})"),
        }
    }
}

impl Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyword(keyword) => f.write_str(keyword.0.value),
            Self::Number(number, unit) => write!(f, "{number}{unit}"),
            Self::Length(length) => length.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Variable(name) => write!(f, "var(--{name})"),
            Self::Token(token) => token.fmt(f),
            Self::Block(brackets, inside) => {
                let (open, close) = brackets.0.split_at(brackets.0.len() - 1);
                write!(f, "{open}{}{close}", Joined(inside, " "))
            }
        }
    }
}

pairs! {
    pub(super) KeywordProperty = "display = block|inline|none|inline-block|list-item|run-in|flex|inline-flex|grid
        |inline-grid|table|inline-table|table-row|table-cell|table-column|table-caption|table-row-group
        |table-header-group|table-footer-group|table-column-group|contents|flow-root|block flex;
    position = static|relative|absolute|fixed|sticky; float = left|right|none; clear = left|right|both|none;
    visibility = visible|hidden|collapse; overflow overflow-x overflow-y = visible|hidden|scroll|auto|clip;
    box-sizing = content-box|border-box; direction = ltr|rtl; unicode-bidi = normal|embed|bidi-override|isolate;
    writing-mode = horizontal-tb|vertical-rl|vertical-lr; white-space = normal|pre|nowrap|pre-wrap|pre-line;
    text-align = left|right|center|justify|start; text-transform = capitalize|uppercase|lowercase|none;
    text-decoration = none|underline|overline line-through|blink|underline wavy red;
    vertical-align = baseline|sub|super|top|text-top|middle|bottom|text-bottom;
    font = caption|icon|menu|message-box|small-caption|status-bar; font-style = normal|italic|oblique;
    font-variant = normal|small-caps; font-weight = normal|bold|bolder|lighter|100|200|300|400|500|600|700|800|900;
    font-size = xx-small|x-small|small|medium|large|x-large|xx-large|larger|smaller;
    letter-spacing word-spacing line-height column-gap content = normal;
    width height top right bottom left margin margin-top margin-right margin-bottom margin-left z-index clip
        column-count column-width columns min-width min-height = auto;
    max-width max-height quotes counter-reset counter-increment content cue cue-before cue-after = none;
    flex = none|auto; flex-basis = auto|content; flex-direction = row|row-reverse|column|column-reverse;
    flex-wrap = nowrap|wrap|wrap-reverse; flex-flow = row wrap|wrap-reverse column|column;
    align-items align-self = stretch|flex-start|flex-end|center|baseline;
    align-content justify-content = flex-start|flex-end|center|space-between|space-around|space-evenly;
    border-style = solid|none dotted|dashed double groove|ridge inset outset hidden;
    border-top-style border-right-style border-bottom-style border-left-style outline-style column-rule-style
        = none|dotted|dashed|solid|double|groove|ridge|inset|outset;
    border-width border-top-width border-right-width border-bottom-width border-left-width outline-width
        column-rule-width = thin|medium|thick;
    outline-color = invert; border-collapse = collapse|separate; table-layout = auto|fixed;
    caption-side = top|bottom; empty-cells = show|hide; background-attachment = scroll|fixed;
    background-repeat = repeat|repeat-x|repeat-y|no-repeat;
    background-position = left|center|bottom|right top|top left|center bottom|left 10%|2px center;
    list-style = none|square inside|outside lower-roman; list-style-position = inside|outside;
    list-style-type = disc|circle|square|decimal|decimal-leading-zero|lower-roman|upper-roman|lower-greek
        |lower-latin|upper-alpha|armenian|georgian|hebrew|cjk-decimal|hiragana|none;
    cursor = auto|default|pointer|crosshair|move|text|wait|help|progress|e-resize|nw-resize|s-resize;
    page-break-before page-break-after = auto|always|avoid|left|right; page-break-inside = auto|avoid;
    break-before break-after = auto|always|avoid|left|right|page|column|avoid-page|avoid-column;
    break-inside = auto|avoid|avoid-page|avoid-column; column-fill = auto|balance; column-span = none|all;
    azimuth = left-side|far-left|center-left|center|right|far-right behind|behind right-side|leftwards|rightwards;
    elevation = below|level|above|higher|lower; pitch = x-low|low|medium|high|x-high|120Hz|2kHz;
    speak = normal|none|spell-out; speak-header = once|always; speak-numeral = digits|continuous;
    speak-punctuation = code|none; speech-rate = x-slow|slow|medium|fast|x-fast|faster|slower;
    volume = silent|x-soft|soft|medium|loud|x-loud|50%; voice-family = male|a, female|'b', child;
    play-during = auto|none; grid-template-areas = 'a b' 'c .'; grid-area = a|1 / 2 / span 3 / -1;
    mix-blend-mode = multiply|screen|hue; object-fit = contain|cover; container = a / inline-size";
    NumericProperty = "z-index order = 0|1|-1|2147483647|-2147483649; orphans widows column-count = 1|2|30;
    line-height flex-grow flex-shrink tab-size = 0|1|1.5; aspect-ratio = 1|16 / 9; columns = 2|2 10em|auto 3;
    pitch-range richness stress volume speech-rate = 0|50|100; pause = 1s 20%|10ms";
    LinkedProperty = "cursor = , auto|, pointer|1 2, text; cue = |none; cue-before cue-after = ;
    play-during = |mix|mix repeat; list-style = |disc inside; border-image = 30 round|10% / 2px";
    ShapeFunction = "clip = rect; clip-path shape-outside = inset|xywh";
}

words! {
    Important = "!important| ! important|!/**/IMPORTANT" by '|';
    GlobalKeyword = "inherit inherit initial unset revert revert-layer INHERIT";
    pub(super) AnyProperty = "color all align-content align-items align-self azimuth background
        background-attachment background-color background-image background-position background-repeat
        border border-bottom border-bottom-color border-bottom-style border-bottom-width border-collapse
        border-color border-left border-left-color border-left-style border-left-width border-right
        border-right-color border-right-style border-right-width border-spacing border-style border-top
        border-top-color border-top-style border-top-width border-width bottom box-sizing break-after
        break-before break-inside caption-side clear clip columns column-count column-fill column-gap
        column-rule column-rule-color column-rule-style column-rule-width column-span column-width content
        counter-increment counter-reset cue cue-after cue-before cursor direction display elevation
        empty-cells flex flex-basis flex-direction flex-flow flex-grow flex-shrink flex-wrap float font
        font-family font-size font-style font-variant font-weight height justify-content left
        letter-spacing line-height list-style list-style-image list-style-position list-style-type margin
        margin-bottom margin-left margin-right margin-top max-height max-width min-height min-width opacity
        order orphans outline outline-color outline-style outline-width overflow overflow-x overflow-y
        padding padding-bottom padding-left padding-right padding-top page-break-after page-break-before
        page-break-inside pause pause-after pause-before pitch pitch-range play-during position quotes
        richness right speak speak-header speak-numeral speak-punctuation speech-rate stress table-layout
        text-align text-decoration text-indent text-transform top transform unicode-bidi vertical-align
        visibility voice-family volume white-space widows width word-spacing writing-mode z-index
        -webkit-box-flex -moz-appearance COLOR c\\6flor";
    LengthProperty = "width height min-width min-height max-width max-height top right bottom left
        margin-top margin-right margin-bottom margin-left padding-top padding-right padding-bottom
        padding-left border-top-width border-right-width border-bottom-width border-left-width
        outline-width font-size line-height letter-spacing word-spacing text-indent vertical-align
        column-gap column-width column-rule-width flex-basis stroke-width inline-size";
    SidesProperty = "margin padding border-width border-radius inset";
    PairProperty = "background-position background-size border-spacing gap transform-origin translate";
    ColourProperty = "color background-color border-top-color border-right-color border-bottom-color
        border-left-color outline-color column-rule-color caret-color fill stroke stop-color";
    BorderProperty = "border border-top border-right border-bottom border-left outline column-rule";
    LineStyle = "solid none dotted dashed double groove ridge inset outset";
    ImageProperty = "background-image list-style-image mask-image border-image-source";
    BackgroundLayer = "|no-repeat|repeat-x fixed|scroll left top|10% 2px|center / cover padding-box" by '|';
    FontPrefix = "||italic |bold |normal small-caps 700 |oblique condensed " by '|';
    FamilyName = "serif|sans-serif|monospace|cursive|fantasy|system-ui|a|Some Face" by '|';
    ContentItem = "open-quote|close-quote|no-open-quote|no-close-quote|attr(a)|counter(a)|\
        counter(b, upper-roman)|counters(a, '.')|counters(c, '', disc)" by '|';
    CounterProperty = "counter-reset counter-increment counter-set";
    FractionProperty = "opacity fill-opacity stroke-opacity";
    AngleProperty = "rotate azimuth elevation";
    TimeProperty = "transition-delay animation-duration pause pause-before pause-after";
    TracksProperty = "grid-template-columns grid-template-rows";
    FlexibleTrack = "1fr|auto|min-content|minmax(1px, 2fr)|fit-content(40%)|[a b] auto" by '|';
    ShadowProperty = "box-shadow text-shadow";
    pub(super) LoneToken = "a , / : . + > ~ * = ~= |= ^= $= *= || #a #1 @a U+26 u+0-7F U+4?? <!-- --> inherit";
    pub(super) Bracket = "() [] {} f() env()";
}
