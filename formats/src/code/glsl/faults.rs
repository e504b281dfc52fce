//! What is invalid or enormous.

use quickfuzz_generate::Generate;

use super::floats::FloatExpr;
use super::statements::Statement;
use super::types::{Glsl, Writer};
use crate::code::shared::{Depth, Emit, Listing, emit, forms, operations};

#[derive(Generate)]
pub(crate) enum Enormous {
    Expression(Wrapper, Depth, FloatExpr),
    Blocks(Enclosure, Depth, Box<Statement>),
    Listing(#[generate(with = |source| *source.pick(STATEMENTS))] Listing, Depth),
}

#[derive(Generate)]
pub(crate) enum EnormousGlobal {
    Listing(#[generate(with = |source| *source.pick(GLOBALS))] Listing, Depth),
    /// A directive around a nested operand.
    Directive(Opening, Operand, Depth),
}

const STATEMENTS: &[Listing] = &[
    Listing("float[](<0>0.0);", "<0>.0, "),
    Listing("switch (7) { <0>break; }", "case <0>: "),
    Listing("<0>;", "if (<0> < 0) ; else "),
    Listing("float <0>last;", "n<0>, "),
    Listing("1<0>;", "<0>"),
    Listing("0.<0>;", "<0>"),
    Listing("float name<0>;", "<0>"),
    Listing("float deep<0>;", "[1]"),
];

const GLOBALS: &[Listing] = &[
    Listing("struct Wide { <0> };", "int n<0>; "),
    Listing("void wide(<0>int last) {}", "int n<0>, "),
    Listing("<0>", "void n<0>() {} "),
    Listing("<0>", "uniform vec4 n<0>; "),
    Listing("#define WIDE(<0>last) last", "n<0>, "),
    Listing("layout(<0>std140) uniform;", "shared, "),
    Listing("<0>", "#if <0>\n"),
];

forms! {
    Wrapper = [
        "(<0>)", "- <0>", "<0> + 1.0", "true ? <0> : 0.0", "(0, <0>)", "abs(<0>)", "vec4(<0>)",
        "<0>.xx", "<0>[0]", "float[](<0>)[0]", "{<0>}", "(<0>",
    ];
    Enclosure = [
        "{<0>}", "if (true) {<0>}", "do {<0>} while (false);", "switch (0) { default: <0>}",
        "for (int k = 0; k < 1; k++) {<0>}", "\n#if 1\n<0>\n#endif\n", "struct { <0> } s;",
    ];
    Opening = ["#define SAME(a) a\n#if ", "#line "];
    OpenBlock = ["struct{<0>", "#if 1\n<0>", "float[<0>", "void f(){<0>"];
    Lexeme = [
        "/* a */", "//\\\r\n ", "#define A\\\n1", r#"#line 1 "\"a""#, "#if defined(A)", "1.5e+1lf",
        "0x1fu", "#define A(a)a##a", r"'\n'",
    ];
    Operand = ["(<0>)", "!<0>", "SAME(<0>)", "1 + <0>"];
    Token = [
        "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "=", "?", "++", "#", "##", "\\", "\\\n",
        "\"", "'", "/*", "@", "\0", "é", "0", "09", "0x", "1e", "1.0u", "4294967296", "if", "else",
        "for", "void", "struct", "const", "in", "out", "uniform", "highp", "layout", "sampler2D",
        "mat3", "goto", "class", "half", "gl_",
    ];
    /// What the rules of §3.3, §4 and §6.1 refuse, in some versions or in all.
    InvalidGlobal = [
        "#error stop", "#unknown", "#else", "#endif", "#if", "#if 1 / 0\n#endif", "#if (1\n#endif",
        "#version 330", "#if 1\n#else\n#elif 1\n#endif", "#define GL_A", "#define A(a, a)",
        "#define A 1\n#define A 2", "#define", "#undef __LINE__", "#define A(a) a\nA(1, 2)",
        "#define A(a) a\nA(", "#define A ## b\nA", "#line -1 x", "#define A(a) #a\nA(1)",
        "#extension all : require", "#extension GL_NONE : require", "#extension a",
        "#pragma optimize(maybe)", "#pragma STDGL invariant(all)", "float a[0];", "float a[-1];",
        "float a[1.0];", "float a[2147483647];", "void a;", "const float a;", "sampler2D a;",
        "in bool a;", "in int a;", "out mat2 a;", "float gl_a;", "float a, a;",
        "struct A { A a; };", "struct A {};", "struct A { int a; int a; };",
        "struct A { struct B { int b; } a; };", "struct A { const int a = 1; };",
        "attribute vec4 a;", "uniform in const float a;", "flat smooth in float a;",
        "highp bool a;", "highp lowp float a;", "precision highp vec2;", "shared float a;",
        "patch in float a;", "invariant float a;", "invariant gl_FragCoord;", "layout(unknown) in;",
        "layout(location = -1) in float a;", "layout(location = 0) out float a;",
        "layout(location = 1, component = 3) out vec2 a;",
        "layout(location = 0, index = 2) out vec4 a;",
        "layout(binding = 99999) uniform sampler2D a;", "layout(std140) float a;",
        "layout(local_size_x = 1) in;", "layout(triangles) in;",
        "layout(xfb_buffer = 0, xfb_offset = 3) out float a;", "layout(rgba8) uniform iimage2D a;",
        "layout(push_constant) uniform A { int a; };", "layout(constant_id = 1) const int a = 1;",
        "layout(set = 1) uniform int a;", "layout(origin_upper_left) in vec4 gl_FragCoord;",
        "layout(depth_less) out float gl_FragDepth;", "layout(blend_support_multiply) out;",
        "in gl_PerFragment { vec4 gl_Color; };", "in float gl_ClipDistance[99];",
        "uniform A { sampler2D a; };", "uniform A { in int a; };", "out A { int a; };",
        "buffer A { int a[]; int b; };",
        "layout(std140) uniform A { layout(offset = 3, align = 3) vec4 a; };",
        "uniform atomic_uint a;", "uniform texture2D a; uniform sampler b;",
        "subroutine void A(); subroutine uniform A a;", "int main() {}", "void main(int a) {}",
        "int f() {}", "void f() { return 1; }", "int f(); float f();", "void f() {} void f() {}",
        "void f(void a) {}", "void f(const out int a) {}", "void f(out sampler2D a) {}",
        "void f(int a[]) {}", "float sin(float a) { return a; }",
        "void f(); void g() { f(); } void f() { g(); }",
    ];
}

operations! {
    /// The operand has four components.
    enum Invalid in Glsl {
        ;
        Statement() = [
            "break;", "continue;", "case 1:;", "switch (1.0) {}",
            "switch (1) { int a; case 1: case 1: default: default: }", "switch (1) { case 1: }",
            "uniform float a;", "void f() {}", "int a = 1.0;", "true + true;", "1 = 2;",
            "gl_FragCoord.x = 1.0;", "const int a = 1; a++;", "int n = 2; float a[n];",
            "float a[2]; a[2]; a[-1];", "float a[2] = float[3](1.0);", "vec2 a = {1, 2, 3};",
            "mat2(mat2(1), 1);", "picture + picture;", "gl_FragColor = gl_FragData[0];",
            "gl_Position = vec4(0);", "barrier();", "EmitVertex();", "main();",
        ],
        Expression(value: FloatExpr) = [
            "<0>.xg;", "<0>.xy.z;", "<0>.xxxxx;", "<0>[4];", "<0>[0.5];", "<0>.length;",
            "<0>.size();", "vec4 a; a.xx = <0>.xy;", "vec4(<0>, 1);", "mat3(<0>);",
            "<0> * mat3(1);", "<0> < vec4(1);", "<0> % 2;", "!<0>;", "~<0>;", "if (<0>);",
            "true ? <0> : 1;", "sin(<0>, 1);", "modf(<0>, vec4(1));",
            "textureOffset(picture, vec2(0), ivec2(<0>) + 99);",
            "textureGather(picture, <0>.xy, 4);", "imageLoad(canvas, ivec2(<0>));",
            "interpolateAtCentroid(<0>);", "atomicAdd(int(<0>), 1);",
            "struct A { int a; }; A(<0>).b;",
        ],
    }
}

impl Emit<Glsl> for Enormous {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Expression(wrapper, depth, core) => {
                depth.nest(w, **wrapper, core);
                w.put(";");
            }
            Self::Blocks(enclosure, depth, core) => depth.nest(w, **enclosure, core),
            Self::Listing(listing, count) => listing.write(w, *count),
        }
    }
}

impl Emit<Glsl> for EnormousGlobal {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Listing(listing, count) => listing.write(w, *count),
            Self::Directive(opening, operand, depth) => {
                opening.emit(w);
                depth.nest(w, **operand, &"1");
                emit!(w, opening.contains("#if").then_some("\n#endif"));
            }
        }
    }
}
