//! How the parts of a tagged enum are put together into what its `Deserialize` takes.

use super::any::Any;
use crate::shape::ShapeFn;
use crate::source::Hole;
use crate::{Generate, Source};

#[derive(Clone, Copy)]
pub(crate) enum Recipe {
    Leaf(Draw),
    Option,
    /// A list, or a tuple.
    Sequence,
    /// A list of pairs.
    Map,
    /// A struct, whose fields are given by their positions.
    Fields,
    /// Each variant has one field, or none.
    Enum(Tagging, &'static [&'static str]),
}

#[derive(Clone, Copy)]
pub(crate) enum Tagging {
    External,
    /// With the name of the tag.
    Internal(&'static str),
    Adjacent,
}

type Draw = fn(&mut Source<'_>, Hole) -> Any;

/// A type with no parts.
pub(super) struct Leaf {
    pub name: &'static str,
    pub shape: ShapeFn,
    pub draw: Draw,
    /// One that it takes, even if it is a `NonZero`.
    pub example: Any,
}

impl Leaf {
    /// The one that a visitor `expects`, in serde's words. What is not known gets anything.
    pub fn expected(expects: &str) -> Self {
        macro_rules! leaf {
            ($leaf:ty, $convert:expr, $example:expr) => {
                Self {
                    name: std::any::type_name::<$leaf>(),
                    shape: <$leaf>::shape,
                    draw: |source, hole| $convert(<$leaf>::generate(source, hole).into()),
                    example: $convert($example),
                }
            };
        }
        match expects.trim_start_matches("a nonzero ") {
            "a boolean" => leaf!(bool, Any::Bool, false),
            "u8" => leaf!(u8, Any::Unsigned, 1),
            "u16" => leaf!(u16, Any::Unsigned, 1),
            "u32" => leaf!(u32, Any::Unsigned, 1),
            "u64" | "usize" => leaf!(u64, Any::Unsigned, 1),
            "i8" => leaf!(i8, Any::Int, 1),
            "i16" => leaf!(i16, Any::Int, 1),
            "i32" => leaf!(i32, Any::Int, 1),
            "i64" | "isize" => leaf!(i64, Any::Int, 1),
            "f32" | "f64" => leaf!(f64, Any::Float, 1.0),
            "a character" => leaf!(char, Any::Text, "a".to_owned()),
            "a string" | "path string" => leaf!(String, Any::Text, "a".to_owned()),
            unit if unit.starts_with("unit") => leaf!((), |()| Any::Null, ()),
            _ => leaf!(Any, std::convert::identity::<Any>, Any::Null),
        }
    }
}

impl Recipe {
    /// The value of its variant at `arm`, with these fields or items.
    pub(super) fn join(self, arm: usize, mut parts: Vec<Any>) -> Any {
        let pair = |entry| match entry {
            Any::List(pair) => <[Any; 2]>::try_from(pair).ok().map(<(Any, Any)>::from),
            _ => None,
        };
        match self {
            Self::Leaf(_) | Self::Option => parts.pop().unwrap_or(Any::Null),
            Self::Sequence => Any::List(parts),
            Self::Map => Any::Entries(parts.into_iter().filter_map(pair).collect()),
            Self::Fields => Any::Entries((0..).map(Any::Unsigned).zip(parts).collect()),
            Self::Enum(tagging, names) => tagging.tag(names[arm], parts.pop().unwrap_or(Any::Null)),
        }
    }
}

impl Tagging {
    pub(super) fn tag(self, name: &str, content: Any) -> Any {
        let name = Any::Text(name.to_owned());
        match (self, content) {
            (Self::External, content) => Any::Entries(vec![(name, content)]),
            (Self::Adjacent, content) => Any::List(vec![name, content]),
            (Self::Internal(tag), content) => {
                let entries =
                    if let Any::Entries(entries) = content { entries } else { Vec::new() };
                Any::Entries(
                    [(Any::Text(tag.to_owned()), name)].into_iter().chain(entries).collect(),
                )
            }
        }
    }
}

/// Fills a hole whose rule has a recipe.
pub(super) fn draw(source: &mut Source<'_>, hole: Hole) -> Any {
    let (rule, mut parts) = (hole.rule(source), Vec::new());
    let Some(recipe) = rule.recipe else { return Any::Null };
    if let Recipe::Leaf(draw) = recipe {
        return draw(source, hole);
    }
    if let crate::grammar::Kind::List(_) = rule.kind {
        hole.repeat(source, &mut |source, item, _| parts.push(draw(source, item)));
        return recipe.join(0, parts);
    }
    let mut chosen = hole.open(source);
    for _ in &chosen.construction(source).fields {
        let field = chosen.hole(source);
        parts.push(draw(source, field));
    }
    chosen.close(source);
    recipe.join(chosen.arm() as usize, parts)
}
