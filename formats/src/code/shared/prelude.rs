//! The imports and helpers that go before a program, if it mentions them.

/// Names and their definitions, sorted by name. No definition may need another.
pub(crate) struct Prelude(pub &'static [(&'static str, &'static str)]);

impl Prelude {
    /// The definitions of the names that stand in `program` before one of `.(),`.
    pub fn needed_by(&self, program: &[u8]) -> impl Iterator<Item = &'static str> {
        assert!(self.0.is_sorted_by_key(|&(name, _)| name));
        let mut is_needed = vec![false; self.0.len()];
        let mut start = 0;
        for (at, byte) in program.iter().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => continue,
                b'.' | b'(' | b')' | b',' if start < at => {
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

    /// The definitions whose names stand anywhere in `program`, in their own order: for a language
    /// that uses its helpers as values too. A program that is too long to search gets them all.
    pub fn mentioned_in(&self, program: &[u8]) -> impl Iterator<Item = &'static str> {
        let text = (program.len() <= 10_000).then(|| String::from_utf8_lossy(program));
        let is_needed = move |name| text.as_ref().is_none_or(|text| text.contains(name));
        self.0.iter().filter(move |it| is_needed(it.0)).map(|it| it.1)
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

    #[test]
    fn a_mention_is_enough_and_a_long_program_gets_everything() {
        let prelude = Prelude(&[("same", "S"), ("pause", "P")]);
        assert_eq!(prelude.mentioned_in(b"f = pause").collect::<String>(), "P");
        assert_eq!(prelude.mentioned_in(&[b' '; 20_000]).collect::<String>(), "SP");
    }
}
