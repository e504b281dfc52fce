//! What goes wrong: errors at run time, faults of syntax, and programs past the limits.

use quickfuzz_generate::Generate;

use super::Lisp;
use super::library::{ClassName, TypeSpecifier};
use super::sexp::Atom;
use super::typed::{IntExpr, ListExpr, StrExpr, Value, VectorExpr};
use crate::code::shared::{Depth, Emit, Writer, forms, operations};

forms! {
    /// Any atoms are safe with these: they make nothing huge, and call nothing.
    Unary = [
        "car", "length", "1+", "/", "sqrt", "log", "char-code", "string", "symbol-name", "reverse",
        "numerator", "float", "parse-integer", "array-rank", "character", "values-list", "isqrt",
    ];
    Binary = [
        "+", "*", "/", "mod", "<", "elt", "aref", "char", "append", "subseq", "string=", "gethash",
        "logand", "find", "complex", "bit-and", "atan",
    ];
    Stray = [
        "(", ")", ".", "..", "'", "`", ",", ",@", "\"", "|", "\\", ";", "#", "#'", "#(", "#\\",
        "#|", "#:", "#+", "#-", "#1=", "#1#", "#*", "#x", "#2A", "#C", "#P", "#S", ":", "::", "nil",
        "1", "&rest", "\0", "\u{8}", "\u{7f}",
    ];
    Malformed = [
        ")", "(q", "(. q)", "(q .)", "(q . k k)", "(q . . k)", "...", ",q", "`,@q", "`(q . ,@k)",
        "`(,,q)", "')", "\"q", "|q", "q\\", "#", "# ", "#)", "#<q>", "#!", "#|q", "#\\",
        "#\\nameless", "#1\\q", "#1'q", "#:q:k", "#:1", "q:k", "q::k", "cl:made-up", "cl:::car",
        "cl:", "::q", "q:k:z", "1/0", "1e999", "1d-999", "1e99999999999999999999", "#b2", "#o8",
        "#xg", "#x1.5", "#x1/0", "#2x1", "#r1", "#1r0", "#37r1", "#*2", "#2*101", "#2*", "#1(q k)",
        "#2()", "#(q . k)", "#99999999999999999999(q)", "#A(q)", "#2A(q)", "#2A((q) ())",
        "#9999A()", "#C(1)", "#C(q k)", "#C(1 2 3)", "#Cq", "#1C(1 2)", "#P1", "#1P\"q\"", "#S()",
        "#Sq", "#S(q)", "#S(s0 :x)", "#S(s0 :q 1)", "#1#", "##", "#=q", "#1=#1#", "(#1=q #1=k)",
        "#+", "#+q", "#+(q) k", "#+(not) q", "#+1 q", "#+(or . q) k", "#1.1", "`#(q . ,k)",
        "`#2A((,q))", "`#2(,q)", "#1`q", "#1:q", "#1|q|#", "#1+q", "#:|q", "#\\ab", "#*1\\0",
        "#C(#1=1 #1#", "#$1", "#?",
    ];
    NestedDatum = [
        "(<0>)", "#(<0>)", "'<0>", "#'<0>", "`<0>", "`(,<0>)", "(q . <0>)", "#+(and) <0>",
        "#0A <0>", "#-(and) q <0>", " <0>", "<0>0", "<0>q",
    ];
    Opening = ["(<0>", "#(<0>", "'<0>", "`<0>", "#|<0>", "(q .<0>", "#+<0>"];
    Lexeme = [
        r#""\"q""#, r"'|\|q|", r"'q\(", r"#\Space", "#|q|#", "#1=#(1)", "#x-1/f", "#2*10", "#:q",
        "#+(or) q", "1.5d+1", "`(,@q)", "\"€\"",
    ];
    NestedForm = [
        "(progn <0>)", "(1+ <0>)", "(let ((q <0>)) q)", "(let ((q 1)) <0>)", "(if t <0>)",
        "((lambda () <0>))", "(block q <0>)", "(catch 'q <0>)", "(unwind-protect <0>)", "(and <0>)",
        "#|<0>|#",
    ];
    Many = ["<0> ", "q<0> ", ":k<0> ", "#<0>=(q) #<0># ", "\"<0>\" ", "<0>.5 "];
}

operations! {
    /// A form that is legal to read, and signals an error for some operands or for all (§9).
    enum Risk in Lisp {
        ;
        Unary(function: Unary, operand: Atom) = ["(<0> <1>)"],
        Binary(function: Binary, left: Atom, right: Atom) = ["(<0> <1> <2>)", "(<0> <1> 1)"],
        Typed(value: Value, class: TypeSpecifier) = [
            "(coerce <0> '<1>)", "(let ((q <0>)) (check-type q <1>))", "(etypecase <0> (<1> 1))",
            "(ecase <0> (1 2))", "(assert (typep <0> '<1>))",
        ],
        Bounds(index: IntExpr, text: StrExpr, list: ListExpr, vector: VectorExpr) = [
            "(/ 1 <0>)", "(char <1> <0>)", "(elt <2> <0>)", "(aref <3> <0>)", "(subseq <1> 1 <0>)",
            "(destructuring-bind (q k) <2> q)", "(apply #'cons <2>)", "(* 1e38 <0>)",
        ],
        Raise(text: StrExpr, class: ClassName) = [
            "(error \"~A\" <0>)", "(cerror \"q\" 'type-error :datum <0> :expected-type 'null)",
            "(unwind-protect (error \"q\") (print <0>))", "(throw :nowhere <0>)",
            "(format nil \"~{\")", "(format nil \"~A\")", "(slot-value (make-instance '<1>) 'q)",
            "(make-instance '<1> :q 1)", "(funcall (block q (lambda () (return-from q <0>))))",
            "(read-from-string \"(q\")",
        ],
    }
}

#[derive(Generate)]
pub(super) enum Enormity {
    Datum(Depth, NestedDatum),
    Form(Depth, NestedForm),
    Items(Depth, Many),
}

impl Emit<Lisp> for Enormity {
    fn emit(&self, w: &mut Writer<'_, Lisp>) {
        w.put(if matches!(self, Self::Form(..)) { "(list " } else { "'(" });
        match self {
            Self::Datum(depth, nest) => depth.nest(w, **nest, &"1"),
            Self::Form(depth, nest) => depth.nest(w, **nest, &"1"),
            Self::Items(depth, item) => depth.enumerate(w, **item),
        }
        w.put(")");
    }
}
