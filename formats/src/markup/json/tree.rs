//! A JSON text as a tree: arrays of values, and objects of members, with their commas mended.

use crate::tree::text::{self, Class};
use crate::tree::{Bytes, Node, Part};

pub(in crate::markup) fn read(text: &Bytes) -> Option<Node> {
    matches!(text.trim_ascii_start().first()?, b'[' | b'{').then(|| open(text))?
}

fn value(text: Bytes) -> Part {
    let class = text::tokens(&text.trim_ascii()[..1.min(text.trim_ascii().len())]).next();
    let class = class.map(|(class, _)| class);
    Part::framed("json value", text, open).named(class)
}

fn open(text: &Bytes) -> Option<Node> {
    let [before, core, _] = text::trim(text);
    let (Class::Enclosed(mark), range) = text::tokens(&core).next()? else { return None };
    (range.end == core.len()).then_some(())?;
    let (start, end) = (before.len() + 1, before.len() + core.len() - 1);
    let (before, inner, after) = (text.slice(..start), text.slice(start..end), text.slice(end..));
    Some(match mark {
        b'[' => text::list([before, inner, after], value),
        b'{' => text::list([before, inner, after], |it| Part::framed("json member", it, member)),
        _ => Node::between(before, vec![Part::data("json text", inner)], after),
    })
}

fn member(text: &Bytes) -> Option<Node> {
    let colon = text::split(text, b':').next().filter(|key| key.end < text.len())?.end;
    let parts =
        vec![Part::framed("json key", text.slice(..colon), open), value(text.slice(colon + 1..))];
    Some(Node::new(parts, |parts, out| {
        out.put(parts[0].bytes());
        out.push(b':');
        out.put(parts[1].bytes());
    }))
}
