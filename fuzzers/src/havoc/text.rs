//! Edits of lines, tokens, numerals and bracketed groups.

use std::ops::Range;

use super::{Edit, Editor};

/// Finds a non-empty part of the text, if it has one of that kind.
type Part = fn(&mut Editor) -> Option<Range<usize>>;

pub(super) const EDITS: &[Edit] = &[
    |editor| delete(editor, line),
    |editor| delete(editor, token),
    |editor| delete(editor, group),
    |editor| repeat(editor, line),
    |editor| repeat(editor, token),
    |editor| repeat(editor, group),
    |editor| swap(editor, line),
    |editor| swap(editor, token),
    |editor| swap(editor, group),
    |editor| overwrite(editor, line),
    |editor| overwrite(editor, word),
    |editor| overwrite(editor, word),
    |editor| overwrite(editor, group),
    clone_token,
    nest_group,
    set_numeral,
    set_numeral,
    scale_numeral,
    insert_awkward,
    insert_awkward,
];

const BRACKETS: [(u8, u8); 4] = [(b'(', b')'), (b'[', b']'), (b'{', b'}'), (b'<', b'>')];

/// Numerals that no power of two gives.
const ODD_NUMERALS: &[&str] = &[
    "0",
    "-0",
    "-1",
    "00000000000000000000000000000001",
    "0.0000000000000000000000000000001",
    "1e38",
    "1e308",
    "1e309",
    "5e-324",
    "1e2147483648",
    "0x7fffffff",
    "NaN",
];

/// What escapes, quotes, formats, or is not the UTF-8 that it seems to be.
const AWKWARD: &[&[u8]] = &[
    b"\0",
    b"\r",
    b"\n",
    b"\t",
    b"\\",
    b"\"",
    b"'",
    b"&",
    b"%s%n",
    b"&#0;",
    b"&#x110000;",
    b"\\x00",
    b"\\ud800",
    "\u{feff}".as_bytes(),
    "\u{301}".as_bytes(),
    "\u{202e}".as_bytes(),
    "\u{2028}".as_bytes(),
    "\u{ffff}".as_bytes(),
    "\u{10ffff}".as_bytes(),
    "\u{130}\u{df}".as_bytes(),
    b"\xc0\x80",
    b"\xed\xa0\x80",
    b"\xf4\x90\x80\x80",
    b"\xe2\x82",
];

/// Judges by the start of the file, which in a binary format nearly always has control bytes.
pub(super) fn is_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(512)];
    let is_odd = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    start.iter().filter(is_odd).count() * 32 <= start.len()
}

/// The first byte that is `wanted`, going round from a random position.
fn find(editor: &mut Editor, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let length = editor.bytes.len();
    let start = editor.below(length + 1);
    (start..length).chain(0..start).find(|&at| wanted(editor.bytes[at]))
}

/// The longest run of `member` bytes that ends before `at` or goes through it.
fn run_at(bytes: &[u8], at: usize, member: impl Fn(u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|&&byte| member(byte));
    let after = bytes[at..].iter().take_while(|&&byte| member(byte));
    at - before.count()..at + after.count()
}

fn run(editor: &mut Editor, member: fn(u8) -> bool) -> Option<Range<usize>> {
    let at = find(editor, member)?;
    Some(run_at(&editor.bytes, at, member))
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn word(editor: &mut Editor) -> Option<Range<usize>> {
    run(editor, is_in_word)
}

fn digits(editor: &mut Editor) -> Option<Range<usize>> {
    run(editor, |byte| byte.is_ascii_digit())
}

/// A word, or one mark of punctuation.
pub(super) fn token(editor: &mut Editor) -> Option<Range<usize>> {
    let at = find(editor, |byte| !byte.is_ascii_whitespace())?;
    Some(if is_in_word(editor.bytes[at]) {
        run_at(&editor.bytes, at, is_in_word)
    } else {
        at..at + 1
    })
}

/// A line with its line feed.
fn line(editor: &mut Editor) -> Option<Range<usize>> {
    let line = run(editor, |byte| byte != b'\n')?;
    Some(line.start..editor.bytes.len().min(line.end + 1))
}

/// From an opening bracket to the one that closes it.
fn group(editor: &mut Editor) -> Option<Range<usize>> {
    let brackets = |byte| BRACKETS.into_iter().find(|&(open, _)| open == byte);
    let start = find(editor, |byte| brackets(byte).is_some())?;
    let (open, close) = brackets(editor.bytes[start])?;
    let mut depth = 0;
    let last = editor.bytes[start..].iter().position(|&byte| {
        depth += i64::from(byte == open) - i64::from(byte == close);
        depth == 0
    })?;
    Some(start..start + last + 1)
}

fn delete(editor: &mut Editor, part: Part) {
    if let Some(range) = part(editor) {
        editor.replace(range, &[]);
    }
}

fn repeat(editor: &mut Editor, part: Part) {
    if let Some(range) = part(editor) {
        editor.repeat(range);
    }
}

fn swap(editor: &mut Editor, part: Part) {
    if let (Some(a), Some(b)) = (part(editor), part(editor)) {
        editor.swap(a, b);
    }
}

fn overwrite(editor: &mut Editor, part: Part) {
    if let (Some(from), Some(to)) = (part(editor), part(editor)) {
        let copy = editor.bytes[from].to_vec();
        editor.replace(to, &copy);
    }
}

fn clone_token(editor: &mut Editor) {
    if let (Some(from), Some(to)) = (token(editor), token(editor)) {
        let copy = editor.bytes[from].to_vec();
        editor.insert(to.start, &copy);
    }
}

/// Deep nesting is what overflows a recursive parser's stack.
fn nest_group(editor: &mut Editor) {
    let most = (editor.limit - editor.bytes.len()) / 2;
    if let Some(range) = group(editor)
        && most > 0
    {
        let depth = editor.magnitude(most);
        for at in [range.end - 1, range.start] {
            editor.insert(at, &vec![editor.bytes[at]; depth]);
        }
    }
}

fn set_numeral(editor: &mut Editor) {
    let Some(range) = digits(editor) else { return };
    let numeral = if editor.below(3) == 0 {
        editor.pick(ODD_NUMERALS).to_owned()
    } else {
        let power: i128 = 1 << editor.pick(&[7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 63, 64]);
        ((power + editor.pick(&[-1, 0, 0, 1])) * editor.pick(&[1, 1, 1, -1])).to_string()
    };
    editor.replace(range, numeral.as_bytes());
}

fn scale_numeral(editor: &mut Editor) {
    let Some(range) = digits(editor) else { return };
    if let Ok(value) = String::from_utf8_lossy(&editor.bytes[range.clone()]).parse::<u64>() {
        let value = i128::from(value);
        let near = editor.pick(&[value + 1, value - 1, value * 2, value / 2, value * 1000, -value]);
        editor.replace(range, near.to_string().as_bytes());
    }
}

fn insert_awkward(editor: &mut Editor) {
    let (at, awkward) = (editor.gap(), editor.pick(AWKWARD));
    editor.insert(at, awkward);
}
