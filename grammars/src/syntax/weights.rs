//! How much of a file each alternative is to have.
//!
//! Tuning gives each construction its share. With equal weights, a rule that lets any of 200
//! keywords be a name would take most of a file, and hardly any name would be an identifier.

use quickfuzz_generate::rules::{Body, RuleId, Rules};

use super::names::Names;
use super::{Branch, Meaning, Spelling};

/// A rule may have so many single keywords at the full weight.
const FEW: f64 = 4.0;

/// How many rules may stand between a name and its keywords.
const NEAR: usize = 2;

/// The least share of all weights that the kinds of statement have together.
const STATEMENTS: f64 = 0.25;

/// Raises the weights of the first choices inside the outermost lists. In a large grammar, a file
/// would otherwise have a few huge statements, and none that uses what another has declared.
pub(super) fn favour_statements(rules: &mut Rules, start: RuleId) {
    let (mut pending, mut statements) = (vec![(start, false)], Vec::new());
    let mut is_seen = vec![[false; 2]; rules.all().len()];
    while let Some((id, is_listed)) = pending.pop() {
        match &rules[id].body {
            _ if std::mem::replace(&mut is_seen[id][usize::from(is_listed)], true) => {}
            Body::Choice(all) if all.len() > 1 => statements.extend(is_listed.then_some(id)),
            body => {
                let is_listed = is_listed || matches!(body, Body::List(_));
                pending.extend(body.children().into_iter().map(|child| (child, is_listed)));
            }
        }
    }
    let weight = |id: RuleId| match &rules[id].body {
        Body::Choice(all) => all.iter().map(|it| it.weight).sum(),
        _ => 1.0,
    };
    let (all, own): (f64, f64) =
        ((0..rules.all().len()).map(weight).sum(), statements.iter().copied().map(weight).sum());
    for id in statements {
        if let Body::Choice(alternatives) = &mut rules[id].body {
            alternatives.iter_mut().for_each(|it| it.weight *= (STATEMENTS * all / own).max(1.0));
        }
    }
}

impl Names<'_> {
    pub fn weights(&self, branches: &[Branch<Meaning>]) -> Vec<f64> {
        let keyword = self.weight_of_keyword(branches);
        let drawn = (2.0 * self.keywords_within(branches, NEAR)).max(1.0);
        let weight = |branch| match self.lone_spelling(branch) {
            Some(Spelling::Fixed(_)) => keyword,
            Some(Spelling::Drawn(_)) => drawn,
            _ => 1.0,
        };
        branches.iter().map(weight).collect()
    }

    fn weight_of_keyword(&self, branches: &[Branch<Meaning>]) -> f64 {
        (FEW / self.keywords(branches).max(FEW)).sqrt()
    }

    /// What the single keywords weigh together, with those of the rules that are alternatives.
    fn keywords_within(&self, branches: &[Branch<Meaning>], levels: usize) -> f64 {
        let below = branches.iter().take(64).filter_map(|branch| match branch.lone()? {
            &Meaning::Rule(at) => {
                Some(self.keywords_within(&self.definitions[at].branches, levels.checked_sub(1)?))
            }
            Meaning::Terminal(_) => None,
        });
        let keywords = Some(self.keywords(branches)).filter(|&count| count > FEW).unwrap_or(0.0);
        keywords * self.weight_of_keyword(branches) + below.sum::<f64>()
    }

    fn keywords(&self, branches: &[Branch<Meaning>]) -> f64 {
        let is_keyword =
            |it: &&Branch<_>| matches!(self.lone_spelling(it), Some(Spelling::Fixed(_)));
        branches.iter().filter(is_keyword).count() as f64
    }

    fn lone_spelling(&self, branch: &Branch<Meaning>) -> Option<&Spelling> {
        let &Meaning::Terminal(id) = branch.lone()? else { return None };
        Some(&self.terminals[id].spelling)
    }
}
