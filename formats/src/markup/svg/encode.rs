//! Writes an [`Svg`].

use base64::prelude::{BASE64_STANDARD, Engine};

use super::attributes::{Attributes, Role, Scope};
use super::{
    Animation, AnimationKind, Element, Gradient, GradientShape, Inline, Kind, Picture, Piece,
    Shape, Span, Stop, Svg, Viewport,
};
use crate::markup::css::Rule;
use crate::markup::syntax::{Joined, Maybe, Nesting};
use crate::markup::writer::{self, Tag};
use crate::parts::{Deflate, Fill, Put};
use crate::{Encode, Output};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// What references, values and markup start with.
const OPENERS: &[&str] = &["&", "\"", "<", "</", "<!--", "<![CDATA[", "url(", "#"];

impl Encode for Svg {
    fn encode(&self, out: &mut Output) {
        self.slip.write(out, |out| {
            if self.declared {
                writer::declaration(out);
            }
            self.viewport.write(out, |out| write_all(&self.elements, out, &mut Scope::default()));
        });
        self.cutoff.inspect(|it| it.apply(out, OPENERS));
    }
}

impl Encode for Inline {
    fn encode(&self, out: &mut Output) {
        self.viewport.write(out, |out| {
            for (shape, fill) in &self.shapes {
                let mut attributes = Attributes::default();
                shape.describe(&mut attributes, out);
                attributes.set("fill", fill);
                attributes.write(out, shape.name().0, |_| {});
            }
            if let Some((name, text)) = &self.description {
                Tag::new(name.0).text(out, &text.to_string());
            }
            if let Some(text) = &self.cdata {
                Tag::new("text").around(out, |out| writer::cdata(out, &text.to_string()));
            }
        });
    }
}

impl Viewport {
    fn write(&self, out: &mut Output, content: impl FnOnce(&mut Output)) {
        let mut attributes = Attributes::default();
        attributes.each(&["xmlns", "xmlns:xlink"], &[NAMESPACE, "http://www.w3.org/1999/xlink"]);
        attributes.each(
            &["width", "height"],
            &self.size.each_ref().map(|it| format!("{it}{}", self.unit)),
        );
        attributes.view_box(&self.view_box);
        attributes.write(out, "svg", |out| {
            self.nesting.write(out, ["<g>", "</g>"], content);
        });
    }
}

fn write_all(elements: &[Element], out: &mut Output, scope: &mut Scope) {
    for element in elements {
        element.run.write(out, |out| element.slip.write(out, |out| element.write(out, scope)));
    }
}

impl Element {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let begun = scope.begin();
        let mut attributes = Attributes::default();
        attributes.set("id", format_args!("i{}", begun.number));
        let (name, role) = self.kind.name();
        self.kind.describe(&mut attributes, out, scope);
        if role != Role::None {
            self.styles.iter().for_each(|style| style.add(&mut attributes, out, scope));
        }
        if !self.transforms.is_empty() && (role.is_drawn() || role == Role::ClipPath) {
            attributes.set("transform", Joined(&self.transforms, " "));
        }
        attributes.write(out, name, |out| {
            self.kind.write_content(out, scope);
            self.animation.iter().filter(|_| role.is_drawn()).for_each(|it| it.write(out));
        });
        scope.finish(begun, role);
    }
}

impl Kind {
    fn name(&self) -> (&'static str, Role) {
        match self {
            Self::Shape(shape) => shape.name(),
            Self::Text(_) => ("text", Role::Text),
            Self::Image(..) => ("image", Role::Graphic),
            Self::Use(..) => ("use", Role::Graphic),
            Self::Group(name, _) => (name.0, Role::Graphic),
            Self::Viewport(name, ..) => (name.0, Role::Graphic),
            Self::Gradient(Gradient { shape: GradientShape::Radial(..), .. }) => {
                ("radialGradient", Role::Paint)
            }
            Self::Gradient(_) => ("linearGradient", Role::Paint),
            Self::Pattern(..) => ("pattern", Role::Paint),
            Self::Marker(..) => ("marker", Role::Marker),
            Self::ClipPath(_) => ("clipPath", Role::ClipPath),
            Self::Mask(_) => ("mask", Role::Mask),
            Self::Filter(..) => ("filter", Role::Filter),
            Self::Stylesheet(..) => ("style", Role::None),
            Self::Description(name, _) => (name.0, Role::None),
            Self::Amplifying(..) => ("g", Role::Graphic),
            Self::Misplaced(name, _) => (name.0, Role::Graphic),
        }
    }

    fn describe(&self, to: &mut Attributes, out: &Output, scope: &mut Scope) {
        match self {
            Self::Shape(shape) => shape.describe(to, out),
            Self::Text(span) => span.describe(to),
            Self::Image(rectangle, picture, aspect_ratio) => {
                to.rectangle(rectangle);
                to.set("preserveAspectRatio", aspect_ratio);
                to.set("xlink:href", picture.address(out));
            }
            Self::Use(source, rectangle) => {
                to.href(source, scope, Role::is_drawn);
                rectangle.iter().for_each(|it| to.rectangle(it));
            }
            Self::Viewport(_, rectangle, view_box, _) => {
                to.rectangle(rectangle);
                to.view_box(view_box);
            }
            Self::Gradient(gradient) => gradient.describe(to, scope),
            Self::Pattern(pattern, view_box, template) => {
                to.pairs(&pattern.settings);
                let units = pattern.settings.iter().find(|it| it.0.name == "patternUnits");
                let in_user_space = units.is_some_and(|it| it.0.value == "userSpaceOnUse");
                to.each(&["width", "height"], &[if in_user_space { "20" } else { ".25" }; 2]);
                to.view_box(view_box);
                template.iter().for_each(|it| to.href(it, scope, |role| role == Role::Paint));
            }
            Self::Marker(marker, view_box) => {
                to.pairs(&marker.settings);
                to.view_box(view_box);
            }
            Self::ClipPath(path) => to.pairs(&path.settings),
            Self::Mask(mask) => to.pairs(&mask.settings),
            Self::Filter(settings, _) => to.pairs(settings),
            _ => {}
        }
    }

    fn write_content(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Text(span) => span.write_content(out, scope),
            Self::Group(_, content) | Self::Viewport(.., content) | Self::Misplaced(_, content) => {
                write_all(content, out, scope);
            }
            Self::Gradient(gradient) => gradient.stops.iter().for_each(|stop| stop.write(out)),
            Self::Pattern(pattern, ..) => write_all(&pattern.content, out, scope),
            Self::Marker(marker, _) => write_all(&marker.content, out, scope),
            Self::ClipPath(path) => write_all(&path.content, out, scope),
            Self::Mask(mask) => write_all(&mask.content, out, scope),
            Self::Filter(_, primitives) => {
                (0..).zip(primitives).for_each(|(position, it)| it.write(out, scope, position));
            }
            Self::Stylesheet(rules, true) => writer::cdata(out, &Rule::sheet(rules, out)),
            Self::Stylesheet(rules, false) => writer::text(out, &Rule::sheet(rules, out)),
            Self::Description(_, text) => writer::text(out, &text.to_string()),
            Self::Amplifying(levels, fan_out) => write_chain(out, scope, *levels, *fan_out),
            _ => {}
        }
    }
}

impl Shape {
    fn name(&self) -> (&'static str, Role) {
        match self {
            Self::Rect(..) => ("rect", Role::Graphic),
            Self::Circle(..) => ("circle", Role::Graphic),
            Self::Ellipse(..) => ("ellipse", Role::Graphic),
            Self::Line(..) => ("line", Role::Graphic),
            Self::Polygon(name, _) => (name.0, Role::Graphic),
            Self::Path(_) => ("path", Role::Path),
        }
    }

    fn describe(&self, to: &mut Attributes, out: &Output) {
        match self {
            Self::Rect(rectangle, rx, ry) => {
                to.rectangle(rectangle);
                to.each(&["rx"], rx.as_slice());
                to.each(&["ry"], ry.as_slice());
            }
            Self::Circle(centre, radius) => {
                to.point(&["cx", "cy"], centre);
                to.set("r", radius);
            }
            Self::Ellipse(centre, radii) => {
                to.point(&["cx", "cy"], centre);
                to.each(&["rx", "ry"], radii);
            }
            Self::Line(start, end) => {
                to.point(&["x1", "y1"], start);
                to.point(&["x2", "y2"], end);
            }
            Self::Polygon(_, points) => to.set("points", Joined(points, " ")),
            Self::Path(data) => to.set("d", data.text(out)),
        }
    }
}

fn write_chain(out: &mut Output, scope: &mut Scope, levels: usize, fan_out: usize) {
    let first = scope.reserve(levels);
    Tag::new("circle").attr("id", format_args!("i{first}")).attr("r", 1).empty(out);
    for number in first + 1..first + levels {
        let copy = Tag::new("use").attr("xlink:href", format_args!("#i{}", number - 1));
        let group = Tag::new("g").attr("id", format_args!("i{number}"));
        group.around(out, |out| (0..fan_out).for_each(|_| copy.empty(out)));
    }
}

impl Gradient {
    fn describe(&self, to: &mut Attributes, scope: &mut Scope) {
        match &self.shape {
            GradientShape::Default => {}
            GradientShape::Linear(ends) => to.each(&["x1", "y1", "x2", "y2"], ends),
            GradientShape::Radial(circle, focus) => {
                to.each(&["cx", "cy", "r"], circle);
                focus.iter().for_each(|focus| to.each(&["fx", "fy", "fr"], focus));
            }
        }
        to.pairs(&self.settings);
        self.template.iter().for_each(|it| to.href(it, scope, |role| role == Role::Paint));
    }
}

impl Stop {
    fn write(&self, out: &mut Output) {
        let Self { offset, colour, opacity, in_style } = self;
        let mut attributes = Attributes::default();
        attributes.set("offset", offset);
        if *in_style {
            let opacity = Maybe(";stop-opacity:", opacity);
            attributes.declare(format_args!("stop-color:{colour}{opacity}"));
        } else {
            attributes.set("stop-color", colour);
            attributes.each(&["stop-opacity"], opacity.as_slice());
        }
        attributes.write(out, "stop", |_| {});
    }
}

impl Picture {
    fn address(&self, out: &Output) -> String {
        let (media_type, data) = match self {
            Self::Embedded(side, pixels) => {
                ("png", out.nested(|out| write_png(out, *side, *pixels)))
            }
            Self::Drawing(colour) => {
                let circle = Tag::new("circle").attr("r", 9).attr("fill", colour);
                let root = Tag::new("svg").attr("xmlns", NAMESPACE).attr("viewBox", "0 0 9 9");
                ("svg+xml", out.nested(|out| root.around(out, |out| circle.empty(out))))
            }
            Self::Linked(url) => return url.to_string(),
            Self::Malformed(address) => return address.to_string(),
        };
        format!("data:image/{media_type};base64,{}", BASE64_STANDARD.encode(data))
    }
}

/// A square of 8-bit grey. The `png` model is in another family, which may not be compiled.
fn write_png(out: &mut Output, side: u8, pixels: Fill) {
    let row = usize::from(side) + 1;
    let mut rows = pixels.bytes(row * usize::from(side));
    rows.iter_mut().step_by(row).for_each(|filter| *filter %= 5);
    let header = vec![0, 0, 0, side, 0, 0, 0, side, 8, 0, 0, 0, 0];
    let data = out.nested(|out| Deflate::USUAL.zlib(out, &rows));
    out.put(b"\x89PNG\r\n\x1a\n");
    for (kind, body) in [(b"IHDR", header), (b"IDAT", data), (b"IEND", Vec::new())] {
        let chunk = [kind, &body[..]].concat();
        out.be32(body.len() as u32);
        out.put(&chunk);
        out.be32(crc32fast::hash(&chunk));
    }
}

impl Span {
    fn describe(&self, to: &mut Attributes) {
        self.positions.iter().for_each(|it| to.set(it.0.0, Joined(&it.1, " ")));
    }

    fn write_content(&self, out: &mut Output, scope: &mut Scope) {
        writer::text(out, &self.text.to_string());
        self.pieces.iter().for_each(|piece| piece.write(out, scope));
    }
}

impl Piece {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        let mut attributes = Attributes::default();
        match self {
            Self::Span(span, styles) => {
                span.describe(&mut attributes);
                styles.iter().for_each(|style| style.add(&mut attributes, out, scope));
                attributes.write(out, "tspan", |out| span.write_content(out, scope));
            }
            Self::OnPath(path, text) => {
                attributes.href(path, scope, |role| role == Role::Path);
                attributes.write(out, "textPath", |out| writer::text(out, &text.to_string()));
            }
            Self::Copied(source) => {
                attributes.href(source, scope, |role| role == Role::Text);
                attributes.write(out, "tref", |_| {});
            }
            Self::Nested(times) => {
                Nesting::Deep(times.unlimited())
                    .write(out, ["<tspan>", "</tspan>"], |out| out.put("a"));
            }
        }
    }
}

impl Animation {
    fn write(&self, out: &mut Output) {
        let mut attributes = Attributes::default();
        attributes.pairs(&self.timing);
        let name = match &self.kind {
            AnimationKind::Number(name, values) => {
                attributes.set("attributeName", name);
                attributes.set("values", Joined(values, ";"));
                "animate"
            }
            AnimationKind::Set(colour) => {
                attributes.each(&["attributeName", "to"], &["fill", &colour.to_string()]);
                "set"
            }
            AnimationKind::Transform(kind, ends) => {
                attributes.each(&["attributeName", "type"], &["transform", kind.0]);
                attributes.each(&["from", "to"], ends);
                "animateTransform"
            }
            AnimationKind::Motion(path) => {
                attributes.set("path", path.text(out));
                "animateMotion"
            }
        };
        attributes.write(out, name, |_| {});
    }
}
