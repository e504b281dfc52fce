//! Finds the shape of an internally or adjacently tagged enum.
//!
//! Such an enum takes all its input before it looks at any, so tracing sees nothing of its fields.
//! But when it refuses a value, it says what it expected. So each place is given a value that
//! nearly nothing takes, and the refusal tells what belongs there.

use std::collections::HashMap;

use super::any::Any;
use super::recipe::{Leaf, Recipe, Tagging};
use super::trace::{Content, Node, Variant};
use super::{Fault, Form};

/// Past these, a place gets anything.
const MOST_FIELDS: usize = 256;
const DEEPEST: usize = 32;

/// Gives one place a value, and says why that was refused, if it was.
pub(super) type Offer<'a> = dyn Fn(Any) -> Option<Fault> + 'a;

struct Inference {
    /// The id of the first node.
    first: usize,
    nodes: Vec<Node>,
    /// For each node, a value that it takes, once one is known.
    examples: Vec<Option<Any>>,
    /// The nodes of the types that have names, and their examples from the last pass.
    named: HashMap<String, usize>,
    known: HashMap<String, Any>,
    depth: usize,
}

/// The nodes of the enum at a place, its own first, to be numbered from `first`; and a value of it.
pub(super) fn infer(offer: &Offer<'_>, first: usize) -> (Vec<Node>, Option<Any>) {
    let mut known = HashMap::new();
    // A tuple's later fields show only once there are values for the earlier ones.
    loop {
        let (nodes, examples, named) = Default::default();
        let mut pass = Inference { first, nodes, examples, named, known, depth: 0 };
        pass.place(offer);
        let found =
            pass.named.iter().filter_map(|(name, &id)| Some((name.clone(), pass.example(id)?)));
        known = found.chain(pass.known.clone()).collect();
        if known.len() == pass.known.len() {
            let example = pass.example(first);
            return (pass.nodes, example);
        }
    }
}

impl Inference {
    fn example(&self, id: usize) -> Option<Any> {
        self.examples[id - self.first].clone()
    }

    /// The node of what belongs in a place.
    fn place(&mut self, offer: &Offer<'_>) -> usize {
        let expects = match offer(Any::Probe) {
            Some(Fault::Probed(expects)) if self.depth < DEEPEST => expects,
            _ => return self.leaf(""),
        };
        let is_optional =
            !expects.starts_with("unit") && !matches!(offer(Any::Null), Some(Fault::Unit));
        let option = is_optional.then(|| self.open("Option", Form::Option, Recipe::Option));
        self.depth += 1;
        let id =
            self.named.get(&expects).copied().unwrap_or_else(|| self.expected(&expects, offer));
        self.depth -= 1;
        option
            .inspect(|&option| self.close(option, vec![Some(Vec::new()), Some(vec![id])]))
            .unwrap_or(id)
    }

    fn expected(&mut self, expects: &str, offer: &Offer<'_>) -> usize {
        let starts = |starts: &[&str]| starts.iter().any(|start| expects.starts_with(start));
        match expects {
            "a sequence" => {
                let id = self.open("Vec", Form::List, Recipe::Sequence);
                let item = self.place(&|item| offer(Any::List(vec![item])));
                self.close(id, vec![Some(Vec::new()), Some(vec![item])]);
                id
            }
            "a map" => self.map(offer),
            "string or map" => self.enumeration(expects, Tagging::External, offer),
            _ if starts(&["adjacently tagged enum"]) => {
                self.enumeration(expects, Tagging::Adjacent, offer)
            }
            _ if starts(&["internally tagged enum"]) => match offer(Any::Entries(Vec::new())) {
                Some(Fault::MissingField(tag)) => {
                    self.enumeration(expects, Tagging::Internal(tag), offer)
                }
                _ => self.leaf(""),
            },
            _ if starts(&["tuple", "a tuple", "an array", "an empty array"]) => {
                self.tuple(expects, offer)
            }
            _ if starts(&["struct"]) => self.structure(expects, offer),
            _ => self.leaf(expects),
        }
    }

    fn leaf(&mut self, expects: &str) -> usize {
        let Leaf { name, shape, draw, example } = Leaf::expected(expects);
        self.add(Node::inferred(name, Content::Leaf(shape), Recipe::Leaf(draw)), Some(example))
    }

    fn map(&mut self, offer: &Offer<'_>) -> usize {
        let (id, entry) = (
            self.open("Map", Form::List, Recipe::Map),
            self.open("entry", Form::Tuple, Recipe::Sequence),
        );
        let key = match offer(Any::Entries(vec![(Any::Probe, Any::Null)])) {
            Some(Fault::Probed(expects)) => self.leaf(&expects),
            _ => self.leaf("a string"),
        };
        let example = self.example(key).unwrap_or(Any::Null);
        let value = self.place(&|value| offer(Any::Entries(vec![(example.clone(), value)])));
        self.close(entry, vec![Some(vec![key, value])]);
        self.close(id, vec![Some(Vec::new()), Some(vec![entry])]);
        id
    }

    fn tuple(&mut self, expects: &str, offer: &Offer<'_>) -> usize {
        let (id, mut fields) =
            (self.open_named(expects, Form::Tuple, Recipe::Sequence), Vec::new());
        let is_whole = loop {
            let before: Option<Vec<_>> = fields.iter().map(|&field| self.example(field)).collect();
            let Some(before) = before.filter(|_| fields.len() < MOST_FIELDS) else { break false };
            if !matches!(offer(Any::List(before.clone())), Some(Fault::Length(_))) {
                break true;
            }
            fields.push(
                self.place(&|field| offer(Any::List([before.clone(), vec![field]].concat()))),
            );
        };
        self.close(id, vec![is_whole.then_some(fields)]);
        id
    }

    /// A derived struct takes a field's position for its name, and ignores one past its last.
    fn structure(&mut self, expects: &str, offer: &Offer<'_>) -> usize {
        let (id, mut fields, mut names) =
            (self.open_named(expects, Form::Record, Recipe::Fields), Vec::new(), Vec::new());
        for position in (0..MOST_FIELDS as u64).map(Any::Unsigned) {
            let twice = |value: Any| offer(Any::Entries(vec![(position.clone(), value); 2]));
            if !matches!(twice(Any::Null), Some(Fault::Unit | Fault::DuplicateField(_))) {
                break;
            }
            let field = self.place(&|value| offer(Any::Entries(vec![(position.clone(), value)])));
            names.push(match self.example(field).and_then(twice) {
                Some(Fault::DuplicateField(name)) => name,
                _ => "",
            });
            fields.push(field);
        }
        self.close(id, vec![Some(fields)]);
        self.nodes[id - self.first].variants[0].names = names;
        id
    }

    fn enumeration(&mut self, expects: &str, tagging: Tagging, offer: &Offer<'_>) -> usize {
        let Some(Fault::UnknownVariant(names)) = offer(tagging.tag("\u{fffd}", Any::Null)) else {
            return self.leaf("");
        };
        // Serde does not say what an externally tagged one is called.
        let name = if let Tagging::External = tagging {
            format!("enum {}", names.join("|"))
        } else {
            expects.to_owned()
        };
        if let Some(&id) = self.named.get(&name) {
            return id;
        }
        let id = self.open_named(&name, Form::Enum(names), Recipe::Enum(tagging, names));
        let variants = names.iter().map(|name| {
            let offer = &|content| offer(tagging.tag(name, content));
            let content = match tagging {
                Tagging::Internal(_)
                    if matches!(
                        offer(Any::Entries(vec![(Any::Probe, Any::Null)])),
                        Some(Fault::Probed(_))
                    ) =>
                {
                    self.map(offer)
                }
                Tagging::Internal(_) => self.structure("", offer),
                _ => self.place(offer),
            };
            // Only here can nothing else have been refused.
            let is_refused =
                id == self.first && self.example(content).is_some_and(|it| offer(it).is_some());
            (!is_refused).then(|| vec![content])
        });
        let variants = variants.collect();
        self.close(id, variants);
        id
    }

    fn add(&mut self, node: Node, example: Option<Any>) -> usize {
        self.nodes.push(node);
        self.examples.push(example);
        self.first + self.nodes.len() - 1
    }

    fn open(&mut self, name: &'static str, form: Form, recipe: Recipe) -> usize {
        self.add(Node::inferred(name, Content::Composite(form), recipe), None)
    }

    /// As in "struct Point", but not in "struct variant" or "a tuple of size 2".
    fn open_named(&mut self, expects: &str, form: Form, recipe: Recipe) -> usize {
        let name = expects.rsplit_once(' ').filter(|(kind, name)| {
            (kind.ends_with("struct") || kind.ends_with("enum")) && *name != "variant"
        });
        let id = self.open(
            "",
            if name.is_none() && form == Form::Record { Form::Tuple } else { form },
            recipe,
        );
        if let Some((_, name)) = name {
            name.clone_into(&mut self.nodes[id - self.first].name);
            self.examples[id - self.first] = self.known.get(expects).cloned();
            self.named.insert(expects.to_owned(), id);
        }
        id
    }

    /// Gives a node the fields of its variants, of which those that cannot be made have none.
    fn close(&mut self, id: usize, variants: Vec<Option<Vec<usize>>>) {
        let at = id - self.first;
        for (arm, fields) in variants.into_iter().enumerate() {
            let parts = fields
                .as_ref()
                .and_then(|fields| fields.iter().map(|&it| self.example(it)).collect());
            let example =
                self.nodes[at].recipe.zip(parts).map(|(recipe, parts)| recipe.join(arm, parts));
            self.examples[at] = self.examples[at].take().or(example.clone());
            self.nodes[at]
                .variants
                .push(Variant::inferred(fields.unwrap_or_default(), example.is_some()));
        }
    }
}
