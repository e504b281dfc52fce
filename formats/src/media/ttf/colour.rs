//! Glyphs of coloured layers: `COLR` and `CPAL`.

use quickfuzz_generate::Generate;

use super::table::{Fields, Tables, id};
use crate::Output;
use crate::parts::{Claim, Fill, Index, Order, Put};

/// The index that stands for the colour of the text.
const FOREGROUND: u16 = 0xffff;

#[derive(Generate)]
pub(super) struct Colour {
    palettes: Palettes,
    #[generate(len = 1..=3)]
    bases: Vec<Base>,
    base_count: Claim,
    layer_count: Claim,
    layers_offset: Claim,
    order: Order,
}

#[derive(Generate)]
struct Base {
    glyph: Index,
    #[generate(len = 1..=3)]
    layers: Vec<Layer>,
    first_layer: Claim,
    layer_count: Claim,
}

#[derive(Generate)]
struct Layer {
    glyph: Index,
    #[generate(chance = 0.8)]
    colour: Option<Index>,
}

#[derive(Generate)]
struct Palettes {
    #[generate(range = 1..=3)]
    palettes: usize,
    #[generate(range = 1..=6)]
    entries: usize,
    palette_count: Claim,
    colour_count: Claim,
    colours_offset: Claim,
    first_colour: Claim,
    colours: Fill,
    /// Version 1: the offsets of the palettes' types, their labels, and those of the entries.
    labels: Option<[Claim; 3]>,
}

impl Colour {
    pub fn add_to(&self, tables: &mut Tables, glyphs: usize) {
        tables.add(b"CPAL", |out| self.palettes.encode(out));
        tables.add(b"COLR", |out| self.encode(out, glyphs));
    }

    fn encode(&self, out: &mut Output, glyphs: usize) {
        let (mut bases, mut layers) = (Vec::new(), Vec::new());
        for base in &self.bases {
            let (first, count) = (layers.len(), base.layers.len());
            bases.push([
                id(base.glyph, glyphs),
                base.first_layer.u16(first),
                base.layer_count.u16(count),
            ]);
            layers.extend(base.layers.iter().map(|layer| {
                let colour = layer.colour.map_or(FOREGROUND, |it| id(it, self.palettes.entries));
                [id(layer.glyph, glyphs), colour]
            }));
        }
        bases.sort();
        bases.dedup_by_key(|[glyph, ..]| *glyph);
        self.order.apply(&mut bases);
        out.words([0, self.base_count.u16(bases.len())]);
        out.longs([14, self.layers_offset.u32(14 + 6 * bases.len())]);
        out.be16(self.layer_count.u16(layers.len()));
        out.words(bases.concat());
        out.words(layers.concat());
    }
}

impl Palettes {
    fn encode(&self, out: &mut Output) {
        let colours = self.palettes * self.entries;
        let header = 12 + 2 * self.palettes + self.labels.map_or(0, |_| 12);
        out.words([self.labels.is_some().into(), self.entries as u16]);
        out.words([self.palette_count.u16(self.palettes), self.colour_count.u16(colours)]);
        out.be32(self.colours_offset.u32(header));
        out.words((0..self.palettes).map(|palette| self.first_colour.u16(palette * self.entries)));
        if let Some(claims) = self.labels {
            let starts = [0, 4, 6].map(|before| header + 4 * colours + before * self.palettes);
            out.longs(claims.into_iter().zip(starts).map(|(claim, start)| claim.u32(start)));
        }
        out.put(self.colours.bytes(4 * colours));
        if self.labels.is_some() {
            out.longs((0..self.palettes as u32).map(|palette| 2 - palette));
            out.words(vec![256; self.palettes + self.entries]);
        }
    }
}
