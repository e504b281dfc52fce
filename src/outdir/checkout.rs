//! Finds the checkout of the user's project that a finding is in now.
//!
//! A record has absolute paths, below the folder in which the command was typed: the *first
//! checkout*. Another folder is taken for a checkout on two of three signs:
//!
//! - the finding has the place in it that it had in the first;
//! - it has one of the command's paths;
//! - it resembles the first, or that is gone.
//!
//! One sign is also true of a folder that the findings alone were copied to. `checkout.sh` has the
//! same rule for `reproduce.sh`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{self, Component, Path, PathBuf};

use serde::Deserialize;
use walkdir::WalkDir;

use super::schema::{Anchor, Options, Record};
use super::{CAMPAIGN, Saved};
use crate::exec::{Command, Target};

/// Finds checkouts, and remembers what it has read of folders from before [`Anchor`].
#[derive(Default)]
pub(crate) struct Locator(BTreeMap<PathBuf, Option<PathBuf>>);

/// The checkout whose files a finding's command uses.
#[derive(Clone, Debug)]
pub(crate) struct Checkout {
    pub folder: String,
    /// Whether the finding is not where it was saved, so that this is a choice to tell of.
    pub is_chosen: bool,
    /// The command's files and filled folders, if this is not the first checkout.
    needed: Vec<PathBuf>,
    /// Its folders that git would have dropped.
    empty: Vec<PathBuf>,
}

impl Locator {
    /// Gives the finding's record with the paths of its checkout, and that, if the command has any
    /// path in the project.
    pub(crate) fn follow(&mut self, saved: &Saved) -> (Record, Option<Checkout>) {
        let record = &saved.record;
        if !uses_project(record) {
            return (record.clone(), None);
        }
        let anchor = record.anchor.clone().unwrap_or_else(|| Anchor {
            saved_in: self.first_place(saved).unwrap_or_default(),
            ..Anchor::new(record, &saved.folder)
        });
        let first = Path::new(&record.folder);
        // Either may be the one that leads through the checkout, if there is a link on the way.
        let places = [plain(&saved.folder), saved.folder.canonicalize().ok()];
        let places = || places.iter().flatten();
        let is_chosen = !(first.is_dir() && places().any(|place| *place == anchor.saved_in));
        let paths = match record.anchor {
            Some(_) => anchor.paths.clone(),
            None => Target::from(record).command.paths_below(&record.folder),
        };
        let found = places().filter(|_| is_chosen).find_map(|place| {
            Search { first, place, paths: &paths }.run(&anchor.saved_in)?.to_str().map(String::from)
        });
        let folder = found.unwrap_or_else(|| record.folder.clone());
        let below = |paths: &[PathBuf]| -> Vec<_> {
            let paths = paths.iter().filter(|_| folder != record.folder);
            paths.map(|path| Path::new(&folder).join(path)).collect()
        };
        let (needed, mut empty) = (below(&anchor.paths), anchor.folders);
        // A record may be someone else's, and these are made.
        empty.retain(|path| path.components().all(|part| matches!(part, Component::Normal(_))));
        let empty = below(&empty);
        (rebased(record, &folder), Some(Checkout { folder, is_chosen, needed, empty }))
    }

    /// The finding, with the paths in its options leading into its checkout.
    pub(crate) fn with_options_here(&mut self, mut saved: Saved) -> Saved {
        let Record { conditions, latest_conditions, .. } = self.follow(&saved).0;
        saved.record = Record { conditions, latest_conditions, ..saved.record };
        saved
    }

    /// Where a finding without an anchor was saved, by the paths that its campaign printed.
    fn first_place(&mut self, saved: &Saved) -> Option<PathBuf> {
        let place = saved.folder.canonicalize().ok()?;
        let root = place.parent()?.parent()?;
        let first_root = self.0.entry(root.to_owned()).or_insert_with(|| printed_root(root));
        let root_below = Path::new(&saved.record.folder).join(first_root.as_ref()?);
        plain(&root_below.join(place.strip_prefix(root).ok()?))
    }
}

impl Checkout {
    /// Makes the folders that the command needs, and that a clone lacks because they were empty.
    pub(crate) fn restore_folders(&self) {
        for folder in self.empty.iter().filter(|_| Path::new(&self.folder).is_dir()) {
            // What cannot be made is told of by the check of the target.
            let _ = fs::create_dir_all(folder);
        }
    }

    /// A path that the command had in the first checkout, and that this one lacks.
    pub(crate) fn missing(&self) -> Option<&Path> {
        self.needed.iter().map(PathBuf::as_path).find(|path| !path.exists())
    }
}

impl Anchor {
    /// That of a finding that is saved as `folder` now.
    pub(super) fn new(record: &Record, folder: &Path) -> Self {
        let (first, target) = (Path::new(&record.folder), Target::from(record));
        let chosen = target.command.cwd.iter().chain(&target.allow_write);
        let chosen = chosen.filter(|path| !path.is_file());
        let below = chosen.filter_map(|path| path.strip_prefix(first).ok());
        let mut folders: Vec<_> =
            below.filter(|it| it.file_name().is_some()).map(Into::into).collect();
        let mut paths = Vec::new();
        let commands = [&target.command].into_iter().chain(&target.second);
        for path in commands.flat_map(|command| command.paths_below(&record.folder)) {
            let there = first.join(&path);
            if there.exists() && !paths.contains(&path) && !folders.contains(&path) {
                if holds_no_file(&there) { &mut folders } else { &mut paths }.push(path);
            }
        }
        let saved_in = plain(folder).filter(|place| place.to_str().is_some()).unwrap_or_default();
        Self { saved_in, paths, folders }
    }

    /// The way from the finding to the first checkout: up from the one path, and down the other.
    pub(super) fn route<'a>(saved_in: &'a Path, first: &'a Path) -> Option<(&'a Path, &'a Path)> {
        let shared = first.ancestors().find(|folder| saved_in.starts_with(folder))?;
        Some((saved_in.strip_prefix(shared).ok()?, first.strip_prefix(shared).ok()?))
    }
}

struct Search<'a> {
    first: &'a Path,
    /// Where the finding is now.
    place: &'a Path,
    paths: &'a [PathBuf],
}

impl Search<'_> {
    fn run(&self, saved_in: &Path) -> Option<PathBuf> {
        let by_place = Anchor::route(saved_in, self.first).and_then(|(up, down)| {
            let shared = self.place.ancestors().nth(up.components().count())?;
            self.place.ends_with(up).then(|| shared.join(down).components().collect::<PathBuf>())
        });
        by_place.filter(|folder| self.signs(folder) >= 1).or_else(|| {
            let mut above = self.place.ancestors().skip(1);
            above.find(|&folder| folder == self.first || self.signs(folder) == 2).map(Into::into)
        })
    }

    fn signs(&self, folder: &Path) -> usize {
        const STICKY: u32 = 0o1000;
        // Anyone may have left a program in a folder such as /tmp.
        if folder.metadata().is_ok_and(|metadata| metadata.mode() & STICKY != 0) {
            return 0;
        }
        let has_path = self.paths.iter().any(|path| folder.join(path).exists());
        usize::from(has_path) + usize::from(!self.first.is_dir() || self.resembles(folder))
    }

    /// Whether most of its files have a namesake in the first checkout. Empty ones say nothing.
    fn resembles(&self, folder: &Path) -> bool {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| {
            let is_filled = entry.path().metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
            is_filled || entry.file_name() == ".git"
        });
        let votes = entries.map(|it| if self.first.join(it.file_name()).exists() { 1 } else { -1 });
        votes.sum::<i64>() > 0
    }
}

/// Whether a path of the command lies in the folder that it was typed in. All lie in the root.
pub(super) fn uses_project(record: &Record) -> bool {
    let first = Path::new(&record.folder);
    let target = Target::from(record);
    first.is_absolute()
        && first.parent().is_some()
        && target != rebased_target(&target, &record.folder, "/elsewhere")
}

fn rebased(record: &Record, to: &str) -> Record {
    let from = &record.folder;
    let target = rebased_target(&Target::from(record), from, to);
    let mut record = Record { folder: to.to_owned(), ..record.clone() };
    record.target.command = (&target.command).into();
    record.target.compare = target.second.as_ref().map(Into::into);
    record.target.allow_write = target.allow_write;
    record.conditions.options = target.command.options;
    if let Some(latest) = &mut record.latest_conditions {
        let command = Command { options: latest.options.clone(), ..Command::default() };
        latest.options = command.rebased(from, to).options;
    }
    record.environment = target.command.env;
    record
}

fn rebased_target(target: &Target, from: &str, to: &str) -> Target {
    let rebase = |path: &PathBuf| match path.strip_prefix(from) {
        Ok(below) => Path::new(to).join(below),
        Err(_) => path.clone(),
    };
    let allow_write = target.allow_write.iter().map(rebase).collect();
    let second = target.second.as_ref().map(|second| second.rebased(from, to));
    Target { command: target.command.rebased(from, to), second, allow_write, ..target.clone() }
}

/// The output folder as its latest campaign named it: from the user's folder, if it lay there.
fn printed_root(root: &Path) -> Option<PathBuf> {
    #[derive(Deserialize)]
    struct Campaign {
        options: Options,
        totals: Totals,
    }
    #[derive(Deserialize)]
    struct Totals {
        findings: Vec<Listing>,
    }
    #[derive(Deserialize)]
    struct Listing {
        path: PathBuf,
    }
    let Campaign { options, totals } = super::read_json(&root.join(CAMPAIGN)).ok()?;
    let root = totals.findings.first()?.path.parent()?.parent()?;
    Some(root.strip_prefix(options.folder).unwrap_or(root).to_owned())
}

/// `path` from the root and without `..`, but with its links.
fn plain(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path::absolute(path).ok()?.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    Some(plain)
}

fn holds_no_file(path: &Path) -> bool {
    WalkDir::new(path).into_iter().all(|entry| entry.is_ok_and(|it| it.path().is_dir()))
}
