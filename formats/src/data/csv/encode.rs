//! Writes a [`Csv`].

use super::{Csv, Dialect, Encoding, Field, Fields, Integer, Name, Piece, Quoting, Shape, Text};
use crate::data::shared::repeat;
use crate::parts::Charset;
use crate::{Encode, Output};

const OPENERS: &str = "\" \"\" ' \\ , \r";

impl Encode for Csv {
    fn encode(&self, out: &mut Output) {
        let (charset, marked) = match self.encoding {
            Encoding::Utf8 { marked } => (Charset::Utf8, marked),
            Encoding::Utf16 { big_endian, marked } => (Charset::Utf16 { big_endian }, marked),
            Encoding::Latin1 => (Charset::Latin1, false),
        };
        self.ending.write(out, |out| {
            charset.write(out, marked, |out| {
                self.interruption.write(out, OPENERS, |out| self.write_table(out));
            });
        });
    }
}

impl Csv {
    fn write_table(&self, out: &mut Output) {
        if self.names_separator {
            write!(out, "sep={}{}", self.dialect.separator(), self.line_end);
        }
        if self.has_header {
            self.write_fields(out, self.columns.len(), |out, at| match &self.columns[at].name {
                Name::Repeated => self.columns[0].name.encode(out),
                name => name.encode(out),
            });
            out.put(self.line_end.0);
        }
        for (row, record) in self.records.iter().enumerate() {
            let start = out.len();
            record.slip.write(out, |out| self.write_record(out, row, &record.shape));
            match record.shape {
                Shape::EndedBy(end) => out.put(end.0),
                Shape::Repeated(times) => {
                    out.put(self.line_end.0);
                    repeat(out, start, times);
                }
                _ if row + 1 == self.records.len() && !self.ends_last_line => {}
                _ => out.put(self.line_end.0),
            }
        }
    }

    fn write_record(&self, out: &mut Output, row: usize, shape: &Shape) {
        let (start, width) = (out.len(), self.columns.len());
        let count = match shape {
            Shape::Blank => return,
            Shape::Comment(text) => return write!(out, "#{text}"),
            Shape::Short(by) => width.saturating_sub((*by).into()).max(1),
            Shape::Long(more) => width + more.len(),
            _ => width,
        };
        self.write_fields(out, count, |out, at| match shape {
            Shape::Gap(column, missing) if usize::from(*column) % width == at => out.put(missing.0),
            Shape::Long(more) if at >= width => more[at - width].encode(out),
            _ => self.columns[at].fields.write(out, row),
        });
        if let Shape::Wide(times) = shape {
            out.put(self.dialect.separator());
            repeat(out, start, *times);
        }
    }

    /// `field` writes the text of the field in a column.
    fn write_fields(&self, out: &mut Output, count: usize, field: impl Fn(&mut Output, usize)) {
        for at in 0..count {
            out.put(if at > 0 { self.dialect.separator() } else { "" });
            let text = out.nested(|out| field(out, at));
            let quoting = self.columns.get(at).map_or(Quoting::Minimal, |it| it.quoting);
            self.dialect.write_field(out, &text, quoting);
        }
    }
}

impl Dialect {
    fn separator(self) -> &'static str {
        match self {
            Self::Rfc4180 => ",",
            Self::Escaped(it) | Self::Quoted(it, _) | Self::QuotedAndEscaped(it, _) => it.0,
        }
    }

    fn write_field(self, out: &mut Output, text: &[u8], quoting: Quoting) {
        let separator = self.separator().as_bytes()[0];
        let (quote, escape) = match self {
            Self::Rfc4180 => (b'"', b'"'),
            Self::Escaped(_) if matches!(quoting, Quoting::Never) => return out.put(text),
            Self::Escaped(_) => return write_escaped(out, text, separator),
            Self::Quoted(_, quote) => (quote.0.as_bytes()[0], quote.0.as_bytes()[0]),
            Self::QuotedAndEscaped(_, quote) => (quote.0.as_bytes()[0], b'\\'),
        };
        let is_special = |byte| [separator, quote, escape, b'\r', b'\n'].contains(byte);
        let padding = match quoting {
            Quoting::Minimal if !text.iter().any(is_special) => return out.put(text),
            Quoting::Never => return out.put(text),
            Quoting::Padded => " ",
            _ => "",
        };
        out.put(padding);
        out.push(quote);
        for &byte in text {
            if (byte == quote || byte == escape) && !matches!(quoting, Quoting::Unescaped) {
                out.push(escape);
            }
            out.push(byte);
        }
        if !matches!(quoting, Quoting::Unclosed) {
            out.push(quote);
        }
        out.put(padding);
    }
}

fn write_escaped(out: &mut Output, text: &[u8], separator: u8) {
    for &byte in text {
        match byte {
            b'\n' => out.put("\\n"),
            b'\r' => out.put("\\r"),
            b'\t' => out.put("\\t"),
            _ if [b'\\', b'"', separator].contains(&byte) => out.put([b'\\', byte]),
            _ => out.push(byte),
        }
    }
}

impl Encode for Name {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Word(word) => out.put(word),
            Self::Text(text) => text.encode(out),
            Self::Repeated => {}
        }
    }
}

impl Fields {
    fn write(&self, out: &mut Output, row: usize) {
        match self {
            Self::Integers(all) => all[row % all.len()].encode(out),
            Self::Reals(all) => {
                let (sign, real) = &all[row % all.len()];
                write!(out, "{sign}{real}");
            }
            Self::Dates(all) => write!(out, "{}", all[row % all.len()]),
            Self::Instants(all) => write!(out, "{}", all[row % all.len()]),
            Self::Truths(all) => out.put(all[row % all.len()].0),
            Self::Texts(all) => all[row % all.len()].encode(out),
            Self::Mixed(all) => all[row % all.len()].encode(out),
        }
    }
}

impl Encode for Field {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Integer(integer) => integer.encode(out),
            Self::Real(sign, real) => write!(out, "{sign}{real}"),
            Self::Time(time) => write!(out, "{time}"),
            Self::Truth(truth) => out.put(truth.0),
            Self::Missing(missing) => out.put(missing.0),
            Self::Amount(unit, thousands, ones) => write!(out, "{unit}{thousands},{ones:03}"),
            Self::Text(text) => text.encode(out),
        }
    }
}

impl Encode for Integer {
    fn encode(&self, out: &mut Output) {
        write!(out, "{}{}", self.0, self.1.value(64));
    }
}

impl Encode for Text {
    fn encode(&self, out: &mut Output) {
        for piece in &self.0 {
            match piece {
                Piece::Characters(text) => out.put(text),
                Piece::Special(special) => out.put(special.0),
                Piece::Endless(times, special) => {
                    // Escaping may double it.
                    let text = special.0.repeat(times.fitting(out, 2 * special.0.len()));
                    out.put(text);
                }
                Piece::Control(control) => out.put(control.0),
                Piece::IllFormed(bytes) => out.put(bytes.0),
            }
        }
    }
}
