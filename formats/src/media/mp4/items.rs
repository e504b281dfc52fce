//! The items of a meta box (§8.11), as the images of HEIF (ISO/IEC 23008-12).

use quickfuzz_generate::Generate;

use super::boxes::{Boxes, code, handler};
use super::properties::Property;
use crate::image::exif::Exif;
use crate::image::jpeg;
use crate::media::movie::{Site, Writer};
use crate::parts::{Blob, Index, Seed, Times, Vast, Word, first_of_each_kind, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct Items {
    /// That of every coded image.
    #[generate(range = 1..=16)]
    size: [usize; 2],
    /// The size that the properties and the derived images give.
    #[generate(lie, weight = 6)]
    vast: Option<Vast>,
    /// The first item is this image. All the others are derived from it, or describe it.
    image: Seed,
    #[generate(len = 0..=3)]
    others: Vec<Item>,
    /// So many more, each derived from the one before it.
    #[generate(extreme, weight = 2)]
    chain: Option<Times>,
    /// An item refers to this one in place of the first, which can make a cycle.
    #[generate(lie, weight = 6)]
    source: Option<Index>,
    /// Only the first of each kind is written.
    #[generate(len = 0..=3)]
    properties: Vec<Property>,
    /// Identifiers have 32 bits, and the indexes of properties 15.
    #[generate(chance = 0.2)]
    wide: bool,
    method: ConstructionMethod,
    /// The bytes of an offset or a length.
    #[generate(with = |source| *source.pick(&[4, 8]))]
    field_width: usize,
    /// Each item's data is in two extents, from a base offset.
    #[generate(chance = 0.3)]
    split: bool,
    /// The images form a group of alternatives (§8.18).
    #[generate(chance = 0.15)]
    grouped: bool,
}

/// §8.11.3, in the order of their codes.
#[derive(Clone, Copy, Generate, PartialEq)]
enum ConstructionMethod {
    File,
    Idat,
    /// In the first item, which so holds itself.
    #[generate(lie)]
    Item,
}

#[derive(Generate)]
enum Item {
    #[generate(weight = 4)]
    Thumbnail(Seed),
    /// Of so many rows and columns.
    #[generate(weight = 6)]
    Grid(#[generate(range = 1..=3)] [u8; 2]),
    #[generate(weight = 4)]
    Overlay {
        offset: [i8; 2],
    },
    #[generate(weight = 4)]
    Identity,
    Exif(Box<Exif>),
    #[generate(weight = 4)]
    Xmp(Word),
    /// The type of an image in another coding, with data of no meaning.
    #[generate(lie, weight = 4)]
    Foreign(ForeignImage, Blob),
}

words! {
    ForeignImage = "hvc1 av01 avc1 vvc1 j2k1 unci tmap";
}

/// An item with its data.
#[derive(Clone)]
struct Stored {
    kind: &'static str,
    data: Vec<u8>,
    /// The type of its references, the item that they lead to, and their number.
    references: (&'static str, u64, usize),
}

pub(super) struct CodedItems<'a> {
    model: &'a Items,
    items: Vec<Stored>,
}

impl Items {
    fn stated_size(&self) -> [usize; 2] {
        Vast::or(self.vast, self.size, 32)
    }

    pub fn code(&self, out: &Output) -> CodedItems<'_> {
        let out = &Output::new(out.room() / 4);
        let image = |seed| out.nested(|out| jpeg::baseline(out, self.size, seed));
        let source = 1 + self.source.map_or(0, |index| index.of(1 + self.others.len(), 32));
        let canvas = |times: [u8; 2]| {
            let side =
                |axis: usize| (self.stated_size()[axis] as u32).wrapping_mul(times[axis].into());
            [side(0).to_be_bytes(), side(1).to_be_bytes()].concat()
        };
        let stored = |item: &Item| {
            let (kind, data, reference, count) = match *item {
                Item::Thumbnail(seed) => ("jpeg", image(seed), "thmb", 1),
                Item::Grid([rows, columns]) => {
                    let data =
                        [vec![0, 1, rows - 1, columns - 1], canvas([columns, rows])].concat();
                    ("grid", data, "dimg", usize::from(rows * columns))
                }
                Item::Overlay { offset } => {
                    let offset = offset.map(|it| i32::from(it).to_be_bytes()).concat();
                    (
                        "iovl",
                        [vec![0, 1], vec![0xff; 8], canvas([1, 1]), offset].concat(),
                        "dimg",
                        1,
                    )
                }
                Item::Identity => ("iden", Vec::new(), "dimg", 1),
                Item::Exif(ref exif) => {
                    ("Exif", [vec![0; 4], out.nested(|out| exif.encode(out))].concat(), "cdsc", 1)
                }
                Item::Xmp(ref text) => {
                    let data = format!(r#"<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="{text}"/>"#);
                    ("mime", data.into_bytes(), "cdsc", 1)
                }
                Item::Foreign(kind, data) => (kind.0, data.bytes(), "auxl", 1),
            };
            Stored { kind, data, references: (reference, source, count) }
        };
        let mut items =
            vec![Stored { kind: "jpeg", data: image(self.image), references: ("", 0, 0) }];
        items.extend(self.others.iter().map(stored));
        // The group of alternatives takes an identifier too.
        let identifiers = if self.wide { usize::MAX } else { 0xfffe - items.len() };
        for _ in 0..self.chain.map_or(0, |it| it.unlimited().fitting(out, 40).min(identifiers)) {
            items.push(Stored {
                references: ("dimg", items.len() as u64, 1),
                ..stored(&Item::Identity)
            });
        }
        CodedItems { model: self, items }
    }
}

impl CodedItems<'_> {
    fn id_width(&self) -> usize {
        if self.model.wide { 4 } else { 2 }
    }

    fn numbered(&self) -> impl DoubleEndedIterator<Item = (u64, &Stored)> {
        self.items.iter().enumerate().map(|(at, item)| (at as u64 + 1, item))
    }

    fn images(&self) -> Vec<u64> {
        self.numbered().filter(|(_, it)| it.references.0 != "cdsc").map(|(id, _)| id).collect()
    }

    pub fn encode(&self, out: &mut Writer<'_>) {
        let (version, width) = (u8::from(self.model.wide), self.id_width());
        let data = &|out: &mut Writer<'_>| {
            for (id, item) in self.numbered() {
                out.mark("item", id as usize);
                out.put(&item.data);
            }
        };
        let derived = self.numbered().rfind(|(_, item)| item.references.0 == "dimg");
        out.full(b"meta", 0, 0, &|out| {
            handler(out, b"pict", "");
            let primary = derived.map_or(1, |(id, _)| id);
            out.full(b"pitm", version, 0, &|out| out.numbers(Site::Index, width, &[primary]));
            self.locations(out);
            self.information(out);
            out.full(b"iref", version, 0, &|out| {
                for (id, &Stored { references: (kind, to, count), .. }) in self.numbered().skip(1) {
                    out.boxed(code(kind), &|out| {
                        out.numbers(Site::Index, width, &[id]);
                        out.count(2, count);
                        out.numbers(Site::Index, width, &vec![to; count]);
                    });
                }
            });
            self.properties(out);
            if self.model.grouped {
                out.boxed(b"grpl", &|out| {
                    out.full(b"altr", 0, 0, &|out| {
                        out.numbers(Site::Index, 4, &[self.items.len() as u64 + 1]);
                        out.count(4, self.images().len());
                        out.numbers(Site::Index, 4, &self.images());
                    });
                });
            }
            if self.model.method == ConstructionMethod::Idat {
                out.boxed(b"idat", data);
            }
        });
        if self.model.method != ConstructionMethod::Idat {
            out.boxed(b"mdat", data);
        }
    }

    /// §8.11.3.
    fn locations(&self, out: &mut Writer<'_>) {
        let Items { wide, method, field_width: width, split, .. } = *self.model;
        let version = if wide { 2 } else { u8::from(method != ConstructionMethod::File) };
        let base_width = if split { width } else { 0 };
        let origin = if method == ConstructionMethod::File { 0 } else { out.position("item", 1) };
        out.full(b"iloc", version, 0, &|out| {
            out.values(1, &[0x11 * width as u64, 0x10 * base_width as u64]);
            out.count(self.id_width(), self.items.len());
            for (id, item) in self.numbered() {
                let start = out.position("item", id as usize).wrapping_sub(origin);
                let (len, half) = (item.data.len() as u64, item.data.len() as u64 / 2);
                let extents: &[_] = match len {
                    0 => &[],
                    _ if split => &[(0, half), (half, len - half)],
                    _ => &[(start, len)],
                };
                out.numbers(Site::Index, self.id_width(), &[id]);
                out.values(if version > 0 { 2 } else { 0 }, &[method as u64]);
                out.numbers(Site::Index, 2, &[0]);
                out.numbers(Site::Offset, base_width, &[start]);
                out.count(2, extents.len());
                for &(offset, len) in extents {
                    out.numbers(Site::Offset, width, &[offset]);
                    out.numbers(Site::Length, width, &[len]);
                }
            }
        });
    }

    /// §8.11.6.
    fn information(&self, out: &mut Writer<'_>) {
        let version = u8::from(self.model.wide);
        out.full(b"iinf", version, 0, &|out| {
            out.count(self.id_width(), self.items.len());
            for (id, item) in self.numbered() {
                out.full(b"infe", 2 + version, 0, &|out| {
                    out.numbers(Site::Index, self.id_width(), &[id]);
                    out.numbers(Site::Index, 2, &[0]);
                    out.string(item.kind);
                    if item.kind == "mime" {
                        out.string("application/rdf+xml");
                    }
                });
            }
        });
    }

    /// §8.11.14. Every image has all of them, and its size is the first.
    fn properties(&self, out: &mut Writer<'_>) {
        let (wide, properties) = (self.model.wide, first_of_each_kind(&self.model.properties));
        let (size, images) = (self.model.stated_size(), self.images());
        let indexes = Vec::from_iter(1..=1 + properties.len() as u64);
        out.boxed(b"iprp", &|out| {
            out.boxed(b"ipco", &|out| {
                out.full(b"ispe", 0, 0, &|out| out.values(4, &size.map(|side| side as u64)));
                properties.iter().for_each(|property| property.encode(out, size));
            });
            out.full(b"ipma", wide.into(), wide.into(), &|out| {
                out.count(4, images.len());
                for &id in &images {
                    out.numbers(Site::Index, self.id_width(), &[id]);
                    out.count(1, indexes.len());
                    out.numbers(Site::Index, 1 + usize::from(wide), &indexes);
                }
            });
        });
    }
}
