//! A comment (§18.7), and the legacy drawing that has its box and perhaps a control (part 4, §14.4).

use quickfuzz_generate::Generate;

use super::super::AUTHOR;
use super::super::content::int;
use super::super::package::tag;
use super::parts::root;
use super::reference::{Address, Area};
use super::strings::RichText;
use crate::parts::{Index, Number, words};
use crate::{Encode, Output};

#[derive(Generate)]
pub(super) struct Comment {
    cell: Address,
    author: Index,
    text: RichText,
    place: Area,
    #[generate(chance = 0.5)]
    control: Option<FormControl>,
}

#[derive(Generate)]
struct FormControl {
    kind: ControlKind,
    place: Area,
    /// The cell that has its value, and those that have a list's entries.
    link: Address,
    entries: Area,
    value: Number<0, 9>,
    maximum: Number<9, 100>,
}

words! {
    ControlKind = "Checkbox Radio Button Scroll Spin List Drop";
}

impl Comment {
    pub fn write_text(&self, out: &mut Output) {
        root("comments").around(out, |out| {
            tag!("authors").around(out, |out| tag!("author").text(out, AUTHOR));
            tag!("commentList").around(out, |out| {
                tag!("comment", "ref" = self.cell, "authorId" = self.author.of(1, 32))
                    .around(out, |out| tag!("text").around(out, |out| self.text.encode(out)));
            });
        });
    }

    pub fn write_drawing(&self, out: &mut Output) {
        let root = tag!(
            "xml",
            "xmlns:v" = "urn:schemas-microsoft-com:vml",
            "xmlns:x" = "urn:schemas-microsoft-com:office:excel",
        );
        root.around(out, |out| {
            let cell = self.cell.position();
            let [row, column] = [cell.row, cell.column].map(|it| (it as i64 - 1).to_string());
            shape(out, "Note", self.place, &[("x:Row", row), ("x:Column", column)]);
            if let Some(FormControl { kind, place, link, entries, value, maximum }) = &self.control
            {
                let properties = [
                    ("x:FmlaLink", link.to_string()),
                    ("x:FmlaRange", entries.absolute().to_string()),
                    ("x:Val", int(*value).to_string()),
                    ("x:Max", int(*maximum).to_string()),
                ];
                shape(out, kind.0, *place, &properties);
            }
        });
    }
}

fn shape(out: &mut Output, kind: &str, place: Area, properties: &[(&str, String)]) {
    let [first, last] = place.corners();
    let anchor = [first.column, first.row, last.column, last.row].map(|cell| format!("{cell}, 0"));
    let [left, top] = [first.column * 48, first.row * 15];
    let style =
        format!("position:absolute;margin-left:{left}pt;margin-top:{top}pt;width:96pt;height:45pt");
    tag!("v:shape", "style" = style).around(out, |out| {
        tag!("x:ClientData", "ObjectType" = kind).around(out, |out| {
            tag!("x:Anchor").text(out, &anchor.join(", "));
            properties.iter().for_each(|(name, value)| tag!(name).text(out, value));
        });
    });
}
