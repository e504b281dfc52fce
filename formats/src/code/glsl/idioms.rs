//! Statements that stand alone, by the versions that have them. Most idioms declare a vector `a` of
//! four components, and take a few steps with it.

use super::floats::{DoubleExpr, FloatExpr};
use super::integers::{IntExpr, UintExpr};
use super::types::Glsl;
use crate::code::shared::{Steps, forms, operations};

operations! {
    enum Idiom in Glsl {
        ;
        #[generate(weight = 0.5, alias = "Idiom::OfFloats")]
        Floats(value: FloatExpr, steps: Steps<FloatStep>) = [
            "vec4 a = <0>, b, c[2];\nmat2 m = mat2(a);\n<1>",
        ],
    }

    enum FloatStep in Glsl {
        ;
        #[generate(weight = 0.2)]
        Simple() = [
            "a;", "c[1] = b = a;", "b.x++;", "--c[1];", "m *= m;", "m[0][1] = 0.0;", "m++;",
            "a *= mat4(2.0);", "a.wzyx.xy = a.rr;", "a = (a += 1.0, a * a);", "{ float a = a.x; }",
            "{ struct { vec4 a; } s; s.a = a; }",
        ],
        #[generate(weight = 0.1)]
        Loop(body: FloatStep) = [
            "for (float k = 0.0; k < 1.0; k += 0.5) { <0> }", "for (;;) { <0> break; }",
        ],
    }

    enum Gl3Idiom in Glsl {
        ;
        #[generate(weight = 0.5, alias = "Gl3Idiom::OfFloats")]
        Floats(value: FloatExpr, steps: Steps<Gl3FloatStep>) = [
            "mediump vec4 a = <0>, c[] = vec4[](a, vec4(1));\n<1>",
            "precision lowp float;\nvec4 a = <0>, c[2];\n<1>",
        ],
        #[generate(weight = 0.2, alias = "Gl3Idiom::OfUints")]
        Uints(value: UintExpr, steps: Steps<Gl3UintStep>) = ["uvec4 a = <0>;\n<1>"],
    }

    enum Gl4Idiom in Glsl {
        ;
        #[generate(weight = 0.3, alias = "Gl4Idiom::OfFloats")]
        Floats(value: FloatExpr, steps: Steps<Gl4FloatStep>) = [
            "vec4 a = <0>, c[2][2];\nivec4 e;\n<1>",
        ],
        #[generate(weight = 0.3, alias = "Gl4Idiom::OfUints")]
        Uints(value: UintExpr, steps: Steps<Gl4UintStep>) = ["uvec4 a = <0>, b, c;\n<1>"],
    }

    enum DesktopIdiom in Glsl {
        ;
        #[generate(weight = 0.5, alias = "DesktopIdiom::OfInts")]
        Ints(value: IntExpr, steps: Steps<DesktopIntStep>) = [
            "const ivec4 a = <0>;\nuvec4 b = a;\ndvec4 c;\n<1>",
        ],
        #[generate(weight = 0.3, alias = "DesktopIdiom::OfDoubles")]
        Doubles(value: DoubleExpr, steps: Steps<DoubleStep>) = [
            "dvec4 a = <0>;\ndmat2 m = dmat2(a);\n<1>",
        ],
        /// The sized types of `GL_EXT_shader_explicit_arithmetic_types`.
        #[generate(weight = 1.5)]
        Sized(value: IntExpr, steps: Steps<SizedStep>) = [
            "#extension GL_EXT_shader_explicit_arithmetic_types : enable\nivec4 a = <0>;\n<1>",
        ],
        #[generate(weight = 0.5)]
        Extension(value: FloatExpr, steps: Steps<ExtensionStep>) = ["vec4 a = <0>;\n<1>"],
    }

    enum SizedStep in Glsl {
        ;
        #[generate(weight = 0.3)]
        Binary(left: SizedInt, operator: SizedOperator, right: SizedInt) = [
            "<0>(a) <1> <2>(3);", "<0>(~<2>(7) <1> -<2>(2.5));", "f16vec4(<0>(a) <1> <2>(1));",
            "<0>(f16vec4(a) * 1.5hf) <1> <2>(5ul + 2s);",
        ],
    }

    /// Extensions that drivers commonly have, each with the directive that it needs.
    enum ExtensionStep in Glsl {
        ;
        #[generate(weight = 0.1)]
        Attribute(looping: LoopAttribute) = [
            "#extension GL_EXT_control_flow_attributes : enable\n\
             [[<0>]] for (int k = 0; k < 2; k++) [[flatten]] if (k > 0) a++;",
        ],
        #[generate(weight = 0.3)]
        Call() = [
            "#extension GL_KHR_shader_subgroup_arithmetic : enable\nsubgroupAdd(a);",
            "#extension GL_KHR_shader_subgroup_basic : enable\nsubgroupElect();",
            "#extension GL_KHR_shader_subgroup_ballot : enable\nsubgroupBroadcast(a, 1u);",
            "#extension GL_KHR_shader_subgroup_ballot : enable\nsubgroupBallot(true);",
            "#extension GL_KHR_shader_subgroup_clustered : enable\nsubgroupClusteredMax(a, 4u);",
            "#extension GL_ARB_gpu_shader_int64 : enable\ni64vec4(a) << 40l;",
            "#extension GL_EXT_demote_to_helper_invocation : enable\nif (a.x > 0) demote;",
            "#extension GL_ARB_sparse_texture2 : enable\nsparseTextureARB(picture, a.xy, a);",
        ],
    }
}

forms! {
    Gl3FloatStep = [
        "modf(a, c[0]);", "gl_FragDepth = a.x;", "{ lowp float b = a.x; highp vec4 d = a * b; }",
        "for (int k = 0; k < c.length(); k++) c[k][k] = 0.0;",
    ];
    Gl3UintStep = ["a[a.x & 3u] >>= 1;", "switch (a.x) { case 1u: default: discard; }"];
    Gl4FloatStep = [
        "a = frexp(a, e);", "ldexp(a, e);", "imageStore(canvas, ivec2(1), a);", "memoryBarrier();",
        "store.rest[1] = a;", "memoryBarrierBuffer();", "c[1][0] = a;", "c[0] = c[1];",
    ];
    Gl4UintStep = [
        "uaddCarry(a, uvec4(1), c);", "usubBorrow(c, a, c);", "umulExtended(a, uvec4(3), b, c);",
        "atomicCompSwap(store.total, 0u, a.x);", "atomicMax(store.total, 2u);",
    ];
    DesktopIntStep = [
        "imageAtomicAdd(tally, a.xy, 1);", "imageAtomicCompSwap(tally, ivec2(0), a.x, 2);",
        "c = vec4(b);", "c += b;", "gl_SampleMask[0] = a.x + gl_Layer + gl_PrimitiveID;",
        "{ vec4 d = b; }", "{ vec2 d = {a.x, a.length()}; }",
        "{ precise float d = a.x * 0.5 + 1; }",
    ];
    DoubleStep = ["packDouble2x32(unpackDouble2x32(a.x));", "inverse(m);", "m = m * mat2(1);"];
    LoopAttribute = ["unroll", "dont_unroll", "dependency_length(2)"];
    SizedInt = [
        "i8vec4", "u8vec4", "i16vec4", "u16vec4", "i32vec4", "u32vec4", "i64vec4", "u64vec4",
    ];
    SizedOperator = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
}
