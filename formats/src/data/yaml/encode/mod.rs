//! Writes a [`Yaml`]: the stream, its documents and their directives.

mod block;
mod flow;
mod properties;
mod scalar;

use std::fmt;

use self::block::Place;
use self::properties::Anchors;
use super::node::Block;
use super::{
    Comment, Directive, DirectiveKind, Document, Encoding, Handle, Identifier, Root, Start,
    Version, Yaml,
};
use crate::data::shared::repeat;
use crate::parts::{Charset, with_line_ends};
use crate::{Encode, Output};

const OPENERS: &str = r#"" ' \ \x \u \U & * ! !! !< % %YAML %TAG # | > [ { , : ? - --- ... <<"#;

struct Encoder<'a> {
    out: &'a mut Output,
    anchors: Anchors,
    /// The handles that the document's directives have declared.
    handles: Vec<String>,
    has_version: bool,
}

/// What the surroundings of a flow node or a scalar ask of it (§4.2).
#[derive(Clone, Copy)]
struct Context {
    /// The spaces that each further line needs.
    indent: usize,
    is_in_flow: bool,
    is_one_line: bool,
}

impl Encode for Yaml {
    fn encode(&self, out: &mut Output) {
        let (charset, marked) = match self.encoding {
            Encoding::Utf8 { marked } => (Charset::Utf8, marked),
            Encoding::Utf16 { big_endian } => (Charset::Utf16 { big_endian }, true),
            Encoding::UnmarkedUtf16 { big_endian } => (Charset::Utf16 { big_endian }, false),
            Encoding::Utf32 { big_endian, marked } => (Charset::Utf32 { big_endian }, marked),
        };
        let text = |out: &mut Output| {
            with_line_ends(out, self.line_end.0, |out| {
                self.interruption.write(out, OPENERS, |out| self.write_documents(out));
            });
        };
        self.ending.write(out, |out| charset.write(out, marked, text));
    }
}

impl Yaml {
    fn write_documents(&self, out: &mut Output) {
        let anchors = Anchors::default();
        let mut encoder = Encoder { out, anchors, handles: Vec::new(), has_version: false };
        let mut previous = None;
        for document in [&self.first].into_iter().chain(&self.others) {
            encoder.document(document, previous);
            previous = Some(document);
        }
        if !self.ends_last_line {
            out.pop_if(|last| *last == b'\n');
        }
    }
}

impl Encoder<'_> {
    fn document(&mut self, document: &Document, previous: Option<&Document>) {
        self.anchors.begin_document();
        (self.handles, self.has_version) = (Vec::new(), false);
        let has_directives = !document.directives.is_empty();
        let needs_end =
            has_directives || matches!(document.start, Start::AlwaysBare | Start::Marked);
        if needs_end && previous.is_some_and(|it| !it.has_end_marker) {
            self.out.put("...\n");
        }
        self.out.put(if let Start::Marked = document.start { "\u{feff}" } else { "" });
        if document.comment.is_some() {
            self.end_line(document.comment.as_ref());
        }
        document.directives.iter().for_each(|directive| self.directive(directive));
        let is_empty = matches!(document.root, Root::Other(Block::Empty(_)));
        match document.start {
            Start::AlwaysBare => {}
            Start::Bare if previous.is_none() && !has_directives && !is_empty => {}
            _ => self.out.put("---"),
        }
        match &document.root {
            Root::Mapping(collection, pairs) => self.block_mapping(collection, pairs, Place::Root),
            Root::Sequence(collection, entries) => {
                self.block_sequence(collection, entries, Place::Root);
            }
            Root::Other(block) => self.block(block, Place::Root),
        }
        if let Some(times) = document.followers {
            let start = self.out.len();
            self.out.put("---\n");
            repeat(self.out, start, times);
        }
        self.out.put(if document.has_end_marker { "...\n" } else { "" });
    }

    fn directive(&mut self, directive: &Directive) {
        let (start, space) = (self.out.len(), directive.space);
        match &directive.kind {
            DirectiveKind::Version(_) if self.has_version => return,
            DirectiveKind::Version(version) => {
                self.has_version = true;
                write!(self.out, "%YAML{space}{version}");
            }
            DirectiveKind::Tag(handle, prefix, pieces) => {
                let handle = handle.to_string();
                if self.handles.contains(&handle) {
                    return;
                }
                write!(self.out, "%TAG{space}{handle}{space}{prefix}");
                pieces.iter().for_each(|piece| piece.encode(self.out));
                self.handles.push(handle);
            }
            DirectiveKind::Reserved(name, parameters) => {
                write!(self.out, "%{name}{space}{parameters}");
            }
            DirectiveKind::ManyTags(times) => {
                for number in 0..times.fitting(self.out, 20) {
                    writeln!(self.out, "%TAG !{number}! !x-");
                }
            }
        }
        directive.slip.apply(self.out, start);
        self.end_line(directive.comment.as_ref());
        if directive.is_repeated {
            self.out.extend_from_within(start..);
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.out.is_empty() || self.out.ends_with(b"\n") || self.out[..] == *"\u{feff}".as_bytes()
    }

    /// Sets what comes next apart from what is on the line.
    fn separate(&mut self) {
        if !self.is_at_line_start() && !self.out.ends_with(b" ") {
            self.out.put(" ");
        }
    }

    fn end_line(&mut self, comment: Option<&Comment>) {
        if let Some(Comment(text)) = comment {
            self.separate();
            write!(self.out, "#{text}");
        }
        if !self.is_at_line_start() {
            self.out.put("\n");
        }
    }

    fn indent(&mut self, spaces: usize) {
        self.out.extend(std::iter::repeat_n(b' ', spaces));
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(minor) => write!(f, "1.{minor}"),
            Self::OtherMinor(minor) => write!(f, "1.{}", minor.value(40)),
            Self::OtherMajor(major) => write!(f, "{}.0", major.value(40)),
        }
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primary => f.write_str("!"),
            Self::Secondary => f.write_str("!!"),
            Self::Named(name) => write!(f, "!{name}!"),
        }
    }
}

impl fmt::Display for Identifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, self.1)
    }
}
