//! GIF's variable-length LZW (appendix F). It is written here since no crate lets its caller
//! choose where the clear codes go.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Claim, Dictionary, Ending, LsbWriter};

const MAX_CODES: usize = 4096;

#[derive(Generate)]
pub(super) struct Lzw {
    roots: Roots,
    code_size: Claim,
    #[generate(chance = 0.1)]
    starts_without_clear: bool,
    clearing: Clearing,
    #[generate(lie, weight = 2)]
    stray_code: Option<StrayCode>,
    #[generate(lie)]
    lacks_end_code: bool,
    ending: Ending,
}

/// The bits of the codes that stand for single pixels: the "minimum code size".
#[derive(Generate)]
enum Roots {
    #[generate(weight = 3)]
    Fitting,
    Wider(#[generate(range = 1..=6)] u8),
    /// One bit for a two-colour image, where the specification asks for two.
    #[generate(lie, weight = 0.5)]
    Tight,
    #[generate(exotic)]
    PastEight(#[generate(range = 9..=11)] u8),
}

#[derive(Generate)]
enum Clearing {
    #[generate(weight = 2)]
    WhenFull,
    /// The full table stays in use: the "deferred clear" of the specification's cover sheet.
    Never,
    Every(#[generate(range = 1..=300)] usize),
    /// Each pixel is a code, and the table is cleared before codes would widen.
    Uncompressed,
}

/// A code that the table does not explain, after so many good ones.
#[derive(Generate)]
struct StrayCode {
    #[generate(range = 0..=40)]
    after: usize,
    code: Stray,
}

#[derive(Generate)]
enum Stray {
    /// An entry that is yet to be made. The very next one is legal only after a pixel.
    Undefined(#[generate(range = 0..=4)] usize),
    AllOnes,
    End,
    /// A clear code, and then an entry that it has just removed.
    Cleared,
}

impl Lzw {
    pub fn stated_code_size(&self, depth: u8) -> u8 {
        self.code_size.u8(self.root_bits(depth).into())
    }

    fn root_bits(&self, depth: u8) -> u8 {
        match self.roots {
            Roots::Fitting => depth.max(2),
            Roots::Wider(by) => (depth + by).min(8),
            Roots::Tight => depth,
            Roots::PastEight(bits) => bits,
        }
    }

    /// Appends the codes for `pixels`, each of which has at most `depth` bits.
    pub fn encode(&self, out: &mut Output, mut pixels: &[u8], depth: u8) {
        let mut coder = Coder::new(self.root_bits(depth));
        if !self.starts_without_clear {
            coder.clear();
        }
        let (mut codes, mut since_clear) = (0, 0);
        while !pixels.is_empty() {
            if let Some(stray) = self.stray_code.as_ref().filter(|stray| stray.after == codes) {
                coder.stray(&stray.code);
            }
            coder.code(&mut pixels, !matches!(self.clearing, Clearing::Uncompressed));
            (codes, since_clear) = (codes + 1, since_clear + 1);
            let clears = match self.clearing {
                Clearing::WhenFull => coder.table.next_code() == MAX_CODES,
                Clearing::Never => false,
                Clearing::Every(period) => since_clear == period,
                Clearing::Uncompressed => coder.table.next_code() >= 2 * coder.clear_code,
            };
            if clears {
                since_clear = 0;
                coder.clear();
            }
        }
        if !self.lacks_end_code {
            coder.put(coder.clear_code + 1);
        }
        self.ending.write(out, |out| out.put(coder.bits.finish()));
    }
}

struct Coder {
    bits: LsbWriter,
    clear_code: usize,
    table: Dictionary,
}

impl Coder {
    fn new(root_bits: u8) -> Self {
        let clear_code = 1 << root_bits;
        Self { bits: LsbWriter::default(), clear_code, table: Dictionary::new(clear_code + 2) }
    }

    /// Codes are as wide as the latest entry needs.
    fn put(&mut self, code: usize) {
        self.bits.put(code as u32, (self.table.next_code() - 1).ilog2() + 1);
    }

    fn clear(&mut self) {
        self.put(self.clear_code);
        self.table.clear();
    }

    /// Takes one string from the front of `pixels`, and writes its code.
    fn code(&mut self, pixels: &mut &[u8], longest: bool) {
        let mut rest = if longest { *pixels } else { &pixels[..1] };
        let offered = rest.len();
        let code = self.table.take(&mut rest);
        *pixels = &pixels[offered - rest.len()..];
        self.put(code);
        if self.table.next_code() < MAX_CODES {
            self.table.add(code, pixels.first().copied().unwrap_or(0));
        }
    }

    fn stray(&mut self, stray: &Stray) {
        match stray {
            Stray::Undefined(ahead) => self.put(self.table.next_code() + ahead),
            Stray::AllOnes => self.put(MAX_CODES - 1),
            Stray::End => self.put(self.clear_code + 1),
            Stray::Cleared => {
                self.clear();
                self.put(self.clear_code + 2);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;
    use weezl::BitOrder;
    use weezl::decode::Decoder;

    use super::*;
    use crate::parts::Fill;

    #[test]
    fn another_decoder_gets_the_pixels_back() {
        let generator = Generator::<(Lzw, Fill)>::builder()
            .without("Lzw::starts_without_clear")
            .build()
            .unwrap();
        for seed in 0..400 {
            let ((lzw, fill), depth) = (generator.generate(seed), 1 + seed as u8 % 8);
            let mut pixels = fill.bytes((seed * seed / 8) as usize);
            pixels.iter_mut().for_each(|pixel| *pixel >>= 8 - depth);
            let codes = Output::new(1 << 20).nested(|out| lzw.encode(out, &pixels, depth));
            let decoded = Decoder::new(BitOrder::Lsb, lzw.stated_code_size(depth)).decode(&codes);
            assert_eq!(decoded.unwrap(), pixels, "seed {seed}");
        }
    }
}
