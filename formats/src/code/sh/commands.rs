//! Lists, pipelines, compound commands and functions (§2.9).

use quickfuzz_generate::Generate;

use super::Shell;
use super::arithmetic::{Extended, IntExpr, Test};
use super::builtins::{Builtin, Descriptor, ErrorRedirection, Redirection};
use super::faults::{Enormity, Risk};
use super::words::{
    Argument, Count, Joined, Pattern, Plain, Quoted, QuotedPiece, Spaced, StrVar, Word,
};
use crate::code::shared::{forms, operations};

/// Statements, each on a line of its own, with a scope of their own.
#[derive(Generate)]
pub(super) struct List(#[generate(weight = 20)] pub Vec<Statement>);

/// A list that runs in another process.
#[derive(Generate)]
pub(super) struct Subshell(pub List);

/// The list of a command substitution (§2.6.3).
#[derive(Generate)]
pub(super) struct Substitution(pub List);

/// The list of a loop, which also ends when the script's fuel is spent.
#[derive(Generate)]
pub(super) struct LoopBody(pub List);

/// A command that runs in another process.
#[derive(Generate)]
pub(super) struct Stage(pub Box<Command>);

#[derive(Generate)]
pub(super) enum Statement {
    #[generate(weight = 4)]
    DeclareStr(Storage, Word),
    #[generate(weight = 3)]
    DeclareInt(Storage, IntExpr),
    DeclareConstant(IntExpr),
    #[generate(weight = 2)]
    Assign(StrVar, Word),
    #[generate(weight = 3)]
    Define(FunctionBody),
    #[generate(weight = 16)]
    Run(Line),
    #[generate(weight = 2)]
    HereDocument(HereDocument),
    #[generate(weight = 2)]
    Jump(Test, Jump),
    /// A subshell that may fail.
    #[generate(weight = 2)]
    Attempt(Risk),
    #[generate(weight = 4)]
    Bash(BashDeclaration),
    #[generate(lie)]
    Uncaught(Risk),
    #[generate(extreme, weight = 3)]
    Enormous(Enormity),
}

#[derive(Generate)]
pub(super) enum Storage {
    #[generate(weight = 4)]
    Plain,
    Exported,
    /// `local` in a function, and `declare` outside.
    Bash,
}

#[derive(Generate)]
pub(super) enum BashDeclaration {
    Str(Attribute, Word),
    Int(IntExpr),
    Reference(StrVar),
    #[generate(weight = 2)]
    Array(ArrayStyle, Spaced<Argument>),
    Map(Spaced<Entry>),
    Function(FunctionStyle, FunctionBody),
}

#[derive(Generate)]
pub(super) struct FunctionBody {
    /// It first calls itself, with one argument less.
    #[generate(chance = 0.2)]
    pub is_recursive: bool,
    pub compound: Compound,
    pub list: List,
    #[generate(chance = 0.15)]
    pub redirection: Option<Redirection>,
}

/// §2.7.4. A new variable reads its first line.
#[derive(Generate)]
pub(super) struct HereDocument {
    #[generate(chance = 0.3)]
    pub strips_tabs: bool,
    pub delimiter: Delimiter,
    #[generate(len = 1..=3)]
    pub lines: Vec<Joined<QuotedPiece>>,
    /// Another document comes first, and is not read.
    #[generate(chance = 0.3)]
    pub other: Option<Descriptor>,
}

#[derive(Generate)]
pub(super) enum Jump {
    /// Out of so many more loops than one, modulo those that there are.
    Break(#[generate(range = 0..3)] usize),
    Continue(#[generate(range = 0..3)] usize),
    Return,
}

/// A loop with a variable.
#[derive(Generate)]
pub(super) enum Loop {
    #[generate(weight = 3)]
    For(Fields, LoopBody),
    While(Count, Test, LoopBody),
    Until(Count, Test, LoopBody),
    /// `while read`, at the end of a pipeline.
    Lines(Stage, LoopBody),
    #[generate(weight = 2)]
    Bash(BashLoop),
}

#[derive(Generate)]
pub(super) enum BashLoop {
    #[generate(weight = 2)]
    Counting(Count, Brackets, LoopBody),
    For(Fields, Brackets, LoopBody),
    Select(Fields, Brackets, LoopBody),
}

forms! {
    Attribute = ["declare -l ", "declare -u ", "typeset -x ", "declare -g ", "declare -t -- "];
    ArrayStyle = ["<0>=(<1> )", "declare -a <0>=(<1> )", "<0>=( # k\n<1>\n)", "<0>=([2]=q<1>)"];
    FunctionStyle = ["function <0> ", "function <0>() ", "function <0> ( )\n"];
    Compound = [
        "{\n<0>}", "{\n<0>}", "{\n<0>}", "(\n<0>)", "if :; then\n<0>fi", "case q in *)\n<0>esac",
    ];
    Delimiter = ["<0>", " <0>", "'<0>'", "\"<0>\"", "\\<0>"];
    Brackets = ["; do\n<0>done", "\ndo\n<0>done", "; {\n<0>}", "\n{\n<0>}"];
}

operations! {
    /// A statement that declares nothing.
    enum Line in Shell {
        #[generate(weight = 12)]
        Command(Command),
        ;
        #[generate(weight = 2)]
        Redirected(command: Command, redirection: Redirection) = ["<0> <1>"],
        Silenced(words: Spaced<Argument>, redirection: ErrorRedirection) = ["echo<0> <1>"],
        Sequence(first: Command, second: Command) = ["<0>; <1>", "<0>;<1>;", "<0> &&\n<1>"],
        #[generate(weight = 2)]
        AndOr(test: Test, command: Command) = ["<0> || <1>", "<0> && <1> || :"],
        Pipeline(first: Stage, second: Stage) = ["{ <0>; } | { <1>; }", "{ <0>; } |\n: | { <1>; }"],
        Background(command: Stage) = ["{ <0>; } & wait", "{ <0>; } &\nwait $!"],
        Descriptors(file: Count) = [
            "exec 8>made_up_<0>; echo q >&8; exec 8>&-", ">made_up_<0>", "passing=<0> </dev/null",
            "for _ do :; done", "echo q >made_up_<0>; read -r line <made_up_<0>",
        ],
        Commented(command: Builtin) = ["<0> # it's \"q\" `", "\n\t<0>\t\n", "# k \\\n<0>"],
        Bash(command: Stage) = [
            "{ time { <0>; }; }", "{ time -p { <0>; }; }", "{ time -p -- ! ! { <0>; }; }",
            "coproc { <0>; } >/dev/null; wait", "coproc worker ( <0> ) >/dev/null; wait",
            "coproc : ; wait", "coproc { <0>; }; wait", "coproc worker { <0>; }; wait",
            "{ time -- { <0>; }; }",
        ],
    }

    enum Command in Shell {
        #[generate(weight = 12)]
        Simple(Builtin),
        #[generate(weight = 4)]
        Loop(Loop),
        ;
        Group(list: List) = ["{\n<0>}"],
        Subshell(list: Subshell) = ["(\n<0>)"],
        #[generate(weight = 2)]
        If(test: Test, then: List, rest: Else) = [
            "if <0>; then\n<1><2>fi", "if\n<0>\nthen\n<1><2>fi",
        ],
        #[generate(weight = 2)]
        Case(word: Word, items: Joined<CaseItem>) = [
            "case <0> in\n<1>esac", "case <0>\nin <1>*) :\nesac", "case <0> in <1>(esac) esac",
            "case <0> in esac", "case <0> in <1>(*) :\nesac", "case <0> in <1>q) esac",
        ],
    }

    enum Else in Shell {
        ;
        #[generate(weight = 2)]
        Absent() = [""],
        Present(list: List) = ["else\n<0>"],
        Elif(test: Test, then: List, rest: Else) = ["elif <0>; then\n<1><2>"],
    }

    enum CaseItem in Shell {
        ;
        #[generate(weight = 3)]
        Portable(pattern: Pattern, other: Pattern, list: List) = [
            "<0>)\n<2>;;\n", "(<0> | <1>)\n<2>;;\n", "<0>|*)\n<2>;;\n", "<0>) ;;\n",
        ],
        Bash(pattern: Pattern, list: List) = ["<0>)\n<1>;&\n", "<0>|*)\n<1>;;&\n", "(<0>) ;&\n"],
        /// Bash reads it only once `extglob` has been set.
        #[generate(exotic)]
        Extended(pattern: Extended, list: List) = ["<0>)\n<1>;;\n"],
    }

    enum Fields in Shell {
        ;
        #[generate(weight = 3)]
        Given(first: Quoted, rest: Spaced<Argument>) = [" in <0><1>", " in<1>"],
        Positional() = [""],
    }

    enum Entry in Shell {
        ;
        Keyed(key: Plain, value: Word) = ["[k<0>]=<1>", "[\"k <0>\"]=<1>"],
    }
}
