//! Collections and strings. A set or a map keeps one of equal keys, so it can be shorter than drawn.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::shape::{Listed, Ranged, Shape};
use crate::source::Hole;
use crate::{Generate, Source};

/// The budget may end a long list early.
const MOST_RESERVED: usize = 64;

impl<T: Generate> Generate for Vec<T> {
    fn shape() -> Shape {
        Shape::List(T::shape)
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let mut items = Vec::new();
        hole.repeat(source, &mut |source, hole, left| {
            items.reserve(left.min(MOST_RESERVED));
            items.push(T::generate(source, hole));
        });
        items
    }
}

impl<T> Listed for Vec<T> {}

impl<T: Ranged> Ranged for Vec<T> {
    type End = T::End;
}

macro_rules! collected {
    ($([$($parameters:tt)*] $collection:ty, $item:ty;)*) => {$(
        impl<$($parameters)*> Generate for $collection {
            fn shape() -> Shape {
                Vec::<$item>::shape()
            }

            fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
                Vec::<$item>::generate(source, hole).into_iter().collect()
            }
        }

        impl<$($parameters)*> Listed for $collection {}
    )*};
}

collected! {
    [T: Generate] VecDeque<T>, T;
    [T: Generate] LinkedList<T>, T;
    [T: Generate + Ord] BinaryHeap<T>, T;
    [T: Generate + Ord] BTreeSet<T>, T;
    [K: Generate + Ord, V: Generate] BTreeMap<K, V>, (K, V);
    [T: Generate + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>, T;
    [K: Generate + Eq + Hash, V: Generate, S: BuildHasher + Default + 'static] HashMap<K, V, S>, (K, V);
}

impl Generate for String {
    fn shape() -> Shape {
        Shape::Text
    }

    fn generate(source: &mut Source<'_>, hole: Hole) -> Self {
        let mut text = Self::new();
        hole.repeat(source, &mut |source, hole, _| text.push(char::generate(source, hole)));
        text
    }
}

impl Listed for String {}

impl Ranged for String {
    type End = char;
}
