//! PostScript and Encapsulated PostScript. Sections are those of the PostScript Language Reference,
//! third edition (PLRM), and of the Document Structuring Conventions 3.0 (DSC).
//!
//! A statement leaves the stack as it found it, and an expression pushes one value of its type. No
//! statement names a file, a device or a pipe: even image data is in strings. The files that comments
//! name are made up.

mod colour;
mod comments;
mod document;
mod eps;
mod graphics;
mod images;
mod job;
mod program;
mod text;
mod tiff;
mod values;

use self::document::Document;
use self::eps::Eps;
use crate::Format;

pub(super) const PS: Format = Format::new::<Document>("ps", "PostScript program")
    .with_family("document")
    .with_aliases(&["postscript"])
    .with_density(16)
    .with_sandbox();

pub(super) const EPS: Format = Format::new::<Eps>("eps", "Encapsulated PostScript picture")
    .with_family("document")
    .with_aliases(&["epsf", "epsi"])
    .with_density(16)
    .with_sandbox();
