//! S-expressions, with all that the standard readtable reads (§2).

use quickfuzz_generate::Generate;

use super::Lisp;
use super::library::LibraryCall;
use super::special::SpecialForms;
use super::typed::{Count, ListExpr, Spaced, Value};
use crate::code::shared::{Use, forms, operations};

/// It has no names: the encoder makes one up for each binding, and resolves each [`Use`].
#[derive(Generate)]
#[generate(also(SpecialForms))]
pub(super) enum Sexp {
    #[generate(weight = 10)]
    Atom(Atom),
    #[generate(weight = 3)]
    Symbol(Symbol),
    Op(Operator),
    #[generate(weight = 10)]
    Reference(Use),
    #[generate(weight = 14)]
    Typed(Value),
    #[generate(weight = 14)]
    Library(LibraryCall),
    /// Unless it is a special form, it is evaluated as the arguments of `list`.
    #[generate(weight = 3)]
    List(Vec<Sexp>),
    Dotted(Box<Sexp>, Box<Sexp>),
    Vector(Vec<Sexp>),
    /// `#2A`, with two rows of one element.
    Array(Box<Sexp>, Box<Sexp>),
    #[generate(weight = 2)]
    Quoted(Box<Sexp>),
    #[generate(weight = 2)]
    Backquoted(Template),
    /// `#1=` and `#1#` (§2.4.8.15).
    Labelled(Sharing, Box<Sexp>),
    /// Behind or in front of something that the reader skips.
    #[generate(weight = 2)]
    Annotated(Skipped, Box<Sexp>),
    #[generate(weight = 0.5)]
    AfterSuppressed(Suppressed, Box<Sexp>),
    /// `#+` or `#-`, and then the opposite, so that one of the two is read (§2.4.8.17).
    Conditional(Feature, Box<Sexp>, Box<Sexp>),
    /// A special form of any shape.
    #[generate(lie, weight = 0.1)]
    Misshapen(Operator, Vec<Sexp>),
}

macro_rules! operators {
    ($($variant:ident $name:literal)+) => {
        /// The 25 special operators (§3.1.2.1.2.1), and the standard macros that bind or branch.
        #[derive(Clone, Copy, Generate)]
        pub(super) enum Operator {
            $(#[generate(weight = 0.1)] $variant,)+
        }

        impl Operator {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

operators! {
    Block "block" Catch "catch" EvalWhen "eval-when" Flet "flet" Function "function" Go "go" If "if"
    Labels "labels" Let "let" LetStar "let*" LoadTimeValue "load-time-value" Locally "locally"
    Macrolet "macrolet" MultipleValueCall "multiple-value-call"
    MultipleValueProg1 "multiple-value-prog1" Progn "progn" Progv "progv" Quote "quote"
    ReturnFrom "return-from" Setq "setq" SymbolMacrolet "symbol-macrolet" Tagbody "tagbody"
    The "the" Throw "throw" UnwindProtect "unwind-protect"

    And "and" Or "or" When "when" Unless "unless" Cond "cond" Case "case" Typecase "typecase"
    Defun "defun" Lambda "lambda" Do "do" Dolist "dolist" Dotimes "dotimes"
    DestructuringBind "destructuring-bind" MultipleValueBind "multiple-value-bind"
    HandlerCase "handler-case" RestartCase "restart-case"
}

forms! {
    Symbol = [
        "q", "Kq", "*q*", "+", "-", "1+", "-.", "q.k", ".q", "1/", "1e", "+.e", "q#k", "<=>",
        "&rest", "|q k|", "||", "|\\||", "q\\(k", "\\1", "\\.", "q|K|q", "|1.5|", "#:q", "#:|k|",
        "cl:car", "common-lisp::list", "cl-user::q", "|CL|:NIL", "1.2.3", "1_000", "^q", "[q]",
        "{k}", "q!?",
    ];
    /// What a string holds.
    Text = [
        "q", "", "Kq kq", "  q k  ", "42", "-7 k", "a,b;c", "q\\\"k", "\\\\", "\\q", "k\nq",
        "(q . k)", "QUUX quux", "#|", "~",
    ];
    /// `<0>` is the label, and `<1>` the datum.
    Sharing = [
        "(#<0>=(<1>) #<0>#)", "#<0>=(<1> . #<0>#)", "#<0>=(<1> #<0>#)", "#<0>=#(<1> #<0>#)",
        "(#<0>=#:q <1> . #<0>#)", "#<0>=(#2A((#<0>#)) <1>)",
        "#<0>=(<1> \"q\" #*1 #C(1 2) #P\"q\" '#<0>#)",
    ];
    Skipped = [
        "; q \" (\n<0>", "#| q |# <0>", "#| #| k |# ) ||#<0>", "<0> ;;; k\n", "\t\r\n\x0c<0>",
        "#+(or) q <0>", "#+made-up #+made-up q k <0>",
    ];
    /// Most are errors unless `*read-suppress*` is set.
    SuppressedToken = [
        "no:such", r"#\nameless", "#xZ", "#o9", "#b2", "#99R1", "1.2.3", "#.q", "#9#", "#1=k",
        "#S(k)", "#*2", "#1A q", "#C(q)", "#P1", "#:a:b", "#'q", "`(,q)", "#3(q)",
    ];
}

operations! {
    /// An object that evaluates to itself.
    enum Atom in Lisp {
        Int(IntLiteral),
        Ratio(RatioLiteral),
        Float(FloatLiteral),
        Char(CharLiteral),
        ;
        Constant() = ["nil", "t", "()", "( )", "NIL", ":q", ":|k q|", "keyword::kq", ":1"],
        Limit() = [
            "3.4028235e38", "1.1754944e-38", "1.7976931348623157d308", "2.2250738585072014d-308",
            "-0.0", "0e0", "0.1000000000000000055511151231257827d0", "123456789012345678901234.5",
        ],
        Complex(real: RatioLiteral, imaginary: FloatLiteral) = [
            "#C(<0> <1>)", "#c(1 <0>)", "#C (<0> 0)",
        ],
        Str(text: Text) = ["\"<0>\""],
        Bits(length: Count) = ["#*", "#*1011", "#1<0>*01", "#0*"],
        Array(item: IntLiteral) = [
            "#()", "#3(<0>)", "#0A <0>", "#1a(<0> 2)", "#2A()", "#3A(((<0>) (2)))", "#1A\"qk\"",
        ],
        Pathname() = ["#P\"made-up\"", "#p\"made/up.q\"", "#P\"*.made-up\"", "#P\"\""],
        /// It needs `*read-eval*`, a structure's definition, or an encoding beyond ASCII.
        #[generate(exotic)]
        Unportable(number: IntLiteral) = [
            "#.(+ 1 <0>)", "#.'<0>", "#S(s0 :x <0>)", "#s(s0)", "#S(s0 x 1 :x <0>)", "\"é日本😀\"",
            "#\\é", ":ßΩ", "#\\U+20AC", "#\\Null", "#\\Escape", "1e-45", "1l9999",
        ],
    }

    /// §2.3.2.1.1.
    enum IntLiteral in Lisp {
        #[generate(weight = 3)]
        Small(i8),
        ;
        Spelled(digit: Count) = [
            "+<0>", "<0>.", "-00<0>", "#b101", "#B-1", "#o17<0>", "#xFf<0>", "#X-<0>a", "#36rZ<0>",
            "#7R<0>",
        ],
        Edge() = [
            "255", "65536", "16777216", "536870912", "-2147483649", "281474976710656",
            "2305843009213693952", "18446744073709551616", "-123456789012345678901234567890",
        ],
    }

    enum RatioLiteral in Lisp {
        ;
        Spelled(numerator: i8) = ["<0>/3", "<0>/0010", "<0>/1", "#x<0>/F", "#b-1/10", "#11r<0>/a"],
    }

    /// §2.3.2.2.
    enum FloatLiteral in Lisp {
        ;
        Spelled(digit: Count) = [
            "<0>.5", "-<0>.25", ".<0>", "+<0>.0", "<0>e1", "1.<0>E-2", "<0>.5d0", "<0>D+1",
            "<0>.0f0", "<0>.5s0", "<0>.5l0", "-.<0>L1", "<0>.e0",
        ],
    }

    /// §2.4.8.1.
    enum CharLiteral in Lisp {
        ;
        Spelled() = [
            r"#\q", r"#\K", r"#\7", r"#\(", r"#\)", r"#\;", r"#\\", r"#\|", r"#\#", "#\\\"",
            r"#\Space", r"#\newline", r"#\TAB", r"#\Page", r"#\Rubout", r"#\Linefeed", r"#\Return",
            r"#\Backspace",
        ],
    }

    /// §24.1.2.1.
    enum Feature in Lisp {
        ;
        #[generate(weight = 3)]
        Name() = ["common-lisp", ":ansi-cl", "made-up", "(and)", "(or)", "ieee-floating-point"],
        Combined(left: Feature, right: Feature) = ["(not <0>)", "(and <0> <1>)", "(or <0> <1>)"],
    }

    /// A list or a vector that a feature expression has the reader skip (§2.4.8.17).
    enum Suppressed in Lisp {
        ;
        #[generate(weight = 0.5)]
        Tokens(first: SuppressedToken, rest: Spaced<SuppressedToken>) = [
            "#-(and) (<0><1>)", "#+(or) '#(<0><1>)",
        ],
    }

    /// What follows a backquote (§2.4.6).
    enum Template in Lisp {
        ;
        List(first: TemplateItem, second: TemplateItem) = [
            "(<0>)", "(<0> <1>)", "(q <0> k <1>)", "#(<0> <1>)", "#(q)", "(<0> . q)",
        ],
        Tail(first: TemplateItem, rest: Sexp) = ["(<0> . , <1>)", ", <1>"],
        Nested(value: Sexp, list: ListExpr) = ["`(q ,', <0>)", "(q `(k ,(list ,@<1>) ,@q))", "q"],
    }

    enum TemplateItem in Lisp {
        Constant(Symbol),
        ;
        Unquoted(value: Sexp) = [", <0>", "', <0>"],
        Spliced(list: ListExpr) = [",@<0>", ",.(copy-list <0>)"],
        List(item: TemplateItem) = ["(k <0>)"],
    }
}
