//! Writes a [`Markdown`].

mod block;
mod html;
mod inline;
mod link;

use self::link::Labels;
use super::Markdown;
use crate::markup::syntax::{Run, Slip};
use crate::parts::{Claim, with_line_ends};
use crate::{Encode, Output};

const OPENERS: &str =
    r#"\ & &# &#x ` ``` ~~~ * _ [ ![ [^ ]( ][ ]: " ' < </ <! <!-- <? <![ = | # > -"#;

struct Encoder<'a> {
    out: &'a mut Output,
    /// What each further line begins with: the marks and indentation of the open containers.
    margin: String,
    /// Headings and cells have one line.
    is_one_line: bool,
    links: Labels,
    footnotes: Labels,
}

impl Encode for Markdown {
    fn encode(&self, out: &mut Output) {
        self.ending.write(out, |out| {
            out.put(if self.has_byte_order_mark { "\u{feff}" } else { "" });
            with_line_ends(out, self.line_end.0, |out| {
                self.interruption.write(out, OPENERS, |out| self.write_text(out));
            });
        });
    }
}

impl Markdown {
    fn write_text(&self, out: &mut Output) {
        if let Some((key, value)) = &self.front_matter {
            writeln!(out, "---\n{key}: {value}\n---");
        }
        let (links, footnotes) = (Labels::default(), Labels::default());
        let mut encoder =
            Encoder { out, margin: String::new(), is_one_line: false, links, footnotes };
        encoder.blocks(&self.blocks);
        encoder.missing_definitions();
        out.put(if self.ends_last_line { "\n" } else { "" });
    }
}

impl Encoder<'_> {
    fn new_line(&mut self) {
        if self.is_one_line {
            return self.out.put(" ");
        }
        self.out.put("\n");
        self.out.put(&self.margin);
    }

    /// Appends text that may have line feeds.
    fn put_lines(&mut self, text: &str) {
        for (number, line) in text.split('\n').enumerate() {
            if number > 0 {
                self.new_line();
            }
            self.out.put(line);
        }
    }

    /// Appends a mark as often as `claim` says of `len`.
    fn put_run(&mut self, mark: &str, len: usize, claim: Claim) {
        self.out.put(mark.repeat(claim.u8(len).into()));
    }

    /// Appends what `encode` writes, with this fault.
    fn slipped(&mut self, slip: Slip, encode: &mut dyn FnMut(&mut Self)) {
        let start = self.out.len();
        encode(self);
        slip.apply(self.out, start);
    }

    /// Repeats the end of the file, from `start` on, with `between` before each copy.
    fn repeat(&mut self, run: Run, start: usize, between: &str) {
        if !matches!(run, Run::Once) {
            let text = [between.as_bytes(), &self.out[start..]].concat();
            run.write(self.out, |out| out.put(text));
        }
    }
}
