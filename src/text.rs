//! Numbers, times and other people's text, as they are shown to the user.

use std::path::Path;
use std::time::Duration;

/// Target output is shown only this far: the whole tail is in the finding's `output.txt`.
const EXCERPT_LINES: usize = 10;
const EXCERPT_WIDTH: usize = 200;

/// A regular expression of our own, which is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

pub(crate) use pattern;

/// Spells out whatever a terminal would obey instead of showing, line feeds included, and what
/// XML cannot hold.
pub(crate) fn safe(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders || matches!(character, '\u{fffe}' | '\u{ffff}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`safe`], for text of several lines.
pub(crate) fn safe_lines(text: &str) -> String {
    text.split('\n').map(safe).collect::<Vec<_>>().join("\n")
}

/// A path as a word that can be pasted into a shell.
pub(crate) fn path(path: &Path) -> String {
    safe(&shell_words::quote(&path.to_string_lossy()))
}

/// Words as they can be pasted into a shell.
pub(crate) fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    safe(&shell_words::join(words))
}

/// Whether `name` matches `glob`, in which `*` stands for any text.
pub(crate) fn glob_matches(glob: &str, name: &str) -> bool {
    let Some((start, pattern)) = glob.split_once('*') else { return glob == name };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, part| str::split_once(rest, part).map(|(_, after)| after);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A target's output as text, without its colours.
pub(crate) fn plain(output: &[u8]) -> String {
    console::strip_ansi_codes(&String::from_utf8_lossy(output)).into_owned()
}

/// Whether it is UTF-8 with no control character that text does not have.
pub(crate) fn is_text(content: &[u8]) -> bool {
    let is_shown = |letter: char| !letter.is_control() || "\n\r\t".contains(letter);
    str::from_utf8(content).is_ok_and(|text| text.chars().all(is_shown))
}

/// The start of a line, safe to show.
pub(crate) fn clipped(line: &str, width: usize) -> String {
    let start: String = line.chars().take(width).collect();
    let cut = if start.len() < line.len() { "..." } else { "" };
    safe(&start.replace('\t', "    ")) + cut
}

/// The last lines of a target's output, safe to show.
pub(crate) fn last_lines(output: &[u8]) -> String {
    let output = String::from_utf8_lossy(output);
    let lines: Vec<_> = output.trim_end().lines().collect();
    let last = &lines[lines.len().saturating_sub(EXCERPT_LINES)..];
    last.iter().map(|line| clipped(line, EXCERPT_WIDTH)).collect::<Vec<_>>().join("\n")
}

/// The same, each behind a bar.
pub(crate) fn excerpt(output: &[u8]) -> String {
    last_lines(output).lines().map(|line| format!("    | {line}")).collect::<Vec<_>>().join("\n")
}

/// Bytes as the path of a URI (RFC 3986 §2.1).
pub(crate) fn percent_encoded(bytes: &[u8]) -> String {
    let encode = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    bytes.iter().map(encode).collect()
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().map(|first| first.to_ascii_uppercase());
    first.into_iter().chain(characters).collect()
}

/// So many a second: `0.4`, `1,200`.
pub(crate) fn rate(count: u64, seconds: f64) -> String {
    match count as f64 / seconds.max(1e-6) {
        rate if rate < 10.0 => format!("{rate:.1}"),
        rate => number(rate as u64),
    }
}

/// `1,234,567`.
pub(crate) fn number(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// `1 run`, `2,000 runs`, `2 crashes`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("sh") || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", number(count))
}

/// A share that reads 0% only for none, and 100% only for all.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    match part.saturating_mul(100) / whole.max(1) {
        0 if part > 0 => "<1%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// `0.4s`, `12s`, `3m 05s`, `8h 00m`.
pub(crate) fn duration(duration: Duration) -> String {
    match duration.as_secs() {
        0..10 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ 10..60 => format!("{seconds}s"),
        seconds @ 60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

/// Rows as left-aligned columns, two spaces apart.
pub(crate) fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let width_of = |column: usize| {
        let widths = rows.iter().map(|row| console::measure_text_width(&row[column]));
        widths.max().unwrap_or_default()
    };
    let widths: [usize; N] = std::array::from_fn(width_of);
    let line = |row: &[String; N]| {
        let pad = |(cell, width): (&String, usize)| {
            console::pad_str(cell, width + 2, console::Alignment::Left, None).into_owned()
        };
        let line: String = row.iter().zip(widths).map(pad).collect();
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_star_is_any_text(entry in "[ab*]{0,5}", name in "[ab]{0,6}") {
            let regex = regex::Regex::new(&format!("^{}$", entry.replace('*', ".*"))).unwrap();
            prop_assert_eq!(glob_matches(&entry, &name), regex.is_match(&name));
        }

        #[test]
        fn an_excerpt_is_short_and_holds_no_control_characters(
            output in prop::collection::vec(any::<u8>(), 0..5000),
        ) {
            let shown = excerpt(&output);
            prop_assert!(shown.lines().count() <= EXCERPT_LINES);
            prop_assert!(shown.lines().all(|line| line.starts_with("    | ")));
            prop_assert!(!shown.replace('\n', "").contains(char::is_control));
        }
    }

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(safe("\x1b[2Jé\r\u{9b}\u{202e}"), r"\u{1b}[2Jé\r\u{9b}\u{202e}");
    }

    #[test]
    fn shares_never_round_to_none_or_all() {
        let shares = [(0, 0), (0, 1000), (1, 1000), (999, 1000), (1000, 1000)];
        let shown = shares.map(|(part, whole)| percent(part, whole));
        assert_eq!(shown, ["0%", "0%", "<1%", "99%", "100%"]);
    }

    #[test]
    fn durations_keep_two_units() {
        let shown =
            [400, 12_000, 185_000, 28_800_000].map(|ms| duration(Duration::from_millis(ms)));
        assert_eq!(shown, ["0.4s", "12s", "3m 05s", "8h 00m"]);
    }
}
