//! Gives an input the values that the target has compared it with. `docs/comparisons.md`
//! describes it.
//!
//! A recorded run tells the operands of its comparisons. Where the input has one of them, a
//! *proposal* puts the other there. Proposals wait in a queue, and each makes one case.

mod edits;
mod fields;
mod integer;
mod matches;
mod proposals;
mod queue;
#[cfg(all(test, feature = "all"))]
mod tests;

use std::sync::{Arc, Mutex};

use memchr::memmem;
use quickfuzz_formats::tree::Part;
use quickfuzz_formats::{EncodeError, Model, Tape};

use super::corpus::Entry;
use crate::cases::{Action, Case, Draft, Draw, Lineage, Recipe, Strategy, quiet};
use crate::exec::Comparison;
use crate::input::{Input, Structure};
use crate::oracle::Outcome;
use crate::workers::lock;
use edits::{Change, Layout, Patch};
use fields::Survey;
use integer::{Integer, Order};
use queue::{Candidate, History, Queue, fingerprint};

pub(super) struct Operands<'a> {
    model: &'a Model,
    /// Whether bytes may be changed, and not only tapes.
    may_patch: bool,
    /// Whether a file without a tape is changed by its tree.
    has_trees: bool,
    queue: Mutex<Queue>,
    history: Mutex<History>,
}

impl<'a> Operands<'a> {
    pub(super) fn new(recipe: &'a Recipe) -> Self {
        let (queue, history) = Default::default();
        let has_trees = recipe.corpus_actions.contains(&Action::Structure);
        Self { model: &recipe.model, may_patch: recipe.has_mutator(), has_trees, queue, history }
    }

    pub(super) fn has_proposals(&self) -> bool {
        !lock(&self.queue).is_empty()
    }

    /// Whether the proposals that wait are so poor that new ones would be worth a recording.
    pub(super) fn wants_recording(&self) -> bool {
        !lock(&self.queue).has_promise()
    }

    /// The bytes in which operands are looked for, and which patches refer to: the content of the
    /// entry's tree, which is unpacked and has no lengths or checksums, or else its file.
    pub(super) fn view(&self, entry: &Entry) -> Vec<u8> {
        let file = entry.bytes.as_deref().unwrap_or_default();
        self.tree(entry).map_or_else(|| file.to_vec(), |tree| tree.content())
    }

    fn tree(&self, entry: &Entry) -> Option<Part> {
        entry.bytes.as_deref().filter(|_| self.has_trees && entry.tape.is_none()).map(Part::file)
    }

    /// Queues what the comparisons of a run of `entry` suggest. `file` is its view.
    pub(super) fn study(&self, entry: &Arc<Entry>, file: &[u8], comparisons: &[Comparison]) {
        if comparisons.is_empty() {
            return;
        }
        let tape = entry.tape.as_deref().and_then(Tape::from_bytes);
        let fields = tape.map(|tape| Survey { model: self.model, tape: &tape, file }.fields());
        let layout = Layout::new(file, fields.as_deref().unwrap_or_default());
        lock(&self.history).note_recording();
        let penalty = |key| lock(&self.history).penalty(key);
        let proposals = proposals::propose(&layout, comparisons, self.may_patch, penalty);
        lock(&self.queue).add(entry, proposals);
    }

    /// The case of the best proposal that makes a new file.
    pub(super) fn draft(&self, draw: &Draw) -> Result<Option<Draft>, EncodeError> {
        loop {
            let Some(Candidate { parent, proposal }) = lock(&self.queue).pop() else {
                return Ok(None);
            };
            lock(&self.history).note_try(proposal.key);
            let Some(mut draft) = self.carry_out(&proposal.change, &parent, draw)? else {
                continue;
            };
            let (file, hope) = (draft.case.input(), proposal.is_magic.then_some(proposal.promise));
            if parent.bytes.as_deref() != Some(file)
                && lock(&self.queue).admit(fingerprint(file), hope)
            {
                draft.case.conditions.options.clone_from(&parent.options);
                // The parent is not charged, or it would lose its turns with the other strategies.
                draft.case.lineage =
                    Some(Lineage { strategy: Strategy::PutOperands, parent: None });
                return Ok(Some(draft));
            }
        }
    }

    fn carry_out(
        &self,
        change: &Change,
        parent: &Entry,
        draw: &Draw,
    ) -> Result<Option<Draft>, EncodeError> {
        match change {
            Change::Tape(literals) => {
                let tape = parent.tape.as_deref().and_then(Tape::from_bytes).unwrap_or_default();
                let literals: Vec<_> = literals.iter().map(|(at, it)| (at, it.clone())).collect();
                let put = match quiet::hushed(true, || self.model.put(&tape, &literals)) {
                    Err(EncodeError::OverBudget(_)) => None,
                    result => result?,
                };
                let input = |(bytes, tape)| Input { bytes, structure: Some(Structure::Tape(tape)) };
                Ok(put.map(|put| Draft::new(draw, input(put))))
            }
            Change::Bytes(patches) => {
                let mut draft = Draft::new(draw, parent.input());
                let patched = match self.tree(parent) {
                    Some(tree) => Patch::apply_to_tree(patches, &tree),
                    None => Patch::apply(patches, &draft.case.original.bytes),
                };
                draft.case.mutant = Some((Action::Operands, patched));
                Ok(Some(draft))
            }
        }
    }

    /// Hears how one of its cases has fared. A clean one that had a magic value becomes a *lead*,
    /// to be recorded in its turn. As one input of the corpus among many, it could wait for minutes.
    pub(super) fn hear(&self, case: &Case, outcome: &Outcome, is_new: bool) {
        let hope = lock(&self.queue).take_hope(fingerprint(case.input()));
        if let Some(promise) = hope.filter(|_| outcome.is_clean()) {
            let entry = Entry::unkept(case, self.model);
            lock(&self.queue).add_lead((*outcome == Outcome::Accepted, is_new, promise), entry);
        }
    }

    pub(super) fn take_lead(&self) -> Option<Arc<Entry>> {
        lock(&self.queue).pop_lead()
    }
}

/// The strings and wide constants that parts of `file` were compared with, as it would spell them.
pub(super) fn tokens(file: &[u8], comparisons: &[Comparison]) -> Vec<Vec<u8>> {
    let mut pairs = Vec::new();
    for comparison in comparisons {
        match comparison {
            &Comparison::Numbers { bytes, operands, is_constant: true } => {
                let [have, want] = operands.map(|bits| Integer::new(bits, bytes.into()));
                let narrowed = |bytes| have.narrowed(bytes).zip(want.narrowed(bytes));
                let (have, want) = [1, 2, 4].into_iter().find_map(narrowed).unwrap_or((have, want));
                pairs.extend(Order::BOTH.map(|it| (have.to_bytes(it), want.to_bytes(it))));
            }
            Comparison::Numbers { .. } => {}
            Comparison::Bytes([first, second]) => {
                pairs.extend([(first.clone(), second.clone()), (second.clone(), first.clone())]);
            }
        }
    }
    let holds = |part: &[u8]| memmem::find(file, part).is_some();
    let is_token = |want: &[u8]| want.iter().filter(|&&byte| byte != 0 && byte != 0xff).count() > 1;
    pairs.retain(|(have, want)| is_token(want) && holds(have) && !holds(want));
    pairs.into_iter().map(|(_, want)| want).collect()
}
