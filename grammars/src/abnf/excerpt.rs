//! Finds the rules in text that has been copied from an RFC, with its margin and its page breaks.

use crate::Error;

/// The lines of one rule.
pub(super) struct Lines {
    /// The number of the first.
    pub first: usize,
    pub text: String,
}

pub(super) fn is_in_name(char: char) -> bool {
    char.is_ascii_alphanumeric() || "-_".contains(char)
}

pub(super) fn rules(file: &str, text: &str) -> Result<Vec<Lines>, Error> {
    let mut rules: Vec<Lines> = Vec::new();
    // That of the present rule, and whether its last line says that more is to come.
    let (mut margin, mut is_open) = (0, false);
    for (number, line) in (1..).zip(text.split('\n')) {
        let words = line.trim();
        let words = if words.starts_with(';') || is_furniture(words) { "" } else { words };
        let indent = line.chars().take_while(|it| it.is_whitespace()).count();
        let goes_on = is_open || indent > margin || !words.starts_with(char::is_alphanumeric);
        match rules.last_mut() {
            _ if starts_rule(words) => {
                rules.push(Lines { first: number, text: words.to_owned() });
                margin = indent;
            }
            Some(rule) if goes_on => rule.text.extend(["\n", words]),
            None if words.is_empty() => {}
            _ => {
                let message = "this line is no rule; put `;` before it, or indent it if it \
                    continues one. A rule reads `name = \"text\" other-name`";
                return Err(Error { line: Some(number), ..Error::in_file(file, message) });
            }
        }
        is_open = if words.is_empty() { is_open } else { words.ends_with(['/', '=', '(', '[']) };
    }
    Ok(rules)
}

fn starts_rule(words: &str) -> bool {
    let after_name = words.trim_start_matches(is_in_name);
    words.starts_with(char::is_alphabetic) && after_name.trim_start().starts_with('=')
}

/// A page's header or footer, or a mark around the code.
fn is_furniture(words: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let page = words.strip_suffix(']').and_then(|words| words.rsplit_once("[Page "));
    let has_year = words.rsplit_once(' ').is_some_and(|(_, year)| is_number(year));
    page.is_some_and(|(_, number)| is_number(number))
        || (has_year && ["RFC ", "Internet-Draft "].iter().any(|start| words.starts_with(start)))
        || ["<CODE BEGINS>", "<CODE ENDS>", "```", "~~~"].iter().any(|mark| words.starts_with(mark))
}
