//! The shell command language of POSIX, and bash. Section numbers are those of POSIX.1-2017, XCU.
//!
//! What only bash has is under the variants named `Bash`, so a script without them is portable.
//!
//! A script can start no program, whatever its lies:
//!
//! - Each command word is the literal name of a built-in, or starts with `fn_`.
//! - Each redirection is to a descriptor, to `/dev/null` or to a literal, made-up name.
//! - Bash expands what it finds in a variable in arithmetic. So a name carries its type as a
//!   prefix, and arithmetic never meets text.
//! - A lost token or a cut can make a command of any word, as `sh` of `shift`. So faults of syntax
//!   stand only at the end, behind `set -n`, where the shell reads and does not run.
//! - Another shell may take the syntax of bash for something else, so `PATH` leads nowhere.

mod arithmetic;
mod builtins;
mod commands;
mod encode;
mod faults;
mod words;

use std::collections::BTreeSet;

use quickfuzz_generate::Generate;

use self::commands::Statement;
use self::faults::Broken;
use super::shared::{Language, forms};
use crate::Format;

pub(super) const FORMAT: Format = Format::new::<Script>("sh", "POSIX shell or bash script")
    .with_family("code")
    .with_aliases(&["bash", "shell"])
    .with_sandbox()
    .with_density(20)
    .with_depth(20);

#[derive(Generate)]
struct Script {
    #[generate(chance = 0.3)]
    interpreter: Option<Interpreter>,
    #[generate(len = 1.., weight = 40)]
    statements: Vec<Statement>,
    end: End,
}

forms! {
    Interpreter = ["#!/bin/bash", "#!/bin/sh", "#! /bin/bash -f"];
}

#[derive(Generate)]
enum End {
    #[generate(weight = 4)]
    Plain,
    Exit,
    #[generate(lie, weight = 6)]
    Broken(Box<Broken>),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    /// An integer that is read-only.
    Constant,
    Str,
    Array,
    Map,
    Function,
}

impl Kind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Int | Self::Constant => "int_",
            Self::Str => "str_",
            Self::Array => "array_",
            Self::Map => "map_",
            Self::Function => "fn_",
        }
    }
}

#[derive(Default)]
struct Shell {
    /// The scopes cannot tell, since a subshell is a function to them: no `break` leaves it.
    in_function: bool,
    in_substitution: bool,
    /// In the list of an array's assignment that is inside a command substitution. There, bash 5.2
    /// takes no heed of a backslash, and so misreads the legal `$(a=( \' ))`.
    ignores_backslash: bool,
    /// The definitions of the names that have stood in where none was visible.
    stand_ins: BTreeSet<&'static str>,
}

impl Language for Shell {
    type Kind = Kind;
}
