//! Writes a [`Json`].

use super::{
    Encoding, Exponent, Json, Key, Member, Number, Piece, Root, Scalar, Spaced, Text, Trailer,
    Value,
};
use crate::markup::syntax::Nesting;
use crate::parts::{Charset, Part};
use crate::{Encode, Output};

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "\\u", "\"", "-", "."];

impl Encode for Json {
    fn encode(&self, out: &mut Output) {
        let (charset, marked) = match self.encoding {
            Encoding::Utf8 => (Charset::Utf8, false),
            Encoding::Marked => (Charset::Utf8, true),
            Encoding::Utf16 { big_endian, marked } => (Charset::Utf16 { big_endian }, marked),
            Encoding::Utf32 { big_endian, marked } => (Charset::Utf32 { big_endian }, marked),
            Encoding::Latin1 => (Charset::Latin1, false),
        };
        charset.write(out, marked, |out| {
            self.nesting
                .write(out, ["[", "]"], |out| self.slip.write(out, |out| self.root.encode(out)));
            match &self.trailer {
                Trailer::Space(gap) => out.put(gap.0),
                Trailer::Value(gap, value) => {
                    out.put(gap.0);
                    value.encode(out);
                }
                Trailer::Garbage(garbage) => out.put(garbage.bytes()),
            }
            self.cutoff.inspect(|it| it.apply(out, OPENERS));
        });
    }
}

fn write_list(out: &mut Output, [open, close]: [u8; 2], items: &[impl Encode], last_comma: bool) {
    out.push(open);
    for (position, item) in items.iter().enumerate() {
        item.encode(out);
        if last_comma || position + 1 < items.len() {
            out.put(",");
        }
    }
    out.push(close);
}

impl Encode for Root {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Object(members) => write_list(out, *b"{}", members, false),
            Self::Array(items) => write_list(out, *b"[]", items, false),
            Self::Scalar(scalar) => scalar.encode(out),
        }
    }
}

impl Encode for Spaced {
    fn encode(&self, out: &mut Output) {
        out.put(self.before.0);
        self.slip.write(out, |out| self.value.encode(out));
        out.put(self.after.0);
    }
}

impl Encode for Value {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Scalar(scalar) => scalar.encode(out),
            Self::Object(members, last_comma) => write_list(out, *b"{}", members, *last_comma),
            Self::Array(items, last_comma) => write_list(out, *b"[]", items, *last_comma),
            Self::NestedObjects(times, core) => {
                Nesting::Deep(times.unlimited())
                    .write(out, ["{\"a\":", "}"], |out| core.encode(out));
            }
            Self::NestedInTurn(times, core) => {
                Nesting::Deep(times.unlimited())
                    .write(out, ["[{\"\":", "}]"], |out| core.encode(out));
            }
            Self::LongArray(times, item) => {
                out.put("[null");
                Part::Many(*times).write(out, |out| {
                    out.put(",");
                    item.encode(out);
                });
                out.put("]");
            }
            Self::WideObject(times) => {
                out.put("{\"\":0");
                (0..times.fitting(out, 10)).for_each(|key| write!(out, ",\"{key}\":0"));
                out.put("}");
            }
            Self::Foreign(value) => out.put(value.0),
        }
    }
}

impl Encode for Member {
    fn encode(&self, out: &mut Output) {
        self.slip.write(out, |out| {
            out.put(self.gap.0);
            match &self.key {
                Key::Common(key) => write!(out, "\"{key}\""),
                Key::Word(key) => write!(out, "\"{key}\""),
                Key::Text(key) => key.encode(out),
                Key::Unquoted(key) => out.put(key),
            }
            write!(out, "{}:", self.gap);
        });
        self.value.encode(out);
    }
}

impl Encode for Scalar {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Literal(literal) => out.put(literal.0),
            Self::Number(number) => number.encode(out),
            Self::Text(text) => text.encode(out),
        }
    }
}

impl Encode for Number {
    fn encode(&self, out: &mut Output) {
        let sign = |negative: &bool| if *negative { "-" } else { "" };
        match self {
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Boundary(boundary, negative) => {
                write!(out, "{}{}", sign(negative), boundary.value(63));
            }
            Self::Real { negative, whole, fraction, exponent } => {
                write!(out, "{}{whole}", sign(negative));
                fraction.iter().for_each(|digits| write!(out, ".{}", digits.0));
                exponent.iter().for_each(|Exponent(mark, power)| write!(out, "{mark}{power}"));
            }
            Self::Corner(number) => out.put(number.0),
            Self::OutOfRange(number) => out.put(number.0),
            Self::Endless(start, times) => {
                out.put(start.0);
                Part::Many(*times).write(out, |out| out.put("9"));
            }
            Self::Malformed(number) => out.put(number.0),
        }
    }
}

impl Encode for Text {
    fn encode(&self, out: &mut Output) {
        out.put("\"");
        for piece in &self.0 {
            match piece {
                Piece::Characters(text, ascii, run) => run.write(out, |out| {
                    text.to_string().chars().for_each(|char| write_char(out, char, *ascii));
                }),
                Piece::Escape(escape) => out.put(escape.0),
                Piece::LoneSurrogate(escape) => out.put(escape.0),
                Piece::Malformed(piece) => out.put(piece.0),
                Piece::Stray(stray) => out.put(stray.0),
            }
        }
        out.put("\"");
    }
}

fn write_char(out: &mut Output, char: char, ascii: bool) {
    if char.is_ascii_control() || ascii && !char.is_ascii() {
        char.encode_utf16(&mut [0; 2]).iter().for_each(|unit| write!(out, "\\u{unit:04x}"));
    } else {
        write!(out, "{}{char}", if matches!(char, '"' | '\\') { "\\" } else { "" });
    }
}
