//! `corpus/`: the inputs that reached new code, each named by a hash of its bytes and options.
//!
//! The campaign can do without any of them, so unlike findings they are not flushed to the disk.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::{Error, Outdir, STAGING, id};
use crate::files;
use crate::input::{OPTIONS_EXTENSION as OPTIONS, TAPE_EXTENSION as TAPE};

pub(super) const CORPUS: &str = "corpus";

/// The files of one format in an output folder's corpus.
pub(crate) struct CorpusFolder<'a> {
    outdir: &'a Outdir,
    extension: &'a str,
    /// What was there before this campaign.
    inherited: BTreeSet<PathBuf>,
}

impl<'a> CorpusFolder<'a> {
    pub(crate) fn open(outdir: &'a Outdir, extension: &'a str) -> Result<Self, Error> {
        let folder = outdir.root.join(CORPUS);
        fs::create_dir_all(&folder).map_err(files::writing(&folder))?;
        let is_ours = |path: &PathBuf| path.extension().is_some_and(|it| it == extension);
        let inherited = super::list(&folder)?.into_iter().filter(is_ours).collect();
        Ok(Self { outdir, extension, inherited })
    }

    /// Those of earlier campaigns, with their options. The shortest come first, so that those are
    /// kept in memory.
    pub(crate) fn inherited(&self) -> Vec<(PathBuf, Vec<String>)> {
        let mut files: Vec<_> = self.inherited.iter().cloned().collect();
        files.sort_by_cached_key(|path| path.metadata().map_or(0, |it| it.len()));
        let with_options = |path: PathBuf| {
            let lines = files::read(&path.with_extension(OPTIONS)).unwrap_or_default();
            (path, String::from_utf8_lossy(&lines).lines().map(String::from).collect())
        };
        files.into_iter().map(with_options).collect()
    }

    /// Saves an input with its options and its tape, unless they are there, and gives their name.
    pub(crate) fn add(
        &self,
        input: &[u8],
        options: &[String],
        tape: Option<&[u8]>,
    ) -> Result<u64, files::Error> {
        let lines: String = options.iter().flat_map(|word| [word, "\n"]).collect();
        let name = id::fnv1a(&[input, lines.as_bytes()].concat());
        let options = (!options.is_empty()).then_some((OPTIONS, lines.as_bytes()));
        let files = [options, tape.map(|tape| (TAPE, tape)), Some((self.extension, input))];
        for (extension, content) in files.into_iter().flatten() {
            let path = self.path(CORPUS, name, extension);
            if path.metadata().is_ok_and(|it| it.len() == content.len() as u64) {
                continue;
            }
            // Two workers may have made the same file.
            let staged = self.path(STAGING, name, &format!("{:?}", std::thread::current().id()));
            let written = fs::write(&staged, content).and_then(|()| fs::rename(&staged, &path));
            written.map_err(files::writing(&path))?;
        }
        Ok(name)
    }

    /// For an input that better ones have made needless. One of an earlier campaign stays, since
    /// another build may need it.
    pub(crate) fn remove(&self, name: u64) {
        if self.inherited.contains(&self.path(CORPUS, name, self.extension)) {
            return;
        }
        for extension in [self.extension, TAPE, OPTIONS] {
            let _ = fs::remove_file(self.path(CORPUS, name, extension));
        }
    }

    fn path(&self, folder: &str, name: u64, extension: &str) -> PathBuf {
        self.outdir.root.join(folder).join(format!("{name:016x}.{extension}"))
    }
}
