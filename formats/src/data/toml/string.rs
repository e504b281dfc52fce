//! The four kinds of string.

use quickfuzz_generate::Generate;

use super::{Control, Space};
use crate::data::shared::{IllFormed, repeat};
use crate::parts::{Times, Unicode, words};
use crate::{Encode, Output};

/// A string leaves out the pieces that its kind cannot hold.
#[derive(Generate)]
pub(super) struct Text {
    #[generate(chance = 0.35)]
    is_literal: bool,
    #[generate(chance = 0.4)]
    is_multi_line: bool,
    #[generate(mean = 2.5)]
    pieces: Vec<Piece>,
}

#[derive(Generate)]
enum Piece {
    #[generate(weight = 3)]
    Characters(Unicode),
    /// What has a meaning outside a string, or in one of the kinds.
    #[generate(weight = 2)]
    Awkward(Awkward),
    Escape(Escape),
    /// With four digits if they are enough, or else with eight.
    CodePoint(char, #[generate(chance = 0.5)] bool),
    /// A backslash that ends a line, and the white space that it takes away.
    #[generate(weight = 0.5)]
    Continuation(Space, Continued),
    #[generate(extreme, weight = 0.5)]
    Endless(Times, Box<Piece>),
    /// It stands as it is in any kind of string. Version 1.1 has some of these escapes.
    #[generate(lie, weight = 2)]
    Malformed(MalformedPiece),
    #[generate(lie)]
    Control(Control),
    #[generate(lie)]
    IllFormed(IllFormed),
}

words! {
    Awkward = [
        "\n", "\n", "\n\n", "\"", "\"\"", "'", "''", "\\", "\t", " ", "#", "=", "[", "\u{85}",
        "\u{2028}", "\u{feff}",
    ];
    Escape = r#"\b \t \n \f \r \" \\ \u0000 \u001F \u007f \uD7FF \uE000 \uFFFF \U0010FFFF"#;
    Continued = ["", " ", "\t  ", "\n", " \n\n "];
    MalformedPiece = "\\|\\a|\\e|\\x41|\\/|\\'|\\0|\\ a|\\u|\\u00|\\u00g0|\\U0041|\\ud800|\\udfff|\
        \\ud83d\\ude00|\\U00110000|\\UFFFFFFFF|\\\n|\n|\"|'|\"\"\"|'''|\"\"\"\"\"\"" by '|';
}

impl Encode for Text {
    fn encode(&self, out: &mut Output) {
        let quotes = &[self.quote(); 3][..if self.is_multi_line { 3 } else { 1 }];
        out.put(quotes);
        let start = out.len();
        self.pieces.iter().for_each(|piece| self.write_piece(out, piece, start));
        out.put(quotes);
    }
}

impl Text {
    fn quote(&self) -> u8 {
        if self.is_literal { b'\'' } else { b'"' }
    }

    /// The string's content begins at `start`.
    fn write_piece(&self, out: &mut Output, piece: &Piece, start: usize) {
        match piece {
            Piece::Characters(text) => self.write_characters(out, text, start),
            Piece::Awkward(text) => self.write_characters(out, text.0, start),
            Piece::Escape(escape) => out.put(escape.0),
            Piece::CodePoint(char, is_short) => write_code_point(out, *char, *is_short),
            Piece::Continuation(before, after) if self.is_multi_line => {
                write!(out, "\\{before}\n{after}");
            }
            Piece::Continuation(..) => {}
            Piece::Endless(times, piece) => {
                let first = out.len();
                self.write_piece(out, piece, start);
                // So that quotes do not add up to a delimiter.
                out.push(b'a');
                repeat(out, first, *times);
            }
            Piece::Malformed(text) => out.put(text.0),
            Piece::Control(control) => out.put(control.0),
            Piece::IllFormed(bytes) => out.put(bytes.0),
        }
    }

    fn write_characters(&self, out: &mut Output, text: &str, start: usize) {
        let quote = self.quote();
        for byte in text.bytes() {
            let escape = match byte {
                b'\n' if !self.is_multi_line => b'n',
                b'\\' if !self.is_literal => byte,
                _ if byte == quote
                    && (!self.is_multi_line || out[start..].ends_with(&[quote; 2])) =>
                {
                    byte
                }
                _ => {
                    out.push(byte);
                    continue;
                }
            };
            if !self.is_literal {
                out.put([b'\\', escape]);
            }
        }
    }
}

pub(super) fn write_code_point(out: &mut Output, char: char, is_short: bool) {
    match u32::from(char) {
        code @ ..0x1_0000 if is_short => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08X}"),
    }
}
