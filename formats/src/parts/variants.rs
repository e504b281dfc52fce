//! Lists of an enum's values, of which a format allows each variant only once.

use std::mem::discriminant;

/// The first value of each variant, in their order.
pub(crate) fn first_of_each_kind<T>(values: &[T]) -> Vec<&T> {
    let mut firsts: Vec<&T> = Vec::new();
    for value in values {
        if firsts.iter().all(|first| discriminant(*first) != discriminant(value)) {
            firsts.push(value);
        }
    }
    firsts
}
