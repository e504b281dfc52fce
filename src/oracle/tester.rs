//! Runs an input and judges the run.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::judge::Judge;
use super::timing::{Attempt, Stage, Step};
use super::{Outcome, Priority, Subject, Symptom, Timing, Verdict};
use crate::exec::{Error, Method, Mode, Runner};
use crate::workers::lock;

/// One worker's runner, and the judge of its runs.
pub(crate) struct Tester {
    runner: Runner,
    judge: Judge,
}

impl Tester {
    /// Without a `method`, every run is a fresh process.
    pub(crate) fn new(
        subject: &Subject,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let runner = Runner::new(&subject.target, subject.rules.landmarks(), method, stop)?;
        Ok(Self::with_runner(subject, runner))
    }

    pub(super) fn with_runner(subject: &Subject, runner: Runner) -> Self {
        Self { runner, judge: Judge::new(subject) }
    }

    /// Tests `input` with the engine, as often and as long as `timing` says.
    pub(crate) fn test(
        &mut self,
        input: &[u8],
        timing: &Mutex<Timing>,
        priority: Priority,
    ) -> Result<Verdict, Error> {
        let mut attempt = lock(timing).first(priority);
        loop {
            let verdict = self.attempt(input, attempt)?;
            let (is_hang, took) = (verdict.outcome == Outcome::Hang, verdict.run.elapsed);
            match lock(timing).next(attempt, is_hang, took, Instant::now()) {
                Step::Stand => return Ok(verdict),
                Step::Cut => return Ok(Verdict { outcome: Outcome::Cut, ..verdict }),
                Step::Again(next) => attempt = next,
            }
        }
    }

    /// One run with the engine. While its server is down, runs are spawned.
    pub(crate) fn fuzz(&mut self, input: &[u8], timeout: Duration) -> Result<Verdict, Error> {
        Ok(self.judge.judge(input, self.runner.fuzz(input, timeout)?))
    }

    /// One run by the fork server, on any core. `None` if it had to be spawned.
    pub(super) fn fork(
        &mut self,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Option<Verdict>, Error> {
        let run = self.runner.fork(input, timeout)?;
        Ok(run.is_forked.then(|| self.judge.judge(input, run)))
    }

    /// One run in a fresh process.
    pub(crate) fn run(&mut self, input: &[u8], timeout: Duration) -> Result<Verdict, Error> {
        self.run_as(Mode::Quick, input, timeout)
    }

    /// As [`Tester::run`], in any mode.
    pub(crate) fn run_as(
        &mut self,
        mode: Mode,
        input: &[u8],
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        Ok(self.judge.judge(input, self.runner.run(mode, input, timeout)?))
    }

    /// That of one of its latest runs.
    pub(crate) fn symptom(&self, verdict: &Verdict) -> Symptom {
        Symptom::of(verdict, self.scratch())
    }

    /// Whether the engine's server has been down for long.
    pub(crate) fn lacks_its_server(&self) -> bool {
        self.runner.lacks_its_server()
    }

    pub(super) fn scratch(&self) -> &Path {
        self.runner.scratch()
    }

    fn attempt(&mut self, input: &[u8], attempt: Attempt) -> Result<Verdict, Error> {
        match attempt.stage {
            Stage::Short | Stage::Full | Stage::Repeat => self.fuzz(input, attempt.limit),
            Stage::Longer => self.run(input, attempt.limit),
        }
    }
}
