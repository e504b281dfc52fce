//! Walks a stack by the call frame information in `.eh_frame` (DWARF 5 §6.4).

use gimli::{
    CfaRule, Encoding, EvaluationResult, Location, RegisterRule, UnwindContext, UnwindExpression,
    Value,
};
use serde::{Deserialize, Serialize};

use super::binary::Binary;
use super::generated::{Guess, Return};
use super::modules::{Code, Modules};
use super::walk::{Activation, Walk};
use super::{Address, Registers, Thread, generated};

/// As many as the sanitizers print.
const MOST_FRAMES: usize = 256;

/// The link register's DWARF number on AArch64.
const LINK_REGISTER: usize = 30;

/// Keeps the tables of the files that it has met, so that a second stack costs little.
#[derive(Default)]
pub(crate) struct Unwinder {
    modules: Modules,
    context: UnwindContext<usize>,
}

/// A stack as addresses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unwound {
    /// Innermost first. A caller's address is inside its call instruction.
    pub addresses: Vec<Address>,
    /// Whether the access that failed was to the stack's own end.
    pub faulted_on_stack: bool,
}

/// The state of one call.
#[derive(Clone)]
pub(super) struct Call<'a> {
    pub(super) thread: &'a Thread,
    /// As [`Registers::by_dwarf_number`] gives them.
    pub(super) registers: Vec<u64>,
    /// Whether a signal stopped it, so that its program counter is no return address.
    pub(super) is_interrupted: bool,
}

/// What lies beyond a call.
enum Beyond<'a> {
    Caller(Call<'a>),
    /// The call is its thread's first.
    Nothing,
    Unknown,
}

impl Unwinder {
    /// The calls of `thread` when it had these `registers`. They end at the first address outside
    /// all code, since what follows a smashed frame is noise.
    pub(crate) fn walk(&mut self, thread: &Thread, registers: &Registers) -> Walk {
        self.modules.forget_process();
        let registers = registers.by_dwarf_number();
        let mut call = Call { thread, registers, is_interrupted: true };
        let mut walk = Walk { calls: Vec::new(), is_certain: true };
        while walk.calls.len() < MOST_FRAMES {
            let mut activation = Activation::at(&call, walk.is_certain);
            let beyond = match self.locate(&call) {
                Some(Code::Generated) => {
                    walk.is_certain = false;
                    activation.address = Some(generated::address());
                    self.native_caller(&call).map_or(Beyond::Unknown, Beyond::Caller)
                }
                Some(Code::Compiled { binary, offset, path }) => {
                    activation.address = path.map(|it| Address { module: it.to_owned(), offset });
                    call.caller(&binary, offset, &mut self.context, &mut activation)
                        .unwrap_or(Beyond::Unknown)
                }
                None if call.is_interrupted => {
                    call.caller_of_wild_jump().map_or(Beyond::Unknown, Beyond::Caller)
                }
                None => Beyond::Unknown,
            };
            walk.calls.push(activation);
            walk.is_certain &= !matches!(beyond, Beyond::Unknown);
            let Beyond::Caller(caller) = beyond else { break };
            call = caller;
        }
        walk
    }

    fn locate<'a>(&mut self, call: &Call<'a>) -> Option<Code<'a>> {
        let counter = call.counter().checked_sub(u64::from(!call.is_interrupted))?;
        self.modules.locate(call.thread, counter)
    }

    /// Generated code has no tables, so this takes a guess that the tables beyond bear out.
    fn native_caller<'a>(&mut self, call: &Call<'a>) -> Option<Call<'a>> {
        if !call.thread.registers.machine.call_pushes {
            return call.caller_of_wild_jump().filter(|_| call.is_interrupted);
        }
        generated::best(generated::possible_callers(call).filter_map(|it| self.bear_out(it)))
    }

    fn bear_out<'a>(&mut self, mut call: Call<'a>) -> Option<Guess<'a>> {
        let mut guess = Guess { caller: call.clone(), returns: Vec::new() };
        for depth in 0..MOST_FRAMES {
            let Code::Compiled { binary, offset, .. } = self.locate(&call)? else {
                return (depth > 0).then_some(guess);
            };
            let mut activation = Activation::at(&call, false);
            match call.caller(&binary, offset, &mut self.context, &mut activation) {
                Some(Beyond::Caller(caller)) => call = caller,
                beyond => return matches!(beyond, Some(Beyond::Nothing)).then_some(guess),
            }
            if depth < generated::MOST_RETURNS {
                guess.returns.push(Return::new(&activation, &call));
            }
        }
        Some(guess)
    }
}

impl<'a> Call<'a> {
    pub(super) fn stack_pointer(&self) -> u64 {
        self.registers[self.thread.registers.machine.stack_pointer]
    }

    pub(super) fn counter(&self) -> u64 {
        self.registers[self.registers.len() - 1]
    }

    fn register(&self, register: gimli::Register) -> Option<u64> {
        self.registers.get(usize::from(register.0)).copied()
    }

    /// Also notes in `activation` what the tables tell of this call.
    fn caller(
        &self,
        binary: &Binary,
        offset: u64,
        context: &mut UnwindContext<usize>,
        activation: &mut Activation,
    ) -> Option<Beyond<'a>> {
        let description = binary.description(offset)?;
        let (common, frames) = (description.cie(), binary.eh_frame());
        let row =
            description.unwind_info_for_address(&frames, &binary.bases, context, offset).ok()?;
        let evaluate = |code, start| self.evaluate(binary, common.encoding(), code, start);
        let base = match *row.cfa() {
            CfaRule::RegisterAndOffset { register, offset } => {
                self.register(register)?.wrapping_add_signed(offset)
            }
            CfaRule::Expression(code) => evaluate(code, None)?,
        };
        let mut registers = self.registers.clone();
        registers[self.thread.registers.machine.stack_pointer] = base;
        let inside = offset.wrapping_sub(description.initial_address());
        let start = self.counter().wrapping_sub(inside + u64::from(!self.is_interrupted));
        (activation.function, activation.base) = (Some(start), base);
        for (register, rule) in row.registers() {
            let mut saved_at = |address| {
                if *register == common.return_address_register() {
                    activation.return_slot = Some(address);
                }
                self.thread.word(address)
            };
            let value = match *rule {
                RegisterRule::Offset(offset) => saved_at(base.wrapping_add_signed(offset)),
                RegisterRule::ValOffset(offset) => Some(base.wrapping_add_signed(offset)),
                RegisterRule::Register(other) => self.register(other),
                RegisterRule::Expression(code) => saved_at(evaluate(code, Some(base))?),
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
        let caller = Self { thread: self.thread, registers, is_interrupted };
        Some(if has_moved { Beyond::Caller(caller) } else { Beyond::Nothing })
    }

    /// After a call through a bad pointer, nothing has happened but the call itself.
    fn caller_of_wild_jump(&self) -> Option<Self> {
        let machine = self.thread.registers.machine;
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
