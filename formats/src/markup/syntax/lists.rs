//! Tables of attributes with their values, and lists of things that print.

use std::fmt::{self, Display};

/// Declares leaves that are a [`Pair`] from a table. Its rows are separated by `;`, and each has
/// names, `=`, and the values that suit them, which are separated by `|`.
macro_rules! pairs {
    ($($(#[$doc:meta])* $vis:vis $name:ident = $table:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, quickfuzz_generate::Generate)]
        #[generate(with = $name::draw)]
        $vis struct $name(pub $crate::markup::syntax::Pair);

        impl $name {
            fn draw(source: &mut quickfuzz_generate::Source<'_>) -> Self {
                use $crate::markup::syntax::Pair;
                static ROWS: std::sync::LazyLock<Vec<Vec<Pair>>> =
                    std::sync::LazyLock::new(|| Pair::rows($table));
                let row = source.pick(&ROWS);
                Self(*source.pick(row))
            }
        }

        impl From<$name> for $crate::markup::syntax::Pair {
            fn from(pair: $name) -> Self {
                pair.0
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{} = {:?}", self.0.name, self.0.value)
            }
        }
    )*};
}

pub(crate) use pairs;

/// An attribute or a property, with one of the values that are listed for it.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub name: &'static str,
    pub value: &'static str,
}

impl Pair {
    /// The pairs of each name in a table of [`pairs`].
    pub fn rows(table: &'static str) -> Vec<Vec<Self>> {
        let row = |row: &'static str| {
            let (names, values) = row.split_once('=').expect("each row of a table has an `=`");
            let pairs =
                move |name| values.split('|').map(move |it| Self { name, value: it.trim() });
            names.split_ascii_whitespace().map(move |name| pairs(name).collect())
        };
        table.split(';').flat_map(row).collect()
    }
}

/// Prints some text and a value, or nothing if there is no value.
pub(crate) struct Maybe<'a, T>(pub &'a str, pub &'a Option<T>);

impl<T: Display> Display for Maybe<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.iter().try_for_each(|value| f.write_str(self.0).and_then(|()| value.fmt(f)))
    }
}

/// Prints items with a separator between them.
pub(crate) struct Joined<'a, T>(pub &'a [T], pub &'a str);

impl<T: Display> Display for Joined<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.0.split_first() else { return Ok(()) };
        first.fmt(f)?;
        others.iter().try_for_each(|item| f.write_str(self.1).and_then(|()| item.fmt(f)))
    }
}
