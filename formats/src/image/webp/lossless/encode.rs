//! Writes a [`Lossless`] image: its header, its transforms, its codes and its symbols (§3.8).

use super::prefix::{PrefixCode, SymbolSet, put_simple};
use super::symbols::{CACHE, Fitted};
use super::{
    Alphabet, BlockBits, EntropyCodedImage, ImageStream, Lossless, LosslessFault, MetaPrefixCodes,
    Period, Spacing, Subimage, Symbol, Transform,
};
use crate::Output;
use crate::parts::{LsbWriter, Put};

const GREEN: u32 = 0xff00;

impl Lossless {
    pub fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let (mut signature, mut version) = (0x2f, 0);
        let mut stated = size.map(|side| side as u32 - 1);
        match self.fault {
            Some(LosslessFault::Signature(lie)) => signature = lie,
            Some(LosslessFault::Version(lie)) => version = lie,
            Some(LosslessFault::Width(wrong)) => stated[0] = wrong.claim().u32(size[0] - 1),
            Some(LosslessFault::Height(wrong)) => stated[1] = wrong.claim().u32(size[1] - 1),
            Some(LosslessFault::Vast(vast)) => stated = vast.factors(14),
            None => {}
        }
        let [width, height] = stated.map(|side| side & 0x3fff);
        out.push(signature);
        out.le32(width | height << 14 | u32::from(self.uses_alpha) << 28 | version << 29);
        self.stream.encode(out, size);
    }
}

impl ImageStream {
    pub fn encode(&self, out: &mut Output, mut size: [usize; 2]) {
        let (mut bits, mut written) = (LsbWriter::default(), [false; 4]);
        let again = self.transforms.first().filter(|_| self.repeats_transforms);
        for (transform, data) in self.transforms.iter().chain(again) {
            if !std::mem::replace(&mut written[transform.kind()], true) || self.repeats_transforms {
                bits.put(1 | (transform.kind() as u32) << 1, 3);
                size[0] = transform.encode(&mut bits, data, size);
            }
        }
        bits.put(0, 1);

        self.image.cache_info(&mut bits);
        bits.put(self.groups.is_some().into(), 1);
        let fitted = self.image.fit(size, &self.symbols, &|colour| colour);
        match &self.groups {
            Some(groups) => groups.encode(&mut bits, &self.image, &fitted, size),
            None => self.image.encode(&mut bits, &fitted, 1, 1, &|_| 0),
        }
        out.put(bits.finish());
    }
}

impl Transform {
    fn kind(self) -> usize {
        match self {
            Self::Predictor(_) => 0,
            Self::Colour(_) => 1,
            Self::SubtractGreen => 2,
            Self::ColourIndexing(_) => 3,
        }
    }

    /// Gives the width of the image that it leaves.
    fn encode(self, bits: &mut LsbWriter, data: &Subimage, size: [usize; 2]) -> usize {
        const MODES: u32 = 14;

        match self {
            Self::Predictor(block) => {
                let blocks = block.encode(bits, size);
                data.encode(bits, blocks, &|colour| (((colour & GREEN) >> 8) % MODES) << 8);
            }
            Self::Colour(block) => {
                let blocks = block.encode(bits, size);
                data.encode(bits, blocks, &|colour| colour);
            }
            Self::SubtractGreen => {}
            Self::ColourIndexing(colours) => {
                bits.put(colours as u32 - 1, 8);
                data.encode(bits, [colours, 1], &|colour| colour);
                let bundled = [2, 4, 16].iter().filter(|&&most| colours <= most).count();
                return size[0].div_ceil(1 << bundled);
            }
        }
        size[0]
    }
}

impl BlockBits {
    /// Gives the columns and rows of blocks.
    fn encode(self, bits: &mut LsbWriter, size: [usize; 2]) -> [usize; 2] {
        bits.put(self.0 - 2, 3);
        size.map(|side| side.div_ceil(1 << self.0))
    }
}

impl Subimage {
    /// Gives its pixels.
    fn encode(
        &self,
        bits: &mut LsbWriter,
        size: [usize; 2],
        allowed: &dyn Fn(u32) -> u32,
    ) -> Vec<u32> {
        let symbols = match self.now_and_then {
            Some((Period(period), symbol)) => [Symbol::Literals(period), symbol],
            None => [Symbol::Literals(usize::MAX); 2],
        };
        let fitted = self.image.fit(size, &symbols, allowed);
        self.image.cache_info(bits);
        self.image.encode(bits, &fitted, 1, 1, &|_| 0);
        fitted.pixels
    }
}

impl MetaPrefixCodes {
    fn encode(
        &self,
        bits: &mut LsbWriter,
        image: &EntropyCodedImage,
        fitted: &Fitted,
        size: [usize; 2],
    ) {
        let spacing = match self.spacing {
            Spacing::Dense => 1,
            Spacing::Sparse(spacing) | Spacing::Vast(spacing) => spacing,
        };
        let blocks = self.block_bits.encode(bits, size);
        let allowed = |colour: u32| ((colour >> 8) % self.used * spacing) << 8;
        let pixels = self.image.encode(bits, blocks, &allowed);
        let groups: Vec<_> = pixels.iter().map(|pixel| ((pixel >> 8) / spacing) as usize).collect();
        let group = |position: usize| {
            let [column, row] =
                [position % size[0], position / size[0]].map(|it| it >> self.block_bits.0);
            groups[row * blocks[0] + column]
        };
        image.encode(bits, fitted, groups.iter().max().map_or(1, |last| last + 1), spacing, &group);
    }
}

impl EntropyCodedImage {
    fn cache_info(&self, bits: &mut LsbWriter) {
        match self.other_cache.or(self.cache) {
            Some(size) => bits.put(1 | size << 1, 5),
            None => bits.put(0, 1),
        }
    }

    /// Writes the codes of so many `groups`, and then the tokens. `group` gives that of a position.
    fn encode(
        &self,
        bits: &mut LsbWriter,
        fitted: &Fitted,
        groups: usize,
        spacing: u32,
        group: &dyn Fn(usize) -> usize,
    ) {
        let sizes = [CACHE + self.cache.map_or(0, |bits| 1 << bits), 256, 256, 256, 40];
        let code_of = |position, alphabet| sizes.len() * group(position) + alphabet;
        let mut used = vec![SymbolSet::EMPTY; sizes.len() * groups];
        for &(position, alphabet, (symbol, ..)) in &fitted.tokens {
            used[code_of(position, alphabet)].insert(symbol);
        }
        let skew = self.codes.skew.unwrap_or(0);
        let codes: Vec<_> = used.iter().map(|used| PrefixCode::new(used, skew, 15)).collect();
        for (nth, codes) in codes.chunks(sizes.len()).enumerate() {
            let unused = if nth == 0 { 0 } else { sizes.len() as u32 * (spacing - 1) };
            (0..unused).for_each(|_| put_simple(bits, &[0]));
            for (alphabet, (code, size)) in codes.iter().zip(sizes).enumerate() {
                let fault = self.codes.fault.filter(|&(Alphabet(at), _)| at == alphabet);
                code.describe(bits, size, self.codes, fault.map(|(_, fault)| fault));
            }
        }
        for &(position, alphabet, token) in &fitted.tokens {
            codes[code_of(position, alphabet)].put(bits, token);
        }
    }
}
