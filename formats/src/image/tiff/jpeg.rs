//! JPEG in TIFF: as Technical Note 2 has it, and as §22 had it before.

use quickfuzz_generate::Generate;

use super::colour::{Pixel, photometric};
use super::content::Needs;
use super::layout::Grid;
use super::tag;
use crate::Output;
use crate::image::ifd::{Directory, Type};
use crate::image::jpeg::{Coding, Frame, Pieces};
use crate::parts::{Claim, Damage, Seed};

#[derive(Generate)]
pub(super) struct Jpeg {
    pub colour: JpegColour,
    coding: Coding,
    /// The quantisation tables are in the directory, and not in each piece.
    #[generate(chance = 0.5)]
    shares_tables: bool,
    /// The directory has the code of the old form, whose decoders know few codings.
    #[generate(exotic, weight = 3)]
    old_code: bool,
    /// The streams have these sampling factors, whatever the directory says.
    #[generate(lie, weight = 2, range = 1..=4)]
    other_factors: Option<[usize; 2]>,
}

#[derive(Generate)]
pub(super) enum JpegColour {
    Grey,
    #[generate(weight = 4)]
    YCbCr(#[generate(with = |source| *source.pick(&[[2, 2], [2, 1], [1, 1], [1, 2]]))] [usize; 2]),
    Rgb,
    #[generate(weight = 0.5)]
    Cmyk,
}

#[derive(Generate)]
pub(super) struct OldJpeg {
    pub colour: OldColour,
    tables: Tables,
    seed: Seed,
    /// Of the headers, or of the last table.
    offset: Claim,
    #[generate(lie, weight = 4)]
    damage: Option<Damage>,
    #[generate(lie, range = 1..=4)]
    restart_interval: Option<usize>,
}

#[derive(Generate)]
pub(super) enum OldColour {
    Grey,
    #[generate(weight = 3)]
    YCbCr(#[generate(with = |source| *source.pick(&[[2, 2], [2, 1], [1, 1]]))] [usize; 2]),
}

/// Where a decoder is to find the tables. Writers did each of these.
#[derive(Generate, PartialEq)]
enum Tables {
    /// Entries point to the bare tables, and each piece is a bare restart interval.
    Entries,
    /// An entry points to the headers of a stream, whose data is in the strip.
    Interchange,
    /// The strip is a whole stream.
    InStrip,
}

impl JpegColour {
    pub fn pixel(&self) -> Pixel {
        match *self {
            Self::Grey => Pixel::new(photometric::BLACK_IS_ZERO, 1, 8),
            Self::YCbCr(subsampling) => Pixel::ycbcr(subsampling),
            Self::Rgb => Pixel::new(photometric::RGB, 3, 8),
            Self::Cmyk => Pixel::new(photometric::SEPARATED, 4, 8),
        }
    }
}

impl Jpeg {
    fn shares_tables(&self) -> bool {
        self.shares_tables && !self.old_code
    }

    pub fn describe(&self, out: &Output, directory: &mut Directory) {
        directory.short(tag::COMPRESSION, if self.old_code { 6 } else { 7 });
        if self.shares_tables() {
            let tables = out.nested(|out| self.coding.tables(out));
            directory.bytes(tag::JPEG_TABLES, Type::Undefined, tables);
        }
    }

    pub fn encode(&self, out: &mut Output, size: [usize; 2], pixel: &Pixel) {
        let frame =
            Frame::new(size, pixel.samples, self.other_factors.unwrap_or(pixel.subsampling));
        self.coding.stream(out, &frame, !self.shares_tables());
    }
}

impl OldColour {
    pub fn pixel(&self) -> Pixel {
        match *self {
            Self::Grey => JpegColour::Grey.pixel(),
            Self::YCbCr(subsampling) => Pixel::ycbcr(subsampling),
        }
    }
}

impl OldJpeg {
    pub fn needs(&self) -> Needs {
        let [_, down] = self.colour.pixel().subsampling;
        let has_pieces = self.tables == Tables::Entries;
        Needs {
            allows_tiles: has_pieces,
            allows_planes: false,
            reverses_bits: Some(false),
            height_multiple: down,
            row_multiple: has_pieces.then_some(8 * down),
            stretch: 1,
        }
    }

    fn pieces(&self, out: &Output, size: [usize; 2]) -> Pieces {
        let pixel = self.colour.pixel();
        Pieces::new(out, &Frame::new(size, pixel.samples, pixel.subsampling), self.seed)
    }

    fn damaged(&self, out: &mut Output, bytes: &[u8]) {
        match self.damage {
            Some(damage) => damage.write(out, |out| out.put(bytes)),
            None => out.put(bytes),
        }
    }

    pub fn describe(&self, out: &mut Output, grid: &Grid, directory: &mut Directory) {
        const BASELINE: usize = 1;

        directory.short(tag::COMPRESSION, 6);
        directory.short(tag::JPEG_PROC, BASELINE);
        if let Some(interval) = self.restart_interval {
            directory.short(tag::JPEG_RESTART_INTERVAL, interval);
        }
        let pieces = self.pieces(out, grid.piece);
        match self.tables {
            Tables::Entries => self.describe_tables(out, &pieces, directory),
            Tables::Interchange => {
                let start = out.len();
                self.damaged(out, &pieces.headers);
                directory.long(tag::JPEG_INTERCHANGE_FORMAT, self.offset.u32(start) as usize);
                directory.long(tag::JPEG_INTERCHANGE_FORMAT_LENGTH, out.len() - start);
            }
            Tables::InStrip => {}
        }
    }

    fn describe_tables(&self, out: &mut Output, pieces: &Pieces, directory: &mut Directory) {
        let samples = self.colour.pixel().samples;
        directory.numbers(tag::JPEG_Q_TABLES, Type::Long, vec![out.len(); samples]);
        out.put(&pieces.quantisation);
        for (tag, [luminance, chrominance]) in
            [tag::JPEG_DC_TABLES, tag::JPEG_AC_TABLES].into_iter().zip(&pieces.huffman)
        {
            let first = out.len();
            self.damaged(out, luminance);
            let offsets = [first, out.len(), self.offset.u32(out.len()) as usize];
            out.put(chrominance);
            directory.numbers(tag, Type::Long, offsets.into_iter().take(samples));
        }
    }

    pub fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let pieces = self.pieces(out, size);
        if self.tables == Tables::InStrip {
            self.damaged(out, &pieces.headers);
        }
        out.put(pieces.data);
    }
}
