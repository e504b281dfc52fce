//! The options that the user has given the sanitizers, which ours must not override.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::environment::{Variables, lookup, sanitizer_variables};
use super::program::find_in_file;
use crate::files;

/// Files may include each other, so there has to be an end.
const MOST_INCLUDES: usize = 16;

/// An option as the sanitizers read it, with its value bare or in either kind of quotes.
static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u:(\w+))=(?:"([^"]*)"|'([^']*)'|([^ \t\r\n:,]*))"#)
        .expect("the pattern is valid")
});

/// Names and values, from all the sanitizers' variables and the files that they include.
pub(super) struct UserOptions(Vec<(String, String)>);

impl UserOptions {
    pub(super) fn of(variables: &Variables) -> Self {
        let mut texts: Vec<_> =
            sanitizer_variables().filter_map(|name| lookup(variables, name)).collect();
        let (mut options, mut includes) = (Vec::new(), 0);
        while let Some(text) = texts.pop() {
            for (_, [name, value]) in OPTION.captures_iter(&text).map(|it| it.extract()) {
                if matches!(name, "include" | "include_if_exists") && includes < MOST_INCLUDES {
                    includes += 1;
                    // The sanitizer will itself complain of a file that it cannot read.
                    let file = files::read(Path::new(value)).unwrap_or_default();
                    texts.push(String::from_utf8_lossy(&file).into_owned());
                }
                options.push((name.to_owned(), value.to_owned()));
            }
        }
        Self(options)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| given == name)
    }

    /// Whether these options, or those compiled into `program`, limit allocations or let them fail.
    /// In the second case a limit of ours would hand the program a null that it does not get by hand.
    pub(super) fn govern_allocation(&self, program: &Path) -> bool {
        let may_fail = |(name, value): &(String, String)| {
            name == "allocator_may_return_null" && matches!(value.as_str(), "1" | "true" | "yes")
        };
        // The runtime's own hint, "you may set allocator_may_return_null=1", ends its line.
        let compiled_in =
            [r"allocator_may_return_null=(?:1[^\n]|true|yes)", r"max_allocation_size_mb=[0-9]"];
        self.has("max_allocation_size_mb")
            || self.0.iter().any(may_fail)
            || find_in_file(program, compiled_in).contains(&true)
    }
}
