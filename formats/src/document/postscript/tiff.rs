//! The TIFF preview of an EPS file, which keeps to the baseline. Sections are those of TIFF 6.0.

use quickfuzz_generate::Generate;

use crate::document::excess::Vastness;
use crate::parts::{Boundary, Claim, Ending, Fill, Order};
use crate::tree::ByteOrder;
use crate::{Encode, Output};

// Tags (§8).
const IMAGE_WIDTH: u16 = 256;
const IMAGE_LENGTH: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC_INTERPRETATION: u16 = 262;
const STRIP_OFFSETS: u16 = 273;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_BYTE_COUNTS: u16 = 279;
const X_RESOLUTION: u16 = 282;
const Y_RESOLUTION: u16 = 283;
const COLOR_MAP: u16 = 320;

const HEADER_LEN: usize = 8;

#[derive(Generate)]
pub(super) struct TiffPreview {
    is_big_endian: bool,
    #[generate(range = 1..=24)]
    size: [usize; 2],
    /// It is stated for both sides.
    #[generate(lie, weight = 10)]
    vast: Option<Vastness>,
    colours: PreviewColours,
    pixels: Fill,
    #[generate(range = 1..=24)]
    rows_per_strip: usize,
    /// By PackBits (§9).
    is_compressed: bool,
    directory_offset: Claim,
    entry_count: Claim,
    /// Of the entry at this position, modulo their number.
    #[generate(lie, weight = 30)]
    fault: Option<(u8, EntryField, Boundary)>,
    order: Order,
    /// The directory is its own successor.
    #[generate(lie, weight = 10)]
    is_circular: bool,
    ending: Ending,
}

/// §3 to §6.
#[derive(Clone, Copy, Generate)]
enum PreviewColours {
    Bilevel,
    Greyscale,
    /// Of sixteen colours.
    Palette(Fill),
    Rgb,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum EntryField {
    Type,
    Count,
    /// The one value, or the offset of several.
    Value,
}

/// §2. A rational has two numbers.
#[derive(Clone)]
struct Entry {
    tag: u16,
    kind: FieldType,
    numbers: Vec<usize>,
}

#[derive(Clone, Copy)]
enum FieldType {
    Short = 3,
    Long = 4,
    Rational = 5,
}

impl PreviewColours {
    /// The photometric interpretation, the samples in a pixel and the bits in a sample.
    fn layout(self) -> [usize; 3] {
        match self {
            Self::Bilevel => [0, 1, 1],
            Self::Greyscale => [1, 1, 8],
            Self::Rgb => [2, 3, 8],
            Self::Palette(_) => [3, 1, 4],
        }
    }
}

impl Encode for TiffPreview {
    fn encode(&self, out: &mut Output) {
        let mut data = Vec::new();
        let mut entries = self.entries(&mut data);
        self.order.apply(&mut entries);
        let mut directory = Vec::new();
        self.number(&mut directory, self.entry_count.u16(entries.len()).into(), 2);
        for (at, entry) in entries.iter().enumerate() {
            let fault = self.fault.filter(|it| usize::from(it.0) % entries.len() == at);
            self.entry(&mut directory, &mut data, entry, fault.map(|it| (it.1, it.2)));
        }
        let offset = HEADER_LEN + data.len();
        self.number(&mut directory, if self.is_circular { offset as u32 } else { 0 }, 4);
        self.ending.write(out, |out| {
            out.put(if self.is_big_endian { b"MM\0*" } else { b"II*\0" });
            self.number(out, self.directory_offset.u32(offset), 4);
            out.put(data);
            out.put(directory);
        });
    }
}

impl TiffPreview {
    /// Appends the strips to `data`, which follows the header.
    fn entries(&self, data: &mut Vec<u8>) -> Vec<Entry> {
        use FieldType::{Long, Rational, Short};
        const UNCOMPRESSED: usize = 1;
        const PACK_BITS: usize = 32773;

        let [photometric, samples, bits] = self.colours.layout();
        let (offsets, lens) = self.strips(data, samples * bits);
        let [width, height] = self.vast.map_or(self.size, |side| [side.0 as usize; 2]);
        let mut entries = vec![
            (IMAGE_WIDTH, Long, vec![width]),
            (IMAGE_LENGTH, Long, vec![height]),
            (BITS_PER_SAMPLE, Short, vec![bits; samples]),
            (COMPRESSION, Short, vec![if self.is_compressed { PACK_BITS } else { UNCOMPRESSED }]),
            (PHOTOMETRIC_INTERPRETATION, Short, vec![photometric]),
            (STRIP_OFFSETS, Long, offsets),
            (SAMPLES_PER_PIXEL, Short, vec![samples]),
            (ROWS_PER_STRIP, Short, vec![self.rows_per_strip]),
            (STRIP_BYTE_COUNTS, Long, lens),
            (X_RESOLUTION, Rational, vec![72, 1]),
            (Y_RESOLUTION, Rational, vec![72, 1]),
        ];
        if let PreviewColours::Palette(fill) = self.colours {
            let levels = fill.bytes(3 << bits).into_iter().map(|byte| usize::from(byte) * 0x101);
            entries.push((COLOR_MAP, Short, levels.collect()));
        }
        entries.into_iter().map(|(tag, kind, numbers)| Entry { tag, kind, numbers }).collect()
    }

    /// Gives their offsets and their lengths.
    fn strips(&self, data: &mut Vec<u8>, bits_per_pixel: usize) -> (Vec<usize>, Vec<usize>) {
        let [width, height] = self.size;
        let row_len = (width * bits_per_pixel).div_ceil(8);
        let strip = |rows: &[u8]| {
            let start = data.len();
            // A row is short enough for one run.
            for row in rows.chunks(row_len) {
                if !self.is_compressed {
                    data.extend(row);
                } else if row.iter().all(|byte| *byte == row[0]) {
                    data.extend([1u8.wrapping_sub(row_len as u8), row[0]]);
                } else {
                    data.push(row_len as u8 - 1);
                    data.extend(row);
                }
            }
            let len = data.len() - start;
            // What follows begins on a word boundary.
            data.resize(data.len().next_multiple_of(2), 0);
            (HEADER_LEN + start, len)
        };
        self.pixels.bytes(row_len * height).chunks(row_len * self.rows_per_strip).map(strip).unzip()
    }

    /// Values that do not fit in the entry go to `data`.
    fn entry(
        &self,
        directory: &mut Vec<u8>,
        data: &mut Vec<u8>,
        &Entry { tag, kind, ref numbers }: &Entry,
        fault: Option<(EntryField, Boundary)>,
    ) {
        let claim = |field| {
            fault.filter(|it| it.0 == field).map_or(Claim::True, |it| Claim::Boundary(it.1))
        };
        let (width, count) = match kind {
            FieldType::Short => (2, numbers.len()),
            FieldType::Long => (4, numbers.len()),
            FieldType::Rational => (4, numbers.len() / 2),
        };
        self.number(directory, tag.into(), 2);
        self.number(directory, claim(EntryField::Type).u16(kind as usize).into(), 2);
        self.number(directory, claim(EntryField::Count).u32(count), 4);
        if let [number] = numbers[..] {
            self.number(directory, claim(EntryField::Value).u32(number), width);
            directory.resize(directory.len() + 4 - width, 0);
        } else {
            self.number(directory, claim(EntryField::Value).u32(HEADER_LEN + data.len()), 4);
            numbers.iter().for_each(|&number| self.number(data, number as u32, width));
        }
    }

    /// Appends the lowest `width` bytes of `number`.
    fn number(&self, out: &mut Vec<u8>, number: u32, width: usize) {
        let order = if self.is_big_endian { ByteOrder::Big } else { ByteOrder::Little };
        let start = out.len();
        out.resize(start + width, 0);
        order.write(number.into(), &mut out[start..]);
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use quickfuzz_generate::Generator;

    use super::*;

    #[test]
    fn libtiff_decodes_previews_without_a_warning() {
        let generator = Generator::<TiffPreview>::new().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let paths = (0..50).map(|seed| {
            let path = folder.path().join(seed.to_string());
            let file = Output::new(1 << 16).nested(|out| generator.generate(seed).encode(out));
            std::fs::write(&path, file).unwrap();
            path
        });
        let output = Command::new("tiffinfo").arg("-D").args(paths).output();
        let output = output.expect("tiffinfo is missing");
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(String::from_utf8_lossy(&output.stdout).matches("Image Width").count(), 50);
    }
}
