//! Regular expressions in the syntax of Perl and PCRE2. A file is one pattern, on one line.

mod class;
mod encode;

use quickfuzz_generate::Generate;

use self::class::{Class, Literal, Set};
use super::syntax::{Nesting, Reference, Run, Slip};
use crate::Format;
use crate::parts::{Boundary, Cutoff, Times, Word, words};

pub(super) const FORMAT: Format = Format::new::<Pattern>("regex", "Regular expression")
    .with_family("markup")
    .with_aliases(&["regexp", "pcre"])
    .with_density(8)
    .with_depth(24);

#[derive(Generate)]
struct Pattern {
    #[generate(chance = 0.3)]
    unicode: bool,
    #[generate(mean = 0.2)]
    settings: Vec<Setting>,
    /// Groups around it all.
    nesting: Nesting,
    #[generate(len = 1.., weight = 4)]
    terms: Vec<Term>,
    #[generate(mean = 0.4)]
    alternatives: Vec<Branch>,
    slip: Slip,
    #[generate(lie, weight = 0.7)]
    cutoff: Option<Cutoff>,
}

#[derive(Generate)]
struct Alternatives(Branch, #[generate(mean = 0.5)] Vec<Branch>);

#[derive(Generate)]
struct Branch(#[generate(weight = 6)] Vec<Term>);

#[derive(Generate)]
enum Term {
    #[generate(weight = 6)]
    Once(Atom),
    #[generate(weight = 10)]
    Repeated(Atom, Quantifier, Greed),
    Anchor(Anchor),
    Lookahead(Lookahead, Alternatives),
    /// Each alternative has a fixed length.
    Lookbehind(Lookbehind, #[generate(len = 1..=2)] Vec<Fixed>),
    #[generate(weight = 0.5)]
    Flags(Flags),
    /// Control of backtracking.
    #[generate(weight = 0.5)]
    Verb(Verb),
    #[generate(weight = 0.2)]
    Callout(Callout),
    #[generate(weight = 0.2)]
    Comment(Word),
    /// Groups that are only there to be called.
    #[generate(weight = 0.3)]
    Definition(Naming, Alternatives),
    /// Repeats inside repeats, which can make a matcher try exponentially many ways.
    #[generate(extreme)]
    Explosive(#[generate(range = 2..=40)] usize, Set, Quantifier),
    #[generate(extreme)]
    Endless(Box<Term>, Times, #[generate(chance = 0.5)] bool),
    #[generate(extreme)]
    Nested(GroupKind, Times),
    #[generate(exotic)]
    VariableLookbehind(Lookbehind, Alternatives),
    /// The syntax of another engine.
    #[generate(exotic, weight = 2)]
    Foreign(ForeignSyntax),
    #[generate(lie, weight = 3)]
    Malformed(MalformedTerm),
    #[generate(lie, weight = 0.5)]
    Slipped(Box<Atom>, Slip),
}

#[derive(Generate)]
enum Atom {
    #[generate(weight = 5)]
    Literal(Literal),
    Word(Word, Run),
    /// Between `\Q` and `\E`.
    #[generate(weight = 0.3)]
    Quoted(Word, Metacharacter),
    #[generate(weight = 4)]
    Set(Set),
    #[generate(weight = 0.5)]
    Sequence(Sequence),
    #[generate(weight = 3)]
    Class(Class, Slip),
    #[generate(weight = 8)]
    Capture(Naming, Alternatives, Slip),
    #[generate(weight = 4)]
    Group(GroupKind, Alternatives),
    /// Each alternative numbers its groups from the same start.
    #[generate(weight = 0.5)]
    BranchReset([Set; 2]),
    #[generate(weight = 2)]
    BackReference(Reference, ReferenceSyntax, Slip),
    /// A group, as a subroutine.
    Call(Reference, CallSyntax, Slip),
    /// The whole pattern, after a character that keeps it from looping.
    #[generate(weight = 0.3)]
    Recursion(Literal),
    #[generate(weight = 2)]
    Conditional(Condition, Slip, Branch, #[generate(chance = 0.6)] Option<Branch>),
}

#[derive(Generate)]
struct Fixed(#[generate(len = 0..=3)] Vec<FixedTerm>);

#[derive(Generate)]
enum FixedTerm {
    #[generate(weight = 0.4)]
    Literal(Literal),
    #[generate(weight = 0.4)]
    Set(Set, #[generate(chance = 0.3, range = 0..=3)] Option<u8>),
    #[generate(weight = 0.2)]
    Class(Class),
    #[generate(weight = 0.2)]
    Group(Fixed),
    #[generate(weight = 0.2)]
    Anchor(FixedAnchor),
}

#[derive(Generate)]
enum Condition {
    Group(Reference, ConditionSyntax),
    #[generate(weight = 0.5)]
    Listed(ListedCondition),
    #[generate(weight = 0.5)]
    Lookahead(#[generate(chance = 0.5)] bool, Branch),
}

#[derive(Generate)]
enum Quantifier {
    #[generate(weight = 4)]
    Symbol(QuantifierSymbol),
    Exactly(#[generate(range = 0..=3)] u8),
    AtLeast(#[generate(range = 0..=3)] u8),
    /// The least, and how many more there may be.
    Between(#[generate(range = 0..=2)] [u8; 2]),
    #[generate(extreme, weight = 2)]
    Vast(#[generate(range = 100..=65535)] u16),
    #[generate(lie)]
    Boundary(Boundary, Boundary),
}

words! {
    /// These must come first.
    Setting = "(*UCP) (*CR) (*LF) (*CRLF) (*ANYCRLF) (*ANY) (*NUL) (*BSR_ANYCRLF) (*BSR_UNICODE) (*NOTEMPTY)
        (*NOTEMPTY_ATSTART) (*NO_AUTO_POSSESS) (*NO_DOTSTAR_ANCHOR) (*NO_JIT) (*NO_START_OPT)
        (*LIMIT_MATCH=1000) (*LIMIT_DEPTH=50) (*LIMIT_HEAP=100)";
    Anchor = r"^ $ ^ $ \b \B \A \Z \z \G [[:<:]] [[:>:]]";
    FixedAnchor = r"^ \b \B (?=a) (?<!b) (*F)";
    Greed = "|||?|?|+" by '|';
    QuantifierSymbol = "* + ?";
    Lookahead = "?= ?! ?= ?! *pla: *negative_lookahead: ?* *napla:";
    Lookbehind = "?<= ?<! ?<= ?<! *plb: *nlb: ?<* *naplb:";
    Flags = "i i m s x xx U J -i ^ ^i im-sx";
    GroupKind = "?: ?: ?: ?: ?> ?i: ?-i: ?sm: ?x: ?^U: *atomic: *sr: *asr:";
    Verb = "ACCEPT FAIL F COMMIT PRUNE SKIP THEN MARK:a :b COMMIT:a PRUNE:a SKIP:a THEN:b ACCEPT:a";
    Callout = "|1|255|\"a\"|'a''b'|{a}" by '|';
    Metacharacter = r"* ( [ | . $ ) ?";
    Sequence = r"\R \X";
    /// In each of these, `#` stands for a group's number, and `@` for its distance back.
    Naming = "|||||?<g#>|?P<g#>|?'g#'" by '|';
    ReferenceSyntax = r"\# \# \# \g{#} \g# \g{-@} \k<g#> \k'g#' \k{g#} \g{g#} (?P=g#)";
    CallSyntax = r"(?#) (?-@) \g<#> \g'-@' (?&g#) (?P>g#) \g<g#>";
    ConditionSyntax = "# -@ R# <g#> 'g#' g# R&g#";
    ListedCondition = "R VERSION>=10.4 VERSION=9 ?<=a ?<!b ?C1)(?=a";
    ForeignSyntax = r"\u0041 \u{41} \< \> \K \C a{,3} [[.a.]] [[=a=]] [a-z&&[^b]] [\w--\d] (?~a) (?u) (?a) (?n)
        \p{IsGreek} \p{Alpha} \N{SPACE} \l \U \y a{~1} (?[\w]) \(a\) a\{1\} (?<a-b>c) \k<-1> []a] [^]";
    MalformedTerm = r"( ) [ \ * a** a{2,1} a{65536} (? (?< (?<1>a) (?<a (?P (?Px) (?P<a>)(?P<a>) (?&) (?+ (?+0) (?-0) (?R
        (?0) (?1 (?z) (?i (?^-i) (?--i) (?# (?( (?(1 (?(0)a) (?(1)a|b|c) (?(?:a)b) (?(DEFINE)a|b) (?(VERSION>1)a)
        (?(VERSION=1000)a) (?(R999999)a) (?C256) (?C1 (?Ca) (?C'a (* (*NOSUCH) (*nosuch:a) (*MARK) (*MARK:a (*UTF)
        (*LIMIT_MATCH=) \g \g{ \g{0} \g{99999999999} \g<a \k \k<> \k<1> \8 \99 \c \cé \o \o{ \o{8} \o{7777777777} \x{ \x{}
        \x{g} \x{110000} \x{d800} \N{U+} \N{a} \p \p{ \p{} \p{Nosuch} \p{sc=} \p{a=b} \p1 \i (?=\K) (?<=\X) (?<=(?R))
        (?<=a{65535}a{9}) (?<aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa>) (?|(?<a>)|(?<b>)) [:alpha:]";
}
