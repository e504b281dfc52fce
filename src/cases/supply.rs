//! Hands the cases of one recipe out to the workers.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use quickfuzz_formats::EncodeError;
use quickfuzz_fuzzers::{Failure, Mutator, Request};
use serde::Serialize;

use super::{Action, Case, Draw, Recipe, Share, quiet};
use crate::error::Error;
use crate::guide::{Guide, Reach};
use crate::outdir::Outdir;
use crate::report::Live;
use crate::target::Run;
use crate::workers::{Stop, lock};

/// An encoder that has failed this often, and never worked, is given up on.
const HOPELESS: u64 = 100;

/// The cases numbered from 0, each given to one worker.
pub(crate) struct Supply<'a> {
    recipe: &'a Recipe,
    /// One for each of the recipe's actions.
    mutators: Vec<Option<Box<dyn Mutator>>>,
    share: Share,
    guide: Option<Guide>,
    next: AtomicU64,
    is_closed: AtomicBool,
    has_encoded: AtomicBool,
    skips: Mutex<Skips>,
    stop: &'a Stop,
    live: &'a Live,
}

/// What went wrong on our side of the target.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Skips {
    /// Cases that gave no file, because the encoder panicked.
    pub encoder_panics: u64,
    /// What the first of those said.
    pub first_encoder_panic: Option<String>,
    /// Cases that gave no file within the byte budget.
    pub oversized_cases: u64,
    /// Cases whose original was used, because the mutator failed.
    pub skipped_mutations: u64,
    #[serde(skip)]
    first_error: Option<EncodeError>,
    #[serde(skip)]
    failed_actions: Vec<Action>,
}

impl Skips {
    /// How many cases gave no file.
    pub(crate) fn cases(&self) -> u64 {
        self.encoder_panics + self.oversized_cases
    }
}

/// One worker's share of a [`Supply`]. Cases that wait for a full batch come out of order.
pub(crate) struct Cases<'a> {
    supply: &'a Supply<'a>,
    /// For each action, the cases that are yet to be mutated, with their seeds.
    waiting: Vec<Vec<(Case, u64)>>,
    ready: std::vec::IntoIter<Case>,
}

impl<'a> Supply<'a> {
    /// Fails if a mutator is not installed.
    pub(crate) fn new(
        recipe: &'a Recipe,
        share: Share,
        stop: &'a Stop,
        live: &'a Live,
    ) -> Result<Self, Error> {
        let start = |action: &Action| action.mutator().map(|kind| kind.mutator(stop.flag()));
        let mutators = recipe.actions.iter().map(|action| start(action).transpose());
        Ok(Self {
            recipe,
            mutators: mutators.collect::<Result<_, _>>()?,
            share,
            guide: None,
            next: AtomicU64::new(0),
            is_closed: AtomicBool::new(false),
            has_encoded: AtomicBool::new(false),
            skips: Mutex::default(),
            stop,
            live,
        })
    }

    /// Prepares for [`Cases::learn`].
    pub(crate) fn take_coverage(&mut self, _outdir: &'a Outdir) -> Result<(), Error> {
        self.guide = Some(Guide::default());
        Ok(())
    }

    pub(crate) fn reach(&self) -> Option<Reach> {
        self.guide.as_ref().map(Guide::reach)
    }

    pub(crate) fn cases(&self) -> Cases<'_> {
        Cases {
            supply: self,
            waiting: self.mutators.iter().map(|_| Vec::new()).collect(),
            ready: Default::default(),
        }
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

    fn claim(&self) -> Option<u64> {
        self.share.nth(self.next.fetch_add(1, Relaxed))
    }

    fn generate(&self, index: u64, value_seed: u64) -> Option<Case> {
        let original = quiet::generate(&self.recipe.model, value_seed);
        let original = original.map_err(|error| self.skip_case(index, error)).ok()?;
        self.has_encoded.store(true, Relaxed);
        Some(Case { index, value_seed, original, mutant: None })
    }

    fn batch_size(&self, slot: usize) -> usize {
        self.mutators[slot].as_ref().map_or(1, |mutator| mutator.batch_size())
    }

    fn mutate(&self, slot: usize, mut batch: Vec<(Case, u64)>) -> Vec<Case> {
        if let Some(mutator) = &self.mutators[slot] {
            let action = self.recipe.actions[slot];
            let requests = batch.iter().map(|(case, seed)| Request::new(&case.original, *seed));
            let answers = mutator.mutate(&requests.collect::<Vec<_>>());
            for ((case, _), answer) in batch.iter_mut().zip(answers) {
                match answer {
                    Ok(bytes) => case.mutant = Some((action, bytes)),
                    Err(Failure::Cancelled) => {}
                    Err(failure) => self.skip_mutation(case.index, action, &failure),
                }
            }
        }
        batch.into_iter().map(|(case, _)| case).collect()
    }

    fn skip_case(&self, index: u64, error: EncodeError) {
        let mut skips = lock(&self.skips);
        if let EncodeError::Panic(message) = &error {
            skips.encoder_panics += 1;
            if skips.first_encoder_panic.is_none() {
                skips.first_encoder_panic = Some(message.clone());
                self.live.warn(format!(
                    "the encoder of {} failed on case {index}; such cases are skipped and counted, \
                     and --json gives the reason",
                    self.recipe.format.name()
                ));
            }
        } else {
            skips.oversized_cases += 1;
        }
        skips.first_error.get_or_insert(error);
        if skips.cases() >= HOPELESS && !self.has_encoded.load(Relaxed) {
            self.close();
        }
    }

    fn skip_mutation(&self, index: u64, action: Action, failure: &Failure) {
        let mut skips = lock(&self.skips);
        skips.skipped_mutations += 1;
        if !skips.failed_actions.contains(&action) {
            skips.failed_actions.push(action);
            self.live.warn(format!(
                "{action} failed on case {index}: {failure}; such cases go unmutated, and are counted"
            ));
        }
    }
}

impl Cases<'_> {
    /// Takes note of how often a case passed each edge of the target.
    pub(crate) fn learn(&mut self, _case: &Case, _run: &Run, hits: &[u8]) -> Result<(), Error> {
        self.supply.guide.iter().for_each(|guide| guide.learn(hits));
        Ok(())
    }

    /// Generates cases until some action has a batch, and says which. At the end, any will do.
    fn fill_batch(&mut self) -> Option<usize> {
        let Recipe { seed, actions, .. } = self.supply.recipe;
        while self.supply.is_open() {
            let Some(index) = self.supply.claim() else {
                return self.waiting.iter().position(|batch| !batch.is_empty());
            };
            let draw = Draw::new(*seed, index, actions.len());
            if let Some(case) = self.supply.generate(index, draw.value_seed) {
                let batch = &mut self.waiting[draw.action];
                batch.push((case, draw.mutation_seed));
                if batch.len() >= self.supply.batch_size(draw.action) {
                    return Some(draw.action);
                }
            }
        }
        None
    }
}

impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        if self.ready.len() == 0 {
            let slot = self.fill_batch()?;
            let batch = mem::take(&mut self.waiting[slot]);
            self.ready = self.supply.mutate(slot, batch).into_iter();
        }
        self.ready.next().filter(|_| self.supply.is_open())
    }
}
