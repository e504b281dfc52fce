//! Markup and data languages.

mod syntax;
pub(crate) mod writer;
mod xml;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[xml::FORMAT];
