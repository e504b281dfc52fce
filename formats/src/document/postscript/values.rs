//! Expressions, a type for each type of PostScript. The operators come with the guards that make
//! them total: no divisor is zero, no product overflows, and no string or array is empty.

use quickfuzz_generate::Generate;

use super::program::{Code, Emit};
use crate::document::imaging::Object;
use crate::parts::{Phrase, Word, words};

#[derive(Generate)]
pub(super) enum Value {
    Integer(Integer),
    Real(Real),
    Text(Text),
    Array(Array),
    Condition(Condition),
    Other(OtherValue),
}

#[derive(Generate)]
pub(super) enum Integer {
    #[generate(weight = 4)]
    Literal(#[generate(range = -20..=200)] i16),
    /// A binary token of one, two or four bytes (§3.14.1).
    Binary(#[generate(range = 0..=127)] u8, #[generate(range = 0..=4)] u8),
    #[generate(weight = 3)]
    Variable(IntegerName),
    Query(IntegerQuery),
    Unary(Box<Integer>, IntegerUnary),
    #[generate(weight = 2)]
    Arithmetic(Box<[Integer; 2]>, IntegerBinary),
    Rounded(Box<Real>),
    OfText(Box<Text>, Measure),
    OfArray(Box<Array>, Measure),
}

#[derive(Generate)]
pub(super) enum Real {
    #[generate(weight = 3)]
    Literal(#[generate(range = -20_000..=200_000)] i64),
    #[generate(weight = 2)]
    Atom(RealAtom),
    OfInteger(Box<Integer>),
    Unary(Box<Real>, RealUnary),
    Arithmetic(Box<[Real; 2]>, RealBinary),
}

#[derive(Generate)]
pub(super) enum Condition {
    #[generate(weight = 2)]
    Atom(ConditionAtom),
    Numbers(Integer, Real, Relation),
    Texts([Text; 2], TextRelation),
    Logic(Box<[Condition; 2]>, Connective),
}

#[derive(Generate)]
pub(super) enum Text {
    #[generate(weight = 4)]
    Literal(Word, Phrase),
    Variable,
    Digits(Box<Integer>, #[generate(range = 2..=36)] u8),
    Printed(Box<Real>),
    Unary(Box<Text>, TextUnary),
    Joined(Box<[Text; 2]>),
}

/// Of integers.
#[derive(Generate)]
pub(super) enum Array {
    #[generate(weight = 3)]
    Literal(#[generate(len = 1..=2)] Vec<Integer>),
    Variable,
    Characters(Box<Text>),
    Unary(Box<Array>, ArrayUnary),
}

words! {
    pub(crate) IntegerName = ["i", "j", "k"];
    pub(crate) IntegerQuery = [
        "countdictstack", "countexecstack", "languagelevel", "currentlinecap", "currentlinejoin",
        "d length", "d maxlength 99 mod", "vmstatus pop pop", "7 srand rand 200 mod", "8#177",
        "36#z", "(12) cvi", "(3 4 add) cvx exec", "(42 x) token pop exch pop", "/k load",
        "currentfont /FontType get",
    ];
    pub(crate) IntegerUnary = [
        "neg", "abs", "not", "255 and 2 bitshift", "abs -1 bitshift", "12 string cvs cvi",
    ];
    pub(crate) IntegerBinary = [
        "add", "sub", "mul 1000 mod", "abs 1 add idiv", "abs 1 add mod", "and", "or", "xor",
        "2 copy gt {exch} if pop",
    ];
    pub(crate) Measure = [
        "length", "0 get", "dup length 1 sub get", "0 exch {add} forall 1000 mod",
    ];
    pub(crate) RealAtom = [
        "x", "x", "x", "1.5e1", "-.25E-2", "100.", "currentlinewidth", "currentflat",
        "currentmiterlimit", "(2.5) cvr", "(ab) stringwidth pop", "3 4 matrix transform add",
    ];
    pub(crate) RealUnary = [
        "neg", "abs sqrt", "sin 99 mul", "cos 99 mul", "abs 1 add ln", "abs 1 add log", "ceiling",
        "floor", "round", "truncate", "dup transform itransform pop",
    ];
    pub(crate) RealBinary = [
        "add", "sub", "sin mul", "abs 1 add div", "abs 1 add atan", "sin exch abs 1 add exch exp",
    ];
    pub(crate) ConditionAtom = [
        "true", "false", "ok", "d /a known", "/x where dup {exch pop} if", "a rcheck", "s wcheck",
        "currentpacking", "currentglobal", "currentoverprint", "currentstrokeadjust",
    ];
    pub(crate) Relation = ["lt", "le", "gt", "ge", "eq", "ne"];
    pub(crate) TextRelation = [
        "lt", "ge", "eq", "cvn ne", "search {pop pop pop true} {pop false} ifelse",
        "anchorsearch {pop pop true} {pop false} ifelse",
    ];
    pub(crate) Connective = ["and", "or", "xor", "not and", "eq"];
    pub(crate) TextUnary = [
        "dup length string copy", "0 1 getinterval", "dup length 2 idiv 1 getinterval",
        "type 20 string cvs", "0 1 getinterval cvn 9 string cvs", "(a) search {pop exch pop} if",
    ];
    pub(crate) ArrayUnary = [
        "dup length array copy", "0 1 getinterval", "aload astore", "[ exch {2 idiv} forall ]",
        "[ exch aload pop counttomark 1 roll ]", "dup 0 [7] putinterval",
    ];
    pub(crate) OtherValue = [
        "null", "/name", "//null", "{1 add}", "d", "matrix", "currentfont", "/add load",
        "<~87cUR~>",
    ];
}

impl Emit for Value {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Integer(value) => value.emit(code),
            Self::Real(value) => value.emit(code),
            Self::Text(value) => value.emit(code),
            Self::Array(value) => value.emit(code),
            Self::Condition(value) => value.emit(code),
            Self::Other(value) => code.put(value.0),
        }
    }
}

impl<T: Emit> Emit for [T; 2] {
    fn emit(&self, code: &mut Code<'_>) {
        code.all(&[&self[0], &self[1]]);
    }
}

impl Emit for Integer {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Literal(value) => Object::from(*value).emit(code),
            Self::Binary(value, form) => {
                let forms: [&[u8]; 5] =
                    [&[0, 0, 0, *value], &[*value, 0, 0, 0], &[0, *value], &[*value, 0], &[*value]];
                Object::Token([&[132 + form], forms[usize::from(*form)]].concat()).emit(code);
            }
            Self::Variable(IntegerName(text)) | Self::Query(IntegerQuery(text)) => code.put(text),
            Self::Unary(operand, operator) => code.all(&[operand, &operator.0]),
            Self::Arithmetic(operands, operator) => code.all(&[operands, &operator.0]),
            Self::Rounded(real) => code.all(&[real, &"cvi"]),
            Self::OfText(text, measure) => code.all(&[text, &measure.0]),
            Self::OfArray(array, measure) => code.all(&[array, &measure.0]),
        }
    }
}

impl Emit for Real {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Literal(thousandths) => Object::Thousandths(*thousandths).emit(code),
            Self::Atom(atom) => code.put(atom.0),
            Self::OfInteger(integer) => code.all(&[integer, &"cvr"]),
            Self::Unary(operand, operator) => code.all(&[operand, &operator.0]),
            Self::Arithmetic(operands, operator) => code.all(&[operands, &operator.0]),
        }
    }
}

impl Emit for Condition {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Atom(atom) => code.put(atom.0),
            Self::Numbers(left, right, relation) => code.all(&[left, right, &relation.0]),
            Self::Texts(operands, relation) => code.all(&[operands, &relation.0]),
            Self::Logic(operands, connective) => code.all(&[operands, &connective.0]),
        }
    }
}

impl Emit for Text {
    fn emit(&self, code: &mut Code<'_>) {
        const JOIN: &str = "exch dup length 2 index length add string dup dup 4 2 roll copy length \
                            4 -1 roll putinterval";

        match self {
            Self::Literal(first, rest) => Object::string(format!("{first}{rest}")).emit(code),
            Self::Variable => code.put("s"),
            Self::Digits(integer, radix) => {
                code.all(&[integer, &"abs", &Object::from(*radix), &"40 string cvrs"]);
            }
            Self::Printed(real) => code.all(&[real, &"40 string cvs"]),
            Self::Unary(operand, operator) => code.all(&[operand, &operator.0]),
            Self::Joined(operands) => code.all(&[operands, &JOIN]),
        }
    }
}

impl Emit for Array {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Literal(elements) => {
                code.put("[");
                elements.iter().for_each(|element| element.emit(code));
                code.put("]");
            }
            Self::Variable => code.put("a"),
            Self::Characters(text) => code.all(&[&"[", text, &"{} forall ]"]),
            Self::Unary(operand, operator) => code.all(&[operand, &operator.0]),
        }
    }
}
