//! Which components, coefficients and bits each scan holds (§G.1.1).

use std::ops::Range;

use quickfuzz_generate::Generate;

use super::frame::Frame;

/// Which components share a sequential scan, or a scan of DC coefficients.
#[derive(Clone, Copy, Generate)]
pub(super) enum Grouping {
    /// As many as a scan may have.
    #[generate(weight = 4)]
    Interleaved,
    Separate,
    FirstApart,
    /// All, whatever the limits on components and on blocks in a minimum coded unit.
    #[generate(lie)]
    Crowded,
}

#[derive(Generate)]
pub(super) struct Script {
    /// The low bits of DC coefficients that are left for later.
    #[generate(range = 0..=2)]
    dc_shift: u8,
    #[generate(mean = 3)]
    steps: Vec<Step>,
    /// Scans of whatever the steps left out follow them.
    #[generate(chance = 0.35)]
    pub completed: bool,
}

/// A step that finds nothing left to do is skipped.
#[derive(Generate)]
enum Step {
    /// The next AC coefficients of a component, which is taken modulo their number.
    #[generate(weight = 2)]
    Band {
        #[generate(range = 0..12)]
        component: usize,
        #[generate(with = |source| *source.pick(&[1, 2, 3, 5, 9, 20, 63, 63]))]
        len: u8,
        #[generate(range = 0..=2)]
        shift: u8,
    },
    /// One more bit of an earlier scan, taken modulo the number of those that lack some.
    #[generate(weight = 2)]
    Refinement(#[generate(range = 0..12)] usize),
    /// A scan for each bit of each coefficient of the first component.
    #[generate(extreme, weight = 0.5)]
    BitByBit,
}

/// The parameters of a scan (§B.2.3).
#[derive(Clone)]
pub(super) struct Scan {
    pub components: Range<usize>,
    /// The first and the last coefficient.
    pub band: [u8; 2],
    /// The bit that the band's previous scan stopped at, or zero.
    pub high: u8,
    pub low: u8,
}

impl Grouping {
    /// Scans of `band` that between them hold each component once.
    pub fn scans(self, frame: &Frame, band: [u8; 2], low: u8) -> Vec<Scan> {
        let may_share = |group: Range<usize>| {
            let components = &frame.components[group.clone()];
            let blocks: usize = components.iter().map(|it| it.factors[0] * it.factors[1]).sum();
            let fits = group.len() <= 4 && blocks <= 10;
            match self {
                Self::Interleaved => fits,
                Self::Separate => false,
                Self::FirstApart => fits && group.start > 0,
                Self::Crowded => true,
            }
        };
        let mut scans = Vec::<Scan>::new();
        for next in 0..frame.components.len() {
            match scans.last_mut() {
                Some(scan) if may_share(scan.components.start..next + 1) => {
                    scan.components.end += 1
                }
                _ => scans.push(Scan { components: next..next + 1, band, high: 0, low }),
            }
        }
        scans
    }
}

impl Script {
    pub fn scans(&self, frame: &Frame, grouping: Grouping) -> Vec<Scan> {
        let mut progress =
            Progress { next: vec![1; frame.components.len()], ..Progress::default() };
        grouping.scans(frame, [0, 0], self.dc_shift).into_iter().for_each(|it| progress.add(it));
        for step in &self.steps {
            match *step {
                Step::Band { component, len, shift } => {
                    progress.band(component % frame.components.len(), len, shift);
                }
                Step::Refinement(which) => progress.refine(which),
                Step::BitByBit => {
                    // The scans of a long picture would not fit in the budget.
                    let bands = if frame.size[0] + frame.size[1] < 300 { 63 } else { 1 };
                    (0..bands).for_each(|_| progress.band(0, 1, 10));
                    progress.refine_all();
                }
            }
        }
        if self.completed {
            (0..frame.components.len()).for_each(|component| progress.band(component, 63, 0));
            progress.refine_all();
        }
        progress.scans
    }
}

#[derive(Default)]
struct Progress {
    scans: Vec<Scan>,
    /// The first coefficient of each component that no scan has had.
    next: Vec<u8>,
    /// The latest scan of each band that lacks bits.
    coarse: Vec<Scan>,
}

impl Progress {
    fn add(&mut self, scan: Scan) {
        if scan.low > 0 {
            self.coarse.push(scan.clone());
        }
        self.scans.push(scan);
    }

    fn band(&mut self, component: usize, len: u8, low: u8) {
        let first = self.next[component];
        if first < 64 {
            self.next[component] = (first + len).min(64);
            let band = [first, self.next[component] - 1];
            self.add(Scan { components: component..component + 1, band, high: 0, low });
        }
    }

    fn refine(&mut self, which: usize) {
        if let Some(which) = which.checked_rem(self.coarse.len()) {
            let scan = self.coarse.remove(which);
            self.add(Scan { high: scan.low, low: scan.low - 1, ..scan });
        }
    }

    fn refine_all(&mut self) {
        while !self.coarse.is_empty() {
            self.refine(0);
        }
    }
}
