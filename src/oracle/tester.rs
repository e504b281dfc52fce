//! Runs an input and judges the run.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::judge::Judge;
use super::mapping::Mapping;
use super::novelty::Familiar;
use super::timing::{Attempt, End, GUARD_ALLOWANCE, Stage, Step};
use super::{Lessons, Outcome, Priority, Subject, Symptom, Timing, Verdict, valgrind};
use crate::exec::{BlockMap, Comparison, Ending, Error, HeapGuard, Method, Mode, Run, Runner};
use crate::input::{Conditions, Stimulus};
use crate::workers::lock;

/// One worker's runner, and the judge of its runs.
pub(crate) struct Tester {
    runner: Runner,
    judge: Judge,
    adds_valgrind: bool,
    /// Off for a target that cannot have it.
    heap_guard: HeapGuard,
    /// Whether its guarded runs lack the feedback that its other runs have.
    guards_blindly: bool,
    familiar: Familiar,
    mapping: Mapping,
    lessons: Arc<Lessons>,
    /// How many of the shortcuts that were given up the runner has been told of.
    told: usize,
}

impl Tester {
    /// Without a `method`, every run is a fresh process.
    pub(crate) fn new(
        subject: &Subject,
        method: Option<Method>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        let runner = Runner::new(&subject.target, subject.rules.landmarks(), method, stop)?;
        let guards_blindly = method.is_some_and(|method| !method.guards_forks());
        Ok(Self { guards_blindly, ..Self::with_runner(subject, runner) })
    }

    pub(super) fn with_runner(subject: &Subject, runner: Runner) -> Self {
        let (familiar, mapping, lessons) = Default::default();
        let adds_valgrind = subject.target.command.uses_valgrind();
        let (judge, target) = (Judge::new(subject), &subject.target);
        let heap_guard = if target.can_be_guarded() { target.heap_guard } else { HeapGuard::Off };
        Self {
            runner,
            judge,
            adds_valgrind,
            heap_guard,
            guards_blindly: false,
            familiar,
            mapping,
            lessons,
            told: 0,
        }
    }

    /// Makes it learn together with other testers of the same target.
    pub(crate) fn share(&mut self, lessons: &Arc<Lessons>) {
        (self.lessons, self.told) = (Arc::clone(lessons), 0);
    }

    /// Gives the runs of its engine a stock program's blocks as their feedback.
    pub(crate) fn find_blocks(&mut self, blocks: &Arc<BlockMap>) {
        self.runner.find_blocks(blocks);
    }

    pub(crate) fn lessons(&self) -> &Lessons {
        &self.lessons
    }

    /// Tests `input` with the engine, as often and as long as `timing` says.
    pub(crate) fn test(
        &mut self,
        input: Stimulus<'_>,
        timing: &Mutex<Timing>,
        priority: Priority,
    ) -> Result<Verdict, Error> {
        let started = Instant::now();
        let verdict = if input.conditions.is_guarded {
            self.test_guarded(input, timing, priority)?
        } else {
            self.test_plainly(input, timing, priority)?
        };
        Ok(Verdict { cost: started.elapsed(), ..verdict })
    }

    fn test_guarded(
        &mut self,
        input: Stimulus<'_>,
        timing: &Mutex<Timing>,
        priority: Priority,
    ) -> Result<Verdict, Error> {
        let limit = lock(timing).guarded_limit(priority);
        // Only plain runs set the time limit, so a campaign without any needs some for that.
        let needs_plain = self.guards_blindly
            || (self.heap_guard == HeapGuard::Always && !lock(timing).is_settled());
        match self.guarded(input, limit, Runner::fuzz)? {
            Some(verdict) if verdict.outcome.is_heap_error() => Ok(verdict),
            Some(mut verdict) if !needs_plain => {
                self.mapping.complete(&mut self.runner, input, &mut verdict.run)?;
                self.familiar.add(&verdict.run);
                Ok(verdict)
            }
            _ => {
                let plain = &input.conditions.guarded(false);
                self.test_plainly(Stimulus::new(input.bytes, plain), timing, priority)
            }
        }
    }

    fn test_plainly(
        &mut self,
        input: Stimulus<'_>,
        timing: &Mutex<Timing>,
        priority: Priority,
    ) -> Result<Verdict, Error> {
        let (mut attempt, mut killed) = (lock(timing).first(priority), Vec::new());
        let mut verdict = loop {
            let needs_stack = lock(timing).needs_stack(attempt);
            let verdict = self.attempt(input, attempt, needs_stack)?;
            let end = match verdict.outcome {
                Outcome::Hang => End::Killed { is_novel: self.familiar.is_novel(&verdict.run) },
                Outcome::Crash(_) => End::Crashed,
                _ => End::Other,
            };
            match lock(timing).next(attempt, end, verdict.run.elapsed, Instant::now()) {
                Step::Stand => break verdict,
                Step::Cut => break Verdict { outcome: Outcome::Cut, ..verdict },
                Step::Again(next) => attempt = next,
            }
            killed.push(verdict.run);
        };
        // A failure's blocks stay new, for a clean input to be kept that reaches them.
        if verdict.outcome.is_clean() {
            self.mapping.complete(&mut self.runner, input, &mut verdict.run)?;
        }
        // The code on the way to a crash stays novel, so that no other input for it is cut.
        if !matches!(verdict.outcome, Outcome::Crash(_)) {
            killed.iter().chain([&verdict.run]).for_each(|run| self.familiar.add(run));
        }
        Ok(verdict)
    }

    /// What one more run of `input` compares. Empty where that cannot be seen.
    pub(crate) fn comparisons(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Vec<Comparison>, Error> {
        self.runner().comparisons(input, timeout)
    }

    /// One run with the engine. While its server is down, runs are spawned.
    pub(crate) fn fuzz(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        let run = self.runner().fuzz(input, timeout)?;
        self.judge(input, run, timeout)
    }

    /// One run by the fork server, on any core. `None` if it had to be spawned.
    pub(super) fn fork(
        &mut self,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Option<Verdict>, Error> {
        let run = self.runner().fork(input, timeout)?;
        run.is_forked.then(|| self.judge(input, run, timeout)).transpose()
    }

    /// One run in a fresh process.
    pub(crate) fn run(&mut self, input: Stimulus<'_>, timeout: Duration) -> Result<Verdict, Error> {
        self.run_as(Mode::Quick, input, timeout)
    }

    /// As [`Tester::run`], in any mode.
    pub(crate) fn run_as(
        &mut self,
        mode: Mode,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        if let Some(verdict) = self.run_guarded(mode, input, timeout)? {
            return Ok(verdict);
        }
        let plain = &input.conditions.guarded(false);
        let input = Stimulus::new(input.bytes, plain);
        let run = self.runner().run(mode, input, timeout)?;
        self.judge(input, run, timeout)
    }

    /// As [`Tester::run_as`], but `None` where it would take a plain run to tell.
    pub(crate) fn run_guarded(
        &mut self,
        mode: Mode,
        input: Stimulus<'_>,
        timeout: Duration,
    ) -> Result<Option<Verdict>, Error> {
        let run = |runner: &mut Runner, input: Stimulus<'_>, limit| runner.run(mode, input, limit);
        self.guarded(input, timeout + GUARD_ALLOWANCE, run)
    }

    /// A guarded run counts only if it ends well or in the guard's report. Any other failure may
    /// come of the guard's cost or of where it puts the blocks, and is for a plain run to show.
    fn guarded(
        &mut self,
        input: Stimulus<'_>,
        limit: Duration,
        run: impl FnOnce(&mut Runner, Stimulus<'_>, Duration) -> Result<Run, Error>,
    ) -> Result<Option<Verdict>, Error> {
        if !input.conditions.is_guarded || self.heap_guard == HeapGuard::Off {
            return Ok(None);
        }
        let run = run(self.runner(), input, limit)?;
        let verdict = self.judge(input, run, limit)?;
        Ok(Some(verdict).filter(|it| it.outcome.is_clean() || it.outcome.is_heap_error()))
    }

    /// Whether each of `files` gets the very error of `verdict`, which is one of its latest, and
    /// came about under these `conditions`.
    pub(crate) fn fare_alike(
        &mut self,
        verdict: &Verdict,
        conditions: &Conditions,
        files: impl IntoIterator<Item = impl AsRef<[u8]>>,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let expected = self.symptom(verdict);
        for file in files {
            let other = self.run(Stimulus::new(file.as_ref(), conditions), timeout)?;
            if self.symptom(&other) != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// That of one of its latest runs.
    pub(crate) fn symptom(&self, verdict: &Verdict) -> Symptom {
        Symptom::of(verdict, self.scratch())
    }

    /// Has later runs pass the blocks of `verdict`, which is its latest, without a stop.
    pub(super) fn keep_blocks(&mut self, verdict: &mut Verdict) {
        verdict.run.feedback.as_mut().and_then(|feedback| self.runner.keep_blocks(feedback));
    }

    /// Whether the runs of its engine have breakpoints.
    pub(crate) fn has_breakpoints(&mut self) -> bool {
        self.runner().finds_blocks()
    }

    /// Whether the engine's server has been down for long.
    pub(crate) fn lacks_its_server(&self) -> bool {
        self.runner.lacks_its_server()
    }

    /// The folder of its latest run, or else of its first.
    pub(crate) fn scratch(&self) -> &Path {
        self.runner.scratch()
    }

    fn runner(&mut self) -> &mut Runner {
        while let Some(shortcut) = self.lessons.given_up(self.told) {
            self.runner.give_up(shortcut);
            self.told += 1;
        }
        &mut self.runner
    }

    fn judge(
        &mut self,
        input: Stimulus<'_>,
        run: Run,
        timeout: Duration,
    ) -> Result<Verdict, Error> {
        let verdict = self.judge.judge(input.bytes, run, &self.lessons);
        let verdict = Verdict { shortcuts_given_up: self.told, ..verdict };
        match verdict.run.ending {
            Ending::Ended(status)
                if verdict.outcome == valgrind::unseen_error() && self.adds_valgrind =>
            {
                // The status may be the program's own, as a traced run, without Valgrind, shows.
                let is_own =
                    self.runner.run(Mode::Traced, input, timeout)?.ending == verdict.run.ending;
                Ok(if is_own {
                    Verdict { outcome: Outcome::Rejected(status), ..verdict }
                } else {
                    verdict
                })
            }
            _ => Ok(verdict),
        }
    }

    fn attempt(
        &mut self,
        input: Stimulus<'_>,
        attempt: Attempt,
        needs_stack: bool,
    ) -> Result<Verdict, Error> {
        let run = match attempt.stage {
            Stage::Longer => self.runner().run(Mode::Quick, input, attempt.limit),
            _ if needs_stack => self.runner().fuzz_and_sample(input, attempt.limit),
            _ => self.runner().fuzz(input, attempt.limit),
        };
        self.judge(input, run?, attempt.limit)
    }
}
