//! Styles (§18.8). A cell names a format, which names an entry of each of the other tables.

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::formatting::Font;
use super::super::package::tag;
use super::number_format::FormatCode;
use super::parts::root;
use crate::markup::writer::Tag;
use crate::parts::{Index, Number, Part, Wrong, words};
use crate::{Encode, Output};

/// The numbers below it are those of the built-in number formats.
const FIRST_OWN_FORMAT: u64 = 164;

/// Excel takes the first two fills to be these, whatever a file says.
const RESERVED_FILLS: [&str; 2] = ["none", "gray125"];

#[derive(Generate)]
pub(super) struct Styles {
    number_formats: Vec<FormatCode>,
    #[generate(len = 1..)]
    fonts: Vec<CellFont>,
    fills: Vec<CellFill>,
    #[generate(len = 1..)]
    borders: Vec<CellBorder>,
    /// What the one named style has.
    normal: CellFormat,
    #[generate(len = 1.., weight = 8)]
    cell_formats: Vec<CellFormat>,
    /// What a conditional format changes.
    #[generate(len = 1..)]
    differences: Vec<Difference>,
    #[generate(lie, weight = 4)]
    fault: Option<(StyleTable, TableFault)>,
}

#[derive(Clone, Copy, Generate)]
enum TableFault {
    #[generate(weight = 3)]
    Count(Wrong),
    Missing,
    Twice,
}

/// §18.8.22.
#[derive(Generate)]
pub(super) struct CellFont {
    face: Font,
    points: Number<6, 48>,
    #[generate(chance = 0.5)]
    effect: Option<FontEffect>,
    #[generate(chance = 0.3)]
    underline: Option<Underline>,
    #[generate(chance = 0.2)]
    script: Option<FontScript>,
    #[generate(chance = 0.5)]
    colour: Option<CellColour>,
}

/// §18.8.3.
#[derive(Clone, Copy, Generate)]
pub(super) enum CellColour {
    Automatic,
    Rgb([u8; 3]),
    Indexed(Number<0, 65>),
    /// Lighter by so many percent.
    Theme(Number<0, 9>, Number<0, 99>),
}

#[derive(Generate)]
enum CellFill {
    #[generate(weight = 2)]
    Pattern(FillPattern, [CellColour; 2]),
    /// At an angle, or else from the middle.
    Gradient(Option<Number<0, 359>>, [CellColour; 2]),
}

/// The left, right, top, bottom and diagonal lines.
#[derive(Generate)]
struct CellBorder {
    #[generate(range = 0..32)]
    sides: u8,
    line: BorderLine,
    colour: CellColour,
}

/// §18.8.45.
#[derive(Generate)]
struct CellFormat {
    number_format: NumberFormat,
    font: Index,
    fill: Index,
    border: Index,
    named_style: Index,
    #[generate(chance = 0.4)]
    alignment: Option<CellAlignment>,
    #[generate(chance = 0.15)]
    is_locked: Option<bool>,
}

#[derive(Clone, Copy, Generate)]
enum NumberFormat {
    BuiltIn(Number<0, 49>),
    Own(Index),
}

#[derive(Generate)]
struct CellAlignment {
    horizontal: HorizontalAlignment,
    vertical: VerticalAlignment,
    rotation: Number<0, 180>,
    indent: Number<0, 15>,
    fitting: TextFitting,
}

#[derive(Generate)]
enum Difference {
    Font(CellFont),
    Fill(CellFill),
    Border(CellBorder),
}

words! {
    StyleTable = "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs";
    FontEffect = "b i strike outline shadow condense extend";
    Underline = "single double singleAccounting doubleAccounting none";
    FontScript = "superscript subscript baseline";
    FillPattern = "solid solid none mediumGray darkDown lightGrid lightTrellis gray0625";
    BorderLine = "thin medium thick dashed dotted double hair mediumDashDotDot slantDashDot";
    HorizontalAlignment = "general left center right fill justify centerContinuous distributed";
    VerticalAlignment = "top center bottom justify distributed";
    TextFitting = "wrapText shrinkToFit justifyLastLine readingOrder";
}

impl Styles {
    pub fn cell_format(&self, index: Index) -> u64 {
        index.of(self.cell_formats.len(), 32)
    }

    pub fn difference(&self, index: Index) -> u64 {
        index.of(self.differences.len(), 32)
    }

    pub fn write(&self, out: &mut Output) {
        root("styleSheet").around(out, |out| {
            self.table(out, "numFmts", self.number_formats.len(), &|out, at| {
                let code = out.nested_text(|out| self.number_formats[at].encode(out));
                tag!("numFmt", "numFmtId" = FIRST_OWN_FORMAT + at as u64, "formatCode" = code)
                    .empty(out);
            });
            self.table(out, "fonts", self.fonts.len(), &|out, at| {
                self.fonts[at].write(out, ["font", "name"])
            });
            self.table(out, "fills", self.fill_count(), &|out, at| match RESERVED_FILLS.get(at) {
                Some(kind) => tag!("fill")
                    .around(out, |out| tag!("patternFill", "patternType" = kind).empty(out)),
                None => self.fills[at - RESERVED_FILLS.len()].encode(out),
            });
            self.table(out, "borders", self.borders.len(), &|out, at| self.borders[at].encode(out));
            self.table(out, "cellStyleXfs", 1, &|out, _| self.format(out, &self.normal));
            self.table(out, "cellXfs", self.cell_formats.len(), &|out, at| {
                self.format(out, &self.cell_formats[at])
            });
            self.table(out, "cellStyles", 1, &|out, _| {
                tag!("cellStyle", "name" = "Normal", "xfId" = 0, "builtinId" = 0).empty(out);
            });
            self.table(out, "dxfs", self.differences.len(), &|out, at| {
                tag!("dxf").around(out, |out| match &self.differences[at] {
                    Difference::Font(font) => font.write(out, ["font", "name"]),
                    Difference::Fill(fill) => fill.encode(out),
                    Difference::Border(border) => border.encode(out),
                });
            });
        });
    }

    fn fill_count(&self) -> usize {
        RESERVED_FILLS.len() + self.fills.len()
    }

    fn table(&self, out: &mut Output, name: &str, len: usize, entry: &dyn Fn(&mut Output, usize)) {
        let (count, presence) = match self.fault.filter(|(table, _)| table.0 == name) {
            None => (len as u32, Part::Once),
            Some((_, TableFault::Count(wrong))) => (wrong.claim().u32(len), Part::Once),
            Some((_, TableFault::Missing)) => (0, Part::Missing),
            Some((_, TableFault::Twice)) => (len as u32, Part::Twice),
        };
        presence.write(out, |out| {
            tag!(name, "count" = count).around(out, |out| (0..len).for_each(|at| entry(out, at)));
        });
    }

    fn format(&self, out: &mut Output, format: &CellFormat) {
        let number_format = match format.number_format {
            NumberFormat::BuiltIn(number) => number.value(32),
            NumberFormat::Own(Index::Within(_)) if self.number_formats.is_empty() => 0,
            NumberFormat::Own(index) => FIRST_OWN_FORMAT + index.of(self.number_formats.len(), 32),
        };
        let start = tag!(
            "xf",
            "numFmtId" = number_format,
            "fontId" = format.font.of(self.fonts.len(), 32),
            "fillId" = format.fill.of(self.fill_count(), 32),
            "borderId" = format.border.of(self.borders.len(), 32),
            "xfId" = format.named_style.of(1, 32),
        );
        start.around_any(out, |out| {
            format.alignment.iter().for_each(|alignment| alignment.encode(out));
            format.is_locked.inspect(|&it| tag!("protection", "locked" = u8::from(it)).empty(out));
        });
    }
}

impl CellFont {
    /// A style and a run of text have other names for the font's element and for its name's.
    pub fn write(&self, out: &mut Output, [element, name]: [&str; 2]) {
        tag!(element).around(out, |out| {
            self.effect.inspect(|effect| tag!(effect.0).empty(out));
            self.underline.inspect(|line| tag!("u", "val" = line).empty(out));
            self.script.inspect(|script| tag!("vertAlign", "val" = script).empty(out));
            tag!("sz", "val" = int(self.points)).empty(out);
            self.colour.inspect(|colour| colour.write(out, "color"));
            tag!(name, "val" = self.face.name).empty(out);
            tag!("charset", "val" = self.face.charset).empty(out);
        });
    }
}

impl CellColour {
    pub fn write(self, out: &mut Output, element: &str) {
        let tag = Tag::new(element);
        let tag = match self {
            Self::Automatic => tag.attr("auto", 1),
            Self::Rgb([red, green, blue]) => {
                tag.attr("rgb", format_args!("{:X}", u32::from_be_bytes([0xff, red, green, blue])))
            }
            Self::Indexed(index) => tag.attr("indexed", int(index)),
            Self::Theme(index, tint) => {
                tag.attr("theme", int(index)).attr("tint", int(tint) as f64 / 100.0)
            }
        };
        tag.empty(out);
    }
}

impl Encode for CellFill {
    fn encode(&self, out: &mut Output) {
        tag!("fill").around(out, |out| match self {
            Self::Pattern(kind, [front, back]) => {
                tag!("patternFill", "patternType" = kind).around(out, |out| {
                    front.write(out, "fgColor");
                    back.write(out, "bgColor");
                })
            }
            Self::Gradient(angle, colours) => {
                let start =
                    tag!("gradientFill", "type" = if angle.is_some() { "linear" } else { "path" });
                start.opt("degree", angle.map(int)).around(out, |out| {
                    for (position, colour) in colours.iter().enumerate() {
                        tag!("stop", "position" = position)
                            .around(out, |out| colour.write(out, "color"));
                    }
                });
            }
        });
    }
}

impl Encode for CellBorder {
    fn encode(&self, out: &mut Output) {
        tag!("border", "diagonalUp" = self.sides >> 4).around(out, |out| {
            for (bit, side) in
                ["left", "right", "top", "bottom", "diagonal"].into_iter().enumerate()
            {
                match self.sides >> bit & 1 {
                    0 => tag!(side).empty(out),
                    _ => tag!(side, "style" = self.line)
                        .around(out, |out| self.colour.write(out, "color")),
                }
            }
        });
    }
}

impl Encode for CellAlignment {
    fn encode(&self, out: &mut Output) {
        tag!("alignment", "horizontal" = self.horizontal, "vertical" = self.vertical)
            .attr("textRotation", int(self.rotation))
            .attr("indent", int(self.indent))
            .attr(self.fitting.0, 1)
            .empty(out);
    }
}
