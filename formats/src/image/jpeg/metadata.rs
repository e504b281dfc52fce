//! Application segments and comments.

use quickfuzz_generate::Generate;

use super::Thumbnail;
use super::segment::{Framing, MAX_BODY, Segments, marker};
use crate::image::icc::{IccProfile, Space};
use crate::image::ifd::{Directory, Header, Structure, Type, Writer};
use crate::parts::{Blob, Claim, Fill, Number, Order, Phrase, Put, Unicode, Word};
use crate::{Encode, Output};

/// JFIF 1.02.
#[derive(Generate)]
pub(super) struct Jfif {
    major: Number<1, 1>,
    #[generate(range = 0..=2)]
    minor: u8,
    unit: Number<0, 2>,
    #[generate(range = 1..=600)]
    density: [u16; 2],
    #[generate(chance = 0.15)]
    thumbnail: Option<Pixels>,
    #[generate(chance = 0.2)]
    extension: Option<(Extension, Framing)>,
}

#[derive(Generate)]
struct Pixels {
    #[generate(range = 1..=4)]
    size: [usize; 2],
    width: Claim,
    samples: Fill,
}

/// A thumbnail in a `JFXX` segment.
#[derive(Generate)]
enum Extension {
    Jpeg(Thumbnail),
    Indexed(Pixels),
    Rgb(Pixels),
    Unknown(#[generate(range = 0x14..)] u8, Blob),
}

/// Adobe's Technical Note 5116.
#[derive(Generate)]
pub(super) struct Adobe {
    #[generate(range = 100..=101)]
    version: u16,
    flags: [u16; 2],
    #[generate(lie, weight = 2, range = 0..=4)]
    other_transform: Option<u8>,
}

/// A profile in numbered pieces (ICC.1 §B.4).
#[derive(Generate)]
pub(super) struct Icc {
    profile: IccProfile,
    #[generate(range = 1..=3)]
    pieces: usize,
    number: Claim,
    count: Claim,
    order: Order,
}

#[derive(Generate)]
pub(super) enum Extra {
    #[generate(weight = 4)]
    Comment(Unicode),
    /// An application segment with no known meaning.
    #[generate(weight = 4)]
    Application(#[generate(range = 0..16)] u8, Blob),
    /// One whose identifier some reader knows.
    #[generate(weight = 2)]
    Vendor(#[generate(with = |source| *source.pick(VENDORS))] (u8, &'static str), Blob),
    Xmp(Word, Word),
    /// A piece of XMP that is too long for one segment.
    ExtendedXmp {
        text: Phrase,
        total: Claim,
        offset: Claim,
    },
    Photoshop(#[generate(len = 1..=3)] Vec<Resource>),
    /// The index of CIPA DC-007, with no pictures after the first.
    MultiPicture {
        header: Header,
        pictures: Claim,
        size: u16,
    },
    /// Longer than a reader's buffer.
    #[generate(weight = 0.1)]
    Padding(#[generate(range = 0..16)] u8, #[generate(range = 4000..=9000)] usize),
    #[generate(extreme)]
    LongestComment,
    /// A temporary or restart marker, which has no segment.
    #[generate(exotic)]
    Bare(#[generate(with = |source| *source.pick(&[0x01, 0xd0, 0xd3, 0xd7]))] u8),
    #[generate(lie, weight = 2)]
    AnyMarker(#[generate(range = 0xbf..=0xfd)] u8, Blob),
}

/// The number of an application segment, and its identifier.
const VENDORS: &[(u8, &str)] = &[
    (0, "AVI1\0"),
    (0, "JFIF"),
    (0, "JFXX"),
    (1, "FLIR\0"),
    (2, "FPXR\0"),
    (2, "urn:iso:std:iso:ts:21496:-1\0"),
    (3, "_JPSJPS_"),
    (8, "SPIFF\0"),
    (11, "JP"),
    (12, "Ducky"),
    (13, "Adobe_CM"),
    (14, "Adob\0"),
];

/// One of Photoshop's image resource blocks.
#[derive(Generate)]
pub(super) struct Resource {
    length: Claim,
    content: ResourceContent,
}

#[derive(Generate)]
enum ResourceContent {
    /// A dataset of IPTC's application record.
    Iptc {
        #[generate(with = |source| *source.pick(&[5, 25, 55, 80, 116, 120]))]
        dataset: u8,
        length: Claim,
        text: Phrase,
    },
    Other(#[generate(range = 1000..=1088)] u16, Blob),
}

impl Jfif {
    pub fn add_to(&self, segments: &mut Segments, framing: &Framing) {
        segments.add(marker::APP0, framing, &|out| {
            out.put("JFIF\0");
            out.put([self.major.u8(), self.minor, self.unit.u8()]);
            self.density.into_iter().for_each(|density| out.be16(density));
            match &self.thumbnail {
                Some(thumbnail) => thumbnail.encode(out, 0, 3),
                None => out.put([0, 0]),
            }
        });
        if let Some((extension, framing)) = &self.extension {
            segments.add(marker::APP0, framing, &|out| extension.encode(out));
        }
    }
}

impl Pixels {
    fn encode(&self, out: &mut Output, palette_len: usize, pixel_len: usize) {
        let [width, height] = self.size;
        out.put([self.width.u8(width), height as u8]);
        out.put(self.samples.bytes(palette_len + pixel_len * width * height));
    }
}

impl Extension {
    fn encode(&self, out: &mut Output) {
        out.put("JFXX\0");
        match self {
            Self::Jpeg(picture) => {
                out.push(0x10);
                picture.encode(out);
            }
            Self::Indexed(pixels) => {
                out.push(0x11);
                pixels.encode(out, 768, 1);
            }
            Self::Rgb(pixels) => {
                out.push(0x13);
                pixels.encode(out, 0, 3);
            }
            Self::Unknown(code, data) => {
                out.push(*code);
                out.put(data.bytes());
            }
        }
    }
}

impl Adobe {
    pub fn encode(&self, out: &mut Output, transform: u8) {
        out.put("Adobe");
        [self.version, self.flags[0], self.flags[1]].into_iter().for_each(|field| out.be16(field));
        out.push(self.other_transform.unwrap_or(transform));
    }
}

impl Icc {
    pub fn add_to(&self, segments: &mut Segments, space: Space) {
        const IDENTIFIER: &str = "ICC_PROFILE\0";

        let profile = segments.bytes.nested(|out| self.profile.encode(out, space));
        let len = profile.len().div_ceil(self.pieces).clamp(1, MAX_BODY - IDENTIFIER.len() - 2);
        let mut pieces: Vec<_> = (1..).zip(profile.chunks(len)).collect();
        let count = pieces.len();
        self.order.apply(&mut pieces);
        for (number, piece) in pieces {
            segments.add(marker::APP0 + 2, &Framing::Proper, &|out| {
                out.put(IDENTIFIER);
                out.put([self.number.u8(number), self.count.u8(count)]);
                out.put(piece);
            });
        }
    }
}

impl Extra {
    pub fn add_to(&self, segments: &mut Segments, framing: &Framing) {
        let code = match *self {
            Self::Bare(code) => return segments.bare(|out| out.put([0xff, code])),
            Self::AnyMarker(code, _) => code,
            Self::Comment(_) | Self::LongestComment => marker::COM,
            Self::Application(number, _)
            | Self::Vendor((number, _), _)
            | Self::Padding(number, _) => marker::APP0 + number,
            Self::Xmp(..) | Self::ExtendedXmp { .. } => marker::APP0 + 1,
            Self::MultiPicture { .. } => marker::APP0 + 2,
            Self::Photoshop(_) => marker::APP0 + 13,
        };
        segments.add(code, framing, &|out| self.encode(out));
    }

    fn encode(&self, out: &mut Output) {
        match self {
            Self::Comment(text) => out.put(text),
            Self::Application(_, data) | Self::AnyMarker(_, data) => out.put(data.bytes()),
            Self::Vendor((_, identifier), data) => {
                write!(out, "{identifier}\x01");
                out.put(data.bytes());
            }
            Self::Xmp(name, value) => write!(
                out,
                "http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x='adobe:ns:meta/'>\
                 <r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\
                 <r:Description xmlns:n='http://ns.invalid/' n:{name}='{value}'/>\
                 </r:RDF></x:xmpmeta>"
            ),
            Self::ExtendedXmp { text, total, offset } => {
                write!(out, "http://ns.adobe.com/xmp/extension/\0{:032}", 0);
                out.be32(total.u32(text.len()));
                out.be32(offset.u32(0));
                out.put(text);
            }
            Self::Photoshop(resources) => {
                out.put("Photoshop 3.0\0");
                resources.iter().for_each(|resource| resource.encode(out));
            }
            Self::MultiPicture { header, pictures, size } => {
                let index = out.nested(|out| picture_index(out, *header, pictures.u32(1), *size));
                out.put("MPF\0");
                out.put(index);
            }
            Self::Padding(_, len) => out.put(vec![0; *len]),
            Self::LongestComment => out.put(vec![b'c'; MAX_BODY]),
            Self::Bare(_) => {}
        }
    }
}

fn picture_index(out: &mut Output, header: Header, pictures: u32, size: u16) {
    const PRIMARY_IMAGE: u32 = 0x3_0000;

    let bytes = if header.big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    let mut directory = Directory::default();
    directory.bytes(0xb000, Type::Undefined, "0100"); // MPFVersion
    directory.long(0xb001, pictures as usize); // NumberOfImages
    let entry = [PRIMARY_IMAGE, size.into(), 0, 0].map(bytes);
    directory.bytes(0xb002, Type::Undefined, entry.as_flattened()); // MPEntry
    Writer::new(out, header, false).chain(out, directory, &Structure::PLAIN);
}

impl Resource {
    fn encode(&self, out: &mut Output) {
        let (identifier, data) = match &self.content {
            ResourceContent::Iptc { dataset, length, text } => {
                let length = length.u16(text.len()).to_be_bytes();
                (1028, [&[0x1c, 2, *dataset], &length[..], text.as_bytes()].concat())
            }
            ResourceContent::Other(identifier, data) => (*identifier, data.bytes()),
        };
        out.put("8BIM");
        out.be16(identifier);
        // An empty name, padded to two bytes.
        out.be16(0);
        out.be32(self.length.u32(data.len()));
        out.put(&data);
        out.put(&[0][..data.len() % 2]);
    }
}
