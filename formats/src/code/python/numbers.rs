//! Integers, floats, complex numbers and truth values.

use super::containers::{DictExpr, IterExpr, ListExpr, SetExpr, TupleExpr};
use super::expressions::{AnyExpr, Generic};
use super::text::{BytesExpr, Regex, StrExpr};
use super::types::Python;
use crate::code::shared::{Items, Small, Variable, forms, operations};

forms! {
    /// None of them can raise or make a number much longer.
    Operator = ["+", "-", "*", "&", "|", "^", "+ -", "- ~", "* +"];
    /// §6.10.
    Comparison = ["<", "<=", "==", "!=", ">", ">="];
}

operations! {
    enum IntExpr in Python {
        #[generate(weight = 2)]
        Small(Small),
        #[generate(weight = 22)]
        Variable(Variable<IntExpr>),
        Generic(Box<Generic<IntExpr>>),
        ;
        /// §2.4.5, around the sizes of digits and of machine words.
        Notable() = [
            "(-1)", "(-5)", "(-6)", "255", "256", "257", "0x7f", "0XFFFF", "0o777", "0b1010_1010",
            "1_000_000", "00", "0x3fff_ffff", "1073741824", "2147483647", "(-2147483648)",
            "4294967296", "9007199254740993", "9223372036854775807", "(-9223372036854775808)",
            "0x1_0000_0000_0000_0000", "123456789012345678901234567890", "0x10ffff", "(10 ** 100)",
        ],
        #[generate(weight = 0.5)]
        Power(exponent: Small) = ["(2 ** <0>)", "(2 ** <0> - 1)", "(-1 << <0>)", "((-7) ** <0>)"],
        #[generate(weight = 1.5)]
        Unary(value: IntExpr) = [
            "(-<0>)", "(+<0>)", "(~<0>)", "abs(<0>)", "(<0>).bit_length()", "(<0>).bit_count()",
            "math.isqrt(abs(<0>))", "math.factorial(<0> % 30)", "round(<0>, -1)", "hash(<0>)",
            "int(hex(<0>), 16)", "int(bin(<0>), 0)", "operator.index(<0>)", "(<0>).conjugate()",
            "int(decimal.Decimal(abs(<0>)).sqrt())", "(<0>).as_integer_ratio()[0]",
        ],
        #[generate(weight = 4)]
        Binary(left: IntExpr, right: IntExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> // (<1> or 1))",
            "(<0> % (<1> or 7))", "(<0> & <1>)", "(<0> | <1>)", "(<0> ^ <1>)", "(<0> << <1> % 70)",
            "(<0> >> <1> % 70)", "((<0> % 999) ** (<1> % 20))", "min(<0>, <1>)", "max(<0>, <1>)",
            "math.gcd(<0>, <1>)", "math.lcm(<0>, <1>)", "divmod(<0>, <1> or 3)[1]",
            "pow(<0>, abs(<1>), 1000003)", "math.comb(<0> % 70, <1> % 40)",
            "math.perm(<0> % 20, <1> % 9)", "operator.sub(<0>, <1>)",
            "round(fractions.Fraction(<0>, <1> or 1))", "pow(<0> % 96 + 1, -(<1> % 3), 97)",
        ],
        /// Precedence decides (§6.17).
        Chain(a: IntExpr, first: Operator, b: IntExpr, second: Operator, c: IntExpr) = [
            "(<0> <1> <2> <3> <4>)", "(<0> <1>\n<2> <3> <4>)",
        ],
        #[generate(weight = 0.5)]
        OfFloat(value: FloatExpr) = [
            "int(<0>)", "round(<0>)", "math.floor(<0>)", "math.ceil(<0>)", "math.trunc(<0>)",
            "math.frexp(<0>)[1]", "<0>.as_integer_ratio()[1].bit_length()",
        ],
        #[generate(weight = 0.3)]
        OfBool(value: BoolExpr) = ["int(<0>)", "(<0> + 1)", "(-<0>)", "(7, 8)[<0>]"],
        OfStr(text: StrExpr) = [
            "len(<0>)", "ord((<0> + 'a')[0])", "len(<0>.split())",
            "int('0' + <0>.encode().hex(), 16)", "unicodedata.combining((<0> or 'a')[-1])",
            "unicodedata.digit((<0> or '1')[0], -1)",
        ],
        #[generate(weight = 0.5)]
        Search(text: StrExpr, part: StrExpr) = [
            "<0>.find(<1>)", "<0>.rfind(<1>)", "<0>.count(<1>)", "<0>.find(<1>, 1, -1)",
        ],
        #[generate(weight = 0.5)]
        OfBytes(bytes: BytesExpr) = [
            "len(<0>)", "int.from_bytes(<0>[:20], 'big')", "zlib.crc32(<0>)", "zlib.adler32(<0>)",
            "int.from_bytes(<0>[:9], 'little', signed=True)", "<0>.count(97)", "<0>.rfind(b'e')",
            "struct.unpack_from('<q', <0> + bytes(8))[0]", "binascii.crc_hqx(<0>, 0)",
            "(<0> + b'a')[0]",
        ],
        OfIterable(items: IterExpr) = [
            "sum(<0>)", "min(<0>, default=0)", "max(<0>, key=abs, default=0)", "next(iter(<0>), 0)",
            "math.prod([*<0>][:5])", "functools.reduce(operator.xor, <0>, 0)", "math.gcd(*<0>)",
            "operator.length_hint(<0>, 1)", "operator.countOf(<0>, 1)", "hash(frozenset(<0>))",
        ],
        InList(list: ListExpr, value: IntExpr) = [
            "<0>.count(<1>)", "(<0> or [0])[<1> % 2 - 1]", "bisect.bisect(sorted(<0>), <1>)",
            "(len(<0>) + <1>)", "bisect.bisect_left(<0>, <1>)", "sum(<0>, <1>)",
        ],
        #[generate(weight = 0.5)]
        InDict(dict: DictExpr, key: StrExpr) = [
            "<0>.get(<1>, 0)", "collections.Counter(<0>)[<1>]", "{**<0>}.pop(<1>, -1)",
            "collections.defaultdict(int, <0>)[<1>]", "<0>.copy().setdefault(<1>, 2)",
        ],
        /// These raise for many values.
        #[generate(weight = 0.05)]
        Risky(list: ListExpr, value: IntExpr) = [
            "<0>[<1>]", "<0>.index(<1>)", "(max(<0>) // <1>)", "dict(enumerate(<0>))[<1>]",
        ],
        #[generate(exotic, weight = 0.05)]
        Newer(list: ListExpr) = [
            "math.sumprod(<0>[:1], [2])", "len([*itertools.batched(<0>, 2)])",
            "int(len(<0>).is_integer())", "int(math.fma(len(<0>), 2, 3))",
        ],
    }

    enum FloatExpr in Python {
        #[generate(weight = 2)]
        Variable(Variable<FloatExpr>),
        #[generate(weight = 0.3)]
        Generic(Box<Generic<FloatExpr>>),
        ;
        /// §2.4.6.
        Literal(whole: Small, part: Small) = [
            "<0>.<1>", "(-<0>.<1>)", "<0>e-<1>", ".<0>E+<1>", "0<0>.0_<1>", "(<0> / 1<1>)",
        ],
        #[generate(weight = 0.5)]
        Notable() = [
            "0.0", "(-0.0)", "1.", "0.1", "0.5", "2.5", "1e16", "1e22", "1e23", "5e-324", "math.pi",
            "math.e", "math.tau", "2.2250738585072014e-308", "9007199254740992.0", "1e-7", "1e100",
        ],
        /// Much raises on them.
        #[generate(weight = 0.03)]
        Boundless() = ["1e999", "(-math.inf)", "float('nan')", "1.7976931348623157e308"],
        #[generate(weight = 1.5)]
        Unary(value: FloatExpr) = [
            "(-<0>)", "abs(<0>)", "math.sqrt(abs(<0>))", "math.sin(<0>)", "math.cos(<0>)",
            "math.tan(<0>)", "math.atan(<0>)", "math.tanh(<0>)", "math.asinh(<0>)", "math.erf(<0>)",
            "math.erfc(<0>)", "math.exp(<0> % 50)", "math.expm1(<0> % 9)", "math.exp2(<0> % 99)",
            "math.log(abs(<0>) + 1)", "math.log2(abs(<0>) + 1)", "math.log10(abs(<0>) + 1)",
            "math.log1p(abs(<0>))", "math.gamma(<0> % 30 + 0.5)", "math.lgamma(<0> % 99 + 0.5)",
            "math.cbrt(<0>)", "math.ulp(<0>)", "math.modf(<0>)[0]", "math.degrees(<0>)",
            "math.acos(<0> % 1)", "math.cosh(<0> % 9)", "float.fromhex(<0>.hex())",
            "float(repr(<0>))", "float(decimal.Decimal(<0>))",
            "struct.unpack('e', struct.pack('e', <0> % 999))[0]",
        ],
        #[generate(weight = 1.5)]
        Binary(left: FloatExpr, right: FloatExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / (<1> or 1))",
            "(<0> // (<1> or 1))", "(<0> % (<1> or 1))", "((<0> % 99) ** (<1> % 9))",
            "math.atan2(<0>, <1>)", "max(<0>, <1>)", "math.hypot(<0>, <1>)",
            "math.copysign(<0>, <1>)", "math.fmod(<0>, <1> or 1)", "math.remainder(<0>, <1> or 1)",
            "math.nextafter(<0>, <1>)", "math.fsum([<0>, <1>, 0.1])",
            "math.dist((<0>, 0), (1, <1>))",
        ],
        #[generate(weight = 0.7)]
        WithInt(value: FloatExpr, number: IntExpr) = [
            "(<0> + <1>)", "(<1> * <0>)", "round(<0>, <1> % 40 - 20)",
            "math.ldexp(<0>, <1> % 99 - 60)", "(float(<1>) - <0>)", "(<0> + 7 / (<1> or 1))",
        ],
        #[generate(weight = 0.2)]
        OfComplex(value: ComplexExpr) = ["abs(<0>)", "<0>.real", "<0>.imag", "cmath.polar(<0>)[1]"],
    }

    enum ComplexExpr in Python {
        #[generate(weight = 0.2)]
        Variable(Variable<ComplexExpr>),
        ;
        /// §2.4.7.
        #[generate(weight = 0.2)]
        Literal(real: Small, imaginary: Small) = [
            "(<0> + <1>j)", "<0>.<1>J", "complex('<0>-<1>j')",
        ],
        #[generate(weight = 0.2)]
        OfFloats(left: FloatExpr, right: FloatExpr) = ["complex(<0>, <1>)", "cmath.rect(<0>, <1>)"],
        #[generate(weight = 0.2)]
        Unary(value: ComplexExpr) = [
            "(-<0>)", "<0>.conjugate()", "cmath.sqrt(<0>)", "cmath.log(<0> or 1)",
            "cmath.tanh(<0>)", "cmath.asin(<0>)", "cmath.acosh(<0>)", "(<0> ** 2)", "(<0> ** 0.5)",
            "complex(repr(<0>))",
        ],
        #[generate(weight = 0.2)]
        Binary(left: ComplexExpr, right: ComplexExpr) = [
            "(<0> + <1>)", "(<0> - <1>)", "(<0> * <1>)", "(<0> / (<1> or 1))",
        ],
    }

    enum BoolExpr in Python {
        #[generate(weight = 1.5)]
        Variable(Variable<BoolExpr>),
        #[generate(weight = 0.3)]
        Generic(Box<Generic<BoolExpr>>),
        ;
        Literal() = ["True", "False", "__debug__"],
        #[generate(weight = 0.5)]
        Not(value: BoolExpr) = ["(not <0>)", "(<0> is True)", "(<0> is not False)"],
        /// §6.11.
        Logic(left: BoolExpr, right: BoolExpr) = [
            "(<0> and <1>)", "(<0> or <1>)", "(not <0> or <1>)", "(<0> ^ <1>)", "(<0> & <1>)",
        ],
        #[generate(weight = 2)]
        Ints(left: IntExpr, comparison: Comparison, right: IntExpr) = [
            "(<0> <1> <2>)", "(<0> <1> <2>)", "(0 <= <0> <1> <2>)", "(<0> <1> <2> != 5 < 9)",
        ],
        #[generate(weight = 0.3)]
        Floats(left: FloatExpr, comparison: Comparison, right: IntExpr) = ["(<0> <1> <2>)"],
        #[generate(weight = 0.5)]
        Strs(left: StrExpr, comparison: Comparison, right: StrExpr) = ["(<0> <1> <2>)"],
        #[generate(weight = 0.3)]
        Lists(left: ListExpr, comparison: Comparison, right: TupleExpr) = [
            "(<0> <1> [*<2>])", "(tuple(<0>) <1> <2>)",
        ],
        #[generate(weight = 0.3)]
        Sets(left: SetExpr, right: SetExpr) = [
            "(<0> <= <1>)", "(<0> > <1>)", "<0>.isdisjoint(<1>)", "<0>.issuperset(<1>)",
        ],
        #[generate(weight = 0.5)]
        Equality(left: AnyExpr, right: AnyExpr) = [
            "(<0> == <1>)", "(<0> != <1>)", "(type(<0>) is type(<1>))",
            "isinstance(<0>, type(<1>))", "(<0> in [<1>])",
            "issubclass(type(<0>), (type(<1>), int))",
        ],
        #[generate(weight = 0.5)]
        OfAny(value: AnyExpr) = [
            "bool(<0>)", "(not <0>)", "callable(<0>)", "isinstance(<0>, int | str)",
            "hasattr(<0>, 'real')", "([<0>][0] is None)", "gc.is_tracked(<0>)",
        ],
        #[generate(weight = 0.5)]
        Member(value: IntExpr, items: IterExpr) = ["(<0> in <1>)", "(<0> not in <1>)"],
        #[generate(weight = 0.3)]
        Among(value: IntExpr, items: Items<Small>) = ["(<0> in {<1>})", "(<0> not in [<1>])"],
        #[generate(weight = 0.3)]
        OfIterable(items: IterExpr) = ["any(<0>)", "all(<0>)"],
        #[generate(weight = 0.2)]
        OfFloat(value: FloatExpr) = [
            "math.isnan(<0>)", "math.isfinite(<0>)", "<0>.is_integer()", "math.isclose(<0>, 1.5)",
        ],
        #[generate(weight = 0.7)]
        OfStr(text: StrExpr) = [
            "<0>.isalpha()", "<0>.isalnum()", "<0>.isascii()", "<0>.isdecimal()", "<0>.isdigit()",
            "<0>.isidentifier()", "<0>.islower()", "<0>.isnumeric()", "<0>.isprintable()",
            "<0>.isspace()", "<0>.istitle()", "<0>.isupper()",
            "unicodedata.is_normalized('NFC', <0>)",
        ],
        #[generate(weight = 0.5)]
        Contains(text: StrExpr, part: StrExpr) = [
            "(<1> in <0>)", "<0>.startswith(<1>)", "<0>.endswith((<1>, 'a'))",
        ],
        #[generate(weight = 0.3)]
        Matches(pattern: Regex, text: StrExpr) = ["bool(re.search(<0>, <1>))"],
    }
}
