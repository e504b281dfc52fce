//! `quickfuzz shrink`: a smaller input for a finding, or for any file that the target fails on.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use serde::Serialize;
use serde_json::json;

use super::args::ShrinkArgs;
use super::catalogue::Catalogue;
use super::items::{Item, Items, Source, Trial};
use super::{Error, UsageError};
use crate::input::Stimulus;
use crate::outdir::{Contents, Outdir, Saved};
use crate::progress::Progress;
use crate::triage::{Diagnosis, Examiner, OptionShrinker, Shrinker, Shrunk, record};
use crate::workers::{self, Stop, lock};
use crate::{exec, files, report, terminal, text};

struct Job<'a> {
    args: &'a ShrinkArgs,
    stop: &'a Stop,
}

#[derive(Serialize)]
struct Done {
    path: String,
    signature: String,
    input_bytes: u64,
    minimized: String,
    bytes: u64,
    runs: u64,
    complete: bool,
    options: Vec<String>,
}

pub(super) fn run(args: &ShrinkArgs, catalogue: &Catalogue, json: bool) -> Result<(), Error> {
    let (stop, progress) = (&Stop::on_signals()?, &Progress::new());
    let mut items = Items::find(&args.subject, None, catalogue)?;
    let (is_outdir, has_command) = (items.source == Source::Outdir, items.command.is_some());
    if items.source == Source::Pile {
        return Err(UsageError::ShrinkOfPile.into());
    } else if is_outdir && (has_command || args.output.is_some()) {
        return Err(UsageError::OneFindingOnly.into());
    } else if let Some(error) = items.errors.pop() {
        return Err(error);
    }
    items.damaged.iter().for_each(|cause| progress.warn(cause.clone()));
    let damage = items.list.iter().filter_map(Item::finding).flat_map(|saved| &saved.damage);
    damage.for_each(|damage| progress.warn(damage.to_string()));
    let (job, results) = (Job { args, stop }, Mutex::new(Vec::new()));
    let work = || {
        for item in items.list.iter().take_while(|_| !stop.is_raised()) {
            match job.shrink(item, has_command) {
                Ok(done) => lock(&results).push(done),
                Err(Error::Damage(_)) if is_outdir => {}
                Err(gone @ (Error::NothingToShrink { .. } | Error::OtherSignature { .. }))
                    if is_outdir =>
                {
                    progress.warn(gone.to_string())
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    };
    workers::run(NonZeroUsize::MIN, stop, work, || {
        let (done, all) = (lock(&results).len(), items.list.len());
        progress.show(&format!(
            "Shrinking {} of {all}; Ctrl-C keeps the best so far",
            all.min(done + 1)
        ));
        Ok(())
    })?;
    let results = lock(&results);
    if json {
        return Ok(terminal::print_json(
            &json!({ "shrunk": *results, "warnings": progress.warnings() }),
        )?);
    }
    Ok(results.iter().try_for_each(|done| progress.suspend(|| terminal::print(&done.line())))?)
}

impl Job<'_> {
    /// With another command the signature is another, so the result is not the finding's.
    fn shrink(&self, item: &Item, has_command: bool) -> Result<Done, Error> {
        let examiner = &mut Examiner::new(&item.subject, None, self.stop.flag())?;
        let own = item.finding().filter(|_| !has_command && self.args.output.is_none());
        let outdir = own.map(|saved| Outdir::around(&saved.folder)).transpose()?;
        let (source, input, goal) = starting_point(item, examiner, own)?;

        let timeout = goal.shrinking_limit(&lock(&item.timing));
        let deadline = Instant::now() + self.args.duration;
        let mut conditions = item.conditions_of(&source);
        // A result that is written apart keeps all the options, since nothing would record fewer.
        if let Some((saved, outdir)) = own.zip(outdir.as_ref())
            && let Some(fewer) =
                (OptionShrinker { saved, goal: &goal, timeout, deadline }).run(examiner)?
        {
            outdir.set_options(&mut Saved::load(&saved.folder)?, fewer.clone())?;
            conditions.options = fewer;
        }

        let model = item.finding().and_then(|saved| {
            let options = record::settings(&saved.record.model)?.to_options();
            item.format?.model(&options).ok()
        });
        let tape =
            item.finding().zip(model.as_ref()).and_then(|(it, model)| record::tape(it, model));
        let shrinker = Shrinker {
            input: &input,
            conditions: &conditions,
            goal: &goal,
            model: model.as_ref(),
            tape: tape.as_ref(),
            cuts_bytes: self.args.bytes,
            is_reliable: item.saved.as_ref().is_none_or(|it| !it.record.repeats.is_flaky()),
            timeout,
            budget: deadline.saturating_duration_since(Instant::now()),
        };
        let (shrunk, result) = shrinker.run(examiner);
        let minimized = match own.zip(outdir) {
            Some((saved, outdir)) => {
                // A campaign may have counted on, up to the moment at which we got the lock.
                let saved = &mut Saved::load(&saved.folder)?;
                outdir.set_minimized(saved, record::minimized(&shrunk, model.as_ref()))?;
                if Contents::is_in(outdir.root()) {
                    report::html::refresh(&outdir)?;
                }
                saved.file("minimized")
            }
            None => self.write_apart(&source, &shrunk)?,
        };
        result.or_else(|error| matches!(error, exec::Error::Stopped).then_some(()).ok_or(error))?;
        Ok(Done {
            path: item.path.to_string_lossy().into_owned(),
            signature: goal.signature.key,
            input_bytes: input.len() as u64,
            minimized: minimized.to_string_lossy().into_owned(),
            bytes: shrunk.bytes.len() as u64,
            runs: shrunk.runs,
            complete: shrunk.is_complete,
            options: conditions.options,
        })
    }

    fn write_apart(&self, source: &Path, shrunk: &Shrunk) -> Result<PathBuf, Error> {
        let path = self.args.output.clone().unwrap_or_else(|| {
            let mut extension = std::ffi::OsString::from("min");
            extension.extend(source.extension().into_iter().flat_map(|old| [".".as_ref(), old]));
            source.with_extension(extension)
        });
        fs::write(&path, &shrunk.bytes).map_err(files::writing(&path))?;
        Ok(path)
    }
}

/// The smallest of an item's files that fails as it should, and how it does.
fn starting_point(
    item: &Item,
    examiner: &mut Examiner<'_>,
    own: Option<&Saved>,
) -> Result<(PathBuf, Vec<u8>, Diagnosis), Error> {
    let mut try_file = |path: PathBuf| {
        let input = item.read(&path)?;
        match item.try_input(examiner, Stimulus::new(&input, &item.conditions_of(&path)))? {
            Trial::Clean(verdict) => Err(Error::NothingToShrink { path, outcome: verdict.outcome }),
            Trial::Finding(found)
                if own.is_some_and(|saved| !found.can_stand_for(&saved.record)) =>
            {
                Err(Error::OtherSignature { path, signature: found.signature.key })
            }
            Trial::Finding(found) => Ok((path, input, *found)),
        }
    };
    let resumed = own.and_then(Saved::minimized).and_then(|path| try_file(path).ok());
    let first = item.finding().map_or_else(|| item.path.clone(), |saved| saved.file("input"));
    resumed.map_or_else(|| try_file(first), Ok)
}

impl Done {
    fn line(&self) -> String {
        let options = match &self.options[..] {
            [] => String::new(),
            options => format!("\n  with {}", text::words(options)),
        };
        format!(
            "{}{options}\n  from {} to {} in {}{}: {}",
            text::safe(&self.signature),
            text::number(self.input_bytes),
            text::counted(self.bytes, "byte"),
            text::counted(self.runs, "run"),
            if self.complete { "" } else { ", and cut short" },
            text::path(self.minimized.as_ref()),
        )
    }
}
