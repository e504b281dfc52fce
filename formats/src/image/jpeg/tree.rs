//! A JPEG file as a tree: segments, each scan with its coded data, and the files inside APP segments.

use super::segment::MAX_BODY;
use super::segment::marker::{APP0, DAC, DHT, EOI, RST0, SOF0, SOI, SOS};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part};

const FRAME: &[(&str, usize)] = &[("precision", 1), ("height", 2), ("width", 2)];
const FRAME_COMPONENT: &[(&str, usize)] = &[("component", 1), ("sampling", 1), ("quantizer", 1)];
const SCAN_COMPONENT: &[(&str, usize)] = &[("component", 1), ("tables", 1)];
const SCAN_END: &[(&str, usize)] =
    &[("first coefficient", 1), ("last coefficient", 1), ("bits", 1)];

const COMPONENTS: &str = "jpeg components";

pub(in crate::image) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(file);
    cursor.expect([0xff, SOI]).filter(|()| cursor.peek().starts_with(&[0xff]))?;
    let segments = cursor.items(|cursor| {
        let (bytes, (marker, ..)) = cursor.span(take_segment)?;
        Some(Part::framed("jpeg segment", bytes, segment).named(marker))
    });
    Some(Node::between(file.slice(..2), segments, Bytes::new()))
}

/// Its marker, its body if it has one, and the coded data after that.
fn take_segment(cursor: &mut Cursor) -> Option<(u8, Option<Bytes>, Bytes)> {
    cursor.expect([0xff])?;
    let marker = *cursor.peek().first()?;
    // Any number of fill bytes may come before a marker (§B.1.1.2).
    cursor.skip(usize::from(marker != 0xff))?;
    if matches!(marker, RST0..=EOI | 0xff | ..=1) {
        return Some((marker, None, Bytes::new()));
    }
    let len = cursor.number(2)?.checked_sub(2)?;
    let body = cursor.take(len)?;
    let rest = if marker == SOS { cursor.peek() } else { &[] };
    let is_end = |&at: &usize| rest.get(at + 1).is_some_and(|it| !matches!(*it, 0 | RST0..SOI));
    let len = memchr::memchr_iter(0xff, rest).find(is_end).unwrap_or(rest.len());
    Some((marker, Some(body), cursor.take(len)?))
}

fn segment(bytes: &Bytes) -> Option<Node> {
    let (marker, body, coded) = take_segment(&mut Cursor::big(bytes))?;
    let (body, mut parts) = (body?, vec![Part::field("marker", vec![marker], ByteOrder::Big)]);
    let mut cursor = Cursor::big(&body);
    let fields = leading_parts(marker, &mut cursor);
    let rest = if fields.is_some() { cursor.rest() } else { body };
    parts.extend(fields.into_iter().flatten());
    parts.push(Part::data("segment data", rest).named(marker));
    parts.extend((marker == SOS).then(|| Part::framed("coded data", coded, unstuffed)));
    Some(Node::new(parts, move |parts, out| {
        let (fields, coded) = parts[1..].split_at(parts.len() - 1 - usize::from(marker == SOS));
        out.put([&[0xff], parts[0].bytes(), &[0, 0]].concat());
        for part in fields {
            if part.kind() == COMPONENTS {
                out.put_claim(part.members().len(), 1, ByteOrder::Big);
            }
            out.parts(std::slice::from_ref(part));
        }
        out.truncate(4 + MAX_BODY);
        let len = out.claim(out.len() - 2);
        ByteOrder::Big.write(len, &mut out[2..4]);
        out.parts(coded);
    }))
}

/// What a segment has before the rest of its data.
fn leading_parts(marker: u8, cursor: &mut Cursor) -> Option<Vec<Part>> {
    let components = |cursor: &mut Cursor, kind, fields| {
        let count = cursor.number(1)?;
        let each = (0..count).map(|_| Some(Part::group(kind, cursor.fields(fields)?).item()));
        Some(vec![Part::group(COMPONENTS, each.collect::<Option<_>>()?).named(kind)])
    };
    Some(match marker {
        DHT | DAC => return None,
        SOF0..RST0 => {
            [cursor.fields(FRAME)?, components(cursor, "frame component", FRAME_COMPONENT)?]
                .concat()
        }
        SOS => [components(cursor, "scan component", SCAN_COMPONENT)?, cursor.fields(SCAN_END)?]
            .concat(),
        APP0..0xf0 => {
            let (name, _) = cursor.span(|cursor| {
                let name = cursor.until(0)?;
                cursor.skip(usize::from(name == "Exif"))
            })?;
            vec![Part::leaf("application", name)]
        }
        _ => return None,
    })
}

/// The intervals between restart markers. In them, a zero follows each 0xFF (§B.1.1.5).
fn unstuffed(coded: &Bytes) -> Option<Node> {
    let intervals = Cursor::big(coded).items(|cursor| {
        let mut interval = Vec::new();
        while let Some(bytes) = cursor.until(0xff) {
            interval.extend(bytes);
            if cursor.number(1)? != 0 {
                return Some(Part::leaf("coded interval", interval));
            }
            interval.push(0xff);
        }
        interval.extend(cursor.rest());
        Some(Part::leaf("coded interval", interval))
    });
    Some(Node::new(intervals, |intervals, out| {
        for (at, interval) in intervals.iter().enumerate() {
            out.extend(at.checked_sub(1).into_iter().flat_map(|it| [0xff, RST0 + it as u8 % 8]));
            for run in interval.bytes().split_inclusive(|&byte| byte == 0xff) {
                out.put(run);
                out.extend(run.ends_with(&[0xff]).then_some(0));
            }
        }
    }))
}
