//! Statements (§6).

use quickfuzz_generate::Generate;

use super::declarations::{Call, Initialised, Members};
use super::expressions::{AnyExpr, Fixed, Swizzle, fill};
use super::faults::{Enormous, Invalid, Token};
use super::idioms::{DesktopIdiom, Gl3Idiom, Gl4Idiom, Idiom};
use super::integers::{BoolExpr, IntExpr};
use super::preprocessor::{Conditional, Directive};
use super::types::{Access, Glsl, Level, Scalar, Type, Writer};
use crate::code::shared::{Emit, Scope, Slip, Use, emit, emitln, forms};

#[derive(Generate)]
pub(crate) enum Statement {
    #[generate(weight = 12)]
    Declare(#[generate(range = 1..=4)] u8, AnyExpr),
    #[generate(weight = 8)]
    Initialise(Initialised),
    Structure(Members),
    #[generate(weight = 10)]
    Assign(Assignment),
    /// A value of any type is copied, and compared.
    #[generate(weight = 2)]
    Copy(Use),
    #[generate(weight = 5)]
    Call(Call),
    #[generate(weight = 6)]
    If(Condition, Block, #[generate(chance = 0.4)] Option<Block>),
    #[generate(weight = 6)]
    Loop(Header, Condition, Block),
    /// In a version without `switch`, only the blocks are left.
    #[generate(weight = 4)]
    Switch(Fixed<1, IntExpr>, #[generate(len = 1..=3)] Vec<Case>),
    /// It is taken if the condition holds, and if there is somewhere to jump to.
    #[generate(weight = 3)]
    Jump(Condition, Jump),
    #[generate(weight = 1.5)]
    Directive(Directive),
    #[generate(weight = 4)]
    Conditional(Conditional),
    Idiom(Idiom),
    Gl3(Gl3Idiom),
    Gl4(Gl4Idiom),
    #[generate(weight = 3)]
    Desktop(DesktopIdiom),
    #[generate(extreme, weight = 2)]
    Enormous(Enormous),
    #[generate(lie, weight = 4)]
    Invalid(Invalid),
    #[generate(lie)]
    Slipped(Slip<Token>, Box<Statement>),
}

type Condition = Fixed<1, BoolExpr>;

#[derive(Generate)]
pub(crate) struct Block(#[generate(len = 1.., weight = 6)] Vec<Statement>);

/// §5.8.
#[derive(Generate)]
pub(crate) struct Assignment {
    target: Use,
    #[generate(chance = 0.4)]
    mask: Option<Swizzle>,
    /// Taken modulo the number of operators that the type has.
    #[generate(range = 0..60)]
    operator: usize,
    value: AnyExpr,
}

/// §6.2.
#[derive(Generate)]
pub(crate) struct Case {
    body: Block,
    #[generate(chance = 0.4)]
    falls_through: bool,
}

/// §6.4.
#[derive(Generate)]
pub(crate) enum Jump {
    Break,
    Continue,
    #[generate(weight = 0.5)]
    Discard,
    Return(AnyExpr),
}

forms! {
    /// A counter, a condition and a body (§6.3). The first two are all that ES 1.00 requires.
    Header = [
        "for (int <0> = 0; <0> < 4; <0>++) if (<1>) <2>",
        "for (int <0> = 6; <0> > 0; <0> -= 2) <2>", "for (int <0> = 0; <0> != 3 && <1>; ++<0>) <2>",
        "int <0> = 4; while (<0>-- > 0 && <1>) <2>",
        "int <0> = 0; do <2> while (++<0> < 3 && <1>);",
        "int <0> = 0; while (bool more = <0>++ < 3 && <1>) <2>",
    ];
}

impl Emit<Glsl> for Statement {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Declare(width, value) => declare(w, *width, value),
            Self::Initialise(variable) => variable.emit(w),
            Self::Structure(members) => members.write_structure(w),
            Self::Assign(assignment) => assignment.emit(w),
            Self::Copy(using) => copy(w, *using),
            Self::Call(call) => call.store(w),
            Self::If(test, yes, no) => {
                emitln!(w, "if (", test, ") ", yes, no.as_ref().map(|_| " else "), no);
            }
            Self::Loop(header, condition, body) => w.scoped(Scope::Loop, |w| {
                let counter = w.names.fresh('i');
                w.declare_variable(counter, Type::Vector(Scalar::Int, 1), Access::ReadOnly);
                header.apply_line(w, &[&counter, condition, body]);
            }),
            Self::Switch(subject, cases) => switch(w, subject, cases),
            Self::Jump(condition, jump) => emitln!(w, "if (", condition, ") ", jump, ";"),
            Self::Directive(directive) => directive.emit(w),
            Self::Conditional(conditional) => conditional.emit(w),
            Self::Idiom(idiom) => since(w, Level::Gl2, idiom),
            Self::Gl3(idiom) => since(w, Level::Gl3, idiom),
            Self::Gl4(idiom) => since(w, Level::Gl4, idiom),
            Self::Desktop(idiom) => since(w, Level::Desktop, idiom),
            Self::Enormous(statement) => emitln!(w, statement),
            Self::Invalid(statement) => since(w, Level::Gl2, statement),
            Self::Slipped(slip, statement) => slip.apply(w, statement),
        }
    }
}

/// Writes `idiom` in a block of its own and with operands of four components, if the version can.
fn since(w: &mut Writer<'_>, level: Level, idiom: &dyn Emit<Glsl>) {
    if w.has(level) {
        emitln!(w, "{");
        w.indented(|w| w.at_width(4, idiom));
        emitln!(w, "\n", "}");
    }
}

fn declare(w: &mut Writer<'_>, width: u8, value: &AnyExpr) {
    let (name, scalar) = (w.names.fresh('v'), w.supported(value.of()));
    emit!(w, Type::Vector(scalar, width), " ", name, " = ");
    value.write_as(w, scalar, width);
    emitln!(w, ";");
    w.declare_variable(name, Type::Vector(scalar, width), Access::Writable);
}

fn copy(w: &mut Writer<'_>, using: Use) {
    let Some(source) = w.place(using, |it| !matches!(it.of, Type::Vector(..))) else { return };
    let (name, path) = (w.names.fresh('v'), &*source.path);
    emitln!(w, source.of, " ", name, " = ", path, ";");
    emitln!(w, "if (", name, " != ", path, ") ", name, " = ", path, ";");
    w.declare_variable(name, source.of, Access::Writable);
}

impl Emit<Glsl> for Assignment {
    fn emit(&self, w: &mut Writer<'_>) {
        const OPERATORS: [&str; 11] =
            ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

        let target = w.place(self.target, |it| {
            it.access == Access::Writable && matches!(it.of, Type::Vector(..))
        });
        let Some((path, Type::Vector(scalar, mut width))) = target.map(|it| (it.path, it.of))
        else {
            return declare(w, 4, &self.value);
        };
        w.put(&path);
        if let Some(mask) = self.mask.filter(|_| width > 1) {
            width = mask.mask(w, width);
        }
        let known = match scalar {
            Scalar::Bool => 1,
            Scalar::Int | Scalar::Uint if w.has(Level::Gl3) => OPERATORS.len(),
            _ => 5,
        };
        emit!(w, " ", OPERATORS[self.operator % known], " ");
        self.value.write_as(w, scalar, width);
        emitln!(w, ";");
    }
}

impl Block {
    /// Writes the statements alone, in a scope of their own.
    pub fn write_bare(&self, w: &mut Writer<'_>) {
        w.block(Scope::Block, |w| w.join(&self.0, ""));
    }
}

impl Emit<Glsl> for Block {
    fn emit(&self, w: &mut Writer<'_>) {
        emitln!(w, "{");
        self.write_bare(w);
        w.put("}");
    }
}

fn switch(w: &mut Writer<'_>, subject: &dyn Emit<Glsl>, cases: &[Case]) {
    if !w.has(Level::Gl3) {
        return cases.iter().for_each(|case| emitln!(w, case.body));
    }
    emitln!(w, "switch (", subject, ") {");
    for (case, label) in cases.iter().zip(["case 0", "default", "case -1: case 1 + 1"]) {
        emitln!(w, label, ": ", case.body, (!case.falls_through).then_some(" break;"));
    }
    // The last label needs a statement, and a block may have none.
    emitln!(w, "break; }");
}

impl Emit<Glsl> for Jump {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Break if w.names.loops() > 0 => w.put("break"),
            Self::Continue if w.names.loops() > 0 => w.put("continue"),
            Self::Break | Self::Continue => {}
            Self::Discard => w.put("discard"),
            Self::Return(value) => {
                w.put("return ");
                if let Some(of) = w.state.result.clone() {
                    fill(w, &of, &mut std::slice::from_ref(value).iter());
                }
            }
        }
    }
}
