//! Messages of Protocol Buffers 2 and 3, in the wire format.

mod compile;
mod field;
mod flaws;
mod lexemes;
mod lower;
mod read;
mod wire;

use std::collections::HashMap;
use std::sync::Arc;

use prost_reflect::{FileDescriptor, MessageDescriptor};
use quickfuzz_formats::{Language, Output};
use quickfuzz_generate::rules::{Derivation, RuleId, Rules};

use self::field::Slot;
use self::lower::ROOT;
use self::wire::{Payload, Record};
use crate::files::Files;
use crate::{Error, Import, Request, sizing};

struct Protocol {
    rules: Arc<Rules>,
    /// For the rule of each message, its fields.
    messages: HashMap<RuleId, Vec<Slot>>,
}

pub(crate) fn import(request: Request<'_>, files: &mut Files<'_>) -> Result<Import, Error> {
    let file = compile::compile(request.main, files)?;
    let language = Box::new(lower::protocol(&start(request, &file)?, request)?);
    let density = sizing::density(&language.rules, |value| {
        tokens(&language.records(ROOT, &mut value.reader()))
    });
    Ok(Import { language, extension: "binpb".to_owned(), density, warnings: Vec::new() })
}

/// Unless it is named, the file's first message that no other holds, or else its first.
fn start(request: Request<'_>, file: &FileDescriptor) -> Result<MessageDescriptor, Error> {
    let mut all: Vec<_> =
        file.parent_pool().all_messages().filter(|it| !it.is_map_entry()).collect();
    all.sort_by_key(|message| (message.parent_file() != *file, message.parent_message().is_some()));
    let Some(name) = request.start else {
        let holders = || file.parent_pool().all_messages();
        let is_held = |message: &MessageDescriptor| {
            let holds = |holder: MessageDescriptor| {
                holder.fields().any(|it| it.kind().as_message() == Some(message))
            };
            holders().filter(|holder| holder != message).any(holds)
        };
        let none = "the file has no message; add one, or name one that it imports with --start";
        let first = file.messages().find(|it| !is_held(it)).or(file.messages().next());
        return first.ok_or_else(|| Error::in_file(request.main, none));
    };
    let suffix = format!(".{}", name.trim_start_matches('.'));
    let found = all.iter().find(|message| format!(".{}", message.full_name()).ends_with(&suffix));
    found
        .cloned()
        .ok_or_else(|| Error::no_start(request, "message", all.iter().map(|it| it.name())))
}

/// As many as the same data would have in JSON.
fn tokens(records: &[Record]) -> usize {
    let inside = |record: &Record| {
        if let Payload::Message(_, inner) = &record.payload { tokens(inner) } else { 0 }
    };
    records.iter().map(|record| 4 + inside(record)).sum()
}

impl Language for Protocol {
    fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    fn write(&self, derivation: &Derivation, out: &mut Output) {
        let reader = &mut derivation.reader();
        flaws::write(self.records(ROOT, reader), reader, out);
    }

    fn parse(&self, file: &[u8]) -> Option<Derivation> {
        let mut derivation = Derivation::default();
        self.read(ROOT, file, 0, &mut derivation)?;
        Some(derivation)
    }
}
