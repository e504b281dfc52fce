//! Styles (§16) and their properties (§17, §20). ODF has no direct formatting: each use of some
//! becomes an automatic style.

use std::collections::BTreeMap;

use super::super::content::int;
use super::super::formatting::{
    Alignment, Border, CharacterProperty, Line, Numbering, ParagraphProperty, font_name, hex,
};
use super::super::package::tag;
use super::body::Body;
use crate::Output;
use crate::markup::writer::Tag;
use crate::parts::{Index, Number};

/// A length in twips.
pub(super) fn points<const LOW: u32, const HIGH: u32>(length: Number<LOW, HIGH>) -> String {
    twips(int(length))
}

pub(super) fn twips(length: i64) -> String {
    format!("{}.{:02}pt", length / 20, length.abs() % 20 * 5)
}

/// An empty format shows no number.
pub(super) fn number_format(numbering: Numbering) -> &'static str {
    match numbering {
        Numbering::Bullet => "",
        Numbering::Decimal => "1",
        Numbering::UpperRoman => "I",
        Numbering::LowerRoman => "i",
        Numbering::UpperLetter => "A",
        Numbering::LowerLetter => "a",
    }
}

impl Body<'_> {
    /// Adds an automatic style with the properties that `properties` writes, and returns its name.
    pub fn automatic(
        &mut self,
        out: &Output,
        family: &str,
        parent: Option<String>,
        properties: impl FnOnce(&Self, &mut Output),
    ) -> String {
        let name = format!("a{}", self.id());
        let style = tag!("style:style", "style:name" = &name, "style:family" = family)
            .opt("style:parent-style-name", parent);
        let xml = out.nested(|out| style.around(out, |out| properties(self, out)));
        self.automatic_styles.extend(xml);
        name
    }

    pub fn named_styles(&self, out: &mut Output) {
        let styles = &self.document.styles;
        for (at, style) in styles.iter().enumerate() {
            let next = format!("s{}", style.next.of(styles.len(), 16));
            let start = tag!(
                "style:style",
                "style:name" = format!("s{at}"),
                "style:family" = "paragraph",
                "style:next-style-name" = next
            );
            start
                .opt(
                    "style:parent-style-name",
                    style.parent(at, styles.len()).map(|parent| format!("s{parent}")),
                )
                .around(out, |out| {
                    self.paragraph_properties(out, &style.paragraph);
                    self.character_properties(out, &style.character);
                });
        }
        for (at, list) in self.document.lists.iter().enumerate() {
            tag!("text:list-style", "style:name" = format!("l{at}")).around(out, |out| {
                for (depth, level) in list.levels.iter().enumerate() {
                    let numbered = |format| {
                        let shown = level.shown.of(depth + 1, 8) + 1;
                        tag!(
                            "text:list-level-style-number",
                            "style:num-format" = format,
                            "style:num-suffix" = ".",
                            "text:start-value" = int(level.start) + 1,
                            "text:display-levels" = shown
                        )
                    };
                    let style = match level.numbering {
                        Numbering::Bullet => {
                            tag!("text:list-level-style-bullet", "text:bullet-char" = "•")
                        }
                        numbering => numbered(number_format(numbering)),
                    };
                    style.attr("text:level", depth + 1).empty(out);
                }
            });
        }
    }

    pub fn character_properties(&self, out: &mut Output, properties: &[CharacterProperty]) {
        use CharacterProperty as P;
        let attributes = properties.iter().map(|property| match property {
            P::Bold => ("fo:font-weight", "bold".to_owned()),
            P::Italic => ("fo:font-style", "italic".to_owned()),
            P::Underline(Line::Double) => ("style:text-underline-type", "double".to_owned()),
            P::Underline(Line::Dashed) => ("style:text-underline-style", "dash".to_owned()),
            P::Underline(line) => ("style:text-underline-style", line_name(*line).to_owned()),
            P::Strike => ("style:text-line-through-style", "solid".to_owned()),
            P::SmallCaps => ("fo:font-variant", "small-caps".to_owned()),
            P::Hidden => ("text:display", "none".to_owned()),
            P::Outline => ("style:text-outline", "true".to_owned()),
            P::Superscript => ("style:text-position", "super 58%".to_owned()),
            P::Subscript => ("style:text-position", "-33% 58%".to_owned()),
            P::HalfPoints(size) => ("fo:font-size", format!("{}pt", int(*size) / 2)),
            P::Colour(colour) => ("fo:color", self.colour(*colour)),
            P::Background(colour) => ("fo:background-color", self.colour(*colour)),
            P::Font(font) => ("style:font-name", font_name(&self.document.fonts, *font).to_owned()),
            P::Spacing(twips) => ("fo:letter-spacing", points(*twips)),
            P::WidthPercent(percent) => ("style:text-scale", format!("{}%", int(*percent))),
            P::Language((language, _)) => ("fo:language", language[..2].to_owned()),
        });
        with_last_of_each("style:text-properties", attributes).empty(out);
    }

    pub fn paragraph_properties(&self, out: &mut Output, properties: &[ParagraphProperty]) {
        use ParagraphProperty as P;
        let mut stops = Vec::new();
        let attributes = properties.iter().flat_map(|property| match property {
            P::Align(alignment) => vec![("fo:text-align", alignment.name("justify").to_owned())],
            P::Indent { left, first_line } => {
                vec![("fo:margin-left", points(*left)), ("fo:text-indent", points(*first_line))]
            }
            P::Space { before, after } => {
                vec![("fo:margin-top", points(*before)), ("fo:margin-bottom", points(*after))]
            }
            P::LinePercent(percent) => vec![("fo:line-height", format!("{}%", int(*percent)))],
            P::KeepWithNext => vec![("fo:keep-with-next", "always".to_owned())],
            P::PageBreakBefore => vec![("fo:break-before", "page".to_owned())],
            P::RightToLeft => vec![("style:writing-mode", "rl-tb".to_owned())],
            P::Border(border) => vec![("fo:border", self.border(border))],
            P::Shading(colour) => vec![("fo:background-color", self.colour(*colour))],
            P::TabStop(at, alignment) => {
                let stop = tag!(
                    "style:tab-stop",
                    "style:position" = points(*at),
                    "style:type" = alignment.name("char")
                );
                stops.push(
                    stop.opt(
                        "style:char",
                        matches!(alignment, Alignment::Justified).then_some("."),
                    ),
                );
                Vec::new()
            }
        });
        with_last_of_each("style:paragraph-properties", attributes).around(out, |out| {
            tag!("style:tab-stops").around(out, |out| stops.iter().for_each(|stop| stop.empty(out)))
        });
    }

    pub fn border(&self, border: &Border) -> String {
        format!(
            "{} {} {}",
            points(border.width),
            line_name(border.line),
            self.colour(border.colour)
        )
    }

    pub fn colour(&self, index: Index) -> String {
        format!("#{}", hex(&self.document.colours, index))
    }
}

fn with_last_of_each(name: &str, attributes: impl Iterator<Item = (&'static str, String)>) -> Tag {
    BTreeMap::from_iter(attributes)
        .into_iter()
        .fold(Tag::new(name), |tag, (name, value)| tag.attr(name, value))
}

fn line_name(line: Line) -> &'static str {
    if matches!(line, Line::Single) { "solid" } else { line.name() }
}
