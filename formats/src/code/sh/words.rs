//! Words: quoting (§2.2), expansions (§2.6) and patterns (§2.13).

use quickfuzz_generate::Generate;

use super::arithmetic::IntExpr;
use super::builtins::Builtin;
use super::commands::Substitution;
use super::{Kind, Shell};
use crate::code::shared::{Emit, Use, Writer, emit, forms, operations};
use crate::parts::words;

/// One to three of `T`, with nothing between them.
#[derive(Generate)]
pub(super) struct Joined<T> {
    first: Box<T>,
    #[generate(chance = 0.4)]
    second: Option<Box<T>>,
    #[generate(chance = 0.1)]
    third: Option<Box<T>>,
}

impl<T: Emit<Shell>> Emit<Shell> for Joined<T> {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        emit!(w, self.first, self.second, self.third);
    }
}

/// Any number of `T`, each behind a space.
#[derive(Generate)]
pub(super) struct Spaced<T>(#[generate(weight = 4)] Vec<T>);

impl<T: Emit<Shell>> Emit<Shell> for Spaced<T> {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        self.0.iter().for_each(|item| emit!(w, " ", item));
    }
}

pub(super) type Word = Joined<Piece>;
pub(super) type Pattern = Joined<Glob>;

/// A word in double quotes, which gives exactly one field.
#[derive(Generate)]
pub(super) struct Quoted(Joined<QuotedPiece>);

impl Emit<Shell> for Quoted {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        emit!(w, "\"", self.0, "\"");
    }
}

#[derive(Clone, Copy, Generate)]
pub(super) struct Count(#[generate(range = 0..=4)] u8);

impl Emit<Shell> for Count {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        self.0.emit(w);
    }
}

forms! {
    /// Text that means itself anywhere. None is a program's name, or holds a slash.
    Plain = [
        "q", "kq", "qqkq", "Kq_9", "k.q", "k:q", "k,q", "42", "007", "-q", "+", "%", "@", "qé",
        "ßΩ", "日本", "k=q", "QUUX",
    ];
}

words! {
    pub(crate) Escaped =
        [r"\ ", r"\\", r"\'", "\\\"", r"\*", r"\#", r"\~", r"\é", "q\\\nk", "q#", "q!"];
}

impl Emit<Shell> for Escaped {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        match self.0.strip_prefix('\\').filter(|_| w.state.ignores_backslash) {
            Some("'") => w.put("\"'\""),
            Some(char) => emit!(w, "'", char, "'"),
            None => w.put(self.0),
        }
    }
}

operations! {
    enum Piece in Shell {
        #[generate(weight = 5)]
        Plain(Plain),
        Escaped(Escaped),
        #[generate(weight = 3)]
        DoubleQuoted(Quoted),
        #[generate(weight = 4)]
        Expansion(Expansion),
        ;
        #[generate(weight = 2)]
        SingleQuoted(text: Plain) = [
            "''", "'<0>'", "' <0>  k '", "'<0>\n\t'", "'\"<0>\\'", "'*<0>?'", "'{<0>} #'",
        ],
        Bash(text: Plain) = [
            r"$'<0>\n\t\\'", r"$'\a\b\e\E\f\r\v'", r"$'\101\x4b\7'", r"$'\u00e9\U0001F600'",
            r"$'\cA\c?\q'", r"$'<0>\0k'", r#"$'\"\?'"#, "$\"<0>\"", "$''",
        ],
    }

    /// What stands in double quotes, and in a here-document.
    enum QuotedPiece in Shell {
        #[generate(weight = 3)]
        Expansion(Expansion),
        ;
        #[generate(weight = 2)]
        Text(text: Plain) = [
            "<0>", "", " <0> k", "<0>\t", r"\\<0>", "\\\"", r"\q", "'<0>'", "* ?", "<0>\\\nk",
            "#<0>",
        ],
    }

    enum Expansion in Shell {
        #[generate(weight = 3)]
        Bash(BashExpansion),
        ;
        #[generate(weight = 5)]
        Variable(name: StrVar) = ["${<0>}", "${<0>}", "$<0>.", "${#<0>}", "${<0>?}"],
        Int(name: IntVar) = ["${<0>}", "$<0>,"],
        Special() = [
            "$#", "$?", "$*", "${*}", "${1-}", "${2:-q}", "${10+k}", "${#}", "${!:+q}", "$$.",
            "$-.",
        ],
        #[generate(weight = 2)]
        Default(name: StrVar, word: Operand) = [
            "${<0>:-<1>}", "${<0>-<1>}", "${<0>:+<1>}", "${<0>+<1>}", "${<0>:=<1>}", "${<0>=<1>}",
            "${never_set-<1>}", "${never_set:+<1>}",
        ],
        #[generate(weight = 2)]
        Trimmed(name: StrVar, pattern: Pattern) = [
            "${<0>#<1>}", "${<0>##<1>}", "${<0>%<1>}", "${<0>%%<1>}",
        ],
        #[generate(weight = 2)]
        Arithmetic(value: IntExpr) = ["$(( <0> ))", "$((1+<0>))"],
        Output(command: Builtin) = ["$( <0>)", "$(:;<0>; )", "$( <0> # )\n)"],
        OutputOfList(list: Substitution) = ["$(\n<0>)"],
        Backquoted(name: StrVar) = ["`echo \\$<0>`", "`echo \\`echo ${<0>}\\``", "`:`"],
    }

    /// The word inside an expansion, which may itself be in quotes.
    enum Operand in Shell {
        Expansion(Expansion),
        ;
        #[generate(weight = 2)]
        Plain(text: Plain) = ["<0>", "", "\"<0>\"", "'<0>'", r"\}<0>", r"<0>\\"],
        Bash(text: Plain) = [r"$'<0>\t'", "$'<0>'"],
    }

    enum BashExpansion in Shell {
        ;
        Substring(name: StrVar, offset: IntExpr, length: Count) = [
            "${<0>:(<1>) & 7}", "${<0>:(<1>) & 3:<2>}", "${<0>: -<2>}", "${<0>::<2>}", "${*:1:<2>}",
        ],
        Replaced(name: StrVar, pattern: Pattern, by: Plain) = [
            "${<0>/<1>/<2>}", "${<0>//<1>/<2>}", "${<0>/#<1>/<2>}", "${<0>/%<1>/<2>}",
            "${<0>//<1>}", "${*/<1>/<2>}", r"${<0>/$'\t'/$'<2>'}",
        ],
        Transformed(name: StrVar) = [
            "${<0>^}", "${<0>^^}", "${<0>,}", "${<0>,,[K-Q]}", "${<0>~~}", "${<0>@Q}", "${<0>@E}",
            "${<0>@A}", "${<0>@a}", "${<0>@U}", "${<0>@u}", "${<0>@L}", "${!str_*}",
            "$[1 + ${#<0>}]",
        ],
        #[generate(weight = 2)]
        OfArray(name: ArrayVar, index: IntExpr, pattern: Pattern) = [
            "${<0>[(<1>) & 3]-}", "${<0>[*]}", "${!<0>[*]}", "${#<0>[@]}", "${<0>[*]:1:2}",
            "${<0>[*]#<2>}", "${<0>[*]/<2>/q}", "${<0>[*]^^}", "${<0>[*]@Q}", "${<0>-}",
        ],
        OfMap(name: MapVar, key: Plain) = [
            "${<0>[k<1>]-}", "${<0>[*]}", "${!<0>[*]}", "${#<0>[*]}", "${<0>[*]@K}",
        ],
        Special() = [
            "${BASH_REMATCH[*]-}", "${FUNCNAME-}", "${PIPESTATUS[*]-}", "${LINENO}",
            "$(</dev/null)",
        ],
    }

    enum Glob in Shell {
        ;
        #[generate(weight = 2)]
        Wildcard() = [
            "*", "?", "[a-q]", "[!k]", "[]q]", "[[:alpha:]]", "[![:digit:]_]", "[[=q=]]",
            "[[.k.]-]", r"\*", "\"?\"",
        ],
        Plain(text: Plain) = ["<0>"],
        Variable(name: StrVar) = ["\"$<0>\""],
    }

    /// A word that may give any number of fields.
    enum Argument in Shell {
        #[generate(weight = 8)]
        Word(Word),
        #[generate(weight = 2)]
        Bash(BashArgument),
        ;
        Fields() = ["\"$@\"", "$@", "\"q${@}k\"", "made_up_*", "made_[u]p_?", "~made_up"],
    }

    enum BashArgument in Shell {
        ;
        Array(name: ArrayVar) = ["\"${<0>[@]}\"", "${<0>[@]}", "\"${!<0>[@]}\"", "\"${<0>[@]:1}\""],
        Braces(text: Plain, count: Count) = [
            "{q,<0>}", "k{,<0>{1,2}}q", "{1..<1>}", "{<1>..-2..2}", "{08..1<1>}", "{j..l}{<0>,}",
            "{<0>}",
        ],
        Process(command: Builtin) = ["<( <0>)", ">( <0>)"],
    }
}

/// Declares the references to each kind of name, with the definition of the name that stands in
/// while none is visible.
macro_rules! references {
    ($($name:ident: $kind:ident $(| $other:ident)? = $stand_in:literal;)+) => {$(
        #[derive(Generate)]
        pub(super) struct $name(Use);

        impl Emit<Shell> for $name {
            fn emit(&self, w: &mut Writer<'_, Shell>) {
                w.put(Kind::$kind.prefix());
                match w.names.name(self.0, |it| matches!(it.kind, Kind::$kind $(| Kind::$other)?)) {
                    Some(name) => name.emit(w),
                    None => {
                        w.state.stand_ins.insert($stand_in);
                        w.put("v0");
                    }
                }
            }
        }
    )+};
}

references! {
    IntVar: Int | Constant = "int_v0=3";
    IntTarget: Int = "int_v0=3";
    StrVar: Str = "str_v0='kq Q.k'";
    ArrayVar: Array = "array_v0=(q 'k q' 3)";
    MapVar: Map = "declare -A map_v0=([kq]=q)";
    FunctionName: Function = "fn_v0() { echo \"$#\"; }";
}
