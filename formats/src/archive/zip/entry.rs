//! Writes an [`Entry`], in its two places.

use super::method::Compressed;
use super::records::{Central, DESCRIPTOR, HAS_DESCRIPTOR, Header, IS_UTF8};
use super::{Comment, Descriptor, Entry, Host, Place, Stated, Zip64Field};
use crate::Output;
use crate::archive::node::{Content, Kind, Member, Time};
use crate::archive::path::{Tree, escapes, harmless};
use crate::parts::{Checksum, Claim, Put};

/// An entry with its data compressed and encrypted.
pub(super) struct Packed<'a> {
    pub entry: &'a Entry,
    pub member: Member<'a>,
    pub name: Vec<u8>,
    pub comment: Vec<u8>,
    body: Compressed,
}

static TRUTH: Stated = Stated {
    place: Place::Both,
    version_needed: None,
    flipped_flag: None,
    method: None,
    dos_time: None,
    crc: Checksum::True,
    packed: Claim::True,
    unpacked: Claim::True,
    name: None,
    name_len: Claim::True,
    extra_len: Claim::True,
};

impl Entry {
    pub(super) fn pack(&self, tree: &mut Tree, out: &Output) -> Packed<'_> {
        let member = self.node.resolve(tree, out);
        let mut name = member.marked_path();
        name.truncate(u16::MAX.into());
        if let Host::Dos { backslashes: true, .. } = self.host {
            name.iter_mut().filter(|byte| **byte == b'/').for_each(|byte| *byte = b'\\');
        }
        let mut body = if self.links_outside(&member) {
            Compressed::stored(&member.data)
        } else {
            self.method.compress(&member, out)
        };
        if let Some(cipher) = &self.cipher {
            // Before the checksum is known, the time stands in for it (§6.1.6).
            let time = dos_time(self.node.modified) << 16;
            let check = if self.descriptor.is_some() { time } else { body.crc };
            cipher.encrypt(&mut body, (check >> 24) as u8);
        }
        let comment = self.comment.as_ref().map(Comment::bytes).unwrap_or_default();
        Packed { entry: self, member, name, comment, body }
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

    pub fn write_local(&self, out: &mut Output) {
        self.header(Place::Local, 0, out).write_local(out);
        out.put(&self.body.bytes);
        self.entry.descriptor.iter().for_each(|descriptor| self.write_descriptor(descriptor, out));
    }

    pub fn write_central(&self, out: &mut Output, offset: u64) {
        let Entry { host, node, listing, zip64, .. } = self.entry;
        let (made_by, attributes) = host.describe(node.mode());
        let has_wide_disk = zip64.as_ref().is_some_and(|field| field.has_disk);
        let record = Central {
            made_by,
            header: self.header(Place::Central, offset, out),
            comment_len: listing.comment_len.u16(self.comment.len()),
            disk: if has_wide_disk { u16::MAX } else { listing.disk.u16() },
            is_text: matches!(node.kind, Kind::File(Content::Lines { .. })),
            attributes,
            offset: if self.has_wide_offset() { u32::MAX } else { offset as u32 },
            comment: self.comment.clone(),
        };
        record.write(out);
    }

    fn stated(&self, place: Place) -> &Stated {
        let stated = &self.entry.stated;
        let applies = stated.place == place || stated.place == Place::Both;
        if applies && !self.entry.links_outside(&self.member) { stated } else { &TRUTH }
    }

    /// The checksum, the packed size and the unpacked size.
    fn sums(&self, place: Place) -> [u64; 3] {
        let stated = self.stated(place);
        let bits = if self.entry.zip64.is_some() { 64 } else { 32 };
        [
            stated.crc.of(self.body.crc).into(),
            stated.packed.of(self.body.bytes.len() as u64, bits),
            stated.unpacked.of(self.body.unpacked_len as u64, bits),
        ]
    }

    fn header(&self, place: Place, offset: u64, out: &Output) -> Header {
        let (entry, stated) = (self.entry, self.stated(place));
        let deferred = place == Place::Local && entry.descriptor.is_some();
        let [crc, packed, unpacked] = if deferred { [0; 3] } else { self.sums(place) };
        let mut extra = out.nested(|out| {
            if let Some(field) = &entry.zip64 {
                field.encode(out, place, [unpacked, packed, offset]);
            }
            out.put(&self.body.extra);
            entry.extras.iter().for_each(|extra| extra.encode(out, self, place));
        });
        extra.truncate(u16::MAX.into());
        let name = stated.name.as_ref().map_or(&self.name[..], |name| name.as_bytes());
        let narrow = |size| if entry.zip64.is_some() { u32::MAX } else { size as u32 };
        let version = if entry.zip64.is_some() { 45 } else { 10 }.max(self.body.version_needed);
        Header {
            version_needed: stated.version_needed.unwrap_or(version).into(),
            flags: self.flags() ^ stated.flipped_flag.map_or(0, |bit| 1 << bit),
            method: stated.method.unwrap_or(self.body.method),
            dos_time: (stated.dos_time)
                .map_or(dos_time(entry.node.modified), |time| time.value(32) as u32),
            crc: crc as u32,
            packed: narrow(packed),
            unpacked: narrow(unpacked),
            name_len: harmless(stated.name_len, name).u16(name.len()),
            extra_len: stated.extra_len.u16(extra.len()),
            name: name.to_vec(),
            extra,
        }
    }

    /// §4.4.4.
    fn flags(&self) -> u16 {
        let is_utf8 = !self.name.is_ascii() && str::from_utf8(&self.name).is_ok();
        let has_descriptor = self.entry.descriptor.is_some();
        self.body.flags
            | (u16::from(has_descriptor) * HAS_DESCRIPTOR)
            | (u16::from(is_utf8) * IS_UTF8)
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
        let mut data = [unpacked, packed].map(u64::to_le_bytes).concat();
        if place == Place::Central && self.has_offset {
            data.le64(offset);
        }
        if place == Place::Central && self.has_disk {
            data.le32(0);
        }
        self.present.write(out, |out| super::extra::field(out, 0x0001, self.size, &data));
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
