//! Pictures and text boxes, and their place in the text (§20.4).

use quickfuzz_generate::Generate;

use super::super::content::{Frame, Picture, Run, int};
use super::super::drawingml::{self, Blip, EMU, ShapeProperties};
use super::super::package::tag;
use super::body::Body;
use crate::markup::writer::Tag;
use crate::parts::{Number, words};
use crate::{Encode, Output};

#[derive(Default, Generate)]
pub(super) struct Appearance {
    /// Counts for a frame that floats.
    anchor: FloatingAnchor,
    shape: ShapeProperties,
    /// Counts for a picture.
    blip: Blip,
    /// Counts for a text box.
    #[generate(chance = 0.3)]
    text_flow: Option<TextFlow>,
}

/// §20.4.2.3.
#[derive(Default, Generate)]
struct FloatingAnchor {
    /// Without them, the margins.
    #[generate(chance = 0.5)]
    origins: Option<(HorizontalOrigin, VerticalOrigin)>,
    /// In place of the frame's horizontal offset.
    #[generate(chance = 0.3)]
    alignment: Option<FrameAlignment>,
    wrap: Wrap,
    #[generate(chance = 0.2)]
    is_behind_text: bool,
}

/// §20.4.2.15 to §20.4.2.20.
#[derive(Default, Generate)]
enum Wrap {
    #[default]
    None,
    Square(WrapSide),
    TopAndBottom,
    /// Along a polygon in a box of 21,600 by 21,600, and perhaps into its gaps.
    Polygon {
        side: WrapSide,
        fills_gaps: bool,
        #[generate(len = 3..=4)]
        corners: Vec<[Number<0, 21_600>; 2]>,
    },
}

/// §20.4.2.22.
#[derive(Generate)]
struct TextFlow {
    direction: TextDirection,
    anchor: TextAnchor,
    columns: Number<1, 3>,
    fit: TextFit,
}

words! {
    HorizontalOrigin = "page column character leftMargin insideMargin";
    VerticalOrigin = "page paragraph line topMargin outsideMargin";
    FrameAlignment = "left center right inside outside";
    WrapSide = "bothSides left right largest";
    TextDirection = "horz vert vert270 eaVert wordArtVert";
    TextAnchor = "t ctr b just";
    TextFit = "noAutofit normAutofit spAutoFit";
}

impl Body<'_> {
    pub fn picture(&mut self, out: &mut Output, picture: &Picture, appearance: &Appearance) {
        let Some(image) = picture.image(self.images) else { return };
        let uri = "http://schemas.openxmlformats.org/drawingml/2006/picture";
        appearance.anchor.drawing(out, self.id(), &picture.frame, uri, |out| {
            drawingml::picture(out, "pic", (picture, image), &appearance.blip, &appearance.shape);
        });
    }

    pub fn text_box(
        &mut self,
        out: &mut Output,
        frame: &Frame,
        run: &Run,
        appearance: &Appearance,
    ) {
        let uri = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape";
        appearance.anchor.drawing(out, self.id(), frame, uri, |out| {
            tag!("wps:wsp").around(out, |out| {
                tag!("wps:cNvSpPr", "txBox" = 1).empty(out);
                tag!("wps:spPr").around(out, |out| appearance.shape.write(out, frame.size()));
                tag!("wps:txbx").around(out, |out| {
                    tag!("w:txbxContent").around(out, |out| self.plain(out, run))
                });
                match &appearance.text_flow {
                    Some(flow) => flow.encode(out),
                    None => tag!("wps:bodyPr").empty(out),
                }
            });
        });
    }
}

impl FloatingAnchor {
    /// A run with a graphic of the kind `uri`, in the line or floating.
    fn drawing(
        &self,
        out: &mut Output,
        id: usize,
        frame: &Frame,
        uri: &str,
        graphic: impl FnOnce(&mut Output),
    ) {
        let holder = if frame.floats_at.is_some() { self.tag(id) } else { tag!("wp:inline") };
        let content = |out: &mut Output| {
            frame.floats_at.inspect(|offsets| self.position(out, offsets.map(int)));
            let [width, height] = frame.size().map(|side| side * EMU);
            tag!("wp:extent", "cx" = width, "cy" = height).empty(out);
            if frame.floats_at.is_some() {
                self.wrap.encode(out);
            }
            tag!("wp:docPr", "id" = id, "name" = format!("drawing {id}")).empty(out);
            tag!("a:graphic")
                .around(out, |out| tag!("a:graphicData", "uri" = uri).around(out, graphic));
        };
        tag!("w:r")
            .around(out, |out| tag!("w:drawing").around(out, |out| holder.around(out, content)));
    }

    fn tag(&self, id: usize) -> Tag {
        tag!(
            "wp:anchor",
            "simplePos" = 0,
            "relativeHeight" = id,
            "behindDoc" = self.is_behind_text,
            "locked" = 0,
            "layoutInCell" = 1,
            "allowOverlap" = 1
        )
    }

    fn position(&self, out: &mut Output, [x, y]: [i64; 2]) {
        let (across, down) = self.origins.map_or(("margin", "margin"), |(x, y)| (x.0, y.0));
        let offset = |out: &mut Output, twips: i64| {
            tag!("wp:posOffset").text(out, &(twips * EMU).to_string());
        };
        tag!("wp:simplePos", "x" = 0, "y" = 0).empty(out);
        tag!("wp:positionH", "relativeFrom" = across).around(out, |out| match self.alignment {
            Some(alignment) => tag!("wp:align").text(out, alignment.0),
            None => offset(out, x),
        });
        tag!("wp:positionV", "relativeFrom" = down).around(out, |out| offset(out, y));
    }
}

impl Encode for Wrap {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::None => tag!("wp:wrapNone").empty(out),
            Self::Square(side) => tag!("wp:wrapSquare", "wrapText" = side).empty(out),
            Self::TopAndBottom => tag!("wp:wrapTopAndBottom").empty(out),
            Self::Polygon { side, fills_gaps, corners } => {
                let polygon = |out: &mut Output| {
                    for (at, &[x, y]) in corners.iter().enumerate() {
                        let name = if at == 0 { "wp:start" } else { "wp:lineTo" };
                        tag!(name, "x" = int(x), "y" = int(y)).empty(out);
                    }
                };
                tag!(
                    if *fills_gaps { "wp:wrapThrough" } else { "wp:wrapTight" },
                    "wrapText" = side
                )
                .around(out, |out| tag!("wp:wrapPolygon").around(out, polygon));
            }
        }
    }
}

impl Encode for TextFlow {
    fn encode(&self, out: &mut Output) {
        tag!(
            "wps:bodyPr",
            "vert" = self.direction,
            "anchor" = self.anchor,
            "numCol" = int(self.columns)
        )
        .around(out, |out| tag!(format!("a:{}", self.fit)).empty(out));
    }
}
