//! How a sheet is shown, protected and printed.

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::package::tag;
use super::reference::{Address, Area};
use crate::document::excess::Unfinished;
use crate::parts::{Claim, Index, Number, Word, words};
use crate::{Encode, Output};

/// §18.3.1.87.
#[derive(Generate)]
pub(super) struct View {
    workbook_view: Index,
    kind: ViewKind,
    zoom: Number<10, 400>,
    switch: (ViewSwitch, bool),
    /// The first cell that scrolls.
    pane: Option<(PaneState, Address)>,
    selection: Option<Area>,
}

/// §18.3.1.85.
#[derive(Generate)]
pub(super) enum Protection {
    /// With the 16-bit hash of a password.
    Legacy(u16),
    /// A reader hashes a password so many times.
    Hashed(HashAlgorithm, Number<1, 1000>),
}

#[derive(Generate)]
pub(super) struct Printing {
    /// In tenths of an inch.
    margin: Number<0, 20>,
    paper: Number<1, 41>,
    scale: Number<10, 400>,
    is_landscape: bool,
    header_kind: HeaderKind,
    /// What the header begins with (§18.3.1.39).
    header_section: HeaderSection,
    #[generate(len = 0..=4)]
    header: Vec<(HeaderCode, Word)>,
    #[generate(lie)]
    unfinished_header: Option<Unfinished<HeaderStub>>,
    /// The row that a page ends with, and the count of such breaks.
    page_break: Option<(Number<1, 9>, Claim)>,
}

words! {
    ViewKind = "normal pageBreakPreview pageLayout";
    ViewSwitch = "showGridLines showFormulas showZeros showRowColHeaders rightToLeft tabSelected";
    PaneState = "frozen split frozenSplit";
    pub(super) HashAlgorithm = "SHA-512 SHA-1 MD5";
    HeaderKind = "oddHeader oddHeader oddFooter oddFooter evenHeader firstFooter";
    HeaderSection = "&L &C &R";
    HeaderCode = [
        "&L", "&C", "&R", "&P", "&P+1", "&N", "&D", "&T", "&A", "&B", "&U", "&X", "&&", "&14",
        "&KFF0000", "&K04+040", "&\"Arial,Bold\"",
    ];
    HeaderStub = ["&|", "&|\"", "&|\"a,", "&|K", "&|KF", "&|P+", "&|9999999999"];
}

impl Encode for View {
    fn encode(&self, out: &mut Output) {
        let (switch, is_on) = self.switch;
        let view =
            tag!("sheetView", "workbookViewId" = self.workbook_view.of(1, 32), "view" = self.kind)
                .attr("zoomScale", int(self.zoom))
                .attr(switch.0, u8::from(is_on));
        let inside = |out: &mut Output| {
            if let Some((state, corner)) = self.pane {
                let corner = corner.position();
                let [x, y] = [corner.column, corner.row].map(|it| it as i64 - 1);
                tag!("pane", "xSplit" = x, "ySplit" = y, "topLeftCell" = corner, "state" = state)
                    .empty(out);
            }
            if let Some(area) = self.selection {
                tag!("selection", "activeCell" = area.corners()[0], "sqref" = area).empty(out);
            }
        };
        tag!("sheetViews").around(out, |out| view.around_any(out, inside));
    }
}

impl Encode for Protection {
    fn encode(&self, out: &mut Output) {
        const ZEROS: &str = "AAAAAAAAAAAAAAAAAAAAAA==";

        let start = tag!("sheetProtection", "sheet" = 1);
        let protection = match self {
            Self::Legacy(hash) => start.attr("password", format!("{hash:04X}")),
            Self::Hashed(algorithm, rounds) => start
                .attr("algorithmName", algorithm)
                .attr("hashValue", ZEROS)
                .attr("saltValue", ZEROS)
                .attr("spinCount", int(*rounds)),
        };
        protection.empty(out);
    }
}

impl Encode for Printing {
    fn encode(&self, out: &mut Output) {
        let margin = int(self.margin) as f64 / 10.0;
        let sides = ["left", "right", "top", "bottom", "header", "footer"];
        sides.iter().fold(tag!("pageMargins"), |tag, side| tag.attr(side, margin)).empty(out);
        tag!("pageSetup", "paperSize" = int(self.paper), "scale" = int(self.scale))
            .opt("orientation", self.is_landscape.then_some("landscape"))
            .empty(out);
        let header = out.nested_text(|out| {
            write!(out, "{}a", self.header_section);
            self.header.iter().for_each(|(code, text)| write!(out, "{code}{text}"));
            self.unfinished_header.inspect(|end| end.cut(out, 0));
        });
        tag!("headerFooter").around(out, |out| tag!(self.header_kind.0).text(out, &header));
        if let Some((row, count)) = self.page_break {
            tag!("rowBreaks", "count" = count.u32(1), "manualBreakCount" = count.u32(1))
                .around(out, |out| tag!("brk", "id" = int(row), "man" = 1).empty(out));
        }
    }
}
