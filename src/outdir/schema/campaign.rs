//! `campaign.json`, which describes a folder's latest campaign or merge.

use serde::{Deserialize, Serialize};

use super::{Coverage, Kind, Model, Rejections, Target, Versions};

/// A campaign writes its whole summary as `T`. That holds [`Totals`], which is what is read back.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Campaign<T = Totals> {
    /// Random. A merge has none.
    pub id: String,
    pub versions: Versions,
    /// RFC 3339.
    pub started_at: String,
    pub options: Options,
    pub totals: T,
    pub timeline: Vec<Moment>,
    /// The campaigns that were merged into this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    /// Several are separated by commas.
    pub format: String,
    /// The command as the user gave it, and the folder that they gave it in.
    pub command: String,
    pub folder: String,
    pub shard: Option<String>,
    pub duration_seconds: Option<f64>,
    /// Only a campaign file has these names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<String>>,
    /// Only one target's campaign has these.
    #[serde(flatten)]
    pub run: Option<RunOptions>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RunOptions {
    #[serde(flatten)]
    pub model: Model,
    pub actions: Vec<String>,
    /// With the lines that `auto` has come to, in its place.
    #[serde(default)]
    pub vary: Vec<String>,
    pub seed: u64,
    pub target: Target,
    pub engine: Option<String>,
    pub jobs: usize,
    pub blind: bool,
    #[serde(default)]
    pub guided: bool,
    pub tries: Option<u64>,
    pub timeout_seconds: Option<f64>,
    pub shrink_seconds: Option<f64>,
    pub keep_going: bool,
    pub fail_on: Vec<Kind>,
    pub fail_on_new: bool,
    pub allow_same_error: bool,
}

/// What every kind of campaign comes to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    pub seed: u64,
    /// `None` for several targets.
    pub engine: Option<String>,
    /// Cases that the target was run on. Runs made only to check a result are left out.
    pub runs: u64,
    /// Those that ended with exit status 0.
    pub accepted: u64,
    pub elapsed_seconds: f64,
    /// `None` while the campaign lasts.
    pub stopped_by: Option<StopReason>,
    /// Why the exit status is 2.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    /// `None` if there is none, and for several targets or a merge.
    pub coverage: Option<Coverage>,
    /// `None` if no file was sampled, and for several targets or a merge.
    pub rejections: Option<Rejections>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StopReason {
    Tries,
    Duration,
    Finding,
    Signal,
    Error,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Part {
    pub id: String,
    pub shard: Option<String>,
    pub totals: Totals,
}

/// How far a campaign had come at some time.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub seconds: f64,
    pub runs: u64,
    pub findings: u64,
    /// `None` without coverage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edges: Option<u64>,
}

impl Campaign {
    /// The most edges that it had reached, if it could tell.
    pub(crate) fn edges(&self) -> Option<u64> {
        self.timeline.iter().filter_map(|moment| moment.edges).max()
    }
}

impl<T> Campaign<T> {
    /// The same campaign, further on.
    pub(crate) fn with<U>(&self, totals: U, timeline: Vec<Moment>) -> Campaign<U> {
        Campaign {
            id: self.id.clone(),
            versions: self.versions.clone(),
            started_at: self.started_at.clone(),
            options: self.options.clone(),
            totals,
            timeline,
            parts: self.parts.clone(),
        }
    }
}
