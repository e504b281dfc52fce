//! The heap guard, `preload/guard/`, and whether it can serve a program.

#[allow(dead_code, reason = "the libraries use the rest")]
#[path = "../../preload/guard/protocol.rs"]
pub(crate) mod protocol;

use std::fs::File;
use std::process::{self, Stdio};
use std::sync::LazyLock;

use clap::ValueEnum;
use object::read::ReadCache;
use object::{Object, ObjectSection, ObjectSymbol};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::{Command, method};
use crate::text;

/// Empty on a platform that it does not support.
pub(crate) static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/guard.so"));

/// What the guard's report is called in the scratch folder.
pub(crate) const REPORT_NAME: &str = "quickfuzz-heap-report";

/// Which runs have the heap guard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub(crate) enum HeapGuard {
    /// A share of the cases, samples, and each input that reaches new code
    #[default]
    Auto,
    /// Every run
    Always,
    /// None
    Off,
}

/// Why a program cannot be guarded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("it runs under Valgrind, which checks its heap already")]
    Valgrind,
    #[error("it is built with a sanitizer, which has an allocator of its own")]
    Sanitizer,
    #[error("it has an allocator of its own, in {0:?}")]
    Allocator(String),
    #[error("{0}")]
    Unloadable(String),
}

impl Obstacle {
    /// What shows without running the command. The programs that a script starts do not: there the
    /// library itself stays off if it meets another allocator.
    pub(super) fn of(command: &Command) -> Option<Self> {
        let words = || command.valgrind.iter().chain([&command.program]).chain(&command.args);
        if words().flat_map(|it| it.split(' ')).any(|it| text::file_name(it) == "valgrind") {
            Some(Self::Valgrind)
        } else if LIBRARY.is_empty() {
            Some(Self::Unloadable("the guard needs x86-64 and glibc".to_owned()))
        } else if let Some(cause) = method::preload_obstacle(command) {
            Some(Self::Unloadable(cause.to_owned()))
        } else {
            let libraries = libraries(command).unwrap_or_default();
            let first =
                libraries.iter().take_while(|it| !text::file_name(it).starts_with("libc.so"));
            [&command.program].into_iter().chain(first).find_map(|file| Self::in_file(file))
        }
    }

    /// Whether something else then finds what the guard would.
    pub(crate) fn checks_heap(&self) -> bool {
        matches!(self, Self::Valgrind | Self::Sanitizer)
    }

    fn in_file(path: &str) -> Option<Self> {
        let file = ReadCache::new(File::open(path).ok()?);
        let elf = object::File::parse(&file).ok()?;
        let defines = |names: &[&str]| {
            let mut defined = elf.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
            defined.any(|symbol| symbol.name().is_ok_and(|name| names.contains(&name)))
        };
        defines(&["malloc"]).then(|| match defines(&["__sanitizer_get_allocated_size"]) {
            true => Self::Sanitizer,
            false => Self::Allocator(text::file_name(path).to_owned()),
        })
    }
}

/// The libraries that the program starts with, in the order in which they are searched for a symbol.
/// Its loader lists them, and runs none of their code.
fn libraries(command: &Command) -> Option<Vec<String>> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\t(?:.* => )?(/.*) \(0x[0-9a-f]+\)$").expect("the pattern is valid")
    });
    let file = ReadCache::new(File::open(command.program()).ok()?);
    let name = object::File::parse(&file).ok()?.section_by_name(".interp")?.data().ok()?;
    let mut loader = process::Command::new(str::from_utf8(name).ok()?.trim_end_matches('\0'));
    // `$ORIGIN` in a search path stands for the folder of the real file.
    loader.arg("--list").arg(command.program().canonicalize().ok()?).envs(&command.env);
    let listing = loader.stdin(Stdio::null()).output().ok()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    Some(LINE.captures_iter(&listing).map(|line| line[1].to_owned()).collect())
}
