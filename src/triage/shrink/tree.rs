//! Shrinks a file by its tree of parts, so that its lengths and checksums stay right.

use std::ops::ControlFlow::{self, Continue};

use quickfuzz_formats::tree::{Node, Part};

use super::bytes::{self, halves};
use super::search::{Answer, Search};

/// A part may give way to one of its own kind that lies at most this many levels inside it. So
/// many of those are tried.
const HOISTED_LEVELS: usize = 3;
const MOST_HOISTED: usize = 8;

/// In one pass, on one way down. Deep nesting is far quicker cut as bytes than level by level.
const MOST_HOISTS: u8 = 4;

/// A pass is repeated if it has removed at least this fraction of the file.
const LEAST_GAIN: usize = 64;

/// What a candidate differs by.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Something is gone. The file may still be longer, if it was better compressed before.
    Removal,
    /// A number is smaller, which is worth a run only if the file is too.
    Guess,
}

/// Whether the file still fails with this part in the place of the one that is being shrunk.
type Test<'a> = dyn FnMut(&Part, Step) -> Answer + 'a;

/// The smaller part, if there is one.
type Outcome = ControlFlow<(), Option<Part>>;

#[derive(Clone, Copy)]
struct Pass {
    /// Whether single bytes are deleted too, which takes by far the most runs.
    is_thorough: bool,
    hoists_left: u8,
}

pub(super) fn shrink(search: &mut Search<'_>) -> ControlFlow<()> {
    let mut smallest = search.best().to_vec();
    let result = [false, true].into_iter().try_for_each(|is_thorough| {
        loop {
            let (before, file) = (smallest.len(), Part::file(search.best()));
            let Some(root) = file.open() else { return Continue(()) };
            let mut test = |file: &Part, step| {
                let is_wanted = step == Step::Removal || file.size() < search.best().len();
                let fails = is_wanted && search.restart_from(file.bytes())?;
                if fails && file.size() < smallest.len() {
                    smallest = file.bytes().to_vec();
                }
                search.check_clock().map_continue(|()| fails)
            };
            Pass { is_thorough, hoists_left: MOST_HOISTS }.node(&file, root, &mut test)?;
            if before - smallest.len() <= before / LEAST_GAIN {
                return Continue(());
            }
        }
    });
    // It is known to fail, so this takes no run.
    let _ = search.offer(&smallest);
    result
}

impl Pass {
    fn part(self, part: &Part, test: &mut Test<'_>) -> Outcome {
        let empty = part.with_bytes(Vec::new());
        if !part.is_item() && empty.size() < part.size() && test(&empty, Step::Removal)? {
            return Continue(Some(empty));
        }
        match part.open() {
            Some(node) => self.node(part, node, test),
            None => self.leaf(part, test),
        }
    }

    fn node(self, part: &Part, mut node: Node, test: &mut Test<'_>) -> Outcome {
        // The failure may need a wrong length, which writing the part anew would mend.
        node.parts_mut();
        let mended = node.close();
        if mended.bytes() != part.bytes() && !test(&mended, Step::Removal)? {
            return self.leaf(part, test);
        }
        let mut is_changed = delete_items(&mut node, test)?;
        for inner in if self.hoists_left > 0 { hoistable(part, &node) } else { Vec::new() } {
            if test(&inner, Step::Removal)? {
                let pass = Self { hoists_left: self.hoists_left - 1, ..self };
                return Continue(pass.part(&inner, test)?.or(Some(inner)));
            }
        }
        let mut order: Vec<_> = (0..node.parts().len()).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(node.parts()[at].size()));
        for at in order {
            let mut inner = node.parts()[at].clone();
            let smaller = self.part(&inner, &mut |candidate, step| {
                node.parts_mut()[at] = candidate.clone();
                test(&node.close(), step)
            })?;
            is_changed |= smaller.map(|smaller| inner = smaller).is_some();
            node.parts_mut()[at] = inner;
        }
        Continue(is_changed.then(|| node.close()))
    }

    fn leaf(self, leaf: &Part, test: &mut Test<'_>) -> Outcome {
        if let Some(order) = leaf.order() {
            for number in (0..2).filter(|&number| number < order.read(leaf.bytes())) {
                let mut bytes = leaf.bytes().to_vec();
                order.write(number, &mut bytes);
                if test(&leaf.with_bytes(bytes.clone()), Step::Guess)? {
                    return Continue(Some(leaf.with_bytes(bytes)));
                }
            }
            return Continue(None);
        }
        let mut passes = |bytes: &[u8]| test(&leaf.with_bytes(bytes.to_vec()), Step::Removal);
        let search = &mut Search::new(leaf.bytes(), None, &mut passes);
        if self.is_thorough { bytes::shrink(search) } else { bytes::cut_end(search) }?;
        Continue(
            (search.best().len() < leaf.size()).then(|| leaf.with_bytes(search.best().to_vec())),
        )
    }
}

/// All at once, then half of them at a time, and so on. Says whether any has gone.
fn delete_items(node: &mut Node, test: &mut Test<'_>) -> Answer {
    let first = node.parts().iter().take_while(|part| !part.is_item()).count();
    let count = |node: &Node| node.parts()[first..].iter().take_while(|it| it.is_item()).count();
    let before = count(node);
    for length in halves(before) {
        let mut start = 0;
        while start < count(node) {
            let mut without = node.clone();
            without.parts_mut().drain(first + start..first + count(node).min(start + length));
            if test(&without.close(), Step::Removal)? {
                *node = without;
            } else {
                start += length;
            }
        }
    }
    Continue(count(node) < before)
}

/// The nearest parts inside `node` that could stand in the place of `part`, which it was.
fn hoistable(part: &Part, node: &Node) -> Vec<Part> {
    let mut level = node.parts().to_vec();
    for _ in 0..HOISTED_LEVELS {
        let like = level.iter().filter(|it| part.is_like(it) && it.size() < part.size());
        let found: Vec<_> = like.take(MOST_HOISTED).map(|it| part.replaced_by(it)).collect();
        if !found.is_empty() {
            return found;
        }
        let nodes = level.iter().filter_map(Part::open).take(MOST_HOISTED);
        level = nodes.flat_map(|node| node.parts().to_vec()).collect();
    }
    Vec::new()
}

#[cfg(all(test, feature = "all"))]
mod tests {
    use super::*;

    fn shrunk(input: &str, fails: impl Fn(&str) -> bool) -> String {
        let mut passes = |file: &[u8]| Continue(str::from_utf8(file).is_ok_and(&fails));
        let search = &mut Search::new(input.as_bytes(), None, &mut passes);
        assert!(shrink(search).is_continue());
        String::from_utf8(search.best().to_vec()).unwrap()
    }

    #[test]
    fn json_stays_json_and_loses_its_outer_levels() {
        let fails = |text: &str| {
            serde_json::from_str::<serde_json::Value>(text).is_ok() && text.contains("\"x\":7")
        };
        let input = r#"[1,{"a":[true,{"b":null,"x":7,"c":[2,3]}],"d":"text"},4]"#;
        assert_eq!(shrunk(input, fails), r#"[{"x":7}]"#);
    }

    #[test]
    fn deep_nesting_is_not_taken_off_level_by_level() {
        let (input, runs) = ("[".repeat(3000) + &"]".repeat(3000), std::cell::Cell::new(0));
        let fails = |text: &str| {
            runs.set(runs.get() + 1);
            text.starts_with(&"[".repeat(1000))
        };
        assert!(shrunk(&input, fails).len() < 1200);
        assert!(runs.get() < 2000, "{runs:?}");
    }

    #[test]
    fn an_element_keeps_its_end_tag() {
        let fails = |text: &str| text.contains("<needed>") && text.contains("</needed>");
        let input = "<a k='v'><b>one</b><c><needed>two</needed></c>three</a>";
        assert_eq!(shrunk(input, fails), "<needed></needed>");
    }
}
