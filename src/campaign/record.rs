//! What is written down of a finding's first run.

use std::time::Duration;

use quickfuzz_formats::Tape;

use super::Plan;
use crate::cases::Case;
use crate::outdir::{self, Record, Standing, Versions};
use crate::report::text;
use crate::stack::Frame;
use crate::target::Engine;
use crate::triage::{Diagnosis, Repeats};

const MOST_FRAMES: usize = 48;

/// A run that is a finding, and its circumstances.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub plan: &'a Plan,
    pub engine: Engine,
    pub timeout: Duration,
    pub case: &'a Case,
    pub diagnosis: &'a Diagnosis,
}

impl Sighting<'_> {
    /// It is yet to be counted, and given its standing.
    pub(super) fn record(self, tape: Option<&Tape>) -> Record {
        let Self { plan, engine, timeout, case, diagnosis } = self;
        let Plan { recipe, target, command, folder, .. } = plan;
        let Diagnosis { signature, run, .. } = diagnosis;
        Record {
            id: outdir::identify(signature),
            kind: signature.kind,
            signal: run.outcome.signal(),
            outcome: run.outcome.to_string(),
            signature: signature.key.clone(),
            aliases: Vec::new(),
            count: 0,
            counts: Default::default(),
            standing: Standing::default(),
            engine,
            repeats: Repeats::default(),
            failing: plan.fails_on(signature.kind),
            found_at: outdir::now(),
            message: message(diagnosis),
            stack: stack(diagnosis),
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
            sample: case.file().map(|path| path.to_string_lossy().into_owned()),
            action: case.action(),
            lies: tape.map(|tape| recipe.model.lies(tape)).unwrap_or_default(),
            versions: Versions::current(),
        }
    }
}

pub(super) fn stack(diagnosis: &Diagnosis) -> Vec<Frame> {
    diagnosis.stack.iter().take(MOST_FRAMES).cloned().collect()
}

/// The heading of the report, or else the end of the output.
pub(super) fn message(diagnosis: &Diagnosis) -> String {
    let Some(report) = diagnosis.report() else {
        return text::last_lines(&diagnosis.run.output);
    };
    let is_stack = |line: &str| {
        line.starts_with("    #") || line.contains("==    at 0x") || line == "stack backtrace:"
    };
    let heading = report.lines().take_while(|line| !is_stack(line)).filter(|line| !line.is_empty());
    text::last_lines(heading.take(4).collect::<Vec<_>>().join("\n").as_bytes())
}
