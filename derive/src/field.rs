//! A field of a variant, or an argument of a function.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprRange, Ident, Member, Path, RangeLimits, Type};

use crate::attrs::Attrs;

pub struct Field {
    pub name: String,
    pub ty: Type,
    pub attrs: Attrs,
}

/// The names that generated code gives to the source and to the chosen construction.
pub fn locals() -> (Ident, Ident) {
    (Ident::new("source", Span::mixed_site()), Ident::new("chosen", Span::mixed_site()))
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The `fields` of a `Variant`.
pub fn shapes<'a>(fields: impl IntoIterator<Item = &'a Field>, krate: &Path) -> TokenStream {
    let drawn = fields.into_iter().filter(|field| !field.attrs.default);
    let shapes: Vec<_> = drawn.map(|field| field.shape(krate)).collect();
    if shapes.is_empty() { quote!() } else { quote!(fields: const { &[#(#shapes),*] },) }
}

/// The shape of a `ty` that `with` draws.
pub fn leaf_shape(ty: &Type, with: &Expr, krate: &Path) -> TokenStream {
    let print = quote_spanned!(ty.span()=> #krate::__private::print::<#ty>);
    quote!(#krate::__private::Shape::Leaf(|source| #print(source, #with)))
}

impl Field {
    /// The expression that generates the field.
    pub fn value(&self) -> TokenStream {
        let ((source, chosen), ty) = (locals(), &self.ty);
        match &self.attrs.with {
            Some(with) => quote!(#chosen.hole(#source).leaf::<#ty>(#source, #with)),
            None if self.attrs.default => {
                quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default())
            }
            None => quote!(#chosen.field::<#ty>(#source)),
        }
    }

    fn shape(&self, krate: &Path) -> TokenStream {
        let Self { name, ty, attrs } = self;
        let private = quote!(#krate::__private);
        let shape = match &attrs.with {
            Some(with) => {
                let leaf = leaf_shape(ty, with, krate);
                quote!(|| #leaf)
            }
            None => quote!(<#ty as #krate::Generate>::shape),
        };

        let mut settings = attrs.settings(krate);
        let mut checks = TokenStream::new();
        if attrs.len.is_some() || attrs.mean.is_some() {
            checks.extend(quote!(#private::listed::<#ty>();));
        } else if attrs.chance.is_some() || attrs.role.is_some() {
            checks.extend(quote!(#private::optional::<#ty>();));
        } else if attrs.weight.is_some() {
            checks.extend(quote!(#private::weighted::<#ty>();));
        }
        if let Some(range) = &attrs.range {
            let end = quote!(<#ty as #private::Ranged>::End);
            let ends = ends(range, |at| quote!({ let end: #end = #at; end as i128 }), quote!(i128));
            settings.extend(quote!(range: #ends,));
        }
        if let Some(len) = &attrs.len {
            let ends = ends(len, |at| quote!({ let end: usize = #at; end as u32 }), quote!(u32));
            settings.extend(quote!(len: #ends,));
        }
        settings.extend(attrs.mean.map(|mean| quote!(mean: ::core::option::Option::Some(#mean),)));
        settings.extend(
            attrs.chance.map(|chance| quote!(chance: ::core::option::Option::Some(#chance),)),
        );

        let plain = quote!(#private::Field::new(#name, #shape));
        if settings.is_empty() {
            plain
        } else {
            quote!({ #checks #private::Field { #settings ..#plain } })
        }
    }
}

/// The first and the last value of `range` as `wide` integers, checked at compile time.
fn ends(range: &ExprRange, widen: impl Fn(&Expr) -> TokenStream, wide: TokenStream) -> TokenStream {
    let first = range.start.as_deref().map_or_else(|| quote!(#wide::MIN), &widen);
    let last = match (range.end.as_deref().map(&widen), &range.limits) {
        (None, _) => quote!(#wide::MAX),
        (Some(end), RangeLimits::Closed(_)) => end,
        (Some(end), RangeLimits::HalfOpen(_)) => quote!(#end - 1),
    };
    let check = quote_spanned! {range.span()=>
        ::core::assert!(ends.0 <= ends.1, "this range is empty; put the lower end first")
    };
    let ends = Ident::new("ends", range.span());
    quote!({ let #ends = (#first, #last); #check; ::core::option::Option::Some(#ends) })
}
