//! Writes a script, and resolves its names.

use super::commands::{
    BashDeclaration, BashLoop, FunctionBody, HereDocument, Jump, List, Loop, LoopBody, Stage,
    Statement, Storage, Subshell, Substitution,
};
use super::{End, Kind, Script, Shell};
use crate::code::shared::{Emit, Form, Name, Scope, Writer, emit, emitln};
use crate::{Encode, Output};

type W<'a> = Writer<'a, Shell>;

/// Each turn of a loop and each call asks this, which bounds them all together.
const HAS_FUEL: &str = "[ \"$((fuel -= 1))\" -gt 0 ]";

impl Encode for Script {
    fn encode(&self, out: &mut Output) {
        let w = &mut Writer::new(out, Shell::default());
        self.interpreter.iter().for_each(|line| emitln!(w, line));
        emitln!(
            w,
            "readonly PATH=/made-up
fuel=200"
        );
        let body = w.captured(|w| {
            w.join(&self.statements, "");
            match &self.end {
                End::Plain => {}
                End::Exit => w.put("exit"),
                End::Broken(broken) => broken.emit(w),
            }
        });
        std::mem::take(&mut w.state.stand_ins).into_iter().for_each(|line| emitln!(w, line));
        w.out.put(body);
    }
}

/// A name that is being declared.
#[derive(Clone, Copy)]
struct Fresh(Kind, Name);

impl Fresh {
    fn new(w: &mut W<'_>, kind: Kind) -> Self {
        Self(kind, w.names.fresh('v'))
    }

    fn declare(self, w: &mut W<'_>) {
        w.names.declare(self.1, self.0);
    }
}

impl Emit<Shell> for Fresh {
    fn emit(&self, w: &mut W<'_>) {
        emit!(w, self.0.prefix(), self.1);
    }
}

/// Declares a name once `write` has written its declaration.
fn declaring(w: &mut W<'_>, kind: Kind, write: impl FnOnce(&mut W<'_>, Fresh)) {
    let name = Fresh::new(w, kind);
    write(w, name);
    name.declare(w);
}

impl Emit<Shell> for Statement {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::DeclareStr(storage, word) => {
                declaring(w, Kind::Str, |w, name| emit!(w, storage, name, "=", word));
            }
            Self::DeclareInt(storage, value) => {
                declaring(w, Kind::Int, |w, name| emit!(w, storage, name, "=$(( ", value, " ))"));
            }
            Self::DeclareConstant(value) => {
                // A second assignment would fail.
                let runs_once = !w.names.in_function() && w.names.loops() == 0;
                let keyword = runs_once.then_some("readonly ");
                declaring(w, Kind::Constant, |w, name| {
                    emit!(w, keyword, name, "=$(( ", value, " ))");
                });
            }
            Self::Assign(name, word) => {
                // A string that a loop assigns could double with each turn.
                emit!(w, name, "=", word, "; [ \"${#", name, "}\" -lt 200 ] || ", name, "=q");
            }
            Self::Define(body) => define(w, Form("<0>() "), body),
            Self::Run(line) => line.emit(w),
            Self::HereDocument(document) => document.emit(w),
            Self::Jump(test, jump) => emit!(w, "if ", test, "; then ", jump, "; fi"),
            Self::Attempt(risk) => emit!(w, "( ", risk, " ) || echo caught $?"),
            Self::Bash(declaration) => declaration.emit(w),
            Self::Uncaught(risk) => risk.emit(w),
            Self::Enormous(enormity) => enormity.emit(w),
        }
        w.put("\n");
    }
}

impl Emit<Shell> for Storage {
    fn emit(&self, w: &mut W<'_>) {
        w.put(match self {
            Self::Plain => "",
            Self::Exported => "export ",
            Self::Bash if w.state.in_function => "local ",
            Self::Bash => "declare ",
        });
    }
}

impl Emit<Shell> for BashDeclaration {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::Str(attribute, word) => {
                declaring(w, Kind::Str, |w, name| emit!(w, attribute, name, "=", word));
            }
            Self::Int(value) => {
                declaring(w, Kind::Int, |w, name| {
                    emit!(w, "declare -i ", name, "=\"", value, "\"")
                });
            }
            Self::Reference(target) => {
                declaring(w, Kind::Str, |w, name| emit!(w, "declare -n ", name, "=", target));
            }
            Self::Array(style, items) => {
                declaring(w, Kind::Array, |w, name| {
                    in_compound_assignment(w, |w| style.apply(w, &[&name, items]));
                });
            }
            Self::Map(entries) => {
                declaring(w, Kind::Map, |w, name| {
                    in_compound_assignment(w, |w| {
                        emit!(w, "declare -A ", name, "=(", entries, " )")
                    });
                });
            }
            Self::Function(style, body) => define(w, **style, body),
        }
    }
}

fn in_compound_assignment(w: &mut W<'_>, write: impl FnOnce(&mut W<'_>)) {
    let outer = std::mem::replace(&mut w.state.ignores_backslash, w.state.in_substitution);
    write(w);
    w.state.ignores_backslash = outer;
}

fn define(w: &mut W<'_>, header: Form, body: &FunctionBody) {
    declaring(w, Kind::Function, |w, name| {
        header.apply(w, &[&name]);
        let (open, close) = body.compound.halves();
        w.put(open);
        let outer = std::mem::replace(&mut w.state.in_function, true);
        w.block(Scope::Function, |w| {
            emitln!(w, HAS_FUEL, " || return 0");
            if body.is_recursive {
                emitln!(w, "if [ \"$#\" -gt 0 ]; then shift; ", name, " \"$@\"; fi");
            }
            w.join(&body.list.0, "");
        });
        w.state.in_function = outer;
        w.put(close);
        body.redirection.iter().for_each(|redirection| emit!(w, " ", redirection));
    });
}

impl Emit<Shell> for HereDocument {
    fn emit(&self, w: &mut W<'_>) {
        let delimiter = format!("END_{}", w.names.fresh('v'));
        let (operator, margin) = if self.strips_tabs { ("<<-", "\t") } else { ("<<", "") };
        declaring(w, Kind::Str, |w, name| {
            emit!(w, "read -r ", name, " ");
            self.other.iter().for_each(|descriptor| emit!(w, descriptor, operator, "OTHER "));
            w.put(operator);
            self.delimiter.apply(w, &[&delimiter]);
            let level = std::mem::take(&mut w.level);
            emitln!(w, self.other.as_ref().map(|_| "\nq\nOTHER"));
            self.lines.iter().for_each(|line| emitln!(w, margin, line));
            emit!(w, margin, delimiter);
            w.level = level;
        });
    }
}

/// A jump that has nowhere to go does nothing.
impl Emit<Shell> for Jump {
    fn emit(&self, w: &mut W<'_>) {
        let loops = w.names.loops();
        match *self {
            Self::Break(0) if loops > 0 => w.put("break"),
            Self::Continue(0) if loops > 0 => w.put("continue"),
            Self::Break(more) if loops > 0 => emit!(w, "break ", 1 + more % loops),
            Self::Continue(more) if loops > 0 => emit!(w, "continue ", 1 + more % loops),
            Self::Return if w.state.in_function => w.put("return 0"),
            Self::Break(_) | Self::Continue(_) | Self::Return => w.put(":"),
        }
    }
}

impl Emit<Shell> for Loop {
    fn emit(&self, w: &mut W<'_>) {
        w.scoped(Scope::Block, |w| match self {
            Self::For(fields, body) => {
                declaring(w, Kind::Str, |w, name| emit!(w, "for ", name, fields));
                emit!(w, "; do\n", body, "done");
            }
            Self::While(count, test, body) | Self::Until(count, test, body) => {
                let (keyword, goes_on) = match self {
                    Self::While(..) => ("while", "-ge 0 ] &&"),
                    _ => ("until", "-lt 0 ] ||"),
                };
                declaring(w, Kind::Constant, |w, name| {
                    emit!(w, "{ ", name, "=", count, "; ", keyword, " [ \"$((", name, " -= 1))\" ");
                    emitln!(w, goes_on, " { ", test, "; }; do");
                });
                emit!(w, body, "done; }");
            }
            Self::Lines(source, body) => {
                emit!(w, "{ ", source, "; } | ");
                w.scoped(Scope::Function, |w| {
                    declaring(w, Kind::Str, |w, name| emitln!(w, "while read -r ", name, "; do"));
                    emit!(w, body, "done");
                });
            }
            Self::Bash(bash) => bash.emit(w),
        });
    }
}

impl Emit<Shell> for BashLoop {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::Counting(count, brackets, body) => {
                declaring(w, Kind::Constant, |w, name| {
                    emit!(w, "for ((", name, " = 0; ", name, " < ", count, "; ", name, "++))");
                });
                brackets.apply(w, &[body]);
            }
            Self::For(fields, brackets, body) => {
                declaring(w, Kind::Str, |w, name| emit!(w, "for ", name, fields));
                brackets.apply(w, &[body]);
            }
            Self::Select(fields, brackets, body) => {
                // It fails when its input ends.
                declaring(w, Kind::Str, |w, name| emit!(w, "{ select ", name, fields));
                brackets.apply(w, &[body]);
                w.put(" <<< 1; :; }");
            }
        }
    }
}

impl Emit<Shell> for List {
    fn emit(&self, w: &mut W<'_>) {
        w.block(Scope::Block, |w| {
            w.join(&self.0, "");
            emit!(w, self.0.is_empty().then_some(":\n"));
        });
    }
}

impl Emit<Shell> for Subshell {
    fn emit(&self, w: &mut W<'_>) {
        w.scoped(Scope::Function, |w| self.0.emit(w));
    }
}

impl Emit<Shell> for Substitution {
    fn emit(&self, w: &mut W<'_>) {
        let outer = std::mem::replace(&mut w.state.in_substitution, true);
        w.scoped(Scope::Function, |w| self.0.emit(w));
        w.state.in_substitution = outer;
    }
}

impl Emit<Shell> for Stage {
    fn emit(&self, w: &mut W<'_>) {
        w.scoped(Scope::Function, |w| self.0.emit(w));
    }
}

impl Emit<Shell> for LoopBody {
    fn emit(&self, w: &mut W<'_>) {
        w.block(Scope::Loop, |w| {
            emitln!(w, HAS_FUEL, " || break");
            w.join(&self.0.0, "");
        });
    }
}
