//! Function definitions (§8.7, §8.9) and calls (§6.3.4).

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::expressions::AnyExpr;
use super::statements::Statement;
use super::types::{Access, Body, Kind, Python, Type, Writer};
use crate::code::shared::{
    Declaration, Emit, Form, Name, Piece, Resolved, Scope, Use, emit, emitln, forms,
};

#[derive(Generate)]
pub(crate) struct Function {
    flavour: Flavour,
    /// The forms of `def f[T]()`, of 3.12.
    #[generate(exotic, weight = 0.5)]
    type_parameters: Option<TypeParameters>,
    #[generate(len = 0..=4)]
    parameters: Vec<Parameter>,
    /// The number of parameters before the `/`.
    #[generate(chance = 0.2, range = 1..=3)]
    positional_only: Option<usize>,
    /// The number of parameters before the `*`.
    #[generate(chance = 0.3, range = 0..=3)]
    positional: Option<usize>,
    /// It has `*rest` and `**options`.
    #[generate(chance = 0.2)]
    is_variadic: bool,
    #[generate(chance = 0.2)]
    is_annotated: bool,
    /// A variable for a `global` or `nonlocal` statement (§7.12, §7.13).
    #[generate(chance = 0.5)]
    captured: Option<Use>,
    #[generate(weight = 12)]
    body: Vec<Statement>,
    result: AnyExpr,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(crate) enum Flavour {
    #[generate(weight = 2)]
    Plain,
    /// It yields integers.
    #[generate(weight = 0.7)]
    Generator,
    #[generate(weight = 0.5)]
    Coroutine,
    #[generate(weight = 0.3)]
    AsyncGenerator,
}

#[derive(Generate)]
struct Parameter {
    of: Type,
    #[generate(chance = 0.25)]
    has_default: bool,
}

forms! {
    TypeParameters = ["[T]", "[T: int, *Ts, **P]", "[T: (int, str)]", "[T = int]"];
    Decorator = [
        "@(lambda function: function)", "@functools.partial", "@staticmethod",
        "@[lambda function: lambda *a, **k: function(*a, **k)][0]", "@typing.final",
    ];
}

/// What a call needs to know of a function.
pub(crate) struct Signature {
    flavour: Flavour,
    result: Type,
    /// Each with its type, and whether it has a default.
    parameters: Vec<(Name, Type, bool)>,
    positional_only: usize,
    positional: usize,
    is_variadic: bool,
}

/// A function and a first call of it, so that its body is sure to run.
#[derive(Generate)]
pub(crate) struct Definition {
    #[generate(chance = 0.15)]
    decorator: Option<Decorator>,
    function: Function,
    arguments: Arguments,
}

#[derive(Generate)]
pub(crate) struct Call {
    function: Use,
    arguments: Arguments,
}

/// Each parameter takes the first of `values` that has its type, and otherwise a variable.
#[derive(Generate)]
pub(crate) struct Arguments {
    #[generate(mean = 1)]
    values: Vec<AnyExpr>,
    passing: Passing,
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Passing {
    #[generate(weight = 3)]
    ByPosition,
    ByKeyword,
    /// Through `*` and `**`.
    #[generate(weight = 0.7)]
    Unpacked,
    /// `values` are passed as they are.
    #[generate(lie, weight = 0.5)]
    Regardless,
}

impl Flavour {
    pub fn is_async(self) -> bool {
        matches!(self, Self::Coroutine | Self::AsyncGenerator)
    }

    pub fn yields(self) -> bool {
        matches!(self, Self::Generator | Self::AsyncGenerator)
    }
}

impl Emit<Python> for Definition {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('f');
        let signature = self.function.signature(w);
        w.names.declare(name, Kind::Function(signature.clone(), None));
        if let Some(decorator) = self.decorator {
            emitln!(w, decorator);
        }
        self.function.define(w, name, &signature, None);
        self.arguments.store(w, &name, &signature);
    }
}

impl Function {
    pub fn signature(&self, w: &mut Writer<'_>) -> Rc<Signature> {
        let count = self.parameters.len();
        let positional = self.positional.unwrap_or(count).min(count);
        let mut follows_default = false;
        let parameters = self.parameters.iter().enumerate().map(|(position, parameter)| {
            follows_default = parameter.has_default || follows_default && position < positional;
            (w.names.fresh('p'), parameter.of, follows_default)
        });
        Rc::new(Signature {
            flavour: self.flavour,
            result: if self.flavour.yields() { Type::List } else { self.result.of() },
            parameters: parameters.collect(),
            positional_only: self.positional_only.unwrap_or(0).min(positional),
            positional,
            is_variadic: self.is_variadic,
        })
    }

    /// Writes the `def`. A method has a `receiver` before its parameters.
    pub fn define(
        &self,
        w: &mut Writer<'_>,
        name: Name,
        signature: &Signature,
        receiver: Option<Name>,
    ) {
        emit!(w, self.flavour.is_async().then_some("async "), "def ", name, self.type_parameters);
        let parameters = receiver.iter().map(Name::to_string).chain(self.declared(signature));
        emit!(w, "(", parameters.collect::<Vec<_>>().join(", "), ")");
        if self.is_annotated {
            emit!(w, " -> ", signature.result.annotation());
        }
        emitln!(w, ":");
        let body = Body { function: Some((self.flavour, signature.result)), ..Body::default() };
        let outside = std::mem::replace(&mut w.state.body, body);
        w.state.open_functions.push(name);
        w.block(Scope::Function, |w| self.write_body(w, signature));
        w.state.open_functions.pop();
        w.state.body = outside;
    }

    /// What stands between the commas of the parameter list.
    fn declared(&self, signature: &Signature) -> Vec<String> {
        let one = |&(name, of, has_default): &(Name, Type, bool)| {
            let annotation = self.is_annotated.then(|| format!(": {}", of.annotation()));
            let default = has_default.then(|| format!("={}", of.constant()));
            format!("{name}{}{}", annotation.unwrap_or_default(), default.unwrap_or_default())
        };
        let mut declared: Vec<_> = signature.parameters.iter().map(one).collect();
        if self.is_variadic {
            declared.insert(signature.positional, "*rest".into());
            declared.push("**options".into());
        } else if signature.positional < declared.len() {
            declared.insert(signature.positional, "*".into());
        }
        if signature.positional_only > 0 {
            declared.insert(signature.positional_only, "/".into());
        }
        declared
    }

    fn write_body(&self, w: &mut Writer<'_>, signature: &Signature) {
        if let Some(using) = self.captured {
            capture(w, using);
        }
        w.if_spent();
        let early = (!self.flavour.yields()).then(|| signature.result.constant());
        emitln!(w, "return ", early);
        signature.parameters.iter().for_each(|&(name, of, _)| w.declare_variable(name, of));
        self.body.iter().for_each(|statement| statement.emit(w));
        if self.flavour.yields() {
            w.put("yield ");
            Type::Int.convert(w, self.result.of(), &self.result);
            w.put("\n");
        } else {
            emitln!(w, "return ", self.result);
        }
    }
}

/// Makes a variable from outside the function assignable in it.
fn capture(w: &mut Writer<'_>, using: Use) {
    let fits = |it: &Declaration<Kind>| {
        matches!(it.kind, Kind::Variable(_, Access::Assignable | Access::Global))
    };
    match w.names.resolve(using, fits) {
        Resolved::Fitting(Declaration {
            name,
            kind: Kind::Variable(of, access),
            is_global,
            ..
        }) => {
            let is_global = is_global || access == Access::Global;
            emitln!(w, if is_global { "global " } else { "nonlocal " }, name);
            let access = if is_global { Access::Global } else { Access::Assignable };
            w.names.declare(name, Kind::Variable(of, access));
        }
        Resolved::Unfitting(name) => emitln!(w, "nonlocal ", name),
        _ => {}
    }
}

impl Call {
    /// Writes an expression of the type `wanted`, by a function that returns it if there is one.
    pub fn giving(&self, w: &mut Writer<'_>, wanted: Type) {
        let Some((callee, signature)) = self.callee(w, |it| it.result == wanted) else {
            return self.unresolved(w, wanted);
        };
        let call = Piece(|w: &mut Writer<'_>| self.write(w, &callee, &signature));
        let finished = Piece(|w: &mut Writer<'_>| signature.finished().apply(w, &[&call]));
        wanted.convert(w, signature.result, &finished);
    }

    /// Writes an iterable of integers, which is a running generator if there is one.
    pub fn iterated(&self, w: &mut Writer<'_>) {
        match self.callee(w, |it| it.flavour.yields()) {
            Some((callee, signature)) if signature.flavour == Flavour::Generator => {
                self.write(w, &callee, &signature);
            }
            _ => self.giving(w, Type::List),
        }
    }

    /// Writes a statement that keeps the result in a new variable.
    pub fn store(&self, w: &mut Writer<'_>) {
        match self.callee(w, |_| true) {
            Some((callee, signature)) if !w.state.open_functions.contains(&callee.name) => {
                self.arguments.store(w, &callee, &signature);
            }
            _ => emitln!(w, Piece(|w: &mut Writer<'_>| self.giving(w, Type::Object))),
        }
    }

    /// A function that `is_preferred`, or else any.
    fn callee(
        &self,
        w: &Writer<'_>,
        is_preferred: impl Fn(&Signature) -> bool,
    ) -> Option<(Declaration<Kind>, Rc<Signature>)> {
        let find = |fits: &dyn Fn(&Signature) -> bool| {
            let fits =
                |it: &Declaration<Kind>| matches!(&it.kind, Kind::Function(its, _) if fits(its));
            let Resolved::Fitting(callee) = w.names.resolve(self.function, fits) else {
                return None;
            };
            let Kind::Function(signature, _) = callee.kind.clone() else { return None };
            Some((callee, signature))
        };
        find(&is_preferred).or_else(|| find(&|_| true))
    }

    fn unresolved(&self, w: &mut Writer<'_>, wanted: Type) {
        match w.names.name(self.function, |it| matches!(it.kind, Kind::Function(..))) {
            Some(lie) => emit!(w, lie, "()"),
            None => w.read(Use::Visible(0), wanted),
        }
    }

    fn write(&self, w: &mut Writer<'_>, callee: &Declaration<Kind>, signature: &Signature) {
        let is_recursive = w.state.open_functions.contains(&callee.name);
        callee.emit(w);
        self.arguments.write(w, signature, is_recursive);
    }
}

impl Signature {
    /// Makes the result out of what a call gives.
    fn finished(&self) -> Form {
        Form(match self.flavour {
            Flavour::Plain => "<0>",
            Flavour::Generator => "list(<0>)",
            Flavour::Coroutine => "drive(<0>)",
            Flavour::AsyncGenerator => "drive(collect(<0>))",
        })
    }
}

impl Arguments {
    /// Writes a statement that calls `callee`, and keeps the result in a new variable.
    pub fn store(&self, w: &mut Writer<'_>, callee: &dyn Emit<Python>, signature: &Signature) {
        let finished = match signature.flavour {
            Flavour::Coroutine if w.is_async() => Form("await <0>"),
            Flavour::AsyncGenerator if w.is_async() => Form("await collect(<0>)"),
            _ => signature.finished(),
        };
        let name = w.names.fresh('v');
        let (before, after) = finished.halves();
        emit!(w, name, " = ", before, callee);
        self.write(w, signature, false);
        emitln!(w, after);
        w.declare_variable(name, signature.result);
    }

    fn write(&self, w: &mut Writer<'_>, signature: &Signature, is_recursive: bool) {
        w.put("(");
        if self.passing == Passing::Regardless {
            w.join(&self.values, ", ");
            return w.put(")");
        }
        let mut unused: Vec<_> = self.values.iter().collect();
        let (mut has_skipped, mut separator) = (false, "");
        for (position, &(name, of, has_default)) in signature.parameters.iter().enumerate() {
            let value = unused.iter().position(|it| it.of() == of).map(|at| unused.remove(at));
            if value.is_none() && has_default && position >= signature.positional_only {
                has_skipped = true;
                continue;
            }
            let value = Piece(|w: &mut Writer<'_>| match value {
                Some(value) if is_recursive => of.bounded().apply(w, &[value]),
                Some(value) => value.emit(w),
                None => w.read(Use::Visible(position), of),
            });
            let by_keyword = position >= signature.positional_only
                && (has_skipped
                    || position >= signature.positional
                    || self.passing == Passing::ByKeyword);
            w.put(std::mem::replace(&mut separator, ", "));
            self.passing.form(by_keyword).apply(w, &[&name, &value]);
        }
        if let Some(extra) = unused.first().filter(|_| signature.is_variadic) {
            emit!(w, separator, "extra=", extra);
        }
        w.put(")");
    }
}

impl Passing {
    fn form(self, by_keyword: bool) -> Form {
        Form(match (self == Self::Unpacked, by_keyword) {
            (false, false) => "<1>",
            (false, true) => "<0>=<1>",
            (true, false) => "*[<1>]",
            (true, true) => "**{'<0>': <1>}",
        })
    }
}
