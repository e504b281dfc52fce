//! The type that stands for a set of functions or patterns.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, GenericParam, Generics, Ident, Path, Result, Token, Type, Visibility};

use crate::attrs::default_crate;
use crate::bounds::bounded;

/// The arguments of `#[interface(..)]` and `#[patterns(..)]`: `pub Name for Type, crate = path`.
pub struct Family {
    pub vis: Visibility,
    pub name: Ident,
    pub output: Option<Type>,
    pub krate: Path,
}

impl Parse for Family {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let vis = input.parse()?;
        let name = input.parse().map_err(|error| {
            Error::new(error.span(), "name the set of constructions, as in `#[interface(Tags)]` or `#[patterns(Simplify)]`")
        })?;
        let output = input.parse::<Option<Token![for]>>()?.map(|_| input.parse()).transpose()?;
        let mut krate = default_crate();
        if input.parse::<Option<Token![,]>>()?.is_some() {
            let _: (Token![crate], Token![=]) = (input.parse()?, input.parse()?);
            krate = input.parse()?;
        }
        Ok(Self { vis, name, output, krate })
    }
}

impl Family {
    /// An enum with a variant for each of `members`, so that the compiler checks a spec's names,
    /// and its implementation of `Constructions`.
    pub fn declare(
        &self,
        generics: &Generics,
        output: &Type,
        members: &[Ident],
        variants: &[TokenStream],
    ) -> Result<TokenStream> {
        let Self { vis, name, krate, .. } = self;
        let bounded = bounded(generics, Vec::new(), |_| true, krate);
        let (impl_generics, type_generics, where_clause) = bounded.split_for_impl();
        let parameters = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Type(parameter) => {
                let name = &parameter.ident;
                quote!(#name)
            }
            other => quote!(#other),
        });
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let lifetimes = generics.lifetimes().map(|parameter| &parameter.lifetime);
        let doc = format!("Constructions of `{}`, to be named in a spec.", quote!(#output));
        Ok(quote! {
            #[doc = #doc]
            #[allow(non_camel_case_types, dead_code, missing_docs, clippy::enum_variant_names, clippy::manual_non_exhaustive)]
            #vis enum #name<#(#parameters),*> {
                #(#members,)*
                #[doc(hidden)]
                __Parameters(::core::marker::PhantomData<(#(#types,)* #(&#lifetimes (),)*)>),
            }

            #[automatically_derived]
            impl #impl_generics #krate::Constructions for #name #type_generics #where_clause {
                type Output = #output;

                fn family() -> ::core::option::Option<#krate::__private::Family> {
                    let variants = const { &[#(#variants),*] };
                    ::core::option::Option::Some(#krate::__private::Family::of::<Self, #output>(variants))
                }
            }
        })
    }
}

/// The type to generate for a parameter of type `ty`, which may borrow it.
pub fn owned(ty: &Type) -> Type {
    let Type::Reference(reference) = ty else {
        return ty.clone();
    };
    match &*reference.elem {
        Type::Path(path) if path.path.is_ident("str") => syn::parse_quote!(::std::string::String),
        Type::Slice(slice) => {
            let item = &slice.elem;
            syn::parse_quote!(::std::vec::Vec<#item>)
        }
        other => other.clone(),
    }
}
