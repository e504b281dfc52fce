//! The page tree and its pages (§7.7.3).

use quickfuzz_generate::Generate;

use super::Embedded;
use super::annotations::Annotation;
use super::body::Body;
use super::content::{Canvas, Faults, Operation};
use super::images::Image;
use super::navigation::Action;
use super::paths::Shape;
use super::state::Group;
use crate::document::imaging::{Dict, Filters, Flaws, Object, PAGE_SIDE, Style, dict};
use crate::parts::{Claim, Order, Times, words};

#[derive(Generate)]
pub(super) struct Pages {
    first: Page,
    #[generate(mean = 0.3)]
    rest: Vec<Page>,
    shape: Tree,
    count: Claim,
    order: Order,
    flaws: Flaws,
}

#[derive(Generate)]
enum Tree {
    #[generate(weight = 3)]
    Flat,
    /// Each page has so many nodes above it, besides the root.
    Branched(#[generate(range = 1..=3)] usize),
    #[generate(extreme)]
    Deep(Times),
    #[generate(lie)]
    Cyclic,
    /// The first page is listed again and again.
    #[generate(lie, weight = 0.5)]
    Repeated(Times),
}

#[derive(Generate)]
struct Page {
    opening: Shape,
    #[generate(weight = 8)]
    operations: Vec<Operation>,
    faults: Faults,
    style: Style,
    /// The contents are an array of so many streams.
    #[generate(chance = 0.2, range = 1..=3)]
    pieces: Option<usize>,
    filters: Filters,
    #[generate(weight = 2)]
    annotations: Vec<Annotation>,
    /// Beyond the least size. Without it, the box is inherited.
    #[generate(chance = 0.5, range = 0..=60)]
    margins: Option<[i32; 4]>,
    #[generate(chance = 0.3)]
    inner_box: Option<PageBox>,
    #[generate(chance = 0.2, range = -1..=4)]
    quarter_turns: Option<i32>,
    #[generate(chance = 0.1, range = 1..=2)]
    user_unit: Option<u8>,
    #[generate(chance = 0.2)]
    group: Option<Group>,
    #[generate(chance = 0.1)]
    transition: Option<Transition>,
    #[generate(chance = 0.03)]
    thumbnail: Option<Box<Image>>,
    #[generate(chance = 0.05)]
    on_opening: Option<Action>,
    flaws: Flaws,
}

words! {
    pub(crate) PageBox = ["CropBox", "CropBox", "BleedBox", "TrimBox", "ArtBox"];
    pub(crate) Transition = [
        "Split", "Blinds", "Box", "Wipe", "Dissolve", "Glitter", "R", "Fly", "Push", "Cover",
        "Uncover", "Fade",
    ];
}

impl Pages {
    pub fn count(&self) -> usize {
        1 + self.rest.len()
    }

    /// Gives a reference to the root.
    pub fn add_to(&self, body: &mut Body, embedded: &Embedded) -> Object {
        let root = body.reserve();
        let mut kids = Vec::new();
        for (position, page) in [&self.first].into_iter().chain(&self.rest).enumerate() {
            let levels = match self.shape {
                Tree::Branched(levels) => levels,
                Tree::Deep(times) if position == 0 => body.fitting(times, 160),
                _ => 0,
            };
            let (number, mut parent) = (body.pages[position], root);
            let nodes: Vec<_> = (0..levels).map(|_| body.reserve()).collect();
            kids.push(Object::Reference(*nodes.first().unwrap_or(&number)));
            for (&node, &kid) in nodes.iter().zip(nodes.iter().skip(1).chain([&number])) {
                let [above, kid] = [parent, kid].map(Object::Reference);
                body.set(node, dict! { Type: "Pages", Parent: above, Kids: [kid], Count: 1 });
                parent = node;
            }
            let object = page.object(body, parent, (position == 0).then_some(embedded));
            body.set(number, object);
        }
        match self.shape {
            Tree::Cyclic => kids.insert(0, Object::Itself),
            Tree::Repeated(times) => kids.resize(body.fitting(times, 16), kids[0].clone()),
            _ => {}
        }
        self.order.apply(&mut kids);
        let node = dict! {
            Type: "Pages",
            Count: self.count.u32(kids.len()) as i32,
            Kids: Object::Array(kids),
            MediaBox: [0, 0, PAGE_SIDE, PAGE_SIDE],
            Parent: matches!(self.shape, Tree::Cyclic).then_some(Object::Itself),
        };
        body.set(root, self.flaws.on(node))
    }
}

impl Page {
    fn object(&self, body: &mut Body, parent: usize, embedded: Option<&Embedded>) -> Object {
        let media_box = |[left, bottom, right, top]: [i32; 4]| {
            [-left, -bottom, PAGE_SIDE + right, PAGE_SIDE + top]
        };
        let annotations: Vec<_> = self.annotations.iter().flat_map(|it| it.add_to(body)).collect();
        let mut page = dict! {
            Type: "Page",
            Parent: Object::Reference(parent),
            MediaBox: self.margins.map(media_box),
            Rotate: self.quarter_turns.map(|turns| 90 * turns),
            UserUnit: self.user_unit,
            Annots: (!annotations.is_empty()).then_some(Object::Array(annotations)),
            Group: self.group.as_ref().map(Group::object),
            Trans: self.transition.map(|style| dict! { S: style, D: 1, Dm: "V", M: "O", Di: 90 }),
            Dur: self.transition.and(Some(5)),
            Thumb: self.thumbnail.as_ref().map(|image| image.object(body)),
            AA: self.on_opening.as_ref().map(|action| dict! { O: action.object(body) }),
        };
        self.inner_box.inspect(|name| page.set(name.0, [5, 5, PAGE_SIDE - 5, PAGE_SIDE - 5]));
        self.flaws.on(page.and(self.contents(body, embedded)))
    }

    fn contents(&self, body: &mut Body, embedded: Option<&Embedded>) -> Dict {
        let mut canvas = Canvas::new(body);
        self.opening.draw(&mut canvas);
        if let Some(Embedded { photograph, typeface }) = embedded {
            photograph.iter().for_each(|photograph| photograph.draw(&mut canvas));
            typeface.iter().for_each(|typeface| typeface.draw(&mut canvas));
        }
        self.operations.iter().for_each(|operation| operation.draw(&mut canvas));
        let (pieces, resources) = canvas.finish(&self.faults, self.style, self.pieces.unwrap_or(1));
        let mut streams = pieces.into_iter().map(|it| Dict::default().stream(it, self.filters));
        let contents = match self.pieces {
            Some(_) => Object::list(streams),
            None => streams.next().into(),
        };
        dict! { Contents: contents, Resources: resources }
    }
}
