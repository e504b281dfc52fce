//! Calls whose result may be anything, and the little languages of `loop` and `format`.

use quickfuzz_generate::Generate;

use super::sexp::Sexp;
use super::typed::{
    CharExpr, Comparison, Count, FloatExpr, IntExpr, ListExpr, Predicate, RatioExpr, Spaced,
    StrExpr, TableExpr, VectorExpr, references,
};
use super::{Kind, Lisp, Type};
use crate::code::shared::{Emit, Scope, Use, Writer, emit, forms, operations};

references! {
    FunctionName: Kind::Function => "list";
    MacroName: Kind::Macro => "prog1";
    StructureName: Kind::Structure => "s0";
    ClassName: Kind::Class => "c0";
}

forms! {
    /// The name and options of a structure, which give it the slot `x`.
    StructureOptions = [
        "<0> x", "(<0> (:type list) :named) x", "(<0> (:type vector) :named (:initial-offset 1)) x",
        "(<0> (:include s0))", "(<0> :copier :predicate) \"Documented.\" (x 0 :type t)",
    ];
    SlotOptions = ["", " :allocation :class", " :type t :documentation \"q\"", " :reader get-x"];
    Qualifier = ["", ":before ", ":after ", ":around "];
    IntDirective = [
        "~D", "~8,'0D", "~:@D", "~,,'.,4:D", "~B", "~O", "~X", "~7R", "~D cat~:P", "~A~:*~S",
        "~[q~;k~:;z~]",
    ];
    SmallDirective = ["~R", "~:R", "~@R", "~:@R", "~V@T", "~V%", "~V~"];
    FloatDirective = ["~F", "~8,2F", "~,3,1,'*@F", "~E", "~10,2,2E", "~G", "~$", "~1,3,9:@$"];
    CharDirective = ["~C", "~:C", "~@C"];
    ListDirective = ["~{~A~^, ~}", "~2{~D~}", "~:[q~;k~]", "~@[~A~]", "~{~#[~;~A~:;~A ~]~}"];
    AnyDirective = ["~A", "~S", "~W", "~10A", "~10@S", "~:A", "~20<~A~;q~>", "~*~&~|"];
    /// §22.3.7.2, §22.3.8.1.
    EnclosingDirective = ["~(<0>~)", "~:(<0>~)", "~:@(<0>~)", "~0[<0>~;q~]"];
}

operations! {
    enum LibraryCall in Lisp {
        ;
        #[generate(weight = 4)]
        Call(function: FunctionName, number: IntExpr, value: Sexp) = [
            "(<0> <1>)", "(<0> <1> <2>)", "(<0> <1> nil :k <2>)", "(funcall #'<0> <1>)",
            "(apply #'<0> <1> (list <2>))", "(mapcar #'<0> (list 1 <1>))",
        ],
        #[generate(weight = 2)]
        Expand(name: MacroName, first: Sexp, rest: Spaced<Sexp>) = [
            "(<0> <1><2>)", "(macroexpand-1 '(<0> <1>))",
        ],
        #[generate(weight = 2)]
        OfAny(value: Sexp, class: TypeSpecifier) = [
            "(print <0>)", "(princ <0>)", "(pprint <0>)", "(not <0>)", "(atom <0>)", "(consp <0>)",
            "(numberp <0>)", "(symbolp <0>)", "(type-of <0>)", "(class-name (class-of <0>))",
            "(typep <0> '<1>)", "(subtypep (type-of <0>) '<1>)", "(multiple-value-list <0>)",
            "(nth-value 1 <0>)", "(values)", "(setf (get :q :k) <0>)", "(getf (list :k <0>) :k)",
        ],
        OfAnys(left: Sexp, right: Sexp) = [
            "(cons <0> <1>)", "(eql <0> <1>)", "(values <0> <1>)", "(vector <0> <1>)",
            "(assoc <0> (acons 1 <1> nil))", "(make-array '(2 2) :initial-element <0>)",
        ],
        Compare(operator: Comparison, left: IntExpr, right: RatioExpr) = [
            "(<0> <1> <2>)", "(<0> 0 <2> <1>)",
        ],
        CompareText(operator: Comparison, left: StrExpr, right: StrExpr, char: CharExpr) = [
            "(string<0> <1> <2>)", "(char<0> <3> #\\q)", "(string-equal <1> <2>)",
            "(equalp <1> <2>)", "(mismatch <1> <2>)", "(alpha-char-p <3>)", "(char-name <3>)",
            "(intern <1> :keyword)",
        ],
        OfList(list: ListExpr, test: Predicate) = [
            "(every <1> <0>)", "(notany <1> <0>)", "(values-list (clip <0> 9))", "(endp <0>)",
            "(equal <0> '(1))", "(read-from-string (prin1-to-string <0>))",
            "(bit-not (map 'bit-vector #'logcount (mapcar #'(lambda (n) (logand n 1)) <0>)))",
        ],
        /// §5.1.
        #[generate(weight = 2)]
        ChangeVector(vector: VectorExpr, item: IntExpr) = [
            "(vector-push-extend <1> <0>)", "(vector-push <1> <0>)", "(setf (aref <0> 0) <1>)",
            "(incf (elt <0> 0))", "(shiftf (row-major-aref <0> 0) <1>)", "(fill <0> <1>)",
            "(setf (ldb (byte 4 0) (aref <0> 0)) <1>)", "(rotatef (aref <0> 0) (car (list <1>)))",
        ],
        #[generate(weight = 2)]
        ChangeTable(table: TableExpr, key: Key, value: Sexp) = [
            "(setf (gethash <1> <0>) <2>)", "(gethash <1> <0> <2>)", "(remhash <1> <0>)",
            "(clrhash <0>)", "(push <2> (gethash :stack <0>))", "(pop (gethash :stack <0>))",
            "(maphash #'list <0>)",
            "(loop for key being the hash-keys of <0> using (hash-value value) collect value)",
        ],
        /// §8.
        Structure(name: StructureName, value: Sexp) = [
            "(make-<0>)", "(<0>-x (make-<0> :x <1>))", "(setf (<0>-x (copy-<0> (make-<0>))) <1>)",
            "(<0>-p <1>)",
        ],
        /// §7.
        #[generate(weight = 2)]
        Instance(class: ClassName, other: ClassName, value: Sexp) = [
            "(visit (make-instance '<0>))", "(visit (make-instance '<0> :x <2>))",
            "(slot-value (change-class (make-instance '<0>) '<1>) 'x)", "(subtypep '<0> '<1>)",
            "(with-slots (x) (make-instance '<0>) (setf x <2>))",
            "(slot-boundp (make-instance '<0>) 'x)",
        ],
    }

    /// §4.2.3.
    enum TypeSpecifier in Lisp {
        ;
        #[generate(weight = 0.4)]
        Simple() = [
            "integer", "string", "null", "atom", "t", "sequence", "standard-char", "bit-vector",
            "(unsigned-byte 8)", "(mod 5)", "(real 0 (9))", "(member 1 :q nil)", "(eql 3)",
            "(simple-array * (*))", "(satisfies keywordp)", "(complex rational)",
        ],
        #[generate(weight = 0.1)]
        Combined(left: TypeSpecifier, right: TypeSpecifier) = [
            "(not <0>)", "(or <0> <1>)", "(and <0> <1>)", "(cons <0> <1>)",
        ],
    }

    enum Key in Lisp {
        Int(IntExpr),
        Str(StrExpr),
        List(ListExpr),
        ;
    }

    /// What gives the variable of a `loop` its values (§6.1.2.1).
    enum Driver in Lisp {
        ;
        Counted(count: Count) = [
            "below <0>", "from 1 to <0>", "downfrom <0> above 0 by 2", "of-type fixnum upto <0>",
            "= 1 then 2 repeat <0>",
        ],
        List(list: ListExpr) = ["in <0>", "in <0> by #'cddr"],
        Vector(vector: VectorExpr) = ["across <0>"],
    }

    /// §6.1.3 to §6.1.7.
    enum Clause in Lisp {
        ;
        #[generate(weight = 2)]
        Collect(item: IntExpr) = ["collect <0>", "collecting (abs <0>)", "nconc (list <0> 1)"],
        Aside(item: IntExpr) = [
            "sum <0> into total", "maximize <0> into most", "count <0> into total",
        ],
        Do(body: Sexp) = ["do (progn <0>)", "while <0>", "until <0>", "when <0> do (loop-finish)"],
        Conditional(test: Sexp, item: IntExpr) = [
            "when <0> collect <1>", "unless <0> collect <1> and collect 0 end",
            "if <0> collect <1> else append '(1 2)",
        ],
    }
}

/// A `loop` that gives a list of integers (§6.1).
#[derive(Generate)]
pub(super) struct Loop(Driver, #[generate(len = 1..=2)] Vec<Clause>);

impl Emit<Lisp> for Loop {
    fn emit(&self, w: &mut Writer<'_, Lisp>) {
        let name = w.names.fresh('i');
        emit!(w, "(loop for ", name, " ", self.0, " until (spent) ");
        w.scoped(Scope::Loop, |w| {
            w.names.declare(name, Kind::Constant(Type::Int));
            w.join(&self.1, " ");
        });
        w.put(")");
    }
}

/// A call of `format` (§22.3).
#[derive(Generate)]
pub(super) struct Formatted(#[generate(len = 1..=3)] Vec<Directive>);

#[derive(Generate)]
enum Directive {
    Int(IntDirective, IntExpr),
    Small(SmallDirective, #[generate(range = 1..=120)] u8),
    Float(FloatDirective, FloatExpr),
    Char(CharDirective, CharExpr),
    List(ListDirective, ListExpr),
    Any(AnyDirective, Sexp),
    #[generate(weight = 0.3)]
    Enclosing(EnclosingDirective, Box<Directive>),
}

impl Directive {
    /// Writes its part of the control string, and gives the argument that it consumes.
    fn write(&self, w: &mut Writer<'_, Lisp>) -> &dyn Emit<Lisp> {
        let (directive, argument): (&str, &dyn Emit<Lisp>) = match self {
            Self::Int(directive, argument) => (directive, argument),
            Self::Small(directive, argument) => (directive, argument),
            Self::Float(directive, argument) => (directive, argument),
            Self::Char(directive, argument) => (directive, argument),
            Self::List(directive, argument) => (directive, argument),
            Self::Any(directive, argument) => (directive, argument),
            Self::Enclosing(directive, inner) => {
                let (open, close) = directive.halves();
                w.put(open);
                (close, inner.write(w))
            }
        };
        w.put(directive);
        argument
    }
}

impl Emit<Lisp> for Formatted {
    fn emit(&self, w: &mut Writer<'_, Lisp>) {
        let mut arguments = Vec::new();
        w.put("(format nil \"");
        w.join_with(&self.0, " ", |w, directive| arguments.push(directive.write(w)));
        w.put("\" ");
        w.join(arguments, " ");
        w.put(")");
    }
}
