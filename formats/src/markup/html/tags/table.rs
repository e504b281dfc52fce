//! Tables (§4.9).

use quickfuzz_generate::Generate;

use crate::markup::html::attribute::{CellSetting, ColumnSetting, RowSetting, TableSetting};
use crate::markup::html::content::{Flow, Phrasing};
use crate::markup::html::element::{Element, Markup};
use crate::markup::html::soup::Soup;
use crate::parts::words;

#[derive(Generate)]
pub(super) struct Table {
    markup: Markup,
    #[generate(mean = 1)]
    settings: Vec<TableSetting>,
    #[generate(chance = 0.25)]
    caption: Option<(Markup, Vec<Phrasing>)>,
    #[generate(mean = 0.3)]
    columns: Vec<ColumnGroup>,
    #[generate(len = 1..=2)]
    groups: Vec<RowGroup>,
    #[generate(lie, weight = 6)]
    stray: Option<Soup>,
}

#[derive(Generate)]
struct ColumnGroup {
    markup: Markup,
    #[generate(mean = 1.5)]
    columns: Vec<(Markup, ColumnSetting)>,
    #[generate(lie, weight = 4)]
    stray: Option<Soup>,
}

#[derive(Generate)]
struct RowGroup {
    /// Rows can do without one in a table that has no other.
    #[generate(chance = 0.6)]
    element: Option<(GroupName, Markup)>,
    #[generate(mean = 1.2)]
    rows: Vec<Row>,
    #[generate(lie, weight = 6)]
    stray: Option<Soup>,
}

#[derive(Generate)]
struct Row {
    markup: Markup,
    #[generate(mean = 0.2)]
    settings: Vec<RowSetting>,
    #[generate(mean = 1.5)]
    cells: Vec<Cell>,
    #[generate(lie, weight = 6)]
    stray: Option<Soup>,
}

#[derive(Generate)]
struct Cell {
    name: CellName,
    markup: Markup,
    #[generate(mean = 0.6)]
    settings: Vec<CellSetting>,
    #[generate(weight = 5)]
    content: Vec<Flow>,
}

impl Table {
    pub fn element(self) -> Element {
        let is_single = self.groups.len() == 1;
        let caption = self.caption.map(|(markup, text)| Element::new("caption", markup).with(text));
        Element::new("table", self.markup)
            .settings(self.settings)
            .with(caption)
            .with(self.columns.into_iter().map(ColumnGroup::element))
            .with(self.stray)
            .with(self.groups.into_iter().map(|group| group.element(is_single)))
    }
}

impl ColumnGroup {
    fn element(self) -> Element {
        let column = |(markup, setting)| Element::new("col", markup).settings([setting]);
        let columns = self.columns.into_iter().map(column);
        Element::new("colgroup", self.markup).with(columns).with(self.stray)
    }
}

impl RowGroup {
    fn element(self, is_single: bool) -> Element {
        let group = match self.element {
            Some((name, markup)) => Element::new(name.0, markup),
            None if is_single => Element::default(),
            None => Element::plain("tbody"),
        };
        group.with(self.stray).with(self.rows.into_iter().map(Row::element))
    }
}

impl Row {
    fn element(self) -> Element {
        let cell =
            |it: Cell| Element::new(it.name.0, it.markup).settings(it.settings).with(it.content);
        let row = Element::new("tr", self.markup).settings(self.settings);
        row.with(self.stray).with(self.cells.into_iter().map(cell))
    }
}

words! {
    GroupName = "tbody thead tfoot";
    CellName = "td td th";
}
