//! How much of its target's code a campaign has reached.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Coverage {
    pub source: CoverageSource,
    /// Or blocks, if that is the source.
    pub edges: u64,
    pub guided: bool,
    /// The inputs that are kept.
    pub corpus: u64,
    /// Empty unless the source is blocks. The one with the most reached comes first.
    pub modules: Vec<Module>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CoverageSource {
    #[default]
    Afl,
    Blocks,
    /// Those of a libFuzzer harness.
    Counters,
    /// The probes that a driver of `--call` adds.
    Runtime,
}

/// The program, or one of its libraries.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Module {
    pub path: String,
    pub blocks: u64,
    pub reached: u64,
    /// The largest that have symbols. Empty until the campaign has ended.
    pub unreached_functions: Vec<Function>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Function {
    pub name: String,
    pub bytes: u64,
}

impl CoverageSource {
    /// The word for one of the things that it counts.
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Afl | Self::Counters => "edge",
            Self::Blocks | Self::Runtime => "block",
        }
    }
}
