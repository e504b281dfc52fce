//! Where a campaign's coverage comes from, if from anywhere, and what it has come to.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::exec::{self, BlockMap, Choice, Engine, Reach};
use crate::input::Stimulus;
use crate::oracle::{self, Subject};
use crate::outdir::schema::{Coverage, CoverageSource, Function, Module};
use crate::stack;
use crate::workers::Stop;

/// How many functions that were never reached are named for each module.
const MOST_FUNCTIONS: usize = 10;

/// For each block, this many of the first inputs to reach it are kept.
const WITNESSES: u8 = 4;

const GRACE_IN_TRIALS: u32 = 8;

/// What the user has said about following coverage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guidance {
    /// `--blind`.
    Off,
    /// A seed is given, whose cases a stock program must go on repeating.
    Seeded,
    Auto,
    /// `--guided`.
    Forced,
}

pub(super) enum Sight {
    /// With the reason, unless the user has asked for it.
    Blind(Option<&'static str>),
    /// The program counts its own edges.
    Counted(CoverageSource),
    /// With the time that it took to try them.
    Blocks(Arc<BlockMap>, Duration),
}

impl Sight {
    pub(super) fn choose(
        subject: &Subject,
        guidance: Guidance,
        engine: &Choice,
        samples: &[Stimulus<'_>],
        stop: &Stop,
    ) -> Result<Self, exec::Error> {
        let is_forced = match (engine.engine, guidance) {
            (Engine::Afl, _) => return Ok(Self::Counted(CoverageSource::Afl)),
            (Engine::Libfuzzer, _) => return Ok(Self::Counted(CoverageSource::Counters)),
            (Engine::Call, _) => return Ok(Self::Counted(CoverageSource::Runtime)),
            (_, Guidance::Off | Guidance::Seeded) => return Ok(Self::Blind(None)),
            (_, guidance) => guidance == Guidance::Forced,
        };
        let started = Instant::now();
        match oracle::try_breakpoints(subject, engine.method, samples, is_forced, stop.flag()) {
            Ok(None) => Ok(Self::Blocks(BlockMap::new(WITNESSES), started.elapsed())),
            Ok(reason) => Ok(Self::Blind(reason)),
            // The campaign will see the flag, and end in good order.
            Err(exec::Error::Stopped) => Ok(Self::Blind(None)),
            Err(error) => Err(error),
        }
    }

    pub(super) fn guides(&self, guidance: Guidance) -> bool {
        !matches!(self, Self::Blind(_)) && guidance != Guidance::Off
    }

    /// What a tester needs for its runs to give feedback, if anything.
    pub(super) fn blocks(&self) -> Option<Arc<BlockMap>> {
        if let Self::Blocks(blocks, _) = self { Some(Arc::clone(blocks)) } else { None }
    }

    /// How long past its duration a campaign waits for its first run. Each worker has to find the
    /// blocks before that, as the trial did, and a short campaign must not fail for it.
    pub(super) fn grace(&self) -> Duration {
        if let Self::Blocks(_, trial) = self { *trial * GRACE_IN_TRIALS } else { Duration::ZERO }
    }

    /// The line that says why there is no coverage.
    pub(super) fn remark(&self) -> Option<String> {
        let Self::Blind(Some(reason)) = self else { return None };
        Some(format!("No coverage, so the campaign is blind: {reason}"))
    }

    /// Adds to what the guide has `counted`.
    pub(super) fn describe(&self, counted: Coverage) -> Option<Coverage> {
        let module = |Reach { path, blocks, reached }| Module {
            path,
            blocks,
            reached,
            unreached_functions: Vec::new(),
        };
        match self {
            Self::Blind(_) => None,
            &Self::Counted(source) => Some(Coverage { source, ..counted }),
            Self::Blocks(blocks, _) => {
                let own = blocks.reach().into_iter().map(module);
                let modules = own.chain(counted.modules).collect();
                Some(Coverage { source: CoverageSource::Blocks, modules, ..counted })
            }
        }
    }

    /// Names the largest functions that no run has entered, in each module that was used at all.
    /// This reads their symbols, and so is too slow for the live line.
    pub(super) fn name_unreached(&self, coverage: &mut Coverage) {
        let Self::Blocks(blocks, _) = self else { return };
        for module in &mut coverage.modules {
            let hit = blocks.addresses(&module.path);
            if hit.is_empty() {
                continue;
            }
            let is_unreached = |function: &Range<u64>| {
                let next = hit.get(hit.partition_point(|&address| address < function.start));
                next.is_none_or(|address| !function.contains(address))
            };
            let largest = stack::largest_functions(&module.path, MOST_FUNCTIONS, is_unreached);
            module.unreached_functions =
                largest.into_iter().map(|(name, bytes)| Function { name, bytes }).collect();
        }
    }
}
