//! Reads an output folder. It needs no lock, since all that is there is whole.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CAMPAIGN, Refusal, Saved};
use crate::triage::Kind;

/// All that an output folder holds.
pub(crate) struct Contents {
    pub campaign: Campaign,
    /// Crashes first, and then the most frequent.
    pub findings: Vec<Saved>,
    /// Why each of the other findings cannot be read.
    pub damaged: Vec<String>,
}

/// What reports need of `campaign.json`, which describes the latest campaign.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Campaign {
    pub started_at: String,
    pub options: Options,
    pub totals: Totals,
    pub timeline: Vec<Moment>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    pub format: String,
    pub command: String,
    pub folder: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    pub seed: u64,
    pub runs: u64,
    pub accepted: u64,
    pub elapsed_seconds: f64,
    pub stopped_by: Option<String>,
    pub error: Option<String>,
    pub warnings: Vec<String>,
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

impl Contents {
    pub(crate) fn is_in(root: &Path) -> bool {
        root.join(CAMPAIGN).is_file()
    }

    pub(crate) fn read(root: &Path) -> Result<Self, Refusal> {
        if !Self::is_in(root) {
            return Err(Refusal::NotAnOutdir(root.to_owned()));
        }
        let campaign = super::read_json(&root.join(CAMPAIGN))?;
        let mut contents = Self { campaign, findings: Vec::new(), damaged: Vec::new() };
        for kind in Kind::ALL {
            for folder in subfolders(&root.join(kind.plural()))? {
                match Saved::load(&folder) {
                    Ok(saved) => contents.findings.push(saved),
                    Err(refusal) => contents.damaged.push(refusal.to_string()),
                }
            }
        }
        contents.findings.sort_by_key(|saved| (saved.record.kind, Reverse(saved.record.count)));
        Ok(contents)
    }
}

/// In the order of their names.
fn subfolders(group: &Path) -> Result<Vec<PathBuf>, Refusal> {
    if !group.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(group).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| Refusal::Unreadable(group.to_owned(), error))?;
    paths.retain(|path| path.is_dir());
    paths.sort();
    Ok(paths)
}
