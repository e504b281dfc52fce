//! Word lists. A list is one leaf, since a variant for each word would swamp the tuning.

use std::sync::OnceLock;

use quickfuzz_generate::Source;

/// Declares leaves that are each one word of a list. Shrinking ends at the first word.
///
/// ```text
/// words! {
///     Unit = "px em cm";                       // separated by white space
///     pub(super) Font = "Times|Sans Bold" by '|';
///     Paint = ["fill", "closepath stroke"];
///     Length: Form = ["len(<0>)"];             // holds a `Form` in place of a `&str`
/// }
/// ```
macro_rules! words {
    (@held) => { &'static str };
    (@held $held:ty) => { $held };
    (@pick $source:ident [$($word:expr),+ $(,)?]) => { *$source.pick::<&str>(&[$($word),+]) };
    (@pick $source:ident $text:literal) => {
        $crate::parts::words!(@split $source $text None)
    };
    (@pick $source:ident $text:literal $by:literal) => {
        $crate::parts::words!(@split $source $text Some($by))
    };
    (@split $source:ident $text:literal $by:expr) => {{
        static LIST: $crate::parts::WordList = $crate::parts::WordList::new($text, $by);
        LIST.pick($source)
    }};
    ($(
        $(#[$doc:meta])* $vis:vis $name:ident $(: $held:ty)? = $list:tt $(by $by:literal)?;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, quickfuzz_generate::Generate)]
        #[generate(with = $name::draw)]
        $vis struct $name(pub $crate::parts::words!(@held $($held)?));

        impl $name {
            fn draw(source: &mut quickfuzz_generate::Source<'_>) -> Self {
                Self($crate::parts::words!(@pick source $list $($by)?).into())
            }
        }

        impl $crate::parts::Keyword for $name {
            fn word(self) -> &'static str {
                self.0.into()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.0.into())
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }
    )*};
}

pub(crate) use words;

/// A leaf that [`words!`] has declared.
pub(crate) trait Keyword {
    fn word(self) -> &'static str;
}

/// Words in one text, which is split when the first is drawn.
pub(crate) struct WordList {
    text: &'static str,
    /// `None` for white space.
    separator: Option<char>,
    words: OnceLock<Vec<&'static str>>,
}

impl WordList {
    pub const fn new(text: &'static str, separator: Option<char>) -> Self {
        Self { text, separator, words: OnceLock::new() }
    }

    pub fn pick(&self, source: &mut Source<'_>) -> &'static str {
        let words = self.words.get_or_init(|| match self.separator {
            Some(separator) => self.text.split(separator).collect(),
            None => self.text.split_ascii_whitespace().collect(),
        });
        source.pick::<&str>(words)
    }
}
