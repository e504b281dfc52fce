//! Programming languages.

mod python;
mod shared;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[python::FORMAT];
