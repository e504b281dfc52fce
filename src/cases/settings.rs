//! A model's options, in the form that the command line gives.

use clap::ValueEnum;
use quickfuzz_formats::Options;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub size: u32,
    pub profile: Profile,
    pub only: Vec<String>,
    pub without: Vec<String>,
    pub weights: Vec<(String, f64)>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(crate) enum Profile {
    /// Files that a strict reader accepts
    Valid,
    /// Valid files with one to three false lengths, counts or checksums, or extreme values
    Hostile,
    /// Some of each, with constructions that are legal but rare
    Mixed,
}

impl Settings {
    pub(crate) fn to_options(&self) -> Options {
        let mut options = Options::default();
        options.size = self.size;
        options.profile = match self.profile {
            Profile::Valid => quickfuzz_formats::Profile::Valid,
            Profile::Hostile => quickfuzz_formats::Profile::Hostile,
            Profile::Mixed => quickfuzz_formats::Profile::Mixed,
        };
        options.only.clone_from(&self.only);
        options.without.clone_from(&self.without);
        options.weights.clone_from(&self.weights);
        options
    }
}
