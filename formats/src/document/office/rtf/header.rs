//! The file's frame: its tables, its page, and the formatting that both they and the body use.

use super::super::AUTHOR;
use super::super::content::{Picture, int};
use super::super::formatting::{
    Alignment, Border, CharacterProperty, Line, Numbering, ParagraphProperty,
};
use super::body::Body;
use super::text::group;
use super::{Charset, Rtf, ShapeInstructions};
use crate::parts::Index;
use crate::{Encode, Output};

impl Encode for Rtf {
    fn encode(&self, out: &mut Output) {
        let images = self.document.images.encode(out);
        let mut body = Body::new(self, &images);
        let start = out.len();
        self.ending.write(out, |out| {
            out.put("{\\rtf1");
            self.header_slip.write(out, |out| self.header(out, &body));
            self.body_slip.write(out, |out| {
                self.page(out, &body);
                (0..images.len()).for_each(|image| {
                    body.picture(out, &Picture::of(image), &ShapeInstructions::default())
                });
                self.document.body.iter().for_each(|block| body.block(out, block));
            });
            self.closing_brace.write(out, |out| out.put("}"));
        });
        self.unfinished.inspect(|end| end.cut(out, start));
    }
}

impl Rtf {
    fn header(&self, out: &mut Output, body: &Body<'_>) {
        match self.charset {
            Charset::Ansi(page) => write!(out, "\\ansi\\ansicpg{page}"),
            Charset::UnknownCodePage(page) => write!(out, "\\ansi\\ansicpg{}", int(page)),
            Charset::Mac => out.put("\\mac"),
            Charset::Pc => out.put("\\pc"),
            Charset::PcA => out.put("\\pca"),
        }
        writeln!(
            out,
            "\\deff0\\uc{}",
            self.escapes.stated_len.u32(self.escapes.fallback_len) as i32
        );
        let table =
            |start, entries: &dyn Fn(&mut Output)| out.nested(|out| group(out, start, entries));
        let mut tables = vec![
            table("\\fonttbl", &|out| self.fonts(out)),
            table("\\colortbl;", &|out| {
                self.document.colours.iter().for_each(|[red, green, blue]| {
                    write!(out, "\\red{red}\\green{green}\\blue{blue};")
                });
            }),
            table("\\stylesheet", &|out| self.styles(out, body)),
            table("\\*\\listtable", &|out| self.lists(out)),
            table("\\*\\listoverridetable", &|out| {
                (1..=self.document.lists.len()).for_each(|id| {
                    write!(out, "{{\\listoverride\\listid{id}\\listoverridecount0\\ls{id}}}")
                });
            }),
            table("\\*\\revtbl", &|out| write!(out, "{{Unknown;}}{{{AUTHOR};}}")),
            table("\\info", &|out| {
                group(out, "\\title ", |out| self.escapes.write(out, &self.document.title));
                write!(out, "{{\\author {AUTHOR}}}{{\\creatim\\yr2001\\mo2\\dy3\\hr4\\min5}}");
            }),
        ];
        self.order.apply(&mut tables);
        out.put(tables.join(&b'\n'));
    }

    fn fonts(&self, out: &mut Output) {
        for (at, font) in self.document.fonts.iter().enumerate() {
            write!(out, "{{\\f{at}\\f{}\\fcharset{} {};}}", font.family, font.charset, font.name);
        }
    }

    fn styles(&self, out: &mut Output, body: &Body<'_>) {
        let styles = &self.document.styles;
        for (at, style) in styles.iter().enumerate() {
            write!(out, "{{\\s{at}");
            body.paragraph_properties(out, &style.paragraph);
            body.character_properties(out, &style.character);
            if let Some(parent) = style.parent(at, styles.len()) {
                write!(out, "\\sbasedon{parent}");
            }
            write!(out, "\\snext{} Style {at};}}", index(style.next, styles.len()));
        }
    }

    fn lists(&self, out: &mut Output) {
        for (id, list) in (1..).zip(&self.document.lists) {
            write!(out, "{{\\list\\listtemplateid{id}");
            for (depth, level) in list.levels.iter().enumerate() {
                let format = match level.numbering {
                    Numbering::Decimal => 0,
                    Numbering::UpperRoman => 1,
                    Numbering::LowerRoman => 2,
                    Numbering::UpperLetter => 3,
                    Numbering::LowerLetter => 4,
                    Numbering::Bullet => 23,
                };
                write!(out, "{{\\listlevel\\levelnfc{format}\\levelstartat{}", int(level.start));
                // The label starts with its length, and a character below 9 stands for a level's number.
                match level.numbering {
                    Numbering::Bullet => out.put("{\\leveltext\\'01\\'95;}{\\levelnumbers;}"),
                    _ => write!(
                        out,
                        "{{\\leveltext\\'02\\'{:02x}.;}}{{\\levelnumbers\\'01;}}",
                        level.shown.of(depth + 1, 8)
                    ),
                }
                write!(out, "\\fi-360\\li{}}}", 720 * (depth + 1));
            }
            write!(out, "\\listid{id}}}");
        }
    }

    fn page(&self, out: &mut Output, body: &Body<'_>) {
        let page = &self.document.page;
        write!(out, "\n\\paperw{}\\paperh{}", int(page.width), int(page.height));
        ["l", "r", "t", "b"]
            .iter()
            .for_each(|side| write!(out, "\\marg{side}{}", int(page.margin)));
        write!(out, "\\fet2\\sectd\\linemod{}", u8::from(page.numbers_lines));
        page.border.iter().for_each(|border| body.border(out, "\\pgbrdrt", border));
        if let Some(run) = &self.document.header {
            group(out, "\\header\\pard", |out| body.run(out, run));
        }
        if let Some(field) = &self.document.footer {
            group(out, "\\footer\\pard", |out| body.field(out, field));
        }
    }
}

/// An index into a table of `len` entries, as a parameter.
pub(super) fn index(index: Index, len: usize) -> i64 {
    (index.of(len, 32) as i32).into()
}

impl Body<'_> {
    pub fn character_properties(&self, out: &mut Output, properties: &[CharacterProperty]) {
        use CharacterProperty as P;
        for property in properties {
            match property {
                P::Bold => out.put("\\b"),
                P::Italic => out.put("\\i"),
                P::Underline(Line::Single) => out.put("\\ul"),
                P::Underline(Line::Double) => out.put("\\uldb"),
                P::Underline(Line::Dotted) => out.put("\\uld"),
                P::Underline(Line::Dashed) => out.put("\\uldash"),
                P::Strike => out.put("\\strike"),
                P::SmallCaps => out.put("\\scaps"),
                P::Hidden => out.put("\\v"),
                P::Outline => out.put("\\outl"),
                P::Superscript => out.put("\\super"),
                P::Subscript => out.put("\\sub"),
                P::HalfPoints(size) => write!(out, "\\fs{}", int(*size)),
                P::Colour(colour) => write!(out, "\\cf{}", self.colour(*colour)),
                P::Background(colour) => write!(out, "\\cb{0}\\highlight{0}", self.colour(*colour)),
                P::Font(font) => write!(out, "\\f{}", index(*font, self.rtf.document.fonts.len())),
                P::Spacing(twips) => {
                    write!(out, "\\expnd{}\\expndtw{}", int(*twips) / 5, int(*twips))
                }
                P::WidthPercent(percent) => write!(out, "\\charscalex{}", int(*percent)),
                P::Language((_, number)) => write!(out, "\\lang{number}"),
            }
        }
    }

    pub fn paragraph_properties(&self, out: &mut Output, properties: &[ParagraphProperty]) {
        use ParagraphProperty as P;
        let word = |alignment: Alignment, words: [&'static str; 4]| words[alignment as usize];
        for property in properties {
            match property {
                P::Align(alignment) => out.put(word(*alignment, ["\\ql", "\\qc", "\\qr", "\\qj"])),
                P::Indent { left, first_line } => {
                    write!(out, "\\li{}\\fi{}", int(*left), int(*first_line))
                }
                P::Space { before, after } => {
                    write!(out, "\\sb{}\\sa{}", int(*before), int(*after))
                }
                P::LinePercent(percent) => write!(out, "\\sl{}\\slmult1", int(*percent) * 12 / 5),
                P::KeepWithNext => out.put("\\keepn"),
                P::PageBreakBefore => out.put("\\pagebb"),
                P::RightToLeft => out.put("\\rtlpar"),
                P::Border(border) => self.border(out, "\\box", border),
                P::Shading(colour) => write!(out, "\\cbpat{}", self.colour(*colour)),
                P::TabStop(at, alignment) => write!(
                    out,
                    "{}\\tx{}",
                    word(*alignment, ["", "\\tqc", "\\tqr", "\\tqdec"]),
                    int(*at)
                ),
            }
        }
    }

    pub fn border(&self, out: &mut Output, side: &str, border: &Border) {
        let line = ["s", "db", "dot", "dash"][border.line as usize];
        write!(
            out,
            "{side}\\brdr{line}\\brdrw{}\\brdrcf{}",
            int(border.width),
            self.colour(border.colour)
        );
    }

    /// The table's first entry is the automatic colour.
    pub fn colour(&self, colour: Index) -> i64 {
        index(colour, self.rtf.document.colours.len()) + 1
    }
}
