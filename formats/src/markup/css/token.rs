//! Numbers, names and strings (CSS Syntax 3, §4).

use std::fmt::{self, Display, Write};

use arrayvec::ArrayString;
use quickfuzz_generate::{Generate, Source};

use crate::markup::syntax::{Prose, Url};
use crate::parts::{Boundary, Word, words};

/// A number that is usually in `LOW..=HIGH`.
#[derive(Clone, Generate)]
pub(crate) enum Number<const LOW: i32, const HIGH: i32> {
    Usual(#[generate(with = |source| numeral(source, LOW, HIGH))] Numeral),
    #[generate(lie, weight = 0.7)]
    Odd(OddNumber),
}

#[derive(Clone, Generate)]
pub(crate) enum OddNumber {
    Boundary(Boundary),
    Absurd(AbsurdNumber),
}

pub(crate) type Fraction = Number<0, 1>;
pub(crate) type Positive = Number<1, 100>;
pub(crate) type Signed = Number<-20, 100>;

type Numeral = ArrayString<16>;

/// A whole number or one with hundredths, in each of the ways to write it.
#[inline]
fn numeral(source: &mut Source<'_>, low: i32, high: i32) -> Numeral {
    let hundredths = source.int(100 * low..=100 * high);
    match source.int(0..=15) {
        0..=8 if high - low > 2 => spell("", hundredths, Point::Cut, ""),
        0 => spell("", 100 * low, Point::Cut, ""),
        1 => spell("", 100 * high, Point::Cut, ""),
        9 => spell("", 100 * hundredths, Point::Cut, "e-2"),
        10 => spell("", hundredths, Point::Inside, "E+0"),
        11 => spell("+", hundredths, Point::Inside, ""),
        12 | 13 => spell("", hundredths, Point::Leading, ""),
        _ => spell("", hundredths, Point::Inside, ""),
    }
}

/// What becomes of the decimal point.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    /// It is left out, with what follows it.
    Cut,
    Inside,
    /// It comes first, if it can.
    Leading,
}

/// Most of a drawing is numbers, and this takes a third of the time of `format!`.
fn spell(plus: &str, hundredths: i32, point: Point, exponent: &str) -> Numeral {
    let (whole, part) = (hundredths.unsigned_abs() / 100, hundredths.unsigned_abs() % 100);
    let digit = |number: u32| char::from(b'0' + (number % 10) as u8);
    let mut text = Numeral::new();
    text.push_str(if hundredths < 0 { "-" } else { plus });
    if whole > 0 || point != Point::Leading {
        text.push_str(itoa::Buffer::new().format(whole));
    }
    if point != Point::Cut {
        ['.', digit(part / 10), digit(part)].into_iter().for_each(|char| text.push(char));
    }
    text.push_str(exponent);
    text
}

impl<const LOW: i32, const HIGH: i32> Display for Number<LOW, HIGH> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual(numeral) => f.write_str(numeral),
            Self::Odd(OddNumber::Boundary(boundary)) => {
                (boundary.value(33).cast_signed() << 31 >> 31).fmt(f)
            }
            Self::Odd(OddNumber::Absurd(number)) => number.fmt(f),
        }
    }
}

/// §4.3.9.
#[derive(Generate)]
pub(crate) enum Ident {
    #[generate(weight = 3)]
    Common(CommonIdent),
    Spelled(Word, IdentPart),
    #[generate(lie, weight = 0.5)]
    BadEscape(Word, BadEscape),
}

impl Display for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Common(ident) => ident.fmt(f),
            Self::Spelled(word, part) => write!(f, "{word}{part}"),
            Self::BadEscape(word, escape) => write!(f, "{word}{escape}"),
        }
    }
}

/// A string (§4.3.5). Its `<` is escaped, so that it cannot end a `style` element.
#[derive(Generate)]
pub(crate) struct Quoted {
    text: Prose,
    #[generate(chance = 0.3)]
    apostrophes: bool,
    #[generate(chance = 0.2)]
    escapes_unicode: bool,
    /// A backslash and a line break, which stand for nothing.
    #[generate(chance = 0.1)]
    continued: bool,
}

impl Display for Quoted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quote = if self.apostrophes { '\'' } else { '"' };
        write!(f, "{quote}{}", if self.continued { "\\\n" } else { "" })?;
        for char in self.text.to_string().chars() {
            match char {
                '\n' | '\r' | '<' => write!(f, "\\{:x} ", u32::from(char))?,
                '\u{80}'.. if self.escapes_unicode => write!(f, "\\{:06X}", u32::from(char))?,
                _ if char == quote || char == '\\' => write!(f, "\\{char}")?,
                _ => f.write_char(char)?,
            }
        }
        f.write_char(quote)
    }
}

/// `url(..)` (§4.3.6).
#[derive(Generate)]
pub(crate) struct Link(Url, LinkQuote);

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "url({1}{0}{1})", self.0, self.1)
    }
}

words! {
    pub(crate) AbsurdNumber = "-1 0 -0 1e9 -1e9 1e38 1e39 1e308 -1e308 1e999 1e-45 1e-320 1e-999 1. 1e .
        NaN 99999999999999999999999999999999999999999 0.00000000000000000000000000000000000001";
    pub(crate) CommonIdent = "a b c -d _e é";
    pub(crate) IdentPart = "||-1|_|Z|名|😀|\\.|\\ |\\41 |\\0000e9|\\1F600\n|\\7a\r\n" by '|';
    pub(crate) BadEscape = "\\0 |\\d800 |\\110000 |\\ffffff|\\\n|\\|\\fffe |\\d " by '|';
    LinkQuote = "|\"|'| " by '|';
    /// What may stand between two tokens.
    pub(crate) Gap = "|||| | |\n|\t|/**/| /* *a* */ |\r\n" by '|';
}
