//! The package: its parts, their content types and their relationships.

use super::super::content::{Picture, int};
use super::super::drawingml;
use super::super::formatting::Numbering;
use super::super::opc::{self, OFFICE_TYPES, RELATIONSHIPS, Relationship};
use super::super::package::{Member, XmlFile, tag};
use super::body::Body;
use super::{Appearance, Docx};
use crate::archive::zip::{Package, Storage};
use crate::markup::writer::Tag;
use crate::{Encode, Output};

const MAIN: &str = "word/document.xml";

const NAMESPACES: &[(&str, &str)] = &[
    ("xmlns:w", "http://schemas.openxmlformats.org/wordprocessingml/2006/main"),
    ("xmlns:r", RELATIONSHIPS),
];

/// Those that only the main part needs.
const BODY_NAMESPACES: &[(&str, &str)] = &[
    ("xmlns:wp", "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"),
    ("xmlns:a", drawingml::NAMESPACE),
    ("xmlns:pic", "http://schemas.openxmlformats.org/drawingml/2006/picture"),
    ("xmlns:m", "http://schemas.openxmlformats.org/officeDocument/2006/math"),
    ("xmlns:mc", "http://schemas.openxmlformats.org/markup-compatibility/2006"),
    ("xmlns:w14", "http://schemas.microsoft.com/office/word/2010/wordml"),
    ("xmlns:wps", "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"),
    ("xmlns:v", "urn:schemas-microsoft-com:vml"),
    ("xmlns:x", "urn:unknown.invalid"),
];

/// A part beside the main one. Its kind names its file, its relationship and its content type.
struct Sibling<'a> {
    kind: &'static str,
    member: &'a Member,
    xml: XmlFile,
}

impl Encode for Docx {
    fn encode(&self, out: &mut Output) {
        let images = self.document.images.encode(out);
        let mut body = Body::new(&self.document, images.len());
        let main = XmlFile::new(out.room(), |out| {
            root("w:document", BODY_NAMESPACES).around(out, |out| {
                tag!("w:body").around(out, |out| {
                    for image in 0..images.len() {
                        tag!("w:p").around(out, |out| {
                            body.picture(out, &Picture::of(image), &Appearance::default())
                        });
                    }
                    self.document.body.iter().for_each(|block| body.block(out, block));
                    body.section(out, 1);
                });
            });
        });
        let siblings = self.siblings(out, &mut body);

        let internal = Relationship::internal;
        let mut relationships: Vec<_> = siblings
            .iter()
            .map(|it| internal(it.kind.to_owned(), it.kind, format!("{}.xml", it.kind)))
            .collect();
        let media: Vec<_> = (images.iter().enumerate())
            .map(|(at, image)| {
                internal(format!("image{at}"), "image", format!("media/{at}.{}", image.kind))
            })
            .collect();
        relationships.extend(media.iter().cloned().chain(body.links));

        self.ending.write(out, |out| {
            let mut zip = Package::new(out);
            let package = &mut zip;
            let types = XmlFile::new(out.room(), |out| self.write_content_types(out, &siblings));
            self.content_types.add(out, package, "[Content_Types].xml", &types);
            let links = XmlFile::new(out.room(), |out| opc::package_relationships(out, MAIN));
            self.relationships.add(out, package, "_rels/.rels", &links);
            let links =
                XmlFile::new(out.room(), |out| self.write_relationships(out, relationships));
            self.relationships.add(out, package, "word/_rels/document.xml.rels", &links);
            self.main.add(out, package, MAIN, &main);
            for Sibling { kind, member, xml } in &siblings {
                member.add(out, package, &format!("word/{kind}.xml"), xml);
            }
            let core =
                XmlFile::new(out.room(), |out| opc::core_properties(out, &self.document.title));
            self.others.add(out, package, opc::CORE_PROPERTIES, &core);
            for (image, link) in images.iter().zip(&media) {
                package.add(out, &format!("word/{}", link.target), &image.bytes, Storage::Stored);
            }
            zip.finish(out);
        });
    }
}

fn root(name: &str, more: &[(&str, &str)]) -> Tag {
    NAMESPACES.iter().chain(more).fold(Tag::new(name), |tag, (prefix, uri)| tag.attr(prefix, uri))
}

impl Docx {
    fn siblings(&self, out: &Output, body: &mut Body<'_>) -> Vec<Sibling<'_>> {
        let document = &self.document;
        let content = [
            ("styles", "w:styles", &self.styles, out.nested(|out| self.write_styles(out, body))),
            (
                "numbering",
                "w:numbering",
                &self.numbering,
                out.nested(|out| self.write_numbering(out)),
            ),
            ("fontTable", "w:fonts", &self.others, out.nested(|out| self.write_fonts(out))),
            ("settings", "w:settings", &self.others, out.nested(|out| self.write_settings(out))),
            (
                "header",
                "w:hdr",
                &self.others,
                out.nested(|out| document.header.iter().for_each(|it| body.plain(out, it))),
            ),
            (
                "footer",
                "w:ftr",
                &self.others,
                out.nested(|out| {
                    document
                        .footer
                        .iter()
                        .for_each(|it| tag!("w:p").around(out, |out| body.field(out, it)));
                }),
            ),
            ("footnotes", "w:footnotes", &self.others, std::mem::take(&mut body.footnotes)),
            ("endnotes", "w:endnotes", &self.others, std::mem::take(&mut body.endnotes)),
            ("comments", "w:comments", &self.others, std::mem::take(&mut body.comments)),
        ];
        let present = content.into_iter().filter(|(.., inside)| !inside.is_empty());
        let sibling = |(kind, name, member, inside): (_, _, _, Vec<u8>)| Sibling {
            kind,
            member,
            xml: XmlFile::new(out.room(), |out| root(name, &[]).around(out, |out| out.put(inside))),
        };
        present.map(sibling).collect()
    }

    fn write_content_types(&self, out: &mut Output, siblings: &[Sibling<'_>]) {
        let typed = |path, kind| (path, format!("{OFFICE_TYPES}.wordprocessingml.{kind}+xml"));
        let siblings = siblings.iter().map(|it| typed(format!("word/{}.xml", it.kind), it.kind));
        let parts = [typed(MAIN.to_owned(), "document.main")].into_iter().chain(siblings);
        opc::content_types(out, parts.collect(), self.order);
    }

    fn write_relationships(&self, out: &mut Output, mut all: Vec<Relationship>) {
        if let Some((index, misdirection)) = &self.misdirected {
            misdirection.apply(&mut all, *index, "document.xml", "http://part.invalid/");
        }
        self.order.apply(&mut all);
        opc::relationships(out, &all);
    }

    /// §17.7.
    fn write_styles(&self, out: &mut Output, body: &Body<'_>) {
        let styles = &self.document.styles;
        for (at, style) in styles.iter().enumerate() {
            let start = tag!("w:style", "w:type" = "paragraph", "w:styleId" = format!("s{at}"));
            start.opt("w:default", (at == 0).then_some(1)).around(out, |out| {
                tag!("w:name", "w:val" = format!("Style {at}")).empty(out);
                if let Some(parent) = style.parent(at, styles.len()) {
                    tag!("w:basedOn", "w:val" = format!("s{parent}")).empty(out);
                }
                tag!("w:next", "w:val" = format!("s{}", style.next.of(styles.len(), 16)))
                    .empty(out);
                tag!("w:pPr").around(out, |out| body.paragraph_properties(out, &style.paragraph));
                body.character_properties(out, &style.character);
            });
        }
    }

    /// §17.9.
    fn write_numbering(&self, out: &mut Output) {
        for (at, list) in self.document.lists.iter().enumerate() {
            tag!("w:abstractNum", "w:abstractNumId" = at).around(out, |out| {
                for (depth, level) in list.levels.iter().enumerate() {
                    let number = format!("%{}.", level.shown.of(depth + 1, 8) + 1);
                    let (format, label) = match level.numbering {
                        Numbering::Bullet => ("bullet", "•"),
                        Numbering::Decimal => ("decimal", &*number),
                        Numbering::UpperRoman => ("upperRoman", &*number),
                        Numbering::LowerRoman => ("lowerRoman", &*number),
                        Numbering::UpperLetter => ("upperLetter", &*number),
                        Numbering::LowerLetter => ("lowerLetter", &*number),
                    };
                    tag!("w:lvl", "w:ilvl" = depth).around(out, |out| {
                        tag!("w:start", "w:val" = int(level.start)).empty(out);
                        tag!("w:numFmt", "w:val" = format).empty(out);
                        tag!("w:lvlText", "w:val" = label).empty(out);
                        tag!("w:pPr").around(out, |out| {
                            tag!("w:ind", "w:left" = 720 * (depth + 1), "w:hanging" = 360)
                                .empty(out)
                        });
                    });
                }
            });
        }
        for at in 0..self.document.lists.len() {
            tag!("w:num", "w:numId" = at + 1)
                .around(out, |out| tag!("w:abstractNumId", "w:val" = at).empty(out));
        }
    }

    /// §17.8.3.
    fn write_fonts(&self, out: &mut Output) {
        for font in &self.document.fonts {
            tag!("w:font", "w:name" = font.name).around(out, |out| {
                tag!("w:charset", "w:val" = format!("{:02X}", font.charset)).empty(out);
                tag!("w:family", "w:val" = font.family).empty(out);
            });
        }
    }

    fn write_settings(&self, out: &mut Output) {
        let settings = &self.settings;
        tag!("w:zoom", "w:percent" = int(settings.zoom)).empty(out);
        tag!("w:trackRevisions", "w:val" = settings.tracks_changes).empty(out);
        tag!("w:defaultTabStop", "w:val" = int(settings.default_tab)).empty(out);
        tag!("w:compat").around(out, |out| {
            let uri = "http://schemas.microsoft.com/office/word";
            tag!(
                "w:compatSetting",
                "w:name" = "compatibilityMode",
                "w:uri" = uri,
                "w:val" = int(settings.compatibility_mode)
            )
            .empty(out);
        });
    }
}
