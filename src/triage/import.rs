//! Saves files from elsewhere as findings, one for each signature.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::examiner::RERUN_BUDGET;
use super::{Diagnosis, Error, Examiner, Invocation, Signature, record};
use crate::input::{Conditions, Stimulus};
use crate::oracle::Subject;
use crate::outdir::schema::{
    self, Campaign, Listing, Options, Record, Standing, StopReason, Totals, Versions,
};
use crate::outdir::{self, Evidence, Outdir, Owner, Saved};
use crate::workers::Stop;

/// A file that the target fails on.
pub(crate) struct Specimen<'a> {
    pub path: PathBuf,
    /// What it is called in a finding: `input.EXT`.
    pub name: String,
    pub input: Vec<u8>,
    pub conditions: Conditions,
    pub diagnosis: Diagnosis,
    pub subject: &'a Subject,
    pub timeout: Duration,
    /// Whether its kind gives exit status 1.
    pub failing: bool,
}

pub(crate) struct Import<'a> {
    outdir: Outdir,
    invocation: Invocation,
    /// The folder's findings.
    known: Vec<Saved>,
    /// Whether it has no `campaign.json` that is worth keeping.
    is_unused: bool,
    groups: BTreeMap<Signature, Group<'a>>,
    totals: Totals,
    started: Instant,
}

/// The files of one signature.
struct Group<'a> {
    smallest: Specimen<'a>,
    count: u64,
    /// Of all their contents, in any order. They are counted under it, and so only once.
    hash: u64,
}

impl<'a> Import<'a> {
    /// Makes the output folder, or takes over one of the same target.
    pub(crate) fn open(
        root: &Path,
        invocation: Invocation,
        same_target: bool,
    ) -> Result<Self, outdir::Error> {
        let outdir = Outdir::open(root)?;
        let contents = outdir.contents()?;
        Owner::Target(invocation.command.clone()).claim(root, &contents, same_target)?;
        Ok(Self {
            outdir,
            invocation,
            is_unused: contents.owner().is_none(),
            known: contents.findings,
            groups: BTreeMap::new(),
            totals: Totals { stopped_by: Some(StopReason::Tries), ..Totals::default() },
            started: Instant::now(),
        })
    }

    pub(crate) fn outdir(&self) -> &Outdir {
        &self.outdir
    }

    pub(crate) fn count_run(&mut self, is_accepted: bool) {
        self.totals.runs += 1;
        self.totals.accepted += u64::from(is_accepted);
    }

    pub(crate) fn add(&mut self, specimen: Specimen<'a>) {
        let hash = outdir::fnv1a(&specimen.input);
        let found = &specimen.diagnosis;
        let key = self.groups.iter().find(|(_, group)| group.smallest.diagnosis.is_same(found));
        match self.groups.entry(key.map_or(&found.signature, |(key, _)| key).clone()) {
            Entry::Vacant(new) => _ = new.insert(Group { smallest: specimen, count: 1, hash }),
            Entry::Occupied(known) => {
                let group = known.into_mut();
                group.count += 1;
                group.hash = group.hash.wrapping_add(hash);
                if specimen.input.len() < group.smallest.input.len() {
                    group.smallest = specimen;
                }
            }
        }
    }

    /// Saves the findings, and lists each with its number of files.
    pub(crate) fn save(&mut self, stop: &Stop) -> Result<Vec<Listing>, Error> {
        if self.is_unused {
            self.outdir.write_campaign(&self.campaign())?;
        }
        let mut listed = Vec::new();
        for Group { smallest, count, hash } in self.groups.values() {
            let source = format!("import-{hash:016x}");
            let (mut record, evidence) = smallest.describe(&self.invocation);
            let known = self.known.iter_mut().find(|saved| smallest.diagnosis.is_of(&saved.record));
            let saved = if let Some(saved) = known {
                if !saved.damage.is_empty() {
                    self.outdir.mend(saved, record, evidence)?;
                }
                saved.record.count_for(&source, *count);
                let standing = &mut saved.record.standing;
                let is_back = standing.fixed_at.take().is_some();
                standing.new = is_back && !standing.ignored;
                match is_back || smallest.diagnosis.is_vague {
                    true => self.outdir.set_latest(saved, smallest.stimulus())?,
                    false => self.outdir.update(saved)?,
                }
                saved.clone()
            } else {
                record.count_for(&source, *count);
                let mut saved = self.outdir.add(record, evidence)?;
                smallest.explain(&mut saved, &self.outdir, stop)?;
                saved
            };
            listed.push(Listing { count: *count, ..(&saved).into() });
        }
        Ok(listed)
    }

    fn campaign(&self) -> Campaign {
        let Invocation { command, folder } = &self.invocation;
        let hash =
            self.groups.values().map(|group| group.hash).fold(self.totals.runs, u64::wrapping_add);
        Campaign {
            id: format!("import-{hash:016x}"),
            versions: Versions::current(),
            started_at: schema::now(),
            options: Options {
                command: command.clone(),
                folder: folder.clone(),
                ..Options::default()
            },
            totals: Totals {
                elapsed_seconds: self.started.elapsed().as_secs_f64(),
                ..self.totals.clone()
            },
            ..Campaign::default()
        }
    }
}

impl Specimen<'_> {
    fn stimulus(&self) -> Stimulus<'_> {
        Stimulus::new(&self.input, &self.conditions)
    }

    /// No model made it, so it has no format, and a model with no settings.
    fn describe(&self, invocation: &Invocation) -> (Record, Evidence<'_>) {
        let Self { diagnosis, subject, input, .. } = self;
        let record = Record {
            standing: Standing { new: true, ..Standing::default() },
            failing: self.failing,
            input: self.name.clone(),
            sample: Some(self.path.to_string_lossy().into_owned()),
            ..record::of_failure(diagnosis, self.stimulus(), subject, invocation, self.timeout)
        };
        let (output, is_dangerous) = (&diagnosis.verdict.run.output, subject.target.sandbox);
        (
            record,
            Evidence {
                input,
                original: input,
                value: None,
                description: None,
                output,
                outputs: record::outputs(diagnosis),
                is_dangerous,
            },
        )
    }

    /// Gives a new finding its readable stack, and measures how reliably it repeats.
    fn explain(&self, saved: &mut Saved, outdir: &Outdir, stop: &Stop) -> Result<(), Error> {
        let (Self { diagnosis, timeout, .. }, input) = (self, self.stimulus());
        let examiner = &mut Examiner::new(self.subject, None, stop.flag())?;
        if let Some(more) = examiner.explain(input, diagnosis, *timeout)? {
            record::add_explanation(&mut saved.record, &more);
            outdir.set_output(saved, &more.diagnosis.verdict.run.output)?;
        }
        saved.record.repeats = examiner.repeats(input, diagnosis, *timeout, RERUN_BUDGET)?;
        Ok(outdir.update(saved)?)
    }
}
