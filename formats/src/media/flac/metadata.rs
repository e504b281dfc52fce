//! Metadata blocks (§8).

use quickfuzz_generate::Generate;

use super::sound::Stream;
use crate::Output;
use crate::media::artwork::Artwork;
use crate::media::ogg::comments::Comments;
use crate::parts::{
    Blob, Boundary, Checksum, Claim, Number, Order, Put, Times, Unicode, Vast, Word, Wrong, words,
};

pub(super) trait Block {
    /// Table 2.
    fn kind(&self) -> u8;
    fn encode(&self, out: &mut Output, stream: &Stream);
}

/// §8.2.
#[derive(Generate)]
pub(super) struct StreamInfo {
    #[generate(chance = 0.7)]
    knows_frame_sizes: bool,
    #[generate(chance = 0.85)]
    knows_samples: bool,
    #[generate(chance = 0.85)]
    md5: Option<Checksum>,
    #[generate(lie, weight = 8)]
    fault: Option<InfoFault>,
}

#[derive(Generate)]
enum InfoFault {
    MinimumBlockSize(Wrong),
    MaximumBlockSize(Wrong),
    /// Both, so that the stream still seems to have blocks of one size.
    BlockSizes(Wrong),
    MinimumFrameSize(Wrong),
    MaximumFrameSize(Wrong),
    Rate(Wrong),
    Channels(Wrong),
    Depth(Wrong),
    #[generate(weight = 2)]
    Samples(Wrong),
    /// Every size, and the channels and the depth, are the largest that their fields can hold.
    Vast,
}

/// §8.5.
#[derive(Generate)]
pub(super) struct SeekTable {
    /// There is a point for one in so many frames.
    #[generate(range = 1..=3)]
    spacing: usize,
    #[generate(chance = 0.3, range = 1..=3)]
    placeholders: Option<usize>,
    #[generate(extreme, weight = 0.2)]
    countless: Option<Times>,
    order: Order,
    /// The point is taken modulo their number.
    #[generate(lie, weight = 5)]
    fault: Option<(u8, PointField, Wrong)>,
}

#[derive(Clone, Copy, Generate)]
enum PointField {
    Sample,
    Offset,
    Samples,
}

/// §8.8.
#[derive(Generate)]
pub(super) struct Picture {
    /// Types 1 and 2 are icons, which have rules of their own.
    kind: Number<3, 20>,
    description: Unicode,
    artwork: Artwork,
    /// The data is the address of a picture with this name.
    #[generate(chance = 0.1)]
    link: Option<Word>,
    /// Of the media type, the description and the data.
    lengths: [Claim; 3],
    colours: Claim,
    #[generate(lie)]
    vast: Option<Vast>,
}

#[derive(Generate)]
pub(super) enum OtherBlock {
    /// §8.3.
    Padding(#[generate(range = 0..=64)] usize),
    /// §8.4.
    Application(ApplicationId, #[generate(chance = 0.8)] Option<Blob>),
    /// Readers must skip the types that they do not know.
    Reserved(#[generate(range = 7..=126)] u8, #[generate(chance = 0.8)] Option<Blob>),
    #[generate(extreme, weight = 0.1)]
    EndlessPadding(Times),
    /// With its flag, this type looks like the start of a frame.
    #[generate(lie, weight = 0.5)]
    Forbidden(Blob),
    /// One of the known types, with a body of no meaning.
    #[generate(lie, weight = 2)]
    Garbled(#[generate(range = 0..=6)] u8, Blob),
}

words! {
    /// From the registry of §12.2. The first three keep the chunks of the file that was compressed.
    pub(super) ApplicationId = "riff|aiff|w64 |ATCH|CUES|Fica|imag|peem|SONY|xmcd" by '|';
}

impl Stream {
    /// The body of a streaminfo block that tells all, and no lies.
    pub fn info(&self, out: &mut Output) {
        let (knows_frame_sizes, knows_samples, md5) = (true, true, Some(Checksum::True));
        StreamInfo { knows_frame_sizes, knows_samples, md5, fault: None }.encode(out, self);
    }
}

impl Block for StreamInfo {
    fn kind(&self) -> u8 {
        0
    }

    fn encode(&self, out: &mut Output, stream: &Stream) {
        const WIDTHS: [u32; 8] = [16, 16, 24, 24, 20, 3, 5, 36];

        let sizes = stream.frames.iter().map(|it| it.bytes.len() as u64);
        let sizes = sizes.filter(|_| self.knows_frame_sizes);
        let mut fields = [
            stream.block_sizes[0] as u64,
            stream.block_sizes[1] as u64,
            sizes.clone().min().unwrap_or(0),
            sizes.max().unwrap_or(0),
            stream.shape.rate.into(),
            stream.shape.channels as u64 - 1,
            u64::from(stream.shape.depth) - 1,
            if self.knows_samples { stream.samples() } else { 0 },
        ];
        if let Some(fault) = &self.fault {
            let (wrong, claim) = fault.fields();
            wrong.iter().for_each(|&at| fields[at] = claim.of(fields[at], WIDTHS[at]));
        }
        let pack = |bits: u128, at: usize| bits << WIDTHS[at] | u128::from(fields[at]);
        out.put(&(0..4).fold(0, pack).to_be_bytes()[6..]);
        out.put(&(4..8).fold(0, pack).to_be_bytes()[8..]);
        let mut md5 = self.md5.and(stream.md5).unwrap_or_default();
        md5[0] = self.md5.unwrap_or(Checksum::True).of(md5[0].into()) as u8;
        out.put(md5);
    }
}

impl InfoFault {
    /// The positions of the fields that are wrong, and how.
    fn fields(&self) -> (&[usize], Claim) {
        match self {
            Self::MinimumBlockSize(wrong) => (&[0], wrong.claim()),
            Self::MaximumBlockSize(wrong) => (&[1], wrong.claim()),
            Self::BlockSizes(wrong) => (&[0, 1], wrong.claim()),
            Self::MinimumFrameSize(wrong) => (&[2], wrong.claim()),
            Self::MaximumFrameSize(wrong) => (&[3], wrong.claim()),
            Self::Rate(wrong) => (&[4], wrong.claim()),
            Self::Channels(wrong) => (&[5], wrong.claim()),
            Self::Depth(wrong) => (&[6], wrong.claim()),
            Self::Samples(wrong) => (&[7], wrong.claim()),
            Self::Vast => (&[0, 1, 2, 3, 5, 6, 7], Claim::Boundary(Boundary::AllOnes)),
        }
    }
}

impl Block for SeekTable {
    fn kind(&self) -> u8 {
        3
    }

    fn encode(&self, out: &mut Output, stream: &Stream) {
        const PLACEHOLDER: [u64; 3] = [u64::MAX, 0, 0];

        let frames = stream.frames.iter().step_by(self.spacing).take(out.room() / 36);
        let mut points: Vec<_> =
            frames.map(|it| [it.sample, it.bytes.start as u64, it.samples as u64]).collect();
        let countless = self.countless.map_or(0, |times| times.fitting(out, 36));
        points.resize(points.len() + self.placeholders.unwrap_or(0) + countless, PLACEHOLDER);
        if let (Some((point, field, wrong)), len @ 1..) = (self.fault, points.len()) {
            let value = &mut points[usize::from(point) % len][field as usize];
            *value = wrong.claim().of(*value, [64, 64, 16][field as usize]);
        }
        self.order.apply(&mut points);
        for [sample, offset, samples] in points {
            out.be64(sample);
            out.be64(offset);
            out.be16(samples as u16);
        }
    }
}

/// §8.6.
impl Block for Comments {
    fn kind(&self) -> u8 {
        4
    }

    fn encode(&self, out: &mut Output, _: &Stream) {
        self.encode(out);
    }
}

impl Block for Picture {
    fn kind(&self) -> u8 {
        6
    }

    fn encode(&self, out: &mut Output, _: &Stream) {
        let (media_type, data) = match &self.link {
            Some(name) => ("-->", format!("http://pictures.invalid/{name}").into_bytes()),
            None => (self.artwork.media_type(), self.artwork.bytes(out)),
        };
        let measured = |out: &mut Output, length: Claim, bytes: &[u8]| {
            out.be32(length.u32(bytes.len()));
            out.put(bytes);
        };
        let [width, height, components] = self.artwork.shape();
        let [width, height] = self.vast.map_or([width, height], |vast| vast.factors(32));
        out.be32(self.kind.u32());
        measured(out, self.lengths[0], media_type.as_bytes());
        measured(out, self.lengths[1], self.description.as_bytes());
        out.put(
            [width, height, 8 * components, self.colours.u32(0)].map(u32::to_be_bytes).concat(),
        );
        measured(out, self.lengths[2], &data);
    }
}

impl Block for OtherBlock {
    fn kind(&self) -> u8 {
        match self {
            Self::Padding(_) | Self::EndlessPadding(_) => 1,
            Self::Application(..) => 2,
            Self::Reserved(kind, _) | Self::Garbled(kind, _) => *kind,
            Self::Forbidden(_) => 127,
        }
    }

    fn encode(&self, out: &mut Output, _: &Stream) {
        match self {
            Self::Padding(len) => out.resize(*len, 0),
            Self::EndlessPadding(times) => {
                let len = times.fitting(out, 1);
                out.resize(len, 0);
            }
            Self::Application(id, data) => {
                out.put(id.0);
                data.iter().for_each(|data| out.put(data.bytes()));
            }
            Self::Reserved(_, data) => data.iter().for_each(|data| out.put(data.bytes())),
            Self::Forbidden(data) | Self::Garbled(_, data) => out.put(data.bytes()),
        }
    }
}
