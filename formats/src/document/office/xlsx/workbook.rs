//! The workbook (§18.2).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::opc::Relationship;
use super::super::package::tag;
use super::formula::{Formula, Scope};
use super::parts::{Kind, Parts, root};
use super::pivot::Pivot;
use super::reference::Area;
use super::sheet::{Book, Sheet};
use super::strings::SharedStrings;
use super::styles::Styles;
use crate::Output;
use crate::document::excess::enumerate;
use crate::parts::{Claim, Index, Number, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) struct Workbook {
    pub title: Unicode,
    #[generate(chance = 0.2)]
    dates_from_1904: bool,
    active_sheet: Index,
    first_sheet: Tab,
    #[generate(mean = 0.3)]
    further_sheets: Vec<(Tab, Visibility)>,
    /// The first sheet is listed so many times more.
    #[generate(lie, weight = 0.5)]
    aliases: Option<Times>,
    #[generate(weight = 2)]
    names: Vec<DefinedName>,
    #[generate(chance = 0.4)]
    calculation: Option<Recalculation>,
    /// On the first sheet.
    #[generate(chance = 0.15)]
    pivot: Option<Box<Pivot>>,
    styles: Styles,
    /// Of the uses of shared strings, and of the strings.
    string_counts: [Claim; 2],
}

#[derive(Generate)]
struct Tab {
    name: SheetName,
    id: Claim,
    sheet: Sheet,
}

#[derive(Generate)]
enum SheetName {
    #[generate(weight = 2)]
    Plain(Word),
    /// One that a formula has to quote.
    Quoted(QuotedName),
    #[generate(lie)]
    Forbidden(ForbiddenName),
}

/// §18.2.5.
#[derive(Generate)]
enum DefinedName {
    /// It may refer to those before it. If it is local, its sheet.
    #[generate(weight = 3)]
    Own(Formula, #[generate(chance = 0.2)] Option<Index>),
    /// Of the first sheet.
    PrintArea(Area),
    PrintTitles(Number<1, 4>),
    /// Names that each refer to the next.
    #[generate(extreme)]
    Chain(Times),
    #[generate(lie)]
    Circular,
}

/// §18.2.2.
#[derive(Generate)]
struct Recalculation {
    mode: CalculationMode,
    on_load: bool,
    /// How often a circular reference is followed.
    iterations: Option<Number<1, 100>>,
    shows_r1c1: bool,
}

words! {
    Visibility = "visible visible hidden veryHidden";
    CalculationMode = "auto manual autoNoTable";
    QuotedName = ["a b", "a'b", "A", "R1C", "2", "a!", "a,\"", "Übersicht", "表"];
    ForbiddenName = ["", "'", "a/b", "[a]", "a:b", "History", "same", "abcdefghijklmnopqrstuvwxyz0123456789"];
}

impl SheetName {
    fn text(&self, position: usize) -> String {
        match self {
            Self::Plain(word) => format!("{word}_{position}"),
            Self::Quoted(start) => format!("{start}{}", 1 + position),
            Self::Forbidden(name) => name.to_string(),
        }
    }

    /// As it stands in a formula.
    fn reference(&self, position: usize) -> String {
        match self {
            Self::Plain(_) => self.text(position),
            _ => format!("'{}'", self.text(position).replace('\'', "''")),
        }
    }
}

impl Workbook {
    fn tabs(&self) -> impl Iterator<Item = (&Tab, &str)> {
        let further = self.further_sheets.iter().map(|(tab, visibility)| (tab, visibility.0));
        [(&self.first_sheet, "visible")].into_iter().chain(further)
    }

    /// `media` lead to the images, which the first sheet shows.
    pub fn write(
        &self,
        out: &mut Output,
        links: &mut Vec<Relationship>,
        parts: &mut Parts,
        media: &[Relationship],
    ) {
        let sheets: Vec<_> =
            self.tabs().enumerate().map(|(at, it)| it.0.name.reference(at)).collect();
        let is_global = |name: &&DefinedName| matches!(name, DefinedName::Own(_, None));
        let scope = Scope { sheets: &sheets, names: self.names.iter().filter(is_global).count() };
        let name = self.first_sheet.name.text(0);
        let pivot = self.pivot.as_deref().map(|pivot| (pivot, pivot.add_cache(parts, &name)));
        let cache = pivot.as_ref().map(|(_, cache)| cache.clone());
        let mut book =
            Book { scope, styles: &self.styles, strings: SharedStrings::default(), media, pivot };
        for (tab, _) in self.tabs() {
            links.push(parts.add(Kind::Worksheet, &mut |out, links, parts| {
                tab.sheet.write(out, links, parts, &mut book);
            }));
            book.media = &[];
        }
        root("workbook").around(out, |out| {
            tag!("workbookPr", "date1904" = u8::from(self.dates_from_1904)).empty(out);
            let view = tag!("workbookView", "activeTab" = self.active_sheet.of(sheets.len(), 32));
            tag!("bookViews").around(out, |out| view.empty(out));
            tag!("sheets").around(out, |out| self.write_sheets(out, links));
            if !self.names.is_empty() {
                tag!("definedNames").around(out, |out| self.write_names(out, &sheets));
            }
            self.calculation.iter().for_each(|it| it.write(out));
            if let Some(cache) = &cache {
                let cache = tag!("pivotCache", "cacheId" = 1, "r:id" = &cache.id);
                tag!("pivotCaches").around(out, |out| cache.empty(out));
            }
        });
        links.extend(cache);
        links.push(parts.add(Kind::Styles, &mut |out, _, _| self.styles.write(out)));
        links.push(parts.add(Kind::SharedStrings, &mut |out, _, _| {
            book.strings.write(out, self.string_counts);
        }));
    }

    fn write_sheets(&self, out: &mut Output, links: &[Relationship]) {
        for (at, ((tab, state), link)) in self.tabs().zip(links).enumerate() {
            let sheet = tag!("sheet", "name" = tab.name.text(at), "sheetId" = tab.id.u32(at + 1));
            sheet.attr("state", state).attr("r:id", &link.id).empty(out);
        }
        if let Some(times) = self.aliases {
            let (first, count) = (1 + links.len() as u64, times.fitting(out, 64) as u64);
            let end = format!("\" r:id=\"{}\"/>", links[0].id);
            enumerate(out, first..first + count, &["<sheet name=\"s_", "\" sheetId=\"", &end]);
        }
    }

    fn write_names(&self, out: &mut Output, sheets: &[String]) {
        let (mut scope, mut built_in) = (Scope { sheets, names: 0 }, Vec::new());
        let named = |name: &str| tag!("definedName", "name" = name);
        for (at, name) in self.names.iter().enumerate() {
            let mut define_once = |out: &mut Output, name, range: String| {
                if !built_in.contains(&name) {
                    built_in.push(name);
                    named(name)
                        .attr("localSheetId", 0)
                        .text(out, &format!("{}!{range}", sheets[0]));
                }
            };
            match name {
                DefinedName::Own(formula, Some(sheet)) => {
                    let start = named(&format!("local_{at}"));
                    formula.write(
                        out,
                        start.attr("localSheetId", sheet.of(sheets.len(), 32)),
                        scope,
                    );
                }
                DefinedName::Own(formula, None) => {
                    formula.write(out, named(&format!("name_{}", scope.names)), scope);
                    scope.names += 1;
                }
                DefinedName::PrintArea(area) => {
                    define_once(out, "_xlnm.Print_Area", area.absolute().to_string())
                }
                DefinedName::PrintTitles(rows) => {
                    define_once(out, "_xlnm.Print_Titles", format!("$1:${}", int(*rows)));
                }
                DefinedName::Chain(times) => {
                    // Each step ends a definition with the name that it then begins to define.
                    let step = ["link_", "</definedName><definedName name=\"link_", "\">"];
                    let count = times.fitting(out, 64) as u64;
                    named("link_0").around(out, |out| {
                        enumerate(out, 1..1 + count, &step);
                        out.push(b'1');
                    });
                }
                DefinedName::Circular => named("name_0").text(out, "name_0+1"),
            }
        }
    }
}

impl Recalculation {
    fn write(&self, out: &mut Output) {
        tag!("calcPr", "calcMode" = self.mode, "fullCalcOnLoad" = u8::from(self.on_load))
            .opt("refMode", self.shows_r1c1.then_some("R1C1"))
            .opt("iterate", self.iterations.map(|_| 1))
            .opt("iterateCount", self.iterations.map(int))
            .empty(out);
    }
}
