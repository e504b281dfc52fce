//! Finds the blocks of a file by following its jumps, without ever taking data for code.
//!
//! Each function is first decoded straight through, which is called a *sweep*. A direct jump is
//! believed as it stands. What a table or a pointer leads to is a guess, and is believed only if
//! an instruction begins there in a function whose sweep met nothing like data.

use std::collections::BTreeSet;
use std::ops::Range;

use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::image::Image;
use super::{BREAKPOINT, Function, landing_pads};

// What is known of a byte of the text.
const IN_FUNCTION: u8 = 1;
/// A clean sweep has an instruction that begins here.
const SWEPT: u8 = 1 << 1;
/// An instruction reads it, or takes its address although no function begins here.
const REFERRED_TO: u8 = 1 << 2;
/// The flow reaches an instruction that begins here.
const FIRST: u8 = 1 << 3;
/// The flow reaches an instruction that has it, and begins earlier.
const LATER: u8 = 1 << 4;
/// A jump or a call leads here, or a branch that is not taken.
const ENTERED: u8 = 1 << 5;
/// The flow has met what cannot be code in its function.
const DOUBTED: u8 = 1 << 6;
/// It is entered from two places, or the instruction before it runs on into it.
const JOINT: u8 = 1 << 7;

/// What the flow has reached.
pub(super) struct Blocks<'a> {
    image: &'a Image<'a>,
    marks: Vec<u8>,
    /// The offsets that are yet to be followed.
    waiting: Vec<usize>,
}

/// What the sweeps have shown of tables.
#[derive(Default)]
struct Tables {
    /// Every address outside the text that some instruction names. A table ends at the next one.
    named: BTreeSet<u64>,
    /// Those that a function with an indirect jump names.
    suspected: Vec<u64>,
}

/// Calls `visit` with each instruction that is reached, and with the bytes that follow it.
pub(super) fn follow<'a>(
    image: &'a Image<'a>,
    mut visit: impl FnMut(&Instruction, &[u8]),
) -> Blocks<'a> {
    let mut blocks = Blocks { image, marks: vec![0; image.text.len()], waiting: Vec::new() };
    let mut tables = Tables::default();
    image.functions.iter().for_each(|function| blocks.sweep(function, &mut tables));
    for function in &image.functions {
        blocks.distrust_if_read(function);
        blocks.enter(function.range.start);
        for pad in function.handlers.iter().flat_map(|&area| landing_pads::of(image.from(area))) {
            blocks.guess(function.range.start.wrapping_add(pad));
        }
    }
    for &table in &tables.suspected {
        let end = tables.named.range(table..).nth(1).copied().unwrap_or(u64::MAX);
        blocks.read_table(table..end);
    }
    while let Some(offset) = blocks.waiting.pop() {
        blocks.walk(offset, &mut visit);
    }
    blocks
}

impl<'a> Blocks<'a> {
    /// Whether a breakpoint may take the place of the byte at `offset`.
    pub(super) fn is_instruction(&self, offset: u32) -> bool {
        let offset = offset as usize;
        self.marks[offset] & (FIRST | LATER | DOUBTED) == FIRST
            && self.image.text[offset] != BREAKPOINT
    }

    /// Whether `span` is one such instruction, that no jump leads into the middle of.
    pub(super) fn is_alone(&self, mut span: Range<u32>) -> bool {
        span.next().is_some_and(|first| self.is_instruction(first))
            && span.all(|offset| self.is_inside(offset))
    }

    /// Whether the byte at `offset` is part of an instruction, and the first of none.
    pub(super) fn is_inside(&self, offset: u32) -> bool {
        self.marks[offset as usize] & (SWEPT | FIRST | LATER | ENTERED | DOUBTED) == LATER
    }

    /// Whether a block that a branch leads to has another way in.
    pub(super) fn is_joint(&self, offset: u32) -> bool {
        self.marks.get(offset as usize).is_some_and(|marks| marks & JOINT != 0)
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = u32> {
        let entered = (0..).zip(&self.marks).filter(|&(_, marks)| marks & ENTERED != 0);
        entered.map(|(offset, _)| offset).filter(|&offset| self.is_instruction(offset))
    }

    fn sweep(&mut self, function: &Function, tables: &mut Tables) {
        let span = self.span(function);
        self.marks[span.clone()].iter_mut().for_each(|marks| *marks |= IN_FUNCTION);
        let (mut named, mut jumps_indirectly, mut is_clean) = (Vec::new(), false, true);
        for instruction in self.decoder(span.clone()) {
            is_clean &= !instruction.is_invalid();
            jumps_indirectly |= instruction.flow_control() == FlowControl::IndirectBranch;
            self.mark(instruction.ip(), SWEPT);
            match named_address(&instruction) {
                Some(address) if self.image.offset(address).is_none() => named.push(address),
                Some(address) if !self.is_function(address) => self.mark(address, REFERRED_TO),
                _ => {}
            }
        }
        if !is_clean {
            self.marks[span].iter_mut().for_each(|marks| *marks &= !SWEPT);
        }
        tables.suspected.extend(named.iter().filter(|_| jumps_indirectly));
        tables.named.extend(named);
    }

    /// Hand-written assembly may keep its constants between its instructions.
    fn distrust_if_read(&mut self, function: &Function) {
        let span = self.span(function);
        let marks = &mut self.marks[span];
        if marks.iter().any(|marks| marks & REFERRED_TO != 0) {
            marks.iter_mut().for_each(|marks| *marks &= !SWEPT);
        }
    }

    /// A `switch` has offsets from the table's start, if the code may be loaded anywhere. Otherwise
    /// it has addresses, as the table of a computed `goto` always does.
    fn read_table(&mut self, table: Range<u64>) {
        let image = self.image;
        for entry in table.clone().step_by(size_of::<i32>()) {
            let offset = image.from(entry).first_chunk().copied().map(i32::from_le_bytes);
            if !offset.is_some_and(|it| self.guess(table.start.wrapping_add_signed(it.into()))) {
                break;
            }
        }
        for entry in table.step_by(size_of::<u64>()) {
            if !image.pointer(entry).is_some_and(|target| self.guess(target)) {
                break;
            }
        }
    }

    /// Enters `address` if that is safe, and says whether it was.
    fn guess(&mut self, address: u64) -> bool {
        let is_safe = self.image.offset(address).is_some_and(|at| self.marks[at] & SWEPT != 0);
        if is_safe {
            self.enter(address);
        }
        is_safe
    }

    fn enter(&mut self, address: u64) {
        let Some(offset) = self.image.offset(address) else { return };
        let marks = &mut self.marks[offset];
        if *marks & ENTERED != 0 {
            *marks |= JOINT;
        } else if *marks & IN_FUNCTION != 0 {
            *marks |= ENTERED;
            self.waiting.push(offset);
        }
    }

    /// Decodes from `start` until the flow ends, or joins what is known.
    fn walk(&mut self, start: usize, visit: &mut impl FnMut(&Instruction, &[u8])) {
        let image = self.image;
        let Some(function) = self.function_at(image.text_address + start as u64) else { return };
        let end = self.span(function).end;
        let mut offset = start;
        for instruction in self.decoder(start..end) {
            if offset != start {
                self.marks[offset] |= JOINT;
            }
            // Data may follow a call that does not return.
            let is_data = offset != start && self.marks[offset] & REFERRED_TO != 0;
            if is_data || self.marks[offset] & (FIRST | DOUBTED) != 0 {
                return;
            }
            if instruction.is_invalid() {
                let span = self.span(function);
                return self.marks[span].iter_mut().skip(1).for_each(|marks| *marks |= DOUBTED);
            }
            let next = offset + instruction.len();
            self.marks[offset] |= FIRST;
            self.marks[offset + 1..next].iter_mut().for_each(|marks| *marks |= LATER);
            visit(&instruction, &image.text[next..end]);
            match instruction.flow_control() {
                FlowControl::ConditionalBranch => {
                    self.enter(instruction.near_branch_target());
                    if next < end && self.marks[next] & REFERRED_TO == 0 {
                        self.enter(instruction.next_ip());
                    }
                    return;
                }
                FlowControl::UnconditionalBranch => {
                    return self.enter(instruction.near_branch_target());
                }
                FlowControl::IndirectBranch | FlowControl::Return | FlowControl::Exception => {
                    return;
                }
                _ if matches!(instruction.mnemonic(), Mnemonic::Hlt | Mnemonic::Int3) => {
                    // A program that handles SIGTRAP goes on, but more often this is padding.
                    self.guess(instruction.next_ip());
                    return;
                }
                _ => offset = next,
            }
        }
    }

    fn mark(&mut self, address: u64, mark: u8) {
        if let Some(offset) = self.image.offset(address) {
            self.marks[offset] |= mark;
        }
    }

    fn is_function(&self, address: u64) -> bool {
        self.function_at(address).is_some_and(|function| function.range.start == address)
    }

    fn function_at(&self, address: u64) -> Option<&'a Function> {
        let functions = &self.image.functions;
        let found = functions.get(functions.partition_point(|it| it.range.end <= address));
        found.filter(|function| function.range.contains(&address))
    }

    fn span(&self, function: &Function) -> Range<usize> {
        let offset = |address: u64| (address - self.image.text_address) as usize;
        offset(function.range.start)..offset(function.range.end)
    }

    fn decoder(&self, span: Range<usize>) -> Decoder<'a> {
        let address = self.image.text_address + span.start as u64;
        Decoder::with_ip(64, &self.image.text[span], address, DecoderOptions::NONE)
    }
}

/// The address in its own file that an instruction names outright, if it names one.
fn named_address(instruction: &Instruction) -> Option<u64> {
    if instruction.is_ip_rel_memory_operand() {
        return Some(instruction.ip_rel_memory_address());
    }
    let is_table = instruction.op_kinds().any(|kind| kind == OpKind::Memory)
        && instruction.memory_base() == Register::None
        && instruction.memory_index_scale() == 8
        && instruction.mnemonic() != Mnemonic::Lea;
    is_table.then(|| instruction.memory_displacement64())
}
