//! Follows the target's coverage: keeps the inputs that reach something new, and decides what
//! each next case is made from. `docs/guidance.md` describes it.

mod corpus;
mod features;
mod scheduler;
mod strategies;

use std::sync::Mutex;

use quickfuzz_formats::EncodeError;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases::{Action, Case, Draft, Draw, Lineage, Recipe, Source, Strategy};
use crate::files;
use crate::oracle::Verdict;
use crate::outdir::CorpusFolder;
use crate::outdir::schema::Coverage;
use crate::workers::lock;
use corpus::{Corpus, Entry};
use features::{Feature, Rank, Seen};
use scheduler::Scheduler;

/// One run in this many is tallied, to tell the rare edges from the common ones.
const TALLY_EVERY: u64 = 8;

pub(crate) struct Guide<'a> {
    recipe: &'a Recipe,
    /// `None` in a blind campaign, where edges are at most counted.
    folder: Option<CorpusFolder<'a>>,
    state: Mutex<State>,
}

struct State {
    seen: Seen,
    corpus: Corpus,
    scheduler: Scheduler,
}

/// One worker's link to the guide. It knows most of what has been seen, and so scans without a lock.
pub(crate) struct Observer<'a> {
    guide: &'a Guide<'a>,
    seen: Seen,
    runs: u64,
}

impl<'a> Guide<'a> {
    /// Without a folder it keeps nothing, and its cases are the recipe's own.
    pub(crate) fn new(recipe: &'a Recipe, folder: Option<CorpusFolder<'a>>) -> Self {
        let has_mutator = recipe.actions.iter().any(|&action| action != Action::None);
        let scheduler = Scheduler::new(has_mutator);
        let state = State { seen: Seen::default(), corpus: Corpus::default(), scheduler };
        Self { recipe, folder, state: Mutex::new(state) }
    }

    pub(crate) fn observer(&self) -> Observer<'_> {
        Observer { guide: self, seen: Seen::default(), runs: 0 }
    }

    pub(crate) fn is_guiding(&self) -> bool {
        self.folder.is_some()
    }

    pub(crate) fn coverage(&self) -> Coverage {
        let state = lock(&self.state);
        Coverage {
            edges: state.seen.edges(),
            guided: self.is_guiding(),
            corpus: state.corpus.len(),
            ..Coverage::default()
        }
    }

    /// Adds a case to the corpus, and drops those that it leaves without a feature.
    fn keep(
        &self,
        folder: &CorpusFolder<'_>,
        case: &Case,
        features: Vec<Feature>,
        seconds: f64,
    ) -> Result<(), files::Error> {
        let tape = case.is_value().then(|| case.original.tape(&self.recipe.model)).flatten();
        let tape = tape.map(|tape| tape.to_bytes());
        let entry = Entry::new(folder.add(case.input(), tape.as_deref())?, case.input(), tape);
        let dropped = lock(&self.state).corpus.add(entry, features, seconds);
        dropped.into_iter().for_each(|name| folder.remove(name));
        Ok(())
    }
}

impl Source for Guide<'_> {
    fn draft(&self, draw: &Draw) -> Result<Draft, EncodeError> {
        if !self.is_guiding() {
            return self.recipe.draft(draw);
        }
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(draw.spare);
        let (strategy, parents) = {
            let State { corpus, scheduler, .. } = &mut *lock(&self.state);
            let strategy = scheduler.draw(rng);
            (strategy, corpus.draw(strategy, rng))
        };
        let parents = parents.as_ref().map(|[parent, donor]| [&**parent, donor]);
        let (strategy, mut draft) = match (strategy, parents) {
            (Strategy::MutateTape, Some(parents)) => {
                (strategy, strategies::mutate_tape(self.recipe, parents, draw)?)
            }
            (Strategy::MutateBytes, Some(parents)) => {
                (strategy, strategies::mutate_bytes(self.recipe, parents, draw))
            }
            _ => (Strategy::Generate, Draft::new(draw, self.recipe.generate(draw.value_seed)?)),
        };
        draft.case.lineage = Some(Lineage { strategy, parent: parents.map(|[it, _]| it.name) });
        Ok(draft)
    }
}

impl Observer<'_> {
    /// Takes note of what a case has reached, and of the time that it took.
    pub(crate) fn learn(&mut self, case: &Case, verdict: &Verdict) -> Result<(), files::Error> {
        // A finding is saved as such. As a parent it would only breed more of itself.
        let feedback = verdict.run.feedback.as_ref().filter(|_| verdict.outcome.is_clean());
        let hits = feedback.map_or(&[][..], |feedback| &feedback.hits);
        let rank = Rank::new(case.input().len(), case.is_value());
        let seconds = (case.making + verdict.run.elapsed).as_secs_f64();
        let (mut may_be_news, mut news) = (false, Vec::new());
        self.seen.absorb(hits, rank, |_, _| may_be_news = true);
        self.runs += 1;

        let mut state = lock(&self.guide.state);
        if may_be_news {
            state.seen.absorb(hits, rank, |feature, why| news.push((feature, why)));
        }
        let Some(folder) = &self.guide.folder else { return Ok(()) };
        if self.runs.is_multiple_of(TALLY_EVERY) {
            state.corpus.tally(hits);
        }
        if let Some(Lineage { strategy, parent }) = case.lineage {
            state.scheduler.pay(strategy, news.iter().map(|&(_, why)| why), seconds);
            parent.into_iter().for_each(|parent| state.corpus.charge(parent, seconds));
        }
        drop(state);

        if news.is_empty() {
            return Ok(());
        }
        let features = news.into_iter().map(|(feature, _)| feature).collect();
        self.guide.keep(folder, case, features, seconds)
    }
}
