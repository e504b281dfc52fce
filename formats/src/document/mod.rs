//! Documents.

mod email;
mod excess;
mod ical;
mod imaging;
mod metafile;
mod office;
mod pdf;
mod postscript;

use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    office::docx::FORMAT,
    office::odt::FORMAT,
    office::rtf::FORMAT,
    office::xlsx::FORMAT,
    email::FORMAT,
    ical::FORMAT,
    pdf::FORMAT,
    postscript::EPS,
    postscript::PS,
    // One a line.
];

pub(crate) const READERS: &[Reader] = &[pdf::tree::read, email::tree::read];
