//! Rows and cells (§18.3.1).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::package::tag;
use super::formula::{Constant, ErrorValue, Formula, Numeral};
use super::reference::{LAST, Position};
use super::sheet::Book;
use super::strings::RichText;
use crate::document::excess::{Vastness, enumerate};
use crate::markup::writer::Tag;
use crate::parts::{Claim, Index, Number, Order, Times, Wrong, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct SheetData {
    /// With a lower weight, tuning would fill a large file with the chunks of its images.
    #[generate(len = 1.., weight = 150)]
    rows: Vec<Row>,
    order: Order,
    /// Rows and cells need not say where they are, if none is left out.
    #[generate(chance = 0.1)]
    has_no_addresses: bool,
    #[generate(extreme, weight = 2)]
    excess: Option<Excess>,
}

/// What follows the rows.
#[derive(Generate)]
enum Excess {
    LastCell,
    Rows(Times),
    /// Each is worked out from the one below it, so that a reader recurses through them all.
    Chain(Times),
}

#[derive(Generate)]
struct Row {
    #[generate(chance = 0.15)]
    follows_gap: bool,
    #[generate(chance = 0.2)]
    format: Option<Band>,
    #[generate(len = 1..=4)]
    cells: Vec<Cell>,
    #[generate(lie, weight = 0.5)]
    fault: Option<RowFault>,
}

#[derive(Clone, Copy, Generate)]
enum RowFault {
    Number(Wrong),
    Span(Wrong),
    /// Of its last cell.
    Column(Wrong),
    CellRow(Wrong),
}

/// How a row or a column looks.
#[derive(Generate)]
pub(super) struct Band {
    /// In points for a row, and in characters for a column.
    pub size: Number<1, 80>,
    pub style: Index,
    outline_level: Number<0, 7>,
    #[generate(chance = 0.2)]
    is_hidden: bool,
}

#[derive(Generate)]
struct Cell {
    #[generate(chance = 0.6)]
    style: Option<Index>,
    content: CellContent,
    #[generate(lie, weight = 0.3)]
    false_type: Option<CellType>,
}

#[derive(Generate)]
enum CellContent {
    #[generate(weight = 0.5)]
    Blank,
    #[generate(weight = 3)]
    Number(Numeral),
    Logical(bool),
    Error(ErrorValue),
    Date(IsoDate),
    #[generate(weight = 2)]
    Shared(RichText, Claim),
    /// A shared string that an earlier cell has too.
    SharedAgain(Index),
    Inline(RichText),
    /// With the value that it last had.
    #[generate(weight = 4)]
    Formula(FormulaKind, Box<Formula>, Option<Constant>),
    #[generate(lie, weight = 0.3)]
    Circular,
}

/// §18.18.6.
#[derive(Clone, Copy, Generate)]
enum FormulaKind {
    #[generate(weight = 4)]
    Normal,
    Array,
    /// The next cell has it too, and names it by its number.
    Shared(Claim),
    #[generate(extreme, weight = 0.3)]
    VastArray(Vastness),
}

words! {
    CellType = "s n b e d str inlineStr x";
    IsoDate = "2001-02-03 2001-02-03T04:05:06 1900-03-01T00:00:00Z 9999-12-31T23:59:59.999 04:05:06";
}

impl Band {
    /// Adds the attributes that a row and a column have in common.
    pub fn describe(&self, tag: Tag) -> Tag {
        tag.attr("outlineLevel", int(self.outline_level)).opt("hidden", self.is_hidden.then_some(1))
    }
}

impl SheetData {
    /// Writes the rows, and gives the last column and the last row that they have.
    pub fn write(&self, out: &mut Output, book: &mut Book<'_>) -> Position {
        let (mut last, mut starts) = (Position { column: 1, row: 0 }, Vec::new());
        let mut writer =
            CellWriter { book, has_addresses: !self.has_no_addresses, shared_formulas: 0 };
        for row in &self.rows {
            starts.push(out.len());
            last.row += 1 + u64::from(row.follows_gap && writer.has_addresses);
            last.column = last.column.max(writer.row(out, row, last.row));
        }
        self.order.rearrange(out, &starts);
        self.excess.as_ref().map_or(last, |excess| excess.write(out, last))
    }
}

impl Excess {
    fn write(&self, out: &mut Output, last: Position) -> Position {
        let first = last.row + 1;
        let end = |out: &Output, times: Times| first + times.fitting(out, 64) as u64;
        match *self {
            Self::Rows(times) => {
                let end = end(out, times);
                enumerate(
                    out,
                    first..end,
                    &["<row r=\"", "\"><c r=\"A", "\"><v>", "</v></c></row>"],
                );
                Position { row: end - 1, ..last }
            }
            Self::Chain(times) => {
                // Each step ends a formula with the number of the row that it then begins.
                let step = ["A", "+1</f></c></row><row r=\"", "\"><c r=\"A", "\"><f>"];
                let end = end(out, times);
                write!(out, "<row r=\"{first}\"><c r=\"A{first}\"><f>");
                enumerate(out, first + 1..end + 1, &step);
                out.put("1</f></c></row>");
                Position { row: end, ..last }
            }
            Self::LastCell => {
                write!(out, "<row r=\"{}\"><c r=\"{LAST}\"><v>1</v></c></row>", LAST.row);
                LAST
            }
        }
    }
}

struct CellWriter<'a, 'b> {
    book: &'a mut Book<'b>,
    has_addresses: bool,
    shared_formulas: usize,
}

impl CellWriter<'_, '_> {
    /// Gives the last column.
    fn row(&mut self, out: &mut Output, row: &Row, number: u64) -> u64 {
        let columns: u64 = row.cells.iter().map(Cell::width).sum();
        let [mut stated, mut span, mut last_column, mut last_row] = [Claim::True; 4];
        match row.fault {
            None => {}
            Some(RowFault::Number(wrong)) => stated = wrong.claim(),
            Some(RowFault::Span(wrong)) => span = wrong.claim(),
            Some(RowFault::Column(wrong)) => last_column = wrong.claim(),
            Some(RowFault::CellRow(wrong)) => last_row = wrong.claim(),
        }
        let mut start = tag!("row", "spans" = format_args!("1:{}", span.of(columns, 33)))
            .opt("r", self.has_addresses.then(|| stated.of(number, 33)));
        if let Some(band) = &row.format {
            start = band.describe(start).attr("ht", int(band.size)).attr("customHeight", 1);
            start =
                start.attr("s", self.book.styles.cell_format(band.style)).attr("customFormat", 1);
        }
        start.around(out, |out| {
            let mut at = Position { column: 1, row: number };
            for cell in &row.cells {
                if at.column + cell.width() > columns {
                    at = Position {
                        column: last_column.of(at.column, 33),
                        row: last_row.of(number, 33),
                    };
                }
                self.cell(out, cell, at);
                at.column += cell.width();
            }
        });
        columns
    }

    fn start(&self, at: Position) -> Tag {
        tag!("c").opt("r", self.has_addresses.then_some(at))
    }

    fn cell(&mut self, out: &mut Output, cell: &Cell, at: Position) {
        let (kind, value) = self.value(out, &cell.content);
        // Readers find what the next cell shares by this one's address.
        let start = if cell.width() > 1 { tag!("c", "r" = at) } else { self.start(at) };
        let start = start.opt("s", cell.style.map(|it| self.book.styles.cell_format(it)));
        start.opt("t", cell.false_type.map(|it| it.0).or(kind)).around_any(out, |out| {
            match &cell.content {
                CellContent::Inline(text) => tag!("is").around(out, |out| text.encode(out)),
                CellContent::Formula(kind, formula, _) => {
                    formula.write(out, kind.tag(at, self.shared_formulas), self.book.scope);
                }
                CellContent::Circular => tag!("f").text(out, &format!("{at}+1")),
                _ => {}
            }
            value.iter().for_each(|value| tag!("v").text(out, value));
        });
        if let CellContent::Formula(FormulaKind::Shared(number), ..) = cell.content {
            let formula = tag!("f", "t" = "shared", "si" = number.u32(self.shared_formulas));
            tag!("c", "r" = at.moved(1, 0)).around(out, |out| formula.empty(out));
            self.shared_formulas += 1;
        }
    }

    /// The cell's type (§18.18.11) and the text of its value.
    fn value(
        &mut self,
        out: &Output,
        content: &CellContent,
    ) -> (Option<&'static str>, Option<String>) {
        let strings = &mut self.book.strings;
        let (kind, text) = match content {
            CellContent::Blank | CellContent::Circular | CellContent::Formula(.., None) => {
                return (None, None);
            }
            CellContent::Inline(_) => return (Some("inlineStr"), None),
            CellContent::Number(number)
            | CellContent::Formula(.., Some(Constant::Number(number))) => {
                return (None, Some(number.to_string()));
            }
            CellContent::Logical(value)
            | CellContent::Formula(.., Some(Constant::Logical(value))) => {
                ("b", u8::from(*value).to_string())
            }
            CellContent::Error(error) | CellContent::Formula(.., Some(Constant::Error(error))) => {
                ("e", error.to_string())
            }
            CellContent::Formula(.., Some(Constant::Text(text))) => ("str", text.to_string()),
            CellContent::Date(date) => ("d", date.to_string()),
            CellContent::Shared(text, number) => {
                ("s", number.u32(strings.add(out, text)).to_string())
            }
            CellContent::SharedAgain(index) => match strings.again(*index) {
                Some(number) => ("s", number.to_string()),
                None => return (None, None),
            },
        };
        (Some(kind), Some(text))
    }
}

impl Cell {
    fn width(&self) -> u64 {
        1 + u64::from(matches!(self.content, CellContent::Formula(FormulaKind::Shared(_), ..)))
    }
}

impl FormulaKind {
    /// The `f` of the cell `at`, after so many shared formulas.
    fn tag(self, at: Position, shared: usize) -> Tag {
        let ranging = |kind, last| tag!("f", "t" = kind, "ref" = format_args!("{at}:{last}"));
        match self {
            Self::Normal => tag!("f"),
            Self::Array => ranging("array", at),
            Self::Shared(_) => ranging("shared", at.moved(1, 0)).attr("si", shared),
            Self::VastArray(rows) => {
                ranging("array", Position { row: LAST.row.min(rows.0.into()), ..LAST })
            }
        }
    }
}
