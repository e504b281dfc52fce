//! The lies and extremes that any language of tokens can have.

use std::ops::Range;
use std::sync::Arc;

use quickfuzz_formats::Output;
use quickfuzz_generate::Role::{self, Extreme, Lie};
use quickfuzz_generate::rules::{Alternative, Body, Reader, RuleId, Rules};

use super::{Splice, Text, Words};
use crate::target::{self, Target};

/// The most that a file has.
const SLOTS: usize = 2;

/// Around the limits of the common types of integers, and beyond them all.
const BOUNDARY_NUMBERS: [&str; 22] = [
    "0",
    "127",
    "128",
    "255",
    "256",
    "32767",
    "32768",
    "65535",
    "65536",
    "1114112",
    "2147483647",
    "2147483648",
    "4294967295",
    "4294967296",
    "9007199254740993",
    "9223372036854775807",
    "9223372036854775808",
    "18446744073709551615",
    "18446744073709551616",
    "340282366920938463463374607431768211456",
    "0000000000000000000000000000000000000001",
    "308",
];

/// Besides the language's own tokens.
const STRAYS: [&str; 8] = ["\"", "'", "\\", "\0", "\u{feff}", "/*", "0", "a"];

#[derive(Clone, Copy)]
enum Flaw {
    MissingToken,
    DoubledToken,
    SwappedTokens,
    ForeignToken,
    BoundaryNumber,
    CutInsideToken,
    UnclosedNesting,
    DeepNesting,
    LongList,
    LongToken,
}

const FLAWS: [(Flaw, &str, Role); 10] = [
    (Flaw::MissingToken, "MissingToken", Lie),
    (Flaw::DoubledToken, "DoubledToken", Lie),
    (Flaw::SwappedTokens, "SwappedTokens", Lie),
    (Flaw::ForeignToken, "ForeignToken", Lie),
    (Flaw::BoundaryNumber, "BoundaryNumber", Lie),
    (Flaw::CutInsideToken, "CutInsideToken", Lie),
    (Flaw::UnclosedNesting, "UnclosedNesting", Lie),
    (Flaw::DeepNesting, "DeepNesting", Extreme),
    (Flaw::LongList, "LongList", Extreme),
    (Flaw::LongToken, "LongToken", Extreme),
];

/// Adds the rules of the flaws, and gives the fields that hold a file's. `tokens` are some of the
/// language's.
pub(crate) fn define_flaws(rules: &mut Rules, mut tokens: Words) -> [RuleId; SLOTS] {
    tokens.0.extend(Words::of(&STRAYS).0);
    let (target, times) = (Target::define(rules), target::define_times(rules));
    let foreign = rules.add("token", Body::Text(Arc::new(tokens)));
    let number = rules.add("number", Body::Text(Arc::new(Words::of(&BOUNDARY_NUMBERS))));
    let offset = rules.add("offset", Body::Number(0..=0xff));
    let flaws = FLAWS.into_iter().map(|(flaw, name, role)| {
        let (extra, weight) = match flaw {
            Flaw::MissingToken | Flaw::DoubledToken | Flaw::SwappedTokens => (None, 1.0),
            Flaw::ForeignToken => (Some(foreign), 2.0),
            Flaw::BoundaryNumber => (Some(number), 2.0),
            Flaw::CutInsideToken => (Some(offset), 1.0),
            // Their files are large, and so take long.
            Flaw::UnclosedNesting => (Some(times), 0.1),
            Flaw::DeepNesting | Flaw::LongList | Flaw::LongToken => (Some(times), 0.4),
        };
        Alternative {
            role,
            weight,
            ..Alternative::new(name, target.into_iter().chain(extra).collect())
        }
    });
    let all = [Alternative::new("None", Vec::new())].into_iter().chain(flaws).collect();
    [rules.add("Flaw", Body::Choice(all)); SLOTS]
}

impl Text {
    /// Appends it, with the flaws that `reader` has next. One that finds nothing to strike, or whose
    /// place another has taken, changes nothing.
    pub fn write(&self, reader: &mut Reader<'_>, out: &mut Output) {
        if self.is_misread {
            out.ask_for_another();
        }
        let mut splices: Vec<Splice> = Vec::new();
        for _ in 0..SLOTS {
            let Some(arm) = reader.index().checked_sub(1) else { continue };
            let taken = self.bytes.len() + splices.iter().map(|it| it.new.len()).sum::<usize>();
            let room = out.room().saturating_sub(taken);
            splices.extend(self.strike(FLAWS[arm].0, reader, room).unwrap_or_default());
        }
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end));
        let mut done = 0;
        for Splice { old, new } in splices {
            if let Some(kept) = self.bytes.get(done..old.start) {
                out.put(kept);
                out.put(new);
                done = old.end;
            }
        }
        out.put(&self.bytes[done..]);
    }

    fn strike(&self, flaw: Flaw, reader: &mut Reader<'_>, room: usize) -> Option<Vec<Splice>> {
        let target = &Target::read(reader);
        let any = || self.token(target, |text| !text.is_empty());
        let spaced = |text: &[u8]| [self.gap, text, self.gap].concat();
        let splice = match flaw {
            Flaw::MissingToken => Splice { old: any()?, new: self.gap.to_vec() },
            Flaw::DoubledToken => {
                any().map(|it| Splice::insert(it.end, spaced(&self.bytes[it])))?
            }
            Flaw::SwappedTokens => {
                let pairs = self.tokens.windows(2).map(|pair| (pair[0].site, pair));
                let [first, second] = target.among(pairs)? else { return None };
                let text = |bytes: &Range<usize>| &self.bytes[bytes.clone()];
                let new = [text(&second.bytes), self.gap, text(&first.bytes)].concat();
                Splice { old: first.bytes.start..second.bytes.end, new }
            }
            Flaw::ForeignToken => {
                let new = spaced(reader.text());
                Splice::insert(any().map_or(0, |it| it.start), new)
            }
            Flaw::BoundaryNumber => {
                let new = reader.text().to_vec();
                Splice { old: self.digits(target)?, new }
            }
            Flaw::CutInsideToken => {
                let offset = reader.index();
                let long = self.token(target, |text| text.len() > 1).or_else(any)?;
                let at = long.start + 1 + offset % (long.len() - 1).max(1);
                Splice { old: at..self.bytes.len(), new: Vec::new() }
            }
            Flaw::UnclosedNesting => return self.nest(target, reader.number(), room, false),
            Flaw::DeepNesting => return self.nest(target, reader.number(), room, true),
            Flaw::LongList => self.lengthen_list(target, reader.number(), room)?,
            Flaw::LongToken => self.lengthen_token(target, reader.number(), room)?,
        };
        Some(vec![splice])
    }

    /// The bytes of one of the tokens that `fits`.
    pub(super) fn token(
        &self,
        target: &Target,
        fits: impl Fn(&[u8]) -> bool,
    ) -> Option<Range<usize>> {
        let fitting = self.tokens.iter().filter(|token| fits(&self.bytes[token.bytes.clone()]));
        target.among(fitting.map(|token| (token.site, token.bytes.clone())))
    }

    /// A run of digits, which in ABNF goes on through further tokens. One in a name is the last resort.
    fn digits(&self, target: &Target) -> Option<Range<usize>> {
        let is_number = |text: &[u8]| {
            text.iter().find(|it| it.is_ascii_alphanumeric()).is_some_and(u8::is_ascii_digit)
        };
        let token = self.token(target, is_number);
        let token =
            token.or_else(|| self.token(target, |text| text.iter().any(u8::is_ascii_digit)))?;
        let first = token.start + self.bytes[token].iter().position(u8::is_ascii_digit)?;
        let before = self.bytes[..first].iter().rev().take_while(|it| it.is_ascii_digit()).count();
        let after = self.bytes[first..].iter().take_while(|it| it.is_ascii_digit()).count();
        Some(first - before..first + after)
    }
}
