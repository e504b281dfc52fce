//! Pictures of one bit a pixel, in the codings of fax machines and of JBIG2.

use quickfuzz_generate::Generate;

use super::{Dict, Filters, Flaws, Object, Stage, dict};
use crate::parts::{Blob, Claim, MsbWriter, Number, Put};

/// Upright stripes in ITU-T T.4 or T.6 (§7.4.6).
#[derive(Generate)]
pub(crate) struct Fax {
    /// Below zero for Group 4, zero for one dimension, and otherwise how often a row stands alone.
    #[generate(range = -1..=2)]
    k: i32,
    /// The widths of a white stripe and of a black one.
    #[generate(len = 1..=6, range = 2..=7)]
    stripes: Vec<[usize; 2]>,
    #[generate(range = 1..=12)]
    rows: usize,
    byte_aligned: bool,
    end_of_block: bool,
    black_is_one: bool,
    /// In place of all rows but the first.
    #[generate(lie, weight = 6)]
    noise: Option<Blob>,
    flaws: Flaws,
}

/// The codes of white and black runs of 2 to 7 pixels, and their lengths (T.4 table 2).
const RUNS: [[(u32, u32); 6]; 2] = [
    [(7, 4), (8, 4), (11, 4), (12, 4), (14, 4), (15, 4)],
    [(3, 2), (2, 2), (3, 3), (3, 4), (2, 4), (3, 5)],
];

impl Fax {
    pub fn size(&self) -> [usize; 2] {
        [self.stripes.as_flattened().iter().sum(), self.rows]
    }

    pub fn coded(&self) -> (Vec<u8>, Stage) {
        let mut bits = MsbWriter::default();
        let is_aligned = self.byte_aligned && self.k <= 0;
        for row in 0..if self.noise.is_some() { 1 } else { self.rows } {
            self.row(&mut bits, row);
            if is_aligned {
                bits.align();
            }
        }
        self.noise.iter().flat_map(|it| it.bytes()).for_each(|byte| bits.put(byte.into(), 8));
        let (code, len, times) = match self.k {
            ..0 => (1, 12, 2),
            0 => (1, 12, 6),
            _ => (3, 13, 6),
        };
        (0..times * u8::from(self.end_of_block)).for_each(|_| bits.put(code, len));
        let parameters = self.flaws.on(dict! {
            K: self.k,
            Columns: self.size()[0],
            Rows: self.rows,
            EndOfLine: self.k > 0,
            EncodedByteAlign: is_aligned,
            EndOfBlock: self.end_of_block,
            BlackIs1: self.black_is_one,
        });
        (bits.finish(), ("CCITTFaxDecode", parameters.into_dict()))
    }

    fn row(&self, bits: &mut MsbWriter, row: usize) {
        const HORIZONTAL: u32 = 0b001;
        const BOTH_AS_ABOVE: u32 = 0b11;

        let is_alone = self.k >= 0 && row.is_multiple_of(self.k.max(1) as usize);
        if self.k > 0 {
            bits.put(2 | u32::from(is_alone), 13);
        }
        for stripe in &self.stripes {
            if !is_alone && row > 0 {
                bits.put(BOTH_AS_ABOVE, 2);
                continue;
            }
            if !is_alone {
                bits.put(HORIZONTAL, 3);
            }
            for (codes, width) in RUNS.iter().zip(stripe) {
                let (code, len) = codes[width - 2];
                bits.put(code, len);
            }
        }
    }
}

/// A page of generic regions (ITU-T T.88 §7.4.6). Any bytes are an arithmetic code.
#[derive(Generate)]
pub(crate) struct Jbig2 {
    #[generate(range = 1..=40)]
    pub size: [usize; 2],
    #[generate(len = 1..=2)]
    regions: Vec<Region>,
    /// The page's own segment is in a stream of global segments.
    #[generate(exotic)]
    has_globals: bool,
}

#[derive(Generate)]
struct Region {
    kind: Number<38, 39>,
    length: Claim,
    size: [Claim; 2],
    left: Number<0, 0>,
    #[generate(range = 0..=4)]
    operator: u8,
    #[generate(range = 0..=3)]
    template: u8,
    typical_prediction: bool,
    code: Blob,
}

impl Jbig2 {
    pub fn coded(&self) -> (Vec<u8>, Stage) {
        const PAGE_INFORMATION: u8 = 48;
        const MAY_OVERRIDE_OPERATOR: u8 = 0x40;

        let mut page = Vec::new();
        [self.size[0], self.size[1], 0, 0].into_iter().for_each(|it| page.be32(it as u32));
        page.extend([MAY_OVERRIDE_OPERATOR, 0, 0]);
        let mut data = segment(0, PAGE_INFORMATION, Claim::True, &page);
        let globals = self.has_globals.then(|| {
            Object::from(Dict::default().stream(std::mem::take(&mut data), Filters::NONE))
        });
        for (number, region) in (1..).zip(&self.regions) {
            data.extend(segment(number, region.kind.u8(), region.length, &region.body(self.size)));
        }
        (data, ("JBIG2Decode", dict! { JBIG2Globals: globals }))
    }
}

impl Region {
    fn body(&self, size: [usize; 2]) -> Vec<u8> {
        const ADAPTIVE_PIXELS: [i8; 8] = [2, -1, -3, -1, 2, -2, -2, -2];

        let mut body = Vec::new();
        (0..2).for_each(|axis| body.be32(self.size[axis].u32(size[axis])));
        body.be32(self.left.u32());
        body.be32(0);
        body.extend([self.operator, self.template << 1 | u8::from(self.typical_prediction) << 3]);
        let pixels = &ADAPTIVE_PIXELS[..if self.template == 0 { 8 } else { 2 }];
        body.extend(pixels.iter().map(|&offset| offset as u8));
        // Only the closing marker may have a byte of all ones.
        body.extend(self.code.bytes().into_iter().map(|byte| byte.min(0xfe)));
        body.extend([0xff, 0xac]);
        body
    }
}

/// T.88 §7.2, on page 1 and with no references.
fn segment(number: u32, kind: u8, length: Claim, body: &[u8]) -> Vec<u8> {
    [&number.to_be_bytes()[..], &[kind, 0, 1], &length.u32(body.len()).to_be_bytes(), body].concat()
}
