//! The definitions of macros (§3.4.4). Each has a parameter `form`, and takes the rest as `more`.
//!
//! An expansion has each argument at most once, or nested calls would grow exponentially.

use super::Lisp;
use crate::code::shared::{forms, operations};

operations! {
    /// What follows the name in a `defmacro`.
    enum MacroDefinition in Lisp {
        ;
        #[generate(weight = 0.3)]
        Plain(parameters: MacroParameters, body: MacroBody) = [
            "(<0>) <1>", "(<0>) \"Documented.\" <1>",
        ],
        #[generate(weight = 0.1)]
        Whole(parameters: MacroParameters, body: MacroBody) = [
            "(&whole whole <0>) (list 'progn (length whole) <1>)",
        ],
        #[generate(weight = 0.1)]
        Environment(parameters: MacroParameters, body: MacroBody) = [
            "(&environment env <0>) (macroexpand <1> env)",
        ],
    }

    enum MacroBody in Lisp {
        ;
        #[generate(weight = 0.3)]
        Backquoted(first: Expansion) = ["`<0>", "`(progn ,@more <0>)", "`(list <0> ,@more)"],
        #[generate(weight = 0.1)]
        Computed() = ["(cons 'or (reverse (cons form more)))", "(list* 'prog1 form more)"],
    }

    /// What becomes of `form`, inside a backquote.
    enum Expansion in Lisp {
        ;
        #[generate(weight = 0.3)]
        Argument() = [",form"],
        #[generate(weight = 0.2)]
        Wrapped(inner: Expansion) = [
            "(list <0>)", "(if <0> 1)", ",(let ((name (gensym))) `(let ((,name <0>)) ,name))",
        ],
    }
}

forms! {
    MacroParameters = [
        "form &body more", "form &rest more", "form . more", "form &optional (other 1) &rest more",
    ];
}
