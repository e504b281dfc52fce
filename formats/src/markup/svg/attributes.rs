//! An element's attributes, and what its references resolve against.

use std::fmt::{Display, Write};

use super::Href;
use super::geometry::{Point, Rectangle, ViewBox};
use crate::Output;
use crate::markup::syntax::{Joined, Pair, Registry};
use crate::markup::writer::Tag;

/// What an element can be referred to as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Graphic,
    Path,
    Text,
    Paint,
    Marker,
    ClipPath,
    Mask,
    Filter,
    None,
}

impl Role {
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Graphic | Self::Path | Self::Text)
    }
}

pub(super) type Scope = Registry<Role>;

/// The attributes of an element, each with the first value that it is given.
pub(super) struct Attributes {
    tag: Tag,
    names: Vec<&'static str>,
    style: String,
}

impl Default for Attributes {
    fn default() -> Self {
        Self { tag: Tag::new(""), names: Vec::with_capacity(16), style: String::new() }
    }
}

impl Attributes {
    pub fn set(&mut self, name: &'static str, value: impl Display) {
        if !self.names.contains(&name) {
            self.names.push(name);
            self.tag.set(name, value);
        }
    }

    /// Gives each of the names its value.
    pub fn each(&mut self, names: &[&'static str], values: &[impl Display]) {
        names.iter().zip(values).for_each(|(name, value)| self.set(name, value));
    }

    /// Adds to the `style` attribute.
    pub fn declare(&mut self, declarations: impl Display) {
        self.style.reserve(64);
        // A `String` takes whatever it is given.
        let _ = write!(self.style, "{declarations}");
    }

    pub fn pairs(&mut self, pairs: &[impl Into<Pair> + Copy]) {
        pairs.iter().map(|&pair| pair.into()).for_each(|it: Pair| self.set(it.name, it.value));
    }

    pub fn rectangle(&mut self, rectangle: &Rectangle) {
        self.each(&["x", "y"], &rectangle.corner);
        self.each(&["width", "height"], &rectangle.size);
    }

    pub fn href(&mut self, href: &Href, scope: &mut Scope, fits: impl Fn(Role) -> bool) {
        if let Some(number) = scope.resolve(href.target, fits) {
            self.set(if href.legacy { "xlink:href" } else { "href" }, format_args!("#i{number}"));
        }
    }

    pub fn point(&mut self, names: &[&'static str], Point(x, y): &Point) {
        self.each(names, &[x, y]);
    }

    pub fn view_box(&mut self, view_box: &Option<ViewBox>) {
        if let Some(ViewBox { corner, size, aspect_ratio }) = view_box {
            self.set("viewBox", format_args!("{} {}", Joined(corner, " "), Joined(size, " ")));
            self.each(&["preserveAspectRatio"], aspect_ratio.as_slice());
        }
    }

    /// Writes the element, as one tag if `content` writes nothing.
    pub fn write(mut self, out: &mut Output, name: &str, content: impl FnOnce(&mut Output)) {
        self.tag.rename(name);
        if !self.style.is_empty() {
            self.tag.set("style", self.style);
        }
        self.tag.around_any(out, content);
    }
}
