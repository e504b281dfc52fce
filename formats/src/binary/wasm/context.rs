//! What the indices of a module refer to (§3.1.1).

use super::types::{FuncType, GlobalType, ValType};
use super::{Description, Element, Fuel, Import, Mode, Module, Release, Space, Tag};
use crate::parts::Index;

pub(super) struct Context {
    pub release: Release,
    /// The index of the first of `signatures`.
    first_signature: usize,
    pub signatures: Vec<FuncType>,
    pub functions: Vec<FuncType>,
    /// The functions that code may take a reference to.
    pub declared: Vec<usize>,
    /// The types of their elements.
    pub tables: Vec<ValType>,
    /// The types of their addresses.
    pub memories: Vec<ValType>,
    pub globals: Vec<GlobalType>,
    pub tags: Vec<FuncType>,
    /// How many of each [`Space`] are imported.
    imported: [usize; 5],
    pub elements: Vec<ValType>,
    pub data: usize,
    pub fuel: Fuel,
    /// Some code counts fuel, in a global after all others.
    pub burns_fuel: bool,
}

/// What an [`Index`] refers to, and what the file says.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub at: usize,
    pub stated: u64,
}

/// One of the `items` that fit, if any does.
pub(super) fn pick<T>(index: Index, items: &[T], fits: impl Fn(&T) -> bool) -> Option<Pick> {
    let mut fitting = items.iter().enumerate().filter(|(_, item)| fits(item)).map(|(at, _)| at);
    match index {
        Index::Within(_) => {
            let at = fitting.nth(index.of(fitting.clone().count(), 32) as usize)?;
            Some(Pick { at, stated: at as u64 })
        }
        _ => Some(Pick { at: fitting.next()?, stated: index.of(items.len(), 32) }),
    }
}

/// One of so many things, if there are any.
pub(super) fn any(index: Index, len: usize) -> Option<Pick> {
    let stated = index.of(len, 32);
    (len > 0).then(|| Pick { at: (stated % len as u64) as usize, stated })
}

impl Context {
    /// Also gives the imports that the module's release admits.
    pub fn new(module: &Module) -> (Self, Vec<&Import>) {
        let release = module.release;
        let mut context = Self {
            release,
            first_signature: module.types.len(),
            signatures: Vec::new(),
            functions: Vec::new(),
            declared: Vec::new(),
            tables: Vec::new(),
            memories: Vec::new(),
            globals: Vec::new(),
            tags: Vec::new(),
            imported: [0; _],
            elements: Vec::new(),
            data: 0,
            fuel: module.fuel,
            burns_fuel: false,
        };
        let imports = module.imports.iter().flat_map(|imports| &imports.0);
        let imports = imports.filter(|import| context.import(&import.description)).collect();
        for function in &module.functions {
            context.declared.extend(function.is_exported.then_some(context.functions.len()));
            context.functions.push(function.signature.admitted(release));
        }
        context.tables.extend(module.tables.iter().map(|table| table.element.value(release)));
        context.memories.extend(module.memories.iter().map(|memory| memory.address(release)));
        context.globals.extend(module.globals.iter().map(|global| global.0.admitted(release)));
        context.tags.extend(module.tags.iter().map(|tag| tag.signature(release)));
        context.tables.truncate(release.most(Space::Tables));
        context.memories.truncate(release.most(Space::Memories));
        context.tags.truncate(release.most(Space::Tags));
        (context, imports)
    }

    /// `false` if the release admits no more of its kind.
    fn import(&mut self, description: &Description) -> bool {
        let (release, space) = (self.release, description.space());
        if self.len(space) == release.most(space) {
            return false;
        }
        match description {
            Description::Function(signature) => self.functions.push(signature.admitted(release)),
            Description::Table(table) => self.tables.push(table.element.value(release)),
            Description::Memory(memory) => self.memories.push(memory.address(release)),
            Description::Global(global) => self.globals.push(global.admitted(release)),
            Description::Tag(tag) => self.tags.push(tag.signature(release)),
        }
        self.imported[space as usize] += 1;
        true
    }

    pub fn len(&self, space: Space) -> usize {
        match space {
            Space::Functions => self.functions.len(),
            Space::Tables => self.tables.len(),
            Space::Memories => self.memories.len(),
            Space::Globals => self.globals.len(),
            Space::Tags => self.tags.len(),
        }
    }

    pub fn imported(&self, space: Space) -> usize {
        self.imported[space as usize]
    }

    pub fn defined(&self, space: Space) -> usize {
        self.len(space) - self.imported(space)
    }

    pub fn type_count(&self) -> usize {
        self.first_signature + self.signatures.len()
    }

    /// Adds the type to the module if it is new.
    pub fn type_index(&mut self, signature: &FuncType) -> usize {
        let known = self.signatures.iter().position(|it| it == signature);
        self.first_signature
            + known.unwrap_or_else(|| {
                self.signatures.push(signature.clone());
                self.signatures.len() - 1
            })
    }

    /// The table or memory of a segment, among so many. `None` if the segment is passive.
    pub fn target(mode: &Mode, len: usize) -> Option<Pick> {
        if let Mode::Active { target, .. } = mode { any(*target, len) } else { None }
    }

    pub fn element_type(&self, element: &Element) -> ValType {
        match Self::target(&element.mode, self.tables.len()) {
            Some(table) => self.tables[table.at],
            None => element.expressions.map_or(ValType::FuncRef, |it| it.value(self.release)),
        }
    }
}

impl Release {
    fn most(self, space: Space) -> usize {
        match (space, self) {
            (Space::Tables, Self::One) | (Space::Memories, Self::One | Self::Two) => 1,
            (Space::Tags, Self::One | Self::Two) => 0,
            _ => usize::MAX,
        }
    }
}

impl Description {
    pub fn space(&self) -> Space {
        match self {
            Self::Function(_) => Space::Functions,
            Self::Table(_) => Space::Tables,
            Self::Memory(_) => Space::Memories,
            Self::Global(_) => Space::Globals,
            Self::Tag(_) => Space::Tags,
        }
    }
}

impl Tag {
    pub fn signature(&self, release: Release) -> FuncType {
        FuncType {
            params: release.admit_all(&self.values),
            results: self.result.into_iter().collect(),
        }
    }
}
