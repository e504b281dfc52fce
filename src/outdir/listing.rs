//! A finding as summaries and reports list it.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::{Saved, Shrinking};
use crate::cases::Action;
use crate::stack::Frame;
use crate::target::Signal;
use crate::triage::{Kind, Repeats};

/// A finding as `--json` lists it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub signal: Option<Signal>,
    pub count: u64,
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub id: String,
    pub outcome: String,
    pub signature: String,
    /// Whether `--fail-on` lists its kind.
    pub failing: bool,
    pub repeats: Repeats,
    pub case: u64,
    pub action: Action,
    #[serde(serialize_with = "lossy")]
    pub input: PathBuf,
    pub input_bytes: u64,
    pub minimized: Option<String>,
    pub shrinking: Option<Shrinking>,
    pub message: String,
    pub stack: Vec<Frame>,
}

impl From<&Saved> for Finding {
    fn from(saved: &Saved) -> Self {
        let record = saved.record.clone();
        Self {
            kind: record.kind,
            signal: record.signal,
            count: record.count,
            path: saved.folder.clone(),
            id: record.id,
            outcome: record.outcome,
            signature: record.signature,
            failing: record.failing,
            repeats: record.repeats,
            case: record.case,
            action: record.action,
            input: saved.file("input"),
            input_bytes: record.input_bytes,
            minimized: saved.minimized().map(|path| path.to_string_lossy().into_owned()),
            shrinking: record.shrinking,
            message: record.message,
            stack: record.stack,
        }
    }
}

/// JSON cannot hold a name that is not UTF-8, which is no reason to lose the whole summary.
fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
