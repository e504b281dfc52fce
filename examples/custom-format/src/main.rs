//! The quickfuzz command line, with one more format: bencode, the encoding of BitTorrent's files.

use std::collections::BTreeMap;
use std::process::ExitCode;

use quickfuzz::{Encode, Format, Output};

use model::{Length, Text, Value};

#[quickfuzz::generate::derive_all(crate = quickfuzz::generate)]
mod model {
    pub enum Value {
        Integer(i64),
        Text(Text),
        List(Vec<Value>),
        Dictionary(Vec<(Text, Value)>),
        /// Lists within lists, to try a reader's stack.
        #[generate(extreme)]
        Nested(#[generate(range = 1_000..100_000)] u32),
    }

    pub struct Text {
        pub length: Length,
        pub content: String,
    }

    pub enum Length {
        True,
        #[generate(lie)]
        TooLong(#[generate(range = 1..=8)] u8),
        #[generate(lie)]
        Negative,
    }
}

impl Encode for Value {
    fn encode(&self, out: &mut Output) {
        match self {
            Self::Integer(number) => write!(out, "i{number}e"),
            Self::Text(text) => text.encode(out),
            Self::List(items) => {
                out.put("l");
                items.iter().for_each(|item| item.encode(out));
                out.put("e");
            }
            Self::Dictionary(entries) => {
                // Keys must be sorted and distinct, which is easier to arrange than to generate.
                let sorted: BTreeMap<_, _> = entries.iter().map(|it| (&it.0.content, it)).collect();
                out.put("d");
                for (key, value) in sorted.into_values() {
                    key.encode(out);
                    value.encode(out);
                }
                out.put("e");
            }
            Self::Nested(depth) => {
                out.put("l".repeat(*depth as usize));
                out.put("e".repeat(*depth as usize));
            }
        }
    }
}

impl Encode for Text {
    fn encode(&self, out: &mut Output) {
        let length = self.content.len();
        match self.length {
            Length::True => write!(out, "{length}:"),
            Length::TooLong(by) => write!(out, "{}:", length + usize::from(by)),
            Length::Negative => out.put("-1:"),
        }
        out.put(&self.content);
    }
}

const BENCODE: Format = Format::new::<Value>("bencode", "BitTorrent's encoding of data")
    .with_extension("torrent")
    .with_aliases(&["torrent"]);

fn main() -> ExitCode {
    quickfuzz::main_with(&[BENCODE])
}
