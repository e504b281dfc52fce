//! Scalars: plain, single-quoted and double-quoted (§7.3), literal and folded (§8.1).

use quickfuzz_generate::Generate;

use super::Comment;
use super::node::Step;
use crate::data::shared::{Date, DateTime, IllFormed, Magnitude, Real, Sign};
use crate::markup::Slip;
use crate::parts::{Times, Unicode, Word, words};

#[derive(Generate)]
pub(super) enum FlowScalar {
    #[generate(weight = 2)]
    Plain(Text),
    SingleQuoted(Text),
    #[generate(weight = 2)]
    DoubleQuoted(Text),
    /// A plain one that some schema resolves to other than a string.
    #[generate(weight = 3)]
    Typed(Typed),
    /// In base64. It has its tag unless it has other properties.
    #[generate(weight = 0.3)]
    Binary(Unicode),
}

/// §10.3.2, and the types of version 1.1.
#[derive(Generate)]
pub(super) enum Typed {
    #[generate(weight = 0.5)]
    Null(Null),
    #[generate(weight = 0.5)]
    Boolean(Boolean),
    Integer(Sign, Base, Magnitude),
    Float(Sign, Real),
    #[generate(weight = 0.3)]
    NotFinite(NotFinite),
    #[generate(weight = 0.3)]
    Date(Date),
    /// Perhaps with spaces between its parts.
    #[generate(weight = 0.5)]
    Timestamp(DateTime, #[generate(chance = 0.3)] bool),
    /// It is nearly one of the others.
    #[generate(weight = 0.3)]
    Lookalike(Lookalike),
    #[generate(extreme, weight = 0.5)]
    Endless(EndlessPart, Times),
}

#[derive(Clone, Copy, Generate)]
pub(super) enum Base {
    Decimal,
    #[generate(weight = 0.2)]
    Grouped,
    #[generate(weight = 0.3)]
    Hexadecimal,
    /// After `0o`, or as in version 1.1 after `0`.
    #[generate(weight = 0.3)]
    Octal(#[generate(chance = 0.5)] bool),
    #[generate(weight = 0.2)]
    Binary,
    #[generate(weight = 0.2)]
    Sexagesimal,
}

#[derive(Generate)]
pub(super) struct BlockScalar {
    #[generate(chance = 0.5)]
    pub is_folded: bool,
    pub chomping: Chomping,
    pub step: Step,
    pub indicator: IndentationIndicator,
    #[generate(chance = 0.1)]
    pub comment: Option<Comment>,
    /// Of its header.
    pub slip: Slip,
    pub text: Text,
    #[generate(mean = 0.5)]
    pub empty_lines: Vec<EmptyLine>,
}

/// §8.1.1.1.
#[derive(Clone, Copy, Generate)]
pub(super) enum IndentationIndicator {
    IfNeeded,
    #[generate(weight = 0.3)]
    BeforeChomping,
    #[generate(weight = 0.3)]
    AfterChomping,
    #[generate(lie)]
    Wrong(#[generate(range = 0..=10)] usize),
    #[generate(lie, weight = 0.3)]
    Never,
}

/// Whether it is indented.
#[derive(Generate)]
pub(super) struct EmptyLine(#[generate(chance = 0.5)] pub bool);

/// Each style writes it in its own way, and changes what it cannot hold.
#[derive(Generate)]
pub(super) struct Text(#[generate(mean = 3)] pub Vec<Piece>);

#[derive(Generate)]
pub(super) enum Piece {
    #[generate(weight = 3)]
    Word(Word),
    Characters(Unicode),
    /// §5.3.
    Indicator(Indicator),
    #[generate(weight = 2)]
    White(White),
    /// Version 1.1 has three more line breaks than 1.2, where they are text.
    #[generate(weight = 2)]
    Break(Break),
    /// §5.7. Only double quotes give these a meaning.
    Escape(Escape),
    #[generate(weight = 0.5)]
    CodePoint(char),
    #[generate(weight = 0.3)]
    EscapedBreak(Break),
    /// Enough to outgrow a reader's first buffer, or a writer's line.
    #[generate(weight = 0.5)]
    Repeated(#[generate(range = 2..=40)] u8, Repeatable),
    #[generate(extreme)]
    Endless(Times, Box<Piece>),
    /// It stands as it is in any style.
    #[generate(lie, weight = 2)]
    Malformed(MalformedPiece),
    #[generate(lie)]
    Unprintable(Unprintable),
    #[generate(lie)]
    IllFormed(IllFormed),
}

#[derive(Generate)]
pub(super) enum Repeatable {
    #[generate(weight = 0.2)]
    Word(Word),
    #[generate(weight = 0.1)]
    White(White),
    #[generate(weight = 0.1)]
    Break(Break),
    #[generate(weight = 0.1)]
    Indicator(Indicator),
}

words! {
    pub(super) Null = "~ null Null NULL";
    pub(super) Boolean = "true false True False TRUE FALSE yes no on off Yes NO y n";
    pub(super) NotFinite = ".inf -.inf +.Inf .INF .nan .NaN .NAN";
    pub(super) Lookalike = "0x 0o8 09 0b2 1e 1_ . -. 1.2.3 1:60 +.nan nULL tRUE 2001-1-1
        2001-13-45 = .5 1.";
    pub(super) EndlessPart = ["1", "0x", "0.", "1e", "0b"];
    pub(super) Chomping = "|-|+" by '|';
    pub(super) Indicator = r#"- ? : , [ ] { } # & * ! | > ' " % @ ` \ --- ..."#;
    pub(super) White = [" ", " ", " ", " ", "  ", "\t", " \t "];
    pub(super) Break = [
        "\n", "\n", "\n", "\n", "\n", "\n\n", "\n\n\n", "\r\n", "\r", "\u{85}", "\u{2028}",
        "\u{2029}",
    ];
    pub(super) Escape = "\\0|\\a|\\b|\\t|\\\t|\\n|\\v|\\f|\\r|\\e|\\ |\\\"|\\/|\\\\|\\N|\\_|\\L|\
        \\P|\\x7f|\\x85|\\u07FF|\\ud7ff|\\uE000|\\uFEFF|\\uffff|\\U0010FFFF" by '|';
    pub(super) MalformedPiece = "\\|\\q|\\'|\\1|\\x|\\x4|\\xg1|\\u00|\\U0041|\\ud800|\\udfff|\
        \\ud83d\\ude00|\\U00110000|\\UFFFFFFFF|\
        \"|'|: | #|:,|:]|\n|\n\t|\n---\n|\n--- |\n...\n|\n%|\n " by '|';
    pub(super) Unprintable = [
        "\0", "\u{1}", "\u{c}", "\u{1b}", "\u{7f}", "\u{80}", "\u{9f}", "\u{feff}", "\u{fffe}",
        "\u{ffff}",
    ];
}
