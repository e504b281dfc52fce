//! Formats that carry a program's own data.

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[];

pub(crate) const READERS: &[Reader] = &[];
