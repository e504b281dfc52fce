//! Office documents. DOCX, ODT and RTF say much the same things, so they share one model of the
//! content, to which each adds its container and what only it can say. XLSX shares DOCX's package
//! and drawings.

mod content;
pub(super) mod docx;
mod drawingml;
mod field;
mod figure;
mod formatting;
pub(super) mod odt;
mod opc;
mod package;
pub(super) mod rtf;
pub(super) mod xlsx;

/// The author and the time of every comment and tracked change.
const AUTHOR: &str = "quickfuzz";
const DATE: &str = "2001-02-03T04:05:06Z";
