//! Fragment shaders in GLSL 1.20 to 4.60 and GLSL ES 1.00 to 3.20. Sections are those of the
//! OpenGL Shading Language 4.60.
//!
//! An expression has a Rust type for each of the specification's generic types, such as
//! `genFType`, and takes its width from where it stands. Every loop has a small bound.

mod declarations;
mod expressions;
mod faults;
mod floats;
mod globals;
mod idioms;
mod integers;
mod preprocessor;
mod statements;
mod textures;
mod types;

use quickfuzz_generate::Generate;

use self::declarations::Global;
use self::expressions::Fixed;
use self::faults::{Lexeme, OpenBlock};
use self::floats::FloatExpr;
use self::statements::Statement;
use self::textures::PRELUDE;
use self::types::{Glsl, Level, Scalar, Type, Writer};
use super::shared::{Scope, Unfinished, emitln};
use crate::parts::{Ending, Part};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Shader>("glsl", "GLSL fragment shader")
    .with_family("code")
    .with_extension("frag")
    .with_aliases(&["frag", "essl"])
    .with_sandbox()
    .with_density(16)
    .with_depth(16);

#[derive(Generate)]
struct Shader {
    #[generate(with = |source| *source.pick(VERSIONS))]
    version: Version,
    directive: Directive,
    #[generate(weight = 10)]
    globals: Vec<Global>,
    #[generate(len = 1.., weight = 15)]
    main: Vec<Statement>,
    colour: Fixed<4, FloatExpr>,
    main_count: Part,
    #[generate(lie, weight = 2)]
    unfinished: Option<Unfinished<Lexeme, OpenBlock>>,
    ending: Ending,
}

/// §3.3.
#[derive(Clone, Copy, Debug)]
struct Version(&'static str, Level);

const VERSIONS: &[Version] = &[
    Version("330", Level::Gl3),
    Version("100", Level::Gl2),
    Version("120", Level::Gl2),
    Version("300 es", Level::Gl3),
    Version("410 core", Level::Gl3),
    Version("310 es", Level::Gl4),
    Version("320 es", Level::Gl4),
    Version("430 compatibility", Level::Gl4),
    Version("450", Level::Desktop),
    Version("450 core", Level::Desktop),
    Version("460", Level::Desktop),
];

/// What the `#version` line says.
#[derive(Generate)]
enum Directive {
    True,
    #[generate(lie, weight = 2)]
    Other(#[generate(with = |source| *source.pick(OTHER_VERSIONS))] &'static str),
    #[generate(lie, weight = 0.3)]
    Missing,
}

const OTHER_VERSIONS: &[&str] = &[
    "100",
    "110",
    "130",
    "140",
    "150",
    "300 es",
    "310 es",
    "400",
    "420",
    "440",
    "300",
    "100 es",
    "330 es",
    "120 core",
    "450 unknown",
    "0",
    "999",
    "4294967296",
    "",
];

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "/*", "//", "#", ".", "("];

impl Encode for Shader {
    fn encode(&self, out: &mut Output) {
        let Version(version, level) = self.version;
        let body = out.nested(|out| self.write_body(&mut Writer::new(out, Glsl::new(level))));
        self.ending.write(out, |out| {
            match self.directive {
                Directive::True => writeln!(out, "#version {version}"),
                Directive::Other(other) => writeln!(out, "#version {other}"),
                Directive::Missing => {}
            }
            writeln!(out, "#ifdef GL_ES\nprecision highp float;\n#endif");
            PRELUDE.needed_by(&body).for_each(|definition| writeln!(out, "{definition}"));
            out.put(body);
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
    }
}

impl Shader {
    fn write_body(&self, w: &mut Writer<'_>) {
        w.declare_built_in("gl_FragCoord", Type::Vector(Scalar::Float, 4));
        w.declare_built_in("gl_FrontFacing", Type::Vector(Scalar::Bool, 1));
        let output = if w.has(Level::Gl3) {
            emitln!(w, "layout(location = 0) out vec4 colour;");
            "colour"
        } else {
            "gl_FragColor"
        };
        w.join(&self.globals, "");
        let main = w.captured(|w| {
            emitln!(w, "void main() {");
            w.block(Scope::Function, |w| {
                w.join(&self.main, "");
                emitln!(w, output, " = ", self.colour, ";");
            });
            emitln!(w, "}");
        });
        self.main_count.write(w.out, |out| out.put(main));
    }
}
