//! Makes a case out of inputs that the corpus holds.

use quickfuzz_formats::{EncodeError, Tape};

use super::corpus::Entry;
use crate::cases::{Action, Draft, Draw, Recipe, quiet};
use crate::input::{Input, Structure};

/// How often a tape is edited anew, while that gives its own file again or none.
const TAPE_ATTEMPTS: u64 = 4;

/// Edits the tape of `parent`, perhaps with parts of `donor`, and encodes it anew.
pub(super) fn mutate_tape(
    recipe: &Recipe,
    [parent, donor]: [&Entry; 2],
    draw: &Draw,
) -> Result<Draft, EncodeError> {
    let unpack = |entry: &Entry| entry.tape.as_deref().and_then(Tape::from_bytes);
    let [tape, donor] = [parent, donor].map(|entry| unpack(entry).unwrap_or_default());
    let is_parent = |file: &[u8]| parent.bytes.as_deref() == Some(file);
    let mut attempt = 0;
    let (bytes, tape) = loop {
        attempt += 1;
        let seed = draw.value_seed ^ attempt;
        match quiet::hushed(true, || recipe.model.mutate(&tape, &donor, seed)) {
            Ok((file, _)) if is_parent(&file) && attempt < TAPE_ATTEMPTS => {}
            Err(EncodeError::OverBudget(_)) if attempt < TAPE_ATTEMPTS => {}
            result => break result?,
        }
    };
    Ok(Draft::new(draw, Input { bytes, structure: Some(Structure::Tape(tape)) }))
}

/// Hands the bytes of `parent` to one of the recipe's mutators, with `donor` to borrow from.
pub(super) fn mutate_bytes(recipe: &Recipe, [parent, donor]: [&Entry; 2], draw: &Draw) -> Draft {
    let bytes = parent.bytes.as_deref().unwrap_or_default().to_vec();
    let structure = parent.tape.clone().map(Structure::Packed);
    let mut draft = Draft::new(draw, Input { bytes, structure });
    let mut mutators = (0..recipe.actions.len()).filter(|&at| recipe.actions[at] != Action::None);
    let turn = draw.value_seed % mutators.clone().count().max(1) as u64;
    draft.action = mutators.nth(turn as usize);
    draft.donor.clone_from(&donor.bytes);
    draft
}
