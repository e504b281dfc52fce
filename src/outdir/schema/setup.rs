//! How the files were made and the target was run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The options of a format's model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Model {
    pub size: u32,
    pub profile: String,
    pub only: Vec<String>,
    pub without: Vec<String>,
    pub weights: Vec<(String, f64)>,
}

/// A grammar or a schema, with all else that its format was made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Description {
    pub main: String,
    pub start: Option<String>,
    pub vocabulary: Vec<String>,
    /// By their paths from the folder of `main`.
    pub files: BTreeMap<String, String>,
}

/// A command, with the limits that it ran under and the rules that it was judged by.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    pub command: Command,
    pub input_name: String,
    pub memory_limit: u64,
    pub sandbox: bool,
    pub allow_write: Vec<PathBuf>,
    #[serde(default)]
    pub heap_guard: HeapGuard,
    pub crash_exit: Vec<u8>,
    pub crash_output: Option<String>,
    #[serde(default)]
    pub skip_frames: Vec<String>,
    #[serde(default)]
    pub compare: Option<Command>,
    #[serde(default)]
    pub agree_on: AgreeOn,
    #[serde(default)]
    pub round_trip: bool,
    #[serde(default)]
    pub must_accept: bool,
}

/// The value of `--agree-on`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AgreeOn {
    #[default]
    Status,
    Output,
}

/// The value of `--heap-guard`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HeapGuard {
    #[default]
    Auto,
    Always,
    Off,
}

/// With its paths made absolute.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Command {
    pub program: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    /// The words that come before the program to run it under Valgrind, or none.
    #[serde(default)]
    pub valgrind: Vec<String>,
    #[serde(default)]
    pub call: Option<Call>,
}

/// The function of `--call`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    pub runtime: Runtime,
    /// Where the user's own modules are looked for.
    pub folder: String,
    pub module: String,
    pub function: String,
    pub pass: Pass,
    pub expect: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Runtime {
    Python,
    Node,
    Java,
}

/// The value of `--pass`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pass {
    Bytes,
    Text,
    Path,
    Stream,
}
