//! Walks a stack by the call frame information in `.eh_frame` (DWARF 5 §6.4).

use gimli::{
    CfaRule, Encoding, EvaluationResult, Location, RegisterRule, UnwindContext, UnwindExpression,
    Value,
};
use serde::{Deserialize, Serialize};

use super::binary::{Binary, Cache};
use super::{Address, Thread};

/// As many as the sanitizers print.
const MOST_FRAMES: usize = 256;

/// How far below the stack pointer a function may touch its stack.
const STACK_REACH: u64 = 64 << 10;

/// The link register's DWARF number on AArch64.
const LINK_REGISTER: usize = 30;

/// Keeps the tables of the files that it has met, so that a second stack costs little.
#[derive(Default)]
pub(crate) struct Unwinder(Cache<Binary>);

/// A stack as addresses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unwound {
    /// Innermost first. A caller's address is inside its call instruction.
    pub addresses: Vec<Address>,
    /// Whether the access that failed was to the stack's own end.
    pub faulted_on_stack: bool,
}

/// The state of one call.
struct Call<'a> {
    thread: &'a Thread,
    /// As [`Thread::registers`] gives them.
    registers: Vec<u64>,
    /// Whether a signal stopped it, so that its program counter is no return address.
    is_interrupted: bool,
}

impl Unwinder {
    /// Stops at the first address outside every file, since what follows a smashed frame is noise.
    /// `fault` is the address that the thread last failed to access.
    pub(crate) fn unwind(&mut self, thread: &Thread, fault: Option<u64>) -> Unwound {
        let mut call = Call { thread, registers: thread.registers(), is_interrupted: true };
        let mut addresses = Vec::new();
        let mut innermost = call.stack_pointer();
        for _ in 0..MOST_FRAMES {
            let caller = match self.locate(&call) {
                Some((address, binary)) => {
                    let caller = call.caller(binary, address.offset);
                    addresses.push(address);
                    caller
                }
                None if call.is_interrupted => call.caller_of_wild_jump(),
                None => None,
            };
            let Some(caller) = caller else { break };
            if caller.is_interrupted {
                // So far this was the target's signal handler. The crash is what it interrupted.
                addresses.clear();
                innermost = caller.stack_pointer();
            }
            call = caller;
        }
        let stack = innermost.saturating_sub(STACK_REACH)..call.stack_pointer();
        Unwound { addresses, faulted_on_stack: fault.is_some_and(|fault| stack.contains(&fault)) }
    }

    fn locate(&mut self, call: &Call<'_>) -> Option<(Address, &Binary)> {
        let counter = call.registers.last()?.checked_sub(u64::from(!call.is_interrupted))?;
        let mut code = call.thread.mappings.iter().filter(|mapping| mapping.is_code);
        let mapping = code.find(|mapping| mapping.range.contains(&counter))?;
        let binary = self.0.get(&mapping.path, Binary::read)?;
        let offset = binary.address_of(counter - mapping.range.start + mapping.start_in_file)?;
        Some((Address { module: mapping.path.clone(), offset }, binary))
    }
}

impl Call<'_> {
    fn stack_pointer(&self) -> u64 {
        self.registers[self.thread.machine.stack_pointer]
    }

    fn register(&self, register: gimli::Register) -> Option<u64> {
        self.registers.get(usize::from(register.0)).copied()
    }

    fn caller(&self, binary: &Binary, offset: u64) -> Option<Self> {
        let description = binary.description(offset)?;
        let (common, frames, mut context) =
            (description.cie(), binary.eh_frame(), UnwindContext::new());
        let row = description
            .unwind_info_for_address(&frames, &binary.bases, &mut context, offset)
            .ok()?;
        let evaluate = |code, start| self.evaluate(binary, common.encoding(), code, start);
        let base = match *row.cfa() {
            CfaRule::RegisterAndOffset { register, offset } => {
                self.register(register)?.wrapping_add_signed(offset)
            }
            CfaRule::Expression(code) => evaluate(code, None)?,
        };
        let mut registers = self.registers.clone();
        registers[self.thread.machine.stack_pointer] = base;
        for (register, rule) in row.registers() {
            let value = match *rule {
                RegisterRule::Offset(offset) => self.thread.word(base.wrapping_add_signed(offset)),
                RegisterRule::ValOffset(offset) => Some(base.wrapping_add_signed(offset)),
                RegisterRule::Register(other) => self.register(other),
                RegisterRule::Expression(code) => self.thread.word(evaluate(code, Some(base))?),
                RegisterRule::ValExpression(code) => evaluate(code, Some(base)),
                _ => continue,
            };
            if let Some(slot) = registers.get_mut(usize::from(register.0)) {
                // On a stack that has just overflowed, the slot for a register may not exist.
                *slot = value.unwrap_or(0);
            }
        }
        let return_address = *registers.get(usize::from(common.return_address_register().0))?;
        *registers.last_mut()? = return_address;
        // The outermost frame has no rule for its return address.
        let has_moved = return_address != *self.registers.last()?
            || row.register(common.return_address_register()) != RegisterRule::Undefined;
        let is_interrupted = common.is_signal_trampoline();
        has_moved.then_some(Self { thread: self.thread, registers, is_interrupted })
    }

    /// After a call through a bad pointer, nothing has happened but the call itself.
    fn caller_of_wild_jump(&self) -> Option<Self> {
        let machine = self.thread.machine;
        let mut registers = self.registers.clone();
        *registers.last_mut()? = if machine.call_pushes {
            registers[machine.stack_pointer] = self.stack_pointer().checked_add(8)?;
            self.thread.word(self.stack_pointer())?
        } else {
            self.registers[LINK_REGISTER]
        };
        Some(Self { thread: self.thread, registers, is_interrupted: false })
    }

    fn evaluate(
        &self,
        binary: &Binary,
        encoding: Encoding,
        code: UnwindExpression<usize>,
        start: Option<u64>,
    ) -> Option<u64> {
        let mut evaluation = code.get(&binary.eh_frame()).ok()?.evaluation(encoding);
        evaluation.set_max_iterations(1000);
        if let Some(start) = start {
            evaluation.set_initial_value(start);
        }
        let mut step = evaluation.evaluate();
        loop {
            step = match step.ok()? {
                EvaluationResult::Complete => break,
                EvaluationResult::RequiresMemory { address, .. } => {
                    evaluation.resume_with_memory(Value::Generic(self.thread.word(address)?))
                }
                EvaluationResult::RequiresRegister { register, .. } => {
                    evaluation.resume_with_register(Value::Generic(self.register(register)?))
                }
                _ => return None,
            };
        }
        match evaluation.as_result().first()?.location {
            Location::Address { address } => Some(address),
            _ => None,
        }
    }
}
