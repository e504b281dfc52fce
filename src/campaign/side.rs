//! How the program of `--compare` is run in a campaign.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::coverage::Sight;
use super::{Error, Plan};
use crate::exec::Choice;
use crate::input::Stimulus;
use crate::oracle::{self, Service, Tester, Timing};
use crate::workers::Stop;

/// It has an engine, coverage and a time limit of its own.
pub(super) struct SecondSide {
    pub engine: Choice,
    pub sight: Sight,
    pub service: Service,
}

impl SecondSide {
    /// `None` if there is no second program. Fails if that cannot load.
    pub(super) fn choose(
        plan: &Plan,
        samples: &[Stimulus<'_>],
        stop: &Stop,
    ) -> Result<Option<Self>, Error> {
        let Some(subject) = &plan.subject.second() else { return Ok(None) };
        let shares_options = plan.subject.target.shares_options();
        let own =
            samples.iter().map(|&it| if shares_options { it } else { Stimulus::plain(it.bytes) });
        let samples: Vec<_> = own.collect();
        let timing = Timing::new(plan.timeout);
        let (tester, limit) =
            (&mut Tester::new(subject, None, stop.flag())?, timing.longer_limit());
        let verdict = tester.run(Stimulus::plain(&[]), limit)?;
        if verdict.looks_unloadable()
            && tester.fare_alike(
                &verdict,
                &Default::default(),
                plan.recipe.controls.files(),
                limit,
            )?
        {
            return Err(Error::SecondCannotLoad(verdict.account()));
        }
        let engine = oracle::choose_engine(subject, None, &samples, limit, stop.flag())?;
        let sight = Sight::choose(subject, plan.guidance, &engine, &samples, stop)?;
        let timing =
            timing.rationed(plan.rationing(&engine, sight.guides(plan.guidance)), Instant::now());
        let service = Service {
            method: engine.method,
            blocks: sight.blocks(),
            timing: Arc::new(Mutex::new(timing)),
            lessons: Arc::default(),
        };
        Ok(Some(Self { engine, sight, service }))
    }
}
