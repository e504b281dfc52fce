//! Lua 5.4. Section numbers are those of its reference manual.
//!
//! Of `os`, `io` and `package`, a program uses only what changes nothing outside itself, and it
//! never holds those tables as values. It loads only chunks that this model has written.

mod encode;
mod faults;
mod literals;
mod scalars;
mod statements;
mod strings;
mod values;

use quickfuzz_generate::Generate;

use self::faults::{Lexeme, Opening};
use self::statements::Statement;
use super::shared::{Language, Unfinished, forms};
use crate::Format;
use crate::parts::Ending;

pub(super) const FORMAT: Format = Format::new::<Program>("lua", "Lua 5.4 program")
    .with_family("code")
    .with_sandbox()
    .with_density(20)
    .with_depth(18);

#[derive(Generate)]
struct Program {
    #[generate(chance = 0.1)]
    first_line: Option<FirstLine>,
    #[generate(len = 1.., weight = 40)]
    statements: Vec<Statement>,
    #[generate(chance = 0.1)]
    last_line: Option<LastLine>,
    #[generate(lie, weight = 1.5)]
    unfinished: Option<Unfinished<Lexeme, Opening>>,
    ending: Ending,
}

forms! {
    FirstLine = ["#!/usr/bin/lua\n", "\u{feff}", "\u{feff}# a comment\n", "\r\n\n\r\x0b\x0c"];
    LastLine = [
        "return", "return 1, 2;", "return ...", "os.exit(0)", "os.exit(true, true)",
        "-- no newline",
    ];
}

/// The types that the model tells apart (§2.1).
#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    /// An integer or a float.
    Number,
    Str,
    Bool,
    /// A sequence of integers.
    List,
    Table,
    /// A table with a metamethod for each operator.
    Object,
    Function,
    Thread,
    File,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Variable(Type),
    Constant(Type),
    Label,
}

struct Lua {
    /// The innermost function takes `...`.
    is_variadic: bool,
    /// The chunks that are open as long strings, each of which needs a bracket of its own.
    quoted_chunks: usize,
}

impl Language for Lua {
    type Kind = Kind;
}
