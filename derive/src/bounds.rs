//! The bounds under which a generic type has a generator.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Ident, Path, Type, WherePredicate, parse_quote};

use crate::field::Field;

/// `generics` with the `given` bounds, with `T: Generate` for each type parameter that `is_drawn`,
/// and with all else `'static`.
pub fn bounded(
    generics: &Generics,
    given: Vec<WherePredicate>,
    is_drawn: impl Fn(&Ident) -> bool,
    krate: &Path,
) -> Generics {
    let lifetimes =
        generics.lifetimes().map(|it| &it.lifetime).map(|name| parse_quote!(#name: 'static));
    let types = generics.type_params().map(|it| &it.ident).map(|name| match is_drawn(name) {
        true => parse_quote!(#name: #krate::Generate),
        false => parse_quote!(#name: 'static),
    });
    let mut bounded = generics.clone();
    bounded.make_where_clause().predicates.extend(lifetimes.chain(types).chain(given));
    bounded
}

/// Whether a field may need values of a `parameter` of its owner, whose type is written `own`.
pub fn needs(field: &Field, parameter: &Ident, own: &Type) -> bool {
    let (mut ty, with) = (field.ty.clone(), &field.attrs.with);
    EraseMarkers(own.to_token_stream().to_string()).visit_type_mut(&mut ty);
    let written = &field.ty;
    let tokens = if with.is_some() { quote!(#written #with) } else { quote!(#ty) };
    !field.attrs.default && mentions(tokens, parameter)
}

/// Takes out `PhantomData`, and the owner's own type.
struct EraseMarkers(String);

impl VisitMut for EraseMarkers {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let is_phantom = matches!(ty, Type::Path(it) if it.path.segments.last().is_some_and(|it| it.ident == "PhantomData"));
        if is_phantom || ty.to_token_stream().to_string() == self.0 {
            *ty = parse_quote!(());
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}
