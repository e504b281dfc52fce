//! Documents.

mod ical;
mod imaging;
mod office;
mod pdf;
mod postscript;

use crate::Format;

pub(crate) const FORMATS: &[Format] = &[
    office::docx::FORMAT,
    office::odt::FORMAT,
    office::rtf::FORMAT,
    ical::FORMAT,
    pdf::FORMAT,
    postscript::EPS,
    postscript::PS,
    // One a line.
];
