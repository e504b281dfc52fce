//! Formats that are described at run time. No part of the stable interface.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use quickfuzz_generate::Builder;
use quickfuzz_generate::rules::{Derivation, Rules};

use crate::{Encode, Output};

/// What a grammar or a schema comes to: rules, and a way to write their values.
pub trait Language: Send + Sync {
    /// Its rules.
    fn rules(&self) -> &Arc<Rules>;

    /// Appends the file of one of their values.
    fn write(&self, derivation: &Derivation, out: &mut Output);

    /// The value that a file stands for, if that can be found. It may be written differently.
    fn parse(&self, _file: &[u8]) -> Option<Derivation> {
        None
    }
}

/// A language that lasts as long as the program, as a format's other parts do. None changes.
#[derive(Clone, Copy)]
pub(crate) struct Lasting(pub &'static AssertUnwindSafe<Box<dyn Language>>);

struct Sentence(Lasting, Derivation);

impl Lasting {
    pub fn new(language: Box<dyn Language>) -> Self {
        Self(Box::leak(Box::new(AssertUnwindSafe(language))))
    }

    pub fn builder(self) -> Builder<Box<dyn Encode>> {
        self.0.rules().builder().map(move |it| Box::new(Sentence(self, it)) as Box<dyn Encode>)
    }
}

impl Encode for Sentence {
    fn encode(&self, out: &mut Output) {
        let Self(Lasting(language), derivation) = self;
        language.write(derivation, out);
    }
}
