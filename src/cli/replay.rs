//! `quickfuzz replay`: which findings are still there.

use console::style;
use serde::Serialize;
use serde_json::json;

use super::Status;
use super::args::ReplayArgs;
use super::catalogue::Catalogue;
use super::subject::{Subject, Subjects, Trial};
use crate::cases;
use crate::error::Error;
use crate::report::{terminal, text};
use crate::triage::{Examiner, Kind};
use crate::workers::Stop;

#[derive(Serialize)]
struct Replayed {
    path: String,
    id: Option<String>,
    verdict: Verdict,
    /// What it is now.
    kind: Option<Kind>,
    outcome: String,
    signature: Option<String>,
    failing: bool,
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

pub(super) fn run(args: &ReplayArgs, catalogue: &Catalogue, json: bool) -> Result<Status, Error> {
    let stop = Stop::on_signals()?;
    let subjects = Subjects::find(&args.subject, catalogue)?;
    subjects.damaged.iter().for_each(|cause| terminal::error(cause));
    let mut results = Vec::new();
    for subject in &subjects.list {
        let mut result = replay(subject, &stop)?;
        let record = subject.saved.as_ref().map(|saved| &saved.record);
        result.failing = result.kind.is_some_and(|kind| match &args.fail_on {
            Some(kinds) => kinds.contains(&kind),
            None if kind == Kind::Crash || !subjects.is_outdir => true,
            None => record.is_some_and(|record| record.failing),
        });
        if !json {
            terminal::print(&result.line())?;
        }
        results.push(result);
    }
    if json {
        terminal::print_json(&json!({ "findings": results, "damaged": subjects.damaged }))?;
    } else if subjects.is_outdir {
        terminal::print(&conclusion(&results))?;
    }
    Ok(match results.iter().any(|result| result.failing) {
        true => Status::FailingFinding,
        false if subjects.damaged.is_empty() => Status::Success,
        false => Status::CouldNotWork,
    })
}

/// A finding is gone only if each of its files passes: a fix may cover one and miss another.
fn replay(subject: &Subject, stop: &Stop) -> Result<Replayed, Error> {
    let examiner = &mut Examiner::new(&subject.target, stop.flag())?;
    let record = subject.saved.as_ref().map(|saved| &saved.record);
    let mut result = Replayed {
        path: subject.path.to_string_lossy().into_owned(),
        id: record.map(|record| record.id.clone()),
        verdict: Verdict::Passes,
        kind: None,
        outcome: String::new(),
        signature: None,
        failing: false,
    };
    for file in subject.files() {
        match subject.try_input(examiner, &cases::read(&file)?)? {
            Trial::Clean(outcome) if result.outcome.is_empty() => {
                result.outcome = outcome.to_string();
            }
            Trial::Clean(_) => {}
            Trial::Finding(found) => {
                let is_same = record.is_none_or(|record| record.has(&found.signature));
                return Ok(Replayed {
                    verdict: if is_same { Verdict::Reproduces } else { Verdict::Differs },
                    kind: Some(found.signature.kind),
                    outcome: found.run.outcome.to_string(),
                    signature: Some(found.signature.key),
                    ..result
                });
            }
        }
    }
    Ok(result)
}

impl Replayed {
    fn line(&self) -> String {
        let word = match self.verdict {
            Verdict::Reproduces => "reproduces",
            Verdict::Differs => "differs   ",
            Verdict::Passes => "passes    ",
        };
        let word = match self.kind {
            None => style(word).green(),
            Some(_) if self.failing => style(word).red().bold(),
            Some(_) => style(word).yellow(),
        };
        let now =
            self.kind.zip(self.signature.as_ref()).map(|(kind, key)| format!("{kind}: {key}"));
        let now = text::safe(now.as_ref().unwrap_or(&self.outcome));
        format!("{word}  {}\n            {now}", text::path(self.path.as_ref()))
    }
}

fn conclusion(results: &[Replayed]) -> String {
    let left = results.iter().filter(|result| result.verdict != Verdict::Passes).count();
    let all = text::counted(results.len() as u64, "finding");
    let mut conclusion = format!("Still there: {left} of {all}.");
    if results.iter().any(|result| result.kind.is_some() && !result.failing) {
        conclusion.push_str(" Some are of a kind that fails a replay only with --fail-on.");
    }
    conclusion
}
