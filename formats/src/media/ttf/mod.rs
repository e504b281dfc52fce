//! TrueType fonts. Tables and fields are named as in the OpenType specification, version 1.9.

mod bitmaps;
mod cmap;
mod colour;
mod container;
mod devices;
mod glyphs;
mod headers;
mod hinting;
mod kern;
mod layout;
mod names;
mod opcodes;
mod table;
pub(super) mod tree;
mod variations;

use quickfuzz_generate::Generate;

use self::bitmaps::Bitmaps;
use self::cmap::Cmap;
use self::colour::Colour;
use self::container::Container;
use self::devices::Devices;
use self::glyphs::Glyphs;
use self::headers::{Head, Maxp, Metrics, Os2};
use self::hinting::Hinting;
use self::kern::Kern;
use self::layout::Layout;
use self::names::{Name, Post};
use self::table::Tables;
use self::variations::Variations;
use crate::parts::Ending;
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Ttf>("ttf", "TrueType font")
    .with_family("media")
    .with_aliases(&["truetype"])
    .with_density(48);

#[derive(Generate)]
pub(crate) struct Ttf {
    container: Container,
    head: Head,
    maxp: Maxp,
    os2: Os2,
    horizontal: Metrics,
    #[generate(chance = 0.25)]
    vertical: Option<Metrics>,
    glyphs: Glyphs,
    hinting: Hinting,
    cmap: Cmap,
    name: Name,
    post: Post,
    #[generate(chance = 0.4)]
    kern: Option<Kern>,
    #[generate(chance = 0.3)]
    layout: Option<Layout>,
    devices: Devices,
    #[generate(chance = 0.3)]
    variations: Option<Variations>,
    #[generate(chance = 0.25)]
    bitmaps: Option<Bitmaps>,
    #[generate(chance = 0.2)]
    colour: Option<Colour>,
    ending: Ending,
}

impl Encode for Ttf {
    fn encode(&self, out: &mut Output) {
        let tables = self.tables(out);
        self.ending.write(out, |out| self.container.encode(out, tables.into_sorted()));
    }
}

impl Ttf {
    fn tables(&self, out: &Output) -> Tables {
        let mut tables = Tables::within(out);
        let scope = self.hinting.add_to(&mut tables);
        let outlines = self.glyphs.add_to(&mut tables, scope);
        let glyphs = outlines.shapes.len();
        tables.add(b"head", |out| self.head.encode(out, &outlines));
        tables.add(b"maxp", |out| self.maxp.encode(out, &outlines, scope));
        tables.add(b"OS/2", |out| self.os2.encode(out));
        tables.add(b"cmap", |out| self.cmap.encode(out, glyphs));
        tables.add(b"name", |out| self.name.encode(out));
        tables.add(b"post", |out| self.post.encode(out, glyphs));
        self.horizontal.add_to(&mut tables, [b"hhea", b"hmtx"], glyphs);
        self.devices.add_to(&mut tables, glyphs);
        if let Some(vertical) = &self.vertical {
            vertical.add_to(&mut tables, [b"vhea", b"vmtx"], glyphs);
        }
        if let Some(kern) = &self.kern {
            tables.add(b"kern", |out| kern.encode(out, glyphs));
        }
        if let Some(layout) = &self.layout {
            layout.add_to(&mut tables, glyphs);
        }
        if let Some(variations) = &self.variations {
            variations.add_to(&mut tables, &outlines.shapes, scope.control_values);
        }
        if let Some(bitmaps) = &self.bitmaps {
            bitmaps.add_to(&mut tables, glyphs);
        }
        if let Some(colour) = &self.colour {
            colour.add_to(&mut tables, glyphs);
        }
        tables
    }
}
