//! Fields: text that a reader works out.

use std::fmt;

use quickfuzz_generate::Generate;

use super::content::int;
use super::formatting::Numbering;
use crate::parts::{Index, Number, Word, words};

#[derive(Generate)]
pub(super) enum Field {
    Page(Numbering),
    PageCount(Numbering),
    Date(DatePicture),
    Title(TextSwitch),
    Sequence(Numbering),
    Reference(Index),
    Formula(Calculation, NumberPicture),
    /// With the texts for true and for false.
    Condition(Number<0, 1>, Comparison, Number<0, 1>, [Word; 2]),
}

/// What Word's formulas and Writer's have in common.
#[derive(Generate)]
pub(super) enum Calculation {
    #[generate(weight = 4)]
    Literal(Number<0, 99>),
    Operation(Box<[Calculation; 2]>, Arithmetic),
    Call(FieldFunction, Box<Calculation>),
}

words! {
    pub(super) DatePicture = ["d MMMM yyyy", "dddd", "yy-MM-dd", "h:mm am/pm", "HH:mm:ss", "'a' M"];
    pub(super) NumberPicture = ["0.00", "#,##0", "0%", "x##", "+0;-0;'none'"];
    pub(super) TextSwitch = "Upper Lower Caps FirstCap MERGEFORMAT CHARFORMAT";
    pub(super) Comparison = "= <> < > <= >=";
    pub(super) Arithmetic = "+ - * / ^";
    pub(super) FieldFunction = "SUM ABS SIGN INT MIN MAX";
}

impl Field {
    /// The field's code in Word's language, which RTF shares (ECMA-376 §17.16.5).
    pub fn instruction(&self, bookmarks: usize) -> String {
        match self {
            Self::Page(numbering) => format!("PAGE \\* {}", switch(*numbering)),
            Self::PageCount(numbering) => format!("NUMPAGES \\* {}", switch(*numbering)),
            Self::Date(picture) => format!("DATE \\@ \"{picture}\""),
            Self::Title(switch) => format!("TITLE \\* {switch}"),
            Self::Sequence(numbering) => format!("SEQ Figure \\* {}", switch(*numbering)),
            Self::Reference(index) => format!("REF b{} \\h", index.of(bookmarks, 16)),
            Self::Formula(calculation, picture) => format!("= {calculation} \\# \"{picture}\""),
            Self::Condition(left, comparison, right, [yes, no]) => {
                format!("IF {} {comparison} {} \"{yes}\" \"{no}\"", int(*left), int(*right))
            }
        }
    }
}

/// ECMA-376 §17.16.4.3.
fn switch(numbering: Numbering) -> &'static str {
    match numbering {
        Numbering::Bullet => "ArabicDash",
        Numbering::Decimal => "ARABIC",
        Numbering::UpperRoman => "ROMAN",
        Numbering::LowerRoman => "roman",
        Numbering::UpperLetter => "ALPHABETIC",
        Numbering::LowerLetter => "alphabetic",
    }
}

impl fmt::Display for Calculation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(number) => write!(f, "{}", int(*number)),
            Self::Operation(terms, operator) => write!(f, "({} {operator} {})", terms[0], terms[1]),
            Self::Call(function, argument) => write!(f, "{function}({argument})"),
        }
    }
}
