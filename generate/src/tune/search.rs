//! Minimises a smooth function: limited-memory BFGS with a backtracking line search.

use std::collections::VecDeque;

/// How many past steps shape the next one.
const MEMORY: usize = 8;

/// The most that one step moves a coordinate. Counts grow exponentially with the log weights, so
/// a longer step would mostly overflow.
const MAX_STEP: f64 = 1.0;

/// The function at one place.
pub(super) struct Point {
    pub at: Vec<f64>,
    pub cost: f64,
    pub gradient: Vec<f64>,
    /// For each coordinate, a guess at the inverse of its curvature, up to a common factor.
    pub scales: Vec<f64>,
}

/// When a search has done enough.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub steps: usize,
    /// It ends when several steps in a row each gain less than this.
    pub tolerance: f64,
}

/// A past step, and the change of gradient that came with it.
struct Step {
    moved: Vec<f64>,
    turned: Vec<f64>,
    curvature: f64,
}

pub(super) fn minimise(
    start: Vec<f64>,
    effort: Effort,
    evaluate: impl Fn(Vec<f64>) -> Point,
) -> Vec<f64> {
    let mut here = evaluate(start);
    let mut history = VecDeque::new();
    let mut idle = 0;
    for _ in 0..effort.steps {
        let Some(next) = line_search(&here, &direction(&here, &history), &evaluate) else {
            if history.is_empty() {
                break;
            }
            history.clear();
            continue;
        };
        let (moved, turned) = (minus(&next.at, &here.at), minus(&next.gradient, &here.gradient));
        let curvature = dot(&moved, &turned);
        if curvature > 0.0 {
            history.push_front(Step { moved, turned, curvature });
            history.truncate(MEMORY);
        }
        idle = if here.cost - next.cost < effort.tolerance { idle + 1 } else { 0 };
        here = next;
        if idle == 3 {
            break;
        }
    }
    here.at
}

/// The two-loop recursion (Nocedal, 1980), with `scales` as the first guess at the inverse Hessian.
fn direction(here: &Point, history: &VecDeque<Step>) -> Vec<f64> {
    let mut direction: Vec<_> = here.gradient.iter().map(|slope| -slope).collect();
    let mut amounts = Vec::new();
    for step in history {
        let amount = dot(&step.moved, &direction) / step.curvature;
        add(&mut direction, -amount, &step.turned);
        amounts.push(amount);
    }
    let factor = history.front().map_or(1.0, |step| {
        let scaled = step.turned.iter().zip(&here.scales).map(|(turn, scale)| turn * turn * scale);
        step.curvature / scaled.sum::<f64>()
    });
    direction.iter_mut().zip(&here.scales).for_each(|(it, scale)| *it *= factor * scale);
    for (step, amount) in history.iter().zip(amounts).rev() {
        let correction = amount - dot(&step.turned, &direction) / step.curvature;
        add(&mut direction, correction, &step.moved);
    }
    direction
}

/// A point along `direction` that is enough of a gain (Armijo's rule).
fn line_search(
    here: &Point,
    direction: &[f64],
    evaluate: impl Fn(Vec<f64>) -> Point,
) -> Option<Point> {
    let slope = Some(dot(&here.gradient, direction)).filter(|&slope| slope < 0.0)?;
    let longest = direction.iter().fold(0.0, |longest, it| it.abs().max(longest));
    let lengths =
        std::iter::successors(Some((MAX_STEP / longest).min(1.0)), |length| Some(length / 3.0));
    lengths.take(20).find_map(|length| {
        let mut at = here.at.clone();
        add(&mut at, length, direction);
        Some(evaluate(at)).filter(|next| next.cost <= here.cost + 1e-4 * length * slope)
    })
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn add(to: &mut [f64], factor: f64, other: &[f64]) {
    to.iter_mut().zip(other).for_each(|(to, other)| *to += factor * other);
}
