//! The public API that has been released. This file compiles only while each item is there with its
//! signature, so add to it and never change a line.

#![allow(dead_code, reason = "the test is that it compiles")]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use quickfuzz_fuzzers::{BadEntry, Dictionary, Failure, Kind, Missing, Mutator, Request};

mod bad_entry {
    use super::*;

    fn traits()
    where
        BadEntry: Clone + Debug + Display + Eq + PartialEq + RefUnwindSafe + Send + Sync,
        BadEntry: Unpin + UnwindSafe + std::error::Error,
    {
    }
}

mod dictionary {
    use super::*;

    fn traits()
    where
        Dictionary: Clone + Debug + Default + Eq + PartialEq + RefUnwindSafe + Send + Sync,
        Dictionary: Unpin + UnwindSafe,
    {
    }
    fn parse(text: &[u8]) -> Result<Dictionary, BadEntry> {
        Dictionary::parse(text)
    }
    fn is_empty(it: &Dictionary) -> bool {
        Dictionary::is_empty(it)
    }
}

mod failure {
    use super::*;

    fn traits()
    where
        Failure: Clone + Debug + Display + From<io::Error> + From<rustix::io::Errno>,
        Failure: Send + Sync + Unpin + std::error::Error,
    {
    }
    fn variants() {
        let _: fn(Arc<io::Error>) -> Failure = Failure::Io;
        let _: fn(ExitStatus) -> Failure = Failure::Ended;
        let _: Failure = Failure::Incomplete;
        let _: fn(Duration) -> Failure = Failure::TimedOut;
        let _: fn(usize) -> Failure = Failure::Flooded;
        let _: Failure = Failure::Cancelled;
    }
}

mod missing {
    use super::*;

    fn traits()
    where
        Missing: Clone + Debug + Display + RefUnwindSafe + Send + Sync + Unpin,
        Missing: UnwindSafe + std::error::Error,
    {
    }
    fn how_to_install(it: &Missing) -> &'static str {
        Missing::how_to_install(it)
    }
}

mod request {
    use super::*;

    fn traits()
    where
        Request<'static>: Clone + Copy + Debug + RefUnwindSafe + Send + Sync + Unpin,
        Request<'static>: UnwindSafe,
    {
    }
    fn new<'a>(original: &'a [u8], seed: u64) -> Request<'a> {
        Request::new(original, seed)
    }
    fn with_dictionary<'a>(it: Request<'a>, dictionary: &'a Dictionary) -> Request<'a> {
        Request::with_dictionary(it, dictionary)
    }
    fn with_donor<'a>(it: Request<'a>, donor: &'a [u8]) -> Request<'a> {
        Request::with_donor(it, donor)
    }
}

mod kind {
    use super::*;

    fn traits()
    where
        Kind: Clone + Copy + Debug + Display + Eq + Hash + PartialEq + RefUnwindSafe,
        Kind: Send + Sync + Unpin + UnwindSafe,
    {
    }
    fn variants() {
        let _: Kind = Kind::Havoc;
        let _: Kind = Kind::Radamsa;
        let _: Kind = Kind::Zzuf;
        let _: Kind = Kind::Honggfuzz;
    }
    const ALL: &[Kind] = Kind::ALL;
    fn name(it: Kind) -> &'static str {
        Kind::name(it)
    }
    fn locate(it: Kind) -> Result<Option<PathBuf>, Missing> {
        Kind::locate(it)
    }
    fn mutator(it: Kind, cancel: Arc<AtomicBool>) -> Result<Box<dyn Mutator>, Missing> {
        Kind::mutator(it, cancel)
    }
}

mod mutator {
    use super::*;

    /// It has only the methods that a mutator must have.
    struct Own;

    impl Mutator for Own {
        fn mutate(&self, _: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>> {
            Vec::new()
        }
    }

    fn traits()
    where
        dyn Mutator: Send + Sync,
    {
    }
    fn batch_size(it: &dyn Mutator) -> usize {
        it.batch_size()
    }
}

fn tokens(it: &quickfuzz_fuzzers::Dictionary) -> &[Vec<u8>] {
    quickfuzz_fuzzers::Dictionary::tokens(it)
}
