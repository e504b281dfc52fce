//! The XML parts of a ZIP package. The ZIP is always right, so that a reader gets to a part's lie.

use quickfuzz_generate::Generate;

use crate::Output;
use crate::archive::zip::{Package, Storage};
use crate::markup::{Slip, writer};
use crate::parts::Ending;

/// `tag!("w:ind", "w:left" = 10, "w:right" = 20)` is a [`Tag`](writer::Tag) with attributes.
macro_rules! tag {
    ($name:expr $(, $attribute:literal = $value:expr)* $(,)?) => {
        $crate::markup::writer::Tag::new($name)$(.attr($attribute, $value))*
    };
}

pub(super) use tag;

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
}

impl Member {
    /// Adds the XML file whose root element is `root`.
    pub fn add(&self, out: &mut Output, package: &mut Package, name: &str, root: &[u8]) {
        let file = out.nested(|out| {
            writer::declaration(out, Some("yes"));
            match &self.fault {
                Some(Fault::Empty) => out.clear(),
                Some(Fault::EntityBomb) => entity_bomb(out, root),
                Some(Fault::Ends(share)) => Ending::CutAt(*share).write(out, |out| out.put(root)),
                _ => self.slip.write(out, |out| out.put(root)),
            }
        });
        let copies = match self.fault {
            Some(Fault::Missing) => 0,
            Some(Fault::Twice) => 2,
            _ => 1,
        };
        (0..copies).for_each(|_| package.add(out, name, &file, self.storage));
    }
}

fn entity_bomb(out: &mut Output, root: &[u8]) {
    out.put("<!DOCTYPE d [<!ENTITY e0 'aaaaaaaaaa'>");
    for level in 1..10 {
        write!(out, "<!ENTITY e{level} '{}'>", format!("&e{};", level - 1).repeat(10));
    }
    out.put("]>");
    let (start_tag, rest) =
        root.split_at(root.iter().position(|&byte| byte == b'>').map_or(0, |at| at + 1));
    out.put([start_tag, b"&e9;", rest].concat());
}
