//! Reads one `.g4` file.

mod characters;
mod elements;
mod words;

use std::sync::Arc;

use regex_syntax::hir::ClassUnicode;

use crate::Error;
use crate::error::Location;
use crate::scanner::Scanner;
use crate::syntax::Definition;

/// The mode in which a lexer starts.
pub(super) const DEFAULT_MODE: &str = "DEFAULT_MODE";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Combined,
    Lexer,
    Parser,
}

pub(super) struct File {
    pub name: String,
    pub kind: Kind,
    pub at: Location,
    /// The grammar that `tokenVocab` names.
    pub lexer: Option<(String, Location)>,
    pub is_caseless: Option<bool>,
    pub imports: Vec<(String, Location)>,
    pub rules: Vec<Definition<Atom>>,
    pub token_rules: Vec<TokenRule>,
    /// The first action or predicate inside a rule.
    pub first_code: Option<Location>,
}

pub(super) struct TokenRule {
    pub definition: Definition<Atom>,
    pub is_fragment: bool,
    pub is_caseless: Option<bool>,
    pub mode: String,
    pub commands: Vec<Command>,
}

/// What follows `->`.
pub(super) enum Command {
    /// `skip`, or a channel that the parser does not read.
    Hide,
    More,
    Type(String),
    Mode(String),
    Push(String),
    Pop,
}

pub(super) enum Atom {
    Name(String, Location),
    Literal(String, Location),
    Set(ClassUnicode, Location),
    /// Any character or token but these. With none, it is `.`.
    AnyBut(Vec<Atom>, Location),
}

struct Parser<'a> {
    text: Scanner<'a>,
    first_code: Option<Location>,
    /// Those of the present rule, if it is a token's.
    commands: Option<Vec<Command>>,
}

pub(super) fn is_token(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

pub(super) fn parse(file: &str, text: &str) -> Result<File, Error> {
    let text = Scanner::new(&Arc::from(file), 1, text);
    let mut parser = Parser { text, first_code: None, commands: None };
    parser.skip()?;
    let mut file = parser.heading()?;
    let mut mode = DEFAULT_MODE.to_owned();
    while !parser.text.rest().is_empty() {
        if let Some(options) = parser.options()? {
            file.is_caseless = is_caseless(&options).or(file.is_caseless);
            let lexer = options.into_iter().find(|option| option.name == "tokenVocab");
            file.lexer = lexer.map(|option| (option.value, option.at)).or(file.lexer);
        } else if parser.block_of("tokens")? || parser.block_of("channels")? {
            parser.code()?;
        } else if parser.keyword("import")? {
            parser.imports(&mut file.imports)?;
        } else if parser.keyword("mode")? {
            mode = parser.name("the mode's name")?;
            parser.expect(";")?;
        } else if !parser.named_action()? {
            parser.rule(&mode, &mut file)?;
        }
    }
    Ok(File { first_code: parser.first_code, ..file })
}

struct Setting {
    name: String,
    value: String,
    at: Location,
}

fn is_caseless(options: &[Setting]) -> Option<bool> {
    options.iter().find(|it| it.name == "caseInsensitive").map(|it| it.value == "true")
}

impl Parser<'_> {
    fn heading(&mut self) -> Result<File, Error> {
        let at = self.text.location();
        let kind = match () {
            () if self.keyword("lexer")? => Kind::Lexer,
            () if self.keyword("parser")? => Kind::Parser,
            () => Kind::Combined,
        };
        if !self.keyword("grammar")? {
            return Err(self.text.expected("`grammar NAME;` first"));
        }
        let name = self.name("the grammar's name")?;
        self.expect(";")?;
        let (lexer, is_caseless, imports, rules, token_rules, first_code) = Default::default();
        Ok(File { name, kind, at, lexer, is_caseless, imports, rules, token_rules, first_code })
    }

    fn options(&mut self) -> Result<Option<Vec<Setting>>, Error> {
        if !self.block_of("options")? {
            return Ok(None);
        }
        self.expect("{")?;
        let mut options = Vec::new();
        while !self.eat("}")? {
            let (at, name) = (self.text.location(), self.name("an option, or `}`")?);
            self.expect("=")?;
            let value = self.text.take_while(|it| !";/\n}".contains(it));
            let value = value.trim().trim_matches('\'').to_owned();
            self.text.take_while(|it| !";\n}".contains(it));
            self.skip()?;
            self.expect(";")?;
            options.push(Setting { name, value, at });
        }
        Ok(Some(options))
    }

    fn imports(&mut self, imports: &mut Vec<(String, Location)>) -> Result<(), Error> {
        loop {
            let (at, label) = (self.text.location(), self.name("a grammar's name")?);
            imports.push((if self.eat("=")? { self.name("a grammar's name")? } else { label }, at));
            if !self.eat(",")? {
                return self.expect(";");
            }
        }
    }

    /// Such as `@lexer::members {…}`.
    fn named_action(&mut self) -> Result<bool, Error> {
        if !self.eat("@")? {
            return Ok(false);
        }
        self.name("the action's name")?;
        if self.eat("::")? {
            self.name("the action's name")?;
        }
        self.code().map(|()| true)
    }

    fn rule(&mut self, mode: &str, file: &mut File) -> Result<(), Error> {
        while self.keyword("public")? || self.keyword("private")? || self.keyword("protected")? {}
        let is_fragment = self.keyword("fragment")?;
        let (at, name) = (self.text.location(), self.name("a rule, as in `name: 'text';`")?);
        let options = self.prequel()?;
        self.expect(":")?;
        self.commands = is_token(&name).then(Vec::new);
        let definition = Definition { branches: self.branches()?, name, at };
        if !self.eat(";")? {
            return Err(self.text.expected(&format!("`;` at the end of `{}`", definition.name)));
        }
        while self.keyword("catch")? || self.keyword("finally")? {
            self.arguments()?;
            self.code()?;
        }
        match self.commands.take() {
            Some(commands) => {
                let (is_caseless, mode) = (is_caseless(&options), mode.to_owned());
                file.token_rules.push(TokenRule {
                    definition,
                    is_fragment,
                    is_caseless,
                    mode,
                    commands,
                });
            }
            None => file.rules.push(definition),
        }
        Ok(())
    }

    /// What stands before the colon of a rule or a block, of which only the options matter.
    fn prequel(&mut self) -> Result<Vec<Setting>, Error> {
        let mut options = Vec::new();
        loop {
            if let Some(more) = self.options()? {
                options.extend(more);
            } else if self.keyword("throws")? {
                self.text.take_while(|it| it.is_alphanumeric() || "_., \t".contains(it));
                self.skip()?;
            } else if !(self.arguments()?
                || self.keyword("returns")?
                || self.keyword("locals")?
                || self.named_action()?)
            {
                return Ok(options);
            }
        }
    }
}
