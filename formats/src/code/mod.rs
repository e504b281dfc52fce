//! Programming languages.

mod js;
mod python;
mod shared;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[js::FORMAT, python::FORMAT];
