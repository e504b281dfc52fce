//! A target that was not tested is not green.
