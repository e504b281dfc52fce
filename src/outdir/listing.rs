//! A finding as summaries and reports list it.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::{Saved, Shrinking, Standing};
use crate::cases::Action;
use crate::stack::Frame;
use crate::target::{Engine, Signal};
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
    /// Its target's name, in a campaign of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// Whether it gives exit status 1.
    pub failing: bool,
    #[serde(flatten)]
    pub standing: Standing,
    pub engine: Engine,
    /// Whether it has happened only under that engine, and never in a fresh process.
    pub engine_only: bool,
    pub repeats: Repeats,
    pub case: Option<u64>,
    pub sample: Option<String>,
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
        let is_open = !record.standing.ignored && record.standing.fixed_at.is_none();
        Self {
            kind: record.kind,
            signal: record.signal,
            count: record.count,
            path: saved.folder.clone(),
            id: record.id,
            outcome: record.outcome,
            signature: record.signature,
            target: saved.target.clone(),
            failing: record.failing && is_open,
            standing: record.standing,
            engine: record.engine,
            engine_only: record.engine != Engine::Spawn && record.repeats.is_never(),
            repeats: record.repeats,
            case: record.case,
            sample: record.sample,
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
