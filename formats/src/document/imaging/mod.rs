//! What PDF and PostScript share: objects and their syntax, filters, geometry, functions, shadings,
//! rasters and Type 1 fonts. Sections are those of ISO 32000-1.

mod bilevel;
mod filters;
mod flaws;
mod function;
mod geometry;
mod object;
mod shading;
mod syntax;
mod type1;

pub(super) use self::bilevel::{Fax, Jbig2};
pub(super) use self::filters::{Filters, Stage, ascii85, hex};
pub(super) use self::flaws::{Flaws, Wrong};
pub(super) use self::function::{Formula, Function};
pub(super) use self::geometry::{Dash, Device, Matrix, PAGE_SIDE, Point, Rectangle, Tint, Unit};
pub(super) use self::object::{Dict, Object, Stream, array, dict};
pub(super) use self::shading::Shading;
pub(super) use self::syntax::{Dialect, Printer, Style};
pub(super) use self::type1::Type1;
use crate::parts::words;

words! {
    /// The fourteen fonts that every reader has (§9.6.2.2).
    pub(crate) StandardFont = [
        "Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique", "Times-Roman",
        "Times-Bold", "Times-Italic", "Times-BoldItalic", "Courier", "Courier-Bold",
        "Courier-Oblique", "Courier-BoldOblique", "Symbol", "ZapfDingbats",
    ];
    pub(crate) GlyphName = [
        "a", "b", "A", "space", "zero", "Aacute", "fi", "f_f_i", "a.sc", "uni0041", "u1F600",
        "Euro", "g12", "bullet", ".notdef",
    ];
    pub(crate) Colourant = ["Gold", "Cyan", "Magenta", "Yellow", "Black", "Red", "All", "None"];
}
