//! Runs valid files, to tell what a target does when nothing is wrong with its input.

use std::sync::Arc;
use std::time::Duration;

use quickfuzz_formats::Format;

use super::Examiner;
use crate::cases;
use crate::exec::Error;
use crate::input::Conditions;
use crate::oracle::{Outcome, Verdict};

/// The control files of one format, made when they are first needed.
#[derive(Default)]
pub(super) struct Controls {
    format: Option<&'static Format>,
    files: Option<Arc<[Vec<u8>]>>,
}

impl Controls {
    /// There are none without a format.
    pub(super) fn files(&mut self) -> Arc<[Vec<u8>]> {
        let make = || self.format.map(cases::control_files).unwrap_or_default().into();
        Arc::clone(self.files.get_or_insert_with(make))
    }
}

impl Examiner<'_> {
    /// Tells it the format of the next inputs, if that is known.
    pub(crate) fn set_format(&mut self, format: Option<&'static Format>) {
        if self.controls.format.map(Format::name) != format.map(Format::name) {
            self.controls = Controls { format, files: None };
        }
    }

    /// Whether `verdict`, which is one of its latest, says nothing about its input, since valid
    /// and empty files are rejected in the very same way under its `conditions`.
    pub(crate) fn refuses_everything(
        &mut self,
        verdict: &Verdict,
        conditions: &Conditions,
        timeout: Duration,
    ) -> Result<bool, Error> {
        if !matches!(verdict.outcome, Outcome::Rejected(_)) {
            return Ok(false);
        }
        let controls = self.controls.files();
        if controls.is_empty() && !verdict.looks_unloadable() {
            return Ok(false);
        }
        self.tester.fare_alike(verdict, conditions, controls.iter().chain([&Vec::new()]), timeout)
    }
}
