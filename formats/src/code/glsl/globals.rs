//! Declarations that nothing refers to, by the versions that have them.

use quickfuzz_generate::Generate;

use super::declarations::{Interpolation, Layout};
use super::types::{Glsl, Writer};
use crate::code::shared::{Emit, Items, Suite, forms, operations};

operations! {
    enum Gl3Global in Glsl {
        ;
        #[generate(weight = 0.2)]
        Default(precision: Precision, layout: Layout) = [
            "precision <0> int;", "precision <0> sampler3D;", "layout(std140) <1>uniform;",
        ],
        /// §4.3.9.
        #[generate(weight = 0.2)]
        Blocks(name: Own, members: Suite<Member>) = ["uniform <0>B {<1>\n} <0>[2];"],
        /// §4.1.7.
        #[generate(weight = 0.2)]
        Opaque(name: Own, precision: Precision) = [
            "uniform struct { <1> int a; sampler2D b; } <0>;",
            "vec4 <0>(sampler2D a[2], <1> vec2 b) { return texture(a[1], b); }",
        ],
        /// §6.1.
        #[generate(weight = 0.1)]
        Overload(name: Own, first: FloatType, second: IntegerType) = [
            "<1> <0>(<1> a) { return a; }\n<2> <0>(<2> a) { return <2>(<0>(<1>(1))[0]); }",
        ],
        /// §4.3.3.
        #[generate(weight = 0.2)]
        Sized(name: Own, size: ConstantSize) = [
            "uniform float <0>[<1>], <0>a, <0>b[2];", "const int <0> = <1>;\nfloat <0>a[<0> + 1];",
            "in mat2 <0>[<1>];",
            "const struct <0>S { float a[2]; } <0> = <0>S(float[](1.0, float(<1>)));\n\
             float <0>a[int(<0>.a[1])];",
        ],
        #[generate(weight = 0.1)]
        Depth(name: Own) = ["void <0>(void) { gl_FragDepth = gl_DepthRange.diff; }"],
    }

    enum Gl4Global in Glsl {
        ;
        /// §4.10.
        #[generate(weight = 0.3)]
        Buffer(name: Own, layout: BufferLayout, memory: Memory, members: Suite<Member>) = [
            "layout(<1>) <2> buffer <0>B {<3>\n  float <0>[][2];\n};",
            "layout(<1>) buffer <0>B {<3>\n  <2> uvec3 rest[];\n} <0>[2];",
        ],
        /// §4.4.7.
        #[generate(weight = 0.2)]
        Image(name: Own, format: ImageFormat, shape: Dimensions) = [
            "writeonly <1><2> <0>;", "coherent readonly <1><2> <0>[2];",
        ],
        #[generate(weight = 0.2)]
        Single(name: Own, precision: Precision) = [
            "layout(binding = 2) uniform <1> usampler2D <0>[2];", "<1> flat in int <0>;",
            "const <1> float <0>[][] = float[][](float[](1.0), float[](2.0));",
            "layout(rgba8) readonly uniform <1> imageCube <0>;\n\
             vec4 <0>f() { return imageLoad(<0>, ivec3(1)); }",
        ],
    }

    enum DesktopGlobal in Glsl {
        ;
        #[generate(weight = 0.2)]
        InputBlock(name: Own, members: Suite<InputMember>) = ["in <0>B {<1>\n} <0>;"],
        /// §4.4.5. Only the first member has an offset, so that none overlap.
        #[generate(weight = 0.2)]
        PlacedBlock(name: Own, first: Placement, members: Suite<Member>) = [
            "layout(std140) uniform <0>B {\n  layout(<1>) dmat2 first;<2>\n} <0>;",
        ],
        #[generate(weight = 0.2)]
        ExtendedBuffer(name: Own, members: Suite<Member>) = [
            "#extension GL_EXT_shader_16bit_storage : enable\n\
             buffer <0>B {\n  float16_t half_a; i16vec2 half_b;<1>\n} <0>;",
            "#extension GL_EXT_scalar_block_layout : enable\n\
             layout(std430) buffer <0>B {<1>\n} <0>;",
        ],
        /// §4.1.11.
        #[generate(weight = 0.2)]
        Initializer(name: Own, rows: Items<Row>, row: Row) = [
            "const vec2 <0>[] = {<1>,};", "uniform vec2 <0> = <2>;",
            "struct <0>S { mat2 a; vec2 b[1]; } <0> = {{<2>, {0, 1}}, {<2>}};",
        ],
        /// §6.1.1: the call needs a conversion, and one of the two takes the better.
        #[generate(weight = 0.1)]
        Overload(name: Own, arguments: Convertible) = [
            "void <0>(double a, uint b) {}\nvoid <0>(float a, float b) {}\n\
             void <0>f() { <0>(<1>); }",
        ],
        #[generate(weight = 0.1)]
        Resized(name: Own, size: ConstantSize) = [
            "float <0>[];\nvoid <0>f() { <0>[<1>] = 1; }\nfloat <0>[<1> + 1];",
        ],
        #[generate(weight = 0.4)]
        Single(name: Own) = [
            "#define <0>P(a, b) a ## b\nfloat <0>P(<0>, x) = 1;", "#define <0> \\\n  1",
            "layout(early_fragment_tests) in;", "precise float <0>;", "flat in dmat3x2 <0>;",
            "layout(binding = 1 + 1) layout(r32i) uniform iimage2DMSArray <0>;",
        ],
    }

    enum Member in Glsl {
        ;
        #[generate(weight = 0.1)]
        Of(name: Fresh, precision: Precision, floats: FloatType, integers: IntegerType) = [
            "<2> <0>;", "<1> <3> <0>;", "<2> <0>[2];", "bool <0>;",
            "layout(row_major) <1> mat3x2 <0>[2];",
        ],
    }

    enum InputMember in Glsl {
        ;
        #[generate(weight = 0.1)]
        Of(name: Fresh, interpolation: Interpolation, floats: FloatType, integers: IntegerType) = [
            "<1><2> <0>;", "noperspective <2> <0>;", "flat <3> <0>;",
        ],
    }
}

forms! {
    Precision = ["highp", "mediump", "lowp"];
    FloatType = ["vec2", "vec3", "vec4"];
    IntegerType = ["int", "uint", "ivec2", "uvec3"];
    ConstantSize = ["2", "2 * 3 - 4", "ivec2(1, 2).y", "int(abs(-2.0))", "(true ? 1 : 2)"];
    BufferLayout = ["std430", "binding = 3, std140", "std430, row_major", "shared"];
    Memory = ["coherent", "readonly", "writeonly", "restrict", "volatile"];
    ImageFormat = [
        "layout(rgba8) uniform mediump image", "layout(r32ui) uniform highp uimage",
        "layout(rgba16i) uniform lowp iimage",
    ];
    Dimensions = ["2D", "3D", "Cube", "2DArray"];
    Placement = ["offset = 16", "align = 32", "offset = 32, align = 64"];
    Row = ["{1, 2}", "vec2(3)", "{4.0, 5,}"];
    Convertible = ["1.0lf, 1", "1, 1.0", "1.0, 1.0"];
}

/// The name of the declaration that is being written. Any other in it starts with this.
#[derive(Generate)]
pub(crate) struct Own;

/// Another name each time that it is written.
#[derive(Generate)]
pub(crate) struct Fresh;

impl Emit<Glsl> for Own {
    fn emit(&self, w: &mut Writer<'_>) {
        let number = w.state.globals;
        write!(w, "g{number}");
    }
}

impl Emit<Glsl> for Fresh {
    fn emit(&self, w: &mut Writer<'_>) {
        w.names.fresh('m').emit(w);
    }
}
