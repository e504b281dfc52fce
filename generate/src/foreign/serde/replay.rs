//! Leads a `Deserialize` to one place again and again, to try values there.

use serde::de::DeserializeOwned;

use super::any::Any;
use super::deserializer::Input;
use super::{Fault, Site, Walker};
use crate::{Generate, Generator, Goal};

/// What a walker has answered.
#[derive(Clone)]
pub(super) enum Answer {
    /// By its seed.
    Leaf(u64),
    Variant(usize),
    Tagged(Any),
}

struct Replayer<'a>(Box<dyn Iterator<Item = Answer> + 'a>);

/// Why `T` refuses `value` after these answers, if it does.
pub(super) fn offer<T: DeserializeOwned>(before: &[Answer], value: Any) -> Option<Fault> {
    let answers = before.iter().cloned().chain([Answer::Tagged(value)]);
    T::deserialize(Input(&mut Replayer(Box::new(answers))))
        .err()
        .filter(|it| !matches!(it, Fault::Passed))
}

pub(super) fn leaf<T: Generate>(seed: u64) -> Result<T, Fault> {
    let generator = Generator::builder().goal(Goal::declared()).depth(1).build();
    Ok(generator.map_err(|_| Fault::Other)?.generate(seed))
}

impl Walker for Replayer<'_> {
    fn leaf<T: Generate>(&mut self) -> Result<T, Fault> {
        if let Some(Answer::Leaf(seed)) = self.0.next() { leaf(seed) } else { Err(Fault::Passed) }
    }

    fn enter(&mut self, _: Site) -> Result<usize, Fault> {
        if let Some(Answer::Variant(variant)) = self.0.next() {
            Ok(variant)
        } else {
            Err(Fault::Passed)
        }
    }

    fn tagged(&mut self, _: &'static str) -> Result<Any, Fault> {
        if let Some(Answer::Tagged(value)) = self.0.next() { Ok(value) } else { Err(Fault::Passed) }
    }

    fn name_fields(&mut self, _: &'static [&'static str]) {}

    fn leave(&mut self) {}
}
