//! Pictures, shapes and charts on a sheet (§20.5).

use quickfuzz_generate::Generate;

use super::super::content::{Frame, Picture, int};
use super::super::drawingml::{self, Blip, EMU, ShapeProperties};
use super::super::opc::{RELATIONSHIPS, Relationship};
use super::super::package::tag;
use super::chart::{self, Chart};
use super::parts::{Kind, Parts};
use super::reference::{Area, Position};
use super::sheet::Book;
use crate::Output;
use crate::document::excess::nest;
use crate::parts::{Times, Unicode};

#[derive(Generate)]
pub(super) struct Anchored {
    /// The cells that it covers. Without them, its frame says where it is.
    area: Option<Area>,
    graphic: Graphic,
}

#[derive(Generate)]
enum Graphic {
    Picture(Picture, Blip, ShapeProperties),
    Shape(Frame, ShapeProperties, Option<Unicode>),
    #[generate(weight = 20)]
    Chart(Frame, Box<Chart>),
    #[generate(extreme)]
    NestedGroups(Frame, Times),
}

/// Writes a sheet's drawing part, which begins with each image so that a reader decodes it.
pub(super) fn write(
    out: &mut Output,
    links: &mut Vec<Relationship>,
    parts: &mut Parts,
    drawings: &[Anchored],
    book: &Book<'_>,
) {
    links.extend_from_slice(book.media);
    let shown = (0..book.media.len()).map(|image| Anchored {
        area: None,
        graphic: Graphic::Picture(Picture::of(image), Blip::default(), ShapeProperties::default()),
    });
    let root = tag!(
        "xdr:wsDr",
        "xmlns:xdr" = "http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing",
        "xmlns:a" = drawingml::NAMESPACE,
        "xmlns:r" = RELATIONSHIPS,
    );
    root.around(out, |out| {
        for (id, drawing) in (1..).zip(Vec::from_iter(shown).iter().chain(drawings)) {
            let graphic = out.nested(|out| drawing.graphic.write(out, id, links, parts, book));
            if !graphic.is_empty() {
                drawing.anchor(out, &graphic);
            }
        }
    });
}

impl Anchored {
    fn anchor(&self, out: &mut Output, graphic: &[u8]) {
        let (Graphic::Picture(Picture { frame, .. }, ..)
        | Graphic::Shape(frame, ..)
        | Graphic::Chart(frame, _)
        | Graphic::NestedGroups(frame, _)) = &self.graphic;
        let name = match (self.area, frame.floats_at) {
            (Some(_), _) => "xdr:twoCellAnchor",
            (None, Some(_)) => "xdr:absoluteAnchor",
            (None, None) => "xdr:oneCellAnchor",
        };
        let [x, y] = frame.floats_at.map_or([0; 2], |at| at.map(|twips| int(twips) * EMU));
        tag!(name).around(out, |out| {
            if let Some([from, to]) = self.area.map(Area::corners) {
                marker(out, "xdr:from", from, [x, y]);
                marker(out, "xdr:to", to, [x, y]);
            } else {
                match frame.floats_at {
                    Some(_) => tag!("xdr:pos", "x" = x, "y" = y).empty(out),
                    None => marker(out, "xdr:from", Position { column: 1, row: 1 }, [0; 2]),
                }
                let [width, height] = frame.size().map(|side| side * EMU);
                tag!("xdr:ext", "cx" = width, "cy" = height).empty(out);
            }
            out.put(graphic);
            tag!("xdr:clientData").empty(out);
        });
    }
}

/// A cell, counted from 0, and an offset into it.
fn marker(out: &mut Output, name: &str, cell: Position, [x, y]: [i64; 2]) {
    let [column, row] = [cell.column, cell.row].map(|it| it as i64 - 1);
    tag!(name).around(out, |out| {
        for (name, value) in
            [("xdr:col", column), ("xdr:colOff", x), ("xdr:row", row), ("xdr:rowOff", y)]
        {
            tag!(name).text(out, itoa::Buffer::new().format(value));
        }
    });
}

impl Graphic {
    fn write(
        &self,
        out: &mut Output,
        id: usize,
        links: &mut Vec<Relationship>,
        parts: &mut Parts,
        book: &Book<'_>,
    ) {
        let identity = |out: &mut Output, kind: &str| {
            tag!(format!("xdr:nv{kind}Pr")).around(out, |out| {
                tag!("xdr:cNvPr", "id" = id, "name" = format_args!("drawing {id}")).empty(out);
                tag!(format!("xdr:cNv{kind}Pr")).empty(out);
            });
        };
        match self {
            Self::Picture(picture, blip, shape) => {
                if let Some(image) = picture.image(book.media.len()) {
                    drawingml::picture(out, "xdr", (picture, image), blip, shape);
                }
            }
            Self::Shape(frame, shape, text) => tag!("xdr:sp").around(out, |out| {
                identity(out, "Sp");
                tag!("xdr:spPr").around(out, |out| shape.write(out, frame.size()));
                text.iter().for_each(|text| chart::text_body(out, "xdr:txBody", text));
            }),
            Self::Chart(_, chart) => {
                let link = links.push_mut(
                    parts.add(Kind::Chart, &mut |out, _, _| chart.write(out, book.scope)),
                );
                let reference = tag!("c:chart", "xmlns:c" = chart::NAMESPACE, "r:id" = &link.id);
                tag!("xdr:graphicFrame").around(out, |out| {
                    identity(out, "GraphicFrame");
                    tag!("xdr:xfrm").empty(out);
                    tag!("a:graphic").around(out, |out| {
                        tag!("a:graphicData", "uri" = chart::NAMESPACE)
                            .around(out, |out| reference.empty(out));
                    });
                });
            }
            Self::NestedGroups(_, times) => nest(out, *times, "<xdr:grpSp>", "</xdr:grpSp>"),
        }
    }
}
