//! Sampled images (PLRM §4.10).

use quickfuzz_generate::Generate;

use super::colour::Space;
use super::program::{Code, Emit};
use crate::document::imaging::{Device, Dict, Fax, Filters, Flaws, Object, Stream, array, dict};
use crate::parts::Fill;

#[derive(Generate)]
pub(super) struct Image {
    kind: ImageKind,
    raster: Raster,
    flaws: Flaws,
}

#[derive(Generate)]
enum ImageKind {
    /// These three take operands, as in level 1.
    Grey,
    Stencil(#[generate(chance = 0.5)] bool),
    Colour {
        space: Device,
        has_planes: bool,
    },
    #[generate(weight = 3)]
    Dictionary {
        space: Space,
        filters: Filters,
        is_interpolated: bool,
        mask: Option<Mask>,
    },
    Fax(Fax, Filters),
}

#[derive(Generate)]
enum Mask {
    /// An image of type 3.
    Explicit(Raster, Flaws),
    /// An image of type 4.
    ColourKey,
}

#[derive(Clone, Copy, Generate)]
struct Raster {
    #[generate(range = 1..=12)]
    size: [usize; 2],
    #[generate(with = |source| *source.pick(&[8, 8, 1, 2, 4, 12]))]
    bits: usize,
    samples: Fill,
}

fn matrix([width, height]: [usize; 2]) -> Object {
    array![width, 0, 0, -(height as i32), 0, height]
}

fn described(size: [usize; 2], bits: usize, decode: Vec<usize>) -> Dict {
    dict! {
        Width: size[0],
        Height: size[1],
        BitsPerComponent: bits,
        ImageMatrix: matrix(size),
        Decode: Object::list(decode),
    }
}

impl Raster {
    fn data(self, components: usize) -> Vec<u8> {
        self.samples.bytes((self.size[0] * components * self.bits).div_ceil(8) * self.size[1])
    }

    /// Those of `image`, with `depth` for the bits, and a procedure for each source.
    fn operands(
        self,
        code: &Code<'_>,
        depth: Object,
        sources: usize,
        components: usize,
    ) -> Vec<Object> {
        let source = code.procedure(|code| Object::String(self.data(components)).emit(code));
        let first = [self.size[0].into(), self.size[1].into(), depth, matrix(self.size)];
        first.into_iter().chain(vec![source; sources]).collect()
    }
}

impl Emit for Image {
    fn emit(&self, code: &mut Code<'_>) {
        let raster = self.raster;
        let (operands, operator) = match &self.kind {
            ImageKind::Grey => {
                (Object::Array(raster.operands(code, raster.bits.into(), 1, 1)), "image")
            }
            ImageKind::Stencil(polarity) => {
                let operands =
                    Raster { bits: 1, ..raster }.operands(code, (*polarity).into(), 1, 1);
                (Object::Array(operands), "imagemask")
            }
            ImageKind::Colour { space, has_planes } => {
                let count = space.components();
                let (sources, components) = if *has_planes { (count, 1) } else { (1, count) };
                let mut operands = raster.operands(code, raster.bits.into(), sources, components);
                operands.extend([(*has_planes).into(), count.into()]);
                (Object::Array(operands), "colorimage")
            }
            ImageKind::Dictionary { space, filters, is_interpolated, mask } => {
                space.emit(code);
                let count = space.components();
                let entries = described(raster.size, raster.bits, [0, space.top()].repeat(count));
                let entries = entries.and(dict! { Interpolate: *is_interpolated });
                (
                    masked(entries.stream(raster.data(count), *filters), count, mask.as_ref()),
                    "image",
                )
            }
            ImageKind::Fax(fax, filters) => {
                code.put("/DeviceGray setcolorspace");
                let (data, codec) = fax.coded();
                let stream = described(fax.size(), 1, vec![0, 1]).stream(data, *filters);
                (masked(Stream { codec: Some(codec), ..stream }, 1, None), "image")
            }
        };
        code.apply(self.flaws.on(operands), operator);
    }
}

fn masked(mut image: Stream, components: usize, mask: Option<&Mask>) -> Object {
    if let Some(Mask::ColourKey) = mask {
        image.dict.set("ImageType", 4);
        image.dict.set("MaskColor", Object::unit_ranges(components));
    } else {
        image.dict.set("ImageType", 1);
    }
    let Some(Mask::Explicit(raster, flaws)) = mask else { return image.into() };
    let entries = dict! { ImageType: 1 }.and(described(raster.size, 1, vec![0, 1]));
    let mask = flaws.on(entries.stream(Raster { bits: 1, ..*raster }.data(1), Filters::NONE));
    dict! { ImageType: 3, InterleaveType: 3, DataDict: image, MaskDict: mask }.into()
}
