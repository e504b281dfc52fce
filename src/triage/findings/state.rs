//! What a campaign holds in memory of its findings.

use std::collections::BTreeMap;

use crate::outdir::Saved;
use crate::outdir::schema::{Kind, Record};
use crate::triage::{Diagnosis, Signature};

/// Keeps a target whose every failure looks new from filling the disk in a night.
pub(super) const MOST_OF_A_KIND: usize = 100;

/// Which of the findings is meant.
#[derive(Clone, Copy)]
pub(crate) struct Key(pub(super) usize);

#[derive(Default)]
pub(super) struct State {
    /// Those of earlier campaigns too.
    pub kept: Vec<Kept>,
    pub keys: BTreeMap<Signature, Key>,
    /// How many this campaign has saved of each kind, the ignored ones apart, and how many runs it
    /// could not.
    pub added: BTreeMap<(Kind, bool), usize>,
    pub unsaved: u64,
    /// Those that this campaign has marked as fixed.
    pub fixed: Vec<Key>,
}

pub(super) struct Kept {
    /// As it is on the disk, where its count includes earlier campaigns.
    pub saved: Saved,
    /// This campaign's runs with its signatures.
    pub count: u64,
    /// Whether it was in the folder when this campaign began.
    pub is_inherited: bool,
    /// Whether the first release saved it, and no campaign has met it since.
    is_from_first_release: bool,
    pub is_retracted: bool,
}

impl Kept {
    /// Whether the first release, which saved it, would have counted this run under it.
    pub(super) fn has_counted(&self, diagnosis: &Diagnosis) -> bool {
        let record = &self.saved.record;
        self.is_from_first_release
            && record.standing.fixed_at.is_none()
            && record.signatures().any(|key| diagnosis.former.iter().any(|former| former == key))
    }
}

impl State {
    pub(super) fn met(&self, signature: &Signature) -> Option<Key> {
        self.keys.get(signature).copied().filter(|key| self.kept[key.0].count > 0)
    }

    pub(super) fn insert(&mut self, saved: Saved, count: u64) -> Key {
        let key = Key(self.kept.len());
        self.keys.extend(Signature::all_of(&saved.record).map(|signature| (signature, key)));
        let is_from_first_release = saved.record.former_signatures.is_none();
        self.kept.push(Kept {
            saved,
            count,
            is_inherited: count == 0,
            is_from_first_release,
            is_retracted: false,
        });
        key
    }

    pub(super) fn select(&self, is_wanted: impl Fn(&Record) -> bool) -> Vec<(Key, Saved)> {
        let wanted = self
            .kept
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_retracted && is_wanted(&it.saved.record));
        wanted.map(|(at, kept)| (Key(at), kept.saved.clone())).collect()
    }

    pub(super) fn has_room(&self, shelf: (Kind, bool)) -> bool {
        self.added.get(&shelf).is_none_or(|&added| added < MOST_OF_A_KIND)
    }
}
