//! Writes an [`Entry`], in its two places.

use super::method::Compressed;
use super::records::{Central, DESCRIPTOR, HAS_DESCRIPTOR, Header, IS_UTF8};
use super::{
    Comment, Descriptor, Entry, Host, ListingFault, Misstated, Misstatement, Place, Zip64Field,
};
use crate::Output;
use crate::archive::node::{Content, Kind, Member, Time};
use crate::archive::path::{Tree, escapes, harmless};
use crate::parts::Put;

/// An entry with its data compressed and encrypted.
pub(super) struct Packed<'a> {
    pub entry: &'a Entry,
    pub name: Vec<u8>,
    pub comment: Vec<u8>,
    body: Compressed,
    flags: u16,
    dos_time: u32,
    misstatement: Option<&'a Misstatement>,
}

impl Entry {
    pub(super) fn pack(&self, tree: &mut Tree, out: &Output) -> Packed<'_> {
        let mut member = self.node.resolve(tree, out);
        let mut name = member.take_marked_path();
        name.truncate(u16::MAX.into());
        if let Host::Dos { backslashes: true, .. } = self.host {
            name.iter_mut().filter(|byte| **byte == b'/').for_each(|byte| *byte = b'\\');
        }
        let links_outside = self.links_outside(&member);
        let mut body = if links_outside {
            Compressed::stored(member.data)
        } else {
            self.method.compress(member.data, &self.node.kind, out)
        };
        let dos_time = dos_time(self.node.modified);
        if let Some(cipher) = &self.cipher {
            // Before the checksum is known, the time stands in for it (§6.1.6).
            let check = if self.descriptor.is_some() { dos_time << 16 } else { body.crc };
            cipher.encrypt(&mut body, (check >> 24) as u8);
        }
        let comment = self.comment.as_ref().map(Comment::bytes).unwrap_or_default();
        let misstatement = self.misstatement.as_ref().filter(|_| !links_outside);
        let flags = body.flags | self.flags(&name);
        Packed { entry: self, name, comment, body, flags, dos_time, misstatement }
    }

    /// Those that do not depend on the method (§4.4.4).
    fn flags(&self, name: &[u8]) -> u16 {
        let is_utf8 = !name.is_ascii() && str::from_utf8(name).is_ok();
        (u16::from(self.descriptor.is_some()) * HAS_DESCRIPTOR) | (u16::from(is_utf8) * IS_UTF8)
    }

    /// The target of such a link is its data, which no lie may cut short.
    fn links_outside(&self, member: &Member<'_>) -> bool {
        !matches!(self.node.kind, Kind::File(_)) && escapes(&member.data)
    }
}

/// A date near `time`, by a calendar of 28-day months (§4.4.6).
fn dos_time(time: Time) -> u32 {
    let mut rest = time.seconds(32).saturating_sub(315_532_800) as u32 / 2;
    let mut packed = 0;
    for (shift, count, first) in [(0, 30, 0), (5, 60, 0), (11, 24, 0), (16, 28, 1), (21, 12, 1)] {
        packed |= (rest % count + first) << shift;
        rest /= count;
    }
    packed | rest.min(127) << 25
}

impl Packed<'_> {
    pub fn has_wide_offset(&self) -> bool {
        self.entry.zip64.as_ref().is_some_and(|field| field.has_offset)
    }

    /// `extra` is a buffer for the extra fields, here and below.
    pub fn write_local(&self, out: &mut Output, extra: &mut Output) {
        self.fill_extra(extra, Place::Local, 0);
        self.header(Place::Local, extra).write_local(out);
        out.put(&self.body.bytes);
        self.entry.descriptor.iter().for_each(|descriptor| self.write_descriptor(descriptor, out));
    }

    pub fn write_central(&self, out: &mut Output, offset: u64, extra: &mut Output) {
        let Entry { host, node, listing_fault, zip64, .. } = self.entry;
        let (made_by, attributes) = host.describe(node.mode());
        self.fill_extra(extra, Place::Central, offset);
        let mut record = Central {
            made_by,
            header: self.header(Place::Central, extra),
            comment_len: self.comment.len() as u16,
            disk: 0,
            is_text: matches!(node.kind, Kind::File(Content::Lines { .. })),
            attributes,
            offset: if self.has_wide_offset() { u32::MAX } else { offset as u32 },
            comment: &self.comment,
        };
        match listing_fault {
            Some(ListingFault::CommentLen(len)) => {
                record.comment_len = len.claim().u16(self.comment.len())
            }
            Some(ListingFault::Disk(disk)) => record.disk = disk.claim().u16(0),
            _ if zip64.as_ref().is_some_and(|field| field.has_disk) => record.disk = u16::MAX,
            _ => {}
        }
        record.write(out);
    }

    fn misstated(&self, place: Place) -> Option<&Misstated> {
        let misstatement = self.misstatement.filter(|it| [place, Place::Both].contains(&it.place));
        misstatement.map(|it| &it.field)
    }

    /// The checksum, the packed size and the unpacked size.
    fn sums(&self, place: Place) -> [u64; 3] {
        let bits = if self.entry.zip64.is_some() { 64 } else { 32 };
        let (packed, unpacked) = (self.body.bytes.len() as u64, self.body.unpacked_len as u64);
        let crc = self.body.crc.into();
        match self.misstated(place) {
            Some(Misstated::Crc(wrong)) => [wrong.claim().of(crc, 32), packed, unpacked],
            Some(Misstated::Packed(wrong)) => [crc, wrong.claim().of(packed, bits), unpacked],
            Some(Misstated::Unpacked(wrong)) => [crc, packed, wrong.claim().of(unpacked, bits)],
            Some(Misstated::VastUnpacked(vast)) => [crc, packed, vast.value(bits)],
            _ => [crc, packed, unpacked],
        }
    }

    /// The same, or zeros where they are left to a descriptor.
    fn header_sums(&self, place: Place) -> [u64; 3] {
        let deferred = place == Place::Local && self.entry.descriptor.is_some();
        if deferred { [0; 3] } else { self.sums(place) }
    }

    fn fill_extra(&self, out: &mut Output, place: Place, offset: u64) {
        out.clear();
        if let Some(field) = &self.entry.zip64 {
            let [_, packed, unpacked] = self.header_sums(place);
            field.encode(out, place, [unpacked, packed, offset]);
        }
        out.put(&self.body.extra);
        self.entry.extras.iter().for_each(|extra| extra.encode(out, self, place));
        out.truncate(u16::MAX.into());
    }

    fn header<'a>(&'a self, place: Place, extra: &'a [u8]) -> Header<'a> {
        let (entry, [crc, packed, unpacked]) = (self.entry, self.header_sums(place));
        let narrow = |size| if entry.zip64.is_some() { u32::MAX } else { size as u32 };
        let version = if entry.zip64.is_some() { 45 } else { 10 }.max(self.body.version_needed);
        let mut header = Header {
            version_needed: version.into(),
            flags: self.flags,
            method: self.body.method,
            dos_time: self.dos_time,
            crc: crc as u32,
            packed: narrow(packed),
            unpacked: narrow(unpacked),
            name_len: self.name.len() as u16,
            extra_len: extra.len() as u16,
            name: &self.name,
            extra,
        };
        match self.misstated(place) {
            Some(Misstated::VersionNeeded(version)) => header.version_needed = (*version).into(),
            Some(Misstated::FlippedFlag(bit)) => header.flags ^= 1 << bit,
            Some(Misstated::Method(method)) => header.method = *method,
            Some(Misstated::DosTime(time)) => header.dos_time = time.value(32) as u32,
            Some(Misstated::Name(name)) => {
                (header.name, header.name_len) = (name.as_bytes(), name.len() as u16)
            }
            Some(Misstated::NameLen(len)) => {
                header.name_len = harmless(len.claim(), &self.name).u16(self.name.len())
            }
            Some(Misstated::ExtraLen(len)) => header.extra_len = len.claim().u16(extra.len()),
            // The others are in the sums.
            _ => {}
        }
        header
    }

    fn write_descriptor(&self, descriptor: &Descriptor, out: &mut Output) {
        let [crc, packed, unpacked] = self.sums(Place::Local);
        let width = if self.entry.zip64.is_some() != descriptor.wrong_width { 8 } else { 4 };
        descriptor.present.write(out, |out| {
            out.put(if descriptor.signed { DESCRIPTOR } else { &[] });
            out.le32(descriptor.crc.of(crc as u32));
            out.put(&descriptor.packed.of(packed, 8 * width as u32).to_le_bytes()[..width]);
            out.put(&unpacked.to_le_bytes()[..width]);
        });
    }
}

impl Zip64Field {
    fn encode(&self, out: &mut Output, place: Place, [unpacked, packed, offset]: [u64; 3]) {
        self.present.write(out, |out| {
            super::extra::field(out, 0x0001, self.size, |out| {
                out.le64(unpacked);
                out.le64(packed);
                if place == Place::Central && self.has_offset {
                    out.le64(offset);
                }
                if place == Place::Central && self.has_disk {
                    out.le32(0);
                }
            });
        });
    }
}

impl Host {
    /// "Version made by" and the external attributes (§4.4.15).
    fn describe(&self, mode: u32) -> (u16, u32) {
        const DIRECTORY: u32 = 0x10;
        let dos = (u32::from(mode >> 12 == 0o04) * DIRECTORY) | u32::from(mode & 0o200 == 0);
        let (system, version, attributes) = match *self {
            Self::Unix => (3, 30, mode << 16 | dos),
            Self::Dos { attributes, .. } => (0, 20, u32::from(attributes) & !DIRECTORY | dos),
            Self::Other { system, version, has_mode } => {
                (system, version, if has_mode { mode << 16 | dos } else { dos })
            }
            Self::Vms => (2, 42, mode << 16),
            Self::Unknown(system, attributes) => (system, 20, attributes.value(32) as u32),
        };
        (u16::from_be_bytes([system, version]), attributes)
    }
}
