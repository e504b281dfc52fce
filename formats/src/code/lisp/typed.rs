//! Calls of the standard functions whose result has a known type. None of them signals an error.

use quickfuzz_generate::Generate;

use super::library::{Formatted, Loop};
use super::sexp::{CharLiteral, FloatLiteral, IntLiteral, RatioLiteral, Sexp, Text};
use super::{Kind, Lisp, Type};
use crate::code::shared::{Emit, Use, Writer, emit, forms, operations};

#[derive(Clone, Copy, Generate)]
pub(super) struct Count(#[generate(range = 0..=6)] u8);

impl Emit<Lisp> for Count {
    fn emit(&self, w: &mut Writer<'_, Lisp>) {
        self.0.emit(w);
    }
}

/// Any number of `T`, each behind a space.
#[derive(Generate)]
pub(super) struct Spaced<T>(Vec<T>);

impl<T: Emit<Lisp>> Emit<Lisp> for Spaced<T> {
    fn emit(&self, w: &mut Writer<'_, Lisp>) {
        self.0.iter().for_each(|item| emit!(w, " ", item));
    }
}

/// Declares the references to each kind of name, with what stands in while none is visible.
macro_rules! references {
    ($($name:ident: $kind:pat => $default:literal;)+) => {$(
        #[derive(Generate)]
        pub(super) struct $name(Use);

        impl Emit<Lisp> for $name {
            fn emit(&self, w: &mut Writer<'_, Lisp>) {
                match w.names.name(self.0, |it| matches!(it.kind, $kind)) {
                    Some(name) => name.emit(w),
                    None => w.put($default),
                }
            }
        }
    )+};
}

pub(super) use references;

references! {
    IntVar: Kind::Variable(Type::Int) | Kind::Constant(Type::Int) => "3";
    RatioVar: Kind::Variable(Type::Ratio) | Kind::Constant(Type::Ratio) => "2/3";
    FloatVar: Kind::Variable(Type::Float) | Kind::Constant(Type::Float) => "pi";
    CharVar: Kind::Variable(Type::Char) | Kind::Constant(Type::Char) => "#\\k";
    StrVar: Kind::Variable(Type::Str) | Kind::Constant(Type::Str) => "\"Kq k\"";
    ListVar: Kind::Variable(Type::List) | Kind::Constant(Type::List) => "'(3 1 2)";
    VectorVar: Kind::Variable(Type::Vector) => "(stretchy '(1 2))";
    TableVar: Kind::Variable(Type::Table) => "(make-hash-table)";
}

forms! {
    Predicate = [
        "#'evenp", "#'oddp", "#'plusp", "'zerop", "(complement #'minusp)", "(constantly t)",
    ];
    Mapping = [
        "#'1+", "#'-", "#'abs", "'signum", "#'lognot", "#'identity", "#'(lambda (n) (mod n 3))",
    ];
    Folding = ["#'+", "#'-", "#'max", "#'logxor", "'gcd"];
    SequenceOptions = ["", "", " :from-end t", " :key #'abs", " :start 0 :end nil"];
    Comparison = ["=", "/=", "<", "<=", ">", ">="];
}

operations! {
    enum Value in Lisp {
        #[generate(weight = 4)]
        Int(IntExpr),
        Ratio(RatioExpr),
        #[generate(weight = 2)]
        Float(FloatExpr),
        Char(CharExpr),
        #[generate(weight = 3)]
        Str(StrExpr),
        #[generate(weight = 3)]
        List(ListExpr),
        Vector(VectorExpr),
        Table(TableExpr),
        ;
    }

    /// §12.
    enum IntExpr in Lisp {
        #[generate(weight = 6)]
        Literal(IntLiteral),
        #[generate(weight = 8)]
        Variable(IntVar),
        ;
        OfInt(operand: IntExpr, count: Count) = [
            "(- <0>)", "(1+ <0>)", "(1- <0>)", "(abs <0>)", "(signum <0>)", "(isqrt (abs <0>))",
            "(lognot <0>)", "(logcount <0>)", "(integer-length <0>)", "(ash <0> <1>0)",
            "(ash <0> -<1>)", "(expt (rem <0> 9999) <1>)", "(ldb (byte 8 <1>) <0>)",
            "(dpb <1> (byte 3 60) <0>)", "(parse-integer (princ-to-string <0>))",
        ],
        #[generate(weight = 2)]
        OfInts(left: IntExpr, right: IntExpr) = [
            "(+ <0> <1>)", "(- <0> <1> 1)", "(* <0> <1>)", "(min <0> <1>)", "(max <0> <1>)",
            "(gcd <0> <1>)", "(lcm <0> <1>)", "(logand <0> <1>)", "(logior <0> <1>)",
            "(logxor <0> <1>)", "(lognand <0> <1>)", "(boole boole-orc1 <0> <1>)",
            "(mod <0> (logior <1> 1))", "(rem <0> (logior <1> 1))", "(floor <0> (logior <1> 1))",
            "(round <0> (logior <1> 1))",
        ],
        OfRatio(operand: RatioExpr) = [
            "(numerator <0>)", "(denominator <0>)", "(ceiling <0>)", "(truncate <0>)",
        ],
        OfFloat(operand: FloatExpr) = [
            "(round <0>)", "(floor <0> 0.5)", "(integer-decode-float (float <0>))",
        ],
        OfStr(text: StrExpr, char: CharExpr) = [
            "(length <0>)", "(count <1> <0>)", "(or (position <1> <0>) -1)", "(char-code <1>)",
            "(or (parse-integer <0> :junk-allowed t :radix 36) 0)", "(or (search \"q\" <0>) 0)",
            "(or (digit-char-p <1> 16) 0)",
        ],
        OfList(list: ListExpr, fold: Folding, test: Predicate, options: SequenceOptions) = [
            "(length <0>)", "(reduce <1> <0> :initial-value 0<3>)", "(apply <1> 1 <0>)",
            "(count-if <2> <0><3>)", "(or (find-if <2> <0><3>) 0)", "(or (position 1 <0><3>) 0)",
            "(or (cadr <0>) 0)", "(or (nth 2 <0>) 0)",
        ],
        OfVector(vector: VectorExpr) = ["(length <0>)", "(aref <0> 0)", "(array-total-size <0>)"],
        OfTable(table: TableExpr) = ["(hash-table-count <0>)"],
    }

    enum RatioExpr in Lisp {
        #[generate(weight = 2)]
        Literal(RatioLiteral),
        #[generate(weight = 2)]
        Variable(RatioVar),
        ;
        Quotient(left: IntExpr, right: IntExpr) = ["(/ <0> (logior <1> 1))"],
        OfRatios(left: RatioExpr, right: RatioExpr) = [
            "(+ <0> <1>)", "(* <0> <1>)", "(- <0> <1>)", "(mod <0> 2/3)", "(expt <0> 2)",
            "(realpart (* (complex <0> <1>) #C(1 2)))", "(imagpart (conjugate (complex <0> <1>)))",
        ],
        OfFloat(operand: FloatExpr) = ["(rational <0>)", "(rationalize <0>)"],
    }

    /// A real number, far from the limits of floats.
    enum FloatExpr in Lisp {
        #[generate(weight = 3)]
        Literal(FloatLiteral),
        #[generate(weight = 3)]
        Variable(FloatVar),
        ;
        OfInt(operand: IntExpr) = ["(float (rem <0> 999))", "(coerce (rem <0> 999) 'double-float)"],
        OfFloat(operand: FloatExpr) = [
            "(sin <0>)", "(cos <0>)", "(atan <0>)", "(asinh <0>)", "(sqrt (abs <0>))",
            "(exp (sin <0>))", "(log (1+ (abs <0>)))", "(log (1+ (abs <0>)) 2)", "(ffloor <0>)",
            "(fround <0> 2)", "(scale-float (float <0>) 3)", "(abs (cis <0>))",
            "(phase (complex 1 <0>))", "(float <0> 1l0)", "(realpart (acos <0>))",
        ],
        OfFloats(left: FloatExpr, right: FloatExpr) = [
            "(+ <0> <1>)", "(- <0> <1>)", "(* <0> (cos <1>))", "(/ <0> (1+ (abs <1>)))",
            "(max <0> <1>)",
        ],
    }

    /// §13.
    enum CharExpr in Lisp {
        #[generate(weight = 2)]
        Literal(CharLiteral),
        #[generate(weight = 2)]
        Variable(CharVar),
        ;
        OfChar(operand: CharExpr) = ["(char-upcase <0>)", "(char-downcase <0>)"],
        OfInt(operand: IntExpr) = ["(code-char (mod <0> 128))", "(digit-char (mod <0> 10))"],
    }

    /// §16.
    enum StrExpr in Lisp {
        #[generate(weight = 4)]
        Variable(StrVar),
        #[generate(weight = 2)]
        Formatted(Formatted),
        ;
        #[generate(weight = 4)]
        Literal(text: Text) = ["\"<0>\""],
        OfStr(text: StrExpr, char: CharExpr, count: Count) = [
            "(string-upcase <0>)", "(string-downcase <0>)", "(string-capitalize <0>)",
            "(reverse <0>)", "(string-trim \" q\" <0>)", "(string-left-trim (list <1>) <0>)",
            "(remove <1> <0>)", "(substitute <1> #\\q <0> :count <2>)",
            "(sort (copy-seq <0>) #'char<)", "(clip <0> <2>)",
            "(remove-duplicates <0> :test #'char-equal)", "(map 'string #'char-upcase <0>)",
            "(make-string <2> :initial-element <1>)", "(string <1>)",
            "(symbol-name (make-symbol <0>))",
            "(read-line (make-string-input-stream <0>) nil \"\")",
        ],
        OfStrs(left: StrExpr, right: StrExpr) = [
            "(concatenate 'string <0> <1>)", "(replace (copy-seq <0>) <1>)",
            "(with-output-to-string (out) (write-string <0> out) (write-line <1> out))",
        ],
        Printed(value: Sexp) = [
            "(princ-to-string <0>)", "(prin1-to-string <0>)",
            "(write-to-string <0> :base 16 :radix t)",
            "(write-to-string <0> :pretty t :right-margin 20 :case :downcase)",
            "(write-to-string <0> :level 2 :length 2 :array nil)",
        ],
    }

    /// A proper list of integers, which is never changed (§14, §17).
    enum ListExpr in Lisp {
        #[generate(weight = 5)]
        Variable(ListVar),
        #[generate(weight = 2)]
        Loop(Loop),
        ;
        #[generate(weight = 2)]
        Built(first: IntExpr, rest: Spaced<IntExpr>) = [
            "(list <0><1>)", "(list* <0><1> nil)", "(list<1>)",
        ],
        OfList(list: ListExpr, count: Count, item: IntExpr) = [
            "(cdr <0>)", "(reverse <0>)", "(butlast <0> <1>)", "(last <0> <1>)", "(nthcdr <1> <0>)",
            "(cons <2> <0>)", "(adjoin <2> <0>)", "(member <2> <0>)", "(remove <2> <0> :count <1>)",
            "(subst <2> 1 <0>)", "(sort (copy-list <0>) #'<)", "(remove-duplicates <0>)",
            "(stable-sort (copy-tree <0>) #'> :key #'abs)", "(make-list <1> :initial-element <2>)",
            "(fill (copy-seq <0>) <2>)", "(maplist #'length <0>)", "(mapcan #'list <0>)",
        ],
        Mapped(list: ListExpr, map: Mapping, test: Predicate, options: SequenceOptions) = [
            "(mapcar <1> <0>)", "(map 'list <1> <0>)", "(remove-if <2> <0><3>)",
            "(substitute-if-not 0 <2> <0><3>)", "(member-if <2> <0>)",
        ],
        OfLists(left: ListExpr, right: ListExpr) = [
            "(append <0> <1>)", "(revappend <0> <1>)", "(union <0> <1>)", "(intersection <0> <1>)",
            "(set-difference <0> <1>)", "(set-exclusive-or <0> <1>)", "(mapcar #'+ <0> <1>)",
            "(merge 'list (copy-list <0>) (copy-list <1>) #'<)",
        ],
        OfStr(text: StrExpr) = ["(map 'list #'char-code (clip <0> 20))"],
        OfVector(vector: VectorExpr) = ["(coerce (clip <0> 20) 'list)"],
    }

    /// §15.
    enum VectorExpr in Lisp {
        #[generate(weight = 2)]
        Variable(VectorVar),
        ;
        New(items: ListExpr) = ["(stretchy (cons 0 <0>))"],
    }

    /// §18.
    enum TableExpr in Lisp {
        #[generate(weight = 2)]
        Variable(TableVar),
        ;
        New(size: Count) = [
            "(make-hash-table :test 'equal)", "(make-hash-table :test #'equalp :size <0>)",
            "(make-hash-table :test 'eq :rehash-size 1.5)",
        ],
    }
}

impl Value {
    pub(super) fn type_of(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Ratio(_) => Type::Ratio,
            Self::Float(_) => Type::Float,
            Self::Char(_) => Type::Char,
            Self::Str(_) => Type::Str,
            Self::List(_) => Type::List,
            Self::Vector(_) => Type::Vector,
            Self::Table(_) => Type::Table,
        }
    }
}
