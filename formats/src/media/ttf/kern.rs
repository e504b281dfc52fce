//! The `kern` table, in Microsoft's form and in Apple's.

use quickfuzz_generate::Generate;

use super::table::{Fields, ONE, id, search_fields};
use crate::Output;
use crate::parts::{Claim, Fill, Index, Order, Part, Put};

#[derive(Generate)]
pub(super) struct Kern {
    #[generate(chance = 0.15)]
    apple: bool,
    #[generate(len = 1..=3)]
    subtables: Vec<Subtable>,
    count: Claim,
}

#[derive(Generate)]
struct Subtable {
    /// Horizontal, minimum, cross-stream and override.
    #[generate(with = |source| *source.pick(&[1, 1, 1, 9, 0, 3, 5]))]
    coverage: u8,
    length: Claim,
    body: Body,
    present: Part,
}

#[derive(Generate)]
enum Body {
    /// Format 0.
    #[generate(weight = 4)]
    Pairs {
        #[generate(len = 1..=8)]
        pairs: Vec<([Index; 2], i8)>,
        count: Claim,
        order: Order,
    },
    /// Format 2: the first two glyphs are a class each, on either side.
    Classes { values: Fill, class_offset: Claim, array_offset: Claim },
}

impl Kern {
    pub fn encode(&self, out: &mut Output, glyphs: usize) {
        let count = self.subtables.len();
        if self.apple {
            out.longs([ONE, self.count.u32(count)]);
        } else {
            out.words([0, self.count.u16(count)]);
        }
        for subtable in &self.subtables {
            subtable.present.write(out, |out| subtable.encode(out, self.apple, glyphs));
        }
    }
}

impl Subtable {
    fn encode(&self, out: &mut Output, apple: bool, glyphs: usize) {
        let header = if apple { 8 } else { 6 };
        let body = out.nested(|out| self.body.encode(out, header, glyphs));
        let format = if let Body::Pairs { .. } = self.body { 0 } else { 2 };
        if apple {
            out.be32(self.length.u32(header + body.len()));
            out.put([0, format, 0, 0]);
        } else {
            out.words([0, self.length.u16(header + body.len())]);
            out.put([format, self.coverage]);
        }
        out.put(body);
    }
}

impl Body {
    fn encode(&self, out: &mut Output, header: usize, glyphs: usize) {
        match self {
            Self::Pairs { pairs, count, order } => {
                let mut pairs: Vec<_> =
                    pairs.iter().map(|(pair, by)| (pair.map(|it| id(it, glyphs)), *by)).collect();
                pairs.sort();
                pairs.dedup_by_key(|(pair, _)| *pair);
                order.apply(&mut pairs);
                out.be16(count.u16(pairs.len()));
                out.words(search_fields(pairs.len(), 6));
                out.words(
                    pairs.into_iter().flat_map(|([left, right], by)| [left, right, by as u16]),
                );
            }
            Self::Classes { values, class_offset, array_offset } => {
                let (left, right, array) = (header + 8, header as u16 + 16, header + 24);
                out.words([4, class_offset.u16(left), right, array_offset.u16(array)]);
                out.words([0, 2, array as u16, array as u16 + 4]);
                out.words([0, 2, 0, 2]);
                out.put(values.bytes(8));
            }
        }
    }
}
