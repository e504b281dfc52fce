//! Literals, ranges and sets. A surrogate is in no UTF-8 file, so it matches nothing.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

use super::{Atom, Parser};
use crate::Error;
use crate::pattern::characters;

impl Parser<'_> {
    pub(super) fn literal_or_range(&mut self) -> Result<Atom, Error> {
        let (at, codes) = (self.text.location(), self.literal()?);
        if !self.eat("..")? {
            return Ok(match codes.into_iter().map(char::from_u32).collect() {
                Some(text) => Atom::Literal(text, at),
                None => Atom::Set(ClassUnicode::empty(), at),
            });
        }
        match (&codes[..], &self.literal()?[..]) {
            (&[low], &[high]) if low <= high => {
                Ok(Atom::Set(ClassUnicode::new(characters(low, high)), at))
            }
            _ => Err(at.error(
                "this range is not from one character to a later one; write it as 'a'..'z'",
            )),
        }
    }

    fn literal(&mut self) -> Result<Vec<u32>, Error> {
        if !self.text.eat("'") {
            return Err(self.text.expected("a character in single quotes"));
        }
        let mut codes = Vec::new();
        while !self.text.eat("'") {
            codes.push(self.character('\'')?);
        }
        self.skip().map(|()| codes)
    }

    pub(super) fn set(&mut self) -> Result<Atom, Error> {
        self.text.eat("[");
        let (at, mut ranges) = (self.text.location(), Vec::new());
        while !self.text.eat("]") {
            if ["\\p{", "\\P{"].iter().any(|start| self.text.rest().starts_with(start)) {
                ranges.extend(self.property()?.ranges());
                continue;
            }
            let low = self.character(']')?;
            let is_range = !self.text.rest().starts_with("-]") && self.text.eat("-");
            let high = if is_range { self.character(']')? } else { low };
            if high < low {
                return Err(at.error("this range runs backwards; swap its ends"));
            }
            ranges.extend(characters(low, high));
        }
        self.skip().map(|()| Atom::Set(ClassUnicode::new(ranges), at))
    }

    /// Such as `\p{Letter}`.
    fn property(&mut self) -> Result<ClassUnicode, Error> {
        let written = self.text.take_while(|it| !"}]\n".contains(it));
        // ANTLR has two of its own.
        let name = written.replace("EmojiPresentation=EmojiDefault", "Emoji_Presentation");
        let name = name.replace("EmojiPresentation=TextDefault", "Emoji");
        let hir = regex_syntax::parse(&format!("{name}}}")).ok().filter(|_| self.text.eat("}"));
        match hir.map(regex_syntax::hir::Hir::into_kind) {
            Some(HirKind::Class(Class::Unicode(class))) => Ok(class),
            Some(HirKind::Literal(text)) => {
                let text = String::from_utf8_lossy(&text.0);
                Ok(ClassUnicode::new(text.chars().map(|it| ClassUnicodeRange::new(it, it))))
            }
            _ => Err(self.text.location().error(format!(
                "`{written}}}` is no known category, script or property; write its ranges, as in \
                 [\\u0370-\\u03FF]"
            ))),
        }
    }

    /// One that stands before the `end` of a literal or a set.
    fn character(&mut self, end: char) -> Result<u32, Error> {
        let at = self.text.location();
        let mut next = || {
            let unclosed = || {
                at.error(format!("a literal or a set does not end on its line; add its `{end}`"))
            };
            self.text.take_char().filter(|&it| it != '\n').ok_or_else(unclosed)
        };
        let char = match next()? {
            '\\' => match next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'b' => '\u{8}',
                'f' => '\u{c}',
                'u' => {
                    let bad =
                        || at.error("this `\\u` names no character; write \\u00E9 or \\u{1F600}");
                    return self.code_point().ok_or_else(bad);
                }
                other => other,
            },
            other => other,
        };
        Ok(char.into())
    }

    fn code_point(&mut self) -> Option<u32> {
        let digits = match self.text.eat("{") {
            true => self.text.take_through("}")?,
            false => self.text.take(self.text.rest().get(..4)?.len()),
        };
        u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into())
    }
}
