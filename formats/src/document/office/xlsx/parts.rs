//! The package: its parts, their content types and their relationships.

use super::super::opc::{self, OFFICE_TYPES, RELATIONSHIPS, Relationship};
use super::super::package::{XmlFile, tag};
use super::{NAMESPACE, Xlsx};
use crate::archive::zip::{Package, Storage};
use crate::markup::writer::Tag;
use crate::{Encode, Output};

/// About what a part adds to its package: two headers, a content type and a relationship.
const BYTES_AROUND_PART: usize = 700;

/// What a part is. Its name is that of its relationship, and the start of its file's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Workbook,
    Worksheet,
    SharedStrings,
    Styles,
    Table,
    Comments,
    Drawing,
    Chart,
    LegacyDrawing,
    PivotTable,
    PivotCache,
    PivotRecords,
}

/// The XML parts so far, which share the budget of the file. They all lie in the folder `xl`.
pub(super) struct Parts {
    list: Vec<XmlPart>,
    room: usize,
}

struct XmlPart {
    kind: Kind,
    path: String,
    file: XmlFile,
    links: Vec<Relationship>,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Workbook => "workbook",
            Self::Worksheet => "worksheet",
            Self::SharedStrings => "sharedStrings",
            Self::Styles => "styles",
            Self::Table => "table",
            Self::Comments => "comments",
            Self::Drawing => "drawing",
            Self::Chart => "chart",
            Self::LegacyDrawing => "vmlDrawing",
            Self::PivotTable => "pivotTable",
            Self::PivotCache => "pivotCacheDefinition",
            Self::PivotRecords => "pivotCacheRecords",
        }
    }

    fn content_type(self) -> String {
        match self {
            Self::Workbook => [OFFICE_TYPES, ".spreadsheetml.sheet.main+xml"].concat(),
            Self::LegacyDrawing => [OFFICE_TYPES, ".vmlDrawing"].concat(),
            Self::Drawing => [OFFICE_TYPES, ".drawing+xml"].concat(),
            Self::Chart => [OFFICE_TYPES, ".drawingml.chart+xml"].concat(),
            _ => [OFFICE_TYPES, ".spreadsheetml.", self.name(), "+xml"].concat(),
        }
    }

    /// Of the part that has this number among those of its kind.
    fn path(self, number: &str) -> String {
        let name = self.name();
        match self {
            // Some readers look for the workbook's own parts under their usual names.
            Self::Workbook | Self::SharedStrings | Self::Styles => ["xl/", name, ".xml"].concat(),
            Self::Worksheet => ["xl/worksheets/sheet", number, ".xml"].concat(),
            _ => ["xl/", name.trim_end_matches('s'), "s/", name, number, ".xml"].concat(),
        }
    }
}

/// The root element of a part in SpreadsheetML.
pub(super) fn root(name: &str) -> Tag {
    tag!(name, "xmlns" = NAMESPACE, "xmlns:r" = RELATIONSHIPS)
}

impl Parts {
    /// Adds the part that `write` makes, along with its relationships and any parts that they lead
    /// to. Gives the relationship that leads to it from a part in any folder below `xl`.
    pub fn add(
        &mut self,
        kind: Kind,
        write: &mut dyn FnMut(&mut Output, &mut Vec<Relationship>, &mut Self),
    ) -> Relationship {
        let mut links = Vec::new();
        let file = XmlFile::new(self.room, |out| write(out, &mut links, self));
        self.room = self.room.saturating_sub(file.len());
        let mut digits = itoa::Buffer::new();
        let number = digits.format(1 + self.count(kind));
        let path = kind.path(number);
        let target = ["..", &path["xl".len()..]].concat();
        self.list.push(XmlPart { kind, path, file, links });
        Relationship::internal([kind.name(), number].concat(), kind.name(), target)
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.list.iter().filter(|part| part.kind == kind).count()
    }
}

impl Encode for Xlsx {
    fn encode(&self, out: &mut Output) {
        let images = self.images.as_ref().map(|images| images.encode(out)).unwrap_or_default();
        let media = images.iter().enumerate().map(|(at, image)| {
            let target = format!("../media/image{at}.{}", image.kind);
            Relationship::internal(format!("image{at}"), "image", target)
        });
        let media: Vec<_> = media.collect();
        let mut parts = Parts { list: Vec::with_capacity(16), room: out.room() };
        parts.add(Kind::Workbook, &mut |out, links, parts| {
            self.workbook.write(out, links, parts, &media);
            links.iter_mut().for_each(|link| link.target.replace_range(.."../".len(), ""));
            if let Some((index, misdirection)) = &self.misdirected {
                misdirection.apply(links, *index, "workbook.xml", "missing.invalid");
            }
            self.order.apply(links);
        });
        let lens = parts.list.iter().map(|part| part.file.len());
        let lens = lens.chain(images.iter().map(|image| image.bytes.len()));
        out.reserve(lens.map(|len| len + BYTES_AROUND_PART).sum());
        self.ending.write(out, |out| {
            let mut package = Package::new(out);
            self.add_index(out, &mut package, &parts.list);
            parts.list.iter().rev().for_each(|part| self.add_part(out, &mut package, part));
            for (image, link) in images.iter().zip(&media) {
                package.add(out, &link.target.replace("..", "xl"), &image.bytes, Storage::Stored);
            }
            package.finish(out);
        });
    }
}

impl Xlsx {
    /// Adds what a reader starts from.
    fn add_index(&self, out: &mut Output, package: &mut Package, parts: &[XmlPart]) {
        let types = parts.iter().map(|part| (part.path.clone(), part.kind.content_type()));
        let types =
            XmlFile::new(out.room(), |out| opc::content_types(out, types.collect(), self.order));
        self.content_types.add(out, package, "[Content_Types].xml", &types);
        let links =
            XmlFile::new(out.room(), |out| opc::package_relationships(out, "xl/workbook.xml"));
        self.relationships.add(out, package, "_rels/.rels", &links);
        let core = XmlFile::new(out.room(), |out| opc::core_properties(out, &self.workbook.title));
        self.others.add(out, package, opc::CORE_PROPERTIES, &core);
    }

    fn add_part(&self, out: &mut Output, package: &mut Package, part: &XmlPart) {
        let member = match part.kind {
            Kind::Workbook => &self.main,
            Kind::Worksheet => &self.sheets,
            Kind::SharedStrings => &self.shared_strings,
            Kind::Styles => &self.styles,
            _ => &self.others,
        };
        member.add(out, package, &part.path, &part.file);
        if !part.links.is_empty() {
            let (folder, file) = part.path.rsplit_once('/').unwrap_or_default();
            let links = XmlFile::new(out.room(), |out| opc::relationships(out, &part.links));
            let path = [folder, "/_rels/", file, ".rels"].concat();
            self.relationships.add(out, package, &path, &links);
        }
    }
}
