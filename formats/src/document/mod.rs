//! Documents.

mod ical;
mod office;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    office::docx::FORMAT,
    office::odt::FORMAT,
    office::rtf::FORMAT,
    ical::FORMAT,
    // One a line.
];
