//! The library, as its users see it.

#![allow(dead_code, reason = "most generated values are counted or printed, and never read")]

mod checking;
mod compile_errors;
mod derive;
mod interface;
mod literals;
mod mutation;
mod patterns;
mod profiles;
mod selection;
mod shrinking;
mod standard;
mod tapes;
mod tuning;

use quickfuzz_generate::{Generate, Generator};

#[derive(Clone, Debug, PartialEq, Generate)]
enum Tree {
    Leaf,
    Bud(u8),
    Node(Box<Tree>, Box<Tree>),
}

impl Tree {
    fn nodes(&self) -> usize {
        if let Self::Node(left, right) = self { 1 + left.nodes() + right.nodes() } else { 0 }
    }

    fn depth(&self) -> usize {
        if let Self::Node(left, right) = self { 1 + left.depth().max(right.depth()) } else { 0 }
    }
}

/// Mutual recursion through options, lists, tuples and a generic type, with every role.
#[derive(Clone, Debug, PartialEq, Generate)]
struct Program {
    #[generate(len = 1..)]
    body: Vec<Statement>,
    #[generate(lie)]
    is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Generate)]
enum Statement {
    Print(Expr),
    If {
        test: Expr,
        then: Labelled<Box<Statement>>,
        otherwise: Option<Box<Statement>>,
    },
    #[generate(alias = "Statement::Remark")]
    Comment(Comment),
    #[generate(exotic)]
    Goto(u8),
    #[generate(extreme)]
    Repeated(Box<Statement>, u16),
}

#[derive(Clone, Debug, PartialEq, Generate)]
enum Expr {
    Number(i32),
    Call(#[generate(len = 0..=3)] Vec<(bool, Expr)>),
    Lambda(Vec<Statement>),
    #[generate(lie)]
    Undefined(char),
}

#[derive(Clone, Debug, PartialEq, Generate)]
#[generate(alias = "Note")]
struct Comment(String);

#[derive(Clone, Debug, PartialEq, Generate)]
struct Labelled<T> {
    #[generate(chance = 0.25)]
    label: Option<Comment>,
    inner: T,
}

fn values<T>(generator: &Generator<T>, count: u64) -> impl Iterator<Item = T> {
    (0..count).map(|seed| generator.generate(seed))
}

#[track_caller]
fn assert_sample_agrees<T>(generator: &Generator<T>) {
    for (predicted, observed) in generator.predict().iter().zip(generator.sample(0..20_000).iter())
    {
        let slack = if predicted.mean == 0.0 { 0.0 } else { 0.06 * predicted.mean + 0.01 };
        assert!(
            (observed.mean - predicted.mean).abs() <= slack,
            "{predicted:?} against {}",
            observed.mean
        );
    }
}
