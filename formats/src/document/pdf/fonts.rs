//! Simple fonts (§9.6), composite fonts (§9.7) and their descriptors (§9.8).

use quickfuzz_generate::Generate;

use super::body::Body;
use super::cmap::{CMap, ToUnicode};
use super::content::{Canvas, Drawing};
use super::text::Lines;
use crate::Encode;
use crate::document::imaging::{Dict, Filters, Flaws, GlyphName, Object, PAGE_SIDE, StandardFont};
use crate::document::imaging::{Type1, array, dict};
use crate::media::ttf::Ttf;
use crate::parts::{Claim, Fill, words};

#[derive(Generate)]
pub(super) enum Font {
    #[generate(weight = 3)]
    Standard(StandardFont, Option<Encoding>),
    /// Not embedded: the reader finds a substitute.
    #[generate(weight = 8)]
    Substituted(SimpleKind, Box<Simple>),
    Type1(Simple, Box<Type1File>),
    #[generate(weight = 3)]
    Type3(Type3),
    #[generate(weight = 4)]
    Composite(Box<Composite>),
}

#[derive(Generate)]
pub(super) struct Simple {
    #[generate(chance = 0.6)]
    encoding: Option<Encoding>,
    #[generate(range = 90..=100)]
    first_character: usize,
    #[generate(len = 1..=8, range = 200..=1200)]
    widths: Vec<u16>,
    descriptor: Descriptor,
    #[generate(chance = 0.3)]
    to_unicode: Option<ToUnicode>,
    flaws: Flaws,
}

/// §9.6.6.
#[derive(Generate)]
pub(super) struct Encoding {
    base: BaseEncoding,
    #[generate(chance = 0.5)]
    differences: Option<(u8, [GlyphName; 3], Flaws)>,
}

#[derive(Generate)]
struct Descriptor {
    name: FontName,
    /// Fixed pitch, serif, symbolic, script, non-symbolic, italic and forced bold.
    #[generate(with = |source| *source.pick(&[32, 4, 33, 34, 40, 96, 98, 6, 0x4_0020]))]
    flags: u32,
    #[generate(range = -15..=0)]
    italic_angle: i32,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) struct Type1File {
    program: Type1,
    lengths: [Claim; 3],
    filters: Filters,
}

/// §9.6.5.
#[derive(Generate)]
pub(super) struct Type3 {
    glyph: Drawing,
    is_coloured: bool,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) struct Composite {
    encoding: CMap,
    ordering: Ordering,
    has_true_type_outlines: bool,
    #[generate(range = 200..=1200)]
    widths: [u16; 4],
    has_vertical_metrics: bool,
    /// Each character identifier's glyph, among the first few.
    #[generate(chance = 0.5)]
    glyph_map: Option<(Fill, Filters)>,
    descriptor: Descriptor,
    #[generate(chance = 0.4)]
    to_unicode: Option<ToUnicode>,
    flaws: [Flaws; 2],
}

/// A file of the TrueType model, as a font program (§9.9), and some text in it.
#[derive(Generate)]
pub(super) struct Typeface {
    program: Ttf,
    usage: Usage,
    /// The program is given as OpenType, in `FontFile3`, as one with CFF outlines always is.
    #[generate(chance = 0.1)]
    is_open_type: bool,
    length: Claim,
    filters: Filters,
    lines: Lines,
}

#[derive(Generate)]
enum Usage {
    Simple(Box<Simple>),
    Composite(Box<Composite>),
}

words! {
    pub(crate) SimpleKind = ["Type1", "TrueType", "MMType1"];
    pub(crate) BaseEncoding = [
        "WinAnsiEncoding", "MacRomanEncoding", "MacExpertEncoding", "WinAnsiEncoding",
    ];
    pub(crate) FontName = [
        "Generated", "ABCDEF+Generated", "Generated-Bold", "Generated,BoldItalic", "Arial",
        "ArialMT", "TimesNewRoman,Italic", "CourierNew", "Symbol", "Helvetica", "SimSun",
        "MS-Mincho",
    ];
    pub(crate) Ordering = [
        "Identity", "Identity", "Identity", "UCS", "Japan1", "GB1", "CNS1", "Korea1",
    ];
}

impl Font {
    pub fn plain(name: &'static str) -> Dict {
        dict! { Type: "Font", Subtype: "Type1", BaseFont: name }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Composite(_))
    }

    pub fn object(&self, body: &mut Body) -> Object {
        match self {
            Self::Standard(name, encoding) => {
                let encoding = encoding.as_ref().map(Encoding::object);
                Self::plain(name.0).and(dict! { Encoding: encoding }).into()
            }
            Self::Substituted(kind, simple) => simple.object(body, kind.0, Dict::default()),
            Self::Type1(simple, file) => {
                let file = dict! { FontFile: file.object(body) };
                simple.object(body, "Type1", file)
            }
            Self::Type3(font) => font.object(body),
            Self::Composite(font) => {
                font.object(body, font.has_true_type_outlines, Dict::default())
            }
        }
    }
}

impl Simple {
    fn object(&self, body: &mut Body, kind: &'static str, file: Dict) -> Object {
        self.flaws.on(dict! {
            Type: "Font",
            Subtype: kind,
            BaseFont: self.descriptor.name,
            FirstChar: self.first_character,
            LastChar: self.first_character + self.widths.len() - 1,
            Widths: Object::list(self.widths.iter().copied()),
            Encoding: self.encoding.as_ref().map(Encoding::object),
            FontDescriptor: self.descriptor.object(file),
            ToUnicode: self.to_unicode.as_ref().map(|map| map.object(body, 1)),
        })
    }
}

impl Encoding {
    fn object(&self) -> Object {
        let Some((code, [first, second, third], flaws)) = self.differences else {
            return self.base.into();
        };
        let differences = array![code.min(254), first, second, b'e', third];
        flaws.on(dict! { BaseEncoding: self.base, Differences: differences })
    }
}

impl Descriptor {
    fn object(&self, file: Dict) -> Object {
        let metrics = dict! {
            Type: "FontDescriptor",
            FontName: self.name,
            Flags: self.flags,
            FontBBox: [0, -300, 1200, 1000],
            ItalicAngle: self.italic_angle,
            Ascent: 800,
            Descent: -200,
            CapHeight: 700,
            StemV: 80,
            MissingWidth: 500,
        };
        self.flaws.on(metrics.and(file)).indirect()
    }
}

impl Type1File {
    fn object(&self, body: &mut Body) -> Object {
        let mut lengths = Dict::default();
        let data = body.data(|out| {
            let parts = self.program.file(out).into_iter().zip(self.lengths);
            for (key, (part, length)) in ["Length1", "Length2", "Length3"].into_iter().zip(parts) {
                lengths.set(key, length.u32(part.len()));
                out.put(part);
            }
        });
        lengths.stream(data, self.filters).into()
    }
}

impl Type3 {
    fn object(&self, body: &mut Body) -> Object {
        let metrics = match self.is_coloured {
            true => (array![PAGE_SIDE, 0], "d0"),
            false => (array![PAGE_SIDE, 0, 0, 0, PAGE_SIDE, PAGE_SIDE], "d1"),
        };
        let letters = ["a"; 26].map(Object::from);
        let (glyph, resources) = self.glyph.stream(body, Some(metrics));
        self.flaws.on(dict! {
            Type: "Font",
            Subtype: "Type3",
            FontBBox: [0, 0, PAGE_SIDE, PAGE_SIDE],
            FontMatrix: [5, 0, 0, 5, 0, 0].map(Object::Thousandths),
            CharProcs: dict! { a: glyph },
            Encoding: dict! { Differences: Object::list([b'a'.into()].into_iter().chain(letters)) },
            FirstChar: b'a',
            LastChar: b'z',
            Widths: [PAGE_SIDE; 26],
            Resources: resources,
        })
    }
}

impl Composite {
    fn object(&self, body: &mut Body, is_true_type: bool, file: Dict) -> Object {
        const MAPPED: usize = 128;

        let [default, first, second, shared] = self.widths;
        let glyph_map = self.glyph_map.map_or("Identity".into(), |(fill, filters)| {
            let glyphs = fill.bytes(MAPPED).into_iter().flat_map(|byte| [0, byte % 4]);
            Object::from(Dict::default().stream(glyphs.collect(), filters))
        });
        let system = dict! {
            Registry: Object::string("Adobe"), Ordering: Object::string(self.ordering.0), Supplement: 0,
        };
        let vertical = array![b'a', [-900, 250, 800], b'b', b'z', -1000, 300, 880];
        let descendant = dict! {
            Type: "Font",
            Subtype: if is_true_type { "CIDFontType2" } else { "CIDFontType0" },
            BaseFont: self.descriptor.name,
            CIDSystemInfo: system,
            FontDescriptor: self.descriptor.object(file),
            DW: default,
            W: array![b'a', [first, second], b'd', b'm', shared],
            DW2: self.has_vertical_metrics.then_some([880, -1000]),
            W2: self.has_vertical_metrics.then_some(vertical),
            CIDToGIDMap: is_true_type.then_some(glyph_map),
        };
        self.flaws[0].on(dict! {
            Type: "Font",
            Subtype: "Type0",
            BaseFont: self.descriptor.name,
            Encoding: self.encoding.object(body),
            DescendantFonts: [self.flaws[1].on(descendant).indirect()],
            ToUnicode: self.to_unicode.as_ref().map(|map| map.object(body, 2)),
        })
    }
}

impl Typeface {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let data = canvas.body.data(|out| self.program.encode(out));
        let is_cff = self.program.has_cff_outlines();
        let file = if self.is_open_type || is_cff {
            dict! { FontFile3: dict! { Subtype: "OpenType" }.stream(data, self.filters) }
        } else {
            dict! { FontFile2: dict! { Length1: self.length.u32(data.len()) }.stream(data, self.filters) }
        };
        let font = match &self.usage {
            Usage::Simple(simple) => {
                simple.object(canvas.body, if is_cff { "Type1" } else { "TrueType" }, file)
            }
            Usage::Composite(composite) => composite.object(canvas.body, !is_cff, file),
        };
        let name = canvas.resource("Font", font);
        self.lines.draw(canvas, name.clone(), matches!(self.usage, Usage::Composite(_)));
        // The font's glyphs are at low codes, or numbered from zero.
        canvas.operator("BT");
        canvas.apply(array![name, 14], "Tf");
        canvas.apply([10, 100], "Td");
        canvas.apply(Object::String((0..8).flat_map(|it| [0, it]).chain(32..72).collect()), "Tj");
        canvas.operator("ET");
    }
}
