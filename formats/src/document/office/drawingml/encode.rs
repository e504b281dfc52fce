//! Writes DrawingML, whose namespace has the prefix `a`.

use super::super::content::{Picture, int};
use super::super::figure::{Figure, Notation};
use super::super::package::tag;
use super::{
    BaseColour, Blip, BlipEffect, Geometry, Shade, ShapeColour, ShapeEffect, ShapeFill,
    ShapeOutline, ShapeProperties,
};
use crate::markup::writer::Tag;
use crate::{Encode, Output};

pub(in super::super) const NAMESPACE: &str =
    "http://schemas.openxmlformats.org/drawingml/2006/main";

/// DrawingML's units in a twip, in a degree and in a percent.
pub(in super::super) const EMU: i64 = 635;
const DEGREE: i64 = 60_000;
const PERCENT: i64 = 1000;

const NOTATION: Notation = Notation {
    width: "w",
    height: "h",
    adjustment: "adj",
    guide: "g",
    commands: ["a:moveTo", "a:lnTo", "a:quadBezTo", "a:cubicBezTo"],
};

/// Writes a picture (§20.2.2.5, §20.5.2.25) of the image that has this number, in the namespace
/// that has this `prefix`.
pub(in super::super) fn picture(
    out: &mut Output,
    prefix: &str,
    (picture, image): (&Picture, usize),
    blip: &Blip,
    shape: &ShapeProperties,
) {
    let element = |name| Tag::new(format!("{prefix}:{name}"));
    element("pic").around(out, |out| {
        element("nvPicPr").around(out, |out| {
            element("cNvPr").attr("id", 0).attr("name", "picture").empty(out);
            element("cNvPicPr").empty(out);
        });
        element("blipFill").around(out, |out| {
            tag!("a:blip", "r:embed" = format!("image{image}"))
                .around_any(out, |out| blip.effect.iter().for_each(|it| it.encode(out)));
            if let Some(percent) = picture.crop {
                tag!("a:srcRect", "l" = int(percent) * PERCENT).empty(out);
            }
            match blip.tiles.map(|(scale, corner)| (int(scale) * PERCENT, corner)) {
                Some((scale, corner)) => {
                    tag!("a:tile", "sx" = scale, "sy" = scale, "algn" = corner).empty(out)
                }
                None => tag!("a:stretch").empty(out),
            }
        });
        element("spPr").around(out, |out| shape.write(out, picture.frame.size()));
    });
}

impl ShapeProperties {
    /// Writes the children of an `spPr`, for a shape of this size in twips.
    pub fn write(&self, out: &mut Output, [width, height]: [i64; 2]) {
        let mut transform = tag!("a:xfrm").opt("rot", self.rotation.map(|it| int(it) * DEGREE));
        self.mirror.inspect(|mirror| transform.set(mirror.0, 1));
        transform.around(out, |out| {
            tag!("a:ext", "cx" = width * EMU, "cy" = height * EMU).empty(out);
        });
        self.geometry.encode(out);
        self.fill.iter().for_each(|fill| fill.encode(out));
        self.outline.iter().for_each(|outline| outline.encode(out));
        self.effect.iter().for_each(|it| tag!("a:effectLst").around(out, |out| it.encode(out)));
    }
}

fn adjustments(out: &mut Output, value: Option<i64>) {
    let guide = value.map(|value| tag!("a:gd", "name" = "adj", "fmla" = format!("val {value}")));
    tag!("a:avLst").around_any(out, |out| guide.iter().for_each(|guide| guide.empty(out)));
}

impl Encode for Geometry {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Rectangle => tag!("a:prstGeom", "prst" = "rect").empty(out),
            Self::Preset(name, adjustment) => tag!("a:prstGeom", "prst" = name)
                .around(out, |out| adjustments(out, adjustment.map(int))),
            Self::Custom(figure) => tag!("a:custGeom").around(out, |out| custom(out, figure)),
        }
    }
}

fn custom(out: &mut Output, figure: &Figure) {
    adjustments(out, Some(int(figure.adjustment)));
    tag!("a:gdLst").around(out, |out| {
        for (at, (operator, terms)) in figure.guides(&NOTATION).into_iter().enumerate() {
            let formula = format!("{} {}", operator.drawing_ml, terms.join(" "));
            tag!("a:gd", "name" = format!("g{at}"), "fmla" = formula).empty(out);
        }
    });
    let steps = |out: &mut Output| {
        for (command, ordinates) in figure.path(&NOTATION) {
            tag!(command).around(out, |out| {
                for [x, y] in ordinates.as_chunks().0 {
                    tag!("a:pt", "x" = x, "y" = y).empty(out);
                }
            });
        }
        if figure.is_closed {
            tag!("a:close").empty(out);
        }
    };
    tag!("a:pathLst").around(out, |out| tag!("a:path", "w" = 100, "h" = 100).around(out, steps));
}

impl Encode for ShapeFill {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::None => tag!("a:noFill").empty(out),
            Self::Solid(colour) => colour.inside(out, tag!("a:solidFill")),
            Self::Gradient { stops, shade } => tag!("a:gradFill").around(out, |out| {
                tag!("a:gsLst").around(out, |out| {
                    for (position, colour) in stops {
                        colour.inside(out, tag!("a:gs", "pos" = int(*position) * PERCENT));
                    }
                });
                match shade {
                    Shade::Linear(angle) => tag!("a:lin", "ang" = int(*angle) * DEGREE).empty(out),
                    Shade::Path(path) => tag!("a:path", "path" = path).empty(out),
                }
            }),
            Self::Pattern(name, [front, back]) => {
                tag!("a:pattFill", "prst" = name).around(out, |out| {
                    front.inside(out, tag!("a:fgClr"));
                    back.inside(out, tag!("a:bgClr"));
                });
            }
        }
    }
}

impl ShapeColour {
    fn inside(&self, out: &mut Output, parent: Tag) {
        parent.around(out, |out| self.encode(out));
    }
}

impl Encode for ShapeColour {
    fn encode(&self, out: &mut Output) {
        let base = match self.base {
            BaseColour::Rgb([red, green, blue]) => {
                tag!("a:srgbClr", "val" = format!("{red:02X}{green:02X}{blue:02X}"))
            }
            BaseColour::Hsl(hue, shares) => {
                let [saturation, luminance] = shares.map(|share| int(share) * PERCENT);
                tag!("a:hslClr", "hue" = int(hue) * DEGREE, "sat" = saturation, "lum" = luminance)
            }
            BaseColour::Scheme(name) => tag!("a:schemeClr", "val" = name),
            BaseColour::Preset(name) => tag!("a:prstClr", "val" = name),
            BaseColour::System(name) => tag!("a:sysClr", "val" = name),
        };
        base.around_any(out, |out| {
            if let Some((change, amount)) = self.change {
                tag!(format!("a:{change}"), "val" = int(amount) * PERCENT).empty(out);
            }
        });
    }
}

impl Encode for ShapeOutline {
    fn encode(&self, out: &mut Output) {
        let line =
            tag!("a:ln", "w" = int(self.width) * EMU, "cap" = self.cap, "cmpd" = self.compound);
        line.around(out, |out| {
            self.colour.inside(out, tag!("a:solidFill"));
            self.dash.inspect(|dash| tag!("a:prstDash", "val" = dash).empty(out));
            tag!(format!("a:{}", self.join)).empty(out);
            self.arrow.inspect(|head| tag!("a:tailEnd", "type" = head).empty(out));
        });
    }
}

impl Encode for ShapeEffect {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Shadow { is_inner, distance, angle, colour } => {
                let name = if *is_inner { "a:innerShdw" } else { "a:outerShdw" };
                colour.inside(
                    out,
                    tag!(name, "dist" = int(*distance) * EMU, "dir" = int(*angle) * DEGREE),
                );
            }
            Self::Glow(radius, colour) => {
                colour.inside(out, tag!("a:glow", "rad" = int(*radius) * EMU))
            }
            Self::SoftEdge(radius) => tag!("a:softEdge", "rad" = int(*radius) * EMU).empty(out),
            Self::Reflection(gap) => tag!("a:reflection", "dist" = int(*gap) * EMU).empty(out),
        }
    }
}

impl Encode for BlipEffect {
    fn encode(&self, out: &mut Output) {
        let share = |percent| int::<0, 100>(percent) * PERCENT;
        match *self {
            Self::Grey => tag!("a:grayscl").empty(out),
            Self::BlackAndWhite(limit) => tag!("a:biLevel", "thresh" = share(limit)).empty(out),
            Self::Opacity(amount) => tag!("a:alphaModFix", "amt" = share(amount)).empty(out),
            Self::Luminance { brightness, contrast } => {
                tag!("a:lum", "bright" = share(brightness), "contrast" = share(contrast))
                    .empty(out);
            }
            Self::Duotone(ref colours) => {
                tag!("a:duotone").around(out, |out| colours.iter().for_each(|it| it.encode(out)));
            }
        }
    }
}
