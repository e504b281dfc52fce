//! The main part's content, and the notes, comments and links that it gives rise to.

use super::super::content::{
    Block, Cell, Document, Inline, Merge, Note, Paragraph, Run, Table, Target, int,
};
use super::super::field::Field;
use super::super::opc::Relationship;
use super::super::package::tag;
use super::super::{AUTHOR, DATE};
use super::{Control, Docx};
use crate::document::excess::nest;
use crate::markup::writer::Tag;
use crate::parts::{Claim, Part};
use crate::{Encode, Output};

pub(super) struct Body<'a> {
    pub document: &'a Document<Docx>,
    pub images: usize,
    pub links: Vec<Relationship>,
    pub footnotes: Vec<u8>,
    pub endnotes: Vec<u8>,
    pub comments: Vec<u8>,
    bookmarks: usize,
    ids: usize,
}

impl<'a> Body<'a> {
    pub fn new(document: &'a Document<Docx>, images: usize) -> Self {
        let (footnotes, endnotes, comments) = Default::default();
        Self {
            document,
            images,
            links: Vec::new(),
            footnotes,
            endnotes,
            comments,
            bookmarks: 0,
            ids: 0,
        }
    }

    /// A number that nothing else in the document has.
    pub fn id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub fn block(&mut self, out: &mut Output, block: &Block<Docx>) {
        match block {
            Block::Paragraph(paragraph) => self.paragraph(out, paragraph),
            Block::Heading(level, run) => self
                .with(out, run, |out| tag!("w:outlineLvl", "w:val" = int(*level) - 1).empty(out)),
            Block::List { style, items } => {
                let list = style.of(self.document.lists.len(), 16) + 1;
                for (level, run) in items {
                    self.with(out, run, |out| {
                        tag!("w:numPr").around(out, |out| {
                            tag!("w:ilvl", "w:val" = int(*level)).empty(out);
                            tag!("w:numId", "w:val" = list).empty(out);
                        });
                    });
                }
            }
            Block::Table(table) => self.table(out, table),
            Block::Section(columns, run) => {
                self.with(out, run, |out| self.section(out, int(*columns)))
            }
            Block::Contents(run) => tag!("w:p").around(out, |out| {
                tag!("w:fldSimple", "w:instr" = "TOC \\o \"1-3\" \\h")
                    .around(out, |out| self.run(out, run));
            }),
            Block::Special(special) => self.special_block(out, special),
            Block::NestedTables(times) => {
                nest(out, *times, "<w:tbl><w:tr><w:tc>", "<w:p/></w:tc></w:tr></w:tbl>")
            }
            Block::Repeated(run, times) => {
                Part::Many(*times).write(out, |out| self.plain(out, run))
            }
        }
    }

    fn paragraph(&mut self, out: &mut Output, paragraph: &Paragraph<Docx>) {
        tag!("w:p").around(out, |out| {
            tag!("w:pPr").around(out, |out| {
                let style = paragraph.style.of(self.document.styles.len(), 16);
                tag!("w:pStyle", "w:val" = format!("s{style}")).empty(out);
                self.paragraph_properties(out, &paragraph.properties);
            });
            paragraph.content.iter().for_each(|inline| self.inline(out, inline));
        });
    }

    /// A paragraph of one run, with the properties that `properties` writes.
    fn with(&self, out: &mut Output, run: &Run, properties: impl FnOnce(&mut Output)) {
        tag!("w:p").around(out, |out| {
            tag!("w:pPr").around(out, properties);
            self.run(out, run);
        });
    }

    pub fn plain(&self, out: &mut Output, run: &Run) {
        tag!("w:p").around(out, |out| self.run(out, run));
    }

    /// §17.4.
    fn table(&mut self, out: &mut Output, table: &Table<Docx>) {
        tag!("w:tbl").around(out, |out| {
            tag!("w:tblPr")
                .around(out, |out| tag!("w:tblW", "w:w" = 0, "w:type" = "auto").empty(out));
            let column = tag!("w:gridCol", "w:w" = int(table.column_width));
            tag!("w:tblGrid")
                .around(out, |out| (0..table.columns()).for_each(|_| column.empty(out)));
            for row in &table.rows {
                tag!("w:tr").around(out, |out| {
                    tag!("w:trPr").around(out, |out| {
                        if let Some(height) = row.height {
                            tag!("w:trHeight", "w:val" = int(height)).empty(out);
                        }
                        tag!("w:tblHeader", "w:val" = row.is_header).empty(out);
                    });
                    row.cell_list
                        .write(out, |out| row.cells.iter().for_each(|cell| self.cell(out, cell)));
                });
            }
        });
    }

    fn cell(&mut self, out: &mut Output, cell: &Cell<Docx>) {
        tag!("w:tc").around(out, |out| {
            tag!("w:tcPr").around(out, |out| {
                match cell.merge {
                    Merge::Single => {}
                    Merge::Columns(count) => tag!("w:gridSpan", "w:val" = int(count)).empty(out),
                    Merge::StartsDownwards => tag!("w:vMerge", "w:val" = "restart").empty(out),
                    Merge::ContinuesFromAbove => tag!("w:vMerge").empty(out),
                }
                if let Some(border) = &cell.border {
                    tag!("w:tcBorders").around(out, |out| self.border(border).empty(out));
                }
                if let Some(colour) = cell.shading {
                    self.shading(colour).empty(out);
                }
            });
            cell.inside.iter().for_each(|block| self.block(out, block));
            tag!("w:p").around(out, |out| words(out, "w:t", &cell.last));
        });
    }

    fn inline(&mut self, out: &mut Output, inline: &Inline<Docx>) {
        match inline {
            Inline::Run(run) => self.run(out, run),
            Inline::Tab => mark(out, tag!("w:tab")),
            Inline::LineBreak => mark(out, tag!("w:br")),
            Inline::Link(target, run) => self.link(target).around(out, |out| self.run(out, run)),
            Inline::Bookmark { run, end } => {
                let id = self.id();
                tag!("w:bookmarkStart", "w:id" = id, "w:name" = format!("b{}", self.bookmarks))
                    .empty(out);
                self.bookmarks += 1;
                self.run(out, run);
                end.write(out, |out| tag!("w:bookmarkEnd", "w:id" = id).empty(out));
            }
            Inline::Field(field) => self.field(out, field),
            Inline::Note(note) => self.note(out, note),
            Inline::Comment { anchor, text, id } => self.comment(out, anchor, text, *id),
            Inline::Inserted(run, id) => {
                self.change("w:ins", *id).around(out, |out| self.run(out, run))
            }
            Inline::Deleted(run, id) => {
                self.change("w:del", *id).around(out, |out| words(out, "w:delText", &run.text))
            }
            Inline::Picture(picture, appearance) => self.picture(out, picture, appearance),
            Inline::TextBox(frame, run, appearance) => self.text_box(out, frame, run, appearance),
            Inline::Special(special) => self.special_inline(out, special),
            Inline::NestedSpans(times) => {
                nest(out, *times, "<w:sdt><w:sdtContent>", "</w:sdtContent></w:sdt>")
            }
            Inline::UnclosedSpans(depth) => depth.nest(out, "<w:dir>", ""),
        }
    }

    pub fn run(&self, out: &mut Output, run: &Run) {
        tag!("w:r").around(out, |out| {
            self.character_properties(out, &run.properties);
            tag!("w:t", "xml:space" = "preserve").text(out, &run.text);
        });
    }

    pub fn field(&self, out: &mut Output, field: &Field) {
        tag!("w:fldSimple", "w:instr" = field.instruction(self.bookmarks))
            .around(out, |out| words(out, "w:t", "1"));
    }

    fn link(&mut self, target: &Target) -> Tag {
        match target {
            Target::Bookmark(index) => {
                tag!("w:hyperlink", "w:anchor" = format!("b{}", index.of(self.bookmarks, 16)))
            }
            Target::Host(host) => {
                let (id, target) =
                    (format!("link{}", self.id()), format!("http://{host}.invalid/"));
                self.links.push(Relationship {
                    id: id.clone(),
                    kind: "hyperlink",
                    target,
                    is_external: true,
                });
                tag!("w:hyperlink", "r:id" = id)
            }
        }
    }

    /// §17.11.
    fn note(&mut self, out: &mut Output, note: &Note) {
        let (id, name) = (self.id() + 1, if note.is_endnote { "w:endnote" } else { "w:footnote" });
        let reference = |id| tag!(format!("{name}Reference"), "w:id" = id);
        mark(out, reference(note.id.u32(id) as i32));
        let xml = out.nested(|out| {
            tag!(name, "w:id" = id).around(out, |out| {
                tag!("w:p").around(out, |out| {
                    mark(
                        out,
                        if note.is_recursive {
                            reference(id as i32)
                        } else {
                            tag!(format!("{name}Ref"))
                        },
                    );
                    self.run(out, &note.text);
                });
            });
        });
        if note.is_endnote { &mut self.endnotes } else { &mut self.footnotes }.extend(xml);
    }

    /// §17.13.4.
    fn comment(&mut self, out: &mut Output, anchor: &Run, text: &str, claim: Claim) {
        let comment = self.change("w:comment", Claim::True);
        tag!("w:commentRangeStart", "w:id" = self.ids).empty(out);
        self.run(out, anchor);
        tag!("w:commentRangeEnd", "w:id" = self.ids).empty(out);
        mark(out, tag!("w:commentReference", "w:id" = claim.u32(self.ids) as i32));
        self.comments.extend(out.nested(|out| {
            comment.around(out, |out| tag!("w:p").around(out, |out| words(out, "w:t", text)))
        }));
    }

    /// An annotation with a new id (§17.13).
    fn change(&mut self, name: &str, id: Claim) -> Tag {
        tag!(name, "w:id" = id.u32(self.id()) as i32, "w:author" = AUTHOR, "w:date" = DATE)
    }

    fn special_block(&mut self, out: &mut Output, block: &super::Block) {
        match block {
            super::Block::Control(control, run) => control.around(out, |out| self.plain(out, run)),
            super::Block::Equation(math) => {
                tag!("w:p").around(out, |out| tag!("m:oMath").around(out, |out| math.encode(out)))
            }
            super::Block::Alternatives { is_known, choice, fallback } => {
                tag!("mc:AlternateContent").around(out, |out| {
                    tag!("mc:Choice", "Requires" = if *is_known { "wps" } else { "x" })
                        .around(out, |out| self.plain(out, choice));
                    tag!("mc:Fallback").around(out, |out| self.plain(out, fallback));
                })
            }
            super::Block::Framed { width, drop_lines, run } => self.with(out, run, |out| {
                let frame = tag!("w:framePr", "w:w" = int(*width), "w:wrap" = "around");
                frame
                    .opt("w:dropCap", drop_lines.map(|_| "drop"))
                    .opt("w:lines", drop_lines.map(int))
                    .empty(out);
            }),
        }
    }

    fn special_inline(&mut self, out: &mut Output, inline: &super::Inline) {
        use super::Inline as I;
        match inline {
            I::Control(control, run) => control.around(out, |out| self.run(out, run)),
            I::ComplexField { field, begin, separator, end } => {
                let char =
                    |out: &mut Output, kind| mark(out, tag!("w:fldChar", "w:fldCharType" = kind));
                begin.write(out, |out| char(out, "begin"));
                words(out, "w:instrText", &field.instruction(self.bookmarks));
                separator.write(out, |out| char(out, "separate"));
                words(out, "w:t", "1");
                end.write(out, |out| char(out, "end"));
            }
            I::Ruby(base, guide) => tag!("w:r").around(out, |out| {
                tag!("w:ruby").around(out, |out| {
                    tag!("w:rubyPr")
                        .around(out, |out| tag!("w:rubyAlign", "w:val" = "center").empty(out));
                    tag!("w:rt").around(out, |out| self.run(out, guide));
                    tag!("w:rubyBase").around(out, |out| self.run(out, base));
                });
            }),
            I::Symbol(code) => mark(
                out,
                tag!("w:sym", "w:font" = "Wingdings", "w:char" = format!("{:04X}", code.u32())),
            ),
            I::SoftHyphen => mark(out, tag!("w:softHyphen")),
            I::PageBreak => mark(out, tag!("w:br", "w:type" = "page")),
            I::SmartTag(name, run) => {
                tag!("w:smartTag", "w:uri" = "urn:tags.invalid", "w:element" = name)
                    .around(out, |out| self.run(out, run))
            }
            I::Moved(run) => {
                for name in ["w:moveFrom", "w:moveTo"] {
                    self.change(name, Claim::True).around(out, |out| self.run(out, run));
                }
            }
            I::Shape(shape) => {
                tag!("w:r").around(out, |out| tag!("w:pict").around(out, |out| shape.encode(out)))
            }
        }
    }
}

impl Control {
    fn around(&self, out: &mut Output, content: impl FnOnce(&mut Output)) {
        tag!("w:sdt").around(out, |out| {
            tag!("w:sdtPr").around(out, |out| match self {
                Self::Text => tag!("w:text").empty(out),
                Self::Date => tag!("w:date", "w:fullDate" = DATE)
                    .around(out, |out| tag!("w:dateFormat", "w:val" = "yyyy").empty(out)),
                Self::Checkbox(on) => tag!("w14:checkbox")
                    .around(out, |out| tag!("w14:checked", "w14:val" = u8::from(*on)).empty(out)),
                Self::List(items) => tag!("w:dropDownList").around(out, |out| {
                    items.iter().for_each(|item| {
                        tag!("w:listItem", "w:displayText" = item, "w:value" = item).empty(out)
                    });
                }),
            });
            tag!("w:sdtContent").around(out, content);
        });
    }
}

/// A run that holds one empty element.
fn mark(out: &mut Output, element: Tag) {
    tag!("w:r").around(out, |out| element.empty(out));
}

/// A run that holds text in an `element`.
fn words(out: &mut Output, element: &str, text: &str) {
    tag!("w:r").around(out, |out| tag!(element, "xml:space" = "preserve").text(out, text));
}
