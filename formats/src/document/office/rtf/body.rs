//! The document's text.

use super::super::AUTHOR;
use super::super::content::{
    Block, Image, Inline, Merge, Note, Picture, Row, Run, Table, Target, int,
};
use super::super::field::Field;
use super::header::index;
use super::shape::{PICTURE_FRAME, ShapeInstructions, TEXT_BOX, property};
use super::text::group;
use super::{Bytes, Rtf};
use crate::Output;
use crate::document::excess::nest;
use crate::parts::{Claim, Fill, Part, Put};

/// RTF has no table of images, so each picture holds its own copy. Without a limit, files would grow
/// with the square of the size.
const MAX_PICTURES: usize = 4;

pub(super) struct Body<'a> {
    pub rtf: &'a Rtf,
    images: &'a [Image],
    bookmarks: usize,
    comments: usize,
    pictures: usize,
    /// The tables around this point.
    tables: usize,
}

impl<'a> Body<'a> {
    pub fn new(rtf: &'a Rtf, images: &'a [Image]) -> Self {
        Self { rtf, images, bookmarks: 0, comments: 0, pictures: 0, tables: 0 }
    }

    pub fn block(&mut self, out: &mut Output, block: &Block<Rtf>) {
        match block {
            Block::Paragraph(paragraph) => {
                self.start_paragraph(out);
                write!(out, "\\s{}", index(paragraph.style, self.rtf.document.styles.len()));
                self.paragraph_properties(out, &paragraph.properties);
                out.put(" ");
                paragraph.content.iter().for_each(|inline| self.inline(out, inline));
                out.put("\\par");
            }
            Block::Heading(level, run) => {
                self.with(out, &format!("\\outlinelevel{}", int(*level) - 1), run)
            }
            Block::List { style, items } => {
                let list = index(*style, self.rtf.document.lists.len()) + 1;
                for (level, run) in items {
                    self.with(
                        out,
                        &format!("\\ls{list}\\ilvl{}{{\\listtext 1.\\tab}}", int(*level)),
                        run,
                    );
                }
            }
            Block::Table(table) => table.rows.iter().for_each(|row| self.row(out, table, row)),
            // A section cannot end inside a cell.
            Block::Section(_, run) if self.tables > 0 => self.with(out, "", run),
            Block::Section(columns, run) => {
                write!(out, "\\sect\\sectd\\sbknone\\cols{}", int(*columns));
                self.with(out, "", run);
            }
            Block::Contents(run) => {
                self.start_paragraph(out);
                self.field_with(out, "TOC \\o \"1-3\" \\h", |out| self.run(out, run));
                out.put("\\par");
            }
            Block::Special(special) => self.special_block(out, special),
            Block::NestedTables(times) => {
                for level in (2..times.fitting(out, 80)).rev() {
                    write!(
                        out,
                        "\\pard\\intbl\\itap{level} \\nestcell{{\\*\\nesttableprops\\trowd\\cellx99\\nestrow}}"
                    );
                }
                out.put("\\pard\\intbl\\cell\\trowd\\cellx99\\row");
            }
            Block::Repeated(run, times) => {
                Part::Many(*times).write(out, |out| self.with(out, "", run))
            }
        }
    }

    fn start_paragraph(&self, out: &mut Output) {
        out.put("\n\\pard\\plain");
        if self.tables > 0 {
            write!(out, "\\intbl\\itap{}", self.tables);
        }
    }

    /// A paragraph of one run, with the control words `properties`.
    fn with(&self, out: &mut Output, properties: &str, run: &Run) {
        self.start_paragraph(out);
        out.put(properties);
        self.run(out, run);
        out.put("\\par");
    }

    /// There is no table, only rows. One inside a cell has its definition after its cells.
    fn row(&mut self, out: &mut Output, table: &Table<Rtf>, row: &Row<Rtf>) {
        let is_nested = self.tables > 0;
        if !is_nested {
            self.define_row(out, table, row);
        }
        self.tables += 1;
        row.cell_list.write(out, |out| {
            for cell in &row.cells {
                cell.inside.iter().for_each(|block| self.block(out, block));
                self.start_paragraph(out);
                write!(out, " {}\\{}", cell.last, if is_nested { "nestcell" } else { "cell" });
            }
        });
        self.tables -= 1;
        if is_nested {
            group(out, "\\*\\nesttableprops", |out| {
                self.define_row(out, table, row);
                out.put("\\nestrow");
            });
        } else {
            out.put("\\row");
        }
    }

    fn define_row(&self, out: &mut Output, table: &Table<Rtf>, row: &Row<Rtf>) {
        out.put(if row.is_header { "\n\\trowd\\trhdr" } else { "\n\\trowd" });
        if let Some(height) = row.height {
            write!(out, "\\trrh{}", int(height));
        }
        let mut right = 0i64;
        for cell in
            row.cells.iter().cycle().take(table.columns.of(row.cells.len() as u64, 10) as usize)
        {
            let mut columns = 1;
            match cell.merge {
                Merge::Single => {}
                Merge::Columns(count) => columns = int(count),
                Merge::StartsDownwards => out.put("\\clvmgf"),
                Merge::ContinuesFromAbove => out.put("\\clvmrg"),
            }
            cell.border.iter().for_each(|border| self.border(out, "\\clbrdrt", border));
            if let Some(colour) = cell.shading {
                write!(out, "\\clcbpat{}", self.colour(colour));
            }
            right = right.wrapping_add(columns.wrapping_mul(int(table.column_width)));
            write!(out, "\\cellx{right}");
        }
    }

    fn inline(&mut self, out: &mut Output, inline: &Inline<Rtf>) {
        // The revision table's second entry is the author.
        let author = |claim: &Claim| claim.u32(1) as i32;
        match inline {
            Inline::Run(run) => self.run(out, run),
            Inline::Tab => out.put("\\tab "),
            Inline::LineBreak => out.put("\\line "),
            Inline::Link(target, run) => {
                let instruction = match target {
                    Target::Host(host) => format!("HYPERLINK \"http://{host}.invalid/\""),
                    Target::Bookmark(index) => {
                        format!("HYPERLINK \\l \"b{}\"", index.of(self.bookmarks, 16))
                    }
                };
                self.field_with(out, &instruction, |out| self.run(out, run));
            }
            Inline::Bookmark { run, end } => {
                write!(out, "{{\\*\\bkmkstart b{}}}", self.bookmarks);
                self.run(out, run);
                end.write(out, |out| write!(out, "{{\\*\\bkmkend b{}}}", self.bookmarks));
                self.bookmarks += 1;
            }
            Inline::Field(field) => self.field(out, field),
            Inline::Note(note) => self.note(out, note, note.is_recursive),
            Inline::Comment { anchor, text, id } => {
                self.comments += 1;
                write!(out, "{{\\*\\atrfstart {}}}", self.comments);
                self.run(out, anchor);
                write!(out, "{{\\*\\atrfend {}}}{{\\*\\atnauthor {AUTHOR}}}\\chatn", self.comments);
                let start =
                    format!("\\*\\annotation{{\\*\\atnref {}}}", id.u32(self.comments) as i32);
                group(out, &start, |out| self.rtf.escapes.write(out, text));
            }
            Inline::Inserted(run, id) => {
                group(out, &format!("\\revised\\revauth{}", author(id)), |out| self.run(out, run))
            }
            Inline::Deleted(run, id) => {
                group(out, &format!("\\deleted\\revauthdel{}", author(id)), |out| {
                    self.run(out, run)
                })
            }
            Inline::Picture(picture, instructions) => self.picture(out, picture, instructions),
            Inline::TextBox(frame, run, instructions) => {
                instructions.write(out, frame, TEXT_BOX, |out| {
                    group(out, "\\shptxt\\pard", |out| self.run(out, run))
                })
            }
            Inline::Special(special) => self.special_inline(out, special),
            Inline::NestedSpans(times) => nest(out, *times, "{\\b", "}"),
            Inline::UnclosedSpans(depth) => depth.nest(out, "{", ""),
        }
    }

    pub fn run(&self, out: &mut Output, run: &Run) {
        group(out, "", |out| {
            self.character_properties(out, &run.properties);
            out.put(if run.properties.is_empty() { "" } else { " " });
            self.rtf.escapes.write(out, &run.text);
        });
    }

    pub fn field(&self, out: &mut Output, field: &Field) {
        self.field_with(out, &field.instruction(self.bookmarks), |out| out.put("1"));
    }

    fn field_with(&self, out: &mut Output, instruction: &str, result: impl FnOnce(&mut Output)) {
        group(out, "\\field", |out| {
            group(out, "\\*\\fldinst ", |out| self.rtf.escapes.write(out, instruction));
            group(out, "\\fldrslt ", result);
        });
    }

    fn note(&self, out: &mut Output, note: &Note, holds_another: bool) {
        write!(out, "{{\\super\\chftn}}\\ftnstart{}", note.id.u32(1) as i32);
        group(
            out,
            if note.is_endnote { "\\footnote\\ftnalt\\pard" } else { "\\footnote\\pard" },
            |out| {
                if holds_another { self.note(out, note, false) } else { self.run(out, &note.text) }
            },
        );
    }

    pub fn picture(
        &mut self,
        out: &mut Output,
        picture: &Picture,
        instructions: &ShapeInstructions,
    ) {
        let image = picture.image(self.images.len()).filter(|_| self.pictures < MAX_PICTURES);
        let Some(image) = image else { return };
        self.pictures += 1;
        let (kind, bytes) =
            self.images.get(image).map_or(("png", &[][..]), |image| (image.kind, &image.bytes));
        let [width, height] = picture.frame.size();
        let pict = |out: &mut Output| {
            write!(
                out,
                "{{\\pict\\{kind}blip\\picw{}\\pich{}\\picwgoal{width}\\pichgoal{height}",
                width / 15,
                height / 15
            );
            if let Some(twips) = picture.crop {
                write!(out, "\\piccropl{}", int(twips));
            }
            self.rtf.pictures.write(out, bytes);
            out.put("}");
        };
        match picture.frame.floats_at {
            None => pict(out),
            Some(_) => instructions
                .write(out, &picture.frame, PICTURE_FRAME, |out| property(out, "pib", pict)),
        }
    }

    fn special_block(&self, out: &mut Output, block: &super::Block) {
        match block {
            super::Block::OldListItem { start, run } => {
                let numbering = format!(
                    "{{\\pntext 1.\\tab}}{{\\*\\pn\\pnlvlbody\\pndec\\pnstart{}{{\\pntxta .}}}}",
                    int(*start)
                );
                self.with(out, &numbering, run);
            }
            super::Block::Positioned { at: [x, y], width, run } => {
                self.with(
                    out,
                    &format!(
                        "\\phmrg\\pvmrg\\posx{}\\posy{}\\absw{}",
                        int(*x),
                        int(*y),
                        int(*width)
                    ),
                    run,
                );
            }
            super::Block::Polyline { count, points } => {
                write!(
                    out,
                    "{{\\*\\do\\dobxmargin\\dobypara\\dppolyline\\dppolycount{}",
                    count.u32(points.len()) as i32
                );
                points.iter().for_each(|&[x, y]| write!(out, "\\dpptx{}\\dppty{}", int(x), int(y)));
                out.put("\\dpx0\\dpy0\\dpxsize2000\\dpysize2000}");
            }
        }
    }

    fn special_inline(&self, out: &mut Output, inline: &super::Inline) {
        use super::Inline as I;
        match inline {
            I::Symbol(word) => write!(out, "\\{word}"),
            I::CodePageText(bytes) => bytes.iter().for_each(|byte| write!(out, "\\'{byte:02x}")),
            I::Alternatives(old, new) => {
                group(out, &format!("\\upr{{{old}}}"), |out| {
                    group(out, "\\*\\ud ", |out| self.rtf.escapes.write(out, new))
                });
            }
            I::Ignorable(name, bytes, data) => {
                group(out, &format!("\\*\\qq{name} "), |out| bytes.write(out, &data.bytes()))
            }
            I::IndexEntry(word) => write!(out, "{{\\xe\\v {word}}}"),
            I::Checkbox(state) => {
                let form = format!(
                    "{{\\*\\formfield{{\\fftype1\\ffres{}{{\\*\\ffname box}}}}}}",
                    int(*state)
                );
                write!(out, "{{\\field{{\\*\\fldinst FORMCHECKBOX {form}}}{{\\fldrslt}}}}");
            }
            I::Object { name_len, data_len, data, bytes } => {
                let object = ole_object(*name_len, *data_len, &data.bytes());
                group(out, "\\object\\objemb\\objw500\\objh500{\\*\\objclass Unknown}", |out| {
                    group(out, "\\*\\objdata ", |out| {
                        bytes.unwrap_or(Bytes::Hex).write(out, &object)
                    });
                    out.put("{\\result object}");
                });
            }
            I::Metafile(file) => {
                group(
                    out,
                    "\\pict\\wmetafile8\\picw100\\pich100\\picwgoal500\\pichgoal500",
                    |out| Bytes::Hex.write(out, &file.bytes()),
                );
            }
            I::Shape(frame, kind, instructions) => {
                instructions.write(out, frame, int(*kind), |_| {})
            }
            I::Bitmap { size, row_len } => {
                let row_len = (row_len.u32(2) as i32).into();
                bitmap(out, size.map(int), row_len, 2 * size[1].usual() as usize);
            }
            I::VastBitmap(sides) => {
                let row_len = 2 * sides[0].0.div_ceil(16);
                bitmap(out, sides.map(|side| side.0.into()), row_len.into(), 2);
            }
            I::NestedGroups(depth) => depth.nest(out, "{", "}"),
            I::UnknownWord(word, parameter) => write!(out, "\\{word}{} ", int(*parameter)),
            I::EndlessWord { is_parameter, len } => {
                let tail = if *is_parameter { "9" } else { "s" }.repeat(len.fitting(out, 1));
                write!(out, "\\fs{tail} ");
            }
            I::StrayBrace { opens } => out.put(if *opens { "{" } else { "}" }),
        }
    }
}

/// One bit a pixel, and `row_len` bytes a row.
fn bitmap(out: &mut Output, [width, height]: [i64; 2], row_len: i64, data_len: usize) {
    group(out, "\\pict\\wbitmap0", |out| {
        write!(
            out,
            "\\picw{width}\\pich{height}\\wbmbitspixel1\\wbmplanes1\\wbmwidthbytes{row_len}"
        );
        Bytes::Hex.write(out, &Fill::Solid(0xaa).bytes(data_len));
    });
}

/// An embedded object of OLE 1.0 ([MS-OLEDS] §2.2.5), of a class that nothing serves.
fn ole_object(name_len: Claim, data_len: Claim, data: &[u8]) -> Vec<u8> {
    const CLASS: &[u8] = b"Unknown\0";
    let mut object = Vec::new();
    [0x501, 2, name_len.u32(CLASS.len())].into_iter().for_each(|field| object.le32(field));
    object.extend(CLASS);
    [0, 0, data_len.u32(data.len())].into_iter().for_each(|field| object.le32(field));
    object.extend(data);
    object
}
