//! The standard library's types, and the derive on types with unusual parameters.

use std::borrow::Cow;
use std::collections::HashSet;
use std::convert::Infallible;
use std::ffi::{CString, OsString};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::net::{IpAddr, SocketAddr};
use std::num::{NonZero, Wrapping};
use std::ops::{Bound, Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock, RwLock};
use std::time::{Duration, SystemTime};

use quickfuzz_generate::{Error, Generate, Generator};

fn values<T: Generate>() -> impl Iterator<Item = T> {
    let generator = Generator::new().unwrap();
    (0..200).map(move |seed| generator.generate(seed))
}

#[track_caller]
fn varies_and_replays<T: Generate + Debug>() {
    let (generator, print) = (Generator::<T>::new().unwrap(), |value: T| format!("{value:?}"));
    assert!(values().map(print).collect::<HashSet<_>>().len() > 20);
    let (value, tape) = generator.record(7);
    assert_eq!(print(generator.replay(&tape)), print(value));
}

#[test]
fn each_type_varies_and_replays() {
    macro_rules! each {
        ($($type:ty),*) => { $(varies_and_replays::<$type>();)* };
    }
    each!(IpAddr, SocketAddr, Duration, SystemTime, NonZero<i16>, NonZero<u128>, Wrapping<u8>);
    each!(PathBuf, Arc<Path>, CString, OsString, Arc<[u8]>, &str, Cow<'_, [i8]>, AtomicU32);
    each!(Range<u8>, RangeInclusive<char>, Bound<i32>, RwLock<u32>, OnceLock<i64>);
}

#[test]
fn ranges_are_in_order_and_shrink() {
    assert!(values::<Range<i8>>().all(|range| range.start <= range.end));
    let generator = Generator::<Duration>::new().unwrap();
    let failure = generator.falsify(0..500, |time| time.as_secs() < 60).unwrap();
    assert_eq!(failure.value, Duration::from_secs(60));
}

#[test]
fn a_type_may_have_lifetimes() {
    #[derive(Generate)]
    enum Token<'a, T> {
        Word(#[generate(len = 1..=3, range = 'a'..='c')] &'a str),
        Owned(Cow<'a, str>, &'a [T]),
        Nested(Vec<Token<'a, T>>),
    }
    let is_word = |token: &Token<'_, u8>| matches!(token, Token::Word(word) if word.len() == 2);
    assert!(values().any(|token| is_word(&token)));
}

#[test]
fn a_marker_needs_no_generator() {
    struct Metres;
    #[derive(Generate)]
    enum Length<Unit, T> {
        Plain(T, PhantomData<fn() -> Unit>),
        Sum(Vec<Length<Unit, T>>),
    }
    assert!(values::<Length<Metres, bool>>().any(|it| matches!(it, Length::Plain(true, _))));
}

#[test]
fn what_cannot_exist_is_never_generated() {
    #[derive(Generate)]
    enum Never {}
    #[derive(Generate)]
    enum Outcome {
        Impossible(Never),
        Some(Result<u8, Infallible>, Option<Never>, Vec<Infallible>),
    }
    assert!(values().all(|it| matches!(it, Outcome::Some(Ok(_), None, list) if list.is_empty())));
    assert!(matches!(Generator::<Never>::new(), Err(Error::Empty { .. })));
}
