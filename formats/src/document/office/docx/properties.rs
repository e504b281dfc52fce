//! Properties of runs (§17.3.2), paragraphs (§17.3.1) and sections (§17.6).
//!
//! The schema fixes their order, so each is written with its place in it, and the last of a kind
//! counts.

use std::collections::BTreeMap;

use super::super::content::int;
use super::super::formatting::{
    Border, CharacterProperty, Line, ParagraphProperty, font_name, hex,
};
use super::super::package::tag;
use super::body::Body;
use crate::Output;
use crate::markup::writer::Tag;
use crate::parts::Index;

impl Body<'_> {
    pub fn character_properties(&self, out: &mut Output, properties: &[CharacterProperty]) {
        use CharacterProperty as P;
        let placed = properties.iter().map(|property| match property {
            P::Font(font) => {
                (0, tag!("w:rFonts", "w:ascii" = font_name(&self.document.fonts, *font)))
            }
            P::Bold => (1, tag!("w:b")),
            P::Italic => (2, tag!("w:i")),
            P::SmallCaps => (3, tag!("w:smallCaps")),
            P::Strike => (4, tag!("w:strike")),
            P::Outline => (5, tag!("w:outline")),
            P::Hidden => (6, tag!("w:vanish")),
            P::Colour(colour) => {
                (7, tag!("w:color", "w:val" = hex(&self.document.colours, *colour)))
            }
            P::Spacing(twips) => (8, tag!("w:spacing", "w:val" = int(*twips))),
            P::WidthPercent(percent) => (9, tag!("w:w", "w:val" = int(*percent))),
            P::HalfPoints(size) => (10, tag!("w:sz", "w:val" = int(*size))),
            P::Underline(Line::Dashed) => (11, tag!("w:u", "w:val" = "dash")),
            P::Underline(line) => (11, tag!("w:u", "w:val" = line.name())),
            P::Background(colour) => (12, self.shading(*colour)),
            P::Superscript => (13, tag!("w:vertAlign", "w:val" = "superscript")),
            P::Subscript => (13, tag!("w:vertAlign", "w:val" = "subscript")),
            P::Language((language, _)) => (14, tag!("w:lang", "w:val" = language)),
        });
        if !properties.is_empty() {
            tag!("w:rPr").around(out, |out| {
                BTreeMap::from_iter(placed).values().for_each(|it| it.empty(out))
            });
        }
    }

    /// The children of a `w:pPr`, after its style.
    pub fn paragraph_properties(&self, out: &mut Output, properties: &[ParagraphProperty]) {
        use ParagraphProperty as P;
        let placed = properties.iter().map(|property| match property {
            P::KeepWithNext => (0, (None, tag!("w:keepNext"))),
            P::PageBreakBefore => (1, (None, tag!("w:pageBreakBefore"))),
            P::Border(border) => (2, (Some("w:pBdr"), self.border(border))),
            P::Shading(colour) => (3, (None, self.shading(*colour))),
            P::TabStop(at, alignment) => (
                4,
                (
                    Some("w:tabs"),
                    tag!("w:tab", "w:val" = alignment.name("decimal"), "w:pos" = int(*at)),
                ),
            ),
            P::RightToLeft => (5, (None, tag!("w:bidi"))),
            P::Space { before, after } => {
                (6, (None, tag!("w:spacing", "w:before" = int(*before), "w:after" = int(*after))))
            }
            P::LinePercent(percent) => (
                6,
                (None, tag!("w:spacing", "w:line" = int(*percent) * 12 / 5, "w:lineRule" = "auto")),
            ),
            P::Indent { left, first_line } => {
                (7, (None, tag!("w:ind", "w:left" = int(*left), "w:firstLine" = int(*first_line))))
            }
            P::Align(alignment) => (8, (None, tag!("w:jc", "w:val" = alignment.name("both")))),
        });
        for (wrapper, property) in BTreeMap::from_iter(placed).into_values() {
            match wrapper {
                Some(wrapper) => tag!(wrapper).around(out, |out| property.empty(out)),
                None => property.empty(out),
            }
        }
    }

    /// The properties of the section that ends here.
    pub fn section(&self, out: &mut Output, columns: i64) {
        let (document, page) = (self.document, &self.document.page);
        tag!("w:sectPr").around(out, |out| {
            for (part, is_there) in
                [("header", document.header.is_some()), ("footer", document.footer.is_some())]
            {
                if is_there {
                    tag!(format!("w:{part}Reference"), "w:type" = "default", "r:id" = part)
                        .empty(out);
                }
            }
            tag!("w:type", "w:val" = "continuous").empty(out);
            tag!("w:pgSz", "w:w" = int(page.width), "w:h" = int(page.height)).empty(out);
            let sides =
                ["w:top", "w:right", "w:bottom", "w:left", "w:header", "w:footer", "w:gutter"];
            let margin = |side: &str| if side == "w:gutter" { 0 } else { int(page.margin) };
            sides.iter().fold(tag!("w:pgMar"), |tag, side| tag.attr(side, margin(side))).empty(out);
            if let Some(border) = &page.border {
                tag!("w:pgBorders").around(out, |out| self.border(border).empty(out));
            }
            if page.numbers_lines {
                tag!("w:lnNumType", "w:countBy" = 1).empty(out);
            }
            tag!("w:cols", "w:num" = columns).empty(out);
        });
    }

    pub fn border(&self, border: &Border) -> Tag {
        let colour = hex(&self.document.colours, border.colour);
        tag!("w:top", "w:val" = border.line.name(), "w:sz" = int(border.width), "w:color" = colour)
    }

    pub fn shading(&self, colour: Index) -> Tag {
        tag!("w:shd", "w:val" = "clear", "w:fill" = hex(&self.document.colours, colour))
    }
}
