//! Extra fields: PKWARE's (§4.5) and those of others (§4.6).

use quickfuzz_generate::Generate;

use super::Place;
use super::entry::Packed;
use crate::Output;
use crate::archive::node::Time;
use crate::archive::path::Name;
use crate::parts::{Blob, Checksum, Claim, Deflate, Ending, Number, Part, Put, Times, Unicode};

/// Fields that some reader looks into.
const KNOWN: &[u16] = &[
    0x0001, 0x0007, 0x0009, 0x000a, 0x000c, 0x000d, 0x0017, 0x07c8, 0x2605, 0x2705, 0x334d, 0x4154,
    0x4341, 0x4453, 0x4704, 0x470f, 0x4b46, 0x4c41, 0x4d49, 0x4d63, 0x5455, 0x5855, 0x6375, 0x6542,
    0x6854, 0x6c78, 0x7075, 0x7441, 0x756e, 0x7855, 0x7875, 0x9901, 0xfb4a,
];

#[derive(Generate)]
pub(super) struct Extra {
    field: Field,
    /// Where the field's data stops. Its size says so truly.
    ending: Ending,
    size: Claim,
}

#[derive(Generate)]
enum Field {
    /// Info-ZIP's times; the central one has only the first.
    #[generate(weight = 3)]
    Timestamps {
        accessed: Option<Time>,
        created: Option<Time>,
    },
    /// Info-ZIP's three generations of owners.
    Unix1(Time),
    Unix2,
    #[generate(weight = 2)]
    Unix3 {
        version: Number<1, 1>,
        #[generate(with = |source| *source.pick(&[4, 2, 8, 1]))]
        width: u8,
        stated_width: Claim,
    },
    /// §4.5.7.
    PkwareUnix(Time),
    AsiUnix(Checksum),
    /// §4.5.5.
    Ntfs(Time, Claim),
    /// §4.5.6.
    OpenVms(Checksum, Blob),
    /// §4.6.9. After one, Debian's unzip takes data descriptors for ZIP64's, and sees an overlap.
    #[generate(exotic, weight = 6)]
    UnicodePath {
        version: Number<1, 1>,
        crc: Checksum,
        name: Option<Name>,
    },
    /// §4.6.8.
    UnicodeComment(Checksum, Unicode),
    #[generate(weight = 3)]
    Attributes(Attributes),
    Acorn(#[generate(range = 0..=0xfff)] u32),
    /// libarchive's copy of the central directory's fields, for readers that cannot seek.
    StreamedListing(#[generate(range = 0..16)] u8),
    JarMarker,
    Alignment(#[generate(range = 0..=16)] u8),
    Unknown(#[generate(range = 0xe000..=0xefff)] u16, Blob),
    #[generate(lie, weight = 3)]
    Garbled(#[generate(with = |source| *source.pick(KNOWN))] u16, Blob),
    #[generate(extreme)]
    ManyEmpty(Times),
}

/// A system's own attributes, which are packed like a small entry.
#[derive(Generate)]
struct Attributes {
    system: System,
    data: Blob,
    deflate: Option<Deflate>,
    unpacked: Claim,
    crc: Checksum,
}

#[derive(Generate)]
enum System {
    Os2,
    Os2Acl,
    WindowsNt,
    Macintosh,
    BeOs,
    AtheOs,
}

pub(super) fn field(out: &mut Output, id: u16, size: Claim, data: impl FnOnce(&mut Output)) {
    out.le32(id.into());
    let start = out.len();
    data(out);
    let size = size.u16(out.len() - start);
    out[start - 2..start].copy_from_slice(&size.to_le_bytes());
}

impl Extra {
    pub fn encode(&self, out: &mut Output, entry: &Packed<'_>, place: Place) {
        if let Field::ManyEmpty(times) = self.field {
            // Enough to overfill the extra fields.
            let fields = Output::new(out.room().min(75_000)).nested(|out| {
                Part::Many(times).write(out, |out| field(out, 0xcafe, self.size, |_| {}))
            });
            return out.put(fields);
        }
        field(out, self.field.id(), self.size, |out| {
            self.ending.write(out, |out| self.field.encode(out, entry, place));
        });
    }
}

impl Field {
    fn id(&self) -> u16 {
        match self {
            Self::Timestamps { .. } => 0x5455,
            Self::Unix1(_) => 0x5855,
            Self::Unix2 => 0x7855,
            Self::Unix3 { .. } => 0x7875,
            Self::PkwareUnix(_) => 0x000d,
            Self::AsiUnix(_) => 0x756e,
            Self::Ntfs(..) => 0x000a,
            Self::OpenVms(..) => 0x000c,
            Self::UnicodePath { .. } => 0x7075,
            Self::UnicodeComment(..) => 0x6375,
            Self::Attributes(attributes) => attributes.system.layout().0,
            Self::Acorn(_) => 0x4341,
            Self::StreamedListing(_) => 0x6c78,
            Self::JarMarker | Self::ManyEmpty(_) => 0xcafe,
            Self::Alignment(_) => 0xd935,
            Self::Unknown(id, _) | Self::Garbled(id, _) => *id,
        }
    }

    fn encode(&self, out: &mut Output, entry: &Packed<'_>, place: Place) {
        let (node, is_local) = (&entry.entry.node, place == Place::Local);
        let unix = |time: &Time| (time.seconds(32) as u32).to_le_bytes();
        let owners = (u32::from(node.owner.id(16) as u16) * 0x1_0001).to_le_bytes();
        let local_owners = if is_local { &owners[..] } else { &[] };
        match self {
            Self::Timestamps { accessed, created } => {
                out.push(1 | u8::from(accessed.is_some()) << 1 | u8::from(created.is_some()) << 2);
                out.put(unix(&node.modified));
                accessed
                    .iter()
                    .chain(created)
                    .filter(|_| is_local)
                    .for_each(|it| out.put(unix(it)));
            }
            Self::Unix1(time) => {
                out.put([unix(time), unix(&node.modified)].as_flattened());
                out.put(local_owners);
            }
            Self::Unix2 => out.put(local_owners),
            Self::Unix3 { version, width, stated_width } => {
                let id = &node.owner.id(8 * u32::from(*width)).to_le_bytes()[..(*width).into()];
                out.put([version.u8(), *width]);
                out.put(id);
                out.push(stated_width.u8(id.len()));
                out.put(id);
            }
            Self::PkwareUnix(time) => {
                out.put([unix(time), unix(&node.modified), owners].as_flattened());
            }
            Self::AsiUnix(crc) => {
                summed(out, *crc, &[&node.mode().to_le_bytes()[..2], &[0; 4], &owners].concat());
            }
            Self::Ntfs(time, size) => {
                let ticks = time.windows_ticks();
                out.le32(0);
                field(out, 1, *size, |out| (0..3).for_each(|_| out.le64(ticks)));
            }
            Self::OpenVms(crc, data) => {
                summed(
                    out,
                    *crc,
                    &out.nested(|out| field(out, 4, Claim::True, |out| out.put(data.bytes()))),
                );
            }
            Self::UnicodePath { version, crc, name } => {
                out.push(version.u8());
                out.le32(crc.of(crc32fast::hash(&entry.name)));
                let name = name.as_ref().map_or_else(|| entry.name.clone(), Name::bytes);
                out.put(String::from_utf8_lossy(&name).as_bytes());
            }
            Self::UnicodeComment(crc, text) => {
                out.push(1);
                out.le32(crc.of(crc32fast::hash(&entry.comment)));
                out.put(text);
            }
            Self::Attributes(attributes) => attributes.encode(out, is_local),
            Self::Acorn(file_type) => {
                out.put("ARC0");
                [0xfff0_0000 | file_type << 8, 0, 0x33, 0].into_iter().for_each(|it| out.le32(it));
            }
            Self::StreamedListing(present) => {
                let mode = (node.mode() << 16).to_le_bytes();
                let fields: [&[u8]; 4] = [&[30, 3], &[0, 0], &mode, b"\x01\0c"];
                out.push(*present);
                (0..4).filter(|bit| present >> bit & 1 == 1).for_each(|bit| out.put(fields[bit]));
            }
            Self::JarMarker | Self::ManyEmpty(_) => {}
            Self::Alignment(padding) => {
                out.le16(4);
                out.put(vec![0; (*padding).into()]);
            }
            Self::Unknown(_, data) | Self::Garbled(_, data) => out.put(data.bytes()),
        }
    }
}

fn summed(out: &mut Output, crc: Checksum, data: &[u8]) {
    out.le32(crc.of(crc32fast::hash(data)));
    out.put(data);
}

impl System {
    /// The field's ID, and what it has between the size and the method.
    fn layout(&self) -> (u16, &'static [u8]) {
        match self {
            Self::Os2 => (0x0009, b""),
            Self::Os2Acl => (0x4c41, b""),
            Self::WindowsNt => (0x4453, b"\0"),
            Self::Macintosh => (0x334d, b"\x01\0TEXTttxt"),
            Self::BeOs => (0x6542, b"\0"),
            Self::AtheOs => (0x7441, b"\0"),
        }
    }
}

impl Attributes {
    fn encode(&self, out: &mut Output, is_local: bool) {
        let len = self.data.len + 1;
        out.le32(self.unpacked.u32(len));
        out.put(self.system.layout().1);
        if is_local {
            let data = self.data.fill.bytes(len);
            out.le16(if self.deflate.is_some() { 8 } else { 0 });
            out.le32(self.crc.of(crc32fast::hash(&data)));
            match self.deflate {
                Some(deflate) => deflate.raw(out, &data),
                None => out.put(data),
            }
        }
    }
}
