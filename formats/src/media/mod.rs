//! Sound, music and fonts.

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[];
