//! Declarations and statements that stand alone, by the versions that have them.

use super::floats::{DoubleExpr, FloatExpr};
use super::integers::{IntExpr, UintExpr};
use super::types::Glsl;
use crate::code::shared::{forms, operations};

// Each name in these starts with a fresh one.
forms! {
    Gl3Global = [
        "precision mediump int;", "layout(std140) uniform;", "precision lowp sampler3D;",
        "uniform <0>B { layout(row_major) highp mat3x2 a[2]; bool b; } <0>[2];",
        "float <0>(float a) { return a; }\nint <0>(int a) { return int(<0>(float(a))); }",
        "vec4 <0>(sampler2D a[2], lowp vec2 b) { return texture(a[1], b); }",
        "const int <0> = 2 * 3;\nuniform float <0>a[<0> - 1], <0>b, <0>c[ivec2(1, 2).y];",
        "void <0>(void) { gl_FragDepth = gl_DepthRange.diff; }", "in mat2 <0>[2];",
        "struct <0>S { vec2 a; float b[2]; };\n\
         const <0>S <0> = <0>S(vec2(1), float[](1.0, 2.0));\nfloat <0>a[int(<0>.b[1])];",
        "uniform struct { int a; sampler2D b; } <0>;",
    ];
    Gl4Global = [
        "layout(binding = 2) uniform highp usampler2D <0>[2];",
        "layout(std430) readonly buffer <0>B { mat3 <0>a; float <0>b[][2]; };",
        "layout(binding = 3, std140) buffer <0>B { writeonly int a; restrict uvec3 b[]; } <0>[2];",
        "layout(r32ui) uniform coherent highp uimage3D <0>;", "highp flat in int <0>;",
        "const float <0>[][] = float[][](float[](1.0), float[](2.0));",
        "layout(rgba8) readonly uniform mediump imageCube <0>;\n\
         vec4 <0>f() { return imageLoad(<0>, ivec3(1)); }",
    ];
    DesktopGlobal = [
        "in <0>B { noperspective vec2 a; flat int b; centroid float c; } <0>;",
        "layout(std140) uniform <0>B { layout(offset = 16) vec4 <0>a; \
         layout(align = 32) dmat2 <0>b; };",
        "uniform float <0> = 1.5;", "const vec2 <0>[] = {{1, 2}, vec2(3), {4.0, 5},};",
        "struct <0>S { mat2 a; int b[2]; } <0> = {{{1, 0}, {0, 1}}, {1, 2}};",
        "float <0>[];\nvoid <0>f() { <0>[2] = 1; }\nfloat <0>[4];",
        "void <0>(double a, uint b) {}\nvoid <0>(float a, float b) {}\n\
         void <0>f() { <0>(1.0lf, 1); <0>(1, 1.0); }",
        "#define <0>P(a, b) a ## b\nfloat <0>P(<0>, x) = 1;", "#define <0> \\\n  1",
        "layout(early_fragment_tests) in;", "precise float <0>;", "flat in dmat3x2 <0>;",
        "layout(binding = 1 + 1) layout(r32i) uniform iimage2DMSArray <0>;",
        "#extension GL_EXT_shader_16bit_storage : enable\n\
         buffer <0>B { float16_t a; i16vec2 b; } <0>;",
        "#extension GL_EXT_scalar_block_layout : enable\n\
         layout(std430) buffer <0>B { vec3 a[2]; float b; } <0>;",
    ];
}

// The operands have four components.
operations! {
    enum Idiom in Glsl {
        ;
        #[generate(weight = 0.5)]
        OfFloats(value: FloatExpr) = [
            "<0>;", "vec4 a = <0>, b, c[2]; c[1] = b = a; b.x++; --c[1];",
            "mat2 m = mat2(<0>); m *= m; m[0][1] = 0.0; m++;",
            "vec4 a = <0>; { float a = a.x; a = (a += 1.0, a * a); }",
            "vec4 a = <0>; a *= mat4(2.0); a.wzyx.xy = a.rr;", "struct { vec4 a; } s; s.a = <0>;",
            "for (float a = 0.0; a < 1.0; a += 0.5) <0>;", "for (;;) { <0>; break; }",
        ],
    }

    enum Gl3Idiom in Glsl {
        ;
        #[generate(weight = 0.5)]
        OfFloats(value: FloatExpr) = [
            "vec4 whole; modf(<0>, whole);",
            "mediump vec4 a = <0>; lowp float b = a.x; highp vec4 c = a * b;",
            "vec4 a[] = vec4[](<0>, vec4(1)); for (int k = 0; k < a.length(); k++) a[k][k] = 0.0;",
            "precision lowp float; vec4 a = <0>; gl_FragDepth = a.x;",
        ],
        #[generate(weight = 0.2)]
        OfUints(value: UintExpr) = [
            "switch (<0>.x) { case 1u: default: discard; }", "uvec4 a = <0>; a[a.x & 3u] >>= 1;",
        ],
    }

    enum Gl4Idiom in Glsl {
        ;
        #[generate(weight = 0.3)]
        OfFloats(value: FloatExpr) = [
            "ivec4 e; ldexp(frexp(<0>, e), e);",
            "imageStore(canvas, ivec2(1), <0>); memoryBarrier();",
            "store.rest[1] = <0>; memoryBarrierBuffer();",
            "vec4 a[2][2]; a[1][0] = <0>; a[0] = a[1];",
        ],
        #[generate(weight = 0.3)]
        OfUints(value: UintExpr) = [
            "uvec4 c; uaddCarry(<0>, uvec4(1), c); usubBorrow(c, c, c);",
            "uvec4 h, l; umulExtended(<0>, uvec4(3), h, l);",
            "atomicCompSwap(store.total, 0u, <0>.x); atomicMax(store.total, 2u);",
        ],
    }

    enum DesktopIdiom in Glsl {
        ;
        #[generate(weight = 0.5)]
        OfInts(value: IntExpr) = [
            "imageAtomicAdd(tally, <0>.xy, 1);", "imageAtomicCompSwap(tally, ivec2(0), <0>.x, 2);",
            "uvec4 a = <0>; vec4 b = a; dvec4 c = b; c += a;",
            "gl_SampleMask[0] = <0>.x + gl_Layer + gl_PrimitiveID;",
            "const ivec4 a = <0>; vec2 b = {a.x, a.length()}; precise float c = b.x * b.y + 1;",
        ],
        #[generate(weight = 0.3)]
        OfDoubles(value: DoubleExpr) = [
            "packDouble2x32(unpackDouble2x32(<0>.x));",
            "dmat2 m = dmat2(<0>); inverse(m * mat2(1));",
        ],
        /// The sized types of `GL_EXT_shader_explicit_arithmetic_types`.
        #[generate(weight = 1.5)]
        Sized(left: SizedInt, operator: SizedOperator, right: SizedInt, value: IntExpr) = [
            "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n<0>(<3>) <1> <2>(3);",
            "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n\
             <0>(~<2>(7) <1> -<2>(2.5)); f16vec4(<0>(<3>));",
            "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n\
             <0>(f16vec4(<3>) * 1.5hf) <1> <2>(5ul + 2s);",
        ],
        /// Extensions that drivers commonly have.
        #[generate(weight = 0.5)]
        Extension(value: FloatExpr) = [
            "#extension GL_EXT_control_flow_attributes : enable\n\
             [[unroll]] for (int k = 0; k < 2; k++) [[flatten]] if (k > 0) <0>;",
            "#extension GL_KHR_shader_subgroup_arithmetic : enable\n\
             subgroupAdd(<0>); subgroupElect();",
            "#extension GL_KHR_shader_subgroup_ballot : enable\n\
             subgroupBroadcast(<0>, 1u); subgroupBallot(true);",
            "#extension GL_KHR_shader_subgroup_clustered : enable\nsubgroupClusteredMax(<0>, 4u);",
            "#extension GL_ARB_gpu_shader_int64 : enable\ni64vec4(<0>) << 40l;",
            "#extension GL_EXT_demote_to_helper_invocation : enable\nif (<0>.x > 0) demote;",
            "#extension GL_ARB_sparse_texture2 : enable\n\
             vec4 t; sparseTextureARB(picture, <0>.xy, t);",
        ],
    }
}

forms! {
    SizedInt = [
        "i8vec4", "u8vec4", "i16vec4", "u16vec4", "i32vec4", "u32vec4", "i64vec4", "u64vec4",
    ];
    SizedOperator = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
}
