//! A target's findings: the first run of each signature is saved, and the others are counted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::examiner::Explanation;
use super::record::{self, Sighting};
use super::{Diagnosis, Policy, Signature};
use crate::outdir::schema::{self, Kind, Listing, Record, Standing};
use crate::outdir::{Error, Minimized, Outdir, Saved};
use crate::progress::Progress;
use crate::workers::lock;

/// Keeps a target whose every failure looks new from filling the disk in a night.
const MOST_OF_A_KIND: usize = 100;

pub(crate) struct Findings<'a> {
    policy: &'a Policy,
    /// The ID under which this campaign counts.
    campaign: String,
    outdir: &'a Outdir,
    progress: &'a Progress,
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
    pub(crate) fn new(
        policy: &'a Policy,
        campaign: String,
        earlier: Vec<Saved>,
        outdir: &'a Outdir,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        let findings = Self { policy, campaign, outdir, progress, state: Mutex::default() };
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
    pub(super) fn add(&self, sighting: Sighting<'_>) -> Result<Option<Key>, Error> {
        let Sighting { case, diagnosis, .. } = sighting;
        let mut state = lock(&self.state);
        let key = match state.keys.get(&diagnosis.signature).copied() {
            Some(key) => {
                let Kept { saved, count } = &mut state.kept[key.0];
                *count += 1;
                if *count > 1 {
                    return Ok(None);
                }
                if !saved.damage.is_empty() {
                    let (record, evidence) = sighting.describe();
                    self.outdir.mend(saved, record, evidence)?;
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
        Ok(Some(key))
    }

    pub(super) fn get(&self, key: Key) -> Saved {
        lock(&self.state).kept[key.0].saved.clone()
    }

    pub(super) fn listing(&self, key: Key) -> Listing {
        self.describe(&lock(&self.state).kept[key.0])
    }

    /// Whether this campaign has met this signature: `Some(false)` if it was dismissed.
    pub(super) fn is_finding(&self, signature: &Signature) -> Option<bool> {
        let state = lock(&self.state);
        let is_met = state.keys.get(signature).is_some_and(|key| state.kept[key.0].count > 0);
        (is_met || state.dismissed.contains(signature)).then_some(is_met)
    }

    pub(super) fn dismiss(&self, signature: &Signature) {
        lock(&self.state).dismissed.insert(signature.clone());
    }

    /// Whether some finding ended as this run did, whatever its stack.
    pub(super) fn has_any_like(&self, diagnosis: &Diagnosis) -> bool {
        let outcome = diagnosis.verdict.outcome.to_string();
        lock(&self.state).kept.iter().any(|kept| kept.saved.record.outcome == outcome)
    }

    pub(super) fn all(&self) -> Vec<(Key, Saved)> {
        lock(&self.state).select(|_| true)
    }

    /// The findings that a rebuild could have given this signature, if it would be saved as new.
    pub(super) fn resembling(&self, signature: &Signature) -> Vec<(Key, Saved)> {
        let state = lock(&self.state);
        let is_new = !state.keys.contains_key(signature) && state.has_room(signature.kind);
        state.select(|record| is_new && signature.resembles_any_of(record))
    }

    /// Takes `signature` for that finding's from now on, whoever had it in an earlier build.
    pub(super) fn add_alias(&self, key: Key, signature: &Signature) -> Result<(), Error> {
        lock(&self.state).keys.insert(signature.clone(), key);
        self.change(key, |saved| {
            if signature.is_of(&saved.record) {
                return Ok(());
            }
            saved.record.add_alias(&signature.key);
            saved.record.standing.ignored = self.policy.ignore.has(&saved.record);
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_fixed(&self, key: Key) -> Result<(), Error> {
        let State { kept, fixed, .. } = &mut *lock(&self.state);
        let saved = &mut kept[key.0].saved;
        saved.record.standing.fixed_at = Some(schema::now());
        fixed.push(key);
        self.outdir.update(saved)
    }

    /// Takes back this campaign's marks: a target that refuses every file has fixed nothing.
    pub(crate) fn unset_fixed(&self) -> Result<(), Error> {
        let keys = std::mem::take(&mut lock(&self.state).fixed);
        keys.into_iter().try_for_each(|key| self.amend(key, |it| it.standing.fixed_at = None))
    }

    pub(super) fn explain(&self, key: Key, more: Explanation) -> Result<(), Error> {
        self.change(key, |saved| {
            saved.record.stack = record::stack(&more.diagnosis);
            saved.record.message = record::message(&more.diagnosis);
            saved.record.backtrace = more.backtrace;
            self.outdir.set_output(saved, &more.diagnosis.verdict.run.output)
        })
    }

    pub(super) fn amend(&self, key: Key, change: impl FnOnce(&mut Record)) -> Result<(), Error> {
        self.change(key, |saved| {
            change(&mut saved.record);
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_minimized(&self, key: Key, file: Minimized<'_>) -> Result<(), Error> {
        self.change(key, |saved| self.outdir.set_minimized(saved, file))
    }

    pub(crate) fn save_counts(&self) -> Result<(), Error> {
        for Kept { saved, count } in &mut lock(&self.state).kept {
            if saved.record.count_for(&self.campaign, *count) {
                self.outdir.update(saved)?;
            }
        }
        Ok(())
    }

    /// Those that this campaign has met, crashes first.
    pub(crate) fn list(&self) -> Vec<Listing> {
        let state = lock(&self.state);
        let met = state.kept.iter().filter(|kept| kept.count > 0);
        let mut list: Vec<_> = met.map(|kept| self.describe(kept)).collect();
        list.sort_by(|a, b| (a.kind, &a.signature).cmp(&(b.kind, &b.signature)));
        list
    }

    /// The IDs of those that were open when this campaign began, and have not shown since.
    pub(crate) fn fixed(&self) -> Vec<String> {
        let state = lock(&self.state);
        let unmet = state.fixed.iter().map(|key| &state.kept[key.0]).filter(|kept| kept.count == 0);
        unmet.map(|kept| kept.saved.record.id.clone()).collect()
    }

    pub(crate) fn unsaved(&self) -> u64 {
        lock(&self.state).unsaved
    }

    fn save(&self, sighting: Sighting<'_>) -> Result<Saved, Error> {
        let (mut record, evidence) = sighting.describe();
        record.count_for(&self.campaign, 1);
        record.standing = self.standing(&record, true);
        self.outdir.add(record, evidence)
    }

    /// That of a finding that is not fixed.
    fn standing(&self, record: &Record, is_news: bool) -> Standing {
        let ignored = self.policy.ignore.has(record);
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
            self.progress.warn(format!(
                "{MOST_OF_A_KIND} findings of the kind {kind} are saved, which is the limit; \
                 further ones are only counted"
            ));
        }
        false
    }

    fn fails(&self, Record { kind, standing, .. }: &Record) -> bool {
        self.policy.fails_on(*kind)
            && !standing.ignored
            && (standing.new || !self.policy.fail_on_new)
    }

    fn describe(&self, Kept { saved, count }: &Kept) -> Listing {
        Listing { count: *count, failing: self.fails(&saved.record), ..saved.into() }
    }
}

impl State {
    fn insert(&mut self, saved: Saved, count: u64) -> Key {
        let key = Key(self.kept.len());
        self.keys.extend(Signature::all_of(&saved.record).map(|signature| (signature, key)));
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
