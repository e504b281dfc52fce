//! Statements (§3.3).

use quickfuzz_generate::Generate;

use super::Lua;
use super::faults::{Enormity, Malformed, Risk, Stray};
use super::literals::{Count, FieldName, ListVar, Position, Quoted, TableVar};
use super::scalars::{BoolExpr, IntExpr, NumberExpr, StrExpr};
use super::strings::Pattern;
use super::values::{
    AnyExpr, Arguments, Call, Callback, FileExpr, Function, Key, ListExpr, ObjectExpr, Results,
    TableExpr, Value,
};
use crate::code::shared::{Slip, Steps, Use, forms, operations};
use crate::parts::Word;

#[derive(Generate)]
pub(super) struct Block(#[generate(weight = 24)] pub Vec<Statement>);

#[derive(Generate)]
pub(super) enum Statement {
    #[generate(weight = 14)]
    Declare(Storage, Value),
    /// `local a, b, c = ...`, with as many values as there happen to be.
    DeclareSeveral(#[generate(range = 1..=4)] u8, Option<Arguments>),
    /// A to-be-closed variable (§3.3.8).
    #[generate(weight = 2)]
    DeclareClosing(Closable),
    #[generate(weight = 3)]
    Define(Definition, Function),
    #[generate(weight = 4)]
    Assign(Use, Value),
    #[generate(weight = 12)]
    Effect(Effect),
    Do(Block),
    #[generate(weight = 3)]
    If {
        first: Branch,
        #[generate(mean = 0.3)]
        rest: Vec<Branch>,
        otherwise: Option<Block>,
    },
    While(Count, Condition, Block),
    Repeat(Count, Block, Condition),
    #[generate(weight = 2)]
    ForInts(IntRange, Block),
    ForFloats(FloatRange, Block),
    #[generate(weight = 3)]
    ForIn(Iterable, Block),
    /// A block with a label at its end, which a [`Jump::Goto`] inside it can reach (§3.3.4).
    Labelled(Block),
    /// A loop that is made of a label and a `goto`.
    GotoLoop(Count, Block),
    #[generate(weight = 3)]
    Jump(Condition, Jump),
    /// A block with an `_ENV` of its own (§2.2).
    Environment(Block),
    /// A block that a debug hook watches (§6.10).
    Hooked(Hook, Block),
    /// A protected call, which ends in something that may raise an error (§2.3).
    #[generate(weight = 6)]
    Attempt(Catcher, Block, Risk),
    #[generate(lie, weight = 3)]
    Slipped(Slip<Stray>, Box<Statement>),
    #[generate(lie, weight = 2)]
    Malformed(Malformed),
    #[generate(lie, weight = 0.5)]
    Uncaught(Risk),
    #[generate(extreme, weight = 4)]
    Enormous(Enormity),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Storage {
    #[generate(weight = 5)]
    Local,
    Constant,
    Global,
}

#[derive(Generate)]
pub(super) enum Definition {
    Local,
    Global,
    /// `function t.f`, and `function t:f`, whose `self` is the integer.
    Member {
        #[generate(chance = 0.5)]
        is_method: bool,
    },
    /// It first calls itself, down from its argument to zero.
    Recursive {
        #[generate(chance = 0.5)]
        is_tail_call: bool,
    },
}

#[derive(Generate)]
pub(super) struct Branch(pub Condition, pub Block);

#[derive(Generate)]
pub(super) enum Jump {
    Break,
    Goto(Use),
    Return(Results),
}

/// The arguments of `debug.sethook` (§6.10).
#[derive(Generate)]
pub(super) struct Hook {
    #[generate(len = 0..=2)]
    pub queries: Vec<HookQuery>,
    pub mask: HookMask,
    /// It is also called after every so many instructions.
    #[generate(chance = 0.4, range = 7..=50)]
    pub count: Option<u8>,
}

forms! {
    HookQuery = ["debug.getinfo(2, 'nSlrt')", "debug.getinfo(1, 'n')", "debug.getlocal(2, 1)"];
    HookMask = ["l", "cr", "crl", "r", "c", ""];
    /// The key and the value that turn `i` stores.
    ChurnKey = ["i", "{}", "i % 9", "i / 2", "i % 3", "1"];
    ChurnValue = [
        "{}", "{i}", "'k' .. i", "function() i = {i} end", "started(pause)",
        "setmetatable({}, {__gc = same})", "nil",
    ];
    /// What is done to `get`, which closes over `a`, and to `set`, which closes over `b`.
    UpvalueStep = [
        "get()", "set()", "debug.setupvalue(get, 1, b)", "debug.upvaluejoin(get, 1, set, 1)",
        "debug.upvaluejoin(set, 1, get, 1)",
        "coroutine.wrap(function(a) debug.setlocal(1, 1, a) end)(a)",
    ];
    Catcher = [
        "print(pcall(<0>))", "print(pcall(<0>, 1, nil))", "print(xpcall(<0>, debug.traceback))",
        "print(xpcall(<0>, tostring, 'a'))", "drain(<0>)", "drain(pcall, <0>)",
        "drain(xpcall, <0>, debug.traceback)", "print(pcall(coroutine.wrap(<0>)))",
    ];
}

operations! {
    enum Condition in Lua {
        #[generate(weight = 3)]
        Bool(BoolExpr),
        Any(AnyExpr),
        ;
    }

    enum Closable in Lua {
        #[generate(weight = 3)]
        Object(ObjectExpr),
        ;
        Nothing() = ["nil", "false"],
        File(text: StrExpr) = ["scratch(<0>)"],
    }

    enum IntRange in Lua {
        ;
        Counted(count: Count, start: Position) = [
            "1, <0>", "<0>, 1, -1", "<1>, <0>, 2", "1, <0>.5", "<0>, -0.5, -2", "1, -1e100",
            "1, 1e100, -1", "1, 0/0", "math.maxinteger - <0>, 1e100",
            "math.mininteger + <0>, -math.huge, -1", "0, math.maxinteger, 1 << 62",
        ],
        Computed(limit: IntExpr) = ["1, <0> % 5", "<0> & 3, 0, -1"],
    }

    enum FloatRange in Lua {
        ;
        Counted(count: Count) = ["1.0, <0>", "0, 1, 0.<0>9 + 0.2", "<0>.5, 0, -1", "1, <0>, -0.5"],
        Computed(limit: NumberExpr) = ["0.5, <0> % 4"],
    }

    enum Iterable in Lua {
        ;
        #[generate(weight = 2)]
        Table(table: TableExpr) = ["pairs(<0>)", "next, <0>", "next, <0>, nil, object(pause)"],
        List(list: ListExpr) = ["ipairs(<0>)"],
        Matches(text: StrExpr, pattern: Pattern) = ["(<0>):sub(1, 20):gmatch(<1>)"],
        Codes(text: Quoted) = ["utf8.codes(<0>)", "utf8.codes(<0>, true)"],
        Lines(file: FileExpr) = ["(<0>):lines()", "(<0>):lines('L', 1)"],
        Coroutine(body: Callback) = ["coroutine.wrap(function(f) f() end), <0>"],
        Custom(count: Count) = ["function(n, i) if i < n then return i + pause() end end, <0>, 0"],
    }

    /// A statement that declares nothing, and has no block.
    enum Effect in Lua {
        ;
        #[generate(weight = 8)]
        Print(values: Arguments) = ["print(<0>)"],
        Write(text: StrExpr, number: NumberExpr) = [
            "io.write(<0>, <1>, '\\n')", "io.stdout:write(<0>):write(<1>)",
            "io.output(scratch(<0>)) io.write(1) io.close() io.output(io.stdout)",
        ],
        #[generate(weight = 2)]
        Call(call: Call) = [";<0>"],
        #[generate(weight = 3)]
        Store(table: TableVar, key: Key, value: AnyExpr) = [
            ";(<0>)[ <1> ] = <2>", "rawset(<0>, <1>, <2>)", ";(<0>)[ <1> ] = nil",
        ],
        StoreField(table: TableVar, name: FieldName, value: AnyExpr) = [";(<0>).<1> = <2>"],
        StoreSeveral(table: TableVar, values: Arguments) = [
            "do local t, k = <0>, 1; t[k], t.x, k, t = <1> end",
            "do local t = <0>; (function(...) t.y, t[2], t = ... end)(<1>) end",
        ],
        StoreInObject(object: ObjectExpr, value: AnyExpr) = [
            ";(<0>).x = <1>", ";(<0>)[1] = <1>", ";(<0>)[{}] = <1>",
        ],
        #[generate(weight = 2)]
        OfList(list: ListVar, item: IntExpr) = [
            "table.insert(<0>, <1>)", "table.insert(<0>, 1, <1>)", "table.remove(<0>, 1)",
            ";(<0>)[1] = <1>",
        ],
        Sort(list: ListExpr) = [
            "table.sort(<0>)", "table.sort(<0>, math.ult)",
            "table.sort(<0>, function(a, b) return a > b end)",
        ],
        #[generate(weight = 2)]
        Yield(values: Arguments) = ["pause(<0>)"],
        #[generate(weight = 3)]
        Coroutine(body: Callback) = ["drain(<0>)", "drain(pcall, <0>)"],
        /// §2.5.
        #[generate(weight = 4)]
        Collector(count: Count) = [
            "collectgarbage()", "collectgarbage('step')", "collectgarbage('step', <0>0)",
            "collectgarbage('generational')", "collectgarbage('generational', 1, <0>0)",
            "collectgarbage('incremental')", "collectgarbage('incremental', <0>0, 10, <0>)",
            "collectgarbage('stop')", "collectgarbage('restart')",
            "collectgarbage('setpause', <0>0)", "collectgarbage('setstepmul', <0>00)",
        ],
        /// Work for the collector, and for the growing and shrinking of a table.
        #[generate(weight = 2)]
        Churn(table: TableVar, count: Count, key: ChurnKey, value: ChurnValue) = [
            "churn(<0>, <1>0, function(i) return <2>, <3> end)",
            "churn(<0>, <1>0, function(i) return <2>, <3> end)",
            "churn(<0>, <1>00, function(i) return <2>, <3> end)",
        ],
        Upvalues(value: AnyExpr, steps: Steps<UpvalueStep>) = [
            "do local a, b = <0>\n\
             local get, set = function() return a end, function() b = 2 end\n<1> end",
        ],
        /// The metatable that all values of a type share.
        SharedMetatable(value: BoolExpr) = [
            "debug.setmetatable(<0>, {__index = same, __len = same}) print(#true, (false).x)",
            "debug.setmetatable(<0>, nil)",
        ],
        Module(name: Word, loader: Callback) = [
            "package.preload.made_up_<0> = <1> require 'made_up_<0>'",
        ],
        Warn(word: Word) = ["warn('@on')", "warn('@off')", "warn('<0>', '!')", "warn('@<0>')"],
        Comment(word: Word) = [
            "-- <0>", "--[[ <0>\n]]", "--[==[ <0> ]] ]==] ;", "--[ <0>", "--[=<0>", ";", "--\r",
        ],
    }
}
