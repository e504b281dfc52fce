//! Vocabularies, and lists of things that print.

use std::fmt::{self, Display};

/// Declares leaves that are one word of a list, which white space or a given character separates.
/// The first word is the one that shrinking ends at.
macro_rules! words {
    (@split $list:literal) => { $list.split_ascii_whitespace().collect() };
    (@split $list:literal $separator:literal) => { $list.split($separator).collect() };
    ($($(#[$doc:meta])* $vis:vis $name:ident = $list:literal $(by $separator:literal)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, quickfuzz_generate::Generate)]
        #[generate(with = $name::draw)]
        $vis struct $name(pub &'static str);

        impl $name {
            fn draw(source: &mut quickfuzz_generate::Source<'_>) -> Self {
                static WORDS: std::sync::LazyLock<Vec<&str>> =
                    std::sync::LazyLock::new(|| words!(@split $list $($separator)?));
                Self(*source.pick(&WORDS))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(self.0, f)
            }
        }
    )*};
}

pub(crate) use words;

/// Prints items with a separator between them.
pub(crate) struct Joined<'a, T>(pub &'a [T], pub &'a str);

impl<T: Display> Display for Joined<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if position == 0 { "" } else { self.1 })?;
        }
        Ok(())
    }
}
