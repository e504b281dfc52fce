//! The values of §7.3, as far as needed to tell where each ends: dictionaries and arrays as trees.

use crate::tree::{Bytes, Cursor, Node, Part, text};

fn is_regular(byte: u8) -> bool {
    !byte.is_ascii_whitespace() && !b"\0()<>[]{}/%".contains(&byte)
}

fn skip_while(cursor: &mut Cursor, is_member: impl Fn(u8) -> bool) -> Option<()> {
    cursor.skip(cursor.peek().iter().take_while(|&&byte| is_member(byte)).count())
}

/// Skips white space and comments.
pub(super) fn skip_space(cursor: &mut Cursor) -> Option<()> {
    loop {
        skip_while(cursor, |byte| byte.is_ascii_whitespace() || byte == 0)?;
        if cursor.expect("%").is_none() {
            return Some(());
        }
        skip_while(cursor, |byte| !matches!(byte, b'\r' | b'\n'))?;
    }
}

fn take_token(cursor: &mut Cursor) -> Option<Bytes> {
    skip_space(cursor)?;
    let skip = |cursor: &mut Cursor| {
        if cursor.expect("<<").or_else(|| cursor.expect(">>")).is_some() {
            return Some(());
        }
        match cursor.number(1)? as u8 {
            b'(' => skip_string(cursor),
            b'<' => cursor.until(b'>').map(drop),
            first if first == b'/' || is_regular(first) => skip_while(cursor, is_regular),
            _ => Some(()),
        }
    };
    cursor.span(skip).map(|(token, ())| token)
}

fn skip_string(cursor: &mut Cursor) -> Option<()> {
    let mut levels = 1_usize;
    while levels > 0 {
        match cursor.number(1)? as u8 {
            b'\\' => cursor.skip(1)?,
            b'(' => levels += 1,
            b')' => levels -= 1,
            _ => {}
        }
    }
    Some(())
}

/// A whole number of up to nine digits.
pub(super) fn take_number(cursor: &mut Cursor) -> Option<usize> {
    skip_space(cursor)?;
    let len = cursor.peek().iter().take(10).take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&cursor.take(len).filter(|_| len < 10)?).ok()?.parse().ok()
}

/// Two numbers and `keyword`, as in `7 0 R`.
pub(super) fn take_id(cursor: &mut Cursor, keyword: &str) -> Option<[usize; 2]> {
    let mut after = cursor.clone();
    let id = [take_number(&mut after)?, take_number(&mut after)?];
    skip_space(&mut after).and(after.expect(keyword))?;
    *cursor = after;
    Some(id)
}

/// With the white space before it.
pub(super) fn take_value(cursor: &mut Cursor) -> Option<Bytes> {
    let skip = |cursor: &mut Cursor| {
        let mut levels = 0_usize;
        while levels > 0 || take_id(cursor, "R").is_none() {
            match &take_token(cursor)?[..] {
                b"<<" | b"[" => levels += 1,
                b">>" | b"]" => levels = levels.checked_sub(1)?,
                _ => {}
            }
            if levels == 0 {
                break;
            }
        }
        Some(())
    };
    cursor.span(skip).map(|(value, ())| value)
}

/// The keys of a dictionary and their values, as far as they can be read.
pub(super) fn entries(dictionary: &Bytes) -> impl Iterator<Item = [Bytes; 2]> + use<> {
    let mut cursor = Cursor::big(dictionary);
    let is_dictionary = take_token(&mut cursor).is_some_and(|token| token == "<<");
    std::iter::from_fn(move || is_dictionary.then(|| take_entry(&mut cursor)).flatten())
}

fn take_entry(cursor: &mut Cursor) -> Option<[Bytes; 2]> {
    Some([take_token(cursor).filter(|key| key.starts_with(b"/"))?, take_value(cursor)?])
}

/// A dictionary's value for `key`, without white space.
pub(super) fn lookup(dictionary: &Bytes, key: &str) -> Option<Bytes> {
    let [_, value] = entries(dictionary).find(|[it, _]| it == key)?;
    Some(value.slice_ref(value.trim_ascii()))
}

pub(super) fn lookup_number(dictionary: &Bytes, key: &str) -> Option<usize> {
    str::from_utf8(&lookup(dictionary, key)?).ok()?.parse().ok()
}

/// The dictionary with `number` as its value for `key`. Any other value stays as it is.
pub(super) fn with_number(dictionary: &[u8], key: &str, number: u64) -> Vec<u8> {
    let dictionary = Bytes::copy_from_slice(dictionary);
    let mut cursor = Cursor::big(&dictionary);
    if take_token(&mut cursor).is_none_or(|token| token != "<<") {
        return dictionary.into();
    }
    let start = cursor.position();
    while let Some([name, value]) = take_entry(&mut cursor) {
        if name == key {
            let before = &dictionary[..cursor.position() - value.len()];
            return [before, format!(" {number}").as_bytes(), cursor.peek()].concat();
        }
    }
    [&dictionary[..start], format!("{key} {number} ").as_bytes(), &dictionary[start..]].concat()
}

pub(super) fn value(text: Bytes) -> Part {
    let first = text.trim_ascii_start().first().filter(|first| !first.is_ascii_digit()).copied();
    let is_reference = text.trim_ascii_end().ends_with(b" R");
    Part::framed("pdf value", text, open).named((first, is_reference))
}

fn open(text: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(text);
    let (start, first) = cursor.span(take_token)?;
    let (end, item): (&[u8], fn(&mut Cursor) -> _) = match &first[..] {
        b"<<" => (b">>", entry),
        b"[" => (b"]", |cursor| take_value(cursor).map(value)),
        _ => return text::read(text),
    };
    let end = text.trim_ascii_end().strip_suffix(end)?.trim_ascii_end().len().max(start.len());
    let (items, end) = (Cursor::big(&text.slice(start.len()..end)).items(item), text.slice(end..));
    Some(Node::new(items, move |items, out| {
        out.put(&start);
        items.iter().for_each(|item| append(out, item.bytes()));
        out.put(&end);
    }))
}

fn entry(cursor: &mut Cursor) -> Option<Part> {
    let open = |entry: &Bytes| {
        let mut cursor = Cursor::big(entry);
        let (key, name) = cursor.span(take_token)?;
        let before = key.slice(..key.len() - name.len() + 1);
        let parts = vec![Part::leaf("pdf key", name.slice(1..)), value(cursor.rest())];
        Some(Node::new(parts, move |parts, out| {
            out.put([&before, parts[0].bytes()].concat());
            append(out, parts[1].bytes());
        }))
    };
    let (bytes, [key, _]) = cursor.span(take_entry)?;
    Some(Part::framed("pdf entry", bytes, open).named(key))
}

/// With a space before it, if it would run into what is there.
pub(super) fn append(out: &mut Vec<u8>, text: &[u8]) {
    let joins = |byte: Option<&u8>| byte.copied().is_some_and(is_regular);
    out.extend((joins(out.last()) && joins(text.first())).then_some(b' '));
    out.extend(text);
}
