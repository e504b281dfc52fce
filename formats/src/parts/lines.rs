//! Line ends. Models write line feeds, and this replaces them.

use crate::Output;

/// Appends what `encode` writes, with `end` in place of each line feed.
pub(crate) fn with_line_ends(out: &mut Output, end: &str, encode: impl FnOnce(&mut Output)) {
    if end == "\n" {
        return encode(out);
    }
    let mut text = Output::new(out.room() / end.len());
    encode(&mut text);
    let mut start = 0;
    for feed in memchr::memchr_iter(b'\n', &text) {
        out.put(&text[start..feed]);
        out.put(end);
        start = feed + 1;
    }
    out.put(&text[start..]);
}
