//! The regular expressions of JavaScript, which are those of JSON Schema.

use regex_automata::meta::Regex;

use crate::dice::Dice;
use crate::pattern::Pattern;

/// The classes that JavaScript keeps to ASCII, and others that differ from Rust's.
const ESCAPES: [(char, &str); 8] = [
    ('d', "[0-9]"),
    ('D', "[^0-9]"),
    ('w', "[0-9A-Za-z_]"),
    ('W', "[^0-9A-Za-z_]"),
    ('s', r"[\t-\r \u{a0}\u{2028}\u{2029}]"),
    ('0', r"\x00"),
    ('<', "<"),
    ('>', ">"),
];

pub(super) struct Expression {
    regex: Regex,
    /// `None` if nothing matches.
    pattern: Option<Pattern>,
    /// False if it had look-arounds or back-references, which have been left out.
    pub is_exact: bool,
}

impl Expression {
    /// Fails with the cause.
    pub fn new(source: &str) -> Result<Self, String> {
        let (translated, is_exact) = translate(source);
        let hir = regex_syntax::parse(&translated).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let regex =
            Regex::builder().build_from_hir(&hir).map_err(|_| "it takes over 10 MiB to match")?;
        Ok(Self { regex, pattern: Pattern::new(&hir), is_exact })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// A text that is likely to match. `mean` is as for [`Pattern::draw`].
    pub fn draw(&self, mean: f64, dice: &mut impl Dice) -> String {
        let mut text = Vec::new();
        self.pattern.iter().for_each(|pattern| pattern.draw(mean, dice, &mut text));
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// Into the notation of `regex_syntax`. Says whether nothing was left out.
fn translate(source: &str) -> (String, bool) {
    let (mut out, mut rest, mut is_exact) = (String::new(), source, true);
    // For each open group, where it begins if it is to be left out.
    let (mut groups, mut is_in_class) = (Vec::new(), false);
    while let Some(char) = take(&mut rest) {
        match char {
            '\\' => is_exact &= escape(&mut rest, is_in_class, &mut out),
            ']' if is_in_class => {
                is_in_class = false;
                out.push(char);
            }
            '[' | '&' | '~' if is_in_class => out.extend(['\\', char]),
            '-' if is_in_class && out.ends_with(['-', ']']) && !out.ends_with(r"\]") => {
                out.push_str(r"\-")
            }
            _ if is_in_class => out.push(char),
            '[' if rest.starts_with("^]") => {
                rest = &rest[2..];
                out.push_str("(?s:.)");
            }
            '[' => {
                is_in_class = true;
                out.push(char);
            }
            '(' => {
                let is_look_around =
                    ["?=", "?!", "?<=", "?<!"].iter().any(|it| rest.starts_with(it));
                groups.push(is_look_around.then_some(out.len()));
                out.push(char);
            }
            ')' => match groups.pop().flatten() {
                Some(start) => {
                    out.replace_range(start.., "()");
                    is_exact = false;
                }
                None => out.push(char),
            },
            '.' => out.push_str(r"[^\n\r\u{2028}\u{2029}]"),
            '{' if !rest.starts_with(|it: char| it.is_ascii_digit()) => out.push_str(r"\{"),
            _ => out.push(char),
        }
    }
    (out, is_exact)
}

fn take(rest: &mut &str) -> Option<char> {
    rest.chars().next().inspect(|char| *rest = &rest[char.len_utf8()..])
}

/// Translates what follows a backslash. Says whether that could be done.
fn escape(rest: &mut &str, is_in_class: bool, out: &mut String) -> bool {
    match take(rest) {
        Some('1'..='9') => return false,
        Some('b') if is_in_class => out.push_str(r"\x08"),
        Some('c') => {
            out.push_str(&format!(r"\x{:02x}", take(rest).map_or(0, |it| u32::from(it) % 32)))
        }
        Some(letter @ ('p' | 'P' | 'u')) if rest.starts_with('{') => {
            let (name, after) = rest.split_once('}').unwrap_or((rest, ""));
            out.push_str(&format!(r"\{letter}{name}}}"));
            *rest = after;
        }
        Some(char) => match ESCAPES.iter().find(|it| it.0 == char) {
            Some((_, class)) => out.push_str(class),
            None => out.extend(['\\', char]),
        },
        None => out.push('\\'),
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_matches_as_javascript_does() {
        let cases = [
            (r"^\d$", "7", "٣"),
            (r"^[\w-.]+$", "a-.", "é"),
            (r"^[[&&]$", "[", "a"),
            (r"^a{b}\/\cA$", "a{b}/\u{1}", "ab"),
            (r"^\p{Letter}[^]$", "é\n", "1\n"),
            ("^.$", "a", "\r"),
        ];
        for (source, taken, refused) in cases {
            let expression = Expression::new(source).unwrap();
            assert!(expression.is_exact, "{source}");
            assert!(expression.matches(taken) && !expression.matches(refused), "{source}");
        }
    }

    #[test]
    fn a_look_around_is_left_out_and_noted() {
        let expression = Expression::new(r"^(?!(x|[)]))(a)\1$").unwrap();
        assert!(!expression.is_exact && expression.matches("a"));
    }
}
