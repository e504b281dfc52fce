//! Gives `protox` a `.proto` file and those that it imports.

use std::collections::HashMap;

use miette::Diagnostic;
use prost_reflect::FileDescriptor;
use protox::Compiler;
use protox::file::{File, FileResolver, GoogleFileResolver};

use crate::Error;
use crate::files::{Files, beside};

/// How many folders above the main file's the root of the imports may be.
const HIGHEST_ROOT: usize = 8;

/// The parser recurses on brackets, and the compiler on imports.
const DEEPEST: usize = 64;

/// By the names that they are imported under: their paths, and themselves.
#[derive(Clone, Default)]
struct Sources(HashMap<String, (String, File)>);

pub(super) fn compile(main: &str, files: &mut Files<'_>) -> Result<FileDescriptor, Error> {
    let mut sources = Sources::default();
    sources.load(main, main, &files.get(main)?, 0, files)?;
    let mut compiler = Compiler::with_file_resolver(sources.clone());
    compiler.include_source_info(true).open_file(main).map_err(|error| {
        let (path, file) = sources.0.get(error.file().unwrap_or(main)).unwrap_or(&sources.0[main]);
        located(&error, path, file.source().unwrap_or_default())
    })?;
    let file = compiler.descriptor_pool().get_file_by_name(main);
    file.ok_or_else(|| Error::in_file(main, "this is no name for a .proto file; rename it"))
}

impl Sources {
    fn load(
        &mut self,
        name: &str,
        path: &str,
        text: &str,
        depth: usize,
        files: &mut Files<'_>,
    ) -> Result<(), Error> {
        if let Some(at) = too_deep(text).or((depth > DEEPEST).then_some(0)) {
            return Err(Error::at(
                path,
                text,
                at,
                "brackets and imports may nest 64 deep; make this flatter",
            ));
        }
        let file = File::from_source(name, text).map_err(|error| located(&error, path, text))?;
        let imports = file.file_descriptor_proto().dependency.clone();
        self.0.insert(name.to_owned(), (path.to_owned(), file));
        for import in imports {
            if self.0.contains_key(&import) || GoogleFileResolver::new().open_file(&import).is_ok()
            {
                continue;
            }
            let missing =
                format!("there is no {import:?}; put it beside this file, or below a folder above");
            let missing = || Error::at(path, text, text.find(&import).unwrap_or(0), missing);
            let (found, text) = find(path, &import, files)?.ok_or_else(missing)?;
            self.load(&import, &found, &text, depth + 1, files)?;
        }
        Ok(())
    }
}

impl FileResolver for Sources {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        self.0
            .get(name)
            .map_or_else(|| GoogleFileResolver::new().open_file(name), |(_, file)| Ok(file.clone()))
    }
}

/// An import's path starts at a root that only the build knows, so each folder above is tried.
fn find(
    from: &str,
    import: &str,
    files: &mut Files<'_>,
) -> Result<Option<(String, String)>, Error> {
    for up in 0..=HIGHEST_ROOT {
        let path = beside(from, &("../".repeat(up) + import));
        if let Some(text) = files.find(&path)? {
            return Ok(Some((path, text)));
        }
    }
    Ok(None)
}

/// Where the brackets outside of line comments pass the limit.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut is_comment) = (0_usize, false);
    (0..text.len()).find(|&at| {
        match text.as_bytes()[at..] {
            [b'\n', ..] => is_comment = false,
            [b'/', b'/', ..] => is_comment = true,
            [b'{' | b'<' | b'[', ..] if !is_comment => depth += 1,
            [b'}' | b'>' | b']', ..] if !is_comment => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > DEEPEST
    })
}

fn located(error: &protox::Error, path: &str, text: &str) -> Error {
    let at = error.labels().and_then(|labels| labels.map(|label| label.offset()).max());
    let fix = error
        .help()
        .map_or("mend it as `protoc` would need it, in proto2 or proto3".to_owned(), |it| {
            it.to_string()
        });
    Error::at(path, text, at.unwrap_or(text.len()), format!("{error}; {fix}"))
}
