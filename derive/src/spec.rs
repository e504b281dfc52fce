//! `spec![..]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, Path, PathArguments, PathSegment, Result, Token, bracketed, token};

use crate::attrs::default_crate;

/// The macro's input: entries, after an optional `crate = path;`.
pub struct Spec {
    krate: Path,
    entries: Entries,
}

type Entries = Punctuated<Entry, Token![,]>;

struct Entry {
    member: Member,
    weight: Option<Expr>,
}

enum Member {
    /// `Html::Text`
    One(Path, Ident),
    /// `Html::*`
    All(Path),
    /// `[..]`
    Group(Entries),
    /// A variable or a parenthesised expression that is a `Spec` already.
    Value(TokenStream),
}

impl Parse for Spec {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut krate = default_crate();
        if input.peek(Token![crate]) && input.peek2(Token![=]) {
            let _: (Token![crate], Token![=]) = (input.parse()?, input.parse()?);
            krate = input.parse()?;
            input.parse::<Token![;]>()?;
        }
        Ok(Self { krate, entries: Entries::parse_terminated(input)? })
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let member = input.parse()?;
        let weight = input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { member, weight })
    }
}

impl Parse for Member {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        if input.peek(token::Bracket) {
            let entries;
            bracketed!(entries in input);
            return Entries::parse_terminated(&entries).map(Self::Group);
        }
        if input.peek(token::Paren) {
            let value: syn::ExprParen = input.parse()?;
            return Ok(Self::Value(quote!(#value)));
        }
        let mut owner = Path { leading_colon: input.parse()?, segments: Punctuated::new() };
        loop {
            let mut segment: PathSegment = input.parse().map_err(|error| {
                Error::new(
                    error.span(),
                    "write `Type::Name`, `Type::*`, a `[..]` group or the name of another spec",
                )
            })?;
            if input.parse::<Option<Token![::]>>()?.is_none() {
                let name = segment.ident;
                return Ok(if owner.segments.is_empty() {
                    Self::Value(quote!(#name))
                } else {
                    Self::One(owner, name)
                });
            }
            // With `::<..>`, the path is good in a pattern as well as in a type.
            if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                arguments.colon2_token = Some(Default::default());
            }
            owner.segments.push(segment);
            if input.parse::<Option<Token![*]>>()?.is_some() {
                return Ok(Self::All(owner));
            }
        }
    }
}

impl Spec {
    pub fn expand(&self) -> TokenStream {
        group(&self.entries, &self.krate)
    }
}

fn group(entries: &Entries, krate: &Path) -> TokenStream {
    let members = entries.iter().map(|Entry { member, weight }| {
        let spec = match member {
            Member::All(owner) => {
                quote!(#krate::Spec::entry::<#owner>(::core::option::Option::None))
            }
            Member::One(owner, ident) => {
                let name = ident.unraw().to_string();
                // The closure makes the compiler check the name.
                quote!({
                    let _ = |set: &#owner| ::core::matches!(set, #owner::#ident { .. });
                    #krate::Spec::entry::<#owner>(::core::option::Option::Some(#name))
                })
            }
            Member::Group(entries) => group(entries, krate),
            Member::Value(value) => quote!(<#krate::Spec as ::core::clone::Clone>::clone(&#value)),
        };
        let weight = weight
            .as_ref()
            .map_or(quote!(1.0), |weight| quote!(::core::convert::Into::<f64>::into(#weight)));
        quote!((#spec, #weight))
    });
    quote!(#krate::Spec::group([#(#members),*]))
}
