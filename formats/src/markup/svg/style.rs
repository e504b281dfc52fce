//! Presentation attributes (§6.4), and the `style` attribute.

use std::fmt::Display;

use quickfuzz_generate::Generate;

use super::attributes::{Attributes, Role, Scope};
use super::geometry::Extent;
use crate::Output;
use crate::markup::css::Declaration;
use crate::markup::css::token::{CommonIdent, Fraction, Number};
use crate::markup::css::value::{Colour, Filter};
use crate::markup::syntax::{Joined, Maybe, Reference, pairs};
use crate::parts::words;

#[derive(Generate)]
pub(super) struct Style {
    property: Property,
    /// It is a declaration in `style`, and not an attribute of its own.
    #[generate(chance = 0.25)]
    declared: bool,
}

#[derive(Generate)]
enum Property {
    /// §11.2.
    #[generate(weight = 6)]
    Paint(PaintName, Colour),
    #[generate(weight = 5)]
    Server(PaintName, Reference, Option<Colour>),
    #[generate(weight = 3)]
    StrokeWidth(Number<0, 9>),
    Dashes(#[generate(len = 1..=4)] Vec<Number<1, 9>>),
    #[generate(weight = 2)]
    Opacity(OpacityName, Fraction),
    Length(LengthName, Extent),
    #[generate(weight = 8)]
    Keyword(Keyword),
    #[generate(weight = 2)]
    Marker(MarkerName, Reference),
    #[generate(weight = 2)]
    ClipPath(Reference),
    #[generate(weight = 2)]
    Mask(Reference),
    #[generate(weight = 5)]
    Filter(Reference),
    FilterFunctions(#[generate(len = 1..=2)] Vec<Filter>),
    Class(CommonIdent),
    /// §5.8.
    Condition(Condition),
    /// Any of CSS.
    #[generate(weight = 0.1)]
    Css(Box<[Declaration; 1]>),
}

impl Style {
    pub fn add(&self, attributes: &mut Attributes, out: &Output, scope: &mut Scope) {
        let mut set = |name, value: &dyn Display| match self.declared {
            true => attributes.declare(format_args!("{name}:{value};")),
            false => attributes.set(name, value),
        };
        let mut link = |name, reference, role, fallback: &Option<Colour>| {
            if let Some(number) = scope.resolve(reference, |it| it == role) {
                set(name, &format_args!("url(#i{number}){}", Maybe(" ", fallback)));
            }
        };
        match &self.property {
            Property::Paint(name, colour) => set(name.0, colour),
            Property::Server(name, server, fallback) => {
                link(name.0, *server, Role::Paint, fallback)
            }
            Property::StrokeWidth(width) => set("stroke-width", width),
            Property::Dashes(dashes) => set("stroke-dasharray", &Joined(dashes, ",")),
            Property::Opacity(name, opacity) => set(name.0, opacity),
            Property::Length(name, length) => set(name.0, length),
            Property::Keyword(Keyword(it)) => set(it.name, &it.value),
            Property::Marker(name, marker) => link(name.0, *marker, Role::Marker, &None),
            Property::ClipPath(path) => link("clip-path", *path, Role::ClipPath, &None),
            Property::Mask(mask) => link("mask", *mask, Role::Mask, &None),
            Property::Filter(filter) => link("filter", *filter, Role::Filter, &None),
            Property::FilterFunctions(all) => set("filter", &Joined(all, " ")),
            Property::Class(name) => attributes.set("class", name),
            Property::Condition(Condition(it)) => attributes.set(it.name, it.value),
            Property::Css(css) => attributes.declare(Declaration::inline(&**css, out)),
        }
    }
}

pairs! {
    Keyword = "fill stroke = none|inherit|context-fill|context-stroke; fill-rule clip-rule = nonzero|evenodd;
        stroke-linecap = butt|round|square; stroke-linejoin = miter|round|bevel; stroke-miterlimit = 1|10;
        stroke-dasharray = none|0|5% 1em; color = red|#0a8|inherit; display = inline|block|none;
        visibility = visible|hidden|collapse; overflow = visible|hidden; paint-order = stroke|markers fill;
        vector-effect = non-scaling-stroke; shape-rendering = crispEdges|geometricPrecision|optimizeSpeed;
        text-rendering = optimizeLegibility|optimizeSpeed; image-rendering = optimizeSpeed|optimizeQuality;
        mix-blend-mode = multiply|screen|overlay|difference|hue|luminosity; isolation = isolate;
        enable-background = new|new 0 0 20 20; font-family = serif|monospace|'No Such', sans-serif;
        font-size = 8|larger|x-small|150%; font-weight = bold|lighter|300; font-style = italic|oblique;
        font-variant = small-caps; font-stretch = condensed|wider; text-anchor = start|middle|end;
        text-decoration = underline|overline line-through; direction = ltr|rtl;
        unicode-bidi = embed|bidi-override|isolate; writing-mode = lr|rl-tb|tb|vertical-rl;
        baseline-shift = sub|super|20%; dominant-baseline = middle|hanging; text-orientation = upright";
    Condition = "systemLanguage = en|de, en-GB|; requiredExtensions = urn:q.invalid|;
        requiredFeatures = urn:q.invalid; xml:space = preserve|default; xml:lang = en|he|ja";
}

words! {
    PaintName = "fill stroke";
    OpacityName = "opacity fill-opacity stroke-opacity";
    LengthName = "stroke-width stroke-dashoffset font-size letter-spacing word-spacing";
    MarkerName = "marker-start marker-mid marker-end";
}
