//! Markup and data languages.

mod css;
mod svg;
mod syntax;
pub(crate) mod writer;
mod xml;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[css::FORMAT, svg::FORMAT, xml::FORMAT];
