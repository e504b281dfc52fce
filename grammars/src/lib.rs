//! Turns a grammar or a schema into a format of quickfuzz. No part of the stable interface.
//!
//! Each importer gives run-time [rules](quickfuzz_generate::rules), and a way to write their
//! values. `docs/grammars.md` says what is read of each notation.

mod abnf;
mod antlr;
mod dice;
mod error;
mod files;
mod naming;
mod pattern;
mod protobuf;
mod scanner;
mod schema;
mod sizing;
mod syntax;
mod target;
mod text;

use std::collections::BTreeMap;
use std::path::Path;

use quickfuzz_formats::{Format, Language};

pub use self::error::Error;
use self::files::Files;
pub use self::files::Read;

/// All that a format is made from. It makes the same format again, without the disk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The name of the file that the user has given.
    pub main: String,
    /// The rule, definition or message of a whole file, if not the usual one.
    pub start: Option<String>,
    /// Words for the tokens and strings that can hold them.
    pub vocabulary: Vec<String>,
    /// The text of `main` and of those that it refers to, by their paths from its folder.
    pub files: BTreeMap<String, String>,
}

/// A format that has been made from a description.
pub struct Imported {
    /// It is called as the main file is.
    pub format: &'static Format,
    /// With every file that was needed.
    pub description: Description,
    /// What was passed over.
    pub warnings: Vec<Error>,
}

/// What an importer gives.
struct Import {
    language: Box<dyn Language>,
    /// That of the files.
    extension: String,
    /// The constructions in a file for each unit of size.
    density: u32,
    warnings: Vec<Error>,
}

/// What an importer is asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    main: &'a str,
    start: Option<&'a str>,
    vocabulary: &'a [String],
}

type Importer = fn(Request<'_>, &mut Files<'_>) -> Result<Import, Error>;

/// By their files' extensions.
const NOTATIONS: [(&str, &str, Importer); 4] = [
    ("g4", "An ANTLR grammar", antlr::import),
    ("abnf", "An ABNF grammar", abnf::import),
    ("json", "A JSON Schema", schema::import),
    ("proto", "A Protocol Buffers message", protobuf::import),
];

/// Whether a file of this name would hold a grammar or a schema.
pub fn is_description(path: &Path) -> bool {
    notation(path).is_some()
}

fn notation(path: &Path) -> Option<(&'static str, Importer)> {
    let extension = path.extension()?;
    let (_, about, importer) = NOTATIONS.iter().find(|it| extension.eq_ignore_ascii_case(it.0))?;
    Some((about, *importer))
}

impl Description {
    /// Makes the format, which is never dropped. `read` gives the files that this lacks.
    pub fn import(mut self, read: &mut Read<'_>) -> Result<Imported, Error> {
        let Some((about, importer)) = notation(self.main.as_ref()) else {
            let advice = "its name must end in .g4, .abnf, .json or .proto";
            return Err(Error::in_file(&self.main, advice));
        };
        let (main, vocabulary) = (&*self.main, &*self.vocabulary);
        let request = Request { main, start: self.start.as_deref(), vocabulary };
        let Import { language, extension, density, warnings } =
            importer(request, &mut Files::new(&mut self.files, read))?;
        let depth = sizing::depth(language.rules());
        let format = Format::of_language(self.main.clone().leak(), about, language)
            .with_extension(extension.leak())
            .with_family("described")
            .with_density(density)
            .with_depth(depth)
            .with_sandbox();
        Ok(Imported { format: Box::leak(format.into()), description: self, warnings })
    }
}
