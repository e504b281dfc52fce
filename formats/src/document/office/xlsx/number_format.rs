//! The codes of number formats (§18.8.31).

use quickfuzz_generate::Generate;

use super::super::content::int;
use crate::document::excess::Unfinished;
use crate::parts::{Number, Times, Word, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct FormatCode {
    /// For positive numbers, negative ones and zero.
    #[generate(len = 1..=3)]
    sections: Vec<FormatSection>,
    /// Before a text.
    #[generate(chance = 0.2)]
    text: Option<Ornament>,
    #[generate(lie, weight = 2)]
    unfinished: Option<Unfinished<FormatStub>>,
}

#[derive(Generate)]
struct FormatSection {
    #[generate(chance = 0.3)]
    prefix: Option<FormatPrefix>,
    #[generate(chance = 0.4)]
    ornament: Option<Ornament>,
    picture: FormatPicture,
}

/// What stands in brackets.
#[derive(Generate)]
enum FormatPrefix {
    Colour(FormatColour),
    IndexedColour(Number<1, 56>),
    Condition(FormatComparison, Number<0, 100>),
    /// A currency, and the number of its locale.
    Currency(CurrencySign, Number<0x401, 0x41f>),
}

#[derive(Generate)]
enum Ornament {
    Quoted(Word),
    /// A character that is escaped, repeated to fill the cell, or stands for a space of its width.
    Marked(OrnamentMark, OrnamentCharacter),
}

#[derive(Generate)]
enum FormatPicture {
    General,
    #[generate(weight = 2)]
    Decimal(WholeDigits, #[generate(range = 0..=4)] usize, DecimalSuffix),
    Fraction(Denominator),
    #[generate(weight = 2)]
    Date(#[generate(len = 1..=4)] Vec<(DatePart, DatePunctuation)>),
    #[generate(extreme)]
    Endless(Placeholder, Times),
}

words! {
    FormatColour = "Red Black Blue Cyan Green Magenta White Yellow";
    FormatComparison = "> < = >= <= <>";
    CurrencySign = ["$", "€", "USD", ""];
    OrnamentMark = "\\ * _";
    OrnamentCharacter = ["-", "(", " ", "\"", "€"];
    WholeDigits = "0 # #,##0 ??0 000-00";
    DecimalSuffix = ["", "", "%", "E+00", "e-0", ",", ",,"];
    Denominator = "? ?? ??? 8 100";
    DatePart = "yyyy yy m mm mmm mmmm mmmmm d dd ddd dddd h hh ss ss.00 AM/PM A/P [h] [mm] [ss] e";
    DatePunctuation = ["/", "-", ":", " ", "\\."];
    Placeholder = "0 # ? , % y ; [";
    FormatStub = ["\"|", "\\|", "*|", "_|", "[|", "[|$", "[|$-", "[|>", "[|Color", "0|E", "0|E+", "/|", ";|", "A|M/"];
}

impl Encode for FormatCode {
    fn encode(&self, out: &mut Output) {
        let start = out.len();
        for (at, section) in self.sections.iter().enumerate() {
            out.extend((at > 0).then_some(b';'));
            section.encode(out);
        }
        if let Some(ornament) = &self.text {
            out.push(b';');
            ornament.encode(out);
            out.push(b'@');
        }
        self.unfinished.inspect(|end| end.cut(out, start));
    }
}

impl Encode for FormatSection {
    fn encode(&self, out: &mut Output) {
        match &self.prefix {
            None => {}
            Some(FormatPrefix::Colour(name)) => write!(out, "[{name}]"),
            Some(FormatPrefix::IndexedColour(index)) => write!(out, "[Color{}]", int(*index)),
            Some(FormatPrefix::Condition(sign, limit)) => write!(out, "[{sign}{}]", int(*limit)),
            Some(FormatPrefix::Currency(sign, locale)) => {
                write!(out, "[${sign}-{:X}]", locale.u32())
            }
        }
        self.ornament.iter().for_each(|ornament| ornament.encode(out));
        match &self.picture {
            FormatPicture::General => out.put("General"),
            FormatPicture::Decimal(whole, 0, suffix) => write!(out, "{whole}{suffix}"),
            FormatPicture::Decimal(whole, places, suffix) => {
                write!(out, "{whole}.{}{suffix}", &"00#?"[..*places]);
            }
            FormatPicture::Fraction(denominator) => write!(out, "# ?/{denominator}"),
            FormatPicture::Date(parts) => {
                parts.iter().for_each(|(part, punctuation)| write!(out, "{part}{punctuation}"));
            }
            FormatPicture::Endless(placeholder, times) => {
                write!(out, "0.{}", placeholder.0.repeat(times.fitting(out, 1)));
            }
        }
    }
}

impl Encode for Ornament {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Quoted(word) => write!(out, "\"{word}\""),
            Self::Marked(mark, character) => write!(out, "{mark}{character}"),
        }
    }
}
