//! Finds the shape of a type by running its `Deserialize` again and again.
//!
//! A field's type shows only once the fields before it have values. So each run steers towards a
//! variant that has not been seen whole, and ends all else by the first variant that ever ended.

use std::any::type_name;
use std::collections::HashMap;

use serde::de::DeserializeOwned;

use super::any::Any;
use super::deserializer::Input;
use super::infer::infer;
use super::recipe::Recipe;
use super::replay::{self, Answer};
use super::{Fault, Form, Site, Walker};
use crate::Generate;
use crate::shape::ShapeFn;

/// A variant that has been refused this often is given up.
const MAX_FAILURES: u32 = 64;

/// Tracing ends after this many runs in a row that complete no variant.
const MAX_IDLE_RUNS: u32 = 4096;

/// The types that a `Deserialize` asks for. The first is its own.
#[derive(Default)]
pub struct Schema {
    pub(crate) nodes: Vec<Node>,
}

pub(crate) struct Node {
    pub key: &'static str,
    /// That of its type.
    pub name: String,
    pub content: Content,
    /// It has one if it lies in a tagged enum.
    pub recipe: Option<Recipe>,
    pub variants: Vec<Variant>,
    /// The first variant that was seen whole. Following these always ends.
    exit: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    Leaf(ShapeFn),
    Composite(Form),
}

#[derive(Clone, Default)]
pub(crate) struct Variant {
    /// The nodes of its fields, as far as they have been seen.
    pub fields: Vec<usize>,
    pub names: Vec<&'static str>,
    pub is_whole: bool,
    visits: u32,
    failures: u32,
}

#[derive(Default)]
struct Tracer {
    schema: Schema,
    by_key: HashMap<&'static str, usize>,
    /// For each node and variant: there is still something to learn by going there.
    unexplored: Vec<Vec<bool>>,
    /// The nodes that this run has steered through.
    steered: Vec<usize>,
    path: Vec<Step>,
    /// A seed for the next leaf, so that a refused value is not offered again.
    leaves: u64,
    idle_runs: u32,
    /// Those of this run.
    answers: Vec<Answer>,
    /// A value of each tagged enum that has one, by its key.
    examples: HashMap<&'static str, Any>,
    /// The key of the tagged enum at which this run has stopped, as it was new.
    new_enum: Option<&'static str>,
}

struct Step {
    node: usize,
    variant: usize,
    fields_seen: usize,
}

impl Schema {
    pub(crate) fn of<T: DeserializeOwned>() -> Self {
        let mut tracer = Tracer::default();
        loop {
            let is_refused = T::deserialize(Input(&mut tracer)).is_err();
            if let Some(key) = tracer.new_enum.take() {
                tracer.add_tagged::<T>(key);
            } else if let Some(step) = tracer.path.last().filter(|_| is_refused) {
                tracer.schema.nodes[step.node].variants[step.variant].failures += 1;
            }
            if !tracer.prepare_run() {
                return tracer.schema;
            }
        }
    }
}

impl Node {
    /// One whose variants are yet to be added.
    pub(super) fn inferred(name: &'static str, content: Content, recipe: Recipe) -> Self {
        let (recipe, variants) = (Some(recipe), Vec::new());
        Self { key: name, name: name.to_owned(), content, recipe, variants, exit: None }
    }
}

impl Variant {
    /// One that tracing has nothing to add to.
    pub(super) fn inferred(fields: Vec<usize>, is_whole: bool) -> Self {
        Self { fields, is_whole, failures: MAX_FAILURES, ..Self::default() }
    }
}

impl Tracer {
    fn add_tagged<T: DeserializeOwned>(&mut self, key: &'static str) {
        let id = self.schema.nodes.len();
        let (mut nodes, example) = infer(&|value| replay::offer::<T>(&self.answers, value), id);
        nodes[0].key = key;
        self.schema.nodes.extend(nodes);
        self.by_key.insert(key, id);
        self.examples.extend(example.map(|example| (key, example)));
    }

    /// Returns whether another run can learn anything.
    fn prepare_run(&mut self) -> bool {
        let nodes = &self.schema.nodes;
        let unknown = |variant: &Variant| !variant.is_whole && variant.failures < MAX_FAILURES;
        self.unexplored =
            nodes.iter().map(|node| node.variants.iter().map(unknown).collect()).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, node) in nodes.iter().enumerate().rev() {
                for (at, variant) in node.variants.iter().enumerate() {
                    let leads_on =
                        variant.fields.iter().any(|&field| self.unexplored[field].contains(&true));
                    changed |= leads_on && !std::mem::replace(&mut self.unexplored[id][at], true);
                }
            }
        }
        self.steered.clear();
        self.path.clear();
        self.answers.clear();
        self.idle_runs += 1;
        self.idle_runs < MAX_IDLE_RUNS
            && self.unexplored.first().is_some_and(|root| root.contains(&true))
    }

    /// The node with `key`, noted as the next field of the present variant.
    fn node(&mut self, key: &'static str, name: &str, content: Content, variants: usize) -> usize {
        let nodes = &mut self.schema.nodes;
        let id = *self.by_key.entry(key).or_insert_with(|| {
            nodes.push(Node {
                key,
                name: name.to_owned(),
                content,
                recipe: None,
                variants: vec![Variant::default(); variants],
                exit: None,
            });
            nodes.len() - 1
        });
        self.note_field(id);
        id
    }

    fn note_field(&mut self, id: usize) {
        if let Some(step) = self.path.last_mut() {
            let fields = &mut self.schema.nodes[step.node].variants[step.variant].fields;
            if fields.len() == step.fields_seen {
                fields.push(id);
            }
            step.fields_seen += 1;
        }
    }

    fn choose(&mut self, id: usize) -> Option<usize> {
        let node = &self.schema.nodes[id];
        if self.steered.contains(&id) {
            return node.exit;
        }
        self.steered.push(id);
        let worth_a_visit =
            |&at: &usize| node.exit.is_none() || self.unexplored.get(id).is_none_or(|it| it[at]);
        let variants = (0..node.variants.len()).filter(worth_a_visit);
        variants.min_by_key(|&at| node.variants[at].visits).or(node.exit)
    }
}

impl Walker for Tracer {
    fn leaf<T: Generate>(&mut self) -> Result<T, Fault> {
        self.node(type_name::<T>(), type_name::<T>(), Content::Leaf(T::shape), 0);
        self.leaves += 1;
        self.answers.push(Answer::Leaf(self.leaves));
        replay::leaf(self.leaves)
    }

    fn tagged(&mut self, key: &'static str) -> Result<Any, Fault> {
        let id = self.by_key.get(key).copied();
        self.new_enum = id.is_none().then_some(key);
        self.note_field(id.ok_or(Fault::Other)?);
        let example = self.examples.get(key).ok_or(Fault::Other)?;
        self.answers.push(Answer::Tagged(example.clone()));
        Ok(example.clone())
    }

    fn enter(&mut self, site: Site) -> Result<usize, Fault> {
        let variants = match site.form {
            Form::Enum(variants) => variants.len(),
            Form::Struct(_) | Form::Record | Form::Tuple => 1,
            Form::Option | Form::List => 2,
        };
        let node = self.node(site.key, site.type_name, Content::Composite(site.form), variants);
        let variant = self.choose(node).ok_or(Fault::Other)?;
        self.schema.nodes[node].variants[variant].visits += 1;
        self.answers.push(Answer::Variant(variant));
        self.path.push(Step { node, variant, fields_seen: 0 });
        Ok(variant)
    }

    fn name_fields(&mut self, names: &'static [&'static str]) {
        if let Some(step) = self.path.last() {
            self.schema.nodes[step.node].variants[step.variant].names = names.to_vec();
        }
    }

    fn leave(&mut self) {
        let Some(step) = self.path.pop() else { return };
        let node = &mut self.schema.nodes[step.node];
        node.exit.get_or_insert(step.variant);
        if !std::mem::replace(&mut node.variants[step.variant].is_whole, true) {
            self.idle_runs = 0;
        }
    }
}
