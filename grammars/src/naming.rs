//! Makes the names that `--only`, `--without` and `--weight` take. Scripts depend on them.

use std::collections::HashMap;

const LONGEST: usize = 40;

/// Keeps the names below one owner apart.
#[derive(Default)]
pub(crate) struct Taken(HashMap<String, usize>);

impl Taken {
    /// `name`, and when it is asked for again, `name_2`, `name_3` and so on.
    pub fn unique(&mut self, name: &str) -> String {
        match self.0.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.to_owned(),
            count => format!("{name}_{count}"),
        }
    }
}

/// Any text as a name that needs no quotes in a shell, and means nothing else to those options.
pub(crate) fn plain(text: &str) -> String {
    let tamed = |char: char| if char.is_alphanumeric() || char == '-' { char } else { '_' };
    if text.is_empty() { "_".to_owned() } else { text.chars().take(LONGEST).map(tamed).collect() }
}
