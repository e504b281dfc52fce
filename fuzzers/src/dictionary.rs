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
    /// Reads lines of `name="value"` or `"value"`. A level, as in `name@1="value"`, is ignored.
    ///
    /// ```
    /// let dictionary = quickfuzz_fuzzers::Dictionary::parse(br#"magic="\x89PNG""#)?;
    /// assert!(!dictionary.is_empty());
    /// # Ok::<(), quickfuzz_fuzzers::BadEntry>(())
    /// ```
    pub fn parse(text: &[u8]) -> Result<Self, BadEntry> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
        let lines = (1..).zip(text.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii));
        let entries = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with(b"#"));
        let tokens =
            entries.map(|(line, text)| token(text).map_err(|cause| BadEntry { line, cause }));
        let mut tokens: Vec<_> = tokens.collect::<Result<_, _>>()?;
        tokens.retain(|token| !token.is_empty());
        Ok(Self { tokens })
    }

    /// Whether it has no token.
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }
}

fn token(entry: &[u8]) -> Result<Vec<u8>, &'static str> {
    let (name, quoted) = entry.split_at(memchr::memchr(b'"', entry).ok_or(FORM)?);
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-@= \t".contains(byte);
    let value = quoted[1..].strip_suffix(b"\"").filter(|_| name.iter().all(is_in_name));
    let (mut rest, mut token) = (value.ok_or(FORM)?, Vec::new());
    let digit = |byte: &u8| char::from(*byte).to_digit(16).ok_or(ESCAPES);
    loop {
        let (byte, length) = match rest {
            [] => return Ok(token),
            [b'\\', b'x', high, low, ..] => ((digit(high)? << 4 | digit(low)?) as u8, 4),
            [b'\\', byte @ (b'\\' | b'"'), ..] => (*byte, 2),
            [b'\\', ..] => return Err(ESCAPES),
            [byte, ..] => (*byte, 1),
        };
        token.push(byte);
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
