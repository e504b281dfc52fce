//! Vorbis I. Section numbers are those of its specification.
//!
//! Every Huffman tree of a valid set-up is complete, so any bits spell code words, and a packet may
//! end anywhere (§1.3.2). An audio packet therefore needs only its mode and window to be right.

mod codebook;
mod setup;

use quickfuzz_generate::Generate;

use self::setup::Setup;
use super::comments::Comments;
use super::{Packets, push_packet};
use crate::Output;
use crate::parts::{Claim, Fill, Index, LsbWriter, Number, Put, Times};

#[derive(Generate)]
pub(super) struct Vorbis {
    identification: Identification,
    comments: Comments,
    comments_framing: Number<1, 1>,
    setup: Setup,
    /// The first packet gives no samples, so sound needs two.
    #[generate(len = 2.., weight = 12)]
    packets: Vec<Packet>,
}

/// §4.2.2.
#[derive(Generate)]
struct Identification {
    version: Number<0, 0>,
    channels: Channels,
    stated_channels: Claim,
    #[generate(with = |source| *source.pick(&[44_100, 8000, 22_050, 48_000, 96_000]))]
    rate: u32,
    stated_rate: Claim,
    /// The most, the nominal and the least.
    bit_rates: Option<[Number<8000, 500_000>; 3]>,
    /// The powers of two of the short and the long block, in either order.
    #[generate(with = |source| [(); 2].map(|()| 6 + source.count(2.0, 7)))]
    blocks: [usize; 2],
    stated_blocks: [Claim; 2],
    framing: Number<1, 1>,
}

#[derive(Clone, Copy, Generate)]
enum Channels {
    Mono,
    #[generate(weight = 2)]
    Stereo,
    Surround(#[generate(range = 3..=8)] usize),
    #[generate(extreme)]
    Most,
}

/// §4.3.
#[derive(Generate)]
struct Packet {
    mode: Index,
    /// The first channel has a floor, and so a residue. For the others, the bits decide.
    #[generate(chance = 0.85)]
    audible: bool,
    #[generate(with = |source| source.count(60.0, 2000))]
    len: usize,
    bits: Fill,
    #[generate(lie, weight = 2)]
    fault: Option<PacketFault>,
    #[generate(extreme, weight = 0.3)]
    repeated: Option<Times>,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum PacketFault {
    Empty,
    MarkedAsHeader,
    /// The window's shape does not match the blocks beside it.
    WrongWindow,
}

/// The number of bits that `value` needs (§9.2.1).
fn ilog(value: usize) -> u32 {
    usize::BITS - value.leading_zeros()
}

/// Bit fields that may lie.
trait Fields {
    fn flag(&mut self, flag: bool);
    fn claim(&mut self, claim: Claim, actual: usize, bits: u32);
    fn index(&mut self, index: Index, len: usize, bits: u32);
    fn number<const LOW: u32, const HIGH: u32>(&mut self, number: Number<LOW, HIGH>, bits: u32);
}

impl Fields for LsbWriter {
    fn flag(&mut self, flag: bool) {
        self.put(flag.into(), 1);
    }

    fn claim(&mut self, claim: Claim, actual: usize, bits: u32) {
        self.put(claim.of(actual as u64, bits) as u32, bits);
    }

    fn index(&mut self, index: Index, len: usize, bits: u32) {
        self.put(index.of(len, bits.max(1)) as u32, bits);
    }

    fn number<const LOW: u32, const HIGH: u32>(&mut self, number: Number<LOW, HIGH>, bits: u32) {
        self.put(number.value(bits) as u32, bits);
    }
}

impl Vorbis {
    pub fn packets(&self, out: &Output) -> Packets {
        let identification = &self.identification;
        let comments = out.nested(|out| {
            out.put(b"\x03vorbis");
            self.comments.encode(out);
            out.push(self.comments_framing.u8());
        });
        let setup = [&b"\x05vorbis"[..], &self.setup.bytes(identification.channels())].concat();
        let headers = vec![identification.bytes(), comments, setup];
        Packets { headers, audio: self.audio(out), rate: identification.rate }
    }

    fn audio(&self, out: &Output) -> Vec<(Vec<u8>, u64)> {
        let long: Vec<_> = self.packets.iter().map(|it| self.setup.is_long(it.mode)).collect();
        let quarter = |at: usize| 1 << (self.identification.blocks()[usize::from(long[at])] - 2);
        let mut audio = Vec::new();
        for (at, packet) in self.packets.iter().enumerate() {
            let beside = [at.saturating_sub(1), (at + 1).min(long.len() - 1)].map(|at| long[at]);
            let samples = if at == 0 { 0 } else { quarter(at - 1) + quarter(at) };
            push_packet(
                &mut audio,
                (packet.bytes(&self.setup, beside), samples),
                packet.repeated,
                out,
            );
        }
        audio
    }
}

impl Identification {
    fn channels(&self) -> usize {
        match self.channels {
            Channels::Mono => 1,
            Channels::Stereo => 2,
            Channels::Surround(channels) => channels,
            Channels::Most => 255,
        }
    }

    fn blocks(&self) -> [usize; 2] {
        let [one, other] = self.blocks;
        [one.min(other), one.max(other)]
    }

    fn bytes(&self) -> Vec<u8> {
        let mut out = b"\x01vorbis".to_vec();
        out.le32(self.version.u32());
        out.push(self.stated_channels.u8(self.channels()));
        out.le32(self.stated_rate.u32(self.rate as usize));
        self.bit_rates
            .map_or([0; 3], |it| it.map(Number::u32))
            .into_iter()
            .for_each(|it| out.le32(it));
        let [short, long] = [0, 1].map(|at| self.stated_blocks[at].of(self.blocks()[at] as u64, 4));
        out.extend([(long << 4 | short) as u8, self.framing.u8()]);
        out
    }
}

impl Packet {
    /// `beside` says whether the blocks before and after it are long.
    fn bytes(&self, setup: &Setup, beside: [bool; 2]) -> Vec<u8> {
        if self.fault == Some(PacketFault::Empty) {
            return Vec::new();
        }
        let mut out = LsbWriter::default();
        out.flag(self.fault == Some(PacketFault::MarkedAsHeader));
        out.index(self.mode, setup.modes(), ilog(setup.modes() - 1));
        if setup.is_long(self.mode) {
            let is_wrong = self.fault == Some(PacketFault::WrongWindow);
            beside.into_iter().for_each(|is_long| out.flag(is_long != is_wrong));
        }
        setup.start_floor(&mut out, self.mode, self.audible);
        self.bits.bytes(self.len).into_iter().for_each(|byte| out.put(byte.into(), 8));
        out.finish()
    }
}
