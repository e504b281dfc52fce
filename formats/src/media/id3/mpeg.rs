//! Frames of MPEG audio (ISO/IEC 11172-3 §2.4.1, and 13818-3 for the lower rates).

use quickfuzz_generate::Generate;

use crate::Output;
use crate::parts::{Claim, Fill, Number, Part, Put, Times};

/// Bit rates in kbit/s from index 1: layers I to III of MPEG-1, then layer I and the other two of
/// later versions. The model keeps to the lowest, so that frames are short.
const BIT_RATES: [[usize; 4]; 5] =
    [[32, 64, 96, 128], [32, 48, 56, 64], [32, 40, 48, 56], [32, 48, 56, 64], [8, 16, 24, 32]];

const SAMPLE_RATES: [usize; 3] = [44_100, 48_000, 32_000];

const MONO: u32 = 3;

#[derive(Generate)]
pub(super) struct Audio {
    version: Version,
    #[generate(with = |source| *source.pick(&[3, 3, 2, 1]))]
    layer: usize,
    sample_rate: Number<0, 2>,
    /// Stereo, joint stereo, two channels or one.
    #[generate(range = 0..4)]
    mode: u32,
    /// What the first frame holds in place of sound.
    summary: Option<Summary>,
    #[generate(len = 2..=4)]
    frames: Vec<MpegFrame>,
    #[generate(extreme, weight = 0.5)]
    repeated: Option<Times>,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Version {
    #[generate(weight = 2)]
    One = 3,
    Two = 2,
    TwoAndAHalf = 0,
    #[generate(lie, weight = 0.5)]
    Reserved = 1,
}

#[derive(Generate)]
struct MpegFrame {
    #[generate(range = 1..=4)]
    bit_rate: usize,
    /// Zero is the free format, and fifteen is forbidden.
    stated_bit_rate: Claim,
    stated_layer: Claim,
    padded: bool,
    /// The extension of the mode, copyright and original.
    #[generate(range = 0..16)]
    flags: u32,
    /// Without data it is silent. Layer III keeps its side information zero, which any data fits.
    data: Option<Fill>,
    #[generate(lie)]
    wild_side_information: bool,
}

#[derive(Generate)]
enum Summary {
    #[generate(weight = 2)]
    Xing {
        /// It is named `Info` when the bit rate is constant.
        constant: bool,
        /// Which of the frame count, the length, the seek table and the quality are there.
        #[generate(with = |source| *source.pick(&[3, 15, 11, 1, 2, 0]))]
        fields: u32,
        frames: Claim,
        bytes: Claim,
        /// The fields of LAME: gain, delay, padding and so on.
        lame: Option<Fill>,
    },
    Vbri {
        frames: Claim,
        bytes: Claim,
        entries: Claim,
        entry_size: Number<1, 4>,
    },
}

impl Audio {
    pub fn encode(&self, out: &mut Output) {
        let sound = out.nested(|out| {
            self.frames.iter().for_each(|frame| out.put(self.frame(frame)));
        });
        if let Some(summary) = &self.summary {
            let mut frame = self.frame(&self.frames[0]);
            let (at, fields) = summary.bytes(self, frame.len() + sound.len());
            frame[4..].fill(0);
            frame.iter_mut().skip(at).zip(fields).for_each(|(byte, field)| *byte = field);
            out.put(frame);
        }
        self.repeated.map_or(Part::Once, Part::Many).write(out, |out| out.put(sound));
    }

    fn frame(&self, frame: &MpegFrame) -> Vec<u8> {
        /// The sync word, and the bit that says that there is no CRC.
        const FIXED: u32 = 0xffe1_0000;

        let header = FIXED
            | (self.version as u32) << 19
            | (frame.stated_layer.of(4 - self.layer as u64, 2) as u32) << 17
            | (frame.stated_bit_rate.of(frame.bit_rate as u64, 4) as u32) << 12
            | (self.sample_rate.value(2) as u32) << 10
            | u32::from(frame.padded) << 9
            | self.mode << 6
            | frame.flags << 2;
        let mut bytes = frame.data.unwrap_or(Fill::Solid(0)).bytes(self.frame_len(frame));
        bytes[..4].copy_from_slice(&header.to_be_bytes());
        if self.layer == 3 && !frame.wild_side_information {
            bytes.iter_mut().take(self.side_information_end()).skip(4).for_each(|byte| *byte = 0);
        }
        bytes
    }

    fn frame_len(&self, frame: &MpegFrame) -> usize {
        let (halvings, table) = match self.version {
            Version::One | Version::Reserved => (0, self.layer - 1),
            Version::Two => (1, 2 + self.layer.min(2)),
            Version::TwoAndAHalf => (2, 2 + self.layer.min(2)),
        };
        let (samples, slot) = match self.layer {
            1 => (384, 4),
            3 if halvings > 0 => (576, 1),
            _ => (1152, 1),
        };
        let rate = SAMPLE_RATES[self.sample_rate.usual() as usize] >> halvings;
        let slots = samples / 8 / slot * 1000 * BIT_RATES[table][frame.bit_rate - 1] / rate;
        slot * (slots + usize::from(frame.padded))
    }

    fn side_information_end(&self) -> usize {
        4 + match (self.version == Version::One, self.mode == MONO) {
            (true, false) => 32,
            (true, true) | (false, false) => 17,
            (false, true) => 9,
        }
    }
}

impl Summary {
    /// Where in its frame it starts, and its bytes, of which the frame takes what fits.
    fn bytes(&self, audio: &Audio, total: usize) -> (usize, Vec<u8>) {
        let mut out = Vec::new();
        match self {
            Self::Xing { constant, fields, frames, bytes, lame } => {
                out.extend(if *constant { b"Info" } else { b"Xing" });
                out.be32(*fields);
                let [frames, bytes, quality] =
                    [frames.u32(audio.frames.len()), bytes.u32(total), 50].map(u32::to_be_bytes);
                let table: Vec<u8> = (0..200).step_by(2).collect();
                let all = [&frames[..], &bytes, &table, &quality].into_iter().enumerate();
                out.extend(
                    all.filter(|(bit, _)| fields >> bit & 1 == 1).flat_map(|(_, field)| field),
                );
                if let Some(lame) = lame {
                    out.extend([&b"LAME3.100"[..], &lame.bytes(27)].concat());
                }
                (audio.side_information_end(), out)
            }
            Self::Vbri { frames, bytes, entries, entry_size } => {
                out.extend(b"VBRI\0\x01\0\0\0\x32");
                out.be32(bytes.u32(total));
                out.be32(frames.u32(audio.frames.len()));
                [entries.u16(2), 1, entry_size.u16(), 1].into_iter().for_each(|it| out.be16(it));
                (36, out)
            }
        }
    }
}
