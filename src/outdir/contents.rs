//! Reads an output folder. It needs no lock, since all that is there is whole.

use std::cmp::Reverse;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{CAMPAIGN, Refusal, Saved, TARGETS};
use crate::triage::Kind;

/// All that an output folder holds.
#[derive(Default)]
pub(crate) struct Contents {
    pub campaign: Campaign,
    /// In a folder of several targets, the name and the latest campaign of each.
    pub targets: Vec<(String, Campaign)>,
    /// Those of its targets too. Crashes first, then those that are not fixed, the new, the frequent.
    pub findings: Vec<Saved>,
    /// Why each of the other findings cannot be read.
    pub damaged: Vec<String>,
}

/// What reports and merges need of `campaign.json`, which describes the latest campaign.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Campaign {
    pub id: String,
    pub started_at: String,
    pub options: Options,
    pub totals: Totals,
    pub timeline: Vec<Moment>,
    /// The campaigns that were merged into this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    pub format: String,
    pub command: String,
    pub folder: String,
    pub shard: Option<String>,
    #[serde(flatten)]
    pub others: Map<String, Value>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    pub seed: u64,
    pub engine: Option<String>,
    pub runs: u64,
    pub accepted: u64,
    pub elapsed_seconds: f64,
    pub stopped_by: Option<String>,
    pub error: Option<String>,
    pub warnings: Vec<String>,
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

impl Contents {
    pub(crate) fn is_in(root: &Path) -> bool {
        root.join(CAMPAIGN).is_file()
    }

    pub(crate) fn read(root: &Path) -> Result<Self, Refusal> {
        if !Self::is_in(root) {
            return Err(Refusal::NotAnOutdir(root.to_owned()));
        }
        let campaign = super::read_json(&root.join(CAMPAIGN))?;
        let mut contents = Self { campaign, ..Self::default() };
        contents.read_findings(root, None)?;
        for folder in super::list(&root.join(TARGETS))?.iter().filter(|it| Self::is_in(it)) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match super::read_json(&folder.join(CAMPAIGN)) {
                Ok(campaign) => contents.targets.push((name.clone(), campaign)),
                Err(refusal) => contents.damaged.push(refusal.to_string()),
            }
            contents.read_findings(folder, Some(&name))?;
        }
        contents.findings.sort_by_key(|Saved { record, .. }| {
            let standing = &record.standing;
            (record.kind, standing.fixed_at.is_some(), !standing.new, Reverse(record.count))
        });
        Ok(contents)
    }

    fn read_findings(&mut self, root: &Path, target: Option<&str>) -> Result<(), Refusal> {
        for kind in Kind::ALL {
            for folder in super::list(&root.join(kind.plural()))?.iter().filter(|it| it.is_dir()) {
                match Saved::load(folder) {
                    Ok(saved) => {
                        self.findings.push(Saved { target: target.map(Into::into), ..saved })
                    }
                    Err(refusal) => self.damaged.push(refusal.to_string()),
                }
            }
        }
        Ok(())
    }
}

impl Campaign {
    /// The most edges that it had reached, if it could tell.
    pub(crate) fn edges(&self) -> Option<u64> {
        self.timeline.iter().filter_map(|moment| moment.edges).max()
    }
}
