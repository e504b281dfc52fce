//! The document type declaration.

use quickfuzz_generate::Generate;

use super::Node;
use super::content::{CommonName, Content, Name, Prefix, ReservedAttribute, Text};
use crate::markup::syntax::{Nesting, Reference, Slip, Space, Url};
use crate::parts::{Part, Times, Word, words};

/// §2.8.
#[derive(Generate)]
pub(super) struct Doctype {
    #[generate(lie, weight = 0.3)]
    pub other_name: Option<Name>,
    #[generate(chance = 0.2)]
    pub external: Option<ExternalId>,
    pub slip: Slip,
    #[generate(weight = 16)]
    pub subset: Vec<Node<Markup>>,
    pub end: Slip,
}

/// §4.2.2.
#[derive(Generate)]
pub(super) enum ExternalId {
    System(Url),
    Public(PublicId, Url),
}

#[derive(Generate)]
pub(super) struct PublicId {
    pub owner: Word,
    pub marks: PublicMarks,
    #[generate(with = |source| 1 + source.count(3.0, 100))]
    pub repeats: usize,
}

/// §2.8, production 29.
#[derive(Generate)]
pub(super) enum Markup {
    /// §3.2.
    #[generate(weight = 3)]
    Element(DeclaredName, ContentSpec, Slip),
    /// §3.3.
    #[generate(weight = 3)]
    Attributes(DeclaredName, #[generate(mean = 2)] Vec<Definition>, Slip),
    /// §4.2.
    #[generate(weight = 5)]
    Entity(Entity, Part, Slip),
    #[generate(weight = 2)]
    Parameter(Parameter, Slip),
    ParameterReference(Reference, Slip),
    /// §4.7.
    Notation(NotationId, Part, Slip),
    /// §4.6.
    #[generate(weight = 0.3)]
    Predefined(Redeclaration),
    #[generate(weight = 0.5)]
    Space(Space),
    /// §3.4 allows it in external entities only.
    #[generate(lie, weight = 3)]
    Conditional(Conditional),
    /// Each entity refers to the one before it so many times.
    #[generate(extreme, weight = 6)]
    Amplifying(Chain, #[generate(range = 1..=10)] usize),
    /// Each entity refers to the one before it, and the first to the last.
    #[generate(lie, weight = 2)]
    Cycle(Chain),
    #[generate(extreme, weight = 2)]
    Crowd(Times, CrowdKind),
}

/// A DTD knows nothing of namespaces, so a prefix here need not be bound.
#[derive(Generate)]
pub(super) enum DeclaredName {
    #[generate(weight = 4)]
    Plain(Name),
    Prefixed(Prefix, CommonName),
}

#[derive(Generate)]
pub(super) enum ContentSpec {
    #[generate(weight = 0.5)]
    Empty,
    #[generate(weight = 0.5)]
    Any,
    /// §3.2.2.
    Mixed(#[generate(mean = 1.5)] Vec<DeclaredName>, #[generate(chance = 0.5)] bool),
    /// §3.2.1.
    #[generate(weight = 2)]
    Children(Group, Nesting),
}

#[derive(Generate)]
pub(super) struct Group {
    pub connector: Connector,
    #[generate(len = 1..=4)]
    pub particles: Vec<Particle>,
    pub occurrence: Occurrence,
}

#[derive(Generate)]
pub(super) enum Particle {
    #[generate(weight = 5)]
    Name(DeclaredName, Occurrence),
    #[generate(weight = 0.7)]
    Group(Group),
    #[generate(lie)]
    Misplaced(MisplacedParticle),
}

/// §3.3, production 53.
#[derive(Generate)]
pub(super) enum Definition {
    #[generate(weight = 5)]
    Attribute(DeclaredName, AttributeType, DefaultValue),
    /// A binding that every such element has.
    Binding(Option<Prefix>, Url),
    #[generate(lie)]
    Reserved(ReservedAttribute, AttributeType, DefaultValue),
}

/// §3.3.1.
#[derive(Generate)]
pub(super) enum AttributeType {
    #[generate(weight = 4)]
    Keyword(TypeKeyword),
    Enumeration(#[generate(len = 1..=4)] Vec<Name>),
    #[generate(weight = 0.5)]
    Notation(#[generate(len = 1..=3)] Vec<Name>),
}

/// §3.3.2.
#[derive(Generate)]
pub(super) enum DefaultValue {
    Required,
    Implied,
    Token { fixed: bool, token: Name },
    Text(#[generate(mean = 1.5)] Vec<Text>),
}

/// A general entity (§4.2).
#[derive(Generate)]
pub(super) enum Entity {
    #[generate(weight = 2)]
    Text(#[generate(mean = 2)] Vec<Text>),
    #[generate(weight = 2)]
    Markup(#[generate(weight = 3)] Vec<Node<Content>>),
    #[generate(weight = 0.7)]
    External(ExternalId),
    #[generate(weight = 0.5)]
    Unparsed(ExternalId, NotationName),
    /// A value whose references and quotes are not escaped.
    #[generate(lie, weight = 2)]
    Unescaped(#[generate(mean = 2)] Vec<Text>, Option<Reference>),
}

/// A parameter entity (§4.2).
#[derive(Generate)]
pub(super) enum Parameter {
    /// Declarations, and whether a reference to them follows at once.
    #[generate(weight = 3)]
    Declarations(#[generate(weight = 3)] Vec<Node<Markup>>, #[generate(chance = 0.8)] bool),
    External(ExternalId),
    /// A part of a declaration, which §2.8 allows in external entities only.
    #[generate(lie, weight = 4)]
    Fragment {
        declaration: Box<Markup>,
        #[generate(range = 0..=255)]
        start: u8,
        #[generate(range = 1..=12)]
        words: usize,
    },
}

#[derive(Generate)]
pub(super) enum NotationId {
    External(NotationName, ExternalId),
    Public(NotationName, PublicId),
}

#[derive(Generate)]
pub(super) enum Redeclaration {
    Faithful(FaithfulEntity),
    #[generate(lie)]
    Different(DifferentEntity),
}

#[derive(Generate)]
pub(super) struct Conditional {
    #[generate(len = 1..=2)]
    pub levels: Vec<ConditionalKeyword>,
    #[generate(mean = 1)]
    pub content: Vec<Node<Markup>>,
    pub in_entity: bool,
}

/// Entities that refer to each other, and where the last one is used.
#[derive(Generate)]
pub(super) struct Chain {
    #[generate(range = 0..=10)]
    pub log_length: u32,
    pub used: Use,
}

#[derive(Clone, Copy, Generate, PartialEq)]
pub(super) enum Use {
    InContent,
    InAttribute,
    AsParameter,
}

#[derive(Generate)]
pub(super) enum CrowdKind {
    Entities,
    Elements,
    Attributes,
    Notations,
}

words! {
    pub(super) PublicMarks = "q| Q 1|'()+,./:=?;!*#@$_|\n" by '|';
    pub(super) Connector = ",/|/ , / | " by '/';
    pub(super) Occurrence = "||?|*|+" by '|';
    pub(super) MisplacedParticle = "#PCDATA () a|b,c a,b|c (#PCDATA) a** a&b EMPTY";
    pub(super) TypeKeyword = "CDATA CDATA ID IDREF IDREFS ENTITY ENTITIES NMTOKEN NMTOKENS";
    pub(super) NotationName = "a b c n0 n1 n2 n3 n4";
    pub(super) FaithfulEntity =
        "lt '&#38;#60;'|gt '&#62;'|amp '&#38;#x26;'|apos \"&#39;\"|quot '&#34;'|gt '>'" by '|';
    pub(super) DifferentEntity =
        "lt '<'|amp '&#38;'|gt 'a'|quot ''|lt SYSTEM 'q.invalid'|apos '&#38;#x;'|a:b ''" by '|';
    pub(super) ConditionalKeyword = "INCLUDE|IGNORE| INCLUDE |include" by '|';
}
