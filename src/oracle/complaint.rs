//! What a program says of an input that it rejects, with all that depends on the input masked.

use memchr::memmem;

use crate::exec::{Ending, Run};
use crate::text::{self, pattern};

/// Stands for a number, a quotation, a path or a word of the input. In an ignore list it is any text.
const MASK: &str = "*";

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 300;
const MOST_WORDS: usize = 16;

/// The words of messages that inputs have too, by chance or as keywords.
const COMMON_WORDS: &str = "an and are array as at attribute be by can data element encoding end \
    entity error false file for found from has in input invalid is key length line must name no \
    not null number object of on only or size standalone start string tag text the to true type \
    value version was with xml";

/// One line of a run's output.
#[derive(Clone, Debug)]
pub(crate) struct Complaint {
    /// Safe to show.
    pub line: String,
    /// What it has in common with the same complaint about another input.
    pub template: String,
}

impl Complaint {
    /// That of a `run` which has rejected `input`.
    pub(crate) fn of(run: &Run, input: &[u8]) -> Self {
        let (stdout, stderr) = run.output.split_at(run.stderr_at);
        let said = [stderr, stdout].into_iter().map(text::plain).find_map(|it| telling_line(&it));
        let Some(line) = said else {
            let line = match run.ending {
                Ending::Ended(status) => format!("{status}, with no message"),
                _ => "no message".to_owned(),
            };
            return Self { template: line.clone(), line };
        };
        // The scratch folder has a random name.
        let line = pattern!(r"/\S*quickfuzz-scratch-[^/\s]*/").replace_all(&line, "").into_owned();
        Self { template: template(&line, input), line: text::safe(&line) }
    }
}

/// Whether two templates differ only where one has a mask, as they do when an input happens to
/// hold a word of the message.
pub(crate) fn are_alike(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(|it| Vec::from_iter(it.split(' ')));
    let pairs = ours.iter().zip(&theirs);
    let masked = pairs.clone().filter(|(a, b)| a != b).count();
    ours.len() == theirs.len()
        && 4 * masked <= ours.len()
        && pairs.into_iter().all(|(a, b)| a == b || [a, b].contains(&&MASK))
}

/// The first that tells of an error, since later ones mostly follow from it, or else the
/// last. A traceback has its message at its end, and indents all before that. A line that a
/// caret points at is the input's.
fn telling_line(output: &str) -> Option<String> {
    let is_said = |line: &&str| line.contains(char::is_alphabetic);
    let output = output.rsplit_once("Traceback (most recent call last):").map_or(output, |it| it.1);
    let output = pattern!(r"(?m)^(.*\n[ \t~]*\^[~^]*)$").replace_all(output, " $1");
    let lines = output.lines().take(MOST_LINES).chain(output.lines().last()).filter(is_said);
    let errors = pattern!(
        r"(?i)err(?:or)?\b|exception|invalid|unexpected|expected|fail|bad |cannot|can't|unknown|unsupported|not "
    );
    let rank = |&(number, line): &(usize, &str)| {
        let (is_aside, is_error) = (line.starts_with([' ', '\t']), errors.is_match(line));
        let place = if is_error { number } else { usize::MAX - number };
        // libxml2 goes on after these errors.
        let is_mild = pattern!(r"(?i)\bwarn|(?:validity|namespace) error").is_match(line);
        (is_mild, is_aside, place)
    };
    Some(lines.enumerate().min_by_key(rank)?.1.trim().chars().take(LONGEST_LINE).collect())
}

fn template(line: &str, input: &[u8]) -> String {
    let quotation = pattern!(
        r#"(?:^|\B|\bb)'(?:[^']*|')'|"(?:[^"]*|")"|`[^`']*[`']|‘[^’]*’|“[^”]*”|<[^<> ]*>|(?:^|\B)['"].*"#
    );
    let line = quotation.replace_all(line, " * ");
    let with_escaped_byte = pattern!(r"\S*(?:\[[0-9A-F]{2}\]|\\x[[:xdigit:]]{2})\S*");
    let line = with_escaped_byte.replace_all(&line, MASK);
    // Or else the words of a file in UTF-16 would not be found.
    let input: Vec<_> = input.iter().copied().filter(|&byte| byte != 0).collect();
    let words = line.split(|letter: char| letter.is_whitespace() || "()[]{},;=".contains(letter));
    let words =
        words.map(|word| word.trim_matches(['.', ':', '!', '?'])).filter(|it| !it.is_empty());
    let mut words: Vec<_> =
        words.map(|word| if is_fixed(word, &input) { word } else { MASK }).collect();
    words.dedup_by(|a, b| *a == MASK && *b == MASK);
    words.truncate(MOST_WORDS);
    words.join(" ")
}

/// Whether the word is the program's own.
fn is_fixed(word: &str, input: &[u8]) -> bool {
    let is_letter =
        |at: Option<usize>| at.and_then(|at| input.get(at)).is_some_and(u8::is_ascii_alphabetic);
    // A code such as IDAT stands among bytes that may be letters by chance.
    let is_code = word.len() == 4 && word.bytes().skip(1).any(|it| it.is_ascii_uppercase());
    let is_whole =
        |at: usize| is_code || !(is_letter(at.checked_sub(1)) || is_letter(Some(at + word.len())));
    // Digits may end a name such as UTF-8 or Base64Error.
    pattern!(r"^[A-Za-z][A-Za-z_'.:/-]+(?:(?:8|16|32|64)[A-Za-z]*)?$").is_match(word)
        && (COMMON_WORDS.split(' ').any(|common| common.eq_ignore_ascii_case(word))
            || !memmem::find_iter(input, word).any(is_whole))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn numbers_quotations_and_words_of_the_input_are_masked() {
        for (line, expected) in [
            (
                "a.xml:3: parser error : Entity 'x y' not defined",
                "* parser error Entity * not defined",
            ),
            ("tag mismatch: item line 1 and b", "tag mismatch * line * and *"),
            ("can't read UTF-8 at 0x1f: b'\\xff'", "can't read UTF-8 at *"),
            ("sR[FF]B: invalid chunk type", "* invalid chunk type"),
            ("IDAS chunk not known", "* chunk not known"),
            ("unknown token \"to the end", "unknown token *"),
        ] {
            assert_eq!(template(line, b"<i\0t\0e\0m\0 line='1'>tagged</b>IDASx"), expected);
        }
    }

    #[test]
    fn the_first_error_is_taken_before_warnings_and_after_tracebacks() {
        let traceback = "Traceback (most recent call last):\n  raise Error(x)\nRefusal: no\n";
        assert_eq!(telling_line(traceback).unwrap(), "Refusal: no");
        let lines = "Reading a\nwarning: bad size\nerror: one\nerror: two\n";
        assert_eq!(telling_line(lines).unwrap(), "error: one");
        let late = "warning: odd\n".repeat(MOST_LINES) + "error: one\n";
        assert_eq!(telling_line(&late).unwrap(), "error: one");
        let quoted = "warning: odd\n<a href=invalid>\n  ^\nerror: one\n";
        assert_eq!(telling_line(quoted).unwrap(), "error: one");
        assert_eq!(telling_line("\n ^\n"), None);
    }

    #[test]
    fn a_word_that_is_masked_by_chance_makes_no_other_complaint() {
        assert!(are_alike("prefix * on * is not defined", "* * on * is not defined"));
        assert!(!are_alike("invalid *", "invalid number"));
        assert!(!are_alike("the prefix is not defined", "the entity is not defined"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_template_does_not_depend_on_what_is_quoted_or_counted(quoted in "[^'\n]*", count: u64) {
            let line = format!("bad escape '{quoted}' at byte {count}");
            prop_assert_eq!(template(&line, b""), "bad escape * at byte *");
        }
    }
}
