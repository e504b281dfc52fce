//! Integers, floats, booleans, dates and times.

use quickfuzz_generate::Generate;

use super::string::Text;
use crate::data::shared::{Date, DateTime, Magnitude, Real, Sign, Time, repeat};
use crate::parts::{Times, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) enum Scalar {
    #[generate(weight = 8)]
    String(Text),
    #[generate(weight = 2)]
    Integer(Integer, Underscores),
    #[generate(weight = 2)]
    Float(Sign, Real, Underscores),
    #[generate(weight = 0.5)]
    NotFinite(Sign, NotFinite),
    Boolean(#[generate(chance = 0.5)] bool),
    OffsetDateTime(DateTime, Spelling),
    LocalDateTime(Date, Time, Spelling),
    LocalDate(Date),
    LocalTime(Time),
    /// Digits without end.
    #[generate(extreme, weight = 0.5)]
    Endless(EndlessPart, Times),
    #[generate(lie, weight = 3)]
    Malformed(MalformedScalar),
}

#[derive(Generate)]
pub(super) enum Integer {
    #[generate(weight = 2)]
    Decimal(Sign, Magnitude),
    /// With zeros up to so many digits.
    Prefixed(Radix, Magnitude, #[generate(range = 1..=12)] usize),
    /// It needs one bit more than a signed 64-bit integer has, unless it is the least of those.
    #[generate(exotic)]
    Unsigned(Sign, Magnitude),
    #[generate(lie)]
    SignedPrefixed(Sign, Radix, Magnitude),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Radix {
    Hexadecimal {
        #[generate(chance = 0.5)]
        is_upper_case: bool,
    },
    Octal,
    Binary,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Underscores {
    #[generate(weight = 2)]
    None,
    /// After every so many digits, if another follows.
    Every(#[generate(range = 1..=4)] usize),
    /// At any position, taken modulo the length.
    #[generate(lie)]
    Misplaced(#[generate(range = 0..=255)] usize, #[generate(range = 1..=2)] usize),
}

/// What RFC 3339 allows in place of `T` and `Z`.
#[derive(Clone, Copy, Generate)]
pub(super) enum Spelling {
    #[generate(weight = 0.6)]
    Capitals,
    #[generate(weight = 0.3)]
    LowerCase,
    #[generate(weight = 0.3)]
    Space,
}

words! {
    pub(super) NotFinite = "inf nan";
    pub(super) EndlessPart = "1 0. 1e 0x 0b 0o 00:00:00. 1979-05-27T07:32:00.";
    pub(super) MalformedScalar = "|+|-|01|-01|00.5|1.|.5|1.e1|1e|1e+|1e1.5|1.2.3|--1|0x|0X1|0xg|\
        0o8|0b2|0x1.8p1|1f|Inf|NaN|infinity|in|na|True|FALSE|tru|falsey|null|a|1 2|１|1979-5-27|\
        79-05-27|1979-05-27T|1979-05|7:32:00|07:32:00.|07:32:00Z|1979-05-27T07:32:00+07|\
        1979-05-2707:32:00" by '|';
}

impl Encode for Scalar {
    fn encode(&self, out: &mut Output) {
        let start = out.len();
        match self {
            Self::String(text) => text.encode(out),
            Self::Integer(integer, underscores) => {
                let (digits, radix) = integer.write(out);
                underscores.insert(out, digits, radix);
            }
            Self::Float(sign, real, underscores) => {
                write!(out, "{sign}{real}");
                underscores.insert(out, start, 10);
            }
            Self::NotFinite(sign, word) => write!(out, "{sign}{word}"),
            Self::Boolean(value) => write!(out, "{value}"),
            Self::OffsetDateTime(time, spelling) => out.put(spelling.of(time.to_string())),
            Self::LocalDateTime(date, time, spelling) => {
                out.put(spelling.of(format!("{date}T{time}")));
            }
            Self::LocalDate(date) => write!(out, "{date}"),
            Self::LocalTime(time) => write!(out, "{time}"),
            Self::Endless(part, times) => {
                write!(out, "{part}1");
                repeat(out, start + part.0.len(), *times);
            }
            Self::Malformed(text) => out.put(text.0),
        }
    }
}

impl Integer {
    /// Returns where its digits begin, and their radix.
    fn write(&self, out: &mut Output) -> (usize, u32) {
        let start = out.len();
        match *self {
            Self::Decimal(sign, magnitude) => write!(out, "{sign}{}", magnitude.value(63)),
            Self::Unsigned(sign, magnitude) => {
                write!(out, "{sign}{}", 1 << 63 | magnitude.value(63))
            }
            Self::Prefixed(radix, magnitude, len) => return radix.write(out, magnitude, len),
            Self::SignedPrefixed(sign, radix, magnitude) => {
                out.put(if sign.0.is_empty() { "-" } else { sign.0 });
                return radix.write(out, magnitude, 1);
            }
        }
        (start, 10)
    }
}

impl Radix {
    fn write(self, out: &mut Output, magnitude: Magnitude, len: usize) -> (usize, u32) {
        let value = magnitude.value(63);
        let (text, radix) = match self {
            Self::Hexadecimal { is_upper_case: true } => (format!("0x{value:0len$X}"), 16),
            Self::Hexadecimal { is_upper_case: false } => (format!("0x{value:0len$x}"), 16),
            Self::Octal => (format!("0o{value:0len$o}"), 8),
            Self::Binary => (format!("0b{value:0len$b}"), 2),
        };
        let digits = out.len() + "0x".len();
        out.put(text);
        (digits, radix)
    }
}

impl Underscores {
    /// Puts them into the end of `out`, from `start` on.
    fn insert(self, out: &mut Output, start: usize, radix: u32) {
        match self {
            Self::None => {}
            Self::Every(step) => {
                let mut run = 0;
                for byte in out.split_off(start) {
                    let is_digit = char::from(byte).is_digit(radix);
                    out.put(if is_digit && run > 0 && run % step == 0 { "_" } else { "" });
                    out.push(byte);
                    run = if is_digit { run + 1 } else { 0 };
                }
            }
            Self::Misplaced(position, count) => {
                let at = start + position % (out.len() - start + 1);
                out.splice(at..at, b"_".repeat(count));
            }
        }
    }
}

impl Spelling {
    fn of(self, time: String) -> String {
        match self {
            Self::Capitals => time,
            Self::LowerCase => time.to_ascii_lowercase(),
            Self::Space => time.replace('T', " "),
        }
    }
}
