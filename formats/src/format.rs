//! A format: a model's type, and what the command line says about it.

use std::fmt;

use quickfuzz_generate::{Builder, Generate, Generator};

use crate::language::Lasting;
use crate::{Error, Language, Model, Options, Output};

/// A value that can be written as a file.
pub trait Encode {
    /// Appends the file's bytes. The same value must always give the same bytes.
    fn encode(&self, out: &mut Output);
}

/// A file format that quickfuzz can generate.
///
/// ```
/// use quickfuzz_formats::{Encode, Format, Options, Output};
/// use quickfuzz_generate::Generate;
///
/// #[derive(Generate)]
/// struct Table(Vec<(i32, i32)>);
///
/// impl Encode for Table {
///     fn encode(&self, out: &mut Output) {
///         writeln!(out, "x,y");
///         for (x, y) in &self.0 {
///             writeln!(out, "{x},{y}");
///         }
///     }
/// }
///
/// const CSV: Format = Format::new::<Table>("csv", "Two columns of numbers");
///
/// assert!(CSV.model(&Options::default())?.generate(1)?.starts_with(b"x,y\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Format {
    name: &'static str,
    about: &'static str,
    extension: &'static str,
    aliases: &'static [&'static str],
    family: &'static str,
    needs_sandbox: bool,
    pub(crate) density: u32,
    pub(crate) depth: u32,
    pub(crate) values: Values,
}

/// Where a format's values come from.
#[derive(Clone, Copy)]
pub(crate) enum Values {
    Type(fn() -> Builder<Box<dyn Encode>>),
    Language(Lasting),
}

impl Format {
    /// The format whose files are the values of `T`. `name` is in lower case, and is also the
    /// files' extension unless another is given.
    pub const fn new<T: Generate + Encode>(name: &'static str, about: &'static str) -> Self {
        let builder = || Generator::<T>::builder().map(|value| Box::new(value) as Box<dyn Encode>);
        Self::of_values(name, about, Values::Type(builder))
    }

    /// The format whose files are those of a language, which is never dropped.
    #[doc(hidden)]
    pub fn of_language(
        name: &'static str,
        about: &'static str,
        language: Box<dyn Language>,
    ) -> Self {
        Self::of_values(name, about, Values::Language(Lasting::new(language)))
    }

    const fn of_values(name: &'static str, about: &'static str, values: Values) -> Self {
        Self {
            name,
            about,
            extension: name,
            aliases: &[],
            family: "custom",
            needs_sandbox: false,
            density: 8,
            depth: 12,
            values,
        }
    }

    /// Sets the files' extension, without the dot.
    pub const fn with_extension(self, extension: &'static str) -> Self {
        Self { extension, ..self }
    }

    /// Sets other names that the command line accepts, in lower case.
    pub const fn with_aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Sets the group that the format is listed in.
    pub const fn with_family(self, family: &'static str) -> Self {
        Self { family, ..self }
    }

    /// Marks files that readers run or unpack, so that the target is sandboxed by default.
    pub const fn with_sandbox(self) -> Self {
        Self { needs_sandbox: true, ..self }
    }

    /// Sets the number of constructions in a file for each unit of size. The default is 8.
    pub const fn with_density(self, density: u32) -> Self {
        Self { density, ..self }
    }

    /// Sets how many levels of recursive types a value may have. The default is 12.
    pub const fn with_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Its name on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line that says what it is.
    pub fn about(&self) -> &'static str {
        self.about
    }

    /// The files' extension, without the dot.
    pub fn extension(&self) -> &'static str {
        self.extension
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// The group that it is listed in.
    pub fn family(&self) -> &'static str {
        self.family
    }

    /// Whether readers run or unpack its files.
    pub fn needs_sandbox(&self) -> bool {
        self.needs_sandbox
    }

    /// Checks `options` against the model, and prepares it to generate files.
    pub fn model(&self, options: &Options) -> Result<Model, Error> {
        Model::new(self, options)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Format").field(&self.name).finish()
    }
}
