//! The three small languages of labels: escapes, records, and tables in the manner of HTML.

use std::fmt::{self, Display};

use quick_xml::escape::partial_escape;
use quickfuzz_generate::Generate;

use super::attribute::quoted;
use crate::markup::syntax::{Joined, Maybe, Pair, Prose, pairs};
use crate::parts::{Number, Word, words};

#[derive(Generate)]
pub(super) enum Label {
    Text(Prose),
    Escaped(#[generate(len = 1..=3)] Vec<(Word, Escape)>),
    Formatted(#[generate(len = 1..=3)] Vec<Span>),
    Table(Table),
    /// So many levels of records, which is more than a parser's stack is made for.
    #[generate(extreme)]
    NestedRecord(#[generate(range = 8..=16)] u32),
    #[generate(lie, weight = 2)]
    Malformed(MalformedLabel),
}

#[derive(Generate)]
pub(super) enum Field {
    #[generate(weight = 2)]
    Text(#[generate(chance = 0.5, range = 0..3)] Option<u8>, Word, Escape),
    /// Fields that run the other way.
    #[generate(weight = 0.5)]
    Flipped(#[generate(len = 1..=3)] Vec<Field>),
    #[generate(lie)]
    Malformed(MalformedField),
}

#[derive(Generate)]
pub(super) enum Span {
    #[generate(weight = 2)]
    Text(Prose),
    #[generate(weight = 0.5)]
    Token(SpanToken),
    #[generate(weight = 0.5)]
    Styled(StyleTag, Box<Span>),
    #[generate(weight = 0.5)]
    Font(FontSetting, Box<Span>),
}

#[derive(Generate)]
pub(super) struct Table {
    #[generate(mean = 1)]
    settings: Vec<TableSetting>,
    #[generate(len = 1..=2)]
    rows: Vec<Row>,
    /// There are rules between the rows and between the cells.
    #[generate(chance = 0.2)]
    ruled: bool,
}

#[derive(Generate)]
struct Row(#[generate(len = 1..=2)] Vec<Cell>);

#[derive(Generate)]
struct Cell {
    #[generate(chance = 0.5)]
    setting: Option<CellSetting>,
    #[generate(chance = 0.3)]
    spans: Option<[Number<1, 3>; 2]>,
    content: CellContent,
}

#[derive(Generate)]
enum CellContent {
    Text(Span),
    #[generate(weight = 0.1)]
    Table(Table),
    #[generate(weight = 0.1)]
    Image,
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Escaped(pieces) => {
                f.write_str("\"")?;
                pieces.iter().try_for_each(|(word, escape)| write!(f, "{word}{escape}"))?;
                f.write_str("\"")
            }
            Self::Formatted(spans) => write!(f, "<{}>", Joined(spans, "")),
            Self::Table(table) => write!(f, "<{table}>"),
            Self::NestedRecord(exponent) => {
                let [open, close] = ["{", "}"].map(|brace| brace.repeat(1 << exponent));
                write!(f, "\"{open}a{close}\" shape=record")
            }
            Self::Malformed(label) => label.fmt(f),
        }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(Some(port), text, escape) => write!(f, "<p{port}> {text}{escape}"),
            Self::Text(None, text, escape) => write!(f, "{text}{escape}"),
            Self::Flipped(fields) => write!(f, "{{{}}}", Joined(fields, "|")),
            Self::Malformed(field) => field.fmt(f),
        }
    }
}

/// An attribute of a tag.
struct Setting(Pair);

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " {}=\"{}\"", self.0.name, self.0.value)
    }
}

impl Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "a{}", partial_escape(text.to_string())),
            Self::Token(token) => token.fmt(f),
            Self::Styled(tag, span) => write!(f, "<{tag}>{span}</{tag}>"),
            Self::Font(setting, span) => write!(f, "<FONT{}>{span}</FONT>", Setting(setting.0)),
        }
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut settings: Vec<_> = self.settings.iter().map(|it| Setting(it.0)).collect();
        settings.sort_by_key(|it| it.0.name);
        settings.dedup_by_key(|it| it.0.name);
        let (across, down) = if self.ruled { ("<HR/>", "<VR/>") } else { ("", "") };
        let row = |row: &Row| format!("<TR>{}</TR>", Joined(&row.0, down));
        let rows: Vec<_> = self.rows.iter().map(row).collect();
        write!(f, "<TABLE{}>{}</TABLE>", Joined(&settings, ""), rows.join(across))
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<TD{}", Maybe("", &self.setting.map(|it| Setting(it.0))))?;
        if let Some([columns, rows]) = self.spans {
            write!(f, " COLSPAN=\"{}\" ROWSPAN=\"{}\"", columns.u32(), rows.u32())?;
        }
        match &self.content {
            CellContent::Text(span) => write!(f, ">{span}</TD>"),
            CellContent::Table(table) => write!(f, ">{table}</TD>"),
            CellContent::Image => f.write_str("><IMG SRC=\"q.invalid\"/></TD>"),
        }
    }
}

pairs! {
    pub(super) FontSetting = "COLOR = red|#00ff00; FACE = Courier; POINT-SIZE = 1|24";
    TableSetting = "BORDER CELLBORDER CELLSPACING CELLPADDING = 0|1|9; BGCOLOR COLOR = yellow|red:blue;
        STYLE = rounded|radial|dashed; ROWS COLUMNS = *; SIDES = LT|B; WIDTH HEIGHT = 50; ALIGN = LEFT";
    CellSetting = "PORT = p0|p1|p2; ALIGN BALIGN = LEFT|RIGHT|CENTER; VALIGN = TOP|BOTTOM; BGCOLOR = gray;
        BORDER CELLPADDING WIDTH = 0|20; FIXEDSIZE = TRUE; HREF = q.invalid; SIDES = R";
}

words! {
    pub(super) Escape = "||\\n|\\l|\\r|\\N|\\G|\\E|\\H|\\T|\\L|\\\\|\\\"|\\\n|\\ |\\{|\\<|&amp;|&#233;" by '|';
    pub(super) StyleTag = "B I U O S SUB SUP b";
    pub(super) SpanToken = "<BR/>|<BR ALIGN=\"LEFT\"/>|&amp;|&nbsp;|&alpha;|&#x41;|a<!-- b -->" by '|';
    pub(super) MalformedField = "{ } < > <a <a><b> {a}b a{b} \\ ||";
    pub(super) MalformedLabel = "<>|<<B></B>>|<<B>a</I>>|<<TABLE></TABLE>>|<<TABLE><TR></TR></TABLE>>|<<TD>a</TD>>|\
        <a<TABLE><TR><TD/></TR></TABLE>>|<<X/>>|<&a;>|<&#0;>|<&>|<<!-- a>>|<<FONT POINT-SIZE=\"-1\">a</FONT>>|\
        \"&#99999999999;\"" by '|';
}
