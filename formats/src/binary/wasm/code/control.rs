//! Writes blocks, branches and calls.

use super::{Fault, Label, Writer, constant, indexed};
use crate::binary::wasm::context::{Pick, any, pick};
use crate::binary::wasm::instruction::{Block, Callee, Clause, Control, Exit, Handlers};
use crate::binary::wasm::opcodes as op;
use crate::binary::wasm::types::ValType::{self, I32};
use crate::binary::wasm::types::{FuncType, Signature};
use crate::binary::wasm::{Fuel, Release};
use crate::parts::Index;

impl Writer<'_> {
    /// Writes all of a block but its first and its last opcode.
    pub(super) fn block(&mut self, block: &Block, results: &[ValType]) {
        for instruction in &block.instructions {
            self.instruction(instruction);
        }
        if let Some((exit, dead)) = &block.exit
            && self.exit(exit).is_some()
        {
            let height = self.label().height;
            self.stack.truncate(height);
            self.label().is_unreachable = true;
            dead.as_ref().and_then(|instruction| self.instruction(instruction));
        }
        self.leave(results);
    }

    pub(super) fn control(&mut self, control: &Control) -> Option<()> {
        match control {
            Control::Nop => self.out.put(&[op::NOP]),
            Control::Block(signature, block) => {
                let signature = self.open(op::BLOCK, signature);
                self.block(block, &signature.results);
                self.close(op::END, &signature);
            }
            Control::Loop(signature, block) => {
                let signature = self.open(op::LOOP, signature);
                self.burn_fuel();
                self.block(block, &signature.results);
                self.close(op::END, &signature);
            }
            Control::If(signature, then, otherwise) => {
                let signature = self.open(op::IF, signature);
                self.block(then, &signature.results);
                if otherwise.is_some() || signature.params != signature.results {
                    self.divide(op::ELSE, &signature.params);
                    match otherwise {
                        Some(block) => self.block(block, &signature.results),
                        None => self.leave(&signature.results),
                    }
                }
                self.close(op::END, &signature);
            }
            Control::Try(signature, block, handlers) => {
                self.needs(Release::Proposals)?;
                let signature = self.open(op::TRY, signature);
                self.block(block, &signature.results);
                self.handlers(handlers, &signature);
            }
            Control::BranchIf(label) => {
                let (depth, label) = self.target(*label, |_| true)?;
                self.take(&[&label.types[..], &[I32]].concat());
                self.outline.branches.push(self.out.len());
                indexed(self.out, op::BR_IF, depth);
                self.stack.extend(label.types);
            }
            Control::Call(callee) => self.call(callee, false)?,
            Control::Branches(count) => {
                for _ in 0..*count {
                    self.out.put(&[op::I32_CONST, 1]);
                    self.outline.branches.push(self.out.len());
                    self.out.put(&[op::IF, op::EMPTY, op::END]);
                }
            }
            Control::Nested { opcode, levels, is_closed } => {
                let condition: &[u8] = if *opcode == op::IF { &[op::I32_CONST, 1] } else { &[] };
                let level = [condition, &[*opcode, op::EMPTY]].concat();
                let levels =
                    self.out.fitting(levels.fourfold(), level.len() + usize::from(*is_closed));
                self.out.put(&level.repeat(levels));
                self.out.put(&[op::END].repeat(if *is_closed { levels } else { 0 }));
            }
        }
        Some(())
    }

    fn open(&mut self, opcode: u8, signature: &Signature) -> FuncType {
        let mut signature = signature.admitted(self.context.release);
        if self.context.release == Release::One {
            signature.params.clear();
        }
        if opcode == op::IF {
            self.take(&[&signature.params[..], &[I32]].concat());
            self.outline.branches.push(self.out.len());
        } else {
            self.take(&signature.params);
        }
        self.out.put(&[opcode]);
        match (&signature.params[..], &signature.results[..]) {
            ([], []) => self.out.byte(op::EMPTY),
            ([], [result]) => result.encode(self.out),
            _ => self.out.signed(self.context.type_index(&signature) as i64),
        }
        let types = if opcode == op::LOOP { &signature.params } else { &signature.results };
        self.labels.push(Label {
            types: types.clone(),
            height: self.stack.len(),
            ..Label::default()
        });
        self.outline.labels += 1;
        self.stack.extend(&signature.params);
        signature
    }

    /// Begins another arm of the innermost block, which finds `values` on its stack.
    fn divide(&mut self, opcode: u8, values: &[ValType]) {
        self.out.put(&[opcode]);
        let label = self.label();
        (label.is_unreachable, label.is_handler) = (false, opcode != op::ELSE);
        self.stack.extend(values);
    }

    fn close(&mut self, opcode: u8, signature: &FuncType) {
        self.out.put(&[opcode]);
        self.labels.pop();
        self.stack.extend(&signature.results);
    }

    fn handlers(&mut self, handlers: &Handlers, signature: &FuncType) {
        match handlers {
            Handlers::Catch { tags, all } => {
                for (tag, block) in tags {
                    let Some(tag) = any(*tag, self.context.tags.len()) else { continue };
                    self.divide(op::CATCH, &self.context.tags[tag.at].params.clone());
                    self.out.number(tag.stated);
                    self.block(block, &signature.results);
                }
                if let Some(block) = all {
                    self.divide(op::CATCH_ALL, &[]);
                    self.block(block, &signature.results);
                }
                self.close(op::END, signature);
            }
            Handlers::Delegate(label) => self.delegate(*label, signature),
            Handlers::AfterCatchAll(clause) => {
                self.divide(op::CATCH_ALL, &[]);
                self.leave(&signature.results);
                match clause {
                    Clause::Catch(tag) => {
                        indexed(self.out, op::CATCH, tag.of(self.context.tags.len(), 32));
                    }
                    Clause::CatchAll => self.out.put(&[op::CATCH_ALL]),
                    Clause::Delegate(label) => return self.delegate(*label, signature),
                }
                self.out.put(&[op::UNREACHABLE]);
                self.close(op::END, signature);
            }
        }
    }

    fn delegate(&mut self, label: Index, signature: &FuncType) {
        self.close(op::DELEGATE, signature);
        self.out.number(label.of(self.labels.len(), 32));
    }

    /// One of the labels that fit, and the depth to state for it.
    fn target(&self, index: Index, fits: impl Fn(&Label) -> bool) -> Option<(u64, Label)> {
        let inside_out: Vec<_> = self.labels.iter().rev().collect();
        let Pick { at, stated } = pick(index, &inside_out, |label| fits(label))?;
        Some((stated, inside_out[at].clone()))
    }

    fn exit(&mut self, exit: &Exit) -> Option<()> {
        match exit {
            Exit::Unreachable => self.out.put(&[op::UNREACHABLE]),
            Exit::Branch(label) => {
                let (depth, label) = self.target(*label, |_| true)?;
                self.take(&label.types);
                indexed(self.out, op::BR, depth);
            }
            Exit::Table(labels, default) | Exit::MixedTable(labels, default) => {
                let (depth, default) = self.target(*default, |_| true)?;
                let is_mixed = matches!(exit, Exit::MixedTable(..));
                let fits = |label: &Label| is_mixed || label.types == default.types;
                let target = |index: &Index| self.target(*index, fits);
                let depths: Vec<_> = labels.iter().filter_map(target).map(|it| it.0).collect();
                self.apply(op::BR_TABLE.into(), &[&default.types[..], &[I32]].concat(), &[])?;
                self.out.vector(&depths, |out, &depth| out.number(depth));
                self.out.number(depth);
            }
            Exit::VastTable(times) => {
                let operands = [&self.label().types[..], &[I32]].concat();
                self.apply(op::BR_TABLE.into(), &operands, &[])?;
                let count = self.out.fitting(*times, 1);
                self.out.count(count);
                self.out.put(&vec![0; count + 1]);
            }
            Exit::Return => self.apply(op::RETURN.into(), &self.labels[0].types.clone(), &[])?,
            Exit::TailCall(callee) => {
                self.needs(Release::Proposals)?;
                self.call(callee, true)?;
            }
            Exit::MismatchedTailCall(function) => {
                let differs = |callee: &FuncType| callee.results != self.labels[0].types;
                let function = pick(*function, &self.context.functions, differs)?;
                self.take(&self.context.functions[function.at].params.clone());
                indexed(self.out, op::RETURN_CALL, function.stated);
            }
            Exit::Throw(tag) => {
                let tag = any(*tag, self.context.tags.len())?;
                self.take(&self.context.tags[tag.at].params.clone());
                indexed(self.out, op::THROW, tag.stated);
            }
            Exit::Rethrow(label) => {
                let (depth, _) = self.target(*label, |label| label.is_handler)?;
                indexed(self.out, op::RETHROW, depth);
            }
            Exit::RethrowAny(label) => {
                indexed(self.out, op::RETHROW, label.of(self.labels.len(), 32))
            }
            Exit::Unfinished(immediates, inner) => {
                let start = self.out.len();
                self.exit(inner)?;
                self.out.break_off(start, *immediates);
            }
            Exit::Mistyped(value, inner) => {
                self.fault = Some(Fault::Mistyped(*value));
                self.exit(inner)?;
            }
        }
        Some(())
    }

    fn call(&mut self, callee: &Callee, is_tail: bool) -> Option<()> {
        let (Callee::Direct(function)
        | Callee::Indirect { function, .. }
        | Callee::Reference { function, .. }) = callee;
        let fits = |callee: &FuncType| !is_tail || callee.results == self.labels[0].types;
        let function = match callee {
            Callee::Reference { .. } => self.declared(*function)?,
            _ => pick(*function, &self.context.functions, fits)?,
        };
        let signature = self.context.functions[function.at].clone();
        let either = |plain, tail| if is_tail { tail } else { plain };
        self.burn_fuel();
        match callee {
            Callee::Direct(_) => {
                self.take(&signature.params);
                indexed(self.out, either(op::CALL, op::RETURN_CALL), function.stated);
            }
            Callee::Indirect { table, .. } => {
                let table = pick(*table, &self.context.tables, |&it| it == ValType::FuncRef)?;
                self.take(&[&signature.params[..], &[I32]].concat());
                self.out.put(&[either(op::CALL_INDIRECT, op::RETURN_CALL_INDIRECT)]);
                self.out.count(self.context.type_index(&signature));
                self.out.number(table.stated);
            }
            Callee::Reference { is_draft, .. } => {
                self.take(&signature.params);
                indexed(self.out, op::REF_FUNC, function.stated);
                self.out.put(&[either(op::CALL_REF, op::RETURN_CALL_REF)]);
                if !is_draft {
                    self.out.count(self.context.type_index(&signature));
                }
            }
        }
        self.stack.extend(signature.results);
        Some(())
    }

    /// Traps if no fuel is left, and otherwise takes one off it. The stack stays as it is.
    fn burn_fuel(&mut self) {
        if let Fuel::Unlimited = self.context.fuel {
            return;
        }
        self.context.burns_fuel = true;
        let (fuel, mut code) = (self.context.globals.len() as u64, self.out.sibling());
        indexed(&mut code, op::GLOBAL_GET, fuel);
        code.put(&[op::I32_EQZ, op::IF, op::EMPTY, op::UNREACHABLE, op::END]);
        indexed(&mut code, op::GLOBAL_GET, fuel);
        constant(&mut code, I32, 1);
        code.put(&[op::I32_SUB]);
        indexed(&mut code, op::GLOBAL_SET, fuel);
        self.out.put(code.bytes());
        self.outline.labels += 1;
    }
}
