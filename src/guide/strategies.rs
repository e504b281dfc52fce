//! Makes a case out of inputs that the corpus holds.

use std::sync::Arc;

use quickfuzz_formats::{EncodeError, Literal, Model, Tape};
use quickfuzz_fuzzers::Dictionary;
use rand::Rng;
use rand::seq::IndexedRandom;

use super::corpus::Entry;
use crate::cases::{Action, Draft, Draw, Recipe, quiet};
use crate::input::{Input, Structure};

/// How often a tape is edited anew, while that gives its own file again or none.
const TAPE_ATTEMPTS: u64 = 4;

/// If there are tokens, this share of the edited tapes get one and no other edit.
const TOKEN_SHARE: f64 = 0.2;

/// Edits the tape of `parent`, perhaps with parts of `donor` or a token, and encodes it anew.
pub(super) fn mutate_tape(
    recipe: &Recipe,
    [parent, donor]: [&Entry; 2],
    tokens: &Dictionary,
    draw: &Draw,
    rng: &mut impl Rng,
) -> Result<Draft, EncodeError> {
    let unpack = |entry: &Entry| entry.tape.as_deref().and_then(Tape::from_bytes);
    let [tape, donor] = [parent, donor].map(|entry| unpack(entry).unwrap_or_default());
    let is_parent = |file: &[u8]| parent.bytes.as_deref() == Some(file);
    let mut attempt = 0;
    let (bytes, tape) = loop {
        attempt += 1;
        let seed = draw.value_seed ^ attempt;
        let token = tokens.tokens().choose(rng).filter(|_| rng.random_bool(TOKEN_SHARE));
        let edit = || {
            let put = token.and_then(|token| put_token(&recipe.model, &tape, token, rng));
            put.unwrap_or_else(|| recipe.model.mutate(&tape, &donor, seed))
        };
        match quiet::hushed(true, edit) {
            Ok((file, _)) if is_parent(&file) && attempt < TAPE_ATTEMPTS => {}
            Err(EncodeError::OverBudget(_)) if attempt < TAPE_ATTEMPTS => {}
            result => break result?,
        }
    };
    Ok(Draft::new(draw, Input { bytes, structure: Some(Structure::Tape(tape)) }))
}

/// Makes a token the text or the data of some place. `None` if the one that is drawn refuses it.
fn put_token(
    model: &Model,
    tape: &Tape,
    token: &[u8],
    rng: &mut impl Rng,
) -> Option<Result<(Vec<u8>, Tape), EncodeError>> {
    let mut places = model.places(tape);
    places.retain(|place| place.numbers().is_none());
    model.put(tape, &[(places.choose(rng)?, Literal::Bytes(token.to_vec()))]).transpose()
}

/// Hands the bytes of `parent` to one of the recipe's mutators, with `donor` to borrow from.
pub(super) fn mutate_bytes(
    recipe: &Recipe,
    [parent, donor]: [&Entry; 2],
    tokens: Arc<Dictionary>,
    draw: &Draw,
) -> Draft {
    let mut draft = Draft::new(draw, parent.input());
    draft.dictionary = Some(tokens);
    let mut mutators = (0..recipe.actions.len()).filter(|&at| recipe.actions[at] != Action::None);
    let turn = draw.value_seed % mutators.clone().count().max(1) as u64;
    draft.action = mutators.nth(turn as usize);
    draft.donor.clone_from(&donor.bytes);
    draft
}
