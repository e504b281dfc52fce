//! The macros of `quickfuzz-generate`, which re-exports and documents them.

mod attrs;
mod bounds;
mod derive;
mod family;
mod field;
mod interface;
mod lower;
mod module;
mod patterns;
mod spec;

use proc_macro::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::VisitMut;
use syn::{Attribute, DeriveInput, Error, Item, ItemFn, ItemMod, Result, parse_macro_input};

use crate::family::Family;

/// This macro comes from the crate `quickfuzz-derive`.
#[proc_macro_derive(Generate, attributes(generate))]
pub fn derive_generate(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    derive::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// This macro comes from the crate `quickfuzz-derive`.
#[proc_macro_attribute]
pub fn derive_all(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let mut krate = attrs::default_crate();
    let parser = syn::meta::parser(|meta| {
        if !meta.path.is_ident("crate") {
            return Err(meta.error("`derive_all` takes only `crate = path`"));
        }
        krate = meta.value()?.parse()?;
        Ok(())
    });
    parse_macro_input!(arguments with parser);
    let mut module = parse_macro_input!(input as ItemMod);
    let outcome = module::derive_all(&mut module, &krate).map(|()| quote!());
    followed_by(Item::Mod(module), outcome)
}

/// This macro comes from the crate `quickfuzz-derive`.
#[proc_macro_attribute]
pub fn interface(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let mut item = parse_macro_input!(input as Item);
    let outcome =
        syn::parse::<Family>(arguments).and_then(|family| interface::expand(family, &mut item));
    followed_by(item, outcome)
}

/// This macro comes from the crate `quickfuzz-derive`.
#[proc_macro_attribute]
pub fn patterns(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let mut function = parse_macro_input!(input as ItemFn);
    let outcome =
        syn::parse::<Family>(arguments).and_then(|family| patterns::expand(&family, &mut function));
    followed_by(Item::Fn(function), outcome)
}

/// This macro comes from the crate `quickfuzz-derive`.
#[proc_macro]
pub fn spec(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as spec::Spec).expand().into()
}

/// The item and what a macro adds to it. After an error the item still stands, without our
/// attributes, so that the error is the only one.
fn followed_by(mut item: Item, addition: Result<proc_macro2::TokenStream>) -> TokenStream {
    struct Strip;

    impl VisitMut for Strip {
        fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
            attributes.retain(|attribute| !attrs::is_ours(attribute));
        }
    }

    let addition = addition.unwrap_or_else(|error| {
        Strip.visit_item_mut(&mut item);
        error.into_compile_error()
    });
    item.into_token_stream()
        .into_iter()
        .chain(addition)
        .collect::<proc_macro2::TokenStream>()
        .into()
}
