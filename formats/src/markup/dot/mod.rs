//! The DOT language of Graphviz.

mod attribute;
mod encode;
mod label;

use quickfuzz_generate::Generate;

use self::attribute::{Attribute, EdgeProperty, GraphProperty, NodeProperty};
use super::syntax::{Nesting, Prose, Run, Slip};
use crate::Format;
use crate::parts::{Cutoff, Times, Word, words};

pub(super) const FORMAT: Format = Format::new::<File>("dot", "Graphviz graph")
    .with_family("markup")
    .with_aliases(&["gv", "graphviz"])
    .with_density(12)
    .with_depth(16);

#[derive(Generate)]
struct File {
    first: Graph,
    #[generate(chance = 0.05)]
    second: Option<Graph>,
    encoding: Encoding,
    slip: Slip,
    #[generate(lie, weight = 0.7)]
    cutoff: Option<Cutoff>,
}

#[derive(Generate)]
enum Encoding {
    #[generate(weight = 2)]
    Utf8,
    #[generate(weight = 0.1)]
    Latin1,
    #[generate(exotic, weight = 0.5)]
    Marked,
}

#[derive(Generate)]
struct Graph {
    #[generate(chance = 0.2)]
    strict: bool,
    #[generate(chance = 0.6)]
    directed: bool,
    /// Keywords ignore case.
    #[generate(chance = 0.1)]
    capitals: bool,
    #[generate(chance = 0.5)]
    name: Option<Id>,
    slip: Slip,
    /// Anonymous subgraphs around the statements.
    nesting: Nesting,
    #[generate(len = 1.., weight = 8)]
    statements: Vec<Statement>,
}

#[derive(Generate)]
struct Statement {
    kind: StatementKind,
    end: Terminator,
    run: Run,
    slip: Slip,
}

#[derive(Generate)]
enum StatementKind {
    #[generate(weight = 8)]
    Node(Nodes, Attributes<NodeProperty>),
    #[generate(weight = 24)]
    Edge(Endpoint, #[generate(len = 1..=3)] Vec<Link>, Attributes<EdgeProperty>),
    NodeDefaults(Attributes<NodeProperty>),
    EdgeDefaults(Attributes<EdgeProperty>),
    GraphDefaults(Attributes<GraphProperty>),
    #[generate(weight = 2)]
    Assignment(Attribute<GraphProperty>),
    #[generate(weight = 4)]
    Subgraph(Subgraph),
    Comment(CommentKind, Prose),
    /// One statement that links so many nodes, the last to the first.
    #[generate(extreme)]
    Ring(Times),
    /// An edge from each of so many nodes to each.
    #[generate(extreme, weight = 0.5)]
    Complete(#[generate(range = 20..=200)] usize),
    #[generate(lie, weight = 2)]
    Malformed(MalformedStatement),
}

#[derive(Generate)]
struct Link {
    /// The operator of the other kind of graph.
    #[generate(lie)]
    wrong_operator: bool,
    head: Endpoint,
}

#[derive(Generate)]
enum Endpoint {
    #[generate(weight = 8)]
    Nodes(Nodes),
    /// Each node of an anonymous subgraph.
    Group(#[generate(mean = 2)] Vec<Node>),
    #[generate(weight = 0.5)]
    Subgraph(SubgraphName, #[generate(len = 0..=1)] Vec<Statement>),
}

#[derive(Generate)]
struct Nodes(Node, #[generate(mean = 0.1)] Vec<Node>);

#[derive(Generate)]
struct Node {
    name: Id,
    #[generate(chance = 0.2)]
    port: Option<Port>,
}

#[derive(Generate)]
struct Subgraph {
    name: SubgraphName,
    #[generate(weight = 3)]
    statements: Vec<Statement>,
}

#[derive(Generate)]
struct Attributes<P> {
    #[generate(mean = 1.5)]
    list: Vec<Attribute<P>>,
    separator: Separator,
}

#[derive(Generate)]
enum Id {
    /// One of a few, so that edges meet.
    #[generate(weight = 6)]
    Common(CommonId),
    #[generate(weight = 0.5)]
    Word(Word),
    #[generate(weight = 0.5)]
    Numeral(Numeral),
    /// Quoted strings, which `+` joins.
    Quoted(#[generate(len = 1..=2)] Vec<Prose>, Run),
    #[generate(weight = 0.2)]
    Html(Word),
    #[generate(extreme, weight = 0.5)]
    Endless(Times),
    #[generate(lie)]
    Malformed(MalformedId),
}

words! {
    Terminator = ";|; |;\n|\n| |;\r\n\t" by '|';
    Separator = ",|, | |;|][" by '|';
    CommentKind = "/* // #";
    CommonId = "a b c d e f a b c \"a\" _g1 é \"node\" \"%1\"";
    Numeral = "0 1 -1 1. .5 -.5 3.14 007 99999999999999999999";
    /// Records and tables name their fields `p0`, `p1` and so on.
    Port = ":n :ne :e :se :s :sw :w :nw :c :_ :p0 :p1 :p2 :p0:n :p1:se :\"p0\":w";
    SubgraphName = "|subgraph |subgraph s |subgraph t |subgraph cluster_a |subgraph cluster_b |\
        SUBGRAPH \"cluster c\" " by '|';
    MalformedId = "1a 1.2.3 1e5 - . a-b a.b node Graph \"a\"+ \"a\"+b <a <<a> a:b:c:d $a";
    MalformedStatement = "a[b]|a[b=]|node a=[b=c]|node a|subgraph s|subgraph|->|a->|a->->b|[a=b]|}|{|/*|\"|<|\
        digraph{}|a=|\n# 99999999999 \"|\n#line 0\n|node[key=a]|edge[key=a]" by '|';
}
