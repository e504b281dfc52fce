//! Arithmetic (§2.6.4) and conditions.

use super::Shell;
use super::words::{ArrayVar, Count, IntTarget, IntVar, MapVar, Pattern, Quoted, StrVar};
use crate::code::shared::{forms, operations};

forms! {
    Operator = ["+", "-", "*", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"];
    AssignmentOperator = ["=", "+=", "-=", "*=", "&=", "|=", "^="];
    IntComparison = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
    FileTest = [
        "-e", "-b", "-c", "-d", "-f", "-g", "-h", "-L", "-p", "-r", "-S", "-s", "-u", "-w", "-x",
    ];
    Path = ["/dev/null", ".", "made_up_1", "made_up_none", "''"];
    Regex = [
        "q", "^_k+q*$", "([a-z])([0-9]?)", "(q|k| )", "[[:alpha:]]{1,3}", "\"a.b\"", r"\.|\(",
        "[^]q]", "'*'.*",
    ];
}

operations! {
    enum IntExpr in Shell {
        #[generate(weight = 6)]
        Small(Count),
        Bash(BashIntExpr),
        ;
        Edge() = [
            "010", "0x1F", "0XfF", "255", "(-1)", "2147483647", "4294967296", "9223372036854775807",
        ],
        #[generate(weight = 6)]
        Variable(name: IntVar) = ["<0>", "<0>", "($<0>)", "(${<0>})"],
        Unary(operand: IntExpr) = ["(-<0>)", "(+<0>)", "(~<0>)", "(! <0>)", "($(( <0> )))"],
        #[generate(weight = 3)]
        Binary(left: IntExpr, operator: Operator, right: IntExpr) = [
            "(<0> <1> <2>)", "(<0> <1> <2> * 2 + 1)",
        ],
        /// The right operand is kept to where the result is defined.
        Guarded(left: IntExpr, right: IntExpr) = [
            "(<0> / (<1> & 7 | 1))", "(<0> % (<1> & 7 | 1))", "(<0> << (<1> & 31))",
            "(<0> >> (<1> & 31))",
        ],
        Choice(condition: IntExpr, then: IntExpr, otherwise: IntExpr) = ["(<0> ? <1> : <2>)"],
        Assignment(name: IntTarget, operator: AssignmentOperator, value: IntExpr) = [
            "(<0> <1> <2>)", "(<0> <1> <2>)", "(<0> /= 2)", "(<0> %= 9)", "(<0> <<= 1)",
            "(<0> >>= 1)",
        ],
        Length(name: StrVar) = ["${#<0>}", "$#", "$?"],
    }

    enum BashIntExpr in Shell {
        ;
        Literal() = ["2#101", "36#Zq", "64#@_", "10#09", "LINENO", "BASH_SUBSHELL", "(RANDOM & 0)"],
        Step(name: IntTarget) = ["(<0>++)", "(<0>--)", "(++<0>)", "(--<0>)"],
        Binary(left: IntExpr, right: IntExpr) = ["(<0> ** (<1> & 7))", "(<0>, <1>)"],
        Length(array: ArrayVar, map: MapVar) = ["${#<0>[@]}", "${#<1>[*]}"],
    }

    /// A command whose status is an answer, and no failure.
    enum Test in Shell {
        #[generate(weight = 2)]
        Bash(BashTest),
        ;
        Constant() = ["true", "false", ":", "! :", "[ ]", "[ -t 9 ]", "test q"],
        #[generate(weight = 2)]
        Ints(left: IntExpr, operator: IntComparison, right: IntExpr) = [
            "[ $(( <0> )) <1> $(( <2> )) ]", "test \"$(( <0> ))\" <1> \" $(( <2> ))\"",
            "[ ! $(( <0> )) <1> 0 ]", r"[ \( $(( <0> )) <1> 1 \) -o $(( <2> )) -gt 2 -a q ]",
        ],
        #[generate(weight = 2)]
        Strings(left: Quoted, right: Quoted) = [
            "[ <0> = <1> ]", "[ <0> != <1> ]", "[ -n <0> ]", "[ -z <0> ]", "[ <0> ]",
            "! test <0> = <1>",
        ],
        File(test: FileTest, path: Path) = ["[ <0> <1> ]"],
        Logical(left: Test, right: Test) = [
            "<0> && <1>", "<0> || <1>", "{ <0>; } &&\n<1>", "! { <0>; <1>; }", "( <0> ) || <1>",
        ],
    }

    enum BashTest in Shell {
        ;
        #[generate(weight = 2)]
        Conditional(condition: Conditional) = ["[[ <0> ]]", "[[\n<0> ]]"],
        Arithmetic(value: IntExpr) = ["(( <0> ))", "let \"<0>\""],
    }

    /// What stands in `[[ ]]`. To a shell that lacks it, a word after `||` is a command, so no
    /// word starts with an expansion.
    enum Conditional in Shell {
        ;
        #[generate(weight = 2)]
        Matches(text: Quoted, pattern: Pattern) = [
            "_<0> == _<1>", "_<0> != *<1>", "_<0> = _<1>",
        ],
        MatchesExtended(text: Quoted, pattern: Extended) = ["_<0> == _<1>", "_<0> != <1>"],
        Regex(text: Quoted, regex: Regex) = ["_<0> =~ <1>"],
        Strings(text: Quoted) = [
            "_<0>", "-n <0>", "-z <0>", "_<0> < made_up_1", "_<0> > made_up_1",
        ],
        Ints(left: IntExpr, operator: IntComparison, right: IntExpr) = [
            "0+$(( <0> )) <1> $(( <2> ))",
        ],
        File(test: FileTest, path: Path) = [
            "<0> <1>", "made_up_1 -nt <1>", "made_up_1 -ot <1>", "made_up_1 -ef <1>", "-N <1>",
            "-O <1>",
        ],
        Set(name: StrVar) = ["-v <0>", "-R <0>", "-o noglob"],
        #[generate(weight = 2)]
        Logical(left: Conditional, right: Conditional) = [
            "<0> && <1>", "<0> || <1>", "! ( <0> )", "( <0> ) &&\n( <1> )",
        ],
    }

    enum Extended in Shell {
        ;
        Group(inner: Pattern) = [
            "@(<0>|q)", "?(<0>)", "*(k|<0>)", "+(<0>)q", "!(<0>)", "@(+(q)|!(<0>))",
        ],
    }
}
