//! A target's findings: the first run of each signature is saved, and the others are counted.

mod state;

use std::sync::Mutex;

use super::examiner::{self, Explanation};
use super::record::{self, Sighting};
use super::{Diagnosis, Policy, Signature};
use crate::input::Stimulus;
use crate::outdir::schema::{self, Kind, Listing, Record, Standing};
use crate::outdir::{Error, Minimized, Outdir, Saved};
use crate::progress::Progress;
use crate::workers::lock;
pub(crate) use state::Key;
use state::{Kept, MOST_OF_A_KIND, State};

pub(crate) struct Findings<'a> {
    policy: &'a Policy,
    /// The ID under which this campaign counts.
    campaign: String,
    outdir: &'a Outdir,
    progress: &'a Progress,
    state: Mutex<State>,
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

    /// Counts a run, if this campaign has met its signature before. Says whether it has.
    pub(super) fn count(&self, signature: &Signature) -> bool {
        let mut state = lock(&self.state);
        state.met(signature).map(|key| state.kept[key.0].count += 1).is_some()
    }

    /// How often this campaign has met the finding with this signature.
    pub(super) fn times_met(&self, signature: &Signature) -> u64 {
        let state = lock(&self.state);
        state.met(signature).map_or(0, |key| state.kept[key.0].count)
    }

    /// Counts or saves a run. Gives its finding if this campaign has not met that before.
    pub(super) fn add(&self, sighting: Sighting<'_>) -> Result<Option<Key>, Error> {
        let Sighting { case, diagnosis, .. } = sighting;
        let mut state = lock(&self.state);
        let Some(key) = state.keys.get(&diagnosis.signature).copied() else {
            if !self.takes_room(&mut state, diagnosis) {
                return Ok(None);
            }
            // What an earlier release counted under another finding is no news.
            let is_news = !state.kept.iter().any(|kept| kept.has_counted(diagnosis));
            let saved = self.save(sighting, is_news)?;
            return Ok(Some(state.insert(saved, 1)));
        };
        let Kept { saved, count, .. } = &mut state.kept[key.0];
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
            true => {
                let conditions = &diagnosis.conditions(&case.conditions);
                self.outdir.set_latest(saved, Stimulus::new(case.input(), conditions))?;
            }
            false => self.outdir.update(saved)?,
        }
        Ok(Some(key))
    }

    /// Takes back a hang that this campaign has saved, since it has ended in another failure.
    /// Further runs that hang there are not looked into again.
    pub(super) fn retract(&self, key: Key) -> Result<(), Error> {
        let kept = &mut lock(&self.state).kept[key.0];
        kept.is_retracted = !kept.is_inherited;
        if kept.is_retracted { self.outdir.retract(&kept.saved) } else { Ok(()) }
    }

    pub(super) fn get(&self, key: Key) -> Saved {
        lock(&self.state).kept[key.0].saved.clone()
    }

    pub(super) fn listing(&self, key: Key) -> Listing {
        self.describe(&lock(&self.state).kept[key.0])
    }

    pub(super) fn has_met(&self, signature: &Signature) -> bool {
        lock(&self.state).met(signature).is_some()
    }

    /// Whether some finding may be the one of which `first` shows a part.
    pub(super) fn may_know(&self, first: &Diagnosis) -> bool {
        let (outcome, state) = (first.verdict.outcome.to_string(), lock(&self.state));
        let needs_rerun = first.is_vague || examiner::fuller_mode(first).is_some();
        let is_alike = |record: &Record| {
            record.outcome == outcome
                && (first.is_vague || record.signature.starts_with(&first.signature.key))
        };
        needs_rerun && state.kept.iter().any(|kept| is_alike(&kept.saved.record))
    }

    /// Whether it is known, or would be saved.
    pub(super) fn has_room_for(&self, diagnosis: &Diagnosis) -> bool {
        let state = lock(&self.state);
        state.keys.contains_key(&diagnosis.signature) || state.has_room(self.shelf(diagnosis))
    }

    pub(super) fn all(&self) -> Vec<(Key, Saved)> {
        lock(&self.state).select(|_| true)
    }

    /// The findings that this could be in spite of its signature, if that is new.
    pub(super) fn resembling(&self, diagnosis: &Diagnosis) -> Vec<(Key, Saved)> {
        let state = lock(&self.state);
        let is_new = !state.keys.contains_key(&diagnosis.signature);
        state.select(|record| is_new && diagnosis.resembles(record))
    }

    /// Takes the signature of `now` for that finding's from now on, whoever had it in an earlier build.
    pub(super) fn add_alias(&self, key: Key, now: &Diagnosis) -> Result<(), Error> {
        if now.lacks_cause() {
            // Every wrong output would be counted under it.
            return Ok(());
        }
        lock(&self.state).keys.insert(now.signature.clone(), key);
        self.change(key, |saved| {
            let record = &mut saved.record;
            if now.signature.is_of(record) && record.former_signatures.is_some() {
                return Ok(());
            }
            record.add_alias(&now.signature.key);
            record.add_synonyms(&now.synonyms);
            record.former_signatures.get_or_insert_with(|| now.former.clone());
            if record.stack.is_empty() {
                record.stack = record::stack(now);
            }
            record.standing.ignored = self.policy.ignore.has(record);
            self.outdir.update(saved)
        })
    }

    /// Whether a finding has this signature, in this campaign or an earlier one.
    pub(super) fn knows(&self, signature: &Signature) -> bool {
        lock(&self.state).keys.contains_key(signature)
    }

    /// Counts this campaign's further runs with the signature `seen` under the finding of `known`.
    pub(super) fn count_as(&self, seen: &Signature, known: &Signature) -> Option<Key> {
        let keys = &mut lock(&self.state).keys;
        let key = keys.get(known).copied()?;
        keys.insert(seen.clone(), key);
        Some(key)
    }

    /// Counts further runs that end in `crash` under the finding of its `twin`. That is not saved
    /// as an alias, since many heap errors may end in one abort.
    pub(super) fn add_twin(&self, crash: &Diagnosis, twin: &Diagnosis) -> Result<(), Error> {
        let Some(key) = self.count_as(&crash.signature, &twin.signature) else { return Ok(()) };
        self.amend(key, |record| {
            record.add_former_signatures(&twin.former);
            record.standing.ignored = self.policy.ignore.has(record);
            record.standing.new &= !record.standing.ignored;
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
            record::add_explanation(&mut saved.record, &more);
            self.outdir.set_output(saved, &more.diagnosis.verdict.run.output)
        })
    }

    pub(super) fn amend(&self, key: Key, change: impl FnOnce(&mut Record)) -> Result<(), Error> {
        self.change(key, |saved| {
            change(&mut saved.record);
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_options(&self, key: Key, options: Vec<String>) -> Result<(), Error> {
        self.change(key, |saved| self.outdir.set_options(saved, options))
    }

    pub(super) fn set_minimized(&self, key: Key, file: Minimized<'_>) -> Result<(), Error> {
        self.change(key, |saved| self.outdir.set_minimized(saved, file))
    }

    pub(crate) fn save_counts(&self) -> Result<(), Error> {
        for Kept { saved, count, .. } in &mut lock(&self.state).kept {
            if saved.record.count_for(&self.campaign, *count) {
                self.outdir.update(saved)?;
            }
        }
        Ok(())
    }

    /// Those that this campaign has met, crashes first.
    pub(crate) fn list(&self) -> Vec<Listing> {
        let state = lock(&self.state);
        let met = state.kept.iter().filter(|kept| kept.count > 0 && !kept.is_retracted);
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

    fn save(&self, sighting: Sighting<'_>, is_news: bool) -> Result<Saved, Error> {
        let (mut record, evidence) = sighting.describe();
        record.count_for(&self.campaign, 1);
        record.standing = self.standing(&record, is_news);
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

    /// What the limit on a campaign's findings counts it under.
    fn shelf(&self, diagnosis: &Diagnosis) -> (Kind, bool) {
        (diagnosis.signature.kind, self.policy.ignore.covers(diagnosis))
    }

    fn takes_room(&self, state: &mut State, diagnosis: &Diagnosis) -> bool {
        let shelf @ (kind, is_ignored) = self.shelf(diagnosis);
        let has_room = state.has_room(shelf);
        let added = state.added.entry(shelf).or_default();
        *added += 1;
        if *added == MOST_OF_A_KIND + 1 && !is_ignored {
            self.progress.warn(format!(
                "{MOST_OF_A_KIND} findings of the kind {kind} are saved, which is the limit; \
                 further ones are only counted"
            ));
        }
        state.unsaved += u64::from(!has_room);
        has_room
    }

    fn fails(&self, Record { kind, standing, .. }: &Record) -> bool {
        self.policy.fails_on(*kind)
            && !standing.ignored
            && (standing.new || !self.policy.fail_on_new)
    }

    fn describe(&self, Kept { saved, count, .. }: &Kept) -> Listing {
        Listing { count: *count, failing: self.fails(&saved.record), ..saved.into() }
    }
}
