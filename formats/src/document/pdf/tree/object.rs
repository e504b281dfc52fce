//! An indirect object (§7.3.10): a value, and perhaps a stream, which may hold other objects.

use memchr::memmem;

use super::syntax::{self, append, lookup, lookup_number, take_id, take_number, with_number};
use crate::parts::Deflate;
use crate::tree::{ByteOrder, Bytes, Cursor, MOST_PARTS, Node, Part, Writer, zlib};

pub(super) struct Object {
    /// Its number and its generation.
    pub id: [usize; 2],
    pub value: Bytes,
    stream: Option<Bytes>,
}

impl Object {
    pub fn take(cursor: &mut Cursor) -> Option<Self> {
        let (id, value) = (take_id(cursor, "obj")?, syntax::take_value(cursor)?);
        syntax::skip_space(cursor)?;
        let mut stream = None;
        if cursor.expect("stream").is_some() {
            cursor.expect("\r\n").or_else(|| cursor.expect("\n"));
            stream = Some(take_stream(cursor, lookup_number(&value, "/Length"))?);
        }
        syntax::skip_space(cursor).and(cursor.expect("endobj"))?;
        Some(Self { id, value, stream })
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.stream.is_some() && lookup(&self.value, "/Type").is_some_and(|it| it == name)
    }

    /// The numbers and the values of the objects in an object stream (§7.5.7).
    pub fn packed(&self) -> Option<Vec<(usize, Bytes)>> {
        let mut stream = Cursor::big(self.stream.as_ref().filter(|_| self.has_type("/ObjStm"))?);
        let data = match lookup(&self.value, "/Filter") {
            Some(_) => stream.skip(2).and_then(|()| zlib::inflate(&mut stream))?,
            None => stream.rest(),
        };
        let count = lookup_number(&self.value, "/N").filter(|&count| count <= MOST_PARTS)?;
        let (first, mut header) = (lookup_number(&self.value, "/First")?, Cursor::big(&data));
        let pair =
            |_| Some((take_number(&mut header)?, first.checked_add(take_number(&mut header)?)?));
        let starts: Vec<_> = (0..count).map(pair).collect::<Option<_>>()?;
        let ends = starts.iter().skip(1).map(|&(_, start)| start).chain([data.len()]);
        let object =
            |(&(number, start), end)| Some((number, data.slice_ref(data.get(start..end)?)));
        starts.iter().zip(ends).map(object).collect()
    }

    pub fn part(&self, bytes: Bytes) -> Part {
        let name = (lookup(&self.value, "/Type"), self.stream.is_some());
        Part::framed("pdf object", bytes, open).named(name).item()
    }
}

/// The data, up to `endstream`. `len` is believed only if that follows it.
fn take_stream(cursor: &mut Cursor, len: Option<usize>) -> Option<Bytes> {
    const END: &str = "endstream";
    let is_end =
        |rest: &[u8]| rest[..rest.len().min(16)].trim_ascii_start().starts_with(END.as_bytes());
    let len = len.filter(|&len| cursor.peek().get(len..).is_some_and(is_end)).or_else(|| {
        let data = &cursor.peek()[..memmem::find(cursor.peek(), END.as_bytes())?];
        Some(data.len() - usize::from(data.ends_with(b"\n")))
    })?;
    let data = cursor.take(len)?;
    syntax::skip_space(cursor).and(cursor.expect(END)).map(|()| data)
}

fn open(bytes: &Bytes) -> Option<Node> {
    let object = Object::take(&mut Cursor::big(bytes))?;
    let packed = object.packed().map(|objects| {
        let part = |(number, value): (usize, Bytes)| {
            let number = Part::field(
                "object number",
                (number as u32).to_be_bytes().to_vec(),
                ByteOrder::Big,
            );
            Part::group("packed object", vec![number, syntax::value(value)]).item()
        };
        Part::group("packed objects", objects.into_iter().map(part).collect())
    });
    let Object { id: [number, generation], value, stream } = object;
    let name = lookup(&value, "/Subtype");
    let stream = packed.or(stream.map(|data| Part::data("pdf stream", data).named(name)));
    Some(Node::new(
        [syntax::value(value)].into_iter().chain(stream).collect(),
        move |parts, out| {
            write!(out, "{number} {generation} obj");
            match parts {
                [value, packed] if !packed.has_bytes() => {
                    write_packed(out, value, packed.members())
                }
                [value, data] => write_stream(out, value.bytes(), data.bytes()),
                _ => append(out, parts[0].bytes()),
            }
            out.put("\nendobj");
        },
    ))
}

pub(super) fn write_stream(out: &mut Writer<'_>, dictionary: &[u8], data: &[u8]) {
    let len = out.claim(data.len());
    append(out, &with_number(dictionary, "/Length", len));
    out.put("\nstream\n");
    out.put(data);
    out.put("\nendstream");
}

fn write_packed(out: &mut Writer<'_>, dictionary: &Part, objects: &[Part]) {
    let (mut data, mut values) = (Writer::truthful(), Vec::new());
    for object in objects.iter().map(Part::members) {
        write!(data, "{} {} ", object[0].number(), out.claim(values.len()));
        values.extend(object[1].bytes().trim_ascii().iter().chain(b"\n"));
    }
    let dictionary = with_number(dictionary.bytes(), "/N", out.claim(objects.len()));
    let dictionary = Bytes::from(with_number(&dictionary, "/First", out.claim(data.len())));
    data.put(values);
    if lookup(&dictionary, "/Filter").is_some() {
        let plain = std::mem::replace(&mut data, Writer::truthful());
        Deflate::USUAL.zlib(&mut data, &plain);
    }
    write_stream(out, &dictionary, &data);
}
