//! The sequences section (§3.1.1.3.2).

use std::sync::LazyLock;

use super::fse::{RARE, Table, backward_stream};
use super::{Coding, CodingFault, Distribution, TableMode};
use crate::Output;
use crate::archive::{claim, told};
use crate::parts::{LsbWriter, Part, Put};

pub(super) const SHORTEST_MATCH: usize = 3;

/// The places of the three tables in a section's header.
const LITERALS: usize = 0;
const OFFSETS: usize = 1;
const MATCHES: usize = 2;

const ALPHABETS: [usize; 3] = [36, 32, 53];
const MOST_ACCURACY: [u32; 3] = [9, 8, 9];

/// The numbers of extra bits of the codes that have any (§3.1.1.3.2.1.1).
const LITERALS_BITS: &[u8] = &[1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const MATCH_BITS: &[u8] = &[1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];

/// §3.1.1.3.2.2, as runs of equal probabilities.
static PREDEFINED: LazyLock<[Table; 3]> = LazyLock::new(|| {
    let runs: [&[(i16, usize)]; 3] = [
        &[(4, 1), (3, 1), (2, 11), (1, 3), (2, 9), (3, 1), (2, 1), (1, 5), (RARE, 4)],
        &[(1, 6), (2, 3), (1, 15), (RARE, 5)],
        &[(1, 1), (4, 1), (3, 1), (2, 6), (1, 37), (RARE, 7)],
    ];
    runs.map(|runs| Table::new(runs.iter().flat_map(|&(it, len)| [it].repeat(len)).collect()))
});

/// The three numbers of a sequence.
pub(super) struct Coded {
    pub literals: usize,
    pub length: usize,
    /// 1 to 3 repeat an offset, and any other value is three more than its offset.
    pub offset: usize,
}

/// A number as a code and extra bits.
#[derive(Clone, Copy)]
struct Split {
    code: u8,
    extra: u32,
    extra_bits: u8,
}

impl Coding {
    /// `previous` are the tables that the repeat mode uses.
    pub fn put_sequences(
        &self,
        out: &mut Output,
        sequences: &[Coded],
        previous: &mut [Option<Table>; 3],
    ) {
        let count = claim(told!(self.fault, CodingFault::SequenceCount));
        let count = count.of(sequences.len() as u64, 17) as u32;
        let splits: Vec<_> = sequences.iter().map(Coded::split).collect();
        told!(self.fault, CodingFault::SequencesHeader).unwrap_or(Part::Once).write(out, |out| {
            match count {
                ..0x80 => out.push(count as u8),
                0x80..0x7f00 => out.be16(0x8000 | count as u16),
                _ => {
                    out.push(0xff);
                    out.le16((count - 0x7f00) as u16);
                }
            }
            if !splits.is_empty() {
                self.put_tables(out, &splits, previous);
            }
        });
        if let ([Some(literals), Some(offsets), Some(matches)], [_, ..]) = (previous, &*splits) {
            let bits = interleave(&splits, [literals, offsets, matches]);
            out.put(backward_stream(bits, told!(self.fault, CodingFault::SequencesStream)));
        }
    }

    fn put_tables(&self, out: &mut Output, splits: &[[Split; 3]], tables: &mut [Option<Table>; 3]) {
        let modes = out.len();
        out.push(told!(self.fault, CodingFault::ReservedModeBits).unwrap_or(0));
        for (which, table) in tables.iter_mut().enumerate() {
            let codes: Vec<_> = splits.iter().map(|split| split[which].code).collect();
            let mode = self.put_table(out, which, &codes, table);
            out[modes] |= mode << (6 - 2 * which);
        }
    }

    /// Makes `table` one for `codes`, describes it, and returns the number of its mode.
    fn put_table(
        &self,
        out: &mut Output,
        which: usize,
        codes: &[u8],
        table: &mut Option<Table>,
    ) -> u8 {
        let suits = |table: &Table| codes.iter().all(|&code| table.has(code));
        let fresh =
            |shape: Distribution| shape.table(codes, ALPHABETS[which], MOST_ACCURACY[which]);
        let (mode, new) = match (self.modes[which], self.fault) {
            (_, Some(CodingFault::NoTable(lied))) if lied == which => {
                (3, fresh(Distribution::USUAL))
            }
            (_, Some(CodingFault::RleSymbol(lied, symbol))) if lied == which => {
                out.push(symbol.value(8) as u8);
                (1, fresh(Distribution::USUAL))
            }
            (_, Some(CodingFault::Table(lied, fault))) if lied == which => {
                let new = fresh(Distribution::USUAL);
                new.describe(out, Some(fault));
                (2, new)
            }
            (TableMode::Repeat, _) if table.as_ref().is_some_and(suits) => return 3,
            (TableMode::Rle, _) if codes.iter().all(|&code| code == codes[0]) => {
                out.push(codes[0]);
                (1, Table::of_one(codes[0]))
            }
            (TableMode::Predefined | TableMode::Rle | TableMode::Repeat, _)
                if suits(&PREDEFINED[which]) =>
            {
                (0, PREDEFINED[which].clone())
            }
            (mode, _) => {
                let new =
                    fresh(if let TableMode::Fse(it) = mode { it } else { Distribution::USUAL });
                new.describe(out, None);
                (2, new)
            }
        };
        *table = Some(new);
        mode
    }
}

/// §3.1.1.3.2.1.2, backwards.
fn interleave(splits: &[[Split; 3]], tables: [&Table; 3]) -> LsbWriter {
    let (mut bits, mut states) = (LsbWriter::default(), [None; 3]);
    for split in splits.iter().rev() {
        for which in [OFFSETS, MATCHES, LITERALS] {
            let (table, code) = (tables[which], split[which].code);
            states[which] = Some(match states[which] {
                Some(next) => table.state_before(&mut bits, code, next),
                None => table.last_state(code),
            });
        }
        for which in [LITERALS, MATCHES, OFFSETS] {
            bits.put(split[which].extra, split[which].extra_bits.into());
        }
    }
    for which in [MATCHES, OFFSETS, LITERALS] {
        tables[which].put_first_state(&mut bits, states[which].unwrap_or(0));
    }
    bits
}

impl Coded {
    fn split(&self) -> [Split; 3] {
        let bits = (self.offset as u32 | 1).ilog2() as u8;
        [
            Split::of_length(self.literals, 16, LITERALS_BITS),
            Split { code: bits, extra: self.offset as u32, extra_bits: bits },
            Split::of_length(self.length - SHORTEST_MATCH, 32, MATCH_BITS),
        ]
    }
}

impl Split {
    /// The values below `plain` are their own codes.
    fn of_length(value: usize, plain: u8, widths: &[u8]) -> Self {
        let Some(extra) = (value as u32).checked_sub(plain.into()) else {
            return Self { code: value as u8, extra: 0, extra_bits: 0 };
        };
        let mut split = Self { code: plain, extra, extra_bits: widths[0] };
        for &width in &widths[1..] {
            let Some(extra) = split.extra.checked_sub(1 << split.extra_bits) else { break };
            split = Self { code: split.code + 1, extra, extra_bits: width };
        }
        split
    }
}
