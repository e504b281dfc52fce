//! Tells the user, once, of crashes that the command hides, and of what the engine has lost.

use std::sync::Once;

use crate::exec::call::{Call, REJECTED, UNLOADABLE};
use crate::exec::{Event, Shortcut, Status};
use crate::oracle::{Cause, Language, Oddity, Outcome, Subject, Tester, Verdict};
use crate::progress::Progress;
use crate::text;

const NO_SERVER: &str = "the fork server keeps failing, so runs are spawned, which is slower and \
    gives no coverage; if the target was rebuilt in another way, start quickfuzz again";

/// What giving up each shortcut means to the user.
const LOSSES: [(Shortcut, &str); 5] = [
    (
        Shortcut::Breakpoints,
        "the target behaves otherwise with breakpoints in its code, so the campaign goes on without \
         coverage",
    ),
    (
        Shortcut::Rewinding,
        "a rewound run ended otherwise than a fresh process, so runs are now forked",
    ),
    (
        Shortcut::LateStop,
        "a run that was forked at its input ended otherwise than a fresh process, so runs are now \
         forked before main",
    ),
    (
        Shortcut::Server,
        "a forked run ended otherwise than a fresh process, so runs are now spawned, which is \
         slower and gives no coverage",
    ),
    (
        Shortcut::Watching,
        "the target behaves otherwise under ptrace, so its runs are no longer watched: faults that \
         it hides behind an exit status go unseen",
    ),
];

/// What each thing that keeps a result from being checked means to the user.
const ODDITIES: [(Oddity, &str); 3] = [
    (
        Oddity::Unsteady,
        "two runs of one program on one file gave different outputs, which is no finding; for such \
         files to be compared, keep times, addresses and random orders out of the output",
    ),
    (
        Oddity::Hang,
        "the second program, or the second pass of a round trip, did not end on some files, so those \
         were not checked; fuzz it by itself to get that as a finding",
    ),
    (
        Oddity::Silence,
        "the target has accepted 100 files and written nothing, so there is no output to check; \
         make it print its result, or write that to @out@",
    ),
];

pub(super) struct Hints<'a> {
    subject: &'a Subject,
    progress: &'a Progress,
    exception_hint: Once,
    wrapper_hint: Once,
    exit_hint: Once,
    outage: Once,
    losses: [Once; LOSSES.len()],
    oddities: [Once; ODDITIES.len()],
}

impl<'a> Hints<'a> {
    pub(super) fn new(subject: &'a Subject, progress: &'a Progress) -> Self {
        let [exception_hint, wrapper_hint, exit_hint, outage] = [const { Once::new() }; 4];
        let losses = [const { Once::new() }; LOSSES.len()];
        let oddities = [const { Once::new() }; ODDITIES.len()];
        Self {
            subject,
            progress,
            exception_hint,
            wrapper_hint,
            exit_hint,
            outage,
            losses,
            oddities,
        }
    }

    pub(super) fn give(&self, verdict: &Verdict, tester: &Tester) {
        if let Some(call) = &self.subject.target.command.call {
            self.explain_call(call, &verdict.outcome);
        } else if let Some(language) = verdict.uncaught_exception {
            self.exception_hint.call_once(|| self.hint_at_crash_output(language, verdict));
        }
        let event = verdict.run.trace.as_ref().map(|trace| trace.event);
        if let (Outcome::Accepted, Some(Event::ChildDeath(signal))) = (&verdict.outcome, event) {
            self.wrapper_hint.call_once(|| {
                if self.subject.target.command.is_wrapped_in_shell() {
                    self.progress.warn(format!(
                        "a process of the target died of {signal}, but the shell exited 0, so that \
                         is no finding; have it pass failures on, as `bash -e -o pipefail` does"
                    ));
                }
            });
        }
        self.tell_losses(tester);
    }

    pub(super) fn tell_losses(&self, tester: &Tester) {
        for ((shortcut, message), once) in LOSSES.iter().zip(&self.losses) {
            if tester.lessons().has_given_up(*shortcut) {
                once.call_once(|| self.progress.warn((*message).to_owned()));
            }
        }
        for ((oddity, message), once) in ODDITIES.iter().zip(&self.oddities) {
            if tester.lessons().has_noted(*oddity) {
                once.call_once(|| self.progress.warn((*message).to_owned()));
            }
        }
        if tester.lacks_its_server() {
            self.outage.call_once(|| self.progress.warn(NO_SERVER.to_owned()));
        }
    }

    fn explain_call(&self, call: &Call, outcome: &Outcome) {
        match *outcome {
            Outcome::Crash(Cause::Exception(ref name)) if call.expected.is_empty() => {
                self.exception_hint.call_once(|| {
                    self.progress.note(&format!(
                        "Every exception is a crash. If the function rejects bad input by one, \
                         name it, as in --expect {}",
                        text::words([name])
                    ));
                });
            }
            Outcome::Rejected(Status::Exit(REJECTED | UNLOADABLE)) => {}
            Outcome::Rejected(Status::Exit(code)) => self.exit_hint.call_once(|| {
                self.progress.warn(format!(
                    "the function ended its process with status {code}, which counts as rejecting \
                     the input; --crash-exit {code} makes it a crash"
                ));
            }),
            _ => {}
        }
    }

    fn hint_at_crash_output(&self, language: Language, verdict: &Verdict) {
        if self.subject.rules.crash_output.is_none() {
            self.progress.warn(format!(
                "the target died of an uncaught {language} exception, which is no crash by default; \
                 to make it one, add --crash-output {}\n{}",
                shell_words::quote(language.crash_output()),
                text::excerpt(&verdict.run.output)
            ));
        }
    }
}
