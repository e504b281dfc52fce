//! Lets a campaign spend less on some constructions, but never nothing.

use std::sync::{Arc, Mutex};

use quickfuzz_formats::Model;

use crate::workers::lock;

/// One new file in so many comes from the whole model, whatever has been learnt.
const WHOLE_EVERY: u64 = 8;

/// By default every file comes from the whole model.
#[derive(Default)]
pub(crate) struct Steering(Mutex<Option<Arc<Model>>>);

impl Steering {
    /// `narrower` is the recipe's model without some constructions.
    pub(crate) fn set(&self, narrower: Option<Model>) {
        *lock(&self.0) = narrower.map(Arc::new);
    }

    /// The model that makes the file of `seed`, unless the whole one does.
    pub(super) fn model_for(&self, seed: u64) -> Option<Arc<Model>> {
        (!seed.is_multiple_of(WHOLE_EVERY)).then(|| lock(&self.0).clone())?
    }
}
