//! Shows how quickfuzz reads a file into a tree, and writes every part of it anew.
//!
//! ```text
//! tree FILE           prints the parts, each with its size
//! tree FILE OUTPUT    writes the file anew
//! ```
//!
//! The second form is the target for fuzzing the readers themselves.

use std::error::Error;
use std::{env, fs};

use quickfuzz_formats::tree::Part;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [file] => print(&Part::file(&fs::read(file)?), 0),
        [file, output] => fs::write(output, rewritten(&Part::file(&fs::read(file)?)).bytes())?,
        _ => return Err("usage: tree FILE [OUTPUT]".into()),
    }
    Ok(())
}

fn print(part: &Part, depth: usize) {
    let node = part.open();
    let start = &part.bytes()[..if node.is_some() { 0 } else { part.bytes().len().min(24) }];
    println!("{:depth$}{} {} {}", "", part.kind(), part.size(), start.escape_ascii());
    node.iter().flat_map(|node| node.parts()).for_each(|part| print(part, depth + 2));
}

fn rewritten(part: &Part) -> Part {
    let Some(mut node) = part.open() else { return part.clone() };
    node.parts_mut().iter_mut().for_each(|part| *part = rewritten(part));
    node.close()
}
