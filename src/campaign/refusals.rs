//! Notices the alternatives of `--vary` under which the target tests nothing.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use super::Plan;
use crate::cases::{Alternative, Case, Variation};
use crate::exec::Error;
use crate::input::{Conditions, Stimulus};
use crate::oracle::{Outcome, Tester, Verdict};
use crate::progress::Progress;
use crate::text;
use crate::workers::lock;

/// An alternative whose first cases have been rejected this often is tried on valid files.
const SUSPICIOUS_REJECTIONS: u32 = 4;

pub(super) struct Refusals<'a> {
    plan: &'a Plan,
    variation: &'a Variation,
    progress: &'a Progress,
    /// The rejections of each alternative that has been neither accepted nor tried yet.
    unproven: Mutex<HashMap<Alternative, u32>>,
    /// Options under which the target is known to work.
    working: Mutex<Option<Vec<String>>>,
}

impl<'a> Refusals<'a> {
    pub(super) fn new(plan: &'a Plan, progress: &'a Progress) -> Self {
        let variation = &plan.recipe.variation;
        let unproven = Mutex::new(variation.alternatives().iter().map(|&it| (it, 0)).collect());
        Self { plan, variation, progress, unproven, working: Mutex::default() }
    }

    /// Takes note of a verdict. Gives an alternative of its case, if one is due to be checked.
    pub(super) fn observe(&self, case: &Case, verdict: &Verdict) -> Option<Alternative> {
        let (unproven, options) = (&mut *lock(&self.unproven), &case.conditions.options);
        if unproven.is_empty() {
            return None;
        }
        let mut drawn = self.variation.drawn_in(options).into_iter();
        match verdict.outcome {
            Outcome::Accepted => {
                drawn.for_each(|alternative| _ = unproven.remove(&alternative));
                let working = &mut *lock(&self.working);
                // With the fewest others, a refusal is least likely to be one of a combination.
                if working.as_ref().is_none_or(|known| options.len() < known.len()) {
                    *working = Some(options.clone());
                }
                None
            }
            Outcome::Rejected(_) => {
                drawn.clone().for_each(|it| _ = unproven.entry(it).and_modify(|count| *count += 1));
                lock(&self.working).as_ref()?;
                let due = drawn.find(|it| unproven.get(it) >= Some(&SUSPICIOUS_REJECTIONS))?;
                unproven.remove(&due).map(|_| due)
            }
            _ => None,
        }
    }

    /// Warns if the target refuses `alternative`, among options under which it works.
    pub(super) fn check(
        &self,
        alternative: Alternative,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<(), Error> {
        let working = lock(&self.working).clone().unwrap_or_default();
        let alone = self.variation.with(&[], alternative);
        let among_others = self.variation.with(&working, alternative);
        if let Some(verdict) = self.common_failure(alone, tester, timeout)?
            && matches!(verdict.outcome, Outcome::Rejected(_))
            && self.common_failure(among_others, tester, timeout)?.is_some()
        {
            self.progress.warn(format!(
                "with `{}` from --vary, the target gives the same error for every {} file, valid \
                 ones too, so those cases test nothing. {}",
                text::words(self.variation.words(alternative)),
                self.plan.recipe.name(),
                verdict.account()
            ));
        }
        Ok(())
    }

    /// Whether the target works under some other options than those that it has `failed` with.
    pub(super) fn works_otherwise(
        &self,
        failed: &Conditions,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<bool, Error> {
        let each = self.variation.alternatives().iter().map(|&it| self.variation.with(&[], it));
        for options in [self.variation.nearest(&[])].into_iter().chain(each) {
            if options != failed.options
                && self.common_failure(options.clone(), tester, timeout)?.is_none()
            {
                lock(&self.working).get_or_insert(options);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How valid files fail with these options, if they all do, and in one way.
    fn common_failure(
        &self,
        options: Vec<String>,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<Option<Verdict>, Error> {
        let conditions = &Conditions { options, ..Conditions::default() };
        let valid = self.plan.recipe.controls.files();
        let Some((first, others)) = valid.split_first() else { return Ok(None) };
        let verdict = tester.run(Stimulus::new(first, conditions), timeout)?;
        let is_common = match verdict.outcome {
            Outcome::Accepted => false,
            // Each further file would cost a timeout.
            Outcome::Hang => true,
            _ => tester.fare_alike(&verdict, conditions, others, timeout)?,
        };
        Ok(is_common.then_some(verdict))
    }
}
