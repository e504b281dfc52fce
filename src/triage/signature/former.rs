//! The signatures of the first release, by which its folders and ignore lists know a finding.

use std::mem;

use super::clues::{ABORT_FRAMES, Clues, Shape};
use super::report;
use crate::exec::{Ending, Status};
use crate::oracle::{Cause, Outcome, Subject, Verdict};
use crate::stack::Frame;
use crate::text;
use crate::triage::printed::{self, rust};

/// What that release would have called the run. Where that hung on chance, there are several.
pub(super) fn keys(verdict: &Verdict, subject: &Subject) -> Vec<String> {
    let mut clues = match verdict.outcome {
        Outcome::Crash(Cause::Panic) => panic(&report(verdict).unwrap_or_default()),
        Outcome::Crash(Cause::CrashExit(_) | Cause::CrashOutput) => {
            let exception = printed::former_exception(&text::plain(&verdict.run.output));
            Clues::of_exception(exception, verdict)
        }
        Outcome::Crash(Cause::GoPanic | Cause::HandledSignal(_) | Cause::ChildSignal(_)) => {
            return Vec::from_iter(by_rule(verdict, subject).map(|cause| cause.to_string()));
        }
        _ => Clues::read(verdict, subject),
    };
    // A damaged canary has no access that could have faulted.
    if verdict.outcome.is_heap_error() && clues.stack.is_empty() {
        return Vec::new();
    }
    if clues.shape == Shape::Running {
        return vec![clues.error];
    }
    // It could neither name generated code nor, mostly, get past it.
    let is_generated = |frame: &Frame| match &frame.module {
        Some(module) => module.starts_with('<'),
        None => frame.file.is_none() && verdict.outcome.bare_signal().is_some(),
    };
    let mut keys = Vec::from_iter(
        clues.stack.first().filter(|it| is_generated(it)).map(|_| clues.error.clone()),
    );
    let stack = mem::take(&mut clues.stack).into_iter().filter(|frame| !is_generated(frame));
    let is_nodes =
        |frame: &Frame| frame.runtime && frame.module.is_none() && verdict.report_at.is_none();
    clues.stack =
        stack.map(|it| if is_nodes(&it) { it } else { it.classified_formerly() }).collect();
    clues.drop_frames_of_input(subject);
    if clues.is_in_abort(verdict) {
        clues.depth += ABORT_FRAMES;
    }
    keys.push(clues.key());
    keys
}

/// The rule of the user's that made a crash of a run in which that release saw none.
fn by_rule(verdict: &Verdict, Subject { rules, .. }: &Subject) -> Option<Cause> {
    match verdict.run.ending {
        Ending::Ended(Status::Exit(code)) if rules.crash_exit.contains(&code) => {
            Some(Cause::CrashExit(code))
        }
        _ => {
            rules.crash_output.as_ref()?.is_match(&verdict.run.output).then_some(Cause::CrashOutput)
        }
    }
}

fn panic(report: &str) -> Clues {
    let path = rust::former_place(report);
    let file = Frame { file: path.map(str::to_owned), ..Frame::default() };
    let clues = Clues::of_panic(path, report);
    match clues.error.strip_prefix("panic at ").filter(|_| !file.classified_formerly().runtime) {
        Some(place) => {
            Clues { place: Some(place.to_owned()), depth: 0, ..Clues::new("panic", Vec::new()) }
        }
        None => clues,
    }
}
