//! `quickfuzz shrink`: a smaller input for a finding, or for any file that the target fails on.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use serde_json::json;

use super::UsageError;
use super::args::ShrinkArgs;
use super::catalogue::Catalogue;
use super::subject::{Subject, Subjects, Trial};
use crate::cases;
use crate::error::Error;
use crate::outdir::{Contents, Outdir, Saved};
use crate::report::{self, Live, terminal, text};
use crate::target;
use crate::triage::{Diagnosis, Examiner, Origin, Shrinker, Shrunk};
use crate::workers::{self, Stop, lock};

struct Job<'a> {
    args: &'a ShrinkArgs,
    catalogue: &'a Catalogue,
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
}

pub(super) fn run(args: &ShrinkArgs, catalogue: &Catalogue, json: bool) -> Result<(), Error> {
    let (stop, live) = (&Stop::on_signals()?, &Live::new());
    let subjects = Subjects::find(&args.subject, catalogue)?;
    if subjects.is_outdir && (subjects.has_command || args.output.is_some()) {
        return Err(UsageError::OneFindingOnly.into());
    }
    subjects.damaged.iter().for_each(|cause| live.warn(cause.clone()));
    let (job, results) = (Job { args, catalogue, stop }, Mutex::new(Vec::new()));
    let work = || {
        for subject in subjects.list.iter().take_while(|_| !stop.is_raised()) {
            match job.shrink(subject, subjects.has_command) {
                Ok(done) => lock(&results).push(done),
                Err(gone @ (Error::NothingToShrink { .. } | Error::OtherSignature { .. }))
                    if subjects.is_outdir =>
                {
                    live.warn(gone.to_string())
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    };
    workers::run(NonZeroUsize::MIN, stop, work, || {
        let (done, all) = (lock(&results).len(), subjects.list.len());
        live.show(&format!(
            "Shrinking {} of {all}; Ctrl-C keeps the best so far",
            all.min(done + 1)
        ));
        Ok(())
    })?;
    let results = lock(&results);
    if json {
        return terminal::print_json(&json!({ "shrunk": *results, "warnings": live.warnings() }));
    }
    results.iter().try_for_each(|done| live.suspend(|| terminal::print(&done.line())))
}

impl Job<'_> {
    /// With another command the signature is another, so the result is not the finding's.
    fn shrink(&self, subject: &Subject, has_command: bool) -> Result<Done, Error> {
        let examiner = &mut Examiner::new(&subject.target, self.stop.flag())?;
        let own = subject.finding().filter(|_| !has_command && self.args.output.is_none());
        let outdir = own.map(|saved| Outdir::around(&saved.folder)).transpose()?;
        let (source, input, goal) = starting_point(subject, examiner, own)?;

        let model = subject.finding().and_then(|Saved { record, .. }| {
            self.catalogue.find(&record.format).ok()?.model(&record.model.to_options()).ok()
        });
        let tape = subject.finding().zip(model.as_ref()).and_then(|(it, model)| it.tape(model));
        let shrinker = Shrinker {
            input: &input,
            goal: &goal,
            origin: model.as_ref().zip(tape.as_ref()).map(|(model, tape)| Origin { model, tape }),
            cuts_bytes: self.args.bytes,
            is_reliable: subject.saved.as_ref().is_none_or(|it| !it.record.repeats.is_flaky()),
            timeout: subject.timeout.for_shrinking(goal.signature.kind),
            budget: self.args.duration,
        };
        let (shrunk, result) = shrinker.run(examiner);
        let minimized = match own.zip(outdir) {
            Some((saved, outdir)) => {
                // A campaign may have counted on, up to the moment at which we got the lock.
                let saved = &mut Saved::load(&saved.folder)?;
                outdir.set_minimized(saved, &shrunk, model.as_ref())?;
                if Contents::is_in(outdir.root()) {
                    report::html::refresh(&outdir)?;
                }
                saved.file("minimized")
            }
            None => self.write_apart(&source, &shrunk)?,
        };
        result
            .or_else(|error| matches!(error, target::Error::Stopped).then_some(()).ok_or(error))?;
        Ok(Done {
            path: subject.path.to_string_lossy().into_owned(),
            signature: goal.signature.key,
            input_bytes: input.len() as u64,
            minimized: minimized.to_string_lossy().into_owned(),
            bytes: shrunk.bytes.len() as u64,
            runs: shrunk.runs,
            complete: shrunk.is_complete,
        })
    }

    fn write_apart(&self, source: &Path, shrunk: &Shrunk) -> Result<PathBuf, Error> {
        let path = self.args.output.clone().unwrap_or_else(|| {
            let mut extension = std::ffi::OsString::from("min");
            extension.extend(source.extension().into_iter().flat_map(|old| [".".as_ref(), old]));
            source.with_extension(extension)
        });
        fs::write(&path, &shrunk.bytes).map_err(Error::writing(&path))?;
        Ok(path)
    }
}

/// The smallest of a subject's files that fails as it should, and how it does.
fn starting_point(
    subject: &Subject,
    examiner: &mut Examiner<'_>,
    own: Option<&Saved>,
) -> Result<(PathBuf, Vec<u8>, Diagnosis), Error> {
    let mut try_file = |path: PathBuf| {
        let input = cases::read(&path)?;
        match subject.try_input(examiner, &input)? {
            Trial::Clean(outcome) => Err(Error::NothingToShrink { path, outcome }),
            Trial::Finding(found)
                if own.is_some_and(|saved| !saved.record.has(&found.signature)) =>
            {
                Err(Error::OtherSignature { path, signature: found.signature.key })
            }
            Trial::Finding(found) => Ok((path, input, *found)),
        }
    };
    let resumed = own.and_then(Saved::minimized).and_then(|path| try_file(path).ok());
    resumed.map_or_else(|| try_file(subject.files().swap_remove(0)), Ok)
}

impl Done {
    fn line(&self) -> String {
        format!(
            "{}\n  from {} to {} in {}{}: {}",
            text::safe(&self.signature),
            text::number(self.input_bytes),
            text::counted(self.bytes, "byte"),
            text::counted(self.runs, "run"),
            if self.complete { "" } else { ", and cut short" },
            text::path(self.minimized.as_ref()),
        )
    }
}
