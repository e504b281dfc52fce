//! ASN.1, and the certificates that are written in it.

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[];
