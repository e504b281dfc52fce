//! Writes a [`File`].

use std::fmt::Display;

use super::attribute::quoted;
use super::{
    Attributes, Encoding, Endpoint, File, Graph, Id, Node, Nodes, Statement, StatementKind,
    SubgraphName,
};
use crate::markup::syntax::{Joined, Maybe};
use crate::parts::{Charset, Part};
use crate::{Encode, Output};

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "\"", "/*", "//", "<", "&", "-"];

impl Encode for File {
    fn encode(&self, out: &mut Output) {
        let is_latin1 = matches!(self.encoding, Encoding::Latin1);
        let charset = if is_latin1 { Charset::Latin1 } else { Charset::Utf8 };
        charset.write(out, matches!(self.encoding, Encoding::Marked), |out| {
            self.slip.write(out, |out| {
                self.first.write(out, is_latin1);
                self.second.iter().for_each(|graph| graph.write(out, is_latin1));
            });
            self.cutoff.inspect(|it| it.apply(out, OPENERS));
        });
    }
}

impl Graph {
    fn write(&self, out: &mut Output, is_latin1: bool) {
        let (kind, operator) =
            if self.directed { ("digraph ", " -> ") } else { ("graph ", " -- ") };
        let keywords = format!("{}{kind}", if self.strict { "strict " } else { "" });
        self.slip.write(out, |out| {
            out.put(if self.capitals { keywords.to_ascii_uppercase() } else { keywords });
            self.name.iter().for_each(|name| name.write(out));
            out.put(" {\n");
        });
        if is_latin1 {
            out.put("charset=latin1\n");
        }
        self.nesting.write(out, ["{", "}"], |out| write_all(&self.statements, out, operator));
        out.put("}\n");
    }
}

fn write_all(statements: &[Statement], out: &mut Output, operator: &str) {
    for Statement { kind, end, run, slip } in statements {
        run.write(out, |out| {
            slip.write(out, |out| kind.write(out, operator));
            // A comment is no statement, so it takes no semicolon.
            out.put(if matches!(kind, StatementKind::Comment(..)) { "\n" } else { end.0 });
        });
    }
}

fn write_subgraph(name: SubgraphName, statements: &[Statement], out: &mut Output, operator: &str) {
    write!(out, "{name}{{");
    write_all(statements, out, operator);
    out.put("}");
}

impl StatementKind {
    fn write(&self, out: &mut Output, operator: &str) {
        match self {
            Self::Node(nodes, attributes) => {
                nodes.write(out);
                attributes.write(out, "");
            }
            Self::Edge(tail, links, attributes) => {
                tail.write(out, operator);
                for link in links {
                    let other = if operator == " -> " { "--" } else { "->" };
                    out.put(if link.wrong_operator { other } else { operator });
                    link.head.write(out, operator);
                }
                attributes.write(out, "");
            }
            Self::NodeDefaults(attributes) => attributes.write(out, "node"),
            Self::EdgeDefaults(attributes) => attributes.write(out, "edge"),
            Self::GraphDefaults(attributes) => attributes.write(out, "graph"),
            Self::Assignment(attribute) => write!(out, "{attribute}"),
            Self::Subgraph(it) => write_subgraph(it.name, &it.statements, out, operator),
            Self::Comment(kind, text) => match (kind.0, text.to_string()) {
                ("/*", text) => write!(out, "/*{}*/", text.replace('/', "")),
                (start, text) => write!(out, "\n{start} {}", text.replace('\n', " ")),
            },
            Self::Ring(times) => {
                (0..times.fitting(out, 9)).for_each(|node| write!(out, "{node}{operator}"));
                out.put("0");
            }
            Self::Complete(count) => {
                let nodes: Vec<_> = (0..*count).collect();
                write!(out, "{{{0}}}{operator}{{{0}}}", Joined(&nodes, " "));
            }
            Self::Malformed(statement) => out.put(statement.0),
        }
    }
}

impl<P: Display> Attributes<P> {
    /// After a keyword, even an empty list is written.
    fn write(&self, out: &mut Output, keyword: &str) {
        if !(keyword.is_empty() && self.list.is_empty()) {
            write!(out, "{keyword} [{}]", Joined(&self.list, self.separator.0));
        }
    }
}

impl Endpoint {
    fn write(&self, out: &mut Output, operator: &str) {
        match self {
            Self::Nodes(nodes) => nodes.write(out),
            Self::Group(nodes) => {
                out.put("{");
                nodes.iter().for_each(|node| node.write(out, " "));
                out.put("}");
            }
            Self::Subgraph(name, statements) => write_subgraph(*name, statements, out, operator),
        }
    }
}

impl Nodes {
    fn write(&self, out: &mut Output) {
        self.0.write(out, "");
        self.1.iter().for_each(|node| node.write(out, ", "));
    }
}

impl Node {
    fn write(&self, out: &mut Output, before: &str) {
        out.put(before);
        self.name.write(out);
        write!(out, "{}", Maybe("", &self.port));
    }
}

impl Id {
    fn write(&self, out: &mut Output) {
        match self {
            Self::Common(id) => out.put(id.0),
            // The digit keeps it from being a keyword.
            Self::Word(word) => write!(out, "{word}0"),
            Self::Numeral(numeral) => out.put(numeral.0),
            Self::Quoted(pieces, run) => {
                let pieces: Vec<_> = pieces.iter().map(quoted).collect();
                run.write(out, |out| write!(out, "{}+", pieces.join(" + ")));
                out.pop();
            }
            Self::Html(word) => write!(out, "<<b>{word}</b>>"),
            Self::Endless(times) => Part::Many(*times).write(out, |out| out.put("n")),
            Self::Malformed(id) => out.put(id.0),
        }
    }
}
