//! `#[derive_all]`.

use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Item, ItemMod, Meta, Path, Result, Token, parse_quote};

/// Adds the derive to each struct and enum in `module` and in the modules inside it.
pub fn derive_all(module: &mut ItemMod, krate: &Path) -> Result<()> {
    let Some((_, items)) = &mut module.content else {
        let message = "a macro cannot see into another file; write this module's body in place";
        return Err(Error::new(module.ident.span(), message));
    };
    for item in items {
        match item {
            Item::Struct(item) => add_derive(&mut item.attrs, krate),
            Item::Enum(item) => add_derive(&mut item.attrs, krate),
            Item::Mod(inner) => derive_all(inner, krate)?,
            _ => {}
        }
    }
    Ok(())
}

fn add_derive(attributes: &mut Vec<Attribute>, krate: &Path) {
    if let Some(at) = attributes.iter().position(|attribute| lists(attribute, "generate", "skip")) {
        attributes.remove(at);
    } else if !attributes.iter().any(|attribute| lists(attribute, "derive", "Generate")) {
        attributes.insert(0, parse_quote!(#[derive(#krate::Generate)]));
        if !attributes.iter().any(|attribute| lists(attribute, "generate", "crate")) {
            attributes.push(parse_quote!(#[generate(crate = #krate)]));
        }
    }
}

/// Whether the attribute is `#[name(.., entry, ..)]`.
fn lists(attribute: &Attribute, name: &str, entry: &str) -> bool {
    let entries = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    let is_entry =
        |meta: &Meta| meta.path().segments.last().is_some_and(|last| last.ident == entry);
    attribute.path().is_ident(name) && entries.is_ok_and(|entries| entries.iter().any(is_entry))
}
