//! Writes a [`Cpio`].

use std::collections::HashMap;

use super::{Cpio, Dialect, Entry, Inode, NonDigit, Trailer};
use crate::archive::amount::Amount;
use crate::archive::node::{Kind, Member};
use crate::archive::path::{Tree, escapes};
use crate::parts::Part;
use crate::{Encode, Output};

const TRAILER: &[u8] = b"TRAILER!!!\0";

#[derive(Default)]
struct Header {
    inode: u64,
    mode: u64,
    owner: u64,
    links: u64,
    device: [u64; 2],
    modified: u64,
    name_size: u64,
    file_size: u64,
    sum: u64,
}

/// Where a member stands among the hard links to its file.
#[derive(Clone, Copy)]
struct Links {
    /// The position of the member that has the file's contents in the model.
    file: usize,
    count: usize,
    is_last: bool,
}

impl Encode for Cpio {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            let (start, mut tree) = (out.len(), Tree::default());
            let members: Vec<_> =
                self.entries.iter().map(|entry| entry.node.resolve(&mut tree, out)).collect();
            let encode = |((entry, member), links): ((&Entry, _), Links)| {
                out.nested(|out| {
                    entry.encode(out, self.dialect, [member, &members[links.file]], links)
                })
            };
            let mut entries: Vec<_> =
                self.entries.iter().zip(&members).zip(links(&members)).map(encode).collect();
            self.order.apply(&mut entries);
            entries.iter().for_each(|entry| out.put(entry));
            self.trailer.encode(out, self.dialect);
            if self.padded {
                align(out, start, 512);
            }
            if self.concatenated {
                out.extend_from_within(start..);
            }
        });
    }
}

/// A hard link to anything but an earlier file is an empty file of its own.
fn links(members: &[Member<'_>]) -> Vec<Links> {
    let (mut files, mut counts) = (HashMap::new(), vec![0; members.len()]);
    let mut ranks = Vec::new();
    for (position, member) in members.iter().enumerate() {
        let file = match member.node.kind {
            Kind::HardLink(_) => files.get(&member.data).copied().unwrap_or(position),
            _ => position,
        };
        if let Kind::File(_) = members[file].node.kind {
            files.insert(&member.path, file);
        }
        counts[file] += 1;
        ranks.push((file, counts[file]));
    }
    let links = |(file, rank)| Links { file, count: counts[file], is_last: rank == counts[file] };
    ranks.into_iter().map(links).collect()
}

fn align(out: &mut Output, start: usize, unit: usize) {
    let len = (out.len() - start).next_multiple_of(unit);
    out.resize(start + len, 0);
}

impl Entry {
    fn encode(&self, out: &mut Output, dialect: Dialect, members: [&Member<'_>; 2], links: Links) {
        let [member, file] = members;
        // A lie about a size could cut a path that leaves the folder down to a real one.
        let may_lie = !escapes(&member.path) && !escapes(&member.data);
        let dialect = self.own_dialect.filter(|_| may_lie).unwrap_or(dialect);
        let data = match file.node.kind {
            Kind::HardLink(_) => &[],
            _ if dialect.alignment() == 4 && !links.is_last => &[],
            _ => &file.data[..],
        };
        let terminator = out.nested(|out| self.terminator.write(out, |out| out.push(0)));
        let name = [&member.path[..], &terminator].concat();
        let mut header = self.header(dialect, data, links);
        let [name_size, file_size] =
            if may_lie { [self.name_size, self.file_size] } else { [Amount::True; 2] };
        header.name_size = name_size.of(name.len(), dialect.bits()[0]);
        header.file_size = file_size.of(data.len(), dialect.bits()[1]);

        self.garbage_before.iter().for_each(|garbage| out.put(garbage.bytes()));
        self.repeated.map_or(Part::Once, Part::Many).write(out, |out| {
            let start = out.len();
            dialect.write_header(out, &header);
            if let Some((position, NonDigit(byte))) = self.garbled.filter(|_| may_lie) {
                let at = start + usize::from(position) % (out.len() - start);
                out[at] = byte;
            }
            for part in [&name[..], data] {
                out.put(part);
                align(out, start, if self.unaligned && may_lie { 1 } else { dialect.alignment() });
            }
        });
    }

    fn header(&self, dialect: Dialect, data: &[u8], links: Links) -> Header {
        let (node, [bits, wide_bits]) = (&self.node, dialect.bits());
        let (inode, count) = match self.inode {
            Inode::Proper => (links.file as u64 + 1, links.count),
            Inode::OfEarlier(back) => (links.file.saturating_sub(back.into()) as u64, 2),
            Inode::Boundary(boundary) => (boundary.value(bits), links.count),
        };
        let is_summed = dialect == Dialect::Crc && node.mode() >> 12 == 0o10;
        let sum = if is_summed { data.iter().map(|&byte| u32::from(byte)).sum() } else { 0 };
        Header {
            inode,
            mode: node.mode().into(),
            owner: node.owner.id(bits),
            links: self.links.of(count as u64, bits),
            device: node.device(8),
            modified: node.modified.seconds(wide_bits),
            sum: self.sum.of(sum).into(),
            ..Header::default()
        }
    }
}

impl Trailer {
    fn encode(&self, out: &mut Output, dialect: Dialect) {
        let name_size = self.name_size.of(TRAILER.len() as u64, dialect.bits()[0]);
        let file_size = self.file_size.of(0, dialect.bits()[1]);
        self.present.write(out, |out| {
            let start = out.len();
            dialect
                .write_header(out, &Header { links: 1, name_size, file_size, ..Header::default() });
            out.put(TRAILER);
            align(out, start, dialect.alignment());
        });
    }
}

impl Dialect {
    /// The width of most fields, and that of the time and the file's size.
    fn bits(self) -> [u32; 2] {
        match self {
            Self::Binary | Self::BinarySwapped => [16, 32],
            Self::Odc => [18, 33],
            Self::Newc { .. } | Self::Crc => [32, 32],
            Self::AfioLarge => [16, 64],
        }
    }

    fn alignment(self) -> usize {
        match self {
            Self::Odc | Self::AfioLarge => 1,
            Self::Binary | Self::BinarySwapped => 2,
            Self::Newc { .. } | Self::Crc => 4,
        }
    }

    fn write_header(self, out: &mut Output, header: &Header) {
        let &Header { inode, mode, owner, links, modified, name_size, file_size, sum, .. } = header;
        let [major, minor] = header.device;
        let device = major << 8 | minor;
        let first = [0o070_707, 1, inode, mode, owner, owner, links, device];
        match self {
            Self::Binary | Self::BinarySwapped => {
                let bytes = if self == Self::Binary { u16::to_le_bytes } else { u16::to_be_bytes };
                let rest = [modified >> 16, modified, name_size, file_size >> 16, file_size];
                first.into_iter().chain(rest).for_each(|word| out.put(bytes(word as u16)));
            }
            Self::Odc => {
                first.into_iter().for_each(|field| write!(out, "{:06o}", field % (1 << 18)));
                write!(out, "{modified:011o}{name_size:06o}{file_size:011o}");
            }
            Self::Newc { .. } | Self::Crc => {
                let start = out.len();
                out.put(if self == Self::Crc { "070702" } else { "070701" });
                let file = [inode, mode, owner, owner, links, modified, file_size];
                let rest = [0, 1, major, minor, name_size, sum];
                file.into_iter().chain(rest).for_each(|field| write!(out, "{field:08X}"));
                if self == (Self::Newc { lower_case: true }) {
                    out[start..].make_ascii_lowercase();
                }
            }
            Self::AfioLarge => {
                write!(
                    out,
                    "07072700000001{inode:016X}m{mode:06o}{owner:08X}{owner:08X}{links:08X}"
                );
                write!(
                    out,
                    "{device:08X}{modified:016X}n{name_size:04X}00000000s{file_size:016X}:"
                );
            }
        }
    }
}
