//! Crashes that the campaign itself could lose.
