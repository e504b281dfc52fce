//! Formulas (§18.17). Arguments have no types: a wrong one gives an error value, which is legal.

use std::fmt;

use quickfuzz_generate::Generate;

use super::reference::{Address, Area, Letters};
use crate::document::excess::{Depth, Unfinished};
use crate::markup::writer::Tag;
use crate::parts::{Index, Part, Phrase, Times, words};
use crate::{Encode, Output};

/// What a formula may refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// As a formula spells them.
    pub sheets: &'a [String],
    /// The number of defined names.
    pub names: usize,
}

#[derive(Generate)]
pub(super) struct Formula {
    expression: Expression,
    #[generate(lie, weight = 0.5)]
    unfinished: Option<Unfinished<FormulaStub>>,
}

#[derive(Generate)]
enum Expression {
    #[generate(weight = 3)]
    Constant(Constant),
    #[generate(weight = 3)]
    Cell(Address, Anchoring),
    Range(Range),
    Name(Index),
    /// Two rows of two.
    Array(Box<[[Constant; 2]; 2]>),
    Prefixed(Sign, Box<Expression>),
    Percent(Box<Expression>),
    #[generate(weight = 2)]
    Operation(Box<[Expression; 2]>, Operator),
    #[generate(weight = 4)]
    Call(Box<Call>),
    #[generate(extreme, weight = 0.3)]
    Nested(Opener, Depth),
    #[generate(lie, weight = 0.3)]
    Unclosed(Opener, Depth),
    /// So many terms, which make a deep tree without any brackets.
    #[generate(extreme, weight = 0.3)]
    Endless(Operator, Times),
}

#[derive(Generate)]
pub(super) enum Constant {
    #[generate(weight = 3)]
    Number(Numeral),
    Text(Phrase),
    Logical(bool),
    Error(ErrorValue),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Numeral {
    Integer(#[generate(range = -3..=40)] i8),
    Hundredths(#[generate(range = -999..=99_999)] i32),
    /// One at which dates, integers or floating point end.
    #[generate(weight = 0.5)]
    Notable(NotableNumber),
    #[generate(extreme, weight = 0.2)]
    Vast(VastNumber),
    #[generate(lie, weight = 0.2)]
    Malformed(MalformedNumber),
}

#[derive(Generate)]
pub(super) enum Range {
    #[generate(weight = 3)]
    Area(Area),
    OnSheet(Index, Area),
    /// On all the sheets.
    Stacked(Area),
    Column(Address),
    Row(Address),
    Intersection([Area; 2]),
    Union([Area; 2]),
}

/// §18.17.7.
#[derive(Generate)]
enum Call {
    #[generate(weight = 0.3)]
    Nullary(NullaryFunction),
    Unary(UnaryFunction, Expression),
    Binary(BinaryFunction, [Expression; 2]),
    Ternary(TernaryFunction, [Expression; 3]),
    Aggregate(AggregateFunction, Range, Option<Expression>),
    OfRangeAndValue(RankFunction, Range, Expression),
    OfRanges(PairedFunction, [Range; 2]),
    Lookup(LookupFunction, Expression, Range, Numeral),
    /// With the arguments of another, of which some may be left empty.
    #[generate(lie)]
    Miscalled(TernaryFunction, #[generate(len = 0..=6)] Vec<Option<Numeral>>),
}

words! {
    pub(super) ErrorValue = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!";
    pub(super) NotableNumber = "0 60 0.5 36526.75 1E-3 1.5E+2 -0 0.1234567890123456789";
    pub(super) VastNumber = "2958465 2958466 2147483647 -2147483648 4294967296 9007199254740993 \
        1.7976931348623157E+308 4.9E-324 1E+15";
    pub(super) MalformedNumber = ["", "1E", "1E+999", "NaN", "INF", "-", ".", "1.2.3", "0x10", "1,5"];
    /// Before the column, and before the row.
    Anchoring = ["|", "|", "$|$", "$|", "|$"];
    Sign = "- + --";
    Operator = "+ - * / ^ & = <> < <= > >=";
    Opener = "( SUM( IF(1, -(";
    FormulaStub = ["\"|", "(|", "(|\"", ",|", "!|", "'|", "$|", ":|", "{|", "{|1;", "#|", "[|", "+|1E"];
    NullaryFunction = "PI TRUE FALSE NA ROW COLUMN";
    UnaryFunction = "ABS SIGN INT SQRT EXP LN LOG10 SIN ACOS TANH FACT FACTDOUBLE EVEN ODD DEGREES \
        GAMMALN NORMSDIST NORMSINV FISHER ERF ROMAN LEN LOWER UPPER PROPER TRIM CLEAN CHAR CODE T \
        N VALUE NOT TYPE ERROR.TYPE ISBLANK ISERROR ISNUMBER ISTEXT ISREF YEAR MONTH DAY HOUR \
        WEEKDAY DATEVALUE TIMEVALUE DEC2BIN HEX2DEC IMSQRT IMABS TRANSPOSE MDETERM MINVERSE ROWS \
        AREAS";
    BinaryFunction = "ROUND ROUNDUP TRUNC MOD POWER LOG ATAN2 CEILING FLOOR MROUND QUOTIENT COMBIN \
        PERMUT GCD LEFT RIGHT REPT EXACT FIND SEARCH TEXT FIXED DOLLAR CONCATENATE IFERROR EDATE \
        EOMONTH DAYS360 YEARFRAC WEEKNUM NETWORKDAYS WORKDAY COMPLEX IMPOWER DEC2HEX BESSELJ \
        CHIDIST TINV EFFECT ADDRESS";
    TernaryFunction = "IF IF IF CHOOSE MID SUBSTITUTE DATE TIME PMT FV PV NPER RATE SLN BETADIST \
        FDIST NORMINV POISSON CRITBINOM STANDARDIZE CONVERT OFFSET INDEX";
    AggregateFunction = "SUM SUM AVERAGE MIN MAX COUNT COUNTA PRODUCT SUMSQ MEDIAN MODE STDEV VARP \
        AVEDEV GEOMEAN KURT SKEW AND OR LCM IRR";
    RankFunction = "COUNTIF SUMIF AVERAGEIF LARGE SMALL PERCENTILE QUARTILE PERCENTRANK TRIMMEAN INDEX";
    PairedFunction = "SUMPRODUCT MMULT CORREL COVAR SLOPE SUMXMY2 FREQUENCY LINEST TREND GROWTH FTEST";
    LookupFunction = "VLOOKUP HLOOKUP MATCH RANK";
}

impl Formula {
    /// Writes it as the text of `element`.
    pub fn write(&self, out: &mut Output, element: Tag, scope: Scope<'_>) {
        // Escaping it for XML makes it longer.
        let text = Output::new(out.room() / 2).nested_text(|out| {
            self.expression.write(out, scope);
            self.unfinished.inspect(|end| end.cut(out, 0));
        });
        element.text(out, &text);
    }
}

impl Argument for Expression {
    fn write(&self, out: &mut Output, scope: Scope<'_>) {
        match self {
            Self::Constant(constant) => constant.encode(out),
            Self::Cell(address, anchoring) => {
                let (at, (column, row)) =
                    (address.position(), anchoring.0.split_once('|').unwrap_or_default());
                write!(out, "{column}{}{row}{}", Letters(at.column), at.row);
            }
            Self::Range(range) => range.write(out, scope),
            Self::Name(Index::Within(number)) if scope.names == 0 => write!(out, "{number}"),
            Self::Name(index) => write!(out, "name_{}", index.of(scope.names, 32)),
            Self::Array(rows) => {
                for (before, constant) in ["{", ",", ";", ","].into_iter().zip(rows.as_flattened())
                {
                    out.put(before);
                    constant.encode(out);
                }
                out.push(b'}');
            }
            Self::Prefixed(sign, operand) => {
                out.put(sign.0);
                operand.write(out, scope);
            }
            Self::Percent(operand) => {
                operand.write(out, scope);
                out.push(b'%');
            }
            Self::Operation(operands, operator) => {
                out.push(b'(');
                operands[0].write(out, scope);
                out.put(operator.0);
                operands[1].write(out, scope);
                out.push(b')');
            }
            Self::Call(call) => call.write(out, scope),
            Self::Nested(opener, depth) => {
                let levels = depth.times().fitting(out, opener.0.len() + 1);
                write!(out, "{}1{}", opener.0.repeat(levels), ")".repeat(levels));
            }
            Self::Unclosed(opener, depth) => depth.nest(out, opener.0, ""),
            Self::Endless(operator, times) => {
                Part::Many(*times).write(out, |out| write!(out, "A1{operator}"));
                out.push(b'1');
            }
        }
    }
}

/// What a function may be given.
trait Argument {
    fn write(&self, out: &mut Output, scope: Scope<'_>);
}

impl Call {
    fn write(&self, out: &mut Output, scope: Scope<'_>) {
        let mut call = |name: &str, arguments: &[&dyn Argument]| {
            out.put(name);
            out.push(b'(');
            for (at, argument) in arguments.iter().enumerate() {
                if at > 0 {
                    out.push(b',');
                }
                argument.write(out, scope);
            }
            out.push(b')');
        };
        match self {
            Self::Nullary(name) => call(name.0, &[]),
            Self::Unary(name, a) => call(name.0, &[a]),
            Self::Binary(name, [a, b]) => call(name.0, &[a, b]),
            Self::Ternary(name, [a, b, c]) => call(name.0, &[a, b, c]),
            Self::Aggregate(name, range, None) => call(name.0, &[range]),
            Self::Aggregate(name, range, Some(value)) => call(name.0, &[range, value]),
            Self::OfRangeAndValue(name, range, value) => call(name.0, &[range, value]),
            Self::OfRanges(name, [a, b]) => call(name.0, &[a, b]),
            Self::Lookup(name, key, table, column) => call(name.0, &[key, table, &Some(*column)]),
            Self::Miscalled(name, arguments) => {
                call(name.0, &Vec::from_iter(arguments.iter().map(|it| it as &dyn Argument)));
            }
        }
    }
}

impl Argument for Option<Numeral> {
    fn write(&self, out: &mut Output, _: Scope<'_>) {
        self.inspect(|number| write!(out, "{number}"));
    }
}

impl Argument for Range {
    fn write(&self, out: &mut Output, scope: Scope<'_>) {
        match self {
            Self::Area(area) => write!(out, "{area}"),
            Self::OnSheet(sheet, area) => {
                write!(out, "{}!{}", scope.sheet(*sheet), area.absolute())
            }
            Self::Stacked(area) => {
                let ends =
                    [0, scope.sheets.len() - 1].map(|at| scope.sheets[at].trim_matches('\''));
                write!(out, "'{}'!{area}", ends.join(":"));
            }
            Self::Column(address) => write!(out, "{0}:{0}", Letters(address.position().column)),
            Self::Row(address) => write!(out, "{0}:{0}", address.position().row),
            Self::Intersection([first, second]) => write!(out, "{first} {second}"),
            Self::Union([first, second]) => write!(out, "({first},{second})"),
        }
    }
}

impl<'a> Scope<'a> {
    pub fn sheet(self, index: Index) -> &'a str {
        self.sheets.get(index.of(self.sheets.len(), 32) as usize).map_or("missing", |name| name)
    }
}

impl Encode for Constant {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "\"{}\"", text.replace('"', "\"\"")),
            Self::Logical(value) => out.put(if *value { "TRUE" } else { "FALSE" }),
            Self::Error(error) => out.put(error.0),
        }
    }
}

impl fmt::Display for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(number) => number.fmt(f),
            Self::Hundredths(number) => {
                let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)
            }
            Self::Notable(NotableNumber(text))
            | Self::Vast(VastNumber(text))
            | Self::Malformed(MalformedNumber(text)) => f.write_str(text),
        }
    }
}
