//! Selectors (Selectors 4).

use std::fmt::{self, Display};

use quickfuzz_generate::Generate;

use super::token::{Ident, Quoted};
use crate::markup::syntax::{Joined, Maybe};
use crate::parts::{Boundary, words};

#[derive(Generate)]
pub(super) struct Selectors(#[generate(len = 1.., weight = 2)] Vec<Complex>);

#[derive(Generate)]
struct Complex {
    first: Compound,
    #[generate(mean = 0.5)]
    rest: Vec<(Combinator, Compound)>,
    #[generate(chance = 0.1)]
    pseudo_element: Option<PseudoElement>,
}

#[derive(Generate)]
struct Compound {
    #[generate(chance = 0.6)]
    element: Option<TypeSelector>,
    #[generate(mean = 0.8)]
    parts: Vec<Simple>,
}

#[derive(Generate)]
enum Simple {
    Class(Ident),
    /// Drawings number their elements in this way.
    #[generate(weight = 0.5)]
    Id(#[generate(range = 0..8)] u8),
    Attribute(AttributeName, Option<(Matcher, AttributeValue, Case)>),
    PseudoClass(PseudoClass),
    Nth(NthFunction, Step),
    #[generate(weight = 0.1)]
    NthOf(Step, Box<Compound>),
    #[generate(weight = 0.5)]
    Logical(LogicalFunction, #[generate(len = 1..=2)] Vec<Compound>),
    #[generate(lie, weight = 2)]
    Malformed(MalformedSelector),
}

#[derive(Generate)]
enum AttributeValue {
    #[generate(weight = 0.5)]
    Ident(Ident),
    #[generate(weight = 0.5)]
    Quoted(Quoted),
}

/// `An+B` (CSS Syntax 3, §6).
#[derive(Generate)]
enum Step {
    #[generate(weight = 0.7)]
    Spelled(SpelledStep),
    #[generate(weight = 0.5)]
    Numbers(i8, i8),
    #[generate(lie)]
    Boundary(Boundary, Boundary),
}

impl Display for Selectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Joined(&self.0, ", ").fmt(f)
    }
}

impl Display for Complex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)?;
        self.rest.iter().try_for_each(|(combinator, next)| write!(f, "{combinator}{next}"))?;
        Maybe("", &self.pseudo_element).fmt(f)
    }
}

impl Display for Compound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.element {
            None if self.parts.is_empty() => f.write_str("*"),
            _ => write!(f, "{}{}", Maybe("", &self.element), Joined(&self.parts, "")),
        }
    }
}

impl Display for Simple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class(name) => write!(f, ".{name}"),
            Self::Id(number) => write!(f, "#i{number}"),
            Self::Attribute(name, None) => write!(f, "[{name}]"),
            Self::Attribute(name, Some((matcher, value, case))) => match value {
                AttributeValue::Ident(value) => write!(f, "[{name}{matcher}{value}{case}]"),
                AttributeValue::Quoted(value) => write!(f, "[ {name} {matcher} {value}{case} ]"),
            },
            Self::PseudoClass(name) => write!(f, ":{name}"),
            Self::Nth(function, step) => write!(f, ":{function}({step})"),
            Self::NthOf(step, filter) => write!(f, ":nth-child({step} of {filter})"),
            Self::Logical(start, arguments) => write!(f, ":{start}{})", Joined(arguments, ",")),
            Self::Malformed(selector) => selector.fmt(f),
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spelled(step) => step.fmt(f),
            Self::Numbers(step, offset) => write!(f, "{step}n{offset:+}"),
            Self::Boundary(step, offset) => write!(f, "{}n-{}", step.value(33), offset.value(33)),
        }
    }
}

words! {
    Combinator = " | |>| > |+| + |~| ~ " by '|';
    TypeSelector = "a p div span li td body h1 g rect circle path text svg * A x-y *|a |a *|*";
    PseudoElement = "::before ::after :before :after ::first-line :first-letter ::marker ::selection
        ::placeholder ::part(a) ::slotted(p) ::-webkit-scrollbar";
    AttributeName = "class id href lang x data-a *|href |a";
    Matcher = "= ~= |= ^= $= *=";
    Case = "||| i| s" by '|';
    PseudoClass = "hover active focus link visited target root empty first-child last-child only-child
        first-of-type last-of-type only-of-type enabled disabled checked focus-within scope lang(en) dir(rtl)";
    NthFunction = "nth-child nth-last-child nth-of-type nth-last-of-type";
    LogicalFunction = "not(|not(|is(|where(|has(|has(> " by '|';
    SpelledStep = "odd|even|3|n|-n|+n|N|2n|n-1|-n-1|-n+3|2n- 1|2n - 1| +3n + 2 |-2n-0" by '|';
    MalformedSelector = ". # #1 .1 : ::: :unknown :not() :not(:not(a)) :nth-child() :nth-child(n-) :nth-child(1.5n)
        :nth-child(2m) :lang() [] [a=] [a==b] [1] q|a >> ::before:hover & , :not(::after)";
}
