//! Numbers, big integers, truth values and dates.

use super::expressions::{AnyExpr, Callback, Generic, Modern};
use super::objects::{ArrayExpr, MapExpr, RecordExpr, SetExpr, TypedArrayExpr};
use super::text::{RegExpExpr, StringExpr};
use super::types::Js;
use crate::code::shared::{Small, Variable, forms, operations};

forms! {
    /// §13.7 to §13.12.
    Operator = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"];
    Comparison = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
    /// §21.3.2.
    MathFunction = [
        "abs", "floor", "ceil", "round", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp",
        "log",
    ];
    ModernMathFunction = [
        "trunc", "sign", "cbrt", "clz32", "fround", "log2", "log10", "log1p", "expm1", "sinh",
        "cosh", "tanh", "asinh", "acosh", "atanh",
    ];
    /// §21.4.4.
    DateField = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
    /// §25.3.4.
    ViewType = ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"];
}

operations! {
    enum NumberExpr in Js {
        #[generate(weight = 2)]
        Small(Small),
        #[generate(weight = 20)]
        Variable(Variable<NumberExpr>),
        Generic(Box<Generic<NumberExpr>>),
        #[generate(weight = 4)]
        Modern(Modern<ModernNumber>),
        ;
        /// §12.8.3.
        Fraction(whole: Small, part: Small) = [
            "<0>.<1>", "(-<0>.<1>)", "<0>e-<1>", ".<0>E+<1>", "(-<0> - <1>)",
        ],
        /// Around the limits of small integers, array indices and doubles.
        Notable() = [
            "(-1)", "(-0)", "255", "0xffff", "0X3FFFFFFF", "1073741824", "2147483647",
            "(-2147483648)", "4294967295", "4294967296", "9007199254740991", "9007199254740993",
            "1e21", "1e-7", "0.1", "NaN", "Infinity", "(-Infinity)", "Number.MAX_VALUE",
            "Number.MIN_VALUE", "Math.PI", "1.",
        ],
        Unary(value: NumberExpr) = [
            "(-<0>)", "(+<0>)", "(~<0>)", "(<0> | 0)", "(<0> >>> 0)", "new Number(<0>).valueOf()",
            "[<0>][0]++", "parseInt((<0>).toString(36), 36)",
        ],
        #[generate(weight = 4)]
        Binary(left: NumberExpr, operator: Operator, right: NumberExpr) = ["(<0> <1> <2>)"],
        /// Precedence decides.
        Chain(a: NumberExpr, first: Operator, b: NumberExpr, second: Operator, c: NumberExpr) = [
            "(<0> <1> <2> <3> <4>)",
        ],
        Math(function: MathFunction, value: NumberExpr) = ["Math.<0>(<1>)"],
        #[generate(weight = 0.5)]
        MathOfTwo(left: NumberExpr, right: NumberExpr) = [
            "Math.min(<0>, <1>)", "Math.max(<0>, <1>)", "Math.pow(<0>, <1>)",
            "Math.atan2(<0>, <1>)", "Date.UTC(<0>, <1>)",
        ],
        #[generate(weight = 0.5)]
        OfAny(value: AnyExpr) = ["Number(<0>)", "parseFloat(<0>)", "parseInt(<0>)", "(+!<0>)"],
        OfString(text: StringExpr, number: NumberExpr) = [
            "(<0>.length + <1>)", "<0>.charCodeAt(<1>)", "parseInt(<0>, <1>)", "(<0> - <1>)",
            "(Date.parse(<0>) || <1>)",
        ],
        #[generate(weight = 0.5)]
        Search(text: StringExpr, part: StringExpr) = [
            "<0>.indexOf(<1>)", "<0>.lastIndexOf(<1>)", "<0>.localeCompare(<1>)",
        ],
        #[generate(weight = 0.3)]
        Matched(text: StringExpr, pattern: RegExpExpr) = ["<0>.search(<1>)"],
        #[generate(weight = 1.5)]
        InArray(array: ArrayExpr, value: NumberExpr) = [
            "(<0>[<1>] || 0)", "<0>.indexOf(<1>)", "<0>.lastIndexOf(<1>)", "(<0>.length * <1>)",
            "<0>.reduce(function (sum, item) { return sum + item; }, <1>)",
            "<0>.reduceRight(function (a, b, index) { return a ^ b * index; }, <1>)",
            "Math.max.apply(<1>, <0>)",
        ],
        #[generate(weight = 0.7)]
        InRecord(record: RecordExpr, key: StringExpr) = [
            "(+<0>[<1>])", "(<0>.a || <1>.length)", "Object.keys(<0>).indexOf(<1>)",
        ],
        #[generate(weight = 0.4)]
        OfDate(date: DateExpr, field: DateField) = [
            "<0>.get<1>()", "<0>.getUTC<1>()", "new Date(+<0>).setUTC<1>(40)",
            "new Date(+<0>).set<1>(-1, 2)",
        ],
    }

    enum ModernNumber in Js {
        ;
        #[generate(weight = 0.3)]
        Literal() = ["0b101", "0o17", "1_000.000_1", "Number.EPSILON", "Number.MIN_SAFE_INTEGER"],
        #[generate(weight = 0.5)]
        Math(function: ModernMathFunction, value: NumberExpr) = ["Math.<0>(<1>)"],
        #[generate(weight = 0.5)]
        Binary(left: NumberExpr, right: NumberExpr) = [
            "(<0> ** <1>)", "(<0> ?? <1>)", "Math.imul(<0>, <1>)", "Math.hypot(<0>, <1>)",
            "Atomics.add(new Int32Array(new SharedArrayBuffer(8)), <0> & 1, <1>)",
        ],
        #[generate(weight = 0.3)]
        OfBigInt(value: Modern<BigIntExpr>) = ["Number(<0>)"],
        #[generate(weight = 0.3)]
        OfString(text: StringExpr, index: NumberExpr) = [
            "(<0>.codePointAt(<1>) ?? 0)", "([...<0>].length - <1>)",
        ],
        #[generate(weight = 0.4)]
        Found(array: ArrayExpr, test: Callback<BooleanExpr>) = [
            "<0>.findIndex(<1>)", "(<0>.find(<1>) ?? 0)", "<0>.findLastIndex(<1>)",
            "(<0>.findLast(<1>) ?? 0)",
        ],
        #[generate(weight = 0.4)]
        InTypedArray(array: Modern<TypedArrayExpr>, value: NumberExpr) = [
            "(<0>[<1>] ?? 0)", "<0>.indexOf(<1>)", "Math.min(...<0>, <1>)",
            "(<0>.byteLength + <1>)",
        ],
        #[generate(weight = 0.3)]
        Viewed(array: ArrayExpr, element: ViewType) = [
            "new DataView(Float64Array.of(...<0>, 1).buffer).get<1>(0, true)",
            "new DataView(Int32Array.of(7, 8, 9, ...<0>).buffer, 1).get<1>(2)",
        ],
        #[generate(weight = 0.3)]
        InMap(map: Modern<MapExpr>, key: StringExpr) = [
            "(<0>.get(<1>) ?? 0)", "(<0>.size + <1>.length)",
        ],
    }

    /// §6.1.6.2.
    enum BigIntExpr in Js {
        Variable(Variable<Modern<BigIntExpr>>),
        ;
        #[generate(weight = 0.4)]
        Literal(value: Small) = [
            "<0>n", "(-<0>n)", "(2n ** <0>n - 1n)", "(1000000007n ** <0>n)", "0x<0>_ffff_ffffn",
        ],
        #[generate(weight = 0.2)]
        OfNumber(value: NumberExpr) = ["BigInt(<0> | 0)", "BigInt(String(<0> >>> 0))"],
        #[generate(weight = 0.3)]
        Unary(value: BigIntExpr) = [
            "(-<0>)", "(~<0>)", "BigInt.asIntN(64, <0>)", "BigInt.asUintN(33, <0>)",
            "BigInt64Array.of(<0>)[0]",
        ],
        #[generate(weight = 0.6)]
        Binary(left: BigIntExpr, right: BigIntExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / (<1> || 1n))",
            "(<0> % (<1> || 1n))", "(<0> & <1>)", "(<0> | <1>)", "(<0> ^ <1>)",
            "(<0> << <1> % 99n)", "(<0> >> <1> % 99n)", "((<0> % 999n) ** (<1> & 31n))",
        ],
    }

    enum BooleanExpr in Js {
        #[generate(weight = 1.5)]
        Variable(Variable<BooleanExpr>),
        #[generate(weight = 0.3)]
        Generic(Box<Generic<BooleanExpr>>),
        #[generate(weight = 1.5)]
        Modern(Modern<ModernBoolean>),
        ;
        #[generate(weight = 0.5)]
        Literal() = ["true", "false"],
        Logic(left: BooleanExpr, right: BooleanExpr) = [
            "(<0> && <1>)", "(<0> || <1>)", "(!<0> || <1>)",
        ],
        #[generate(weight = 3)]
        Numbers(left: NumberExpr, comparison: Comparison, right: NumberExpr) = ["(<0> <1> <2>)"],
        /// The operands are coerced (§7.2.13, §7.2.14).
        Compared(left: AnyExpr, comparison: Comparison, right: AnyExpr) = ["(<0> <1> <2>)"],
        OfAny(value: AnyExpr) = [
            "(!<0>)", "Boolean(<0>)", "Array.isArray(<0>)", "(<0> instanceof Object)",
            "isNaN(String(<0>))", "(typeof <0> === 'object')", "Object.isFrozen(Object(<0>))",
            "Object.isSealed(Object(<0>))", "Object.isExtensible(Object(<0>))",
            "Array.prototype.isPrototypeOf(<0>)", "isFinite(!<0>)",
        ],
        #[generate(weight = 0.5)]
        Has(record: RecordExpr, key: StringExpr) = [
            "(<1> in <0>)", "<0>.hasOwnProperty(<1>)", "<0>.propertyIsEnumerable(<1>)",
            "(delete <0>[<1>])",
        ],
        #[generate(weight = 0.5)]
        Matches(pattern: RegExpExpr, text: StringExpr) = ["<0>.test(<1>)"],
        #[generate(weight = 0.4)]
        Quantified(array: ArrayExpr, test: Callback<BooleanExpr>) = [
            "<0>.some(<1>)", "<0>.every(<1>)",
        ],
    }

    enum ModernBoolean in Js {
        ;
        #[generate(weight = 0.3)]
        OfNumber(value: NumberExpr) = [
            "Number.isInteger(<0>)", "Number.isSafeInteger(<0>)", "Number.isNaN(<0>)",
            "Object.is(<0>, -0)",
        ],
        #[generate(weight = 0.3)]
        Contains(text: StringExpr, part: StringExpr) = [
            "<0>.includes(<1>)", "<0>.startsWith(<1>)", "<0>.endsWith(<1>, 3)",
        ],
        #[generate(weight = 0.3)]
        InArray(array: ArrayExpr, value: NumberExpr) = [
            "<0>.includes(<1>)", "Object.hasOwn(<0>, <1>)", "Reflect.has(<0>, <1>)",
        ],
        #[generate(weight = 0.3)]
        InSet(set: Modern<SetExpr>, value: NumberExpr) = ["<0>.has(<1>)", "<0>.delete(<1>)"],
    }

    /// None depends on the clock.
    enum DateExpr in Js {
        #[generate(weight = 0.5)]
        Variable(Variable<DateExpr>),
        ;
        #[generate(weight = 0.3)]
        Parsed() = [
            "new Date('2000-02-29T23:59:59.999Z')", "new Date('1970-01')",
            "new Date('-000001-01-01T00:00+05:30')", "new Date('Thu, 01 Jan 1970 00:00:00 GMT')",
            "new Date('12/31/1999 11:59 PM')", "new Date(8.64e15)", "new Date('no date')",
        ],
        #[generate(weight = 0.3)]
        OfNumbers(left: NumberExpr, right: NumberExpr) = [
            "new Date(<0> * 864e5 + <1>)", "new Date(<0>, <1>)",
            "new Date(2024, 1, <0>, 25, <1>, 61, 1001)",
        ],
    }
}
