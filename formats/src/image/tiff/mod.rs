//! TIFF and BigTIFF. Sections are those of TIFF 6.0.

mod colour;
mod compression;
mod content;
mod encode;
mod fax;
mod fax_codes;
mod jpeg;
mod layout;
mod legacy;
mod tag;
#[cfg(test)]
mod tests;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::content::Content;
use self::layout::{Layout, Size};
use super::exif::Camera;
use super::icc::IccProfile;
use super::ifd::{Header, ImageField, Structure};
use crate::Format;
use crate::parts::{Ending, Times};

pub(super) const FORMAT: Format = Format::new::<Tiff>("tiff", "TIFF or BigTIFF image")
    .with_family("image")
    .with_aliases(&["tif", "bigtiff"])
    .with_density(4);

#[derive(Generate)]
pub(crate) struct Tiff {
    header: Header,
    #[generate(chance = 0.3)]
    big: bool,
    #[generate(len = 1..)]
    pages: Vec<Page>,
    /// So many more directories share the last page's data.
    #[generate(extreme)]
    repeats: Option<Times>,
    ending: Ending,
}

/// A directory of the file's chain.
#[derive(Generate)]
struct Page {
    image: Image,
    #[generate(chance = 0.15)]
    icc: Option<Box<IccProfile>>,
    #[generate(chance = 0.25)]
    camera: Option<Box<Camera>>,
    #[generate(chance = 0.12)]
    children: Option<Children>,
}

/// Reduced versions of a page (TIFF Technical Note 1).
#[derive(Generate)]
struct Children {
    #[generate(len = 1..=2)]
    images: Vec<Image>,
    /// The offsets have the type that is meant for directories.
    typed: bool,
    /// The last is at the bottom of so many levels of directories.
    #[generate(extreme)]
    nested: Option<Times>,
}

#[derive(Generate)]
struct Image {
    size: Size,
    content: Content,
    layout: Layout,
    /// Entries whose values are the defaults are written too.
    #[generate(chance = 0.5)]
    states_defaults: bool,
    #[generate(chance = 0.3, range = 1..=8)]
    orientation: Option<usize>,
    #[generate(mean = 3)]
    fields: Vec<ImageField>,
    structure: Structure,
}
