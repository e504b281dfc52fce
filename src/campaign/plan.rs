//! A campaign's options, once they have been checked.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::IgnoreList;
use crate::cases::{Recipe, Shard, Share};
use crate::target::{Engine, Target};
use crate::triage::Kind;

pub(crate) struct Plan {
    pub recipe: Recipe,
    pub target: Target,
    /// The command as the user gave it, and the folder that they gave it in.
    pub command: String,
    pub folder: String,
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
    /// How long each new finding may be shrunk, if at all.
    pub shrink_time: Option<Duration>,
    pub keep_going: bool,
    pub fail_on: Vec<Kind>,
    pub fail_on_new: bool,
    pub ignore: IgnoreList,
    pub allow_same_error: bool,
    pub same_target: bool,
    pub blind: bool,
}

impl Plan {
    pub(crate) fn fails_on(&self, kind: Kind) -> bool {
        self.fail_on.contains(&kind)
    }

    pub(super) fn share(&self) -> Share {
        Share::new(self.shard, self.tries)
    }

    /// The `options` of `campaign.json`, for this plan and those of the target's other formats.
    pub(super) fn to_json(&self, others: &[Self]) -> Value {
        let plans = [self].into_iter().chain(others);
        let formats: Vec<_> = plans.map(|plan| plan.recipe.format.name()).collect();
        let Recipe { settings, actions, seed, .. } = &self.recipe;
        let seconds = |limit: Option<Duration>| limit.map(|limit| limit.as_secs_f64());
        json!({
            "format": formats.join(","),
            "size": settings.size,
            "profile": settings.profile,
            "only": settings.only,
            "without": settings.without,
            "weights": settings.weights,
            "actions": actions,
            "seed": seed,
            "command": self.command,
            "folder": self.folder,
            "target": self.target,
            "engine": self.engine,
            "jobs": self.jobs,
            "blind": self.blind,
            "shard": self.shard.map(|shard| shard.to_string()),
            "tries": self.tries,
            "duration_seconds": seconds(self.duration),
            "timeout_seconds": seconds(self.timeout),
            "shrink_seconds": seconds(self.shrink_time),
            "keep_going": self.keep_going,
            "fail_on": self.fail_on,
            "fail_on_new": self.fail_on_new,
            "allow_same_error": self.allow_same_error,
        })
    }
}
