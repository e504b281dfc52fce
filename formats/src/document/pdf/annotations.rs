//! Annotations (§12.5).

use quickfuzz_generate::Generate;

use super::body::Body;
use super::catalog::{Attachment, Date};
use super::content::Form;
use super::fields::{Appearance, Field};
use super::navigation::Jump;
use crate::document::imaging::{Dict, Filters, Flaws, Object, Point, Rectangle, Tint, Unit};
use crate::document::imaging::{array, dict};
use crate::parts::{Blob, Phrase, Unicode, words};

#[derive(Generate)]
pub(super) struct Annotation {
    kind: AnnotationKind,
    place: Rectangle,
    #[generate(chance = 0.6)]
    contents: Option<Unicode>,
    #[generate(with = |source| *source.pick(&[4, 4, 4, 0, 1, 2, 8, 16, 28, 32, 192]))]
    flags: u32,
    #[generate(chance = 0.7)]
    colour: Option<DeviceColour>,
    #[generate(chance = 0.5)]
    border: Option<Border>,
    #[generate(chance = 0.3)]
    markup: Option<Markup>,
    /// Without one, the reader makes it up.
    #[generate(chance = 0.12)]
    appearance: Option<(Box<Form>, bool)>,
    #[generate(chance = 0.1)]
    layer: Option<u8>,
    flaws: Flaws,
}

#[derive(Generate)]
enum AnnotationKind {
    #[generate(weight = 2)]
    Text(NoteIcon),
    Link(Jump),
    #[generate(weight = 4)]
    FreeText(Appearance, #[generate(chance = 0.3)] Option<([Point; 3], LineEnding)>),
    #[generate(weight = 4)]
    Line([Point; 2], Ends, #[generate(chance = 0.3, range = -20..=20)] Option<i32>),
    #[generate(weight = 2)]
    Square(#[generate(chance = 0.5)] Option<DeviceColour>),
    #[generate(weight = 2)]
    Circle(#[generate(chance = 0.5)] Option<DeviceColour>),
    #[generate(weight = 2)]
    Polygon([Point; 4], Ends),
    #[generate(weight = 3)]
    PolyLine([Point; 3], Ends),
    #[generate(weight = 4)]
    TextMarkup(TextMarkup),
    #[generate(weight = 3)]
    Stamp(StampIcon),
    Caret,
    Ink([Point; 3], [Point; 2]),
    #[generate(weight = 2)]
    FileAttachment(AttachmentIcon, Attachment),
    Sound(SoundEncoding, Blob),
    /// One whose own entries are all optional.
    Other(OtherAnnotation),
    #[generate(weight = 4)]
    Widget(Box<Field>),
}

#[derive(Clone, Copy, Generate)]
pub(super) struct DeviceColour(
    #[generate(with = |source| *source.pick(&[3, 3, 1, 4, 0]))] usize,
    Tint,
);

#[derive(Generate)]
struct Ends([LineEnding; 2], #[generate(chance = 0.5)] Option<DeviceColour>);

/// §12.5.4.
#[derive(Generate)]
struct Border {
    #[generate(range = 0..=6)]
    width: u8,
    /// Without one, the border is an array.
    #[generate(chance = 0.7)]
    style: Option<BorderStyle>,
    #[generate(chance = 0.3, range = 0..=2)]
    cloudiness: Option<u8>,
}

/// §12.5.6.2.
#[derive(Generate)]
struct Markup {
    author: Phrase,
    opacity: Unit,
    created: Date,
    #[generate(chance = 0.4)]
    popup: Option<Rectangle>,
    #[generate(lie)]
    replies_to_itself: bool,
}

words! {
    pub(crate) NoteIcon = [
        "Note", "Comment", "Key", "Help", "NewParagraph", "Paragraph", "Insert", "Star",
    ];
    pub(crate) AttachmentIcon = ["PushPin", "Graph", "Paperclip", "Tag"];
    pub(crate) StampIcon = [
        "Draft", "Approved", "AsIs", "Confidential", "Departmental", "Experimental", "Expired",
        "Final", "ForComment", "ForPublicRelease", "NotApproved", "NotForPublicRelease", "Sold",
        "TopSecret", "Own",
    ];
    pub(crate) LineEnding = [
        "None", "Square", "Circle", "Diamond", "OpenArrow", "ClosedArrow", "Butt", "ROpenArrow",
        "RClosedArrow", "Slash",
    ];
    pub(crate) TextMarkup = ["Highlight", "Underline", "Squiggly", "StrikeOut", "Redact"];
    pub(crate) OtherAnnotation = [
        "Screen", "Watermark", "PrinterMark", "TrapNet", "Popup", "Projection",
    ];
    pub(crate) SoundEncoding = ["Raw", "Signed", "muLaw", "ALaw"];
    pub(crate) BorderStyle = ["S", "D", "B", "I", "U"];
}

impl From<DeviceColour> for Object {
    fn from(DeviceColour(components, tint): DeviceColour) -> Self {
        tint.components(components)
    }
}

impl Annotation {
    /// Gives references to it and to its pop-up.
    pub fn add_to(&self, body: &mut Body) -> Vec<Object> {
        let number = body.reserve();
        let appearance = self.appearance.as_ref().map(|(form, has_states)| {
            let form = form.object(body, false);
            let form = body.add(form);
            match has_states {
                true => {
                    dict! { AP: dict! { N: dict! { Yes: form.clone() }, D: dict! { Yes: form } } }
                }
                false => dict! { AP: dict! { N: form } },
            }
        });
        let popup = self.markup.as_ref().and_then(|markup| markup.popup).map(|place| {
            let parent = Object::Reference(number);
            body.add(
                dict! { Type: "Annot", Subtype: "Popup", Rect: place, Parent: parent, Open: true },
            )
        });
        let common = dict! {
            Type: "Annot",
            Rect: self.place,
            Contents: self.contents.as_ref(),
            F: self.flags,
            C: self.colour,
            AS: self.appearance.as_ref().and_then(|it| it.1.then_some("Yes")),
            OC: self.layer.and_then(|index| body.layer(index)),
            Popup: popup.clone(),
        };
        let is_widget = matches!(self.kind, AnnotationKind::Widget(_));
        let markup = self.markup.as_ref().filter(|_| !is_widget).map(Markup::entries);
        let optional = [self.border.as_ref().map(Border::entries), markup, appearance];
        let own = self.kind.entries(body, number, self.place).and(common);
        let entries = optional.into_iter().flatten().fold(own, Dict::and);
        [body.set(number, self.flaws.on(entries))].into_iter().chain(popup).collect()
    }
}

impl AnnotationKind {
    fn entries(&self, body: &mut Body, number: usize, place: Rectangle) -> Dict {
        match self {
            Self::Text(icon) => dict! { Subtype: "Text", Name: *icon, Open: false },
            Self::Link(jump) => dict! { Subtype: "Link", H: "O" }.and(jump.entries(body)),
            Self::FreeText(appearance, callout) => appearance.entries().and(dict! {
                Subtype: "FreeText",
                IT: callout.and(Some("FreeTextCallout")),
                CL: callout.map(|(points, _)| Point::flat(&points)),
                LE: callout.map(|(_, ending)| ending),
            }),
            Self::Line(points, ends, leader) => ends.entries().and(dict! {
                Subtype: "Line", L: Point::flat(points), LL: *leader, Cap: leader.is_some(),
            }),
            Self::Square(inside) => dict! { Subtype: "Square", IC: *inside, RD: [1; 4] },
            Self::Circle(inside) => dict! { Subtype: "Circle", IC: *inside },
            Self::Polygon(points, ends) => {
                dict! { Subtype: "Polygon", Vertices: Point::flat(points) }.and(ends.entries())
            }
            Self::PolyLine(points, ends) => {
                dict! { Subtype: "PolyLine", Vertices: Point::flat(points) }.and(ends.entries())
            }
            Self::TextMarkup(kind) => {
                let [left, bottom, right, top] = place.edges();
                let corners = [left, top, right, top, left, bottom, right, bottom];
                dict! { Subtype: *kind, QuadPoints: corners }
            }
            Self::Stamp(icon) => dict! { Subtype: "Stamp", Name: *icon },
            Self::Caret => dict! { Subtype: "Caret", Sy: "P" },
            Self::Ink(first, second) => {
                dict! { Subtype: "Ink", InkList: [Point::flat(first), Point::flat(second)] }
            }
            Self::FileAttachment(icon, file) => {
                dict! { Subtype: "FileAttachment", Name: *icon, FS: file.object() }
            }
            Self::Sound(encoding, samples) => {
                let sound = dict! { R: 8000, C: 1, B: 8, E: *encoding };
                let icon = if samples.len % 2 == 0 { "Speaker" } else { "Mic" };
                dict! { Subtype: "Sound", Name: icon, Sound: sound.stream(samples.bytes(), Filters::NONE) }
            }
            Self::Other(kind) => dict! { Subtype: *kind },
            Self::Widget(field) => field.widget(body, number),
        }
    }
}

impl Ends {
    fn entries(&self) -> Dict {
        dict! { LE: self.0, IC: self.1 }
    }
}

impl Border {
    fn entries(&self) -> Dict {
        dict! {
            Border: self.style.is_none().then(|| array![0, 0, self.width, [3, 2]]),
            BS: self.style.map(|style| dict! { W: self.width, S: style, D: [3, 1] }),
            BE: self.cloudiness.map(|intensity| dict! { S: "C", I: intensity }),
        }
    }
}

impl Markup {
    fn entries(&self) -> Dict {
        dict! {
            T: &self.author,
            CA: self.opacity,
            CreationDate: &self.created,
            IRT: self.replies_to_itself.then_some(Object::Itself),
        }
    }
}
