//! The `match` statement (§8.6).

use quickfuzz_generate::Generate;

use super::expressions::AnyExpr;
use super::numbers::BoolExpr;
use super::statements::Block;
use super::types::{Python, Type, Writer};
use crate::code::shared::{Emit, Items, Scope, emit, emitln, forms, operations};

#[derive(Generate)]
pub(crate) struct Match {
    subject: AnyExpr,
    #[generate(len = 1..=3)]
    cases: Vec<Case>,
    #[generate(chance = 0.5)]
    default: Option<Block>,
}

#[derive(Generate)]
struct Case {
    pattern: Pattern,
    #[generate(chance = 0.3)]
    guard: Option<BoolExpr>,
    body: Block,
}

/// A name that the pattern binds (§8.6.4.4).
#[derive(Generate)]
pub(crate) struct Capture;

forms! {
    /// Patterns that can fail and bind nothing, as the alternatives of `|` must.
    Closed = [
        "0", "3", "-1", "1.5", "1 + 2j", "'one two'", "b'bytes'", "None", "True", "False",
        "math.pi", "int()", "str()", "list()", "float()", "dict()", "[]", "{}", "(_, _)", "[*_]",
        "object()",
    ];
}

operations! {
    enum Pattern in Python {
        Closed(Closed),
        Capture(Capture),
        ;
        #[generate(weight = 0.3)]
        Wildcard() = ["_"],
        #[generate(weight = 0.5)]
        Or(first: Closed, second: Closed) = ["(<0> | <1>)", "(<0> | 7 | <1>)"],
        #[generate(weight = 0.3)]
        As(pattern: Pattern, name: Capture) = ["(<0> as <1>)"],
        #[generate(weight = 0.5)]
        Sequence(items: Items<Pattern>) = ["[<0>]", "(<0>,)", "[<0>, *_]"],
        #[generate(weight = 0.3)]
        Starred(first: Pattern, rest: Capture) = [
            "[<0>, *<1>]", "(*<1>, <0>)", "{'a': <0>, **<1>}",
        ],
        #[generate(weight = 0.3)]
        Mapping(value: Pattern) = [
            "{'a': <0>}", "{'key': <0>, 1: _}", "{math.pi: <0>}", "{None: <0>, -1: _, True: _,}",
            "{1 - 2j: <0>, b'a': _, False: _}",
        ],
        #[generate(weight = 0.5)]
        Class(inner: Pattern) = [
            "int(<0>)", "str(<0>)", "list(<0>)", "tuple(<0>)", "object(real=<0>)", "bool(<0>)",
            "complex(real=_, imag=<0>)", "Exception(args=<0>)", "int(<0>, real=_,)",
            "types.SimpleNamespace(a=<0>)",
        ],
    }
}

impl Emit<Python> for Capture {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('v');
        name.emit(w);
        w.declare_variable(name, Type::Object);
    }
}

impl Emit<Python> for Match {
    fn emit(&self, w: &mut Writer<'_>) {
        if !w.names.in_function() {
            // CPython 3.11 does not look in a `match` to see whether a module needs annotations.
            emitln!(w, "_: object");
        }
        emitln!(w, "match ", self.subject, ":");
        w.indented(|w| {
            self.cases.iter().for_each(|case| w.scoped(Scope::Block, |w| case.emit(w)));
            if let Some(default) = &self.default {
                emit!(w, "case _", default);
            }
        });
    }
}

impl Emit<Python> for Case {
    fn emit(&self, w: &mut Writer<'_>) {
        emit!(w, "case ", self.pattern);
        match (&self.guard, &self.pattern) {
            (Some(guard), _) => emit!(w, " if ", guard),
            // Only the last case may be one that cannot fail (§8.6.3).
            (None, Pattern::Capture(_) | Pattern::Wildcard { .. } | Pattern::As { .. }) => {
                w.put(" if True");
            }
            (None, _) => {}
        }
        self.body.emit(w);
    }
}
