//! Python 3.11, with later syntax as exotic. Section numbers are those of the Language Reference.
//!
//! Programs end soon, since each loop body and each function asks the prelude's `spent` before it
//! runs, and what is fed back into a variable is cut down first. Nearly every statement of the top
//! level has a handler, so that the rest runs if it raises.

mod bindings;
mod classes;
mod containers;
mod expressions;
mod faults;
mod functions;
mod idioms;
mod library;
mod numbers;
mod patterns;
mod prelude;
mod statements;
mod text;
mod types;
mod updates;

use quickfuzz_generate::Generate;

use self::faults::{Lexeme, Opening};
use self::prelude::PRELUDE;
use self::statements::Statement;
use self::types::{Access, Kind, Python, Writer};
use super::shared::{Emit, Unfinished, emitln, forms};
use crate::parts::{Ending, with_line_ends};
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Module>("python", "Python 3 program")
    .with_family("code")
    .with_extension("py")
    .with_aliases(&["py", "python3"])
    .with_sandbox()
    .with_density(20)
    .with_depth(16);

/// A file of input (§9.2).
#[derive(Generate)]
struct Module {
    encoding: Encoding,
    line_ends: LineEnds,
    indentation: Indentation,
    #[generate(chance = 0.2)]
    heading: Option<Heading>,
    #[generate(len = 1.., weight = 40)]
    statements: Vec<TopLevel>,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<Lexeme, Opening>>,
    ending: Ending,
}

#[derive(Generate)]
struct TopLevel {
    /// It is a choice so that shrinking takes the handler away where it makes no difference.
    #[generate(chance = 0.99)]
    has_handler: bool,
    statement: Statement,
}

/// §2.1.4.
#[derive(Generate)]
enum Encoding {
    #[generate(weight = 3)]
    Unstated,
    #[generate(weight = 0.3)]
    Utf8,
    #[generate(weight = 0.3)]
    ByteOrderMark,
    #[generate(weight = 0.3)]
    Latin1,
    /// The text stays UTF-8.
    #[generate(lie, weight = 0.4)]
    Misstated(WrongEncoding),
}

/// §2.1.2.
#[derive(Generate)]
enum LineEnds {
    #[generate(weight = 3)]
    Lf,
    #[generate(weight = 0.3)]
    CrLf,
    #[generate(weight = 0.1)]
    Cr,
}

forms! {
    /// §2.1.8.
    Indentation = ["    ", "    ", "  ", " ", "\t"];
    Heading = [
        "'''A docstring.'''", "from __future__ import annotations", "# A comment", "\x0c",
        "from __future__ import (division, generator_stop as stop,)", "from keyword import *",
    ];
    WrongEncoding = [
        "# coding: ascii", "# coding: utf-16", "# coding: unknown", "# coding: shift_jis",
        "# coding: utf-7", "# coding: unicode_escape", "# coding: idna", "# coding: hex",
        "# coding: cp037", "# coding: punycode", "\u{feff}# coding: latin-1", "# coding: euc-kr",
    ];
}

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "'", "\"", "'''", "f'", "{"];

impl Encode for Module {
    fn encode(&self, out: &mut Output) {
        let body = out.nested(|out| {
            let mut w = Writer::new(out, Python::default());
            w.indentation = self.indentation.0.0;
            w.join(&self.statements, "");
        });
        let text = out.nested(|out| {
            out.put(self.encoding.declaration());
            if let Some(heading) = self.heading {
                writeln!(out, "{}", heading.0.0);
            }
            PRELUDE.needed_by(&body).for_each(|definition| writeln!(out, "{definition}"));
            out.put(body);
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
        self.ending.write(out, |out| {
            with_line_ends(out, self.line_ends.text(), |out| out.put(self.encoding.apply(text)));
        });
    }
}

impl Emit<Python> for TopLevel {
    fn emit(&self, w: &mut Writer<'_>) {
        if self.has_handler { guarded(w, &self.statement) } else { self.statement.emit(w) }
    }
}

/// Writes `statement` with a handler, which gives a value to each variable that it was to declare.
fn guarded(w: &mut Writer<'_>, statement: &Statement) {
    let latest = w.names.visible().next().map(|it| it.name);
    emitln!(w, "try:");
    w.indented(|w| statement.emit(w));
    emitln!(w, "except Exception:");
    let declared = w.names.visible().take_while(|it| Some(it.name) != latest);
    let variables: Vec<_> = declared
        .filter_map(|it| match it.kind {
            Kind::Variable(of, Access::Assignable) => Some((it.name, of.constant())),
            _ => None,
        })
        .collect();
    w.indented(|w| {
        variables.iter().for_each(|(name, constant)| emitln!(w, name, " = ", constant));
        if variables.is_empty() {
            emitln!(w, "pass");
        }
    });
}

impl Encoding {
    fn declaration(&self) -> String {
        match self {
            Self::Unstated => String::new(),
            Self::Utf8 => "# -*- coding: utf-8 -*-\n".into(),
            Self::ByteOrderMark => "\u{feff}".into(),
            Self::Latin1 => "#\n# vim: set fileencoding=latin-1 :\n".into(),
            Self::Misstated(comment) => format!("{}\n", comment.0.0),
        }
    }

    fn apply(&self, utf8: Vec<u8>) -> Vec<u8> {
        let Self::Latin1 = self else { return utf8 };
        // The substitute is as good in a name as in a string.
        String::from_utf8_lossy(&utf8).chars().map(|char| char.try_into().unwrap_or(b'_')).collect()
    }
}

impl LineEnds {
    fn text(&self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }
}
