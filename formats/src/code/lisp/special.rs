//! The special forms (§3.1.2.1.2), as the patterns of the function that resolves their bindings.

use quickfuzz_generate::patterns;

use super::encode::{Datum, W, evaluate_plain};
use super::sexp::Operator::{self, *};
use super::sexp::Sexp::{self, List, Op, Reference, Typed};
use super::typed::Value;
use super::{Kind, Lisp, Type};
use crate::code::shared::{Emit, Name, Scope, Use, emit};

/// Writes a form that is to be evaluated. What it defines lasts to the end of the open scope.
#[patterns(pub(super) SpecialForms)]
pub(super) fn evaluate(form: &Sexp, w: &mut W<'_>) {
    match form {
        #[generate(name = quote)]
        List(it) if let [Op(Quote), datum] = &it[..] => emit!(w, "(quote ", Datum(datum), ")"),
        #[generate(name = conditional, weight = 2)]
        List(it) if let [Op(If), test, then, otherwise] = &it[..] => {
            emit!(w, "(if ", test, " ", then, " ", otherwise, ")");
        }
        #[generate(name = sequence, weight = 2)]
        List(it) if let [Op(op @ (Progn | Locally | EvalWhen)), rest @ ..] = &it[..] => {
            emit!(w, "(", op.name(), preamble(*op), Body(rest), ")");
        }
        #[generate(name = operands, weight = 3)]
        List(it)
            if let [
                Op(op @ (And | Or | When | Unless | UnwindProtect | MultipleValueProg1)),
                first,
                rest @ ..,
            ] = &it[..] =>
        {
            emit!(w, "(", op.name(), " ", first, Body(rest), ")");
        }
        #[generate(name = multiple_value_call)]
        List(it) if let [Op(MultipleValueCall), rest @ ..] = &it[..] => {
            emit!(w, "(multiple-value-call #'list", Body(rest), ")");
        }
        #[generate(name = bind, weight = 4)]
        List(it)
            if let [Op(op @ (Let | LetStar)), first @ Typed(_), List(more), rest @ ..] =
                &it[..] =>
        {
            bind(w, *op, std::iter::once(first).chain(more), rest);
        }
        #[generate(name = symbol_macrolet)]
        List(it) if let [Op(SymbolMacrolet), Typed(value), rest @ ..] = &it[..] => {
            let name = w.names.fresh('v');
            w.scoped(Scope::Isolated, |w| emit!(w, "(symbol-macrolet ((", name, " ", value, "))"));
            finish(w, &[(name, Kind::Constant(value.type_of()))], rest);
        }
        #[generate(name = progv)]
        List(it) if let [Op(Progv), Typed(value), rest @ ..] = &it[..] => {
            let name = w.names.fresh('v');
            emit!(w, "(progv '(", name, ") (list ", value, ") (print (symbol-value '", name, "))");
            finish(w, &[], rest);
        }
        #[generate(name = destructure)]
        List(it)
            if let [Op(op @ (DestructuringBind | MultipleValueBind)), value, rest @ ..] =
                &it[..] =>
        {
            destructure(w, *op, value, rest);
        }
        #[generate(name = setq, weight = 3)]
        List(it) if let [Op(Setq), Reference(target), Typed(value)] = &it[..] => {
            assign(w, *target, value);
        }
        #[generate(name = the)]
        List(it) if let [Op(The), Typed(value)] = &it[..] => {
            emit!(w, "(the ", specifier(value.type_of()), " ", value, ")");
        }
        #[generate(name = load_time_value)]
        List(it) if let [Op(LoadTimeValue), value] = &it[..] => {
            w.scoped(Scope::Isolated, |w| emit!(w, "(load-time-value ", value, " t)"));
        }
        #[generate(name = exit_point, weight = 3)]
        List(it) if let [Op(op @ (Block | Catch | Tagbody)), rest @ ..] = &it[..] => {
            exit_point(w, *op, rest);
        }
        #[generate(name = exit, weight = 2)]
        List(it)
            if let [Op(op @ (ReturnFrom | Throw | Go)), Reference(target), value] = &it[..] =>
        {
            exit(w, *op, *target, value);
        }
        #[generate(name = defun, weight = 2)]
        List(it) if let [Op(Defun), List(defaults), rest @ ..] = &it[..] => {
            let name = w.names.fresh('f');
            emit!(w, "(defun ", name, " ");
            lambda(w, None, defaults, rest);
            w.names.declare(name, Kind::Function);
        }
        #[generate(name = local_function, weight = 2)]
        List(it) if let [Op(op @ (Flet | Labels)), List(defaults), value, rest @ ..] = &it[..] => {
            let name = w.names.fresh('f');
            emit!(w, "(", op.name(), " ((", name, " ");
            lambda(w, matches!(op, Labels).then_some(name), defaults, std::slice::from_ref(value));
            emit!(w, ") (", name, " 2)");
            finish(w, &[(name, Kind::Function)], rest);
        }
        #[generate(name = closure)]
        List(it) if let [Op(op @ (Function | Lambda)), List(defaults), rest @ ..] = &it[..] => {
            let is_long = matches!(op, Function);
            w.put(if is_long { "(funcall (function (lambda " } else { "((lambda " });
            lambda(w, None, defaults, rest);
            emit!(w, is_long.then_some(")"), " 1)");
        }
        #[generate(name = macrolet)]
        List(it) if let [Op(Macrolet), value, rest @ ..] = &it[..] => {
            let name = w.names.fresh('m');
            emit!(w, "(macrolet ((", name, " (&rest forms) (list* 'progn '");
            w.scoped(Scope::Isolated, |w| emit!(w, value, " forms)))"));
            finish(w, &[(name, Kind::Macro)], rest);
        }
        #[generate(name = clauses, weight = 2)]
        List(it) if let [Op(op @ (Cond | Case | Typecase)), key, rest @ ..] = &it[..] => {
            clauses(w, *op, key, rest);
        }
        #[generate(name = count, weight = 2)]
        List(it)
            if let [Op(op @ (Dotimes | Do)), Typed(Value::Int(limit)), rest @ ..] = &it[..] =>
        {
            iterate(w, *op, limit, rest);
        }
        #[generate(name = dolist)]
        List(it) if let [Op(Dolist), Typed(Value::List(items)), rest @ ..] = &it[..] => {
            iterate(w, Dolist, items, rest);
        }
        #[generate(name = handler_case)]
        List(it) if let [Op(HandlerCase), value, rest @ ..] = &it[..] => {
            emit!(w, "(handler-case (progn ", value, " (signal \"q\")) (simple-condition ()");
            emit!(w, Body(rest), "))");
        }
        #[generate(name = restart_case)]
        List(it) if let [Op(RestartCase), value, rest @ ..] = &it[..] => {
            let name = w.names.fresh('v');
            emit!(
                w,
                "(restart-case (invoke-restart 'again ",
                value,
                ") (again (",
                name,
                ") (values)"
            );
            finish(w, &[(name, Kind::Variable(Type::Any))], rest);
            w.put(")");
        }
        other => evaluate_plain(other, w),
    }
}

/// Forms that are evaluated in turn, each on a line of its own.
struct Body<'a>(&'a [Sexp]);

impl Emit<Lisp> for Body<'_> {
    fn emit(&self, w: &mut W<'_>) {
        w.block(Scope::Block, |w| {
            for form in self.0 {
                w.put("\n");
                evaluate(form, w);
            }
        });
    }
}

/// Writes `body` in the scope of `bindings`, and closes the form.
fn finish(w: &mut W<'_>, bindings: &[(Name, Kind)], body: &[Sexp]) {
    w.scoped(Scope::Block, |w| {
        bindings.iter().for_each(|&(name, kind)| w.names.declare(name, kind));
        emit!(w, Body(body), ")");
    });
}

fn preamble(operator: Operator) -> &'static str {
    match operator {
        Locally => " (declare (optimize (speed 1) safety) (notinline car))",
        EvalWhen => " (:compile-toplevel :load-toplevel :execute)",
        _ => "",
    }
}

fn specifier(of: Type) -> &'static str {
    match of {
        Type::Int => "(integer * *)",
        Type::Ratio => "rational",
        Type::Float => "real",
        Type::Char => "character",
        Type::Str => "string",
        Type::List => "(or null cons)",
        Type::Vector => "(array t (*))",
        Type::Table => "hash-table",
        Type::Any => "t",
    }
}

fn type_of(form: &Sexp) -> Type {
    if let Typed(value) = form { value.type_of() } else { Type::Any }
}

fn bind<'a>(w: &mut W<'_>, op: Operator, values: impl Iterator<Item = &'a Sexp>, body: &[Sexp]) {
    w.scoped(Scope::Block, |w| {
        let mut pending = Vec::new();
        emit!(w, "(", op.name(), " (");
        w.join_with(values, " ", |w, value| {
            let (name, kind) = (w.names.fresh('v'), Kind::Variable(type_of(value)));
            emit!(w, "(", name, " ", value, ")");
            match op {
                LetStar => w.names.declare(name, kind),
                _ => pending.push((name, kind)),
            }
        });
        w.put(")");
        finish(w, &pending, body);
    });
}

fn destructure(w: &mut W<'_>, op: Operator, value: &Sexp, body: &[Sexp]) {
    let [first, second] = ['v'; 2].map(|letter| w.names.fresh(letter));
    match op {
        MultipleValueBind => emit!(w, "(", op.name(), " (", first, " ", second, ") ", value),
        _ => {
            emit!(w, "(", op.name(), " ((", first, ") . ", second, ") (list (list ", value, ") 1)")
        }
    }
    finish(w, &[first, second].map(|name| (name, Kind::Variable(Type::Any))), body);
}

/// A value that a loop assigns could grow with each turn, so it is cut down.
fn assign(w: &mut W<'_>, target: Use, value: &Value) {
    let fitting = [value.type_of(), Type::Any].map(Kind::Variable);
    let Some(name) = w.names.name(target, |it| fitting.contains(&it.kind)) else {
        return value.emit(w);
    };
    let (open, close) = match value.type_of() {
        Type::Int => ("(rem ", " 1000003)"),
        Type::Ratio => ("(/ (rem (round ", " 1/7) 999) 7)"),
        Type::Float => ("(sin ", ")"),
        Type::Str | Type::List => ("(clip ", " 40)"),
        Type::Char | Type::Vector | Type::Table | Type::Any => ("", ""),
    };
    emit!(w, "(setq ", name, " ", open, value, close, ")");
}

fn exit_point(w: &mut W<'_>, op: Operator, body: &[Sexp]) {
    let name = w.names.fresh('t');
    let kind = exit_kind(op);
    match kind {
        Kind::Block => emit!(w, "(block ", name),
        Kind::CatchTag => emit!(w, "(catch '", name),
        // An atom directly in a `tagbody` would be a tag.
        _ => w.put("(tagbody 1 (progn"),
    }
    finish(w, &[(name, kind)], body);
    if kind == Kind::GoTag {
        emit!(w, " (unless (or (spent) (evenp *fuel*)) (go 1)) ", name, ")");
    }
}

fn exit_kind(op: Operator) -> Kind {
    match op {
        Block | ReturnFrom => Kind::Block,
        Catch | Throw => Kind::CatchTag,
        _ => Kind::GoTag,
    }
}

/// Where no exit point is in reach, the exit brings its own.
fn exit(w: &mut W<'_>, op: Operator, target: Use, value: &Sexp) {
    let kind = exit_kind(op);
    match (kind, w.names.name(target, |it| it.is_local && it.kind == kind)) {
        (Kind::Block, Some(name)) => emit!(w, "(return-from ", name, " ", value, ")"),
        (Kind::Block, None) => emit!(w, "(block nil (return ", value, "))"),
        (Kind::CatchTag, Some(name)) => emit!(w, "(throw '", name, " ", value, ")"),
        (Kind::CatchTag, None) => emit!(w, "(catch :q (throw :q ", value, "))"),
        (_, Some(name)) => emit!(w, "(when ", value, " (go ", name, "))"),
        (_, None) => emit!(w, "(tagbody (when ", value, " (go q)) q)"),
    }
}

/// Writes a lambda list (§3.4.1) and a body, and closes the form. Of `defaults`, the first is that
/// of the optional parameter, the second that of a keyword, and the rest are for `&aux`.
fn lambda(w: &mut W<'_>, itself: Option<Name>, defaults: &[Sexp], body: &[Sexp]) {
    w.scoped(Scope::Function, |w| {
        let number = w.names.declare_fresh('p', Kind::Variable(Type::Int));
        emit!(w, "(", number);
        for (position, default) in defaults.iter().enumerate() {
            let name = w.names.fresh('p');
            match position {
                0 => emit!(w, " &optional (", name, " ", default, " given) &rest more"),
                1 => emit!(w, " &key ((:k ", name, ") ", default, ") &allow-other-keys"),
                _ => emit!(w, (position == 2).then_some(" &aux"), " (", name, " ", default, ")"),
            }
            // An argument can be anything.
            let known = if position < 2 { Type::Any } else { type_of(default) };
            w.names.declare(name, Kind::Variable(known));
        }
        emit!(w, defaults.is_empty().then_some(" &rest more"), ") (unless (spent)");
        if let Some(name) = itself {
            emit!(w, " (when (< 0 ", number, " 5) (", name, " (1- ", number, ")))");
        }
        emit!(w, Body(body), "))");
    });
}

fn clauses(w: &mut W<'_>, op: Operator, key: &Sexp, results: &[Sexp]) {
    let heads: &[&str] = match op {
        Case => &["(0 1 2)", "(nil)", "(:q #\\q q)", "otherwise"],
        Typecase => &["(integer 0 9)", "(or string symbol)", "(and number (not float))", "t"],
        _ => &["(oddp *fuel*)", "nil", "(spent)", "t"],
    };
    match op {
        Cond => emit!(w, "(cond (", key, ")"),
        _ => emit!(w, "(", op.name(), " ", key),
    }
    let share = results.len().div_ceil(heads.len()).max(1);
    let clauses = results.chunks(share);
    for (head, forms) in heads[heads.len() - clauses.len()..].iter().zip(clauses) {
        emit!(w, " (", head, Body(forms), ")");
    }
    w.put(")");
}

fn iterate(w: &mut W<'_>, op: Operator, source: &dyn Emit<Lisp>, body: &[Sexp]) {
    let name = w.names.fresh('i');
    match op {
        Dolist => emit!(w, "(dolist (", name, " ", source, ")"),
        Dotimes => emit!(w, "(dotimes (", name, " (mod ", source, " 5) ", name, ")"),
        _ => emit!(w, "(do ((", name, " (mod ", source, " 5) (1- ", name, "))) ((< ", name, " 0))"),
    }
    w.put(" (when (spent) (return)) (progn");
    finish(w, &[(name, Kind::Constant(Type::Int))], body);
    w.put(")");
}
