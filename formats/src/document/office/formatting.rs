//! How content looks. Fonts, colours and styles are indices into the document's tables.

use quickfuzz_generate::Generate;

use crate::parts::{Index, Number};

#[derive(Generate)]
pub(super) struct Font {
    #[generate(with = |source| *source.pick(&["Arial", "Times New Roman", "Courier New", "Symbol", "Wingdings", "SimSun", "No Such Font"]))]
    pub name: &'static str,
    #[generate(with = |source| *source.pick(&["roman", "swiss", "modern", "script"]))]
    pub family: &'static str,
    /// A Windows character set.
    #[generate(with = |source| *source.pick(&[0, 1, 2, 77, 128, 129, 134, 136, 161, 177, 178, 204, 238, 255]))]
    pub charset: u8,
}

#[derive(Generate)]
pub(super) struct Style {
    parent: Parent,
    pub next: Index,
    #[generate(mean = 1)]
    pub paragraph: Vec<ParagraphProperty>,
    #[generate(mean = 1)]
    pub character: Vec<CharacterProperty>,
}

#[derive(Generate)]
enum Parent {
    None,
    Earlier(u8),
    #[generate(lie)]
    Itself,
    /// The last style, which may lead back here.
    #[generate(lie)]
    Last,
    #[generate(lie, weight = 0.5)]
    Undefined,
}

impl Style {
    /// The position of its parent, for the style at `position` of `count`.
    pub fn parent(&self, position: usize, count: usize) -> Option<usize> {
        match self.parent {
            Parent::None => None,
            Parent::Earlier(index) => usize::from(index).checked_rem(position),
            Parent::Itself => Some(position),
            Parent::Last => Some(count - 1),
            Parent::Undefined => Some(count),
        }
    }
}

#[derive(Generate)]
pub(super) struct ListStyle {
    #[generate(len = 1..=3)]
    pub levels: Vec<Level>,
}

#[derive(Generate)]
pub(super) struct Level {
    pub numbering: Numbering,
    pub start: Number<0, 30>,
    /// The level whose number the label shows, among those up to this one.
    pub shown: Index,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Numbering {
    Bullet,
    Decimal,
    UpperRoman,
    LowerRoman,
    UpperLetter,
    LowerLetter,
}

#[derive(Generate)]
pub(super) enum CharacterProperty {
    Bold,
    Italic,
    Underline(Line),
    Strike,
    SmallCaps,
    Hidden,
    Outline,
    Superscript,
    Subscript,
    HalfPoints(Number<8, 96>),
    Colour(Index),
    Background(Index),
    Font(Index),
    Spacing(Number<0, 100>),
    WidthPercent(Number<50, 200>),
    /// A tag, and its Windows number.
    Language(
        #[generate(with = |source| *source.pick(&[("en-US", 1033), ("de-DE", 1031), ("he-IL", 1037), ("ja-JP", 1041), ("tr-TR", 1055)]))]
         (&'static str, u16),
    ),
}

#[derive(Generate)]
pub(super) enum ParagraphProperty {
    Align(Alignment),
    Indent { left: Number<0, 2000>, first_line: Number<0, 700> },
    Space { before: Number<0, 600>, after: Number<0, 600> },
    LinePercent(Number<50, 300>),
    KeepWithNext,
    PageBreakBefore,
    RightToLeft,
    Border(Border),
    Shading(Index),
    TabStop(Number<100, 5000>, Alignment),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Alignment {
    Left,
    Centre,
    Right,
    /// For a tab stop, at the decimal point.
    Justified,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Line {
    Single,
    Double,
    Dotted,
    Dashed,
}

impl Alignment {
    /// Its name in both XML formats, which differ only in the last.
    pub fn name(self, justified: &'static str) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Centre => "center",
            Self::Right => "right",
            Self::Justified => justified,
        }
    }
}

impl Line {
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Double => "double",
            Self::Dotted => "dotted",
            Self::Dashed => "dashed",
        }
    }
}

#[derive(Generate)]
pub(super) struct Border {
    pub line: Line,
    pub width: Number<5, 60>,
    pub colour: Index,
}

/// A colour of the table in hexadecimal. An index that lies is written as it is.
pub(super) fn hex(colours: &[[u8; 3]], index: Index) -> String {
    let index = index.of(colours.len(), 32);
    match colours.get(index as usize) {
        Some([red, green, blue]) => format!("{red:02X}{green:02X}{blue:02X}"),
        None => format!("{index:X}"),
    }
}

/// The name of a font of the table, or of none if the index lies.
pub(super) fn font_name(fonts: &[Font], index: Index) -> &'static str {
    fonts.get(index.of(fonts.len(), 32) as usize).map_or("", |font| font.name)
}
