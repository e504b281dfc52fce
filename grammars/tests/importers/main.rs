//! The importers, on small descriptions. Independent readers judge their files in the command line's
//! `tests/described`.

mod errors;
mod flaws;
mod hostile;
mod names;
mod samples;
mod schemas;
mod tokens;

use std::fs;
use std::path::Path;

use quickfuzz_formats::{Model, Options, Profile};
use quickfuzz_grammars::{Description, Error, Imported};

/// One of each kind, in the folder that `read` knows.
const EXAMPLES: [&str; 5] =
    ["Calc.g4", "PageParser.g4", "route.abnf", "service.json", "shop/order.proto"];

fn read(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/described/descriptions");
    fs::read_to_string(folder.join(name)).ok()
}

fn import(name: &str, text: &str) -> Result<Imported, Error> {
    let files = [(name.to_owned(), text.to_owned())].into();
    Description { main: name.to_owned(), files, ..Description::default() }.import(&mut read)
}

#[track_caller]
fn model(name: &str, text: &str, profile: Profile, only: &[&str]) -> Model {
    let mut options = Options::default();
    (options.profile, options.size) = (profile, 10);
    options.only = only.iter().map(|&name| name.to_owned()).collect();
    import(name, text).unwrap_or_else(|error| panic!("{error}")).format.model(&options).unwrap()
}

fn texts(model: &Model, count: u64) -> Vec<String> {
    (0..count)
        .map(|seed| String::from_utf8_lossy(&model.generate(seed).unwrap()).into_owned())
        .collect()
}

/// The valid files of a description.
#[track_caller]
fn valid(name: &str, text: &str) -> Vec<String> {
    texts(&model(name, text, Profile::Valid, &[]), 200)
}
