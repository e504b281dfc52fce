//! The package: its parts, their content types and their relationships.

use super::super::opc::{self, OFFICE_TYPES, RELATIONSHIPS, Relationship};
use super::super::package::tag;
use super::{NAMESPACE, Xlsx};
use crate::archive::zip::{Package, Storage};
use crate::markup::writer::Tag;
use crate::{Encode, Output};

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
    file: String,
    root: Vec<u8>,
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
            Self::Workbook => format!("{OFFICE_TYPES}.spreadsheetml.sheet.main+xml"),
            Self::LegacyDrawing => format!("{OFFICE_TYPES}.vmlDrawing"),
            Self::Drawing => format!("{OFFICE_TYPES}.drawing+xml"),
            Self::Chart => format!("{OFFICE_TYPES}.drawingml.chart+xml"),
            _ => format!("{OFFICE_TYPES}.spreadsheetml.{}+xml", self.name()),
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
        let (mut out, mut links) = (Output::new(self.room), Vec::new());
        write(&mut out, &mut links, self);
        self.room = self.room.saturating_sub(out.len());
        let id = format!("{}{}", kind.name(), 1 + self.count(kind));
        // Some readers look for the workbook's own parts under their usual names.
        let file = match kind {
            Kind::Workbook | Kind::SharedStrings | Kind::Styles => format!("{}.xml", kind.name()),
            Kind::Worksheet => format!("worksheets/sheet{}.xml", 1 + self.count(kind)),
            _ => format!("{}s/{id}.xml", kind.name().trim_end_matches('s')),
        };
        let target = format!("../{file}");
        self.list.push(XmlPart { kind, file, root: out.into_bytes(), links });
        Relationship::internal(id, kind.name(), target)
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.list.iter().filter(|part| part.kind == kind).count()
    }
}

impl Encode for Xlsx {
    fn encode(&self, out: &mut Output) {
        let images = self.images.encode(out);
        let media = images.iter().enumerate().map(|(at, image)| {
            let target = format!("../media/image{at}.{}", image.kind);
            Relationship::internal(format!("image{at}"), "image", target)
        });
        let media: Vec<_> = media.collect();
        let mut parts = Parts { list: Vec::new(), room: out.room() };
        parts.add(Kind::Workbook, &mut |out, links, parts| {
            self.workbook.write(out, links, parts, &media);
            links.iter_mut().for_each(|link| link.target = link.target.replace("../", ""));
            if let Some((index, misdirection)) = &self.misdirected {
                misdirection.apply(links, *index, "workbook.xml", "missing.invalid");
            }
            self.order.apply(links);
        });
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
        let types =
            parts.iter().map(|part| (format!("xl/{}", part.file), part.kind.content_type()));
        let types = out.nested(|out| opc::content_types(out, types.collect(), self.order));
        self.content_types.add(out, package, "[Content_Types].xml", &types);
        let links = out.nested(|out| opc::package_relationships(out, "xl/workbook.xml"));
        self.relationships.add(out, package, "_rels/.rels", &links);
        let core = out.nested(|out| opc::core_properties(out, &self.workbook.title));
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
        let path = format!("xl/{}", part.file);
        member.add(out, package, &path, &part.root);
        if !part.links.is_empty() {
            let (folder, file) = path.rsplit_once('/').unwrap_or_default();
            let links = out.nested(|out| opc::relationships(out, &part.links));
            self.relationships.add(out, package, &format!("{folder}/_rels/{file}.rels"), &links);
        }
    }
}
