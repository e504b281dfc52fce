//! The fuzzing loop.

use super::pipeline::Pipeline;
use super::{Error, Plan};
use crate::cases::{Case, Purpose};
use crate::oracle::{Audit, Pace, Priority, Referee};
use crate::outdir::schema::{Listing, StopReason};
use crate::progress::Progress;
use crate::triage::Examiner;
use crate::workers::{Stop, lock};
use crate::{exec, report};

/// One thread's part of a campaign.
pub(super) struct Worker<'a> {
    pub plan: &'a Plan,
    pub pipeline: &'a Pipeline<'a>,
    pub stop: &'a Stop,
    pub progress: &'a Progress,
}

impl Worker<'_> {
    /// Returns when there are no more cases, or the campaign is stopped.
    pub(super) fn run(&self) -> Result<(), Error> {
        match self.pipeline.supply.serve(|cases| self.fuzz(cases)) {
            Err(Error::Exec(exec::Error::Stopped)) => Ok(()),
            result => result,
        }
    }

    fn fuzz(&self, cases: &mut dyn Iterator<Item = Case>) -> Result<(), Error> {
        let Pipeline { engine, timing, guide, tally, ledger, triage, health, .. } = self.pipeline;
        let examiner = &mut self.examiner()?;
        let (mut observer, mut audit) = (guide.observer(), Audit::new(engine.method));
        let mut sampler = ledger.sampler();
        let announce = |finding: &Listing| self.announce(finding);
        for case in cases {
            let verdict = examiner.tester.test(case.stimulus(), timing, priority(case.purpose))?;
            let limit = lock(timing).limit();
            let Examiner { tester, referee, .. } = examiner;
            let verdict = audit.check(tester, case.stimulus(), verdict, limit)?;
            tally.count(case.purpose, &verdict);
            let doubt = health.observe(&case, &verdict, tester).map(|it| (it, verdict.clone()));
            let verdict = referee.check(tester, case.stimulus(), verdict, Pace::Case(limit))?;
            sampler.observe(&case, &verdict);
            observer.learn(&case, &verdict)?;
            observer.record(&case, &verdict, tester, limit)?;
            triage.submit(case, &verdict);
            health.resolve(doubt, tester, limit)?;
            triage.work(examiner, announce)?;
        }
        triage.finish(examiner, announce)?;
        health.conclude(&examiner.tester);
        Ok(())
    }

    fn examiner(&self) -> Result<Examiner<'_>, Error> {
        let Pipeline { engine, sight, second, lessons, .. } = self.pipeline;
        let mut examiner = Examiner::new(&self.plan.subject, engine.method, self.stop.flag())?;
        examiner.tester.share(lessons);
        sight.blocks().iter().for_each(|blocks| examiner.tester.find_blocks(blocks));
        if let Some(second) = second {
            examiner.referee =
                Referee::new(&self.plan.subject, second.service.clone(), self.stop.flag());
        }
        examiner.set_controls(&self.plan.recipe.controls);
        Ok(examiner)
    }

    fn announce(&self, finding: &Listing) {
        self.progress.note(&report::campaign::announcement(finding));
        if finding.failing && !self.plan.keep_going {
            self.pipeline.tally.stop_by(StopReason::Finding);
            self.pipeline.supply.close();
        }
    }
}

fn priority(purpose: Purpose) -> Priority {
    match purpose {
        Purpose::Try(_) | Purpose::Again(Some(_)) => Priority::Rationed,
        Purpose::Replay | Purpose::Again(None) => Priority::Whole,
    }
}
