//! Reads an output folder. It needs no lock, since all that is there is whole.

use std::cmp::Reverse;
use std::path::Path;

use super::schema::{Campaign, Kind};
use super::{CAMPAIGN, Refusal, Saved, TARGETS};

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
