//! The XML parts of a ZIP package. The ZIP is always right, so that a reader gets to a part's lie.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::zip::{Package, Storage};
use crate::document::excess::{Depth, Unfinished};
use crate::markup::Slip;
use crate::parts::{Ending, words};

/// `tag!("w:ind", "w:left" = 10, "w:right" = 20)` is a `Tag` with attributes.
macro_rules! tag {
    ($name:expr $(, $attribute:literal = $value:expr)* $(,)?) => {
        $crate::markup::writer::Tag::new($name)$(.attr($attribute, $value))*
    };
}

pub(super) use tag;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;

/// Few parts outgrow this, and growing to it in steps would take longer than writing them.
pub(super) const USUAL_PART_BYTES: usize = 4096;

/// A declaration and a root element.
pub(super) struct XmlFile(Vec<u8>);

/// How one part is in its package.
#[derive(Generate)]
pub(super) struct Member {
    storage: Storage,
    slip: Slip,
    #[generate(lie, weight = 2)]
    fault: Option<Fault>,
}

#[derive(Generate)]
enum Fault {
    Missing,
    Twice,
    Empty,
    /// An entity that expands to ten thousand million characters.
    EntityBomb,
    Ends(#[generate(range = 0..=u16::MAX)] u16),
    #[generate(weight = 3)]
    EndsInToken(Unfinished<XmlStub>),
    /// Elements that no schema has, at the start of the root.
    Nested {
        depth: Depth,
        is_closed: bool,
    },
}

words! {
    XmlStub = [
        "<|", "</|", "<|a:", "<|a ", "<|a b", "<|a/", "=|", "=\"|", "=\"|&", "=\"|&#", ">|&", ">|&am",
        ">|&#", ">|&#x", ">|<!", ">|<!--", ">|<!-- --", ">|<![CDATA[", ">|<![CDATA[]]", ">|<?",
        ">|<?a ?", ">|\r",
    ];
}

impl XmlFile {
    /// The file whose root element `root` writes, within `room` bytes.
    pub fn new(room: usize, root: impl FnOnce(&mut Output)) -> Self {
        let mut out = Output::new(room);
        out.reserve(USUAL_PART_BYTES);
        out.put(DECLARATION);
        root(&mut out);
        Self(out.into_bytes())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl Member {
    pub fn add(&self, out: &mut Output, package: &mut Package, name: &str, file: &XmlFile) {
        let bytes = match (&self.fault, self.slip) {
            (None, Slip::None) => &file.0,
            _ => &out.nested(|out| self.write_damaged(out, &file.0[DECLARATION.len()..])),
        };
        let copies = match self.fault {
            Some(Fault::Missing) => 0,
            Some(Fault::Twice) => 2,
            _ => 1,
        };
        (0..copies).for_each(|_| package.add(out, name, bytes, self.storage));
    }

    fn write_damaged(&self, out: &mut Output, root: &[u8]) {
        out.put(DECLARATION);
        match &self.fault {
            Some(Fault::Empty) => out.clear(),
            Some(Fault::EntityBomb) => entity_bomb(out, root),
            Some(Fault::Ends(share)) => Ending::CutAt(*share).write(out, |out| out.put(root)),
            Some(Fault::EndsInToken(end)) => {
                out.put(root);
                end.cut(out, 0);
            }
            Some(Fault::Nested { depth, is_closed }) => at_start_of(out, root, |out| {
                depth.nest(out, "<a>", if *is_closed { "</a>" } else { "" });
            }),
            _ => self.slip.write(out, |out| out.put(root)),
        }
    }
}

fn entity_bomb(out: &mut Output, root: &[u8]) {
    out.put("<!DOCTYPE d [<!ENTITY e0 'aaaaaaaaaa'>");
    for level in 1..10 {
        write!(out, "<!ENTITY e{level} '{}'>", format!("&e{};", level - 1).repeat(10));
    }
    out.put("]>");
    at_start_of(out, root, |out| out.put("&e9;"));
}

/// Writes an element, with what `insert` writes before its content.
fn at_start_of(out: &mut Output, element: &[u8], insert: impl FnOnce(&mut Output)) {
    let (start_tag, rest) = element.split_at(memchr::memchr(b'>', element).map_or(0, |at| at + 1));
    out.put(start_tag);
    insert(out);
    out.put(rest);
}
