//! Finds out why the target rejects well-formed files, and has the campaign spend less on those.

mod association;

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use quickfuzz_formats::Model;

use crate::cases::{Case, Purpose, Recipe};
use crate::exec::{Ending, Status};
use crate::input::Structure;
use crate::oracle::{Complaint, Outcome, Verdict, complaint};
use crate::outdir::schema::{self, Rejections};
use crate::workers::lock;
use association::{Association, Sample};

/// So many cases are looked at whatever that costs. From then on, the time between two is this
/// many times that of one.
const FREE_SAMPLES: usize = 1000;
const TIMES_AS_LONG: u32 = 50;

/// The latest are kept.
const MOST_SAMPLES: usize = 4000;
/// The samples are first reviewed at this number, and again at each doubling.
const FIRST_REVIEW: usize = 250;

/// A target that quotes its input in an unknown way has no end of complaints.
const MOST_COMPLAINTS: usize = 500;
const REPORTED_COMPLAINTS: usize = 10;

pub(super) struct Ledger<'a> {
    recipe: &'a Recipe,
    may_steer: bool,
    /// The constructions' names, which take tuning every size class.
    names: OnceLock<Vec<String>>,
    looked_at: AtomicUsize,
    state: Mutex<State>,
    report: Mutex<Option<Rejections>>,
}

#[derive(Clone, Default)]
struct State {
    samples: Vec<Sample>,
    added: usize,
    complaints: Vec<Entry>,
    by_template: HashMap<String, usize>,
    /// Only files of the whole model count for the shares.
    files: u64,
    accepted: u64,
}

#[derive(Clone)]
struct Entry {
    /// `None` for a mismatch, which has a finding of its own.
    complaint: Option<Complaint>,
    files: u64,
}

/// One worker's link to the ledger.
pub(super) struct Sampler<'a> {
    ledger: &'a Ledger<'a>,
    due: Instant,
}

impl<'a> Ledger<'a> {
    /// A user who has chosen constructions or weights is not overruled, even if it `may_steer`.
    pub(super) fn new(recipe: &'a Recipe, may_steer: bool) -> Self {
        let may_steer =
            may_steer && recipe.settings.only.is_empty() && recipe.settings.weights.is_empty();
        let (names, looked_at, state, report) = Default::default();
        Self { recipe, may_steer, names, looked_at, state, report }
    }

    pub(super) fn sampler(&self) -> Sampler<'_> {
        Sampler { ledger: self, due: Instant::now() }
    }

    /// As of the latest review.
    pub(super) fn report(&self) -> Option<Rejections> {
        lock(&self.report).clone()
    }

    /// Draws its conclusions anew.
    pub(super) fn review(&self) {
        let State { samples, complaints, files, accepted, .. } = lock(&self.state).clone();
        let association = Association::of(&samples);
        let mut order: Vec<_> = complaints.iter().enumerate().collect();
        order.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.files));
        let (mut listed, mut hopeless) = (Vec::new(), BTreeSet::new());
        for (number, entry) in order.into_iter().take(2 * REPORTED_COMPLAINTS) {
            let culprits = association.culprits(number);
            hopeless.extend(
                culprits.iter().filter(|it| it.is_certain).map(|it| self.name(it.construction)),
            );
            if let Some(Complaint { line, template }) =
                entry.complaint.clone().filter(|_| entry.files > 0)
            {
                let constructions = culprits.iter().map(|it| self.name(it.construction)).collect();
                listed.push(schema::Complaint {
                    message: template,
                    example: line,
                    files: entry.files,
                    constructions,
                });
            }
        }
        listed.truncate(REPORTED_COMPLAINTS);
        let (without, _) = self.do_without(listed.iter().flat_map(|it| it.constructions.clone()));
        let (avoided, model) = self.do_without(hopeless.into_iter().filter(|_| self.may_steer));
        self.recipe.steering.set(model);
        let report = Rejections { files, accepted, complaints: listed, without, avoided };
        *lock(&self.report) = (files > 0).then_some(report);
    }

    fn name(&self, construction: usize) -> String {
        let all = || self.recipe.model.predict().iter().map(|it| it.name.clone()).collect();
        self.names.get_or_init(all)[construction].clone()
    }

    /// Those of `names` that the model can do without, and the model that is left if there are any.
    fn do_without(&self, names: impl Iterator<Item = String>) -> (Vec<String>, Option<Model>) {
        let build = |names: &[String]| {
            let mut options = self.recipe.settings.to_options();
            options.without.extend_from_slice(names);
            (!names.is_empty()).then(|| self.recipe.format.model(&options).ok())?
        };
        let all = Vec::from_iter(names.collect::<BTreeSet<_>>());
        if let Some(model) = build(&all) {
            return (all, Some(model));
        }
        all.into_iter().fold((Vec::new(), None), |(fewer, last), name| {
            let more = [&fewer[..], &[name]].concat();
            build(&more).map_or((fewer, last), |model| (more, Some(model)))
        })
    }

    /// Says whether a review is due.
    fn add(&self, case: &Case, verdict: &Verdict) -> Option<bool> {
        let model = &self.recipe.model;
        let tape = case.original.tape(model);
        if tape.as_ref().is_some_and(|tape| !model.is_well_formed(tape)) {
            return None;
        }
        let (template, complaint) = match &verdict.outcome {
            Outcome::Accepted => (None, None),
            Outcome::Rejected(_) => {
                let complaint = Complaint::of(&verdict.run, case.input());
                (Some(complaint.template.clone()), Some(complaint))
            }
            Outcome::Mismatch(mismatch) => (Some(format!("{mismatch:?}")), None),
            _ => return None,
        };
        let constructions = tape.map(|tape| model.constructions(&tape)).unwrap_or_default();
        let counts = u64::from(!matches!(case.original.structure, Some(Structure::Steered(..))));

        let state = &mut *lock(&self.state);
        state.files += counts;
        state.accepted += counts * u64::from(verdict.run.ending == Ending::Ended(Status::Exit(0)));
        let complaint = match template {
            Some(template) => Some(state.count(template, complaint, counts)?),
            None => None,
        };
        let sample = Sample::new(constructions, complaint);
        match state.samples.get_mut(state.added % MOST_SAMPLES) {
            Some(oldest) => *oldest = sample,
            None => state.samples.push(sample),
        }
        state.added += 1;
        Some(
            state.added.is_multiple_of(FIRST_REVIEW)
                && (state.added / FIRST_REVIEW).is_power_of_two(),
        )
    }
}

impl State {
    /// Gives the complaint's number, if there is room for it.
    fn count(
        &mut self,
        template: String,
        complaint: Option<Complaint>,
        files: u64,
    ) -> Option<usize> {
        let next = self.complaints.len();
        let known = self.by_template.get(&template).copied().or_else(|| {
            let is_alike = |it: &Entry| {
                it.complaint
                    .as_ref()
                    .is_some_and(|it| complaint::are_alike(&it.template, &template))
            };
            self.complaints.iter().position(is_alike)
        });
        let number = known.or((next < MOST_COMPLAINTS).then_some(next))?;
        if number == next {
            self.by_template.insert(template, number);
            self.complaints.push(Entry { complaint, files: 0 });
        }
        self.complaints[number].files += files;
        Some(number)
    }
}

impl Sampler<'_> {
    /// Looks at a new file of the model, or at any case if there is none, as far as time allows.
    pub(super) fn observe(&mut self, case: &Case, verdict: &Verdict) {
        let is_new =
            matches!(case.original.structure, Some(Structure::Seed(_) | Structure::Steered(..)));
        let is_fit = (is_new && case.is_value()) || !self.ledger.recipe.has_model();
        if !is_fit || !matches!(case.purpose, Purpose::Try(_)) || Instant::now() < self.due {
            return;
        }
        let started = Instant::now();
        let is_review_due = self.ledger.add(case, verdict) == Some(true);
        if self.ledger.looked_at.fetch_add(1, Relaxed) >= FREE_SAMPLES {
            self.due = started + started.elapsed() * TIMES_AS_LONG;
        }
        if is_review_due {
            self.ledger.review();
        }
    }
}
