//! XML, and HTML as far as it is like that, as a tree of elements. An end tag follows its start tag.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::tree::{Bytes, Cursor, MOST_PARTS, Node, Part, text};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// An end tag closes at most this many elements, so that a search for its start stays short.
const MOST_CLOSED: usize = 32;

pub(in crate::markup) fn read(file: &Bytes) -> Option<Node> {
    let mark = if file.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let document = file.slice(mark..);
    (document.trim_ascii_start().starts_with(b"<") && text::is_text(file)).then_some(())?;
    let (nodes, has_element) = nodes(&document);
    has_element.then(|| Node::between(file.slice(..mark), nodes, Bytes::new()))
}

fn events(text: &[u8]) -> impl Iterator<Item = (Event<'_>, usize)> {
    let mut reader = Reader::from_reader(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    config.allow_dangling_amp = true;
    std::iter::from_fn(move || {
        let event = reader.read_event().ok().filter(|event| *event != Event::Eof)?;
        Some((event, text.len().min(reader.buffer_position() as usize)))
    })
}

/// The outermost elements and all that is between them, and whether there is any element.
fn nodes(text: &Bytes) -> (Vec<Part>, bool) {
    // The end of each, and whether it is an element. Those in an element give way to it at its end.
    let mut ends = Vec::<(usize, bool)>::new();
    let mut open = Vec::new();
    for (event, end) in events(text) {
        let mut is_element = matches!(event, Event::Empty(_));
        match event {
            Event::Start(tag) => open.push((tag, ends.len())),
            Event::End(tag) => {
                let mut near = open.iter().rev().take(MOST_CLOSED);
                if let Some(back) = near.position(|(start, _)| start.name() == tag.name()) {
                    let at = open.len() - 1 - back;
                    ends.truncate(open[at].1);
                    open.truncate(at);
                    is_element = true;
                }
            }
            _ => {}
        }
        ends.push((end, is_element));
    }
    ends.truncate(MOST_PARTS - 1);
    let pieces = text::cut(text, ends.iter().map(|&(end, _)| end));
    let are_elements = ends.iter().map(|&(_, is_element)| is_element).chain([false]);
    let node = |(bytes, is_element): (Bytes, bool)| {
        let name = bytes.slice(..if is_element { 1 + name_len(&bytes[1..]) } else { 1 });
        let part = Part::framed("xml node", bytes, if is_element { element } else { text::read });
        part.named(name.starts_with(b"<").then_some(name)).item()
    };
    let pieces = pieces.into_iter().zip(are_elements).filter(|(bytes, _)| !bytes.is_empty());
    (pieces.map(node).collect(), ends.iter().any(|&(_, is_element)| is_element))
}

fn name_len(text: &[u8]) -> usize {
    let is_end = |byte: &u8| byte.is_ascii_whitespace() || b"/>=".contains(byte);
    text.iter().position(is_end).unwrap_or(text.len())
}

fn element(text: &Bytes) -> Option<Node> {
    let (event, tag_end) = events(text).next()?;
    let (is_empty, content_end) = match event {
        Event::Empty(_) => (true, tag_end),
        Event::Start(_) => (false, memchr::memrchr(b'<', text).filter(|&at| at >= tag_end)?),
        _ => return None,
    };
    let mut tag = Cursor::big(&text.slice(..tag_end.checked_sub(1 + usize::from(is_empty))?));
    tag.expect("<")?;
    let name = tag.take(name_len(tag.peek()))?;
    let after_name = text.slice(text.len().min(content_end + 2 + name.len())..);
    let parts = vec![
        Part::leaf("xml name", name),
        Part::group("xml attributes", tag.items(attribute)),
        Part::group("xml content", nodes(&text.slice(tag_end..content_end)).0),
    ];
    Some(Node::new(parts, move |parts, out| {
        out.push(b'<');
        out.parts(&parts[..2]);
        if is_empty && parts[2].size() == 0 {
            return out.put("/>");
        }
        out.push(b'>');
        out.parts(&parts[2..]);
        out.put("</");
        out.put(parts[0].bytes());
        out.put(if is_empty { b">" } else { &after_name[..] });
    }))
}

fn attribute(tag: &mut Cursor) -> Option<Part> {
    let (text, [_, name, ..]) = tag.span(attribute_pieces)?;
    Some(Part::framed("xml attribute", text, open_attribute).named(name))
}

/// The space before it, its name, all from there to its opening quote, and its value.
fn attribute_pieces(tag: &mut Cursor) -> Option<[Bytes; 4]> {
    let space = tag.take(tag.peek().len() - tag.peek().trim_ascii_start().len())?;
    let name = tag.take(name_len(tag.peek()))?;
    let equals = tag.take(memchr::memchr2(b'"', b'\'', tag.peek())? + 1)?;
    let value = tag.until(*equals.last()?)?;
    Some([space, name, equals, value])
}

fn open_attribute(text: &Bytes) -> Option<Node> {
    let [space, name, equals, value] = attribute_pieces(&mut Cursor::big(text))?;
    let value = Part::data("xml value", value).named(&name);
    Some(Node::new(vec![Part::leaf("xml name", name), value], move |parts, out| {
        let quote = &equals[equals.len() - 1..];
        out.put([&space, parts[0].bytes(), &equals, parts[1].bytes(), quote].concat());
    }))
}
