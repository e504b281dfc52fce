//! Writes a [`Webp`]: each chunk in its place (§2.7).

use super::{
    Alpha, Animation, Bitstream, CanvasFault, ChunkName, Frame, FrameFault, Layout, Picture,
    UnknownChunk, Webp,
};
use crate::image::icc::Space;
use crate::parts::{Envelope, Part, Put};
use crate::{Encode, Output};

const CHUNK_HEADER: usize = 8;

/// VP8 has 14 bits for a side.
const LONGEST_SIDE: usize = 0x3fff;

fn put_24(out: &mut Output, value: u64) {
    out.put(&value.to_le_bytes()[..3]);
}

impl Encode for Webp {
    fn encode(&self, out: &mut Output) {
        let size = self.extent.fitting(out, 100, LONGEST_SIDE);
        let mut image = 0;
        let chunks = out.nested(|out| image = self.chunks(out, size));
        self.ending.write(out, |out| match self.layout {
            Layout::Bare { has_chunks: true } => out.put(chunks),
            Layout::Bare { .. } => out.put(chunks.get(image + CHUNK_HEADER..).unwrap_or_default()),
            _ => {
                out.put("RIFF");
                out.le32(self.file_size.u32(4 + chunks.len()));
                out.put("WEBP");
                out.put(chunks);
            }
        });
    }
}

impl Webp {
    /// Gives where the image's first chunk begins.
    fn chunks(&self, out: &mut Output, size: [usize; 2]) -> usize {
        let mut starts = vec![0];
        self.canvas(out, size);
        if let Some((icc, envelope)) = &self.icc {
            starts.push(out.len());
            self.chunk(out, "ICCP", *envelope, &|out| icc.encode(out, Space::Rgb));
        }
        let image = out.len();
        match &self.animation {
            Some(animation) => self.animation(out, animation, size, &mut starts),
            None => self.picture(out, &self.picture, size, &mut starts),
        }
        if let Some((exif, envelope)) = &self.exif {
            starts.push(out.len());
            self.chunk(out, "EXIF", *envelope, &|out| exif.encode(out));
        }
        if let Some(([name, value], envelope)) = &self.xmp {
            starts.push(out.len());
            self.chunk(out, "XMP ", *envelope, &|out| {
                write!(out, r#"<x:xmpmeta xmlns:x="adobe:ns:meta/" {name}="{value}"/>"#);
            });
        }
        for chunk in &self.unknown {
            starts.push(out.len());
            self.unknown(out, chunk);
        }
        starts.dedup();
        self.order.rearrange(out, &starts);
        image
    }

    fn chunk(
        &self,
        out: &mut Output,
        name: &str,
        envelope: Envelope,
        encode: &dyn Fn(&mut Output),
    ) {
        envelope.write(out, encode, &|out, body, size| {
            out.put(name);
            out.le32(size.u32(body.len()));
            out.put(body);
            out.put(&[0][..if self.unpadded { 0 } else { body.len() % 2 }]);
        });
    }

    /// The `VP8X` chunk, if there is one.
    fn canvas(&self, out: &mut Output, size: [usize; 2]) {
        let others = self.animation.iter().flat_map(|it| &it.rest).flat_map(|it| &it.1);
        let has_alpha = others.chain([&self.picture]).any(|it| match &it.bitstream {
            Bitstream::Lossy(_, alpha) => alpha.is_some(),
            Bitstream::Lossless(image) => image.uses_alpha,
            Bitstream::LosslessWithAlpha(..) => true,
        });
        let (icc, exif, xmp) = (self.icc.is_some(), self.exif.is_some(), self.xmp.is_some());
        let animated = self.animation.is_some();
        let flags = [icc, has_alpha, exif, xmp, animated, false];
        let mut flags = flags.into_iter().fold(0, |flags, flag| flags << 1 | u8::from(flag));
        let is_simple = !(icc || exif || xmp || animated)
            && self.unknown.is_empty()
            && matches!(self.picture.bitstream, Bitstream::Lossy(_, None) | Bitstream::Lossless(_));
        let (mut size, mut envelope) = (size.map(|side| side as u64 - 1), Envelope::default());
        match &self.layout {
            Layout::Minimal | Layout::Bare { has_chunks: true } if !is_simple => {}
            Layout::Minimal | Layout::Simple | Layout::Bare { .. } => return,
            Layout::Extended => {}
            Layout::Faulty(fault) => match *fault {
                CanvasFault::FlagFlipped(bit) => flags ^= 1 << bit,
                CanvasFault::Width(wrong) => size[0] = wrong.claim().of(size[0], 24),
                CanvasFault::Height(wrong) => size[1] = wrong.claim().of(size[1], 24),
                CanvasFault::Vast(vast) => {
                    size = vast.factors(24).map(|it| it.wrapping_sub(1).into())
                }
                CanvasFault::Chunk(flaw) => envelope = Envelope(Some(flaw)),
            },
        }
        self.chunk(out, "VP8X", envelope, &|out| {
            out.le32(flags.into());
            size.into_iter().for_each(|side| put_24(out, side));
        });
    }

    fn picture(
        &self,
        out: &mut Output,
        picture: &Picture,
        size: [usize; 2],
        starts: &mut Vec<usize>,
    ) {
        if let Bitstream::Lossy(_, Some(alpha)) | Bitstream::LosslessWithAlpha(_, alpha) =
            &picture.bitstream
        {
            starts.push(out.len());
            self.chunk(out, "ALPH", alpha.envelope, &|out| alpha.encode(out, size));
        }
        starts.push(out.len());
        match &picture.bitstream {
            Bitstream::Lossy(frame, _) => {
                self.chunk(out, "VP8 ", picture.envelope, &|out| frame.encode(out, size, true));
            }
            Bitstream::Lossless(image) | Bitstream::LosslessWithAlpha(image, _) => {
                self.chunk(out, "VP8L", picture.envelope, &|out| image.encode(out, size));
            }
        }
    }

    fn animation(
        &self,
        out: &mut Output,
        it: &Animation,
        size: [usize; 2],
        starts: &mut Vec<usize>,
    ) {
        starts.push(out.len());
        self.chunk(out, "ANIM", it.envelope, &|out| {
            out.put(it.background);
            out.le16(it.loops.u16());
        });
        let rest =
            it.rest.iter().map(|(frame, own)| (frame, own.as_ref().unwrap_or(&self.picture)));
        for (frame, picture) in [(&it.first, &self.picture)].into_iter().chain(rest) {
            starts.push(out.len());
            self.frame(out, frame, picture, size);
        }
        if let Some(times) = it.repeats {
            Part::Many(times).write(out, |out| self.frame(out, &it.first, &self.picture, [1, 1]));
        }
    }

    fn frame(&self, out: &mut Output, frame: &Frame, picture: &Picture, canvas: [usize; 2]) {
        let margins = frame.margins.unwrap_or_default();
        let halved = [0, 1].map(|axis| margins[axis] % canvas[axis] / 2);
        let size = [0, 1].map(|axis| {
            let room = canvas[axis] - 2 * halved[axis];
            room - margins[2 + axis] % room
        });
        let mut fields = [halved[0], halved[1], size[0] - 1, size[1] - 1].map(|it| it as u64);
        match frame.fault {
            Some(FrameFault::Field(at, wrong)) => fields[at] = wrong.claim().of(fields[at], 24),
            Some(FrameFault::Vast(vast)) => {
                [fields[2], fields[3]] = vast.factors(24).map(u64::from)
            }
            Some(FrameFault::Nested(_)) | None => {}
        }
        let header = out.nested(|out| {
            fields.into_iter().for_each(|field| put_24(out, field));
            put_24(out, frame.duration.value(24));
            out.push(u8::from(!frame.blends) << 1 | u8::from(frame.disposes));
        });
        self.chunk(out, "ANMF", frame.envelope, &|out| {
            let data = out.nested(|out| {
                self.picture(out, picture, size, &mut Vec::new());
                frame.unknown.iter().for_each(|chunk| self.unknown(out, chunk));
            });
            out.put(&header);
            if let Some(FrameFault::Nested(times)) = frame.fault {
                let level = CHUNK_HEADER + header.len();
                for inside in (0..times.unlimited().fitting(out, level)).rev() {
                    out.put("ANMF");
                    out.le32((header.len() + inside * level + data.len()) as u32);
                    out.put(&header);
                }
            }
            out.put(data);
        });
    }

    fn unknown(&self, out: &mut Output, chunk: &UnknownChunk) {
        let name = match chunk.name {
            ChunkName::Unknown(name) => name.0,
            ChunkName::Known(name) => name.0,
        };
        self.chunk(out, name, chunk.envelope, &|out| out.put(chunk.body.bytes()));
    }
}

impl Alpha {
    fn encode(&self, out: &mut Output, size: [usize; 2]) {
        let reserved = self.reserved.map_or(0, |nth| [0x02, 0x20, 0x40, 0x80][nth]);
        let method = u8::from(self.compressed.is_some());
        out.push(reserved | u8::from(self.levels_reduced) << 4 | self.filter << 2 | method);
        match &self.compressed {
            Some(stream) => stream.encode(out, size),
            None => out.put(self.values.bytes(size[0] * size[1])),
        }
    }
}
