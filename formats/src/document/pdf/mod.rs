//! PDF, versions 1.0 to 2.0. Sections are those of ISO 32000-1.
//!
//! The types are lowered to a graph of objects, the [`Body`], which a [`Layout`] then writes. An
//! operator owns the resource that it uses, so that a reader which draws the page loads them all.

mod annotations;
mod body;
mod catalog;
mod cmap;
mod colour;
mod content;
mod fields;
mod file;
mod fonts;
mod images;
mod navigation;
mod pages;
mod paths;
mod security;
mod state;
mod text;
pub(super) mod tree;
mod xref;

use quickfuzz_generate::Generate;

use self::body::Body;
use self::catalog::{Catalog, Information};
use self::file::Layout;
use self::fonts::Typeface;
use self::images::Photograph;
use self::pages::Pages;
use super::imaging::dict;
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format =
    Format::new::<Pdf>("pdf", "PDF document").with_family("document").with_density(40);

#[derive(Generate)]
struct Pdf {
    layout: Layout,
    pages: Pages,
    embedded: Embedded,
    catalog: Catalog,
    #[generate(chance = 0.3)]
    information: Option<Information>,
}

/// Files of other models, which the first page shows. Each has hundreds of constructions, so tuning
/// would put them everywhere if their chances were not fixed.
#[derive(Generate)]
struct Embedded {
    #[generate(chance = 0.15)]
    photograph: Option<Box<Photograph>>,
    #[generate(chance = 0.2)]
    typeface: Option<Box<Typeface>>,
}

impl Encode for Pdf {
    fn encode(&self, out: &mut Output) {
        let mut body = Body::new(out, self.pages.count());
        let layers = self.catalog.add_layers(&mut body);
        let pages = self.pages.add_to(&mut body, &self.embedded);
        let catalog = self.catalog.object(&mut body, dict! { Pages: pages, OCProperties: layers });
        let trailer = dict! {
            Root: body.add(catalog),
            Info: self.information.as_ref().map(|it| body.add(it.object())),
        };
        self.layout.write(out, body.objects, trailer);
    }
}
