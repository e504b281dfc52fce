//! Compiled programs, and captured packets.

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[];

pub(crate) const READERS: &[Reader] = &[];
