//! The changes that put an operand into a file: in its tape's values if they can, else in its bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use quickfuzz_formats::tree::Part;
use quickfuzz_formats::{Literal, Place};

use super::fields::{Content, Field};
use super::integer::Integer;

/// The most bytes that the models repeat to fill their data.
const LONGEST_MOTIF: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Edit {
    /// Gives the field of this index another value.
    Put(usize, Literal),
    Patch(Patch),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub range: Range<usize>,
    pub new: Vec<u8>,
}

/// One or more edits, in a form that needs no fields.
#[derive(Debug)]
pub(super) enum Change {
    Tape(Vec<(Place, Literal)>),
    /// In order, and without overlaps.
    Bytes(Vec<Patch>),
}

/// A file, with those parts of it that its tape can set.
pub(super) struct Layout<'a> {
    pub file: &'a [u8],
    pub fields: &'a [Field],
    /// For each byte of the file, the index of the field that it belongs to.
    owners: Vec<Option<u32>>,
}

impl Patch {
    /// The bytes that it really changes, with their positions. `None` if it moves others.
    fn changes<'a>(&'a self, file: &'a [u8]) -> Option<impl Iterator<Item = (usize, u8)> + 'a> {
        let all = self.range.clone().zip(self.new.iter().copied());
        (self.range.len() == self.new.len()).then(|| all.filter(|&(at, byte)| file[at] != byte))
    }

    /// `file` with `patches`, which are in order.
    pub(super) fn apply(patches: &[Self], file: &[u8]) -> Vec<u8> {
        let mut file = file.to_vec();
        for Self { range, new } in patches.iter().rev() {
            file.splice(range.clone(), new.iter().copied());
        }
        file
    }

    /// The same for patches of the content of a file's `tree`.
    pub(super) fn apply_to_tree(patches: &[Self], tree: &Part) -> Vec<u8> {
        let patches: Vec<_> = patches.iter().map(|it| (it.range.clone(), &it.new[..])).collect();
        tree.with_content(&patches).bytes().to_vec()
    }
}

impl<'a> Layout<'a> {
    pub(super) fn new(file: &'a [u8], fields: &'a [Field]) -> Self {
        let mut owners = vec![None; file.len()];
        for (index, field) in fields.iter().enumerate().rev() {
            if let Content::Binary(range, _) | Content::Data(range) = &field.content {
                owners[range.clone()].fill(Some(index as u32));
            }
        }
        Self { file, fields, owners }
    }

    /// The first field that an edit changes, if the tape can make the whole of it.
    pub(super) fn field_of(&self, edit: &Edit) -> Option<&Field> {
        let index = match edit {
            Edit::Put(index, _) => *index,
            Edit::Patch(patch) => {
                let mut owners = patch.changes(self.file)?.map(|(at, _)| self.owners[at]);
                let first = owners.next()??;
                owners.all(|owner| owner.is_some()).then_some(first as usize)?
            }
        };
        self.fields.get(index)
    }

    /// `None` if the edits get in each other's way, or some need the tape and others the bytes.
    pub(super) fn change(&self, edits: &[Edit]) -> Option<Change> {
        let (mut literals, mut patches) = (BTreeMap::new(), Vec::new());
        for edit in edits {
            match edit {
                Edit::Put(index, literal) => {
                    literals.insert(*index, literal.clone()).is_none().then_some(())?;
                }
                Edit::Patch(patch) => patches.push(patch.clone()),
            }
        }
        patches.sort_by_key(|patch| patch.range.start);
        if patches.array_windows().any(|[one, next]| one.range.end > next.range.start) {
            return None;
        }
        if edits.iter().any(|edit| self.field_of(edit).is_none()) {
            return literals.is_empty().then_some(Change::Bytes(patches));
        }
        literals.extend(self.literals(&patches)?);
        let place = |(index, literal): (usize, _)| (self.fields[index].place.clone(), literal);
        Some(Change::Tape(literals.into_iter().map(place).collect()))
    }

    /// The values that have the effect of `patches`, each with the index of its field.
    fn literals(&self, patches: &[Patch]) -> Option<Vec<(usize, Literal)>> {
        let mut changed = BTreeMap::<usize, Vec<u8>>::new();
        for (at, byte) in patches.iter().filter_map(|it| it.changes(self.file)).flatten() {
            let index = self.owners[at]? as usize;
            let (Content::Binary(range, _) | Content::Data(range)) = &self.fields[index].content
            else {
                return None;
            };
            let length = range.len().min(LONGEST_MOTIF);
            let old = || self.file[range.start..][..length].to_vec();
            changed.entry(index).or_insert_with(old)[(at - range.start) % length] = byte;
        }
        let literal = |(index, bytes): (usize, Vec<u8>)| match &self.fields[index] {
            Field { place, content: Content::Binary(_, order) } => {
                Some((index, number_for(place, Integer::from_bytes(&bytes, *order))?))
            }
            _ => Some((index, Literal::Bytes(bytes))),
        };
        changed.into_iter().map(literal).collect()
    }
}

/// The reading of `integer` that `place` may be able to hold.
pub(super) fn number_for(place: &Place, integer: Integer) -> Option<Literal> {
    let numbers = place.numbers()?;
    integer.readings().into_iter().find(|number| numbers.contains(number)).map(Literal::Number)
}
