//! What went wrong on our side of the target.

use quickfuzz_formats::EncodeError;
use quickfuzz_fuzzers::Failure;

use super::Action;

#[derive(Clone, Debug, Default)]
pub(crate) struct Skips {
    /// Cases that gave no file, because the encoder panicked.
    pub encoder_panics: u64,
    /// What the first of those said.
    pub first_encoder_panic: Option<String>,
    /// Cases that gave no file within the byte budget.
    pub oversized_cases: u64,
    /// Cases whose original was used, because the mutator failed.
    pub skipped_mutations: u64,
    pub(super) first_error: Option<EncodeError>,
    failed_actions: Vec<Action>,
}

impl Skips {
    /// How many cases gave no file.
    pub(crate) fn cases(&self) -> u64 {
        self.encoder_panics + self.oversized_cases
    }

    /// Counts a case that gave no file. The first panic gives a warning.
    pub(super) fn add_case(
        &mut self,
        format: &str,
        index: u64,
        error: EncodeError,
    ) -> Option<String> {
        self.first_error.get_or_insert_with(|| error.clone());
        let EncodeError::Panic(message) = error else {
            self.oversized_cases += 1;
            return None;
        };
        self.encoder_panics += 1;
        self.first_encoder_panic.get_or_insert(message);
        (self.encoder_panics == 1).then(|| {
            format!(
                "the encoder of {format} failed on case {index}; such cases are skipped and \
                 counted, and --json gives the reason"
            )
        })
    }

    /// Counts a case that was not mutated. The first of each mutator gives a warning.
    pub(super) fn add_mutation(
        &mut self,
        index: u64,
        action: Action,
        why: &Failure,
    ) -> Option<String> {
        self.skipped_mutations += 1;
        if self.failed_actions.contains(&action) {
            return None;
        }
        self.failed_actions.push(action);
        Some(format!(
            "{action} failed on case {index}: {why}; such cases go unmutated, and are counted"
        ))
    }
}
