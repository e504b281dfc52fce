//! Values for `cargo fuzz`, and for any other fuzzer that takes an `Arbitrary`.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;

use arbitrary::{Arbitrary, Unstructured};

use crate::{Generate, Generator};

thread_local! {
    /// A generic function cannot have a static of its own.
    static GENERATORS: RefCell<HashMap<TypeId, Box<dyn Any>>> = RefCell::default();
}

/// A `T` that a fuzzer's bytes steer, as in `fuzz_target!(|Fuzzed(expr): Fuzzed<Expr>| ..)`.
///
/// It takes all the bytes that are left, and uses the default generator. For any other, call
/// [`Generator::generate_from`].
///
/// # Panics
///
/// If `T` has no generator, for a reason that [`Generator::new`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fuzzed<T>(pub T);

impl<'a, T: Generate> Arbitrary<'a> for Fuzzed<T> {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let generator = GENERATORS.with_borrow_mut(|generators| {
            let build =
                || Box::new(Generator::<T>::new().unwrap_or_else(|error| panic!("{error}"))) as _;
            generators
                .entry(TypeId::of::<T>())
                .or_insert_with(build)
                .downcast_ref::<Generator<T>>()
                .cloned()
        });
        let generator = generator.expect("each generator is stored under its own type");
        Ok(Self(generator.generate_from(input.bytes(input.len())?)))
    }
}
