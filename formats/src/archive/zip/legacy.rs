//! The methods that came before deflate.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::symbols::{Code, Tree};
use crate::parts::{Claim, Dictionary, Ending, LsbWriter, Number};

/// LZW, whose codes widen only when the stream says so (§5.1).
#[derive(Generate)]
pub(super) struct Shrink {
    /// Widenings before they are needed.
    early_widenings: Number<0, 4>,
    /// The number of codes before a partial clearing, after which all are literals.
    #[generate(range = 1..=40)]
    clear_after: Option<usize>,
    #[generate(lie, range = 256..8192)]
    stray_code: Option<u16>,
    ending: Ending,
}

/// A sliding window with Shannon-Fano trees (§5.3).
#[derive(Generate)]
pub(super) struct Implode {
    large_window: bool,
    literals: Option<Tree>,
    lengths: Tree,
    distances: Tree,
    distance: Claim,
    ending: Ending,
}

impl Shrink {
    /// More than this could fill the table of 8,192 codes.
    pub const MAX_LEN: usize = 7900;
    const CONTROL: u32 = 256;
    const WIDEN: u32 = 1;
    const CLEAR: u32 = 2;

    pub fn compress(&self, out: &mut Output, data: &[u8]) {
        let mut codes = self.codes(data);
        if let Some(code) = self.stray_code {
            codes.insert(codes.len() / 2, code.into());
        }
        let (mut bits, mut width) = (LsbWriter::default(), 9);
        let least_width = 9 + u32::from(self.early_widenings.u8()).min(8);
        for (position, code) in codes.into_iter().enumerate() {
            while code >> width != 0 || (position > 0 && width < least_width) {
                bits.put(Self::CONTROL, width);
                bits.put(Self::WIDEN, width);
                width += 1;
            }
            bits.put(code, width);
        }
        self.ending.write(out, |out| out.put(bits.finish()));
    }

    fn codes(&self, mut data: &[u8]) -> Vec<u32> {
        let mut table = Dictionary::new(Self::CONTROL as usize + 1);
        let mut codes = Vec::with_capacity(data.len() + 3);
        loop {
            let code = table.take(&mut data);
            codes.push(code as u32);
            let Some(&next) = data.first() else { return codes };
            if self.clear_after == Some(codes.len()) {
                codes.extend([Self::CONTROL, Self::CLEAR]);
                codes.extend(data.iter().copied().map(u32::from));
                return codes;
            }
            table.add(code, next);
        }
    }
}

impl Implode {
    const LONGEST_MATCH: usize = 299;

    /// §4.4.4.
    pub fn flags(&self) -> u16 {
        u16::from(self.large_window) << 1 | u16::from(self.literals.is_some()) << 2
    }

    pub fn compress(&self, out: &mut Output, data: &[u8]) {
        self.ending.write(out, |out| self.write(out, data));
    }

    /// Each match repeats the byte before it.
    fn write(&self, out: &mut Output, mut data: &[u8]) {
        let literals = self.literals.as_ref().map(|tree| put_tree(out, tree, 256));
        let codes = [&self.lengths, &self.distances].map(|tree| put_tree(out, tree, 64));
        let mut bits = LsbWriter::default();
        let shortest = 2 + usize::from(literals.is_some());
        while let [byte, rest @ ..] = data {
            let (code, len) = match &literals {
                Some(code) => code.of((*byte).into()),
                None => ((*byte).into(), 8),
            };
            bits.put(code << 1 | 1, len + 1);
            data = rest;
            if rest.first() == Some(byte) {
                let repeats = rest.iter().take(Self::LONGEST_MATCH).take_while(|it| *it == byte);
                if let Some(length) = repeats.count().checked_sub(shortest) {
                    self.put_match(&mut bits, length, &codes);
                    data = &rest[shortest + length..];
                }
            }
        }
        out.put(bits.finish());
    }

    fn put_match(&self, bits: &mut LsbWriter, length: usize, [lengths, distances]: &[Code; 2]) {
        let low_bits = 6 + u32::from(self.large_window);
        let distance = self.distance.of(0, low_bits + 6) as u32;
        bits.put(0, 1);
        bits.put(distance, low_bits);
        distances.put(bits, (distance >> low_bits) as usize);
        lengths.put(bits, length.min(63));
        if length >= 63 {
            bits.put(length as u32 - 63, 8);
        }
    }
}

/// Appends a tree that has all its symbols, as runs of equal lengths (§5.3.7).
fn put_tree(out: &mut Output, tree: &Tree, alphabet: usize) -> Code {
    let (code, start) = (tree.code_for_all(alphabet, 15), out.len());
    out.push(0);
    let mut rest = &code.lengths[..];
    while let Some(&len) = rest.first() {
        // The lengths only rise, but for a last one that lies.
        let run = rest[..rest.len().min(16)].partition_point(|&it| it == len).max(1);
        out.push((run as u8 - 1) << 4 | (len.max(1) - 1));
        rest = &rest[run..];
    }
    out[start] = tree.count.u8(out.len() - start - 2);
    code.inverted()
}
