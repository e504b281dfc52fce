//! `#[derive(Generate)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Data, DeriveInput, Error, Fields, GenericArgument, Ident, Member, Path, PathArguments, Result,
    Type, parse_quote,
};

use crate::attrs::{Attrs, Place, default_crate};
use crate::bounds::{bounded, needs};
use crate::field::{self, Field};

/// A variant, or the one construction of a struct.
struct Variant {
    ident: Option<Ident>,
    attrs: Attrs,
    fields: Vec<(Member, Field)>,
}

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let attrs = Attrs::parse(&input.attrs, Place::Type)?;
    let krate = attrs.krate.clone().unwrap_or_else(default_crate);
    let ((source, _), hole) = (field::locals(), Ident::new("hole", Span::mixed_site()));

    let is_own = attrs.with.is_none() && attrs.from.is_none();
    let variants = if is_own { variants(input)? } else { Vec::new() };
    let (shape, generate) = if let Some(with) = &attrs.with {
        let ty = Ident::new("Self", input.ident.span());
        (field::leaf_shape(&parse_quote!(#ty), with, &krate), quote!(#hole.leaf(#source, #with)))
    } else {
        let is_never = matches!(&input.data, Data::Enum(data) if data.variants.is_empty());
        if is_own && attrs.also.is_empty() && !is_never {
            check_ends(&input.ident, &variants)?;
        }
        (shape(&attrs, &variants, &krate), generate(&variants, &hole))
    };

    let (shape, generate) = if attrs.literal {
        let generate = quote! {
            if let ::core::option::Option::Some(value) = #hole.literal(#source) {
                return value;
            }
            #generate
        };
        (quote!(#shape.with_literals::<Self>()), generate)
    } else {
        (shape, generate)
    };

    let name = &input.ident;
    let (impl_generics, type_generics, _) = input.generics.split_for_impl();
    let own = parse_quote!(#name #type_generics);
    // What functions and patterns need cannot be seen from here.
    let is_plain = is_own && attrs.also.is_empty() && !attrs.literal;
    let is_drawn = |parameter: &Ident| {
        let mut fields = variants.iter().flat_map(|variant| &variant.fields);
        attrs.bounds.is_none() && (!is_plain || fields.any(|(_, it)| needs(it, parameter, &own)))
    };
    let given = attrs.bounds.clone().unwrap_or_default();
    let where_clause = bounded(&input.generics, given, is_drawn, &krate).where_clause;
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics #krate::Generate for #name #type_generics #where_clause {
            fn shape() -> #krate::__private::Shape {
                #shape
            }

            fn generate(#source: &mut #krate::Source<'_>, #hole: #krate::__private::Hole) -> Self {
                #generate
            }
        }
    })
}

fn variants(input: &DeriveInput) -> Result<Vec<Variant>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![Variant {
            ident: None,
            attrs: Attrs::default(),
            fields: fields(&data.fields)?,
        }]),
        Data::Enum(data) => {
            let mut variants = Vec::new();
            for variant in &data.variants {
                let attrs = Attrs::parse(&variant.attrs, Place::Variant)?;
                if !attrs.skip {
                    let ident = Some(variant.ident.clone());
                    variants.push(Variant { ident, attrs, fields: fields(&variant.fields)? });
                }
            }
            Ok(variants)
        }
        Data::Union(data) => Err(Error::new_spanned(
            data.union_token,
            "a union has no derived generator; add `#[generate(with = function)]`",
        )),
    }
}

fn fields(fields: &Fields) -> Result<Vec<(Member, Field)>> {
    let field = |(member, field): (Member, &syn::Field)| {
        let name = field::member_name(&member);
        let attrs = Attrs::parse(&field.attrs, Place::Field)?;
        Ok((member, Field { name, ty: field.ty.clone(), attrs }))
    };
    fields.members().zip(fields).map(field).collect()
}

/// Refuses a type that can be seen from here to have no valid value. Cycles through other types
/// are found when a generator is built.
fn check_ends(name: &Ident, variants: &[Variant]) -> Result<()> {
    let mut plain = variants.iter().filter(|variant| variant.attrs.role.is_none()).peekable();
    if plain.peek().is_none() {
        let message = "no variant is left for a valid value; keep one without `skip`, `lie`, `exotic` or `extreme`";
        return Err(Error::new(name.span(), message));
    }
    let is_drawn = |field: &Field| field.attrs.with.is_none() && !field.attrs.default;
    if plain.all(|variant| {
        variant.fields.iter().any(|(_, it)| is_drawn(it) && always_holds(&it.ty, name))
    }) {
        let message = format!(
            "`{name}` cannot terminate: each construction holds another `{name}`; \
             add one that does not, or put the field in an `Option`"
        );
        return Err(Error::new(name.span(), message));
    }
    Ok(())
}

fn always_holds(ty: &Type, name: &Ident) -> bool {
    match ty {
        Type::Tuple(tuple) => tuple.elems.iter().any(|member| always_holds(member, name)),
        Type::Path(path) if path.path.is_ident("Self") || path.path.is_ident(name) => true,
        Type::Path(path) => path.path.segments.last().is_some_and(|last| {
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return false };
            ["Box", "Rc", "Arc"].iter().any(|pointer| last.ident == pointer)
                && matches!(arguments.args.first(), Some(GenericArgument::Type(inner)) if always_holds(inner, name))
        }),
        _ => false,
    }
}

fn shape(attrs: &Attrs, variants: &[Variant], krate: &Path) -> TokenStream {
    let private = quote!(#krate::__private);
    let variants = variants.iter().map(|variant| {
        let name =
            variant.ident.as_ref().map_or_else(String::new, |ident| ident.unraw().to_string());
        let settings = variant.attrs.settings(krate);
        let fields = field::shapes(variant.fields.iter().map(|(_, field)| field), krate);
        quote!(#private::Variant { name: #name, #settings #fields ..#private::Variant::PLAIN })
    });
    let (aliases, families) = (&attrs.aliases, attrs.from.as_ref().unwrap_or(&attrs.also));
    quote! {
        #private::Shape::of::<Self>(
            &[#(#aliases),*],
            const { &[#(#variants),*] },
            const { &[#(#private::family_of::<Self, #families>()),*] },
        )
    }
}

fn generate(variants: &[Variant], hole: &Ident) -> TokenStream {
    let (source, chosen) = field::locals();
    if variants.is_empty() {
        return quote!(#hole.open(#source).call(#source, #hole));
    }
    let arms = (0u32..).zip(variants).map(|(arm, variant)| {
        let ident = variant.ident.iter();
        let members = variant.fields.iter().map(|(member, _)| member);
        let values = variant.fields.iter().map(|(_, field)| field.value());
        quote!(#arm => Self #(::#ident)* { #(#members: #values),* },)
    });
    quote! {
        let #chosen = &mut #hole.open(#source);
        let value = match #chosen.arm() {
            #(#arms)*
            _ => return #chosen.call(#source, #hole),
        };
        #chosen.close(#source);
        value
    }
}
