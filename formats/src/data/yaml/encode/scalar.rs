//! Writes scalars in each of the five styles.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::block::Place;
use super::{Context, Encoder};
use crate::data::shared::{DateTime, repeat};
use crate::data::yaml::properties::{Properties, Tag};
use crate::data::yaml::scalar::{
    Base, BlockScalar, FlowScalar, IndentationIndicator, Piece, Repeatable, Text, Typed,
};
use crate::{Encode, Output};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

/// Writes the text of one scalar.
struct TextWriter<'a> {
    out: &'a mut Output,
    start: usize,
    style: Style,
    context: Context,
}

/// What keeps a plain scalar from meaning something else.
const FILLER: &str = "_";

impl Encoder<'_> {
    pub(super) fn flow_scalar(
        &mut self,
        properties: &Properties,
        scalar: &FlowScalar,
        context: Context,
    ) {
        let standard = match scalar {
            FlowScalar::Typed(typed) => typed.standard_tag(),
            FlowScalar::Binary(_) => "binary",
            _ => "str",
        };
        if let (FlowScalar::Binary(_), true) = (scalar, properties.is_empty()) {
            self.tag(Some(&Tag::Standard(false)), standard);
        }
        self.node(properties, standard, &mut |Self { out, .. }| match scalar {
            FlowScalar::Plain(text) => text.write(out, Style::Plain, context),
            FlowScalar::SingleQuoted(text) => text.write(out, Style::SingleQuoted, context),
            FlowScalar::DoubleQuoted(text) => text.write(out, Style::DoubleQuoted, context),
            FlowScalar::Typed(typed) => typed.encode(out),
            FlowScalar::Binary(data) => write!(out, "\"{}\"", BASE64_STANDARD.encode(data)),
        });
    }

    pub(super) fn block_scalar(&mut self, scalar: &BlockScalar, place: Place) {
        let (step, chomping) = (scalar.step.0, scalar.chomping);
        let context = Context { indent: place.column(step), is_in_flow: false, is_one_line: false };
        let text = self.out.nested(|out| scalar.text.write(out, Style::Block, context));
        let (start, margin) = (self.out.len(), " ".repeat(context.indent));
        // White space before the first text would be taken for indentation.
        let is_needed = scalar.text.0.iter().find_map(Piece::starts_with_white) == Some(true);
        self.out.put(if scalar.is_folded { ">" } else { "|" });
        match scalar.indicator {
            IndentationIndicator::IfNeeded if !is_needed => self.out.put(chomping.0),
            IndentationIndicator::Never => self.out.put(chomping.0),
            IndentationIndicator::AfterChomping => write!(self.out, "{chomping}{step}"),
            IndentationIndicator::Wrong(step) => write!(self.out, "{step}{chomping}"),
            _ => write!(self.out, "{step}{chomping}"),
        }
        scalar.slip.apply(self.out, start);
        self.end_line(scalar.comment.as_ref());
        if !text.is_empty() {
            self.out.put(&margin);
            self.out.put(text);
            self.out.put("\n");
        }
        for line in &scalar.empty_lines {
            writeln!(self.out, "{}", if line.0 { &margin } else { "" });
        }
    }
}

impl Text {
    fn write(&self, out: &mut Output, style: Style, context: Context) {
        let quote = match style {
            Style::SingleQuoted => "'",
            Style::DoubleQuoted => "\"",
            Style::Plain | Style::Block => "",
        };
        out.put(quote);
        let mut writer = TextWriter { start: out.len(), out, style, context };
        self.0.iter().for_each(|piece| writer.piece(piece));
        writer.end_word();
        out.put(quote);
    }
}

impl Piece {
    /// `None` if it has nothing but line breaks.
    fn starts_with_white(&self) -> Option<bool> {
        match self {
            Self::Characters(text) => text.bytes().next().map(|first| first == b' '),
            Self::White(_) | Self::Repeated(_, Repeatable::White(_)) => Some(true),
            Self::Break(_) | Self::Repeated(_, Repeatable::Break(_)) => None,
            Self::Endless(_, piece) => piece.starts_with_white(),
            _ => Some(false),
        }
    }
}

impl TextWriter<'_> {
    fn piece(&mut self, piece: &Piece) {
        let is_escaping = self.style == Style::DoubleQuoted;
        match piece {
            Piece::Word(word) => self.characters(word),
            Piece::Characters(text) => self.characters(text),
            Piece::Indicator(text) => self.characters(text.0),
            Piece::White(text) => self.characters(text.0),
            Piece::Break(line_break) => self.line_break(line_break.0),
            Piece::Escape(escape) if is_escaping => self.out.put(escape.0),
            Piece::Escape(escape) => self.characters(escape.0),
            Piece::CodePoint(char) => match u32::from(*char) {
                code @ ..0x100 => write!(self.out, "\\x{code:02x}"),
                code @ ..0x1_0000 => write!(self.out, "\\u{code:04X}"),
                code => write!(self.out, "\\U{code:08x}"),
            },
            Piece::EscapedBreak(line_break) => {
                self.out.put("\\");
                self.line_break(line_break.0);
            }
            Piece::Repeated(count, piece) => (0..*count).for_each(|_| match piece {
                Repeatable::Word(word) => self.characters(&format!("{word} ")),
                Repeatable::White(text) => self.characters(text.0),
                Repeatable::Break(line_break) => self.line_break(line_break.0),
                Repeatable::Indicator(text) => self.characters(text.0),
            }),
            Piece::Endless(times, piece) => {
                // Only the first may need a filler.
                self.piece(piece);
                let second = self.out.len();
                self.piece(piece);
                repeat(self.out, second, *times);
            }
            Piece::Malformed(text) => self.out.put(text.0),
            Piece::Unprintable(char) => self.out.put(char.0),
            Piece::IllFormed(bytes) => self.out.put(bytes.0),
        }
    }

    fn line_break(&mut self, line_break: &str) {
        if self.context.is_one_line {
            return self.characters(" ");
        }
        self.end_word();
        self.out.put(line_break);
        self.out.extend(std::iter::repeat_n(b' ', self.context.indent));
    }

    fn characters(&mut self, text: &str) {
        for byte in text.bytes() {
            match (self.style, byte) {
                (Style::Plain, _) => self.plain(byte),
                (Style::SingleQuoted, b'\'') => self.out.put("''"),
                (Style::DoubleQuoted, b'"' | b'\\') => self.out.put([b'\\', byte]),
                _ => self.out.push(byte),
            }
        }
    }

    /// §7.3.3.
    fn plain(&mut self, byte: u8) {
        let is_in_flow = self.context.is_in_flow;
        let needs_filler = match (self.out[self.start..].last(), byte) {
            (_, b',' | b'[' | b']' | b'{' | b'}') if is_in_flow => return self.out.put(FILLER),
            (_, b' ' | b'\t') => {
                self.end_word();
                false
            }
            // Only libyaml asks for these two.
            (None, b'?' | b':') | (Some(b':'), b'?') => is_in_flow,
            (None, _) => b",[]{}#&*!|>'\"%@`".contains(&byte),
            (Some(last), _) => byte == b'#' && last.is_ascii_whitespace(),
        };
        self.out.put(if needs_filler { FILLER } else { "" });
        self.out.push(byte);
    }

    /// Before white space, what a plain scalar has so far may be an indicator or a marker.
    fn end_word(&mut self) {
        let text = &self.out[self.start..];
        if self.style == Style::Plain
            && matches!(text, b"" | b"-" | b"?" | b"---" | b"..." | [.., b':'])
        {
            self.out.put(FILLER);
        }
    }
}

impl Typed {
    fn standard_tag(&self) -> &'static str {
        match self {
            Self::Null(_) => "null",
            Self::Boolean(_) => "bool",
            Self::Integer(..) => "int",
            Self::Float(..) | Self::NotFinite(_) => "float",
            Self::Date(_) | Self::Timestamp(..) => "timestamp",
            Self::Lookalike(_) | Self::Endless(..) => "str",
        }
    }
}

impl Encode for Typed {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Null(word) => out.put(word.0),
            Self::Boolean(word) => out.put(word.0),
            Self::Integer(sign, base, magnitude) => {
                out.put(sign.0);
                base.write(out, magnitude.value(64));
            }
            Self::Float(sign, real) => write!(out, "{sign}{real}"),
            Self::NotFinite(word) => out.put(word.0),
            Self::Date(date) => write!(out, "{date}"),
            Self::Timestamp(DateTime { date, time, offset }, true) => {
                write!(out, "{date} {time} {offset}");
            }
            Self::Timestamp(time, false) => write!(out, "{time}"),
            Self::Lookalike(word) => out.put(word.0),
            Self::Endless(part, times) => {
                let start = out.len() + part.0.len();
                write!(out, "{part}1");
                repeat(out, start, *times);
            }
        }
    }
}

impl Base {
    fn write(self, out: &mut Output, value: u64) {
        match self {
            Self::Decimal => write!(out, "{value}"),
            Self::Grouped => write!(out, "{}_{:03}", (value / 1000).max(1), value % 1000),
            Self::Hexadecimal => write!(out, "0x{value:X}"),
            Self::Octal(true) => write!(out, "0o{value:o}"),
            Self::Octal(false) => write!(out, "0{value:o}"),
            Self::Binary => write!(out, "0b{value:b}"),
            Self::Sexagesimal => {
                write!(out, "{}:{}:{:02}", 1 + value / 3600, value / 60 % 60, value % 60)
            }
        }
    }
}
