//! Simple commands (§2.9.1) and redirections (§2.7).

use super::Shell;
use super::arithmetic::IntExpr;
use super::words::{
    Argument, ArrayVar, Count, FunctionName, IntTarget, MapVar, Plain, Quoted, Spaced, StrVar, Word,
};
use crate::code::shared::{forms, operations};

forms! {
    IntFormat = ["%d", "%i", "%5d", "%-4d", "%+.3d", "%o", "%#x", "%08X", "%u", "%.2f", "%e", "%g"];
    StrFormat = ["%s", "[%s]", "%8s", "%-8.3s", "%.1s", "%s%%%s", r"\t%s\101\\"];
    ShellOption = ["-f", "+f", "-a", "+a", "+e", "+C", "-o noglob", "+o noglob", "+x"];
    BashOption = [
        "extglob", "nullglob", "dotglob", "nocaseglob", "nocasematch", "globstar", "lastpipe",
        "xpg_echo", "globasciiranges", "extquote",
    ];
    ReadOption = ["-r", "-s", "-n 2", "-N 1", "-t 9", "-u 0", "-rp q", "-d $'\\n'"];
}

operations! {
    /// A command that succeeds, and reads no input but its own.
    enum Builtin in Shell {
        #[generate(weight = 5)]
        Bash(BashBuiltin),
        ;
        #[generate(weight = 6)]
        Echo(arguments: Spaced<Argument>) = [
            "echo<0>", "echo<0>", "echo -n<0>", ":<0>", "true<0>", "command echo<0>", "\\echo<0>",
            "'echo'<0>",
        ],
        #[generate(weight = 2)]
        PrintInt(format: IntFormat, value: IntExpr) = ["printf '<0>\\n' $(( <1> ))"],
        #[generate(weight = 2)]
        PrintStr(format: StrFormat, arguments: Spaced<Argument>) = ["printf '<0>\\n'<1>"],
        #[generate(weight = 4)]
        Call(function: FunctionName, arguments: Spaced<Argument>) = ["<0><1>"],
        /// The assignment lasts for the one command.
        Prefixed(value: Word, function: FunctionName) = [
            "passing=<0> <1>", "IFS=k passing=<0> true",
        ],
        Arithmetic(name: IntTarget, value: IntExpr) = ["<0>=$(( <1> ))", ": $(( <0> += <1> ))"],
        Positional(first: Quoted, second: Quoted) = [
            "set -- <0> <1>", "set --", "{ set -- <0>; shift; }",
            "{ set -- <0> <1> k; shift 2; }",
        ],
        Options(option: ShellOption) = ["set <0>"],
        Separators() = ["IFS=k", "IFS=' :'", "IFS=", "unset IFS", "IFS='q\t'"],
        Getopts(argument: Quoted) = [
            "{ OPTIND=1; getopts qk: option -k <0>; }", "{ OPTIND=1; getopts :q option -z <0>; }",
        ],
        Query(function: FunctionName, name: StrVar) = [
            "type <0>", "command -v <0>", "command -V echo", "export <1>", "umask", "times", "trap",
            "trap : EXIT", "trap - EXIT", "wait", "hash -r", "alias", "unset -v never_set",
            "unset -f fn_none", "cd .",
        ],
    }

    enum BashBuiltin in Shell {
        ;
        Echo(arguments: Spaced<Argument>) = [
            "echo -e<0>", "echo -nE<0>", "builtin echo<0>", "printf '%q\\n'<0>", "printf '%*s' 3 q",
        ],
        PrintTo(name: StrVar, text: Quoted, time: Count) = [
            "printf -v <0> %.99s <1>", "printf -v <0> '%(%Y-%j)T' <2>",
        ],
        Read(option: ReadOption, name: StrVar, text: Plain) = [
            "read <0> <1> <<< '<2> k\\q'", "IFS=k read <0> _ <1> <<< <2>",
        ],
        ReadArray(name: ArrayVar, text: Plain) = [
            "read -ra <0> <<< '<1> k q'", "mapfile -t <0> <<< <1>",
            "readarray -n 2 -d k -O 1 <0> <<< <1>",
        ],
        #[generate(weight = 2)]
        Element(name: ArrayVar, index: IntExpr, value: Plain) = [
            "<0>[(<1>) & 7]=<2>", "<0>[ 1 ]+=<2>", "<0>+=(<2>)", "<0>+=([9]=<2> k)",
            "unset '<0>[1]'",
        ],
        Entry(name: MapVar, key: Plain, value: Plain) = [
            "<0>[k<1>]=<2>", "<0>+=([k<1>]=<2>)", "<0>['k q']+=<2>", "unset '<0>[k<1>]'",
        ],
        Arithmetic(value: IntExpr) = ["(( <0>, 1 ))", "let \"<0>\" 1"],
        Show(name: StrVar, array: ArrayVar, function: FunctionName) = [
            "declare -p <0>", "typeset -p <1>", "declare -f <2>", "declare -F", "type -t <2>",
            "export -f <2>", "export -n <0>", "{ pointer=<0>; echo \"${!pointer}\"; }", "dirs",
            "jobs", "compgen -W 'kq kk' k", "help -s true",
        ],
        Options(option: BashOption) = ["shopt -s <0>", "shopt -u <0>"],
    }

    /// None takes standard error away, so that a failure is seen.
    enum Redirection in Shell {
        ;
        #[generate(weight = 3)]
        Output(descriptor: Descriptor, file: Count) = [
            "<0>>/dev/null", "<0>> made_up_<1>", "<0>>>made_up_<1>", "<0>>|made_up_<1>", "<0>>&1",
            "1>made_up_<1>", "3>&1 1>&3", "6>&-",
        ],
        Input(descriptor: Descriptor, file: Count) = [
            "<0></dev/null", "0< /dev/null", "<0><>made_up_<1>", "<0><&0", "7<&-",
        ],
        Bash(descriptor: Descriptor, text: Word) = [
            "<0><<< <1>", "<0>< <(:)", "5>&1 <0>>&5-", "5<&0 <0><&5-", "<0>>&\"1\"", "<0><&'0'",
            "{spare}>&1 {spare}>&-", "{spare}<&0 {spare}<&-",
        ],
    }

    enum Descriptor in Shell {
        ;
        #[generate(weight = 2)]
        Portable() = ["", "", "3", "4"],
        Bash() = ["{spare}", "11"],
    }

    /// Only a built-in gets these, since its words are expanded first.
    enum ErrorRedirection in Shell {
        ;
        Portable() = ["2>&1", "2>/dev/null", "2>>made_up_0", ">/dev/null 2>&1"],
        Bash() = ["&>/dev/null", "&>>made_up_0", ">&/dev/null", "|& :"],
    }
}
