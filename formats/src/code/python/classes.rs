//! Class definitions (§8.8) and special methods (§3.3).

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::functions::{Arguments, Function, Signature};
use super::numbers::IntExpr;
use super::types::{Access, Kind, Python, Type, Writer};
use crate::code::shared::{Emit, Form, Name, Piece, Scope, Use, emit, emitln, forms};

/// A class, an instance of it, and a use of each of its methods.
#[derive(Generate)]
pub(crate) struct Class {
    #[generate(chance = 0.1)]
    decorator: Option<ClassDecorator>,
    base: Base,
    #[generate(len = 0..=3)]
    fields: Vec<Type>,
    #[generate(weight = 3)]
    members: Vec<Member>,
}

#[derive(Generate)]
enum Base {
    Library(LibraryBase),
    Declared(Use),
}

#[derive(Generate)]
enum Member {
    #[generate(weight = 5)]
    Method(Binding, Function, Arguments),
    #[generate(weight = 3)]
    Special(#[generate(with = |source| *source.pick(SPECIALS))] Special, IntExpr),
}

#[derive(Clone, Copy, Generate, PartialEq)]
enum Binding {
    Instance,
    #[generate(weight = 0.3)]
    Class,
    #[generate(weight = 0.3)]
    Static,
}

forms! {
    ClassDecorator = ["@typing.final", "@(lambda cls: cls)", "@dataclasses.dataclass(eq=False)"];
    LibraryBase = [
        "", "()", "(object)", "(int)", "(float)", "(str)", "(list)", "(dict)", "(tuple)", "(set)",
        "(Exception)", "(metaclass=abc.ABCMeta)", "(*[object], **{})", "(list[int])",
        "(typing.Generic[typing.AnyStr])", "(bytearray, abc.ABC)", "(collections.OrderedDict)",
    ];
}

/// A definition around an integer, and a statement about an instance that calls it.
#[derive(Clone, Copy, Debug)]
struct Special(&'static str, &'static str);

#[rustfmt::skip]
const SPECIALS: &[Special] = &[
    Special("def __len__(self): return <0> % 9", "len(<0>)"),
    Special("def __bool__(self): return <0> > 2", "not <0>"),
    Special("def __hash__(self): return <0>", "{<0>: 1}"),
    Special("def __index__(self): return <0>", "'abc'[<0>:]"),
    Special("def __int__(self): return <0>", "int(<0>)"),
    Special("def __float__(self): return <0> % 99 / 2", "math.sqrt(<0>)"),
    Special("def __complex__(self): return <0> % 9 * 1j", "cmath.sqrt(<0>)"),
    Special("def __round__(self, digits=0): return <0>", "round(<0>, 1)"),
    Special("def __repr__(self): return hex(<0>)", "repr([<0>])"),
    Special("def __str__(self): return super().__repr__()[:<0>]", "str(<0>)"),
    Special("def __bytes__(self): return b'%d' % <0>", "bytes(<0>)"),
    Special("def __format__(self, form): return form + str(<0>)", "f'{<0>:any}'"),
    Special("def __lt__(self, other): return <0> % 2", "sorted([<0>] * 3)"),
    Special("def __ge__(self, other): return <0>", "None <= <0>"),
    Special("def __ne__(self, other): return <0> > 1 or NotImplemented", "<0> != 1"),
    Special("def __add__(self, other): return other + <0>", "<0> + 1"),
    Special("def __rsub__(self, other): return <0>", "None - <0>"),
    Special("def __imul__(self, other): return <0>", "[<0>][0] *= 2"),
    Special("def __matmul__(self, other): return <0>", "<0> @ 2"),
    Special("def __imatmul__(self, other): return <0>", "[<0>][0] @= 2"),
    Special("def __pow__(self, other, modulus=None): return <0>", "pow(<0>, 2, 3)"),
    Special("def __rdivmod__(self, other): return <0>, other", "divmod(None, <0>)"),
    Special("def __neg__(self): return <0>", "-<0>"),
    Special("def __invert__(self): return <0>", "~<0>"),
    Special("def __abs__(self): return <0>", "abs(<0>)"),
    Special("def __call__(self, *a, **k): return <0>", "<0>(1, *'ab', key=2)"),
    Special("def __getitem__(self, key): return key, <0>", "<0>[1:2, ..., ::3, *'ab']"),
    Special("def __setitem__(self, key, value): <0>", "<0>[0] = 1"),
    Special("def __delitem__(self, key): <0>", "del <0>[1:]"),
    Special("def __contains__(self, item): return <0>", "1 in <0>"),
    Special("def __iter__(self): yield <0>", "[*<0>]"),
    Special("def __reversed__(self): return iter([<0>])", "list(reversed(<0>))"),
    Special("def __next__(self): return <0>", "next(<0>)"),
    Special("def __dir__(self): return [str(<0>)]", "dir(<0>)"),
    Special("def __class_getitem__(cls, item): return <0>", "type(<0>)[int]"),
    Special("def __instancecheck__(self, other): return <0>", "isinstance(1, <0>)"),
    Special("def __copy__(self): return <0>", "copy.copy(<0>)"),
    Special("def __private(self): return __class__, <0>", "dir(type(<0>))"),
    Special("def __mro_entries__(self, bases): return (object,)[:<0>]", "class Derived(<0>): pass"),
    Special("def __get__(self, instance, owner): return <0>", "type('Owner', (), {'a': <0>})().a"),
    Special("def __set__(self, instance, value): <0>", "type('Owner', (), {'a': <0>})().a = 1"),
    Special("def __set_name__(self, owner, name): <0>", "class Owner: a = <0>"),
    Special("def __enter__(self): return <0>\ndef __exit__(self, *error): pass", "with <0>: pass"),
    Special("@property\ndef size(self): return <0>", "<0>.size"),
    Special("@functools.cached_property\ndef cached(self): return <0>", "<0>.cached"),
    Special(
        "@property\ndef level(self): return 0\n@level.setter\ndef level(self, value): <0>",
        "<0>.level += 1",
    ),
    Special(
        "def __getattr__(self, name):\n  if name == 'absent': return <0>\n  raise AttributeError",
        "<0>.absent",
    ),
    Special(
        "def __setattr__(self, name, value):\n  super().__setattr__(name, value)\n  <0>",
        "<0>.added = 1",
    ),
];

/// The fields and methods so far, which wait for an object to belong to.
#[derive(Default)]
struct Attributes {
    fields: Vec<(Name, Type)>,
    methods: Vec<(Name, Rc<Signature>)>,
}

impl Attributes {
    fn declare(&self, w: &mut Writer<'_>, object: Name) {
        for &(name, of) in &self.fields {
            w.names.declare(name, Kind::Field(of, object));
        }
        for (name, signature) in &self.methods {
            w.names.declare(*name, Kind::Function(signature.clone(), Some(object)));
        }
    }
}

impl Emit<Python> for Class {
    fn emit(&self, w: &mut Writer<'_>) {
        let name = w.names.fresh('C');
        if let Some(decorator) = self.decorator {
            emitln!(w, decorator);
        }
        emitln!(w, "class ", name, self.base, ":");
        let fields = self.fields.iter().map(|&of| (w.names.fresh('a'), of)).collect();
        let mut attributes = Attributes { fields, methods: Vec::new() };
        w.indented(|w| {
            emitln!(w, "'A class.'");
            attributes.fields.iter().for_each(|(name, of)| emitln!(w, name, " = ", of.constant()));
            self.members.iter().for_each(|member| member.define(w, &mut attributes));
        });
        w.names.declare(name, Kind::Class);

        let object = w.names.fresh('o');
        emitln!(w, object, " = ", name, "()");
        // Its methods would be lost if it were assigned to.
        w.names.declare(object, Kind::Variable(Type::Object, Access::ReadOnly));
        attributes.declare(w, object);
        let mut methods = attributes.methods.iter();
        for member in &self.members {
            match member {
                Member::Method(_, _, arguments) => {
                    let Some((name, signature)) = methods.next() else { continue };
                    let method = Piece(|w: &mut Writer<'_>| emit!(w, object, ".", name));
                    arguments.store(w, &method, signature);
                }
                Member::Special(Special(_, statement), _) => {
                    Form(statement).apply_line(w, &[&object])
                }
            }
        }
    }
}

impl Emit<Python> for Base {
    fn emit(&self, w: &mut Writer<'_>) {
        match self {
            Self::Library(base) => base.emit(w),
            Self::Declared(using) => {
                emit!(w, "(", w.names.name(*using, |it| matches!(it.kind, Kind::Class)), ")");
            }
        }
    }
}

impl Member {
    fn define(&self, w: &mut Writer<'_>, attributes: &mut Attributes) {
        match self {
            Self::Method(binding, function, _) => {
                let (name, signature) = (w.names.fresh('m'), function.signature(w));
                let receiver = (*binding != Binding::Static).then(|| w.names.fresh('s'));
                attributes.methods.push((name, signature.clone()));
                w.scoped(Scope::Block, |w| {
                    match (binding, receiver) {
                        (Binding::Instance, Some(receiver)) => attributes.declare(w, receiver),
                        (Binding::Class, _) => emitln!(w, "@classmethod"),
                        _ => emitln!(w, "@staticmethod"),
                    }
                    function.define(w, name, &signature, receiver);
                });
            }
            Self::Special(Special(definition, _), value) => {
                Form(definition).apply_line(w, &[value])
            }
        }
    }
}
