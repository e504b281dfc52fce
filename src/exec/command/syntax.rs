//! As much of the shell's syntax as a command needs (POSIX.1-2017, XCU 2.2 and 2.3).

use std::borrow::Cow;
use std::fmt::Write;

use super::placeholder::INPUT;
use crate::exec::CommandError;

/// How a character of shell text is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    Single,
    Double,
    Escaped,
}

/// Each character of `text`, with its offset and quoting. A quote mark counts as inside its quotes.
pub(super) fn scan(text: &str) -> impl Iterator<Item = (usize, char, Quoting)> {
    use Quoting::{Bare, Double, Escaped, Single};
    let (mut state, mut escaped) = (Bare, false);
    text.char_indices().map(move |(offset, c)| {
        let quoting;
        (quoting, state) = match (state, c) {
            _ if std::mem::take(&mut escaped) => (Escaped, state),
            (Bare | Double, '\\') => {
                escaped = true;
                (Escaped, state)
            }
            (Bare, '\'') => (Single, Single),
            (Bare, '"') => (Double, Double),
            (Single, '\'') | (Double, '"') => (state, Bare),
            _ => (state, state),
        };
        (offset, c, quoting)
    })
}

/// How the character at `offset` is quoted.
pub(super) fn quoting_at(text: &str, offset: usize) -> Quoting {
    scan(text).find(|&(at, ..)| at == offset).map_or(Quoting::Bare, |(.., quoting)| quoting)
}

/// Splits `line` into words, refusing what only a shell could do.
pub(super) fn split(line: &str) -> Result<Vec<String>, CommandError> {
    let words = shell_words::split(line).map_err(|_| CommandError::UnclosedQuote)?;
    let operators: Vec<_> = scan(line)
        .filter(|&(_, _, quoting)| quoting == Quoting::Bare)
        .filter_map(|(offset, ..)| Some((offset, operator_at(&line[offset..])?)))
        .collect();
    match operators[..] {
        [] => Ok(words),
        [(offset, "<")] if line[offset + 1..].trim() == INPUT => {
            Err(CommandError::InputRedirection)
        }
        [(_, operator), ..] => Err(CommandError::ShellOperator {
            operator: operator.to_owned(),
            quoted: quote(line).into_owned(),
        }),
    }
}

fn operator_at(text: &str) -> Option<&'static str> {
    let operators = ["&&", "||", ">>", "$(", "|", "&", ";", "<", ">", "`"];
    operators.into_iter().find(|operator| text.starts_with(operator))
}

/// The two halves of `VAR=value`.
pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| is_variable_name(name))
}

pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `text` as one word for any POSIX shell. Control characters are spelled out, so that the word is
/// also safe to show; newlines stay, as a command substitution would drop them.
pub(super) fn quote(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./@%".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    let mut word = String::from("'");
    for c in text.chars() {
        if c == '\'' {
            word.push_str(r"'\''");
        } else if c.is_control() && c != '\n' {
            word.push_str("'\"$(printf '");
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(word, "\\{byte:03o}");
            }
            word.push_str("')\"'");
        } else {
            word.push(c);
        }
    }
    word.push('\'');
    word.into()
}

/// `text` written so that it stays literal where a script has the given quoting.
pub(super) fn quote_within(text: &str, quoting: Quoting) -> String {
    match (quote(text), quoting) {
        (Cow::Borrowed(plain), _) => plain.to_owned(),
        (word, Quoting::Single) => format!("'{word}'"),
        (word, Quoting::Double) => format!("\"{word}\""),
        (word, Quoting::Bare | Quoting::Escaped) => word.into_owned(),
    }
}
