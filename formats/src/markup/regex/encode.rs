//! Writes a [`Pattern`].

use super::{
    Alternatives, Atom, Branch, Condition, Fixed, FixedTerm, Naming, Pattern, Quantifier, Term,
};
use crate::markup::syntax::{Joined, Nesting, Reference, Registry};
use crate::parts::Part;
use crate::{Encode, Output};

/// A reader may compile a counted repeat of a group as so many copies. Past this many, repeats
/// lose their counts, so that valid patterns stay within its limit on size.
const MAX_COPIES: usize = 8;

struct Scope {
    unicode: bool,
    /// The capture groups, and whether each has a name.
    groups: Registry<bool>,
    /// How many times the counted repeats around this place copy it.
    copies: usize,
}

/// What tokens and escapes start with.
const OPENERS: &[&str] = &["\\", "[", "[:", "(?", "(*", "{"];

impl Encode for Pattern {
    fn encode(&self, out: &mut Output) {
        let scope = &mut Scope { unicode: self.unicode, groups: Registry::default(), copies: 1 };
        // The whole pattern is group zero.
        scope.groups.reserve(1);
        self.slip.write(out, |out| {
            write!(
                out,
                "{}{}",
                if self.unicode { "(*UTF)" } else { "" },
                Joined(&self.settings, "")
            );
            self.nesting.write(out, ["(", ")"], |out| {
                self.terms.iter().for_each(|term| term.write(out, scope));
                self.alternatives.iter().for_each(|branch| branch.write(out, scope, "|"));
            });
        });
        self.cutoff.inspect(|it| it.apply(out, OPENERS));
    }
}

impl Alternatives {
    /// Writes them as a group whose parenthesis `kind` follows.
    fn write(&self, out: &mut Output, scope: &mut Scope, kind: &str) {
        out.put("(");
        self.0.write(out, scope, kind);
        self.1.iter().for_each(|branch| branch.write(out, scope, "|"));
        out.put(")");
    }

    fn capture(&self, out: &mut Output, scope: &mut Scope, naming: Naming) {
        let begun = scope.groups.begin();
        self.write(out, scope, &naming.0.replace('#', &begun.number.to_string()));
        scope.groups.finish(begun, !naming.0.is_empty());
    }
}

impl Branch {
    fn write(&self, out: &mut Output, scope: &mut Scope, before: &str) {
        out.put(before);
        self.0.iter().for_each(|term| term.write(out, scope));
    }
}

impl Term {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Once(atom) => atom.write(out, scope),
            Self::Repeated(atom, quantifier, greed) => {
                let outer = scope.copies;
                let fits = outer * quantifier.copies() <= MAX_COPIES;
                scope.copies *= if fits { quantifier.copies() } else { 1 };
                atom.write(out, scope);
                write!(out, "{}{greed}", if fits { quantifier.text() } else { "*".to_owned() });
                scope.copies = outer;
            }
            Self::Anchor(anchor) => out.put(anchor.0),
            Self::Lookahead(kind, content) => content.write(out, scope, kind.0),
            Self::Lookbehind(kind, alternatives) => {
                write!(out, "({kind}");
                for (position, alternative) in alternatives.iter().enumerate() {
                    out.put(if position == 0 { "" } else { "|" });
                    alternative.write(out, scope);
                }
                out.put(")");
            }
            Self::Flags(flags) => write!(out, "(?{flags})"),
            Self::Verb(verb) => write!(out, "(*{verb})"),
            Self::Callout(argument) => write!(out, "(?C{argument})"),
            Self::Comment(text) => write!(out, "(?#{text})"),
            Self::Definition(naming, content) => {
                out.put("(?(DEFINE)");
                content.capture(out, scope, *naming);
                out.put(")");
            }
            Self::Explosive(levels, set, quantifier) => {
                out.put("(?:".repeat(*levels));
                set.write(out);
                write!(out, "{}$", format!("){}", quantifier.text()).repeat(*levels));
            }
            Self::Endless(term, times, alternating) => Part::Many(*times).write(out, |out| {
                term.write(out, scope);
                out.put(if *alternating { "|" } else { "" });
            }),
            Self::Nested(kind, times) => {
                Nesting::Deep(times.unlimited())
                    .write(out, [&format!("({kind}"), ")"], |out| out.put("a"));
            }
            Self::VariableLookbehind(kind, content) => content.write(out, scope, kind.0),
            Self::Foreign(syntax) => out.put(syntax.0),
            Self::Malformed(term) => out.put(term.0),
            Self::Slipped(atom, slip) => slip.write(out, |out| atom.write(out, scope)),
        }
    }
}

impl Atom {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        match self {
            Self::Literal(literal) => literal.write(out, scope.unicode),
            Self::Word(word, run) => run.write(out, |out| out.put(word)),
            Self::Quoted(word, symbol) => write!(out, "\\Q{word}{symbol}\\E"),
            Self::Set(set) => set.write(out),
            Self::Sequence(sequence) => out.put(sequence.0),
            Self::Class(class, slip) => slip.write(out, |out| class.write(out, scope.unicode)),
            Self::Capture(naming, content, slip) => {
                slip.write(out, |out| content.capture(out, scope, *naming));
            }
            Self::Group(kind, content) => content.write(out, scope, kind.0),
            Self::BranchReset([first, second]) => {
                let begun = scope.groups.begin();
                out.put("(?|(");
                first.write(out);
                out.put(")|(");
                second.write(out);
                out.put("))");
                scope.groups.finish(begun, false);
            }
            Self::BackReference(group, syntax, slip) => slip.write(out, |out| {
                // The group keeps a digit that follows out of the number.
                let text = scope.spell(*group, syntax.0).unwrap_or_default();
                let is_open = text.is_empty() || text.ends_with(|char: char| char.is_ascii_digit());
                out.put(if is_open { format!("(?:{text})") } else { text });
            }),
            Self::Call(group, syntax, slip) => slip.write(out, |out| {
                out.put(scope.spell(*group, syntax.0).as_deref().unwrap_or("(?:)"));
            }),
            Self::Recursion(guard) => {
                guard.write(out, scope.unicode);
                out.put("(?R)");
            }
            Self::Conditional(condition, slip, yes, no) => {
                slip.write(out, |out| condition.write(out, scope));
                yes.write(out, scope, "");
                no.iter().for_each(|no| no.write(out, scope, "|"));
                out.put(")");
            }
        }
    }
}

impl Scope {
    /// A reference in the given syntax, if there is a group that it can mean.
    fn spell(&mut self, reference: Reference, syntax: &str) -> Option<String> {
        let by_name = syntax.contains("g#") && syntax != "\\g#";
        let number = self.groups.resolve(reference, |is_named| is_named || !by_name)?;
        let distance = self.groups.reserve(0).saturating_sub(number);
        Some(syntax.replace('#', &number.to_string()).replace('@', &distance.to_string()))
    }
}

impl Condition {
    fn write(&self, out: &mut Output, scope: &mut Scope) {
        out.put("(?(");
        match self {
            Self::Group(group, syntax) => {
                out.put(scope.spell(*group, syntax.0).as_deref().unwrap_or("R"));
            }
            Self::Listed(condition) => out.put(condition.0),
            Self::Lookahead(negated, content) => {
                content.write(out, scope, if *negated { "?!" } else { "?=" });
            }
        }
        out.put(")");
    }
}

impl Fixed {
    fn write(&self, out: &mut Output, scope: &Scope) {
        for term in &self.0 {
            match term {
                FixedTerm::Literal(literal) => literal.write(out, scope.unicode),
                FixedTerm::Set(set, times) => {
                    set.write(out);
                    times.inspect(|times| write!(out, "{{{times}}}"));
                }
                FixedTerm::Class(class) => class.write(out, scope.unicode),
                FixedTerm::Group(content) => {
                    out.put("(?:");
                    content.write(out, scope);
                    out.put(")");
                }
                FixedTerm::Anchor(anchor) => out.put(anchor.0),
            }
        }
    }
}

impl Quantifier {
    fn copies(&self) -> usize {
        match *self {
            Self::Exactly(count) | Self::AtLeast(count) => count.max(1).into(),
            Self::Between([least, more]) => (least + more).max(1).into(),
            _ => 1,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Symbol(symbol) => symbol.to_string(),
            Self::Exactly(count) => format!("{{{count}}}"),
            Self::AtLeast(count) => format!("{{{count},}}"),
            Self::Between([least, more]) => format!("{{{least},{}}}", least + more),
            Self::Vast(most) => format!("{{{},{most}}}", most / 2),
            Self::Boundary(least, most) => format!("{{{},{}}}", least.value(17), most.value(33)),
        }
    }
}
