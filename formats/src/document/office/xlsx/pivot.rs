//! A pivot table and its cache (§18.10).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::opc::Relationship;
use super::super::package::tag;
use super::formula::{ErrorValue, Numeral};
use super::parts::{Kind, Parts, root};
use super::reference::Area;
use crate::Output;
use crate::markup::writer::Tag;
use crate::parts::{Claim, Index, Number, Word, words};

#[derive(Generate)]
pub(super) struct Pivot {
    source: Area,
    location: Area,
    cache_id: Claim,
    #[generate(len = 1..=3)]
    fields: Vec<PivotField>,
    field_count: Claim,
    /// Each has one of every field's items.
    #[generate(len = 0..=3)]
    records: Vec<Index>,
    record_count: Claim,
    /// The field that the rows stand for, and the one that is summed up.
    row_field: Index,
    data_field: Index,
    subtotal: Subtotal,
}

#[derive(Generate)]
struct PivotField {
    name: Word,
    #[generate(len = 1..=2)]
    items: Vec<PivotItem>,
    item_count: Claim,
    /// Its numbers are put in ranges of this size. With the field that it takes them from.
    #[generate(chance = 0.2)]
    grouping: Option<(Number<1, 10>, Claim)>,
}

#[derive(Generate)]
enum PivotItem {
    Missing,
    Number(Numeral),
    Logical(bool),
    Error(ErrorValue),
    Text(Word),
    /// The first day of this year.
    Date(Number<1990, 2030>),
}

words! {
    Subtotal = "sum count average max product stdDev varp";
}

fn counted(name: &str, count: Claim, len: usize) -> Tag {
    tag!(name, "count" = count.u32(len))
}

impl Pivot {
    /// Gives the relationship that leads to the cache. `sheet` is the name of its source.
    pub fn add_cache(&self, parts: &mut Parts, sheet: &str) -> Relationship {
        parts.add(Kind::PivotCache, &mut |out, links, parts| {
            let records = links
                .push_mut(parts.add(Kind::PivotRecords, &mut |out, _, _| self.write_records(out)));
            root("pivotCacheDefinition")
                .attr("r:id", &records.id)
                .attr("recordCount", self.record_count.u32(self.records.len()))
                .around(out, |out| self.write_cache(out, sheet));
        })
    }

    fn write_cache(&self, out: &mut Output, sheet: &str) {
        tag!("cacheSource", "type" = "worksheet").around(out, |out| {
            tag!("worksheetSource", "ref" = self.source, "sheet" = sheet).empty(out);
        });
        counted("cacheFields", self.field_count, self.fields.len()).around(out, |out| {
            self.fields.iter().enumerate().for_each(|(at, field)| field.write_cached(out, at));
        });
    }

    fn write_records(&self, out: &mut Output) {
        let start =
            root("pivotCacheRecords").attr("count", self.record_count.u32(self.records.len()));
        start.around(out, |out| {
            for record in &self.records {
                tag!("r").around(out, |out| {
                    for field in &self.fields {
                        tag!("x", "v" = record.of(field.items.len(), 32)).empty(out);
                    }
                });
            }
        });
    }

    pub fn write_table(&self, out: &mut Output) {
        let [row_field, data_field] =
            [self.row_field, self.data_field].map(|it| it.of(self.fields.len(), 32));
        let start =
            root("pivotTableDefinition").attr("name", "pivot").attr("dataCaption", "Values");
        start.attr("cacheId", self.cache_id.u32(1)).around(out, |out| {
            tag!(
                "location",
                "ref" = self.location,
                "firstHeaderRow" = 1,
                "firstDataRow" = 1,
                "firstDataCol" = 1
            )
            .empty(out);
            counted("pivotFields", self.field_count, self.fields.len()).around(out, |out| {
                for (at, field) in (0..).zip(&self.fields) {
                    let start = tag!("pivotField", "dataField" = u8::from(at == data_field));
                    start
                        .opt("axis", (at == row_field).then_some("axisRow"))
                        .around(out, |out| field.write_items(out));
                }
            });
            tag!("rowFields", "count" = 1)
                .around(out, |out| tag!("field", "x" = row_field).empty(out));
            tag!("dataFields", "count" = 1).around(out, |out| {
                tag!("dataField", "name" = "total", "fld" = data_field, "subtotal" = self.subtotal)
                    .empty(out);
            });
        });
    }
}

impl PivotField {
    fn write_cached(&self, out: &mut Output, position: usize) {
        tag!("cacheField", "name" = format!("{} {position}", self.name)).around(out, |out| {
            counted("sharedItems", self.item_count, self.items.len())
                .around(out, |out| self.items.iter().for_each(|item| item.tag().empty(out)));
            if let Some((interval, base)) = self.grouping {
                let range =
                    tag!("rangePr", "startNum" = 0, "endNum" = 40, "groupInterval" = int(interval));
                tag!("fieldGroup", "base" = base.u32(position)).around(out, |out| range.empty(out));
            }
        });
    }

    fn write_items(&self, out: &mut Output) {
        counted("items", self.item_count, self.items.len() + 1).around(out, |out| {
            (0..self.items.len()).for_each(|at| tag!("item", "x" = at).empty(out));
            tag!("item", "t" = "default").empty(out);
        });
    }
}

impl PivotItem {
    fn tag(&self) -> Tag {
        match self {
            Self::Missing => tag!("m"),
            Self::Number(number) => tag!("n", "v" = number),
            Self::Logical(value) => tag!("b", "v" = u8::from(*value)),
            Self::Error(error) => tag!("e", "v" = error),
            Self::Text(text) => tag!("s", "v" = text),
            Self::Date(year) => tag!("d", "v" = format!("{}-01-01T00:00:00", int(*year))),
        }
    }
}
