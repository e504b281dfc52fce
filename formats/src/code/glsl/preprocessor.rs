//! The preprocessor (§3.3).

use quickfuzz_generate::Generate;

use super::statements::Block;
use super::types::{Access, Glsl, Kind, Scalar, Type, Writer};
use crate::code::shared::{Emit, Small, emitln, forms, operations};

#[derive(Generate)]
pub(crate) enum Directive {
    /// A macro that stands for an integer.
    Constant(Small),
    #[generate(weight = 2)]
    Macro(Replacement),
    Other(Other),
}

#[derive(Generate)]
pub(crate) struct Conditional {
    test: Test,
    then: Block,
    #[generate(chance = 0.3)]
    next: Option<(Condition, Block)>,
    #[generate(chance = 0.4)]
    otherwise: Option<Block>,
}

forms! {
    Replacement = [
        "(a)", "b", "(true ? (a) : (b))", "/* neither */ ((b))", "(__LINE__ > 9 ? a : b)",
    ];
    Other = [
        "#", "#pragma optimize(off)", "#pragma debug(on)", "#pragma unknown tokens 1 (",
        "#line 100", "#line 7 2", "#undef NEVER_DEFINED", "// A comment", "/* A\n   comment */",
        "#define AGAIN 1\n#define AGAIN 1\n#undef AGAIN",
        "#define NOTHING()\nNOTHING() NOTHING ( )", "#define SELF SELF",
        "#if 0\n#error skipped\n#if 1\n#else\n#endif\n#endif",
    ];
}

operations! {
    enum Test in Glsl {
        ;
        If(condition: Condition) = ["#if <0>"],
        #[generate(weight = 0.5)]
        Defined() = [
            "#ifdef GL_ES", "#ifndef GL_ES", "# ifndef NEVER_DEFINED", "#ifdef GL_core_profile",
        ],
    }

    enum Condition in Glsl {
        #[generate(weight = 0.7)]
        Small(Small),
        ;
        #[generate(weight = 0.7)]
        Name() = [
            "__VERSION__", "__LINE__", "__FILE__", "defined GL_ES", "defined(AGAIN)", "0x10", "010",
        ],
        #[generate(weight = 0.3)]
        Unary(value: Condition) = [
            "(!<0>)", "(~<0>)", "(-<0>)", "(+<0>)", "(<0> << 2)", "(<0> >> 1)",
        ],
        #[generate(weight = 0.7)]
        Binary(left: Condition, right: Condition) = [
            "<0> + <1>", "(<0> - <1>)", "<0> * <1>", "<0> / ((<1>) | 1)", "<0> % ((<1>) | 1)",
            "<0> < <1>", "<0> > <1>", "<0> <= <1>", "<0> >= <1>", "<0> == <1>", "<0> != <1>",
            "<0> & <1>", "<0> ^ <1>", "<0> && <1>", "<0> || <1>",
        ],
    }
}

impl Emit<Glsl> for Directive {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Constant(value) => {
                let name = w.names.fresh('K');
                emitln!(w, "#define ", name, " ", value);
                w.declare_variable(name, Type::Vector(Scalar::Int, 1), Access::Constant);
            }
            Self::Macro(replacement) => {
                emitln!(
                    w,
                    "#define ",
                    w.names.declare_fresh('M', Kind::Macro),
                    "(a, b) ",
                    replacement
                );
            }
            Self::Other(directive) => directive.apply_line(w, &[]),
        }
    }
}

impl Emit<Glsl> for Conditional {
    fn emit(&self, w: &mut Writer<'_>) {
        emitln!(w, self.test);
        self.then.write_bare(w);
        if let Some((condition, block)) = &self.next {
            emitln!(w, "#elif ", condition);
            block.write_bare(w);
        }
        if let Some(block) = &self.otherwise {
            emitln!(w, "#else");
            block.write_bare(w);
        }
        emitln!(w, "#endif");
    }
}
