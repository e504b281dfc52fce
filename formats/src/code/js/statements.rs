//! Statements and declarations (§14).

use quickfuzz_generate::Generate;

use super::classes::Class;
use super::expressions::AnyExpr;
use super::faults::{Enormous, Invalid, Newer, Token};
use super::functions::{Call, Definition};
use super::idioms::{Idiom, SloppyIdiom};
use super::numbers::{BooleanExpr, NumberExpr};
use super::objects::{ArrayExpr, Iterable, RecordExpr};
use super::protocols::ModernIdiom;
use super::types::{Js, Kind, Type, Writer};
use super::updates::{Throw, Update};
use crate::code::shared::{Emit, Form, Scope, Slip, Small, Use, emit, emitln, forms};

#[derive(Generate)]
pub(crate) struct TopLevel {
    /// It is a choice so that shrinking takes the handler away where it makes no difference.
    #[generate(chance = 0.99)]
    has_handler: bool,
    statement: Statement,
}

#[derive(Generate)]
pub(crate) enum Statement {
    #[generate(weight = 16)]
    Declare(Declarer, AnyExpr),
    #[generate(weight = 3)]
    Assign(Use, AnyExpr),
    #[generate(weight = 5)]
    Update(Update),
    #[generate(weight = 3)]
    Show(AnyExpr),
    #[generate(weight = 4)]
    Call(Call),
    #[generate(weight = 7)]
    If(BooleanExpr, Block, #[generate(chance = 0.4)] Option<Block>),
    #[generate(weight = 12)]
    Loop(Loop),
    /// It is taken if the condition holds, and if there is somewhere to jump to.
    #[generate(weight = 2)]
    Jump(BooleanExpr, Jump),
    /// What a function cannot yield or await is only evaluated.
    Suspend(Suspension),
    #[generate(weight = 4)]
    Switch(NumberExpr, #[generate(len = 1..=3)] Vec<Case>),
    #[generate(weight = 5)]
    Try(Box<Try>),
    #[generate(weight = 22)]
    Function(Box<Definition>),
    #[generate(weight = 5)]
    Class(Class),
    #[generate(weight = 2)]
    Idiom(Idiom),
    #[generate(weight = 3)]
    Modern(ModernIdiom),
    #[generate(weight = 0.7)]
    Sloppy(SloppyIdiom),
    #[generate(exotic)]
    Newer(Newer),
    #[generate(extreme, weight = 2)]
    Enormous(Enormous),
    #[generate(lie, weight = 5)]
    Invalid(Invalid),
    #[generate(lie, weight = 2)]
    Slipped(Slip<Token>, Box<Statement>),
}

/// §14.2.
#[derive(Generate)]
pub(crate) struct Block(#[generate(len = 1.., weight = 8)] Vec<Statement>);

/// §14.3.
#[derive(Generate)]
pub(crate) enum Declarer {
    Var,
    Let,
    Const,
    Destructured(Destructurer),
}

/// §14.7.
#[derive(Generate)]
pub(crate) struct Loop {
    #[generate(chance = 0.3)]
    has_label: bool,
    header: Header,
    body: Block,
}

#[derive(Generate)]
enum Header {
    Counted(Small),
    While(BooleanExpr),
    DoWhile(BooleanExpr),
    In(RecordExpr),
    /// In an asynchronous function, it is a `for await`.
    #[generate(weight = 2)]
    Of(Iterable),
}

#[derive(Generate)]
pub(crate) enum Jump {
    Break(Option<Use>),
    Continue(Option<Use>),
    Return(AnyExpr),
}

#[derive(Generate)]
pub(crate) enum Suspension {
    Yield(NumberExpr),
    Delegate(ArrayExpr),
    Await(AnyExpr),
}

/// §14.12.
#[derive(Generate)]
pub(crate) struct Case {
    /// Only the first that has none is the `default`.
    #[generate(chance = 0.7)]
    test: Option<NumberExpr>,
    body: Block,
    #[generate(chance = 0.4)]
    falls_through: bool,
}

/// §14.15.
#[derive(Generate)]
pub(crate) struct Try {
    body: Block,
    #[generate(chance = 0.4)]
    throw: Option<Throw>,
    #[generate(chance = 0.7)]
    binds_error: bool,
    handler: Block,
    #[generate(chance = 0.4)]
    finally: Option<Block>,
}

forms! {
    /// A name and its value (§14.3.3).
    Destructurer = [
        "[<0>] = [<1>]", "[, <0> = <1>] = []", "[...[<0>]] = [<1>]", "{a: <0>} = {a: <1>}",
        "{<0> = <1>} = {}", "{['k']: [<0>], ...rest<0>} = {k: [<1>], b: 2}",
    ];
}

impl Emit<Js> for TopLevel {
    fn emit(&self, w: &mut Writer<'_>) {
        match &self.statement {
            statement if !self.has_handler || statement.is_left_out(w) => statement.emit(w),
            Statement::Function(definition) => {
                let call = definition.define(w);
                guarded(w, call);
            }
            statement => guarded(w, |w| statement.emit(w)),
        }
    }
}

impl Statement {
    /// Whether the script's edition or mode lacks it.
    fn is_left_out(&self, w: &Writer<'_>) -> bool {
        match self {
            Self::Modern(_) => !w.state.is_modern,
            Self::Sloppy(_) => w.state.is_strict,
            _ => false,
        }
    }
}

/// Writes a statement with a handler, which gives a value to each variable that it was to declare.
fn guarded(w: &mut Writer<'_>, write: impl FnOnce(&mut Writer<'_>)) {
    let latest = w.names.visible().next().map(|it| it.name);
    emitln!(w, "try {");
    w.indented(write);
    w.put("} catch (error) {");
    let declared: Vec<_> =
        w.names.visible().take_while(|it| Some(it.name) != latest).cloned().collect();
    for declaration in declared {
        if let Kind::Variable(of) = declaration.kind {
            emit!(w, " ", declaration.name, " = ", w.constant(of), "; ");
        }
    }
    emitln!(w, "}");
}

impl Emit<Js> for Statement {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            _ if self.is_left_out(w) => {}
            Self::Declare(declarer, value) => declarer.write(w, value),
            Self::Assign(target, value) => {
                w.target(*target, value.of());
                w.put(" = ");
                w.bounded(value.of(), value);
                emitln!(w, ";");
            }
            Self::Update(update) => emitln!(w, update, ";"),
            Self::Show(value) => emitln!(w, "show(", value, ");"),
            Self::Call(call) => call.store(w),
            Self::If(test, yes, no) => {
                emitln!(w, "if (", test, ") ", yes, no.as_ref().map(|_| " else "), no);
            }
            Self::Loop(statement) => w.scoped(Scope::Loop, |w| statement.emit(w)),
            Self::Jump(condition, jump) => emitln!(w, "if (", condition, ") ", jump, ";"),
            Self::Suspend(suspension) => emitln!(w, suspension, ";"),
            Self::Switch(subject, cases) => switch(w, subject, cases),
            Self::Try(statement) => statement.emit(w),
            Self::Function(definition) => definition.define(w)(w),
            Self::Class(class) => class.emit(w),
            Self::Idiom(idiom) => emitln!(w, idiom),
            Self::Modern(idiom) => emitln!(w, "{ ", idiom, " }"),
            Self::Sloppy(idiom) => emitln!(w, "{ ", idiom, " }"),
            Self::Newer(statement) => emitln!(w, statement),
            Self::Enormous(statement) => emitln!(w, statement),
            Self::Invalid(statement) => emitln!(w, statement),
            Self::Slipped(slip, statement) => slip.apply(w, statement),
        }
    }
}

impl Declarer {
    fn write(&self, w: &mut Writer<'_>, value: &AnyExpr) {
        let (name, of) = (w.names.fresh('v'), value.of());
        let (keyword, kind) = match self {
            Self::Const if w.allows_lexical() => ("const ", Kind::Constant(of)),
            Self::Let | Self::Destructured(_) if w.allows_lexical() => ("let ", Kind::Variable(of)),
            _ => ("var ", Kind::Variable(of)),
        };
        let form = match self {
            Self::Destructured(form) if w.state.is_modern => **form,
            _ => Form("<0> = <1>"),
        };
        w.put(keyword);
        form.apply(w, &[&name, value]);
        emitln!(w, ";");
        w.names.declare(name, kind);
    }
}

impl Block {
    /// Writes the block, with what `first` and `last` write around its statements.
    fn write(
        &self,
        w: &mut Writer<'_>,
        first: impl FnOnce(&mut Writer<'_>),
        last: impl FnOnce(&mut Writer<'_>),
    ) {
        emitln!(w, "{");
        w.block(Scope::Block, |w| {
            first(w);
            w.join(&self.0, "");
            last(w);
        });
        w.put("}");
    }
}

impl Emit<Js> for Block {
    fn emit(&self, w: &mut Writer<'_>) {
        self.write(w, |_| {}, |_| {});
    }
}

impl Emit<Js> for Loop {
    fn emit(&self, w: &mut Writer<'_>) {
        if self.has_label {
            emit!(w, w.names.declare_fresh('L', Kind::Label), ": ");
        }
        let name = w.names.fresh('i');
        let (form, operand, of) = self.header.parts(w);
        let keyword = if w.state.is_modern { "let" } else { "var" };
        Form(form).apply(w, &[&name, operand, &keyword]);
        let first = |w: &mut Writer<'_>| {
            of.into_iter().for_each(|of| w.names.declare(name, Kind::Variable(of)));
            w.if_spent();
            emitln!(w, "break;");
        };
        self.body.write(w, first, |_| {});
        if let Header::DoWhile(condition) = &self.header {
            emit!(w, " while (", condition, ");");
        }
        w.put("\n");
    }
}

impl Header {
    /// A form of a name, an operand and a keyword; the operand; and the type of the name.
    fn parts(&self, w: &Writer<'_>) -> (&'static str, &dyn Emit<Js>, Option<Type>) {
        let number = Some(Type::Number);
        match self {
            Self::Counted(end) => ("for (<2> <0> = 0; <0> < <1>; <0>++) ", end, number),
            Self::While(condition) => ("while (<1>) ", condition, None),
            Self::DoWhile(condition) => ("do ", condition, None),
            Self::In(record) => ("for (<2> <0> in <1>) ", record, Some(Type::String)),
            Self::Of(_) if !w.state.is_modern => ("for (;;) ", &"", None),
            Self::Of(items) if w.flavour().is_async() => {
                ("for await (<2> <0> of <1>) ", items, number)
            }
            Self::Of(items) => ("for (<2> <0> of <1>) ", items, number),
        }
    }
}

impl Emit<Js> for Jump {
    fn emit(&self, w: &mut Writer<'_>) {
        match (self, w.state.function) {
            (Self::Break(label) | Self::Continue(label), _) if w.names.loops() > 0 => {
                w.put(if matches!(self, Self::Break(_)) { "break " } else { "continue " });
                let label = label.and_then(|using| {
                    w.names.name(using, |it| it.is_local && matches!(it.kind, Kind::Label))
                });
                label.emit(w);
            }
            (Self::Return(value), Some((_, result))) => {
                w.put("return ");
                w.convert(value.of(), result, value);
            }
            (Self::Return(value), None) => value.emit(w),
            _ => {}
        }
    }
}

impl Emit<Js> for Suspension {
    fn emit(&self, w: &mut Writer<'_>) {
        let flavour = w.flavour();
        match self {
            Self::Yield(value) => emit!(w, flavour.yields().then_some("yield "), value),
            Self::Delegate(items) => emit!(w, flavour.yields().then_some("yield* "), items),
            Self::Await(value) => emit!(w, flavour.is_async().then_some("await "), value),
        }
    }
}

fn switch(w: &mut Writer<'_>, subject: &NumberExpr, cases: &[Case]) {
    emitln!(w, "switch (", subject, " & 3) {");
    let default = cases.iter().position(|case| case.test.is_none());
    for (position, case) in cases.iter().enumerate() {
        match &case.test {
            _ if default == Some(position) => w.put("default: "),
            Some(test) => emit!(w, "case ", test, " & 3: "),
            None => emit!(w, "case ", position, ": "),
        }
        emitln!(w, case.body, (!case.falls_through).then_some(" break;"));
    }
    emitln!(w, "}");
}

impl Emit<Js> for Try {
    fn emit(&self, w: &mut Writer<'_>) {
        w.put("try ");
        self.body.write(w, |_| {}, |w| self.throw.iter().for_each(|it| emitln!(w, it, ";")));
        w.put(" catch ");
        w.scoped(Scope::Block, |w| {
            if self.binds_error || !w.state.is_modern {
                emit!(w, "(", w.names.declare_fresh('e', Kind::Variable(Type::Other)), ") ");
            }
            self.handler.emit(w);
        });
        emitln!(w, self.finally.as_ref().map(|_| " finally "), self.finally);
    }
}
