//! Lists that bind names which nothing uses: the parameters of a lambda, and targets.

use quickfuzz_generate::Generate;

use super::types::{Python, Writer};
use crate::code::shared::{Emit, Piece, emit, forms};

/// §6.14. It is written as a statement that makes the lambda.
#[derive(Generate)]
pub(crate) struct LambdaParameters {
    #[generate(range = 0..=2)]
    positional_only: usize,
    #[generate(range = 0..=2)]
    positional: usize,
    /// How many of those two kinds have no default.
    #[generate(range = 0..=3)]
    required: usize,
    #[generate(chance = 0.3)]
    has_rest: bool,
    #[generate(len = 0..=2)]
    keyword_only: Vec<KeywordDefault>,
    #[generate(chance = 0.3)]
    has_options: bool,
    #[generate(chance = 0.4)]
    has_last_comma: bool,
}

/// A list of targets (§7.2), and a value of the same shape.
#[derive(Generate)]
pub(crate) struct Unpacking(Binder, TargetList);

#[derive(Generate)]
struct TargetList {
    #[generate(len = 1..=3)]
    targets: Vec<ListedTarget>,
    #[generate(chance = 0.3)]
    has_starred: bool,
}

#[derive(Generate)]
enum ListedTarget {
    #[generate(weight = 0.2)]
    Name,
    #[generate(weight = 0.05)]
    List(TargetBrackets, TargetList),
}

forms! {
    KeywordDefault = ["", "=0"];
    TargetBrackets = ["(<0>)", "[<0>]"];
    /// `<0>` is the targets, and `<1>` the value.
    Binder = [
        "<0> = <1>", "for <0> in [<1>]: pass", "[0 for <0> in [<1>]]",
        "with Resource(<1>) as (<0>): pass",
    ];
}

impl Emit<Python> for LambdaParameters {
    fn emit(&self, w: &mut Writer<'_>) {
        let positional = |at| format!("a{at}{}", if at < self.required { "" } else { "=0" });
        let mut list: Vec<_> =
            (0..self.positional_only + self.positional).map(positional).collect();
        if self.positional_only > 0 {
            list.insert(self.positional_only, "/".into());
        }
        if self.has_rest || !self.keyword_only.is_empty() {
            list.push(if self.has_rest { "*rest" } else { "*" }.into());
        }
        list.extend(
            self.keyword_only.iter().zip(0..).map(|(default, at)| format!("k{at}{default}")),
        );
        list.extend(self.has_options.then(|| "**options".into()));
        let last_comma = (self.has_last_comma && !list.is_empty()).then_some(",");
        emit!(w, "_ = lambda ", list.join(", "), last_comma, ": 0");
    }
}

impl Emit<Python> for Unpacking {
    fn emit(&self, w: &mut Writer<'_>) {
        let Self(binder, targets) = self;
        binder.apply(w, &[targets, &Piece(|w: &mut Writer<'_>| targets.write_value(w))]);
    }
}

impl Emit<Python> for TargetList {
    fn emit(&self, w: &mut Writer<'_>) {
        w.join_with(&self.targets, ", ", |w, target| match target {
            ListedTarget::Name => w.put("a"),
            ListedTarget::List(brackets, inner) => brackets.apply(w, &[inner]),
        });
        if self.has_starred {
            w.put(", *b");
        } else if self.targets.len() == 1 {
            w.put(",");
        }
    }
}

impl TargetList {
    fn write_value(&self, w: &mut Writer<'_>) {
        w.put("[");
        w.join_with(&self.targets, ", ", |w, target| match target {
            ListedTarget::Name => w.put("1"),
            ListedTarget::List(_, inner) => inner.write_value(w),
        });
        w.put("]");
    }
}
