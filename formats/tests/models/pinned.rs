//! The names that `--only`, `--without` and `--weight` take are a promise to users.
//!
//! `corpus/names/FORMAT.txt` has a line, `ROLE NAME`, for each construction that the format has
//! ever had. `APPEND_NAMES=1` adds the new ones, and nothing takes a line away.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use quickfuzz_formats::{Error, Format, Goal, Model, Options, Profile, Role};

pub fn listed_names_keep_their_meaning(format: &Format) {
    let (listed, present) = (listed(format), present(format));
    let names: Vec<_> = listed.iter().map(|line| role_and_name(line).1).collect();
    let all_weighed = untuned(format, |options| {
        options.weights = names.iter().map(|&name| (name.to_owned(), 1.0)).collect();
    });
    if let Err(error) = all_weighed {
        panic!("{error}\nKeep the name, or give its successor `#[generate(alias = \"..\")]`.");
    }

    // A name that works and is not present is either an alias or the end of a longer name.
    for line in listed.iter().filter(|line| !present.contains(*line)) {
        let (role, name) = role_and_name(line);
        let suffix = format!("::{name}");
        if let Some(longer) = present.iter().find(|line| line.ends_with(&suffix)) {
            panic!(
                "`{name}` has become `{}`, so another type has taken its type's name; \
                 rename that other type",
                role_and_name(longer).1
            );
        }
        assert_eq!(role_of(format, name).to_string(), role, "the role of `{name}` has changed");
    }
}

pub fn every_name_is_listed(format: &Format) {
    let listed: HashSet<_> = listed(format).into_iter().collect();
    let new = present(format).into_iter().filter(|line| !listed.contains(line));
    let new: String = new.map(|line| line + "\n").collect();
    if std::env::var_os("APPEND_NAMES").is_some() {
        let mut list = OpenOptions::new().create(true).append(true).open(path(format)).unwrap();
        list.write_all(new.as_bytes()).unwrap();
    } else {
        assert!(new.is_empty(), "run with APPEND_NAMES=1 to list these names:\n{new}");
    }
}

#[cfg(feature = "all")]
pub fn every_list_has_its_format() {
    let known: HashSet<_> = quickfuzz_formats::all().map(path).collect();
    let lists = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let orphans: Vec<_> = lists.filter(|list| !known.contains(list)).collect();
    assert!(orphans.is_empty(), "the formats of these lists are gone: {orphans:?}");
}

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../corpus/names")
}

fn path(format: &Format) -> PathBuf {
    folder().join(format!("{}.txt", format.name()))
}

/// A new format has no list yet.
fn listed(format: &Format) -> Vec<String> {
    fs::read_to_string(path(format)).unwrap_or_default().lines().map(str::to_owned).collect()
}

fn present(format: &Format) -> BTreeSet<String> {
    let counts = untuned(format, |_| {}).unwrap().predict();
    counts.iter().map(|count| format!("{} {}", count.role, count.name)).collect()
}

fn role_and_name(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or_else(|| panic!("{line:?} is not `ROLE NAME`"))
}

/// The profile `valid` refuses to keep only a marked construction, and says what its role is.
fn role_of(format: &Format, name: &str) -> Role {
    let only_this = untuned(format, |options| {
        (options.profile, options.only) = (Profile::Valid, vec![name.to_owned()]);
    });
    if let Err(Error::NotInProfile { role, .. }) = only_this { role } else { Role::Plain }
}

fn untuned(format: &Format, set: impl FnOnce(&mut Options)) -> Result<Model, Error> {
    let mut options = Options::default();
    options.goal = Goal::declared();
    set(&mut options);
    format.model(&options)
}
