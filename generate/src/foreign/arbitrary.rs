//! A generator for any type that is `arbitrary::Arbitrary`.

use std::fmt::Debug;

use arbitrary::{Arbitrary, Unstructured};

use crate::shape::{Body, Field, Offer, Shape, Variant};
use crate::source::{Chosen, Hole};
use crate::{Generate, Source};

/// `Arbitrary` recurses once for every few bytes, so this bounds its stack.
const MAX_BYTES: usize = 4096;

/// A `T` that its implementation of [`Arbitrary`] has made from random bytes.
///
/// It is a leaf: the bytes grow with the size and are shrunk, but nothing inside it is predicted
/// or tuned.
///
/// ```
/// use std::time::Duration;
///
/// use quickfuzz_generate::{FromArbitrary, Generator};
///
/// let FromArbitrary(timeout) = Generator::<FromArbitrary<Duration>>::new()?.generate(1);
/// # Ok::<(), quickfuzz_generate::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FromArbitrary<T>(pub T);

impl<T: for<'a> Arbitrary<'a> + Debug + 'static> Generate for FromArbitrary<T> {
    fn shape() -> Shape {
        let variants = const {
            &[Variant {
                fields: const { &[Field::new("0", || Shape::Leaf(print::<T>))] },
                body: Body::fallible(const { &(offer::<T> as Offer<Self>) }),
                ..Variant::PLAIN
            }]
        };
        Shape::of::<Self>(&[], variants, &[])
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        hole.open(source).call(source, hole)
    }
}

fn offer<T: for<'a> Arbitrary<'a>>(
    source: &mut Source<'_>,
    mut chosen: Chosen,
) -> Option<FromArbitrary<T>> {
    chosen.hole(source).leaf(source, draw).map(FromArbitrary)
}

fn draw<T: for<'a> Arbitrary<'a>>(source: &mut Source<'_>) -> Option<T> {
    let len = source.count(f64::from(source.size()) * 4.0, MAX_BYTES);
    T::arbitrary(&mut Unstructured::new(&source.bytes(len))).ok()
}

fn print<T: for<'a> Arbitrary<'a> + Debug>(source: &mut Source<'_>) -> String {
    draw::<T>(source).map_or_else(String::new, |value| format!("{value:?}"))
}
