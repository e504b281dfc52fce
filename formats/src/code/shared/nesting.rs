//! Extreme nesting and repetition, which the encoder loops over and never recurses into.

use quickfuzz_generate::Generate;

use super::{Emit, Form, Language, Writer};
use crate::Output;
use crate::parts::Times;

/// A number of levels or repeats.
#[derive(Clone, Copy, Generate)]
pub(crate) enum Depth {
    /// Around the limits of parsers, so that some get through to the stages behind them.
    Deep(#[generate(range = 16..=256)] usize),
    #[generate(weight = 2)]
    Vast(Times),
    /// The same, but the most levels are as many as the budget allows.
    Utmost(Times),
}

impl Depth {
    /// The number, lowered until that many pieces of `bytes_each` fit in the budget.
    pub fn fitting(self, out: &Output, bytes_each: usize) -> usize {
        match self {
            Self::Deep(levels) => levels.min(Times::MOST.fitting(out, bytes_each)),
            Self::Vast(times) | Self::Utmost(times) => times.fitting(out, bytes_each),
        }
    }

    /// Writes `core` inside so many of `wrapper`: `[<0>]` nests, and `<0> + 1` makes a chain.
    pub fn nest<L: Language>(self, w: &mut Writer<'_, L>, wrapper: Form, core: &dyn Emit<L>) {
        let (open, close) = wrapper.halves();
        let depth =
            if let Self::Utmost(times) = self { Self::Vast(times.unlimited()) } else { self };
        let levels = depth.fitting(w.out, open.len() + close.len());
        w.put(&open.repeat(levels));
        core.emit(w);
        w.put(&close.repeat(levels));
    }

    /// Writes `core` under so many lines of `header`, each indented further than the last.
    pub fn nest_indented<L: Language>(
        self,
        w: &mut Writer<'_, L>,
        header: &str,
        core: &dyn Emit<L>,
    ) {
        // The indentation grows with the square of the levels, and `core` needs its share too.
        let affordable = (w.out.room() / 2 / w.indentation.len()).isqrt();
        let outside = w.level;
        for _ in 0..self.fitting(w.out, 4 * header.len()).min(affordable) {
            w.put(header);
            w.put("\n");
            w.level += 1;
        }
        core.emit(w);
        w.level = outside;
    }

    /// Writes `item` so many times, with its number from zero in place of each `<0>`.
    pub fn enumerate<L: Language>(self, w: &mut Writer<'_, L>, item: Form) {
        let bytes_each = item.len() + 2 * item.matches("<0>").count();
        (0..self.fitting(w.out, bytes_each)).for_each(|number| item.apply(w, &[&number]));
    }
}

/// What is around an enormously long list, and its item, in which `<0>` is the item's number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listing(pub &'static str, pub &'static str);

impl Listing {
    pub fn write<L: Language>(self, w: &mut Writer<'_, L>, count: Depth) {
        let (before, after) = Form(self.0).halves();
        Form(before).apply_indented(w, &[]);
        count.enumerate(w, Form(self.1));
        w.put(after);
    }
}

#[cfg(test)]
mod tests {
    use super::super::written;
    use super::*;

    const VAST: Depth = Depth::Vast(Times::MOST);

    #[test]
    fn levels_are_balanced() {
        assert_eq!(written(99, |w| Depth::Deep(2).nest(w, Form("[<0>]"), &"x")), "[[x]]");
        assert_eq!(written(99, |w| Depth::Deep(2).nest_indented(w, "a", &"x")), "a\n  a\n    x");
        assert_eq!(written(99, |w| Depth::Deep(2).enumerate(w, Form("a<0>,"))), "a0,a1,");
        assert_eq!(written(1 << 20, |w| VAST.nest(w, Form("(<0>)"), &"x")).len(), 200_001);
        let utmost = Depth::Utmost(Times::MOST);
        assert!(written(1 << 20, |w| utmost.nest(w, Form("(<0>)"), &"x")).len() > 900_000);
    }

    #[test]
    fn levels_fit_the_budget() {
        for budget in [100, 5000, 1 << 20] {
            let lengths = [
                written(budget, |w| VAST.nest(w, Form("function(){<0>}"), &"x")).len(),
                written(budget, |w| VAST.nest_indented(w, "if 1:", &"x")).len(),
                written(budget, |w| VAST.enumerate(w, Form("name<0> = <0>;"))).len(),
            ];
            assert!(lengths.iter().all(|len| (budget / 4..=budget).contains(len)), "{lengths:?}");
        }
    }
}
