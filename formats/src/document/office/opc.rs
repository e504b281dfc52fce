//! The Open Packaging Conventions (ECMA-376, part 2), under docx and xlsx.

use quickfuzz_generate::Generate;

use super::package::tag;
use super::{AUTHOR, DATE};
use crate::Output;
use crate::parts::{Index, Order};

const OPC: &str = "http://schemas.openxmlformats.org/package/2006";

/// The namespace of the attributes that name a relationship, and the start of its type.
pub(super) const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The start of a part's content type.
pub(super) const OFFICE_TYPES: &str = "application/vnd.openxmlformats-officedocument";

pub(super) const CORE_PROPERTIES: &str = "docProps/core.xml";

#[derive(Clone)]
pub(super) struct Relationship {
    pub id: String,
    pub kind: &'static str,
    pub target: String,
    pub is_external: bool,
}

/// What is wrong with one relationship of the main part (§9.3).
#[derive(Generate)]
pub(super) enum Misdirection {
    Dangling,
    ToItself,
    AboveTheRoot,
    External,
    /// To another of the parts, whose type is not the relationship's.
    ToOther(u8),
    SharedId,
}

impl Relationship {
    pub fn internal(id: String, kind: &'static str, target: String) -> Self {
        Self { id, kind, target, is_external: false }
    }
}

impl Misdirection {
    /// `source` is the file that `all` belong to, and `outside` a made-up target beyond the package.
    pub fn apply(&self, all: &mut [Relationship], index: Index, source: &str, outside: &str) {
        let at = index.of(all.len(), 8) as usize % all.len();
        match self {
            Self::Dangling => all[at].target = "missing.xml".to_owned(),
            Self::ToItself => all[at].target = source.to_owned(),
            Self::AboveTheRoot => all[at].target = "../../../missing.invalid".to_owned(),
            Self::External => (all[at].target, all[at].is_external) = (outside.to_owned(), true),
            Self::ToOther(other) => {
                all[at].target = all[usize::from(*other) % all.len()].target.clone()
            }
            Self::SharedId => all[at].id = all[(at + 1) % all.len()].id.clone(),
        }
    }
}

/// §9.3.
pub(super) fn relationships(out: &mut Output, all: &[Relationship]) {
    tag!("Relationships", "xmlns" = format_args!("{OPC}/relationships")).around(out, |out| {
        for Relationship { id, kind, target, is_external } in all {
            let kind = format_args!("{RELATIONSHIPS}/{kind}");
            let link = tag!("Relationship", "Id" = id, "Type" = kind, "Target" = target);
            link.opt("TargetMode", is_external.then_some("External")).empty(out);
        }
    });
}

/// Those of the package itself, whose main part is at `main`.
pub(super) fn package_relationships(out: &mut Output, main: &str) {
    tag!("Relationships", "xmlns" = format_args!("{OPC}/relationships")).around(out, |out| {
        let kind = format_args!("{RELATIONSHIPS}/officeDocument");
        tag!("Relationship", "Id" = "main", "Type" = kind, "Target" = main).empty(out);
        let kind = format_args!("{OPC}/relationships/metadata/core-properties");
        tag!("Relationship", "Id" = "core", "Type" = kind, "Target" = CORE_PROPERTIES).empty(out);
    });
}

/// §10.1.2. `parts` are paths, each with its type.
pub(super) fn content_types(out: &mut Output, mut parts: Vec<(String, String)>, order: Order) {
    let core = "application/vnd.openxmlformats-package.core-properties+xml";
    parts.push((CORE_PROPERTIES.to_owned(), core.to_owned()));
    order.apply(&mut parts);
    tag!("Types", "xmlns" = format_args!("{OPC}/content-types")).around(out, |out| {
        for (extension, kind) in [
            ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
            ("xml", "application/xml"),
            ("png", "image/png"),
            ("jpeg", "image/jpeg"),
        ] {
            tag!("Default", "Extension" = extension, "ContentType" = kind).empty(out);
        }
        for (path, kind) in parts {
            tag!("Override", "PartName" = format_args!("/{path}"), "ContentType" = kind).empty(out);
        }
    });
}

/// §11.
pub(super) fn core_properties(out: &mut Output, title: &str) {
    let root = tag!(
        "cp:coreProperties",
        "xmlns:cp" = format_args!("{OPC}/metadata/core-properties"),
        "xmlns:dc" = "http://purl.org/dc/elements/1.1/",
    );
    root.around(out, |out| {
        tag!("dc:title").text(out, title);
        tag!("dc:creator").text(out, AUTHOR);
        tag!("cp:lastPrinted").text(out, DATE);
    });
}
