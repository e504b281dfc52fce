//! A campaign's options, once they have been checked.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use console::style;

use super::Guidance;
use crate::cases::{Action, Recipe, Shard, Share};
use crate::exec::{Choice, Engine};
use crate::oracle::{Rationing, Subject};
use crate::outdir::schema::{Options, RunOptions};
use crate::text::{self, counted};
use crate::triage::{Invocation, Policy, record};

pub(crate) struct Plan {
    pub recipe: Recipe,
    pub subject: Subject,
    pub invocation: Invocation,
    pub policy: Policy,
    pub outdir: PathBuf,
    pub jobs: NonZeroUsize,
    /// Over all shards.
    pub tries: Option<u64>,
    pub shard: Option<Shard>,
    pub duration: Option<Duration>,
    /// `None` to choose one.
    pub engine: Option<Engine>,
    /// `None` to take it from the first runs.
    pub timeout: Option<Duration>,
    pub keep_going: bool,
    pub allow_same_error: bool,
    pub same_target: bool,
    /// Whether the target's own switches join the recipe's variation when the campaign starts.
    pub finds_switches: bool,
    pub guidance: Guidance,
    /// Whether the user has given the seed, whose cases must then go on repeating.
    pub is_seeded: bool,
}

impl Plan {
    /// The duration, if triage may take only its share of that.
    pub(super) fn rationed_duration(&self) -> Option<Duration> {
        self.duration.filter(|_| self.keep_going)
    }

    /// The samples that this process runs as they are. Blind shards share them out, so that they
    /// add up to one campaign.
    pub(super) fn samples(&self, is_guided: bool) -> impl Iterator<Item = PathBuf> {
        let files = self.recipe.samples.smallest_first();
        let share = Share::new(self.shard.filter(|_| !is_guided), Some(files.len() as u64));
        (0..).map_while(move |n| share.nth(n)).map(move |index| files[index as usize].path.clone())
    }

    pub(super) fn rationing(&self, engine: &Choice, is_guided: bool) -> Rationing {
        let (jobs, has_tries) = (self.jobs, self.tries.is_some());
        let cost_of_killing = engine.cost_of_killing(&self.subject.target);
        Rationing { jobs, is_guided, has_tries, cost_of_killing }
    }

    pub(super) fn share(&self) -> Share {
        Share::new(self.shard, self.tries)
    }

    /// The `options` of `campaign.json`, for this plan and those of the target's other formats.
    pub(super) fn options(&self, others: &[Self]) -> Options {
        let plans = [self].into_iter().chain(others);
        let formats: Vec<_> = plans.map(|plan| plan.recipe.format.name()).collect();
        let seconds = |limit: Option<Duration>| limit.map(|limit| limit.as_secs_f64());
        let run = RunOptions {
            model: record::model(&self.recipe.settings),
            actions: self.recipe.actions.iter().map(Action::to_string).collect(),
            vary: self.recipe.variation.texts(),
            seed: self.recipe.seed,
            target: record::target(&self.subject),
            engine: self.engine.map(|engine| engine.to_string()),
            jobs: self.jobs.get(),
            blind: self.guidance == Guidance::Off,
            guided: self.guidance == Guidance::Forced,
            tries: self.tries,
            timeout_seconds: seconds(self.timeout),
            shrink_seconds: seconds(self.policy.shrink_time),
            keep_going: self.keep_going,
            fail_on: self.policy.fail_on.clone(),
            fail_on_new: self.policy.fail_on_new,
            allow_same_error: self.allow_same_error,
        };
        Options {
            format: formats.join(","),
            command: self.invocation.command.clone(),
            folder: self.invocation.folder.clone(),
            shard: self.shard.map(|shard| shard.to_string()),
            duration_seconds: seconds(self.duration),
            targets: None,
            run: Some(run),
        }
    }

    /// The first line that a campaign prints.
    pub(super) fn heading(&self, choice: &Choice, is_guided: bool) -> String {
        let Recipe { actions, corpus_actions, .. } = &self.recipe;
        let further = corpus_actions.iter().filter(|it| is_guided && !actions.contains(it));
        let actions: Vec<_> = actions.iter().chain(further).map(Action::to_string).collect();
        format!(
            "Fuzzing {} with {} files: seed {}{}, -a {}, {}, {} engine{}{}{}",
            style(text::safe(&self.invocation.command)).for_stderr().bold(),
            self.recipe.name(),
            self.recipe.seed,
            self.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default(),
            actions.join(","),
            counted(self.jobs.get() as u64, "job"),
            choice.engine,
            choice.remark.as_ref().map(|it| format!(" ({})", text::safe(it))).unwrap_or_default(),
            if is_guided { ", guided by coverage" } else { "" },
            if self.subject.target.sandbox { ", sandboxed" } else { "" },
        )
    }
}
