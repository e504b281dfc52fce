//! A gzip file as a tree: the fields of its first member, its data inflated, and the other members.

use crate::parts::{Deflate, Put};
use crate::tree::{ByteOrder, Bytes, Cursor, Node, Part, zlib};

const START: [u8; 3] = [0x1f, 0x8b, 8];
const FIELDS: &[(&str, usize)] = &[("flags", 1), ("time", 4), ("effort", 1), ("system", 1)];

const HAS_CRC: u64 = 2;
const HAS_EXTRA: u64 = 4;
const HAS_NAME: u64 = 8;
const HAS_COMMENT: u64 = 16;

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::little(file);
    cursor.expect(START)?;
    let mut parts = cursor.fields(FIELDS)?;
    let flags = parts[0].number();
    let extra = if flags & HAS_EXTRA == 0 { Bytes::new() } else { cursor.measured(2)? };
    parts.push(Part::leaf("gzip extra", extra));
    for (kind, flag) in [("file name", HAS_NAME), ("comment", HAS_COMMENT)] {
        parts.push(Part::leaf(
            kind,
            if flags & flag == 0 { Bytes::new() } else { cursor.until(0)? },
        ));
    }
    cursor.skip(flags & HAS_CRC)?;
    parts.push(Part::data("member data", zlib::inflate(&mut cursor)?));
    cursor.skip(8)?;
    parts.push(Part::data("further members", cursor.rest()));
    Some(Node::new(parts, |parts, out| {
        let has = |flag| parts[0].number() & flag != 0;
        out.put(START);
        out.parts(&parts[..4]);
        if has(HAS_EXTRA) {
            out.measured(&parts[4..5], 2, ByteOrder::Little);
        }
        for (text, _) in parts[5..7].iter().zip([HAS_NAME, HAS_COMMENT]).filter(|it| has(it.1)) {
            out.extend(text.bytes().iter().filter(|&&byte| byte != 0).chain(&[0]));
        }
        if has(HAS_CRC) {
            let crc = crc32fast::hash(out);
            out.le16(crc as u16);
        }
        let data = parts[7].bytes();
        Deflate::USUAL.raw(out, data);
        out.le32(crc32fast::hash(data));
        out.put_claim(data.len(), 4, ByteOrder::Little);
        out.put(parts[8].bytes());
    }))
}
