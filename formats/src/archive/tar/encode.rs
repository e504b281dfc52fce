//! Writes a [`Tar`].

use super::header::{
    BLOCK, GID, GNU_MAGIC, GNU_OFFSET, GNU_TIMES, GROUP, Header, LINK, MAGIC, MAJOR, MINOR, MODE,
    MODIFIED, NAME, POSIX_MAGIC, PREFIX, SIZE, STAR_MAGIC, STAR_PREFIX, STAR_TIMES, UID, USER,
    put_blocks,
};
use super::pax::{Extended, put_record};
use super::{Dialect, End, Entry, FileFlag, Gnu, Item, Listing, LongNames, Pax, Tar, Tarball};
use crate::archive::node::{Kind, Time};
use crate::archive::path::{Tree, harmless};
use crate::parts::{Claim, Part};
use crate::{Encode, Output};

const RECORD: usize = 20 * BLOCK;

/// A member whose dialect has yet to have its say.
struct Draft {
    header: Header,
    flag: u8,
    is_file: bool,
    path: Vec<u8>,
    link: Vec<u8>,
    /// Blocks after the header that its size does not count.
    extensions: Vec<u8>,
    data: Vec<u8>,
}

impl Encode for Tar {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let (start, mut tree) = (out.len(), Tree::default());
            let mut items: Vec<_> =
                self.items.iter().map(|it| out.nested(|out| it.encode(out, &mut tree))).collect();
            self.order.apply(&mut items);
            items.iter().for_each(|item| out.put(item));
            let len = out.len() - start;
            let padded = match self.end {
                End::TwoBlocks => len + 2 * BLOCK,
                End::WholeRecord => (len + 2 * BLOCK).next_multiple_of(RECORD),
                End::OneBlock => len + BLOCK,
                End::Missing => len,
            };
            out.resize(start + padded, 0);
        });
    }
}

impl Tarball {
    pub fn bytes(&self, out: &Output) -> Vec<u8> {
        out.nested(|out| {
            for (name, content) in &self.0 {
                let data = content.to_compress(out);
                Header::auxiliary(name, POSIX_MAGIC).write_with(out, b'0', Claim::True, &data);
            }
            out.put([0; 2 * BLOCK]);
        })
    }
}

impl Item {
    fn encode(&self, out: &mut Output, tree: &mut Tree) {
        let gnu = |name| Header::auxiliary(name, GNU_MAGIC);
        match self {
            Self::Entry(entry) => entry.encode(out, tree),
            Self::Global(extended) => extended.write(out, b'g', Vec::new()),
            Self::VolumeLabel(label) => gnu(label).write_with(out, b'V', Claim::True, &[]),
            Self::Continued { name, offset, data } => {
                let mut header = gnu(name);
                header.number(GNU_OFFSET, (*offset).into());
                header.write_with(out, b'M', Claim::True, &data.bytes());
            }
            Self::ZeroBlock => out.put([0; BLOCK]),
            Self::Garbage(bytes) => put_blocks(out, &bytes.bytes()),
            Self::Orphan(flag, data) => {
                // As a long name, the data is a path: a letter first keeps it in the folder.
                let data = data.bytes().into_iter().filter(|&byte| byte != b'.');
                let data: Vec<_> = [b'o'].into_iter().chain(data).collect();
                gnu("orphan").write_with(out, *flag as u8, Claim::True, &data);
            }
            Self::VastOrphan(flag, size) => {
                let mut header = gnu("orphan");
                header.number(SIZE, size.value(64));
                header.write(out, *flag as u8);
            }
            Self::Repeated(entry, times) => {
                Part::Many(*times).write(out, |out| entry.encode(out, tree));
            }
            Self::Chain(flag, times) => Part::Many(*times)
                .write(out, |out| gnu("chain").write_with(out, *flag as u8, Claim::True, &[])),
        }
    }
}

impl Entry {
    fn encode(&self, out: &mut Output, tree: &mut Tree) {
        if let Some(acl) = &self.solaris_acl {
            let header = Header::auxiliary("acl", POSIX_MAGIC);
            header.write_with(out, b'A', Claim::True, acl.solaris().as_bytes());
        }
        let mut draft = self.draft(tree, out);
        self.dialect.adapt(&mut draft, out);
        draft.header.number(SIZE, self.size.of(draft.data.len(), 64));
        let flag = match self.file_flag {
            // Readers would take the data of these for a path, which could be a real one.
            FileFlag::Other('L' | 'K' | 'N') if !draft.data.is_empty() => b'Z',
            FileFlag::Other(flag) => flag as u8,
            FileFlag::Nul if draft.flag == b'0' => 0,
            FileFlag::Contiguous if draft.flag == b'0' => b'7',
            _ => draft.flag,
        };
        draft.header.write(out, flag);
        out.put(draft.extensions);
        if self.unpadded { out.put(draft.data) } else { put_blocks(out, &draft.data) }
    }

    fn draft(&self, tree: &mut Tree, out: &Output) -> Draft {
        let (node, mut member) = (&self.node, self.node.resolve(tree, out));
        let (path, is_file) = (member.take_marked_path(), matches!(node.kind, Kind::File(_)));
        let (data, link) = if is_file { (member.data, vec![]) } else { (vec![], member.data) };
        let mut header = Header::new(self.style);
        header.text(LINK, &link);
        header.number(MODE, (node.mode() & 0o7777).into());
        [UID, GID].into_iter().for_each(|field| header.number(field, node.owner.id(56)));
        header.number(MODIFIED, node.modified.seconds(64));
        if !matches!(self.dialect, Dialect::V7) {
            let name = self.owner_name.as_deref().unwrap_or_default();
            [USER, GROUP].into_iter().for_each(|field| header.text(field, name.as_bytes()));
            let [major, minor] = node.device(56);
            header.number(MAJOR, major);
            header.number(MINOR, minor);
        }
        let flag = match node.kind {
            Kind::File(_) => b'0',
            Kind::HardLink(_) => b'1',
            Kind::Symlink(_) => b'2',
            Kind::CharacterDevice(_) => b'3',
            Kind::BlockDevice(_) => b'4',
            Kind::Directory => b'5',
            Kind::Fifo => b'6',
        };
        Draft { header, flag, is_file, path, link, extensions: Vec::new(), data }
    }
}

impl Dialect {
    /// Completes the header, and appends the members that go before it.
    fn adapt(&self, draft: &mut Draft, out: &mut Output) {
        let header = &mut draft.header;
        match self {
            Self::V7 => {
                header.text(NAME, &draft.path);
                // Only the slash tells a folder from a file.
                if draft.flag == b'5' {
                    draft.flag = 0;
                }
            }
            Self::Ustar | Self::Pax(_) => {
                header.text(MAGIC, POSIX_MAGIC);
                header.split_path(PREFIX, &draft.path);
                if let Self::Pax(pax) = self {
                    pax.adapt(draft, out);
                }
            }
            Self::Star(times) => {
                header.text(MAGIC, POSIX_MAGIC);
                header.text(STAR_MAGIC, b"tar");
                header.split_path(STAR_PREFIX, &draft.path);
                for (field, time) in STAR_TIMES.into_iter().zip(times) {
                    header.text(field, format!("{:011o} ", time.seconds(33)).as_bytes());
                }
            }
            Self::Gnu(gnu) => gnu.adapt(draft, out),
        }
    }
}

impl Gnu {
    fn adapt(&self, draft: &mut Draft, out: &mut Output) {
        draft.header.text(MAGIC, GNU_MAGIC);
        draft.header.text(NAME, &draft.path);
        for (field, time) in GNU_TIMES.into_iter().zip(self.times.into_iter().flatten()) {
            draft.header.number(field, Time::seconds(time, 64));
        }
        self.long_names.write(out, b'K', &draft.link);
        self.long_names.write(out, b'L', &draft.path);
        if let Some(sparse) = self.sparse.as_ref().filter(|_| draft.is_file) {
            let map = sparse.map(out);
            draft.extensions = map.fill_header(&mut draft.header);
            (draft.flag, draft.data) = (b'S', map.data);
        }
        if let Some(listing) = self.listing.as_ref().filter(|_| draft.flag == b'5') {
            (draft.flag, draft.data) = (b'D', out.nested(|out| listing.encode(out)));
        }
    }
}

impl LongNames {
    fn write(&self, out: &mut Output, flag: u8, name: &[u8]) {
        if name.len() > NAME.len() || (self.even_if_short && !name.is_empty()) {
            let data = [name, &out.nested(|out| self.terminator.write(out, |out| out.push(0)))];
            let header = Header::auxiliary("././@LongLink", GNU_MAGIC);
            let size = harmless(self.size, name);
            self.present.write(out, |out| header.write_with(out, flag, size, &data.concat()));
        }
    }
}

impl Listing {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            for (name, state) in self.names.iter().zip(['Y', 'N', 'D']) {
                write!(out, "{state}{name}\0");
            }
            out.push(0);
        });
    }
}

impl Pax {
    fn adapt(&self, draft: &mut Draft, out: &mut Output) {
        let mut records = Output::new(out.room());
        for (key, value) in [("path", &draft.path), ("linkpath", &draft.link)] {
            if value.len() > NAME.len() || !value.is_ascii() || self.restates && !value.is_empty() {
                put_record(&mut records, key, value, Claim::True);
            }
        }
        match self.sparse.as_ref().filter(|_| draft.is_file) {
            Some((version, sparse)) => {
                let map = sparse.map(out);
                map.put_records(&mut records, *version, &draft.path);
                draft.data = out.nested(|out| map.put_data(out, *version));
            }
            None if self.restates || !matches!(self.size, Claim::True) => {
                let size = self.size.u64(draft.data.len()).to_string();
                put_record(&mut records, "size", size.as_bytes(), Claim::True);
            }
            None => {}
        }
        self.extended.write(out, if self.solaris { b'X' } else { b'x' }, records.into_bytes());
    }
}

impl Extended {
    /// Appends a member that holds `records`, and then its own.
    fn write(&self, out: &mut Output, flag: u8, mut records: Vec<u8>) {
        records.extend(out.nested(|out| self.put_records(out)));
        let header = Header::auxiliary("PaxHeaders/member", POSIX_MAGIC);
        let size = harmless(self.size, &records);
        self.present.write(out, |out| header.write_with(out, flag, size, &records));
    }
}
