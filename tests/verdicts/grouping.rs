//! One finding for each bug.
