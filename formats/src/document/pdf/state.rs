//! The graphics state (§8.4), and transparency (§11.6).

use quickfuzz_generate::Generate;

use super::content::{Canvas, Form};
use super::fonts::Font;
use crate::document::imaging::{Dash, Dialect, Dict, Flaws, Function, Object, Tint, Unit};
use crate::document::imaging::{Device, Filters, array, dict};
use crate::parts::{Fill, words};

#[derive(Generate)]
pub(super) enum Setting {
    Line(Line),
    Rendering(Intent, #[generate(range = 0..=100)] u8),
    #[generate(weight = 3)]
    Parameters(#[generate(len = 1..=3)] Vec<Parameter>, Flaws),
}

#[derive(Generate)]
pub(super) struct Line {
    #[generate(range = 0..=12)]
    width: u8,
    #[generate(range = 0..=2)]
    cap: u8,
    #[generate(range = 0..=2)]
    join: u8,
    #[generate(range = 1..=12)]
    mitre_limit: u8,
    dash: Dash,
}

/// Entries of a graphics state parameter dictionary (§8.4.5).
#[derive(Generate)]
pub(super) enum Parameter {
    Line(Line),
    #[generate(weight = 3)]
    Blend(BlendMode, #[generate(chance = 0.1)] bool),
    #[generate(weight = 2)]
    Alpha([Unit; 2], #[generate(chance = 0.2)] bool),
    Overprint(#[generate(range = 0..=1)] [u8; 3]),
    Rendering(Intent, Unit),
    #[generate(weight = 4)]
    SoftMask(Box<SoftMask>),
    #[generate(weight = 0.3)]
    NoSoftMask,
    Curve(CurveName, Box<Function>),
    Halftone(Halftone),
    #[generate(weight = 0.3)]
    Font(Box<Font>),
}

#[derive(Generate)]
pub(super) struct SoftMask {
    is_luminosity: bool,
    form: Form,
    backdrop: Option<Tint>,
    #[generate(chance = 0.3)]
    transfer: Option<Function>,
    flaws: Flaws,
}

/// §10.5.5.
#[derive(Generate)]
pub(super) enum Halftone {
    Spot(SpotFunction, #[generate(range = 10..=90)] [u8; 2]),
    Thresholds(#[generate(range = 1..=8)] [usize; 2], Fill),
}

/// §11.6.6.
#[derive(Generate)]
pub(super) struct Group {
    #[generate(chance = 0.5)]
    space: Option<Device>,
    #[generate(chance = 0.5)]
    isolated: bool,
    #[generate(chance = 0.3)]
    knockout: bool,
}

words! {
    pub(crate) Intent = [
        "Perceptual", "Saturation", "RelativeColorimetric", "AbsoluteColorimetric",
    ];
    pub(crate) BlendMode = [
        "Normal", "Multiply", "Screen", "Overlay", "Darken", "Lighten", "ColorDodge", "ColorBurn",
        "HardLight", "SoftLight", "Difference", "Exclusion", "Hue", "Saturation", "Color",
        "Luminosity", "Compatible",
    ];
    /// Transfer, black generation and undercolour removal.
    pub(crate) CurveName = ["TR", "TR2", "BG", "BG2", "UCR", "UCR2"];
    pub(crate) SpotFunction = ["SimpleDot", "Round", "Line", "Ellipse", "Diamond", "Cross"];
}

impl Setting {
    pub fn apply(&self, canvas: &mut Canvas<'_>) {
        match self {
            Self::Line(line) => {
                canvas.apply(line.width, "w");
                canvas.apply(line.cap, "J");
                canvas.apply(line.join, "j");
                canvas.apply(line.mitre_limit, "M");
                canvas.apply(&line.dash, "d");
            }
            Self::Rendering(intent, flatness) => {
                canvas.apply(*intent, "ri");
                canvas.apply(*flatness, "i");
            }
            Self::Parameters(parameters, flaws) => {
                let mut state = dict! { Type: "ExtGState" };
                for (key, value) in parameters.iter().flat_map(|it| it.entries(canvas).0) {
                    state.0.retain(|(earlier, _)| *earlier != key);
                    state.set(key, value);
                }
                let name = canvas.resource("ExtGState", flaws.on(state));
                canvas.apply(name, "gs");
            }
        }
    }
}

impl Parameter {
    fn entries(&self, canvas: &mut Canvas<'_>) -> Dict {
        match self {
            Self::Line(Line { width, cap, join, mitre_limit, dash }) => {
                dict! { LW: *width, LC: *cap, LJ: *join, ML: *mitre_limit, D: dash }
            }
            Self::Blend(mode, false) => dict! { BM: *mode },
            Self::Blend(mode, true) => dict! { BM: array![*mode, "Normal"] },
            Self::Alpha([stroke, fill], is_shape) => {
                dict! { CA: *stroke, ca: *fill, AIS: *is_shape }
            }
            Self::Overprint([stroke, fill, mode]) => {
                dict! { OP: *stroke == 1, op: *fill == 1, OPM: *mode }
            }
            Self::Rendering(intent, smoothness) => {
                dict! { RI: *intent, FL: 2, SM: *smoothness, SA: true, TK: false, UseBlackPtComp: "ON" }
            }
            Self::SoftMask(mask) => dict! { SMask: mask.object(canvas) },
            Self::NoSoftMask => dict! { SMask: "None" },
            Self::Curve(name, curve) => {
                Dict(vec![(name.0.into(), curve.object(1, 1, Dialect::Pdf))])
            }
            Self::Halftone(Halftone::Spot(spot, [frequency, angle])) => dict! {
                HT: dict! { HalftoneType: 1, Frequency: *frequency, Angle: *angle, SpotFunction: *spot },
            },
            Self::Halftone(Halftone::Thresholds([width, height], fill)) => {
                let entries = dict! { HalftoneType: 6, Width: *width, Height: *height };
                dict! { HT: entries.stream(fill.bytes(width * height), Filters::NONE) }
            }
            Self::Font(font) => dict! { Font: array![font.object(canvas.body).indirect(), 12] },
        }
    }
}

impl SoftMask {
    fn object(&self, canvas: &mut Canvas<'_>) -> Object {
        let space = self.form.group.as_ref().and_then(|group| group.space);
        self.flaws.on(dict! {
            S: if self.is_luminosity { "Luminosity" } else { "Alpha" },
            G: self.form.object(canvas.body, true),
            BC: self.backdrop.map(|tint| tint.components(space.map_or(1, Device::components))),
            TR: self.transfer.as_ref().map(|it| it.object(1, 1, Dialect::Pdf)),
        })
    }
}

impl Group {
    pub fn object(&self) -> Object {
        let space = self.space.map(Device::name);
        dict! { S: "Transparency", CS: space, I: self.isolated, K: self.knockout }.into()
    }
}
