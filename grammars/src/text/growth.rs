//! Makes a text enormous, by repeating what its language allows to be repeated.

use std::collections::HashMap;
use std::ops::Range;

use super::{Phrase, Splice, Text};
use crate::target::{Target, times};

impl Text {
    /// Repeats what lies between a phrase and one of the same rule inside it. Unless it `is_closed`,
    /// the file ends at the deepest point.
    pub(super) fn nest(
        &self,
        target: &Target,
        doublings: u64,
        room: usize,
        is_closed: bool,
    ) -> Option<Vec<Splice>> {
        let nestings = self.nestings();
        let around =
            nestings.iter().filter(|[outer, inner]| is_closed || outer.start < inner.start);
        let [outer, inner] = target.among(around.map(|pair @ [outer, inner]| {
            let first_added = if outer.start < inner.start { outer.start } else { inner.end };
            (self.tokens[first_added].site, pair.each_ref().map(|tokens| self.extent(tokens)))
        }))?;
        let opening = self.repeatable(outer.start..inner.start);
        let closing = if is_closed { self.repeatable(inner.end..outer.end) } else { Vec::new() };
        let times = times(doublings, opening.len() + closing.len(), room);
        let end = match is_closed {
            true => Splice::insert(outer.end, closing.repeat(times)),
            false => Splice { old: inner.start..self.bytes.len(), new: Vec::new() },
        };
        Some(vec![Splice::insert(outer.start, opening.repeat(times)), end])
    }

    pub(super) fn lengthen_list(
        &self,
        target: &Target,
        doublings: u64,
        room: usize,
    ) -> Option<Splice> {
        let items = self.phrases.iter().filter(|it| it.is_item && !it.tokens.is_empty());
        let item = self.extent(target.among(items.map(|it| (it.rule as u32, &it.tokens)))?);
        let copy = self.repeatable(item.clone());
        Some(Splice::insert(item.end, copy.repeat(times(doublings, copy.len(), room))))
    }

    /// Repeats the last letter or digit of a token, which a name, a number or a string allows.
    pub(super) fn lengthen_token(
        &self,
        target: &Target,
        doublings: u64,
        room: usize,
    ) -> Option<Splice> {
        let token = self.token(target, |text| text.iter().any(u8::is_ascii_alphanumeric))?;
        let at = token.start + self.bytes[token].iter().rposition(u8::is_ascii_alphanumeric)?;
        Some(Splice::insert(at, vec![self.bytes[at]; times(doublings, 1, room)]))
    }

    /// The tokens of each phrase that lies in a larger one of its rule, after those of the nearest such.
    fn nestings(&self) -> Vec<[Range<usize>; 2]> {
        let (mut open, mut nestings) = (HashMap::<_, Vec<&Range<usize>>>::new(), Vec::new());
        for Phrase { rule, tokens, .. } in
            self.phrases.iter().filter(|it| !it.is_item && !it.tokens.is_empty())
        {
            let around = open.entry(rule).or_default();
            while around.pop_if(|outer| outer.end <= tokens.start).is_some() {}
            let outer = around.last().filter(|&&outer| outer != tokens);
            nestings.extend(outer.map(|&outer| [outer.clone(), tokens.clone()]));
            around.push(tokens);
        }
        nestings
    }

    /// Some bytes, with gaps at those of their ends that could run into another token.
    fn repeatable(&self, bytes: Range<usize>) -> Vec<u8> {
        let text = &self.bytes[bytes];
        let gap = |end: Option<&u8>| match end {
            Some(end) if !end.is_ascii_whitespace() && !b"()[]{},;".contains(end) => self.gap,
            _ => &[],
        };
        [gap(text.first()), text, gap(text.last())].concat()
    }
}
