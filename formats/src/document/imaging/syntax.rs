//! Writes objects as tokens (§7.2, §7.3).

use quickfuzz_generate::Generate;

use super::{Dict, Object, Stream, ascii85, hex};
use crate::Output;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Pdf,
    PostScript,
}

/// Choices of spelling that leave the meaning alone.
#[derive(Clone, Copy, Debug, Generate)]
pub(crate) struct Style {
    #[generate(with = |source| *source.pick(SPACES))]
    space: &'static str,
    #[generate(with = |source| *source.pick(&["\n", "\n", "\r\n", "\r"]))]
    pub line_end: &'static str,
    /// No white space next to a delimiter.
    #[generate(chance = 0.3)]
    tight: bool,
    strings: Strings,
    /// Names with `#` escapes in PDF, and integers with a radix in PostScript.
    #[generate(chance = 0.1)]
    hashes: bool,
    /// Real numbers such as `+.5`.
    #[generate(chance = 0.2)]
    terse_reals: bool,
}

const SPACES: &[&str] = &[" ", " ", " ", " ", " ", " ", "\n", "\t", "\r\n", "\x0c", "\0", " % \n"];

#[derive(Clone, Copy, Debug, Generate, PartialEq)]
enum Strings {
    #[generate(weight = 4)]
    Literal,
    /// Each byte is an escape, and the line is continued.
    Octal,
    Hexadecimal,
    /// In PDF, hexadecimal.
    Ascii85,
}

/// Encrypts a string or a stream with the key of its object.
type Encrypt<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub dialect: Dialect,
    pub style: Style,
    /// The number of the object being written, and how many there are.
    pub place: (usize, usize),
    pub cipher: Option<Encrypt<'a>>,
}

impl Printer<'_> {
    pub fn new(dialect: Dialect, style: Style) -> Self {
        Self { dialect, style, place: (1, 1), cipher: None }
    }

    /// Writes a keyword, a number or a delimiter, apart from what came before.
    pub fn token(&self, out: &mut Output, token: impl AsRef<[u8]>) {
        let token = token.as_ref();
        let is_delimiter = |byte: Option<&u8>| byte.is_some_and(|it| b"[]()<>{}".contains(it));
        let may_touch =
            is_delimiter(out.last()) || is_delimiter(token.first()) || token.starts_with(b"/");
        let starts_line = matches!(out.last(), None | Some(b'\n' | b'\r'));
        if !(starts_line || self.style.tight && may_touch) {
            out.put(self.style.space);
        }
        out.put(token);
    }

    pub fn object(&self, out: &mut Output, object: &Object) {
        let is_pdf = self.dialect == Dialect::Pdf;
        match object {
            Object::Null => self.token(out, "null"),
            Object::Bool(value) => self.token(out, if *value { "true" } else { "false" }),
            Object::Integer(value @ 0..) if self.style.hashes && !is_pdf => {
                self.token(out, format!("16#{value:X}"));
            }
            Object::Integer(value) => self.token(out, value.to_string()),
            Object::Thousandths(value) => self.real(out, *value),
            Object::Name(name) => self.name(out, name),
            Object::String(bytes) => match self.cipher {
                Some(cipher) => self.string(out, &cipher(bytes)),
                None => self.string(out, bytes),
            },
            Object::Array(items) => {
                self.token(out, "[");
                items.iter().for_each(|item| self.object(out, item));
                self.token(out, "]");
            }
            Object::Dict(dict) => self.dict(out, dict),
            Object::Stream(stream) => {
                let mut dict = stream.dict.clone();
                let source = out.nested(|out| self.data_source(out, stream));
                dict.set("DataSource", Object::Token(source));
                self.dict(out, &dict);
            }
            Object::Indirect(object) => self.object(out, object),
            Object::Reference(number) => self.token(out, format!("{number} 0 R")),
            Object::Itself if is_pdf => self.object(out, &Object::Reference(self.place.0)),
            Object::Itself => self.token(out, "1 array dup dup 0 exch put"),
            Object::Stray(at) if is_pdf => {
                self.object(out, &Object::Reference(1 + usize::from(*at) % self.place.1));
            }
            Object::Stray(depth) => self.token(out, format!("{} index", depth % 8)),
            Object::Token(bytes) => self.token(out, bytes),
            Object::Repeated([open, close], times) => {
                let times = times.fitting(out, open.len() + close.len());
                self.token(out, open.repeat(times) + " 0 " + &close.repeat(times));
            }
        }
    }

    pub fn dict(&self, out: &mut Output, dict: &Dict) {
        self.token(out, "<<");
        for (key, value) in &dict.0 {
            self.name(out, key);
            self.object(out, value);
        }
        self.token(out, ">>");
    }

    /// PostScript has no streams: the data is a string, behind the filters that decode it.
    pub fn data_source(&self, out: &mut Output, stream: &Stream) {
        let (data, stages) = stream.encoded(out);
        self.string(out, &data);
        for (name, parameters) in &stages {
            if !parameters.0.is_empty() {
                self.dict(out, parameters);
            }
            self.name(out, name);
            self.token(out, "filter");
        }
        if !stages.is_empty() {
            self.token(out, "/ReusableStreamDecode filter");
        }
    }

    fn real(&self, out: &mut Output, thousandths: i64) {
        let (whole, part) = (thousandths.abs() / 1000, thousandths.abs() % 1000);
        let text = match (self.style.terse_reals, thousandths < 0) {
            (true, false) if whole == 0 => format!("+.{part:03}"),
            (true, true) if whole == 0 => format!("-.{part:03}"),
            (true, false) if part == 0 => format!("{whole}."),
            (_, false) => format!("{whole}.{part:03}"),
            (_, true) => format!("-{whole}.{part:03}"),
        };
        self.token(out, text);
    }

    fn name(&self, out: &mut Output, name: &str) {
        self.token(out, "/");
        match name.as_bytes() {
            [first, rest @ ..] if self.style.hashes && self.dialect == Dialect::Pdf => {
                write!(out, "#{first:02x}");
                out.put(rest);
            }
            name => out.put(name),
        }
    }

    fn string(&self, out: &mut Output, bytes: &[u8]) {
        match self.style.strings {
            Strings::Ascii85 if self.dialect == Dialect::PostScript => {
                self.token(out, "<~");
                out.put(ascii85(bytes));
            }
            Strings::Hexadecimal | Strings::Ascii85 => {
                self.token(out, "<");
                out.put(hex(bytes));
                out.put(">");
            }
            Strings::Octal => {
                self.token(out, "(\\\n");
                bytes.iter().for_each(|byte| write!(out, "\\{byte:o}"));
                out.put(")");
            }
            Strings::Literal => {
                self.token(out, "(");
                for &byte in bytes {
                    match b"()\\\n\r\t\x08\x0c".iter().position(|&special| special == byte) {
                        Some(at) => out.put([b'\\', b"()\\nrtbf"[at]]),
                        None => out.push(byte),
                    }
                }
                out.put(")");
            }
        }
    }
}

impl Style {
    pub const PLAIN: Self = Self {
        space: " ",
        line_end: "\n",
        tight: false,
        strings: Strings::Literal,
        hashes: false,
        terse_reals: false,
    };
    pub const HEXADECIMAL: Self = Self { strings: Strings::Hexadecimal, ..Self::PLAIN };
}
