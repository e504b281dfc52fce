//! What goes wrong: errors at run time, faults of syntax, and programs past the limits.

use quickfuzz_generate::Generate;

use super::Lua;
use super::literals::{Count, FieldName, IntLiteral, Position};
use super::scalars::{Comparison, IntExpr, NumberExpr, Operator, StrExpr};
use super::values::{AnyExpr, Callback, Closed, FileExpr, TableExpr};
use crate::code::shared::{Depth, Emit, Form, Writer, emit, emitln, forms, operations};

forms! {
    /// Any arguments are safe with these: they make nothing huge, and change no variable.
    LibraryFunction = [
        "assert", "error", "getmetatable", "setmetatable", "ipairs", "pairs", "next", "rawequal",
        "rawget", "rawset", "rawlen", "select", "tonumber", "tostring", "type", "warn", "xpcall",
        "collectgarbage", "string.byte", "string.char", "string.dump", "string.find",
        "string.format", "string.gsub", "string.match", "string.packsize", "string.sub",
        "string.unpack", "utf8.char", "utf8.codepoint", "utf8.codes", "utf8.len", "utf8.offset",
        "table.concat", "table.insert", "table.remove", "table.sort", "table.unpack", "math.abs",
        "math.floor", "math.fmod", "math.max", "math.min", "math.random", "math.tointeger",
        "math.type", "math.ult", "coroutine.close", "coroutine.create", "coroutine.resume",
        "coroutine.status", "coroutine.wrap", "coroutine.isyieldable", "debug.getinfo",
        "debug.traceback", "debug.upvalueid", "os.date", "os.time", "io.write", "io.stdout.seek",
    ];
    Oddity = [
        "nil", "true", "{}", "{1, 'a', {}}", "same", "io.stdout", "(0/0)", "0.5", "1e100", "0", "1",
        "(-1)", "99", "math.mininteger", "math.maxinteger", "''", "'10'", "'a\\xff'", "'\\x80'",
        "coroutine.create(same)", "setmetatable({}, {__name = 'Thing'})",
        "debug.upvalueid(pause, 1)",
    ];
    FormatString = [
        "%", "%y", "%F", "%d", "%x", "%c", "%q", "%5q", "%5s", "%s%s", "%100d", "%.100f", "%#d",
        "%.3c", "%010s", "%0000000000000000000000000d", "%a", "%.3p",
    ];
    PackString = [
        "b", "B", "i3", "I7", "j", "i0", "i17", "i9", "I16", "!3i4", "!i3", "X", "Xz", "Xc1", "c",
        "c1", "z", "s1", "s", "y", "d", "!8 b Xi8 h", "c2147483647c2147483647", "i99999999999",
    ];
    Stray = [
        "end", "then", "do", "until", "else", "elseif", "function", "local", "return", "break",
        "goto", "in", "for", "not", "and", "nil", "(", ")", "{", "}", "[", "]", "[[", "[=", "=",
        "==", "~", "::", ":", ".", "..", "...", ",", ";", "#", "<", ">>", "//", "'", "\"", "--[[",
        "\\", "$", "\0", "\u{e9}", "1", "0x", "1e", "1.5", "'s'",
    ];
    Malformed = [
        "break", "goto nowhere", "::a:: ::a::", "do goto a; local b; ::a:: print(b) end",
        "local a <const> = 1; a = 2", "local a <const> = {}; (function() a = 2 end)()",
        "local a <close> = nil; a = 2", "local a <close>, b <close>", "local a <other>",
        "function a() return ... end", "function a(1) end", "function a(..., b) end",
        "for a do end", "for a = 1 do end", "a() = 1", "a.b", "a:b", "return return", "a = {\n\n",
        "a = 3x", "a = 0x", "a = 1e+", "a = 1..2", "a = [=[", "a = [=", "--[[", "a = 'b",
        r"a = '\q'", r"a = '\256'", r"a = '\xg'", r"a = '\x1'", r"a = '\u1'", r"a = '\u{}'",
        r"a = '\u{1'", r"a = '\u{80000000}'",
    ];
    Nest = [
        "(<0>)", "{<0>}", "- <0>", "not <0>", "1 .. <0>", "2 ^ <0>", "<0> + same(1)", "same(<0>)",
        "same(1) and <0>", "<0> or same(1)", "same(1, <0>)", "{x = <0>}", "_ENV[ <0> ]",
        "function() return <0> end", "(function() local a = 1; return a, <0> end)()",
    ];
    Opening = ["(<0>", "a{<0>", "do <0>", "a(<0>", "function a()<0>", "a=function()<0>"];
    Lexeme = [
        r"'\n'", r#""\"""#, r"'\x41'", r"'\u{20ac}'", r"'\101'", "'\\z \n'", "'\\\r\n'",
        "[==[a]==]", "--[[a]]", "1.5e+1", "0x.1p-1", "::a::",
    ];
    NestedBlock = [
        "do <0> end ", "if same then <0> end ", "for i = 1, 1 do <0> end ", "repeat <0> until 1 ",
        "while same do <0> break end ", "do local c <close> = nil; <0> end ", "\n<0>",
    ];
    ManyStatements = [
        "local a<0> = <0>\n", "g<0> = <0>.5\n", "::l<0>:: same()\n", "goto l<0> ::l<0>::\n",
        "function f<0>() end\n", "do local a<0> end\n", "same('s<0>')\n",
    ];
    ManyItems = ["<0>, ", "'s<0>', ", "<0>.5, ", "{<0>}, ", "k<0> = 1, ", "[<0>] = true, "];
    Exhaustion = [
        "local function f() return 1 + f() end f()", "local function f() pcall(f) end f()",
        "local function f() coroutine.wrap(f)() end f()", "xpcall(error, error)",
        "local function f() ('a'):gsub('.', f) end f()", "table.unpack({}, 1, 999990)",
        "local t = {} setmetatable(t, {__index = t}) return t.x",
        "local t = {} setmetatable(t, {__newindex = t}) t.x = 1",
        "return setmetatable({}, {__index = function(t) return t.x + 1 end}).x",
        "local function f(n) return n > 0 and f(n - 1) .. '' or debug.traceback() end f(300)",
        "local function f() return 1 + f() end xpcall(f, f)", "string.rep('a', 1 << 62)",
        "string.rep('a', 300):match(('a?'):rep(300))", "string.match('a', ('()'):rep(40))",
        "string.rep('ab', 1 << 20, '-'):upper()", "string.byte(('a'):rep(1 << 20), 1, -1)",
    ];
}

operations! {
    enum Argument in Lua {
        #[generate(weight = 3)]
        Odd(Oddity),
        Int(IntExpr),
        Number(NumberExpr),
        Str(StrExpr),
        ;
    }

    /// A last statement that is legal, and raises an error for some operands or for all.
    enum Risk in Lua {
        ;
        #[generate(weight = 2)]
        Operation(left: AnyExpr, operator: Operator, right: AnyExpr) = ["return <0> <1> <2>"],
        Mixed(left: Argument, operator: Operator, right: Argument) = [
            "return <0> <1> <2>", "local a, b = <0>, <2>; return a <1> b", "return same(<0>) <1> 0",
            "local a = <0>; (function() return a <1> 1 end)()",
        ],
        Order(left: AnyExpr, operator: Comparison, right: Argument) = [
            "return <0> <1> <2>", "return <2> <1> <0>",
        ],
        #[generate(weight = 2)]
        Misuse(value: AnyExpr, name: FieldName) = [
            "return -<0>", "return ~<0>", "return #<0>", "return (<0>).<1>.y", "return (<0>)[1][2]",
            ";(<0>).<1>.y = 1", "return (<0>):<1>()", "local t = {}; t[ <0> ] = 1",
            "local t, k = {}, <0>; t[k]()", "local a = <0>; (function() return a.<1>.y end)()",
            "local a <close> = <0>", "for i = <0>, 1, math.huge do break end",
            "for i = 1, <0> do break end", "for i = 1, 2, <0> do break end",
            "for k in next, <0> do break end", "for k in next, {}, <0> do end",
            "local _ENV = {}; <1>()", "assert(<0>, '<1>')",
        ],
        Call(value: Argument) = [
            ";(<0>)()", "local f = <0>; return f()", "for k in <0> do break end",
            "return setmetatable({}, {__call = <0>})()", "return -setmetatable({}, {__unm = <0>})",
            "return setmetatable({}, {__index = <0>}).x",
            "setmetatable({}, {__newindex = <0>}).x = 1",
            "return tostring(setmetatable({}, {__tostring = function(...) return <0> end}))",
            "return setmetatable({}, {__lt = <0>}) <= {}",
            "return setmetatable({}, {__add = <0>}) + 1",
            "return setmetatable({}, {__concat = <0>}) .. 1",
            "return #setmetatable({}, {__len = <0>})",
            "local a <close> = setmetatable({}, {__close = <0>})", "return ('a'):rep(2, <0>)",
            "return setmetatable({}, {__lt = <0>}) < 1",
            "return setmetatable({}, {__eq = <0>}) == {}",
        ],
        Raise(value: AnyExpr, level: Count) = [
            "error(<0>)", "error(<0>, <1>)", "error('message', <1>)", "coroutine.yield(<0>)",
            "local a <close> = object(error); return <0>",
            "local a <close> = object(error); error(<0>)",
            "local a <close> = object(pause); error(<0>)",
            "setmetatable({}, {__gc = function(...) error(<0>) end}) collectgarbage()",
        ],
        #[generate(weight = 4)]
        Library(function: LibraryFunction, first: Argument, second: Argument, third: Argument) = [
            "return <0>()", "return <0>(<1>)", "return <0>(<1>, <2>)", "return <0>(<1>, <2>, <3>)",
        ],
        Format(format: FormatString, value: Argument) = [
            "return ('<0>'):format(<1>)", "return os.date('<0>')", "return ('a'):gsub('a', '<0>')",
        ],
        Pack(format: PackString, value: Argument, at: Position) = [
            "return string.pack('<0>', <1>)", "return string.packsize('<0>')",
            "return string.unpack('<0>', <1>)",
            "return string.unpack('<0>', ('\\xfe'):rep(20), <2>)",
        ],
        Utf8(text: StrExpr, from: Position, to: Position) = [
            "return utf8.codepoint(<0>, <1>, <2>)", "return utf8.len(<0>, <1>, <2>)",
            "return utf8.offset(<0>, <1>, <2>)", "for p, c in utf8.codes(<0>) do end",
        ],
        Bounds(number: IntLiteral, at: Position) = [
            "table.insert({1, 2}, <0>, 3)", "table.remove({1, 2}, <0>)", "return select(<0>, 1, 2)",
            "table.move({}, 0, math.maxinteger, <0>)", "table.move({}, 1, 9, <0>)",
            "return math.random(<0>, <1>)", "return tonumber('10', <0>)",
            "return ('ab'):rep(1 << 62, 'c')", "return os.time{year = <0>, month = <1>, day = 1}",
            "return os.date('%c', <0>)", "return debug.getlocal(<1>, 1) and 1",
            "return debug.setlocal(<1>, 250, 1)", "return <1> // 0", "return <1> % 0",
            "for i = 1, 2, 0 do end", "for i = 1.0, 2, 0 do end",
            "return string.gsub('abc', '(a)', '%2')", "return string.gsub('abc', '.', {a = {}})",
            "return debug.getinfo(1, 'X')", "return debug.getinfo(1, '>')",
        ],
        OfTable(table: TableExpr) = [
            "table.sort({table.unpack(<0>, 1, 4)})", "table.sort(series(20, 3), same)",
            "setmetatable(setmetatable({}, {__metatable = <0>}), nil)", "return os.time(<0>)",
        ],
        Threads(body: Callback) = [
            "local f = coroutine.wrap(<0>); f() f() f()", "coroutine.close(coroutine.running())",
            "assert(coroutine.resume(coroutine.running()))", "table.sort({1, 2}, coroutine.yield)",
            "local t = coroutine.running(); \
             coroutine.wrap(function() print(coroutine.status(t)) end)()",
            "local t = started(function() local a <close> = object(error); pause() end); \
             assert(coroutine.close(t))",
        ],
        Files(file: FileExpr, format: Argument) = [
            "return (<0>):read('x')", "return (<0>):seek(<1>)", "return (<0>):write(<1>)",
            "local f = scratch(''); f:close(); print(f, io.type(f)); f:read()",
            "local f = scratch(''); local g = f:lines(); f:close(); g()", "io.lines('made-up')",
            "io.input('made-up')", "io.open('made-up', 'x')", "dofile('made-up')",
            "require('made.up')", "io.stdout:lines()()",
        ],
        /// A binary chunk is only cut short or given a wrong header: Lua does not check the rest.
        Undump(function: Closed, place: u8) = [
            "assert(load(string.dump(function<0>):sub(1, <1>)))",
            "local d, n = string.dump(function<0>), <1> % 30 + 1; \
             assert(load(d:sub(1, n) .. '?' .. d:sub(n + 2)))",
            "assert(load(string.dump(function<0>), nil, 't'))",
            "assert(load('return <1>', nil, 'b'))", "assert(load(function() return {<1>} end))",
        ],
    }
}

#[derive(Generate)]
pub(super) enum Enormity {
    Expression(Depth, Nest),
    Blocks(Depth, NestedBlock),
    Statements(Depth, ManyStatements),
    /// So many constants come first that the operands of what follows need their long forms.
    #[generate(weight = 3)]
    Constants(Depth, ManyItems),
    Arguments(Depth),
    Upvalues(Depth),
    /// It runs out of stack or of memory, in a protected call.
    Exhausting(Exhaustion),
}

impl Emit<Lua> for Enormity {
    fn emit(&self, w: &mut Writer<'_, Lua>) {
        match self {
            Self::Expression(depth, nest) => {
                w.put("print(");
                depth.nest(w, **nest, &"1");
                emitln!(w, ")");
            }
            Self::Blocks(depth, block) => {
                depth.nest(w, **block, &"same()");
                w.put("\n");
            }
            Self::Statements(depth, statement) => depth.enumerate(w, **statement),
            Self::Constants(depth, item) => {
                w.put("same{");
                depth.enumerate(w, **item);
                emitln!(w, "}");
            }
            Self::Arguments(depth) => {
                w.put("same(");
                depth.enumerate(w, Form("<0>, "));
                emitln!(w, "0)");
            }
            Self::Upvalues(depth) => {
                let count = depth.fitting(w.out, 30).min(190);
                for letter in ['a', 'b'] {
                    w.put("same(function() local z");
                    (0..count).for_each(|number| emit!(w, ", ", letter, number));
                    w.put("\n");
                }
                w.put("return function() return {");
                (0..count).for_each(|number| emit!(w, "a", number, ", b", number, ", "));
                emitln!(w, "} end end) end)");
            }
            Self::Exhausting(statements) => {
                emitln!(w, "print(pcall(function() ", statements, " end))")
            }
        }
    }
}
