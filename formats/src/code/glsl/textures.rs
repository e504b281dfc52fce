//! Samplers, images and buffers, and the functions that read them (§8.9 to §8.14).

use quickfuzz_generate::Generate;

use super::expressions::{Fixed, Swizzle, read};
use super::floats::FloatExpr;
use super::integers::IntExpr;
use super::types::{Glsl, Level, Scalar, Writer};
use crate::code::shared::{Emit, Form, Piece, Prelude, Use, operations};

pub(super) const PRELUDE: Prelude = Prelude(&[
    ("canvas", "layout(rgba32f, binding = 0) uniform writeonly highp image2D canvas;"),
    ("counts", "uniform highp isampler2D counts;"),
    ("cubes", "uniform samplerCubeArray cubes;"),
    ("depths", "uniform highp sampler2DShadow depths;"),
    ("hits", "layout(binding = 0, offset = 4) uniform atomic_uint hits;"),
    ("layers", "uniform highp sampler2DArray layers;"),
    ("line", "uniform sampler1D line;"),
    ("picture", "uniform sampler2D picture;"),
    ("rectangle", "uniform usampler2DRect rectangle;"),
    ("samples", "uniform highp sampler2DMS samples;"),
    ("shifted", "sample in vec4 shifted;"),
    ("sky", "uniform samplerCube sky;"),
    (
        "store",
        "layout(std430, binding = 1) coherent buffer Store { uint total; vec4 rest[]; } store;",
    ),
    ("tally", "layout(r32i, binding = 1) uniform volatile restrict highp iimage2D tally;"),
    ("texels", "uniform samplerBuffer texels;"),
    ("volume", "uniform highp sampler3D volume;"),
]);

/// The lookups that every version has, though under two names.
#[derive(Generate)]
pub(crate) struct Sampled {
    #[generate(range = 0..4)]
    lookup: usize,
    place: Fixed<3, FloatExpr>,
    swizzle: Swizzle,
}

const LOOKUPS: [[&str; 2]; 4] = [
    ["texture2D(picture, <0>.xy)", "texture(picture, <0>.xy)"],
    ["texture2D(picture, <0>.st, 0.5)", "texture(picture, <0>.st, 0.5)"],
    ["texture2DProj(picture, <0>)", "textureProj(picture, <0>)"],
    ["textureCube(sky, <0>)", "texture(sky, <0>)"],
];

impl Emit<Glsl> for Sampled {
    fn emit(&self, w: &mut Writer<'_>) {
        let width = w.state.width;
        if w.state.is_constant {
            return read(w, Use::Visible(0), Scalar::Float, width);
        }
        let form = Form(LOOKUPS[self.lookup][usize::from(w.has(Level::Gl3))]);
        let value = Piece(|w: &mut Writer<'_>| form.apply(w, &[&self.place]));
        self.swizzle.resize(w, &value, Scalar::Float, [4, width]);
    }
}

// The operands and the results have four components.
operations! {
    enum Lookup in Glsl {
        ;
        Filtered(place: FloatExpr) = [
            "texture(volume, <0>.xyz)", "texture(layers, <0>.xyz, 1.0)",
            "vec4(texture(depths, <0>.xyz))", "textureProj(volume, <0>)",
            "textureLod(sky, <0>.xyz, 2.0)", "vec4(textureProj(depths, <0>))",
            "textureOffset(picture, <0>.xy, ivec2(-8, 7))",
            "textureProjOffset(picture, <0>, ivec2(1))",
            "textureLodOffset(volume, <0>.xyz, 0.0, ivec3(1))", "textureProjLod(picture, <0>, 1.0)",
            "textureGrad(picture, <0>.xy, vec2(1), vec2(0))", "vec4(texture(counts, <0>.zw))",
            "textureGradOffset(layers, <0>.xyz, vec2(1), vec2(1), ivec2(2))",
            "textureProjGradOffset(picture, <0>, vec2(1), vec2(1), ivec2(0))",
        ],
        #[generate(weight = 0.4)]
        Fetched(place: IntExpr) = [
            "texelFetch(picture, <0>.xy, 0)", "texelFetchOffset(volume, <0>.xyz, 1, ivec3(-1))",
            "vec4(textureSize(layers, <0>.x), 1)",
        ],
    }

    enum Gl4Lookup in Glsl {
        ;
        #[generate(weight = 0.5)]
        Gathered(place: FloatExpr) = [
            "textureGather(picture, <0>.xy)", "textureGather(sky, <0>.xyz, 3)",
            "textureGather(depths, <0>.xy, 0.5)",
            "textureGatherOffset(layers, <0>.xyz, ivec2(1), 2)",
        ],
        #[generate(weight = 0.4)]
        Fetched(place: IntExpr) = [
            "texelFetch(samples, <0>.xy, 1)", "store.rest[<0>.x & 7]",
            "vec4(<0> + store.rest.length())",
        ],
    }

    enum DesktopLookup in Glsl {
        ;
        Filtered(place: FloatExpr) = [
            "texture(line, <0>.x)", "texture(cubes, <0>)", "vec4(texture(rectangle, <0>.xy))",
            "textureQueryLod(picture, <0>.xy).xyxy", "(<0> * textureQueryLevels(volume))",
            "(<0> / textureSamples(samples))", "texelFetch(texels, int(<0>))",
            "textureGatherOffsets(picture, <0>.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), \
             ivec2(3)))",
            "interpolateAtOffset(shifted, <0>.xy)", "interpolateAtSample(shifted, int(<0>))",
        ],
    }
}
