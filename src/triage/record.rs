//! What is written down of a finding, and what can be made of that again.

use std::time::Duration;

use clap::ValueEnum;
use quickfuzz_formats::{Model, Tape};

use super::examiner::Explanation;
use super::{Context, Diagnosis, Invocation, Shrunk, provenance};
use crate::cases::{Action, Case, Profile, Settings, quiet};
use crate::exec::Engine;
use crate::input::Stimulus;
use crate::oracle::{AgreeOn, BadPattern, Checks, Rules, Subject};
use crate::outdir::schema::{self, Record, Repeats, Shrinking, Standing, Versions};
use crate::outdir::{self, Evidence, Minimized, Saved};
use crate::{files, text};

const MOST_FRAMES: usize = 48;

/// How the report of a driver of `--call` begins.
const DRIVER: &str = "==quickfuzz== ";

/// A run that is a finding, and its circumstances.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub context: &'a Context<'a>,
    pub timeout: Duration,
    pub case: &'a Case,
    pub diagnosis: &'a Diagnosis,
}

impl<'a> Sighting<'a> {
    /// The record is yet to be counted, and given its standing.
    pub(super) fn describe(self) -> (Record, Evidence<'a>) {
        let Self { context, timeout, case, diagnosis } = self;
        let Context { recipe, subject, invocation, policy, engine, .. } = context;
        let tape = case.original.tape(&recipe.model);
        let record = Record {
            engine: engine.to_string(),
            failing: policy.fails_on(diagnosis.signature.kind),
            input: format!("input.{}", recipe.extension),
            format: recipe.format.name().to_owned(),
            model: model(&recipe.settings),
            vary: recipe.variation.texts(),
            seed: recipe.seed,
            case: case.purpose.index(),
            sample: case.sample.as_ref().map(|path| path.to_string_lossy().into_owned()),
            action: case.action().to_string(),
            lies: tape.as_ref().map(|tape| recipe.model.lies(tape)).unwrap_or_default(),
            faults: tape.as_ref().map(|tape| recipe.model.faults(tape)).unwrap_or_default(),
            ..of_failure(diagnosis, case.stimulus(), subject, invocation, timeout)
        };
        let evidence = Evidence {
            input: case.input(),
            original: &case.original.bytes,
            value: tape.map(|tape| value(&recipe.model, &tape)),
            description: recipe.description.as_ref(),
            output: &diagnosis.verdict.run.output,
            outputs: outputs(diagnosis),
            is_dangerous: recipe.needs_sandbox,
        };
        (record, evidence)
    }
}

/// What any finding's record holds. It is that of a fresh run on a file that no model made, whose
/// name is yet to be set.
pub(super) fn of_failure(
    diagnosis: &Diagnosis,
    input: Stimulus<'_>,
    subject: &Subject,
    invocation: &Invocation,
    timeout: Duration,
) -> Record {
    let Diagnosis { signature, verdict, .. } = diagnosis;
    let record = Record {
        id: outdir::identify(&signature.key),
        kind: signature.kind,
        signal: verdict.outcome.signal().map(String::from),
        outcome: verdict.outcome.to_string(),
        signature: signature.key.clone(),
        aliases: Vec::new(),
        synonyms: diagnosis.synonyms.clone(),
        former_signatures: Some(diagnosis.former.clone()),
        count: 0,
        counts: Default::default(),
        standing: Standing::default(),
        engine: Engine::Spawn.to_string(),
        repeats: Repeats::default(),
        long_run: None,
        failing: false,
        found_at: schema::now(),
        message: message(diagnosis),
        stack: stack(diagnosis),
        backtrace: Vec::new(),
        input: String::new(),
        input_bytes: input.bytes.len() as u64,
        conditions: (&diagnosis.conditions(input.conditions)).into(),
        latest_conditions: None,
        shrinking: None,
        command: invocation.command.clone(),
        folder: invocation.folder.clone(),
        environment: subject.target.command.env.clone(),
        target: target(subject),
        timeout_seconds: timeout.as_secs_f64(),
        format: String::new(),
        model: schema::Model::default(),
        vary: Vec::new(),
        seed: 0,
        case: None,
        sample: None,
        action: Action::None.to_string(),
        lies: Vec::new(),
        faults: Vec::new(),
        source: None,
        builds: Vec::new(),
        versions: Versions::current(),
        anchor: None,
        checksums: Vec::new(),
    };
    Record { source: provenance::excerpt(&record), builds: provenance::builds(&record), ..record }
}

/// The message stays that of the minimized file, if there is one.
pub(super) fn add_explanation(record: &mut Record, more: &Explanation) {
    record.stack = stack(&more.diagnosis);
    record.backtrace.clone_from(&more.backtrace);
    record.source = provenance::excerpt(record);
    if record.shrinking.is_none() {
        record.message = message(&more.diagnosis);
    }
}

/// Those that a mismatch shows in.
pub(super) fn outputs(diagnosis: &Diagnosis) -> Option<&[Vec<u8>; 2]> {
    diagnosis.verdict.contrast.as_ref()?.outputs.as_ref()
}

pub(crate) fn target(Subject { target, rules }: &Subject) -> schema::Target {
    schema::Target {
        command: (&target.command).into(),
        input_name: target.input_name.clone(),
        memory_limit: target.memory_limit,
        sandbox: target.sandbox,
        allow_write: target.allow_write.clone(),
        heap_guard: target.heap_guard.into(),
        crash_exit: rules.crash_exit.clone(),
        crash_output: rules.crash_output.as_ref().map(|pattern| pattern.as_str().to_owned()),
        skip_frames: rules.skip_frames.clone(),
        compare: target.second.as_ref().map(Into::into),
        agree_on: match rules.checks.agree_on {
            AgreeOn::Status => schema::AgreeOn::Status,
            AgreeOn::Output => schema::AgreeOn::Output,
        },
        round_trip: rules.checks.round_trip,
        must_accept: rules.checks.must_accept,
    }
}

/// The reverse of [`target`].
pub(crate) fn subject(target: &schema::Target) -> Result<Subject, BadPattern> {
    let crash_output = target.crash_output.as_deref().map(Rules::pattern).transpose()?;
    let agree_on = match target.agree_on {
        schema::AgreeOn::Status => AgreeOn::Status,
        schema::AgreeOn::Output => AgreeOn::Output,
    };
    let rules = Rules {
        checks: Checks { agree_on, round_trip: target.round_trip, must_accept: target.must_accept },
        crash_exit: target.crash_exit.clone(),
        crash_output,
        skip_frames: target.skip_frames.clone(),
    };
    Ok(Subject { target: target.into(), rules })
}

pub(crate) fn model(settings: &Settings) -> schema::Model {
    let Settings { size, only, without, weights, .. } = settings.clone();
    let profile = settings.to_options().profile.to_string();
    schema::Model { size, profile, only, without, weights }
}

/// The reverse of [`model`]. `None` for a profile that this release lacks.
pub(crate) fn settings(model: &schema::Model) -> Option<Settings> {
    let schema::Model { size, profile, only, without, weights } = model.clone();
    Some(Settings {
        size,
        profile: Profile::from_str(&profile, true).ok()?,
        only,
        without,
        weights,
    })
}

/// With its value, if `model` made it.
pub(crate) fn minimized<'a>(shrunk: &'a Shrunk, model: Option<&Model>) -> Minimized<'a> {
    let made = model.zip(shrunk.tape.as_ref());
    let shrinking = Shrinking {
        bytes: shrunk.bytes.len() as u64,
        runs: shrunk.runs,
        complete: shrunk.is_complete,
        lies: made.map(|(model, tape)| model.lies(tape)),
        faults: made.map(|(model, tape)| model.faults(tape)).unwrap_or_default(),
    };
    let mut value = made.map(|(model, tape)| value(model, tape));
    if let Some((value, blame)) = value.as_mut().zip(shrunk.blame.as_ref()) {
        value.text.clone_from(&blame.text);
    }
    Minimized {
        bytes: &shrunk.bytes,
        value,
        shrinking,
        message: shrunk.failure.as_ref().map(message),
        outputs: shrunk.failure.as_ref().and_then(outputs),
    }
}

/// The tape of the minimized file or else of the original, if `model` still makes that of it.
pub(crate) fn tape(saved: &Saved, model: &Model) -> Option<Tape> {
    saved.tapes().into_iter().find_map(|(tape, file)| {
        let tape = Tape::from_bytes(&files::read(&tape).ok()?)?;
        let made = quiet::hushed(true, || model.replay(&tape)).ok()?;
        (made == files::read(&file).ok()?).then_some(tape)
    })
}

fn value(model: &Model, tape: &Tape) -> outdir::Value {
    outdir::Value { text: model.describe(tape), tape: tape.to_bytes() }
}

pub(super) fn stack(diagnosis: &Diagnosis) -> Vec<schema::Frame> {
    diagnosis.stack.iter().take(MOST_FRAMES).map(Into::into).collect()
}

/// The heading of the report, or else the end of the output.
pub(super) fn message(diagnosis: &Diagnosis) -> String {
    if let Some(contrast) = &diagnosis.verdict.contrast {
        return contrast.message.clone();
    }
    if let Some(block) = &diagnosis.block {
        return text::capitalised(&block.account);
    }
    let Some(report) = diagnosis.report() else {
        return text::last_lines(&diagnosis.verdict.run.output);
    };
    if report.contains(DRIVER) {
        return exception_message(&report);
    }
    let is_stack = |line: &str| {
        line.starts_with("    #")
            || line.contains("==    at 0x")
            || line == "stack backtrace:"
            || line.starts_with("goroutine ")
    };
    let heading = report.lines().take_while(|line| !is_stack(line)).filter(|line| !line.is_empty());
    text::last_lines(heading.take(4).collect::<Vec<_>>().join("\n").as_bytes())
}

/// Each runtime indents its stack, and nothing else that matters.
fn exception_message(report: &str) -> String {
    let is_message = |line: &&str| {
        !line.is_empty() && !line.starts_with([' ', '\t', '}']) && !line.starts_with("Traceback ")
    };
    let lines: Vec<_> = report.lines().skip(1).filter(is_message).take(4).collect();
    text::last_lines(lines.join("\n").as_bytes())
}
