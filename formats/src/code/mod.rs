//! Programming languages.

#[allow(unused_macros, reason = "no language is registered yet")]
mod shared;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[];
