//! Writes a [`Tiff`]: the data of each image, and then its directory.

use super::{Children, Image, Page, Tiff, tag};
use crate::image::ifd::{Directory, Structure, Type, Writer};
use crate::{Encode, Output};

impl Encode for Tiff {
    fn encode(&self, out: &mut Output) {
        let file = out.nested(|out| {
            let mut writer = Writer::new(out, self.header, self.big);
            for (position, page) in self.pages.iter().enumerate() {
                let directory = page.encode(out, &writer);
                let is_last = position + 1 == self.pages.len();
                if let Some(times) = self.repeats.filter(|_| is_last) {
                    let start = out.len();
                    writer.chain(out, directory.clone(), &Structure::PLAIN);
                    for _ in 0..times.fitting(out, out.len() - start + 1) {
                        writer.chain(out, directory.clone(), &Structure::PLAIN);
                    }
                }
                writer.chain(out, directory, &page.image.structure);
            }
        });
        self.ending.write(out, |out| out.put(file));
    }
}

impl Page {
    fn encode(&self, out: &mut Output, writer: &Writer) -> Directory {
        let mut directory = self.image.encode(out, writer);
        if let Some(icc) = &self.icc {
            let profile = out.nested(|out| icc.encode(out, self.image.content.pixel().space()));
            directory.bytes(tag::ICC_PROFILE, Type::Undefined, profile);
        }
        if let Some(camera) = &self.camera {
            camera.encode(out, writer, &mut directory);
        }
        if let Some(children) = &self.children {
            children.encode(out, writer, &mut directory);
        }
        directory
    }
}

impl Children {
    fn encode(&self, out: &mut Output, writer: &Writer, parent: &mut Directory) {
        const REDUCED_RESOLUTION: usize = 1;

        let child = |image: &Image| {
            let mut directory = image.encode(out, writer);
            directory.long(tag::NEW_SUBFILE_TYPE, REDUCED_RESOLUTION);
            writer.child(out, directory, &image.structure)
        };
        let mut offsets: Vec<_> = self.images.iter().map(child).collect();
        if let (Some(times), Some(last)) = (self.nested, offsets.last_mut()) {
            *last = writer.nest(out, tag::SUB_IFDS, *last, times);
        }
        let kind = match (self.typed, writer.offset_type()) {
            (true, Type::Long8) => Type::Directory8,
            (true, _) => Type::Directory,
            (false, kind) => kind,
        };
        parent.numbers(tag::SUB_IFDS, kind, offsets);
    }
}

impl Image {
    /// Writes the data, and gives the entries that describe it.
    fn encode(&self, out: &mut Output, writer: &Writer) -> Directory {
        let mut directory = Directory::default();
        let grid = self.layout.grid(&self.size, &self.content);
        grid.describe(&mut directory, self.states_defaults);
        self.content.pixel().describe(&mut directory, self.states_defaults);
        self.content.describe(out, &grid, &mut directory);
        self.layout.encode(out, writer, &grid, &self.content, &mut directory);
        if let Some(orientation) = self.orientation {
            directory.short(tag::ORIENTATION, orientation);
        }
        directory.fields(&self.fields);
        directory
    }
}
