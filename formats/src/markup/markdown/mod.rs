//! Markdown: CommonMark 0.31, whose section numbers these are, and the extensions of GFM.
//!
//! Any text is Markdown. So a lie here is a construct that is broken, and has to be read as text.

mod encode;
mod html;
mod inline;
mod link;

use quickfuzz_generate::Generate;

use self::html::HtmlBlock;
use self::inline::{Inline, Text};
use self::link::{Label, Target};
use super::syntax::{Nesting, Run, Slip};
use crate::Format;
use crate::parts::{Claim, Ending, Interruption, Times, Word, words};

pub(super) const FORMAT: Format = Format::new::<Markdown>("markdown", "CommonMark and GFM")
    .with_extension("md")
    .with_aliases(&["md", "commonmark", "gfm"])
    .with_family("markup")
    .with_density(20);

#[derive(Generate)]
struct Markdown {
    #[generate(chance = 0.05)]
    has_byte_order_mark: bool,
    line_end: LineEnd,
    /// Metadata in YAML, which the generators of web sites take off.
    #[generate(chance = 0.05)]
    front_matter: Option<(Word, Word)>,
    #[generate(len = 1.., weight = 8)]
    blocks: Vec<Placed>,
    #[generate(chance = 0.8)]
    ends_last_line: bool,
    interruption: Interruption,
    ending: Ending,
}

/// A block, with what sets it apart from the one before it.
#[derive(Generate)]
struct Placed {
    gap: Gap,
    #[generate(chance = 0.2)]
    indent: Option<Indent>,
    block: Block,
    slip: Slip,
    run: Run,
}

#[derive(Clone, Copy, Generate)]
enum Gap {
    #[generate(weight = 4)]
    BlankLine,
    /// Not every block can interrupt every other, so it may become part of the one before it.
    #[generate(weight = 2)]
    None,
    #[generate(weight = 0.5)]
    BlankLines(#[generate(range = 1..=3)] usize, Blank),
}

#[derive(Clone, Copy, Generate)]
enum Indent {
    #[generate(weight = 0.5)]
    Spaces(#[generate(range = 1..=3)] usize),
    /// Enough to make it code.
    #[generate(lie)]
    Deep(CodeIndent),
}

#[derive(Generate)]
enum Block {
    /// §4.1.
    #[generate(weight = 0.5)]
    ThematicBreak(BreakMark, #[generate(range = 3..=6)] usize, Claim, Blank),
    /// §4.2.
    AtxHeading {
        #[generate(range = 1..=6)]
        level: usize,
        marks: Claim,
        space: Padding,
        content: Vec<Inline>,
        #[generate(chance = 0.3)]
        closing: Option<Closing>,
    },
    /// §4.3.
    SetextHeading(
        #[generate(len = 1..)] Vec<Inline>,
        UnderlineMark,
        #[generate(range = 1..=8)] usize,
        Blank,
    ),
    /// §4.4.
    IndentedCode(#[generate(len = 1..=3)] Vec<(CodeIndent, CodeLine)>),
    FencedCode(Fence),
    #[generate(weight = 2)]
    Html(HtmlBlock),
    /// §4.7.
    #[generate(weight = 2)]
    Definition(Label, Target),
    /// §4.8.
    #[generate(weight = 5)]
    Paragraph(#[generate(len = 1.., weight = 8)] Vec<Inline>),
    /// §5.1.
    #[generate(weight = 1.5)]
    Quote(QuoteMark, Vec<Placed>),
    #[generate(weight = 2)]
    List(List),
    Table(Table),
    Footnote(Label, #[generate(len = 1..)] Vec<Placed>),
    /// Containers inside each other, all opened on one line.
    #[generate(extreme)]
    Nested(Times, ContainerMark),
    /// Lists inside each other, each on a line of its own.
    #[generate(extreme, weight = 0.3)]
    Staircase(Times),
    /// So many definitions, and a reference to each.
    #[generate(extreme, weight = 0.3)]
    ManyDefinitions(Times, #[generate(chance = 0.3)] bool),
    /// A long definition that is referred to very often.
    #[generate(extreme, weight = 0.2)]
    Amplified(Times),
    /// A header with so many columns, and as many rows of one cell for a reader to fill up.
    #[generate(extreme, weight = 0.2)]
    SparseTable(Times),
    /// Elements inside each other, with Markdown in the innermost.
    #[generate(weight = 0.3)]
    Division(Nesting, Vec<Placed>),
}

#[derive(Generate)]
struct Closing(#[generate(range = 1..=7)] usize, Blank);

/// §4.5.
#[derive(Generate)]
struct Fence {
    #[generate(chance = 0.3)]
    has_tildes: bool,
    #[generate(range = 3..=5)]
    len: usize,
    #[generate(chance = 0.6)]
    info: Option<(Language, Vec<Text>)>,
    #[generate(mean = 2)]
    lines: Vec<CodeLine>,
    end: FenceEnd,
}

#[derive(Generate)]
enum FenceEnd {
    /// So much longer than the opening one.
    Closed(#[generate(range = 0..=2)] usize, Blank),
    /// It ends with its container.
    #[generate(weight = 0.05)]
    Open,
    #[generate(lie)]
    Short,
    #[generate(lie)]
    WithInfo(Text),
}

#[derive(Generate)]
enum CodeLine {
    #[generate(weight = 2)]
    Text(Blank, Text),
    /// It would begin a block anywhere else.
    Marked(ContainerMark, Text),
    #[generate(weight = 0.5)]
    Blank(Blank),
}

/// §5.2 and §5.3.
#[derive(Generate)]
struct List {
    marker: Marker,
    #[generate(chance = 0.3)]
    is_loose: bool,
    #[generate(len = 1.., weight = 2)]
    items: Vec<Item>,
}

#[derive(Clone, Copy, Generate)]
enum Marker {
    Bullet(Bullet),
    /// The number of its first item.
    Ordered(Start, Delimiter),
}

#[derive(Clone, Copy, Generate)]
enum Start {
    #[generate(weight = 0.5)]
    One,
    /// With zeros up to so many digits.
    #[generate(weight = 0.5)]
    Other(#[generate(range = 0..=999)] u32, #[generate(range = 1..=9)] usize),
    #[generate(weight = 0.1)]
    Greatest,
    #[generate(lie)]
    TooLong(#[generate(range = 1_000_000_000..=u64::MAX)] u64),
}

#[derive(Generate)]
struct Item {
    padding: Padding,
    /// GFM's check box.
    #[generate(chance = 0.15)]
    task: Option<Task>,
    #[generate(chance = 0.05)]
    starts_with_blank_line: bool,
    /// How far its further lines are indented.
    indent: Claim,
    #[generate(weight = 2)]
    blocks: Vec<Placed>,
}

/// GFM §4.10.
#[derive(Generate)]
struct Table {
    #[generate(chance = 0.7)]
    has_outer_pipes: bool,
    #[generate(len = 1..=4)]
    columns: Vec<(Alignment, Cell)>,
    /// How many cells its delimiter row has.
    delimiters: Claim,
    rows: Vec<Row>,
}

/// It may have more or fewer cells than the header.
#[derive(Generate)]
struct Row(#[generate(len = 1..=4)] Vec<Cell>);

#[derive(Generate)]
struct Cell(#[generate(chance = 0.8)] Option<Inline>);

words! {
    LineEnd = ["\n", "\n", "\n", "\n", "\n", "\n", "\r\n", "\r"];
    Blank = "|||| |  |\t|    | \t" by '|';
    Padding = " | | | | |  |   |    |\t" by '|';
    CodeIndent = "    |    |\t|  \t|     |\t\t" by '|';
    BreakMark = "*|-|_|* |- |_\t|-  " by '|';
    UnderlineMark = "= -";
    QuoteMark = "> |> |> |>|>\t" by '|';
    ContainerMark = ">|> |- |* |+\t|1. |1) |> - |- > |[^a]: " by '|';
    Bullet = "- * +";
    Delimiter = ". )";
    Task = "[ ] |[x] |[X] " by '|';
    Alignment = "---|-|:--|--:|:-:| :---: " by '|';
    Language = "|| c|rust|c++|text |math|{.a}|language-a" by '|';
}
