//! Fonts and the operators that show text (PLRM §5).

use quickfuzz_generate::Generate;

use super::graphics::Shape;
use super::program::{Code, Emit};
use super::values::Text;
use crate::document::imaging::{Flaws, GlyphName, Matrix, Object, PAGE_SIDE, Point, StandardFont};
use crate::document::imaging::{Type1, array, dict};
use crate::parts::words;

/// The font is for this text alone.
#[derive(Generate)]
pub(super) struct Writing {
    #[generate(chance = 0.7)]
    font: Option<(Font, Scaling)>,
    origin: Point,
    text: Text,
    showing: Showing,
}

#[derive(Generate)]
enum Font {
    #[generate(weight = 3)]
    Base(BaseFont),
    /// Of type 0, with the 1/7 mapping (§5.10.3): a byte's top bit chooses the font.
    Composite(Box<[BaseFont; 2]>, Flaws),
}

#[derive(Generate)]
enum BaseFont {
    #[generate(weight = 4)]
    Standard(StandardFont),
    /// A copy with other entries (§5.9).
    Modified(StandardFont, Modification),
    #[generate(weight = 3)]
    Type1(Box<Type1>, Flaws),
    /// §5.7.
    #[generate(weight = 3)]
    Type3 { glyph: Shape, is_cached: bool, builds_by_name: bool, flaws: Flaws },
}

#[derive(Generate)]
enum Modification {
    Latin1,
    Reencoded([GlyphName; 3]),
    Outlined(#[generate(range = 0..=60)] u8),
    Metrics(#[generate(range = -200..=2000)] i32),
}

#[derive(Generate)]
enum Scaling {
    Size(#[generate(range = 6..=60)] u8),
    Matrix(#[generate(range = 6..=60)] u8, Matrix),
}

words! {
    /// Each takes a string.
    pub(crate) Showing = [
        "show", "show", "show", "2 1 3 -1 roll ashow", "6 0 97 4 -1 roll widthshow",
        "6 0 32 1 0 6 -1 roll awidthshow", "false charpath stroke", "true charpath fill",
        "dup stringwidth rmoveto show", "{pop pop pop 3 3 rmoveto} exch cshow",
        "[ 1 index {pop 12} forall ] xshow", "[ 1 index {pop -9} forall ] yshow",
        "[ 1 index {pop 9 2} forall ] xyshow", "false charpath clip 0 0 200 200 rectfill",
        "rootfont /FontType get 0 eq {show} {{pop pop 1 1 rmoveto} exch kshow} ifelse",
    ];
}

impl Emit for Writing {
    fn emit(&self, code: &mut Code<'_>) {
        // The text comes first, since a composite font could change what it measures.
        code.all(&[&"gsave newpath", &self.text]);
        if let Some((font, scaling)) = &self.font {
            code.all(&[font, scaling, &"setfont"]);
        }
        code.apply(self.origin.0, "moveto");
        code.all(&[&self.showing.0, &"grestore"]);
    }
}

impl Emit for Scaling {
    fn emit(&self, code: &mut Code<'_>) {
        let (Self::Size(size) | Self::Matrix(size, _)) = self;
        code.apply(*size, "scalefont");
        if let Self::Matrix(_, matrix) = self {
            code.all(&[&matrix.at([0, 0]), &"makefont"]);
        }
    }
}

fn define(code: &mut Code<'_>, font: &Object) {
    code.all(&[&"/Own", font, &"definefont"]);
}

impl Emit for Font {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Base(font) => font.emit(code),
            Self::Composite(fonts, flaws) => {
                let fonts =
                    fonts.iter().map(|font| Object::Token(code.apart(|code| font.emit(code))));
                let font = dict! {
                    FontType: 0,
                    FMapType: 4,
                    FontMatrix: [1, 0, 0, 1, 0, 0],
                    Encoding: [0, 1],
                    FDepVector: Object::list(fonts),
                };
                define(code, &flaws.on(font));
            }
        }
    }
}

impl Emit for BaseFont {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Standard(name) => code.apply(*name, "findfont"),
            Self::Modified(name, modification) => {
                code.apply(*name, "findfont dup length 2 add dict begin");
                code.put("{1 index /FID ne {def} {pop pop} ifelse} forall");
                code.all(&[modification, &"/Own currentdict end definefont"]);
            }
            Self::Type1(font, flaws) => define(code, &flaws.on(font.dictionary())),
            Self::Type3 { glyph, is_cached, builds_by_name, flaws } => {
                let build = code.procedure(|code| {
                    code.put("pop pop");
                    match is_cached {
                        true => {
                            code.apply([PAGE_SIDE, 0, 0, 0, PAGE_SIDE, PAGE_SIDE], "setcachedevice")
                        }
                        false => code.apply([PAGE_SIDE, 0], "setcharwidth"),
                    }
                    glyph.write_uncoloured(code);
                });
                let mut font = dict! {
                    FontType: 3,
                    FontMatrix: [5, 0, 0, 5, 0, 0].map(Object::Thousandths),
                    FontBBox: [0, 0, PAGE_SIDE, PAGE_SIDE],
                    Encoding: Object::token("StandardEncoding"),
                };
                font.set(if *builds_by_name { "BuildGlyph" } else { "BuildChar" }, build);
                define(code, &flaws.on(font));
            }
        }
    }
}

impl Emit for Modification {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Latin1 => code.put("/Encoding ISOLatin1Encoding def"),
            Self::Reencoded(names) => {
                code.put("/Encoding Encoding 256 array copy dup 97");
                code.apply([*names], "putinterval def");
            }
            Self::Outlined(width) => {
                code.apply(array!["StrokeWidth", *width], "def /PaintType 2 def")
            }
            Self::Metrics(width) => {
                code.apply(array!["Metrics", dict! { a: *width, e: [10, *width] }], "def");
            }
        }
    }
}
