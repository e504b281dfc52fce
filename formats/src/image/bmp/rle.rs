//! Run-length encoding (MS-WMF §3.1.6).

use quickfuzz_generate::Generate;

use super::Palette;
use crate::Output;
use crate::parts::{Claim, Fill, Part, Times};

const END_OF_LINE: [u8; 2] = [0, 0];
const END_OF_BITMAP: [u8; 2] = [0, 1];
const DELTA: [u8; 2] = [0, 2];

/// A literal of fewer pixels would read as an escape.
const SHORTEST_LITERAL: usize = 3;

#[derive(Generate)]
pub(super) struct Rle {
    pub palette: Palette,
    /// Taken in turn, and again from the first, until the picture is full.
    #[generate(len = 1..=5)]
    strokes: Vec<Stroke>,
    pixels: Fill,
    /// The rows that are there, against those that the header announces.
    rows: Claim,
    /// The last row ends with the bitmap, and has no end of its own.
    #[generate(exotic)]
    open_last_row: bool,
    end: Part,
    /// Compressed bitmaps must be bottom-up.
    #[generate(lie, weight = 0.5)]
    pub top_down: bool,
}

/// Lengths are cut to what is left of the row.
#[derive(Clone, Copy, Generate)]
enum Stroke {
    Run(#[generate(range = 1..=12)] u8),
    LongestRun,
    #[generate(weight = 2)]
    Literal(#[generate(range = 3..=20)] u8),
    /// Skips pixels, which keep the background.
    #[generate(exotic)]
    Delta {
        #[generate(range = 1..=8)]
        right: u8,
        #[generate(range = 0..=2)]
        up: u8,
    },
    #[generate(exotic, weight = 0.5)]
    EarlyEndOfLine,
    #[generate(exotic, weight = 0.3)]
    EarlyEndOfBitmap,
    #[generate(lie)]
    RunPastRow(#[generate(range = 1..=255)] u8),
    #[generate(lie)]
    LiteralPastRow(#[generate(range = 3..=255)] u8),
    #[generate(lie)]
    DeltaPastPicture(#[generate(range = 0..=255)] [u8; 2]),
    /// Moves ever further up, until a reader's row number overflows.
    #[generate(lie, weight = 0.1)]
    EndlessDeltas(Times),
}

struct Encoder<'a> {
    out: &'a mut Output,
    depth: usize,
    /// The bytes that runs and literals take their pixels from, in a ring.
    ink: std::iter::Cycle<std::vec::IntoIter<u8>>,
}

impl Rle {
    pub fn encode(&self, out: &mut Output, [width, height]: [usize; 2], depth: u16) {
        let ink = self.palette.indices(self.pixels.bytes(509), depth).into_iter().cycle();
        let mut encoder = Encoder { out, depth: depth.into(), ink };
        let rows = (self.rows.u32(height) as usize).min(2 * height + 8);
        let (mut column, mut row) = (0, 0);
        for stroke in self.strokes.iter().cycle() {
            if row >= rows || encoder.out.room() == 0 {
                break;
            }
            let [right, up] = encoder.stroke(*stroke, width - column, rows - row);
            (column, row) = (column + right, row + up);
            if column >= width {
                (column, row) = (0, row + 1);
                if row < rows || !self.open_last_row {
                    encoder.out.put(END_OF_LINE);
                }
            }
        }
        self.end.write(out, |out| out.put(END_OF_BITMAP));
    }
}

impl Encoder<'_> {
    /// Writes a stroke, given the columns and rows that are left, and says how far it moved.
    fn stroke(&mut self, stroke: Stroke, columns: usize, rows: usize) -> [usize; 2] {
        match stroke {
            Stroke::Run(len) => [self.run(columns.min(len.into())), 0],
            Stroke::LongestRun => [self.run(columns.min(255)), 0],
            Stroke::Literal(_) if columns < SHORTEST_LITERAL => [self.run(columns), 0],
            Stroke::Literal(len) => [self.literal(columns.min(len.into())), 0],
            Stroke::Delta { right, up } => {
                self.delta([columns.min(right.into()), (rows - 1).min(up.into())])
            }
            Stroke::EarlyEndOfLine => [columns, 0],
            Stroke::EarlyEndOfBitmap => [0, rows],
            Stroke::RunPastRow(len) => [self.run((columns + usize::from(len)).min(255)), 0],
            Stroke::LiteralPastRow(len) => [self.literal((columns + usize::from(len)).min(255)), 0],
            Stroke::DeltaPastPicture(by) => [1, self.delta(by.map(usize::from))[1]],
            Stroke::EndlessDeltas(times) => {
                (0..times.fitting(self.out, 4)).for_each(|_| _ = self.delta([255, 255]));
                [0, rows]
            }
        }
    }

    fn run(&mut self, len: usize) -> usize {
        self.out.push(len as u8);
        self.out.extend(self.ink.by_ref().take(self.depth.div_ceil(8)));
        len
    }

    fn literal(&mut self, len: usize) -> usize {
        let bytes = (len * self.depth).div_ceil(8);
        self.out.put([0, len as u8]);
        self.out.extend(self.ink.by_ref().take(bytes));
        self.out.put(&[0][..bytes % 2]);
        len
    }

    fn delta(&mut self, by: [usize; 2]) -> [usize; 2] {
        self.out.put(DELTA);
        self.out.put(by.map(|distance| distance as u8));
        by
    }
}
