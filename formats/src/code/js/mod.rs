//! JavaScript up to ES2022, with later features as exotic. Sections are those of ECMA-262, 13th
//! edition.
//!
//! Programs end soon, since each loop body and each function asks the prelude's `spent` before it
//! runs, and what is fed back into a variable is cut down first. Nearly every statement of the top
//! level has a handler, so that the rest runs if it throws. Nothing names the global object, `eval`
//! or the `Function` constructor, which lead to the host.

mod classes;
mod expressions;
mod faults;
mod functions;
mod idioms;
mod numbers;
mod objects;
mod protocols;
mod statements;
mod text;
mod types;
mod updates;

use quickfuzz_generate::Generate;

use self::faults::{Lexeme, Opening};
use self::statements::TopLevel;
use self::types::{Js, Writer};
use super::shared::{Prelude, Unfinished, forms};
use crate::parts::Ending;
use crate::{Encode, Format, Output};

pub(super) const FORMAT: Format = Format::new::<Script>("js", "JavaScript program")
    .with_family("code")
    .with_aliases(&["javascript", "ecmascript"])
    .with_sandbox()
    .with_density(20)
    .with_depth(16);

/// §16.1.
#[derive(Generate)]
struct Script {
    edition: Edition,
    #[generate(chance = 0.15)]
    heading: Option<Heading>,
    #[generate(chance = 0.3)]
    is_strict: bool,
    #[generate(len = 1.., weight = 40)]
    statements: Vec<TopLevel>,
    #[generate(lie, weight = 4)]
    unfinished: Option<Unfinished<Lexeme, Opening>>,
    ending: Ending,
}

/// Small engines stop at the first token that is newer than ES5, so some scripts have none.
#[derive(Generate, PartialEq)]
enum Edition {
    Es5,
    #[generate(weight = 1.5)]
    Es2022,
}

forms! {
    Heading = [
        "// A comment", "/* A\n * comment */", "\u{feff}", "'another directive';", "\r", "\u{2028}",
        "\u{a0}\x0b\x0c\u{3000}",
    ];
}

const PRELUDE: Prelude = Prelude(&[
    ("drain", "async function drain(items) { for await (const item of items); }"),
    ("ignore", "function ignore(promise) { promise.then(null, function () {}); }"),
    ("show", "function show(value) { (typeof console == 'object' ? console.log : print)(value); }"),
    (
        "spent",
        "var runs = [];\n\
         function spent(place) { return (runs[place] = (runs[place] || 0) + 1) > 16; }",
    ),
]);

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "\\u", "'", "\"", "`", "${", "/", "/*"];

impl Encode for Script {
    fn encode(&self, out: &mut Output) {
        let body = out.nested(|out| {
            let state = Js::new(self.edition == Edition::Es2022, self.is_strict);
            Writer::new(out, state).join(&self.statements, "");
        });
        self.ending.write(out, |out| {
            if let Some(heading) = self.heading {
                writeln!(out, "{}", &**heading);
            }
            if self.is_strict {
                writeln!(out, "'use strict';");
            }
            PRELUDE.needed_by(&body).for_each(|definition| writeln!(out, "{definition}"));
            out.put(body);
            self.unfinished.iter().for_each(|it| it.apply(out, OPENERS));
        });
    }
}
