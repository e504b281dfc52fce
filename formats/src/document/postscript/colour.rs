//! Colour spaces (PLRM §4.8), patterns (§4.9) and rendering (§7).

use quickfuzz_generate::Generate;

use super::graphics::Shape;
use super::program::{Code, Emit};
use crate::document::imaging::{Colourant, Dialect, Flaws, Formula, Object, PAGE_SIDE, Shading};
use crate::document::imaging::{Device, Tint, array, dict};
use crate::parts::{Fill, words};

#[derive(Generate)]
pub(super) enum Paint {
    #[generate(weight = 5)]
    Device(Device, Tint),
    Hsb(Tint),
    #[generate(weight = 3)]
    InSpace(Space, Tint),
    #[generate(weight = 3)]
    Tiles(Tiling),
    Shading(Device, Box<Shading>),
}

#[derive(Generate)]
pub(super) struct Space {
    kind: SpaceKind,
    flaws: Flaws,
}

#[derive(Generate)]
enum SpaceKind {
    #[generate(weight = 3)]
    Device(Device),
    CieA(Formula),
    CieAbc(Formula),
    /// Three or four components, through a table.
    CieTable(#[generate(range = 3..=4)] usize, Fill),
    /// The table is a string, or else a procedure.
    Indexed(Device, Option<Fill>),
    Separation(Colourant, Device, Formula),
    DeviceN(#[generate(range = 1..=3)] usize, Device, Formula),
}

#[derive(Generate)]
pub(super) struct Tiling {
    cell: Shape,
    /// The colour of a pattern that has none of its own.
    #[generate(chance = 0.3)]
    colour: Option<Tint>,
    #[generate(range = 1..=3)]
    spacing: u8,
    #[generate(range = 150..=260)]
    steps: [i32; 2],
    /// In thousandths.
    #[generate(range = 100..=500)]
    scale: i64,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) enum Rendering {
    Curve(CurveOperator, Formula),
    Screen(#[generate(range = 20..=90)] [u8; 2], Spot),
    SpotHalftone(#[generate(range = 20..=90)] [u8; 2], Spot, Flaws),
    Thresholds(#[generate(range = 1..=8)] [usize; 2], Fill, Flaws),
    Tolerance(Tolerance),
}

words! {
    pub(crate) CurveOperator = [
        "settransfer", "setblackgeneration", "setundercolorremoval", "dup 2 copy setcolortransfer",
    ];
    pub(crate) Spot = [
        "{pop}", "{dup mul exch dup mul add 2 div}", "{180 mul cos exch 180 mul cos add 2 div}",
    ];
    pub(crate) Tolerance = [
        "0.2 setflat", "20 setflat", "0.1 setsmoothness", "true setoverprint", "false setoverprint",
    ];
}

fn procedure(formula: &Formula, inputs: usize, outputs: usize) -> Object {
    Object::token(formula.procedure(inputs, outputs))
}

impl Emit for Paint {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Device(device, tint) => {
                let operator = ["setgray", "setrgbcolor", "setcmykcolor"][*device as usize];
                code.apply(tint.components(device.components()), operator);
            }
            Self::Hsb(tint) => code.apply(tint.components(3), "sethsbcolor"),
            Self::InSpace(space, tint) => {
                space.emit(code);
                code.apply(tint.components(space.components()), "setcolor");
            }
            Self::Tiles(tiling) => tiling.emit(code),
            Self::Shading(device, shading) => {
                let shading =
                    shading.object(device.name().into(), device.components(), Dialect::PostScript);
                code.apply(
                    dict! { PatternType: 2, Shading: shading },
                    "matrix makepattern setpattern",
                );
            }
        }
    }
}

impl Space {
    pub fn components(&self) -> usize {
        match self.kind {
            SpaceKind::Device(device) => device.components(),
            SpaceKind::CieAbc(_) => 3,
            SpaceKind::CieTable(count, _) | SpaceKind::DeviceN(count, ..) => count,
            SpaceKind::CieA(_) | SpaceKind::Indexed(..) | SpaceKind::Separation(..) => 1,
        }
    }

    /// The highest value of a component.
    pub fn top(&self) -> usize {
        if let SpaceKind::Indexed(..) = self.kind { 15 } else { 1 }
    }
}

impl Emit for Space {
    fn emit(&self, code: &mut Code<'_>) {
        let white = dict! { WhitePoint: [950, 1000, 1089].map(Object::Thousandths) };
        let space = match &self.kind {
            SpaceKind::Device(device) => array![device.name()],
            SpaceKind::CieA(curve) => {
                array![
                    "CIEBasedA",
                    white.and(dict! { DecodeA: procedure(curve, 1, 1), RangeA: [0, 1] })
                ]
            }
            SpaceKind::CieAbc(curve) => {
                let curves = Object::Array(vec![procedure(curve, 1, 1); 3]);
                let entries = dict! { DecodeABC: curves, MatrixLMN: [1, 0, 0, 0, 1, 0, 0, 0, 1] };
                array!["CIEBasedABC", white.and(entries)]
            }
            SpaceKind::CieTable(count, fill) => {
                let plane = Object::list(fill.bytes(24).chunks(12).map(Object::string));
                let (name, table) = match count {
                    3 => ("CIEBasedDEF", array![2, 2, 2, plane]),
                    _ => ("CIEBasedDEFG", array![2, 2, 2, 2, [plane.clone(), plane]]),
                };
                array![name, white.and(dict! { Table: table })]
            }
            SpaceKind::Indexed(base, table) => {
                let ramp = format!("{{16 div{}}}", " dup".repeat(base.components() - 1));
                let table = table.map(|fill| Object::String(fill.bytes(16 * base.components())));
                array!["Indexed", base.name(), self.top(), table.unwrap_or(Object::token(ramp))]
            }
            SpaceKind::Separation(name, base, transform) => {
                array!["Separation", *name, base.name(), procedure(transform, 1, base.components())]
            }
            SpaceKind::DeviceN(count, base, transform) => {
                let names = Object::list(["Gold", "Cyan", "Black"].into_iter().take(*count));
                array![
                    "DeviceN",
                    names,
                    base.name(),
                    procedure(transform, *count, base.components())
                ]
            }
        };
        code.all(&[&self.flaws.on(space), &"setcolorspace"]);
    }
}

impl Emit for Tiling {
    fn emit(&self, code: &mut Code<'_>) {
        let paint = code.procedure(|code| match self.colour {
            Some(_) => {
                code.put("pop");
                self.cell.write_uncoloured(code);
            }
            None => self.cell.write_after(code, "pop"),
        });
        let pattern = self.flaws.on(dict! {
            PatternType: 1,
            PaintType: 1 + u8::from(self.colour.is_some()),
            TilingType: self.spacing,
            BBox: [0, 0, PAGE_SIDE, PAGE_SIDE],
            XStep: self.steps[0],
            YStep: self.steps[1],
            PaintProc: paint,
        });
        if let Some(tint) = self.colour {
            code.put("/DeviceRGB setcolorspace");
            code.apply(tint.components(3), "");
        }
        let matrix = [self.scale, 0, 0, self.scale, 0, 0].map(Object::Thousandths);
        code.apply(array![pattern, matrix], "makepattern setpattern");
    }
}

impl Emit for Rendering {
    fn emit(&self, code: &mut Code<'_>) {
        match self {
            Self::Curve(operator, curve) => code.apply(procedure(curve, 1, 1), operator.0),
            Self::Screen([frequency, angle], spot) => {
                code.apply(array![*frequency, *angle, Object::token(spot.0)], "setscreen");
            }
            Self::SpotHalftone([frequency, angle], spot, flaws) => {
                let spot = Object::token(spot.0);
                let entries = dict! { HalftoneType: 1, Frequency: *frequency, Angle: *angle, SpotFunction: spot };
                code.apply(flaws.on(entries), "sethalftone");
            }
            Self::Thresholds([width, height], fill, flaws) => {
                let levels = Object::String(fill.bytes(width * height));
                let entries =
                    dict! { HalftoneType: 3, Width: *width, Height: *height, Thresholds: levels };
                code.apply(flaws.on(entries), "sethalftone");
            }
            Self::Tolerance(tolerance) => code.put(tolerance.0),
        }
    }
}
