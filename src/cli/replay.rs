//! `quickfuzz replay`: which findings are still there.

use console::style;
use serde::Serialize;
use serde_json::json;

use super::Error;
use super::Status;
use super::args::ReplayArgs;
use super::catalogue::Catalogue;
use super::items::{Item, Items, Trial};
use crate::files;
use crate::outdir::schema::Kind;
use crate::triage::Examiner;
use crate::workers::Stop;
use crate::{terminal, text};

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
    let items = Items::find(&args.subject, catalogue)?;
    items.damaged.iter().for_each(|cause| terminal::error(cause));
    let mut results = Vec::new();
    for item in &items.list {
        let mut result = replay(item, &stop)?;
        let record = item.saved.as_ref().map(|saved| &saved.record);
        result.failing = result.kind.is_some_and(|kind| match &args.fail_on {
            Some(kinds) => kinds.contains(&kind),
            None if kind == Kind::Crash || !items.is_outdir => true,
            None => record.is_some_and(|record| record.failing),
        });
        if !json {
            terminal::print(&result.line())?;
        }
        results.push(result);
    }
    if json {
        terminal::print_json(&json!({ "findings": results, "damaged": items.damaged }))?;
    } else if items.is_outdir {
        terminal::print(&conclusion(&results))?;
    }
    Ok(match results.iter().any(|result| result.failing) {
        true => Status::FailingFinding,
        false if items.damaged.is_empty() => Status::Success,
        false => Status::CouldNotWork,
    })
}

/// A finding is gone only if each of its files passes: a fix may cover one and miss another.
fn replay(item: &Item, stop: &Stop) -> Result<Replayed, Error> {
    let examiner = &mut Examiner::new(&item.subject, None, stop.flag())?;
    let record = item.saved.as_ref().map(|saved| &saved.record);
    let mut result = Replayed {
        path: item.path.to_string_lossy().into_owned(),
        id: record.map(|record| record.id.clone()),
        verdict: Verdict::Passes,
        kind: None,
        outcome: String::new(),
        signature: None,
        failing: false,
    };
    for file in item.files() {
        match item.try_input(examiner, &files::read(&file)?)? {
            Trial::Clean(outcome) if result.outcome.is_empty() => {
                result.outcome = outcome.to_string();
            }
            Trial::Clean(_) => {}
            Trial::Finding(found) => {
                let is_same = record.is_none_or(|record| found.is_of(record));
                return Ok(Replayed {
                    verdict: if is_same { Verdict::Reproduces } else { Verdict::Differs },
                    kind: Some(found.signature.kind),
                    outcome: found.verdict.outcome.to_string(),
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
