//! The types that programs keep apart, and what the encoder knows of names and of where it is.

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::functions::{Flavour, Signature};
use crate::code::shared::{self, Declaration, Emit, Form, Language, Name, Resolved, Use, emit};

pub(super) type Writer<'a> = shared::Writer<'a, Js>;

#[derive(Default)]
pub(crate) struct Js {
    /// Features that are newer than ES5 may be written.
    pub(super) is_modern: bool,
    pub(super) is_strict: bool,
    /// The innermost function, and the type that it returns.
    pub(super) function: Option<(Flavour, Type)>,
    /// The functions whose bodies are being written, so that a call of one is a recursion.
    pub(super) open_functions: Vec<Name>,
    /// The places so far that count their runs.
    places: u32,
}

impl Js {
    pub(super) fn new(is_modern: bool, is_strict: bool) -> Self {
        Self { is_modern, is_strict, ..Self::default() }
    }
}

impl Language for Js {
    type Kind = Kind;
}

#[derive(Clone)]
pub(crate) enum Kind {
    Variable(Type),
    Constant(Type),
    /// A property of the named object, and what goes between them: `.` or `.#`.
    Field(Type, Name, &'static str),
    /// A function, or a method of the named object.
    Function(Rc<Signature>, Option<Name>),
    Class,
    /// The label of a loop.
    Label,
}

/// Arrays, records and collections hold numbers.
#[derive(Clone, Copy, Debug, PartialEq, Generate)]
#[generate(with = |source| *source.pick(Type::DRAWN))]
pub(crate) enum Type {
    Number,
    BigInt,
    Boolean,
    String,
    RegExp,
    Date,
    Array,
    TypedArray,
    Record,
    Map,
    Set,
    /// Anything else that can be made a string.
    Other,
}

impl Type {
    const DRAWN: &[Self] = {
        use Type::*;
        &[Number, Number, Number, String, String, Array, Array, Boolean, Record, Map, BigInt, Other]
    };

    /// Cuts down a value that may come round again, and would then grow exponentially.
    pub fn bounded(self) -> Form {
        Form(match self {
            Self::String | Self::Array => "<0>.slice(0, 60)",
            Self::BigInt => "<0> % <1>",
            Self::Other => "typeof <0>",
            _ => "<0>",
        })
    }
}

impl Kind {
    fn value_type(&self) -> Option<Type> {
        match *self {
            Self::Variable(of) | Self::Constant(of) | Self::Field(of, ..) => Some(of),
            _ => None,
        }
    }
}

/// A name, behind its object if it has one.
impl Emit<Js> for Declaration<Kind> {
    fn emit(&self, w: &mut Writer<'_>) {
        match self.kind {
            Kind::Field(_, object, access) => emit!(w, object, access, self.name),
            Kind::Function(_, Some(object)) => emit!(w, object, ".", self.name),
            _ => self.name.emit(w),
        }
    }
}

impl Writer<'_> {
    pub(super) fn constant(&self, of: Type) -> &'static str {
        match of {
            Type::Number => "3",
            Type::Boolean => "true",
            Type::String => "'one two'",
            Type::RegExp => "/o/",
            Type::Date => "new Date(0)",
            Type::Array => "[3, 1, 2]",
            Type::Record => "({a: 1})",
            Type::Other => "null",
            // ES5 has none of the rest, and no operation on them is written.
            _ if !self.state.is_modern => "0",
            Type::BigInt => "0x3fffffffffffffffffn",
            Type::TypedArray => "new Int16Array(4)",
            Type::Map => "new Map([['a', 1]])",
            Type::Set => "new Set([1, 2])",
        }
    }

    /// Writes `value`, cut down as [`Type::bounded`] says.
    pub(super) fn bounded(&mut self, of: Type, value: &dyn Emit<Js>) {
        of.bounded().apply(self, &[value, &self.constant(of)]);
    }

    /// Writes `value`, which is of the type `from`, so that it gives the type `to`.
    pub(super) fn convert(&mut self, from: Type, to: Type, value: &dyn Emit<Js>) {
        let conversion = match to {
            _ if to == from => "<0>",
            Type::Other => "<0>",
            Type::Number => "String(<0>).length",
            Type::Boolean => "(!!<0>)",
            Type::String => "String(<0>).slice(0, 60)",
            _ => "(<0>, <1>)",
        };
        Form(conversion).apply(self, &[value, &self.constant(to)]);
    }

    /// Writes a variable of the type, or else a constant.
    pub(super) fn read(&mut self, using: Use, of: Type) {
        let found = self.names.resolve(using, |it| it.kind.value_type() == Some(of));
        self.resolved_or(found, Form("<0>"), of);
    }

    /// Writes a target of the type, or else an element of an array that is then dropped.
    pub(super) fn target(&mut self, using: Use, of: Type) {
        let found = self.names.resolve(using, |it| {
            it.kind.value_type() == Some(of) && !matches!(it.kind, Kind::Constant(_))
        });
        self.resolved_or(found, Form("[<0>][0]"), of);
    }

    fn resolved_or(&mut self, found: Resolved<Kind>, fallback: Form, of: Type) {
        match found {
            Resolved::Fitting(variable) => variable.emit(self),
            Resolved::Unfitting(name) => name.emit(self),
            Resolved::Nothing => fallback.apply(self, &[&self.constant(of)]),
        }
    }

    /// Starts a statement that is to leave a loop or a function which has run often enough.
    pub(super) fn if_spent(&mut self) {
        self.state.places += 1;
        let place = self.state.places;
        emit!(self, "if (spent(", place, ")) ");
    }

    pub(super) fn flavour(&self) -> Flavour {
        self.state.function.map_or(Flavour::Plain, |(flavour, _)| flavour)
    }

    /// Whether a declaration here may be lexical. Those of the top level have to outlive the `try`
    /// around them, which is their one level of indentation.
    pub(super) fn allows_lexical(&self) -> bool {
        self.state.is_modern && (self.level > 1 || self.names.in_function())
    }
}
