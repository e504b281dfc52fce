//! Text objects (§9.3, §9.4).

use quickfuzz_generate::Generate;

use super::colour::Paint;
use super::content::Canvas;
use super::fonts::Font;
use crate::document::imaging::{Matrix, Object, Point, array};
use crate::parts::{Phrase, Word, words};

#[derive(Generate)]
pub(super) struct TextObject {
    /// Without one, a font that the file has used before.
    #[generate(chance = 0.8)]
    font: Option<Box<Font>>,
    #[generate(chance = 0.2)]
    paint: Option<Paint>,
    lines: Lines,
}

#[derive(Generate)]
pub(super) struct Lines {
    #[generate(range = 6..=48)]
    size: u8,
    origin: Point,
    #[generate(chance = 0.3)]
    matrix: Option<Matrix>,
    /// Filled, stroked, both or neither, and from 4 on also added to the clipping path.
    #[generate(chance = 0.4, range = 0..=7)]
    rendering: Option<u8>,
    first: Word,
    #[generate(mean = 1.5)]
    rest: Vec<TextOperation>,
}

#[derive(Generate)]
enum TextOperation {
    Show(Phrase),
    /// Codes from all over the font.
    ShowCodes(#[generate(range = 0..=255)] [u8; 4]),
    Kerned(Word, #[generate(range = -500..=500)] i32, Word),
    NextLine(Word, Option<[u8; 2]>),
    Move(#[generate(range = -30..=30)] [i32; 2], #[generate(chance = 0.5)] bool),
    Spacing(TextSpacing, #[generate(range = -4..=14)] i32),
    Scale(#[generate(range = 20..=200)] u8),
}

words! {
    pub(crate) TextSpacing = ["Tc", "Tw", "TL", "Ts"];
}

impl TextObject {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let name = match &self.font {
            Some(font) => {
                let font = font.object(canvas.body);
                canvas.resource("Font", font)
            }
            None => canvas
                .earlier("Font", self.lines.size)
                .unwrap_or_else(|| canvas.resource("Font", Font::plain("Helvetica"))),
        };
        self.paint.iter().for_each(|paint| paint.select(canvas, self.lines.rendering == Some(1)));
        self.lines.draw(canvas, name, self.font.as_ref().is_some_and(|font| font.is_wide()));
    }
}

impl Lines {
    /// A font that `is_wide` takes two bytes for each character.
    pub fn draw(&self, canvas: &mut Canvas<'_>, font: Object, is_wide: bool) {
        let string = |text: &str| match is_wide {
            true => Object::String(text.bytes().flat_map(|byte| [0, byte]).collect()),
            false => Object::string(text),
        };
        canvas.operator("q");
        canvas.operator("BT");
        canvas.apply(array![font, self.size], "Tf");
        match self.matrix {
            Some(matrix) => canvas.apply(matrix.at(self.origin.0), "Tm"),
            None => canvas.apply(self.origin.0, "Td"),
        }
        self.rendering.inspect(|&mode| canvas.apply(mode, "Tr"));
        canvas.apply(string(&format!("a{}", self.first)), "Tj");
        self.rest.iter().for_each(|operation| operation.apply(canvas, &string));
        canvas.operator("ET");
        if let Some(4..) = self.rendering {
            canvas.apply([0, 0, 150, 150], "re");
            canvas.operator("f");
        }
        canvas.operator("Q");
    }
}

impl TextOperation {
    fn apply(&self, canvas: &mut Canvas<'_>, string: &dyn Fn(&str) -> Object) {
        match self {
            Self::Show(text) => canvas.apply(string(text), "Tj"),
            Self::ShowCodes(codes) => canvas.apply(Object::string(codes), "Tj"),
            Self::Kerned(left, gap, right) => {
                canvas.apply([array![string(left), *gap, string(right)]], "TJ");
            }
            Self::NextLine(text, None) => canvas.apply(string(text), "'"),
            Self::NextLine(text, Some([words, characters])) => {
                canvas.apply(array![words % 8, characters % 8, string(text)], "\"");
            }
            Self::Move(by, false) => canvas.apply(*by, "Td"),
            Self::Move(by, true) => {
                canvas.apply(*by, "TD");
                canvas.operator("T*");
            }
            Self::Spacing(operator, amount) => canvas.apply(*amount, operator.0),
            Self::Scale(percent) => canvas.apply(*percent, "Tz"),
        }
    }
}
