//! `bool`, `Option`, `Result` and `PhantomData`.

use std::marker::PhantomData;

use crate::shape::{Field, Optional, Ranged, Shape, Variant};
use crate::source::Hole;
use crate::{Generate, Source};

impl Generate for bool {
    fn shape() -> Shape {
        Shape::Bool
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let chosen = hole.open(source);
        chosen.close(source);
        chosen.arm() == 1
    }
}

impl Optional for bool {}

impl<T: Generate> Generate for Option<T> {
    fn shape() -> Shape {
        Shape::Option(T::shape)
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let mut chosen = hole.open(source);
        let option = if chosen.arm() == 1 { Some(chosen.field(source)) } else { None };
        chosen.close(source);
        option
    }
}

impl<T> Optional for Option<T> {}

impl<T: Ranged> Ranged for Option<T> {
    type End = T::End;
}

impl<T: Generate, E: Generate> Generate for Result<T, E> {
    fn shape() -> Shape {
        let variants = const {
            &[
                Variant {
                    name: "Ok",
                    fields: const { &[Field::new("0", T::shape)] },
                    ..Variant::PLAIN
                },
                Variant {
                    name: "Err",
                    fields: const { &[Field::new("0", E::shape)] },
                    ..Variant::PLAIN
                },
            ]
        };
        Shape::of::<Self>(&[], variants, &[])
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let mut chosen = hole.open(source);
        let result = match chosen.arm() {
            0 => Ok(chosen.field(source)),
            1 => Err(chosen.field(source)),
            _ => return chosen.call(source, hole),
        };
        chosen.close(source);
        result
    }
}

impl<T: ?Sized + 'static> Generate for PhantomData<T> {
    fn shape() -> Shape {
        <()>::shape()
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        <()>::generate(source, hole);
        Self
    }
}
