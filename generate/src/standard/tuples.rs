//! Tuples and arrays.

use crate::shape::{Ranged, Shape};
use crate::source::Hole;
use crate::{Generate, Source};

impl Generate for () {
    fn shape() -> Shape {
        Shape::Tuple(&[])
    }

    fn generate(source: &mut Source<'_>, hole: Hole) {
        hole.open(source).close(source);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Generate, $($rest: Generate),*> Generate for ($first, $($rest),*) {
            fn shape() -> Shape {
                Shape::Tuple(const { &[$first::shape, $($rest::shape),*] })
            }

            fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
                let mut chosen = hole.open(source);
                let tuple = (chosen.field(source), $(chosen.field::<$rest>(source)),*);
                chosen.close(source);
                tuple
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);

impl<T: Generate, const N: usize> Generate for [T; N] {
    fn shape() -> Shape {
        Shape::Array(T::shape, N)
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let mut chosen = hole.open(source);
        let array = std::array::from_fn(|_| chosen.field(source));
        chosen.close(source);
        array
    }
}

impl<T: Ranged, const N: usize> Ranged for [T; N] {
    type End = T::End;
}
