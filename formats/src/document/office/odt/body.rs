//! The text, and the automatic styles and tracked changes that it gives rise to.

use super::super::content::{
    Block, Cell, Document, Inline, Merge, Note, Picture, Run, Table, Target, int,
};
use super::super::field::Field;
use super::super::package::tag;
use super::super::{AUTHOR, DATE};
use super::Odt;
use super::shapes::placed;
use super::styles::{number_format, points};
use crate::Output;
use crate::document::excess::nest;
use crate::markup::writer;
use crate::parts::{Claim, Part};

pub(super) struct Body<'a> {
    pub document: &'a Document<Odt>,
    pub automatic_styles: Vec<u8>,
    pub changes: Vec<u8>,
    /// The images' paths in the package.
    images: &'a [String],
    bookmarks: usize,
    ids: usize,
}

impl<'a> Body<'a> {
    pub fn new(document: &'a Document<Odt>, images: &'a [String]) -> Self {
        Self {
            document,
            automatic_styles: Vec::new(),
            changes: Vec::new(),
            images,
            bookmarks: 0,
            ids: 0,
        }
    }

    /// A number that nothing else in this file has.
    pub fn id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub fn block(&mut self, out: &mut Output, block: &Block<Odt>) {
        match block {
            Block::Paragraph(paragraph) => {
                let parent = format!("s{}", paragraph.style.of(self.document.styles.len(), 16));
                let style = self.automatic(out, "paragraph", Some(parent), |body, out| {
                    body.paragraph_properties(out, &paragraph.properties)
                });
                tag!("text:p", "text:style-name" = style).around(out, |out| {
                    paragraph.content.iter().for_each(|it| self.inline(out, it))
                });
            }
            Block::Heading(level, run) => tag!("text:h", "text:outline-level" = int(*level))
                .around(out, |out| self.run(out, run)),
            Block::List { style, items } => {
                let style = format!("l{}", style.of(self.document.lists.len(), 16));
                tag!("text:list", "text:style-name" = style).around(out, |out| {
                    items.iter().for_each(|(level, run)| self.list_item(out, level.u8(), run));
                });
            }
            Block::Table(table) => self.table(out, table),
            Block::Section(columns, run) => {
                let style = self.automatic(out, "section", None, |_, out| {
                    tag!("style:section-properties").around(out, |out| {
                        tag!("style:columns", "fo:column-count" = int(*columns)).empty(out)
                    });
                });
                tag!("text:section", "text:name" = &style, "text:style-name" = &style)
                    .around(out, |out| self.plain(out, run));
            }
            Block::Contents(run) => self.index(out, "text:table-of-content", run),
            Block::Special(special) => self.special_block(out, special),
            Block::NestedTables(times) => {
                let open = "<table:table><table:table-column/><table:table-row><table:table-cell>";
                nest(out, *times, open, "</table:table-cell></table:table-row></table:table>");
            }
            Block::Repeated(run, times) => {
                Part::Many(*times).write(out, |out| self.plain(out, run))
            }
        }
    }

    pub fn plain(&mut self, out: &mut Output, run: &Run) {
        tag!("text:p").around(out, |out| self.run(out, run));
    }

    /// A level is a list inside an item (§5.3).
    fn list_item(&mut self, out: &mut Output, level: u8, run: &Run) {
        tag!("text:list-item").around(out, |out| {
            out.put("<text:list><text:list-item>".repeat(level.into()));
            self.plain(out, run);
            out.put("</text:list-item></text:list>".repeat(level.into()));
        });
    }

    /// §8.
    fn index(&mut self, out: &mut Output, name: &str, run: &Run) {
        tag!(name, "text:name" = format!("index{}", self.id())).around(out, |out| {
            tag!(format!("{name}-source")).empty(out);
            tag!("text:index-body").around(out, |out| self.plain(out, run));
        });
    }

    /// §9.
    fn table(&mut self, out: &mut Output, table: &Table<Odt>) {
        let width = tag!(
            "style:table-column-properties",
            "style:column-width" = points(table.column_width)
        );
        let style = self.automatic(out, "table-column", None, |_, out| width.empty(out));
        tag!("table:table", "table:name" = &style).around(out, |out| {
            tag!(
                "table:table-column",
                "table:style-name" = style,
                "table:number-columns-repeated" = table.columns()
            )
            .empty(out);
            for (at, row) in table.rows.iter().enumerate() {
                let height = row.height.map(|height| {
                    tag!("style:table-row-properties", "style:min-row-height" = points(height))
                });
                let style = height.map(|height| {
                    self.automatic(out, "table-row", None, |_, out| height.empty(out))
                });
                let mut write = |out: &mut Output| {
                    tag!("table:table-row").opt("table:style-name", style.as_ref()).around(
                        out,
                        |out| {
                            row.cell_list.write(out, |out| {
                                row.cells.iter().for_each(|cell| self.cell(out, cell))
                            });
                        },
                    );
                };
                if row.is_header && at == 0 {
                    tag!("table:table-header-rows").around(out, write)
                } else {
                    write(out)
                }
            }
        });
    }

    fn cell(&mut self, out: &mut Output, cell: &Cell<Odt>) {
        let properties = tag!("style:table-cell-properties")
            .opt("fo:background-color", cell.shading.map(|colour| self.colour(colour)))
            .opt("fo:border", cell.border.as_ref().map(|border| self.border(border)));
        let style = self.automatic(out, "table-cell", None, |_, out| properties.empty(out));
        let start = match cell.merge {
            Merge::Single => tag!("table:table-cell"),
            Merge::Columns(count) => {
                tag!("table:table-cell", "table:number-columns-spanned" = int(count))
            }
            Merge::StartsDownwards => tag!("table:table-cell", "table:number-rows-spanned" = 2),
            Merge::ContinuesFromAbove => tag!("table:covered-table-cell"),
        };
        start.attr("table:style-name", style).around(out, |out| {
            cell.inside.iter().for_each(|block| self.block(out, block));
            tag!("text:p").text(out, &cell.last);
        });
        (1..cell.merge.columns()).for_each(|_| tag!("table:covered-table-cell").empty(out));
    }

    fn inline(&mut self, out: &mut Output, inline: &Inline<Odt>) {
        match inline {
            Inline::Run(run) => self.run(out, run),
            Inline::Tab => tag!("text:tab").empty(out),
            Inline::LineBreak => tag!("text:line-break").empty(out),
            Inline::Link(target, run) => {
                let href = match target {
                    Target::Host(host) => format!("http://{host}.invalid/"),
                    Target::Bookmark(index) => format!("#b{}", index.of(self.bookmarks, 16)),
                };
                tag!("text:a", "xlink:type" = "simple", "xlink:href" = href)
                    .around(out, |out| self.run(out, run));
            }
            Inline::Bookmark { run, end } => {
                let name = format!("b{}", self.bookmarks);
                self.bookmarks += 1;
                tag!("text:bookmark-start", "text:name" = &name).empty(out);
                self.run(out, run);
                end.write(out, |out| tag!("text:bookmark-end", "text:name" = name).empty(out));
            }
            Inline::Field(field) => self.field(out, field),
            Inline::Note(note) => self.note(out, note, note.is_recursive),
            Inline::Comment { anchor, text, id } => {
                let number = self.id();
                tag!("office:annotation", "office:name" = format!("c{number}")).around(
                    out,
                    |out| {
                        authorship(out);
                        tag!("text:p").text(out, text);
                    },
                );
                self.run(out, anchor);
                tag!("office:annotation-end", "office:name" = format!("c{}", id.u32(number)))
                    .empty(out);
            }
            Inline::Inserted(run, id) => {
                let id = self.change(out, "text:insertion", None, *id);
                tag!("text:change-start", "text:change-id" = &id).empty(out);
                self.run(out, run);
                tag!("text:change-end", "text:change-id" = id).empty(out);
            }
            Inline::Deleted(run, id) => {
                let id = self.change(out, "text:deletion", Some(run), *id);
                tag!("text:change", "text:change-id" = id).empty(out);
            }
            Inline::Picture(picture, ()) => self.picture(out, picture),
            Inline::TextBox(frame, run, ()) => placed("draw:frame", frame)
                .around(out, |out| tag!("draw:text-box").around(out, |out| self.plain(out, run))),
            Inline::Special(special) => self.special_inline(out, special),
            Inline::NestedSpans(times) => nest(out, *times, "<text:span>", "</text:span>"),
            Inline::UnclosedSpans(depth) => depth.nest(out, "<text:span>", ""),
        }
    }

    fn run(&mut self, out: &mut Output, run: &Run) {
        if run.properties.is_empty() {
            return writer::text(out, &run.text);
        }
        let style = self.automatic(out, "text", None, |body, out| {
            body.character_properties(out, &run.properties)
        });
        tag!("text:span", "text:style-name" = style).text(out, &run.text);
    }

    /// §7.
    pub fn field(&self, out: &mut Output, field: &Field) {
        let numbered = |name, &numbering| tag!(name, "style:num-format" = number_format(numbering));
        let field = match field {
            Field::Page(numbering) => numbered("text:page-number", numbering),
            Field::PageCount(numbering) => numbered("text:page-count", numbering),
            Field::Date(_) => tag!("text:date", "text:date-value" = DATE, "text:fixed" = true),
            Field::Title(_) => tag!("text:title"),
            Field::Sequence(numbering) => numbered("text:sequence", numbering)
                .attr("text:name", "Figure")
                .attr("text:formula", "ooow:Figure+1"),
            Field::Reference(index) => {
                tag!(
                    "text:bookmark-ref",
                    "text:reference-format" = "text",
                    "text:ref-name" = format!("b{}", index.of(self.bookmarks, 16))
                )
            }
            Field::Formula(calculation, _) => {
                tag!("text:expression", "text:formula" = format!("ooow:{calculation}+v"))
            }
            Field::Condition(left, comparison, right, [yes, no]) => {
                let comparison = match comparison.0 {
                    "=" => "==",
                    "<>" => "!=",
                    other => other,
                };
                tag!(
                    "text:conditional-text",
                    "text:condition" = format!("ooow:{}{comparison}{}", int(*left), int(*right)),
                    "text:string-value-if-true" = yes,
                    "text:string-value-if-false" = no,
                )
            }
        };
        field.text(out, "1");
    }

    /// §6.3.
    fn note(&mut self, out: &mut Output, note: &Note, holds_another: bool) {
        let class = if note.is_endnote { "endnote" } else { "footnote" };
        tag!(
            "text:note",
            "text:id" = format!("n{}", note.id.u32(self.id())),
            "text:note-class" = class
        )
        .around(out, |out| {
            tag!("text:note-citation").text(out, "1");
            tag!("text:note-body").around(out, |out| {
                tag!("text:p").around(out, |out| {
                    if holds_another {
                        self.note(out, note, false)
                    } else {
                        self.run(out, &note.text)
                    }
                });
            });
        });
    }

    /// Records a tracked change (§5.5), and returns the id by which the text refers to it.
    fn change(&mut self, out: &Output, kind: &str, deleted: Option<&Run>, claim: Claim) -> String {
        let id = self.id();
        let xml = out.nested(|out| {
            tag!("text:changed-region", "xml:id" = format!("t{id}"), "text:id" = format!("t{id}"))
                .around(out, |out| {
                    tag!(kind).around(out, |out| {
                        tag!("office:change-info").around(out, authorship);
                        if let Some(run) = deleted {
                            self.plain(out, run);
                        }
                    });
                });
        });
        self.changes.extend(xml);
        format!("t{}", claim.u32(id))
    }

    /// §10.4.
    pub fn picture(&mut self, out: &mut Output, picture: &Picture) {
        let Some(image) = picture.image(self.images.len()) else { return };
        let path = self.images.get(image).map_or("Pictures/missing.png", |path| path);
        let clip = picture.crop.map(|crop| {
            tag!(
                "style:graphic-properties",
                "fo:clip" = format!("rect(0pt, 0pt, 0pt, {})", points(crop))
            )
        });
        let style = clip.map(|clip| self.automatic(out, "graphic", None, |_, out| clip.empty(out)));
        placed("draw:frame", &picture.frame).opt("draw:style-name", style).around(out, |out| {
            tag!("draw:image", "xlink:type" = "simple", "xlink:href" = path).empty(out);
        });
    }

    fn special_block(&mut self, out: &mut Output, block: &super::Block) {
        match block {
            super::Block::RepeatedCells { rows, columns, value } => {
                repeated_cells(out, [*rows, *columns].map(int), int(*value))
            }
            super::Block::VastTable(sides) => repeated_cells(out, sides.map(|it| it.0.into()), 1),
            super::Block::AlphabeticalIndex(run) => self.index(out, "text:alphabetical-index", run),
            super::Block::HiddenSection { condition, run } => {
                let section = tag!(
                    "text:section",
                    "text:name" = format!("hidden{}", self.id()),
                    "text:display" = "condition"
                );
                section
                    .attr("text:condition", format!("ooow:v=={}", int(*condition)))
                    .around(out, |out| self.plain(out, run));
            }
            super::Block::NumberedParagraph(level, run) => {
                tag!(
                    "text:numbered-paragraph",
                    "text:list-id" = "numbered",
                    "text:style-name" = "l0",
                    "text:level" = int(*level)
                )
                .around(out, |out| self.plain(out, run));
            }
        }
    }

    fn special_inline(&mut self, out: &mut Output, inline: &super::Inline) {
        use super::Inline as I;
        match inline {
            I::Spaces(count) => tag!("text:s", "text:c" = int(*count)).empty(out),
            I::VastSpaces(count) => tag!("text:s", "text:c" = count.0).empty(out),
            I::Ruby(base, guide) => tag!("text:ruby").around(out, |out| {
                tag!("text:ruby-base").around(out, |out| self.run(out, base));
                tag!("text:ruby-text").text(out, guide);
            }),
            I::IndexMark(word) => {
                tag!("text:alphabetical-index-mark", "text:string-value" = word).empty(out)
            }
            I::Variable(value) => tag!(
                "text:variable-set",
                "text:name" = "v",
                "office:value-type" = "float",
                "office:value" = int(*value)
            )
            .text(out, "1"),
            I::SoftPageBreak => tag!("text:soft-page-break").empty(out),
            I::Shape(frame, shape) => shape.write(out, frame),
        }
    }
}

/// A table of one row and one cell, which stand for so many.
fn repeated_cells(out: &mut Output, [rows, columns]: [i64; 2], value: i64) {
    let repeated = |name| tag!(name, "table:number-columns-repeated" = columns);
    let cell = repeated("table:table-cell")
        .attr("office:value-type", "float")
        .attr("office:value", value)
        .attr("table:formula", "ooow:sum <A1:B2>");
    tag!("table:table").around(out, |out| {
        repeated("table:table-column").empty(out);
        tag!("table:table-row", "table:number-rows-repeated" = rows)
            .around(out, |out| cell.around(out, |out| tag!("text:p").text(out, "1")));
    });
}

fn authorship(out: &mut Output) {
    tag!("dc:creator").text(out, AUTHOR);
    tag!("dc:date").text(out, DATE);
}
