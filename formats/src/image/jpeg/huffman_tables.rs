//! Huffman tables (§B.2.4.2 and Annex C), and the bits that they give a scan's symbols.

use std::sync::LazyLock;

use quickfuzz_generate::Generate;

use super::huffman::{AC, Symbols, Token};
use super::scan::Intervals;
use super::segment::{Framing, Segments, marker};
use crate::Output;
use crate::parts::{Boundary, MsbWriter};

#[derive(Generate)]
pub(super) struct HuffmanTables {
    codes: Codes,
    /// Of the first segment.
    framing: Framing,
}

#[derive(Clone, Copy, Generate)]
enum Codes {
    /// Those of §K.3, defined once.
    #[generate(weight = 0.3)]
    Typical,
    /// Those of §K.3, which Motion JPEG leaves out for the reader to supply.
    #[generate(exotic)]
    Implied,
    /// Made for each scan from how often its symbols occur.
    #[generate(weight = 0.4)]
    Fitted,
    /// The same, with so many bits more, up to sixteen.
    #[generate(weight = 0.3)]
    Lengthened(#[generate(range = 1..=15)] u8),
}

#[derive(Generate)]
pub(super) enum TableFaultKind {
    /// The byte that gives its class and its slot.
    Destination(#[generate(with = |source| *source.pick(&[2, 4, 15, 0x12, 0x14, 0x20, 0xff]))] u8),
    /// The number of codes of one length.
    Count(#[generate(range = 0..16)] usize, Boundary),
    /// Every code claims to be this long, which is too short for so many.
    Oversubscribed(#[generate(range = 0..2)] usize),
    /// One symbol, whose position is taken modulo their number.
    #[generate(weight = 4)]
    Symbol(u8, #[generate(range = 0..=255)] u8),
    Empty,
}

#[derive(Clone, Default)]
struct Table {
    /// The number of codes of each length, from one bit up.
    counts: [u8; 16],
    /// In the order of their codes.
    symbols: Vec<u8>,
}

/// For each table and symbol, a code above eight bits that give its length.
type Codebooks = [[u32; 256]; 2 * AC];

/// By their numbers: DC and AC, for luminance and chrominance.
static TYPICAL: LazyLock<[(usize, Table); 4]> = LazyLock::new(|| {
    let dc = |counts| Table { counts, symbols: (0..12).collect() };
    // The symbols of the longest codes are all the others, in order.
    let ac = |counts, shorter: &[u8]| {
        let is_longest =
            |symbol: &u8| (1..=10).contains(&(symbol & 15)) && !shorter.contains(symbol);
        Table {
            counts,
            symbols: shorter.iter().copied().chain((0..=255).filter(is_longest)).collect(),
        }
    };
    let luminance = b"\x01\x02\x03\x00\x04\x11\x05\x12\x21\x31\x41\x06\x13\x51\x61\x07\x22\x71\x14\
        \x32\x81\x91\xa1\x08\x23\x42\xb1\xc1\x15\x52\xd1\xf0\x24\x33\x62\x72\x82";
    let chrominance = b"\x00\x01\x02\x03\x11\x04\x05\x21\x31\x06\x12\x41\x51\x07\x61\x71\x13\x22\
        \x32\x81\x08\x14\x42\x91\xa1\xb1\xc1\x09\x23\x33\x52\xf0\x15\x62\x72\xd1\x0a\x16\x24\x34\
        \xe1\x25\xf1";
    [
        (0, dc([0, 1, 5, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0])),
        (1, dc([0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0])),
        (AC, ac([0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125], luminance)),
        (AC + 1, ac([0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119], chrominance)),
    ]
});

static TYPICAL_CODEBOOKS: LazyLock<Codebooks> = LazyLock::new(|| codebooks(&*TYPICAL));

/// The counts and symbols of the DC and the AC tables, for luminance and chrominance.
pub(super) fn typical_tables() -> [[Vec<u8>; 2]; 2] {
    let bytes = |(_, table): &(_, Table)| [&table.counts[..], &table.symbols].concat();
    [[0, 1], [2, 3]].map(|pair| pair.map(|at| bytes(&TYPICAL[at])))
}

impl HuffmanTables {
    pub const TYPICAL: Self = Self { codes: Codes::Typical, framing: Framing::Proper };
    pub const FITTED: Self = Self { codes: Codes::Fitted, framing: Framing::Proper };

    /// Such tables are in two slots, and have no codes for runs of blocks.
    pub fn are_typical(&self) -> bool {
        matches!(self.codes, Codes::Typical | Codes::Implied)
    }

    pub fn add_before_scans(&self, segments: &mut Segments) {
        if matches!(self.codes, Codes::Typical) {
            for (position, table) in TYPICAL.iter().enumerate() {
                let framing = if position == 0 { &self.framing } else { &Framing::Proper };
                define(segments, std::slice::from_ref(table), framing, None);
            }
        }
    }

    /// Defines the tables that a scan needs, and codes its symbols with them.
    pub fn code(
        &self,
        segments: &mut Segments,
        symbols: &Symbols,
        is_first: bool,
        fault: Option<&TableFaultKind>,
    ) -> Intervals {
        let extra_bits = match self.codes {
            Codes::Typical | Codes::Implied => {
                if fault.is_some() {
                    define(segments, &*TYPICAL, &Framing::Proper, fault);
                }
                return pack(&symbols.tokens, &TYPICAL_CODEBOOKS);
            }
            Codes::Fitted => 0,
            Codes::Lengthened(bits) => bits,
        };
        let tables = fit(&symbols.tokens, extra_bits);
        if !tables.is_empty() {
            define(
                segments,
                &tables,
                if is_first { &self.framing } else { &Framing::Proper },
                fault,
            );
        }
        pack(&symbols.tokens, &codebooks(&tables))
    }
}

/// Adds a segment with the tables.
fn define(
    segments: &mut Segments,
    tables: &[(usize, Table)],
    framing: &Framing,
    fault: Option<&TableFaultKind>,
) {
    segments.add(marker::DHT, framing, &|out| {
        for (position, (number, table)) in tables.iter().enumerate() {
            let destination = (number / AC * 16 + number % AC) as u8;
            match fault.filter(|fault| fault.target(tables.len()) == position) {
                Some(fault) => fault.encode(out, destination, table.clone()),
                None => table.encode(out, destination),
            }
        }
    });
}

/// The tables that `tokens` use, with their numbers.
fn fit(tokens: &[Token], extra_bits: u8) -> Vec<(usize, Table)> {
    let mut frequencies = [[0u8; 256]; 2 * AC];
    let mut used: [Vec<u8>; 2 * AC] = Default::default();
    for token in tokens {
        if let Token::Symbol { table, symbol, .. } = *token {
            let frequency = &mut frequencies[usize::from(table)][usize::from(symbol)];
            if *frequency == 0 {
                let used = &mut used[usize::from(table)];
                used.reserve(32);
                used.push(symbol);
            }
            // The cap keeps a table's total below 2¹⁶, and so its codes within sixteen bits.
            *frequency = frequency.saturating_add(1);
        }
    }
    let used = used.into_iter().enumerate().filter(|(_, symbols)| !symbols.is_empty());
    used.map(|(number, symbols)| (number, Table::fitted(symbols, &frequencies[number], extra_bits)))
        .collect()
}

impl Table {
    /// Shannon's lengths, for a total that is one too high, which leaves the code of all ones free.
    fn fitted(mut symbols: Vec<u8>, frequencies: &[u8; 256], extra_bits: u8) -> Self {
        let frequency = |symbol: &u8| u32::from(frequencies[usize::from(*symbol)]);
        let total = symbols.iter().map(frequency).sum::<u32>() + 1;
        symbols.sort_by_key(|symbol| std::cmp::Reverse(frequency(symbol)));
        let mut counts = [0u8; 16];
        for symbol in &symbols {
            let len = total.div_ceil(frequency(symbol)).next_power_of_two().ilog2();
            let count = &mut counts[(len as usize + usize::from(extra_bits)).min(16) - 1];
            *count = count.saturating_add(1);
        }
        Self { counts, symbols }
    }

    fn encode(&self, out: &mut Output, destination: u8) {
        out.push(destination);
        out.put(self.counts);
        out.put(&self.symbols);
    }
}

impl TableFaultKind {
    /// The position of the table that it is in.
    fn target(&self, tables: usize) -> usize {
        if let Self::Symbol(at, _) = self { usize::from(*at) % tables } else { 0 }
    }

    fn encode(&self, out: &mut Output, mut destination: u8, mut table: Table) {
        let len = table.symbols.len();
        match *self {
            Self::Destination(lie) => destination = lie,
            Self::Count(at, lie) => table.counts[at] = lie.value(8) as u8,
            Self::Oversubscribed(at) => {
                table.counts = [0; 16];
                table.counts[at] = len as u8;
            }
            Self::Symbol(at, symbol) => table.symbols[usize::from(at) % len] = symbol,
            Self::Empty => table = Table::default(),
        }
        table.encode(out, destination);
    }
}

/// By the tables' numbers (Figure C.2).
fn codebooks(tables: &[(usize, Table)]) -> Codebooks {
    let mut books = [[0; 256]; 2 * AC];
    for (number, table) in tables {
        let (mut symbols, mut code) = (table.symbols.iter(), 0u32);
        for (len, &count) in (1..).zip(&table.counts) {
            for &symbol in symbols.by_ref().take(count.into()) {
                books[*number][usize::from(symbol)] = code << 8 | len;
                code += 1;
            }
            code <<= 1;
        }
    }
    books
}

fn pack(tokens: &[Token], books: &Codebooks) -> Intervals {
    let (mut writer, mut ends, mut written) = (MsbWriter::default(), Vec::new(), 0);
    for token in tokens {
        match *token {
            Token::Symbol { table, symbol, bits, len } => {
                let entry = books[usize::from(table)][usize::from(symbol)];
                let (code, code_len) = (entry >> 8, entry as u8);
                let bits = u32::from(bits) & ((1 << len) - 1);
                writer.put(code << len | bits, (code_len + len).into());
                written += usize::from(code_len + len);
            }
            Token::Bit(bit) => {
                writer.put(bit.into(), 1);
                written += 1;
            }
            Token::EndOfInterval => {
                writer.put(u32::MAX, writer.unaligned());
                written = written.next_multiple_of(8);
                ends.push(written / 8);
            }
        }
    }
    Intervals { bytes: writer.finish(), ends }
}
