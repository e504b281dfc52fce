//! `#[patterns]`: the arms of a function's `match` as constructions.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Error, Expr, ExprMatch, FnArg, Ident, ItemFn, Pat, Result, Type};

use crate::attrs::{Attrs, Place};
use crate::family::{Family, owned};
use crate::lower::{alternatives, subject};

/// Returns what to put after `function`, whose arms' attributes it removes.
pub fn expand(family: &Family, function: &mut ItemFn) -> Result<TokenStream> {
    let mut search = Search { parameters: Vec::new(), found: None };
    for input in &function.sig.inputs {
        match input {
            FnArg::Typed(typed) => {
                if let Pat::Ident(binding) = &*typed.pat {
                    search.parameters.push((binding.ident.clone(), owned(&typed.ty)));
                }
            }
            FnArg::Receiver(receiver) => {
                let message = "`#[patterns]` needs a free function; move the `match` into one, and call it from here";
                return Err(Error::new_spanned(receiver, message));
            }
        }
    }
    search.visit_block_mut(&mut function.block);
    let Some((matched, arms)) = search.found else {
        let message =
            "this function has no `match` on one of its parameters; write `match parameter { .. }`";
        return Err(Error::new(function.sig.ident.span(), message));
    };

    let (krate, mut members, mut variants) = (&family.krate, Vec::new(), Vec::new());
    for (number, arm) in (1u32..).zip(&arms) {
        let mut attrs = Attrs::parse(&arm.attrs, Place::Arm)?;
        let patterns = if attrs.skip { Vec::new() } else { alternatives(arm, krate)? };
        if patterns.is_empty() {
            continue;
        }
        attrs.weight = Some(attrs.weight.unwrap_or(1.0) / patterns.len() as f64);
        let member = attrs.name.take().unwrap_or_else(|| format_ident!("arm{number}"));
        let (name, settings, private) =
            (member.unraw().to_string(), attrs.settings(krate), quote!(#krate::__private));
        variants.extend(patterns.iter().map(|pattern| {
            quote! {
                #private::Variant { name: #name, body: #private::Body::Pattern(#pattern), #settings ..#private::Variant::PLAIN }
            }
        }));
        members.push(member);
    }
    let mut generics = function.sig.generics.clone();
    generics.params = generics
        .params
        .into_iter()
        .filter(|it| !matches!(it, syn::GenericParam::Lifetime(_)))
        .collect();
    family.declare(&generics, family.output.as_ref().unwrap_or(&matched), &members, &variants)
}

/// Finds the first `match` on a parameter.
struct Search {
    parameters: Vec<(Ident, Type)>,
    found: Option<(Type, Vec<Arm>)>,
}

impl Search {
    fn type_of(&self, scrutinee: &Expr) -> Option<Type> {
        let name = subject(scrutinee)?;
        self.parameters
            .iter()
            .find(|parameter| parameter.0 == *name)
            .map(|parameter| parameter.1.clone())
    }
}

impl VisitMut for Search {
    fn visit_expr_match_mut(&mut self, expr: &mut ExprMatch) {
        match self.type_of(&expr.expr) {
            Some(ty) if self.found.is_none() => {
                self.found = Some((ty, expr.arms.clone()));
                for arm in &mut expr.arms {
                    arm.attrs.retain(|attribute| !crate::attrs::is_ours(attribute));
                }
            }
            _ => visit_mut::visit_expr_match_mut(self, expr),
        }
    }
}
