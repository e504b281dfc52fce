//! Why a generator could not be built.

use crate::Role;

/// Why a generator could not be built. A generator that has been built never fails.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name is that of no construction and no type.
    #[error("no construction or type is named {name:?}{}", did_you_mean(.suggestion))]
    #[non_exhaustive]
    UnknownName {
        /// The name as it was given.
        name: String,
        /// The nearest name, if one is near.
        suggestion: Option<String>,
    },
    /// Each construction that is left of a type leads back to it.
    #[error(
        "`{type_name}` cannot terminate: each construction that is left leads back to it; \
         allow one that does not"
    )]
    #[non_exhaustive]
    Endless {
        /// The type.
        type_name: String,
    },
    /// Every value needs a type that has no construction left.
    #[error("every value needs a `{type_name}`, and none of its constructions is left; allow one")]
    #[non_exhaustive]
    Empty {
        /// The type.
        type_name: String,
    },
    /// A construction was asked for that the profile does not allow.
    #[error("`{name}` is marked `{role}`, which this profile leaves out; use the profile `mixed`")]
    #[non_exhaustive]
    NotInProfile {
        /// The construction.
        name: String,
        /// Its role.
        role: Role,
    },
    /// A weight is negative, too large or not a number.
    #[error("the weight of {name:?} is {weight}; give a number from 0 to {MAX_WEIGHT}")]
    #[non_exhaustive]
    Weight {
        /// What the weight was given to.
        name: String,
        /// The weight.
        weight: f64,
    },
    /// The depth is past the limit.
    #[error("a depth of {depth} is past the limit; give at most {MAX_DEPTH}")]
    #[non_exhaustive]
    Depth {
        /// The depth that was asked for.
        depth: u32,
    },
    /// A spec has constructions of a type that the generated type does not contain.
    #[error("the spec builds `{type_name}`, which `{root}` does not contain; remove that entry")]
    #[non_exhaustive]
    Unrelated {
        /// The type that the spec builds.
        type_name: String,
        /// The type of the generator.
        root: String,
    },
    /// A pattern or a range asks for what its type's generator cannot build.
    #[error(
        "`{name}` asks for {wanted}, which the generator of `{type_name}` cannot build; \
         widen that generator, or skip the pattern"
    )]
    #[non_exhaustive]
    Unbuildable {
        /// The pattern or the field.
        name: String,
        /// The part of it that does not fit.
        wanted: String,
        /// The type or field that it does not fit.
        type_name: String,
    },
    /// The only functions that could end a value refused all the arguments that were tried.
    #[error(
        "the functions that build `{type_name}` refused every argument that was tried; \
         narrow their arguments with `#[generate(..)]`, or add a function that cannot fail"
    )]
    #[non_exhaustive]
    Refused {
        /// The type.
        type_name: String,
    },
}

pub(crate) const MAX_WEIGHT: f64 = 1e6;
pub(crate) const MAX_DEPTH: u32 = 1000;

pub(crate) fn check_weight(name: &str, weight: f64) -> Result<(), Error> {
    if (0.0..=MAX_WEIGHT).contains(&weight) {
        Ok(())
    } else {
        Err(Error::Weight { name: name.to_owned(), weight })
    }
}

fn did_you_mean(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}
