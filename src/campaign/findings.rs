//! The findings of one campaign: the first run of each signature is saved, the others are counted.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use super::{Finding, Plan};
use crate::cases::Case;
use crate::error::Error;
use crate::outdir::{self, Evidence, Outdir, Record, Versions};
use crate::report::{self, Live, text};
use crate::target::Run;
use crate::triage::{Repeats, Signature};
use crate::workers::lock;

/// Keeps a target whose every failure looks new from filling the disk in a night.
const MOST_OF_A_KIND: usize = 100;

pub(super) struct Findings<'a> {
    plan: &'a Plan,
    outdir: &'a Outdir,
    live: &'a Live,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    kept: BTreeMap<Signature, Kept>,
    unsaved: u64,
}

struct Kept {
    finding: Finding,
    /// As it is on the disk, where its count includes earlier campaigns.
    record: Record,
    /// How much of the finding's count the record has.
    recorded: u64,
}

impl<'a> Findings<'a> {
    pub(super) fn new(plan: &'a Plan, outdir: &'a Outdir, live: &'a Live) -> Self {
        Self { plan, outdir, live, state: Mutex::default() }
    }

    /// Counts a run, and says whether it was saved as the first of its signature.
    pub(super) fn add(
        &self,
        signature: &Signature,
        case: &Case,
        run: &Run,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let mut state = lock(&self.state);
        if let Some(kept) = state.kept.get_mut(signature) {
            kept.finding.count += 1;
            return Ok(false);
        }
        let kind = signature.kind;
        if state.kept.keys().filter(|known| known.kind == kind).count() >= MOST_OF_A_KIND {
            state.unsaved += 1;
            if state.unsaved == 1 {
                self.live.warn(format!(
                    "{MOST_OF_A_KIND} findings of the kind {kind} are saved, which is the limit; \
                     further ones are only counted"
                ));
            }
            return Ok(false);
        }
        let kept = self.save(signature, case, run, timeout)?;
        self.live.note(&report::campaign::announcement(&kept.finding));
        state.kept.insert(signature.clone(), kept);
        Ok(true)
    }

    pub(super) fn set_repeats(&self, signature: &Signature, repeats: Repeats) -> Result<(), Error> {
        match lock(&self.state).kept.get_mut(signature) {
            Some(kept) => {
                kept.finding.repeats = repeats;
                kept.record.repeats = repeats;
                kept.write(self.outdir)
            }
            None => Ok(()),
        }
    }

    pub(super) fn save_counts(&self) -> Result<(), Error> {
        let mut state = lock(&self.state);
        let mut stale = state.kept.values_mut().filter(|kept| kept.recorded < kept.finding.count);
        stale.try_for_each(|kept| kept.write(self.outdir))
    }

    /// Crashes first.
    pub(super) fn list(&self) -> Vec<Finding> {
        let state = lock(&self.state);
        state.kept.values().map(|kept| kept.finding.clone()).collect()
    }

    pub(super) fn unsaved(&self) -> u64 {
        lock(&self.state).unsaved
    }

    fn save(
        &self,
        signature: &Signature,
        case: &Case,
        run: &Run,
        timeout: Duration,
    ) -> Result<Kept, Error> {
        let Plan { recipe, target, command, folder, .. } = self.plan;
        let tape = &recipe.model.record(case.value_seed);
        let record = Record {
            id: outdir::identify(signature, command, case.input()),
            kind: signature.kind,
            signal: run.outcome.signal(),
            outcome: run.outcome.to_string(),
            signature: signature.key.clone(),
            count: 1,
            repeats: Repeats::default(),
            input: format!("input.{}", recipe.format.extension()),
            command: command.clone(),
            folder: folder.clone(),
            environment: target.command.env().clone(),
            target: target.clone(),
            timeout_seconds: timeout.as_secs_f64(),
            format: recipe.format.name().to_owned(),
            seed: recipe.seed,
            case: case.index,
            action: case.action(),
            lies: recipe.model.lies(tape),
            versions: Versions::current(),
        };
        let finding = self.describe(&record, run);
        let evidence = Evidence { recipe, case, tape, output: &run.output };
        let (record, recorded) = match self.outdir.find(&record) {
            Some(earlier) => (earlier, 0),
            None => (self.outdir.add(&record, &evidence).map(|()| record)?, 1),
        };
        Ok(Kept { finding, record, recorded })
    }

    fn describe(&self, record: &Record, run: &Run) -> Finding {
        let path = self.outdir.folder(record);
        Finding {
            kind: record.kind,
            signal: record.signal,
            count: 1,
            input: path.join(&record.input),
            path,
            id: record.id.clone(),
            outcome: record.outcome.clone(),
            signature: record.signature.clone(),
            failing: self.plan.fails_on(record.kind),
            repeats: record.repeats,
            case: record.case,
            action: record.action,
            excerpt: text::excerpt(&run.output),
        }
    }
}

impl Kept {
    fn write(&mut self, outdir: &Outdir) -> Result<(), Error> {
        self.record.count = self.record.count.saturating_add(self.finding.count - self.recorded);
        self.recorded = self.finding.count;
        outdir.update(&self.record)
    }
}
