//! Fonts with TrueType or CFF outlines. Tables and fields are named as in the OpenType
//! specification, version 1.9.

mod bitmaps;
mod cff;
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
use self::cff::Cff;
use self::cmap::Cmap;
use self::colour::Colour;
use self::container::Container;
use self::devices::Devices;
use self::glyphs::{Glyphs, Outlines};
use self::headers::{Head, Maxp, Metrics, Os2};
use self::hinting::Hinting;
use self::kern::Kern;
use self::layout::Layout;
use self::names::{Name, Post};
use self::table::Tables;
use self::variations::Variations;
use crate::parts::Ending;
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Ttf>("ttf", "TrueType or OpenType font")
    .with_family("media")
    .with_aliases(&["truetype", "otf", "opentype"])
    .with_density(60);

#[derive(Generate)]
pub(crate) struct Ttf {
    container: Container,
    head: Head,
    maxp: Maxp,
    os2: Os2,
    horizontal: Metrics,
    #[generate(chance = 0.25)]
    vertical: Option<Metrics>,
    outlines: OutlineFormat,
    /// Only with TrueType outlines.
    hinting: Hinting,
    cmap: Cmap,
    name: Name,
    post: Post,
    #[generate(chance = 0.4)]
    kern: Option<Kern>,
    #[generate(chance = 0.3)]
    layout: Option<Layout>,
    #[generate(chance = 0.3)]
    variations: Option<Variations>,
    #[generate(chance = 0.25)]
    bitmaps: Option<Bitmaps>,
    #[generate(chance = 0.2)]
    colour: Option<Colour>,
    ending: Ending,
}

#[derive(Generate)]
enum OutlineFormat {
    /// Without the weight, tuning would make nearly every small font of the other kind.
    #[generate(weight = 24)]
    TrueType(Box<(Glyphs, Devices)>),
    Compact(Box<Cff>),
}

impl Encode for Ttf {
    fn encode(&self, out: &mut Output) {
        let tables = self.tables(out);
        self.ending.write(out, |out| self.container.encode(out, tables.into_sorted()));
    }
}

impl Ttf {
    pub fn has_cff_outlines(&self) -> bool {
        matches!(self.outlines, OutlineFormat::Compact(_))
    }

    /// Adds the outlines and the tables that depend on their format. Gives the number of glyphs.
    fn add_outlines(&self, tables: &mut Tables) -> usize {
        let mut variations = self.variations.as_ref();
        let outlines = match &self.outlines {
            OutlineFormat::TrueType(parts) => {
                let (glyphs, devices) = &**parts;
                let scope = self.hinting.add_to(tables);
                let outlines = glyphs.add_to(tables, scope);
                tables.add(b"maxp", |out| self.maxp.encode(out, &outlines, scope));
                tables.add(b"post", |out| self.post.encode(out, outlines.shapes.len()));
                devices.add_to(tables, outlines.shapes.len());
                variations
                    .inspect(|it| it.add_deltas(tables, &outlines.shapes, scope.control_values));
                outlines
            }
            OutlineFormat::Compact(cff) => {
                variations = variations.filter(|_| cff.is_cff2());
                let glyphs = cff.add_to(tables, variations);
                tables.add(b"maxp", |out| self.maxp.encode_short(out, glyphs));
                tables.add(b"post", |out| self.post.encode_without_names(out));
                Outlines::unmeasured(glyphs)
            }
        };
        tables.add(b"head", |out| self.head.encode(out, &outlines));
        variations.inspect(|it| it.add_to(tables, outlines.shapes.len()));
        outlines.shapes.len()
    }

    fn tables(&self, out: &Output) -> Tables {
        let mut tables = Tables::within(out);
        let glyphs = self.add_outlines(&mut tables);
        tables.add(b"OS/2", |out| self.os2.encode(out));
        tables.add(b"cmap", |out| self.cmap.encode(out, glyphs));
        tables.add(b"name", |out| self.name.encode(out));
        self.horizontal.add_to(&mut tables, [b"hhea", b"hmtx"], glyphs);
        if let Some(vertical) = &self.vertical {
            vertical.add_to(&mut tables, [b"vhea", b"vmtx"], glyphs);
        }
        if let Some(kern) = &self.kern {
            tables.add(b"kern", |out| kern.encode(out, glyphs));
        }
        if let Some(layout) = &self.layout {
            layout.add_to(&mut tables, glyphs);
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
