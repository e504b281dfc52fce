//! Shapes in the legacy vector markup (part 4, §14).

use quickfuzz_generate::Generate;

use super::super::content::int;
use super::super::figure::{Figure, Notation};
use super::super::package::tag;
use crate::parts::{Number, Word, words};
use crate::{Encode, Output};

const NOTATION: Notation = Notation {
    width: "width",
    height: "height",
    adjustment: "#0",
    guide: "@",
    commands: ["m", "l", "qb", "c"],
};

#[derive(Generate)]
pub(super) struct VmlShape {
    kind: VmlKind,
    /// In points.
    size: [Number<10, 200>; 2],
    #[generate(chance = 0.3)]
    rotation: Option<Number<0, 359>>,
    #[generate(mean = 1)]
    details: Vec<VmlDetail>,
}

#[derive(Generate)]
enum VmlKind {
    #[generate(weight = 3)]
    Shape(Box<Figure>),
    Primitive(VmlPrimitive),
    Arc([Number<0, 359>; 2]),
}

#[derive(Generate)]
enum VmlDetail {
    Fill(VmlFill, [VmlColour; 2]),
    Stroke(Number<0, 8>, VmlDash, VmlColour),
    Shadow([Number<0, 8>; 2], VmlColour),
    /// Text along the outline.
    TextPath(Word),
}

words! {
    VmlPrimitive = "rect roundrect oval line";
    VmlFill = "solid gradient gradientRadial pattern";
    VmlDash = ["solid", "dot", "longDashDot", "1 3 2 1"];
    VmlColour = ["red", "#f80", "#102030", "rgb(1,2,3)", "fill darken(118)", "window [65]"];
}

impl Encode for VmlShape {
    fn encode(&self, out: &mut Output) {
        let [width, height] = self.size.map(int);
        let rotation = self.rotation.map_or(0, int);
        let shape = match &self.kind {
            VmlKind::Shape(figure) => {
                let steps = figure.path(&NOTATION).into_iter();
                let path: String =
                    steps.map(|(command, to)| command.to_owned() + &to.join(",")).collect();
                let path = path + if figure.is_closed { "xe" } else { "e" };
                tag!(
                    "v:shape",
                    "coordsize" = "100,100",
                    "adj" = int(figure.adjustment),
                    "path" = path
                )
            }
            VmlKind::Primitive(name) => tag!(format!("v:{name}")),
            VmlKind::Arc([from, to]) => {
                tag!("v:arc", "startAngle" = int(*from), "endAngle" = int(*to))
            }
        };
        let style = format!("width:{width}pt;height:{height}pt;rotation:{rotation}");
        shape.attr("style", style).around_any(out, |out| {
            if let VmlKind::Shape(figure) = &self.kind {
                tag!("v:formulas").around_any(out, |out| formulas(out, figure));
            }
            self.details.iter().for_each(|detail| detail.encode(out));
        });
    }
}

fn formulas(out: &mut Output, figure: &Figure) {
    for (operator, terms) in figure.guides(&NOTATION) {
        tag!("v:f", "eqn" = format!("{} {}", operator.vml, terms.join(" "))).empty(out);
    }
}

impl Encode for VmlDetail {
    fn encode(&self, out: &mut Output) {
        let length = |points| format!("{}pt", int::<0, 8>(points));
        let element = match self {
            Self::Fill(kind, [from, to]) => {
                tag!("v:fill", "type" = kind, "color" = from, "color2" = to)
            }
            Self::Stroke(width, dash, colour) => {
                tag!("v:stroke", "weight" = length(*width), "dashstyle" = dash, "color" = colour)
            }
            Self::Shadow(offset, colour) => {
                tag!("v:shadow", "offset" = offset.map(length).join(","), "color" = colour)
            }
            Self::TextPath(text) => tag!("v:textpath", "string" = text),
        };
        element.attr("on", "t").empty(out);
    }
}
