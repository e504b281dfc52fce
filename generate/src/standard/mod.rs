//! Generators for the types of the standard library.

/// Gives types the generators of others, each with a function from that other.
macro_rules! converted {
    ($(for [$($parameters:tt)*] $own:ty: $other:ty = $convert:expr;)*) => {$(
        impl<$($parameters)*> crate::Generate for $own {
            fn shape() -> crate::shape::Shape {
                <$other as crate::Generate>::shape()
            }

            #[inline]
            fn generate(source: &mut crate::Source<'_>, hole: crate::source::Hole) -> Self {
                let convert: fn($other) -> Self = $convert;
                convert(crate::Generate::generate(source, hole))
            }
        }
    )*};
}

mod collections;
mod numbers;
mod pointers;
mod ranges;
mod system;
mod tuples;
mod wrappers;
