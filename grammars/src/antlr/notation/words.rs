//! The smallest parts of the notation. Each is taken with the blanks and comments after it.

use super::Parser;
use crate::Error;

fn is_in_name(char: char) -> bool {
    char.is_alphanumeric() || char == '_'
}

impl Parser<'_> {
    pub(super) fn skip(&mut self) -> Result<(), Error> {
        loop {
            self.text.take_while(|it| it.is_whitespace() || it == '\u{feff}');
            if !self.comment()? {
                return Ok(());
            }
        }
    }

    fn comment(&mut self) -> Result<bool, Error> {
        let at = self.text.location();
        if self.text.eat("//") {
            self.text.take_while(|it| it != '\n');
        } else if self.text.eat("/*") {
            let unclosed = || at.error("this comment does not end; close it with `*/`");
            self.text.take_through("*/").ok_or_else(unclosed)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn eat(&mut self, sign: &str) -> Result<bool, Error> {
        let is_there = self.text.eat(sign);
        self.skip().map(|()| is_there)
    }

    pub(super) fn expect(&mut self, sign: &str) -> Result<(), Error> {
        if self.eat(sign)? { Ok(()) } else { Err(self.text.expected(&format!("`{sign}`"))) }
    }

    pub(super) fn name(&mut self, wanted: &str) -> Result<String, Error> {
        match self.text.take_while(is_in_name) {
            "" => Err(self.text.expected(wanted)),
            name => self.skip().map(|()| name.to_owned()),
        }
    }

    pub(super) fn keyword(&mut self, word: &str) -> Result<bool, Error> {
        let after = self.text.rest().strip_prefix(word);
        Ok(after.is_some_and(|after| !after.starts_with(is_in_name)) && self.eat(word)?)
    }

    /// Takes `word` if a brace follows. Otherwise it may be the name of a rule.
    pub(super) fn block_of(&mut self, word: &str) -> Result<bool, Error> {
        let after = self.text.rest().strip_prefix(word);
        Ok(after.is_some_and(|after| after.trim_start().starts_with('{')) && self.eat(word)?)
    }

    /// Passes over code in braces.
    pub(super) fn code(&mut self) -> Result<(), Error> {
        if self.foreign('{', '}')? { Ok(()) } else { Err(self.text.expected("`{`")) }
    }

    pub(super) fn arguments(&mut self) -> Result<bool, Error> {
        self.foreign('[', ']')
    }

    /// Such as `<assoc=right>`.
    pub(super) fn element_options(&mut self) -> Result<(), Error> {
        self.foreign('<', '>').map(drop)
    }

    /// Passes over brackets with the text of another language in them, if they come next.
    fn foreign(&mut self, open: char, close: char) -> Result<bool, Error> {
        if self.text.peek() != Some(open) {
            return Ok(false);
        }
        let (at, mut depth) = (self.text.location(), 0_usize);
        loop {
            while self.comment()? {}
            match self.text.take_char() {
                None => {
                    return Err(at.error(format!("this `{open}` is not closed; add its `{close}`")));
                }
                Some('\\') => _ = self.text.take_char(),
                Some(quote @ ('"' | '\'')) => {
                    self.text.take(rest_of_string(self.text.rest(), quote).unwrap_or(0));
                }
                Some(char) if char == open => depth += 1,
                Some(char) if char == close && depth == 1 => return self.skip().map(|()| true),
                Some(char) if char == close => depth -= 1,
                Some(_) => {}
            }
        }
    }
}

/// `None` if it does not end soon on its line, as after an apostrophe in a comment of Python.
fn rest_of_string(text: &str, quote: char) -> Option<usize> {
    let mut chars = text.char_indices().take(1000).take_while(|it| it.1 != '\n');
    loop {
        match chars.next()? {
            (_, '\\') => _ = chars.next(),
            (at, char) if char == quote => return Some(at + 1),
            _ => {}
        }
    }
}
