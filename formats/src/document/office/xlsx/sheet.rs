//! Worksheets (§18.3) and their comments (§18.7).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::opc::Relationship;
use super::super::package::{USUAL_PART_BYTES, tag};
use super::cells::{Band, SheetData};
use super::comment::Comment;
use super::drawing::{self, Anchored};
use super::formula::Scope;
use super::parts::{Kind, Parts, root};
use super::pivot::Pivot;
use super::reference::{Address, Area, LAST, Position};
use super::rules::{ConditionalFormat, Validation};
use super::strings::SharedStrings;
use super::styles::{CellColour, Styles};
use super::table::{AutoFilter, Table};
use super::view::{Printing, Protection, View};
use crate::parts::{Claim, Index, Number, Order, Phrase};
use crate::{Encode, Output};

/// What the sheets of a workbook share.
pub(super) struct Book<'a> {
    pub scope: Scope<'a>,
    pub styles: &'a Styles,
    pub strings: SharedStrings,
    /// The relationships that lead to the images that this sheet shows.
    pub media: &'a [Relationship],
    /// The pivot table that this sheet has, and the relationship that leads to its cache.
    pub pivot: Option<(&'a Pivot, Relationship)>,
}

#[derive(Generate)]
pub(super) struct Sheet {
    #[generate(chance = 0.15)]
    tab_colour: Option<CellColour>,
    dimension: Dimension,
    #[generate(chance = 0.4)]
    view: Option<View>,
    /// The height of a row and the width of a column that have none of their own (§18.3.1.81).
    #[generate(chance = 0.2)]
    default_sizes: Option<[Number<1, 80>; 2]>,
    #[generate(mean = 0.5)]
    columns: Vec<Columns>,
    data: SheetData,
    #[generate(chance = 0.1)]
    protection: Option<Protection>,
    #[generate(chance = 0.15)]
    filter: Option<(Area, AutoFilter)>,
    /// One that overlaps an earlier one is left out.
    #[generate(mean = 0.5)]
    merged: Vec<Area>,
    #[generate(lie)]
    merges_overlap: bool,
    merge_count: Claim,
    #[generate(mean = 0.4)]
    conditional_formats: Vec<ConditionalFormat>,
    #[generate(mean = 0.3)]
    validations: Vec<Validation>,
    validation_count: Claim,
    /// From a cell to one of a sheet, with a tip.
    #[generate(chance = 0.2)]
    link: Option<(Address, Index, Address, Phrase)>,
    #[generate(chance = 0.25)]
    printing: Option<Printing>,
    #[generate(chance = 0.25)]
    comment: Option<Comment>,
    #[generate(mean = 0.4)]
    drawings: Vec<Anchored>,
    #[generate(chance = 0.25)]
    table: Option<Table>,
    /// Of its elements.
    order: Order,
}

/// §18.3.1.35. Readers allocate by it.
#[derive(Generate)]
enum Dimension {
    Absent,
    #[generate(weight = 3)]
    Stated {
        columns: Claim,
        rows: Claim,
    },
    #[generate(extreme, weight = 2)]
    WholeSheet,
}

/// §18.3.1.13. They follow those before them.
#[derive(Generate)]
struct Columns {
    #[generate(range = 1..=3)]
    count: usize,
    first: Claim,
    last: Claim,
    format: Band,
}

impl Sheet {
    pub fn write(
        &self,
        out: &mut Output,
        links: &mut Vec<Relationship>,
        parts: &mut Parts,
        book: &mut Book<'_>,
    ) {
        let mut data = Output::new(out.room());
        data.reserve(USUAL_PART_BYTES);
        let mut last = self.data.write(&mut data, book);
        if let Some(table) = &self.table {
            let (first_row, id) = (last.row + 2, 1 + parts.count(Kind::Table));
            let end = table.write_rows(&mut data, first_row, id);
            last = Position { column: last.column.max(end.column), ..end };
            links
                .push(parts.add(Kind::Table, &mut |out, _, _| {
                    table.write(out, first_row, id, book.scope)
                }));
        }
        self.add_annotations(links, parts, book);
        let link = |kind| links.iter().find(|link| link.kind == kind).map(|link| &link.id);
        // In the order of the schema.
        let elements: [&dyn Fn(&mut Output); _] = [
            &|out| {
                self.tab_colour
                    .iter()
                    .for_each(|it| tag!("sheetPr").around(out, |out| it.write(out, "tabColor")))
            },
            &|out| self.dimension.write(out, last),
            &|out| self.view.iter().for_each(|view| view.encode(out)),
            &|out| self.write_default_sizes(out),
            &|out| self.write_columns(out, book.styles),
            &|out| tag!("sheetData").around(out, |out| out.put(&*data)),
            &|out| self.protection.iter().for_each(|protection| protection.encode(out)),
            &|out| self.filter.iter().for_each(|(area, filter)| filter.write(out, area.corners())),
            &|out| self.write_merged(out),
            &|out| {
                (1..).zip(&self.conditional_formats).for_each(|(at, it)| it.write(out, at, book))
            },
            &|out| self.write_validations(out, book.scope),
            &|out| self.write_link(out, book.scope),
            &|out| self.printing.iter().for_each(|printing| printing.encode(out)),
            &|out| link("drawing").iter().for_each(|id| tag!("drawing", "r:id" = id).empty(out)),
            &|out| {
                link("vmlDrawing")
                    .iter()
                    .for_each(|id| tag!("legacyDrawing", "r:id" = id).empty(out))
            },
            &|out| {
                link("table").iter().for_each(|id| {
                    tag!("tableParts", "count" = 1)
                        .around(out, |out| tag!("tablePart", "r:id" = id).empty(out));
                });
            },
        ];
        root("worksheet").around(out, |out| {
            let mut starts = Vec::with_capacity(elements.len());
            for element in elements {
                let start = out.len();
                element(out);
                starts.extend((out.len() > start).then_some(start));
            }
            self.order.rearrange(out, &starts);
        });
    }

    /// Adds the parts that lie over the cells.
    fn add_annotations(
        &self,
        links: &mut Vec<Relationship>,
        parts: &mut Parts,
        book: &mut Book<'_>,
    ) {
        if let Some(comment) = &self.comment {
            links.push(parts.add(Kind::Comments, &mut |out, _, _| comment.write_text(out)));
            links.push(parts.add(Kind::LegacyDrawing, &mut |out, _, _| comment.write_drawing(out)));
        }
        if let Some((pivot, cache)) = book.pivot.take() {
            links.push(parts.add(Kind::PivotTable, &mut |out, links, _| {
                links.push(cache.clone());
                pivot.write_table(out);
            }));
        }
        if !self.drawings.is_empty() || !book.media.is_empty() {
            links.push(parts.add(Kind::Drawing, &mut |out, links, parts| {
                drawing::write(out, links, parts, &self.drawings, book);
            }));
        }
    }

    fn write_default_sizes(&self, out: &mut Output) {
        if let Some([height, width]) = self.default_sizes.map(|sizes| sizes.map(int)) {
            tag!("sheetFormatPr", "defaultRowHeight" = height, "defaultColWidth" = width)
                .empty(out);
        }
    }

    fn write_columns(&self, out: &mut Output, styles: &Styles) {
        let mut done = 0;
        let columns = |out: &mut Output| {
            for Columns { count, first, last, format } in &self.columns {
                let range =
                    tag!("col", "min" = first.u32(done + 1), "max" = last.u32(done + count));
                let range = format.describe(range).attr("style", styles.cell_format(format.style));
                range.attr("width", int(format.size)).attr("customWidth", 1).empty(out);
                done += count;
            }
        };
        if !self.columns.is_empty() {
            tag!("cols").around(out, columns);
        }
    }

    fn write_merged(&self, out: &mut Output) {
        let mut kept = Vec::<&Area>::new();
        for area in &self.merged {
            if kept.iter().all(|earlier| !earlier.overlaps(*area)) {
                kept.push(area);
            }
        }
        if self.merges_overlap {
            kept.extend(&self.merged);
        }
        if !kept.is_empty() {
            tag!("mergeCells", "count" = self.merge_count.u32(kept.len())).around(out, |out| {
                kept.iter().for_each(|area| tag!("mergeCell", "ref" = area).empty(out))
            });
        }
    }

    fn write_validations(&self, out: &mut Output, scope: Scope<'_>) {
        if !self.validations.is_empty() {
            tag!("dataValidations", "count" = self.validation_count.u32(self.validations.len()))
                .around(out, |out| self.validations.iter().for_each(|it| it.write(out, scope)));
        }
    }

    fn write_link(&self, out: &mut Output, scope: Scope<'_>) {
        if let Some((from, sheet, to, tip)) = &self.link {
            let location = format!("{}!{to}", scope.sheet(*sheet));
            let link = tag!("hyperlink", "ref" = from, "location" = location, "tooltip" = tip);
            tag!("hyperlinks").around(out, |out| link.empty(out));
        }
    }
}

impl Dimension {
    fn write(&self, out: &mut Output, last: Position) {
        let last = match self {
            Self::Absent => return,
            Self::Stated { columns, rows } => {
                Position { column: columns.of(last.column, 33), row: rows.of(last.row, 33) }
            }
            Self::WholeSheet => LAST,
        };
        tag!("dimension", "ref" = format_args!("A1:{last}")).empty(out);
    }
}
