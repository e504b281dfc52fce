//! SpreadsheetML in an OPC package. Section numbers are those of ECMA-376, part 1.
//!
//! Nothing links to another workbook, and no function reaches a file, a program or the network.

mod cells;
mod chart;
mod comment;
mod drawing;
mod formula;
mod number_format;
mod parts;
mod pivot;
mod reference;
mod rules;
mod sheet;
mod strings;
mod styles;
mod table;
mod view;
mod workbook;

use quickfuzz_generate::Generate;

use self::workbook::Workbook;
use super::content::Images;
use super::opc::Misdirection;
use super::package::Member;
use crate::Format;
use crate::parts::{Ending, Index, Order};

pub(crate) const FORMAT: Format = Format::new::<Xlsx>("xlsx", "Excel workbook (Office Open XML)")
    .with_family("document")
    .with_density(12);

const NAMESPACE: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

#[derive(Generate)]
struct Xlsx {
    workbook: Workbook,
    /// One costs as much time as a sheet, and few readers of workbooks decode it.
    #[generate(chance = 0.5)]
    images: Option<Box<Images>>,
    content_types: Member,
    relationships: Member,
    main: Member,
    sheets: Member,
    shared_strings: Member,
    styles: Member,
    /// The tables, comments, drawings, charts and properties.
    others: Member,
    /// Of the main part's relationships, and of the content types.
    order: Order,
    #[generate(lie, weight = 4)]
    misdirected: Option<(Index, Misdirection)>,
    ending: Ending,
}
