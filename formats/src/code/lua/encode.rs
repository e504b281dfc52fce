//! Writes a program, and resolves its names.

use super::statements::{Block, Branch, Definition, Hook, Jump, Statement, Storage};
use super::values::{
    Arguments, Body, Callback, Chunk, Closed, Function, Separated, Value, Varargs,
};
use super::{Kind, Lua, Program, Type};
use crate::code::shared::{Emit, Name, Prelude, Scope, Use, Writer, emit, emitln};
use crate::{Encode, Output};

type W<'a> = Writer<'a, Lua>;

/// Lua allows a function 200 locals. Past this many names, new ones are global.
const MOST_LOCALS: usize = 120;

/// The functions that a program defines if it mentions them.
///
/// Each turn of a loop and each call asks `spent`, which bounds them all together.
const PRELUDE: Prelude = Prelude(&[
    ("spent", "fuel = 500\nfunction spent() fuel = fuel - 1 return fuel < 0 end"),
    ("same", "function same(...) return ... end"),
    (
        "pause",
        "function pause(...) if coroutine.isyieldable() then coroutine.yield(...) end return 1 end",
    ),
    (
        "started",
        "function started(f) local t = coroutine.create(f) coroutine.resume(t) return t end",
    ),
    (
        "drain",
        "function drain(f, ...) local t = coroutine.create(f) \
         repeat print(coroutine.resume(t, ...)) until coroutine.status(t) == 'dead' end",
    ),
    (
        "series",
        "function series(n, k) local t = {} for i = 1, n do t[i] = i * k % 101 end return t end",
    ),
    ("churn", "function churn(t, n, f) for i = 1, n do rawset(t, f(i)) end end"),
    (
        "scratch",
        "function scratch(s) local f = io.tmpfile() or io.open('/dev/null', 'r+') \
         f:write(s) f:seek('set') return f end",
    ),
    (
        "object",
        "function object(f) local m = {__len = function() return 3 end} for e in ('add sub mul div \
         mod pow unm idiv band bor bxor shl shr bnot concat eq lt le index newindex call close')\
         :gmatch('%a+') do m['__' .. e] = f end return setmetatable({}, m) end",
    ),
]);

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "'", "\"", "[[", "[=", "--", "--[["];

impl Encode for Program {
    fn encode(&self, out: &mut Output) {
        let body = out.nested(|out| {
            let w = &mut Writer::new(out, Lua { is_variadic: true, quoted_chunks: 0 });
            w.join(&self.statements, "");
            self.last_line.emit(w);
        });
        self.ending.write(out, |out| {
            out.put(self.first_line.as_ref().map_or("", |line| line));
            PRELUDE.mentioned_in(&body).for_each(|definition| writeln!(out, "{definition}"));
            out.put(&body);
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
    }
}

impl Emit<Lua> for Block {
    fn emit(&self, w: &mut W<'_>) {
        w.block(Scope::Block, |w| w.join(&self.0, ""));
    }
}

impl Emit<Lua> for Statement {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::Declare(storage, value) => declare(w, *storage, value),
            Self::DeclareSeveral(count, values) => declare_several(w, *count, values.as_ref()),
            Self::DeclareClosing(_) if is_crowded(w) => {}
            Self::DeclareClosing(value) => {
                let name = w.names.fresh('c');
                emitln!(w, "local ", name, " <close> = ", value);
            }
            Self::Define(definition, function) => define(w, definition, function),
            Self::Assign(target, value) => assign(w, *target, value),
            Self::Effect(effect) => emitln!(w, effect),
            Self::Do(block) => emitln!(w, "do\n", block, "end"),
            Self::If { first, rest, otherwise } => {
                emit!(w, "if ", first);
                rest.iter().for_each(|branch| emit!(w, "elseif ", branch));
                otherwise.iter().for_each(|block| emit!(w, "else\n", block));
                emitln!(w, "end");
            }
            Self::While(count, condition, block) => {
                let left = w.names.fresh('n');
                emit!(w, "do local ", left, " = ", count, " while ", left, " > 0 and ", condition);
                emitln!(w, " do ", left, " = ", left, " - 1");
                loop_body(w, &[], block);
                emitln!(w, "end end");
            }
            Self::Repeat(count, block, condition) => {
                let left = w.names.fresh('n');
                emitln!(w, "do local ", left, " = ", count, " repeat ", left, " = ", left, " - 1");
                // The condition sees the locals of the body.
                w.block(Scope::Loop, |w| {
                    emitln!(w, "if spent() then break end");
                    w.join(&block.0, "");
                    emitln!(w, "until ", left, " < 0 or ", condition, " end");
                });
            }
            Self::ForInts(range, block) => for_loop(w, &[Type::Int], " = ", range, block),
            Self::ForFloats(range, block) => for_loop(w, &[Type::Number], " = ", range, block),
            Self::ForIn(source, block) => for_loop(w, &[Type::Any; 2], " in ", source, block),
            Self::Labelled(block) => w.scoped(Scope::Block, |w| {
                let label = w.names.declare_fresh('l', Kind::Label);
                emitln!(w, "do\n", block, "::", label, ":: end");
            }),
            Self::GotoLoop(count, block) => {
                let (left, label) = (w.names.fresh('n'), w.names.fresh('l'));
                emit!(w, "do local ", left, " = ", count, " ::", label, ":: ");
                emit!(w, left, " = ", left, " - 1\n", block);
                emitln!(w, "if ", left, " > 0 and not spent() then goto ", label, " end end");
            }
            Self::Jump(condition, jump) => emitln!(w, "if ", condition, " then ", jump, " end"),
            Self::Environment(block) => {
                emitln!(w, "do local _ENV = setmetatable({}, {__index = _ENV})\n", block, "end");
            }
            Self::Hooked(hook, block) => {
                emitln!(w, "do debug.sethook(", hook, ")\n", block, "debug.sethook() end");
            }
            Self::Attempt(catcher, block, risk) => {
                let (open, close) = catcher.halves();
                emitln!(w, open, "function(...)");
                in_function(w, Scope::Function, true, |w| {
                    w.join(&block.0, "");
                    emitln!(w, risk);
                });
                emitln!(w, "end", close);
            }
            Self::Slipped(slip, statement) => slip.apply(w, statement),
            Self::Malformed(text) => emitln!(w, text),
            Self::Uncaught(risk) => emitln!(w, "do ", risk, " end"),
            Self::Enormous(enormity) => enormity.emit(w),
        }
    }
}

impl Emit<Lua> for Branch {
    fn emit(&self, w: &mut W<'_>) {
        emit!(w, self.0, " then\n", self.1);
    }
}

impl Emit<Lua> for Hook {
    fn emit(&self, w: &mut W<'_>) {
        w.put("function() ");
        self.queries.iter().for_each(|query| emit!(w, query, " "));
        emit!(w, "end, '", self.mask, "'", self.count.map(|_| ", "), self.count);
    }
}

/// A jump that has nowhere to go is left out.
impl Emit<Lua> for Jump {
    fn emit(&self, w: &mut W<'_>) {
        match self {
            Self::Break if w.names.loops() > 0 => w.put("break"),
            Self::Return(results) if w.names.in_function() => emit!(w, "return ", results),
            Self::Break | Self::Return(_) => {}
            Self::Goto(label) => {
                let label = w.names.name(*label, |it| it.is_local && it.kind == Kind::Label);
                label.iter().for_each(|label| emit!(w, "goto ", label));
            }
        }
    }
}

fn is_crowded(w: &W<'_>) -> bool {
    w.names.visible().nth(MOST_LOCALS).is_some()
}

fn declare(w: &mut W<'_>, storage: Storage, value: &Value) {
    let name = w.names.fresh('v');
    let storage = if is_crowded(w) { Storage::Global } else { storage };
    match storage {
        Storage::Local => emitln!(w, "local ", name, " = ", value),
        Storage::Constant => emitln!(w, "local ", name, " <const> = ", value),
        Storage::Global => emitln!(w, name, " = ", value),
    }
    // What can run code is never assigned, so that it cannot come to call itself.
    let kind = match (storage, value.type_of()) {
        (Storage::Constant, found) => Kind::Constant(found),
        (_, found @ (Type::Int | Type::Number | Type::Str | Type::Bool | Type::List)) => {
            Kind::Variable(found)
        }
        (_, found) => Kind::Constant(found),
    };
    w.names.declare(name, kind);
}

fn declare_several(w: &mut W<'_>, count: u8, values: Option<&Arguments>) {
    if is_crowded(w) {
        return;
    }
    let names: Vec<_> = (0..count).map(|_| w.names.fresh('v')).collect();
    w.put("local ");
    w.join(&names, ", ");
    emitln!(w, values.map(|_| " = "), values);
    names.into_iter().for_each(|name| w.names.declare(name, Kind::Variable(Type::Any)));
}

fn assign(w: &mut W<'_>, target: Use, value: &Value) {
    let fitting = [value.type_of(), Type::Any].map(Kind::Variable);
    match (w.names.name(target, |it| fitting.contains(&it.kind)), value) {
        (None, _) => declare(w, Storage::Local, value),
        // A string that a loop assigns could double with each turn.
        (Some(name), Value::Str(_)) => emitln!(w, name, " = string.sub(", value, ", 1, 200)"),
        (Some(name), _) => emitln!(w, name, " = ", value),
    }
}

fn define(w: &mut W<'_>, definition: &Definition, function: &Function) {
    let name = w.names.fresh('f');
    let local = if is_crowded(w) { "" } else { "local " };
    match *definition {
        Definition::Local => emitln!(w, local, "function ", name, function),
        Definition::Global => emitln!(w, "function ", name, function),
        Definition::Member { is_method } => {
            emit!(w, local, name, " = {t = {}} function ", name, ".t");
            w.put(if is_method { ":f" } else { ".f" });
            parameters_and_body(w, function, Scope::Function, Opening::Member { is_method });
            emitln!(w, " ", name, " = ", name, ".t.f");
        }
        Definition::Recursive { is_tail_call } => {
            emit!(w, local, "function ", name);
            parameters_and_body(
                w,
                function,
                Scope::Function,
                Opening::Recursion(name, is_tail_call),
            );
            w.put("\n");
        }
    }
    w.names.declare(name, Kind::Constant(Type::Function));
}

/// How a function starts.
#[derive(Clone, Copy)]
enum Opening {
    Plain,
    Member { is_method: bool },
    Recursion(Name, bool),
}

fn parameters_and_body(w: &mut W<'_>, function: &Function, scope: Scope, opening: Opening) {
    let (number, text) = (w.names.fresh('p'), w.names.fresh('p'));
    let rest = if function.is_variadic { ", ..." } else { "" };
    match opening {
        Opening::Member { is_method: true } => {
            emitln!(w, "(", text, rest, ") local ", number, " = self");
        }
        _ => emitln!(w, "(", number, ", ", text, rest, ")"),
    }
    in_function(w, scope, function.is_variadic, |w| {
        w.names.declare(number, Kind::Variable(Type::Int));
        w.names.declare(text, Kind::Variable(Type::Str));
        if let Opening::Recursion(name, is_tail_call) = opening {
            emit!(w, "if ", number, " & 7 > 0 then ", is_tail_call.then_some("return "));
            emitln!(w, name, "(", number, " - 1, ", text, rest, ") end");
        }
        function.body.emit(w);
    });
    w.put("end");
}

fn in_function(w: &mut W<'_>, scope: Scope, is_variadic: bool, write: impl FnOnce(&mut W<'_>)) {
    let outer = std::mem::replace(&mut w.state.is_variadic, is_variadic);
    w.block(scope, write);
    w.state.is_variadic = outer;
}

fn for_loop(w: &mut W<'_>, types: &[Type], keyword: &str, source: &dyn Emit<Lua>, block: &Block) {
    let variables: Vec<_> = types.iter().map(|&it| (w.names.fresh('i'), it)).collect();
    w.put("for ");
    w.join(variables.iter().map(|variable| variable.0), ", ");
    emitln!(w, keyword, source, " do");
    loop_body(w, &variables, block);
    emitln!(w, "end");
}

fn loop_body(w: &mut W<'_>, variables: &[(Name, Type)], block: &Block) {
    w.block(Scope::Loop, |w| {
        variables.iter().for_each(|&(name, it)| w.names.declare(name, Kind::Constant(it)));
        emitln!(w, "if spent() then break end");
        w.join(&block.0, "");
    });
}

impl Emit<Lua> for Body {
    fn emit(&self, w: &mut W<'_>) {
        emitln!(w, "if spent() then return 0 end");
        w.join(&self.block.0, "");
        emitln!(w, "return ", self.results);
    }
}

impl Emit<Lua> for Function {
    fn emit(&self, w: &mut W<'_>) {
        parameters_and_body(w, self, Scope::Function, Opening::Plain);
    }
}

impl Emit<Lua> for Closed {
    fn emit(&self, w: &mut W<'_>) {
        parameters_and_body(w, &self.0, Scope::Isolated, Opening::Plain);
    }
}

impl Emit<Lua> for Callback {
    fn emit(&self, w: &mut W<'_>) {
        // The first argument of a metamethod is its own table, whose use would call it again.
        let second = w.names.fresh('p');
        emitln!(w, "function(_, ", second, ", ...)");
        in_function(w, Scope::Function, true, |w| {
            w.names.declare(second, Kind::Variable(Type::Any));
            self.0.emit(w);
        });
        w.put("end");
    }
}

impl Emit<Lua> for Chunk {
    fn emit(&self, w: &mut W<'_>) {
        // Strings and comments take the levels up to 2.
        let level = "=".repeat(3 + w.state.quoted_chunks);
        w.state.quoted_chunks += 1;
        emitln!(w, "[", level, "[");
        in_function(w, Scope::Isolated, true, |w| self.0.emit(w));
        emit!(w, "]", level, "]");
        w.state.quoted_chunks -= 1;
    }
}

impl Emit<Lua> for Arguments {
    fn emit(&self, w: &mut W<'_>) {
        self.first.iter().for_each(|value| emit!(w, value, ", "));
        self.last.emit(w);
    }
}

impl<T: Emit<Lua>> Emit<Lua> for Separated<T> {
    fn emit(&self, w: &mut W<'_>) {
        w.join(&self.0, ", ");
    }
}

impl Emit<Lua> for Varargs {
    fn emit(&self, w: &mut W<'_>) {
        w.put(if w.state.is_variadic { "..." } else { "nil" });
    }
}
