//! Filter primitives (§15).

use quickfuzz_generate::Generate;

use super::Href;
use super::attributes::{Attributes, Role, Scope};
use super::geometry::Rectangle;
use crate::Output;
use crate::markup::css::token::{Fraction, Number, Signed};
use crate::markup::css::value::Colour;
use crate::markup::syntax::{Joined, pairs};
use crate::parts::{Claim, words};

#[derive(Generate)]
pub(super) struct Primitive {
    effect: Effect,
    #[generate(chance = 0.5)]
    input: Option<Input>,
    #[generate(chance = 0.15)]
    region: Option<Rectangle>,
}

#[derive(Generate)]
enum Input {
    Standard(StandardInput),
    /// The result of a primitive before this one.
    Earlier(u8),
    #[generate(lie)]
    Later(#[generate(range = 0..3)] usize),
}

#[derive(Generate)]
enum Effect {
    Blend(Input, BlendMode),
    Composite(Input, CompositeOperator, [Number<-1, 1>; 4]),
    Displacement(Input, Signed, [Channel; 2]),
    Merge(#[generate(mean = 2)] Vec<Input>),
    ColourMatrix(Matrix),
    ComponentTransfer(#[generate(len = 1..=4)] Vec<Transfer>),
    Convolve(Kernel),
    Lighting(LightingName, Light, Colour, [Number<1, 5>; 2]),
    Flood(Colour, Fraction),
    Blur(#[generate(len = 1..=2)] Vec<Number<0, 5>>, EdgeMode),
    DropShadow([Number<0, 5>; 3], Colour),
    Morphology(MorphologyOperator, #[generate(len = 1..=2)] Vec<Number<0, 4>>),
    Offset([Signed; 2]),
    Image(Href),
    /// Rare, since librsvg 2.54 panics when the input lies outside the canvas.
    #[generate(weight = 0.25)]
    Tile,
    Turbulence(Fraction, crate::parts::Number<1, 3>, #[generate(mean = 1.5)] Vec<NoiseSetting>),
}

#[derive(Generate)]
enum Matrix {
    Full([Number<-1, 1>; 5], Claim),
    Saturate(Fraction),
    HueRotate(Number<0, 360>),
    #[generate(weight = 0.5)]
    LuminanceToAlpha,
}

#[derive(Generate)]
struct Transfer(Channel, TransferType, #[generate(mean = 3)] Vec<Fraction>);

#[derive(Generate)]
struct Kernel {
    #[generate(range = 1..=4)]
    order: [usize; 2],
    stated_width: Claim,
    target: crate::parts::Index,
    /// They are repeated to fill the kernel.
    weights: [Number<-2, 3>; 5],
    edge_mode: EdgeMode,
    #[generate(mean = 1)]
    settings: Vec<KernelSetting>,
}

#[derive(Generate)]
enum Light {
    Distant([Number<0, 360>; 2]),
    Point([Signed; 3]),
    Spot([Signed; 3], [Signed; 3], Number<1, 90>),
    #[generate(lie)]
    Missing,
}

impl Primitive {
    /// `position` is its place in the filter, which also names its result.
    pub fn write(&self, out: &mut Output, scope: &mut Scope, position: usize) {
        let mut attributes = Attributes::default();
        attributes.set("result", format_args!("r{position}"));
        self.input.iter().for_each(|input| attributes.set("in", input.name(position)));
        self.region.iter().for_each(|region| attributes.rectangle(region));
        let name = self.effect.describe(&mut attributes, scope, position);
        attributes.write(out, name, |out| self.effect.write_children(out, position));
    }
}

impl Input {
    fn name(&self, position: usize) -> String {
        match self {
            Self::Standard(name) => name.to_string(),
            Self::Earlier(_) if position == 0 => "SourceGraphic".to_owned(),
            Self::Earlier(index) => format!("r{}", usize::from(*index) % position),
            Self::Later(by) => format!("r{}", position + by),
        }
    }
}

impl Effect {
    /// Sets its attributes, and returns its element's name.
    fn describe(&self, to: &mut Attributes, scope: &mut Scope, position: usize) -> &'static str {
        if let Self::Blend(second, _)
        | Self::Composite(second, ..)
        | Self::Displacement(second, ..) = self
        {
            to.set("in2", second.name(position));
        }
        match self {
            Self::Blend(_, mode) => {
                to.set("mode", mode);
                "feBlend"
            }
            Self::Composite(_, operator, factors) => {
                to.set("operator", operator);
                to.each(&["k1", "k2", "k3", "k4"], factors);
                "feComposite"
            }
            Self::Displacement(_, scale, channels) => {
                to.set("scale", scale);
                to.each(&["xChannelSelector", "yChannelSelector"], channels);
                "feDisplacementMap"
            }
            Self::Merge(_) => "feMerge",
            Self::ColourMatrix(matrix) => {
                matrix.describe(to);
                "feColorMatrix"
            }
            Self::ComponentTransfer(_) => "feComponentTransfer",
            Self::Convolve(kernel) => {
                kernel.describe(to);
                "feConvolveMatrix"
            }
            Self::Lighting(name, _, colour, factors) => {
                let is_diffuse = name.0 == "feDiffuseLighting";
                to.set("lighting-color", colour);
                to.set("surfaceScale", &factors[0]);
                to.set(
                    if is_diffuse { "diffuseConstant" } else { "specularExponent" },
                    &factors[1],
                );
                name.0
            }
            Self::Flood(colour, opacity) => {
                to.set("flood-color", colour);
                to.set("flood-opacity", opacity);
                "feFlood"
            }
            Self::Blur(deviations, edge_mode) => {
                to.set("stdDeviation", Joined(deviations, " "));
                to.set("edgeMode", edge_mode);
                "feGaussianBlur"
            }
            Self::DropShadow(lengths, colour) => {
                to.each(&["dx", "dy", "stdDeviation"], lengths);
                to.set("flood-color", colour);
                "feDropShadow"
            }
            Self::Morphology(operator, radii) => {
                to.set("operator", operator);
                to.set("radius", Joined(radii, " "));
                "feMorphology"
            }
            Self::Offset(by) => {
                to.each(&["dx", "dy"], by);
                "feOffset"
            }
            Self::Image(source) => {
                to.href(source, scope, Role::is_drawn);
                "feImage"
            }
            Self::Tile => "feTile",
            Self::Turbulence(frequency, octaves, settings) => {
                to.set("baseFrequency", frequency);
                to.set("numOctaves", octaves.u32());
                to.pairs(settings);
                "feTurbulence"
            }
        }
    }

    fn write_children(&self, out: &mut Output, position: usize) {
        match self {
            Self::Merge(inputs) => {
                for input in inputs {
                    let mut attributes = Attributes::default();
                    attributes.set("in", input.name(position));
                    attributes.write(out, "feMergeNode", |_| {});
                }
            }
            Self::ComponentTransfer(functions) => functions.iter().for_each(|it| it.write(out)),
            Self::Lighting(_, light, ..) => light.write(out),
            _ => {}
        }
    }
}

/// The first `count` of `numbers` repeated without end.
fn cycled<const LOW: i32, const HIGH: i32>(numbers: &[Number<LOW, HIGH>], count: usize) -> String {
    Joined(&numbers.iter().cycle().take(count).collect::<Vec<_>>(), " ").to_string()
}

impl Matrix {
    fn describe(&self, to: &mut Attributes) {
        match self {
            Self::Full(row, count) => to.set("values", cycled(row, count.u8(20).into())),
            Self::Saturate(amount) => {
                to.each(&["type", "values"], &["saturate", &amount.to_string()])
            }
            Self::HueRotate(angle) => {
                to.each(&["type", "values"], &["hueRotate", &angle.to_string()])
            }
            Self::LuminanceToAlpha => to.set("type", "luminanceToAlpha"),
        }
    }
}

impl Kernel {
    fn describe(&self, to: &mut Attributes) {
        let [width, height] = self.order;
        to.set("order", format_args!("{} {height}", self.stated_width.u32(width)));
        to.set("kernelMatrix", cycled(&self.weights, width * height));
        to.set("targetX", self.target.of(width, 32));
        to.set("edgeMode", self.edge_mode);
        to.pairs(&self.settings);
    }
}

impl Transfer {
    fn write(&self, out: &mut Output) {
        let Self(channel, kind, numbers) = self;
        let mut attributes = Attributes::default();
        attributes.set("type", kind);
        match kind.0 {
            "linear" => attributes.each(&["slope", "intercept"], numbers),
            "gamma" => attributes.each(&["amplitude", "exponent", "offset"], numbers),
            _ => attributes.set("tableValues", Joined(numbers, " ")),
        }
        attributes.write(out, &format!("feFunc{channel}"), |_| {});
    }
}

impl Light {
    fn write(&self, out: &mut Output) {
        let mut attributes = Attributes::default();
        let name = match self {
            Self::Distant(direction) => {
                attributes.each(&["azimuth", "elevation"], direction);
                "feDistantLight"
            }
            Self::Point(position) => {
                attributes.each(&["x", "y", "z"], position);
                "fePointLight"
            }
            Self::Spot(position, target, cone) => {
                attributes.each(&["x", "y", "z"], position);
                attributes.each(&["pointsAtX", "pointsAtY", "pointsAtZ"], target);
                attributes.set("limitingConeAngle", cone);
                "feSpotLight"
            }
            Self::Missing => return,
        };
        attributes.write(out, name, |_| {});
    }
}

pairs! {
    NoiseSetting = "type = turbulence|fractalNoise; stitchTiles = stitch|noStitch; seed = 1|-7|2147483647";
    KernelSetting = "divisor = 1|.1|-4; bias = .5|-1; preserveAlpha = true|false; kernelUnitLength = 1|2 3";
}

words! {
    StandardInput = "SourceGraphic SourceAlpha BackgroundImage BackgroundAlpha FillPaint StrokePaint";
    BlendMode = "normal multiply screen darken lighten overlay color-dodge color-burn hard-light
        soft-light difference exclusion hue saturation color luminosity";
    CompositeOperator = "over in out atop xor lighter arithmetic arithmetic";
    Channel = "R G B A";
    LightingName = "feDiffuseLighting feSpecularLighting";
    EdgeMode = "none duplicate wrap";
    MorphologyOperator = "erode dilate";
    TransferType = "identity table discrete linear gamma";
}
