//! Follows the target's coverage: keeps the inputs that reach something new, and decides what
//! each next case is made from. `docs/guidance.md` describes it.

mod features;
mod pool;
mod ways;

use std::sync::{Arc, Mutex};

use quickfuzz_formats::Model;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use crate::cases::Case;
use crate::error::Error;
use crate::outdir::Corpus;
use crate::target::Run;
use crate::triage::Kind;
use crate::workers::lock;
use features::{Feature, Rank, Seen};
pub(crate) use pool::Entry;
use pool::Pool;
pub(crate) use ways::Way;
use ways::Ways;

/// One run in this many is tallied, to tell the rare edges from the common ones.
const TALLY_EVERY: u64 = 8;

/// What a campaign has reached.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Reach {
    pub edges: u64,
    pub guided: bool,
    /// The inputs that are kept.
    pub corpus: u64,
}

pub(crate) struct Guide<'a> {
    /// `None` if the edges are only counted.
    corpus: Option<Corpus<'a>>,
    model: &'a Model,
    state: Mutex<State>,
}

struct State {
    seen: Seen,
    pool: Pool,
    ways: Ways,
}

/// What a guided case is made from.
pub(crate) struct Lineage {
    pub way: Way,
    /// The entry to change, and another to borrow from. `None` for a new value.
    pub parents: Option<[Arc<Entry>; 2]>,
}

/// One worker's way to the guide. It knows most of what has been seen, and so scans without a lock.
pub(crate) struct Scout<'a> {
    guide: &'a Guide<'a>,
    seen: Seen,
    runs: u64,
}

impl<'a> Guide<'a> {
    /// Without a corpus it chooses nothing.
    pub(crate) fn new(model: &'a Model, corpus: Option<Corpus<'a>>, has_mutator: bool) -> Self {
        let state =
            State { seen: Seen::default(), pool: Pool::default(), ways: Ways::new(has_mutator) };
        Self { corpus, model, state: Mutex::new(state) }
    }

    pub(crate) fn scout(&self) -> Scout<'_> {
        Scout { guide: self, seen: Seen::default(), runs: 0 }
    }

    pub(crate) fn choose(&self, seed: u64) -> Option<Lineage> {
        self.corpus.as_ref()?;
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let State { pool, ways, .. } = &mut *lock(&self.state);
        let way = ways.draw(rng);
        let parents = pool.draw(way, rng);
        Some(Lineage { way: if parents.is_some() { way } else { Way::Generate }, parents })
    }

    pub(crate) fn reach(&self) -> Reach {
        let state = lock(&self.state);
        Reach { edges: state.seen.edges(), guided: self.corpus.is_some(), corpus: state.pool.len() }
    }

    /// Adds a case to the corpus, and drops those that it leaves without a feature.
    fn keep(
        &self,
        corpus: &Corpus<'_>,
        case: &Case,
        features: Vec<Feature>,
        seconds: f64,
    ) -> Result<(), Error> {
        let tape = case.is_value().then(|| case.tape(self.model)).flatten().map(|it| it.to_bytes());
        let entry = Entry::new(corpus.add(case.input(), tape.as_deref())?, case.input(), tape);
        let dropped = lock(&self.state).pool.add(entry, features, seconds);
        dropped.into_iter().for_each(|name| corpus.remove(name));
        Ok(())
    }
}

impl Scout<'_> {
    /// Takes note of a run, in which the target passed each edge as often as `hits` says.
    pub(crate) fn learn(&mut self, case: &Case, run: &Run, hits: &[u8]) -> Result<(), Error> {
        // A finding is saved as such. As a parent it would only breed more of itself.
        let hits = if Kind::of(&run.outcome).is_none() { hits } else { &[] };
        let rank = Rank::new(case.input().len(), case.is_value());
        let seconds = (case.making + run.elapsed).as_secs_f64();
        let (mut may_be_news, mut news) = (false, Vec::new());
        self.seen.absorb(hits, rank, |_, _| may_be_news = true);
        self.runs += 1;

        let mut state = lock(&self.guide.state);
        if may_be_news {
            state.seen.absorb(hits, rank, |feature, why| news.push((feature, why)));
        }
        let Some(corpus) = &self.guide.corpus else { return Ok(()) };
        if self.runs.is_multiple_of(TALLY_EVERY) {
            state.pool.tally(hits);
        }
        if let Some(Lineage { way, parents }) = &case.lineage {
            state.ways.pay(*way, news.iter().map(|&(_, why)| why), seconds);
            parents.iter().for_each(|[parent, _]| state.pool.charge(parent, seconds));
        }
        drop(state);

        if news.is_empty() {
            return Ok(());
        }
        self.guide.keep(
            corpus,
            case,
            news.into_iter().map(|(feature, _)| feature).collect(),
            seconds,
        )
    }
}
