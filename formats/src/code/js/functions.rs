//! Function definitions (§15) and calls (§13.3.6).

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::expressions::AnyExpr;
use super::statements::Statement;
use super::types::{Js, Kind, Type, Writer};
use crate::code::shared::{
    Declaration, Emit, Form, Name, Piece, Resolved, Scope, Use, emit, emitln, forms,
};

#[derive(Generate)]
pub(crate) struct Function {
    flavour: Flavour,
    #[generate(len = 0..=3)]
    parameters: Vec<Parameter>,
    #[generate(chance = 0.15)]
    has_rest: bool,
    #[generate(weight = 12)]
    body: Vec<Statement>,
    result: AnyExpr,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(crate) enum Flavour {
    #[generate(weight = 2)]
    Plain,
    /// It yields numbers.
    Generator,
    #[generate(weight = 0.7)]
    Async,
    #[generate(weight = 0.4)]
    AsyncGenerator,
}

#[derive(Generate)]
struct Parameter {
    of: Type,
    #[generate(with = |source| *source.pick(BINDINGS))]
    binding: Binding,
}

/// A parameter around its name and a constant, and an argument for it around a value (§14.3.3).
#[derive(Clone, Copy, Debug)]
struct Binding(Form, Form);

const PLAIN: Binding = Binding(Form("<0>"), Form("<0>"));
const BINDINGS: &[Binding] = &[
    PLAIN,
    PLAIN,
    PLAIN,
    Binding(Form("<0> = <1>"), Form("<0>")),
    Binding(Form("[<0>] = [<1>]"), Form("[<0>]")),
    Binding(Form("{key: <0> = <1>}"), Form("{key: <0>}")),
];

/// What a call needs to know of a function.
pub(crate) struct Signature {
    flavour: Flavour,
    result: Type,
    parameters: Vec<(Type, Binding)>,
}

/// A function and a first call of it, so that its body is sure to run.
#[derive(Generate)]
pub(crate) struct Definition {
    style: Style,
    function: Function,
    arguments: Arguments,
}

#[derive(Generate)]
enum Style {
    #[generate(weight = 2)]
    Declaration,
    Expression,
    Arrow,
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

#[derive(Generate)]
enum Passing {
    #[generate(weight = 3)]
    Direct,
    Indirect(Indirect),
    Modern(ModernCall),
    /// `values` are passed as they are.
    #[generate(lie, weight = 0.5)]
    Regardless,
}

forms! {
    /// A function, its arguments and its `this`.
    Indirect = ["<0>.apply(<2>, [<1>])", "<0>.bind(<2>)(<1>)", "<0>.call.apply(<0>, [<2>, <1>])"];
    ModernCall = ["<0>(...[<1>])", "(<0>?.(<1>))", "Reflect.apply(<0>, <2>, [<1>])"];
}

impl Flavour {
    pub fn is_async(self) -> bool {
        matches!(self, Self::Async | Self::AsyncGenerator)
    }

    pub fn yields(self) -> bool {
        matches!(self, Self::Generator | Self::AsyncGenerator)
    }
}

impl Definition {
    /// Writes the function, which cannot throw, and gives what writes the call.
    pub fn define(&self, w: &mut Writer<'_>) -> impl Fn(&mut Writer<'_>) + use<'_> {
        let (name, signature) = (w.names.fresh('f'), self.function.signature(w));
        w.names.declare(name, Kind::Function(signature.clone(), None));
        let (prefix, star) = signature.modifiers();
        let (head, arrow, end) = match self.style {
            // ES5 has no declarations in blocks.
            Style::Declaration if w.state.is_modern || w.level == 0 => {
                (format!("{prefix}function{star} {name}"), "", "")
            }
            Style::Arrow if w.state.is_modern && !signature.flavour.yields() => {
                (format!("const {name} = {prefix}"), " =>", ";")
            }
            _ => (format!("var {name} = {prefix}function{star} "), "", ";"),
        };
        w.put(&head);
        self.function.write(w, name, &signature, arrow, |_| {});
        emitln!(w, end);
        move |w| self.arguments.store(w, (&name, None), &signature)
    }
}

impl Function {
    pub fn signature(&self, w: &Writer<'_>) -> Rc<Signature> {
        let is_modern = w.state.is_modern;
        let flavour = if is_modern { self.flavour } else { Flavour::Plain };
        let parameter = |it: &Parameter| (it.of, if is_modern { it.binding } else { PLAIN });
        Rc::new(Signature {
            flavour,
            result: if flavour.yields() { Type::Array } else { self.result.of() },
            parameters: self.parameters.iter().map(parameter).collect(),
        })
    }

    /// Writes the parameters, `arrow`, and the body, which starts with what `prologue` writes.
    pub fn write(
        &self,
        w: &mut Writer<'_>,
        name: Name,
        signature: &Signature,
        arrow: &str,
        prologue: impl FnOnce(&mut Writer<'_>),
    ) {
        let outside = w.state.function.replace((signature.flavour, signature.result));
        w.state.open_functions.push(name);
        w.scoped(Scope::Function, |w| {
            self.write_parameters(w, signature);
            emitln!(w, arrow, " {");
            w.indented(|w| {
                w.if_spent();
                emitln!(w, "return ", w.constant(signature.result), ";");
                prologue(w);
                w.join(&self.body, "");
                let (keyword, wanted) = match signature.flavour.yields() {
                    true => ("yield ", Type::Number),
                    false => ("return ", signature.result),
                };
                w.put(keyword);
                w.convert(self.result.of(), wanted, &self.result);
                emitln!(w, ";");
            });
        });
        w.put("}");
        w.state.open_functions.pop();
        w.state.function = outside;
    }

    fn write_parameters(&self, w: &mut Writer<'_>, signature: &Signature) {
        w.put("(");
        w.join_with(&signature.parameters, ", ", |w, &(of, binding)| {
            let name = w.names.declare_fresh('p', Kind::Variable(of));
            binding.0.apply(w, &[&name, &w.constant(of)]);
        });
        if self.has_rest && w.state.is_modern {
            let rest = w.names.declare_fresh('p', Kind::Variable(Type::Array));
            emit!(w, (!signature.parameters.is_empty()).then_some(", "), "...", rest);
        }
        w.put(")");
    }
}

impl Signature {
    /// What goes before `function`, and what after it.
    pub fn modifiers(&self) -> (&'static str, &'static str) {
        let star = if self.flavour.yields() { "*" } else { "" };
        (if self.flavour.is_async() { "async " } else { "" }, star)
    }

    /// Makes a result out of what a call gives, or else out of a constant.
    fn finished(&self) -> Form {
        Form(match self.flavour {
            Flavour::Plain => "<0>",
            Flavour::Generator => "[...<0>]",
            // A rejection that nothing handles would end the program.
            Flavour::Async => "(ignore(<0>), <1>)",
            Flavour::AsyncGenerator => "(ignore(drain(<0>)), <1>)",
        })
    }
}

/// What is called, and the object that it is a method of.
pub(super) type Callee<'a> = (&'a dyn Emit<Js>, Option<Name>);

struct Found {
    declaration: Declaration<Kind>,
    signature: Rc<Signature>,
    object: Option<Name>,
    is_recursive: bool,
}

impl Call {
    /// Writes an expression of the type `wanted`, by a function that returns it if there is one.
    pub fn giving(&self, w: &mut Writer<'_>, wanted: Type) {
        let Some(found) = self.find(w, |it| it.result == wanted) else {
            return match w.names.name(self.function, |it| matches!(it.kind, Kind::Function(..))) {
                Some(lie) => emit!(w, lie, "()"),
                None => w.read(Use::Visible(0), wanted),
            };
        };
        let (result, form) = (found.signature.result, found.signature.finished());
        let call = Piece(|w: &mut Writer<'_>| self.write(w, &found));
        let finished = Piece(|w: &mut Writer<'_>| form.apply(w, &[&call, &w.constant(result)]));
        w.convert(result, wanted, &finished);
    }

    /// Writes an iterable of numbers, which is a running generator if there is one.
    pub fn iterated(&self, w: &mut Writer<'_>) {
        match self.find(w, |it| it.flavour == Flavour::Generator) {
            Some(found) if found.signature.flavour == Flavour::Generator => self.write(w, &found),
            _ => self.giving(w, Type::Array),
        }
    }

    /// Writes a statement that keeps the result in a new variable.
    pub fn store(&self, w: &mut Writer<'_>) {
        match self.find(w, |_| true).filter(|found| !found.is_recursive) {
            Some(it) => self.arguments.store(w, (&it.declaration, it.object), &it.signature),
            None => emitln!(w, Piece(|w: &mut Writer<'_>| self.giving(w, Type::Other)), ";"),
        }
    }

    /// A function that `is_preferred`, or else any.
    fn find(&self, w: &Writer<'_>, is_preferred: impl Fn(&Signature) -> bool) -> Option<Found> {
        [&is_preferred as &dyn Fn(&Signature) -> bool, &|_| true].iter().find_map(|fits| {
            let found = w.names.resolve(self.function, |it| match &it.kind {
                Kind::Function(signature, _) => fits(signature),
                _ => false,
            });
            let Resolved::Fitting(declaration) = found else { return None };
            let Kind::Function(signature, object) = declaration.kind.clone() else { return None };
            let is_recursive = w.state.open_functions.contains(&declaration.name);
            Some(Found { declaration, signature, object, is_recursive })
        })
    }

    fn write(&self, w: &mut Writer<'_>, found: &Found) {
        let callee: Callee<'_> = (&found.declaration, found.object);
        self.arguments.write(w, callee, &found.signature, found.is_recursive);
    }
}

impl Arguments {
    /// Writes a statement that calls `callee`, and keeps the result in a new variable.
    pub fn store(&self, w: &mut Writer<'_>, callee: Callee<'_>, signature: &Signature) {
        let finished = match signature.flavour {
            Flavour::Async if w.flavour().is_async() => Form("await <0>"),
            _ => signature.finished(),
        };
        let name = w.names.fresh('v');
        let call = Piece(|w: &mut Writer<'_>| self.write(w, callee, signature, false));
        emit!(w, "var ", name, " = ");
        finished.apply(w, &[&call, &w.constant(signature.result)]);
        emitln!(w, ";");
        w.names.declare(name, Kind::Variable(signature.result));
    }

    fn write(
        &self,
        w: &mut Writer<'_>,
        (function, object): Callee<'_>,
        signature: &Signature,
        is_recursive: bool,
    ) {
        let form = match self.passing {
            Passing::Indirect(form) => *form,
            Passing::Modern(form) if w.state.is_modern => *form,
            _ => Form("<0>(<1>)"),
        };
        let list = Piece(|w: &mut Writer<'_>| match self.passing {
            Passing::Regardless => w.join(&self.values, ", "),
            _ => self.write_fitting(w, signature, is_recursive),
        });
        let this = object.map_or("0".to_owned(), |object| object.to_string());
        form.apply(w, &[function, &list, &this]);
    }

    fn write_fitting(&self, w: &mut Writer<'_>, signature: &Signature, is_recursive: bool) {
        let mut unused: Vec<_> = self.values.iter().collect();
        w.join_with(signature.parameters.iter().enumerate(), ", ", |w, (at, &(of, binding))| {
            let value = unused.iter().position(|it| it.of() == of).map(|at| unused.remove(at));
            let value = Piece(|w: &mut Writer<'_>| match value {
                Some(value) if is_recursive => w.bounded(of, value),
                Some(value) => value.emit(w),
                None => w.read(Use::Visible(at), of),
            });
            binding.1.apply(w, &[&value]);
        });
    }
}
