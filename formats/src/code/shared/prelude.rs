//! The imports and helpers that go before a program, if it mentions them.

/// Names and their definitions, sorted by name. No definition may need another.
pub(crate) struct Prelude(pub &'static [(&'static str, &'static str)]);

impl Prelude {
    /// The definitions of the names that stand in `program` before a `.` or a `(`.
    pub fn needed_by(&self, program: &[u8]) -> impl Iterator<Item = &'static str> {
        debug_assert!(self.0.is_sorted());
        let mut is_needed = vec![false; self.0.len()];
        let mut start = 0;
        for (at, byte) in program.iter().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => continue,
                b'.' | b'(' if start < at => {
                    let word = &program[start..at];
                    if let Ok(entry) = self.0.binary_search_by(|it| it.0.as_bytes().cmp(word)) {
                        is_needed[entry] = true;
                    }
                }
                _ => {}
            }
            start = at + 1;
        }
        self.0.iter().zip(is_needed).filter(|it| it.1).map(|it| it.0.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_names_are_defined_and_only_once() {
        let prelude = Prelude(&[("math", "M"), ("re", "R"), ("spent", "S")]);
        let needed = prelude.needed_by(b"spent(math.e, math.pi, more.x, 're')");
        assert_eq!(needed.collect::<String>(), "MS");
    }
}
