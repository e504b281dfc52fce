//! Finds a derivation of a sample, by Earley's algorithm, which takes any context-free grammar.

use std::collections::{HashMap, HashSet};

use quickfuzz_generate::rules::{Body, DEEPEST, Derivation, RuleId};

use super::{Productions, Spelling, Symbol, Terminal, TerminalId};

/// A sample that takes more is treated as bytes. This is about 10,000 tokens of C.
const MOST_ITEMS: usize = 1 << 20;

/// A file, as the positions between its tokens or its bytes.
pub(crate) trait Input<'a> {
    /// The last position.
    fn end(&self) -> usize;

    /// The position after a terminal that stands at `at`, and its text.
    fn take(&self, terminal: TerminalId, at: usize) -> Option<(usize, &'a [u8])>;
}

/// How far one alternative of a rule has been read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    rule: u32,
    arm: u32,
    /// The symbols that have been read; for a list, the items, as far as their number matters.
    dot: u32,
    origin: u32,
}

struct Item {
    progress: Progress,
    /// The first way in which it was reached: the item before, and what was read since.
    link: Option<(u32, Child)>,
}

#[derive(Clone, Copy)]
enum Child {
    Item(u32),
    Terminal { id: u32, at: u32 },
}

struct Chart<'a, 'i> {
    productions: &'a Productions,
    terminals: &'a [Terminal],
    input: &'a dyn Input<'i>,
    items: Vec<Item>,
    /// For this position and those ahead: the items that end there, and what they are.
    agenda: HashMap<u32, (Vec<u32>, HashSet<Progress>)>,
    /// The items that wait at a position for a rule.
    waiting: HashMap<(u32, u32), Vec<u32>>,
    /// The rules that have been read as empty at the present position.
    empty: HashMap<u32, u32>,
}

pub(super) fn parse(
    productions: &Productions,
    terminals: &[Terminal],
    input: &dyn Input<'_>,
) -> Option<Derivation> {
    let (items, agenda, waiting, empty) = Default::default();
    let mut chart = Chart { productions, terminals, input, items, agenda, waiting, empty };
    let (start, end) = (productions.start as u32, u32::try_from(input.end()).ok()?);
    chart.predict(start, 0);
    let mut whole = None;
    while let Some(&at) = chart.agenda.keys().min() {
        let mut next = 0;
        while let Some(&id) = chart.agenda[&at].0.get(next) {
            let Progress { rule, origin, .. } = chart.items[id as usize].progress;
            if chart.process(id, at) && (rule, origin, at) == (start, 0, end) {
                whole.get_or_insert(id);
            }
            next += 1;
            (chart.items.len() <= MOST_ITEMS).then_some(())?;
        }
        chart.agenda.remove(&at);
        chart.empty.clear();
    }
    let mut derivation = Derivation::default();
    chart.derive(whole?, &mut derivation, DEEPEST)?;
    Some(derivation)
}

impl Chart<'_, '_> {
    fn add(&mut self, at: u32, progress: Progress, link: Option<(u32, Child)>) {
        let (ids, known) = self.agenda.entry(at).or_default();
        if known.insert(progress) {
            ids.push(self.items.len() as u32);
            self.items.push(Item { progress, link });
        }
    }

    fn predict(&mut self, rule: u32, at: u32) {
        let productions = self.productions;
        let is_list = matches!(productions.rules[rule as usize].body, Body::List(_));
        for (arm, symbols) in (0..).zip(&productions.arms[rule as usize]) {
            // Most of a list of keywords would otherwise fill the chart.
            let is_hopeless = matches!(symbols.first(), Some(&Symbol::Terminal { id, .. }) if self.take(id, at).is_none());
            if is_list || !is_hopeless {
                self.add(at, Progress { rule, arm, dot: 0, origin: at }, None);
            }
        }
    }

    /// Says whether the item is complete.
    fn process(&mut self, id: u32, at: u32) -> bool {
        let Progress { rule, arm, dot, origin } = self.items[id as usize].progress;
        let symbols = &self.productions.arms[rule as usize][arm as usize];
        let (next, is_complete) = match &self.productions.rules[rule as usize].body {
            Body::List(list) => {
                (symbols.first().filter(|_| list.max != Some(dot)), dot >= list.min)
            }
            _ => (symbols.get(dot as usize), dot as usize == symbols.len()),
        };
        match next.copied() {
            Some(Symbol::Rule(wanted)) => self.wait(id, wanted as u32, at),
            Some(Symbol::Terminal { id: terminal, .. }) => {
                if let Some(after) = self.take(terminal, at) {
                    self.advance(id, Child::Terminal { id: terminal as u32, at }, after);
                }
            }
            None => {}
        }
        if is_complete {
            if origin == at {
                self.empty.entry(rule).or_insert(id);
            }
            for parent in self.waiting.get(&(origin, rule)).cloned().unwrap_or_default() {
                self.advance(parent, Child::Item(id), at);
            }
        }
        is_complete
    }

    fn wait(&mut self, id: u32, rule: u32, at: u32) {
        let waiting = self.waiting.entry((at, rule)).or_default();
        waiting.push(id);
        if waiting.len() == 1 {
            self.predict(rule, at);
        }
        if let Some(&empty) = self.empty.get(&rule) {
            self.advance(id, Child::Item(empty), at);
        }
    }

    fn advance(&mut self, id: u32, child: Child, to: u32) {
        let progress = self.items[id as usize].progress;
        let dot = match &self.productions.rules[progress.rule as usize].body {
            Body::List(list) => (progress.dot + 1).min(list.max.unwrap_or(list.min)),
            _ => progress.dot + 1,
        };
        self.add(to, Progress { dot, ..progress }, Some((id, child)));
    }

    fn take(&self, terminal: TerminalId, at: u32) -> Option<u32> {
        match self.terminals[terminal].spelling {
            Spelling::End => (at as usize == self.input.end()).then_some(at),
            Spelling::Missing(_) => None,
            _ => self.input.take(terminal, at as usize).map(|(after, _)| after as u32),
        }
    }

    fn derive(&self, id: u32, out: &mut Derivation, levels: usize) -> Option<()> {
        let item = &self.items[id as usize];
        let links =
            std::iter::successors(item.link, |&(before, _)| self.items[before as usize].link);
        let children: Vec<_> = links.map(|(_, child)| child).collect();
        match self.productions.rules[item.progress.rule as RuleId].body {
            Body::List(_) => out.push(children.len() as u64),
            Body::Group(_) => {}
            _ => out.push(item.progress.arm.into()),
        }
        for child in children.into_iter().rev() {
            match child {
                Child::Item(id) => self.derive(id, out, levels.checked_sub(1)?)?,
                Child::Terminal { id, at } => {
                    if let Spelling::Drawn(_) = self.terminals[id as usize].spelling {
                        out.push_text(self.input.take(id as usize, at as usize)?.1);
                    }
                }
            }
        }
        Some(())
    }
}
