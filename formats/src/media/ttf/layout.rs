//! OpenType layout: `GDEF`, and the lookups of `GSUB` and `GPOS`.

use quickfuzz_generate::Generate;

use self::Field::{Child, Word};
use super::table::{Fields, Tables, Tag, id};
use crate::parts::{Claim, Index, Number, Order, Put, Vast};

/// Readers refuse a sequence that is not shorter than the font.
const FEWEST_GLYPHS: usize = 3;

/// Class definitions use the classes from 1 to this, which in `GDEF` is that of marks.
const CLASSES: u16 = 3;

#[derive(Generate)]
pub(super) struct Layout {
    classes: Selection,
    #[generate(len = 1..=3)]
    substitutions: Vec<Lookup<Substitution>>,
    #[generate(len = 1..=3)]
    positionings: Vec<Lookup<Positioning>>,
    #[generate(with = |source| *source.pick(&["DFLT", "latn", "arab"]))]
    script: &'static str,
    feature: Number<0, 0>,
    lookup_count: Claim,
}

#[derive(Generate)]
struct Lookup<T> {
    action: T,
    covered: Selection,
    /// Right to left, and the classes of glyph to ignore.
    flags: Number<0, 15>,
    /// The subtable is behind an offset of 32 bits.
    #[generate(chance = 0.2)]
    extended: bool,
    stated_type: Claim,
    /// The count of the subtable's main array, and its first offset.
    count: Claim,
    offset: Claim,
}

/// Glyphs, for a coverage table or a class definition.
#[derive(Generate)]
struct Selection {
    #[generate(len = 1..=4)]
    glyphs: Vec<Index>,
    as_ranges: bool,
    count: Claim,
    order: Order,
}

#[derive(Generate)]
enum Substitution {
    Unchanged,
    Single(Index),
    Multiple([Index; 2]),
    Alternates([Index; 2]),
    Ligature {
        second: Index,
        result: Index,
    },
    #[generate(weight = 3)]
    Context(Context),
    Reverse(Index),
}

#[derive(Generate)]
enum Positioning {
    Single {
        each_its_own: bool,
        value: Value,
    },
    Pair {
        second: Option<Index>,
        value: Value,
    },
    /// Pairs by classes, with these numbers of first and of second classes.
    #[generate(lie)]
    VastClasses(Vast, Value),
    Cursive(Anchor),
    MarkToBase(Anchor),
    MarkToLigature(Anchor),
    MarkToMark(Anchor),
    #[generate(weight = 2)]
    Context(Context),
}

/// Applies a lookup, perhaps its own, within a sequence of two glyphs.
#[derive(Generate)]
struct Context {
    by: Matching,
    /// It looks behind and ahead too.
    chained: bool,
    position: Index,
    lookup: Index,
}

#[derive(Generate)]
enum Matching {
    Glyphs(Index),
    Classes,
    Coverages,
}

/// A bit for each of the placements and advances that it has, which are all the same.
#[derive(Clone, Copy, Generate)]
struct Value(#[generate(range = 1..16)] u16, i8);

#[derive(Generate)]
enum Anchor {
    At([i8; 2]),
    OnPoint(Number<0, 3>),
    /// With corrections at two sizes.
    Hinted {
        first_size: Number<8, 12>,
        delta_format: Number<1, 3>,
    },
}

/// A field of a table: a number, or the offset of another table, which will follow it.
#[derive(Clone)]
enum Field {
    Word(u16),
    Child(Vec<u8>),
}

/// Lays out a table with its children. The claim is about the first offset.
fn link(fields: Vec<Field>, mut claim: Claim) -> Vec<u8> {
    let (len, mut head, mut children) = (2 * fields.len(), Vec::new(), Vec::new());
    for field in fields {
        match field {
            Word(word) => head.be16(word),
            Child(child) => {
                head.be16(std::mem::replace(&mut claim, Claim::True).u16(len + children.len()));
                children.extend(child);
            }
        }
    }
    [head, children].concat()
}

fn table(fields: impl Into<Vec<Field>>) -> Field {
    Child(link(fields.into(), Claim::True))
}

fn words(values: &[u16]) -> Vec<Field> {
    values.iter().copied().map(Word).collect()
}

fn copies(fields: &[Field], times: usize) -> Vec<Field> {
    vec![fields; times].concat()
}

/// A table of one offset.
fn set_of(child: Field) -> Field {
    table([Word(1), child])
}

/// What the subtable of a lookup can refer to.
struct Setting {
    glyphs: usize,
    lookups: usize,
    covered: usize,
    count: Claim,
    coverage: Field,
    classes: Field,
}

impl Setting {
    fn glyph(&self, index: Index) -> u16 {
        id(index, self.glyphs)
    }

    /// A count, and a record for each glyph that is covered.
    fn each(&self, record: &[Field]) -> Vec<Field> {
        [vec![Word(self.count.u16(self.covered))], copies(record, self.covered)].concat()
    }

    /// A format, the coverage and the rest.
    fn subtable(&self, format: u16, rest: Vec<Field>) -> Vec<Field> {
        [vec![Word(format), self.coverage.clone()], rest].concat()
    }
}

trait Action {
    /// The type of the lookup that wraps another.
    const EXTENSION: u16;

    fn type_and_subtable(&self, setting: &Setting) -> (u16, Vec<Field>);
}

impl Layout {
    pub fn add_to(&self, tables: &mut Tables, glyphs: usize) {
        if glyphs < FEWEST_GLYPHS {
            return;
        }
        let definitions =
            vec![Word(1), Word(0), self.classes.classes(glyphs), Word(0), Word(0), Word(0)];
        tables.add(b"GDEF", |out| out.put(link(definitions, Claim::True)));
        tables.add(b"GSUB", |out| out.put(self.lists(b"ccmp", &self.substitutions, glyphs)));
        tables.add(b"GPOS", |out| out.put(self.lists(b"mark", &self.positionings, glyphs)));
    }

    /// One script, with one feature, which has every lookup.
    fn lists(&self, feature: &Tag, lookups: &[Lookup<impl Action>], glyphs: usize) -> Vec<u8> {
        let tagged = |tag: &[u8], child| {
            let halves = [0, 2].map(|at| u16::from_be_bytes([tag[at], tag[at + 1]]));
            table([Word(1), Word(halves[0]), Word(halves[1]), child])
        };
        let language = table(words(&[0, 0xffff, 1, self.feature.u16()]));
        let count = lookups.len() as u16;
        let all: Vec<_> = [0, count].into_iter().chain(0..count).collect();
        let mut list = vec![Word(self.lookup_count.u16(lookups.len()))];
        list.extend(lookups.iter().map(|lookup| lookup.table(glyphs, lookups.len())));
        let scripts = tagged(self.script.as_bytes(), table([language, Word(0)]));
        link(
            vec![Word(1), Word(0), scripts, tagged(feature, table(words(&all))), table(list)],
            Claim::True,
        )
    }
}

impl<T: Action> Lookup<T> {
    fn table(&self, glyphs: usize, lookups: usize) -> Field {
        let setting = Setting {
            glyphs,
            lookups,
            covered: self.covered.sorted(glyphs).len(),
            count: self.count,
            coverage: self.covered.coverage(glyphs),
            classes: self.covered.classes(glyphs),
        };
        let (kind, fields) = self.action.type_and_subtable(&setting);
        let kind = self.stated_type.u16(kind.into());
        let mut subtable = Vec::new();
        if self.extended {
            subtable.words([1, kind, 0, 8]);
        }
        subtable.extend(link(fields, self.offset));
        let kind = if self.extended { T::EXTENSION } else { kind };
        table([Word(kind), Word(self.flags.u16()), Word(1), Child(subtable)])
    }
}

impl Selection {
    fn sorted(&self, glyphs: usize) -> Vec<u16> {
        let mut sorted: Vec<_> = self.glyphs.iter().map(|glyph| id(*glyph, glyphs)).collect();
        sorted.sort();
        sorted.dedup();
        self.order.apply(&mut sorted);
        sorted
    }

    /// Format 2 of either table: a range for each glyph, with the value of its position.
    fn ranges(&self, sorted: &[u16], value: fn(u16) -> u16) -> Field {
        let ranges = sorted.iter().zip(0..).flat_map(|(glyph, at)| [*glyph, *glyph, value(at)]);
        table(
            [2, self.count.u16(sorted.len())]
                .into_iter()
                .chain(ranges)
                .map(Word)
                .collect::<Vec<_>>(),
        )
    }

    fn coverage(&self, glyphs: usize) -> Field {
        let sorted = self.sorted(glyphs);
        if self.as_ranges {
            return self.ranges(&sorted, |at| at);
        }
        table(words(&[&[1, self.count.u16(sorted.len())], &sorted[..]].concat()))
    }

    fn classes(&self, glyphs: usize) -> Field {
        let sorted = self.sorted(glyphs);
        if self.as_ranges {
            return self.ranges(&sorted, |at| 1 + at % CLASSES);
        }
        let classes = sorted.iter().map(|glyph| 1 + glyph % CLASSES);
        table(
            [1, 0, self.count.u16(sorted.len())]
                .into_iter()
                .chain(classes)
                .map(Word)
                .collect::<Vec<_>>(),
        )
    }
}

impl Action for Substitution {
    const EXTENSION: u16 = 7;

    fn type_and_subtable(&self, setting: &Setting) -> (u16, Vec<Field>) {
        let sequence = |glyphs: &[Index; 2]| {
            let [first, second] = glyphs.map(|it| setting.glyph(it));
            setting.subtable(1, setting.each(&[table(words(&[2, first, second]))]))
        };
        match self {
            Self::Unchanged => (1, setting.subtable(1, vec![Word(setting.count.u16(0))])),
            Self::Single(to) => (1, setting.subtable(2, setting.each(&[Word(setting.glyph(*to))]))),
            Self::Multiple(glyphs) => (2, sequence(glyphs)),
            Self::Alternates(glyphs) => (3, sequence(glyphs)),
            Self::Ligature { second, result } => {
                let ligature = table(words(&[setting.glyph(*result), 2, setting.glyph(*second)]));
                (4, setting.subtable(1, setting.each(&[set_of(ligature)])))
            }
            Self::Context(context) => (5 + u16::from(context.chained), context.subtable(setting)),
            Self::Reverse(to) => {
                let around = copies(&[Word(1), setting.coverage.clone()], 2);
                (
                    8,
                    setting
                        .subtable(1, [around, setting.each(&[Word(setting.glyph(*to))])].concat()),
                )
            }
        }
    }
}

impl Action for Positioning {
    const EXTENSION: u16 = 9;

    fn type_and_subtable(&self, setting: &Setting) -> (u16, Vec<Field>) {
        let marks = |anchor: &Anchor, base: Field| {
            let marks = table(setting.each(&[Word(0), anchor.table()]));
            let rest = vec![setting.coverage.clone(), Word(1), marks, table(setting.each(&[base]))];
            setting.subtable(1, rest)
        };
        let side = usize::from(CLASSES) + 1;
        let class_pairs = |value: &Value, counts: [u16; 2]| {
            let parts = [
                words(&[value.0, 0]),
                vec![setting.classes.clone(); 2],
                words(&counts),
                copies(&value.fields(), side * side),
            ];
            (2, setting.subtable(2, parts.concat()))
        };
        match self {
            Self::Single { each_its_own, value } => {
                let values =
                    if *each_its_own { setting.each(&value.fields()) } else { value.fields() };
                (
                    1,
                    setting.subtable(
                        1 + u16::from(*each_its_own),
                        [vec![Word(value.0)], values].concat(),
                    ),
                )
            }
            Self::Pair { second: Some(second), value } => {
                let pairs = table([words(&[1, setting.glyph(*second)]), value.fields()].concat());
                (2, setting.subtable(1, [words(&[value.0, 0]), setting.each(&[pairs])].concat()))
            }
            Self::Pair { second: None, value } => {
                class_pairs(value, [setting.count.u16(side), side as u16])
            }
            Self::VastClasses(vast, value) => {
                class_pairs(value, vast.factors(16).map(|count| count as u16))
            }
            Self::Cursive(anchor) => {
                (3, setting.subtable(1, setting.each(&[anchor.table(), anchor.table()])))
            }
            Self::MarkToBase(anchor) => (4, marks(anchor, anchor.table())),
            Self::MarkToLigature(anchor) => (5, marks(anchor, set_of(anchor.table()))),
            Self::MarkToMark(anchor) => (6, marks(anchor, anchor.table())),
            Self::Context(context) => (7 + u16::from(context.chained), context.subtable(setting)),
        }
    }
}

impl Context {
    fn subtable(&self, setting: &Setting) -> Vec<Field> {
        let record = words(&[id(self.position, 2), id(self.lookup, setting.lookups)]);
        // The first glyph of the input is the covered one, unless it has a coverage of its own.
        let rule = |item: Field, inputs: usize| {
            let (input, beside) = (vec![item.clone(); inputs], vec![Word(1), item]);
            let parts = if self.chained {
                [beside.clone(), words(&[2]), input, beside, words(&[1])].concat()
            } else {
                [words(&[2, 1]), input].concat()
            };
            [parts, record.clone()].concat()
        };
        match self.by {
            Matching::Glyphs(next) => {
                let rules = set_of(table(rule(Word(setting.glyph(next)), 1)));
                setting.subtable(1, setting.each(&[rules]))
            }
            Matching::Classes => {
                let classes = vec![setting.classes.clone(); if self.chained { 3 } else { 1 }];
                let sets = vec![set_of(table(rule(Word(1), 1))); 2];
                setting.subtable(2, [classes, vec![Word(setting.count.u16(2))], sets].concat())
            }
            Matching::Coverages => [words(&[3]), rule(setting.coverage.clone(), 2)].concat(),
        }
    }
}

impl Value {
    fn fields(self) -> Vec<Field> {
        vec![Word(self.1 as u16); self.0.count_ones() as usize]
    }
}

impl Anchor {
    fn table(&self) -> Field {
        match self {
            Self::At([x, y]) => table(words(&[1, *x as u16, *y as u16])),
            Self::OnPoint(point) => table(words(&[2, 100, 100, point.u16()])),
            Self::Hinted { first_size, delta_format } => {
                let last_size = first_size.usual() as u16 + 1;
                let device =
                    table(words(&[first_size.u16(), last_size, delta_format.u16(), 0x5100]));
                table([Word(3), Word(100), Word(100), device, Word(0)])
            }
        }
    }
}
