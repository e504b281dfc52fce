//! Documents.

mod ical;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    ical::FORMAT,
    // One a line.
];
