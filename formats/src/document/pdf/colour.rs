//! Colour spaces (§8.6) and patterns (§8.7).

use quickfuzz_generate::Generate;

use super::content::{Canvas, Drawing};
use crate::document::imaging::{
    Colourant, Dialect, Dict, Filters, Flaws, Function, Matrix, Object,
};
use crate::document::imaging::{Device, Shading, Tint, array, dict};
use crate::parts::{Blob, Claim, Fill, Times};

#[derive(Generate)]
pub(super) enum Space {
    #[generate(weight = 5)]
    Device(Device),
    Calibrated(Calibrated, Flaws),
    /// The profile is not one, so readers fall back on the alternate space.
    #[generate(lie, weight = 2)]
    IccBased(Device, Blob, Flaws),
    Separation(Colourant, Box<Alternate>),
    DeviceN {
        #[generate(range = 1..=4)]
        colourants: usize,
        has_attributes: bool,
        alternate: Box<Alternate>,
    },
    /// A space that is its own base.
    #[generate(lie)]
    Cyclic,
    #[generate(extreme, weight = 0.2)]
    Nested(Times),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Calibrated {
    Grey,
    Rgb,
    Lab,
}

#[derive(Generate)]
pub(super) struct Alternate {
    space: Device,
    transform: Function,
    flaws: Flaws,
}

/// The table of an indexed space (§8.6.6.3).
#[derive(Generate)]
pub(super) struct Palette {
    #[generate(range = 0..=40)]
    highest: usize,
    entries: Claim,
    colours: Fill,
    #[generate(chance = 0.4)]
    in_stream: Option<Filters>,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) enum Paint {
    #[generate(weight = 5)]
    Device(Device, Tint),
    #[generate(weight = 2)]
    InSpace(Space, Tint),
    #[generate(weight = 2)]
    Indexed(Space, Box<Palette>),
    #[generate(weight = 10)]
    Tiles(Box<Tiling>),
    Shading(Space, Box<Shading>, Option<Matrix>),
}

/// §8.7.3.
#[derive(Generate)]
pub(super) struct Tiling {
    cell: Drawing,
    /// The colour of a pattern that has none of its own.
    #[generate(chance = 0.3)]
    colour: Option<(Device, Tint)>,
    #[generate(range = 1..=3)]
    spacing: u8,
    #[generate(with = |source| *source.pick(&[[200, 200], [250, 160], [-200, 200], [900, 900]]))]
    steps: [i32; 2],
    /// In thousandths.
    #[generate(range = 150..=600)]
    scale: i64,
    flaws: Flaws,
}

impl Space {
    pub fn components(&self) -> usize {
        match self {
            Self::Device(device) | Self::IccBased(device, ..) => device.components(),
            Self::Calibrated(Calibrated::Rgb | Calibrated::Lab, _) => 3,
            Self::DeviceN { colourants, .. } => *colourants,
            _ => 1,
        }
    }

    pub fn object(&self) -> Object {
        match self {
            Self::Device(device) => device.name().into(),
            Self::Calibrated(kind, flaws) => kind.object(*flaws),
            Self::IccBased(device, profile, flaws) => {
                let entries = dict! { N: device.components(), Alternate: device.name() };
                array!["ICCBased", flaws.on(entries.stream(profile.bytes(), Filters::NONE))]
            }
            Self::Separation(name, alternate) => {
                alternate.space("Separation", (*name).into(), 1, None)
            }
            Self::DeviceN { colourants, has_attributes, alternate } => {
                let names = ["Gold", "Cyan", "Black", "None"].into_iter().take(*colourants);
                let attributes = has_attributes.then(|| {
                    let gold = alternate.space("Separation", "Gold".into(), 1, None);
                    dict! { Subtype: "DeviceN", Colorants: dict! { Gold: gold } }
                });
                alternate.space("DeviceN", Object::list(names), *colourants, attributes)
            }
            Self::Cyclic => array!["Indexed", Object::Itself, 0, Object::string("abc")].indirect(),
            Self::Nested(times) => Object::Repeated(["[/Indexed ", " 0()]"], *times),
        }
    }

    pub fn shading(&self, shading: &Shading) -> Object {
        shading.object(self.object(), self.components(), Dialect::Pdf)
    }
}

impl Calibrated {
    fn object(self, flaws: Flaws) -> Object {
        let reals = |values: &[i64]| Object::list(values.iter().copied().map(Object::Thousandths));
        let (name, own) = match self {
            Self::Grey => ("CalGray", dict! { Gamma: Object::Thousandths(2200) }),
            Self::Rgb => {
                let matrix = reals(&[412, 213, 19, 358, 715, 119, 180, 72, 950]);
                ("CalRGB", dict! { Gamma: reals(&[2200, 1800, 1000]), Matrix: matrix })
            }
            Self::Lab => ("Lab", dict! { Range: [-128, 127, -128, 127] }),
        };
        let points = dict! { WhitePoint: reals(&[950, 1000, 1089]), BlackPoint: [0, 0, 0] };
        array![name, flaws.on(points.and(own))]
    }
}

impl Alternate {
    fn space(
        &self,
        kind: &'static str,
        names: Object,
        inputs: usize,
        more: Option<Dict>,
    ) -> Object {
        let transform = self.transform.object(inputs, self.space.components(), Dialect::Pdf);
        let items = [kind.into(), names, self.space.name().into(), transform];
        self.flaws.on(Object::list(items.into_iter().chain(more.map(Object::from)))).indirect()
    }
}

impl Palette {
    pub fn over(&self, base: &Space) -> Object {
        let table = self.colours.bytes((self.highest + 1) * base.components());
        let table = match self.in_stream {
            Some(filters) => Dict::default().stream(table, filters).into(),
            None => Object::String(table),
        };
        self.flaws.on(array!["Indexed", base.object(), self.entries.u32(self.highest), table])
    }
}

impl Paint {
    pub fn select(&self, canvas: &mut Canvas<'_>, for_strokes: bool) {
        let either = |operators: [&'static str; 2]| operators[usize::from(for_strokes)];
        let (space, colour) = match self {
            Self::Device(device, tint) => {
                let operators = [["g", "G"], ["rg", "RG"], ["k", "K"]][*device as usize];
                return canvas.apply(tint.components(device.components()), either(operators));
            }
            Self::InSpace(space, tint) => (space.object(), tint.components(space.components())),
            Self::Indexed(base, palette) => (palette.over(base), (palette.highest / 2).into()),
            Self::Tiles(tiling) => tiling.space_and_colour(canvas),
            Self::Shading(space, shading, matrix) => {
                let pattern =
                    dict! { PatternType: 2, Shading: space.shading(shading), Matrix: *matrix };
                ("Pattern".into(), canvas.resource("Pattern", pattern))
            }
        };
        let is_simple = matches!(self, Self::InSpace(Space::Device(_), _) | Self::Indexed(..));
        let space =
            if let Object::Name(_) = space { space } else { canvas.resource("ColorSpace", space) };
        canvas.apply(space, either(["cs", "CS"]));
        canvas.apply(colour, either(if is_simple { ["sc", "SC"] } else { ["scn", "SCN"] }));
    }
}

impl Tiling {
    fn space_and_colour(&self, canvas: &mut Canvas<'_>) -> (Object, Object) {
        let entries = dict! {
            PatternType: 1,
            PaintType: 1 + u8::from(self.colour.is_some()),
            TilingType: self.spacing,
            XStep: self.steps[0],
            YStep: self.steps[1],
            Matrix: [self.scale, 0, 0, self.scale, 0, 0].map(Object::Thousandths),
        };
        let pattern = self.flaws.on(self.cell.object(canvas.body, entries));
        let name = canvas.resource("Pattern", pattern);
        let Some((device, tint)) = self.colour else { return ("Pattern".into(), name) };
        let colour = tint.components(device.components()).into_items().into_iter().chain([name]);
        (array!["Pattern", device.name()], Object::list(colour))
    }
}
