//! Writes blocks. Each begins after the margin of its first line, and leaves its last line open.

use super::Encoder;
use crate::markup::markdown::{
    Block, Cell, Closing, CodeLine, Fence, FenceEnd, Gap, Indent, Item, List, Marker, Placed,
    Start, Table,
};

impl Encoder<'_> {
    pub(super) fn blocks(&mut self, blocks: &[Placed]) {
        for (position, Placed { gap, indent, block, slip, run }) in blocks.iter().enumerate() {
            if position > 0 {
                self.gap(*gap);
            }
            let start = self.out.len();
            match indent {
                None => {}
                Some(Indent::Spaces(count)) => self.out.put(" ".repeat(*count)),
                Some(Indent::Deep(indent)) => self.out.put(indent.0),
            }
            self.slipped(*slip, &mut |encoder| encoder.block(block));
            self.repeat(*run, start, &format!("\n{}", self.margin));
        }
    }

    fn gap(&mut self, gap: Gap) {
        let (count, blank) = match gap {
            Gap::None => (0, ""),
            Gap::BlankLine => (1, ""),
            Gap::BlankLines(count, blank) => (count, blank.0),
        };
        for _ in 0..count {
            write!(self.out, "\n{}{blank}", self.margin.trim_end());
        }
        self.new_line();
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::ThematicBreak(mark, len, claim, end) => {
                self.put_run(mark.0, *len, *claim);
                self.out.put(end.0);
            }
            Block::AtxHeading { level, marks, space, content, closing } => {
                self.put_run("#", *level, *marks);
                self.out.put(space.0);
                self.one_line(content);
                if let Some(Closing(len, end)) = closing {
                    write!(self.out, "{space}{}{end}", "#".repeat(*len));
                }
            }
            Block::SetextHeading(content, mark, len, end) => {
                self.inlines(content);
                self.new_line();
                write!(self.out, "{}{end}", mark.0.repeat(*len));
            }
            Block::IndentedCode(lines) => {
                for (position, (indent, line)) in lines.iter().enumerate() {
                    if position > 0 {
                        self.new_line();
                    }
                    self.out.put(indent.0);
                    self.code_line(line);
                }
            }
            Block::FencedCode(fence) => self.fence(fence),
            Block::Html(html) => self.html_block(html),
            Block::Definition(label, target) => self.definition(label, target),
            Block::Paragraph(content) => self.inlines(content),
            Block::Quote(mark, blocks) => {
                self.out.put(mark.0);
                self.container(mark.0, blocks);
            }
            Block::List(list) => self.list(list),
            Block::Table(table) => self.table(table),
            Block::Footnote(label, blocks) => {
                self.footnote_label(label, true);
                self.out.put(": ");
                self.container("    ", blocks);
            }
            Block::Nested(times, mark) => {
                times.nest(self.out, [mark.0, "a", ""].map(str::as_bytes));
            }
            Block::Staircase(times) => {
                // The mean line has as many spaces as there are lines.
                let line_len = self.margin.len() + 4 + self.out.room().isqrt();
                for level in 0..times.fitting(self.out, line_len) {
                    write!(self.out, "{}- a", "  ".repeat(level));
                    self.new_line();
                }
            }
            Block::ManyDefinitions(times, are_footnotes) => {
                let mark = if *are_footnotes { "^" } else { "" };
                for number in 0..times.fitting(self.out, 24 + 2 * self.margin.len()) {
                    write!(self.out, "[{mark}{number}]: #a");
                    self.new_line();
                    write!(self.out, "# [{mark}{number}]");
                    self.new_line();
                }
            }
            Block::Amplified(times) => {
                let count = times.fitting(self.out, 4);
                write!(self.out, "[A]: #{}", "a".repeat(count));
                self.new_line();
                self.out.put("[A]".repeat(count));
            }
            Block::SparseTable(times) => {
                let count = times.fitting(self.out, 6 + self.margin.len());
                let rows = format!("\n{}a", self.margin).repeat(count);
                self.out.put("a|".repeat(count));
                self.new_line();
                write!(self.out, "{}{rows}", "-|".repeat(count));
            }
            Block::Division(nesting, blocks) => {
                let start = self.out.len();
                self.out.put("<div>");
                self.gap(Gap::BlankLine);
                self.blocks(blocks);
                self.gap(Gap::BlankLine);
                self.out.put("</div>");
                let inner = self.out.split_off(start);
                nesting.write(self.out, ["<div>", "</div>"], |out| out.put(inner));
            }
        }
    }

    /// Blocks whose further lines have `margin` too.
    fn container(&mut self, margin: &str, blocks: &[Placed]) {
        let outer = self.margin.len();
        self.margin.push_str(margin);
        self.blocks(blocks);
        self.margin.truncate(outer);
    }

    fn code_line(&mut self, line: &CodeLine) {
        match line {
            CodeLine::Text(indent, text) => {
                self.out.put(indent.0);
                self.text(text);
            }
            CodeLine::Marked(mark, text) => {
                self.out.put(mark.0);
                self.text(text);
            }
            CodeLine::Blank(blank) => self.out.put(blank.0),
        }
    }

    fn fence(&mut self, fence: &Fence) {
        let mark = if fence.has_tildes { "~" } else { "`" };
        self.out.put(mark.repeat(fence.len));
        if let Some((language, rest)) = &fence.info {
            self.out.put(language.0);
            rest.iter().for_each(|text| self.text(text));
        }
        for line in &fence.lines {
            self.new_line();
            self.code_line(line);
        }
        if !matches!(fence.end, FenceEnd::Open) {
            self.new_line();
        }
        match &fence.end {
            FenceEnd::Closed(more, end) => {
                write!(self.out, "{}{end}", mark.repeat(fence.len + more))
            }
            FenceEnd::Open => {}
            FenceEnd::Short => self.out.put(mark.repeat(fence.len - 1)),
            FenceEnd::WithInfo(text) => {
                self.out.put(mark.repeat(fence.len));
                self.text(text);
            }
        }
    }

    fn list(&mut self, list: &List) {
        for (position, item) in (0..).zip(&list.items) {
            if position > 0 {
                self.gap(if list.is_loose { Gap::BlankLine } else { Gap::None });
            }
            let marker = match list.marker {
                Marker::Bullet(bullet) => bullet.to_string(),
                Marker::Ordered(Start::One, end) => format!("{}{end}", 1 + position),
                Marker::Ordered(Start::Other(first, len), end) => {
                    format!("{:0len$}{end}", first + position)
                }
                Marker::Ordered(Start::Greatest, end) => format!("999999999{end}"),
                Marker::Ordered(Start::TooLong(number), end) => format!("{number}{end}"),
            };
            self.item(&marker, item);
        }
    }

    fn item(&mut self, marker: &str, item: &Item) {
        const TAB_STOP: usize = 4;
        let line = self.out.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let advance = |column: usize, byte: &u8| match byte {
            b'\t' => (column + 1).next_multiple_of(TAB_STOP),
            _ => column + 1,
        };
        // §5.2: its further lines begin in the column of its content.
        let padding = if item.starts_with_blank_line { " " } else { item.padding.0 };
        let content =
            [line, marker.as_bytes(), padding.as_bytes()].concat().iter().fold(0, advance);
        let width = content.saturating_sub(self.margin.as_bytes().iter().fold(0, advance));
        let indent = " ".repeat(item.indent.u8(width).into());

        write!(self.out, "{marker}{padding}");
        if item.starts_with_blank_line {
            self.new_line();
            self.out.put(&indent);
        }
        self.out.put(item.task.map_or("", |task| task.0));
        self.container(&indent, &item.blocks);
    }

    fn table(&mut self, table: &Table) {
        let edge = if table.has_outer_pipes || table.columns.len() == 1 { "|" } else { "" };
        self.row(edge, &mut table.columns.iter().map(|(_, cell)| cell));
        self.new_line();
        let count = table.delimiters.u8(table.columns.len()).into();
        let alignments: Vec<_> =
            table.columns.iter().map(|it| it.0.0).cycle().take(count).collect();
        write!(self.out, "{edge}{}{edge}", alignments.join("|"));
        for row in &table.rows {
            self.new_line();
            self.row(edge, &mut row.0.iter());
        }
    }

    fn row(&mut self, edge: &str, cells: &mut dyn Iterator<Item = &Cell>) {
        self.out.put(edge);
        for (position, Cell(content)) in cells.enumerate() {
            self.out.put(if position > 0 { " | " } else { "" });
            self.one_line(content.as_slice());
        }
        self.out.put(edge);
    }
}
