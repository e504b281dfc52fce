//! The public API that has been released. This file compiles only while each item is there with its
//! signature, so add to it and never change a line.

#![allow(dead_code, reason = "the test is that it compiles")]
#![deny(unexpected_cfgs)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{ControlFlow, RangeInclusive};
use std::panic::{RefUnwindSafe, UnwindSafe};

use quickfuzz_generate::{
    Builder, Constructions, Count, Counterexample, Counts, Error, Generate, Generator, Goal,
    Integer, Profile, Role, Source, Spec, Tape,
};

/// `unexpected_cfgs` refuses a feature that the manifest no longer has.
const FEATURES: &[bool] =
    &[cfg!(feature = "arbitrary"), cfg!(feature = "proptest"), cfg!(feature = "serde")];

#[cfg(feature = "arbitrary")]
mod fuzzed {
    use quickfuzz_generate::Fuzzed;

    use super::*;

    fn traits()
    where
        Fuzzed<u8>: for<'a> arbitrary::Arbitrary<'a>,
        Fuzzed<u8>: Clone + Debug + Eq + PartialEq + RefUnwindSafe + Send,
        Fuzzed<u8>: Sync + Unpin + UnwindSafe,
    {
    }
    fn fields<T>(it: Fuzzed<T>) {
        let _: T = it.0;
    }
    fn constructor<T>(value: T) -> Fuzzed<T> {
        Fuzzed(value)
    }
}

mod builder {
    use super::*;

    fn traits()
    where
        Builder<u8>: Clone + Debug + Send + Sync + Unpin,
    {
    }
    fn size<T>(it: Builder<T>, size: u32) -> Builder<T> {
        Builder::size(it, size)
    }
    fn depth<T>(it: Builder<T>, depth: u32) -> Builder<T> {
        Builder::depth(it, depth)
    }
    fn leaf_size<T>(it: Builder<T>, leaf_size: u32) -> Builder<T> {
        Builder::leaf_size(it, leaf_size)
    }
    fn budget<T>(it: Builder<T>, bytes: usize) -> Builder<T> {
        Builder::budget(it, bytes)
    }
    fn profile<T>(it: Builder<T>, profile: Profile) -> Builder<T> {
        Builder::profile(it, profile)
    }
    fn spec<T>(it: Builder<T>, spec: Spec) -> Builder<T> {
        Builder::spec(it, spec)
    }
    fn goal<T>(it: Builder<T>, goal: Goal) -> Builder<T> {
        Builder::goal(it, goal)
    }
    fn only<T>(it: Builder<T>, name: impl Into<String>) -> Builder<T> {
        Builder::only(it, name)
    }
    fn without<T>(it: Builder<T>, name: impl Into<String>) -> Builder<T> {
        Builder::without(it, name)
    }
    fn weight<T>(it: Builder<T>, name: impl Into<String>, factor: f64) -> Builder<T> {
        Builder::weight(it, name, factor)
    }
    fn map<T, U>(it: Builder<T>, f: impl Fn(T) -> U + Send + Sync + 'static) -> Builder<U>
    where
        T: 'static,
    {
        Builder::map(it, f)
    }
    fn build<T>(it: Builder<T>) -> Result<Generator<T>, Error> {
        Builder::build(it)
    }
}

mod counterexample {
    use super::*;

    fn traits()
    where
        Counterexample<u8>: Clone + Debug + Display + RefUnwindSafe + Send + Sync + Unpin,
        Counterexample<u8>: UnwindSafe,
    {
    }
    fn fields<T>(it: Counterexample<T>) {
        let _: u64 = it.seed;
        let _: T = it.value;
        let _: String = it.description;
    }
}

fn check<T>(generator: &Generator<T>, property: impl FnMut(T) -> bool) {
    quickfuzz_generate::check(generator, property)
}

mod count {
    use super::*;

    fn traits()
    where
        Count: Clone + Debug + PartialEq + RefUnwindSafe + Send + Sync + Unpin,
        Count: UnwindSafe,
    {
    }
    fn fields(it: Count) {
        let _: String = it.name;
        let _: Role = it.role;
        let _: f64 = it.probability;
        let _: f64 = it.mean;
    }
}

mod counts {
    use super::*;

    fn traits()
    where
        Counts: Clone + Debug + PartialEq + RefUnwindSafe + Send + Sync + Unpin,
        Counts: UnwindSafe,
    {
    }
    fn mean(parts: impl IntoIterator<Item = (Counts, f64)>) -> Counts {
        Counts::mean(parts)
    }
    fn get(it: &Counts, name: &str) -> Option<f64> {
        Counts::get(it, name)
    }
    fn total(it: &Counts) -> f64 {
        Counts::total(it)
    }
    fn iter(it: &Counts) -> impl ExactSizeIterator<Item = &Count> {
        Counts::iter(it)
    }
}

mod error {
    use super::*;

    fn traits()
    where
        Error: Clone + Debug + Display + PartialEq + RefUnwindSafe + Send + Sync + Unpin,
        Error: UnwindSafe + std::error::Error,
    {
    }
    fn variants(it: &Error) {
        if let Error::UnknownName { name, suggestion, .. } = it {
            let _: (&String, &Option<String>) = (name, suggestion);
        }
        if let Error::Endless { type_name, .. } = it {
            let _: &String = type_name;
        }
        if let Error::Empty { type_name, .. } = it {
            let _: &String = type_name;
        }
        if let Error::NotInProfile { name, role, .. } = it {
            let _: (&String, &Role) = (name, role);
        }
        if let Error::Weight { name, weight, .. } = it {
            let _: (&String, &f64) = (name, weight);
        }
        if let Error::Depth { depth, .. } = it {
            let _: &u32 = depth;
        }
        if let Error::Unrelated { type_name, root, .. } = it {
            let _: (&String, &String) = (type_name, root);
        }
        if let Error::Unbuildable { name, wanted, type_name, .. } = it {
            let _: (&String, &String, &String) = (name, wanted, type_name);
        }
        if let Error::Refused { type_name, .. } = it {
            let _: &String = type_name;
        }
    }
}

#[cfg(feature = "arbitrary")]
mod from_arbitrary {
    use quickfuzz_generate::FromArbitrary;

    use super::*;

    fn traits()
    where
        FromArbitrary<u8>: Clone + Debug + Eq + Generate + PartialEq + RefUnwindSafe,
        FromArbitrary<u8>: Send + Sync + Unpin + UnwindSafe,
    {
    }
    fn fields<T>(it: FromArbitrary<T>) {
        let _: T = it.0;
    }
    fn constructor<T>(value: T) -> FromArbitrary<T> {
        FromArbitrary(value)
    }
}

#[cfg(feature = "serde")]
mod deserialized {
    use quickfuzz_generate::Deserialized;

    use super::*;

    fn traits()
    where
        Deserialized<u8>: Clone + Debug + Eq + Generate + PartialEq + RefUnwindSafe + Send,
        Deserialized<u8>: Sync + Unpin + UnwindSafe,
    {
    }
    fn fields<T>(it: Deserialized<T>) {
        let _: T = it.0;
    }
    fn constructor<T>(value: T) -> Deserialized<T> {
        Deserialized(value)
    }
}

mod generator {
    use super::*;

    fn traits()
    where
        Generator<u8>: Clone + Debug + Send + Sync + Unpin,
    {
    }
    #[cfg(feature = "proptest")]
    fn strategy()
    where
        Generator<u8>: proptest::strategy::Strategy<Value = u8>,
    {
    }
    fn falsify<T>(
        it: &Generator<T>,
        seeds: impl IntoIterator<Item = u64>,
        property: impl FnMut(T) -> bool,
    ) -> Option<Counterexample<T>> {
        Generator::falsify(it, seeds, property)
    }
    fn new<T: Generate>() -> Result<Generator<T>, Error> {
        Generator::new()
    }
    fn builder<T: Generate>() -> Builder<T> {
        Generator::builder()
    }
    fn generate<T>(it: &Generator<T>, seed: u64) -> T {
        Generator::generate(it, seed)
    }
    fn record<T>(it: &Generator<T>, seed: u64) -> (T, Tape) {
        Generator::record(it, seed)
    }
    fn replay<T>(it: &Generator<T>, tape: &Tape) -> T {
        Generator::replay(it, tape)
    }
    fn mutate<T>(it: &Generator<T>, tape: &Tape, donor: &Tape, seed: u64) -> (T, Tape) {
        Generator::mutate(it, tape, donor, seed)
    }
    fn generate_from<T>(it: &Generator<T>, bytes: &[u8]) -> T {
        Generator::generate_from(it, bytes)
    }
    fn describe<T>(it: &Generator<T>, tape: &Tape) -> String {
        Generator::describe(it, tape)
    }
    fn departures<T>(it: &Generator<T>, tape: &Tape) -> Vec<(Role, String)> {
        Generator::departures(it, tape)
    }
    fn shrink<T>(
        it: &Generator<T>,
        tape: &Tape,
        still_fails: impl FnMut(T) -> ControlFlow<(), bool>,
    ) -> Tape {
        Generator::shrink(it, tape, still_fails)
    }
    fn predict<T>(it: &Generator<T>) -> Counts {
        Generator::predict(it)
    }
    fn sample<T>(it: &Generator<T>, seeds: impl IntoIterator<Item = u64>) -> Counts {
        Generator::sample(it, seeds)
    }
}

mod profile {
    use super::*;

    fn traits()
    where
        Profile: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + RefUnwindSafe,
        Profile: Send + Sync + Unpin + UnwindSafe,
    {
    }
    fn variants() {
        let _: Profile = Profile::Valid;
        let _: Profile = Profile::Hostile;
        let _: Profile = Profile::Mixed;
    }
}

mod role {
    use super::*;

    fn traits()
    where
        Role: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + RefUnwindSafe,
        Role: Send + Sync + Unpin + UnwindSafe,
    {
    }
    fn variants() {
        let _: Role = Role::Plain;
        let _: Role = Role::Exotic;
        let _: Role = Role::Extreme;
        let _: Role = Role::Lie;
    }
}

mod source {
    use super::*;

    fn traits()
    where
        Source<'static>: Send + Sync + Unpin,
    {
    }
    fn size(it: &Source<'_>) -> u32 {
        Source::size(it)
    }
    fn int<T: Integer>(it: &mut Source<'_>, range: RangeInclusive<T>) -> T {
        Source::int(it, range)
    }
    fn flag(it: &mut Source<'_>, chance: f64) -> bool {
        Source::flag(it, chance)
    }
    fn count(it: &mut Source<'_>, mean: f64, max: usize) -> usize {
        Source::count(it, mean, max)
    }
    fn pick<'i, T>(it: &mut Source<'_>, items: &'i [T]) -> &'i T {
        Source::pick(it, items)
    }
    fn bytes(it: &mut Source<'_>, len: usize) -> Vec<u8> {
        Source::bytes(it, len)
    }
}

mod spec {
    use super::*;

    fn traits()
    where
        Spec: Clone + Debug + Default + Send + Sync + Unpin,
    {
    }
    fn group(members: impl IntoIterator<Item = (Spec, f64)>) -> Spec {
        Spec::group(members)
    }
}

mod tape {
    use super::*;

    fn traits()
    where
        Tape: Clone + Debug + Default + Eq + Hash + PartialEq + RefUnwindSafe + Send,
        Tape: Sync + Unpin + UnwindSafe,
    {
    }
    fn to_bytes(it: &Tape) -> Vec<u8> {
        Tape::to_bytes(it)
    }
    fn from_bytes(bytes: &[u8]) -> Option<Tape> {
        Tape::from_bytes(bytes)
    }
}

mod goal {
    use super::*;

    fn traits()
    where
        Goal: Clone + Debug + Send + Sync + Unpin,
    {
    }
    fn declared() -> Goal {
        Goal::declared()
    }
    fn equal() -> Goal {
        Goal::equal()
    }
    fn balanced() -> Goal {
        Goal::balanced()
    }
    fn uniform() -> Goal {
        Goal::uniform()
    }
    fn weighted(weights: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Goal {
        Goal::weighted(weights)
    }
    fn only(names: impl IntoIterator<Item = impl Into<String>>) -> Goal {
        Goal::only(names)
    }
    fn without(names: impl IntoIterator<Item = impl Into<String>>) -> Goal {
        Goal::without(names)
    }
    fn only_types(names: impl IntoIterator<Item = impl Into<String>>) -> Goal {
        Goal::only_types(names)
    }
    fn without_types(names: impl IntoIterator<Item = impl Into<String>>) -> Goal {
        Goal::without_types(names)
    }
    fn custom(cost: impl Fn(&Counts) -> f64 + Send + Sync + 'static) -> Goal {
        Goal::custom(cost)
    }
}

mod standard_types {
    use std::cell::{Cell, RefCell};
    use std::collections::{
        BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque,
    };
    use std::marker::PhantomData;
    use std::rc::Rc;
    use std::sync::{Arc, Mutex};

    use super::*;

    fn generated<T: Generate>() {}
    fn integer<T: Integer>() {}

    fn constructions<T: Generate>() -> PhantomData<<T as Constructions>::Output> {
        PhantomData::<T>
    }
    fn generators<T: Generate>() {
        generated::<()>();
        generated::<bool>();
        generated::<char>();
        generated::<u8>();
        generated::<u16>();
        generated::<u32>();
        generated::<u64>();
        generated::<u128>();
        generated::<usize>();
        generated::<i8>();
        generated::<i16>();
        generated::<i32>();
        generated::<i64>();
        generated::<i128>();
        generated::<isize>();
        generated::<f32>();
        generated::<f64>();
        generated::<String>();
        generated::<Box<str>>();
        generated::<Rc<str>>();
        generated::<Arc<str>>();
        generated::<Option<T>>();
        generated::<Result<T, T>>();
        generated::<PhantomData<str>>();
        generated::<Box<T>>();
        generated::<Rc<T>>();
        generated::<Arc<T>>();
        generated::<Cell<T>>();
        generated::<RefCell<T>>();
        generated::<Mutex<T>>();
        generated::<[T; 3]>();
        generated::<Vec<T>>();
        generated::<Box<[T]>>();
        generated::<VecDeque<T>>();
        generated::<LinkedList<T>>();
        generated::<BinaryHeap<u8>>();
        generated::<BTreeSet<u8>>();
        generated::<BTreeMap<u8, T>>();
        generated::<HashSet<u8>>();
        generated::<HashMap<u8, T>>();
        generated::<(T,)>();
        generated::<(T, T)>();
        generated::<(T, T, T)>();
        generated::<(T, T, T, T)>();
        generated::<(T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T, T, T, T, T)>();
        generated::<(T, T, T, T, T, T, T, T, T, T, T, T)>();
    }
    fn integers() {
        integer::<u8>();
        integer::<u16>();
        integer::<u32>();
        integer::<u64>();
        integer::<usize>();
        integer::<i8>();
        integer::<i16>();
        integer::<i32>();
        integer::<i64>();
        integer::<isize>();
    }
}

/// Each key of `#[generate(..)]` in each place that takes it, and each form of the other macros.
mod macros {
    use quickfuzz_generate::{self as renamed, derive_all, interface, patterns, spec};

    use super::*;

    #[derive(Generate)]
    #[generate(crate = renamed, alias = "Old", also(functions::Functions, Arms))]
    pub enum Variants {
        #[generate(weight = 2, alias = "Variants::Old")]
        Plain(u8),
        #[generate(lie)]
        Lie,
        #[generate(exotic)]
        Exotic,
        #[generate(extreme)]
        Extreme,
        #[generate(skip)]
        Skipped,
    }

    #[derive(Generate)]
    struct Fields {
        #[generate(range = 1..=8, len = 2..4, alias = "Fields::old")]
        bounded: Vec<u8>,
        #[generate(len = 1.., mean = 4)]
        text: String,
        #[generate(chance = 0.1)]
        rare: Option<u8>,
        #[generate(lie, weight = 3)]
        lie: bool,
        #[generate(exotic)]
        exotic: bool,
        #[generate(extreme)]
        extreme: bool,
        #[generate(with = |source| source.int(0..=9))]
        leaf: u8,
        #[generate(default)]
        fixed: u8,
    }

    #[derive(Debug, Generate)]
    #[generate(with = |source| Leaf(source.flag(0.5)))]
    struct Leaf(bool);

    #[derive(Generate)]
    #[generate(bound(T::Item: Generate))]
    struct Bounded<T: Iterator>(T::Item);

    #[derive(Generate)]
    #[generate(from(Methods))]
    struct Opaque(u8);

    #[interface(Methods, crate = renamed)]
    impl Opaque {
        #[generate(weight = 2, alias = "Methods::old")]
        fn new(#[generate(range = 0..9)] value: u8) -> Self {
            Self(value)
        }
        #[generate(lie)]
        fn lie(&mut self) {
            self.0 = 9;
        }
        #[generate(exotic)]
        fn exotic(text: &str) -> Option<Self> {
            text.bytes().next().map(Self)
        }
        #[generate(extreme)]
        fn extreme(bytes: &[u8]) -> Result<Self, ()> {
            bytes.first().copied().map(Self).ok_or(())
        }
        #[generate(skip)]
        fn skipped() -> Self {
            Self(0)
        }
    }

    #[interface(pub Functions for Variants)]
    mod functions {
        use super::Variants;

        #[generate(types(T = u8), types(T = bool))]
        pub fn generic<T: Into<u8>>(value: T) -> Variants {
            Variants::Plain(value.into())
        }
    }

    #[patterns(Arms)]
    fn arms(value: Variants) -> u8 {
        match value {
            #[generate(name = zero, weight = 2, alias = "Arms::old")]
            Variants::Plain(0) => 0,
            #[generate(lie)]
            Variants::Plain(1) => 1,
            #[generate(exotic)]
            Variants::Plain(2) => 2,
            #[generate(extreme)]
            Variants::Plain(3) => 3,
            #[generate(skip)]
            Variants::Plain(4) => 4,
            _ => 5,
        }
    }

    #[derive_all(crate = quickfuzz_generate)]
    mod all {
        pub struct Derived(u8);

        #[generate(skip)]
        pub struct Skipped(std::fs::File);
    }

    fn derived() -> Builder<all::Derived> {
        Generator::builder()
    }
    fn specs(other: Spec) -> Spec {
        let group = spec![crate = renamed; [Variants::Plain => 2, Arms::zero], Methods::*];
        spec![group => 3, (other.clone())]
    }
}

mod literals {
    use std::ops::RangeInclusive;

    use quickfuzz_generate::{FromLiteral, Literal, Place};

    use super::*;

    fn variants(number: i128, bytes: Vec<u8>) -> [Literal; 2] {
        [Literal::Number(number), Literal::Bytes(bytes)]
    }
    fn from_literal<T: FromLiteral>(literal: &Literal) -> Option<(T, Role)> {
        T::from_literal(literal)
    }
    fn to_literal(it: &impl FromLiteral) -> Option<Literal> {
        FromLiteral::to_literal(it)
    }
    fn place(it: &Place) -> (Option<&Literal>, Option<RangeInclusive<i128>>, u64) {
        (Place::value(it), Place::numbers(it), Place::label(it))
    }
    fn places<T>(it: &Generator<T>, tape: &Tape) -> Vec<Place> {
        Generator::places(it, tape)
    }
    fn put<T>(it: &Generator<T>, tape: &Tape, all: &[(&Place, Literal)]) -> Option<(T, Tape)> {
        Generator::put(it, tape, all)
    }
}
