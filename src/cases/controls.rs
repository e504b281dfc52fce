//! A few files that the target should take. They show what it does when nothing is wrong.

use std::sync::{Arc, OnceLock};

use quickfuzz_formats::{Format, Options, Profile};

use super::{Samples, modelless, quiet};

const COUNT: usize = 8;

/// No further sample is taken once those before it have so many bytes.
const MOST_BYTES: usize = 4 << 20;

/// The size of those that a model makes.
const SIZE: u32 = 10;

/// By default there are none. Clones share the files.
#[derive(Clone, Default)]
pub(crate) struct Controls {
    /// Its model makes them when they are first needed.
    format: Option<&'static Format>,
    files: Arc<OnceLock<Vec<Vec<u8>>>>,
}

impl Controls {
    /// Valid files of `format`, or if it has no model, the smallest `samples`.
    pub(crate) fn new(format: &'static Format, samples: &Samples) -> Self {
        if modelless::has_model(format) {
            return Self { format: Some(format), files: Arc::default() };
        }
        let files = samples.smallest_first().into_iter().filter_map(|it| samples.bytes(it));
        let mut held = 0;
        let has_room = |bytes: &Arc<[u8]>| {
            held += bytes.len();
            held - bytes.len() < MOST_BYTES
        };
        let files: Vec<_> = files.take(COUNT).take_while(has_room).map(|it| it.to_vec()).collect();
        Self { format: None, files: Arc::new(files.into()) }
    }

    pub(crate) fn files(&self) -> &[Vec<u8>] {
        self.files.get_or_init(|| self.format.and_then(generate).unwrap_or_default())
    }

    /// Whether both come from one model, and so have the same files.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.format.zip(other.format).is_some_and(|(one, other)| std::ptr::eq(one, other))
    }
}

fn generate(format: &Format) -> Option<Vec<Vec<u8>>> {
    let mut options = Options::default();
    options.profile = Profile::Valid;
    options.size = SIZE;
    let model = format.model(&options).ok()?;
    Some((0..COUNT as u64).filter_map(|seed| quiet::generate(&model, seed).ok()).collect())
}
