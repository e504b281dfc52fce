//! Exif 2.32: a camera's metadata as TIFF directories, which PNG, JPEG and TIFF embed.

use quickfuzz_generate::Generate;

use super::ifd::{
    Directory, GpsField, Header, ImageField, InteropField, PhotoField, Structure, Type, Writer,
};
use super::jpeg;
use crate::parts::{Blob, Claim, Ending, Fill, Times};
use crate::{Encode, Output};

const EXIF_POINTER: u16 = 34665;

/// A TIFF file without a main image (§4.5.2).
#[derive(Generate)]
pub(crate) struct Exif {
    header: Header,
    #[generate(len = 1..=5)]
    fields: Vec<ImageField>,
    camera: Camera,
    structure: Structure,
    #[generate(chance = 0.25)]
    thumbnail: Option<Thumbnail>,
    ending: Ending,
}

/// The directories that an image's own points to (§4.6.3).
#[derive(Generate)]
pub(super) struct Camera {
    #[generate(chance = 0.6)]
    photo: Option<Photo>,
    #[generate(chance = 0.3)]
    position: Option<Position>,
}

#[derive(Generate)]
struct Photo {
    #[generate(mean = 4)]
    fields: Vec<PhotoField>,
    #[generate(chance = 0.25)]
    interoperability: Option<InteropField>,
    #[generate(chance = 0.3)]
    maker_note: Option<MakerNote>,
    structure: Structure,
    #[generate(extreme, weight = 0.5)]
    nested: Option<Times>,
}

#[derive(Generate)]
struct Position {
    #[generate(mean = 4)]
    fields: Vec<GpsField>,
    structure: Structure,
}

/// Most makers' notes are a directory after a signature, and readers parse those that they know.
#[derive(Generate)]
enum MakerNote {
    Opaque(Blob),
    /// Each makes one short in a directory of the file's byte order.
    #[generate(weight = 2)]
    Directory {
        #[generate(with = |source| *source.pick(MAKERS))]
        signature: &'static str,
        #[generate(len = 1..=4)]
        settings: Vec<(u8, u16)>,
    },
}

const MAKERS: &[&str] = &[
    "",
    "OLYMP\0\x01\0",
    "Nikon\0\x01\0",
    "SONY DSC \0\0\0",
    "Panasonic\0\0\0",
    "AOC\0\0\0",
    "FUJIFILM\x0c\0\0\0",
    "SIGMA\0\0\0\x01\0",
];

/// The second directory (§4.5.8).
#[derive(Generate)]
struct Thumbnail {
    picture: ThumbnailPicture,
    offset: Claim,
    length: Claim,
    structure: Structure,
}

#[derive(Generate)]
enum ThumbnailPicture {
    #[generate(weight = 2)]
    Jpeg(jpeg::Thumbnail),
    Rgb(#[generate(range = 1..=4)] [usize; 2], Fill),
}

impl Encode for Exif {
    fn encode(&self, out: &mut Output) {
        let file = out.nested(|out| {
            let mut writer = Writer::new(out, self.header, false);
            let mut directory = Directory::default();
            directory.fields(&self.fields);
            self.camera.encode(out, &writer, &mut directory);
            writer.chain(out, directory, &self.structure);
            if let Some(thumbnail) = &self.thumbnail {
                let directory = thumbnail.encode(out);
                writer.chain(out, directory, &thumbnail.structure);
            }
        });
        self.ending.write(out, |out| out.put(file));
    }
}

impl Camera {
    /// Writes the directories, and adds pointers to them to `parent`.
    pub fn encode(&self, out: &mut Output, writer: &Writer, parent: &mut Directory) {
        if let Some(photo) = &self.photo {
            parent.numbers(EXIF_POINTER, writer.offset_type(), [photo.encode(out, writer)]);
        }
        if let Some(position) = &self.position {
            let mut directory = Directory::default();
            directory.bytes(0, Type::Byte, [2, 3, 0, 0]); // GPSVersionID
            directory.fields(&position.fields);
            let offset = writer.child(out, directory, &position.structure);
            parent.numbers(34853, writer.offset_type(), [offset]); // GPSInfo
        }
    }
}

impl Photo {
    fn encode(&self, out: &mut Output, writer: &Writer) -> usize {
        let mut directory = Directory::default();
        directory.bytes(36864, Type::Undefined, "0232"); // ExifVersion
        directory.fields(&self.fields);
        if let Some(field) = &self.interoperability {
            let mut inner = Directory::default();
            inner.fields(std::slice::from_ref(field));
            let offset = writer.child(out, inner, &Structure::PLAIN);
            directory.numbers(40965, writer.offset_type(), [offset]); // Interoperability
        }
        if let Some(note) = &self.maker_note {
            directory.bytes(37500, Type::Undefined, out.nested(|out| note.encode(out, writer)));
        }
        let offset = writer.child(out, directory, &self.structure);
        self.nested.map_or(offset, |times| writer.nest(out, EXIF_POINTER, offset, times))
    }
}

impl MakerNote {
    fn encode(&self, out: &mut Output, writer: &Writer) {
        match self {
            Self::Opaque(bytes) => out.put(bytes.fill.bytes(1 + bytes.len)),
            Self::Directory { signature, settings } => {
                out.put(signature);
                let mut directory = Directory::default();
                settings.iter().for_each(|&(tag, value)| directory.short(tag.into(), value.into()));
                writer.child(out, directory, &Structure::PLAIN);
            }
        }
    }
}

impl Thumbnail {
    /// Writes the picture, and gives the directory that describes it.
    fn encode(&self, out: &mut Output) -> Directory {
        let (mut directory, start) = (Directory::default(), out.len());
        let [offset_tag, length_tag] = match &self.picture {
            ThumbnailPicture::Jpeg(picture) => {
                picture.encode(out);
                directory.short(259, 6); // Compression
                [513, 514]
            }
            ThumbnailPicture::Rgb([width, height], pixels) => {
                out.put(pixels.bytes(3 * width * height));
                // Size, no compression, RGB, three samples, and one strip.
                let fields = [(256, *width), (257, *height), (259, 1), (262, 2), (277, 3)];
                fields.into_iter().for_each(|(tag, value)| directory.short(tag, value));
                directory.bytes(258, Type::Short, [8; 3]); // BitsPerSample
                [273, 279]
            }
        };
        directory.long(offset_tag, self.offset.u32(start) as usize);
        directory.long(length_tag, self.length.u32(out.len() - start) as usize);
        directory
    }
}
