//! Writes the header and the tag table of an [`IccProfile`].

use std::ops::Range;

use super::types::{self, CREATED, D50};
use super::{
    Class, HeaderFault, IccProfile, Space, Table, TableKind, TagFault, TagFaultKind, Transform,
    Version, Xyz,
};
use crate::Output;
use crate::parts::{Claim, Fill, Put};

const HEADER_LEN: usize = 128;
const ENTRY_LEN: usize = 12;

const SRGB_PRIMARIES: [Xyz; 3] =
    [Xyz([0x6fa2, 0x38f5, 0x0390]), Xyz([0x6299, 0xb785, 0x18da]), Xyz([0x24a0, 0x0f84, 0xb6cf])];

/// The identifier, length and rendering intent of four published sRGB profiles.
const PUBLISHED_SRGB: [(u128, usize, u32); 4] = [
    (0x29f83dde_aff255ae_7842fae4_ca83390d, 3048, 0),
    (0xc95bd637_e95d8a3b_0df38f99_c1320389, 3052, 1),
    (0, 3024, 1),
    (0, 3144, 0),
];

const SMALLEST_TABLE: Table = Table {
    kind: TableKind::Lut16 { curve_points: Claim::True },
    grid: 2,
    grid_points: Claim::True,
    channels: [Claim::True; 2],
    values: Fill::Ramp { start: 0, step: 3 },
};

/// The tags' data, and the signature and place in it of each.
struct Tags<'a> {
    data: Output,
    entries: Vec<(&'static str, Range<usize>)>,
    fault: Option<(usize, &'a TagFaultKind)>,
}

impl Tags<'_> {
    fn add(&mut self, signature: &'static str, encode: impl FnOnce(&mut Output)) {
        let (data, start) = (&mut self.data, self.entries.len());
        let fault = self.fault.filter(|fault| fault.0 == start).map(|fault| fault.1);
        let start = data.len();
        match fault {
            Some(TagFaultKind::Damaged(damage)) => damage.write(data, encode),
            Some(TagFaultKind::Type(name)) => {
                encode(data);
                data[start..start + 4].copy_from_slice(name.as_bytes());
            }
            _ => encode(data),
        }
        self.entries.push((signature, start..data.len()));
        types::align(data);
    }
}

impl Space {
    pub(super) fn channels(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Rgb | Self::Lab => 3,
            Self::Cmyk => 4,
        }
    }

    fn signature(self) -> &'static [u8; 4] {
        match self {
            Self::Grey => b"GRAY",
            Self::Rgb => b"RGB ",
            Self::Cmyk => b"CMYK",
            Self::Lab => b"Lab ",
        }
    }
}

impl IccProfile {
    /// Appends the profile of an image whose colours are in `space`.
    pub fn encode(&self, out: &mut Output, space: Space) {
        let mut tags = self.tags(out, space, None);
        if let Some(TagFault(position, kind)) = &self.tag_fault {
            tags = self.tags(out, space, Some((usize::from(*position) % tags.entries.len(), kind)));
        }
        self.order.apply(&mut tags.entries);
        if let Some(times) = self.aliases {
            // Half, since the host may write the profile in hexadecimal.
            let count = times.fitting(out, 2 * ENTRY_LEN + 1);
            tags.entries.extend(std::iter::repeat_n(tags.entries[0].clone(), count));
        }
        let data_start = HEADER_LEN + 4 + ENTRY_LEN * tags.entries.len();
        let len = match (&self.header_fault, data_start + tags.data.len()) {
            (Some(HeaderFault::Unpadded), len) => len + 1,
            (Some(HeaderFault::PosingAsSrgb(which)), len) => len.max(PUBLISHED_SRGB[*which].1),
            (_, len) => len,
        };
        self.ending.write(out, |out| {
            let start = out.len();
            out.put(self.header(space, len));
            out.be32(self.tag_count.u32(tags.entries.len()));
            for (position, (signature, place)) in tags.entries.iter().enumerate() {
                let (mut offset, mut size) =
                    ((data_start + place.start) as u32, place.len() as u32);
                match tags.fault.filter(|fault| fault.0 == position) {
                    Some((_, TagFaultKind::Offset(lie))) => offset = lie.value(32) as u32,
                    Some((_, TagFaultKind::Misaligned)) => offset -= 1,
                    Some((_, TagFaultKind::Size(lie))) => size = lie.value(32) as u32,
                    _ => {}
                }
                out.put(signature);
                out.be32(offset);
                out.be32(size);
            }
            out.put(&*tags.data);
            out.resize(start + len, 0);
        });
    }

    /// §7.2.
    fn header(&self, space: Space, len: usize) -> [u8; HEADER_LEN] {
        let mut header = [0; HEADER_LEN];
        let mut set = |at: usize, bytes: &[u8]| header[at..][..bytes.len()].copy_from_slice(bytes);
        set(0, &self.size.u32(len).to_be_bytes());
        set(8, &self.version.number());
        set(12, self.class.signature());
        set(16, space.signature());
        let is_lab = matches!(self.transform, Transform::Tables { to_lab: true, .. });
        set(20, if is_lab { b"Lab " } else { b"XYZ " });
        set(24, &CREATED);
        set(36, b"acsp");
        set(64, &self.intent.u32().to_be_bytes());
        set(68, D50.bytes().as_flattened());
        match &self.header_fault {
            Some(HeaderFault::Class(class)) => set(12, class),
            Some(HeaderFault::Space(space)) => set(16, space.signature()),
            Some(HeaderFault::ConnectionSpace(space)) => set(20, space.signature()),
            Some(HeaderFault::Signature(signature)) => set(36, signature),
            Some(HeaderFault::Illuminant(colour)) => set(68, colour.bytes().as_flattened()),
            Some(HeaderFault::PosingAsSrgb(which)) => {
                let (identifier, _, intent) = PUBLISHED_SRGB[*which];
                set(64, &intent.to_be_bytes());
                set(84, &identifier.to_be_bytes());
            }
            Some(HeaderFault::Unpadded) | None => {}
        }
        header
    }

    fn tags<'a>(
        &self,
        out: &Output,
        space: Space,
        fault: Option<(usize, &'a TagFaultKind)>,
    ) -> Tags<'a> {
        let mut tags = Tags { data: Output::new(out.room()), entries: Vec::new(), fault };
        tags.add("desc", |out| types::description(out, self.version, &self.description));
        tags.add("cprt", |out| match self.version {
            Version::Two => types::text(out, "None"),
            version => types::description(out, version, "None"),
        });
        tags.add("wtpt", |out| D50.encode(out));
        let channels = space.channels();
        match (&self.transform, space) {
            (Transform::Curves { curve, .. }, Space::Grey) => {
                tags.add("kTRC", |out| curve.encode(out));
            }
            (Transform::Curves { curve, primaries }, Space::Rgb) => {
                let names = [("rXYZ", "rTRC"), ("gXYZ", "gTRC"), ("bXYZ", "bTRC")];
                for (names, primary) in names.iter().zip(primaries.unwrap_or(SRGB_PRIMARIES)) {
                    tags.add(names.0, |out| primary.encode(out));
                    tags.add(names.1, |out| curve.encode(out));
                }
            }
            (Transform::Curves { .. }, _) => {
                tags.add("A2B0", |out| SMALLEST_TABLE.encode(out, channels, true));
            }
            (Transform::Tables { forward, backward, .. }, _) => {
                tags.add("A2B0", |out| forward.encode(out, channels, true));
                if let Some(table) = backward {
                    tags.add("B2A0", |out| table.encode(out, channels, false));
                }
            }
        }
        for tag in &self.others {
            if tags.entries.iter().all(|entry| entry.0 != tag.signature()) {
                tags.add(tag.signature(), |out| tag.encode(out, self.version, channels));
            }
        }
        tags
    }
}

impl Version {
    fn number(self) -> [u8; 2] {
        match self {
            Self::Two => [2, 0x40],
            Self::Four => [4, 0x40],
            Self::Five => [5, 0],
        }
    }
}

impl Class {
    fn signature(&self) -> &'static [u8; 4] {
        match self {
            Self::Input => b"scnr",
            Self::Display => b"mntr",
            Self::Output => b"prtr",
            Self::ColourSpace => b"spac",
            Self::DeviceLink => b"link",
            Self::Abstract => b"abst",
            Self::NamedColour => b"nmcl",
        }
    }
}
