//! The right-hand side of a rule.

use super::{Atom, Command, Parser, is_token};
use crate::Error;
use crate::syntax::{Branch, Expr};

impl Parser<'_> {
    pub(super) fn branches(&mut self) -> Result<Vec<Branch<Atom>>, Error> {
        let mut branches = vec![self.branch()?];
        while self.eat("|")? {
            branches.push(self.branch()?);
        }
        Ok(branches)
    }

    fn branch(&mut self) -> Result<Branch<Atom>, Error> {
        self.element_options()?;
        let mut items = Vec::new();
        loop {
            if self.text.peek() == Some('{') {
                self.first_code.get_or_insert(self.text.location());
                self.code()?;
                self.eat("?")?;
                self.element_options()?;
            } else if let Some(item) = self.element()? {
                items.push(self.suffix(item)?);
            } else {
                break;
            }
        }
        let mut has_command = self.commands.is_some() && self.eat("->")?;
        while has_command {
            let command = self.command()?;
            self.commands.get_or_insert_default().extend(command);
            has_command = self.eat(",")?;
        }
        let label = self.eat("#")?.then(|| self.name("the alternative's label")).transpose()?;
        Ok(Branch { label, items })
    }

    fn element(&mut self) -> Result<Option<Expr<Atom>>, Error> {
        self.label()?;
        if !self.eat("(")? {
            return Ok(self.atom()?.map(Expr::Atom));
        }
        self.text.enter()?;
        if self.options()?.is_some() || self.named_action()? {
            self.prequel()?;
        }
        self.eat(":")?;
        let branches = self.branches()?;
        self.expect(")")?;
        self.text.leave();
        Ok(Some(Expr::Group(branches)))
    }

    /// Passes over `name=` or `name+=`.
    fn label(&mut self) -> Result<(), Error> {
        let before = self.text.clone();
        let has_name = self.text.peek().is_some_and(char::is_alphabetic) && self.name("").is_ok();
        if !(has_name && (self.eat("=")? || self.eat("+=")?)) {
            self.text = before;
        }
        Ok(())
    }

    fn atom(&mut self) -> Result<Option<Atom>, Error> {
        let at = self.text.location();
        let atom = match self.text.peek() {
            Some('\'') => self.literal_or_range()?,
            Some('[') => self.set()?,
            Some('.') => self.expect(".").map(|()| Atom::AnyBut(Vec::new(), at))?,
            Some('~') => Atom::AnyBut(self.excluded()?, at),
            Some(first) if first.is_alphabetic() => {
                let name = self.name("")?;
                if self.commands.is_none() && !is_token(&name) {
                    self.arguments()?;
                }
                Atom::Name(name, at)
            }
            _ => return Ok(None),
        };
        self.element_options().map(|()| Some(atom))
    }

    /// What follows `~`.
    fn excluded(&mut self) -> Result<Vec<Atom>, Error> {
        self.expect("~")?;
        self.text.enter()?;
        let (has_brackets, mut atoms) = (self.eat("(")?, Vec::new());
        while atoms.is_empty() || (has_brackets && self.eat("|")?) {
            let atom = self.atom()?;
            atoms.push(atom.ok_or_else(|| self.text.expected("a token or a set of characters"))?);
        }
        self.text.leave();
        if has_brackets { self.expect(")").map(|()| atoms) } else { Ok(atoms) }
    }

    fn suffix(&mut self, item: Expr<Atom>) -> Result<Expr<Atom>, Error> {
        let (min, max) = match () {
            () if self.eat("?")? => (0, Some(1)),
            () if self.eat("*")? => (0, None),
            () if self.eat("+")? => (1, None),
            () => return Ok(item),
        };
        Ok(Expr::Repeat { item: item.into(), min, max, is_greedy: !self.eat("?")? })
    }

    /// `None` for one that changes nothing.
    fn command(&mut self) -> Result<Option<Command>, Error> {
        let (at, name) = (self.text.location(), self.name("a command, such as `skip`")?);
        let argument = self.eat("(")?.then(|| self.name("a name")).transpose()?;
        if argument.is_some() {
            self.expect(")")?;
        }
        Ok(Some(match (&*name.to_lowercase(), argument) {
            ("channel", Some(name)) if ["DEFAULT_TOKEN_CHANNEL", "0"].contains(&&*name) => {
                return Ok(None);
            }
            ("skip", None) | ("channel", Some(_)) => Command::Hide,
            ("more", None) => Command::More,
            ("popmode", None) => Command::Pop,
            ("type", Some(name)) => Command::Type(name),
            ("mode", Some(name)) => Command::Mode(name),
            ("pushmode", Some(name)) => Command::Push(name),
            _ => {
                let all = "skip, more, popMode, type(X), channel(X), mode(X) or pushMode(X)";
                return Err(at.error(format!("`{name}` is no command as it stands; write {all}")));
            }
        }))
    }
}
