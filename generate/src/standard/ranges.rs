//! Ranges, whose ends are in order, and the small enums.

use std::{cmp, convert, ops};

use crate::Generate;

#[derive(Generate)]
#[generate(crate = crate)]
enum Bound<T> {
    Unbounded,
    Included(T),
    Excluded(T),
}

#[derive(Generate)]
#[generate(crate = crate)]
enum ControlFlow<B, C> {
    Continue(C),
    Break(B),
}

#[derive(Generate)]
#[generate(crate = crate)]
enum Ordering {
    Equal,
    Less,
    Greater,
}

#[derive(Generate)]
#[generate(crate = crate)]
enum Infallible {}

converted! {
    for [T: Generate + PartialOrd] ops::Range<T>: (T, T) = |(a, b)| if a > b { b..a } else { a..b };
    for [T: Generate + PartialOrd] ops::RangeInclusive<T>: (T, T) =
        |(a, b)| if a > b { b..=a } else { a..=b };
    for [T: Generate] ops::RangeFrom<T>: T = |start| start..;
    for [T: Generate] ops::RangeTo<T>: T = |end| ..end;
    for [T: Generate] ops::RangeToInclusive<T>: T = |end| ..=end;
    for [] ops::RangeFull: () = |()| ..;
    for [T: Generate] ops::Bound<T>: Bound<T> = |bound| match bound {
        Bound::Unbounded => Self::Unbounded,
        Bound::Included(end) => Self::Included(end),
        Bound::Excluded(end) => Self::Excluded(end),
    };
    for [B: Generate, C: Generate] ops::ControlFlow<B, C>: ControlFlow<B, C> = |flow| match flow {
        ControlFlow::Continue(value) => Self::Continue(value),
        ControlFlow::Break(value) => Self::Break(value),
    };
    for [] cmp::Ordering: Ordering = |order| match order {
        Ordering::Equal => Self::Equal,
        Ordering::Less => Self::Less,
        Ordering::Greater => Self::Greater,
    };
    for [] convert::Infallible: Infallible = |never| match never {};
}
