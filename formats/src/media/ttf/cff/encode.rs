//! Lays out a table (§2): the header and the Top DICT, and then all that they point to.

use super::super::table::{Tables, offsets};
use super::super::variations::Variations;
use super::assembler::{Assembler, Dialect};
use super::dict::{Dict, PrivateDict, string_id};
use super::glyph_sets::GlyphSet;
use super::keys::*;
use super::{Cff, CffIndex, CffKind, CffOffset, IndexField, Subfonts};
use crate::Output;
use crate::parts::{Claim, Put};

/// Other tables have something for each glyph too.
const MOST_GLYPHS: usize = 30_000;

/// The bytes of the entry for the subroutines: a long operand, and its operator.
const SUBRS_ENTRY: usize = 6;

/// The code of a table.
struct Programs {
    charstrings: Vec<Vec<u8>>,
    global: Vec<Vec<u8>>,
    /// For each subfont, its Private DICT with its subroutines after it, and the DICT's size.
    privates: Vec<(Vec<u8>, usize)>,
}

/// Something that the Top DICT points to, with the operator that does.
type Target = (CffOffset, u16, GlyphSet);

impl Cff {
    /// Gives the number of glyphs.
    pub fn add_to(&self, tables: &mut Tables, variations: Option<&Variations>) -> usize {
        let store = variations.filter(|_| self.is_cff2()).map(Variations::region_store);
        let dialect = match self.kind {
            CffKind::Cff2(_) => Dialect::Cff2(store.as_ref().map(|(_, regions)| *regions)),
            _ => Dialect::Type2,
        };
        tables.add(if self.is_cff2() { b"CFF2" } else { b"CFF " }, |out| {
            let programs = self.programs(out, dialect);
            self.write(out, &programs, dialect, store.map(|(store, _)| store));
            programs.charstrings.len()
        })
    }

    pub fn is_cff2(&self) -> bool {
        matches!(self.kind, CffKind::Cff2(_))
    }

    fn subfonts(&self) -> Option<&Subfonts> {
        match &self.kind {
            CffKind::NameKeyed(..) => None,
            CffKind::CidKeyed { fonts, .. } | CffKind::Cff2(fonts) => Some(fonts),
        }
    }

    fn programs(&self, out: &Output, dialect: Dialect) -> Programs {
        let further = self.subfonts().into_iter().flat_map(|fonts| &fonts.further);
        let dicts: Vec<_> = [&self.private].into_iter().chain(further).collect();
        let (mut global, mut locals) = (Vec::new(), vec![Vec::new(); dicts.len()]);
        let glyphs = [&self.notdef].into_iter().chain(&self.glyphs).take(MOST_GLYPHS);
        let charstrings = glyphs.enumerate().map(|(at, glyph)| {
            let font = self.subfonts().map_or(0, |fonts| fonts.selection.font_of(at, dicts.len()));
            let (global, local) = (&mut global, &mut locals[font]);
            let mut assembler = Assembler { dialect, bias: self.bias, global, local, cut: None };
            out.nested(|out| assembler.charstring(out, glyph, at > 1 && self.subfonts().is_none()))
        });
        let charstrings = charstrings.collect();
        let privates =
            dicts.into_iter().zip(locals).map(|(dict, local)| self.private(dict, local, dialect));
        Programs { charstrings, privates: privates.collect(), global: self.padded(global) }
    }

    fn padded(&self, mut subroutines: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let least = if subroutines.is_empty() { 0 } else { self.bias.values().0 };
        subroutines.resize(subroutines.len().max(least), Vec::new());
        subroutines
    }

    fn private(
        &self,
        private: &PrivateDict,
        local: Vec<Vec<u8>>,
        dialect: Dialect,
    ) -> (Vec<u8>, usize) {
        let mut dict = private.dict(dialect);
        let size = dict.bytes.len() + SUBRS_ENTRY;
        dict.longs(&[self.offset(CffOffset::Subroutines, size)], SUBRS);
        ([dict.bytes, self.index(CffIndex::LocalSubroutines, &self.padded(local))].concat(), size)
    }

    fn write(
        &self,
        out: &mut Output,
        programs: &Programs,
        dialect: Dialect,
        store: Option<Vec<u8>>,
    ) {
        let (mut top, mut strings) = (Dict::default(), Vec::new());
        let mut targets = self.describe(&mut top, &mut strings, programs);
        self.entries.iter().for_each(|entry| entry.add_to(&mut top, &mut strings, dialect));
        let charstrings = self.index(CffIndex::Charstrings, &programs.charstrings);
        targets.push((CffOffset::Charstrings, CHARSTRINGS, GlyphSet::Own(charstrings)));
        if let Some(store) = store {
            let sized = [&(store.len() as u16).to_be_bytes(), &store[..]].concat();
            targets.push((CffOffset::VariationStore, VARIATION_STORE, GlyphSet::Own(sized)));
        }
        let global = self.index(CffIndex::GlobalSubroutines, &programs.global);
        // Offsets have a fixed width, so a first pass gives the length of what comes before the rest.
        let lay_out = |start| {
            let (pointers, rest) = self.rest(start, &targets, programs);
            [self.front([&top.bytes[..], &pointers.bytes].concat(), &strings), global.clone(), rest]
        };
        let [front, global, _] = lay_out(0);
        lay_out(front.len() + global.len()).iter().for_each(|part| out.put(part));
    }

    /// Writes what makes the font one of its kind, and gives the sets that go with that.
    fn describe(
        &self,
        top: &mut Dict,
        strings: &mut Vec<Vec<u8>>,
        programs: &Programs,
    ) -> Vec<Target> {
        let glyphs = programs.charstrings.len();
        let selection = |fonts: &Subfonts| {
            let bytes = fonts.selection.bytes(glyphs, programs.privates.len());
            (CffOffset::FontSelection, FD_SELECT, GlyphSet::Own(bytes))
        };
        match &self.kind {
            CffKind::NameKeyed(charset, encoding) => vec![
                (CffOffset::Charset, CHARSET, charset.set(glyphs, Some(strings))),
                (CffOffset::Encoding, ENCODING, encoding.set(glyphs)),
            ],
            CffKind::CidKeyed { charset, supplement, cid_count, fonts } => {
                let [registry, ordering] =
                    ["Adobe", "Identity"].map(|it| string_id(strings, it) as u32);
                top.longs(&[registry, ordering, supplement.u32()], ROS);
                top.longs(&[cid_count.u32(glyphs)], CID_COUNT);
                vec![(CffOffset::Charset, CHARSET, charset.set(glyphs, None)), selection(fonts)]
            }
            CffKind::Cff2(fonts) => {
                Vec::from_iter((!fonts.further.is_empty()).then(|| selection(fonts)))
            }
        }
    }

    /// All that comes before the global subroutines.
    fn front(&self, top: Vec<u8>, strings: &[Vec<u8>]) -> Vec<u8> {
        if self.is_cff2() {
            let size = self.index_claim(CffIndex::TopDicts, IndexField::LastOffset).u16(top.len());
            return [&[2, 0, self.header_size.u8(5)][..], &size.to_be_bytes(), &top].concat();
        }
        [
            vec![1, 0, self.header_size.u8(4), 4],
            self.index(CffIndex::Names, &[self.name.as_bytes().to_vec()]),
            self.index(CffIndex::TopDicts, &[top]),
            self.index(CffIndex::Strings, strings),
        ]
        .concat()
    }

    /// All that comes after them, from `start` on, and the entries that point to it.
    fn rest(&self, start: usize, targets: &[Target], programs: &Programs) -> (Dict, Vec<u8>) {
        let (mut top, mut rest) = (Dict::default(), Vec::new());
        for (offset, operator, set) in targets {
            match set {
                GlyphSet::Predefined(number) => {
                    top.longs(&[self.offset(*offset, *number as usize)], *operator)
                }
                GlyphSet::Own(bytes) => {
                    top.longs(&[self.offset(*offset, start + rest.len())], *operator);
                    rest.extend(bytes);
                }
            }
        }
        let mut fonts = Vec::new();
        for (bytes, size) in &programs.privates {
            let (mut font, at) = (Dict::default(), start + rest.len());
            font.longs(
                &[self.offset(CffOffset::PrivateSize, *size), self.offset(CffOffset::Private, at)],
                PRIVATE,
            );
            fonts.push(font.bytes);
            rest.extend(bytes);
        }
        if self.subfonts().is_some() {
            top.longs(&[self.offset(CffOffset::FontDicts, start + rest.len())], FD_ARRAY);
            rest.extend(self.index(CffIndex::FontDicts, &fonts));
        } else {
            top.bytes.extend(&fonts[0]);
        }
        (top, rest)
    }

    fn offset(&self, which: CffOffset, actual: usize) -> u32 {
        self.false_offset
            .filter(|lie| lie.0 == which)
            .map_or(Claim::True, |lie| lie.1.claim())
            .u32(actual)
    }

    fn index_claim(&self, which: CffIndex, field: IndexField) -> Claim {
        self.false_index
            .filter(|lie| (lie.0, lie.1) == (which, field))
            .map_or(Claim::True, |lie| lie.2.claim())
    }

    /// §5.
    fn index(&self, which: CffIndex, objects: &[Vec<u8>]) -> Vec<u8> {
        let claim = |field| self.index_claim(which, field);
        let (mut index, count) = (Vec::new(), claim(IndexField::Count));
        if self.is_cff2() {
            index.be32(count.u32(objects.len()))
        } else {
            index.be16(count.u16(objects.len()))
        }
        if objects.is_empty() {
            return index;
        }
        let offsets = offsets(1, objects);
        let size = self.offset_size.max(1 + offsets[objects.len()].ilog(256) as usize);
        index.push(claim(IndexField::OffsetSize).u8(size));
        for (at, offset) in offsets.into_iter().enumerate() {
            let claim = match at {
                0 => claim(IndexField::FirstOffset),
                _ if at == objects.len() => claim(IndexField::LastOffset),
                1 => claim(IndexField::SecondOffset),
                _ => Claim::True,
            };
            index.extend(&claim.of(offset as u64, 8 * size as u32).to_be_bytes()[8 - size..]);
        }
        objects.iter().for_each(|object| index.extend(object));
        index
    }
}
