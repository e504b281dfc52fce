//! A `cargo fuzz` harness that reads a font's names, characters and outlines with ttf-parser.

#![no_main]

use ttf_parser::{Face, GlyphId, OutlineBuilder};

struct Nowhere;

impl OutlineBuilder for Nowhere {
    fn move_to(&mut self, _: f32, _: f32) {}
    fn line_to(&mut self, _: f32, _: f32) {}
    fn quad_to(&mut self, _: f32, _: f32, _: f32, _: f32) {}
    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {}
    fn close(&mut self) {}
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(face) = Face::parse(data, 0) else { return };
    face.names().into_iter().take(16).for_each(|name| drop(name.to_string()));
    for letter in ['A', 'z', 'é', '€', '😀'] {
        std::hint::black_box(face.glyph_index(letter));
    }
    for glyph in (0..face.number_of_glyphs().min(16)).map(GlyphId) {
        std::hint::black_box((
            face.outline_glyph(glyph, &mut Nowhere),
            face.glyph_hor_advance(glyph),
            face.glyph_ver_advance(glyph),
            face.glyph_name(glyph),
        ));
    }
});
