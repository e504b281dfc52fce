//! `#[derive(Generate)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Data, DeriveInput, Error, Fields, GenericArgument, Generics, Ident, Member, Path,
    PathArguments, Result, Type, WherePredicate, parse_quote,
};

use crate::attrs::{Attrs, Place, default_crate};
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

    let (shape, generate) = if let Some(with) = &attrs.with {
        let ty = Ident::new("Self", input.ident.span());
        (field::leaf_shape(&parse_quote!(#ty), with, &krate), quote!(#hole.leaf(#source, #with)))
    } else {
        let variants = if attrs.from.is_some() { Vec::new() } else { variants(input)? };
        if attrs.from.is_none() && attrs.also.is_empty() {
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
    let generics = bounded(&input.generics, attrs.bounds, &krate)?;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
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

/// `generics` with `bounds`, or by default with `T: Generate` for each type parameter.
pub fn bounded(
    generics: &Generics,
    bounds: Option<Vec<WherePredicate>>,
    krate: &Path,
) -> Result<Generics> {
    if let Some(lifetime) = generics.lifetimes().next() {
        let message =
            "a generated value owns its data; use `String` or `Vec<T>` in place of references";
        return Err(Error::new_spanned(lifetime, message));
    }
    let bound: TokenStream =
        if bounds.is_some() { quote!('static) } else { quote!(#krate::Generate) };
    let parameters = generics.type_params().map(|parameter| &parameter.ident);
    let defaults = parameters.map(|name| -> WherePredicate { parse_quote!(#name: #bound) });
    let mut bounded = generics.clone();
    bounded.make_where_clause().predicates.extend(defaults.chain(bounds.into_iter().flatten()));
    Ok(bounded)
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
