//! Animated PNG (§4.9 and §11.3.6).

use quickfuzz_generate::Generate;

use super::chunk::{Chunks, Framing, Place};
use super::encode::Image;
use super::pixels::Pixels;
use crate::parts::{Claim, Number, Put, Times};

#[derive(Generate)]
pub(super) struct Animation {
    frame_count: Claim,
    plays: Number<0, 3>,
    framing: Framing,
    /// Makes the static image the first frame.
    #[generate(chance = 0.6)]
    first: Option<Control>,
    #[generate(len = 1..=3)]
    frames: Vec<Frame>,
    /// Of the first of `frames`.
    #[generate(extreme)]
    repeats: Option<Times>,
}

#[derive(Generate)]
struct Frame {
    /// The width and the height, each modulo that of the image.
    #[generate(range = 0..12)]
    size: [usize; 2],
    /// Each modulo the room that the size leaves.
    offset: [u8; 2],
    control: Control,
    pixels: Pixels,
}

/// `fcTL`.
#[derive(Generate)]
struct Control {
    sequence: Claim,
    /// The width, the height and the two offsets.
    region: [Claim; 4],
    delay: [Number<0, 100>; 2],
    dispose: Number<0, 2>,
    blend: Number<0, 1>,
    framing: Framing,
}

impl Animation {
    pub fn add_to(&self, chunks: &mut Chunks<'_>, canvas: [usize; 2]) {
        /// A generous guess at the bytes of a frame, which also keeps compression quick.
        const FRAME_LEN: usize = 2000;

        let image = *chunks.image;
        let repeats = self.repeats.map_or(0, |times| times.fitting(chunks.out(), FRAME_LEN));
        let count = usize::from(self.first.is_some()) + self.frames.len() + repeats;
        chunks.write(Place::BeforeData, *b"acTL", &self.framing, &|out| {
            out.be32(self.frame_count.u32(count));
            out.be32(self.plays.u32());
        });
        let mut sequence = 0;
        if let Some(control) = &self.first {
            let region = [canvas[0], canvas[1], 0, 0];
            control.add_to(chunks, Place::BeforeData, region, &mut sequence);
        }
        for frame in self.frames.iter().chain(std::iter::repeat_n(&self.frames[0], repeats)) {
            let (width, height) =
                (frame.size[0] % image.width + 1, frame.size[1] % image.height + 1);
            let left = usize::from(frame.offset[0]) % (image.width - width + 1);
            let top = usize::from(frame.offset[1]) % (image.height - height + 1);
            frame.control.add_to(
                chunks,
                Place::AfterData,
                [width, height, left, top],
                &mut sequence,
            );
            let region = Image { width, height, ..image };
            frame.pixels.add_to(chunks, &region, Place::AfterData, Some(&mut sequence));
        }
    }
}

impl Control {
    fn add_to(
        &self,
        chunks: &mut Chunks<'_>,
        place: Place,
        region: [usize; 4],
        sequence: &mut u32,
    ) {
        chunks.write(place, *b"fcTL", &self.framing, &|out| {
            out.be32(self.sequence.u32(*sequence as usize));
            self.region.iter().zip(region).for_each(|(claim, value)| out.be32(claim.u32(value)));
            self.delay.iter().for_each(|part| out.be16(part.u16()));
            out.put([self.dispose.u8(), self.blend.u8()]);
        });
        *sequence += 1;
    }
}
