//! The findings of one campaign: the first run of each signature is saved, the others are counted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use quickfuzz_formats::Tape;

use super::Plan;
use crate::cases::Case;
use crate::error::Error;
use crate::outdir::{self, Evidence, Finding, Outdir, Record, Saved, Versions};
use crate::report::{self, Live, text};
use crate::stack::Frame;
use crate::triage::{Diagnosis, Explanation, Repeats, Shrunk, Signature};
use crate::workers::lock;

/// Keeps a target whose every failure looks new from filling the disk in a night.
const MOST_OF_A_KIND: usize = 100;

const MOST_FRAMES: usize = 48;

pub(super) struct Findings<'a> {
    plan: &'a Plan,
    outdir: &'a Outdir,
    live: &'a Live,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    kept: BTreeMap<Signature, Kept>,
    /// Those that have turned out to be no findings.
    dismissed: BTreeSet<Signature>,
    unsaved: u64,
}

struct Kept {
    /// As it is on the disk, where its count includes earlier campaigns.
    saved: Saved,
    /// This campaign's runs with its signature, and how many of them the record has.
    count: u64,
    recorded: u64,
}

impl<'a> Findings<'a> {
    pub(super) fn new(plan: &'a Plan, outdir: &'a Outdir, live: &'a Live) -> Self {
        Self { plan, outdir, live, state: Mutex::default() }
    }

    /// Counts a run. If it is the first of its signature in the folder, saves it and gives its tape.
    pub(super) fn add(
        &self,
        diagnosis: &Diagnosis,
        case: &Case,
        timeout: Duration,
    ) -> Result<Option<Tape>, Error> {
        let mut state = lock(&self.state);
        let signature = &diagnosis.signature;
        if let Some(kept) = state.kept.get_mut(signature) {
            kept.count += 1;
            return Ok(None);
        }
        if !self.has_room(&mut state, signature) {
            return Ok(None);
        }
        let id = outdir::identify(signature, &self.plan.command);
        let (saved, tape) = match self.outdir.find(signature.kind, &id) {
            Some(earlier) if diagnosis.is_vague => {
                self.outdir.set_latest(&earlier, case.input()).map(|()| (earlier, None))?
            }
            Some(earlier) => (earlier, None),
            None => {
                let (recipe, output) = (&self.plan.recipe, &diagnosis.run.output);
                let tape = case.tape(&recipe.model).unwrap_or_default();
                let record = self.record(id, diagnosis, case, &tape, timeout);
                let evidence = Evidence { recipe, case, tape: &tape, output };
                (self.outdir.add(record, &evidence)?, Some(tape))
            }
        };
        let kept = Kept { saved, count: 1, recorded: tape.is_some().into() };
        self.live.note(&report::campaign::announcement(&self.describe(&kept), tape.is_some()));
        state.kept.insert(signature.clone(), kept);
        Ok(tape)
    }

    /// Whether this signature has been met: `Some(false)` if it was dismissed.
    pub(super) fn verdict(&self, signature: &Signature) -> Option<bool> {
        let state = lock(&self.state);
        let is_kept = state.kept.contains_key(signature);
        (is_kept || state.dismissed.contains(signature)).then_some(is_kept)
    }

    pub(super) fn dismiss(&self, signature: &Signature) {
        lock(&self.state).dismissed.insert(signature.clone());
    }

    /// Whether some finding ended as this run did, whatever its stack.
    pub(super) fn has_any_like(&self, diagnosis: &Diagnosis) -> bool {
        let outcome = diagnosis.run.outcome.to_string();
        lock(&self.state).kept.values().any(|kept| kept.saved.record.outcome == outcome)
    }

    pub(super) fn explain(&self, signature: &Signature, more: Explanation) -> Result<(), Error> {
        self.change(signature, |saved| {
            saved.record.stack = stored_stack(&more.diagnosis);
            saved.record.message = message(&more.diagnosis);
            saved.record.backtrace = more.backtrace;
            self.outdir.set_output(saved, &more.diagnosis.run.output)
        })
    }

    pub(super) fn set_repeats(&self, signature: &Signature, repeats: Repeats) -> Result<(), Error> {
        self.change(signature, |saved| {
            saved.record.repeats = repeats;
            self.outdir.update(saved)
        })
    }

    pub(super) fn set_minimized(&self, signature: &Signature, file: &Shrunk) -> Result<(), Error> {
        let model = Some(&self.plan.recipe.model);
        self.change(signature, |saved| self.outdir.set_minimized(saved, file, model))
    }

    pub(super) fn save_counts(&self) -> Result<(), Error> {
        for kept in lock(&self.state).kept.values_mut().filter(|kept| kept.recorded < kept.count) {
            let total = &mut kept.saved.record.count;
            *total = total.saturating_add(kept.count - kept.recorded);
            kept.recorded = kept.count;
            self.outdir.update(&kept.saved)?;
        }
        Ok(())
    }

    /// Crashes first.
    pub(super) fn list(&self) -> Vec<Finding> {
        lock(&self.state).kept.values().map(|kept| self.describe(kept)).collect()
    }

    pub(super) fn unsaved(&self) -> u64 {
        lock(&self.state).unsaved
    }

    fn change(
        &self,
        signature: &Signature,
        change: impl FnOnce(&mut Saved) -> Result<(), Error>,
    ) -> Result<(), Error> {
        lock(&self.state).kept.get_mut(signature).map_or(Ok(()), |kept| change(&mut kept.saved))
    }

    fn has_room(&self, state: &mut State, &Signature { kind, .. }: &Signature) -> bool {
        if state.kept.keys().filter(|known| known.kind == kind).count() < MOST_OF_A_KIND {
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

    fn record(
        &self,
        id: String,
        diagnosis: &Diagnosis,
        case: &Case,
        tape: &Tape,
        timeout: Duration,
    ) -> Record {
        let Plan { recipe, target, command, folder, .. } = self.plan;
        let Diagnosis { signature, run, .. } = diagnosis;
        Record {
            id,
            kind: signature.kind,
            signal: run.outcome.signal(),
            outcome: run.outcome.to_string(),
            signature: signature.key.clone(),
            count: 1,
            repeats: Repeats::default(),
            failing: self.plan.fails_on(signature.kind),
            found_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            message: message(diagnosis),
            stack: stored_stack(diagnosis),
            backtrace: Vec::new(),
            input: format!("input.{}", recipe.format.extension()),
            input_bytes: case.input().len() as u64,
            shrinking: None,
            command: command.clone(),
            folder: folder.clone(),
            environment: target.command.env().clone(),
            target: target.clone(),
            timeout_seconds: timeout.as_secs_f64(),
            format: recipe.format.name().to_owned(),
            model: recipe.settings.clone(),
            seed: recipe.seed,
            case: case.index,
            action: case.action(),
            lies: recipe.model.lies(tape),
            versions: Versions::current(),
        }
    }

    fn describe(&self, Kept { saved, count, .. }: &Kept) -> Finding {
        Finding { count: *count, failing: self.plan.fails_on(saved.record.kind), ..saved.into() }
    }
}

fn stored_stack(diagnosis: &Diagnosis) -> Vec<Frame> {
    diagnosis.stack.iter().take(MOST_FRAMES).cloned().collect()
}

/// The heading of the report, or else the end of the output.
fn message(diagnosis: &Diagnosis) -> String {
    let Some(report) = diagnosis.report() else {
        return text::last_lines(&diagnosis.run.output);
    };
    let is_stack = |line: &str| {
        line.starts_with("    #") || line.contains("==    at 0x") || line == "stack backtrace:"
    };
    let heading = report.lines().take_while(|line| !is_stack(line)).filter(|line| !line.is_empty());
    text::last_lines(heading.take(4).collect::<Vec<_>>().join("\n").as_bytes())
}
