//! A member's local header (§4.3.7) and its data. In a tree, the header always has the sums.

use std::ops::Range;

use crate::Output;
use crate::archive::lzma::Lzma;
use crate::archive::unpack::Unpacker;
use crate::archive::zip::method::{BZIP2, DEFLATED, LZMA, LZMA_VERSION, STORED, XZ, ZSTANDARD};
use crate::archive::zip::records::Header;
use crate::archive::{bzip2, xz, zstd};
use crate::parts::Deflate;
use crate::tree::ByteOrder::Little;
use crate::tree::{Bytes, Cursor, Node, Part, Writer, zlib};

const SIGNATURE: &[u8] = b"PK\x03\x04";
const FIELDS: &[(&str, usize)] = &[("version", 2), ("flags", 2), ("method", 2), ("time", 4)];
const SUMS: Range<usize> = 14..26;

/// An extra field of an unassigned id, with room for the header of most known ones.
const BLANK_EXTRA: &[u8] = b"\xef\xbe\x10\0\x01abcdefghijklmno";

const IS_ENCRYPTED: u16 = 1;

pub(super) struct Local<'a> {
    pub header: Header<'a>,
    pub data: &'a [u8],
}

impl<'a> Local<'a> {
    pub fn parse(record: &'a [u8]) -> Option<Self> {
        let mut rest = record.strip_prefix(SIGNATURE)?;
        let mut number = |width| rest.split_off(..width).map(|bytes| Little.read(bytes));
        let (version_needed, flags, method) =
            (number(2)? as u16, number(2)? as u16, number(2)? as u16);
        let [dos_time, crc, packed, unpacked] = [(); 4].map(|()| number(4).unwrap_or(0) as u32);
        let (name_len, extra_len) = (number(2)? as u16, number(2)? as u16);
        let (name, extra) =
            (rest.split_off(..name_len.into())?, rest.split_off(..extra_len.into())?);
        let header = Header {
            version_needed,
            flags,
            method,
            dos_time,
            crc,
            packed,
            unpacked,
            name_len,
            extra_len,
            name,
            extra,
        };
        Some(Self { header, data: rest })
    }
}

/// The record at `cursor`, with the CRC and the two sizes that the central directory gives.
pub(super) fn take(cursor: &mut Cursor, sums: [u32; 3]) -> Option<Bytes> {
    let header_len = cursor.peek().len() - Local::parse(cursor.peek())?.data.len();
    let record = cursor.take(header_len.checked_add(sums[1] as usize)?)?;
    let sums = sums.map(u32::to_le_bytes);
    if record[SUMS] == *sums.as_flattened() {
        return Some(record);
    }
    Some([&record[..SUMS.start], sums.as_flattened(), &record[SUMS.end..]].concat().into())
}

pub(super) fn open(record: &Bytes) -> Option<Node> {
    let Local { header, data } = Local::parse(record)?;
    let mut parts = Cursor::little(record).seek(SIGNATURE.len() as u64)?.fields(FIELDS)?;
    let packed = record.slice_ref(data);
    let plain = match header.method {
        _ if header.flags & IS_ENCRYPTED != 0 => None,
        STORED => Some(packed.clone()),
        _ => decompress(header, &packed),
    };
    // Data that cannot be unpacked keeps the sums that it has.
    let kept = plain.is_none().then_some((header.crc, header.unpacked as usize));
    let data = plain.map_or(Part::leaf("packed data", packed), |it| Part::data("member data", it));
    parts.push(Part::leaf("member name", record.slice_ref(header.name)));
    parts.extend([extra_fields(record.slice_ref(header.extra)), data.named(header.name)]);
    Some(Node::new(parts, move |parts, out| {
        let (data, mut packed) = (parts[6].bytes(), Writer::truthful());
        match kept {
            None => compress(&mut packed, parts[2].number() as u16, parts[1].number(), data),
            Some(_) => packed.put(data),
        }
        let (crc, unpacked) = kept.unwrap_or_else(|| (crc32fast::hash(data), data.len()));
        out.put(SIGNATURE);
        out.parts(&parts[..4]);
        out.number(crc.into(), 4, Little);
        for (len, width) in
            [(packed.len(), 4), (unpacked, 4), (parts[4].size(), 2), (parts[5].size(), 2)]
        {
            out.put_claim(len, width, Little);
        }
        out.parts(&parts[4..6]);
        out.put(&packed[..]);
    }))
}

fn decompress(header: Header<'_>, packed: &Bytes) -> Option<Bytes> {
    let (mut cursor, mut unpacker) = (Cursor::little(packed), Unpacker::new(packed));
    match header.method {
        DEFLATED => zlib::inflate(&mut cursor),
        BZIP2 => unpacker.bzip2(&mut cursor),
        ZSTANDARD => unpacker.zstd(&mut cursor),
        XZ => xz::tree::data(packed),
        LZMA => {
            let properties = *cursor.skip(LZMA_VERSION.len()).and(cursor.measured(2))?.first()?;
            unpacker.lzma(cursor.peek(), properties, header.unpacked.into())
        }
        _ => None,
    }
}

/// An edit may have put in any method. Those that are not known get deflate's data.
fn compress(out: &mut Output, method: u16, flags: u64, data: &[u8]) {
    match method {
        STORED => out.put(data),
        BZIP2 => bzip2::tree::compress(out, data),
        ZSTANDARD => _ = zstd::Compressor::USUAL.compress(out, data),
        XZ => xz::Compressor::USUAL.compress(out, data),
        LZMA => {
            let mut lzma = Lzma::USUAL;
            lzma.has_end_marker = flags & 2 != 0;
            out.put([&LZMA_VERSION[..], &[5, 0], &lzma.header()].concat());
            lzma.compress(out, data);
        }
        _ => Deflate::USUAL.raw(out, data),
    }
}

/// Its id and its data (§4.5.1).
fn take_extra(cursor: &mut Cursor) -> Option<(Part, Bytes)> {
    Some((cursor.field("extra id", 2)?, cursor.measured(2)?))
}

pub(super) fn find_extra(extra: &Bytes, id: u64) -> Option<Cursor> {
    let mut cursor = Cursor::little(extra);
    let mut fields = std::iter::from_fn(|| take_extra(&mut cursor));
    fields.find(|(it, _)| it.number() == id).map(|(_, data)| Cursor::little(&data))
}

pub(super) fn extra_fields(extra: Bytes) -> Part {
    let open = |field: &Bytes| {
        let (id, data) = take_extra(&mut Cursor::little(field))?;
        let data = Part::leaf("extra data", data).named(id.number());
        Some(Node::new(vec![id, data], |parts, out| {
            out.put(parts[0].bytes());
            out.measured(&parts[1..], 2, Little);
        }))
    };
    Part::framed("extra fields", extra, move |extra| {
        let fields = Cursor::little(extra).items(|cursor| {
            let (bytes, (id, _)) = cursor.span(take_extra)?;
            Some(Part::framed("extra field", bytes, open).named(id.number()))
        });
        Some(Node::plain(fields).with_spare(Part::framed("extra field", BLANK_EXTRA, open)))
    })
}
