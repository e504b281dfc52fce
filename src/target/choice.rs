//! Decides how the runs of a campaign are started.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{Error, Target};

/// A way of starting runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Engine {
    /// Start the program afresh for each run
    #[default]
    Spawn,
}

/// The engine of a campaign.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub engine: Engine,
    /// Why it is not a faster one, or in which way it works.
    pub remark: Option<String>,
}

impl Choice {
    /// Takes `forced`, or else the fastest engine that runs `samples` as spawn does.
    pub(crate) fn make(
        _target: &Target,
        forced: Option<Engine>,
        _samples: &[Vec<u8>],
        _timeout: Duration,
        _stop: Arc<AtomicBool>,
    ) -> Result<Self, Error> {
        Ok(Self { engine: forced.unwrap_or_default(), remark: None })
    }

    /// Whether [`Runner::coverage`](super::Runner::coverage) has anything to give.
    pub(crate) fn has_coverage(&self) -> bool {
        false
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Spawn => "spawn",
        })
    }
}
