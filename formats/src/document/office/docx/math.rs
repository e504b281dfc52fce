//! Equations (§22.1).

use quickfuzz_generate::Generate;

use super::super::package::tag;
use crate::document::excess::nest;
use crate::parts::{Times, Word, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) enum Math {
    #[generate(weight = 6)]
    Text(Word),
    Fraction(FractionBar, Box<Math>, Box<Math>),
    Radical(Box<Math>, Box<Math>),
    Power(Box<Math>, Box<Math>),
    Subscript(Box<Math>, Box<Math>),
    Sum(LargeOperator, Box<Math>, Box<Math>, Box<Math>),
    Bracketed(OpeningBracket, Box<Math>),
    Accented(Accent, Box<Math>),
    /// A name and its argument.
    Function(Box<Math>, Box<Math>),
    Matrix(#[generate(len = 1..=2)] Vec<Math>),
    #[generate(extreme)]
    Deep(Times),
}

words! {
    pub(super) FractionBar = "bar skw lin noBar";
    pub(super) LargeOperator = "∑ ∏ ∫ ∮ ⋃";
    pub(super) OpeningBracket = ["(", "[", "{", "|", "⟨", ""];
    pub(super) Accent = ["\u{302}", "\u{303}", "\u{307}", "\u{20d7}"];
}

impl Math {
    /// The name and the value of its one property.
    fn property(&self) -> Option<(&str, &str)> {
        match self {
            Self::Fraction(bar, ..) => Some(("m:type", bar.0)),
            Self::Sum(operator, ..) => Some(("m:chr", operator.0)),
            Self::Bracketed(bracket, _) => Some(("m:begChr", bracket.0)),
            Self::Accented(accent, _) => Some(("m:chr", accent.0)),
            _ => None,
        }
    }
}

impl Encode for Math {
    fn encode(&self, out: &mut Output) {
        let (name, arguments): (_, &[(_, &Self)]) = match self {
            Self::Text(text) => return tag!("m:r").around(out, |out| tag!("m:t").text(out, text)),
            Self::Deep(times) => return nest(out, *times, "<m:d><m:e>", "</m:e></m:d>"),
            Self::Matrix(cells) => {
                let cells = |out: &mut Output| {
                    cells.iter().for_each(|cell| tag!("m:e").around(out, |out| cell.encode(out)))
                };
                return tag!("m:m").around(out, |out| tag!("m:mr").around(out, cells));
            }
            Self::Fraction(_, above, below) => ("m:f", &[("m:num", above), ("m:den", below)]),
            Self::Radical(degree, base) => ("m:rad", &[("m:deg", degree), ("m:e", base)]),
            Self::Power(base, exponent) => ("m:sSup", &[("m:e", base), ("m:sup", exponent)]),
            Self::Subscript(base, index) => ("m:sSub", &[("m:e", base), ("m:sub", index)]),
            Self::Sum(_, from, to, term) => {
                ("m:nary", &[("m:sub", from), ("m:sup", to), ("m:e", term)])
            }
            Self::Bracketed(_, inner) => ("m:d", &[("m:e", inner)]),
            Self::Accented(_, base) => ("m:acc", &[("m:e", base)]),
            Self::Function(name, argument) => ("m:func", &[("m:fName", name), ("m:e", argument)]),
        };
        tag!(name).around(out, |out| {
            if let Some((property, value)) = self.property() {
                tag!(format!("{name}Pr"))
                    .around(out, |out| tag!(property, "m:val" = value).empty(out));
            }
            for (name, argument) in arguments {
                tag!(*name).around(out, |out| argument.encode(out));
            }
        });
    }
}
