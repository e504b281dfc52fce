//! The package and its four XML files.

use super::super::content::{Picture, int};
use super::super::package::{XmlFile, tag};
use super::super::{AUTHOR, DATE};
use super::body::Body;
use super::styles::points;
use super::{Encryption, MediaType, Odt};
use crate::archive::zip::{Package, Storage};
use crate::markup::writer::Tag;
use crate::{Encode, Output};

const OASIS: &str = "urn:oasis:names:tc:opendocument:xmlns";

/// Prefixes, each with the name of its namespace under [`OASIS`].
const NAMESPACES: &[(&str, &str)] = &[
    ("office", "office"),
    ("style", "style"),
    ("text", "text"),
    ("table", "table"),
    ("meta", "meta"),
    ("draw", "drawing"),
    ("fo", "xsl-fo-compatible"),
    ("svg", "svg-compatible"),
];

impl Encode for Odt {
    fn encode(&self, out: &mut Output) {
        let images = self.document.images.encode(out);
        let paths: Vec<_> = images
            .iter()
            .enumerate()
            .map(|(at, image)| format!("Pictures/{at}.{}", image.kind))
            .collect();
        let media_type = format!(
            "application/vnd.oasis.opendocument.{}",
            match self.media_type {
                MediaType::Template => "text-template",
                MediaType::Spreadsheet => "spreadsheet",
                _ => "text",
            }
        );
        let room = out.room();
        let files = [
            (
                "content.xml",
                &self.content,
                XmlFile::new(room, |out| self.write_content(out, &paths)),
            ),
            ("styles.xml", &self.styles, XmlFile::new(room, |out| self.write_styles(out))),
            ("meta.xml", &self.meta, XmlFile::new(room, |out| self.write_meta(out))),
        ];
        let mut entries = vec![("/", media_type.clone())];
        entries.extend(files.iter().map(|file| (file.0, "text/xml".to_owned())));
        entries.extend(
            paths
                .iter()
                .zip(&images)
                .map(|(path, image)| (&**path, format!("image/{}", image.kind))),
        );
        self.manifest_order.apply(&mut entries);

        self.ending.write(out, |out| {
            let mut package = Package::new(out);
            match self.media_type {
                MediaType::Missing => {}
                MediaType::Deflated => {
                    package.add(out, "mimetype", media_type.as_bytes(), Storage::Deflated)
                }
                _ => package.add(out, "mimetype", media_type.as_bytes(), Storage::Stored),
            }
            files.iter().for_each(|(name, member, xml)| member.add(out, &mut package, name, xml));
            paths
                .iter()
                .zip(&images)
                .for_each(|(path, image)| package.add(out, path, &image.bytes, Storage::Stored));
            let manifest = XmlFile::new(out.room(), |out| self.write_manifest(out, &entries));
            self.manifest.add(out, &mut package, "META-INF/manifest.xml", &manifest);
            package.finish(out);
        });
    }
}

impl Odt {
    fn root(&self, name: &str) -> Tag {
        let root = tag!(
            name,
            "xmlns:dc" = "http://purl.org/dc/elements/1.1/",
            "xmlns:xlink" = "http://www.w3.org/1999/xlink",
            "xmlns:ooow" = "http://openoffice.org/2004/writer",
            "office:version" = self.version,
        );
        NAMESPACES.iter().fold(root, |root, (prefix, name)| {
            root.attr(&format!("xmlns:{prefix}"), format!("{OASIS}:{name}:1.0"))
        })
    }

    fn write_content(&self, out: &mut Output, images: &[String]) {
        let mut body = Body::new(&self.document, images);
        let text = out.nested(|out| {
            (0..images.len()).for_each(|image| {
                tag!("text:p").around(out, |out| body.picture(out, &Picture::of(image)))
            });
            self.document.body.iter().for_each(|block| body.block(out, block));
        });
        self.root("office:document-content").around(out, |out| {
            self.write_fonts(out);
            tag!("office:automatic-styles").around(out, |out| out.put(&body.automatic_styles));
            tag!("office:body").around(out, |out| {
                tag!("office:text").around(out, |out| {
                    tag!("text:tracked-changes").around(out, |out| out.put(&body.changes));
                    out.put(VARIABLES);
                    out.put(text);
                });
            });
        });
    }

    fn write_fonts(&self, out: &mut Output) {
        tag!("office:font-face-decls").around(out, |out| {
            for font in &self.document.fonts {
                tag!(
                    "style:font-face",
                    "style:name" = font.name,
                    "svg:font-family" = font.name,
                    "style:font-family-generic" = font.family
                )
                .empty(out);
            }
        });
    }

    fn write_styles(&self, out: &mut Output) {
        let (document, page) = (&self.document, &self.document.page);
        let mut body = Body::new(document, &[]);
        let margins = out.nested(|out| {
            if let Some(run) = &document.header {
                tag!("style:header").around(out, |out| body.plain(out, run));
            }
            if let Some(field) = &document.footer {
                tag!("style:footer")
                    .around(out, |out| tag!("text:p").around(out, |out| body.field(out, field)));
            }
        });
        let layout = tag!(
            "style:page-layout-properties",
            "fo:page-width" = points(page.width),
            "fo:page-height" = points(page.height),
            "fo:margin" = points(page.margin)
        );
        let layout =
            layout.opt("fo:border", page.border.as_ref().map(|border| body.border(border)));
        self.root("office:document-styles").around(out, |out| {
            self.write_fonts(out);
            tag!("office:styles").around(out, |out| {
                body.named_styles(out);
                tag!("text:linenumbering-configuration", "text:number-lines" = page.numbers_lines)
                    .empty(out);
            });
            tag!("office:automatic-styles").around(out, |out| {
                out.put(&body.automatic_styles);
                tag!("style:page-layout", "style:name" = "page")
                    .around(out, |out| layout.empty(out));
            });
            tag!("office:master-styles").around(out, |out| {
                tag!(
                    "style:master-page",
                    "style:name" = "Standard",
                    "style:page-layout-name" = "page"
                )
                .around(out, |out| out.put(margins));
            });
        });
    }

    fn write_meta(&self, out: &mut Output) {
        self.root("office:document-meta").around(out, |out| {
            tag!("office:meta").around(out, |out| {
                tag!("dc:title").text(out, &self.document.title);
                tag!("dc:creator").text(out, AUTHOR);
                tag!("dc:date").text(out, DATE);
                tag!("meta:document-statistic", "meta:page-count" = self.pages.u32(1)).empty(out);
            });
        });
    }

    fn write_manifest(&self, out: &mut Output, entries: &[(&str, String)]) {
        let root = tag!(
            "manifest:manifest",
            "xmlns:manifest" = format!("{OASIS}:manifest:1.0"),
            "manifest:version" = self.version
        );
        root.around(out, |out| {
            for &(path, ref kind) in entries {
                let entry = tag!(
                    "manifest:file-entry",
                    "manifest:full-path" = path,
                    "manifest:media-type" = kind
                );
                match self.encryption.as_ref().filter(|_| path == "content.xml") {
                    Some(claim) => entry
                        .attr("manifest:size", int(claim.size))
                        .around(out, |out| claim.encode(out)),
                    None => entry.empty(out),
                }
            }
        });
    }
}

/// The declarations of what the body's fields use (§7.4).
const VARIABLES: &str = "<text:variable-decls><text:variable-decl text:name='v' office:value-type='float'/></text:variable-decls>\
    <text:sequence-decls><text:sequence-decl text:name='Figure' text:display-outline-level='0'/></text:sequence-decls>";

impl Encryption {
    fn encode(&self, out: &mut Output) {
        const ZEROS: &str = "AAAAAAAAAAA=";
        tag!(
            "manifest:encryption-data",
            "manifest:checksum-type" = "SHA1/1K",
            "manifest:checksum" = ZEROS
        )
        .around(out, |out| {
            tag!(
                "manifest:algorithm",
                "manifest:algorithm-name" = "Blowfish CFB",
                "manifest:initialisation-vector" = ZEROS
            )
            .empty(out);
            let derivation = tag!(
                "manifest:key-derivation",
                "manifest:key-derivation-name" = "PBKDF2",
                "manifest:salt" = ZEROS
            );
            derivation
                .attr("manifest:key-size", int(self.key_size))
                .attr("manifest:iteration-count", int(self.iterations))
                .empty(out);
        });
    }
}
