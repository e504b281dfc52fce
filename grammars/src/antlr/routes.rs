//! Keeps the lexer in the mode that each token needs.
//!
//! The rules of a parser say nothing of modes. Mostly its own tokens change them in step, but a
//! token may have another text in each mode, and a skipped token may open or close one.

use std::collections::VecDeque;

use super::layout::Layout;
use super::lexer::{Fate, Matcher, TokenId};
use super::modes::{ModeId, Stack};
use crate::syntax::Word;

/// How many stacks of modes are tried for one token.
const MOST_STACKS: usize = 32;

/// The text of one match of the lexer.
pub(super) struct Piece<'a> {
    pub text: &'a [u8],
    /// The rules that it may be read as, in their order.
    pub rules: &'a [TokenId],
    /// The modes before and after it.
    pub modes: [ModeId; 2],
    /// The position of the word that it is, or leads to.
    pub word: usize,
}

impl Layout {
    pub(super) fn pieces<'a>(
        &'a self,
        words: &[Word<'a>],
        matcher: &mut Matcher<'_>,
    ) -> Vec<Piece<'a>> {
        let (mut stack, mut pieces) = (Stack::default(), Vec::with_capacity(words.len()));
        for (at, word) in words.iter().enumerate() {
            let rules = &self.sources[word.terminal][..];
            if self.lexer.modes() == 1 {
                pieces.push(Piece { text: word.text, rules, modes: [0; 2], word: at });
                continue;
            }
            let mut add = |stack: &mut Stack, id: TokenId, text, rules| {
                let before = stack.mode();
                stack.apply(&self.lexer.tokens[id].changes);
                pieces.push(Piece { text, rules, modes: [before, stack.mode()], word: at });
            };
            // It varies what is chosen here, and stays the same as long as the word does.
            let turn = word.text.iter().fold(word.site as usize, |sum, &it| sum + usize::from(it));
            let example = |id: TokenId| &*self.examples[id][turn % self.examples[id].len()];
            for id in self.route(&stack, rules).unwrap_or_default() {
                add(&mut stack, *id, example(*id), std::slice::from_ref(id));
                let fillers = self.fillers(stack.mode());
                for id in fillers.clone().cycle().skip(turn % 7).take(turn % 4) {
                    add(&mut stack, *id, example(*id), std::slice::from_ref(id));
                }
            }
            let read = matcher.whole(stack.mode(), word.text).filter(|id| rules.contains(id));
            let own = self.within(stack.mode(), rules);
            match (read, own.clone().nth(turn % own.count().max(1))) {
                (Some(id), _) => add(&mut stack, id, word.text, rules),
                (None, Some(id)) => add(&mut stack, id, example(id), rules),
                (None, None) => add(&mut stack, rules[0], word.text, rules),
            }
        }
        pieces
    }

    fn within(&self, mode: ModeId, rules: &[TokenId]) -> impl Iterator<Item = TokenId> + Clone {
        rules.iter().copied().filter(move |&id| self.lexer.tokens[id].mode == mode)
    }

    /// What lengthens the token that is being read, such as the inside of a string.
    fn fillers(&self, mode: ModeId) -> impl Iterator<Item = &TokenId> + Clone {
        self.unparsed[mode].iter().filter(|&&id| {
            self.lexer.tokens[id].fate == Fate::More && self.lexer.tokens[id].changes.is_empty()
        })
    }

    /// The fewest tokens that the parser does not get, after which one of `rules` can be read.
    fn route(&self, from: &Stack, rules: &[TokenId]) -> Option<Vec<&TokenId>> {
        let is_there = |stack: &Stack| self.within(stack.mode(), rules).next().is_some();
        if is_there(from) {
            return Some(Vec::new());
        }
        let mut queue = VecDeque::from([(from.clone(), Vec::new())]);
        for _ in 0..MOST_STACKS {
            let (stack, route) = queue.pop_front()?;
            for id in &self.unparsed[stack.mode()] {
                let mut next = stack.clone();
                if next.apply(&self.lexer.tokens[*id].changes) && next != stack {
                    let route = [&route[..], &[id]].concat();
                    if is_there(&next) {
                        return Some(route);
                    }
                    queue.push_back((next, route));
                }
            }
        }
        None
    }
}
