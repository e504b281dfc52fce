//! The strings that the target may look for, from wherever they can be had.

mod strings;

use std::collections::VecDeque;
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use quickfuzz_fuzzers::Dictionary;
use rand::Rng;

use crate::exec::Command;
use crate::workers::lock;

/// When comparisons have given more, the oldest are forgotten.
const MOST_COMPARED: usize = 512;

pub(crate) struct Tokens {
    /// Those of `--dict`.
    given: Arc<Dictionary>,
    /// Those that AFL++'s compiler has collected.
    built_in: Arc<Dictionary>,
    /// The constants that inputs were compared with.
    compared: Mutex<Arc<Dictionary>>,
    /// Read when they are first drawn.
    strings: OnceLock<Arc<Dictionary>>,
    program: PathBuf,
    library_path: OsString,
}

impl Tokens {
    pub(crate) fn new(given: &Dictionary, built_in: &[Vec<u8>], command: &Command) -> Self {
        const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
        let library_path = command.env.get(LIBRARY_PATH).map(OsString::from);
        Self {
            given: Arc::new(given.clone()),
            built_in: Arc::new(built_in.iter().cloned().collect()),
            compared: Mutex::default(),
            strings: OnceLock::new(),
            program: command.program().to_owned(),
            library_path: library_path.or_else(|| env::var_os(LIBRARY_PATH)).unwrap_or_default(),
        }
    }

    /// The tokens of one origin, so that a thousand strings do not drown ten constants. The user's
    /// stand in for an origin that has none.
    pub(super) fn draw(&self, rng: &mut impl Rng) -> Arc<Dictionary> {
        let read = || strings::of_program(&self.program, &self.library_path).into_iter().collect();
        let drawn = match rng.random_range(0..8) {
            0..2 => Arc::clone(&lock(&self.compared)),
            2 => Arc::clone(self.strings.get_or_init(|| Arc::new(read()))),
            3 => Arc::clone(&self.built_in),
            _ => Arc::clone(&self.given),
        };
        if drawn.is_empty() { Arc::clone(&self.given) } else { drawn }
    }

    pub(super) fn add_compared(&self, tokens: impl IntoIterator<Item = Vec<u8>>) {
        let mut compared = lock(&self.compared);
        let mut all: VecDeque<_> = compared.tokens().iter().cloned().collect();
        for token in tokens {
            if !all.contains(&token) {
                all.push_back(token);
                all.drain(..all.len().saturating_sub(MOST_COMPARED));
            }
        }
        *compared = Arc::new(all.into_iter().collect());
    }
}
