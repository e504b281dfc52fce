//! HTML, with its obsolete features. Section numbers are those of the WHATWG's living standard.
//!
//! The standard's elements are the interface functions of the sets named `Tags`. Without them, a
//! page has text, comments and custom elements only.

mod attribute;
mod content;
mod element;
mod encode;
mod soup;
mod tags;

use quickfuzz_generate::Generate;

use self::attribute::{BodySetting, RootSetting};
use self::content::{Body, Metadata};
use super::syntax::{Prose, Slip, Space, Url};
use crate::Format;
use crate::parts::{Cutoff, Order, Part, Phrase, Word, words};

pub(super) const FORMAT: Format = Format::new::<Page>("html", "HTML page")
    .with_family("markup")
    .with_aliases(&["htm"])
    .with_density(24)
    .with_depth(14);

/// §13.1.
#[derive(Generate)]
struct Page {
    encoding: Encoding,
    doctype: Doctype,
    #[generate(chance = 0.1)]
    comment: Option<Phrase>,
    #[generate(mean = 0.7)]
    root_settings: Vec<RootSetting>,
    /// The tags of `html`, `head` and `body`, which §13.1.2.4 lets a page leave out.
    #[generate(chance = 0.85)]
    explicit: bool,
    gap: Space,
    title: Prose,
    title_part: Part,
    #[generate(mean = 1)]
    head: Vec<Metadata>,
    #[generate(mean = 0.3)]
    body_settings: Vec<BodySetting>,
    body: Body,
    #[generate(lie, weight = 4)]
    intruder: Option<Intruder>,
    order: Order,
    slip: Slip,
    #[generate(lie, weight = 2)]
    cutoff: Option<Cutoff>,
}

/// §13.2.3.
#[derive(Generate)]
enum Encoding {
    #[generate(weight = 8)]
    Declared,
    Pragma,
    #[generate(weight = 0.5)]
    Marked,
    #[generate(weight = 0.5)]
    Utf16 {
        #[generate(chance = 0.5)]
        big_endian: bool,
    },
    #[generate(weight = 0.5)]
    Latin1,
    /// ASCII, which needs no declaration.
    #[generate(weight = 2)]
    Unstated,
    #[generate(lie)]
    Mislabelled(WrongLabel, #[generate(chance = 0.5)] bool),
}

/// §13.1.1.
#[derive(Generate)]
enum Doctype {
    Standard(StandardDoctype),
    /// Identifiers that no reader knows, so that it falls back on its older rules.
    #[generate(exotic, weight = 6)]
    Legacy(Word, Option<Url>, Slip),
    /// The prolog and the namespace of XHTML.
    #[generate(exotic, weight = 3)]
    Xml(XmlDeclaration, Slip),
    #[generate(lie, weight = 3)]
    Missing,
    #[generate(lie)]
    Malformed(MalformedDoctype),
}

/// Content between two parts of the page's skeleton.
#[derive(Generate)]
struct Intruder {
    #[generate(range = 0..=8)]
    position: usize,
    #[generate(len = 1..=3)]
    content: Vec<Metadata>,
    #[generate(chance = 0.4)]
    body: Option<Body>,
}

words! {
    StandardDoctype = "<!DOCTYPE html>|<!DOCTYPE html>|<!doctype HTML >|\
        <!DOCTYPE html SYSTEM \"about:legacy-compat\">" by '|';
    MalformedDoctype = "<!DOCTYPE>|<!DOCTYPEhtml>|<!DOCTYPE svg>|<!DOCTYPE html PUBLIC>|<!DOCTYPE html SYSTEM 'q|\
        <!DOCTYPE html [<!ENTITY a 'b'>]>|<!DOCTYPE html><!DOCTYPE html>|<!DOCTYPE html public '' ''>" by '|';
    XmlDeclaration = "|<?xml version=\"1.0\"?>|<?xml version='1.0' encoding='UTF-8' standalone='no'?>" by '|';
    WrongLabel = "utf-16|UTF-7|iso-2022-jp|shift_jis|x-user-defined|unknown|" by '|';
}
