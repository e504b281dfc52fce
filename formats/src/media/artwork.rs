//! The picture on the cover of a recording.

use quickfuzz_generate::Generate;

use crate::image::jpeg;
use crate::image::png::Png;
use crate::parts::Seed;
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) enum Artwork {
    Png(Box<Png>),
    /// A baseline one, since players decode the cover. The weight offsets the constructions of PNG.
    #[generate(weight = 12)]
    Jpeg(#[generate(range = 1..=16)] [usize; 2], Seed),
}

impl Artwork {
    pub fn media_type(&self) -> &'static str {
        match self {
            Self::Png(_) => "image/png",
            Self::Jpeg(..) => "image/jpeg",
        }
    }

    /// The width, the height and the number of components.
    pub fn shape(&self) -> [u32; 3] {
        match self {
            Self::Png(png) => [png.width(), png.height(), png.components().into()],
            Self::Jpeg([width, height], _) => [*width as u32, *height as u32, 3],
        }
    }

    /// It leaves most of the budget to the recording.
    pub fn bytes(&self, out: &Output) -> Vec<u8> {
        let mut picture = Output::new(out.room() / 4);
        match self {
            Self::Png(png) => png.encode(&mut picture),
            Self::Jpeg(size, seed) => jpeg::baseline(&mut picture, *size, *seed),
        }
        picture.into_bytes()
    }
}
