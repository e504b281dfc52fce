//! Writes a [`Jpeg`]: its application segments, and its frames.

use quickfuzz_generate::Generate;

use super::coding::Coding;
use super::frame::{Component, Frame};
use super::huffman_tables::HuffmanTables;
use super::segment::{Framing, MAX_BODY, Segments, marker};
use super::{Colour, Hierarchy, Identifiers, Jpeg, Sampling, Size};
use crate::image::icc::Space;
use crate::parts::Seed;
use crate::{Encode, Output};

impl Jpeg {
    /// In pixels, whatever the header claims.
    pub(crate) fn width(&self) -> u32 {
        self.size.pixels()[0] as u32
    }

    /// In pixels, whatever the header claims.
    pub(crate) fn height(&self) -> u32 {
        self.size.pixels()[1] as u32
    }

    /// One, three or four, unless the colours are exotic.
    pub(crate) fn components(&self) -> u8 {
        match self.colour {
            Colour::Grey => 1,
            Colour::YCbCr | Colour::Rgb => 3,
            Colour::Cmyk | Colour::Ycck => 4,
            Colour::Other(count) => count,
            Colour::Most => u8::MAX,
        }
    }

    fn frame(&self) -> Frame {
        let component = |index: u8| Component {
            identifier: match (&self.identifiers, self.colour) {
                (Identifiers::Usual, Colour::Rgb) => b"RGB"[usize::from(index)],
                (Identifiers::Usual, Colour::Cmyk) => b"CMYK"[usize::from(index)],
                (Identifiers::Usual, _) => index + 1,
                (Identifiers::FromZero, _) => index,
                (Identifiers::From(first), _) => first.wrapping_add(index),
                (Identifiers::Same(identifier), _) => *identifier,
            },
            factors: self.sampling.factors(index.into()),
        };
        // With a great many components, a small picture is work enough.
        let longest = if self.components() > 4 { 8 } else { usize::MAX };
        Frame {
            size: self.size.pixels().map(|side| side.min(longest)),
            components: (0..self.components()).map(component).collect(),
        }
    }

    fn add_metadata(&self, segments: &mut Segments) {
        let (space, transform) = match self.colour {
            Colour::Grey => (Space::Grey, 0),
            Colour::YCbCr => (Space::Rgb, 1),
            Colour::Rgb | Colour::Other(_) | Colour::Most => (Space::Rgb, 0),
            Colour::Cmyk => (Space::Cmyk, 0),
            Colour::Ycck => (Space::Cmyk, 2),
        };
        if let (Some((jfif, framing)), Colour::Grey | Colour::YCbCr) = (&self.jfif, self.colour) {
            jfif.add_to(segments, framing);
        }
        if let Some((exif, framing)) = self.exif.as_deref() {
            segments.add(marker::APP0 + 1, framing, &|out| {
                let mut body = Output::new(out.room().min(MAX_BODY));
                body.put("Exif\0\0");
                exif.encode(&mut body);
                out.put(&*body);
            });
        }
        if let Some(icc) = &self.icc {
            icc.add_to(segments, space);
        }
        if let Some((adobe, framing)) = &self.adobe {
            segments.add(marker::APP0 + 14, framing, &|out| adobe.encode(out, transform));
        }
        self.before.iter().for_each(|(extra, framing)| extra.add_to(segments, framing));
    }
}

impl Encode for Jpeg {
    fn encode(&self, out: &mut Output) {
        let (mut segments, frame) = (Segments::new(out), self.frame());
        self.add_metadata(&mut segments);
        self.coding.add_quantisation(&mut segments);
        match &self.hierarchy {
            Some(hierarchy) => hierarchy.add_to(&mut segments, &self.coding, &frame),
            None => self.coding.add_frame(&mut segments, &frame, false),
        }
        self.after.iter().for_each(|(extra, framing)| extra.add_to(&mut segments, framing));
        self.ending.write(out, |out| segments.finish(out, self.order, [self.start, self.end]));
    }
}

impl Size {
    fn pixels(&self) -> [usize; 2] {
        match *self {
            Self::Tiny(size) | Self::Small(size) | Self::Large(size) => size,
            Self::Line { exponent, upright: true } => [1, (1 << exponent) + 1],
            Self::Line { exponent, upright: false } => [(1 << exponent) + 1, 1],
        }
    }
}

impl Sampling {
    fn factors(&self, component: usize) -> [usize; 2] {
        match self {
            Self::Subsampled(factors) if component.is_multiple_of(3) => *factors,
            Self::Full | Self::Subsampled(_) => [1, 1],
            // The factors along an axis are of 1 and 3, or of 1, 2 and 4, as the first one says.
            Self::Whole(all) => {
                [0, 1].map(|axis| match (all[axis], all[component % 4 * 2 + axis]) {
                    (3, 3) => 3,
                    (3, _) | (_, 3) => 1,
                    (_, factor) => factor,
                })
            }
            Self::Fractional(all) => [0, 1].map(|axis| all[component % 4 * 2 + axis]),
        }
    }
}

impl Hierarchy {
    fn add_to(&self, segments: &mut Segments, coding: &Coding, frame: &Frame) {
        segments.add(marker::DHP, &Framing::Proper, &|out| coding.frame_header(out, frame));
        let [across, down] = self.expanded.map(u8::from);
        let size = [frame.size[0].div_ceil(1 << across), frame.size[1].div_ceil(1 << down)];
        coding.add_frame(segments, &Frame { size, components: frame.components.clone() }, false);
        if self.expanded.contains(&true) {
            segments.add(marker::EXP, &Framing::Proper, &|out| out.push(across << 4 | down));
        }
        coding.add_frame(segments, frame, true);
    }
}

/// A baseline picture without metadata, so that it can be a part of metadata.
#[derive(Generate)]
pub(crate) struct Thumbnail(#[generate(range = 1..=8)] [usize; 2], Seed);

impl Encode for Thumbnail {
    fn encode(&self, out: &mut Output) {
        baseline(out, self.0, self.1);
    }
}

/// Appends a picture that every decoder takes, as a frame of Motion JPEG must be.
pub(crate) fn baseline(out: &mut Output, size: [usize; 2], seed: Seed) {
    Coding::baseline(HuffmanTables::FITTED, seed).stream(out, &Frame::new(size, 3, [2, 1]), true);
}
