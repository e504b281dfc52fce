//! The marks in a command's arguments and variables that a run fills in.

use std::iter;

/// Stands for the input's path.
pub(super) const INPUT: &str = "@@";
/// Stands for a scratch path that the target may write to.
pub(super) const OUTPUT: &str = "@out@";
/// Stands for the options that a case has drawn.
pub(super) const OPTIONS: &str = "@vary@";
/// Stands for one `@`, so that a path with another mark in it can be written.
pub(super) const AT: &str = "@at@";

/// Each mark in `word`, with its offset. They do not overlap.
pub(super) fn marks(word: &str) -> impl Iterator<Item = (usize, &'static str)> {
    let mut done = 0;
    iter::from_fn(move || {
        let (offset, mark) = word[done..].match_indices('@').find_map(|(offset, _)| {
            let rest = &word[done + offset..];
            let mark =
                [INPUT, OUTPUT, OPTIONS, AT].into_iter().find(|mark| rest.starts_with(mark))?;
            Some((done + offset, mark))
        })?;
        done = offset + mark.len();
        Some((offset, mark))
    })
}

pub(super) fn has_input(word: &str) -> bool {
    marks(word).any(|(_, mark)| mark == INPUT)
}

pub(super) fn has_options(word: &str) -> bool {
    marks(word).any(|(_, mark)| mark == OPTIONS)
}

/// Whether `word` depends on the run.
pub(super) fn has_placeholder(word: &str) -> bool {
    marks(word).any(|(_, mark)| mark != AT)
}

/// `path` written so that a run gets it as it is. Each name in it is escaped by itself, so a folder
/// has one spelling in all the paths below it.
pub(super) fn escape(path: &str) -> String {
    let escape_name = |name: &str| match marks(name).next() {
        Some(_) => name.replace('@', AT),
        None => name.to_owned(),
    };
    path.split('/').map(escape_name).collect::<Vec<_>>().join("/")
}

/// The reverse of [`escape`]. Other marks stay.
pub(super) fn unescape(word: &str) -> String {
    replace(word, |_, mark| if mark == AT { "@" } else { mark }.to_owned())
}

/// `word` with each mark replaced by what `fill` makes of its offset and itself.
pub(super) fn replace(word: &str, fill: impl Fn(usize, &'static str) -> String) -> String {
    let (mut filled, mut done) = (String::new(), 0);
    for (offset, mark) in marks(word) {
        filled.extend([&word[done..offset], &fill(offset, mark)]);
        done = offset + mark.len();
    }
    filled + &word[done..]
}
