//! Holds one costly kind of run to a share of the time.

/// Time that those runs leave unused is saved up to this.
const MOST_CREDIT_SECONDS: f64 = 5.0;

pub(super) struct Ration {
    /// What they earn for each second of the other runs.
    rate: f64,
    /// The seconds that they may take from now on.
    credit: f64,
}

impl Ration {
    /// They get `share` of all the time, and may be ahead of that by `lead` seconds at the start.
    pub(super) fn new(share: f64, lead: f64) -> Self {
        Self { rate: share / (1.0 - share), credit: lead }
    }

    pub(super) fn has_time(&self) -> bool {
        self.credit >= 0.0
    }

    /// Books a run that took this long, whether it `is_rationed` or not.
    pub(super) fn book(&mut self, is_rationed: bool, seconds: f64) {
        let earned = if is_rationed { -seconds } else { seconds * self.rate };
        self.credit = MOST_CREDIT_SECONDS.min(self.credit + earned);
    }
}
