//! Common Lisp. Section numbers are those of the ANSI standard.
//!
//! A program is made of general S-expressions. The special forms are the patterns of the function
//! that resolves their bindings, so excluding `SpecialForms` leaves them to chance.
//!
//! Each symbol and each string comes from a fixed vocabulary, so not even a lost quote can name a
//! function that deletes, signals or starts anything.

mod encode;
mod faults;
mod library;
mod macros;
mod sexp;
mod special;
mod typed;

use quickfuzz_generate::Generate;

use self::faults::{Enormity, Lexeme, Malformed, Opening, Risk, Stray};
use self::library::{ClassName, Qualifier, SlotOptions, StructureOptions};
use self::macros::MacroDefinition;
use self::sexp::Sexp;
use self::typed::Value;
use super::shared::{Language, Slip, Unfinished};
use crate::Format;
use crate::parts::Ending;

pub(super) const FORMAT: Format = Format::new::<Program>("lisp", "Common Lisp program")
    .with_family("code")
    .with_aliases(&["cl", "common-lisp"])
    .with_sandbox()
    .with_density(24)
    .with_depth(14);

#[derive(Generate)]
struct Program {
    #[generate(len = 1.., weight = 40)]
    forms: Vec<Toplevel>,
    #[generate(lie, weight = 1.5)]
    unfinished: Option<Unfinished<Lexeme, Opening>>,
    ending: Ending,
}

#[derive(Generate)]
enum Toplevel {
    #[generate(weight = 8)]
    Evaluate(Sexp),
    #[generate(weight = 8)]
    Print(Sexp),
    #[generate(weight = 10)]
    Parameter(Value),
    Constant(Value),
    Macro(MacroDefinition),
    /// `defstruct`, with the initial value of a slot.
    Structure(StructureOptions, Sexp),
    /// `defclass`, with a superclass and the initial value of a slot.
    Class(ClassName, SlotOptions, Sexp),
    /// A method of the one generic function, `visit`.
    Method(Qualifier, ClassName, Sexp),
    /// A form that may signal an error, inside a handler.
    #[generate(weight = 2)]
    Attempt(Risk),
    #[generate(lie, weight = 3)]
    Slipped(Slip<Stray>, Sexp),
    #[generate(lie, weight = 3)]
    Malformed(Malformed),
    #[generate(lie, weight = 0.3)]
    Uncaught(Risk),
    #[generate(extreme, weight = 3)]
    Enormous(Enormity),
}

/// The types that the model tells apart.
#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Ratio,
    Float,
    Char,
    Str,
    /// A proper list of integers.
    List,
    /// An adjustable vector of integers, with a fill pointer.
    Vector,
    Table,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Variable(Type),
    Constant(Type),
    /// It takes an integer, then perhaps any value, then perhaps keyword arguments.
    Function,
    /// It takes one form or more.
    Macro,
    Structure,
    Class,
    Block,
    GoTag,
    CatchTag,
}

struct Lisp {
    /// The `#n=` labels so far.
    labels: u32,
}

impl Language for Lisp {
    type Kind = Kind;
}
