//! Class definitions (§15.7), which in ES5 are a constructor and its prototype.

use std::rc::Rc;

use quickfuzz_generate::Generate;

use super::functions::{Arguments, Function, Signature};
use super::numbers::NumberExpr;
use super::types::{Js, Kind, Type, Writer};
use crate::code::shared::{Emit, Form, Name, Piece, Use, emit, emitln, forms};

/// A class, an instance of it, and a use of each of its members.
#[derive(Generate)]
pub(crate) struct Class {
    base: Base,
    #[generate(len = 0..=3)]
    fields: Vec<Field>,
    #[generate(weight = 3)]
    members: Vec<Member>,
}

#[derive(Generate)]
enum Base {
    Library(LibraryBase),
    Declared(Use),
}

#[derive(Generate)]
struct Field {
    of: Type,
    #[generate(chance = 0.3)]
    is_private: bool,
}

#[derive(Generate)]
enum Member {
    #[generate(weight = 5)]
    Method(Function, Arguments),
    #[generate(weight = 2)]
    Special(#[generate(with = |source| *source.pick(SPECIALS))] Special, NumberExpr),
}

forms! {
    LibraryBase = ["Object", "Object", "Array", "Error", "RegExp", "Number", "String"];
}

/// A member around a number, and an expression about an instance that reaches it.
#[derive(Clone, Copy, Debug)]
struct Special(&'static str, &'static str);

#[rustfmt::skip]
const SPECIALS: &[Special] = &[
    Special("valueOf() { return <0>; }", "<0> * 2"),
    Special("toString() { return super.toString().slice(<0>); }", "[<0>].join()"),
    Special("toJSON() { return <0>; }", "JSON.stringify(<0>)"),
    Special("get size() { return <0>; }", "<0>.size"),
    Special("get level() { return 1; } set level(value) { super.other = <0>; }", "<0>.level++"),
    Special("['com' + 'puted']() { return <0>; }", "<0>.computed()"),
    Special("field = <0>;", "delete <0>.field"),
    Special("'quoted' = () => <0>;", "<0>.quoted()"),
    Special("static shared = <0>;", "<0> instanceof Array"),
    Special("static { this.ready = <0>; }", "Object.keys(<0>)"),
    Special("static async *made() { yield <0>; }", "typeof <0>"),
    Special("[Symbol.toPrimitive](hint) { return hint.length + <0>; }", "`${<0>}`"),
    Special("*[Symbol.iterator]() { yield <0>; }", "[...<0>]"),
    Special("async *[Symbol.asyncIterator]() { yield <0>; }", "ignore(drain(<0>))"),
    Special("get [Symbol.toStringTag]() { return 'Tag' + <0>; }", "({}).toString.call(<0>)"),
    Special("get [Symbol.isConcatSpreadable]() { return <0>; }", "[].concat(<0>)"),
    Special("[Symbol.hasInstance](value) { return <0>; }", "1 instanceof <0>"),
    Special("[Symbol.replace](text) { return <0>; }", "'a'.replace(<0>, 'b')"),
    Special("[Symbol.search](text) { return <0>; }", "'a'.search(<0>)"),
    Special("static get [Symbol.species]() { return <0>, Array; }", "[].slice.call(<0>)"),
];

/// The fields and the methods so far, which wait for an object to belong to.
struct Properties {
    /// Each with what goes between its object and its name.
    fields: Vec<(Name, Type, &'static str)>,
    methods: Vec<(Name, Rc<Signature>)>,
}

const PUBLIC: &str = ".";
const PRIVATE: &str = ".#";

impl Properties {
    fn declare(&self, w: &mut Writer<'_>, object: Name, is_inside: bool) {
        for &(name, of, access) in self.fields.iter().filter(|it| is_inside || it.2 == PUBLIC) {
            w.names.declare(name, Kind::Field(of, object, access));
        }
        for (name, signature) in &self.methods {
            w.names.declare(*name, Kind::Function(signature.clone(), Some(object)));
        }
    }

    /// Writes a method, after what `head` writes with its name and its modifiers.
    fn add_method(&mut self, w: &mut Writer<'_>, function: &Function, head: Form, class: Name) {
        let (name, signature) = (w.names.fresh('m'), function.signature(w));
        self.methods.push((name, signature.clone()));
        let (prefix, star) = signature.modifiers();
        head.apply(w, &[&name, &prefix, &star, &class]);
        function.write(w, name, &signature, "", |w| {
            // A function inside this one has a `this` of its own.
            let object = w.names.fresh('s');
            emitln!(w, "var ", object, " = this;");
            self.declare(w, object, true);
        });
        emitln!(w, ";");
    }
}

impl Emit<Js> for Class {
    fn emit(&self, w: &mut Writer<'_>) {
        let (name, is_modern) = (w.names.fresh('C'), w.state.is_modern);
        let field = |it: &Field| {
            (w.names.fresh('a'), it.of, if it.is_private && is_modern { PRIVATE } else { PUBLIC })
        };
        let fields = self.fields.iter().map(field).collect();
        let mut properties = Properties { fields, methods: Vec::new() };
        if is_modern {
            self.write_class(w, name, &mut properties);
        } else {
            self.write_constructor(w, name, &mut properties);
        }
        w.names.declare(name, Kind::Class);

        let object = w.names.declare_fresh('o', Kind::Constant(Type::Other));
        emitln!(w, "var ", object, " = new ", name, "();");
        properties.declare(w, object, false);
        let mut methods = properties.methods.iter();
        for member in &self.members {
            match member {
                Member::Method(_, arguments) => {
                    let Some((method, signature)) = methods.next() else { continue };
                    let method = Piece(|w: &mut Writer<'_>| emit!(w, object, ".", method));
                    arguments.store(w, (&method, Some(object)), signature);
                }
                Member::Special(Special(_, expression), _) if is_modern => {
                    Form(expression).apply(w, &[&object]);
                    emitln!(w, ";");
                }
                Member::Special(..) => {}
            }
        }
    }
}

impl Class {
    fn write_class(&self, w: &mut Writer<'_>, name: Name, properties: &mut Properties) {
        if !w.allows_lexical() {
            emit!(w, "var ", name, " = ");
        }
        let base = self.base(w);
        emitln!(w, "class ", name, base.as_ref().map(|base| format!(" extends {base}")), " {");
        let outside = std::mem::replace(&mut w.state.is_strict, true);
        w.indented(|w| {
            for &(field, of, access) in &properties.fields {
                emitln!(w, access[1..], field, " = ", w.constant(of), ";");
                if access == PRIVATE {
                    emitln!(w, "#has", field, "() { return #", field, " in this; }");
                }
            }
            if matches!(self.base, Base::Declared(_)) {
                emitln!(w, "constructor(...rest) { ", base.map(|_| "super(...rest); "), "}");
            }
            for member in &self.members {
                match member {
                    Member::Method(function, _) => {
                        properties.add_method(w, function, Form("<1><2><0>"), name);
                    }
                    Member::Special(special, value) => Form(special.0).apply_line(w, &[value]),
                }
            }
        });
        w.state.is_strict = outside;
        emitln!(w, "};");
    }

    fn write_constructor(&self, w: &mut Writer<'_>, name: Name, properties: &mut Properties) {
        emitln!(w, "var ", name, " = function () {");
        w.indented(|w| {
            for &(field, of, _) in &properties.fields {
                emitln!(w, "this.", field, " = ", w.constant(of), ";");
            }
        });
        emitln!(w, "};");
        if let (Base::Declared(_), Some(base)) = (&self.base, self.base(w)) {
            emitln!(w, name, ".prototype = new ", base, "();");
        }
        for member in &self.members {
            if let Member::Method(function, _) = member {
                properties.add_method(w, function, Form("<3>.prototype.<0> = function "), name);
            }
        }
    }

    fn base(&self, w: &Writer<'_>) -> Option<String> {
        match self.base {
            Base::Library(base) => Some(base.to_string()),
            Base::Declared(using) => {
                w.names.name(using, |it| matches!(it.kind, Kind::Class)).map(|it| it.to_string())
            }
        }
    }
}
