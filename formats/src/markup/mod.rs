//! Markup and data languages.

mod css;
mod dot;
mod html;
mod json;
mod markdown;
mod regex;
mod svg;
mod syntax;
pub(crate) mod writer;
mod xml;

pub(crate) use self::syntax::Slip;
use crate::Format;
use crate::tree::Reader;

pub(crate) const FORMATS: &[Format] = &[
    css::FORMAT,
    dot::FORMAT,
    html::FORMAT,
    json::FORMAT,
    markdown::FORMAT,
    regex::FORMAT,
    svg::FORMAT,
    xml::FORMAT,
];

pub(crate) const READERS: &[Reader] = &[xml::tree::read, json::tree::read];
