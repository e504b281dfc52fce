//! What deriving and composing cost, over a generator that is written by hand for the same
//! distribution: `cargo bench -p quickfuzz-generate`.
//!
//! In each round, one side and then the other makes and drops about as many nodes. The figure is
//! the median of the rounds' ratios, so that other load on the machine cancels out.

use std::hint::black_box;
use std::time::Instant;

use quickfuzz_generate::{Error, Generate, Generator, Goal, interface, patterns, spec};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const DEPTH: u32 = 10;
const ROUNDS: usize = 501;
const NODES_A_ROUND: usize = 30_000;

trait Tree: Generate {
    fn by_hand(rng: &mut Xoshiro256PlusPlus, depth: u32) -> Self;
    fn nodes(&self) -> usize;
}

/// A tree with a leaf, a number, some unary nodes and some binary ones, all equally likely; and a
/// second set of constructions with the same distribution, made of functions and a pattern.
macro_rules! tree {
    ($module:ident; $($unary:ident)*; $($binary:ident)*; $($leaf:ident)*) => {
        mod $module {
            #![allow(non_snake_case, dead_code, reason = "each function is named after its variant, and values are only counted")]
            use super::*;

            #[derive(Generate)]
            pub enum Html {
                Number(#[generate(range = 0..=999)] u32),
                $($leaf,)*
                $($unary(Box<Html>),)*
                $($binary(Box<Html>, Box<Html>),)*
            }

            /// The position of each variant, for the hand-written `match`.
            #[repr(u32)]
            enum Position { Number, $($leaf,)* $($unary,)* $($binary,)* Count }

            #[interface(pub Functions for Html)]
            pub mod functions {
                use super::Html;

                $(pub fn $leaf() -> Html { Html::$leaf })*
                $(pub fn $unary(inner: Html) -> Html { Html::$unary(Box::new(inner)) })*
            }

            #[patterns(pub Patterns)]
            fn is_binary(html: &Html) -> bool {
                match html {
                    $(Html::$binary(..) => true,)*
                    _ => false,
                }
            }

            impl Tree for Html {
                fn by_hand(rng: &mut Xoshiro256PlusPlus, depth: u32) -> Self {
                    const LEAVES: u32 = [Position::Number, $(Position::$leaf),*].len() as u32;
                    let position = rng.random_range(0..if depth == 0 { LEAVES } else { Position::Count as u32 });
                    let mut child = || Box::new(Self::by_hand(rng, depth - 1));
                    match position {
                        $(it if it == Position::$leaf as u32 => Self::$leaf,)*
                        $(it if it == Position::$unary as u32 => Self::$unary(child()),)*
                        $(it if it == Position::$binary as u32 => Self::$binary(child(), child()),)*
                        _ => Self::Number(rng.random_range(0..=999)),
                    }
                }

                fn nodes(&self) -> usize {
                    match self {
                        $(Self::$unary(inner))|* => 1 + inner.nodes(),
                        $(Self::$binary(left, right))|* => 1 + left.nodes() + right.nodes(),
                        _ => 1,
                    }
                }
            }

            pub fn compare_both() -> Result<(), Error> {
                let builder = Generator::<Html>::builder().depth(DEPTH).goal(Goal::declared());
                let composed = spec![Html::Number, functions::Functions::*, Patterns::*];
                let count = Position::Count as u32;
                compare(&format!("{count} constructions, derived"), &builder.clone().build()?);
                compare(&format!("{count} constructions, composed"), &builder.spec(composed).build()?);
                Ok(())
            }
        }
    };
}

tree!(small; Tag; Join Stack;);

tree!(large;
    U00 U01 U02 U03 U04 U05 U06 U07 U08 U09 U10 U11 U12 U13 U14 U15 U16 U17 U18 U19
    U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31 U32 U33 U34 U35 U36 U37 U38 U39
    U40 U41 U42 U43 U44 U45 U46 U47 U48 U49;
    B00 B01 B02 B03 B04 B05 B06 B07 B08 B09 B10 B11 B12 B13 B14 B15 B16 B17 B18 B19
    B20 B21 B22 B23 B24 B25 B26 B27 B28 B29 B30 B31 B32 B33 B34 B35 B36 B37 B38 B39
    B40 B41 B42 B43 B44 B45 B46 B47 B48 B49 B50 B51 B52 B53 B54 B55 B56 B57 B58 B59;
    L00 L01 L02 L03 L04 L05 L06 L07 L08 L09 L10 L11 L12 L13 L14 L15 L16 L17 L18
);

/// Returns a function that runs one round, and gives its nanoseconds for each node.
fn round<T: Tree>(make: impl Fn(u64) -> T) -> impl Fn() -> f64 {
    let (mut seeds, mut nodes) = (0, 0);
    while nodes < NODES_A_ROUND {
        nodes += make(seeds).nodes();
        seeds += 1;
    }
    move || {
        let start = Instant::now();
        (0..seeds).for_each(|seed| drop(black_box(make(seed))));
        start.elapsed().as_secs_f64() * 1e9 / nodes as f64
    }
}

fn compare<T: Tree>(name: &str, generator: &Generator<T>) {
    let by_hand = round(|seed| T::by_hand(&mut Xoshiro256PlusPlus::seed_from_u64(seed), DEPTH));
    let ours = round(|seed| generator.generate(seed));
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| (ours(), by_hand())).collect();
    rounds.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (ours, by_hand) = rounds[ROUNDS / 2];
    println!(
        "{name:28} {:.2}×: {ours:5.1} ns a node, against {by_hand:5.1} by hand",
        ours / by_hand
    );
}

fn main() -> Result<(), Error> {
    small::compare_both()?;
    large::compare_both()
}
