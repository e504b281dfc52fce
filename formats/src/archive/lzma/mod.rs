//! LZMA and LZMA2, as xz, 7z and ZIP hold them. The terms are those of the LZMA SDK's specification.
//!
//! A stream is either given its data, or is chosen packet by packet. Its data is then whatever the
//! packets decode to.

mod chunks;
mod encoder;
pub(super) mod filter;
mod range;

use quickfuzz_generate::Generate;
use rand::RngCore;

pub(super) use self::chunks::{Chunks, compress_chunks};
use self::encoder::{Encoder, LONGEST_MATCH};
pub(super) use self::range::{EVEN, RangeEncoder};
use super::lz::{PIECE, of_any_width};
use crate::Output;
use crate::parts::{Blob, Boundary, Ending, Number, Seed, Times};

/// How a bare LZMA stream is coded.
#[derive(Generate)]
pub(super) struct Lzma {
    pub properties: Properties,
    pub dictionary: DictionarySize,
    pub has_end_marker: bool,
    range: RangeCoding,
}

/// How many bits of the previous byte and of the position choose the probabilities.
#[derive(Clone, Copy, Generate)]
pub(super) enum Properties {
    Usual,
    /// `lp` is lowered until it and `lc` add up to four at most.
    Narrow {
        #[generate(range = 0..=4)]
        lc: u8,
        #[generate(range = 0..=4)]
        lp: u8,
        #[generate(range = 0..=4)]
        pb: u8,
    },
    /// LZMA2 forbids these. In LZMA they take up to 6 MiB of probabilities.
    #[generate(lie, weight = 0.5)]
    Wide {
        #[generate(range = 5..=8)]
        lc: u8,
        #[generate(range = 0..=4)]
        lp: u8,
    },
    #[generate(lie, weight = 0.5)]
    Invalid(#[generate(range = 225..=255)] u8),
}

/// The numbers are LZMA2's codes, of which two make a doubling.
#[derive(Clone, Copy, Generate)]
pub(super) enum DictionarySize {
    /// 4 KiB, which a small file can fill.
    Least,
    Usual(#[generate(range = 1..=22)] u8),
    /// Up to 4 GiB.
    #[generate(extreme, weight = 2)]
    Vast(#[generate(range = 23..=40)] u8),
    #[generate(lie, weight = 0.5)]
    Boundary(Boundary),
}

/// The two ends of the range coder's bytes.
#[derive(Clone, Copy, Generate)]
struct RangeCoding {
    first_byte: Number<0, 0>,
    /// The decoder is left with a code that is not zero.
    #[generate(lie, weight = 0.5)]
    unflushed: bool,
    ending: Ending,
}

#[derive(Generate)]
pub(super) struct Packets(#[generate(mean = 6)] Vec<Packet>);

#[derive(Generate)]
enum Packet {
    #[generate(weight = 2)]
    Literal(u8),
    Literals(Blob),
    /// Literals that the branch filters take for calls and jumps.
    #[generate(weight = 0.5)]
    Opcodes(#[generate(range = 1..=120)] usize, Seed),
    #[generate(weight = 2)]
    Match {
        length: MatchLength,
        /// Taken modulo the dictionary's contents.
        #[generate(with = |source| of_any_width(source, 16))]
        distance: usize,
    },
    /// A match at one of the last four distances.
    #[generate(weight = 2)]
    Rep(#[generate(range = 0..4)] usize, MatchLength),
    /// One byte at the last distance.
    ShortRep,
    /// The longest match, often enough to go round a small dictionary.
    #[generate(weight = 0.1)]
    Lap(#[generate(range = 14..=40)] usize),
    /// A match from so far before the dictionary's start.
    #[generate(lie)]
    BeforeStart(#[generate(with = |source| of_any_width(source, 31))] usize),
    #[generate(lie, weight = 0.5)]
    EarlyEndMarker,
    #[generate(extreme, weight = 0.2)]
    Bomb(Times),
}

#[derive(Clone, Copy, Debug, Generate)]
#[generate(with = |source| MatchLength(2 + source.count(24.0, LONGEST_MATCH - 2)))]
struct MatchLength(usize);

impl Lzma {
    pub const USUAL: Self = Self {
        properties: Properties::Usual,
        dictionary: DictionarySize::USUAL,
        has_end_marker: true,
        range: RangeCoding::PROPER,
    };

    /// The properties and the dictionary's size, as each container has them.
    pub fn header(&self) -> [u8; 5] {
        let [a, b, c, d] = self.dictionary.bytes().to_le_bytes();
        [self.properties.byte(), a, b, c, d]
    }

    /// Appends `data` as a stream.
    pub fn compress(&self, out: &mut Output, data: &[u8]) {
        let mut encoder = Encoder::new(self.properties, self.dictionary.reach());
        data.chunks(PIECE).for_each(|piece| encoder.compress(piece));
        self.finish(out, encoder);
    }

    /// Appends `packets` as a stream, and returns its data.
    pub fn encode(&self, out: &mut Output, packets: &Packets) -> Vec<u8> {
        let mut encoder = Encoder::new(self.properties, self.dictionary.reach());
        packets.encode(&mut encoder, out);
        self.finish(out, encoder)
    }

    fn finish(&self, out: &mut Output, mut encoder: Encoder) -> Vec<u8> {
        if self.has_end_marker {
            encoder.end_marker();
        }
        self.range.write(out, encoder.flush());
        encoder.data
    }
}

impl Properties {
    /// `lc`, `lp` and `pb`.
    fn bits(self) -> [u8; 3] {
        match self {
            Self::Usual | Self::Invalid(_) => [3, 0, 2],
            Self::Narrow { lc, lp, pb } => [lc, lp.min(4 - lc), pb],
            Self::Wide { lc, lp } => [lc, lp, 2],
        }
    }

    fn byte(self) -> u8 {
        let [lc, lp, pb] = self.bits();
        if let Self::Invalid(byte) = self { byte } else { (pb * 5 + lp) * 9 + lc }
    }
}

impl DictionarySize {
    /// 64 KiB.
    pub const USUAL: Self = Self::Usual(8);

    pub fn code(self) -> u8 {
        match self {
            Self::Least => 0,
            Self::Usual(code) | Self::Vast(code) => code,
            Self::Boundary(boundary) => boundary.value(8) as u8,
        }
    }

    pub fn bytes(self) -> u32 {
        if let Self::Boundary(boundary) = self {
            return boundary.value(32) as u32;
        }
        let code = self.code();
        u32::try_from(u64::from(2 | code & 1) << (code / 2 + 11)).unwrap_or(u32::MAX)
    }

    /// The longest distance that a match may have.
    fn reach(self) -> usize {
        self.bytes().max(1) as usize
    }
}

impl RangeCoding {
    const PROPER: Self =
        Self { first_byte: Number::Usual(0), unflushed: false, ending: Ending::Whole };

    fn write(self, out: &mut Output, mut bytes: Vec<u8>) {
        if let [first, .., last] = &mut bytes[..] {
            *first = self.first_byte.u8();
            *last ^= u8::from(self.unflushed);
        }
        self.ending.write(out, |out| out.put(bytes));
    }
}

impl Packets {
    fn encode(&self, encoder: &mut Encoder, out: &Output) {
        for packet in &self.0 {
            let is_literal = matches!(packet, Packet::Literal(_) | Packet::BeforeStart(_));
            if encoder.available() == 0 && !is_literal {
                encoder.literal(b'a');
            }
            match *packet {
                Packet::Literal(byte) => encoder.literal(byte),
                Packet::Literals(blob) => encoder.literals(&blob.bytes()),
                Packet::Opcodes(len, seed) => encoder.literals(&opcodes(len, seed)),
                Packet::Match { length, distance } => {
                    encoder.simple_match(length.0, 1 + distance % encoder.available());
                }
                Packet::Rep(index, length) => encoder.rep(index, length.0),
                Packet::ShortRep => encoder.short_rep(),
                Packet::Lap(times) => (0..times).for_each(|_| encoder.rep(0, LONGEST_MATCH)),
                Packet::BeforeStart(by) => encoder.simple_match(2, encoder.available() + 1 + by),
                Packet::EarlyEndMarker => encoder.end_marker(),
                Packet::Bomb(times) => {
                    (0..times.fitting(out, 256)).for_each(|_| encoder.rep(0, LONGEST_MATCH));
                }
            }
        }
    }
}

/// Bytes of the branch instructions of x86, PowerPC, IA-64, ARM, Thumb, SPARC, ARM64 and RISC-V.
pub(super) fn opcodes(len: usize, seed: Seed) -> Vec<u8> {
    const BYTES: &[u8; 32] = b"\xe8\xe8\xe8\xe8\xe9\xe9\0\0\0\0\0\xff\xff\xff\x0f\x85\
        \x48\x01\x10\x50\xeb\xf0\xf8\x40\x7f\xc0\x94\x97\x90\xef\x17\xe7";
    let mut bytes = vec![0; len];
    seed.rng().fill_bytes(&mut bytes);
    bytes.into_iter().map(|byte| BYTES[usize::from(byte) % BYTES.len()]).collect()
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::Generator;

    use super::*;
    use crate::archive::unpack::Unpacker;
    use crate::parts::Fill;

    #[test]
    fn another_decoder_finds_the_same_data() {
        let generator = Generator::<(Lzma, Packets, Fill)>::new().unwrap();
        for seed in 0..300 {
            let (lzma, packets, fill) = generator.generate(seed);
            let [mut chosen, mut given] = [0; 2].map(|_| Output::new(1 << 20));
            let data = [lzma.encode(&mut chosen, &packets), fill.bytes((seed * seed / 2) as usize)];
            lzma.compress(&mut given, &data[1]);
            for (stream, data) in [chosen, given].iter().zip(data) {
                let found = Unpacker::new(stream).lzma(stream, lzma.header()[0], data.len() as u64);
                assert!(found == Some(data.into()), "seed {seed}");
            }
        }
    }
}
