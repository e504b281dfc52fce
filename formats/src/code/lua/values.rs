//! Expressions that give a table, a function, a thread, a file, any value or several values.

use quickfuzz_generate::Generate;

use super::literals::{
    AnyVar, Count, FieldName, FileVar, FloatLiteral, FunctionVar, ListVar, ObjectVar, Position,
    Quoted, StrLiteral, TableVar, ThreadVar,
};
use super::scalars::{BoolExpr, IntExpr, NumberExpr, StrExpr};
use super::statements::Block;
use super::strings::{Pattern, Unpacked};
use super::{Lua, Type};
use crate::code::shared::{forms, operations};

/// A function of an integer, a string and perhaps more (§3.4.11).
#[derive(Generate)]
pub(super) struct Function {
    #[generate(chance = 0.5)]
    pub is_variadic: bool,
    pub body: Body,
}

/// A function of any values, for the library or the interpreter to call.
#[derive(Generate)]
pub(super) struct Callback(pub Body);

/// A function that has no upvalue but `_ENV`, so that it outlives being dumped.
#[derive(Generate)]
pub(super) struct Closed(pub Function);

/// The source of a function's body, as a long string.
#[derive(Generate)]
pub(super) struct Chunk(pub Body);

/// The first result of each function is an integer.
#[derive(Generate)]
pub(super) struct Body {
    pub block: Block,
    pub results: Results,
}

/// One or more values, of which only the last may be several (§3.4.12).
#[derive(Generate)]
pub(super) struct Arguments {
    pub first: Vec<AnyExpr>,
    pub last: Values,
}

#[derive(Generate)]
pub(super) struct Separated<T>(#[generate(weight = 2)] pub Vec<T>);

/// `...`, where the function has it.
#[derive(Generate)]
pub(super) struct Varargs;

forms! {
    ReadFormat = ["'n'", "'l'", "'L'", "'a'", "'*l'", "0", "1", "5", "2000"];
    InfoOptions = ["'nSl'", "'n'", "'u'", "'t'", "'f'", "'L'", "'r'", "'SlnrutLf'"];
    ChunkName = ["nil", "'=name'", "'@file.lua'", "'=' .. ('n'):rep(70)", "'@' .. ('f'):rep(70)"];
}

operations! {
    /// A value whose type is known.
    enum Value in Lua {
        #[generate(weight = 4)]
        Int(IntExpr),
        #[generate(weight = 3)]
        Number(NumberExpr),
        #[generate(weight = 4)]
        Str(StrExpr),
        #[generate(weight = 2)]
        Bool(BoolExpr),
        #[generate(weight = 2)]
        List(ListExpr),
        #[generate(weight = 3)]
        Table(TableExpr),
        Object(ObjectExpr),
        Function(FunctionExpr),
        Thread(ThreadExpr),
        File(FileExpr),
        ;
    }

    enum AnyExpr in Lua {
        #[generate(weight = 8)]
        Variable(AnyVar),
        #[generate(weight = 6)]
        Typed(Value),
        ;
        #[generate(weight = 2)]
        Constant() = ["nil", "false", "true", "0", "1.0", "'k'"],
        #[generate(weight = 2)]
        Indexed(table: TableExpr, key: Key) = ["(<0>)[ <1> ]", "rawget(<0>, <1>)"],
        Field(table: TableExpr, name: FieldName) = ["(<0>).<1>"],
        Logical(left: AnyExpr, right: AnyExpr) = [
            "(<0> and <1>)", "(<0> or <1>)", "(not <0> or <1>)", "(<0> and <1> or nil)",
        ],
        #[generate(weight = 2)]
        First(values: Values) = ["(<0>)"],
    }

    /// Neither nil nor NaN.
    enum Key in Lua {
        #[generate(weight = 2)]
        Int(IntExpr),
        Str(StrExpr),
        Float(FloatLiteral),
        Table(TableVar),
        ;
        Other() = ["true", "false", "{}", "print", "same", "io.stdout", "(coroutine.running())"],
    }

    /// A sequence of integers.
    enum ListExpr in Lua {
        #[generate(weight = 4)]
        Variable(ListVar),
        ;
        Constructor(items: Separated<IntExpr>) = ["{<0>}", "table.pack(<0>)"],
        Series(length: Count, step: Position) = [
            "series(<0>, <1>)", "series(1<0>, <1>)", "series(<0>0 * 5, <1>)",
        ],
        OfStr(text: StrExpr) = ["{string.byte(<0>, 1, 60)}"],
        OfText(text: Quoted) = [
            "{utf8.codepoint(<0>, 1, -1)}", "{utf8.codepoint(<0>, 1, -1, true)}",
        ],
        Moved(list: ListExpr) = [
            "table.move({7, 8, 9}, 1, 3, 1, <0>)", "table.move(series(5, 3), 1, 4, 2)",
            "table.move(<0>, 1, 9, 1, {})", "{table.unpack(<0>, 2)}",
        ],
    }

    enum TableExpr in Lua {
        #[generate(weight = 6)]
        Variable(TableVar),
        ;
        #[generate(weight = 2)]
        Constructor(fields: Separated<Field>) = ["{<0>}"],
        OfValues(values: Arguments) = ["{<0>}", "{n = 1; <0>,}", "table.pack(<0>)"],
        #[generate(weight = 3)]
        WithMetatable(fields: Separated<Field>, events: Separated<Event>) = [
            "setmetatable({<0>}, {<1>})",
        ],
        Library(number: Count) = ["os.date('*t', <0>)", "os.date('!*t')", "series(<0>0, 1)"],
    }

    /// §3.4.9.
    enum Field in Lua {
        Positional(AnyExpr),
        ;
        Named(name: FieldName, value: AnyExpr) = ["<0> = <1>"],
        Keyed(key: Key, value: AnyExpr) = ["[ <0> ] = <1>"],
    }

    /// An entry of a metatable (§2.4, §2.5.3, §2.5.4).
    enum Event in Lua {
        ;
        #[generate(weight = 2)]
        Plain() = [
            "__mode = 'k'", "__mode = 'v'", "__mode = 'kv'", "__name = 'Thing'", "__gc = same",
            "__metatable = false", "__tostring = type", "__eq = rawequal", "__len = rawlen",
            "__newindex = rawset", "__pairs = function(t) pause() return next, t end",
        ],
        Delegated(table: TableExpr) = ["__index = <0>", "__newindex = <0>"],
        Handled(handler: Callback) = [
            "__index = <0>", "__newindex = <0>", "__gc = <0>", "__eq = <0>", "__len = <0>",
        ],
    }

    /// A table whose metamethods all give an integer.
    enum ObjectExpr in Lua {
        #[generate(weight = 4)]
        Variable(ObjectVar),
        ;
        New(handler: Callback) = ["object(<0>)"],
    }

    enum FunctionExpr in Lua {
        #[generate(weight = 6)]
        Variable(FunctionVar),
        ;
        Literal(function: Function) = ["function<0>"],
        Loaded(chunk: Chunk, name: ChunkName) = [
            "assert(load(<0>, <1>))", "assert(load(<0>, <1>, 't', _ENV))",
            "assert(load(string.gmatch(<0>, '..?.?'), <1>))",
        ],
        Undumped(function: Closed) = [
            "assert(load(string.dump(function<0>)))",
            "assert(load(string.dump(function<0>, true), 'stripped', 'b'))",
            "assert(load(string.dump(function<0>):gmatch('..?.?')))",
        ],
    }

    enum Call in Lua {
        ;
        #[generate(weight = 2)]
        Plain(function: FunctionExpr, number: IntExpr, text: StrExpr) = [
            "(<0>)(<1>, <2>)", "({f = <0>}).f(<1>, <2>)",
        ],
        WithMore(function: FunctionExpr, number: IntExpr, rest: Arguments) = [
            "(<0>)(<1>, 's', <2>)",
        ],
        Object(object: ObjectExpr, text: StrLiteral) = ["(<0>)<1>", "(<0>){<1>}", "(<0>)()"],
    }

    enum Results in Lua {
        #[generate(weight = 4)]
        One(IntExpr),
        TailCall(Call),
        ;
        Several(first: IntExpr, rest: Arguments) = ["<0>, <1>"],
    }

    /// §2.6.
    enum ThreadExpr in Lua {
        #[generate(weight = 2)]
        Variable(ThreadVar),
        ;
        New(body: Callback) = ["coroutine.create(<0>)", "started(<0>)"],
    }

    /// A nameless temporary file (§6.8).
    enum FileExpr in Lua {
        #[generate(weight = 2)]
        Variable(FileVar),
        ;
        New(text: StrExpr) = ["scratch(<0>)"],
    }

    /// Any number of values.
    enum Values in Lua {
        #[generate(weight = 12)]
        One(AnyExpr),
        #[generate(weight = 2)]
        Varargs(Varargs),
        Call(Call),
        #[generate(weight = 2)]
        Unpacked(Unpacked),
        ;
        Passed(values: Arguments) = [
            "select('#', <0>)", "select(2, 0, <0>)", "select(-1, 0, <0>)", "assert(1, <0>)",
            "pause(<0>)", "same(<0>)",
        ],
        OfAny(value: AnyExpr) = [
            "tonumber(<0>)", "math.type(<0>)", "math.tointeger(<0>)", "io.type(<0>)",
            "type(getmetatable(<0>))", "type(debug.getmetatable(<0>))", "debug.getuservalue(<0>)",
            "debug.traceback(<0>)",
        ],
        OfTable(table: TableExpr, at: Position) = [
            "next(<0>)", "table.unpack(<0>, <1>, 5)", "table.unpack(<0>, 1, 60)",
        ],
        OfObject(object: ObjectExpr) = [
            "table.unpack(<0>)", "table.concat(<0>, ' ')", "table.remove(<0>, 1)",
            "table.insert(<0>, 1, 0)", "#table.move(<0>, 1, 2, 2)",
        ],
        #[generate(weight = 3)]
        Matched(text: StrExpr, pattern: Pattern, start: Position) = [
            "string.find(<0>, <1>)", "string.match(<0>, <1>)", "(<0>):find(<1>, <2>)",
            "(<0>):match(<1>, <2>)", "(<0>):gmatch(<1>, <2>)()",
        ],
        Found(text: StrExpr, part: StrExpr) = [
            "(<0>):find(<1>, 1, true)", "(<0>):find('a 5')", "(<0>):find('a')",
            "utf8.len(<0> .. <1>)",
        ],
        #[generate(weight = 2)]
        Resumed(thread: ThreadExpr, values: Arguments) = ["coroutine.resume(<0>, <1>)"],
        OfThread(thread: ThreadExpr, level: Count) = [
            "coroutine.close(<0>)", "debug.getinfo(<0>, <1>)", "debug.gethook(<0>)",
            "debug.sethook(<0>, same, 'lr')", "debug.getinfo(<0>, same, 'fL')",
            "pcall(debug.getlocal, <0>, 1, <1>)",
        ],
        Wrapped(body: Callback, values: Arguments) = ["coroutine.wrap(<0>)(<1>)"],
        #[generate(weight = 2)]
        OfFile(file: FileExpr, first: ReadFormat, second: ReadFormat, offset: Position) = [
            "(<0>):read()", "(<0>):read(<1>)", "(<0>):read(<1>, <2>)",
            "(<0>):read('n', 'n', 'n', <1>)", "(<0>):seek()", "(<0>):seek('set', <3>)",
            "(<0>):seek('end', <3>)", "(<0>):flush()", "(<0>):write(<3>, ' ', 1.5, '\\n')",
            "(<0>):lines(<1>, <2>)()", "(<0>):setvbuf('no')", "(<0>):setvbuf('line', 64)",
            "io.input(<0>) and io.read(<1>)", "io.input(<0>) and io.lines()()",
            "debug.setuservalue(<0>, 1, <3>)",
        ],
        /// §6.10.
        OfFunction(function: FunctionExpr, options: InfoOptions, index: Count) = [
            "debug.getinfo(<0>, <1>)", "debug.getlocal(<0>, <2>)", "(debug.getupvalue(<0>, <2>))",
            "debug.upvalueid(<0>, <2>)", "debug.setupvalue(<0>, 99, 1)",
        ],
        #[generate(weight = 2)]
        OfStack(level: Count, options: InfoOptions, index: Position) = [
            "debug.getinfo(<0>, <1>)", "debug.getinfo(1)", "debug.getinfo(print, <1>)",
            "(debug.getlocal(1, <2>))", "(debug.getlocal(0, <2>))", "debug.setlocal(1, -1, <0>)",
            "debug.gethook()", "(debug.getupvalue(('a'):gmatch('a'), <0>))",
            "debug.upvalueid(('a'):gmatch('a'), <0>)", "type(debug.getregistry())",
        ],
        Environment() = [
            "os.time()", "os.clock()", "os.date()", "os.getenv('MADE_UP')", "os.setlocale()",
            "os.setlocale('C', 'numeric')", "os.setlocale('made-up')", "coroutine.running()",
            "math.randomseed(7)", "math.randomseed(1.0, 2)", "math.randomseed()", "io.flush()",
            "collectgarbage('count')", "collectgarbage('isrunning')", "io.output()",
            "io.open('made-up')", "io.open('/dev/null', 'r+b')", "io.lines('/dev/null')()",
            "io.close(scratch(''))", "io.stdout:close()", "io.stdout:read(1)", "io.stdin:write(1)",
            "loadfile('made-up')", "loadfile('/dev/null', 't', {})", "dofile('/dev/null')",
            "package.searchpath('made.up', './?.x;?/y')", "package.searchpath('up', '', '', '')",
            "type(require('utf8'))", "package.config",
        ],
    }
}

impl Value {
    pub(super) fn type_of(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Number(_) => Type::Number,
            Self::Str(_) => Type::Str,
            Self::Bool(_) => Type::Bool,
            Self::List(_) => Type::List,
            Self::Table(_) => Type::Table,
            Self::Object(_) => Type::Object,
            Self::Function(_) => Type::Function,
            Self::Thread(_) => Type::Thread,
            Self::File(_) => Type::File,
        }
    }
}
