//! Lowers an arm's pattern and guard to constant `Pattern`s without alternatives.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Arm, BinOp, Error, Expr, Ident, Lit, Pat, Path, RangeLimits, Result, Token, UnOp};

use crate::field::member_name;

/// Alternatives multiply, so a few nested `|` could make the model enormous.
const MAX_ALTERNATIVES: usize = 256;

/// The patterns that together cover the arm; none if it matches anything.
pub fn alternatives(arm: &Arm, krate: &Path) -> Result<Vec<TokenStream>> {
    let mut lowering =
        Lowering { pattern: quote!(#krate::__private::Pattern), refinements: Vec::new() };
    if let Some((_, guard)) = &arm.guard {
        lowering.read_guard(guard)?;
    }
    let mut patterns = lowering.lower(&arm.pat)?;
    if let Some(unused) = lowering.refinements.iter().find(|refinement| !refinement.used) {
        let message = "a guard can look only into what this arm's pattern binds; bind it there, or add `#[generate(skip)]`";
        return Err(Error::new(unused.binding.span(), message));
    }
    let any = lowering.any().to_string();
    patterns.retain(|pattern| pattern.to_string() != any);
    Ok(patterns)
}

/// The variable that `expr` looks at through pointers and slices: `left` in `&**left`.
pub fn subject(expr: &Expr) -> Option<&Ident> {
    const VIEWS: [&str; 6] = ["as_ref", "as_mut", "as_slice", "as_mut_slice", "as_str", "as_deref"];
    match expr {
        Expr::Path(path) => path.path.get_ident(),
        Expr::Paren(inner) => subject(&inner.expr),
        Expr::Reference(inner) => subject(&inner.expr),
        Expr::Unary(inner) if matches!(inner.op, UnOp::Deref(_)) => subject(&inner.expr),
        Expr::MethodCall(call) if VIEWS.iter().any(|view| call.method == view) => {
            subject(&call.receiver)
        }
        Expr::Index(index) => match &*index.index {
            Expr::Range(range) if range.start.is_none() && range.end.is_none() => {
                subject(&index.expr)
            }
            _ => None,
        },
        _ => None,
    }
}

struct Lowering {
    /// The path of the `Pattern` type.
    pattern: TokenStream,
    refinements: Vec<Refinement>,
}

/// What the guard asks of one binding.
struct Refinement {
    binding: Ident,
    pat: Pat,
    used: bool,
}

impl Lowering {
    fn read_guard(&mut self, guard: &Expr) -> Result<()> {
        let test = match guard {
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
                return self.read_guard(&both.left).and_then(|()| self.read_guard(&both.right));
            }
            Expr::Let(test) => Some(((*test.expr).clone(), (*test.pat).clone())),
            Expr::Macro(call) if call.mac.path.is_ident("matches") => {
                call.mac.parse_body_with(matches_arguments).ok()
            }
            _ => None,
        };
        let refinement = test.and_then(|(expr, pat)| {
            Some(Refinement { binding: subject(&expr)?.clone(), pat, used: false })
        });
        match refinement.filter(|new| self.refinements.iter().all(|old| old.binding != new.binding))
        {
            Some(refinement) => self.refinements.push(refinement),
            None => {
                let message = "a generator cannot honour this guard; write one `matches!(binding, PATTERN)` \
                               or `let PATTERN = binding` for each binding, or add `#[generate(skip)]` to the arm";
                return Err(Error::new_spanned(guard, message));
            }
        }
        Ok(())
    }

    fn lower(&mut self, pat: &Pat) -> Result<Vec<TokenStream>> {
        let pattern = self.pattern.clone();
        let alternatives = match pat {
            Pat::Wild(_) => vec![self.any()],
            Pat::Paren(inner) => self.lower(&inner.pat)?,
            Pat::Reference(inner) => self.lower(&inner.pat)?,
            Pat::Ident(binding) => self.binding(binding)?,
            Pat::Path(path) => vec![self.path(&path.path)],
            Pat::Lit(literal) => vec![self.literal(&literal.lit)?],
            Pat::Or(or) => or.cases.iter().map(|case| self.lower(case)).collect::<Result<Vec<_>>>()?.concat(),
            Pat::Range(range) => {
                let low = range.start.as_ref().map_or(quote!(i128::MIN), |low| quote!(#low as i128));
                let high = match (&range.end, &range.limits) {
                    (None, _) => quote!(i128::MAX),
                    (Some(high), RangeLimits::Closed(_)) => quote!(#high as i128),
                    (Some(high), RangeLimits::HalfOpen(_)) => quote!(#high as i128 - 1),
                };
                vec![quote!(#pattern::Range(#low, #high))]
            }
            Pat::Tuple(tuple) => self.tuple("", &tuple.elems)?,
            Pat::TupleStruct(variant) => self.tuple(&last_name(&variant.path), &variant.elems)?,
            Pat::Slice(slice) => self.around_rest(&slice.elems, |before, after| match after {
                Some(after) => quote!(#pattern::Slice(&[#(#before),*], ::core::option::Option::Some(&[#(#after),*]))),
                None => quote!(#pattern::Slice(&[#(#before),*], ::core::option::Option::None)),
            })?,
            Pat::Struct(variant) => {
                let name = last_name(&variant.path);
                let members: Vec<_> = variant.fields.iter().map(|field| member_name(&field.member)).collect();
                let fields = self.product(variant.fields.iter().map(|field| &*field.pat))?;
                fields.iter().map(|fields| quote!(#pattern::Struct(#name, &[#((#members, #fields)),*]))).collect()
            }
            _ => return Err(unsupported(pat)),
        };
        Ok(alternatives)
    }

    fn any(&self) -> TokenStream {
        let pattern = &self.pattern;
        quote!(#pattern::Any)
    }

    fn binding(&mut self, binding: &syn::PatIdent) -> Result<Vec<TokenStream>> {
        if let Some((_, inner)) = &binding.subpat {
            return self.lower(inner);
        }
        if binding.ident.to_string().starts_with(char::is_uppercase) {
            return Ok(vec![self.path(&binding.ident.clone().into())]);
        }
        // It is taken out while it is lowered, since its pattern may bind the same name again.
        let Some(at) = self.refinements.iter().position(|it| it.binding == binding.ident) else {
            return Ok(vec![self.any()]);
        };
        let refinement = self.refinements.swap_remove(at);
        let lowered = self.lower(&refinement.pat);
        self.refinements.push(Refinement { used: true, ..refinement });
        lowered
    }

    /// A name in capitals is a numeric constant, unless it follows a type's; any other, a variant.
    fn path(&self, path: &Path) -> TokenStream {
        let (pattern, name) = (&self.pattern, last_name(path));
        let mut owners = path.segments.iter().rev().skip(1);
        let of_type = owners
            .next()
            .is_some_and(|owner| owner.ident.to_string().starts_with(char::is_uppercase));
        if name.len() > 1 && !name.contains(char::is_lowercase) && !of_type {
            quote!(#pattern::Range(#path as i128, #path as i128))
        } else {
            quote!(#pattern::Tuple(#name, &[], &[]))
        }
    }

    fn literal(&self, literal: &Lit) -> Result<TokenStream> {
        let pattern = &self.pattern;
        let exactly =
            |value: &dyn ToTokens| quote!(#pattern::Range(#value as i128, #value as i128));
        Ok(match literal {
            Lit::Int(_) | Lit::Char(_) | Lit::Byte(_) => exactly(literal),
            Lit::Str(text) => quote!(#pattern::Text(#text)),
            Lit::Bool(flag) => {
                let name = flag.value.to_string();
                quote!(#pattern::Tuple(#name, &[], &[]))
            }
            Lit::ByteStr(bytes) => {
                let bytes = bytes.value().into_iter().map(|byte| exactly(&byte));
                quote!(#pattern::Slice(&[#(#bytes),*], ::core::option::Option::None))
            }
            _ => return Err(unsupported(literal)),
        })
    }

    fn tuple<'p>(
        &mut self,
        name: &str,
        members: impl IntoIterator<Item = &'p Pat>,
    ) -> Result<Vec<TokenStream>> {
        let pattern = self.pattern.clone();
        self.around_rest(members, |before, after| {
            let after = after.unwrap_or_default();
            quote!(#pattern::Tuple(#name, &[#(#before),*], &[#(#after),*]))
        })
    }

    /// Calls `join` with the members before `..` and, if there is one, those after it.
    fn around_rest<'p>(
        &mut self,
        members: impl IntoIterator<Item = &'p Pat>,
        join: impl Fn(&[TokenStream], Option<&[TokenStream]>) -> TokenStream,
    ) -> Result<Vec<TokenStream>> {
        let mut members: Vec<_> = members.into_iter().collect();
        let rest = members.iter().position(|member| is_rest(member));
        members.retain(|member| !is_rest(member));
        let joined = self.product(members)?.into_iter().map(|members| match rest {
            Some(at) => join(&members[..at], Some(&members[at..])),
            None => join(&members, None),
        });
        Ok(joined.collect())
    }

    /// Each way to take one alternative of each of `members`.
    fn product<'p>(
        &mut self,
        members: impl IntoIterator<Item = &'p Pat>,
    ) -> Result<Vec<Vec<TokenStream>>> {
        let mut ways = vec![Vec::new()];
        for member in members {
            let alternatives = self.lower(member)?;
            if ways.len() * alternatives.len() > MAX_ALTERNATIVES {
                let message = format!(
                    "this makes more than {MAX_ALTERNATIVES} alternatives; split the arm, or use a range"
                );
                return Err(Error::new_spanned(member, message));
            }
            let extended = |way: &Vec<TokenStream>| {
                alternatives
                    .iter()
                    .map(|last| [&way[..], std::slice::from_ref(last)].concat())
                    .collect::<Vec<_>>()
            };
            ways = ways.iter().flat_map(extended).collect();
        }
        Ok(ways)
    }
}

fn matches_arguments(input: ParseStream<'_>) -> Result<(Expr, Pat)> {
    let (expr, _): (Expr, Token![,]) = (input.parse()?, input.parse()?);
    let pat = Pat::parse_multi_with_leading_vert(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok((expr, pat))
}

fn is_rest(pat: &Pat) -> bool {
    match pat {
        Pat::Ident(binding) => binding.subpat.as_ref().is_some_and(|(_, inner)| is_rest(inner)),
        other => matches!(other, Pat::Rest(_)),
    }
}

fn last_name(path: &Path) -> String {
    path.segments.last().map_or_else(String::new, |last| last.ident.unraw().to_string())
}

fn unsupported(pattern: impl ToTokens) -> Error {
    Error::new_spanned(
        pattern,
        "a generator cannot build this pattern; add `#[generate(skip)]` to the arm",
    )
}
