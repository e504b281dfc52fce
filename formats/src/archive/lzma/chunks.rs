//! LZMA2: chunks that are stored or packed, and may each reset some of the decoder.

use quickfuzz_generate::Generate;

use super::encoder::Encoder;
use super::{DictionarySize, Packets, Properties, RangeCoding, opcodes};
use crate::Output;
use crate::archive::lz::PIECE;
use crate::parts::{Blob, Claim, Part, Put, Seed};

const END: u8 = 0;

#[derive(Generate)]
pub(in crate::archive) struct Chunks {
    #[generate(len = 0..=4)]
    chunks: Vec<Chunk>,
    end: Part,
}

#[derive(Generate)]
struct Chunk {
    kind: ChunkKind,
    /// It is raised to what the chunks before this one call for.
    reset: Reset,
    /// It is not raised.
    #[generate(lie)]
    ignores_needs: bool,
    unpacked: Claim,
}

#[derive(Generate)]
enum ChunkKind {
    Stored(Blob),
    #[generate(weight = 0.5)]
    StoredOpcodes(#[generate(range = 1..=400)] usize, Seed),
    #[generate(weight = 3)]
    Packed {
        properties: Properties,
        packets: Packets,
        range: RangeCoding,
        packed: Claim,
    },
    #[generate(lie, weight = 0.5)]
    Reserved(#[generate(range = 3..0x80)] u8),
}

/// Each resets what those before it do.
#[derive(Clone, Copy, Generate, PartialEq, Eq, PartialOrd, Ord)]
enum Reset {
    #[generate(weight = 2)]
    Nothing,
    State,
    Properties,
    Dictionary,
}

impl Chunks {
    /// Appends the stream, and returns its data.
    pub fn encode(&self, out: &mut Output, dictionary: DictionarySize) -> Vec<u8> {
        let mut encoder = Encoder::new(Properties::Usual, dictionary.reach());
        let mut needed = Reset::Dictionary;
        for chunk in &self.chunks {
            needed = chunk.encode(out, &mut encoder, needed);
        }
        self.end.write(out, |out| out.push(END));
        encoder.data
    }
}

impl Chunk {
    /// Returns the reset that the next packed chunk needs.
    fn encode(&self, out: &mut Output, encoder: &mut Encoder, needed: Reset) -> Reset {
        let reset = if self.ignores_needs { self.reset } else { self.reset.max(needed) };
        if reset == Reset::Dictionary {
            encoder.reset_dictionary();
        }
        let stored = match &self.kind {
            ChunkKind::Stored(blob) => blob.fill.bytes(blob.len + 1),
            ChunkKind::StoredOpcodes(len, seed) => opcodes(*len, *seed),
            ChunkKind::Reserved(control) => {
                out.push(*control);
                return needed;
            }
            ChunkKind::Packed { properties, packets, range, packed } => {
                if reset >= Reset::State {
                    encoder.reset_state((reset >= Reset::Properties).then_some(*properties));
                }
                let start = encoder.data.len();
                packets.encode(encoder, out);
                if encoder.data.len() == start {
                    encoder.literal(0);
                }
                let bytes = out.nested(|out| range.write(out, encoder.flush()));
                let unpacked = self.unpacked.of((encoder.data.len() - start - 1) as u64, 21);
                let sizes = (unpacked as u32, packed.u16(bytes.len().saturating_sub(1)));
                put_packed(out, reset, sizes, *properties, &bytes);
                return Reset::Nothing;
            }
        };
        out.push(if reset == Reset::Dictionary { 1 } else { 2 });
        out.be16(self.unpacked.u16(stored.len() - 1));
        out.put(&stored);
        encoder.data.extend(stored);
        if reset == Reset::Dictionary { Reset::Properties } else { needed }
    }
}

/// Appends `data` as a stream.
pub(in crate::archive) fn compress_chunks(
    out: &mut Output,
    data: &[u8],
    properties: Properties,
    dictionary: DictionarySize,
) {
    let mut encoder = Encoder::new(properties, dictionary.reach());
    let mut reset = Reset::Dictionary;
    for piece in data.chunks(PIECE) {
        encoder.compress(piece);
        let bytes = encoder.flush();
        put_packed(
            out,
            reset,
            (piece.len() as u32 - 1, bytes.len() as u16 - 1),
            properties,
            &bytes,
        );
        reset = Reset::Nothing;
    }
    out.push(END);
}

/// The two sizes are each less one.
fn put_packed(
    out: &mut Output,
    reset: Reset,
    (unpacked, packed): (u32, u16),
    properties: Properties,
    bytes: &[u8],
) {
    out.push(0x80 | (reset as u8) << 5 | (unpacked >> 16) as u8);
    out.be16(unpacked as u16);
    out.be16(packed);
    out.extend((reset >= Reset::Properties).then_some(properties.byte()));
    out.put(bytes);
}
