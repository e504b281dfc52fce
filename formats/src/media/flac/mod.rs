//! FLAC. Sections are those of RFC 9639.

mod crc;
mod cuesheet;
mod frame;
mod metadata;
mod residual;
mod sound;
mod subframe;
pub(super) mod tree;

use quickfuzz_generate::Generate;

use self::cuesheet::Cuesheet;
use self::metadata::{Block, OtherBlock, Picture, SeekTable, StreamInfo};
pub(super) use self::sound::Sound;
use super::ogg::comments::Comments;
use crate::parts::{Blob, Claim, Ending, Envelope, Order, Part, Word};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format =
    Format::new::<Flac>("flac", "FLAC sound").with_family("media").with_density(8);

const SIGNATURE: &[u8] = b"fLaC";

/// The bit of a metadata block's first byte which says that frames follow it (§8.1).
const LAST: u8 = 0x80;

/// §6.
#[derive(Generate)]
pub(crate) struct Flac {
    #[generate(chance = 0.04)]
    id3v2: Option<Id3v2>,
    /// Bytes that a reader must skip to find the signature.
    #[generate(lie)]
    junk: Option<Blob>,
    signature: Part,
    stream_info: (StreamInfo, Envelope),
    #[generate(chance = 0.4)]
    seek_table: Option<(SeekTable, Envelope)>,
    #[generate(chance = 0.4)]
    comments: Option<(Comments, Envelope)>,
    #[generate(chance = 0.2)]
    cuesheet: Option<(Cuesheet, Envelope)>,
    #[generate(chance = 0.15)]
    picture: Option<(Picture, Envelope)>,
    #[generate(mean = 0.7)]
    others: Vec<(OtherBlock, Envelope)>,
    order: Order,
    last_block: LastBlock,
    /// A stream that was joined after its start has only frames (§7).
    #[generate(exotic, weight = 2)]
    bare_frames: bool,
    sound: Sound,
    /// An ID3v1 tag with this title.
    #[generate(lie, weight = 0.5)]
    id3v1: Option<Word>,
    ending: Ending,
}

/// No part of the format, but common enough for readers to skip it.
#[derive(Generate)]
struct Id3v2 {
    title: Word,
    size: Claim,
}

/// Which metadata block says that it is the last.
#[derive(Generate)]
enum LastBlock {
    Last,
    #[generate(lie, weight = 0.5)]
    First,
    #[generate(lie, weight = 0.5)]
    None,
}

impl Encode for Flac {
    fn encode(&self, out: &mut Output) {
        let stream = self.sound.code(out, 32);
        self.ending.write(out, |out| {
            self.id3v2.iter().for_each(|tag| tag.encode(out));
            self.junk.iter().for_each(|junk| out.put(junk.bytes()));
            if !self.bare_frames {
                self.signature.write(out, |out| out.put(SIGNATURE));
                // The frames have taken their share of the budget.
                let mut blocks = Output::new(out.room().saturating_sub(stream.bytes.len()));
                self.metadata(&mut blocks, &stream);
                out.put(&*blocks);
            }
            out.put(&stream.bytes);
            self.id3v1.iter().for_each(|title| write!(out, "TAG{title:\0<125}"));
        });
    }
}

impl Flac {
    fn metadata(&self, out: &mut Output, stream: &sound::Stream) {
        fn erased((block, envelope): &(impl Block, Envelope)) -> (&dyn Block, Envelope) {
            (block, *envelope)
        }

        let mut blocks = vec![erased(&self.stream_info)];
        blocks.extend(self.seek_table.iter().map(erased));
        blocks.extend(self.comments.iter().map(erased));
        blocks.extend(self.cuesheet.iter().map(erased));
        blocks.extend(self.picture.iter().map(erased));
        blocks.extend(self.others.iter().map(erased));
        self.order.apply(&mut blocks);

        let mut last = None;
        for (block, envelope) in blocks {
            let (start, len) = (out.len(), std::cell::Cell::new(0));
            envelope.write(out, &|out| block.encode(out, stream), &|out, body, length| {
                out.push(block.kind());
                out.put(&length.u32(body.len()).to_be_bytes()[1..]);
                out.put(body);
                len.set(4 + body.len());
            });
            if out.len() > start {
                last = Some(out.len() - len.get());
            }
        }
        match (&self.last_block, last) {
            (LastBlock::Last, Some(last)) => out[last] |= LAST,
            (LastBlock::First, Some(_)) => out[0] |= LAST,
            _ => {}
        }
    }
}

impl Id3v2 {
    fn encode(&self, out: &mut Output) {
        let size = self.size.of(11 + self.title.len() as u64, 28);
        out.put("ID3\x03\0\0");
        out.put([21, 14, 7, 0].map(|shift| (size >> shift) as u8 & 0x7f));
        out.put("TIT2\0\0\0");
        out.put([1 + self.title.len() as u8, 0, 0, 0]);
        out.put(&self.title);
    }
}
