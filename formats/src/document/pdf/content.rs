//! Content streams (§7.8): their operators, their resources and forms (§8.10).

use quickfuzz_generate::Generate;

use super::body::{Body, pick};
use super::colour::Space;
use super::file::PdfStub;
use super::images::Image;
use super::paths::{Clip, Path, Shape};
use super::state::{Group, Setting};
use super::text::TextObject;
use crate::document::excess::{Depth, Unfinished};
use crate::document::imaging::{Dialect, Dict, Filters, Flaws, Matrix, Object, PAGE_SIDE};
use crate::document::imaging::{Printer, Rectangle, Shading, Stream, Style, Wrong, array, dict};
use crate::parts::{Order, Times, Unicode, words};

#[derive(Generate)]
pub(super) enum Operation {
    #[generate(weight = 12)]
    Path(Path),
    #[generate(weight = 4)]
    Text(TextObject),
    Set(Setting),
    #[generate(weight = 4)]
    Image(Rectangle, Box<Image>),
    InlineImage(Rectangle, Box<Image>),
    Shade(Rectangle, Space, Box<Shading>),
    #[generate(weight = 12)]
    Form(Box<Form>),
    /// An image or a form that has been drawn before.
    #[generate(weight = 0.5)]
    Again(u8),
    /// Between `q` and `Q`, perhaps inside a clipping path.
    Saved(Matrix, Option<Clip>, #[generate(mean = 1.5)] Vec<Operation>),
    Marked(Marking, #[generate(mean = 1)] Vec<Operation>),
    /// An unknown operator, in a section that allows it.
    #[generate(weight = 0.3)]
    Compatibility,
    #[generate(lie, weight = 2)]
    Stray(#[generate(len = 0..=3)] Vec<Wrong>, AnyOperator),
    /// Tokens that belong elsewhere, or that readers have learnt to forgive.
    #[generate(lie)]
    Garbled(Garbled),
    /// The form, pattern or font that this is in uses itself.
    #[generate(lie)]
    Recursion,
    #[generate(extreme, weight = 0.3)]
    Nested(#[generate(with = |source| *source.pick(NESTINGS))] [&'static str; 2], Times),
    #[generate(extreme, weight = 0.1)]
    NestedForms(Times),
    #[generate(lie, weight = 0.3)]
    Unclosed(Opening, Depth),
}

const NESTINGS: &[[&str; 2]] =
    &[["q ", "Q "], ["/P BMC ", "EMC "], ["BX ", "EX "], ["q 0 0 99 99 re W n ", "Q "], ["Q ", ""]];

/// §14.6.
#[derive(Generate)]
pub(super) enum Marking {
    Plain(Tag),
    Described(Tag, Unicode),
    /// Optional content (§8.11.3.2), by a group or by a policy over the groups.
    Layer(u8, Option<Policy>),
}

/// The inside of a form, a pattern or a glyph.
#[derive(Generate)]
pub(super) struct Drawing {
    opening: Shape,
    #[generate(mean = 0.7)]
    operations: Vec<Operation>,
    faults: Faults,
    filters: Filters,
}

#[derive(Generate)]
pub(super) struct Form {
    drawing: Drawing,
    #[generate(chance = 0.5)]
    matrix: Option<Matrix>,
    #[generate(chance = 0.5)]
    pub group: Option<Group>,
    #[generate(chance = 0.1)]
    layer: Option<u8>,
    flaws: Flaws,
}

#[derive(Generate)]
pub(super) struct Faults {
    operands: Flaws,
    operators: Order,
    resources: Flaws,
    #[generate(lie, weight = 2)]
    unfinished: Option<Unfinished<PdfStub>>,
}

words! {
    pub(crate) Tag = ["Span", "P", "Artifact", "Figure", "ReversedChars", "Tx"];
    pub(crate) Garbled = [
        "BT [(a) 1 Tc (b) 2 Tw] TJ ET", "BT [(a) Tj] TJ ET", "BT [/A <<>>] TJ ET", "BT [(a)",
        "endstream", "/Missing Do", "/Missing sh", "/Missing gs", "/Missing cs",
        "/Pattern cs /Missing scn", "BT /Missing 9 Tf (a) Tj ET", "/OC /Missing BDC",
        "BI /W 1 /H 1 ID", "BI /W 0 /H 0 /IM true ID EI",
    ];
    pub(crate) Opening = ["q ", "/P BMC ", "BX ", "BT ", "q 0 0 9 9 re W n ", "/OC/A BDC "];
    pub(crate) Policy = ["AnyOn", "AllOn", "AnyOff", "AllOff"];
    pub(crate) AnyOperator = [
        "b", "B*", "BDC", "BI", "BMC", "BT", "BX", "c", "cm", "CS", "cs", "d", "d0", "d1", "Do",
        "DP", "EI", "EMC", "ET", "EX", "f", "G", "gs", "h", "i", "ID", "j", "J", "k", "l", "m", "M",
        "MP", "n", "q", "Q", "re", "rg", "ri", "S", "SC", "scn", "SCN", "sh", "T*", "Tc", "Td",
        "TD", "Tf", "Tj", "TJ", "TL", "Tm", "Tr", "Ts", "Tw", "Tz", "v", "w", "W", "y", "'", "\"",
        "unknown",
    ];
}

/// A content stream in the making.
pub(super) struct Canvas<'a> {
    pub body: &'a mut Body,
    instructions: Vec<(Vec<Object>, &'static str)>,
    resources: Vec<(&'static str, Dict)>,
}

impl<'a> Canvas<'a> {
    pub fn new(body: &'a mut Body) -> Self {
        Self { body, instructions: Vec::new(), resources: Vec::new() }
    }

    /// The operands are the elements of an array, or any other object alone.
    pub fn apply(&mut self, operands: impl Into<Object>, operator: &'static str) {
        self.instructions.push((operands.into().into_items(), operator));
    }

    pub fn operator(&mut self, operator: &'static str) {
        self.instructions.push((Vec::new(), operator));
    }

    /// Gives the name of a new resource.
    pub fn resource(&mut self, category: &'static str, object: impl Into<Object>) -> Object {
        let reference = self.body.add(object);
        self.body.resources.push((category, reference.clone()));
        self.name(category, reference)
    }

    /// Gives a name for one of the file's earlier resources.
    pub fn earlier(&mut self, category: &'static str, index: u8) -> Option<Object> {
        let known: Vec<_> = self.body.resources.iter().filter(|it| it.0 == category).collect();
        let reference = pick(&known, index)?.1.clone();
        Some(self.name(category, reference))
    }

    fn name(&mut self, category: &'static str, reference: Object) -> Object {
        let at = self.resources.iter().position(|it| it.0 == category).unwrap_or_else(|| {
            self.resources.push((category, Dict::default()));
            self.resources.len() - 1
        });
        let named = &mut self.resources[at].1;
        let name = format!("{}{}", &category[..1], named.0.len());
        named.set(name.clone(), reference);
        Object::name(name)
    }

    /// Runs `draw` with the unit square mapped onto `place`.
    pub fn placed(&mut self, place: Rectangle, draw: impl FnOnce(&mut Self)) {
        self.operator("q");
        self.apply(place.placement(), "cm");
        draw(self);
        self.operator("Q");
    }

    pub fn draw_object(&mut self, object: Object) {
        let name = self.resource("XObject", object);
        self.apply(name, "Do");
    }

    /// The data, in at most so many pieces, and the resource dictionary.
    pub fn finish(
        mut self,
        faults: &Faults,
        style: Style,
        pieces: usize,
    ) -> (Vec<Vec<u8>>, Object) {
        let operands = self.instructions.iter_mut().map(|it| &mut it.0);
        faults.operands.on_one_of(&mut operands.filter(|it| !it.is_empty()).collect::<Vec<_>>());
        faults.operators.apply(&mut self.instructions);
        let printer = Printer::new(Dialect::Pdf, style);
        let piece = |instructions: &[(Vec<Object>, &str)]| {
            self.body.data(|out| {
                for (operands, operator) in instructions {
                    operands.iter().for_each(|operand| printer.object(out, operand));
                    printer.token(out, operator);
                    out.put(style.line_end);
                }
            })
        };
        let per_piece = self.instructions.len().div_ceil(pieces).max(1);
        let mut pieces: Vec<_> = self.instructions.chunks(per_piece).map(piece).collect();
        if let (Some(end), Some(last)) = (faults.unfinished, pieces.last_mut()) {
            end.cut(last, 0);
        }
        let resources = self.resources.into_iter().map(|(key, named)| (key.into(), named.into()));
        (pieces, faults.resources.on(Dict(resources.collect())))
    }
}

impl Operation {
    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        match self {
            Self::Path(path) => path.draw(canvas),
            Self::Text(text) => text.draw(canvas),
            Self::Set(setting) => setting.apply(canvas),
            Self::Image(place, image) => {
                let image = image.object(canvas.body);
                canvas.placed(*place, |canvas| canvas.draw_object(image));
            }
            Self::InlineImage(place, image) => canvas.placed(*place, |it| image.draw_inline(it)),
            Self::Shade(area, space, shading) => {
                let name = canvas.resource("Shading", space.shading(shading));
                canvas.operator("q");
                Clip::to(*area).apply(canvas);
                canvas.apply(name, "sh");
                canvas.operator("Q");
            }
            Self::Form(form) => {
                let form = form.object(canvas.body, false);
                canvas.draw_object(form);
            }
            Self::Again(index) => {
                canvas.earlier("XObject", *index).into_iter().for_each(|it| canvas.apply(it, "Do"));
            }
            Self::Saved(matrix, clip, inner) => {
                canvas.operator("q");
                canvas.apply(*matrix, "cm");
                clip.iter().for_each(|clip| clip.apply(canvas));
                inner.iter().for_each(|operation| operation.draw(canvas));
                canvas.operator("Q");
            }
            Self::Marked(marking, inner) => {
                marking.begin(canvas);
                inner.iter().for_each(|operation| operation.draw(canvas));
                canvas.operator("EMC");
            }
            Self::Compatibility => {
                ["BX", "new", "EX"].into_iter().for_each(|it| canvas.operator(it))
            }
            Self::Stray(operands, operator) => {
                canvas.apply(Object::list(operands.iter().copied()), operator.0);
            }
            Self::Garbled(text) => canvas.operator(text.0),
            Self::Recursion => recurse(canvas),
            Self::Nested(texts, times) => canvas.apply(Object::Repeated(*texts, *times), "w"),
            Self::Unclosed(opening, depth) => {
                canvas.apply(Object::Repeated([opening.0, ""], depth.times()), "w")
            }
            Self::NestedForms(times) => nest_forms(canvas, *times),
        }
    }
}

/// Which kind of resource the holder is shows only later, so it is used as each.
fn recurse(canvas: &mut Canvas<'_>) {
    let [form, pattern, font] =
        ["XObject", "Pattern", "Font"].map(|it| canvas.name(it, Object::Itself));
    canvas.apply(form, "Do");
    canvas.apply("Pattern", "cs");
    canvas.apply(pattern, "scn");
    canvas.apply([0, 0, 99, 99], "re");
    canvas.operator("f BT");
    canvas.apply(array![font, 9], "Tf");
    canvas.apply(Object::string("a"), "Tj ET");
}

fn nest_forms(canvas: &mut Canvas<'_>, times: Times) {
    let form = |entries: Dict, code: &str| {
        dict! { Subtype: "Form", BBox: [0, 0, 99, 99] }
            .and(entries)
            .stream(code.into(), Filters::NONE)
    };
    let mut inner = canvas.body.add(form(Dict::default(), "0 0 9 9 re f"));
    for _ in 0..canvas.body.fitting(times, 320) {
        let resources = dict! { XObject: dict! { X: inner } };
        inner = canvas.body.add(form(dict! { Resources: resources }, "/X Do"));
    }
    canvas.draw_object(inner);
}

impl Marking {
    fn begin(&self, canvas: &mut Canvas<'_>) {
        match self {
            Self::Plain(tag) => ["MP", "BMC"].into_iter().for_each(|it| canvas.apply(*tag, it)),
            Self::Described(tag, text) => {
                let operands = array![*tag, dict! { ActualText: text, MCID: 0 }];
                ["DP", "BDC"].into_iter().for_each(|it| canvas.apply(operands.clone(), it));
            }
            Self::Layer(index, policy) => {
                let layers = Object::Array(canvas.body.layers.clone());
                let properties = match (canvas.body.layer(*index), policy) {
                    (Some(layer), None) => layer,
                    (layer, _) => {
                        let formula = |it: Object| array!["Or", it.clone(), array!["Not", it]];
                        let formula = layer.filter(|_| index % 4 == 3).map(formula);
                        dict! { Type: "OCMD", OCGs: layers, P: *policy, VE: formula }.into()
                    }
                };
                let name = canvas.resource("Properties", properties);
                canvas.apply(array!["OC", name], "BDC");
            }
        }
    }
}

impl Drawing {
    /// The stream, whose `first` instruction gives the metrics if it is a glyph, and its resources.
    pub fn stream(
        &self,
        body: &mut Body,
        first: Option<(Object, &'static str)>,
    ) -> (Stream, Object) {
        let mut canvas = Canvas::new(body);
        first.into_iter().for_each(|(operands, operator)| canvas.apply(operands, operator));
        self.opening.draw(&mut canvas);
        self.operations.iter().for_each(|operation| operation.draw(&mut canvas));
        let (pieces, resources) = canvas.finish(&self.faults, Style::PLAIN, 1);
        (Dict::default().stream(pieces.concat(), self.filters), resources)
    }

    /// A stream with these entries, its box and its resources.
    pub fn object(&self, body: &mut Body, entries: Dict) -> Object {
        let (mut stream, resources) = self.stream(body, None);
        stream.dict =
            entries.and(dict! { BBox: [0, 0, PAGE_SIDE, PAGE_SIDE], Resources: resources });
        stream.into()
    }
}

impl Form {
    pub fn object(&self, body: &mut Body, needs_group: bool) -> Object {
        let plain_group = needs_group.then(|| dict! { S: "Transparency", CS: "DeviceGray" }.into());
        let entries = dict! {
            Type: "XObject",
            Subtype: "Form",
            Matrix: self.matrix,
            Group: self.group.as_ref().map(Group::object).or(plain_group),
            OC: self.layer.and_then(|index| body.layer(index)),
        };
        self.flaws.on(self.drawing.object(body, entries))
    }
}
