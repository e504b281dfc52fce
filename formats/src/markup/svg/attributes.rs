//! An element's attributes, and what its references resolve against.

use std::fmt::Display;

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
#[derive(Default)]
pub(super) struct Attributes {
    list: Vec<(&'static str, String)>,
    pub style: String,
}

impl Attributes {
    pub fn set(&mut self, name: &'static str, value: impl Display) {
        if self.list.iter().all(|it| it.0 != name) {
            self.list.push((name, value.to_string()));
        }
    }

    /// Gives each of the names, which spaces separate, its value.
    pub fn each(&mut self, names: &'static str, values: &[impl Display]) {
        names.split(' ').zip(values).for_each(|(name, value)| self.set(name, value));
    }

    pub fn pairs(&mut self, pairs: &[impl Into<Pair> + Copy]) {
        pairs.iter().map(|&pair| pair.into()).for_each(|it: Pair| self.set(it.name, it.value));
    }

    pub fn rectangle(&mut self, rectangle: &Rectangle) {
        self.each("x y", &rectangle.corner);
        self.each("width height", &rectangle.size);
    }

    pub fn href(&mut self, href: &Href, scope: &mut Scope, fits: impl Fn(Role) -> bool) {
        if let Some(number) = scope.resolve(href.target, fits) {
            self.set(if href.legacy { "xlink:href" } else { "href" }, format_args!("#i{number}"));
        }
    }

    pub fn point(&mut self, names: &'static str, Point(x, y): &Point) {
        self.each(names, &[x, y]);
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.list.iter().any(|it| it.0 == name && it.1 == value)
    }

    pub fn view_box(&mut self, view_box: &Option<ViewBox>) {
        if let Some(ViewBox { corner, size, aspect_ratio }) = view_box {
            self.set("viewBox", format_args!("{} {}", Joined(corner, " "), Joined(size, " ")));
            self.each("preserveAspectRatio", aspect_ratio.as_slice());
        }
    }

    /// Writes the element, as one tag if `content` writes nothing.
    pub fn write(self, out: &mut Output, name: &str, content: impl FnOnce(&mut Output)) {
        let tag = self.list.iter().fold(Tag::new(name), |tag, (name, value)| tag.attr(name, value));
        let tag = tag.opt("style", Some(self.style).filter(|style| !style.is_empty()));
        let start = out.len();
        tag.open(out);
        let opened = out.len();
        content(out);
        if out.len() > opened {
            return tag.close(out);
        }
        out.truncate(start);
        tag.empty(out);
    }
}
