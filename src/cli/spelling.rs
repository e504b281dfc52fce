//! Tells which known word a typed one is likely to be a slip for.

const KEYBOARD: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// Real formats that are one slip from a built-in one's name. Whoever types one means it.
const OTHER_FORMATS: [&str; 24] = [
    "apng", "bzip", "cs", "csr", "dng", "doc", "docm", "dotx", "jng", "jp2", "json5", "jsonl",
    "jsx", "less", "lzip", "mng", "ods", "odg", "psd", "rar", "scss", "xhtml", "xsl", "zsh",
];

/// The candidate that one slip, or two in a longer word, would turn into `typed`.
pub(super) fn nearest<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_ascii_lowercase();
    let slips = if typed.len() > 4 { 2 } else { 1 };
    candidates
        .map(|name| (strsim::osa_distance(&typed, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= slips)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// The same, but stricter, since there are far more formats than we know, with names much alike.
pub(super) fn nearest_format<'a>(
    typed: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = typed.to_ascii_lowercase();
    let is_meant = OTHER_FORMATS.contains(&&*typed);
    nearest(&typed, candidates.filter(|name| !is_meant && has_only_near_keys(&typed, name)))
}

/// Whether each letter of `typed` is one of `name`'s, or has its key beside such a one.
fn has_only_near_keys(typed: &str, name: &str) -> bool {
    let key = |letter| (0..).zip(KEYBOARD).find_map(|(y, row)| Some((row.find(letter)? as i32, y)));
    // Each row is shifted to the right of the one above it.
    let are_near = |(x, y): (i32, i32), (other_x, other_y): (i32, i32)| {
        let (across, down) = (other_x - x, other_y - y);
        across.abs() <= 1 && down.abs() <= 1 && (across + down).abs() <= 1
    };
    let is_near = |letter| {
        key(letter).is_none_or(|own| name.chars().filter_map(key).any(|other| are_near(own, other)))
    };
    // In a word of the same length, a letter stands for one at its place, or is one of its own.
    let replaces = |(typed, meant): (char, char)| {
        name.contains(typed) || key(typed).zip(key(meant)).is_some_and(|(a, b)| are_near(a, b))
    };
    match typed.len() == name.len() {
        true => typed.chars().zip(name.chars()).all(replaces),
        false => typed.chars().all(is_near),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_near_names_are_suggested() {
        let suggest = |typed| nearest(typed, ["gif", "zip", "python"].into_iter());
        assert_eq!(["GFI", ".gif", "giff"].map(suggest), [Some("gif"); 3]);
        assert_eq!(suggest("phyton"), Some("python"));
        assert_eq!(["mp3", "giffix @@", ""].map(suggest), [None; 3]);
    }

    #[test]
    fn a_format_is_suggested_for_a_slip_and_not_for_another_format() {
        let known = ["css", "gif", "js", "json", "python", "tar", "ttf", "xml"];
        let suggest = |typed| nearest_format(typed, known.into_iter());
        assert_eq!(["GFI", ".gif", "giff", "gof", "gi"].map(suggest), [Some("gif"); 5]);
        assert_eq!(["phyton", "jsno"].map(suggest), [Some("python"), Some("json")]);
        assert_eq!(["csv", "ts", "otf", "yml", "rar", "jar", "scss"].map(suggest), [None; 7]);
    }
}
