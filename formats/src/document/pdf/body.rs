//! The indirect objects of a file (§7.5.3), and what one part may refer to in another.

use crate::Output;
use crate::document::imaging::{Dict, Object};
use crate::parts::Times;

/// An object that nothing refers to, for updates to free.
pub(super) const SPARE: usize = 1;

pub(super) struct Body {
    /// The object numbered 1 comes first.
    pub objects: Vec<Object>,
    pub pages: Vec<usize>,
    /// Optional content groups.
    pub layers: Vec<Object>,
    pub fields: Vec<Object>,
    /// The names of destinations, with what they stand for.
    pub destinations: Vec<Object>,
    /// The resources that are complete, and so can be used again without a cycle.
    pub resources: Vec<(&'static str, Object)>,
    room: usize,
}

impl Body {
    pub fn new(out: &Output, pages: usize) -> Self {
        Self {
            objects: vec![Object::Null; SPARE + pages],
            pages: (SPARE + 1..=SPARE + pages).collect(),
            layers: Vec::new(),
            fields: Vec::new(),
            destinations: Vec::new(),
            resources: Vec::new(),
            room: out.room(),
        }
    }

    /// The data of a stream. It gets half of the room, since a filter may double it.
    pub fn data(&mut self, encode: impl FnOnce(&mut Output)) -> Vec<u8> {
        let data = Output::new(self.room / 2).nested(encode);
        self.room = self.room.saturating_sub(2 * data.len());
        data
    }

    /// How many objects of about `bytes_each` an extreme may add.
    pub fn fitting(&mut self, times: Times, bytes_each: usize) -> usize {
        let count = times.fitting(&Output::new(self.room), bytes_each);
        self.room -= count * bytes_each;
        count
    }

    /// The number of an object that is to be [`set`](Self::set) later.
    pub fn reserve(&mut self) -> usize {
        self.objects.push(Object::Null);
        self.objects.len()
    }

    /// Gives a reference to the object.
    pub fn set(&mut self, number: usize, object: impl Into<Object>) -> Object {
        let mut object = object.into();
        self.hoist_inside(&mut object);
        self.objects[number - 1] = object;
        Object::Reference(number)
    }

    /// Gives a reference to the object.
    pub fn add(&mut self, object: impl Into<Object>) -> Object {
        match object.into() {
            Object::Indirect(object) => self.add(*object),
            reference @ Object::Reference(_) => reference,
            object => {
                let number = self.reserve();
                self.set(number, object)
            }
        }
    }

    pub fn page(&self, index: u8) -> Object {
        Object::Reference(self.pages[usize::from(index) % self.pages.len()])
    }

    pub fn layer(&self, index: u8) -> Option<Object> {
        pick(&self.layers, index).cloned()
    }

    /// Replaces the streams and the indirect objects within `object` by references.
    fn hoist_inside(&mut self, object: &mut Object) {
        match object {
            Object::Array(items) => items.iter_mut().for_each(|item| self.hoist(item)),
            Object::Dict(dict) => self.hoist_values(dict),
            Object::Stream(stream) => {
                self.hoist_values(&mut stream.dict);
                stream.codec.iter_mut().for_each(|(_, parameters)| self.hoist_values(parameters));
            }
            _ => {}
        }
    }

    fn hoist_values(&mut self, dict: &mut Dict) {
        dict.0.iter_mut().for_each(|(_, value)| self.hoist(value));
    }

    fn hoist(&mut self, object: &mut Object) {
        match object {
            Object::Stream(_) | Object::Indirect(_) => *object = self.add(std::mem::take(object)),
            _ => self.hoist_inside(object),
        }
    }
}

/// The item at `index` modulo their number.
pub(super) fn pick<T>(items: &[T], index: u8) -> Option<&T> {
    items.get(usize::from(index).checked_rem(items.len())?)
}
