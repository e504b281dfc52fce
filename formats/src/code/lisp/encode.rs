//! Writes a program: its top level, and the S-expressions that are no special forms.

use super::sexp::{Feature, Sexp};
use super::special::evaluate;
use super::{Kind, Lisp, Program, Toplevel};
use crate::code::shared::{Emit, Name, Prelude, Scope, Writer, emit};
use crate::{Encode, Output};

pub(super) type W<'a> = Writer<'a, Lisp>;

/// What a program defines if it mentions the text on the left.
///
/// Each turn of a loop and each call asks `spent`, which bounds them all together.
const PRELUDE: Prelude = Prelude(&[
    ("=", "(setq *print-circle* t)"),
    ("(spent)", "(defvar *fuel* 200)\n(defun spent () (minusp (decf *fuel*)))"),
    ("(clip", "(defun clip (items most) (subseq items 0 (min most (length items))))"),
    (
        "(stretchy",
        "(defun stretchy (items) \
         (make-array (length items) :initial-contents items :adjustable t :fill-pointer t))",
    ),
    ("s0", "(defstruct s0 x)"),
    ("c0", "(defclass c0 () ((x :initarg :x :initform 0)))"),
    ("visit", "(defmethod visit (object) object)"),
]);

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "\"", "|", "#", "#\\", "#|", "#(", "'", ",", ",@"];

impl Encode for Program {
    fn encode(&self, out: &mut Output) {
        let body = out.nested(|out| Writer::new(out, Lisp { labels: 0 }).join(&self.forms, ""));
        self.ending.write(out, |out| {
            PRELUDE.mentioned_in(&body).for_each(|definition| writeln!(out, "{definition}"));
            out.put(&body);
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
    }
}

impl Emit<Lisp> for Toplevel {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::Evaluate(form) => evaluate(form, w),
            Self::Print(form) => emit!(w, "(print ", form, ")"),
            Self::Parameter(value) => define(w, 'v', Kind::Variable(value.type_of()), |w, name| {
                emit!(w, "(defparameter ", name, " ", value, ")");
            }),
            Self::Constant(value) => define(w, 'v', Kind::Constant(value.type_of()), |w, name| {
                emit!(w, "(defconstant ", name, " ", value, ")");
            }),
            Self::Macro(definition) => define(w, 'm', Kind::Macro, |w, name| {
                emit!(w, "(defmacro ", name, " ", definition, ")");
            }),
            Self::Structure(options, initial) => define(w, 's', Kind::Structure, |w, name| {
                w.put("(defstruct ");
                options.apply(w, &[&name]);
                emit!(w, " (y ", Deferred(initial), " :read-only t))");
            }),
            Self::Class(parent, options, initial) => define(w, 'c', Kind::Class, |w, name| {
                emit!(w, "(defclass ", name, " (", parent, ") ((x :initform ", Deferred(initial));
                emit!(w, options, ")))");
            }),
            Self::Method(qualifier, class, form) => {
                emit!(w, "(defmethod visit ", qualifier, "((object ", class, ")) ", Deferred(form));
                let has_next = matches!(&***qualifier, "" | ":around ");
                emit!(w, has_next.then_some(" (call-next-method)"), ")");
            }
            Self::Attempt(risk) => {
                emit!(
                    w,
                    "(handler-case ",
                    risk,
                    " (error (condition) (print (type-of condition))))"
                );
            }
            Self::Slipped(slip, form) => slip.apply(w, form),
            Self::Malformed(text) => text.emit(w),
            Self::Uncaught(risk) => risk.emit(w),
            Self::Enormous(enormity) => enormity.emit(w),
        }
        w.put("\n");
    }
}

/// Declares a name once `write` has written its definition.
fn define(w: &mut W<'_>, letter: char, kind: Kind, write: impl FnOnce(&mut W<'_>, Name)) {
    let name = w.names.fresh(letter);
    write(w, name);
    w.names.declare(name, kind);
}

/// A form that is evaluated later, and perhaps from within itself.
struct Deferred<'a>(&'a Sexp);

impl Emit<Lisp> for Deferred<'_> {
    fn emit(&self, w: &mut W<'_>) {
        w.scoped(Scope::Function, |w| emit!(w, "(unless (spent) ", self.0, ")"));
    }
}

/// An operand, which may not be evaluated, so what it defines ends with it.
impl Emit<Lisp> for Sexp {
    fn emit(&self, w: &mut W<'_>) {
        w.scoped(Scope::Block, |w| evaluate(self, w));
    }
}

/// Writes a form that is no special form, so that it can be evaluated.
pub(super) fn evaluate_plain(form: &Sexp, w: &mut W<'_>) {
    match form {
        Sexp::List(items) => {
            w.put("(list");
            items.iter().for_each(|item| emit!(w, " ", item));
            w.put(")");
        }
        Sexp::Symbol(_) | Sexp::Op(_) | Sexp::Dotted(..) | Sexp::Labelled(..) => {
            emit!(w, "'", Datum(form));
        }
        Sexp::Annotated(skipped, inner) => skipped.apply(w, &[inner]),
        Sexp::AfterSuppressed(suppressed, inner) => emit!(w, suppressed, " ", inner),
        Sexp::Conditional(feature, first, second) => conditional(w, feature, first, second),
        _ => Datum(form).emit(w),
    }
}

fn conditional(w: &mut W<'_>, feature: &Feature, first: &dyn Emit<Lisp>, second: &dyn Emit<Lisp>) {
    emit!(w, "#+", feature, " ", first, " #-", feature, " ", second);
}

/// An S-expression as it is, to be read and not evaluated.
pub(super) struct Datum<'a>(pub &'a Sexp);

impl Emit<Lisp> for Datum<'_> {
    fn emit(&self, w: &mut W<'_>) {
        match self.0 {
            Sexp::Atom(atom) => atom.emit(w),
            Sexp::Symbol(symbol) => symbol.emit(w),
            Sexp::Op(operator) => w.put(operator.name()),
            Sexp::Reference(using) => {
                let is_value = |kind| matches!(kind, Kind::Variable(_) | Kind::Constant(_));
                match w.names.name(*using, |it| is_value(it.kind)) {
                    Some(name) => name.emit(w),
                    None => w.put("t"),
                }
            }
            Sexp::Typed(value) => value.emit(w),
            Sexp::Library(call) => call.emit(w),
            Sexp::List(items) => data(w, "(", items),
            Sexp::Dotted(head, tail) => emit!(w, "(", Datum(head), " . (", Datum(tail), " . q))"),
            Sexp::Vector(items) => data(w, "#(", items),
            Sexp::Array(upper, lower) => emit!(w, "#2A((", Datum(upper), ") (", Datum(lower), "))"),
            Sexp::Quoted(inner) => emit!(w, "'", Datum(inner)),
            Sexp::Backquoted(template) => emit!(w, "`", template),
            Sexp::Labelled(sharing, inner) => {
                w.state.labels += 1;
                let label = w.state.labels;
                sharing.apply(w, &[&label, &Datum(inner)]);
            }
            Sexp::Annotated(skipped, inner) => skipped.apply(w, &[&Datum(inner)]),
            Sexp::AfterSuppressed(suppressed, inner) => emit!(w, suppressed, " ", Datum(inner)),
            Sexp::Conditional(feature, first, second) => {
                conditional(w, feature, &Datum(first), &Datum(second));
            }
            Sexp::Misshapen(operator, items) => data(w, &format!("({} ", operator.name()), items),
        }
    }
}

fn data(w: &mut W<'_>, open: &str, items: &[Sexp]) {
    w.put(open);
    w.join(items.iter().map(Datum), " ");
    w.put(")");
}
