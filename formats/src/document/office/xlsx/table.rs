//! Tables (§18.5), and the filters that they and sheets have (§18.3.2).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::package::tag;
use super::formula::{Formula, Numeral, Scope};
use super::parts::root;
use super::reference::{Area, Position};
use crate::Output;
use crate::parts::{Claim, Index, Number, Word, words};

/// It lies below the sheet's other cells, and has a row of headings and one of values.
#[derive(Generate)]
pub(super) struct Table {
    id: Claim,
    #[generate(len = 1..=3)]
    columns: Vec<TableColumn>,
    column_count: Claim,
    header_rows: Claim,
    /// Whether it has a row of totals, and how many it says that it has.
    totals: Option<Claim>,
    filter: Option<AutoFilter>,
    style: Option<TableStyle>,
    #[generate(lie, weight = 2)]
    false_area: Option<Area>,
}

#[derive(Generate)]
struct TableColumn {
    id: Claim,
    name: Word,
    value: Numeral,
    #[generate(chance = 0.2)]
    formula: Option<Formula>,
    /// The rows that its total refers to.
    total_of: TableItem,
}

#[derive(Generate)]
pub(super) struct AutoFilter {
    column: Index,
    criterion: Criterion,
    /// Whether it is sorted, and then whether downwards.
    #[generate(chance = 0.3)]
    is_descending: Option<bool>,
}

#[derive(Generate)]
enum Criterion {
    Values(#[generate(len = 1..=2)] Vec<Word>),
    Month(Number<1990, 2030>, Number<1, 12>),
    Custom(FilterOperator, Number<0, 99>),
    Top(Number<1, 10>),
    Dynamic(DynamicFilter),
}

words! {
    TableStyle = "TableStyleLight1 TableStyleMedium2 TableStyleDark11";
    TableItem = ["", "[#Data],", "[#Headers],", "[#Headers],[#Data],"];
    FilterOperator = "equal notEqual lessThan greaterThanOrEqual";
    DynamicFilter = "aboveAverage belowAverage today lastYear Q1 M12";
}

impl Table {
    fn corners(&self, first_row: u64) -> [Position; 2] {
        let last_row = first_row + 1 + u64::from(self.totals.is_some());
        [
            Position { column: 1, row: first_row },
            Position { column: self.columns.len() as u64, row: last_row },
        ]
    }

    /// Writes its cells, and gives the last.
    pub fn write_rows(&self, out: &mut Output, first_row: u64, id: usize) -> Position {
        let [_, last] = self.corners(first_row);
        for row in first_row..=last.row {
            tag!("row", "r" = row).around(out, |out| {
                for (at, column) in (1..).zip(&self.columns) {
                    let (cell, name) =
                        (tag!("c", "r" = Position { column: at, row }), column.name(at));
                    match row - first_row {
                        0 => cell.attr("t", "inlineStr").around(out, |out| {
                            tag!("is").around(out, |out| tag!("t").text(out, &name))
                        }),
                        1 => cell.around(out, |out| tag!("v").text(out, &column.value.to_string())),
                        _ => {
                            let total =
                                format!("SUBTOTAL(109,table_{id}[{}[{name}]])", column.total_of);
                            cell.around(out, |out| tag!("f").text(out, &total));
                        }
                    }
                }
            });
        }
        last
    }

    pub fn write(&self, out: &mut Output, first_row: u64, id: usize, scope: Scope<'_>) {
        let [first, last] = self.false_area.map_or(self.corners(first_row), Area::corners);
        let start = root("table")
            .attr("id", self.id.u32(id))
            .attr("name", format_args!("table_{id}"))
            .attr("displayName", format_args!("table_{id}"))
            .attr("ref", format_args!("{first}:{last}"))
            .attr("headerRowCount", self.header_rows.u32(1))
            .opt("totalsRowCount", self.totals.map(|count| count.u32(1)));
        start.around(out, |out| {
            if let Some(filter) = &self.filter {
                filter.write(out, [first, Position { row: first_row + 1, ..last }]);
            }
            tag!("tableColumns", "count" = self.column_count.u32(self.columns.len()))
                .around(out, |out| self.write_columns(out, scope));
            self.style.inspect(|name| {
                tag!("tableStyleInfo", "name" = name, "showRowStripes" = 1).empty(out)
            });
        });
    }

    fn write_columns(&self, out: &mut Output, scope: Scope<'_>) {
        for (at, column) in (1..).zip(&self.columns) {
            let start = tag!("tableColumn", "id" = column.id.of(at, 32), "name" = column.name(at));
            start.opt("totalsRowFunction", self.totals.map(|_| "sum")).around_any(out, |out| {
                if let Some(formula) = &column.formula {
                    formula.write(out, tag!("calculatedColumnFormula"), scope);
                }
            });
        }
    }
}

impl TableColumn {
    fn name(&self, column: u64) -> String {
        format!("{} {column}", self.name)
    }
}

impl AutoFilter {
    pub fn write(&self, out: &mut Output, [first, last]: [Position; 2]) {
        let (area, columns) = (format!("{first}:{last}"), last.column.abs_diff(first.column) + 1);
        tag!("autoFilter", "ref" = &area).around(out, |out| {
            tag!("filterColumn", "colId" = self.column.of(columns as usize, 32))
                .around(out, |out| self.criterion.write(out));
            if let Some(is_descending) = self.is_descending {
                let key = format!("{first}:{}", Position { row: last.row, ..first });
                let condition =
                    tag!("sortCondition", "ref" = key, "descending" = u8::from(is_descending));
                tag!("sortState", "ref" = &area).around(out, |out| condition.empty(out));
            }
        });
    }
}

impl Criterion {
    fn write(&self, out: &mut Output) {
        match self {
            Self::Values(values) => tag!("filters").around(out, |out| {
                values.iter().for_each(|value| tag!("filter", "val" = value).empty(out));
            }),
            Self::Month(year, month) => tag!("filters").around(out, |out| {
                tag!(
                    "dateGroupItem",
                    "year" = int(*year),
                    "month" = int(*month),
                    "dateTimeGrouping" = "month"
                )
                .empty(out);
            }),
            Self::Custom(operator, value) => tag!("customFilters").around(out, |out| {
                tag!("customFilter", "operator" = operator, "val" = int(*value)).empty(out);
            }),
            Self::Top(count) => tag!("top10", "val" = int(*count)).empty(out),
            Self::Dynamic(kind) => tag!("dynamicFilter", "type" = kind).empty(out),
        }
    }
}
