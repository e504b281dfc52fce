//! Programming languages.

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[];
