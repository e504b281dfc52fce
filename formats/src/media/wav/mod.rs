//! WAVE sound, after Microsoft's Multimedia Programming Interface and Data Specifications 1.0, RFC
//! 2361 for the codecs, and EBU Tech 3306 for RF64.

mod codec;
mod metadata;
mod riff;

use quickfuzz_generate::Generate;

use self::codec::Fmt;
use self::metadata::Metadata;
use self::riff::{Chunk, Writer};
use crate::parts::{Claim, Ending, Fill, Length, Order, Put};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format =
    Format::new::<Wav>("wav", "WAVE sound").with_family("media").with_aliases(&["wave"]);

#[derive(Generate)]
pub(crate) struct Wav {
    container: Container,
    size: Claim,
    #[generate(chance = 0.15)]
    leading: Option<Chunk<Metadata>>,
    fmt: Chunk<Fmt>,
    /// The number of frames.
    fact: Option<Chunk<Claim>>,
    before: Vec<Chunk<Metadata>>,
    data: Chunk<Data>,
    after: Vec<Chunk<Metadata>>,
    order: Order,
    ending: Ending,
}

#[derive(Generate)]
enum Container {
    #[generate(weight = 8)]
    Riff,
    /// Big-endian.
    Rifx,
    #[generate(weight = 2)]
    Rf64(Chunk<Ds64>),
    /// RF64 under the name that ITU-R BS.2088 gives it.
    #[generate(exotic, weight = 0.5)]
    Bw64(Chunk<Ds64>),
    /// As a recorder leaves it that never came back to fill in the sizes.
    #[generate(lie, weight = 2)]
    Unfinished { all_ones: bool },
}

/// The sizes in 64 bits.
#[derive(Generate)]
struct Ds64 {
    file: Claim,
    data: Claim,
    frames: Claim,
    table_length: Claim,
}

#[derive(Generate)]
struct Data {
    len: Length,
    samples: Fill,
    layout: Layout,
}

#[derive(Clone, Copy, Generate)]
enum Layout {
    Whole,
    #[generate(exotic, weight = 0.5)]
    Empty,
    /// A `wavl` list, with silence after the samples.
    #[generate(exotic, weight = 0.5)]
    WithSilence(u32),
    #[generate(lie)]
    LastBlockCut,
}

/// What the metadata refers to.
#[derive(Clone, Copy)]
struct Sound {
    channels: usize,
    frames: usize,
}

impl Encode for Wav {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let (samples, sound) = self.samples();
            let mut chunks = self.chunks(out, &samples, sound);
            self.order.apply(&mut chunks);
            let chunks = chunks.concat();

            let mut writer = self.writer(out);
            writer.put(match self.container {
                Container::Riff | Container::Unfinished { .. } => "RIFF",
                Container::Rifx => "RIFX",
                Container::Rf64(_) => "RF64",
                Container::Bw64(_) => "BW64",
            });
            writer.longs([self.container.placeholder().unwrap_or(self.size.u32(4 + chunks.len()))]);
            writer.put("WAVE");
            if let Container::Rf64(sizes) | Container::Bw64(sizes) = &self.container {
                sizes.write(&mut writer, "ds64", |out, sizes| {
                    out.le64(sizes.file.u64(40 + chunks.len()));
                    out.le64(sizes.data.u64(samples.len()));
                    out.le64(sizes.frames.u64(sound.frames));
                    out.le32(sizes.table_length.u32(0));
                });
            }
            out.put(chunks);
        });
    }
}

impl Container {
    /// What stands for the sizes of the file and of its samples.
    fn placeholder(&self) -> Option<u32> {
        match self {
            Self::Riff | Self::Rifx => None,
            Self::Unfinished { all_ones: false } => Some(0),
            Self::Unfinished { all_ones: true } | Self::Rf64(_) | Self::Bw64(_) => Some(u32::MAX),
        }
    }
}

impl Wav {
    fn writer<'a>(&self, out: &'a mut Output) -> Writer<'a> {
        Writer { out, big_endian: matches!(self.container, Container::Rifx) }
    }

    fn samples(&self) -> (Vec<u8>, Sound) {
        let (fmt, Data { len: Length(len), samples, layout }) = (&self.fmt.body, &self.data.body);
        let block = fmt.block();
        let blocks = if let Layout::Empty = layout { 0 } else { 1 + 4 * len / block.bytes };
        let mut bytes = fmt.samples(*samples, blocks);
        if let Layout::LastBlockCut = layout {
            bytes.truncate(bytes.len() - block.bytes.div_ceil(2));
        }
        (bytes, Sound { channels: fmt.channels(), frames: blocks * block.frames })
    }

    fn chunks(&self, out: &Output, samples: &[u8], sound: Sound) -> Vec<Vec<u8>> {
        let chunk =
            |write: &dyn Fn(&mut Writer<'_>)| out.nested(|out| write(&mut self.writer(out)));
        let metadata = |it: &Chunk<Metadata>| {
            chunk(&|out| it.write(out, it.body.id(), |out, body| body.encode(out, sound)))
        };
        let mut chunks: Vec<_> = self.leading.iter().map(metadata).collect();
        chunks.push(chunk(&|out| self.fmt.write(out, "fmt ", |out, fmt| fmt.encode(out))));
        chunks.extend(self.fact.iter().map(|fact| {
            chunk(&|out| {
                fact.write(out, "fact", |out, frames| out.longs([frames.u32(sound.frames)]))
            })
        }));
        chunks.extend(self.before.iter().map(metadata));
        chunks.push(chunk(&|out| self.data(out, samples)));
        chunks.extend(self.after.iter().map(metadata));
        chunks
    }

    fn data(&self, out: &mut Writer<'_>, samples: &[u8]) {
        if let Layout::WithSilence(frames) = self.data.body.layout {
            return self.data.write(out, "LIST", |out, _| {
                out.put("wavl");
                out.chunk("data", |out| out.put(samples));
                out.chunk("slnt", |out| out.longs([frames]));
            });
        }
        self.data.write(out, "data", |out, _| out.put(samples));
        if let (Some(size), Some(field)) = (self.container.placeholder(), out.get_mut(4..8)) {
            field.copy_from_slice(&size.to_le_bytes());
        }
    }
}
