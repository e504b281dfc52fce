//! Writes a [`Custom`] section.

use std::collections::BTreeMap;

use super::{
    Comdat, Contents, Custom, Dynamic, Linking, MemoryInfo, NameMap, Names, Relocation, Subsection,
    Symbol, Target,
};
use crate::binary::wasm::Space;
use crate::binary::wasm::code::Outline;
use crate::binary::wasm::context::{Context, any};
use crate::binary::wasm::encode::{Sections, id};
use crate::binary::wasm::fields::{Fields, Name};
use crate::parts::{Index, Word};

/// The id of a subsection that no convention has.
const UNKNOWN: u8 = 100;

impl Custom {
    /// Writes it to the empty `out`, and puts that where it belongs among the sections.
    pub fn insert(
        &self,
        sections: &mut Sections,
        mut out: Fields,
        context: &Context,
        code: &[Outline],
    ) {
        let mut place = sections.len();
        match &self.contents {
            Contents::Names(subsections, order) => {
                out.string(b"name");
                let mut sorted: Vec<_> = subsections.iter().collect();
                sorted.sort_by_key(|it| it.contents.id());
                sorted.dedup_by_key(|it| it.contents.id());
                order.apply(&mut sorted);
                for it in sorted {
                    it.encode(&mut out, |names, out| names.encode(out, context, code));
                }
            }
            Contents::Linking(subsections) => {
                const VERSION: u8 = 2;
                out.string(b"linking");
                out.byte(VERSION);
                for it in subsections {
                    it.encode(&mut out, |linking, out| {
                        linking.encode(out, context, sections.len())
                    });
                }
            }
            Contents::Relocations(section, relocations) => {
                out.string(b"reloc.CODE");
                out.number(section.of(sections.len(), 32));
                out.vector(relocations, |out, relocation| relocation.encode(out));
            }
            Contents::DynamicLinking(subsections) => {
                out.string(b"dylink.0");
                subsections.iter().for_each(|it| it.encode(&mut out, Dynamic::encode));
                place = 0;
            }
            Contents::OldDynamicLinking(info, names) => {
                out.string(b"dylink");
                info.encode(&mut out);
                libraries(&mut out, names);
                place = 0;
            }
            Contents::Producers(field, tools) => {
                out.string(b"producers");
                out.count(1);
                out.string(field.0.as_bytes());
                out.vector(tools, |out, tool| tool.iter().for_each(|name| name.encode(out)));
            }
            Contents::Features(features) => {
                out.string(b"target_features");
                out.vector(features, |out, (is_used, feature)| {
                    out.byte(if *is_used { b'+' } else { b'-' });
                    out.string(feature.0.as_bytes());
                });
            }
            Contents::BranchHints { are_likely, of_every_function, order } => {
                out.string(b"metadata.code.branch_hint");
                let mut hinted: Vec<_> = (context.imported(Space::Functions)..).zip(code).collect();
                hinted
                    .retain(|(at, it)| !it.branches.is_empty() && (*of_every_function || *at <= 4));
                order.apply(&mut hinted);
                out.vector(&hinted, |out, (function, outline)| {
                    out.count(*function);
                    let mut branches = outline.branches.clone();
                    order.apply(&mut branches);
                    out.vector(&branches, |out, &offset| {
                        out.count(offset);
                        out.string(&[u8::from(*are_likely)]);
                    });
                });
                place = sections.iter().position(|it| it.0 == id::CODE).unwrap_or(place);
            }
            Contents::SourceMap(host) => {
                out.string(b"sourceMappingURL");
                out.string(format!("https://{host}.invalid/a.map").as_bytes());
            }
            Contents::Other(position, name, contents) => {
                // No name with a meaning begins so.
                out.string(&[&b"."[..], &name.bytes(&out)].concat());
                out.put(&contents.bytes());
                place = usize::from(*position) % place;
            }
        }
        out.spoil(self.flaw);
        sections.insert(place, (id::CUSTOM, out));
    }
}

impl<T> Subsection<T> {
    /// `write` gives the id of what it writes.
    fn encode(&self, out: &mut Fields, write: impl FnOnce(&T, &mut Fields) -> u8) {
        let mut inner = out.sibling();
        out.byte(write(&self.contents, &mut inner));
        out.frame(inner, self.flaw);
    }
}

impl Names {
    fn id(&self) -> u8 {
        match self {
            Self::Module(_) => 0,
            Self::Of(Space::Functions, _) => 1,
            Self::Locals(_) => 2,
            Self::Labels(_) => 3,
            Self::Types(_) => 4,
            Self::Of(Space::Tables, _) => 5,
            Self::Of(Space::Memories, _) => 6,
            Self::Of(Space::Globals, _) => 7,
            Self::Elements(_) => 8,
            Self::Data(_) => 9,
            Self::OldTags(_) => 10,
            Self::Of(Space::Tags, _) => 11,
            Self::Unknown(_) => UNKNOWN,
        }
    }

    fn encode(&self, out: &mut Fields, context: &Context, code: &[Outline]) -> u8 {
        match self {
            Self::Module(name) => name.encode(out),
            Self::Of(space, names) => names.encode(out, context.len(*space)),
            Self::Locals(functions) | Self::Labels(functions) => {
                let imported = context.imported(Space::Functions) as u64;
                out.vector(&sorted(functions, code.len()), |out, &(function, names)| {
                    out.number(imported + function);
                    let Outline { locals, labels, .. } = code[function as usize % code.len()];
                    names.encode(out, if let Self::Locals(_) = self { locals } else { labels });
                });
            }
            Self::OldTags(names) => names.encode(out, context.tags.len()),
            Self::Types(names) => names.encode(out, context.type_count()),
            Self::Elements(names) => names.encode(out, context.elements.len()),
            Self::Data(names) => names.encode(out, context.data),
            Self::Unknown(contents) => out.put(&contents.bytes()),
        }
        self.id()
    }
}

/// The entries by their indices among so many things, with each index once.
fn sorted<T>(entries: &[(Index, T)], len: usize) -> Vec<(u64, &T)> {
    let entries = entries.iter().filter_map(|(index, it)| Some((any(*index, len)?.stated, it)));
    entries.collect::<BTreeMap<_, _>>().into_iter().collect()
}

impl NameMap {
    fn encode(&self, out: &mut Fields, len: usize) {
        let mut entries = sorted(&self.entries, len);
        entries.extend(self.surplus.as_ref().map(|name| (len as u64, name)));
        self.order.apply(&mut entries);
        out.vector(&entries, |out, (index, name)| {
            out.number(*index);
            name.encode(out);
        });
    }
}

impl Linking {
    fn encode(&self, out: &mut Fields, context: &Context, sections: usize) -> u8 {
        match self {
            Self::Segments(segments) => {
                out.vector(segments, |out, segment| {
                    segment.name.encode(out);
                    out.byte(segment.alignment);
                    out.byte(segment.flags);
                });
                5
            }
            Self::Constructors(functions) => {
                out.vector(functions, |out, &(priority, symbol)| {
                    out.number(priority.into());
                    out.byte(symbol);
                });
                6
            }
            Self::Comdats(comdats) => {
                out.vector(comdats, |out, Comdat(name, members)| {
                    name.encode(out);
                    out.byte(0);
                    out.vector(members, |out, &(space, index)| {
                        // A memory stands for its data.
                        out.byte([1, 4, 0, 2, 3][space as usize]);
                        out.number(index.of(context.len(space), 32));
                    });
                });
                7
            }
            Self::Symbols(symbols) => {
                let mut written = out.sibling();
                let write = |it: &&Symbol| it.encode(&mut written, context, sections).is_some();
                out.count(symbols.iter().filter(write).count());
                out.append(&written);
                8
            }
            Self::Unknown(contents) => {
                out.put(&contents.bytes());
                UNKNOWN
            }
        }
    }
}

impl Symbol {
    const UNDEFINED: u8 = 0x10;
    const EXPLICIT_NAME: u8 = 0x40;

    /// `None` if the module has nothing of its kind.
    fn encode(&self, out: &mut Fields, context: &Context, sections: usize) -> Option<()> {
        let flags = self.binding | u8::from(self.is_hidden) << 2;
        let (kind, space) = match self.target {
            Target::Function => (0, Space::Functions),
            Target::Data(place) => {
                let definition = place.zip(any(self.index, context.data));
                out.byte(1);
                out.byte(if definition.is_some() { flags } else { flags | Self::UNDEFINED });
                self.name.encode(out);
                if let Some((place, segment)) = definition {
                    out.number(segment.stated);
                    place.into_iter().for_each(|number| out.byte(number));
                }
                return Some(());
            }
            Target::Global => (2, Space::Globals),
            Target::Section => {
                [3, flags].into_iter().for_each(|number| out.byte(number));
                out.number(self.index.of(sections, 32));
                return Some(());
            }
            Target::Tag => (4, Space::Tags),
            Target::Table => (5, Space::Tables),
        };
        let index = any(self.index, context.len(space))?;
        let flags = match (index.at < context.imported(space), self.has_explicit_name) {
            (false, _) => flags,
            (true, false) => flags | Self::UNDEFINED,
            (true, true) => flags | Self::UNDEFINED | Self::EXPLICIT_NAME,
        };
        out.byte(kind);
        out.byte(flags);
        out.number(index.stated);
        if flags & (Self::UNDEFINED | Self::EXPLICIT_NAME) != Self::UNDEFINED {
            self.name.encode(out);
        }
        Some(())
    }
}

impl Relocation {
    fn encode(&self, out: &mut Fields) {
        out.byte(self.kind.u8());
        out.number(self.offset.into());
        out.byte(self.symbol);
        // Those of addresses and offsets.
        if matches!(self.kind.u8(), 3..=5 | 8 | 9 | 11 | 14..=17 | 21 | 22) {
            out.signed(self.addend.into());
        }
    }
}

impl Dynamic {
    fn encode(&self, out: &mut Fields) -> u8 {
        let flagged = |out: &mut Fields, names: &[Name], flags| {
            names.iter().for_each(|name| name.encode(out));
            out.byte(flags);
        };
        match self {
            Self::MemoryInfo(info) => info.encode(out),
            Self::Libraries(names) => libraries(out, names),
            Self::Exports(exports) => {
                out.vector(exports, |out, (name, flags)| {
                    flagged(out, std::slice::from_ref(name), *flags)
                });
            }
            Self::Imports(imports) => {
                out.vector(imports, |out, (names, flags)| flagged(out, names, *flags))
            }
            Self::Unknown(contents) => out.put(&contents.bytes()),
        }
        match self {
            Self::MemoryInfo(_) => 1,
            Self::Libraries(_) => 2,
            Self::Exports(_) => 3,
            Self::Imports(_) => 4,
            Self::Unknown(_) => UNKNOWN,
        }
    }
}

impl MemoryInfo {
    fn encode(&self, out: &mut Fields) {
        self.0.into_iter().for_each(|number| out.byte(number));
    }
}

fn libraries(out: &mut Fields, names: &[Word]) {
    out.vector(names, |out, name| out.string(format!("{name}.invalid").as_bytes()));
}
