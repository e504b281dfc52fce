//! TrueType and OpenType fonts as trees of tables. Their directory is made anew.

use super::container::{ADJUSTMENT, FONT_SUM, checksum};
use super::table::search_fields;
use crate::parts::Put;
use crate::tree::ByteOrder::Big;
use crate::tree::{Bytes, Cursor, Node, Part, Writer};

const RECORD_LEN: usize = 16;

pub(in crate::media) fn read(file: &Bytes) -> Option<Node> {
    let mut cursor = Cursor::big(file);
    let version =
        cursor.take(4).filter(|it| matches!(&it[..], b"\0\x01\0\0" | b"OTTO" | b"true"))?;
    let count = cursor.number(2).filter(|&count| count > 0)?;
    cursor.skip(6)?;
    let (mut tables, mut room) = (Vec::new(), file.len());
    for _ in 0..count {
        // Many tables begin with a font's version too, and then have zeros.
        let tag =
            cursor.take(4).filter(|tag| tag.iter().all(|byte| (b' '..=b'~').contains(byte)))?;
        cursor.skip(4)?;
        let (offset, len) = (cursor.number(4)?, cursor.number(4)?);
        let data = cursor.seek(offset)?.take(len)?;
        // Tables that overlap could make a vast file of a small one.
        room = room.checked_sub(data.len())?;
        let data = Part::data("table data", data).named(&tag);
        let table = Part::group("font table", vec![Part::field("tag", tag.clone(), Big), data]);
        tables.push((offset, table.named(tag).item()));
    }
    tables.sort_by_key(|&(offset, _)| offset);
    Some(Node::new(tables.into_iter().map(|(_, table)| table).collect(), move |tables, out| {
        out.put(&version);
        write(tables, out);
    }))
}

fn write(tables: &[Part], out: &mut Writer<'_>) {
    out.put_claim(tables.len(), 2, Big);
    search_fields(tables.len(), RECORD_LEN).into_iter().for_each(|field| out.be16(field));
    let directory = out.len();
    out.resize(directory + RECORD_LEN * tables.len(), 0);

    let (mut records, mut adjustment) = (Vec::new(), None);
    for table in tables.iter().map(Part::members) {
        let (tag, data, start) = (table[0].bytes(), table[1].bytes(), out.len());
        out.put(data);
        if tag == b"head" && data.len() >= ADJUSTMENT + 4 {
            let field = adjustment.insert(start + ADJUSTMENT..start + ADJUSTMENT + 4);
            out[field.clone()].fill(0);
        }
        let fields =
            [checksum(&out[start..]), out.claim(start) as u32, out.claim(data.len()) as u32];
        records.push([tag, fields.map(u32::to_be_bytes).as_flattened()].concat());
        out.align(4);
    }
    records.sort_by(|one, other| one[..4].cmp(&other[..4]));
    out[directory..][..RECORD_LEN * tables.len()].copy_from_slice(&records.concat());
    if let Some(field) = adjustment {
        Big.write(FONT_SUM.wrapping_sub(checksum(out)).into(), &mut out[field]);
    }
}
