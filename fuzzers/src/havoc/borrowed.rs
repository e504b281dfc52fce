//! Edits that put in bytes from elsewhere: a dictionary's token, or a part of another file.

use super::{Editor, text};

pub(super) fn put_token(editor: &mut Editor, tokens: &[Vec<u8>]) {
    let token = &tokens[editor.below(tokens.len())];
    put(editor, token);
}

pub(super) fn put_part(editor: &mut Editor, donor: &[u8]) {
    let length = editor.magnitude(donor.len());
    let start = editor.position(donor.len() - length);
    put(editor, &donor[start..start + length]);
}

/// Over as many bytes, in place of a token, or between two bytes.
fn put(editor: &mut Editor, new: &[u8]) {
    let old = match editor.below(3) {
        0 => editor.field(new.len()),
        1 => text::token(editor),
        _ => None,
    };
    let at = editor.gap();
    editor.replace(old.unwrap_or(at..at), new);
}
