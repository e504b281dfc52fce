//! The frames of a video track.

use quickfuzz_generate::Generate;

use super::avc::Avc;
use super::{Codec, Coded, Kind, Sample};
use crate::image::jpeg;
use crate::image::png::Png;
use crate::image::vp8::Vp8Frame;
use crate::parts::{Fill, Seed, Vast};
use crate::{Encode, Output};

/// A timescale, and the duration of a frame in it.
const RATES: [(u32, u32); 6] =
    [(25, 1), (30_000, 1001), (600, 25), (90_000, 3000), (1000, 100), (1, 1)];

#[derive(Generate)]
pub(super) struct Video {
    /// Half the width and the height, as chroma has.
    #[generate(range = 1..=12)]
    chroma_size: [usize; 2],
    #[generate(with = |source| *source.pick(&RATES))]
    rate: (u32, u32),
    codec: VideoCodec,
    /// Those after the first.
    #[generate(weight = 120)]
    frames: Vec<VideoFrame>,
    /// The size that the container gives.
    #[generate(lie, weight = 6)]
    vast: Option<Vast>,
}

#[derive(Generate)]
struct VideoFrame {
    /// Otherwise it is predicted, if the codec can do that.
    #[generate(chance = 0.3)]
    is_key: bool,
}

#[derive(Generate)]
enum VideoCodec {
    #[generate(weight = 100)]
    Avc(Avc),
    #[generate(weight = 150)]
    Vp8(Box<Vp8Frame>),
    #[generate(weight = 25)]
    Jpeg(Seed),
    /// It has a size of its own. It is large, so it is shown at most twice.
    Png(Box<Png>),
    #[generate(weight = 10)]
    Rgb(Fill),
}

impl Video {
    pub fn code(&self, out: &Output) -> Coded {
        let (mut size, (timescale, duration)) = (self.chroma_size.map(|side| 2 * side), self.rate);
        let keys = [true].into_iter().chain(self.frames.iter().map(|frame| frame.is_key));
        let stills = |bytes| vec![Sample::key(bytes, duration); 1 + self.frames.len()];
        let mut configuration = Vec::new();
        let (codec, samples) = match &self.codec {
            VideoCodec::Avc(avc) => {
                configuration = avc.configuration(size);
                let mut since_key = 0;
                let sample = |(is_key, position): (bool, u32)| {
                    since_key = if is_key { 0 } else { since_key + 1 };
                    Sample { bytes: avc.picture(size, position, since_key), duration, is_key }
                };
                (Codec::Avc, keys.zip(0..).map(sample).collect())
            }
            VideoCodec::Vp8(frame) => {
                let coded =
                    [false, true].map(|is_key| out.nested(|out| frame.encode(out, size, is_key)));
                let sample =
                    |is_key| Sample { bytes: coded[usize::from(is_key)].clone(), duration, is_key };
                (Codec::Vp8, keys.map(sample).collect())
            }
            VideoCodec::Jpeg(seed) => {
                (Codec::Jpeg, stills(out.nested(|out| jpeg::baseline(out, size, *seed))))
            }
            VideoCodec::Png(png) => {
                size = [png.width(), png.height()].map(|side| side as usize);
                let still = Sample::key(out.nested(|out| png.encode(out)), duration);
                (Codec::Png, vec![still; 1 + self.frames.len().min(1)])
            }
            VideoCodec::Rgb(fill) => {
                // Rows of whole words need no padding, of which containers have different ideas.
                size = [4 * size[0].div_ceil(8), size[1] / 2];
                (Codec::Rgb, stills(fill.bytes(3 * size[0] * size[1])))
            }
        };
        let kind = Kind::Video { size: Vast::or(self.vast, size, 16) };
        Coded { kind, codec, configuration, timescale, samples }
    }
}
