//! Writes tokens with what must and may stand between them.
//!
//! How a token is read depends on all that follows it. So a file is written from its end, and the
//! lexer checks each token against the rest.

use std::sync::Arc;

use quickfuzz_generate::rules::{Alternative, Body, List, Reader, RuleId, Rules};

use super::lexeme::Texts;
use super::lexer::{Fate, Lexer, Matcher, TokenId};
use super::routes::Piece;
use crate::syntax::{Input, Lexis, Terminal, TerminalId, Word};
use crate::target::Target;
use crate::text::{Text, Token};

/// The mean number of comments and other skipped tokens that a file gets for no reason.
const SKIPPED: f64 = 0.7;

#[derive(Clone, Copy)]
enum Spacing {
    /// Also between two words, as in `1 and`, which many real lexers need.
    Usual,
    Wide,
    /// Only where the grammar needs it.
    Tight,
}

const SPACINGS: [(Spacing, &str, f64); 3] =
    [(Spacing::Usual, "Usual", 8.0), (Spacing::Wide, "Wide", 2.0), (Spacing::Tight, "Tight", 0.5)];

pub(super) struct Layout {
    pub lexer: Arc<Lexer>,
    /// For each rule of the lexer.
    pub examples: Vec<Vec<Vec<u8>>>,
    terminals: Vec<Terminal>,
    /// For each terminal, the rules that give it.
    pub sources: Vec<Vec<TokenId>>,
    /// For each mode, the rules whose tokens the parser does not get.
    pub unparsed: Vec<Vec<TokenId>>,
    /// For each mode, what can keep two tokens apart, the plainest first.
    gaps: Vec<Vec<Vec<u8>>>,
}

/// The end of a file, which grows towards its start.
struct Tail {
    buffer: Vec<u8>,
    start: usize,
}

impl Layout {
    pub fn new(
        lexer: Arc<Lexer>,
        examples: Vec<Vec<Vec<u8>>>,
        terminals: Vec<Terminal>,
        sources: Vec<Vec<TokenId>>,
    ) -> Self {
        let mut unparsed = vec![Vec::new(); lexer.modes()];
        for (id, token) in lexer.tokens.iter().enumerate() {
            if token.fate != Fate::Parsed && !examples[id].is_empty() {
                unparsed[token.mode].push(id);
            }
        }
        let gaps = unparsed.iter().enumerate().map(|(mode, ids)| {
            let blanks = [" ", "\n", "\t", "\r\n"].map(|blank| blank.as_bytes().to_vec());
            let all = blanks.into_iter().chain(ids.iter().map(|&id| examples[id][0].clone()));
            all.filter(|gap| lexer.matcher().skips(mode, gap, gap.len())).take(8).collect()
        });
        Self { gaps: gaps.collect(), lexer, examples, terminals, sources, unparsed }
    }

    fn idle(&self) -> Vec<TokenId> {
        self.unparsed
            .iter()
            .flatten()
            .copied()
            .filter(|&id| self.lexer.tokens[id].is_idle())
            .collect()
    }

    /// Puts a piece before `tail`, with the first gap after which it is still read as it should be.
    /// Says whether there is one.
    fn put(
        &self,
        piece: &Piece<'_>,
        spacing: Spacing,
        skipped: Option<&[u8]>,
        tail: &mut Tail,
        matcher: &mut Matcher<'_>,
    ) -> bool {
        let ([mode, next_mode], len) = (piece.modes, tail.bytes().len());
        let blanks = &self.gaps[next_mode];
        let wants_gap = spacing.parts(piece.text.last(), tail.bytes().first());
        let usual = blanks.first().filter(|gap| wants_gap && gap[0].is_ascii_whitespace());
        let mut fits = |gap: &[&[u8]]| {
            tail.truncate(len);
            gap.iter().rev().for_each(|part| tail.prepend(part));
            let is_skipped = matcher.skips(next_mode, tail.bytes(), tail.bytes().len() - len);
            tail.prepend(piece.text);
            let is_read =
                |(id, len)| len == piece.text.len() && piece.rules.binary_search(&id).is_ok();
            is_skipped && matcher.first(mode, tail.bytes()).is_some_and(is_read)
        };
        let surroundings: [[&[u8]; 2]; 4] = [[b" ", b" "], [b" ", b"\n"], [b"", b""], [b"", b"\n"]];
        let is_done = skipped
            .is_some_and(|text| surroundings.iter().any(|it| fits(&[it[0], text, it[1]])))
            || usual.is_some_and(|gap| fits(&[gap]))
            || fits(&[])
            || blanks.iter().any(|gap| fits(&[gap]));
        if !is_done {
            fits(usual.map(|gap| &gap[..]).as_slice());
        }
        is_done
    }
}

impl Lexis for Layout {
    fn terminals(&self) -> &[Terminal] {
        &self.terminals
    }

    fn define_layout(&self, rules: &mut Rules) -> Vec<RuleId> {
        if self.gaps.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        let spacing =
            |(_, name, weight)| Alternative { weight, ..Alternative::new(name, Vec::new()) };
        let spacing = rules.add("Spacing", Body::Choice(SPACINGS.map(spacing).into()));
        let texts = Texts::new(&self.lexer, self.idle(), &self.examples, &[]);
        let text = rules.add("text", Body::Text(Arc::new(texts)));
        let fields = Target::define(rules).into_iter().chain([text]).collect();
        let item = rules.add("Skipped", Body::Group(fields));
        vec![
            spacing,
            rules.add("Skipped", Body::List(List { item, min: 0, max: None, mean: Some(SKIPPED) })),
        ]
    }

    fn spell(&self, words: &[Word<'_>], layout: &mut Reader<'_>) -> Text {
        let (mut spacing, mut skipped) = (Spacing::Tight, Vec::new());
        if !self.gaps.iter().all(Vec::is_empty) {
            spacing = SPACINGS[layout.index()].0;
            for _ in 0..layout.index() {
                let after = Target::read(layout).among(words.iter().map(|it| it.site).zip(0..));
                skipped.push((after, layout.text()));
            }
        }
        let (matcher, mut tail) = (&mut self.lexer.matcher(), Tail::new(8 * words.len()));
        // Until the length is known, a token's bytes are counted from the end.
        let mut tokens: Vec<_> =
            words.iter().map(|it| Token { site: it.site, bytes: 0..0 }).collect();
        let mut is_misread = false;
        for piece in self.pieces(words, matcher).iter().rev() {
            let skipped = skipped.iter().find(|it| it.0 == Some(piece.word)).map(|it| it.1);
            is_misread |= !self.put(piece, spacing, skipped, &mut tail, matcher);
            let end = tail.bytes().len() - piece.text.len();
            let bytes = &mut tokens[piece.word].bytes;
            *bytes = if bytes.end == 0 { end } else { bytes.start }..tail.bytes().len();
        }
        let len = tail.bytes().len();
        tokens
            .iter_mut()
            .for_each(|Token { bytes, .. }| *bytes = len - bytes.end..len - bytes.start);
        let gap: &[u8] =
            if self.gaps[0].first().is_some_and(|gap| gap == b" ") { b" " } else { b"" };
        Text { bytes: tail.bytes().to_vec(), tokens, gap, is_misread, ..Text::default() }
    }

    fn scan<'a>(&'a self, file: &'a [u8]) -> Option<Box<dyn Input<'a> + 'a>> {
        Some(Box::new(Scanned { tokens: self.lexer.scan(file)?, sources: &self.sources }))
    }
}

impl Spacing {
    /// Whether a gap is wanted between these bytes, though they may not need one.
    fn parts(self, last: Option<&u8>, next: Option<&u8>) -> bool {
        let (Some(&last), Some(&next)) = (last, next) else { return false };
        let is_wordy =
            |it: u8| it.is_ascii_alphanumeric() || !it.is_ascii() || b"_$\"'".contains(&it);
        let is_numeric = |it: u8| it.is_ascii_digit() || it == b'.';
        match self {
            Self::Usual => {
                (is_wordy(last) && is_wordy(next)) || (is_numeric(last) && is_numeric(next))
            }
            Self::Wide => true,
            Self::Tight => false,
        }
    }
}

impl Tail {
    fn new(capacity: usize) -> Self {
        Self { buffer: vec![0; capacity], start: capacity }
    }

    fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Keeps the last `len` bytes.
    fn truncate(&mut self, len: usize) {
        self.start = self.buffer.len() - len;
    }

    fn prepend(&mut self, text: &[u8]) {
        if text.len() > self.start {
            let more = text.len() + self.buffer.len();
            self.buffer.splice(..0, std::iter::repeat_n(0, more));
            self.start += more;
        }
        self.start -= text.len();
        self.buffer[self.start..][..text.len()].copy_from_slice(text);
    }
}

struct Scanned<'a> {
    tokens: Vec<(TokenId, &'a [u8])>,
    sources: &'a [Vec<TokenId>],
}

impl<'a> Input<'a> for Scanned<'a> {
    fn end(&self) -> usize {
        self.tokens.len()
    }

    fn take(&self, terminal: TerminalId, at: usize) -> Option<(usize, &'a [u8])> {
        let &(id, text) = self.tokens.get(at)?;
        self.sources[terminal].binary_search(&id).is_ok().then_some((at + 1, text))
    }
}
