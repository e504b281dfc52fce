//! What `replay` has found, as JSON and in words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use console::{StyledObject, style};
use serde::Serialize;

use crate::cli::Status;
use crate::cli::items::Item;
use crate::oracle::Outcome;
use crate::outdir::schema::{Kind, Listing};
use crate::text::{self, counted};
use crate::triage::Diagnosis;

/// The terminal names this many files of each signature.
const SHOWN_FILES: usize = 3;

#[derive(Default, Serialize)]
pub(super) struct Results {
    pub findings: Vec<Replayed>,
    damaged: BTreeSet<String>,
    /// A line for each reason why a target could not be run.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<Vec<Listing>>,
}

#[derive(Serialize)]
pub(super) struct Replayed {
    path: String,
    id: Option<String>,
    verdict: Verdict,
    /// What it is now.
    kind: Option<Kind>,
    outcome: String,
    signature: Option<String>,
    failing: bool,
    #[serde(skip)]
    pub is_accepted: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    /// With its signature, if it has one.
    Reproduces,
    /// Still a finding, but with another signature, as any rebuild may give it.
    Differs,
    Passes,
}

impl Results {
    /// Says whether that is news.
    pub(super) fn add_damage(&mut self, cause: &str) -> bool {
        self.damaged.insert(cause.to_owned())
    }

    /// Says whether that is news: one missing program is the error of all its findings.
    pub(super) fn add_error(&mut self, message: &str) -> bool {
        match &mut self.error {
            Some(known) if known.contains(message) => return false,
            Some(known) => known.extend(["\n", message]),
            None => self.error = Some(message.to_owned()),
        }
        true
    }

    pub(super) fn status(&self) -> Status {
        match self.findings.iter().any(|result| result.failing) {
            true => Status::FailingFinding,
            false if self.is_complete() => Status::Success,
            false => Status::CouldNotWork,
        }
    }

    /// The last line for an output folder.
    pub(super) fn conclusion(&self) -> String {
        let left = self.findings.iter().filter(|result| result.verdict != Verdict::Passes).count();
        let all = counted(self.findings.len() as u64, "finding");
        format!("Still there: {left} of {all}.{}", self.caveats())
    }

    /// The files of each signature, the most frequent of a kind first.
    pub(super) fn by_signature(&self) -> String {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for result in &self.findings {
            if let Some(signature) = result.kind.zip(result.signature.as_ref()) {
                groups.entry(signature).or_default().push(result);
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|((kind, _), files)| (*kind, Reverse(files.len())));
        let mut lines = Vec::new();
        for (_, files) in &groups {
            let count = files[0].coloured(counted(files.len() as u64, "file"));
            lines.push(format!("{count}  {}", files[0].now()));
            let shown = files.iter().take(SHOWN_FILES);
            lines.extend(shown.map(|file| format!("    {}", text::path(file.path.as_ref()))));
            if files.len() > SHOWN_FILES {
                let more = text::number((files.len() - SHOWN_FILES) as u64);
                lines.push(format!("    and {more} more, which --json lists"));
            }
        }
        lines.push(format!(
            "Findings: {} of {}, with {}.{}",
            text::number(groups.iter().map(|(_, files)| files.len() as u64).sum()),
            counted(self.findings.len() as u64, "file"),
            counted(groups.len() as u64, "signature"),
            self.caveats(),
        ));
        lines.join("\n")
    }

    fn is_complete(&self) -> bool {
        self.damaged.is_empty() && self.error.is_none()
    }

    fn caveats(&self) -> String {
        let mut caveats = String::new();
        if self.findings.iter().any(|result| result.kind.is_some() && !result.failing) {
            caveats.push_str(" Some are of a kind that fails a replay only with --fail-on.");
        }
        if !self.is_complete() {
            caveats.push_str(" Not all could be read or run: see the errors above.");
        }
        caveats
    }
}

impl Replayed {
    pub(super) fn passing(item: &Item, outcome: &Outcome) -> Self {
        Self {
            path: item.path.to_string_lossy().into_owned(),
            id: item.saved.as_ref().map(|saved| saved.record.id.clone()),
            verdict: Verdict::Passes,
            kind: None,
            outcome: outcome.to_string(),
            signature: None,
            failing: false,
            is_accepted: *outcome == Outcome::Accepted,
        }
    }

    pub(super) fn of_finding(item: &Item, found: &Diagnosis, failing: bool) -> Self {
        let is_same = item.saved.as_ref().is_none_or(|saved| found.is_of(&saved.record));
        Self {
            verdict: if is_same { Verdict::Reproduces } else { Verdict::Differs },
            kind: Some(found.signature.kind),
            signature: Some(found.signature.key.clone()),
            failing,
            ..Self::passing(item, &found.verdict.outcome)
        }
    }

    pub(super) fn line(&self) -> String {
        let word = self.coloured(match self.verdict {
            Verdict::Reproduces => "reproduces",
            Verdict::Differs => "differs   ",
            Verdict::Passes => "passes    ",
        });
        format!("{word}  {}\n            {}", text::path(self.path.as_ref()), self.now())
    }

    fn now(&self) -> String {
        let now =
            self.kind.zip(self.signature.as_ref()).map(|(kind, key)| format!("{kind}: {key}"));
        text::safe(now.as_ref().unwrap_or(&self.outcome))
    }

    fn coloured<T>(&self, text: T) -> StyledObject<T> {
        match self.kind {
            None => style(text).green(),
            Some(_) if self.failing => style(text).red().bold(),
            Some(_) => style(text).yellow(),
        }
    }
}
