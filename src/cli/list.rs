//! `quickfuzz list`.

use console::style;
use quickfuzz_formats::Format;
use serde_json::{Value, json};

use super::catalogue::Catalogue;
use crate::{terminal, text};

pub(super) fn run(catalogue: &Catalogue, json: bool) -> Result<(), terminal::Error> {
    let formats = catalogue.formats().iter().copied();
    if json {
        let formats: Vec<_> = formats.map(to_json).collect();
        return terminal::print_json(&json!({ "formats": formats }));
    }
    let heading =
        ["FORMAT", "ALIASES", "FAMILY", "ABOUT"].map(|word| style(word).bold().to_string());
    let rows: Vec<_> = [heading].into_iter().chain(formats.map(to_row)).collect();
    let other =
        "For any other format, use files of your own: quickfuzz bytes 'PROGRAM @@' -i FOLDER";
    terminal::print(&format!("{}\n\n{other}", text::table(&rows)))
}

fn to_json(format: &Format) -> Value {
    json!({
        "name": format.name(),
        "aliases": format.aliases(),
        "extension": format.extension(),
        "family": format.family(),
        "about": format.about(),
        "sandbox": format.needs_sandbox(),
    })
}

fn to_row(format: &Format) -> [String; 4] {
    [
        format.name().to_owned(),
        format.aliases().join(", "),
        format.family().to_owned(),
        format.about().to_owned(),
    ]
}
