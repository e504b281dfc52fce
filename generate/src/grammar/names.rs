//! The names that users give to types and constructions.

use super::{Grammar, Kind, RowId, RuleId};
use crate::Error;

/// What a name stands for. A generic type's name stands for each of its instances.
#[derive(Default)]
pub(crate) struct Named {
    /// The constructions; for a type, all of its own.
    pub rows: Vec<RowId>,
    /// The types, if the name is a type's.
    pub types: Vec<RuleId>,
}

impl Grammar {
    /// Looks up a full name, or failing that the end of one (`Comment` for `Node::Comment`).
    pub fn lookup(&self, name: &str) -> Result<Named, Error> {
        let wanted = self.present_name(name.trim());
        let suffix = format!("::{wanted}");
        let exact = self.find(|name| name == wanted || without_generics(name) == wanted);
        exact.or_else(|| self.find(|name| without_generics(name).ends_with(&suffix))).ok_or_else(
            || Error::UnknownName { name: name.to_owned(), suggestion: self.nearest(&wanted) },
        )
    }

    fn find(&self, matches: impl Fn(&str) -> bool) -> Option<Named> {
        let types: Vec<_> = (0..self.rules.len())
            .filter(|&id| {
                matches!(self.rules[id].kind, Kind::Type) && matches(&self.rules[id].name)
            })
            .collect();
        // The name of a family, such as `Tags` in `Tags::bold`, stands for all its members.
        let in_family = |id: RowId| {
            let row = &self.rows[id];
            matches!(self.rules[row.rule].kind, Kind::Type)
                && row.name.rsplit_once("::").is_some_and(|(family, _)| matches(family))
        };
        let rows: Vec<_> = (0..self.rows.len())
            .filter(|&id| {
                types.contains(&self.rows[id].rule) || matches(&self.rows[id].name) || in_family(id)
            })
            .collect();
        (!rows.is_empty()).then_some(Named { rows, types })
    }

    fn present_name(&self, name: &str) -> String {
        let renamed = self.aliases.iter().find_map(|(old, new)| {
            let rest = name.strip_prefix(old)?;
            (rest.is_empty() || rest.starts_with("::")).then(|| without_generics(new) + rest)
        });
        renamed.unwrap_or_else(|| name.to_owned())
    }

    fn nearest(&self, wanted: &str) -> Option<String> {
        let wanted = wanted.to_lowercase();
        let likeness = |name: &str| {
            let name = name.to_lowercase();
            let last = name.rsplit("::").next().unwrap_or_default();
            let like = |name| strsim::normalized_damerau_levenshtein(name, &wanted);
            like(&name).max(like(last) - 0.01)
        };
        let types = self.rules.iter().filter(|rule| matches!(rule.kind, Kind::Type));
        let names = types.map(|rule| &rule.name).chain(self.rows.iter().map(|row| &row.name));
        let scored = names.map(|name| without_generics(name)).map(|name| (likeness(&name), name));
        let (likeness, name) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
        (likeness >= 0.5).then_some(name)
    }
}

/// `Tree<Option<u8>>` for `app::Tree<core::option::Option<u8>>`.
pub(super) fn short(type_name: &str) -> String {
    let paths =
        type_name.split_inclusive(|char: char| !(char.is_alphanumeric() || "_:{}".contains(char)));
    paths.filter_map(|path| path.rsplit("::").next()).collect()
}

/// The short name behind its module's, to tell it from a namesake.
pub(super) fn qualified(type_name: &str) -> String {
    let path = type_name.split('<').next().unwrap_or_default();
    format!("{}::{}", path.rsplit("::").nth(1).unwrap_or_default(), short(type_name))
}

/// `Tree` for `app::Tree<u8>`.
pub(super) fn bare(type_name: &str) -> &str {
    let path = type_name.split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}

/// `Tree::Leaf` for `Tree<u8>::Leaf`.
fn without_generics(name: &str) -> String {
    let mut depth = 0;
    let outside = |char: &char| {
        let before = depth;
        depth += i32::from(*char == '<') - i32::from(*char == '>');
        before == 0 && depth == 0
    };
    name.chars().filter(outside).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn type_names_lose_their_paths() {
        let name = "app::ast::Pair<core::option::Option<u8>, [app::Leaf; 2]>";
        assert_eq!(short(name), "Pair<Option<u8>, [Leaf; 2]>");
        assert_eq!(qualified(name), "ast::Pair<Option<u8>, [Leaf; 2]>");
        assert_eq!(bare(name), "Pair");
        assert_eq!(without_generics("Pair<Option<u8>>::left"), "Pair::left");
    }
}
