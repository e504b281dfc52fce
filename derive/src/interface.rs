//! `#[interface]`: the functions of an `impl` block or a module as constructions.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Error, FnArg, GenericArgument, Generics, Ident, ImplItem, Item, ItemImpl, ItemMod,
    Pat, Path, PathArguments, Result, ReturnType, Signature, Type, Visibility, parse_quote,
};

use crate::attrs::{Attrs, Instance, Place, is_ours};
use crate::family::{Family, owned};
use crate::field::{self, Field};

/// Returns what to put after `item`, whose own attributes it removes.
pub fn expand(family: Family, item: &mut Item) -> Result<TokenStream> {
    match item {
        Item::Impl(block) => of_impl(&family, block),
        Item::Mod(module) => of_module(family, module),
        _ => Err(Error::new(
            Span::call_site(),
            "put `#[interface(..)]` on an `impl` block or a module",
        )),
    }
}

fn of_impl(family: &Family, block: &mut ItemImpl) -> Result<TokenStream> {
    let owner = (*block.self_ty).clone();
    let as_trait = block.trait_.iter().map(|(_, path, _)| path);
    let mut set = Set::new(
        family,
        family.output.as_ref().unwrap_or(&owner),
        quote!(<#owner #(as #as_trait)*>::),
    );
    set.this = Some(owner);
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            set.add(&mut function.attrs, &mut function.sig)?;
        }
    }
    set.declare(&block.generics)
}

fn of_module(mut family: Family, module: &mut ItemMod) -> Result<TokenStream> {
    let (Some(output), Some((_, items))) = (family.output.clone(), &mut module.content) else {
        let message = format!(
            "on a module, name the type that is built, `#[interface({} for Type)]`, and write the body in place",
            family.name
        );
        return Err(Error::new(family.name.span(), message));
    };
    if matches!(family.vis, Visibility::Inherited) {
        family.vis = parse_quote!(pub(super));
    }
    let mut set = Set::new(&family, &output, quote!(self::));
    for item in items.iter_mut() {
        if let Item::Fn(function) = item {
            set.add(&mut function.attrs, &mut function.sig)?;
        }
    }
    // Inside the module, the functions' types mean what they mean in their signatures.
    items.push(Item::Verbatim(set.declare(&Generics::default())?));
    Ok(TokenStream::new())
}

/// How a function gives the built type.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Value,
    Option,
    Result,
    /// It changes its first argument.
    Changed,
}

struct Set<'a> {
    family: &'a Family,
    output: Type,
    /// What `Self` stands for.
    this: Option<Type>,
    /// What goes before a function's name to call it.
    prefix: TokenStream,
    members: Vec<Ident>,
    variants: Vec<TokenStream>,
}

impl<'a> Set<'a> {
    fn new(family: &'a Family, output: &Type, prefix: TokenStream) -> Self {
        Self {
            family,
            output: output.clone(),
            this: None,
            prefix,
            members: Vec::new(),
            variants: Vec::new(),
        }
    }

    fn declare(&self, generics: &Generics) -> Result<TokenStream> {
        if self.members.is_empty() {
            let output = &self.output;
            let message =
                format!("no function here returns or changes a `{}`; add one", quote!(#output));
            return Err(Error::new(self.family.name.span(), message));
        }
        self.family.declare(generics, &self.output, &self.members, &self.variants)
    }

    fn add(&mut self, attributes: &mut Vec<Attribute>, signature: &mut Signature) -> Result<()> {
        let marked = attributes.iter().any(is_ours);
        let attrs = Attrs::take(attributes, Place::Function)?;
        let written = signature.clone();
        for input in &mut signature.inputs {
            if let FnArg::Typed(typed) = input {
                typed.attrs.retain(|attribute| !is_ours(attribute));
            }
        }
        let callable = written.asyncness.is_none() && written.unsafety.is_none();
        let gives = match self.gives(&written).filter(|_| callable) {
            _ if attrs.skip => return Ok(()),
            Some(gives) => gives,
            None if marked => {
                let message = "this is no construction: return the type, or an `Option` or a `Result` of it, or take it by `&mut`";
                return Err(Error::new(written.ident.span(), message));
            }
            None => return Ok(()),
        };
        let instances =
            if attrs.instances.is_empty() { &[Instance::new()][..] } else { &attrs.instances };
        let share = Attrs {
            role: attrs.role.clone(),
            aliases: attrs.aliases.clone(),
            weight: Some(attrs.weight.unwrap_or(1.0) / instances.len() as f64),
            ..Attrs::default()
        };
        for instance in instances {
            self.variants.push(self.variant(&written, gives, instance, &share)?);
        }
        self.members.push(written.ident);
        Ok(())
    }

    fn gives(&self, signature: &Signature) -> Option<Gives> {
        let is_output = |ty: &Type| {
            let (ty, output) = (self.resolved(ty, &[]), &self.output);
            quote!(#ty).to_string() == quote!(#output).to_string()
        };
        if let ReturnType::Type(_, ty) = &signature.output {
            match wrapped(ty) {
                _ if is_output(ty) => return Some(Gives::Value),
                Some((wrapper, inner)) if wrapper == "Option" && is_output(inner) => {
                    return Some(Gives::Option);
                }
                Some((wrapper, inner)) if wrapper == "Result" && is_output(inner) => {
                    return Some(Gives::Result);
                }
                _ => {}
            }
        }
        match parameter_type(signature.inputs.first()?) {
            Type::Reference(first) if first.mutability.is_some() && is_output(&first.elem) => {
                Some(Gives::Changed)
            }
            _ => None,
        }
    }

    fn variant(
        &self,
        signature: &Signature,
        gives: Gives,
        instance: &Instance,
        attrs: &Attrs,
    ) -> Result<TokenStream> {
        let (krate, output, prefix, ident) =
            (&self.family.krate, &self.output, &self.prefix, &signature.ident);
        let types = type_arguments(signature, instance)?;
        let (mut fields, mut statements, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (position, input) in signature.inputs.iter().enumerate() {
            let field = self.field(position, input, instance)?;
            let (local, value) =
                (format_ident!("argument{position}", span = Span::mixed_site()), field.value());
            let (borrow, mutable) = match parameter_type(input) {
                Type::Reference(reference) => (Some(reference.and_token), reference.mutability),
                _ => (None, None),
            };
            statements.push(quote!(let #mutable #local = #value;));
            arguments.push(quote!(#borrow #mutable #local));
            fields.push(field);
        }

        let call = quote!(#prefix #ident::<#(#types),*>(#(#arguments),*));
        let first = Ident::new("argument0", Span::mixed_site());
        let ((source, chosen), private) = (field::locals(), quote!(#krate::__private));
        let certain = |value| {
            let build = quote!(|#source, mut #chosen, _| { #(#statements)* #chosen.close(#source); #value });
            quote!(call::<#output>(const { &((#build) as #private::Build<#output>) }))
        };
        let fallible = |option| {
            let offer = quote!(|#source, mut #chosen| { #(#statements)* #option });
            quote!(fallible::<#output>(const { &((#offer) as #private::Offer<#output>) }))
        };
        let body = match gives {
            Gives::Value => certain(call),
            Gives::Changed => certain(quote!(let _ = #call; #first)),
            Gives::Option => fallible(call),
            Gives::Result => fallible(quote!(#call.ok())),
        };
        let (name, settings, fields) =
            (ident.unraw().to_string(), attrs.settings(krate), field::shapes(&fields, krate));
        Ok(quote! {
            #private::Variant {
                name: #name,
                body: #private::Body::#body,
                #settings
                #fields
                ..#private::Variant::PLAIN
            }
        })
    }

    fn field(&self, position: usize, input: &FnArg, instance: &Instance) -> Result<Field> {
        let ty = self.resolved(&owned(parameter_type(input)), instance);
        if let Type::ImplTrait(_) = ty {
            let message = "a generator needs a named type; write `T` here, and `#[generate(types(T = ..))]` on the function";
            return Err(Error::new_spanned(parameter_type(input), message));
        }
        let FnArg::Typed(typed) = input else {
            return Ok(Field { name: "self".to_owned(), ty, attrs: Attrs::default() });
        };
        let name = match &*typed.pat {
            Pat::Ident(binding) => binding.ident.unraw().to_string(),
            _ => position.to_string(),
        };
        Ok(Field { name, ty, attrs: Attrs::parse(&typed.attrs, Place::Field)? })
    }

    /// `ty` as it reads outside the function: without `Self`, and at the types of `instance`.
    fn resolved(&self, ty: &Type, instance: &[(Ident, Type)]) -> Type {
        let this =
            self.this.iter().map(|this| (Ident::new("Self", Span::call_site()), this.clone()));
        let mut ty = ty.clone();
        Substitute(this.chain(instance.iter().cloned()).collect()).visit_type_mut(&mut ty);
        ty
    }
}

struct Substitute(Instance);

impl VisitMut for Substitute {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let named = |(name, _): &&(Ident, Type)| matches!(&*ty, Type::Path(path) if path.path.is_ident(name));
        match self.0.iter().find(named) {
            Some((_, value)) => *ty = value.clone(),
            None => visit_mut::visit_type_mut(self, ty),
        }
    }
}

fn parameter_type(input: &FnArg) -> &Type {
    match input {
        FnArg::Receiver(receiver) => &receiver.ty,
        FnArg::Typed(typed) => &typed.ty,
    }
}

/// `Option` and `T` for `Option<T>`.
fn wrapped(ty: &Type) -> Option<(&Ident, &Type)> {
    let Type::Path(syn::TypePath { path: Path { segments, .. }, .. }) = ty else {
        return None;
    };
    let last = segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    let GenericArgument::Type(inner) = arguments.args.first()? else {
        return None;
    };
    Some((&last.ident, inner))
}

fn type_arguments<'i>(signature: &Signature, instance: &'i Instance) -> Result<Vec<&'i Type>> {
    let argument = |parameter: &syn::TypeParam| {
        let name = &parameter.ident;
        instance.iter().find(|(given, _)| given == name).map(|(_, ty)| ty).ok_or_else(|| {
            let message = format!(
                "name the types to call this at, as in `#[generate(types({name} = u8))]`, or add `#[generate(skip)]`"
            );
            Error::new(name.span(), message)
        })
    };
    signature.generics.type_params().map(argument).collect()
}
