//! Hands the cases of one recipe out to the workers.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use quickfuzz_formats::EncodeError;
use quickfuzz_fuzzers::Failure;

use super::mutators::Mutator;
use super::{Case, Draft, Draw, Error, InputFile, Recipe, Share, Skips, Source};
use crate::progress::Progress;
use crate::workers::{self, Stop, lock};

/// An encoder that has failed this often, and never worked, is given up on.
const HOPELESS: u64 = 100;

/// How many cases an outside mutator may be ahead of the target, besides one batch.
const LEAD: usize = 4;

/// Cases are made in bursts, as every run pushes the generator out of the processor's caches. A
/// burst lasts its worker about this long, so that none holds work that another could do.
const BURST_TIME: Duration = Duration::from_millis(20);
const LONGEST_BURST: usize = 32;

/// Where other options take a new fork server, bursts are this many times as long.
const SORTED_BURST_SCALE: u32 = 8;

/// The cases numbered from 0, each given to one worker.
pub(crate) struct Supply<'a> {
    recipe: &'a Recipe,
    mutators: Vec<Mutator>,
    share: Share,
    source: &'a dyn Source,
    /// The files that come before the numbered cases.
    files: Mutex<VecDeque<InputFile>>,
    /// Those of them that the model can read, which are run as its values too.
    values: Mutex<Vec<Case>>,
    /// From then on, they only take turns with those.
    files_first_until: Option<Instant>,
    sorts_by_options: bool,
    next: AtomicU64,
    is_closed: AtomicBool,
    has_encoded: AtomicBool,
    skips: Mutex<Skips>,
    stop: &'a Stop,
    progress: &'a Progress,
}

/// One worker's share of a [`Supply`]. Cases that wait for a full batch come out of order.
struct Cases<'a> {
    supply: &'a Supply<'a>,
    has_files: bool,
    /// Whether the latest case was a file.
    was_file: bool,
    /// For each mutator, the cases that are yet to be mutated.
    waiting: Vec<Vec<Draft>>,
    ready: VecDeque<Case>,
    /// The length of the latest burst, and when it began.
    burst: (usize, Instant),
}

impl<'a> Supply<'a> {
    /// Fails if a mutator is not installed.
    pub(crate) fn new(
        recipe: &'a Recipe,
        source: &'a dyn Source,
        share: Share,
        stop: &'a Stop,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        recipe.warnings.iter().for_each(|warning| progress.warn(warning.clone()));
        Ok(Self {
            recipe,
            mutators: Mutator::all(recipe, &stop.flag())?,
            share,
            source,
            files: Mutex::default(),
            values: Mutex::default(),
            files_first_until: None,
            sorts_by_options: false,
            next: AtomicU64::new(0),
            is_closed: AtomicBool::new(false),
            has_encoded: AtomicBool::new(false),
            skips: Mutex::default(),
            stop,
            progress,
        })
    }

    /// Has these files run as they are, before the numbered cases. If they take longer than
    /// `patience`, the rest of them take turns with those.
    pub(crate) fn start_with(&mut self, files: Vec<InputFile>, patience: Duration) {
        self.files = Mutex::new(files.into());
        self.files_first_until = Some(Instant::now() + patience);
    }

    /// Has a worker's cases with the same options follow each other, as far as a burst goes.
    pub(crate) fn sort_by_options(&mut self) {
        self.sorts_by_options = !self.recipe.variation.is_empty();
    }

    /// How many of those files have not been run.
    pub(crate) fn files_left(&self) -> usize {
        lock(&self.files).len()
    }

    /// Gives `work` one worker's cases. An outside mutator makes the next ones meanwhile.
    pub(crate) fn serve<E: From<workers::Error>>(
        &self,
        work: impl FnOnce(&mut dyn Iterator<Item = Case>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut cases = Cases {
            supply: self,
            has_files: true,
            was_file: false,
            waiting: self.mutators.iter().map(|_| Vec::new()).collect(),
            ready: VecDeque::new(),
            burst: (0, Instant::now()),
        };
        let work = |first_runs: &mut dyn Iterator<Item = Case>| {
            work(&mut iter::from_fn(|| self.next_run(first_runs)))
        };
        if !self.recipe.actions.iter().any(|action| action.is_outside()) {
            return work(&mut cases);
        }
        let batch = self.mutators.iter().map(Mutator::batch_size).max();
        let (sender, receiver) = mpsc::sync_channel(LEAD + batch.unwrap_or(0));
        thread::scope(|scope| {
            let make = move || cases.try_for_each(|case| sender.send(case).ok());
            workers::thread().spawn_scoped(scope, make).map_err(workers::Error::Thread)?;
            work(&mut receiver.into_iter().take_while(|_| self.is_open()))
        })
    }

    /// Hands out no more cases, but lets the workers finish those that they have begun.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    pub(crate) fn skips(&self) -> Skips {
        lock(&self.skips).clone()
    }

    /// Fails if the encoder was tried and never gave a file.
    pub(crate) fn check_encoder(&self) -> Result<(), Error> {
        match &lock(&self.skips).first_error {
            Some(first) if !self.has_encoded.load(Relaxed) => Err(Error::NothingEncodes {
                format: self.recipe.format.name(),
                first: first.clone(),
            }),
            _ => Ok(()),
        }
    }

    fn is_open(&self) -> bool {
        !self.is_closed.load(Relaxed) && !self.stop.is_raised()
    }

    fn next_run(&self, first_runs: &mut dyn Iterator<Item = Case>) -> Option<Case> {
        self.source.second_run().filter(|_| self.is_open()).or_else(|| {
            let Some(mut case) = first_runs.next() else {
                return self.source.postponed_run().filter(|_| self.is_open());
            };
            case.conditions.is_guarded = self.source.is_guarded(&case);
            case.conditions.is_valid |= self.recipe.marks_valid && self.recipe.is_valid(&case);
            Some(case)
        })
    }

    fn next_file(&self) -> Option<Case> {
        if let Some(value) = lock(&self.values).pop() {
            return Some(value);
        }
        loop {
            let file = lock(&self.files).pop_front()?;
            match Case::of_file(file, &self.recipe.model) {
                Ok(case) => {
                    let value = self.recipe.as_value(&case);
                    lock(&self.values).extend(value);
                    return Some(case);
                }
                Err(error) => self.progress.warn(error.to_string()),
            }
        }
    }

    fn next_draft(&self) -> Option<Draft> {
        while self.is_open() {
            let index = self.share.nth(self.next.fetch_add(1, Relaxed))?;
            let started = Instant::now();
            match self.source.draft(&Draw::new(self.recipe.seed, index, self.recipe.actions.len()))
            {
                Ok(mut draft) => {
                    draft.case.making = started.elapsed();
                    self.has_encoded.store(true, Relaxed);
                    return Some(draft);
                }
                Err(error) => self.skip_case(index, error),
            }
        }
        None
    }

    fn skip_case(&self, index: u64, error: EncodeError) {
        let mut skips = lock(&self.skips);
        if let Some(warning) = skips.add_case(self.recipe.format.name(), index, error) {
            self.progress.warn(warning);
        }
        if skips.cases() >= HOPELESS && !self.has_encoded.load(Relaxed) {
            self.close();
        }
    }

    fn mutate(&self, mutator: &Mutator, batch: &mut [Draft]) {
        let (action, started) = (mutator.action, Instant::now());
        let answers = mutator.mutate(self.recipe, batch);
        let each = started.elapsed() / batch.len() as u32;
        for (Draft { case, .. }, answer) in batch.iter_mut().zip(answers) {
            case.making += each;
            match answer {
                Ok(bytes) => case.mutant = Some((action, bytes)),
                Err(Failure::Cancelled) => {}
                Err(failure) => {
                    let index = case.purpose.index().unwrap_or_default();
                    let warning = lock(&self.skips).add_mutation(index, action, &failure);
                    warning.into_iter().for_each(|warning| self.progress.warn(warning));
                }
            }
        }
    }
}

impl Cases<'_> {
    fn next_file(&mut self) -> Option<Case> {
        let case = self.supply.is_open().then(|| self.supply.next_file()).flatten();
        self.has_files = case.is_some();
        case
    }

    fn next_try(&mut self) -> Option<Case> {
        if self.ready.is_empty() {
            self.make_burst();
        }
        self.ready.pop_front()
    }

    fn make_burst(&mut self) {
        let (length, started) = self.burst;
        let scale = if self.supply.sorts_by_options { SORTED_BURST_SCALE } else { 1 };
        let was_short = started.elapsed() < BURST_TIME * scale;
        let length = if was_short { length + scale as usize } else { length / 2 };
        let length = length.clamp(1, LONGEST_BURST * scale as usize);
        self.burst = (length, Instant::now());
        while self.ready.len() < length && self.refill().is_some() {}
        if self.supply.sorts_by_options {
            let cases = self.ready.make_contiguous();
            cases.sort_by(|a, b| a.conditions.options.cmp(&b.conditions.options));
        }
    }

    /// Drafts cases until one is complete or some action has a batch. At the end, any batch will do.
    fn refill(&mut self) -> Option<()> {
        let supply = self.supply;
        let slot = loop {
            let Some(draft) = supply.next_draft() else {
                break self.waiting.iter().position(|it| !it.is_empty() && supply.is_open())?;
            };
            let Some(slot) = supply.mutators.iter().position(|it| it.action == draft.action) else {
                self.ready.push_back(draft.case);
                return Some(());
            };
            self.waiting[slot].push(draft);
            if self.waiting[slot].len() >= supply.mutators[slot].batch_size() {
                break slot;
            }
        };
        let mut batch = mem::take(&mut self.waiting[slot]);
        supply.mutate(&supply.mutators[slot], &mut batch);
        self.ready.extend(batch.into_iter().map(|draft| draft.case));
        Some(())
    }
}

impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let is_late = || self.supply.files_first_until.is_some_and(|until| Instant::now() >= until);
        let is_files_turn = self.has_files && !(self.was_file && is_late());
        let case = is_files_turn.then(|| self.next_file()).flatten();
        self.was_file = case.is_some();
        case.or_else(|| self.next_try())
            .or_else(|| self.next_file())
            .filter(|_| self.supply.is_open())
    }
}
