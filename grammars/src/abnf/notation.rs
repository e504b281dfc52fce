//! Reads the rules.

use std::sync::Arc;

use super::excerpt::{self, is_in_name};
use crate::Error;
use crate::error::Location;
use crate::scanner::Scanner;
use crate::syntax::{Branch, Definition, Expr};

#[derive(Clone)]
pub(super) enum Atom {
    Rule(String, Location),
    Value(Value, Location),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Text {
        text: String,
        is_caseless: bool,
    },
    /// Such as `%x0D.0A`.
    Numbers(Vec<u32>),
    Range(u32, u32),
    /// Words for people, in angle brackets.
    Prose(String),
}

struct Parser<'a>(Scanner<'a>);

/// Each rule, and whether it adds to another by `=/`.
pub(super) fn parse(file: &str, text: &str) -> Result<Vec<(Definition<Atom>, bool)>, Error> {
    let (rules, file) = (excerpt::rules(file, text)?, Arc::from(file));
    rules.iter().map(|it| Parser(Scanner::new(&file, it.first, &it.text)).rule()).collect()
}

impl Parser<'_> {
    fn rule(mut self) -> Result<(Definition<Atom>, bool), Error> {
        let (at, name) = (self.0.location(), self.0.take_while(is_in_name).to_owned());
        let is_addition = self.eat("=/") || !self.eat("=");
        let branches = self.branches()?;
        match self.0.rest() {
            "" => Ok((Definition { name, at, branches }, is_addition)),
            _ => Err(self.expected_element()),
        }
    }

    /// Takes `sign` if it comes after the blanks and comments.
    fn eat(&mut self, sign: &str) -> bool {
        self.0.take_while(char::is_whitespace);
        while self.0.eat(";") {
            self.0.take_while(|it| it != '\n');
            self.0.take_while(char::is_whitespace);
        }
        self.0.eat(sign)
    }

    fn branches(&mut self) -> Result<Vec<Branch<Atom>>, Error> {
        let mut branches = Vec::new();
        // HTTP had the bar until RFC 7230, and IRC's RFC 2812 goes on with `=/` alone.
        while branches.is_empty() || ["/", "|", "=/"].iter().any(|sign| self.eat(sign)) {
            let mut items = Vec::new();
            while items.is_empty() || !self.is_at_end() {
                items.push(self.repetition()?);
            }
            branches.push(Branch { label: None, items });
        }
        Ok(branches)
    }

    fn is_at_end(&mut self) -> bool {
        self.eat("") && self.0.peek().is_none_or(|next| "/|)]=".contains(next))
    }

    fn repetition(&mut self) -> Result<Expr<Atom>, Error> {
        self.eat("");
        let (at, min) = (self.0.location(), self.number(10)?);
        let is_list = self.0.eat("#");
        let (min, max) = match min {
            _ if is_list || self.0.eat("*") => (min.unwrap_or(0), self.number(10)?),
            Some(times) => (times, Some(times)),
            None => return self.element(),
        };
        let item = self.element()?;
        match max {
            Some(max) if max < min => {
                Err(at.error("this repetition's bounds are reversed; swap them"))
            }
            Some(0) => Ok(sequence(Vec::new())),
            _ if is_list => list(item, min, max, &at),
            _ => Ok(item.repeat(min, max)),
        }
    }

    fn element(&mut self) -> Result<Expr<Atom>, Error> {
        self.eat("");
        let at = self.0.location();
        let value = match self.0.peek() {
            Some('(') => return self.group(")"),
            Some('[') => return Ok(self.group("]")?.repeat(0, Some(1))),
            Some(first) if first.is_ascii_alphabetic() => {
                return Ok(Expr::Atom(Atom::Rule(self.0.take_while(is_in_name).to_owned(), at)));
            }
            Some('"') => Value::Text { text: self.enclosed('"', '"')?, is_caseless: true },
            Some('<') => Value::Prose(self.enclosed('<', '>')?),
            Some('%') => self.marked()?,
            _ => return Err(self.expected_element()),
        };
        Ok(Expr::Atom(Atom::Value(value, at)))
    }

    fn group(&mut self, close: &str) -> Result<Expr<Atom>, Error> {
        self.0.take_char();
        self.0.enter()?;
        let branches = self.branches()?;
        self.0.leave();
        self.eat(close)
            .then_some(Expr::Group(branches))
            .ok_or_else(|| self.0.expected(&format!("`{close}`")))
    }

    fn enclosed(&mut self, open: char, close: char) -> Result<String, Error> {
        let at = self.0.location();
        let is_open = self.0.take_char() == Some(open);
        let text = self.0.take_while(|it| it != close && (it != '\n' || open == '<'));
        let unclosed = || {
            at.error(format!(
                "this text does not stand between {open} and {close}; add the missing one"
            ))
        };
        (is_open && self.0.take_char() == Some(close)).then(|| text.to_owned()).ok_or_else(unclosed)
    }

    /// What begins with `%`.
    fn marked(&mut self) -> Result<Value, Error> {
        let before = self.0.clone();
        let bad =
            || before.expected("a value such as %x0D.0A, %x30-39 or %s\"Text\", up to %x10FFFF");
        self.0.eat("%");
        let radix = match self.0.take_char().map(|it| it.to_ascii_lowercase()) {
            Some(mark @ ('s' | 'i')) => {
                return Ok(Value::Text {
                    text: self.enclosed('"', '"')?,
                    is_caseless: mark == 'i',
                });
            }
            Some('b') => 2,
            Some('d') => 10,
            Some('x') => 16,
            _ => return Err(bad()),
        };
        let code =
            |it: &mut Self| it.number(radix)?.filter(|&it| it <= char::MAX.into()).ok_or_else(bad);
        let mut codes = vec![code(self)?];
        if self.0.eat("-") {
            let high = Some(code(self)?).filter(|&high| high >= codes[0]).ok_or_else(bad)?;
            return Ok(Value::Range(codes[0], high));
        }
        while self.0.eat(".") {
            codes.push(code(self)?);
        }
        Ok(Value::Numbers(codes))
    }

    fn number(&mut self, radix: u32) -> Result<Option<u32>, Error> {
        let digits = Some(self.0.take_while(|it| it.is_digit(radix))).filter(|it| !it.is_empty());
        let number = digits.map(|digits| u32::from_str_radix(digits, radix)).transpose();
        number.map_err(|_| {
            self.0.location().error("this number has over 32 bits; write a smaller one")
        })
    }

    fn expected_element(&self) -> Error {
        self.0.expected(
            "a rule's name, a \"text\" in straight double quotes, or a value such as %x41",
        )
    }
}

fn sequence(items: Vec<Expr<Atom>>) -> Expr<Atom> {
    Expr::Group(vec![Branch { label: None, items }])
}

/// `min#max item`: the items with commas between them, and perhaps a space after each.
fn list(item: Expr<Atom>, min: u32, max: Option<u32>, at: &Location) -> Result<Expr<Atom>, Error> {
    // The item stands twice, so lists inside lists double it each time.
    if item.atoms().len() > 1000 {
        return Err(at.error("the item of a list may have 1,000 parts; give it a rule of its own"));
    }
    let sign = |code| Expr::Atom(Atom::Value(Value::Numbers(vec![code]), at.clone()));
    let further = sequence(vec![sign(0x2c), sign(0x20).repeat(0, Some(1)), item.clone()]);
    let all = sequence(vec![item, further.repeat(min.saturating_sub(1), max.map(|max| max - 1))]);
    Ok(if min == 0 { all.repeat(0, Some(1)) } else { all })
}
