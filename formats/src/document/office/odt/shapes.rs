//! Drawn shapes (§10.3, §10.6).

use quickfuzz_generate::Generate;

use super::super::content::{Frame, int};
use super::super::figure::{Figure, Notation};
use super::super::package::tag;
use super::styles::{points, twips};
use crate::Output;
use crate::markup::writer::Tag;
use crate::parts::Number;

const VIEW_BOX: &str = "0 0 100 100";

const NOTATION: Notation = Notation {
    width: "width",
    height: "height",
    adjustment: "$0",
    guide: "?f",
    commands: ["M", "L", "Q", "C"],
};

/// Points are in a box of 100 by 100.
#[derive(Generate)]
pub(super) enum Shape {
    Rectangle { corner: Number<0, 200> },
    Sector { from: Number<0, 359>, to: Number<0, 359> },
    Polygon(#[generate(len = 2..=5)] Vec<[Number<0, 100>; 2]>),
    Curve([[Number<0, 100>; 2]; 4]),
    Custom(Box<Figure>),
}

impl Shape {
    pub fn write(&self, out: &mut Output, frame: &Frame) {
        let list = |points: &[[Number<0, 100>; 2]]| {
            Vec::from_iter(points.iter().map(|&[x, y]| format!("{},{}", int(x), int(y)))).join(" ")
        };
        let boxed = |name| placed(name, frame).attr("svg:viewBox", VIEW_BOX);
        match self {
            Self::Rectangle { corner } => {
                placed("draw:rect", frame).attr("draw:corner-radius", points(*corner)).empty(out)
            }
            Self::Sector { from, to } => placed("draw:ellipse", frame)
                .attr("draw:kind", "section")
                .attr("draw:start-angle", int(*from))
                .attr("draw:end-angle", int(*to))
                .empty(out),
            Self::Polygon(corners) => {
                boxed("draw:polygon").attr("draw:points", list(corners)).empty(out)
            }
            Self::Curve(points) => {
                let path = format!("M{} C{}z", list(&points[..1]), list(&points[1..]));
                boxed("draw:path").attr("svg:d", path).empty(out);
            }
            Self::Custom(figure) => {
                placed("draw:custom-shape", frame)
                    .around(out, |out| enhanced_geometry(out, figure));
            }
        }
    }
}

/// §10.6.2.
fn enhanced_geometry(out: &mut Output, figure: &Figure) {
    let steps = figure.path(&NOTATION).into_iter();
    let path: String = steps.map(|(command, to)| format!("{command} {} ", to.join(" "))).collect();
    let geometry = tag!(
        "draw:enhanced-geometry",
        "svg:viewBox" = VIEW_BOX,
        "draw:modifiers" = int(figure.adjustment),
        "draw:enhanced-path" = path + if figure.is_closed { "Z N" } else { "N" },
    );
    geometry.around_any(out, |out| {
        for (at, (operator, terms)) in figure.guides(&NOTATION).into_iter().enumerate() {
            let formula = match (operator.open_document.split_at(1), &terms[..]) {
                ((first @ ("+" | "*"), second), [a, b, c]) => format!("{a} {first}{b} {second}{c}"),
                _ => format!("{}({} )", operator.open_document, terms.join(" ,")),
            };
            tag!("draw:equation", "draw:name" = format!("f{at}"), "draw:formula" = formula)
                .empty(out);
        }
    });
}

pub(super) fn placed(name: &str, frame: &Frame) -> Tag {
    let [width, height] = frame.size().map(twips);
    let sized = tag!(name, "svg:width" = width, "svg:height" = height);
    match frame.floats_at {
        None => sized.attr("text:anchor-type", "as-char"),
        Some([x, y]) => sized
            .attr("text:anchor-type", "paragraph")
            .attr("svg:x", points(x))
            .attr("svg:y", points(y)),
    }
}
