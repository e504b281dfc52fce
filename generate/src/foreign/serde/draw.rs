//! Answers a `Deserialize` from a source, along the rules that tracing has found.

use std::any::type_name;

use super::any::Any;
use super::{Fault, Form, Site, Walker, recipe};
use crate::source::{Chosen, Hole, Items};
use crate::{Generate, Source};

pub(super) struct Drawer<'s, 'a> {
    source: &'s mut Source<'a>,
    /// The hole of the whole value, until it is filled.
    root: Option<Hole>,
    open: Vec<Open>,
}

enum Open {
    /// A variant, and how many of its fields are left.
    Fields(Chosen, usize),
    Items(Items),
}

impl<'s, 'a> Drawer<'s, 'a> {
    pub fn new(source: &'s mut Source<'a>, root: Hole) -> Self {
        Self { source, root: Some(root), open: Vec::new() }
    }

    /// The next hole, if it is for what tracing saw in this place.
    fn hole(&mut self, key: &str) -> Result<Hole, Fault> {
        let hole = match self.open.last_mut() {
            None => self.root.take(),
            Some(Open::Items(items)) => Some(items.hole()),
            Some(Open::Fields(chosen, left)) => left.checked_sub(1).map(|fewer| {
                *left = fewer;
                chosen.hole(self.source)
            }),
        };
        let traced = |hole: &Hole| hole.rule(self.source).traced_as == Some(key);
        hole.filter(traced).ok_or(Fault::Other)
    }
}

impl Walker for Drawer<'_, '_> {
    fn leaf<T: Generate>(&mut self) -> Result<T, Fault> {
        self.hole(type_name::<T>()).map(|hole| T::generate(self.source, hole))
    }

    fn enter(&mut self, site: Site) -> Result<usize, Fault> {
        let hole = self.hole(site.key)?;
        if site.form == Form::List {
            let items = hole.open_list(self.source);
            self.open.push(Open::Items(items));
            return Ok(items.len as usize);
        }
        let chosen = hole.open(self.source);
        self.open.push(Open::Fields(chosen, chosen.construction(self.source).fields.len()));
        Ok(chosen.arm() as usize)
    }

    fn tagged(&mut self, key: &'static str) -> Result<Any, Fault> {
        self.hole(key).map(|hole| recipe::draw(self.source, hole))
    }

    fn name_fields(&mut self, _: &'static [&'static str]) {}

    fn leave(&mut self) {
        if self.open.pop().is_some() {
            self.source.leave();
        }
    }
}

/// A refusal leaves spans open.
impl Drop for Drawer<'_, '_> {
    fn drop(&mut self) {
        self.open.iter().for_each(|_| self.source.leave());
    }
}
