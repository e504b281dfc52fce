//! Destinations and outlines (§12.3), and actions (§12.6). Every host and file that they name ends
//! in `.invalid`.

use quickfuzz_generate::Generate;

use super::body::Body;
use crate::document::imaging::{Dict, Flaws, Object, Rectangle, Tint, array, dict};
use crate::parts::{Claim, Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) enum Jump {
    Destination(Destination),
    Action(Action),
}

#[derive(Generate)]
pub(super) struct Destination {
    page: u8,
    view: View,
    area: Rectangle,
    naming: Naming,
    flaws: Flaws,
}

#[derive(Generate)]
enum Naming {
    #[generate(weight = 2)]
    Explicit,
    Name,
    String,
    #[generate(lie)]
    Undefined(Word),
}

#[derive(Generate)]
pub(super) struct Action {
    kind: ActionKind,
    #[generate(chance = 0.15)]
    next: Option<Box<Action>>,
    #[generate(lie)]
    follows_itself: bool,
    flaws: Flaws,
}

#[derive(Generate)]
enum ActionKind {
    GoTo(Destination),
    GoToRemote(Word, u8),
    GoToEmbedded(Word),
    Launch(Word),
    Uri(Scheme, Word),
    Named(NamedAction),
    JavaScript(Script),
    Hide(Word),
    SubmitForm(Word),
    ResetForm,
    SetLayer(LayerChange, u8),
}

#[derive(Generate)]
pub(super) struct Outline {
    #[generate(len = 1..=3)]
    items: Vec<Bookmark>,
    #[generate(extreme)]
    chain: Option<(Times, bool)>,
    flaws: Flaws,
}

#[derive(Generate)]
struct Bookmark {
    title: Unicode,
    jump: Jump,
    #[generate(chance = 0.3)]
    colour: Option<Tint>,
    #[generate(mean = 0.3)]
    children: Vec<Bookmark>,
    is_closed: bool,
    count: Claim,
    flaws: Flaws,
}

words! {
    pub(crate) View = ["XYZ", "Fit", "FitH", "FitV", "FitR", "FitB", "FitBH", "FitBV"];
    pub(crate) Scheme = ["https://", "http://", "mailto:nobody@", "ftp://", ""];
    pub(crate) NamedAction = ["NextPage", "PrevPage", "FirstPage", "LastPage"];
    pub(crate) Script = [
        "event.value = 1 + 2;", "var pages = this.numPages;",
        "AFNumber_Format(2, 0, 0, 0, '', true);",
    ];
    pub(crate) LayerChange = ["ON", "OFF", "Toggle"];
}

/// The name of the destination at `position`. Names sort in the order of their positions.
pub(super) fn destination_name(position: usize) -> String {
    format!("d{position:05}")
}

pub(super) fn made_up(word: &Word) -> Object {
    Object::string(format!("{word}.invalid"))
}

impl Jump {
    pub fn entries(&self, body: &mut Body) -> Dict {
        match self {
            Self::Destination(destination) => dict! { Dest: destination.object(body) },
            Self::Action(action) => dict! { A: action.object(body) },
        }
    }
}

impl Destination {
    fn object(&self, body: &mut Body) -> Object {
        let numbers = match self.view.0 {
            "XYZ" => array![self.area.corner[0], Object::Null, 2],
            "FitR" => self.area.into(),
            "Fit" | "FitB" => array![],
            _ => array![self.area.corner[1]],
        };
        let items =
            [body.page(self.page), self.view.into()].into_iter().chain(numbers.into_items());
        let explicit = self.flaws.on(Object::list(items));
        let name = destination_name(body.destinations.len());
        let name = match &self.naming {
            Naming::Explicit => return explicit,
            Naming::Undefined(word) => word.into(),
            Naming::Name => Object::name(name),
            Naming::String => Object::string(name),
        };
        body.destinations.push(explicit);
        name
    }
}

impl Action {
    pub fn object(&self, body: &mut Body) -> Object {
        let own = match &self.kind {
            ActionKind::GoTo(destination) => dict! { S: "GoTo", D: destination.object(body) },
            ActionKind::GoToRemote(file, page) => {
                dict! { S: "GoToR", F: made_up(file), D: array![*page, "Fit"], NewWindow: true }
            }
            ActionKind::GoToEmbedded(file) => {
                dict! { S: "GoToE", D: array![0, "Fit"], T: dict! { R: "C", N: made_up(file) } }
            }
            ActionKind::Launch(file) => dict! { S: "Launch", F: dict! { F: made_up(file) } },
            ActionKind::Uri(scheme, host) => {
                dict! { S: "URI", URI: Object::string(format!("{}{host}.invalid", scheme.0)) }
            }
            ActionKind::Named(name) => dict! { S: "Named", N: *name },
            ActionKind::JavaScript(script) => {
                dict! { S: "JavaScript", JS: Object::string(script.0) }
            }
            ActionKind::Hide(field) => dict! { S: "Hide", T: field, H: true },
            ActionKind::SubmitForm(host) => {
                let address = Object::string(format!("https://{host}.invalid"));
                dict! { S: "SubmitForm", F: dict! { FS: "URL", F: address }, Flags: 4 }
            }
            ActionKind::ResetForm => {
                dict! { S: "ResetForm", Fields: Object::Array(body.fields.clone()) }
            }
            ActionKind::SetLayer(change, index) => {
                let state = [Object::from(*change)].into_iter().chain(body.layer(*index));
                dict! { S: "SetOCGState", State: Object::list(state) }
            }
        };
        let next = match &self.next {
            _ if self.follows_itself => Some(Object::Itself),
            next => next.as_ref().map(|action| action.object(body)),
        };
        self.flaws.on(own.and(dict! { Next: next })).indirect()
    }
}

impl Outline {
    pub fn add_to(&self, body: &mut Body) -> Object {
        let root = body.reserve();
        let children = match self.chain {
            Some((times, is_deep)) => chain(body, root, times, is_deep),
            None => add_bookmarks(body, root, &self.items),
        };
        let entries = dict! { Type: "Outlines", Count: visible(&self.items) }.and(children);
        body.set(root, self.flaws.on(entries))
    }
}

fn visible(items: &[Bookmark]) -> usize {
    items.iter().map(|it| 1 + if it.is_closed { 0 } else { visible(&it.children) }).sum()
}

/// Gives the parent's entries for them.
fn add_bookmarks(body: &mut Body, parent: usize, items: &[Bookmark]) -> Dict {
    let numbers: Vec<_> = items.iter().map(|_| body.reserve()).collect();
    let link = |at: usize| numbers.get(at).copied().map(Object::Reference);
    for (at, item) in items.iter().enumerate() {
        let count = item.count.u32(visible(&item.children)) as i32;
        let entries = dict! {
            Title: &item.title,
            Parent: Object::Reference(parent),
            Prev: link(at.wrapping_sub(1)),
            Next: link(at + 1),
            Count: (count != 0).then_some(if item.is_closed { count.wrapping_neg() } else { count }),
            C: item.colour.map(|tint| tint.components(3)),
            F: item.colour.and(Some(3)),
        };
        let entries = entries.and(item.jump.entries(body));
        let entries = entries.and(add_bookmarks(body, numbers[at], &item.children));
        body.set(numbers[at], item.flaws.on(entries));
    }
    dict! { First: link(0), Last: link(numbers.len().wrapping_sub(1)) }
}

/// Bookmarks that are each the child of the one before, or its sibling.
fn chain(body: &mut Body, root: usize, times: Times, is_deep: bool) -> Dict {
    let numbers: Vec<_> = (0..body.fitting(times, 160)).map(|_| body.reserve()).collect();
    let link = |at: usize| numbers.get(at).copied().map(Object::Reference);
    for (at, &number) in numbers.iter().enumerate() {
        let (before, after) = (link(at.wrapping_sub(1)), link(at + 1));
        let root = Object::Reference(root);
        let links = match is_deep {
            true => dict! { Parent: before.unwrap_or(root), First: after.clone(), Last: after },
            false => dict! { Parent: root, Prev: before, Next: after },
        };
        body.set(number, dict! { Title: Object::string("") }.and(links));
    }
    dict! { First: link(0), Last: link(if is_deep { 0 } else { numbers.len().wrapping_sub(1) }) }
}
