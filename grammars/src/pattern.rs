//! Draws the texts that a regular expression matches.

use std::sync::LazyLock;

use regex_syntax::hir::{self, Hir, HirKind};

use crate::dice::Dice;

/// The share of characters that are not printable ASCII, where a class has both kinds.
const RARE: f64 = 0.03;

/// Once a text is so long, repetitions take their fewest.
const LONG: usize = 1 << 12;

pub(crate) enum Pattern {
    Literal(Box<[u8]>),
    Class(Class),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Repeat { item: Box<Pattern>, min: u32, max: Option<u32> },
}

pub(crate) struct Class {
    /// Those of its members that are printable ASCII, the simplest first.
    usual: Vec<u8>,
    /// All members, unless they are all usual.
    ranges: Vec<(u32, u32)>,
    is_bytes: bool,
}

impl Pattern {
    /// `None` if nothing matches. Assertions count as empty, so a text may have to be checked.
    pub fn new(hir: &Hir) -> Option<Self> {
        Some(match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Self::Sequence(Vec::new()),
            HirKind::Literal(literal) => Self::Literal(literal.0.clone()),
            HirKind::Class(class) => Self::Class(Class::new(class)?),
            HirKind::Capture(capture) => Self::new(&capture.sub)?,
            HirKind::Concat(all) => {
                Self::Sequence(all.iter().map(Self::new).collect::<Option<_>>()?)
            }
            HirKind::Alternation(all) => {
                // An assertion holds in few places, as `EOF` does in `('\n' | EOF)`.
                let is_assertion = |hir: &Hir| matches!(hir.kind(), HirKind::Look(_));
                let has_others = !all.iter().all(is_assertion);
                let wanted = all.iter().filter(|hir| !(has_others && is_assertion(hir)));
                Self::Choice(
                    Some(wanted.filter_map(Self::new).collect::<Vec<_>>())
                        .filter(|it| !it.is_empty())?,
                )
            }
            &HirKind::Repetition(hir::Repetition { min, max, ref sub, .. }) => match Self::new(sub)
            {
                Some(item) => Self::Repeat { item: item.into(), min, max },
                None => (min == 0).then(|| Self::Sequence(Vec::new()))?,
            },
        })
    }

    /// Appends a text. A repetition has about `mean` items more than its fewest.
    pub fn draw(&self, mean: f64, dice: &mut impl Dice, out: &mut Vec<u8>) {
        self.draw_within(out.len() + LONG.max(4 * mean as usize), mean, dice, out);
    }

    fn draw_within(&self, end: usize, mean: f64, dice: &mut impl Dice, out: &mut Vec<u8>) {
        match self {
            Self::Literal(text) => out.extend_from_slice(text),
            Self::Class(class) => class.draw(dice, out),
            Self::Sequence(all) => all.iter().for_each(|it| it.draw_within(end, mean, dice, out)),
            Self::Choice(all) => dice.pick(all).draw_within(end, mean, dice, out),
            Self::Repeat { item, min, max } => {
                let room = max.map_or(usize::MAX, |max| (max - min) as usize);
                let more = match room.min(end.saturating_sub(out.len())) {
                    0 => 0,
                    1 => dice.flag(0.5).into(),
                    room => dice.count(mean, room),
                };
                // Inner repetitions are shorter, or nested ones would grow exponentially.
                let inner = mean.sqrt().min(mean * 0.7);
                (0..*min as usize + more).for_each(|_| item.draw_within(end, inner, dice, out));
            }
        }
    }

    /// Its one text, if it has no others but for the case of ASCII letters; and whether it has those.
    pub fn only_text(&self) -> Option<(Vec<u8>, bool)> {
        match self {
            Self::Literal(text) => Some((text.to_vec(), false)),
            Self::Class(Class { usual, ranges, .. }) => match (&usual[..], &ranges[..]) {
                ([lower, upper], []) if lower.eq_ignore_ascii_case(upper) => {
                    Some((vec![*lower], true))
                }
                _ => None,
            },
            Self::Sequence(all) => {
                let parts: Vec<_> = all.iter().map(Self::only_text).collect::<Option<_>>()?;
                let is_caseless = |(text, is_caseless): &(Vec<u8>, bool)| {
                    *is_caseless || !text.iter().any(u8::is_ascii_alphabetic)
                };
                let is_caseless = parts.iter().all(is_caseless);
                Some((parts.into_iter().flat_map(|(text, _)| text).collect(), is_caseless))
            }
            Self::Choice(_) | Self::Repeat { .. } => None,
        }
    }
}

impl Class {
    /// Of bytes, or of characters, which `None` says that it has none of.
    pub fn of_range(low: u32, high: u32, is_unicode: bool) -> Option<Self> {
        Self::new(&match is_unicode {
            true => hir::Class::Unicode(hir::ClassUnicode::new(characters(low, high))),
            false => hir::Class::Bytes(hir::ClassBytes::new([hir::ClassBytesRange::new(
                low as u8, high as u8,
            )])),
        })
    }

    fn new(class: &hir::Class) -> Option<Self> {
        let mut ranges: Vec<(u32, u32)> = match class {
            hir::Class::Unicode(it) => {
                it.iter().map(|it| (it.start().into(), it.end().into())).collect()
            }
            hir::Class::Bytes(it) => {
                it.iter().map(|it| (it.start().into(), it.end().into())).collect()
            }
        };
        ranges.first()?;
        let printable = ranges.iter().flat_map(|&(low, high)| low.max(0x20)..=high.min(0x7e));
        let mut usual: Vec<u8> = printable.map(|code| code as u8).collect();
        usual.sort_by_key(|it| {
            (!it.is_ascii_lowercase(), !it.is_ascii_digit(), !it.is_ascii_uppercase())
        });
        if ranges.iter().all(|&(low, high)| low >= 0x20 && high <= 0x7e) {
            ranges.clear();
        }
        Some(Self { usual, ranges, is_bytes: matches!(class, hir::Class::Bytes(_)) })
    }

    pub fn draw(&self, dice: &mut impl Dice, out: &mut Vec<u8>) {
        // In a class of blanks, the tab and the line feed are as usual as the space.
        let rare = if self.usual.len() == 1 { 0.5 } else { RARE };
        if !self.usual.is_empty() && (self.ranges.is_empty() || !dice.flag(rare)) {
            return out.push(*dice.pick(&self.usual));
        }
        let &(low, high) = dice.pick(&self.ranges);
        // Each length in UTF-8 gets its turn.
        let high = high.min(low.saturating_add(*dice.pick(&[0x7f, 0x7ff, 0xffff, u32::MAX])));
        let code = low + dice.up_to((high - low).into()) as u32;
        match char::from_u32(code).or(char::from_u32(low)).filter(|_| !self.is_bytes) {
            Some(char) => out.extend_from_slice(char.encode_utf8(&mut [0; 4]).as_bytes()),
            None => out.push(code as u8),
        }
    }
}

/// So many characters, of any kind.
pub(crate) fn free_text(len: usize, dice: &mut impl Dice) -> String {
    static ANY: LazyLock<Option<Class>> =
        LazyLock::new(|| Class::of_range(0, char::MAX.into(), true));
    let mut text = Vec::new();
    ANY.iter().cycle().take(len).for_each(|class| class.draw(dice, &mut text));
    String::from_utf8_lossy(&text).into_owned()
}

/// The code points from `low` to `high` that are no surrogates, if there are any.
pub(crate) fn characters(low: u32, high: u32) -> Option<hir::ClassUnicodeRange> {
    let low = char::from_u32(low).unwrap_or('\u{e000}');
    let high = char::from_u32(high).unwrap_or('\u{d7ff}');
    (low <= high).then(|| hir::ClassUnicodeRange::new(low, high))
}

#[cfg(test)]
mod tests {
    use regex_automata::meta::Regex;

    use super::*;
    use crate::dice::Seeded;

    fn pattern(regex: &str) -> Option<Pattern> {
        Pattern::new(&regex_syntax::parse(regex).unwrap())
    }

    #[test]
    fn drawn_texts_match() {
        for regex in [r"[a-f]{2,4}-\d+", r#""([^"\\]|\\.)*""#, r"(?i)\p{Greek}+|x?", "((a*)+b*)*"] {
            let (whole, dice) =
                (Regex::new(&format!("^(?:{regex})$")).unwrap(), &mut Seeded::new());
            let pattern = pattern(regex).unwrap();
            for _ in 0..300 {
                let mut text = Vec::new();
                pattern.draw(3.0, dice, &mut text);
                assert!(whole.is_match(&text), "{regex}: {}", text.escape_ascii());
            }
        }
    }

    #[test]
    fn a_keyword_has_one_text_in_any_case() {
        let only = |regex| pattern(regex).unwrap().only_text();
        assert_eq!(only("[iI][fF]_"), Some((b"if_".to_vec(), true)));
        assert_eq!(only("[iI]f"), Some((b"if".to_vec(), false)));
        assert_eq!(only("i[fn]"), None);
        assert!(pattern(r"a[^\s\S]").is_none());
    }
}
