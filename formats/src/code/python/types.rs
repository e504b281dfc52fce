//! The types that programs keep apart, and what the encoder knows of names and of where it is.

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::functions::{Flavour, Signature};
use crate::code::shared::{self, Declaration, Emit, Form, Language, Name, Resolved, Use, emit};

pub(super) type Writer<'a> = shared::Writer<'a, Python>;

#[derive(Default)]
pub(crate) struct Python {
    pub(super) body: Body,
    /// The functions whose bodies are being written, so that a call of one is a recursion.
    pub(super) open_functions: Vec<Name>,
    /// `:=` is not allowed in the iterable of a comprehension (§6.12).
    pub(super) in_iterable: bool,
    /// The places so far that count their runs.
    places: u32,
}

/// What the statements of the innermost function may do.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    /// `None` at the top level.
    pub function: Option<(Flavour, Type)>,
    /// No jump may leave an `except*` clause (§8.4.2).
    pub in_star_handler: bool,
}

impl Language for Python {
    type Kind = Kind;
}

#[derive(Clone)]
pub(crate) enum Kind {
    Variable(Type, Access),
    /// An attribute of the named object.
    Field(Type, Name),
    /// A function, or a method of the named object.
    Function(Rc<Signature>, Option<Name>),
    Class,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Assignable,
    /// A function has named it in a `global` statement.
    Global,
    ReadOnly,
}

/// Lists, tuples and sets hold integers, and dictionaries map strings to integers.
#[derive(Clone, Copy, Debug, PartialEq, Generate)]
#[generate(with = |source| *source.pick(Type::DRAWN))]
pub(crate) enum Type {
    Int,
    Float,
    Complex,
    Bool,
    Str,
    Bytes,
    List,
    Tuple,
    Set,
    Dict,
    /// Anything else, of which a program asks only what every object can do.
    Object,
}

impl Type {
    const DRAWN: &[Self] = {
        use Type::*;
        &[Int, Int, Int, Str, Str, List, List, Float, Bool, Bytes, Tuple, Set, Dict, Object]
    };

    pub fn constant(self) -> &'static str {
        match self {
            Self::Int => "3",
            Self::Float => "1.5",
            Self::Complex => "2j",
            Self::Bool => "True",
            Self::Str => "'one two'",
            Self::Bytes => "b'bytes'",
            Self::List => "[3, 1, 2]",
            Self::Tuple => "(1, 2)",
            Self::Set => "{1, 2}",
            Self::Dict => "{'a': 1}",
            Self::Object => "None",
        }
    }

    pub fn annotation(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Float => "float | None",
            Self::Complex => "complex",
            Self::Bool => "'bool'",
            Self::Str => "str",
            Self::Bytes => "bytes",
            Self::List => "list[int]",
            Self::Tuple => "tuple[int, ...]",
            Self::Set => "set[int]",
            Self::Dict => "dict[str, int]",
            Self::Object => "object",
        }
    }

    /// Cuts down a value that may come round again, and would then grow exponentially.
    pub fn bounded(self) -> Form {
        Form(match self {
            Self::Int => "<0> % 2 ** 70",
            Self::Str | Self::Bytes | Self::List | Self::Tuple => "<0>[:60]",
            Self::Set => "set(sorted(<0>)[:60])",
            Self::Dict => "dict([*<0>.items()][:60])",
            Self::Object => "type(<0>)",
            Self::Float | Self::Complex | Self::Bool => "<0>",
        })
    }

    /// Writes `value`, which is of the type `from`, so that it gives this type.
    pub fn convert(self, w: &mut Writer<'_>, from: Self, value: &dyn Emit<Python>) {
        let conversion = match self {
            _ if self == from => "<0>",
            Self::Object => "<0>",
            Self::Int => "len(str(<0>))",
            Self::Bool => "bool(<0>)",
            Self::Str => "str(<0>)[:60]",
            Self::Bytes => "ascii(<0>)[:60].encode()",
            Self::List => "[*ascii(<0>)[:9].encode()]",
            _ => "(<0>, <1>)[1]",
        };
        Form(conversion).apply(w, &[value, &self.constant()]);
    }
}

impl Kind {
    fn value_type(&self) -> Option<Type> {
        match *self {
            Self::Variable(of, _) | Self::Field(of, _) => Some(of),
            _ => None,
        }
    }
}

/// A name, behind its object if it has one.
impl Emit<Python> for Declaration<Kind> {
    fn emit(&self, w: &mut Writer<'_>) {
        if let Kind::Field(_, object) | Kind::Function(_, Some(object)) = self.kind {
            emit!(w, object, ".");
        }
        self.name.emit(w);
    }
}

impl Writer<'_> {
    pub(super) fn declare_variable(&mut self, name: Name, of: Type) {
        self.names.declare(name, Kind::Variable(of, Access::Assignable));
    }

    /// Writes a variable of the type, or else a constant.
    pub(super) fn read(&mut self, using: Use, of: Type) {
        match self.names.resolve(using, |it| it.kind.value_type() == Some(of)) {
            Resolved::Fitting(variable) => variable.emit(self),
            Resolved::Unfitting(name) => name.emit(self),
            Resolved::Nothing => self.put(of.constant()),
        }
    }

    /// Writes a target of the type, or else an item of a list that is then dropped.
    pub(super) fn target(&mut self, using: Use, of: Type) {
        let fits = |it: &Declaration<Kind>| match it.kind {
            Kind::Variable(its, access) => its == of && it.is_local && access != Access::ReadOnly,
            Kind::Field(its, _) => its == of,
            _ => false,
        };
        match self.names.resolve(using, fits) {
            Resolved::Fitting(target) => target.emit(self),
            Resolved::Unfitting(name) => name.emit(self),
            Resolved::Nothing => emit!(self, "[", of.constant(), "][0]"),
        }
    }

    /// Starts a statement that is to leave a loop or a function which has run often enough.
    pub(super) fn if_spent(&mut self) {
        self.state.places += 1;
        let place = self.state.places;
        emit!(self, "if spent(", place, "): ");
    }

    pub(super) fn is_async(&self) -> bool {
        self.state.body.function.is_some_and(|(flavour, _)| flavour.is_async())
    }
}
