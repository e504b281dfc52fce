//! The document catalog (§7.7.2), and what belongs to the document as a whole.

use quickfuzz_generate::Generate;

use super::body::Body;
use super::fields;
use super::navigation::{Action, Outline, destination_name, made_up};
use crate::document::imaging::{Dict, Filters, Flaws, Object, array, dict};
use crate::parts::{Blob, Claim, Number, Phrase, Unicode, Word, words};

#[derive(Generate)]
pub(super) struct Catalog {
    #[generate(chance = 0.25)]
    outline: Option<Outline>,
    #[generate(chance = 0.3)]
    layers: Option<Layers>,
    destinations: NameTree,
    #[generate(chance = 0.1)]
    attachment: Option<(Attachment, NameTree)>,
    #[generate(chance = 0.1)]
    on_opening: Option<Action>,
    #[generate(chance = 0.15)]
    viewing: Option<(PageMode, PageLayout)>,
    #[generate(chance = 0.15)]
    labels: Option<Labels>,
    #[generate(chance = 0.1)]
    structure: Option<Element>,
    #[generate(chance = 0.1)]
    metadata: Option<(Word, Filters)>,
    #[generate(chance = 0.5)]
    needs_appearances: bool,
    flaws: Flaws,
}

/// Optional content (§8.11).
#[derive(Generate)]
struct Layers {
    #[generate(len = 1..=3)]
    groups: Vec<Layer>,
    base_state: BaseState,
    flaws: Flaws,
}

#[derive(Generate)]
struct Layer {
    name: Word,
    #[generate(chance = 0.6)]
    is_on: bool,
    #[generate(chance = 0.4)]
    intent: Option<LayerIntent>,
    #[generate(chance = 0.4)]
    view_state: Option<BaseState>,
}

/// §7.9.6.
#[derive(Generate)]
struct NameTree {
    /// The names are in leaves of this many, under the root.
    #[generate(chance = 0.5, range = 1..=3)]
    leaves: Option<usize>,
    flaws: Flaws,
}

/// An embedded file (§7.11.4).
#[derive(Generate)]
pub(super) struct Attachment {
    name: Word,
    data: Blob,
    size: Claim,
    filters: Filters,
    flaws: Flaws,
}

/// §12.4.2.
#[derive(Generate)]
struct Labels {
    style: Numbering,
    prefix: Word,
    start: Number<1, 4000>,
    flaws: Flaws,
}

/// Of the logical structure (§14.7).
#[derive(Generate)]
struct Element {
    role: Role,
    #[generate(chance = 0.3)]
    alternative: Option<Unicode>,
    #[generate(mean = 0.6)]
    children: Vec<Element>,
    flaws: Flaws,
}

/// §14.3.3.
#[derive(Generate)]
pub(super) struct Information {
    title: Unicode,
    author: Phrase,
    /// In UTF-8, as PDF 2.0 allows.
    subject: Unicode,
    created: Date,
    flaws: Flaws,
}

/// §7.9.4.
#[derive(Generate)]
pub(super) struct Date {
    year: Number<1990, 2040>,
    month: Number<1, 12>,
    rest: RestOfDate,
}

words! {
    pub(crate) PageMode = [
        "UseNone", "UseOutlines", "UseThumbs", "FullScreen", "UseOC", "UseAttachments",
    ];
    pub(crate) PageLayout = [
        "SinglePage", "OneColumn", "TwoColumnLeft", "TwoColumnRight", "TwoPageLeft",
    ];
    pub(crate) BaseState = ["ON", "OFF"];
    pub(crate) LayerIntent = ["View", "Design", "All"];
    pub(crate) Numbering = ["D", "R", "r", "A", "a"];
    pub(crate) Role = [
        "Document", "Sect", "P", "H1", "L", "LI", "Table", "TR", "TD", "Span", "Figure", "Link",
        "Own",
    ];
    pub(crate) RestOfDate = [
        "", "28", "01235959", "15120000Z", "15120000+05'30", "15120000-08'00'",
    ];
}

impl Catalog {
    /// Gives the optional content properties.
    pub fn add_layers(&self, body: &mut Body) -> Option<Object> {
        let Layers { groups, base_state, flaws } = self.layers.as_ref()?;
        body.layers = groups.iter().map(|layer| body.add(layer.entries())).collect();
        let all = Object::Array(body.layers.clone());
        let switched = |is_on: bool| {
            let layers = groups.iter().zip(&body.layers).filter(|it| it.0.is_on == is_on);
            Object::list(layers.map(|it| it.1.clone()))
        };
        let configuration = flaws.on(dict! {
            Name: Object::string("Layers"),
            BaseState: *base_state,
            ON: switched(true),
            OFF: switched(false),
            Order: array![body.layer(0), all.clone(), array![Object::string("More"), body.layer(1)]],
            RBGroups: [all.clone()],
            Locked: switched(false),
            Intent: groups[0].intent.map(|intent| array!["View", intent]),
            AS: [dict! { Event: "View", OCGs: all.clone(), Category: ["View"] }],
        });
        Some(dict! { OCGs: all, D: configuration.clone(), Configs: [configuration] }.into())
    }

    pub fn object(&self, body: &mut Body, entries: Dict) -> Object {
        let own = dict! {
            Type: "Catalog",
            Outlines: self.outline.as_ref().map(|outline| outline.add_to(body)),
            OpenAction: self.on_opening.as_ref().map(|action| action.object(body)),
            AcroForm: fields::form(body, self.needs_appearances),
            PageMode: self.viewing.map(|it| it.0),
            PageLayout: self.viewing.map(|it| it.1),
            ViewerPreferences: self.viewing.map(|_| dict! { Direction: "R2L", PrintPageRange: [1, 1] }),
            URI: self.viewing.map(|_| dict! { Base: Object::string("https://base.invalid/") }),
            PageLabels: self.labels.as_ref().map(Labels::object),
            StructTreeRoot: self.structure.as_ref().map(|element| element.add_as_root(body)),
            MarkInfo: self.structure.as_ref().map(|_| dict! { Marked: true }),
            Metadata: self.metadata.as_ref().map(|(title, filters)| metadata(title, *filters)),
        };
        self.flaws.on(entries.and(own).and(self.names(body)))
    }

    /// Each destination is both in the name tree and in the older dictionary.
    fn names(&self, body: &Body) -> Dict {
        let named = body.destinations.iter().cloned().enumerate();
        let named: Vec<_> = named.map(|(at, it)| (destination_name(at), it)).collect();
        let files = self
            .attachment
            .as_ref()
            .map(|(file, tree)| tree.object(&[(format!("{}.invalid", file.name), file.object())]));
        let tree = (!named.is_empty()).then(|| self.destinations.object(&named));
        let older = named.into_iter().map(|(name, it)| (name.into(), dict! { D: it }.into()));
        let older =
            (tree.is_some() && self.destinations.leaves.is_none()).then(|| Dict(older.collect()));
        let names = dict! { Dests: tree, EmbeddedFiles: files };
        dict! { Names: (!names.0.is_empty()).then_some(names), Dests: older }
    }
}

/// XMP (§14.3.2).
fn metadata(title: &Word, filters: Filters) -> Object {
    let packet = format!(
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'>\
         <rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\
         <rdf:Description rdf:about='' xmlns:pdf='http://ns.adobe.com/pdf/1.3/' \
         pdf:Keywords='{title}'/></rdf:RDF></x:xmpmeta>"
    );
    dict! { Type: "Metadata", Subtype: "XML" }.stream(packet.into_bytes(), filters).into()
}

impl Layer {
    fn entries(&self) -> Dict {
        let usage = self.view_state.map(|state| dict! { View: dict! { ViewState: state } });
        dict! { Type: "OCG", Name: &self.name, Intent: self.intent, Usage: usage }
    }
}

impl NameTree {
    fn object(&self, named: &[(String, Object)]) -> Object {
        let pairs = |named: &[(String, Object)]| {
            Object::list(named.iter().flat_map(|(name, it)| [Object::string(name), it.clone()]))
        };
        let leaf = |named: &[(String, Object)]| {
            let limits = [0, named.len() - 1].map(|at| Object::string(&named[at].0));
            Object::from(dict! { Limits: limits, Names: pairs(named) }).indirect()
        };
        let root = match self.leaves {
            Some(len) => dict! { Kids: Object::list(named.chunks(len).map(leaf)) },
            None => dict! { Names: pairs(named) },
        };
        self.flaws.on(root).indirect()
    }
}

impl Attachment {
    pub fn object(&self) -> Object {
        let file = dict! {
            Type: "EmbeddedFile",
            Subtype: "application#2Foctet-stream",
            Params: dict! { Size: self.size.u32(self.data.len) },
        };
        let specification = dict! {
            Type: "Filespec",
            F: made_up(&self.name),
            UF: made_up(&self.name),
            EF: dict! { F: file.stream(self.data.bytes(), self.filters) },
        };
        self.flaws.on(specification).indirect()
    }
}

impl Labels {
    fn object(&self) -> Object {
        let range = dict! { S: self.style, P: &self.prefix, St: self.start.u32() as i32 };
        self.flaws.on(dict! { Nums: array![0, range, 1, dict! { S: "D" }] })
    }
}

impl Element {
    fn add_as_root(&self, body: &mut Body) -> Object {
        let root = body.reserve();
        let top = self.add_to(body, root);
        let entries = dict! {
            Type: "StructTreeRoot",
            K: top.clone(),
            RoleMap: dict! { Own: "P" },
            ParentTree: dict! { Nums: array![0, [top]] },
        };
        body.set(root, entries)
    }

    fn add_to(&self, body: &mut Body, parent: usize) -> Object {
        let number = body.reserve();
        let children = Object::list(self.children.iter().map(|child| child.add_to(body, number)));
        let entries = dict! {
            S: self.role,
            P: Object::Reference(parent),
            Pg: body.page(0),
            K: if self.children.is_empty() { 0.into() } else { children },
            Alt: self.alternative.as_ref(),
            A: dict! { O: "Layout", Placement: "Block", SpaceBefore: 2 },
        };
        body.set(number, self.flaws.on(entries))
    }
}

impl Information {
    pub fn object(&self) -> Object {
        self.flaws.on(dict! {
            Title: &self.title,
            Author: &self.author,
            Subject: Object::string(format!("\u{feff}{}", self.subject)),
            CreationDate: &self.created,
            Trapped: "False",
        })
    }
}

impl From<&Date> for Object {
    fn from(date: &Date) -> Self {
        Self::string(format!("D:{:04}{:02}{}", date.year.u32(), date.month.u32(), date.rest.0))
    }
}
