//! A target's findings: the first run of each signature is saved, and the others are counted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::Plan;
use super::record::{self, Sighting};
use crate::error::Error;
use crate::outdir::{self, Evidence, Finding, Outdir, Record, Saved, Standing};
use crate::report::{self, Live};
use crate::triage::{Diagnosis, Explanation, Kind, Shrunk, Signature};
use crate::workers::lock;

/// Keeps a target whose every failure looks new from filling the disk in a night.
const MOST_OF_A_KIND: usize = 100;

pub(super) struct Findings<'a> {
    plan: &'a Plan,
    /// The ID under which this campaign counts.
    campaign: String,
    outdir: &'a Outdir,
    live: &'a Live,
    state: Mutex<State>,
}

/// Which of the findings is meant.
#[derive(Clone, Copy)]
pub(super) struct Key(usize);

#[derive(Default)]
struct State {
    /// Those of earlier campaigns too.
    kept: Vec<Kept>,
    keys: BTreeMap<Signature, Key>,
    /// Those that have turned out to be no findings.
    dismissed: BTreeSet<Signature>,
    /// How many of each kind this campaign has saved, and how many runs it could not.
    added: BTreeMap<Kind, usize>,
    unsaved: u64,
    /// Those that this campaign has marked as fixed.
    fixed: Vec<Key>,
}

struct Kept {
    /// As it is on the disk, where its count includes earlier campaigns.
    saved: Saved,
    /// This campaign's runs with its signatures.
    count: u64,
}

impl<'a> Findings<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        campaign: String,
        earlier: Vec<Saved>,
        outdir: &'a Outdir,
        live: &'a Live,
    ) -> Result<Self, Error> {
        let findings = Self { plan, campaign, outdir, live, state: Mutex::default() };
        for mut saved in earlier {
            let fixed_at = saved.record.standing.fixed_at.clone();
            let standing = Standing { fixed_at, ..findings.standing(&saved.record, false) };
            if saved.record.standing != standing {
                saved.record.standing = standing;
                outdir.update(&saved)?;
            }
            lock(&findings.state).insert(saved, 0);
        }
        Ok(findings)
    }

    /// Counts a run. Gives its finding if this campaign has not met that before.
    pub(super) fn add(&self, sighting: Sighting<'_>) -> Result<Option<(Key, Saved)>, Error> {
        let Sighting { case, diagnosis, .. } = sighting;
        let mut state = lock(&self.state);
        let key = match state.keys.get(&diagnosis.signature).copied() {
            Some(key) => {
                let Kept { saved, count } = &mut state.kept[key.0];
                *count += 1;
                if *count > 1 {
                    return Ok(None);
                }
                let is_back = saved.record.standing.fixed_at.is_some();
                saved.record.standing = self.standing(&saved.record, is_back);
                match is_back || diagnosis.is_vague {
                    true => self.outdir.set_latest(saved, case.input())?,
                    false => self.outdir.update(saved)?,
                }
                key
            }
            None if self.takes_room(&mut state, diagnosis.signature.kind) => {
                state.insert(self.save(sighting)?, 1)
            }
            None => return Ok(None),
        };
        let kept = &state.kept[key.0];
        self.live.note(&report::campaign::announcement(&self.describe(kept)));
        Ok(Some((key, kept.saved.clone())))
    }

    /// Whether this campaign has met this signature: `Some(false)` if it was dismissed.
    pub(super) fn verdict(&self, signature: &Signature) -> Option<bool> {
        let state = lock(&self.state);
        let is_met = state.keys.get(signature).is_some_and(|key| state.kept[key.0].count > 0);
        (is_met || state.dismissed.contains(signature)).then_some(is_met)
    }

    pub(super) fn dismiss(&self, signature: &Signature) {
        lock(&self.state).dismissed.insert(signature.clone());
    }

    /// Whether some finding ended as this run did, whatever its stack.
    pub(super) fn has_any_like(&self, diagnosis: &Diagnosis) -> bool {
        let outcome = diagnosis.run.outcome.to_string();
        lock(&self.state).kept.iter().any(|kept| kept.saved.record.outcome == outcome)
    }

    pub(super) fn all(&self) -> Vec<(Key, Saved)> {
        lock(&self.state).select(|_| true)
    }

    /// The findings that a rebuild could have given this signature, if it would be saved as new.
    pub(super) fn resembling(&self, signature: &Signature) -> Vec<(Key, Saved)> {
        let state = lock(&self.state);
        let is_new = !state.keys.contains_key(signature) && state.has_room(signature.kind);
        state.select(|record| is_new && record.signatures().any(|own| own.resembles(signature)))
    }

    /// Takes `signature` for that finding's from now on, whoever had it in an earlier build.
    pub(super) fn add_alias(&self, key: Key, signature: &Signature) -> Result<(), Error> {
        lock(&self.state).keys.insert(signature.clone(), key);
        self.change(key, |saved| {
            if saved.record.has(signature) {
                return Ok(());
            }
            saved.record.add_alias(signature);
            saved.record.standing.ignored = self.plan.ignore.has(&saved.record);
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_fixed(&self, key: Key) -> Result<(), Error> {
        let State { kept, fixed, .. } = &mut *lock(&self.state);
        let saved = &mut kept[key.0].saved;
        saved.record.standing.fixed_at = Some(outdir::now());
        fixed.push(key);
        self.live.note(&report::campaign::fixed(&Finding::from(&*saved)));
        self.outdir.update(saved)
    }

    /// Takes back this campaign's marks: a target that refuses every file has fixed nothing.
    pub(super) fn unset_fixed(&self) -> Result<(), Error> {
        let keys = std::mem::take(&mut lock(&self.state).fixed);
        keys.into_iter().try_for_each(|key| self.amend(key, |it| it.standing.fixed_at = None))
    }

    pub(super) fn explain(&self, key: Key, more: Explanation) -> Result<(), Error> {
        self.change(key, |saved| {
            saved.record.stack = record::stack(&more.diagnosis);
            saved.record.message = record::message(&more.diagnosis);
            saved.record.backtrace = more.backtrace;
            self.outdir.set_output(saved, &more.diagnosis.run.output)
        })
    }

    pub(super) fn amend(&self, key: Key, change: impl FnOnce(&mut Record)) -> Result<(), Error> {
        self.change(key, |saved| {
            change(&mut saved.record);
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_minimized(&self, key: Key, file: &Shrunk, plan: &Plan) -> Result<(), Error> {
        self.change(key, |saved| self.outdir.set_minimized(saved, file, Some(&plan.recipe.model)))
    }

    pub(super) fn save_counts(&self) -> Result<(), Error> {
        for Kept { saved, count } in &mut lock(&self.state).kept {
            if saved.record.count_for(&self.campaign, *count) {
                self.outdir.update(saved)?;
            }
        }
        Ok(())
    }

    /// Those that this campaign has met, crashes first.
    pub(super) fn list(&self) -> Vec<Finding> {
        let state = lock(&self.state);
        let met = state.kept.iter().filter(|kept| kept.count > 0);
        let mut list: Vec<_> = met.map(|kept| self.describe(kept)).collect();
        list.sort_by(|a, b| (a.kind, &a.signature).cmp(&(b.kind, &b.signature)));
        list
    }

    /// Whether the finding with this signature gives exit status 1.
    pub(super) fn is_failing(&self, signature: &Signature) -> bool {
        let state = lock(&self.state);
        state.keys.get(signature).is_some_and(|key| self.fails(&state.kept[key.0].saved.record))
    }

    /// The IDs of those that were open when this campaign began, and have not shown since.
    pub(super) fn fixed(&self) -> Vec<String> {
        let state = lock(&self.state);
        let unmet = state.fixed.iter().map(|key| &state.kept[key.0]).filter(|kept| kept.count == 0);
        unmet.map(|kept| kept.saved.record.id.clone()).collect()
    }

    pub(super) fn unsaved(&self) -> u64 {
        lock(&self.state).unsaved
    }

    fn save(&self, sighting: Sighting<'_>) -> Result<Saved, Error> {
        let Sighting { plan: Plan { recipe, .. }, case, diagnosis, .. } = sighting;
        let tape = case.tape(&recipe.model);
        let mut record = sighting.record(tape.as_ref());
        record.count_for(&self.campaign, 1);
        record.standing = self.standing(&record, true);
        let output = &diagnosis.run.output;
        self.outdir.add(record, &Evidence { recipe, case, tape: tape.as_ref(), output })
    }

    /// That of a finding that is not fixed.
    fn standing(&self, record: &Record, is_news: bool) -> Standing {
        let ignored = self.plan.ignore.has(record);
        Standing { new: is_news && !ignored, ignored, fixed_at: None }
    }

    fn change(
        &self,
        key: Key,
        change: impl FnOnce(&mut Saved) -> Result<(), Error>,
    ) -> Result<(), Error> {
        change(&mut lock(&self.state).kept[key.0].saved)
    }

    fn takes_room(&self, state: &mut State, kind: Kind) -> bool {
        if state.has_room(kind) {
            *state.added.entry(kind).or_default() += 1;
            return true;
        }
        state.unsaved += 1;
        if state.unsaved == 1 {
            self.live.warn(format!(
                "{MOST_OF_A_KIND} findings of the kind {kind} are saved, which is the limit; \
                 further ones are only counted"
            ));
        }
        false
    }

    fn fails(&self, Record { kind, standing, .. }: &Record) -> bool {
        self.plan.fails_on(*kind) && !standing.ignored && (standing.new || !self.plan.fail_on_new)
    }

    fn describe(&self, Kept { saved, count }: &Kept) -> Finding {
        Finding { count: *count, failing: self.fails(&saved.record), ..saved.into() }
    }
}

impl State {
    fn insert(&mut self, saved: Saved, count: u64) -> Key {
        let key = Key(self.kept.len());
        self.keys.extend(saved.record.signatures().map(|signature| (signature, key)));
        self.kept.push(Kept { saved, count });
        key
    }

    fn select(&self, is_wanted: impl Fn(&Record) -> bool) -> Vec<(Key, Saved)> {
        let wanted = self.kept.iter().enumerate().filter(|(_, it)| is_wanted(&it.saved.record));
        wanted.map(|(at, kept)| (Key(at), kept.saved.clone())).collect()
    }

    fn has_room(&self, kind: Kind) -> bool {
        self.added.get(&kind).is_none_or(|&added| added < MOST_OF_A_KIND)
    }
}
