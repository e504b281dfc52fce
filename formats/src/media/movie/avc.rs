//! As little of H.264 as makes pictures. Sections are those of ITU-T H.264.

use quickfuzz_generate::Generate;

use crate::parts::{Claim, Fill, MsbWriter, Put, Vast};

const LEVEL: u8 = 30;
const HIGH: u8 = 100;

/// The first bytes of NAL units that later pictures may refer to (§7.3.1).
const SLICE: u8 = 0x41;
const IDR_SLICE: u8 = 0x65;
const SEQUENCE_PARAMETERS: u8 = 0x67;
const PICTURE_PARAMETERS: u8 = 0x68;

#[derive(Generate)]
pub(super) struct Avc {
    /// Baseline, Main or High.
    #[generate(with = |source| *source.pick(&[66, 77, HIGH]))]
    profile: u8,
    /// The length of a NAL unit takes two bytes, and not four.
    #[generate(chance = 0.2)]
    short_lengths: bool,
    /// Macroblocks hold these samples as they are. Without them, they are flat.
    #[generate(chance = 0.15)]
    samples: Option<Fill>,
    /// Of the sequence and the picture parameter sets.
    set_counts: [Claim; 2],
    set_lengths: [Claim; 2],
    slice_length: Claim,
    /// The size that the sequence parameter set gives.
    #[generate(lie)]
    vast: Option<Vast>,
}

/// Exponential-Golomb codes (§9.1).
fn put_unsigned(bits: &mut MsbWriter, values: &[u32]) {
    for value in values {
        let width = (value + 1).ilog2();
        bits.put(0, width);
        bits.put(value + 1, width + 1);
    }
}

/// Ends the payload, and keeps it from looking like a start code (§7.4.1).
fn nal_unit(header: u8, mut payload: MsbWriter) -> Vec<u8> {
    payload.put(1, 1);
    let mut unit = vec![header];
    for byte in payload.finish() {
        if byte <= 3 && unit.ends_with(&[0, 0]) {
            unit.push(3);
        }
        unit.push(byte);
    }
    unit
}

impl Avc {
    fn length_width(&self) -> usize {
        if self.short_lengths { 2 } else { 4 }
    }

    /// The decoder configuration record (ISO/IEC 14496-15 §5.3.3.1).
    pub fn configuration(&self, size: [usize; 2]) -> Vec<u8> {
        let mut record = vec![1, self.profile, 0, LEVEL, 0xfb + self.length_width() as u8];
        let sets = [self.sequence_parameters(size), picture_parameters()];
        for (at, (set, reserved)) in sets.into_iter().zip([0xe0, 0]).enumerate() {
            record.push(reserved | self.set_counts[at].u8(1));
            record.be16(self.set_lengths[at].u16(set.len()));
            record.extend(set);
        }
        if self.profile == HIGH {
            // 4:2:0, eight bits of luma and of chroma, and no extensions.
            record.extend([0xfd, 0xf8, 0xf8, 0]);
        }
        record
    }

    /// §7.3.2.1.1.
    fn sequence_parameters(&self, size: [usize; 2]) -> Vec<u8> {
        let mut bits = MsbWriter::default();
        let size = Vast::or(self.vast, size, 24).map(|side| side.max(1) as u32);
        bits.put(u32::from_be_bytes([0, self.profile, 0, LEVEL]), 24);
        put_unsigned(&mut bits, &[0]);
        if self.profile == HIGH {
            // 4:2:0 in eight bits, with no bypass and no scaling matrix.
            put_unsigned(&mut bits, &[1, 0, 0]);
            bits.put(0, 2);
        }
        // Frame numbers of four bits, shown in the order of decoding, with one reference frame.
        put_unsigned(&mut bits, &[0, 2, 1]);
        bits.put(0, 1);
        put_unsigned(&mut bits, &size.map(|side| side.div_ceil(16) - 1));
        // No fields, direct inference, and cropping.
        bits.put(0b111, 3);
        let [right, bottom] = size.map(|side| side.wrapping_neg() % 16 / 2);
        put_unsigned(&mut bits, &[0, right, 0, bottom]);
        bits.put(0, 1);
        nal_unit(SEQUENCE_PARAMETERS, bits)
    }

    /// One slice (§7.3.3): an IDR picture, or one whose macroblocks are all skipped.
    pub fn picture(&self, size: [usize; 2], position: u32, since_key: u32) -> Vec<u8> {
        const ALL_P: u32 = 5;
        const ALL_I: u32 = 7;

        let (mut bits, is_key) = (MsbWriter::default(), since_key == 0);
        let macroblocks = size[0].div_ceil(16) * size[1].div_ceil(16);
        put_unsigned(&mut bits, &[0, if is_key { ALL_I } else { ALL_P }, 0]);
        bits.put(since_key, 4);
        if is_key {
            // Its identifier, no marking, and the usual quantiser.
            put_unsigned(&mut bits, &[position % 2]);
            bits.put(0b001, 3);
            (0..macroblocks).for_each(|_| self.macroblock(&mut bits));
        } else {
            // The usual references, marking and quantiser.
            bits.put(0b0001, 4);
            put_unsigned(&mut bits, &[macroblocks as u32]);
        }
        let unit = nal_unit(if is_key { IDR_SLICE } else { SLICE }, bits);
        [&self.slice_length.u32(unit.len()).to_be_bytes()[4 - self.length_width()..], &unit]
            .concat()
    }

    /// §7.3.5, with the types of Table 7-11.
    fn macroblock(&self, bits: &mut MsbWriter) {
        const DC_PREDICTED: u32 = 3;
        const PCM: u32 = 25;

        match self.samples {
            Some(samples) => {
                put_unsigned(bits, &[PCM]);
                bits.put_aligned(&samples.bytes(384));
            }
            // Then the mode of chroma, no change of the quantiser, and no coefficients.
            None => put_unsigned(bits, &[DC_PREDICTED, 0, 0, 0]),
        }
    }
}

/// §7.3.2.2. Every field is zero, which is a 1 in a variable code and a 0 in a flag.
fn picture_parameters() -> Vec<u8> {
    let mut bits = MsbWriter::default();
    bits.put(0b1100_1110_0011_1000, 16);
    nal_unit(PICTURE_PARAMETERS, bits)
}
