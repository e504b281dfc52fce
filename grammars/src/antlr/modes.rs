//! The modes of a lexer, each of which has tokens of its own.

/// The default mode is 0.
pub(super) type ModeId = usize;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Set(ModeId),
    Push(ModeId),
    Pop,
}

/// The present mode, and those to go back to.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Stack {
    mode: ModeId,
    below: Vec<ModeId>,
}

impl Stack {
    pub fn mode(&self) -> ModeId {
        self.mode
    }

    /// Says whether there was a mode to go back to each time, without which ANTLR's lexer fails.
    pub fn apply(&mut self, changes: &[Change]) -> bool {
        changes.iter().all(|&change| {
            let next = match change {
                Change::Set(mode) => Some(mode),
                Change::Push(mode) => {
                    self.below.push(self.mode);
                    Some(mode)
                }
                Change::Pop => self.below.pop(),
            };
            next.map(|mode| self.mode = mode).is_some()
        })
    }
}
