//! Finds a part that can take another's place: in the donor, or elsewhere in the same file.

use quickfuzz_formats::tree::{Part, is_text};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::Editor;

/// How many ways down a file are tried for one part.
const DESCENTS: usize = 3;

/// A longer item is no token, and is not exchanged for one.
const LONGEST_TOKEN: usize = 32;

impl Editor<'_> {
    /// Half of the time, one of the same name is preferred.
    pub(super) fn borrow(&mut self, place: &Part) -> Option<Part> {
        let wants_name = self.rng.random();
        let (mut found, first) = (None, usize::from(self.rng.random_ratio(3, 4)));
        for descent in 0..DESCENTS {
            let file = self.files[(first + descent / 2) % 2].clone();
            let mut candidates = self.candidates(file, place, wants_name);
            let has_name = candidates.iter().any(|it| it.name() == place.name());
            candidates.retain(|it| !(wants_name && has_name) || it.name() == place.name());
            found = candidates.choose(&mut self.rng).cloned().or(found);
            if found.is_some() && (has_name || !wants_name) {
                break;
            }
        }
        found.map(|other| place.replaced_by(&other))
    }

    /// An item to put beside `item`: a borrowed one, or a token.
    pub(super) fn newcomer(&mut self, item: &Part) -> Part {
        let takes_token = item.size() <= LONGEST_TOKEN && item.has_bytes() && is_text(item.bytes());
        let token = (takes_token && self.rng.random()).then(|| self.token(item)).flatten();
        token.or_else(|| self.borrow(item)).unwrap_or_else(|| self.edit(item, 1))
    }

    /// One part like `place` from each level of one way down `file`.
    fn candidates(&mut self, mut part: Part, place: &Part, wants_name: bool) -> Vec<Part> {
        let mut candidates = Vec::new();
        while let Some(node) = part.open() {
            let differs = |it: &Part| it.size() != place.size() || it.bytes() != place.bytes();
            let like = node.parts().iter().filter(|it| place.is_like(it) && differs(it));
            let named = like.clone().filter(|it| wants_name && it.name() == place.name());
            let chosen = named.choose(&mut self.rng).or_else(|| like.choose(&mut self.rng));
            candidates.extend(chosen.cloned());
            // Going on would mostly unpack data for nothing.
            let is_enough = chosen.is_some() && self.rng.random();
            let Some(next) = self.choose(node.parts()).filter(|_| !is_enough) else { break };
            part = node.parts()[next].clone();
        }
        candidates
    }
}
