//! A text that ends inside a token.

use memchr::memmem;
use quickfuzz_generate::Generate;

use crate::Output;

/// Where a text stops. A cut at a random byte seldom falls just after a backslash or a quote.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Interruption {
    None,
    /// So many bytes beyond the start of a token. The first two numbers are taken modulo the
    /// openers that the text has, and modulo the occurrences of that one.
    #[generate(lie, weight = 3)]
    After {
        #[generate(range = 0..=255)]
        opener: u8,
        #[generate(range = 0..=255)]
        occurrence: u8,
        #[generate(with = |source| source.count(1.0, 12))]
        beyond: usize,
    },
}

impl Interruption {
    /// Appends what `encode` writes, up to this point. `openers` are what the format's tokens
    /// begin with, with spaces between them.
    pub fn write(self, out: &mut Output, openers: &str, encode: impl FnOnce(&mut Output)) {
        let start = out.len();
        encode(out);
        if let Some(len) = self.len(&out[start..], openers) {
            out.truncate(start + len);
        }
    }

    fn len(self, text: &[u8], openers: &str) -> Option<usize> {
        let Self::After { opener, occurrence, beyond } = self else { return None };
        let present: Vec<_> =
            openers.split(' ').filter(|it| memmem::find(text, it.as_bytes()).is_some()).collect();
        let opener = present.iter().cycle().nth(opener.into())?;
        let starts: Vec<_> = memmem::find_iter(text, opener).take(256).collect();
        Some(starts.iter().cycle().nth(occurrence.into())? + opener.len() + beyond)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_stops_after_an_opener_that_it_has() {
        let cut = |openers, opener, occurrence, beyond| {
            let interruption = Interruption::After { opener, occurrence, beyond };
            let text = |out: &mut Output| out.put(r#"a = "b\nc\u0041""#);
            Output::new(100).nested_text(|out| interruption.write(out, openers, text))
        };
        assert_eq!(cut(r#"# " \"#, 0, 0, 0), r#"a = ""#);
        assert_eq!(cut(r#"# " \"#, 1, 0, 0), r#"a = "b\"#);
        assert_eq!(cut(r#"# " \"#, 3, 3, 2), r#"a = "b\nc\u0"#);
        assert_eq!(cut("#", 0, 0, 0), r#"a = "b\nc\u0041""#);
    }
}
