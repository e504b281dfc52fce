//! Reads an output folder. It needs no lock, since all that is there is whole.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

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
    /// The other findings and targets, by their paths from the root, and why each cannot be read.
    pub unreadable: Vec<(PathBuf, String)>,
    /// A message for each of those, and for each damaged file of a finding.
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
        contents.read_findings(root, root, None)?;
        for folder in super::list(&root.join(TARGETS))?.iter().filter(|it| is_target(it)) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            match super::read_json(&folder.join(CAMPAIGN)) {
                Ok(campaign) => contents.targets.push((name.clone(), campaign)),
                Err(refusal) => contents.note_unreadable(root, folder, &refusal),
            }
            contents.read_findings(root, folder, Some(&name))?;
        }
        contents.findings.sort_by_key(|Saved { record, .. }| {
            let standing = &record.standing;
            (record.kind, standing.fixed_at.is_some(), !standing.new, Reverse(record.count))
        });
        Ok(contents)
    }

    fn read_findings(
        &mut self,
        root: &Path,
        outdir: &Path,
        target: Option<&str>,
    ) -> Result<(), Refusal> {
        for kind in Kind::ALL {
            // A link that leads nowhere was a finding. A file, such as `.gitkeep`, was not.
            for folder in
                super::list(&outdir.join(kind.plural()))?.iter().filter(|it| !it.is_file())
            {
                match Saved::load(folder) {
                    Ok(saved) => {
                        self.damaged.extend(saved.damage.iter().map(ToString::to_string));
                        self.findings.push(Saved { target: target.map(Into::into), ..saved })
                    }
                    Err(refusal) => self.note_unreadable(root, folder, &refusal),
                }
            }
        }
        Ok(())
    }

    fn note_unreadable(&mut self, root: &Path, folder: &Path, refusal: &Refusal) {
        let place = folder.strip_prefix(root).unwrap_or(folder);
        self.unreadable.push((place.to_owned(), refusal.to_string()));
        self.damaged.push(refusal.to_string());
    }
}

/// The findings of a target count even if its `campaign.json` is lost.
fn is_target(folder: &Path) -> bool {
    Contents::is_in(folder) || Kind::ALL.iter().any(|kind| folder.join(kind.plural()).is_dir())
}
