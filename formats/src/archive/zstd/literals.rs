//! The literals section (§3.1.1.3.1), and its Huffman codes (§4.2).

use super::fse::backward_stream;
use super::{Coding, CodingFault, Distribution, LiteralsKind, StreamFault};
use crate::Output;
use crate::archive::{claim, told};
use crate::parts::symbols::Tree;
use crate::parts::{LsbWriter, Put};

const RAW: u64 = 0;
const RLE: u64 = 1;
const COMPRESSED: u64 = 2;
const TREELESS: u64 = 3;

const LONGEST_CODE: u8 = 11;
/// With fewer literals, the last of four streams could have less than none.
const LEAST_FOR_FOUR_STREAMS: usize = 6;
/// The most weights that can be written directly, and the header byte of none.
const MOST_DIRECT: usize = 128;

pub(super) struct Huffman {
    /// For each byte up to the last that has a code.
    weights: Vec<u8>,
    codes: Vec<u16>,
    longest: u8,
}

impl LiteralsKind {
    /// Makes chosen literals such that this can code them.
    pub fn adapt(&self, literals: &mut [u8], previous: Option<&Huffman>) {
        match (self, previous) {
            (Self::Rle, _) => literals.fill(literals.first().copied().unwrap_or(0)),
            (Self::Huffman(_, None), _) => literals.iter_mut().for_each(|byte| *byte &= 0x7f),
            (Self::Treeless, Some(huffman)) => {
                let known: Vec<_> = (0..=u8::MAX).filter(|&byte| huffman.has(byte)).collect();
                literals
                    .iter_mut()
                    .for_each(|byte| *byte = known[usize::from(*byte) % known.len()]);
            }
            _ => {}
        }
    }
}

impl Coding {
    /// `previous` is the code that treeless literals use.
    pub fn put_literals(&self, out: &mut Output, literals: &[u8], previous: &mut Option<Huffman>) {
        let is_known = |huffman: &Huffman| literals.iter().all(|&byte| huffman.has(byte));
        let fresh = |tree, distribution| {
            let huffman = Huffman::new(tree, literals);
            Some((huffman.description(tree, distribution, self.fault)?, huffman))
        };
        match (&self.literals, &*previous, literals) {
            (_, _, []) => self.put_plain(out, RAW, 0, &[]),
            _ if matches!(self.fault, Some(CodingFault::NoTree)) => {
                self.put_coded(out, &[], &Huffman::new(&Tree::FLAT, literals), literals);
            }
            (LiteralsKind::Rle, _, [first, ..]) if literals.iter().all(|byte| byte == first) => {
                self.put_plain(out, RLE, literals.len(), &[*first]);
            }
            (LiteralsKind::Treeless, Some(huffman), _) if is_known(huffman) => {
                self.put_coded(out, &[], huffman, literals);
            }
            (LiteralsKind::Huffman(tree, distribution), ..)
                if let Some((description, huffman)) = fresh(tree, *distribution) =>
            {
                self.put_coded(out, &description, previous.insert(huffman), literals);
            }
            _ => self.put_plain(out, RAW, literals.len(), literals),
        }
    }

    fn put_plain(&self, out: &mut Output, kind: u64, len: usize, bytes: &[u8]) {
        let size = claim(told!(self.fault, CodingFault::RegeneratedSize)).of(len as u64, 20);
        let (header, width) = match self.size_format {
            0 | 2 if size < 1 << 5 => (size << 3, 1),
            0..=2 if size < 1 << 12 => (size << 4 | 1 << 2, 2),
            _ => (size << 4 | 3 << 2, 3),
        };
        out.put(&(header | kind).to_le_bytes()[..width]);
        out.put(bytes);
    }

    /// Without a description of the code, the literals are treeless.
    fn put_coded(&self, out: &mut Output, description: &[u8], huffman: &Huffman, literals: &[u8]) {
        // The one stream of the first format has sizes of ten bits.
        let is_short = literals.len() * usize::from(LONGEST_CODE) / 8 + description.len() < 1020;
        let is_single =
            literals.len() < LEAST_FOR_FOUR_STREAMS || is_short && self.size_format == 0;
        let fault = told!(self.fault, CodingFault::LiteralsStream);
        let mut body = description.to_vec();
        if is_single {
            body.extend(huffman.stream(literals, fault));
        } else {
            let mut quarters = literals.chunks(literals.len().div_ceil(4));
            let streams = [None, None, fault, None]
                .map(|fault| huffman.stream(quarters.next().unwrap_or_default(), fault));
            for (at, stream) in streams[..3].iter().enumerate() {
                body.le16(match self.fault {
                    Some(CodingFault::JumpTable(lied, wrong)) if lied == at => {
                        wrong.claim().u16(stream.len())
                    }
                    _ => stream.len() as u16,
                });
            }
            body.extend(streams.concat());
        }
        let bits_of = |format: u8| 10 + 4 * u32::from(format.saturating_sub(1));
        let fits = |format: &u8| literals.len().max(body.len()) >> bits_of(*format) == 0;
        let format =
            if is_single { 0 } else { (self.size_format.max(1)..3).find(fits).unwrap_or(3) };
        let bits = bits_of(format);
        let [regenerated, compressed] = [
            claim(told!(self.fault, CodingFault::RegeneratedSize)).of(literals.len() as u64, bits),
            claim(told!(self.fault, CodingFault::CompressedSize)).of(body.len() as u64, bits),
        ];
        let kind = if description.is_empty() { TREELESS } else { COMPRESSED };
        let header = (compressed << bits | regenerated) << 4 | u64::from(format) << 2 | kind;
        out.put(&header.to_le_bytes()[..(2 + bits as usize) / 4]);
        out.put(body);
    }
}

impl Huffman {
    /// A code for `literals`, of which there is at least one (§4.2.1.3).
    fn new(tree: &Tree, literals: &[u8]) -> Self {
        // A code has two symbols at least, and its description two weights.
        let used = literals.iter().copied().chain([1, 2]).map(usize::from);
        let mut weights = tree.lengths(used, 256, LONGEST_CODE);
        weights.truncate(weights.iter().rposition(|&len| len > 0).map_or(0, |last| last + 1));
        let longest = weights.iter().copied().max().unwrap_or(0).min(LONGEST_CODE);
        let mut next = [0u32; LONGEST_CODE as usize + 2];
        for len in weights.iter_mut().filter(|len| **len > 0) {
            *len = longest + 1 - (*len).min(longest);
            next[usize::from(*len) + 1] += 1;
        }
        (2..next.len()).for_each(|weight| next[weight] = (next[weight] + next[weight - 1]) / 2);
        let code = |&weight: &u8| {
            next[usize::from(weight)] += 1;
            (next[usize::from(weight)] - 1) as u16
        };
        Self { codes: weights.iter().map(code).collect(), weights, longest }
    }

    fn has(&self, byte: u8) -> bool {
        self.weights.get(usize::from(byte)).is_some_and(|&weight| weight > 0)
    }

    /// §4.2.2. A byte whose code a lie has taken away is left out.
    fn stream(&self, literals: &[u8], fault: Option<StreamFault>) -> Vec<u8> {
        let mut bits = LsbWriter::default();
        for &byte in literals.iter().rev().filter(|&&byte| self.has(byte)) {
            let len = self.longest + 1 - self.weights[usize::from(byte)];
            bits.put(self.codes[usize::from(byte)].into(), len.into());
        }
        backward_stream(bits, fault)
    }

    /// §4.2.1.1. `None` if the weights have no room in either form.
    fn description(
        &self,
        tree: &Tree,
        distribution: Option<Distribution>,
        fault: Option<CodingFault>,
    ) -> Option<Vec<u8>> {
        // The last weight follows from the others.
        let mut weights = self.weights[..self.weights.len() - 1].to_vec();
        if let Some(first) = weights.iter_mut().find(|weight| **weight > 0) {
            *first = claim(told!(fault, CodingFault::Weight)).of((*first).into(), 4) as u8;
        }
        let mut bytes = Output::new(0);
        bytes.push(0);
        let header = if distribution.is_none() && weights.len() <= MOST_DIRECT || weights.len() < 2
        {
            bytes.extend(weights.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)));
            MOST_DIRECT - 1 + weights.len()
        } else {
            put_weights(&mut bytes, &weights, distribution.unwrap_or(Distribution::USUAL), fault);
            Some(bytes.len() - 1).filter(|&len| len < MOST_DIRECT)?
        };
        bytes[0] = tree.count.u8(header);
        Some(bytes.into_bytes())
    }
}

/// §4.2.1.2: two states take turns. There are at least two weights.
fn put_weights(out: &mut Output, weights: &[u8], shape: Distribution, fault: Option<CodingFault>) {
    let spare = shape.spare.map(|spare| spare.min(LONGEST_CODE.into()));
    let table = Distribution { spare, ..shape }.table(weights, 16, 6);
    table
        .describe(out, if let Some(CodingFault::Table(3, lie)) = fault { Some(lie) } else { None });
    let (mut bits, mut states) = (LsbWriter::default(), [None; 2]);
    for (at, &weight) in weights.iter().enumerate().rev() {
        states[at % 2] = Some(match states[at % 2] {
            Some(next) => table.state_before(&mut bits, weight, next),
            None => table.last_state(weight),
        });
    }
    states.into_iter().rev().flatten().for_each(|state| table.put_first_state(&mut bits, state));
    out.put(backward_stream(bits, None));
}
