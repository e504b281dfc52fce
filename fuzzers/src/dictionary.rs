//! Dictionaries of tokens, in the format that AFL and libFuzzer share.

/// Tokens that the target looks for, such as keywords and magic numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Dictionary {
    pub(crate) tokens: Vec<Vec<u8>>,
}

/// A line of a dictionary that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BadEntry {
    line: usize,
    cause: &'static str,
}

const FORM: &str = r#"write an entry as name="value" or "value", and start a comment with #"#;
const ESCAPES: &str = r#"a backslash must start \\, \" or \xNN"#;

impl Dictionary {
    /// Reads lines of `name="value"` or `"value"`. The name may be any text, and is ignored, as is
    /// a level such as that in `name@1="value"`.
    ///
    /// ```
    /// let dictionary = quickfuzz_fuzzers::Dictionary::parse(br#"magic="\x89PNG""#)?;
    /// assert!(!dictionary.is_empty());
    /// # Ok::<(), quickfuzz_fuzzers::BadEntry>(())
    /// ```
    pub fn parse(text: &[u8]) -> Result<Self, BadEntry> {
        let (dictionary, faults) = Self::parse_leniently(text);
        faults.into_iter().next().map_or(Ok(dictionary), Err)
    }

    /// Reads past bad lines as AFL++ does, and lists them. A line that is no entry is skipped, and
    /// a backslash that starts no escape is dropped.
    pub fn parse_leniently(text: &[u8]) -> (Self, Vec<BadEntry>) {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
        let lines = (1..).zip(text.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii));
        let entries = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with(b"#"));
        let mut faults = Vec::new();
        let tokens = entries.map(|(line, entry)| {
            let (token, cause) = value(entry).map_or((Vec::new(), Some(FORM)), unescape);
            faults.extend(cause.map(|cause| BadEntry { line, cause }));
            token
        });
        (tokens.collect(), faults)
    }

    /// Its tokens, none of which is empty.
    pub fn tokens(&self) -> &[Vec<u8>] {
        &self.tokens
    }

    /// Whether it has no token.
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }
}

/// Takes each item as a token, but for empty ones.
impl FromIterator<Vec<u8>> for Dictionary {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(tokens: I) -> Self {
        Self { tokens: tokens.into_iter().filter(|token| !token.is_empty()).collect() }
    }
}

/// What lies between the first quotation mark and the one that ends the line.
fn value(entry: &[u8]) -> Option<&[u8]> {
    entry[memchr::memchr(b'"', entry)? + 1..].strip_suffix(b"\"")
}

/// The token, and what was wrong with its spelling.
fn unescape(mut rest: &[u8]) -> (Vec<u8>, Option<&'static str>) {
    let (mut token, mut fault) = (Vec::new(), None);
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    loop {
        let (byte, length) = match rest {
            [] => return (token, fault),
            [b'\\', b'x', high, low, ..] => {
                let byte = digit(high).zip(digit(low)).map(|(high, low)| (high << 4 | low) as u8);
                (byte, if byte.is_some() { 4 } else { 1 })
            }
            [b'\\', byte @ (b'\\' | b'"'), ..] => (Some(*byte), 2),
            [b'\\', ..] => (None, 1),
            [byte, ..] => (Some(*byte), 1),
        };
        match byte {
            Some(byte) => token.push(byte),
            None => fault = Some(ESCAPES),
        }
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_entry_is_read() {
        let text =
            "\u{feff}# a comment\r\n\r\na=\"x\"\r\n  b@2 = \"\\x00\\xfF\\\\\\\"\"\n\"#\"y\"\n\"\"";
        let tokens = Dictionary::parse(text.as_bytes()).unwrap().tokens;
        assert_eq!(tokens, [&b"x"[..], b"\0\xff\\\"", b"#\"y"]);
    }

    #[test]
    fn a_name_may_be_any_text() {
        for name in ["word[1]=", "a.b=", "a@1[2] == ", "<é/>:", "a#b ", "="] {
            let tokens = Dictionary::parse(format!("{name}\"x\"").as_bytes()).unwrap().tokens;
            assert_eq!(tokens, [b"x"], "{name}");
        }
    }

    #[test]
    fn bad_lines_can_be_read_past() {
        let (dictionary, faults) = Dictionary::parse_leniently(b"word\n\"\\d\\xZZ\"\n\"good\"");
        assert_eq!(dictionary.tokens, [b"dxZZ", b"good"]);
        assert_eq!(faults, [(1, FORM), (2, ESCAPES)].map(|(line, cause)| BadEntry { line, cause }));
    }

    #[test]
    fn a_bad_entry_is_named_by_its_line() {
        for (entry, cause) in [
            ("word", FORM),
            ("a=\"x", FORM),
            ("\"", FORM),
            (r#""\n""#, ESCAPES),
            (r#""\x1""#, ESCAPES),
        ] {
            let text = format!("\"good\"\n{entry}");
            assert_eq!(Dictionary::parse(text.as_bytes()), Err(BadEntry { line: 2, cause }));
        }
    }
}
