//! Declarations (§4) and functions (§6.1).

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::expressions::{AnyExpr, Swizzle, fill, read};
use super::faults::{EnormousGlobal, InvalidGlobal};
use super::globals::{DesktopGlobal, Gl3Global, Gl4Global};
use super::preprocessor::Directive;
use super::statements::Statement;
use super::types::{Access, Glsl, Kind, Level, Place, Scalar, Specifier, Structure, Type, Writer};
use crate::code::shared::{
    Declaration, Emit, Name, Piece, Resolved, Scope, Use, emit, emitln, forms,
};

#[derive(Generate)]
pub(crate) enum Global {
    #[generate(weight = 3)]
    Uniform(Specifier),
    /// §4.3.4.
    #[generate(weight = 2)]
    Input(Interpolation, Scalar, #[generate(range = 1..=4)] u8),
    #[generate(weight = 4)]
    Variable(Initialised),
    #[generate(weight = 4)]
    Structure(Members),
    /// §4.3.9.
    #[generate(weight = 3)]
    Block(Layout, Members, #[generate(chance = 0.5)] bool),
    #[generate(weight = 16)]
    Function(Box<Function>),
    #[generate(weight = 2)]
    Directive(Directive),
    #[generate(weight = 0.7)]
    Gl3(Gl3Global),
    #[generate(weight = 0.7)]
    Gl4(Gl4Global),
    #[generate(weight = 1.5)]
    Desktop(DesktopGlobal),
    #[generate(lie, weight = 14)]
    Invalid(InvalidGlobal),
    #[generate(extreme, weight = 3)]
    Enormous(EnormousGlobal),
}

/// A variable with a value of any type.
#[derive(Generate)]
pub(crate) struct Initialised {
    #[generate(chance = 0.3)]
    is_constant: bool,
    specifier: Specifier,
    #[generate(len = 0..=2)]
    values: Vec<AnyExpr>,
}

#[derive(Generate)]
pub(crate) struct Members(#[generate(len = 1..=4)] Vec<Specifier>);

#[derive(Generate)]
pub(crate) struct Function {
    #[generate(chance = 0.2)]
    has_prototype: bool,
    #[generate(len = 0..=3)]
    parameters: Vec<Parameter>,
    #[generate(weight = 8)]
    body: Vec<Statement>,
    #[generate(chance = 0.85)]
    result: Option<(Specifier, AnyExpr)>,
    #[generate(lie, weight = 0.5)]
    is_recursive: bool,
}

#[derive(Generate)]
struct Parameter(Direction, Specifier);

pub(crate) struct Signature {
    parameters: Vec<(Direction, Type)>,
    result: Option<Type>,
}

#[derive(Generate)]
pub(crate) struct Call {
    function: Use,
    #[generate(mean = 1)]
    arguments: Vec<AnyExpr>,
}

forms! {
    /// §4.5.
    Interpolation = ["", "smooth ", "flat ", "centroid ", "smooth centroid "];
    /// §4.4.5.
    Layout = [
        "", "layout(std140) ", "layout(shared, row_major) ", "layout(packed) ",
        "layout(column_major) ",
    ];
    /// §4.6.
    Direction = ["", "", "", "in ", "const in ", "out ", "inout "];
}

impl Direction {
    fn is_output(self) -> bool {
        self.ends_with("out ")
    }
}

impl Emit<Glsl> for Global {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Uniform(specifier) => interface(w, "uniform ", specifier.resolve(w)),
            Self::Input(interpolation, scalar, width) => {
                let (qualifier, scalar) = match w.supported(*scalar) {
                    _ if !w.has(Level::Gl3) => ("varying ".into(), Scalar::Float),
                    Scalar::Float | Scalar::Bool => {
                        (format!("{}in ", &***interpolation), Scalar::Float)
                    }
                    other => ("flat in ".into(), other),
                };
                interface(w, &qualifier, Type::Vector(scalar, *width));
            }
            Self::Variable(variable) => variable.emit(w),
            Self::Block(layout, members, is_named) if w.has(Level::Gl3) => {
                emit!(w, layout, "uniform ");
                members.write_block(w, *is_named);
            }
            Self::Structure(members) | Self::Block(_, members, _) => members.write_structure(w),
            Self::Function(function) => function.emit(w),
            Self::Directive(directive) => directive.emit(w),
            Self::Gl3(global) => numbered(w, Level::Gl3, global),
            Self::Gl4(global) => numbered(w, Level::Gl4, global),
            Self::Desktop(global) => numbered(w, Level::Desktop, global),
            Self::Invalid(global) => emitln!(w, global),
            Self::Enormous(global) => emitln!(w, global),
        }
    }
}

/// Writes `global` under a name of its own, in the versions that have `level`.
fn numbered(w: &mut Writer<'_>, level: Level, global: &dyn Emit<Glsl>) {
    if w.has(level) {
        w.state.globals += 1;
        emitln!(w, global);
    }
}

fn interface(w: &mut Writer<'_>, qualifier: &str, of: Type) {
    let name = w.names.fresh('v');
    emitln!(w, qualifier, of, " ", name, ";");
    w.declare_variable(name, of, Access::ReadOnly);
}

impl Emit<Glsl> for Initialised {
    fn emit(&self, w: &mut Writer<'_>) {
        let (name, of) = (w.names.fresh('v'), self.specifier.resolve(w));
        emit!(w, self.is_constant.then_some("const "), of, " ", name, " = ");
        w.state.is_constant = self.is_constant || !w.names.in_function();
        fill(w, &of, &mut self.values.iter());
        w.state.is_constant = false;
        emitln!(w, ";");
        let access = if self.is_constant { Access::Constant } else { Access::Writable };
        w.declare_variable(name, of, access);
    }
}

impl Members {
    /// Writes a name and the braces.
    fn write(&self, w: &mut Writer<'_>) -> Rc<Structure> {
        let name = w.names.fresh('S');
        emitln!(w, name, " {");
        let member = |specifier: &Specifier| (w.names.fresh('m'), specifier.resolve(w));
        let members: Vec<_> = self.0.iter().map(member).collect();
        w.indented(|w| members.iter().for_each(|(name, of)| emitln!(w, of, " ", name, ";")));
        w.put("}");
        Rc::new(Structure { name, members })
    }

    pub fn write_structure(&self, w: &mut Writer<'_>) {
        w.put("struct ");
        let structure = self.write(w);
        emitln!(w, ";");
        w.names.declare(structure.name, Kind::Structure(structure));
    }

    fn write_block(&self, w: &mut Writer<'_>, is_named: bool) {
        let block = self.write(w);
        let instance = is_named.then(|| w.names.fresh('v'));
        emitln!(w, " ", instance, ";");
        for (name, of) in block.members.iter().cloned() {
            let path = instance.map_or(name.to_string(), |instance| format!("{instance}.{name}"));
            w.declare_place(name, Place { path: path.into(), of, access: Access::ReadOnly });
        }
    }
}

impl Emit<Glsl> for Function {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('f');
        let signature = Rc::new(Signature {
            parameters: self.parameters.iter().map(|it| (it.0, it.1.resolve(w))).collect(),
            result: self.result.as_ref().map(|(specifier, _)| specifier.resolve(w)),
        });
        if self.has_prototype {
            signature.write(w, name, |_, _, _| {});
            emitln!(w, ";");
        }
        w.state.result = signature.result.clone();
        w.scoped(Scope::Function, |w| {
            signature.write(w, name, |w, direction, of| {
                let name = w.names.fresh('p');
                emit!(w, " ", name);
                let is_constant = direction.starts_with("const");
                let access = if is_constant { Access::ReadOnly } else { Access::Writable };
                w.declare_variable(name, of.clone(), access);
            });
            emitln!(w, " {");
            w.indented(|w| self.write_body(w, name, &signature));
        });
        emitln!(w, "}");
        w.state.result = None;
        w.names.declare(name, Kind::Function(signature));
    }
}

impl Function {
    fn write_body(&self, w: &mut Writer<'_>, name: Name, signature: &Signature) {
        w.join(&self.body, "");
        if self.is_recursive {
            signature.call_and_store(w, name, &[]);
        }
        if let (Some(of), Some((_, value))) = (&signature.result, &self.result) {
            w.put("return ");
            fill(w, of, &mut std::slice::from_ref(value).iter());
            emitln!(w, ";");
        }
    }
}

impl Signature {
    /// Writes a function's header, with what `after` writes after each parameter's type.
    fn write(&self, w: &mut Writer<'_>, name: Name, after: fn(&mut Writer<'_>, Direction, &Type)) {
        emit!(w, self.result, self.result.is_none().then_some("void"), " ", name, "(");
        w.join_with(&self.parameters, ", ", |w, (direction, of)| {
            emit!(w, direction, of);
            after(w, *direction, of);
        });
        w.put(")");
    }

    /// Writes a variable for each argument, and a call that keeps its result in another.
    fn call_and_store(&self, w: &mut Writer<'_>, function: Name, arguments: &[AnyExpr]) {
        let (mut values, mut names) = (arguments.iter(), Vec::new());
        for (_, of) in &self.parameters {
            let name = w.names.fresh('v');
            emit!(w, of, " ", name, " = ");
            fill(w, of, &mut values);
            emitln!(w, ";");
            w.declare_variable(name, of.clone(), Access::Writable);
            names.push(name);
        }
        if let Some(of) = &self.result {
            let name = w.names.fresh('v');
            emit!(w, of, " ", name, " = ");
            w.declare_variable(name, of.clone(), Access::Writable);
        }
        emit!(w, function, "(");
        w.join(names, ", ");
        emitln!(w, ");");
    }
}

impl Call {
    /// Writes an expression of the type `wanted`, by a function that returns a vector.
    pub fn giving(&self, w: &mut Writer<'_>, wanted: Scalar) {
        let width = w.state.width;
        let fits = |it: &Signature| {
            matches!(it.result, Some(Type::Vector(..)))
                && !it.parameters.iter().any(|(direction, _)| direction.is_output())
        };
        let found = self.find(w, fits).filter(|_| !w.state.is_constant);
        let Some((name, signature)) = found else { return read(w, Use::Visible(0), wanted, width) };
        let call = Piece(|w: &mut Writer<'_>| {
            let mut values = self.arguments.iter();
            emit!(w, name, "(");
            w.join_with(&signature.parameters, ", ", |w, (_, of)| fill(w, of, &mut values));
            w.put(")");
        });
        let (scalar, from) = match signature.result {
            Some(Type::Vector(scalar, from)) => (scalar, from),
            _ => (wanted, width),
        };
        emit!(w, Type::Vector(wanted, width), "(");
        Swizzle::IN_ORDER.resize(w, &call, scalar, [from, width]);
        w.put(")");
    }

    /// Writes statements that call any function.
    pub fn store(&self, w: &mut Writer<'_>) {
        if let Some((name, signature)) = self.find(w, |_| true) {
            signature.call_and_store(w, name, &self.arguments);
        }
    }

    /// A lie is taken to have no parameters and no result.
    fn find(&self, w: &Writer<'_>, fits: fn(&Signature) -> bool) -> Option<(Name, Rc<Signature>)> {
        let fits = |it: &Declaration<Kind>| matches!(&it.kind, Kind::Function(its) if fits(its));
        match w.names.resolve(self.function, fits) {
            Resolved::Fitting(Declaration { name, kind: Kind::Function(it), .. }) => {
                Some((name, it))
            }
            Resolved::Unfitting(name) => {
                Some((name, Rc::new(Signature { parameters: Vec::new(), result: None })))
            }
            _ => None,
        }
    }
}
