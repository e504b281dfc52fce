//! A finding as summaries and reports list it.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::{Frame, Kind, Repeats, Shrinking, Standing};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Listing {
    pub kind: Kind,
    pub signal: Option<String>,
    pub count: u64,
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub id: String,
    pub outcome: String,
    pub signature: String,
    /// Whether it shows only under the heap guard.
    pub guarded: bool,
    /// Its target's name, in a campaign of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Whether it gives exit status 1.
    pub failing: bool,
    #[serde(flatten)]
    pub standing: Standing,
    pub engine: String,
    /// Whether it has happened only under that engine, and never in a fresh process.
    pub engine_only: bool,
    pub repeats: Repeats,
    pub case: Option<u64>,
    pub sample: Option<String>,
    pub action: String,
    pub options: Vec<String>,
    #[serde(serialize_with = "lossy")]
    pub input: PathBuf,
    pub input_bytes: u64,
    pub minimized: Option<String>,
    pub shrinking: Option<Shrinking>,
    pub message: String,
    pub stack: Vec<Frame>,
    /// The same for the findings of one kind that fail at one place. `None` if that is not known.
    pub group: Option<String>,
    /// A message for each of its files that is not as it was saved.
    pub damage: Vec<String>,
}

/// JSON cannot hold a name that is not UTF-8, which is no reason to lose the whole summary.
fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
