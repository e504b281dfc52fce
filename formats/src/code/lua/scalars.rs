//! Expressions that give a number, a string or a boolean (§3.4, §6). None raises an error.

use super::Lua;
use super::literals::{
    BoolVar, Count, FloatLiteral, IntLiteral, IntVar, NumberVar, Numeral, Position, StrLiteral,
    StrVar,
};
use super::strings::{Formatted, Packed, Pattern, Replacement};
use super::values::{
    AnyExpr, Arguments, Call, Callback, FileExpr, FunctionExpr, ListExpr, ObjectExpr, TableExpr,
    ThreadExpr,
};
use crate::code::shared::{forms, operations};

forms! {
    Arithmetic = ["+", "-", "*", "/", "^"];
    Bitwise = ["&", "|", "~", "<<", ">>"];
    Comparison = ["==", "~=", "<", "<=", ">", ">="];
    Operator = ["+", "-", "*", "/", "^", "//", "%", "&", "|", "~", "<<", ">>", ".."];
    DateFormat = [
        "'!%c'", "'%Y-%m-%d %H:%M:%S'", "'!%a %A %b %B %p'", "'%x %X %%'", "'!%Ec %Oy %EY'",
        "'%j %U %w %Z %z'", "'%D %e %F %g %n %R %u'", "''",
    ];
}

operations! {
    enum IntExpr in Lua {
        #[generate(weight = 14)]
        Literal(IntLiteral),
        #[generate(weight = 14)]
        Variable(IntVar),
        ;
        OfInt(operand: IntExpr) = [
            "(-<0>)", "(~<0>)", "math.abs(<0>)", "math.floor(<0>)", "math.ceil(<0>)", "(<0> // 3)",
            "(<0> // -1)", "(<0> % 7)", "(<0> % -1)", "(<0> % -5)", "(<0> >> 2)", "(1 << <0>)",
            "(<0> - 1)", "(<0> & 255.0)", "(<0> % 99 + 0.0 | 0)", "math.tointeger(<0>)",
            "math.random(<0> % 9 + 1)", "math.random(<0>, math.maxinteger)", "math.random(0)",
            "tonumber(tostring(<0>))",
        ],
        #[generate(weight = 3)]
        OfInts(left: IntExpr, right: IntExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> // (<1> | 1))", "(<0> % (<1> | 1))",
            "math.fmod(<0>, <1> | 1)", "math.max(<0>, <1>)", "math.min(<0>, <1>, 9)",
            "(<0> + <1> * 2 - -1)", "(<0> and <1>)", "(<0> or <1>)",
        ],
        #[generate(weight = 2)]
        Bits(left: IntExpr, operator: Bitwise, right: IntExpr) = ["(<0> <1> <2>)"],
        OfNumber(operand: NumberExpr) = [
            "(math.tointeger(<0>) or 0)", "(math.tointeger(math.floor(<0>)) or 0)",
            "(math.tointeger(math.ceil(<0>)) or 0)",
        ],
        OfStr(text: StrExpr, at: Position) = [
            "#<0>", "string.len(<0>)", "((<0>):byte(<1>) or 0)", "(utf8.len(<0>) or -1)",
            "(utf8.len(<0>, 1, -1, true) or -1)", "(utf8.offset('a' .. <0>, <1>) or 0)",
            "(utf8.offset(<0> .. 'é', 0, -1) or 0)", "(tonumber(<0>, 36) or 0)",
            "(tonumber(<0>, 8) or 0)", "(tonumber(<0>, 16) or 0)", "rawlen(<0>)",
        ],
        OfList(list: ListExpr, at: Position) = [
            "#<0>", "rawlen(<0>)", "((<0>)[<1>] or 0)", "(table.remove(<0>) or 0)",
            "select('#', table.unpack(<0>))",
        ],
        OfTable(table: TableExpr) = ["#<0>", "rawlen(<0>)"],
        /// An operator that a metamethod carries out (§2.4).
        #[generate(weight = 2)]
        Overloaded(object: ObjectExpr, operator: Operator, other: NumberExpr) = [
            "(<0> <1> <2>)", "(<2> <1> <0>)", "(<0> <1> 1)", "(2 <1> <0>)", "('3' <1> <0>)",
            "(<0> <1> 2.5 <1> 1)",
        ],
        OfObject(object: ObjectExpr, other: AnyExpr) = [
            "(-<0>)", "(~<0>)", "#<0>", "(<0>).x", "(<0>)[1]", "(<0>)[ <1> ]", "((<0>)(<1>))",
            "#('a' .. 'b' .. <0> .. 'c')",
        ],
        #[generate(weight = 3)]
        Call(call: Call) = ["(<0>)"],
        Choice(condition: BoolExpr, then: IntExpr, otherwise: IntExpr) = ["(<0> and <1> or <2>)"],
        Time(year: Count, day: Position) = [
            "os.time{year = 200<0>, month = 2, day = <1>}", "os.time(os.date('*t', <0>))",
            "os.time{year = 1999, month = <1>, day = 1, hour = <0>, min = 61, isdst = false}",
        ],
    }

    /// An integer or a float.
    enum NumberExpr in Lua {
        #[generate(weight = 6)]
        Literal(FloatLiteral),
        #[generate(weight = 6)]
        Variable(NumberVar),
        #[generate(weight = 6)]
        Int(IntExpr),
        ;
        #[generate(weight = 4)]
        Arithmetic(left: NumberExpr, operator: Arithmetic, right: NumberExpr) = ["(<0> <1> <2>)"],
        #[generate(weight = 2)]
        OfNumber(operand: NumberExpr) = [
            "(-<0>)", "math.abs(<0>)", "math.sqrt(<0>)", "math.sin(<0>)", "math.cos(<0>)",
            "math.tan(<0>)", "math.asin(<0>)", "math.acos(<0>)", "math.atan(<0>)", "math.exp(<0>)",
            "math.log(<0>)", "math.log(<0>, 2)", "math.log(<0>, 10)", "math.deg(<0>)",
            "math.rad(<0>)", "math.floor(<0>)", "math.ceil(<0>)", "(math.modf(<0>))",
            "(<0> // 2)", "(<0> % 3)", "(<0> ^ 2)", "(<0> + 1)", "(<0> * 0 / 0)", "tonumber(<0>)",
            "(<0> + math.random())",
        ],
        /// Only an integer cannot be divided by zero.
        #[generate(weight = 2)]
        WithFloat(number: NumberExpr, float: FloatLiteral) = [
            "(<0> // <1>)", "(<0> % <1>)", "(<1> // <0>)", "(<1> % <0>)", "(same(<1>) % <0>)",
            "(<0> // same(<1>))", "(<0> % same(<1>))", "math.fmod(<0>, <1>)", "math.log(<0>, <1>)",
            "math.atan(<0>, <1>)", "math.max(<0>, <1>)", "math.min(<1>, <0>)",
        ],
        Coerced(text: Numeral, operator: Arithmetic, number: NumberExpr) = [
            "(<0> <1> <2>)", "(<2> <1> <0>)", "(-<0>)", "(<2> // <0>)", "(<2> % <0>)",
            "math.abs(<0>)",
        ],
        OfStr(text: StrExpr) = ["(tonumber(<0>) or 0.5)", "os.difftime(#<0>, 1)"],
    }

    enum StrExpr in Lua {
        #[generate(weight = 14)]
        Literal(StrLiteral),
        #[generate(weight = 10)]
        Variable(StrVar),
        #[generate(weight = 2)]
        Formatted(Formatted),
        Packed(Packed),
        ;
        #[generate(weight = 2)]
        Concatenated(left: StrExpr, right: StrExpr) = [
            "(<0> .. <1>)", "(<0> .. '' .. <1>)", "((<0> .. 1) .. <1> .. 2.5)",
        ],
        #[generate(weight = 2)]
        OfStr(text: StrExpr, count: Count, at: Position) = [
            "(<0>):upper()", "string.lower(<0>)", "(<0>):reverse()", "(<0>):sub(<2>)",
            "(<0>):sub(<1>, <2>)", "(<0>):sub(<2>, -99)", "(<0>):sub(1, 40):rep(<1>)",
            "(<0>):sub(1, 40):rep(<2>, ', ')", "(<0>):sub(1, 2):rep(<1>00)",
        ],
        OfInt(operand: IntExpr) = [
            "(<0> .. '')", "string.char(<0> & 255, 97)", "utf8.char(<0> & 0x7ff)", "utf8.char()",
            "utf8.char(65, <0> & 0x7fffffff, 0x20ac)", "math.type(<0>)",
        ],
        OfNumber(operand: NumberExpr) = [
            "tostring(<0>)", "('' .. <0>)", "math.type(<0>)", "string.upper(<0>)",
        ],
        OfAny(value: AnyExpr) = ["tostring(<0>)", "type(<0>)"],
        OfList(list: ListExpr, separator: StrLiteral) = [
            "table.concat(<0>)", "table.concat(<0>, <1>)", "table.concat(<0>, <1>, 2)",
        ],
        OfThread(thread: ThreadExpr) = [
            "coroutine.status(<0>)", "debug.traceback(<0>)", "debug.traceback(<0>, 'at', 1)",
        ],
        #[generate(weight = 2)]
        Substituted(text: StrExpr, pattern: Pattern, by: Replacement, most: Count) = [
            "((<0>):sub(1, 60):gsub(<1>, <2>))", "((<0>):sub(1, 60):gsub(<1>, <2>, <3>))",
        ],
        Date(format: DateFormat, time: u32) = ["os.date(<0>, <1>)"],
        Traceback(level: Count) = ["debug.traceback()", "debug.traceback('here', <0>)"],
        Dumped(function: Callback) = ["string.dump(<0>)", "string.dump(<0>, true)"],
    }

    enum BoolExpr in Lua {
        #[generate(weight = 3)]
        Variable(BoolVar),
        ;
        #[generate(weight = 2)]
        Literal() = ["true", "false", "(not nil)", "(not 1)"],
        #[generate(weight = 6)]
        Numbers(left: NumberExpr, operator: Comparison, right: NumberExpr) = ["(<0> <1> <2>)"],
        Strings(left: StrExpr, operator: Comparison, right: StrExpr) = [
            "(<0> <1> <2>)", r"('a\0' .. <0> <1> 'a\0' .. <2>)",
        ],
        Objects(left: ObjectExpr, operator: Comparison, right: AnyExpr) = [
            "(<0> <1> <2>)", "(<2> <1> <0>)", "(<0> <1> 1)", "(2.0 <1> <0>)",
            "(<0> <1> object(pause))",
        ],
        #[generate(weight = 2)]
        Equal(left: AnyExpr, right: AnyExpr) = [
            "(<0> == <1>)", "(<0> ~= <1>)", "rawequal(<0>, <1>)", "(not <0>)",
            "(not (<0> and <1>))", "(not (<0> or <1>))",
        ],
        #[generate(weight = 3)]
        Logical(left: BoolExpr, right: BoolExpr) = [
            "(<0> and <1>)", "(<0> or <1>)", "(not <0> and <1>)", "(not <0> or not <1>)",
            "(<0> == <1>)",
        ],
        Unsigned(left: IntExpr, right: IntExpr) = ["math.ult(<0>, <1>)"],
        OfThread(thread: ThreadExpr) = [
            "coroutine.isyieldable(<0>)", "coroutine.isyieldable()", "(<0> == coroutine.running())",
        ],
        OfFile(file: FileExpr) = ["(io.type(<0>) == 'file')", "(<0> == io.stdout)"],
        Succeeds(function: FunctionExpr, rest: Arguments) = [
            "(pcall(<0>, 1, 'a', <1>))", "(xpcall(<0>, debug.traceback, 2, '', <1>))",
        ],
    }
}
