//! Writes a [`Toml`].

use std::collections::HashSet;

use super::string::write_code_point;
use super::{
    Comment, Definition, Encoding, Gap, Header, Key, Kind, Level, Line, LineEnd, Margins, Name,
    Pair, Quotes, Section, Table, Toml, Value,
};
use crate::data::shared::repeat;
use crate::parts::{Charset, Order, with_line_ends};
use crate::{Encode, Output};

const OPENERS: &str = r#"" ' """ ''' \ \u \U # [ [[ { = . , : - + _ 0x e T"#;

impl Encode for Toml {
    fn encode(&self, out: &mut Output) {
        let line_end = match self.line_end {
            LineEnd::Feed => "\n",
            LineEnd::ReturnAndFeed => "\r\n",
            LineEnd::Return => "\r",
        };
        let (charset, marked) = match self.encoding {
            Encoding::Utf8 => (Charset::Utf8, false),
            Encoding::Marked => (Charset::Utf8, true),
            Encoding::Utf16 { big_endian } => (Charset::Utf16 { big_endian }, true),
        };
        let text = |out: &mut Output| {
            with_line_ends(out, line_end, |out| {
                self.interruption.write(out, OPENERS, |out| self.write_root(out));
            });
        };
        self.ending.write(out, |out| charset.write(out, marked, text));
    }
}

impl Toml {
    fn write_root(&self, out: &mut Output) {
        let mut body = Body::new(out, "", &self.sections, Names::default());
        body.write_lines(out, &self.lines);
        body.write_sections(out, Order::Proper);
        if !self.ends_last_line {
            out.pop_if(|last| *last == b'\n');
        }
    }
}

/// The keys of one table, without their quotes.
#[derive(Default)]
struct Names {
    in_order: Vec<String>,
    taken: HashSet<String>,
}

impl Names {
    /// Adds a key, with a number after it if it is taken, and returns it as it is to be written.
    fn spell(&mut self, out: &Output, key: &Key) -> String {
        let mut name = match &key.name {
            Name::Word(word) => word.to_string(),
            Name::Lookalike(word) => word.to_string(),
            Name::Text(text) => text.to_string(),
            Name::Endless(times) => "k".repeat(times.fitting(out, 8)),
            Name::Repeated(position) => {
                let earlier = self.in_order.iter().cycle().nth((*position).into());
                return key.spelled(out, earlier.map_or("", String::as_str));
            }
            Name::Malformed(text) => return text.to_string(),
        };
        while !self.taken.insert(name.clone()) {
            name += itoa::Buffer::new().format(self.in_order.len());
        }
        let spelled = key.spelled(out, &name);
        self.in_order.push(name);
        spelled
    }
}

impl Key {
    fn spelled(&self, out: &Output, name: &str) -> String {
        let is_bare = |char: char| char.is_ascii_alphanumeric() || matches!(char, '_' | '-');
        out.nested_text(|out| {
            out.put(self.space.0);
            match self.quotes {
                Quotes::None if !name.is_empty() && name.chars().all(is_bare) => out.put(name),
                Quotes::Literal if !name.contains('\'') => write!(out, "'{name}'"),
                Quotes::Basic(true) => {
                    out.put("\"");
                    name.chars().for_each(|char| write_code_point(out, char, true));
                    out.put("\"");
                }
                _ => write!(out, "\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")),
            }
            out.put(self.space.0);
        })
    }
}

/// What is inside a table. Its sections are named first, so that a pair can repeat their keys.
struct Body<'a> {
    /// The keys that lead to the table, each with its dot.
    path: &'a str,
    names: Names,
    /// Each with its key, and with the keys that dotted ones have defined inside it.
    sections: Vec<(&'a Section, String, Names)>,
}

impl<'a> Body<'a> {
    fn new(out: &Output, path: &'a str, sections: &'a [Section], mut names: Names) -> Self {
        let named = |it: &'a Section| (it, names.spell(out, &it.key), Names::default());
        let sections = sections.iter().map(named).collect();
        Self { path, names, sections }
    }

    fn write_lines(&mut self, out: &mut Output, lines: &[Line]) {
        for line in lines {
            match line {
                Line::Pair(pair, margins) => {
                    pair.write(out, "", &mut self.names, &|out| margins.encode(out));
                }
                Line::Blank(margins) => margins.encode(out),
                Line::ManyPairs(times) => {
                    let line = out.len();
                    (0..times.fitting(out, 20)).for_each(|key| writeln!(out, "K{line}-{key}=0"));
                }
                Line::LongPath(key, depth) => {
                    let key = self.names.spell(out, key);
                    out.put(key);
                    depth.nest(out, [b".a", b"=0\n", b""]);
                }
            }
        }
        for (section, key, names) in &mut self.sections {
            if let Kind::Dotted(pair, _) = &section.kind {
                pair.write(out, &format!("{key}."), names, &|out| section.margins.encode(out));
            }
        }
    }

    fn write_sections(self, out: &mut Output, order: Order) {
        let mut starts = Vec::new();
        for (section, key, names) in self.sections {
            starts.push(out.len());
            section.write(out, &format!("{}{key}", self.path), names);
        }
        order.rearrange(out, &starts);
    }
}

impl Section {
    fn write(&self, out: &mut Output, path: &str, names: Names) {
        let (start, inner) = (out.len(), format!("{path}."));
        match &self.kind {
            Kind::Table(header, table) => {
                self.write_table(out, *header, table, &inner, &format!("[{path}]"));
            }
            Kind::ArrayOfTables(tables) => {
                for table in tables {
                    self.write_table(out, Header::First, table, &inner, &format!("[[{path}]]"));
                }
            }
            Kind::Dotted(_, sections) => {
                Body::new(out, &inner, sections, names).write_sections(out, Order::Proper);
            }
            Kind::LongPath(depth, is_array) => {
                let (open, close) = if *is_array { ("[[", "]]\n") } else { ("[", "]\n") };
                write!(out, "{open}{path}");
                depth.nest(out, [b".a", close.as_bytes(), b""]);
            }
            Kind::LongArray(times) => {
                writeln!(out, "[[{path}]]");
                repeat(out, start, *times);
            }
            Kind::NestedArrays(times) => {
                let mut path = path.to_owned();
                for level in 0.. {
                    // The lines grow, so the room for more of them shrinks with each.
                    if level >= times.fitting(out, path.len()) {
                        break;
                    }
                    writeln!(out, "[[{path}]]");
                    path += ".a";
                }
            }
        }
    }

    fn write_table(
        &self,
        out: &mut Output,
        place: Header,
        table: &Table,
        path: &str,
        header: &str,
    ) {
        let write_header = |out: &mut Output| {
            self.slip.write(out, |out| write!(out, "{}{header}", self.margins.space));
            self.margins.encode(out);
        };
        let (start, mut body) =
            (out.len(), Body::new(out, path, &table.sections, Names::default()));
        if !matches!(place, Header::Implied) {
            write_header(out);
            body.write_lines(out, &table.lines);
        }
        let own_len = out.len() - start;
        body.write_sections(out, table.order);
        let has_dotted = || table.sections.iter().any(|it| matches!(it.kind, Kind::Dotted(..)));
        match place {
            // Dotted keys could not add to a table that an earlier header has implied.
            Header::Last if !has_dotted() => out[start..].rotate_left(own_len),
            Header::Twice => write_header(out),
            _ => {}
        }
    }
}

impl Pair {
    /// `path` is the keys before its own, each with its dot. `end` follows each value.
    fn write(&self, out: &mut Output, path: &str, names: &mut Names, end: &dyn Fn(&mut Output)) {
        let key = names.spell(out, &self.key);
        match &self.definition {
            Definition::Value(value) => {
                self.slip.write(out, |out| {
                    write!(out, "{path}{key}={}", self.key.space);
                    value.encode(out);
                });
                end(out);
            }
            Definition::Dotted(pairs) => self.slip.write(out, |out| {
                let (path, mut names) = (format!("{path}{key}."), Names::default());
                pairs.iter().for_each(|pair| pair.write(out, &path, &mut names, end));
            }),
        }
    }
}

impl Encode for Value {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Scalar(scalar) => scalar.encode(out),
            Self::Array(elements, has_last_comma, gap) => {
                out.put("[");
                for element in elements {
                    element.before.encode(out);
                    element.value.encode(out);
                    element.after.encode(out);
                    out.put(",");
                }
                out.pop_if(|last| *last == b',' && !has_last_comma);
                gap.encode(out);
                out.put("]");
            }
            Self::InlineTable(pairs, has_last_comma, gap) => {
                out.put("{");
                gap.iter().for_each(|gap| gap.encode(out));
                let mut names = Names::default();
                pairs.iter().for_each(|pair| pair.write(out, "", &mut names, &|out| out.put(",")));
                out.pop_if(|last| *last == b',' && !has_last_comma);
                out.put("}");
            }
            Self::Nested(depth, level) => {
                let [open, close] = level.brackets();
                depth.nest(out, [open, b"0", close]);
            }
            Self::LongArray(times, scalar) => {
                out.put("[");
                let start = out.len();
                scalar.encode(out);
                out.put(",");
                repeat(out, start, *times);
                out.put("]");
            }
            Self::Unclosed(depth, level) => depth.nest(out, [level.brackets()[0], b"", b""]),
        }
    }
}

impl Level {
    /// What comes before and after the next level.
    fn brackets(self) -> [&'static [u8]; 2] {
        match self {
            Self::Array => [b"[", b"]"],
            Self::InlineTable => [b"{a=", b"}"],
            Self::Both => [b"[{a=", b"}]"],
            Self::DottedKey => [b"{a.a.a.a.a.a.a.a=", b"}"],
        }
    }
}

impl Encode for Gap {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Space(space) => out.put(space.0),
            Self::Break(margins) => margins.encode(out),
        }
    }
}

/// The end of a line.
impl Encode for Margins {
    fn encode(&self, out: &mut Output) {
        out.put(self.space.0);
        if let Some(Comment(text, control)) = &self.comment {
            write!(out, "#{}{text}", control.map_or("", |it| it.0));
        }
        out.put("\n");
    }
}
