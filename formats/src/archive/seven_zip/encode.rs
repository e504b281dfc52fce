//! Writes a [`SevenZip`]: its packed streams, its header, and the signature header before them.

use super::coders::{COPY, Graph};
use super::files::{self, DIRECTORY, FileRecord, UNIX_EXTENSION};
use super::records::{FolderRecord, HeaderField, HeaderWriter, SIGNATURE, id, start_header};
use super::{
    Aes, Attributes, Codec, Entry, Folder, FolderExtreme, GraphFault, Header, HeaderStorage,
    Misstated, Misstatement, SevenZip, SignatureHeader, Stream, Stub,
};
use crate::archive::lzma::opcodes;
use crate::archive::node::{Kind, Member, Time};
use crate::archive::path::{Tree, escapes};
use crate::parts::{Put, Times};
use crate::{Encode, Output};

/// The budget that an extreme is fitted to, if a slow codec is to pack it.
const SLOW_ROOM: usize = 32 << 10;

/// The archive so far.
struct Contents {
    /// All that follows the signature header.
    body: Output,
    folders: Vec<FolderRecord>,
    files: Vec<FileRecord>,
    tree: Tree,
    /// Some path or link leaves the folder, so no number may lie and cut it short.
    escapes: bool,
    /// A folder has lost its files, which now take the streams of those after them.
    is_shifted: bool,
}

impl Encode for SevenZip {
    fn encode(&self, out: &mut Output) {
        let mut contents = Contents::new(out.room());
        contents.body.extend(self.gap.iter().flat_map(|gap| gap.bytes()));
        let position = contents.body.len();
        self.folders.iter().for_each(|it| it.encode(&mut contents, self.header.has_pack_crcs));

        let lie = self.header.misstatement.filter(|_| !contents.escapes);
        let is_encoded = matches!(self.storage, HeaderStorage::Encoded(..));
        let outer_lie = lie.filter(|lie| lie.is_outer && is_encoded);
        let header =
            self.header.bytes(&mut contents, position, lie.filter(|_| outer_lie.is_none()));
        let header = self.storage.store(header, &mut contents.body, outer_lie);
        self.ending.write(out, |out| {
            self.start.encode(out, contents.body.len(), &header);
            out.put(&*contents.body);
            out.put(header);
        });
    }
}

impl SignatureHeader {
    fn encode(&self, out: &mut Output, offset: usize, header: &[u8]) {
        match self.stub {
            Some(Stub::Short(code)) => out.put([b"MZ", &code.bytes()[..]].concat()),
            Some(Stub::Long) => out.put([b"MZ", &[0; 0x27400 - 2][..]].concat()),
            None => {}
        }
        let (offset, size) = (self.next_offset.u64(offset), self.next_size.of(header.len(), 64));
        let next = start_header(offset, size, self.next_crc.of(crc32fast::hash(header)));
        out.put(SIGNATURE);
        out.put([self.major_version.u8(), self.minor_version]);
        if self.is_unfinished {
            return out.put([0; 24]);
        }
        out.le32(self.crc.of(crc32fast::hash(&next)));
        out.put(next);
    }
}

impl Contents {
    fn new(budget: usize) -> Self {
        Self {
            body: Output::new(budget),
            folders: Vec::new(),
            files: Vec::new(),
            tree: Tree::default(),
            escapes: false,
            is_shifted: false,
        }
    }

    /// Adds copies of the last folder, whose packed streams and files begin at these positions.
    fn repeat(&mut self, folder: &FolderRecord, times: Times, start: usize, first_file: usize) {
        let (packed, files) = (start..self.body.len(), first_file..self.files.len());
        let names = files::names(&self.files[files.clone()]).len();
        for _ in 1..times.fitting(&self.body, 4 * (packed.len() + names + 100)) {
            self.body.extend_from_within(packed.clone());
            self.files.extend_from_within(files.clone());
            self.folders.push(folder.clone());
        }
    }
}

impl Folder {
    fn encode(&self, contents: &mut Contents, has_pack_crcs: bool) {
        let is_quick = matches!(&self.stream, Stream::Files(codec) if codec.is_quick());
        let room =
            Output::new(contents.body.room().min(if is_quick { usize::MAX } else { SLOW_ROOM }));
        let members: Vec<_> =
            self.entries.iter().map(|it| it.resolve(&mut contents.tree, &room)).collect();
        let links_outside = members.iter().any(|it| escapes(&it.data));
        let fault = self.fault.filter(|_| !links_outside);
        contents.escapes |= links_outside || members.iter().any(|it| escapes(&it.path));
        contents.is_shifted |= matches!(fault, Some(GraphFault::NoSubstreams));
        let mut sizes: Vec<_> = members.iter().map(|member| member.data.len()).collect();
        let mut data = members.iter().map(|it| &it.data[..]).collect::<Vec<_>>().concat();
        let more_files = match self.extreme {
            Some(FolderExtreme::Substreams(times) | FolderExtreme::EmptyFiles(times)) => {
                times.fitting(&contents.body, 128)
            }
            _ => 0,
        };
        let more_size = usize::from(matches!(self.extreme, Some(FolderExtreme::Substreams(_))));
        sizes.resize(sizes.len() + more_files, more_size);
        data.resize(data.len() + more_files * more_size, b'a');

        let (start, first_file) = (contents.body.len(), contents.files.len());
        let graph = (!data.is_empty()).then(|| {
            // The target of such a link is its data, which no lie in a stream may cut short.
            if links_outside {
                stored(&data, &contents.body)
            } else {
                self.graph(&mut data, &contents.body)
            }
        });
        share_out(&mut sizes, data.len());
        let is_plain = self.filters.is_empty() && matches!(self.stream, Stream::Files(_));
        let is_intact = (links_outside || is_plain) && fault.is_none() && !contents.is_shifted;
        let (mut rest, mut substreams) = (&data[..], Vec::new());
        for (at, size) in sizes.into_iter().enumerate() {
            let entry = self.entries.get(at).zip(members.get(at));
            let mut file = entry.map_or_else(nameless, |(entry, it)| entry.record(it, is_intact));
            file.has_stream = size > 0;
            contents.files.push(file);
            if let Some(data @ [_, ..]) = rest.split_off(..size) {
                let has_crc = entry.is_some_and(|(entry, _)| entry.has_crc);
                substreams.push((size, has_crc.then(|| crc32fast::hash(data))));
            }
        }
        let Some(graph) = graph.filter(|_| !data.is_empty()) else { return };
        let mut record = graph.finish(&mut contents.body, has_pack_crcs);
        (record.crc, record.substreams) =
            (self.has_crc.then(|| crc32fast::hash(&data)), substreams);
        fault.iter().for_each(|fault| fault.apply(&mut record));
        if let Some(FolderExtreme::Copies(times)) = self.extreme {
            contents.repeat(&record, times, start, first_file);
        }
        contents.folders.push(record);
    }

    /// The coders for `data`, which becomes what they decode to.
    fn graph(&self, data: &mut Vec<u8>, out: &Output) -> Graph {
        let mut graph = Graph::default();
        let mut source =
            self.stream.add(&mut graph, data, self.bcj2.as_ref(), self.cipher.as_ref(), out);
        for filter in &self.filters {
            source = filter.add(&mut graph, source, data);
        }
        if let Some(FolderExtreme::Coders(count)) = self.extreme {
            (0..count).fold(source, |source, _| graph.add(COPY, &[], vec![source], data.len()));
        }
        graph
    }
}

/// One coder, which copies `data`.
fn stored(data: &[u8], out: &Output) -> Graph {
    let mut graph = Graph::default();
    Codec::Copy.add(&mut graph, data, None, out);
    graph
}

/// Makes `sizes` add up to `total`. The last that is not zero takes what is over.
fn share_out(sizes: &mut [usize], mut total: usize) {
    let last = sizes.iter().rposition(|&size| size > 0);
    for (at, size) in sizes.iter_mut().enumerate() {
        *size = if Some(at) == last { total } else { total.min(*size) };
        total -= *size;
    }
}

/// One of an enormous number of files.
fn nameless() -> FileRecord {
    FileRecord { name: b"n\0".into(), ..FileRecord::default() }
}

impl Entry {
    fn resolve(&self, tree: &mut Tree, out: &Output) -> Member<'_> {
        let mut member = self.node.resolve(tree, out);
        if let (Some(seed), Kind::File(_)) = (self.opcodes, &self.node.kind) {
            member.data.extend(opcodes(100, seed));
        }
        member
    }

    /// Unless its data is intact it is no link, as its target could be any path.
    fn record(&self, member: &Member<'_>, is_intact: bool) -> FileRecord {
        const TYPE: u32 = 0o17 << 12;
        const REGULAR: u32 = 0o10 << 12;
        let (node, is_directory) = (&self.node, matches!(self.node.kind, Kind::Directory));
        let is_kept = is_intact || member.data.is_empty();
        let mode = if is_kept { node.mode() } else { node.mode() & !TYPE | REGULAR };
        let windows = u32::from(is_directory) * DIRECTORY;
        let attributes = match self.attributes {
            Attributes::Undefined => None,
            Attributes::Windows(bits) => Some(bits & !DIRECTORY | windows),
            Attributes::Unix => Some(mode << 16 | UNIX_EXTENSION | windows),
        };
        let [created, accessed, modified] =
            [self.created, self.accessed, self.has_modified.then_some(node.modified)]
                .map(|time| time.map(Time::windows_ticks));
        let [start, attributes] = [self.start_position, attributes].map(|it| it.map(u64::from));
        let path = String::from_utf8_lossy(&member.path);
        FileRecord {
            name: path.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            has_stream: false,
            is_directory,
            is_anti: self.is_anti,
            numbers: [created, accessed, modified, start, attributes],
        }
    }
}

impl Header {
    /// The main streams begin at `position`.
    fn bytes(
        &self,
        contents: &mut Contents,
        position: usize,
        lie: Option<Misstatement>,
    ) -> Vec<u8> {
        let Contents { body, folders, files, .. } = contents;
        let additional = self
            .has_external_names
            .then(|| (body.len(), pack(&files::names(files), &Codec::Copy, None, body)));
        let mut properties = files::needed_properties(files);
        properties.extend(self.comment.as_ref().map(|_| id::COMMENT));
        properties.splice(..0, self.dummy.map(|_| id::DUMMY));
        self.order.apply(&mut properties);
        misstated(lie, &|header| {
            header.spells_out_defaults = self.spells_out_defaults;
            header.id(id::HEADER);
            if let Some(data) = self.archive_property {
                header.id(id::ARCHIVE_PROPERTIES);
                header.property(id::DUMMY, &|header| header.bytes.extend(data.bytes()));
                header.id(id::END);
            }
            if let Some((position, folder)) = &additional {
                header.id(id::ADDITIONAL_STREAMS);
                header.streams(*position, std::slice::from_ref(folder));
                header.id(id::END);
            }
            if !folders.is_empty() {
                header.id(id::MAIN_STREAMS);
                header.streams(position, folders);
                header.substreams(folders);
                header.id(id::END);
            }
            header.id(id::FILES);
            header.number(HeaderField::FileCount, files.len());
            properties.iter().for_each(|&property| self.put_property(header, property, files));
            header.id(id::END);
            header.id(id::END);
        })
    }

    fn put_property(&self, header: &mut HeaderWriter<'_>, property: u8, files: &[FileRecord]) {
        let data = match (property, &self.comment) {
            (id::DUMMY, _) => vec![0; self.dummy.unwrap_or(0)],
            (id::COMMENT, Some(text)) => text.bytes().flat_map(|byte| [byte, 0]).collect(),
            // They are external, in the first of the additional streams.
            (id::NAME, _) if self.has_external_names => vec![1, 0],
            _ => return header.file_property(property, files),
        };
        header.property(property, &|header| header.bytes.extend(&data));
    }
}

impl HeaderStorage {
    /// Appends to `body` what is packed of `header`, and returns the header that ends the file.
    fn store(&self, header: Vec<u8>, body: &mut Output, lie: Option<Misstatement>) -> Vec<u8> {
        let encoded = |position, folder: FolderRecord| {
            misstated(lie, &|header| {
                header.id(id::ENCODED_HEADER);
                header.streams(position, std::slice::from_ref(&folder));
                header.id(id::END);
            })
        };
        let copied = |header: Vec<u8>, body: &mut Output| {
            encoded(body.len(), pack(&header, &Codec::Copy, None, body))
        };
        match self {
            Self::Plain => header,
            Self::Encoded(codec, _) if !codec.is_quick() && header.len() > SLOW_ROOM / 4 => {
                copied(header, body)
            }
            Self::Encoded(codec, cipher) => {
                encoded(body.len(), pack(&header, codec, cipher.as_ref(), body))
            }
            Self::Absent => {
                body.clear();
                Vec::new()
            }
            Self::Nested(levels) => (0..*levels).fold(header, |header, _| copied(header, body)),
            Self::Cyclic => {
                // Any size below 128 takes one byte, so the header's length does not depend on it.
                let of_len = |len| {
                    let folder = pack(&vec![0; len], &Codec::Copy, None, &mut Output::new(len));
                    encoded(body.len(), FolderRecord { crc: None, ..folder })
                };
                of_len(of_len(0).len())
            }
        }
    }
}

/// Appends `data` as the one stream of a folder.
fn pack(data: &[u8], codec: &Codec, cipher: Option<&Aes>, body: &mut Output) -> FolderRecord {
    let mut graph = Graph::default();
    codec.add(&mut graph, data, cipher, body);
    FolderRecord { crc: Some(crc32fast::hash(data)), ..graph.finish(body, false) }
}

/// The header that `write` writes, with the lie in it.
fn misstated(lie: Option<Misstatement>, write: &dyn Fn(&mut HeaderWriter<'_>)) -> Vec<u8> {
    // Returns the bytes, and how many of their fields could have lied.
    let attempt = |nth: Option<usize>| {
        let mut seen = 0;
        let mut state = |field, actual| {
            let Some(lie) = lie.filter(|lie| lie.field == field) else { return actual as u64 };
            seen += 1;
            match lie.value {
                _ if nth != Some(seen - 1) => actual as u64,
                Misstated::Wrong(wrong) => wrong.claim().u64(actual),
                Misstated::Vast(vast) => vast.value(64),
            }
        };
        let mut header = HeaderWriter::new(&mut state);
        write(&mut header);
        (header.bytes, seen)
    };
    match (attempt(None), lie) {
        ((_, fields @ 1..), Some(lie)) => attempt(Some(lie.nth % fields)).0,
        ((truth, _), _) => truth,
    }
}

#[cfg(test)]
mod tests {
    use quickfuzz_generate::{Generator, Profile};

    use super::*;

    #[test]
    fn a_link_keeps_its_type_only_if_no_lie_can_change_its_target() {
        let generator = Generator::<Folder>::builder().profile(Profile::Hostile).build().unwrap();
        let (room, mut outside, mut faulty) = (Output::new(SLOW_ROOM), 0, 0);
        for folder in (0..3000).map(|seed| generator.generate(seed)) {
            let (mut contents, mut tree) = (Contents::new(SLOW_ROOM), Tree::default());
            folder.encode(&mut contents, false);
            let members: Vec<_> =
                folder.entries.iter().map(|it| it.resolve(&mut tree, &room)).collect();
            if let Some(link) = members.iter().find(|member| escapes(&member.data)) {
                assert!(memchr::memmem::find(&contents.body, &link.data).is_some());
                assert!(matches!(&contents.folders[0].coders[..], [only] if only.method == COPY));
                outside += 1;
            } else if folder.fault.is_some() {
                let is_link = |file: &FileRecord| {
                    let [.., attributes] = file.numbers;
                    file.has_stream && attributes.is_some_and(|it| it >> 28 == 0o12)
                };
                assert!(!contents.files.iter().any(is_link));
                faulty += 1;
            }
        }
        assert!(outside >= 10 && faulty >= 100, "{outside}, {faulty}");
    }
}
