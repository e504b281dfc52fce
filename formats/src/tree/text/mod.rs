//! Any text, by its indentation, lines, commas, brackets and tokens.
//!
//! A *block* is a line with the lines after it that are indented further. Their indentation is no
//! part of them, so that a block can move to any depth.

mod tokens;

use std::ops::Range;

use self::tokens::is_space;
pub(crate) use self::tokens::{Class, split, tokens};
use super::{ByteOrder, Bytes, MOST_PARTS, Node, Part};

/// Whether they look like text. The start of a binary file nearly always has control bytes.
pub fn is_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(512)];
    let is_odd = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    start.iter().filter(is_odd).count() * 32 <= start.len()
}

pub(crate) fn read(text: &Bytes) -> Option<Node> {
    is_text(text).then_some(())?;
    let mut depth = usize::MAX;
    let starts = split(text, b'\n').filter(|line| {
        let indented = indentation(&text[line.clone()]).map(<[u8]>::len);
        indented.filter(|&len| len <= depth).map(|len| depth = len).is_some()
    });
    let blocks = cut(text, starts.map(|line| line.start).filter(|&start| start > 0));
    if blocks.len() == 1 {
        return block(text);
    }
    let part = |bytes: Bytes| {
        let first = bytes.trim_ascii_start().first().map(|it| it.is_ascii_alphanumeric() as u8);
        Part::framed("text block", bytes, read).named(first).item()
    };
    Some(Node::plain(blocks.into_iter().map(part).collect()))
}

/// `text` in pieces, each but the first of which begins at one of the `starts`.
pub(crate) fn cut(text: &Bytes, starts: impl Iterator<Item = usize>) -> Vec<Bytes> {
    let ends = starts.take(MOST_PARTS - 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(text.slice(std::mem::replace(start, end)..end))).collect()
}

/// The white space at the start, what follows it, and the white space at the end.
pub(crate) fn trim(text: &Bytes) -> [Bytes; 3] {
    let start = text.len() - text.trim_ascii_start().len();
    let end = start + text.trim_ascii().len();
    [text.slice(..start), text.slice(start..end), text.slice(end..)]
}

/// Items with commas between them, and that much before and after.
pub(crate) fn list([before, text, after]: [Bytes; 3], element: impl Fn(Bytes) -> Part) -> Node {
    let mut ranges: Vec<Range<usize>> = split(&text, b',').take(MOST_PARTS).collect();
    ranges.last_mut().into_iter().for_each(|last| last.end = text.len());
    let items = ranges.into_iter().map(|range| element(text.slice(range)).item());
    Node::new(items.collect(), move |items, out| {
        out.put(&before);
        for (at, item) in items.iter().enumerate() {
            out.put(if at == 0 { "" } else { "," });
            out.put(item.bytes());
        }
        out.put(&after);
    })
}

/// `None` for a line that is blank.
fn indentation(line: &[u8]) -> Option<&[u8]> {
    let len = line.iter().take_while(|&&byte| is_space(byte)).count();
    (!line.trim_ascii().is_empty()).then(|| &line[..len])
}

fn block(text: &Bytes) -> Option<Node> {
    let head_len = text.len().min(split(text, b'\n').next()?.end + 1);
    let lines = || text[head_len..].split_inclusive(|&byte| byte == b'\n');
    let common =
        |one: &[u8], other: &[u8]| one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let margin = lines().filter_map(indentation).reduce(|one, other| &one[..common(one, other)]);
    let Some(margin) = margin.map(<[u8]>::to_vec) else { return line(text) };
    let dedented = lines().flat_map(|line| &line[indentation(line).map_or(0, |_| margin.len())..]);
    let parts = vec![
        Part::framed("text line", text.slice(..head_len), line),
        Part::framed("text body", dedented.copied().collect::<Vec<_>>(), read),
    ];
    Some(Node::new(parts, move |parts, out| {
        out.put(parts[0].bytes());
        for line in parts[1].bytes().split_inclusive(|&byte| byte == b'\n') {
            out.put(indentation(line).map_or(&[][..], |_| &margin));
            out.put(line);
        }
    }))
}

fn line(text: &Bytes) -> Option<Node> {
    let [before, core, after] = trim(text);
    if split(&core, b',').nth(1).is_some() {
        return Some(list([before, core, after], |it| Part::framed("text element", it, line)));
    }
    let all: Vec<_> = tokens(&core).take(MOST_PARTS).collect();
    if let [(class, _)] = all[..]
        && core.len() == text.len()
    {
        return matches!(class, Class::Enclosed(_)).then(|| enclosed(&core));
    }
    let pieces = cut(&core, all.iter().skip(1).map(|(_, range)| range.start));
    let token = |(bytes, (class, _))| Part::framed("text token", bytes, line).named(class).item();
    let parts: Vec<_> = pieces.into_iter().zip(all).map(token).collect();
    (!parts.is_empty()).then(|| Node::between(before, parts, after))
}

fn enclosed(token: &Bytes) -> Node {
    let last = token.len() - 1;
    Node::plain(vec![
        Part::field("opening mark", token.slice(..1), ByteOrder::Big),
        Part::framed("enclosed text", token.slice(1..last), read),
        Part::field("closing mark", token.slice(last..), ByteOrder::Big),
    ])
}
