//! What goes wrong: commands that fail, faults of syntax, and scripts past the limits.

use quickfuzz_generate::Generate;

use super::Shell;
use super::arithmetic::IntExpr;
use super::commands::Statement;
use super::words::{ArrayVar, Count, Plain, Quoted, StrVar};
use crate::code::shared::{Depth, Emit, Slip, Unfinished, Writer, emit, emitln, forms, operations};
use crate::parts::Ending;

forms! {
    /// It is refused when it is evaluated, and not when it is read.
    BadArithmetic = [
        "1 +", "08", "1 2", "1 = 2", "2 ** -1", "65#1", "2#2", "1 ? 2", "0x", "1.5", "++1 ++", "@",
        "",
    ];
    Stray = [
        "if", "then", "elif", "else", "fi", "for", "in", "do", "done", "while", "case", "esac",
        "function", "select", "coproc", "time", "!", "{", "}", "(", ")", "((", "))", "[[", "]]",
        ";", ";;", ";&", "&", "&&", "|", "||", "<", ">", "<<", "<<-", "<<<", ">&", "$(", "$((",
        "${", "$[", "`", "'", "\"", "$'", "\\", "#", "=(", "=~", "@(", "\n", "\0", "\u{1}",
        "\u{7f}",
    ];
    Malformed = [
        "[[ ]]", "[[ q k ]]", "[[ -n ]]", "[[ q == ]]", "[[ ( q ]]", "[[ q ) ]]", "[[ q && ]]",
        "[[ q", "[[ q =~ ( ]]", "for ((q)); do :; done", "for ((;;;)); do :; done",
        "for 1 in; do :; done", ": <<END\nq", ": $(: <<END\nq\nEND)", "q=(k ;)", "q=(k", "q[",
        "fn_q() :", "{ }", "( )", "case q in q", ": 99999999999999999999>&1", ": <<A <<B <<C",
        "time; !", "((:) )", ": $((:) )", ": $(: <<END)", ": <<''", ": q\\", "for ((;;)) { :; } }",
        ": ${q", ": $[1", ": `:", ": $(;)",
    ];
    NestedCommand = [
        "{ <0>; }", "if :; then <0>; fi", "for _ in q; do <0>; done", "case q in q) <0>;; esac",
        "fn_deep() { <0>; }", "! <0>", ": && <0>", "<0>; :", "<0> >/dev/null", "<0> q",
        "passing=q <0>", "if false; then :; else <0>; fi",
    ];
    /// Each level would be a process, so they are read and not run.
    NestedProcess = ["( <0> )", ": $( <0> )", ": \"$(<0>)\"", ": <(<0>)", ": | <0>", ": & <0>"];
    Opening = ["( <0>", "{ <0>", "$(<0>", "${q:-<0>", "\"$(<0>", "$((<0>", "if <0>", "[[ ( <0>"];
    Lexeme = [
        r#""\"q""#, "'q'", r"$'\x41\''", r"q\ k", r"`\`q\``", "${q:-k}", "$((1))", "q<<E\n\\\nE",
        "q[1]=(k)", "q &>k", "q && k", "$\"€\"",
    ];
    NestedWord = [
        "${never_set:-<0>}", "\"${never_set-<0>}\"", "$((<0>))", "{1,<0>}", "''<0>", "\\\n<0>",
    ];
    NestedArithmetic = ["(<0>)", "- <0>", "!<0>", "1 + <0>", "1 ? <0> : 0", "passing = <0>"];
    NestedCondition = ["( <0> )", "! <0>", "_ && <0>"];
    Many = ["many_<0>=<0>\n", "fn_many_<0>() { :; }\n", "many[<0>]=q\n", ": <<E\n<0>\nE\n"];
}

operations! {
    /// A command that fails for some operands or for all.
    enum Risk in Shell {
        #[generate(weight = 2)]
        Bash(BashRisk),
        ;
        Status(status: Count) = ["exit <0>", "false", "set -e; false; :", "! :", "shift <0>"],
        Division(left: IntExpr, right: IntExpr) = [": $(( <0> / <1> ))", ": $(( <0> % <1> ))"],
        Arithmetic(text: BadArithmetic) = [": $(( <0> ))"],
        Parameter(name: StrVar, message: Plain) = [
            ": \"${<0>:?<1>}\"", "readonly <0>; <0>=<1>", "readonly <0>; unset <0>", ": ${1:=<1>}",
        ],
        Usage(text: Plain) = [
            "printf %d <0>", "printf %y", "printf", "[ <0> -eq 1 ]", "[ <0> k ]", "[ <0>",
            "shift <0>", "exit <0>", "set -o <0>", "export <0>", "read <0> </dev/null", "umask <0>",
            "getopts", "trap : made_up", "unset -q",
        ],
        Redirection() = [
            ": <made_up_none", ": >made_up_none/q", "echo q >&9", "echo q >&-",
            "set -C; : >made_up_0; : >made_up_0",
        ],
    }

    enum BashRisk in Shell {
        ;
        Expansion(name: StrVar, index: IntExpr) = [
            ": ${<0>:1:<1> - 9}", ": ${<0>@q}", ": ${<0>!}", ": ${}", ": ${#<0>:1}",
        ],
        Array(name: ArrayVar, index: Count) = [
            "<0>[-<1>]=q", "declare -A <0>", "<0>[0]=(q)", "declare +a <0>", "<0>[]=q",
        ],
        Usage(text: Quoted) = [
            "printf %b <0>", "[[ _<0> =~ [ ]]", "declare -n circle=circle", "local passing",
            "return", "shopt -s made_up", "shopt -s failglob; : made_up_none*", "popd", "caller 9",
            "FUNCNEST=9; fn_deep() { fn_deep; }; fn_deep", "int_loop=int_loop; : $((int_loop))",
        ],
    }
}

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "'", "\"", "`", "$", "$(", "$((", "${", "<<", "&"];

/// The end of a script, which the shell is told to read and not to run.
#[derive(Generate)]
pub(super) enum Broken {
    #[generate(weight = 6)]
    Slipped(Slip<Stray>, Statement),
    Malformed(Malformed),
    Cut(#[generate(range = 0..=u16::MAX)] u16, Statement),
    Processes(Depth, NestedProcess),
    Unfinished(Statement, Unfinished<Lexeme, Opening>),
}

impl Emit<Shell> for Broken {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        emitln!(w, "set -n");
        match self {
            Self::Slipped(slip, statement) => slip.apply(w, statement),
            Self::Malformed(text) => emitln!(w, text),
            Self::Cut(share, statement) => {
                let text = w.captured(|w| statement.emit(w));
                Ending::CutAt(*share).write(w.out, |out| out.put(text));
            }
            Self::Processes(depth, nest) => depth.nest(w, **nest, &":"),
            Self::Unfinished(statement, unfinished) => {
                // Apart from the script, so that no cut comes before `set -n`.
                let text = w.captured(|w| statement.emit(w));
                let text = w.out.nested(|out| {
                    out.put(text);
                    unfinished.apply(out, OPENERS);
                });
                w.out.put(text);
            }
        }
    }
}

#[derive(Generate)]
pub(super) enum Enormity {
    #[generate(weight = 2)]
    Commands(Depth, NestedCommand),
    Word(Depth, NestedWord),
    Arithmetic(Depth, NestedArithmetic),
    Bash(Depth, NestedCondition),
    Statements(Depth, Many),
}

impl Emit<Shell> for Enormity {
    fn emit(&self, w: &mut Writer<'_, Shell>) {
        let (open, depth, nest, core, close) = match self {
            Self::Commands(depth, nest) => ("", depth, **nest, ":", ""),
            Self::Word(depth, nest) => (": ", depth, **nest, "1", ""),
            Self::Arithmetic(depth, nest) => (": $(( ", depth, **nest, "1", " ))"),
            Self::Bash(depth, nest) => ("[[ ", depth, **nest, "_", " ]]"),
            Self::Statements(depth, statement) => return depth.enumerate(w, **statement),
        };
        w.put(open);
        depth.nest(w, nest, &core);
        emit!(w, close);
    }
}
