//! Simple and compound statements (§7, §8).

use quickfuzz_generate::Generate;

use super::classes::Class;
use super::containers::{DictExpr, IterExpr};
use super::expressions::AnyExpr;
use super::faults::{Enormous, Invalid, Newer, Token};
use super::functions::{Call, Definition, Flavour};
use super::idioms::Idiom;
use super::numbers::{BoolExpr, IntExpr};
use super::patterns::Match;
use super::text::StrExpr;
use super::types::{Access, Kind, Python, Type, Writer};
use super::updates::{Raise, Update};
use crate::code::shared::{Emit, Form, Scope, Slip, Use, emit, emitln, forms};

#[derive(Generate)]
pub(crate) enum Statement {
    #[generate(weight = 16)]
    Declare(Declarer, AnyExpr),
    #[generate(weight = 3)]
    Assign(Use, AnyExpr),
    Unpack(Unpacker, IterExpr),
    #[generate(weight = 5)]
    Update(Update),
    #[generate(weight = 3)]
    Evaluate(Evaluator, AnyExpr),
    #[generate(weight = 4)]
    Call(Call),
    #[generate(weight = 9)]
    If(If),
    #[generate(weight = 4)]
    While(BoolExpr, Loop),
    #[generate(weight = 6)]
    For(Iteration, Loop),
    /// It is taken if the condition holds, and if there is somewhere to jump to.
    Jump(BoolExpr, Jump),
    /// Outside a generator, only the operand is left.
    #[generate(weight = 0.7)]
    Yield(Yield),
    #[generate(weight = 6)]
    Try(Box<Try>),
    #[generate(weight = 3)]
    With(With),
    #[generate(weight = 4)]
    Match(Match),
    #[generate(weight = 22)]
    Function(Box<Definition>),
    #[generate(weight = 5)]
    Class(Class),
    #[generate(weight = 2)]
    Idiom(Idiom),
    #[generate(exotic)]
    Newer(Newer),
    #[generate(extreme, weight = 2)]
    Enormous(Enormous),
    #[generate(lie, weight = 5)]
    Invalid(Invalid),
    #[generate(lie, weight = 2)]
    Slipped(Slip<Token>, Box<Statement>),
}

/// A suite, from its colon on.
#[derive(Generate)]
pub(crate) struct Block(#[generate(len = 1.., weight = 8)] Vec<Statement>);

/// §8.1.
#[derive(Generate)]
pub(crate) struct If {
    #[generate(len = 1.., weight = 0.5)]
    branches: Vec<(BoolExpr, Block)>,
    #[generate(chance = 0.4)]
    otherwise: Option<Block>,
}

/// The suites of §8.2 and §8.3.
#[derive(Generate)]
pub(crate) struct Loop {
    body: Block,
    #[generate(chance = 0.15)]
    otherwise: Option<Block>,
}

#[derive(Generate)]
pub(crate) enum Iteration {
    /// In a coroutine, it is an `async for`.
    #[generate(weight = 2)]
    Ints(IterExpr),
    #[generate(weight = 0.4)]
    Characters(StrExpr),
    #[generate(weight = 0.4)]
    Entries(DictExpr),
}

#[derive(Generate)]
pub(crate) enum Jump {
    Break,
    Continue,
    Return(AnyExpr),
}

/// §6.2.9.
#[derive(Generate)]
pub(crate) enum Yield {
    One(IntExpr),
    #[generate(weight = 0.5)]
    From(IterExpr),
}

/// §8.4.
#[derive(Generate)]
pub(crate) struct Try {
    body: Block,
    #[generate(chance = 0.4)]
    raise: Option<Raise>,
    /// The handlers are `except*` clauses.
    #[generate(chance = 0.2)]
    is_starred: bool,
    #[generate(len = 0..=1)]
    handlers: Vec<(Caught, Block)>,
    last_handler: Block,
    #[generate(chance = 0.2)]
    otherwise: Option<Block>,
    #[generate(chance = 0.3)]
    finally: Option<Block>,
}

/// §8.5. In a coroutine, it is an `async with`.
#[derive(Generate)]
pub(crate) struct With {
    manager: Manager,
    value: AnyExpr,
    body: Block,
}

forms! {
    /// A name, its value and its annotation (§7.2).
    Declarer = [
        "<0> = <1>", "<0> = <1>", "<0> = <1>", "<0> = <1>", "<0>: <2> = <1>", "<0> = _ = <1>",
        "(<0> := <1>)", "[<0>] = <1>,", "<0>, _ = <1>, 0", "<0> = \\\n<1>", "<0> = <1>;  # é",
        "(<0>): <2> = <1>", "_ = <1>; <0> = _; del _",
    ];
    /// An integer and a list, out of an iterable.
    Unpacker = [
        "<0>, *<1> = *<2>, 0", "[*<1>, <0>] = [0, *<2>]", "(<0>, _), <1> = (1, 2), list(<2>)",
        "_, *<1>, <0> = 1, *<2>, 2",
    ];
    Evaluator = [
        "print(<0>)", "print(<0>)", "print(1, <0>, sep=', ', end='.\\n')", "<0>",
        "assert [<0>], 'a list with an item is true'", "assert <0> or True",
    ];
    Caught = [
        "ValueError", "TypeError", "(KeyError, IndexError)", "ArithmeticError", "LookupError", "()",
        "StopIteration", "AssertionError",
    ];
    /// A value, and the name that it is bound to.
    Manager = [
        "Resource(<0>) as <1>", "Resource(<0>, True) as <1>", "Resource(0), Resource(<0>) as <1>",
        "(Resource(<0>) as <1>, Resource(1) as _,)", "contextlib.nullcontext(<0>) as <1>",
        "Resource([<0>, 0]) as (<1>, _)",
    ];
}

impl Emit<Python> for Statement {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Declare(declarer, value) => {
                let name = w.names.fresh('v');
                declarer.apply_line(w, &[&name, value, &value.of().annotation()]);
                w.declare_variable(name, value.of());
            }
            Self::Assign(target, value) => {
                w.target(*target, value.of());
                w.put(" = ");
                value.of().bounded().apply_line(w, &[value]);
            }
            Self::Unpack(unpacker, items) => {
                let (one, rest) = (w.names.fresh('v'), w.names.fresh('v'));
                unpacker.apply_line(w, &[&one, &rest, items]);
                w.declare_variable(one, Type::Int);
                w.declare_variable(rest, Type::List);
            }
            Self::Update(update) => emitln!(w, update),
            Self::Evaluate(evaluator, value) => evaluator.apply_line(w, &[value]),
            Self::Call(call) => call.store(w),
            Self::If(statement) => statement.emit(w),
            Self::While(condition, suites) => {
                emit!(w, "while ", condition);
                suites.write(w, |_| {});
            }
            Self::For(iteration, suites) => iteration.write(w, suites),
            Self::Jump(condition, jump) => emitln!(w, "if ", condition, ": ", jump),
            Self::Yield(statement) => emitln!(w, statement),
            Self::Try(statement) => statement.emit(w),
            Self::With(statement) => statement.emit(w),
            Self::Match(statement) => statement.emit(w),
            Self::Function(definition) => definition.emit(w),
            Self::Class(class) => class.emit(w),
            Self::Idiom(idiom) => emitln!(w, idiom),
            Self::Newer(statement) => emitln!(w, statement),
            Self::Enormous(statement) => statement.emit(w),
            Self::Invalid(statement) => emitln!(w, statement),
            Self::Slipped(slip, statement) => slip.apply(w, statement),
        }
    }
}

impl Block {
    /// Writes the suite, with what `prologue` declares or writes before its statements.
    fn write(&self, w: &mut Writer<'_>, scope: Scope, prologue: impl FnOnce(&mut Writer<'_>)) {
        emitln!(w, ":");
        w.block(scope, |w| {
            prologue(w);
            w.join(&self.0, "");
        });
    }
}

impl Emit<Python> for Block {
    fn emit(&self, w: &mut Writer<'_>) {
        self.write(w, Scope::Block, |_| {});
    }
}

fn clause(w: &mut Writer<'_>, keyword: &str, block: Option<&Block>) {
    if let Some(block) = block {
        emit!(w, keyword, block);
    }
}

impl Emit<Python> for If {
    fn emit(&self, w: &mut Writer<'_>) {
        w.join_with(&self.branches, "el", |w, (test, block)| emit!(w, "if ", test, block));
        clause(w, "else", self.otherwise.as_ref());
    }
}

impl Loop {
    fn write(&self, w: &mut Writer<'_>, declare: impl FnOnce(&mut Writer<'_>)) {
        self.body.write(w, Scope::Loop, |w| {
            declare(w);
            w.if_spent();
            emitln!(w, "break");
        });
        clause(w, "else", self.otherwise.as_ref());
    }
}

impl Iteration {
    fn write(&self, w: &mut Writer<'_>, suites: &Loop) {
        let (number, text) = (w.names.fresh('i'), w.names.fresh('k'));
        let (header, source): (_, &dyn Emit<Python>) = match self {
            Self::Ints(items) if w.is_async() => ("async for <0> in stream(<2>)", items),
            Self::Ints(items) => ("for <0> in <2>", items),
            Self::Characters(text) => ("for <0>, <1> in enumerate(<2>)", text),
            Self::Entries(dict) => ("for (<1>, <0>) in [*<2>.items()]", dict),
        };
        Form(header).apply(w, &[&number, &text, source]);
        suites.write(w, |w| {
            w.declare_variable(number, Type::Int);
            if !matches!(self, Self::Ints(_)) {
                w.declare_variable(text, Type::Str);
            }
        });
    }
}

impl Emit<Python> for Jump {
    fn emit(&self, w: &mut Writer<'_>) {
        match (self, w.state.body.function) {
            _ if w.state.body.in_star_handler => w.put("pass"),
            (Self::Break, _) if w.names.loops() > 0 => w.put("break"),
            (Self::Continue, _) if w.names.loops() > 0 => w.put("continue"),
            (Self::Return(_), Some((Flavour::AsyncGenerator, _))) => w.put("return"),
            (Self::Return(value), Some((_, result))) => {
                w.put("return ");
                result.convert(w, value.of(), value);
            }
            (Self::Return(value), None) => value.emit(w),
            _ => w.put("pass"),
        }
    }
}

impl Emit<Python> for Yield {
    fn emit(&self, w: &mut Writer<'_>) {
        let flavour = w.state.body.function.map_or(Flavour::Plain, |(flavour, _)| flavour);
        match (self, flavour) {
            (Self::One(value), Flavour::Plain) => value.emit(w),
            (Self::One(value), Flavour::Coroutine) => emit!(w, "await Resource(", value, ")"),
            (Self::One(value), _) => emit!(w, "_ = yield ", value),
            (Self::From(items), Flavour::Generator) => emit!(w, "yield from ", items),
            (Self::From(items), _) => emit!(w, "[*", items, "]"),
        }
    }
}

impl Emit<Python> for Try {
    fn emit(&self, w: &mut Writer<'_>) {
        emit!(w, "try", self.body);
        if let Some(raise) = &self.raise {
            w.indented(|w| emitln!(w, raise));
        }
        let (except, outside) =
            (if self.is_starred { "except* " } else { "except " }, w.state.body);
        w.state.body.in_star_handler |= self.is_starred;
        self.handlers.iter().for_each(|(caught, block)| emit!(w, except, caught, block));
        let error = w.names.fresh('e');
        emit!(w, except, "Exception as ", error);
        self.last_handler.write(w, Scope::Block, |w| {
            w.names.declare(error, Kind::Variable(Type::Object, Access::ReadOnly));
        });
        w.state.body = outside;
        clause(w, "else", self.otherwise.as_ref());
        clause(w, "finally", self.finally.as_ref());
    }
}

impl Emit<Python> for With {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('v');
        emit!(w, w.is_async().then_some("async "), "with ");
        self.manager.apply(w, &[&self.value, &name]);
        self.body.write(w, Scope::Block, |w| w.declare_variable(name, self.value.of()));
    }
}
