//! The bilevel codings of ITU-T T.4 and T.6 (§10 and §11).

use quickfuzz_generate::Generate;

use super::fax_codes::{self, Code};
use super::tag;
use crate::Output;
use crate::image::ifd::Directory;
use crate::parts::{Fill, MsbWriter};

#[derive(Generate)]
pub(super) struct Fax {
    pub coding: FaxCoding,
    pixels: Fill,
    /// Zero is black.
    #[generate(chance = 0.3)]
    pub inverted: bool,
    #[generate(chance = 0.4)]
    pub reversed_bits: bool,
    /// Each pixel is so many wide, which gives the codes of long runs.
    #[generate(chance = 0.3, range = 2..=300)]
    pub stretch: Option<usize>,
    /// What the receiver said of the lines: whether they are clean, and the bad ones.
    #[generate(chance = 0.2, range = 0..=2)]
    reception: Option<[usize; 2]>,
    /// The second row starts with an extension code, for a mode that the options do not allow.
    #[generate(lie, weight = 2)]
    uncompressed_mode: bool,
}

#[derive(Clone, Copy, Generate)]
pub(super) enum FaxCoding {
    /// Each row starts on a byte, or on a word.
    #[generate(weight = 2)]
    ModifiedHuffman {
        #[generate(exotic, weight = 3)]
        word_aligned: bool,
    },
    #[generate(weight = 4)]
    Group3 {
        /// Every Kth row is coded by itself, and the others against the row above.
        #[generate(chance = 0.6, range = 2..=4)]
        two_dimensional: Option<usize>,
        /// Each end-of-line code ends on a byte.
        #[generate(chance = 0.3)]
        filled: bool,
        /// The six end-of-line codes that end a page are there.
        #[generate(chance = 0.3)]
        returns_to_control: bool,
    },
    #[generate(weight = 3)]
    Group4,
}

impl Fax {
    pub fn describe(&self, directory: &mut Directory) {
        let code = match self.coding {
            FaxCoding::ModifiedHuffman { word_aligned: false } => 2,
            FaxCoding::ModifiedHuffman { word_aligned: true } => 32771,
            FaxCoding::Group3 { two_dimensional, filled, .. } => {
                let options = usize::from(two_dimensional.is_some()) | usize::from(filled) << 2;
                directory.long(tag::T4_OPTIONS, options);
                3
            }
            FaxCoding::Group4 => {
                directory.long(tag::T6_OPTIONS, 0);
                4
            }
        };
        directory.short(tag::COMPRESSION, code);
        if let Some([cleanliness, bad_lines]) = self.reception {
            directory.short(tag::CLEAN_FAX_DATA, cleanliness);
            directory.long(tag::BAD_FAX_LINES, bad_lines);
            directory.long(tag::CONSECUTIVE_BAD_FAX_LINES, bad_lines);
        }
    }

    pub fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let (start, mut bits, mut above) = (out.len(), Bits::default(), vec![size[0]]);
        for (position, row) in self.rows(size).into_iter().enumerate() {
            let is_alone = match self.coding {
                FaxCoding::ModifiedHuffman { .. } => true,
                FaxCoding::Group3 { two_dimensional, filled, .. } => {
                    let is_alone = position.is_multiple_of(two_dimensional.unwrap_or(1));
                    bits.end_of_line(filled, two_dimensional.map(|_| is_alone));
                    is_alone
                }
                FaxCoding::Group4 => false,
            };
            if self.uncompressed_mode && position == 1 {
                bits.put((if is_alone { 12 } else { 10 }, 0b1111));
            }
            if is_alone {
                bits.runs(&row)
            } else {
                bits.differences(&row, &above)
            }
            if let FaxCoding::ModifiedHuffman { word_aligned } = self.coding {
                out.put(std::mem::take(&mut bits).0.finish());
                if word_aligned && (out.len() - start) % 2 == 1 {
                    out.push(0);
                }
            }
            above = row;
        }
        match self.coding {
            FaxCoding::Group3 { two_dimensional, returns_to_control: true, .. } => {
                (0..6).for_each(|_| bits.end_of_line(false, two_dimensional.map(|_| true)));
            }
            FaxCoding::Group4 => (0..2).for_each(|_| bits.end_of_line(false, None)),
            _ => {}
        }
        out.put(bits.0.finish());
    }

    /// For each row, the columns where its colour changes from white on, and then its width.
    pub fn rows(&self, [width, height]: [usize; 2]) -> Vec<Vec<usize>> {
        let stretch = self.stretch.unwrap_or(1);
        let changes = |row: &[u8]| {
            let is_black = |column: usize| row.get(column).is_some_and(|byte| byte & 4 != 0);
            let columns = (0..row.len()).filter(|&at| is_black(at) != is_black(at.wrapping_sub(1)));
            columns.map(|column| column * stretch).chain([width]).collect()
        };
        let columns = width.div_ceil(stretch);
        self.pixels.bytes(columns * height).chunks(columns).map(changes).collect()
    }
}

#[derive(Default)]
struct Bits(MsbWriter);

impl Bits {
    fn put(&mut self, (len, code): Code) {
        self.0.put(code.into(), len.into());
    }

    /// T.4 §4.1.2, with the bit that tells how the next row is coded.
    fn end_of_line(&mut self, is_filled: bool, is_next_alone: Option<bool>) {
        if is_filled {
            self.0.put(0, (self.0.unaligned() + 4) % 8);
        }
        self.put((12, 1));
        is_next_alone.inspect(|&bit| self.put((1, bit.into())));
    }

    /// Runs alternate, so an even `turn` is white.
    fn run(&mut self, turn: usize, mut len: usize) {
        let codes = [&fax_codes::WHITE, &fax_codes::BLACK][turn % 2];
        while len >= 64 {
            let sixty_fours = (len / 64).min(40);
            let own = codes.get(63 + sixty_fours).copied();
            self.put(own.unwrap_or_else(|| fax_codes::LONG[sixty_fours - 28]));
            len -= 64 * sixty_fours;
        }
        self.put(codes[len]);
    }

    /// T.4 §4.1.
    fn runs(&mut self, row: &[usize]) {
        let mut start = 0;
        for (turn, &end) in row.iter().enumerate() {
            self.run(turn, end - std::mem::replace(&mut start, end));
        }
    }

    /// T.4 §4.2.1.3, whose names these are. `a0` is `None` before the first pixel.
    fn differences(&mut self, row: &[usize], above: &[usize]) {
        const PASS: Code = (4, 1);
        const HORIZONTAL: Code = (3, 1);
        /// From three to the left to three to the right.
        const VERTICAL: [Code; 7] = [(7, 2), (6, 2), (3, 2), (1, 1), (3, 3), (6, 3), (7, 3)];

        let change = |row: &[usize], at: usize| row[at.min(row.len() - 1)];
        let (width, mut a0, mut turn) = (change(row, usize::MAX), None, 0);
        while a0 < Some(width) {
            let passed = above.partition_point(|&column| Some(column) <= a0);
            let reference = passed + (passed + turn) % 2;
            let [b1, b2] = [reference, reference + 1].map(|at| change(above, at));
            let [a1, a2] = [turn, turn + 1].map(|at| change(row, at));
            if b2 < a1 {
                self.put(PASS);
                a0 = Some(b2);
            } else if a1.abs_diff(b1) <= 3 {
                self.put(VERTICAL[a1 + 3 - b1]);
                (a0, turn) = (Some(a1), turn + 1);
            } else {
                self.put(HORIZONTAL);
                self.run(turn, a1 - a0.unwrap_or(0));
                self.run(turn + 1, a2 - a1);
                (a0, turn) = (Some(a2), turn + 2);
            }
        }
    }
}
