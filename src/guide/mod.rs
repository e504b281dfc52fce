//! Follows the target's coverage: keeps the inputs that reach something new, and decides what
//! each next case is made from. `docs/guidance.md` describes it.

mod backlog;
mod bulk;
mod corpus;
mod features;
mod guarding;
mod operands;
mod ration;
mod recording;
mod scheduler;
mod strategies;
mod tokens;

use std::sync::Mutex;

use quickfuzz_formats::EncodeError;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::cases::{Case, Draft, Draw, Lineage, Recipe, Source, Strategy};
use crate::files;
use crate::oracle::{Outcome, Verdict};
use crate::outdir::CorpusFolder;
use crate::outdir::schema::Coverage;
use crate::workers::lock;
use bulk::BulkRation;
use corpus::{Corpus, Entry};
use features::{Feature, News, Rank, Seen};
pub(crate) use guarding::Guarding;
use operands::Operands;
use scheduler::Scheduler;
pub(crate) use tokens::Tokens;

/// At most one run in this many is tallied, to tell the rare edges from the common ones. It is the
/// next that has hits, which few of a stock program's do.
const TALLY_EVERY: u64 = 8;

pub(crate) struct Guide<'a> {
    recipe: &'a Recipe,
    /// `None` in a blind campaign, where edges are at most counted.
    folder: Option<CorpusFolder<'a>>,
    guarding: Guarding,
    state: Mutex<State>,
    operands: Operands<'a>,
    tokens: Tokens,
}

struct State {
    seen: Seen,
    corpus: Corpus,
    scheduler: Scheduler,
    bulk: BulkRation,
}

/// One worker's link to the guide. It knows most of what has been seen, and so scans without a lock.
pub(crate) struct Observer<'a> {
    guide: &'a Guide<'a>,
    seen: Seen,
    runs_since_tally: u64,
    /// Whether the scheduler had time for a recording when it was last paid.
    may_record: bool,
}

impl<'a> Guide<'a> {
    /// Without a folder it keeps nothing, and its cases are the recipe's own.
    pub(crate) fn new(
        recipe: &'a Recipe,
        folder: Option<CorpusFolder<'a>>,
        tokens: Tokens,
        guarding: Guarding,
    ) -> Self {
        let scheduler = Scheduler::new(&strategies::all(recipe));
        let state = State {
            seen: Seen::default(),
            corpus: Corpus::default(),
            scheduler,
            bulk: BulkRation::default(),
        };
        let operands = Operands::new(recipe);
        Self { recipe, folder, guarding, state: Mutex::new(state), operands, tokens }
    }

    pub(crate) fn observer(&self) -> Observer<'_> {
        Observer { guide: self, seen: Seen::default(), runs_since_tally: 0, may_record: false }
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

    /// A case by the strategy that the scheduler draws.
    fn breed(&self, draw: &Draw) -> Result<Draft, EncodeError> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(draw.spare);
        let has_operands = self.operands.has_proposals();
        let (strategy, parents) = {
            let State { corpus, scheduler, .. } = &mut *lock(&self.state);
            let strategy = scheduler.draw(has_operands, rng);
            (strategy, corpus.draw(strategy, rng))
        };
        if strategy == Strategy::PutOperands
            && let Some(draft) = self.operands.draft(draw)?
        {
            return Ok(draft);
        }
        let parents = parents.as_ref().map(|[parent, donor]| [&**parent, donor]);
        let (strategy, mut draft) = match (strategy, parents) {
            (Strategy::Blind, _) => (strategy, self.recipe.draft(draw)?),
            (Strategy::MutateTape, Some(parents)) => {
                let tokens = self.tokens.draw(rng);
                (strategy, strategies::mutate_tape(self.recipe, parents, &tokens, draw, rng)?)
            }
            (_, Some(parents)) => {
                let tokens = self.tokens.draw(rng);
                (
                    strategy,
                    strategies::mutate_file(self.recipe, strategy, parents, tokens, draw, rng),
                )
            }
            _ => (Strategy::Generate, strategies::start_anew(self.recipe, draw)?),
        };
        draft.case.conditions.options =
            self.recipe.options(draw, parents.map(|[it, _]| &*it.options));
        draft.case.lineage = Some(Lineage { strategy, parent: parents.map(|[it, _]| it.name) });
        Ok(draft)
    }

    /// Whether `case` is a new value that has to give way to a smaller one.
    fn is_too_bulky(&self, case: &Case) -> bool {
        let is_new = |it: Lineage| {
            matches!(it.strategy, Strategy::Generate | Strategy::Blind | Strategy::MutateTape)
        };
        case.is_value()
            && case.lineage.is_some_and(is_new)
            && !lock(&self.state).bulk.allows(case.input().len())
    }

    /// Adds a case to the corpus, and drops those that it leaves without a feature.
    fn keep(
        &self,
        folder: &CorpusFolder<'_>,
        case: &Case,
        features: Vec<Feature>,
        seconds: f64,
        is_accepted: bool,
    ) -> Result<(), files::Error> {
        if !case.is_value() && !lock(&self.state).corpus.has_room(case.input()) {
            return Ok(());
        }
        let tape = case.is_value().then(|| case.original.tape(&self.recipe.model)).flatten();
        let tape = tape.map(|tape| tape.to_bytes());
        let options = case.conditions.options.clone();
        let name = folder.add(case.input(), &options, tape.as_deref())?;
        let entry = Entry { options, is_accepted, ..Entry::new(name, case.input(), tape) };
        let dropped = lock(&self.state).corpus.add(entry, features, seconds);
        dropped.into_iter().for_each(|name| folder.remove(name));
        Ok(())
    }
}

impl Source for Guide<'_> {
    fn is_guarded(&self, case: &Case) -> bool {
        self.guarding.is_guarded(case)
    }

    fn second_run(&self) -> Option<Case> {
        self.guarding.second_run()
    }

    fn postponed_run(&self) -> Option<Case> {
        self.guarding.postponed_run()
    }

    fn draft(&self, draw: &Draw) -> Result<Draft, EncodeError> {
        if !self.is_guiding() {
            return self.recipe.draft(draw);
        }
        let draft = self.breed(draw)?;
        // Only once, since the options may allow no smaller file.
        if self.is_too_bulky(&draft.case) { self.breed(&draw.another()) } else { Ok(draft) }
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
        self.runs_since_tally += 1;

        let mut state = lock(&self.guide.state);
        if may_be_news {
            state.seen.absorb(hits, rank, |feature, why| news.push((feature, why)));
        }
        let is_new = self.guide.is_guiding() && news.iter().any(|&(_, why)| why == News::Edge);
        self.guide.guarding.note(case, verdict, is_new);
        let Some(folder) = &self.guide.folder else { return Ok(()) };
        if self.runs_since_tally >= TALLY_EVERY && !hits.is_empty() {
            state.corpus.tally(hits);
            self.runs_since_tally = 0;
        }
        if let Some(Lineage { strategy, parent }) = case.lineage {
            state.bulk.pay(case.input().len(), seconds);
            state.scheduler.pay(strategy, news.iter().map(|&(_, why)| why), seconds);
            parent.into_iter().for_each(|parent| state.corpus.charge(parent, seconds));
        }
        self.may_record = state.scheduler.may_record();
        drop(state);

        if case.lineage.is_some_and(|lineage| lineage.strategy == Strategy::PutOperands) {
            self.guide.operands.hear(case, &verdict.outcome, is_new);
        }
        if news.is_empty() {
            return Ok(());
        }
        let features = news.into_iter().map(|(feature, _)| feature).collect();
        self.guide.keep(folder, case, features, seconds, verdict.outcome == Outcome::Accepted)
    }
}
