//! Types (§4.1), and what the encoder knows of names and of where it is.

use std::fmt;
use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::declarations::Signature;
use crate::code::shared::{self, Emit, Language, Name, Resolved, Use};

pub(super) type Writer<'a> = shared::Writer<'a, Glsl>;

pub(crate) struct Glsl {
    level: Level,
    /// The number of components that the expression being written must have.
    pub(super) width: u8,
    /// It must be a constant expression (§4.3.3).
    pub(super) is_constant: bool,
    /// What the function being written returns.
    pub(super) result: Option<Type>,
    /// The declarations so far that nothing refers to.
    pub(super) globals: u32,
}

/// What the versions of one generation have in common, on the desktop and in ES.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Level {
    Gl2,
    Gl3,
    Gl4,
    /// 4.50 and later, which no version of ES matches.
    Desktop,
}

impl Glsl {
    pub(super) fn new(level: Level) -> Self {
        Self { level, width: 1, is_constant: false, result: None, globals: 0 }
    }
}

impl Language for Glsl {
    type Kind = Kind;
}

#[derive(Clone)]
pub(crate) enum Kind {
    Value(Place),
    Function(Rc<Signature>),
    Structure(Rc<Structure>),
    /// It takes two arguments, and stands for one of them.
    Macro,
}

/// A variable, or a member or an element of one.
#[derive(Clone)]
pub(crate) struct Place {
    pub path: Rc<str>,
    pub of: Type,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Writable,
    ReadOnly,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Generate)]
#[generate(with = |source| *source.pick(Scalar::DRAWN))]
pub(crate) enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
    Double,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Type {
    /// With one component, it is the scalar.
    Vector(Scalar, u8),
    Matrix {
        columns: u8,
        rows: u8,
    },
    Array(Rc<Type>, u8),
    Structure(Rc<Structure>),
}

/// §4.1.8.
#[derive(PartialEq)]
pub(crate) struct Structure {
    pub name: Name,
    pub members: Vec<(Name, Type)>,
}

/// A type as it is drawn. Where a version lacks it, a simpler one takes its place.
#[derive(Generate)]
pub(crate) enum Specifier {
    #[generate(weight = 4)]
    Vector(Scalar, #[generate(range = 1..=4)] u8),
    Matrix(#[generate(range = 2..=4)] [u8; 2]),
    Array(Box<Specifier>, #[generate(range = 1..=4)] u8),
    #[generate(weight = 2)]
    Structure(Use),
}

/// Larger types are not nested further, or their constructors would grow exponentially.
const MOST_LEAVES: usize = 12;

impl Specifier {
    pub fn resolve(&self, w: &Writer<'_>) -> Type {
        match *self {
            Self::Vector(scalar, width) => Type::Vector(w.supported(scalar), width),
            Self::Matrix([columns, rows]) => {
                Type::Matrix { columns, rows: if w.has(Level::Gl3) { rows } else { columns } }
            }
            Self::Array(ref element, len) => {
                let element = element.resolve(w);
                let needs =
                    if matches!(element, Type::Array(..)) { Level::Gl4 } else { Level::Gl3 };
                let is_possible = w.has(needs) && element.leaves() <= MOST_LEAVES;
                if is_possible { Type::Array(element.into(), len) } else { element }
            }
            Self::Structure(using) => {
                let found = w.names.resolve(using, |it| match &it.kind {
                    Kind::Structure(its) => Type::Structure(its.clone()).leaves() <= MOST_LEAVES,
                    _ => false,
                });
                match found {
                    Resolved::Fitting(shared::Declaration {
                        kind: Kind::Structure(it), ..
                    }) => Type::Structure(it),
                    Resolved::Unfitting(name) => {
                        Type::Structure(Structure { name, members: Vec::new() }.into())
                    }
                    _ => Type::Vector(Scalar::Float, 4),
                }
            }
        }
    }
}

impl Scalar {
    const DRAWN: &[Self] =
        &[Self::Float, Self::Float, Self::Float, Self::Int, Self::Uint, Self::Bool, Self::Double];

    /// Its name, and what goes before `vec`.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Float => ("float", ""),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Bool => ("bool", "b"),
            Self::Double => ("double", "d"),
        }
    }
}

impl Type {
    /// The number of vectors and matrices in it.
    fn leaves(&self) -> usize {
        match self {
            Self::Vector(..) | Self::Matrix { .. } => 1,
            Self::Array(element, len) => element.leaves() * usize::from(*len),
            Self::Structure(it) => it.members.iter().map(|member| member.1.leaves()).sum(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(scalar, 1) => f.write_str(scalar.names().0),
            Self::Vector(scalar, width) => write!(f, "{}vec{width}", scalar.names().1),
            Self::Matrix { columns, rows } if columns == rows => write!(f, "mat{columns}"),
            Self::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}"),
            // The outermost size comes first (§4.1.9).
            Self::Array(element, len) => {
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{len}]{inner}")
            }
            Self::Structure(structure) => write!(f, "{}", structure.name),
        }
    }
}

impl Emit<Glsl> for Type {
    fn emit(&self, w: &mut Writer<'_>) {
        write!(w, "{self}");
    }
}

impl Writer<'_> {
    pub(super) fn has(&self, level: Level) -> bool {
        self.state.level >= level
    }

    /// `scalar`, or `float` in a version that lacks it.
    pub(super) fn supported(&self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Uint if !self.has(Level::Gl3) => Scalar::Float,
            Scalar::Double if !self.has(Level::Desktop) => Scalar::Float,
            _ => scalar,
        }
    }

    pub(super) fn at_width(&mut self, width: u8, piece: &dyn Emit<Glsl>) {
        let outside = std::mem::replace(&mut self.state.width, width);
        piece.emit(self);
        self.state.width = outside;
    }

    pub(super) fn declare_variable(&mut self, name: Name, of: Type, access: Access) {
        self.declare_place(name, Place { path: name.to_string().into(), of, access });
    }

    pub(super) fn declare_built_in(&mut self, path: &str, of: Type) {
        let name = self.names.fresh('b');
        self.declare_place(name, Place { path: path.into(), of, access: Access::ReadOnly });
    }

    /// Declares `place`, with its members and one of its elements or columns.
    pub(super) fn declare_place(&mut self, name: Name, place: Place) {
        self.names.declare(name, Kind::Value(place.clone()));
        let parts = match &place.of {
            Type::Vector(..) => Vec::new(),
            Type::Matrix { rows, .. } => vec![("[1]".into(), Type::Vector(Scalar::Float, *rows))],
            Type::Array(element, len) => vec![(format!("[{}]", len - 1), Type::clone(element))],
            Type::Structure(it) => {
                it.members.iter().map(|(name, of)| (format!(".{name}"), of.clone())).collect()
            }
        };
        for (selector, of) in parts {
            let path = format!("{}{selector}", place.path).into();
            let name = self.names.fresh('b');
            self.declare_place(name, Place { path, of, access: place.access });
        }
    }

    /// The place that `using` picks among those that `fits`. A lie is taken to be a `vec4`.
    pub(super) fn place(&self, using: Use, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let is_allowed = |it: &Place| !self.state.is_constant || it.access == Access::Constant;
        let found = self.names.resolve(using, |it| match &it.kind {
            Kind::Value(place) => is_allowed(place) && fits(place),
            _ => false,
        });
        match found {
            Resolved::Fitting(shared::Declaration { kind: Kind::Value(place), .. }) => Some(place),
            Resolved::Unfitting(name) => Some(Place {
                path: name.to_string().into(),
                of: Type::Vector(Scalar::Float, 4),
                access: Access::Writable,
            }),
            _ => None,
        }
    }
}
