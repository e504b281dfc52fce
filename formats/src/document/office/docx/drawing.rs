//! Pictures and shapes (§20), and equations (§22.1).

use super::super::content::{Frame, Picture, Run, int};
use super::super::nest;
use super::super::package::tag;
use super::Math;
use super::body::Body;
use crate::Output;
use crate::parts::Number;

/// English metric units in a twip.
const EMU: i64 = 635;

impl Body<'_> {
    pub fn picture(&mut self, out: &mut Output, picture: &Picture) {
        let Some(image) = picture.image(self.images) else { return };
        let uri = "http://schemas.openxmlformats.org/drawingml/2006/picture";
        drawing(out, self.id(), &picture.frame, uri, |out| {
            tag!("pic:pic").around(out, |out| {
                tag!("pic:nvPicPr").around(out, |out| {
                    tag!("pic:cNvPr", "id" = 0, "name" = "picture").empty(out);
                    tag!("pic:cNvPicPr").empty(out);
                });
                tag!("pic:blipFill").around(out, |out| {
                    tag!("a:blip", "r:embed" = format!("image{image}")).empty(out);
                    if let Some(percent) = picture.crop {
                        tag!("a:srcRect", "l" = int(percent) * 1000).empty(out);
                    }
                    tag!("a:stretch").empty(out);
                });
                geometry(out, "pic:spPr", &picture.frame);
            });
        });
    }

    pub fn text_box(&mut self, out: &mut Output, frame: &Frame, run: &Run) {
        let uri = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape";
        drawing(out, self.id(), frame, uri, |out| {
            tag!("wps:wsp").around(out, |out| {
                tag!("wps:cNvSpPr", "txBox" = 1).empty(out);
                geometry(out, "wps:spPr", frame);
                tag!("wps:txbx").around(out, |out| {
                    tag!("w:txbxContent").around(out, |out| self.plain(out, run))
                });
                tag!("wps:bodyPr").empty(out);
            });
        });
    }
}

/// A run with a graphic of the kind `uri`, in the line or floating (§20.4).
fn drawing(
    out: &mut Output,
    id: usize,
    frame: &Frame,
    uri: &str,
    graphic: impl FnOnce(&mut Output),
) {
    let holder = match frame.floats_at {
        None => tag!("wp:inline"),
        Some(_) => tag!(
            "wp:anchor",
            "simplePos" = 0,
            "relativeHeight" = id,
            "behindDoc" = 0,
            "locked" = 0,
            "layoutInCell" = 1,
            "allowOverlap" = 1
        ),
    };
    let content = |out: &mut Output| {
        if let Some(offsets) = frame.floats_at {
            tag!("wp:simplePos", "x" = 0, "y" = 0).empty(out);
            for (name, offset) in ["wp:positionH", "wp:positionV"].into_iter().zip(offsets) {
                let offset = (int(offset) * EMU).to_string();
                tag!(name, "relativeFrom" = "margin")
                    .around(out, |out| tag!("wp:posOffset").text(out, &offset));
            }
        }
        let [width, height] = frame.size.map(|side| int(side) * EMU);
        tag!("wp:extent", "cx" = width, "cy" = height).empty(out);
        if frame.floats_at.is_some() {
            tag!("wp:wrapSquare", "wrapText" = "bothSides").empty(out);
        }
        tag!("wp:docPr", "id" = id, "name" = format!("drawing {id}")).empty(out);
        tag!("a:graphic")
            .around(out, |out| tag!("a:graphicData", "uri" = uri).around(out, graphic));
    };
    tag!("w:r").around(out, |out| tag!("w:drawing").around(out, |out| holder.around(out, content)));
}

fn geometry(out: &mut Output, name: &str, frame: &Frame) {
    let [width, height] = frame.size.map(|side| int(side) * EMU);
    tag!(name).around(out, |out| {
        tag!("a:xfrm").around(out, |out| tag!("a:ext", "cx" = width, "cy" = height).empty(out));
        tag!("a:prstGeom", "prst" = "rect").empty(out);
    });
}

/// A polygon in VML (part 4, §14).
pub(super) fn legacy_shape(
    out: &mut Output,
    size: [Number<10, 200>; 2],
    points: &[[Number<0, 100>; 2]],
) {
    let points: Vec<_> = points.iter().map(|&[x, y]| format!("{},{}", int(x), int(y))).collect();
    let shape = tag!(
        "v:shape",
        "style" = format!("width:{}pt;height:{}pt", int(size[0]), int(size[1])),
        "coordsize" = "100,100",
        "path" = format!("m0,0l{}xe", points.join(",")),
    );
    tag!("w:r").around(out, |out| tag!("w:pict").around(out, |out| shape.empty(out)));
}

impl Math {
    pub fn encode(&self, out: &mut Output) {
        let (name, arguments): (_, &[(_, &Self)]) = match self {
            Self::Text(text) => return tag!("m:r").around(out, |out| tag!("m:t").text(out, text)),
            Self::Deep(times) => return nest(out, *times, "<m:d><m:e>", "</m:e></m:d>"),
            Self::Matrix(cells) => {
                let cells = |out: &mut Output| {
                    cells.iter().for_each(|cell| tag!("m:e").around(out, |out| cell.encode(out)))
                };
                return tag!("m:m").around(out, |out| tag!("m:mr").around(out, cells));
            }
            Self::Fraction(above, below) => ("m:f", &[("m:num", above), ("m:den", below)]),
            Self::Radical(degree, base) => ("m:rad", &[("m:deg", degree), ("m:e", base)]),
            Self::Power(base, exponent) => ("m:sSup", &[("m:e", base), ("m:sup", exponent)]),
            Self::Sum(from, to, term) => {
                ("m:nary", &[("m:sub", from), ("m:sup", to), ("m:e", term)])
            }
            Self::Bracketed(inner) => ("m:d", &[("m:e", inner)]),
        };
        tag!(name).around(out, |out| {
            arguments
                .iter()
                .for_each(|(name, argument)| tag!(*name).around(out, |out| argument.encode(out)));
        });
    }
}
