//! Writes a [`Vp8Frame`]: its tag, its header and its partitions (§9, §19).

use super::boolean::BoolWriter;
use super::macroblocks::{INTER_PROBABILITIES, Picture};
use super::probabilities::{DEFAULT_TOKENS, TOKEN_UPDATES, TokenProbabilities, VECTOR_UPDATES};
use super::{LoopFilter, Segmentation, Vp8Fault, Vp8Frame};
use crate::Output;
use crate::parts::{Claim, Put};

impl Vp8Frame {
    pub fn encode(&self, out: &mut Output, size: [usize; 2], is_key: bool) {
        let mut first = BoolWriter::new();
        let probabilities = self.header(&mut first, is_key);
        let mut writers = vec![first];
        writers.resize_with(1 + (1 << self.partitions.unwrap_or(0)), BoolWriter::new);
        Picture { frame: self, is_key, probabilities }.encode(&mut writers, size);
        let mut partitions: Vec<_> = writers.into_iter().map(BoolWriter::finish).collect();

        let count = partitions.len();
        let mut sizes = [Claim::True; 9];
        match self.fault {
            Some(Vp8Fault::PartitionSize(at, wrong)) => {
                sizes[usize::from(at) % (count - 1)] = wrong.claim();
            }
            Some(Vp8Fault::Damaged(at, damage)) => {
                let partition = &mut partitions[usize::from(at) % count];
                *partition = out.nested(|out| damage.write(out, |out| out.put(&partition)));
            }
            Some(Vp8Fault::Noise(at, kept, noise)) => {
                let partition = &mut partitions[usize::from(at) % count];
                let noise = noise.bytes(4 * partition.len());
                partition.truncate(kept);
                partition.extend(noise);
            }
            _ => {}
        }
        self.tag(out, size, is_key, sizes[0].of(partitions[0].len() as u64, 19) as u32);
        out.put(&partitions[0]);
        for (partition, size) in partitions[..count - 1].iter().zip(sizes).skip(1) {
            out.put(&size.u32(partition.len()).to_le_bytes()[..3]);
        }
        partitions[1..].iter().for_each(|partition| out.put(partition));
    }

    /// §9.1.
    fn tag(&self, out: &mut Output, size: [usize; 2], is_key: bool, first_partition: u32) {
        const SHOWN: u8 = 0x10;

        let mut flags = u8::from(!is_key) | self.version << 1 | SHOWN;
        let (mut start_code, mut size) = ([0x9d, 0x01, 0x2a], size.map(|side| side as u64));
        match self.fault {
            Some(Vp8Fault::OtherFrameType) => flags ^= 1,
            Some(Vp8Fault::Version(version)) => flags = flags & !0xe | version << 1,
            Some(Vp8Fault::Hidden) => flags ^= SHOWN,
            Some(Vp8Fault::StartCode(at)) => start_code[at] = 0,
            Some(Vp8Fault::Width(wrong)) => size[0] = wrong.claim().of(size[0], 14),
            Some(Vp8Fault::Height(wrong)) => size[1] = wrong.claim().of(size[1], 14),
            Some(Vp8Fault::Vast(vast)) => size = vast.factors(14).map(u64::from),
            _ => {}
        }
        out.put(&(u32::from(flags) | first_partition << 5).to_le_bytes()[..3]);
        if is_key {
            out.put(start_code);
            for (side, scale) in size.into_iter().zip(self.upscaling.unwrap_or_default()) {
                out.le16(side as u16 | scale << 14);
            }
        }
    }

    /// §19.2. Gives the probabilities of the frame's tokens.
    fn header(&self, bits: &mut BoolWriter, is_key: bool) -> TokenProbabilities {
        if is_key {
            bits.flag(matches!(self.fault, Some(Vp8Fault::ReservedColourSpace)));
            bits.flag(self.unclamped);
        }
        bits.flag(self.segmentation.is_some());
        self.segmentation.iter().for_each(|segmentation| segmentation.encode(bits));
        self.loop_filter.unwrap_or_default().encode(bits);
        bits.literal(self.partitions.unwrap_or(0), 2);
        bits.literal(self.quantiser.index, 7);
        let deltas = self.quantiser.deltas.unwrap_or_default();
        deltas.into_iter().for_each(|delta| bits.optional_signed(delta, 4));
        if !is_key {
            // It becomes the golden frame, and the old one the alternate. No vector is reversed.
            bits.literal(0b10_1000, 6);
        }
        // The new probabilities do not outlast the frame, so that frames can come in any order.
        bits.flag(false);
        if !is_key {
            // It becomes the last frame.
            bits.flag(true);
        }

        let mut probabilities = DEFAULT_TOKENS;
        self.updates.iter().for_each(|&[at, value]| probabilities[at] = value as u8);
        for ((&new, &old), &flag) in probabilities.iter().zip(&DEFAULT_TOKENS).zip(&TOKEN_UPDATES) {
            bits.put(new != old, flag);
            if new != old {
                bits.literal(new, 8);
            }
        }
        bits.flag(self.skipping.is_some());
        self.skipping.iter().for_each(|&probability| bits.literal(probability, 8));
        if !is_key {
            INTER_PROBABILITIES.into_iter().for_each(|probability| bits.literal(probability, 8));
            // Those of the luma modes, of the chroma modes and of the vectors stay as they are.
            bits.literal(0, 2);
            VECTOR_UPDATES.into_iter().for_each(|flag| bits.put(false, flag));
        }
        probabilities
    }
}

impl Segmentation {
    fn encode(&self, bits: &mut BoolWriter) {
        bits.flag(self.map.is_some());
        bits.flag(self.features.is_some());
        if let Some(features) = &self.features {
            bits.flag(features.absolute);
            features.quantisers.into_iter().for_each(|value| bits.optional_signed(value, 7));
            features.filter_levels.into_iter().for_each(|value| bits.optional_signed(value, 6));
        }
        for &probability in self.map.iter().flatten() {
            if bits.flag(probability != u8::MAX) {
                bits.literal(probability, 8);
            }
        }
    }
}

impl LoopFilter {
    fn encode(self, bits: &mut BoolWriter) {
        bits.flag(self.simple);
        bits.literal(self.level, 6);
        bits.literal(self.sharpness, 3);
        bits.flag(self.deltas.is_some());
        if let Some(deltas) = self.deltas {
            bits.flag(true);
            deltas.into_iter().for_each(|delta| bits.optional_signed(delta, 6));
        }
    }
}
