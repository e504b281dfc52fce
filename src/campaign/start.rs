//! Replays a folder's known findings before the first case, and shows how far that has come.

use std::iter;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use super::{Error, Plan};
use crate::progress::Progress;
use crate::text::{self, counted};
use crate::triage::review::{News, Review};
use crate::triage::{Budget, Findings};
use crate::workers::{self, Stop};
use crate::{exec, report};

/// A replay that takes longer than this says that it is going on.
const SILENCE: Duration = Duration::from_secs(1);

/// Also gives the time that this has taken from the first plan's duration.
pub(super) fn review(
    first: &Plan,
    others: &[Plan],
    findings: &Findings<'_>,
    stop: &Stop,
    progress: &Progress,
) -> Result<(News, Duration), Error> {
    let recipes = iter::once(first).chain(others).map(|plan| &plan.recipe);
    let review = Review::new(&first.subject, findings, recipes.collect());
    let (_, total) = review.progress();
    let Some(jobs) = NonZeroUsize::new(total.min(first.jobs.get())) else {
        return Ok(Default::default());
    };
    let (part, started) = (&stop.part()?, Instant::now());
    let limit = first.rationed_duration().map(Budget::for_review);
    let on_fixed = |finding: &_| progress.note(&report::campaign::fixed(finding));
    let work = || match review.work(part, on_fixed).map_err(Error::from) {
        Err(Error::Exec(exec::Error::Stopped)) => Ok(()),
        result => result,
    };
    let all = counted(total as u64, "known finding");
    let mut has_told = false;
    workers::run(jobs, part, work, || {
        if limit.is_some_and(|limit| started.elapsed() >= limit) {
            part.raise();
        }
        if started.elapsed() >= SILENCE && !std::mem::replace(&mut has_told, true) {
            progress.note(&format!("Replaying {all}, to see which are fixed"));
        }
        progress.show(&format!("Replayed {} of {all}", text::number(review.progress().0 as u64)));
        Ok(())
    })?;

    let news = review.into_news();
    if news.reviewed < total && !stop.is_raised() {
        progress.note(&format!(
            "Replayed {} of {all} in the time for that; `quickfuzz replay` tries them all",
            text::number(news.reviewed as u64)
        ));
    }
    if news.untested > 0 {
        progress.warn(format!(
            "{} not marked as fixed, since the target now rejects every file alike, valid ones too",
            counted(news.untested as u64, "known finding")
        ));
    }
    Ok((news, limit.map_or(Duration::ZERO, |limit| limit.min(started.elapsed()))))
}
