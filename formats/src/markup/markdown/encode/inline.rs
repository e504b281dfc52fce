//! Writes inlines and text.

use super::Encoder;
use crate::markup::markdown::inline::{Brackets, Continuation, Emphasis, Inline, Text};

impl Encoder<'_> {
    pub(super) fn inlines(&mut self, inlines: &[Inline]) {
        inlines.iter().for_each(|inline| self.inline(inline));
    }

    pub(super) fn one_line(&mut self, inlines: &[Inline]) {
        let outer = std::mem::replace(&mut self.is_one_line, true);
        self.inlines(inlines);
        self.is_one_line = outer;
    }

    fn inline(&mut self, inline: &Inline) {
        let start = self.out.len();
        match inline {
            Inline::Text(text, run) => {
                self.text(text);
                self.repeat(*run, start, "");
            }
            Inline::Space => self.out.put(" "),
            Inline::Code { backticks, is_padded, content, closing } => {
                let padding = if *is_padded { " " } else { "" };
                write!(self.out, "{}{padding}", "`".repeat(*backticks));
                self.inlines(content);
                self.out.put(if content.is_empty() { " " } else { padding });
                self.put_run("`", *backticks, *closing);
            }
            Inline::Emphasis(Emphasis { mark, len, stands_apart, content, closing }) => {
                let space = if *stands_apart { " " } else { "" };
                write!(self.out, "{space}{}", mark.0.repeat(*len));
                self.inlines(content);
                self.put_run(mark.0, *len, *closing);
                self.out.put(space);
            }
            Inline::Delimiters(mark, len) => self.out.put(mark.0.repeat(*len)),
            Inline::Link(link, slip) => self.slipped(*slip, &mut |encoder| encoder.link(link)),
            Inline::Autolink(link, slip) => self.slipped(*slip, &mut |it| it.autolink(link)),
            Inline::Html(markup, slip) => self.slipped(*slip, &mut |it| it.markup(markup)),
            Inline::FootnoteReference(label) => self.footnote_label(label, false),
            Inline::Break(end, continuation) => {
                self.out.put(end.0);
                match continuation {
                    Continuation::Lazy => self.out.put(if self.is_one_line { " " } else { "\n" }),
                    Continuation::Marked(blank) => self.put_lines(&format!("\n{blank}")),
                    Continuation::Indented(indent) => self.put_lines(&format!("\n{indent}")),
                }
            }
            Inline::Nested(times, brackets, is_closed) => {
                let (open, close) = brackets.halves();
                let close = if *is_closed { close } else { "" };
                times.nest(self.out, [open, "a", close].map(str::as_bytes));
            }
            Inline::Unopened(times, brackets) => {
                let (_, close) = brackets.halves();
                let levels = times.fitting(self.out, close.len());
                write!(self.out, "a{}", close.repeat(levels));
            }
            Inline::GrowingBackticks(times) => {
                for len in 1..times.fitting(self.out, self.out.room().isqrt()) {
                    write!(self.out, "a{}", "`".repeat(len));
                }
            }
        }
    }

    pub(super) fn text(&mut self, text: &Text) {
        let out = &mut *self.out;
        match text {
            Text::Word(word) => out.put(word),
            Text::Characters(text) => out.put(text),
            Text::Script(text) => out.put(&text.0),
            Text::Punctuation(text) => out.put(text.0),
            Text::Escaped(char) => write!(out, "\\{char}"),
            Text::Entity(name) => write!(out, "&{name};"),
            Text::Decimal(char) => write!(out, "&#{};", u32::from(*char)),
            Text::Hexadecimal(char, false) => write!(out, "&#x{:x};", u32::from(*char)),
            Text::Hexadecimal(char, true) => write!(out, "&#X{:06X};", u32::from(*char)),
            Text::NoCharacter(number, false) => write!(out, "&#{};", number.value(34)),
            Text::NoCharacter(number, true) => write!(out, "&#x{:x};", number.value(34)),
            Text::MalformedEntity(text) => out.put(text.0),
            Text::Stray(stray) => out.put(stray.0),
        }
    }
}

impl Brackets {
    fn halves(self) -> (&'static str, &'static str) {
        self.0.split_once('|').unwrap_or((self.0, ""))
    }
}
