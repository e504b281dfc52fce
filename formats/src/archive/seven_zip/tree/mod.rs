//! A 7z file as a tree of members, each with its name, its data and its numbers.
//!
//! It is written back as one solid block of LZMA2, with a plain header.

mod streams;

use self::streams::{Streams, bits, defined, number};
use super::Codec;
use super::coders::Graph;
use super::files::{self, DIRECTORY, FileRecord, NUMBERS};
use super::records::{
    HeaderField, HeaderWriter, SIGNATURE, SIGNATURE_HEADER_LEN, id, start_header,
};
use crate::archive::lzma::{DictionarySize, Properties};
use crate::archive::unpack::Unpacker;
use crate::parts::Put;
use crate::tree::ByteOrder::Little;
use crate::tree::{Bytes, Cursor, MOST_PARTS, Node, Part, Writer};

/// The kinds of the parts for [`NUMBERS`].
const KINDS: [&str; NUMBERS.len()] = ["time", "time", "time", "start position", "attributes"];

pub(in crate::archive) fn read(file: &Bytes) -> Option<Node> {
    let mut start = Cursor::little(file);
    start.expect(SIGNATURE).and(start.skip(6))?;
    let (offset, size) = (start.number(8)?, start.number(8)?);
    let body = Cursor::little(&start.seek(SIGNATURE_HEADER_LEN as u64)?.rest());
    let mut header = Cursor::little(&body.seek(offset)?.take(size)?);
    let mut unpacker = Unpacker::new(file);
    if header.expect([id::ENCODED_HEADER]).is_some() {
        header = Cursor::little(Streams::read(&mut header)?.unpack(&body, &mut unpacker)?.first()?);
    }
    header.expect([id::HEADER])?;
    if header.expect([id::ARCHIVE_PROPERTIES]).is_some() {
        while property(&mut header)?.is_some() {}
    }
    let streams = match header.expect([id::MAIN_STREAMS]) {
        Some(()) => Streams::read(&mut header)?.unpack(&body, &mut unpacker)?,
        None => Vec::new(),
    };
    header.expect([id::FILES])?;
    let mut streams = streams.into_iter();
    let members = read_files(&mut header)?.into_iter().map(|file| {
        let data = if file.has_stream { streams.next()? } else { Bytes::new() };
        Some(member(file, data))
    });
    Some(Node::new(members.collect::<Option<_>>()?, write))
}

/// The ID and the data of the next property, if there is one before the end of its list.
fn property(header: &mut Cursor) -> Option<Option<(u8, Cursor)>> {
    let id = header.number(1)? as u8;
    if id == id::END {
        return Some(None);
    }
    let size = number(header)?;
    Some(Some((id, Cursor::little(&header.take(size)?))))
}

fn read_files(header: &mut Cursor) -> Option<Vec<FileRecord>> {
    // Each has a name, which takes at least its terminator.
    let count = number(header).filter(|&it| it <= MOST_PARTS.min(header.peek().len() / 2))?;
    let blank = FileRecord { has_stream: true, is_directory: true, ..FileRecord::default() };
    let (mut files, mut seen) = (vec![blank; count], [false; 256]);
    while let Some((id, mut data)) = property(header)? {
        if std::mem::replace(&mut seen[usize::from(id)], true) {
            continue;
        }
        match id {
            id::EMPTY_STREAM => {
                files
                    .iter_mut()
                    .zip(bits(&mut data, count)?)
                    .for_each(|it| it.0.has_stream = !it.1);
            }
            id::EMPTY_FILE => {
                let empty: Vec<_> = files.iter_mut().filter(|file| !file.has_stream).collect();
                let are_files = bits(&mut data, empty.len())?;
                empty.into_iter().zip(are_files).for_each(|it| it.0.is_directory = !it.1);
            }
            id::NAME => {
                data.expect([0])?;
                let names = data.peek().as_chunks().0.split(|unit| *unit == [0, 0]);
                files.iter_mut().zip(names).for_each(|it| it.0.name = it.1.concat());
            }
            _ if let Some(at) = NUMBERS.iter().position(|number| number.0 == id) => {
                let are_defined = defined(&mut data, count)?;
                data.expect([0])?;
                for (file, _) in files.iter_mut().zip(are_defined).filter(|it| it.1) {
                    file.numbers[at] = Some(data.number(NUMBERS[at].1)?);
                }
            }
            _ => {}
        }
    }
    Some(files)
}

/// A number that is zero is not written, and the attributes tell a directory.
fn member(mut file: FileRecord, data: Bytes) -> Part {
    if let ([.., attributes], true) = (&mut file.numbers, file.is_directory && !file.has_stream) {
        *attributes.get_or_insert(0) |= u64::from(DIRECTORY);
    }
    let units = file.name.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    let name = String::from_utf16_lossy(&units.collect::<Vec<_>>());
    let data = Part::data("member data", data).named(name.as_bytes());
    let mut parts = vec![Part::leaf("member name", name.clone()), data];
    for ((number, (_, width)), kind) in file.numbers.into_iter().zip(NUMBERS).zip(KINDS) {
        parts.push(Part::field(kind, number.unwrap_or(0).to_le_bytes()[..width].to_vec(), Little));
    }
    Part::group("7z member", parts).named(name).item()
}

fn record(member: &[Part]) -> FileRecord {
    let numbers: [_; NUMBERS.len()] =
        std::array::from_fn(|at| Some(member[2 + at].number()).filter(|&it| it != 0));
    let [.., attributes] = numbers;
    let name = String::from_utf8_lossy(member[0].bytes()).replace('\0', "");
    FileRecord {
        name: name.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        has_stream: member[1].size() > 0,
        is_directory: attributes.is_some_and(|it| it & u64::from(DIRECTORY) != 0),
        is_anti: false,
        numbers,
    }
}

fn write(members: &[Part], out: &mut Writer<'_>) {
    let files: Vec<_> = members.iter().map(|member| record(member.members())).collect();
    let streams = members.iter().map(|member| member.members()[1].bytes());
    let streams: Vec<_> = streams.filter(|data| !data.is_empty()).collect();
    let (mut body, mut graph) = (Writer::truthful(), Graph::default());
    let folder = (!streams.is_empty()).then(|| {
        let codec = Codec::Lzma2(Properties::Usual, DictionarySize::USUAL);
        codec.add(&mut graph, &streams.concat(), None, &body);
        let mut folder = graph.finish(&mut body, false);
        folder.substreams =
            streams.iter().map(|it| (it.len(), Some(crc32fast::hash(it)))).collect();
        [folder]
    });

    let mut state = |field, actual| match field {
        HeaderField::PropertyId
        | HeaderField::Crc
        | HeaderField::External
        | HeaderField::CoderFlags => actual as u64,
        _ => out.claim(actual),
    };
    let mut header = HeaderWriter::new(&mut state);
    header.id(id::HEADER);
    if let Some(folders) = &folder {
        header.id(id::MAIN_STREAMS);
        header.streams(0, folders);
        header.substreams(folders);
        header.id(id::END);
    }
    header.id(id::FILES);
    header.number(HeaderField::FileCount, files.len());
    files::needed_properties(&files).into_iter().for_each(|id| header.file_property(id, &files));
    header.bytes.extend([id::END; 2]);

    let header = header.bytes;
    let next =
        start_header(out.claim(body.len()), out.claim(header.len()), crc32fast::hash(&header));
    out.put(SIGNATURE);
    out.put([0, 4]);
    out.le32(crc32fast::hash(&next));
    out.put([&next, &body[..], &header].concat());
}
