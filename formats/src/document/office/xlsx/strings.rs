//! Strings, shared and inline (§18.4).

use quickfuzz_generate::Generate;

use super::super::package::tag;
use super::parts::root;
use super::styles::CellFont;
use crate::parts::{Claim, Index, Part, Times, Unicode, Word, words};
use crate::{Encode, Output};

/// §18.4.8.
#[derive(Generate)]
pub(super) enum RichText {
    #[generate(weight = 3)]
    Plain(Unicode),
    /// With a character that XML cannot hold (§22.9.2.19).
    Escaped(Word, EscapedCharacter),
    Runs(#[generate(len = 1..=2)] Vec<(Option<CellFont>, Unicode)>),
    /// With a reading, and where the text that it is for starts and ends.
    Phonetic(Word, Word, [Claim; 2]),
    #[generate(extreme, weight = 0.2)]
    EndlessRuns(Times),
}

words! {
    pub(super) EscapedCharacter = "_x000D_ _x0000_ _x005F_x0041_ _xD83D__xDE00_ _xD800_ _xFFFF_ _x00 _x";
}

/// The table of shared strings in the making (§18.4.9).
#[derive(Default)]
pub(super) struct SharedStrings {
    items: Vec<u8>,
    count: usize,
    uses: usize,
}

impl SharedStrings {
    /// Gives its number.
    pub fn add(&mut self, out: &Output, text: &RichText) -> usize {
        let room = Output::new(out.room().saturating_sub(self.items.len()));
        self.items.extend(room.nested(|out| tag!("si").around(out, |out| text.encode(out))));
        (self.count, self.uses) = (self.count + 1, self.uses + 1);
        self.count - 1
    }

    /// The number of an earlier string. `None` if there is none, and `index` does not lie.
    pub fn again(&mut self, index: Index) -> Option<u64> {
        (self.count > 0 || !matches!(index, Index::Within(_))).then(|| {
            self.uses += 1;
            index.of(self.count, 32)
        })
    }

    pub fn write(&self, out: &mut Output, [uses, count]: [Claim; 2]) {
        let table = root("sst").attr("count", uses.u32(self.uses));
        table.attr("uniqueCount", count.u32(self.count)).around(out, |out| out.put(&self.items));
    }
}

impl Encode for RichText {
    fn encode(&self, out: &mut Output) {
        let text =
            |out: &mut Output, text: &str| tag!("t", "xml:space" = "preserve").text(out, text);
        match self {
            Self::Plain(plain) => text(out, plain),
            Self::Escaped(word, escape) => text(out, &format!("{word}{escape}")),
            Self::Runs(runs) => runs.iter().for_each(|(font, run)| {
                tag!("r").around(out, |out| {
                    font.iter().for_each(|font| font.write(out, ["rPr", "rFont"]));
                    text(out, run);
                });
            }),
            Self::Phonetic(base, reading, [start, end]) => {
                text(out, base);
                tag!("rPh", "sb" = start.u32(0), "eb" = end.u32(base.len()))
                    .around(out, |out| text(out, reading));
            }
            Self::EndlessRuns(times) => {
                Part::Many(*times).write(out, |out| out.put("<r><rPr><b/></rPr><t>a</t></r>"));
            }
        }
    }
}
