//! Shapes, as Word 97 and later write them.

use quickfuzz_generate::Generate;

use super::super::content::{Frame, int};
use super::text::group;
use crate::parts::{Claim, Number, Word, words};
use crate::{Encode, Output};

/// Two of Office's types of shape.
pub(super) const PICTURE_FRAME: i64 = 75;
pub(super) const TEXT_BOX: i64 = 202;

#[derive(Default, Generate)]
pub(super) struct ShapeInstructions {
    /// How text flows around the shape.
    #[generate(chance = 0.5)]
    wrap: Option<Number<1, 5>>,
    #[generate(mean = 1)]
    properties: Vec<ShapeProperty>,
}

#[derive(Generate)]
enum ShapeProperty {
    Flag(ShapeFlag, bool),
    Choice(ShapeChoice, Number<0, 4>),
    Amount(ShapeAmount, Number<0, 0xff_ffff>),
    Text(ShapeText, Word),
    /// An array, which states the size of an element and their number.
    Points {
        name: ShapePoints,
        element_size: Claim,
        count: Claim,
        #[generate(len = 2..=4)]
        points: Vec<[Number<0, 2000>; 2]>,
    },
}

words! {
    ShapeFlag = "fFilled fLine fFlipH fFlipV fShadow fBehindDocument fHidden fGtext";
    ShapeChoice = "fillType lineDashing lineStyle lineEndArrowhead posh posrelv anchorText";
    ShapeAmount = "fillColor fillBackColor lineColor lineWidth rotation adjustValue geoRight";
    ShapeText = "wzName wzDescription gtextUNICODE";
    ShapePoints = "pVerticies pWrapPolygonVertices pConnectionSites";
}

impl ShapeInstructions {
    /// Writes a shape of the type `kind`, with what `content` adds to its instructions.
    pub fn write(
        &self,
        out: &mut Output,
        frame: &Frame,
        kind: i64,
        content: impl FnOnce(&mut Output),
    ) {
        let [left, top] = frame.floats_at.map_or([0; 2], |at| at.map(int));
        let [width, height] = frame.size();
        group(out, "\\shp", |out| {
            group(out, "\\*\\shpinst", |out| {
                write!(out, "\\shpleft{left}\\shptop{top}");
                write!(out, "\\shpright{}\\shpbottom{}", left + width, top + height);
                self.wrap.inspect(|wrap| write!(out, "\\shpwr{}", int(*wrap)));
                property(out, "shapeType", |out| write!(out, "{kind}"));
                self.properties.iter().for_each(|property| property.encode(out));
                content(out);
            });
        });
    }
}

pub(super) fn property(out: &mut Output, name: &str, value: impl FnOnce(&mut Output)) {
    group(out, &format!("\\sp{{\\sn {name}}}"), |out| group(out, "\\sv ", value));
}

impl Encode for ShapeProperty {
    fn encode(&self, out: &mut Output) {
        let (name, value) = match self {
            Self::Flag(name, is_set) => (name.0, u8::from(*is_set).to_string()),
            Self::Choice(name, choice) => (name.0, int(*choice).to_string()),
            Self::Amount(name, amount) => (name.0, int(*amount).to_string()),
            Self::Text(name, text) => (name.0, text.to_string()),
            Self::Points { name, element_size, count, points } => {
                let header = format!("{};{}", element_size.u32(8), count.u32(points.len()));
                let points = points.iter().map(|&[x, y]| format!(";({},{})", int(x), int(y)));
                (name.0, header + &String::from_iter(points))
            }
        };
        property(out, name, |out| out.put(value));
    }
}
