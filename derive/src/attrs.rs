//! The `#[generate(..)]` attribute.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, ExprRange, Ident, Lit, LitStr, Path, Result, Token, Type,
    WherePredicate, parenthesized, parse_quote,
};

/// What an attribute stands on.
#[derive(Clone, Copy)]
pub enum Place {
    Type,
    Variant,
    Field,
    Function,
    Arm,
}

impl Place {
    fn name(self) -> &'static str {
        match self {
            Self::Type => "a type",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::Function => "a function",
            Self::Arm => "an arm",
        }
    }

    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Type => &["with", "from", "also", "literal", "alias", "bound", "crate"],
            Self::Variant => &["weight", "lie", "exotic", "extreme", "skip", "alias"],
            Self::Field => &[
                "range", "len", "mean", "chance", "weight", "lie", "exotic", "extreme", "with",
                "default", "alias",
            ],
            Self::Function => &["weight", "lie", "exotic", "extreme", "skip", "alias", "types"],
            Self::Arm => &["name", "weight", "lie", "exotic", "extreme", "skip", "alias"],
        }
    }
}

/// Keys that answer the same question, so that only one of each group may be given.
const RIVALS: &[&[&str]] = &[
    &["lie", "exotic", "extreme", "chance", "with", "default"],
    &["with", "default", "range"],
    &["with", "default", "len"],
    &["with", "default", "mean", "chance", "weight"],
    &["with", "from", "also"],
];

/// One choice of types for a generic function: `T = u8, U = char`.
pub type Instance = Vec<(Ident, Type)>;

#[derive(Default)]
pub struct Attrs {
    pub role: Option<Ident>,
    pub weight: Option<f64>,
    pub skip: bool,
    pub default: bool,
    pub literal: bool,
    pub aliases: Vec<LitStr>,
    pub name: Option<Ident>,
    pub with: Option<Expr>,
    pub range: Option<ExprRange>,
    pub len: Option<ExprRange>,
    pub mean: Option<f64>,
    pub chance: Option<f64>,
    pub from: Option<Vec<Type>>,
    pub also: Vec<Type>,
    pub instances: Vec<Instance>,
    pub bounds: Option<Vec<WherePredicate>>,
    pub krate: Option<Path>,
}

impl Attrs {
    pub fn parse(attributes: &[Attribute], place: Place) -> Result<Self> {
        let (mut attrs, mut given) = (Self::default(), Vec::new());
        for attribute in attributes.iter().filter(|attribute| is_ours(attribute)) {
            attribute.parse_nested_meta(|meta| {
                let key = known_key(&meta, place)?;
                let repeats = matches!(key, "alias" | "types");
                let is_rival = |other: &&&str| {
                    **other == key
                        || RIVALS.iter().any(|keys| keys.contains(&key) && keys.contains(other))
                };
                match given.iter().find(is_rival) {
                    Some(&other) if other != key => Err(meta
                        .error(format!("`{key}` does not go with `{other}`; remove one of them"))),
                    Some(_) if !repeats => {
                        Err(meta.error(format!("`{key}` is given twice; remove one")))
                    }
                    _ => {
                        given.push(key);
                        attrs.set(key, &meta)
                    }
                }
            })?;
        }
        Ok(attrs)
    }

    /// Parses the attributes and removes them, since no derive has declared them to the compiler.
    pub fn take(attributes: &mut Vec<Attribute>, place: Place) -> Result<Self> {
        let attrs = Self::parse(attributes, place);
        attributes.retain(|attribute| !is_ours(attribute));
        attrs
    }

    fn set(&mut self, key: &str, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let role = |name| Some(Ident::new(name, meta.path.span()));
        match key {
            "lie" => self.role = role("Lie"),
            "exotic" => self.role = role("Exotic"),
            "extreme" => self.role = role("Extreme"),
            "skip" => self.skip = true,
            "default" => self.default = true,
            "literal" => self.literal = true,
            "weight" => self.weight = Some(number(meta, "weight = 3", 1e6)?),
            "mean" => self.mean = Some(number(meta, "mean = 4", 1e6)?),
            "chance" => self.chance = Some(number(meta, "chance = 0.25", 1.0)?),
            "range" => self.range = Some(value(meta, "range = 1..=8")?),
            "len" => self.len = Some(value(meta, "len = 1..=4")?),
            "with" => self.with = Some(value(meta, "with = function")?),
            "alias" => self.aliases.push(value(meta, "alias = \"Type::OldName\"")?),
            "name" => self.name = Some(value(meta, "name = empty_join")?),
            "crate" => self.krate = Some(value(meta, "crate = quickfuzz::generate")?),
            "from" => self.from = Some(list(meta, "from(Functions)", Type::parse)?),
            "also" => self.also = list(meta, "also(Functions, Patterns)", Type::parse)?,
            "bound" => self.bounds = Some(list(meta, "bound(T: Generate)", WherePredicate::parse)?),
            _ => self.instances.push(list(meta, "types(T = u8)", assignment)?),
        }
        Ok(())
    }

    /// The fields of a `Variant` or a `Field` that these attributes set.
    pub fn settings(&self, krate: &Path) -> TokenStream {
        let role = self.role.iter();
        let weight = self.weight.iter();
        let aliases =
            Some(&self.aliases).filter(|it| !it.is_empty()).map(|it| quote!(aliases: &[#(#it),*],));
        quote!(#(role: #krate::Role::#role,)* #(weight: #weight,)* #aliases)
    }
}

pub fn default_crate() -> Path {
    parse_quote!(::quickfuzz_generate)
}

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("generate")
}

fn known_key(meta: &ParseNestedMeta<'_>, place: Place) -> Result<&'static str> {
    place.keys().iter().copied().find(|key| meta.path.is_ident(key)).ok_or_else(|| {
        meta.error(format!("{} takes only `{}`", place.name(), place.keys().join("`, `")))
    })
}

fn expected(span: Span, example: &str) -> Error {
    Error::new(span, format!("write this like `#[generate({example})]`"))
}

fn value<T: Parse>(meta: &ParseNestedMeta<'_>, example: &str) -> Result<T> {
    let input = meta.value().map_err(|_| expected(meta.path.span(), example))?;
    let span = input.span();
    input.parse().map_err(|_| expected(span, example))
}

fn number(meta: &ParseNestedMeta<'_>, example: &str, max: f64) -> Result<f64> {
    let literal: Lit = value(meta, example)?;
    let number = match &literal {
        Lit::Int(int) => int.base10_parse()?,
        Lit::Float(float) => float.base10_parse()?,
        _ => return Err(expected(literal.span(), example)),
    };
    if number > 0.0 && number <= max {
        return Ok(number);
    }
    Err(Error::new(literal.span(), format!("give a number above 0 and at most {max}")))
}

fn list<T>(
    meta: &ParseNestedMeta<'_>,
    example: &str,
    item: fn(ParseStream<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    if !meta.input.peek(syn::token::Paren) {
        return Err(expected(meta.path.span(), example));
    }
    let items;
    parenthesized!(items in meta.input);
    let items = Punctuated::<T, Token![,]>::parse_terminated_with(&items, item);
    Ok(items.map_err(|error| expected(error.span(), example))?.into_iter().collect())
}

fn assignment(input: ParseStream<'_>) -> Result<(Ident, Type)> {
    let (name, _, value): (_, Token![=], _) = (input.parse()?, input.parse()?, input.parse()?);
    Ok((name, value))
}
