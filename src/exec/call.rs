//! The function of `--call`, and the drivers that call it: `drivers/`, which the executable embeds.

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::text::{self, pattern};

/// The exit status of a driver whose function has raised an expected exception.
pub(crate) const REJECTED: u8 = 65;
/// That of one which cannot load its function.
pub(crate) const UNLOADABLE: u8 = 127;

/// A driver's first line on any other exception. The runtime's own report follows it.
pub(crate) const HEADING: &str =
    r"==quickfuzz== (?:uncaught exception: (?<exception>[!-~]+)|(?<exhausted>out of memory): )";

/// What a fresh process may take beyond the time limit, which is that of the call alone.
pub(super) const START_TIME: Duration = Duration::from_secs(1);

/// How many blocks a driver tells apart.
pub(super) const EDGES: usize = 1 << 18;

/// A function, in the module or class that has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Call {
    pub runtime: Runtime,
    /// Where the user's own modules are looked for.
    pub folder: String,
    /// A name, or the absolute path of a file.
    pub module: String,
    pub function: String,
    pub pass: Pass,
    /// The exceptions that mean "rejected".
    pub expected: Vec<String>,
    /// The words that make the runtime start a driver, once that has been written out.
    #[serde(skip)]
    pub driver: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Runtime {
    Python,
    Node,
    Java,
}

/// How a function gets its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub(crate) enum Pass {
    /// As bytes, a Buffer or a byte[]
    #[default]
    Bytes,
    /// As a string, decoded from UTF-8
    Text,
    /// As the path of a file
    Path,
    /// As a binary file object, a Readable or an InputStream
    Stream,
}

/// A file of a driver.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! source {
    ($language:literal, $name:literal) => {
        Source { name: $name, text: include_str!(concat!("../../drivers/", $language, "/", $name)) }
    };
}

impl Call {
    /// The words that follow the runtime's own.
    pub(super) fn words(&self, input: &str) -> Vec<String> {
        let (pass, expected) = (self.pass.to_string(), self.expected.join(","));
        let own = [&self.folder, &self.module, &self.function, &pass, &expected, input];
        self.driver.iter().cloned().chain(own.map(str::to_owned)).collect()
    }
}

impl Runtime {
    pub(super) fn has_jit(self) -> bool {
        matches!(self, Self::Node | Self::Java)
    }

    /// The one that a program of this name is.
    pub(crate) fn named(program: &str) -> Option<Self> {
        match text::file_name(program) {
            "node" | "nodejs" => Some(Self::Node),
            "java" => Some(Self::Java),
            name => {
                pattern!(r"^(?:python|pypy)[0-9.]*[dt]?$").is_match(name).then_some(Self::Python)
            }
        }
    }

    /// The driver that makes one call, which needs no other file.
    pub(crate) fn driver(self) -> Source {
        match self {
            Self::Python => source!("python", "quickfuzz_call.py"),
            Self::Node => source!("node", "call.cjs"),
            Self::Java => source!("java", "QuickfuzzCall.java"),
        }
    }

    /// The driver that makes call after call.
    pub(super) fn server(self) -> Source {
        match self {
            Self::Python => source!("python", "quickfuzz_serve.py"),
            Self::Node => source!("node", "serve.cjs"),
            Self::Java => source!("java", "QuickfuzzServe.java"),
        }
    }

    /// Both drivers, and the files that they need.
    pub(super) fn sources(self) -> impl Iterator<Item = Source> {
        let probes: &[Source] = match self {
            Self::Python => &[source!("python", "quickfuzz_probes.py")],
            Self::Node => &[source!("node", "probes.cjs")],
            Self::Java => &[
                source!("java", "QuickfuzzProbes.java"),
                source!("java", "QuickfuzzRewriter.java"),
                source!("java", "QuickfuzzMethod.java"),
            ],
        };
        [self.driver(), self.server()].into_iter().chain(probes.iter().copied())
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Bytes => "bytes",
            Self::Text => "text",
            Self::Path => "path",
            Self::Stream => "stream",
        })
    }
}
