//! Makes a case out of inputs that the corpus holds.

use std::sync::Arc;

use quickfuzz_formats::{EncodeError, Literal, Model, Tape};
use quickfuzz_fuzzers::Dictionary;
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::corpus::Entry;
use crate::cases::{Action, Draft, Draw, Recipe, Source, Strategy, quiet};
use crate::input::{Input, Structure};

/// How often a tape is edited anew, while that gives its own file again or none.
const TAPE_ATTEMPTS: u64 = 4;

/// If there are tokens, this share of the edited tapes get one and no other edit.
const TOKEN_SHARE: f64 = 0.2;

/// The share of the edited trees that borrow from a new file of the model, and not from the corpus.
const FRESH_DONOR_SHARE: f64 = 0.25;

/// A case that owes nothing to the corpus.
pub(super) fn start_anew(recipe: &Recipe, draw: &Draw) -> Result<Draft, EncodeError> {
    if recipe.has_model() {
        return Ok(Draft::new(draw, recipe.generate(draw.value_seed)?));
    }
    recipe.draft(draw)
}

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

/// Hands the file of `parent` to one of the mutators of this `strategy`, with `donor` or a new file
/// to borrow from.
pub(super) fn mutate_file(
    recipe: &Recipe,
    strategy: Strategy,
    [parent, donor]: [&Entry; 2],
    tokens: Arc<Dictionary>,
    draw: &Draw,
    rng: &mut impl Rng,
) -> Draft {
    let mut draft = Draft::new(draw, parent.input());
    let actions = recipe.corpus_actions.iter().copied().filter(|&it| of_action(it) == strategy);
    draft.action = actions.choose(rng).unwrap_or(Action::None);
    draft.dictionary = Some(tokens);
    let is_fresh = strategy == Strategy::MutateTree && rng.random_bool(FRESH_DONOR_SHARE);
    let fresh = is_fresh.then(|| recipe.fresh_donor(draw.value_seed)).flatten();
    draft.donor = fresh.or_else(|| donor.bytes.clone());
    draft
}

/// Those that can make the cases of `recipe`.
pub(super) fn all(recipe: &Recipe) -> Vec<Strategy> {
    let is_possible = |&strategy: &Strategy| match strategy {
        Strategy::Generate | Strategy::PutOperands => true,
        Strategy::MutateTape | Strategy::Blind => recipe.has_model(),
        _ => recipe.corpus_actions.iter().any(|&action| of_action(action) == strategy),
    };
    Strategy::ALL.into_iter().filter(is_possible).collect()
}

fn of_action(action: Action) -> Strategy {
    if action == Action::Structure { Strategy::MutateTree } else { Strategy::MutateBytes }
}
