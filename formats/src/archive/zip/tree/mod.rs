//! A ZIP file as a tree of members. Each is its local record and what only the central directory
//! says of it. The rest of the directory is made from the local records.

mod local;

use self::local::{Local, extra_fields};
use super::records::{Central, DESCRIPTOR, END, HAS_DESCRIPTOR, Header, Totals};
use crate::parts::Put;
use crate::tree::ByteOrder::Little;
use crate::tree::{Bytes, Cursor, MOST_PARTS, Node, Part, Writer};

const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";
const ZIP64_LOCATOR_LEN: usize = 20;

/// What stands for a number that is in the ZIP64 field (§4.5.3).
const IN_ZIP64: u64 = u32::MAX as u64;

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    file.starts_with(b"PK").then_some(())?;
    let (start, end) = (Cursor::little(file), memchr::memmem::rfind(file, END)?);
    let mut record = start.seek((end + END.len()) as u64)?;
    let (disks, _) = (record.fields(&[("disk", 2), ("disk", 2)])?, record.skip(2)?);
    let (mut count, _, mut offset) = (record.number(2)?, record.skip(4)?, record.number(4)?);
    let comment = Part::data("comment", record.measured(2)?);
    let zip64 = zip64_end(&start, end);
    (count, offset) = zip64.unwrap_or((count, offset));

    let (mut directory, mut room) = (start.seek(offset)?, file.len());
    (count <= MOST_PARTS as u64).then_some(())?;
    let mut parts =
        (0..count).map(|_| member(&mut directory, &mut room)).collect::<Option<Vec<_>>>()?;
    parts.extend(disks);
    parts.extend([Part::field("has zip64 end", vec![zip64.is_some().into()], Little), comment]);
    Some(Node::new(parts, write))
}

/// The count and the offset that a ZIP64 end record gives, if the usual one at `end` has one.
fn zip64_end(file: &Cursor, end: usize) -> Option<(u64, u64)> {
    let mut locator = file.seek(end.checked_sub(ZIP64_LOCATOR_LEN)? as u64)?;
    locator.expect(ZIP64_LOCATOR).and(locator.skip(4))?;
    let mut record = file.seek(locator.number(8)?.checked_add(32)?)?;
    let (count, _, offset) = (record.number(8)?, record.skip(8)?, record.number(8)?);
    Some((count, offset))
}

/// §4.3.12. Members that overlap could make a vast file of a small one, so each takes from `room`.
fn member(directory: &mut Cursor, room: &mut usize) -> Option<Part> {
    directory.expect("PK\x01\x02")?;
    let made_by = directory.field("made by", 2)?;
    directory.skip(10)?;
    let [crc, packed, unpacked, name_len, extra_len, comment_len, _disk] =
        [4, 4, 4, 2, 2, 2, 2].map(|width| directory.number(width));
    let attributes = directory.fields(&[("is text", 2), ("attributes", 4)])?;
    let offset = directory.number(4)?;
    let [name, extra, comment] =
        [name_len?, extra_len?, comment_len?].map(|len| directory.take(len));

    let (extra, mut numbers) = (extra?, [unpacked?, packed?, offset]);
    let mut zip64 = local::find_extra(&extra, 1);
    for number in numbers.iter_mut().filter(|number| **number == IN_ZIP64) {
        *number = zip64.as_mut()?.number(8)?;
    }
    let [unpacked, packed, offset] = numbers;
    let sums = [crc? as u32, packed.try_into().ok()?, unpacked.try_into().ok()?];
    let record = local::take(&mut directory.seek(offset)?, sums)?;
    *room = room.checked_sub(record.len())?;

    let mut parts =
        vec![Part::framed("zip record", record, local::open).named(name.as_ref()), made_by];
    parts.extend(attributes);
    parts.extend([extra_fields(extra), Part::data("comment", comment?)]);
    Some(Part::group("zip member", parts).named(name).item())
}

fn write(parts: &[Part], out: &mut Writer<'_>) {
    let [members @ .., disk, directory_disk, has_zip64_end, comment] = parts else { return };
    let (mut directory, mut count) = (Writer::truthful(), 0);
    for member in members.iter().map(Part::members) {
        let offset = out.len();
        let Some(local) = Local::parse(member[0].bytes()) else {
            out.put(member[0].bytes());
            continue;
        };
        write_local(&local, out);
        let (extra, comment) = (member[4].bytes(), member[5].bytes());
        let header = Header {
            packed: out.claim(local.header.packed as usize) as u32,
            unpacked: out.claim(local.header.unpacked as usize) as u32,
            name_len: out.claim(local.header.name.len()) as u16,
            extra_len: out.claim(extra.len()) as u16,
            extra,
            ..local.header
        };
        let central = Central {
            made_by: member[1].number() as u16,
            header,
            comment_len: out.claim(comment.len()) as u16,
            disk: 0,
            is_text: member[2].number() & 1 == 1,
            attributes: member[3].number() as u32,
            offset: out.claim(offset) as u32,
            comment,
        };
        central.write(&mut directory);
        count += 1;
    }
    let [count, size, offset] = [count, directory.len(), out.len()].map(|it| out.claim(it));
    let [disk, directory_disk] = [disk, directory_disk].map(|it| it.number() as u32);
    let totals =
        Totals { disk, directory_disk, entries_on_disk: count, entries: count, size, offset };
    out.put(&directory[..]);
    if has_zip64_end.number() != 0 {
        let start = out.len();
        totals.write_zip64_end(out, 44);
        out.put([ZIP64_LOCATOR, &[0; 4], &(start as u64).to_le_bytes(), &[1, 0, 0, 0]].concat());
    }
    let comment_len = out.claim(comment.size());
    totals.write_end(out, comment_len as u16);
    out.put(comment.bytes());
}

/// Its sums go into a descriptor, if its flags say so (§4.3.9).
fn write_local(&Local { header, data }: &Local<'_>, out: &mut Writer<'_>) {
    if header.flags & HAS_DESCRIPTOR == 0 {
        header.write_local(out);
        return out.put(data);
    }
    Header { crc: 0, packed: 0, unpacked: 0, ..header }.write_local(out);
    out.put(data);
    out.put(DESCRIPTOR);
    [header.crc, header.packed, header.unpacked].into_iter().for_each(|sum| out.le32(sum));
}
