//! Records the comparisons of the inputs that matter most, while the scheduler has time for that.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::corpus::Entry;
use super::{Guide, Observer, operands};
use crate::cases::Case;
use crate::exec;
use crate::input::{Conditions, Stimulus};
use crate::oracle::{Tester, Verdict};
use crate::workers::lock;

/// While the corpus has inputs that are not recorded, a lead gets one recording in this many.
const LEAD_EVERY: u64 = 3;

impl Observer<'_> {
    /// Makes one recorded run, if it is time for one. `case` is the latest that was learnt from.
    pub(crate) fn record(
        &mut self,
        case: &Case,
        verdict: &Verdict,
        tester: &mut Tester,
        timeout: Duration,
    ) -> Result<(), exec::Error> {
        let guide = self.guide;
        if !(self.may_record && verdict.outcome.is_clean() && guide.operands.wants_recording()) {
            return Ok(());
        }
        let Some(number) = lock(&guide.state).scheduler.begin_recording() else { return Ok(()) };
        let started = Instant::now();
        let entry = guide.next_to_record(number, case);
        let mut comparisons = Vec::new();
        if let Some(bytes) = entry.short_bytes() {
            let conditions = Conditions { options: entry.options.clone(), ..Conditions::default() };
            comparisons = tester.comparisons(Stimulus::new(bytes, &conditions), timeout)?;
            let view = guide.operands.view(&entry);
            guide.tokens.add_compared(operands::tokens(&view, &comparisons));
            guide.operands.study(&entry, &view, &comparisons);
        }
        let seconds = started.elapsed().as_secs_f64();
        lock(&guide.state).scheduler.pay_recording(seconds, !comparisons.is_empty());
        Ok(())
    }
}

impl Guide<'_> {
    /// Once the corpus and the leads are done, any case will do: its values differ from theirs, and
    /// may be easier to tell apart.
    fn next_to_record(&self, number: u64, latest: &Case) -> Arc<Entry> {
        let lead = || self.operands.take_lead();
        (number.is_multiple_of(LEAD_EVERY).then(lead).flatten())
            .or_else(|| lock(&self.state).corpus.take_unrecorded())
            .or_else(lead)
            .unwrap_or_else(|| Arc::new(Entry::unkept(latest, &self.recipe.model)))
    }
}
