use super::*;

const NEVER: u64 = u64::MAX;
const BLIND: Rationing = Rationing {
    jobs: NonZeroUsize::MIN,
    is_guided: false,
    has_tries: false,
    cost_of_killing: Duration::ZERO,
};
const GUIDED: Rationing = Rationing { is_guided: true, ..BLIND };

/// One worker, with a clock of its own.
struct Simulation {
    timing: Timing,
    now: Instant,
    /// How the runs end that are killed, and the others.
    ends: [End; 2],
}

impl Simulation {
    /// One whose first runs have taken a millisecond each.
    fn settled(chosen: Option<u64>, rationing: Rationing) -> Self {
        let now = Instant::now();
        let timing = Timing::new(chosen.map(Duration::from_millis)).rationed(rationing, now);
        let mut simulation =
            Self { timing, now, ends: [End::Killed { is_novel: false }, End::Other] };
        (0..SAMPLES).for_each(|_| drop(simulation.run(1)));
        simulation
    }

    fn run(&mut self, needs: u64) -> (Vec<u128>, Step) {
        self.run_as(Priority::Rationed, needs)
    }

    /// The limit of each attempt at an input that `needs` so many milliseconds, and the last step.
    fn run_as(&mut self, priority: Priority, needs: u64) -> (Vec<u128>, Step) {
        let (mut attempt, mut limits) = (self.timing.first(priority), Vec::new());
        let needs = Duration::from_millis(needs);
        loop {
            let took = needs.min(attempt.limit);
            limits.push(attempt.limit.as_millis());
            self.now += took;
            match self.timing.next(attempt, self.ends[usize::from(needs == took)], took, self.now) {
                Step::Again(next) => attempt = next,
                last => return (limits, last),
            }
        }
    }
}

/// The limit and the longer limit, in milliseconds, after runs of these many milliseconds.
fn limits(chosen: Option<u64>, runs: &[u64]) -> (u128, u128) {
    let mut timing = Timing::new(chosen.map(Duration::from_millis));
    for &run in runs {
        timing.learn(Duration::from_millis(run));
    }
    (timing.limit().as_millis(), timing.longer_limit().as_millis())
}

#[test]
fn the_limit_follows_the_first_runs() {
    assert_eq!(limits(None, &[]), (1000, 10_000));
    assert_eq!(limits(None, &[2, 3, 4]), (1000, 3000));
    assert_eq!(limits(None, &[400, 500, 600]), (5000, 15_000));
}

#[test]
fn neither_an_outlier_nor_later_runs_move_it() {
    assert_eq!(limits(None, &[2, 9000]).0, 1000);
    assert_eq!(limits(None, &[&[200; SAMPLES][..], &[900; 100]].concat()).0, 2000);
}

#[test]
fn a_chosen_limit_stays() {
    assert_eq!(limits(Some(50), &[]), (50, 150));
    assert_eq!(limits(Some(50), &[40, 40]), (50, 150));
}

#[test]
fn a_run_gets_ever_longer_limits_until_it_ends() {
    let attempts = |needs| Simulation::settled(None, BLIND).run(needs);
    assert_eq!(attempts(20), (vec![30], Step::Stand));
    assert_eq!(attempts(500), (vec![30, 1000], Step::Stand));
    assert_eq!(attempts(NEVER), (vec![30, 1000, 3000], Step::Stand));
}

#[test]
fn only_a_run_that_needed_the_longer_limit_is_slow() {
    let mut simulation = Simulation::settled(Some(100), Rationing { has_tries: true, ..BLIND });
    for needs in [50, 200, NEVER, 200, NEVER] {
        assert_eq!(simulation.run(needs).1, Step::Stand);
    }
    assert_eq!((simulation.timing.slow_runs(), simulation.timing.cut_runs()), (2, 0));
}

#[test]
fn repeats_keep_to_their_share_of_the_time() {
    for (rationing, share) in [(BLIND, BLIND_SHARE), (GUIDED, GUIDED_SHARE)] {
        let mut simulation = Simulation::settled(None, rationing);
        let started = simulation.now;
        let repeats = (0..10_000).filter(|_| simulation.run(200).1 == Step::Stand).count();
        let spent = 0.2 * repeats as f64 / (simulation.now - started).as_secs_f64();
        assert!((spent / share - 1.0).abs() < 0.05, "{spent}");
        assert_eq!(simulation.timing.cut_runs(), 10_000 - repeats as u64);
    }
}

#[test]
fn with_tries_a_blind_campaign_rations_only_further_hangs() {
    let mut simulation = Simulation::settled(None, Rationing { has_tries: true, ..BLIND });
    assert!((0..100).all(|_| simulation.run(900) == (vec![1000], Step::Stand)));
    assert_eq!(simulation.run(NEVER), (vec![1000, 3000], Step::Stand));
    let cut = (0..100).filter(|_| simulation.run(NEVER) == (vec![1000], Step::Cut)).count();
    assert!((90..100).contains(&cut), "{cut}");
}

#[test]
fn a_file_that_needs_a_verdict_is_never_cut() {
    let mut simulation = Simulation::settled(None, GUIDED);
    for _ in 0..3 {
        assert_eq!(simulation.run_as(Priority::Whole, NEVER), (vec![1000, 3000], Step::Stand));
    }
}

#[test]
fn slow_crashes_and_novel_runs_are_never_cut() {
    let killed = |is_novel| End::Killed { is_novel };
    for ends in [[killed(false), End::Crashed], [killed(true), End::Other]] {
        let mut simulation = Simulation { ends, ..Simulation::settled(None, GUIDED) };
        assert!((0..100).all(|_| simulation.run(100) == (vec![30, 1000], Step::Stand)));
    }
}

#[test]
fn a_slow_crash_is_rerun_with_time_to_spare() {
    let (timing, seconds) = (Timing::new(None), Duration::from_secs);
    assert_eq!(timing.rerun_limit(false, Duration::ZERO), seconds(1));
    assert_eq!(timing.rerun_limit(false, seconds(14)), seconds(42));
    assert_eq!(timing.rerun_limit(true, seconds(10)), seconds(3));
}
