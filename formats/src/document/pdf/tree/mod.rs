//! A PDF file as a tree of objects. They are found by reading the file from its start, and its
//! cross-references are made anew: one section for all its updates.

mod object;
mod syntax;

use std::collections::BTreeMap;

use self::object::Object;
use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor, MOST_PARTS, Node, Part, Writer, unpacking_limit};

/// What is kept of a trailer. The rest describes the old cross-references.
const TRAILER_KEYS: [&str; 4] = ["/Root", "/Info", "/ID", "/Encrypt"];

/// Object streams are unpacked to learn their numbers, up to this many bytes in all.
const MOST_UNPACKED: usize = 32 << 20;

/// The three fields of an entry in a cross-reference stream (§7.5.8.3).
type Entry = [u64; 3];
const FREE: u64 = 0;
const IN_USE: u64 = 1;
const PACKED: u64 = 2;

pub(in crate::document) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(b"%PDF-").then_some(())?;
    let mut cursor = Cursor::big(file);
    let (header, ()) = cursor.span(syntax::skip_space)?;
    let (mut parts, mut trailer) = (vec![Part::leaf("pdf header", header)], None);
    let (has_root, mut has_packed) = (|it: &Bytes| syntax::lookup(it, "/Root").is_some(), false);
    while syntax::skip_space(&mut cursor).is_some() && !cursor.is_empty() {
        if syntax::take_id(&mut cursor.clone(), "obj").is_some() {
            let (bytes, object) = cursor.span(Object::take).filter(|_| parts.len() < MOST_PARTS)?;
            has_packed |= object.has_type("/ObjStm");
            if object.has_type("/XRef") {
                trailer = Some(object.value).filter(has_root).or(trailer);
            } else {
                parts.push(object.part(bytes));
            }
        } else if syntax::take_value(&mut cursor)? == "trailer" {
            trailer = syntax::take_value(&mut cursor).filter(has_root).or(trailer);
        }
    }
    let trailer = trailer?;
    // Which objects an encrypted stream holds cannot be seen.
    (!has_packed || syntax::lookup(&trailer, "/Encrypt").is_none()).then_some(())?;
    let kept = syntax::entries(&trailer).filter(|[key, _]| TRAILER_KEYS.iter().any(|it| key == it));
    let trailer = [&b"<<"[..], &kept.flatten().collect::<Vec<_>>().concat(), b">>"].concat();
    parts.push(syntax::value(trailer.into()));
    Some(Node::new(parts, write))
}

fn write(parts: &[Part], out: &mut Writer<'_>) {
    let [header, objects @ .., trailer] = parts else { return };
    out.put(header.bytes().trim_ascii_end());
    out.push(b'\n');
    let mut entries = BTreeMap::from([(0, [FREE, 0, u16::MAX.into()])]);
    let mut room = MOST_UNPACKED;
    for part in objects {
        let start = out.len();
        out.put(part.bytes());
        out.push(b'\n');
        let mut cursor = Cursor::big(&Bytes::copy_from_slice(part.bytes()));
        let Some([number, generation]) = syntax::take_id(&mut cursor.clone(), "obj") else {
            continue;
        };
        entries.insert(number, [IN_USE, out.claim(start), generation as u64]);
        if let Some(object) =
            Object::take(&mut cursor).filter(|it| room > 0 && it.has_type("/ObjStm"))
        {
            let packed = object.packed();
            let len = packed.as_ref().map(|it| it.iter().map(|(_, value)| 32 + value.len()).sum());
            room = room.saturating_sub(len.unwrap_or(unpacking_limit(part.size())));
            for ((inner, _), index) in packed.into_iter().flatten().zip(0..) {
                entries.insert(inner, [PACKED, number as u64, index]);
            }
        }
    }
    let start = out.len();
    if entries.values().any(|entry| entry[0] == PACKED) {
        write_xref_stream(out, entries, trailer.bytes());
    } else {
        write_xref_table(out, &entries, trailer.bytes());
    }
    let start = out.claim(start);
    write!(out, "\nstartxref\n{start}\n%%EOF\n");
}

/// The first number and the length of each run of numbers.
fn subsections(entries: &BTreeMap<usize, Entry>) -> Vec<[usize; 2]> {
    let numbers: Vec<_> = entries.keys().copied().collect();
    numbers.chunk_by(|one, next| one + 1 == *next).map(|run| [run[0], run.len()]).collect()
}

fn size(entries: &BTreeMap<usize, Entry>) -> usize {
    entries.last_key_value().map_or(0, |(last, _)| last + 1)
}

/// §7.5.4.
fn write_xref_table(out: &mut Writer<'_>, entries: &BTreeMap<usize, Entry>, trailer: &[u8]) {
    out.put("xref\n");
    for [first, len] in subsections(entries) {
        let count = out.claim(len);
        writeln!(out, "{first} {count}");
        for (_, &[kind, offset, generation]) in entries.range(first..first + len) {
            writeln!(out, "{offset:010} {generation:05} {} ", if kind == FREE { 'f' } else { 'n' });
        }
    }
    let size = out.claim(size(entries));
    out.put("trailer\n");
    out.put(syntax::with_number(trailer, "/Size", size));
}

/// §7.5.8.
fn write_xref_stream(out: &mut Writer<'_>, mut entries: BTreeMap<usize, Entry>, trailer: &[u8]) {
    let number = size(&entries);
    entries.insert(number, [IN_USE, out.len() as u64, 0]);
    let mut data = Writer::truthful();
    for entry in entries.values() {
        entry.iter().zip([1, 4, 2]).for_each(|(&field, width)| data.number(field, width, Big));
    }
    let index: Vec<_> = subsections(&entries).as_flattened().iter().map(usize::to_string).collect();
    let own =
        format!("<</Type/XRef/Size {}/W[1 4 2]/Index[{}]", out.claim(number + 1), index.join(" "));
    let kept = trailer.trim_ascii_start().strip_prefix(b"<<").unwrap_or(b">>");
    write!(out, "{number} 0 obj");
    object::write_stream(out, &[own.as_bytes(), kept].concat(), &data);
    out.put("\nendobj");
}
