//! The files of a schema, and where its references lead.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use fluent_uri::{Iri, IriRef};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Error;
use crate::files::{Files, beside};

/// The keywords whose members are schemas.
const TABLES: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];

/// Those whose values only look like schemas.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];

/// A value in a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    document: usize,
    /// As in RFC 6901.
    pointer: Arc<str>,
}

struct Document {
    name: String,
    text: String,
    value: Rc<Value>,
    /// Whether it is of draft 7 or earlier, in which `$ref` hides its siblings.
    is_old: bool,
}

/// A schema that has an address of its own.
#[derive(Default)]
struct Resource {
    address: String,
    anchors: BTreeMap<String, Anchor>,
}

pub(super) struct Anchor {
    pub place: Place,
    pub is_dynamic: bool,
}

pub(super) struct Documents<'a, 'f> {
    files: &'a mut Files<'f>,
    all: Vec<Document>,
    resources: HashMap<Place, Resource>,
    addresses: HashMap<String, Place>,
}

impl Place {
    pub fn join(&self, name: &str) -> Self {
        let name = name.replace('~', "~0").replace('/', "~1");
        Self { document: self.document, pointer: format!("{}/{name}", self.pointer).into() }
    }

    fn parent(&self) -> Option<Self> {
        Some(Self { document: self.document, pointer: self.pointer.rsplit_once('/')?.0.into() })
    }

    /// Its name, if it is a definition.
    pub fn definition(&self) -> Option<&str> {
        let (table, name) = self.pointer.rsplit_once('/')?;
        ["/$defs", "/definitions", "/components/schemas"]
            .iter()
            .any(|it| table.ends_with(it))
            .then_some(name)
    }
}

impl<'a, 'f> Documents<'a, 'f> {
    pub fn new(files: &'a mut Files<'f>) -> Self {
        Self { files, all: Vec::new(), resources: HashMap::new(), addresses: HashMap::new() }
    }

    /// Gives the place of the whole file.
    pub fn open(&mut self, name: &str) -> Result<Place, Error> {
        let known = self.all.iter().position(|it| it.name == name);
        let root = Place { document: known.unwrap_or(self.all.len()), pointer: "".into() };
        if known.is_some() {
            return Ok(root);
        }
        let text = self.files.get(name)?;
        let value: Rc<Value> =
            serde_json::from_str::<Value>(&text).map_err(|it| syntax(name, &it))?.into();
        let is_old = value["$schema"].as_str().is_some_and(|draft| draft.contains("/draft-0"));
        self.all.push(Document { name: name.to_owned(), text, value: Rc::clone(&value), is_old });
        // A folder of its own, so that a relative reference leads to no other file by mistake.
        self.add_resource(&root, format!("file:///{}/", root.document));
        self.index(&root, &value, &root);
        Ok(root)
    }

    /// The whole of a place's file, and the pointer into that.
    pub fn view(&self, place: &Place) -> (Rc<Value>, Arc<str>) {
        (Rc::clone(&self.all[place.document].value), Arc::clone(&place.pointer))
    }

    pub fn is_old(&self, place: &Place) -> bool {
        self.all[place.document].is_old
    }

    /// Those of the resource that a place lies in.
    pub fn anchors(&self, place: &Place) -> &BTreeMap<String, Anchor> {
        &self.resource(place).anchors
    }

    /// The definitions of the main file.
    pub fn definitions(&self) -> Vec<(&str, Place)> {
        let tables =
            ["/$defs", "/definitions", "/components/schemas"].into_iter().filter_map(|pointer| {
                let names = self.all[0].value.pointer(pointer)?.as_object()?.keys();
                Some(names.map(move |name| {
                    (&**name, Place { document: 0, pointer: pointer.into() }.join(name))
                }))
            });
        tables.flatten().collect()
    }

    /// Where a reference leads that stands `at`, under `keyword`.
    pub fn resolve(&mut self, at: &Place, keyword: &str, reference: &str) -> Result<Place, Error> {
        let (path, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let known = joined(&self.resource(at).address, path)
            .and_then(|it| self.addresses.get(&it).cloned());
        let root = match known {
            Some(root) => root,
            None => self.open_referred(at, keyword, path)?,
        };
        let place = match fragment.is_empty() || fragment.starts_with('/') {
            true => Some(Place { pointer: format!("{}{fragment}", root.pointer).into(), ..root }),
            false => self.anchors(&root).get(&*fragment).map(|anchor| anchor.place.clone()),
        };
        let exists =
            |place: &Place| self.all[place.document].value.pointer(&place.pointer).is_some();
        let nowhere = format!(
            "`{keyword}` names {reference:?}, which is not defined; define it, or mend the name"
        );
        place.filter(exists).ok_or_else(|| self.error(at, keyword, nowhere))
    }

    /// An address in the same folder as a file's own `$id` stands for a file beside it.
    fn open_referred(&mut self, at: &Place, keyword: &str, path: &str) -> Result<Place, Error> {
        let own = &self.resource(&Place { pointer: "".into(), ..*at }).address;
        let folder = own.rsplit_once('/').map_or("", |(folder, _)| folder);
        let local = path.strip_prefix(folder).and_then(|it| it.strip_prefix('/')).unwrap_or(path);
        let name =
            beside(&self.all[at.document].name, &percent_decode_str(local).decode_utf8_lossy());
        if Iri::parse(local).is_err() && self.files.find(&name)?.is_some() {
            return self.open(&name);
        }
        let fix = "nothing is fetched, so save it beside this file and refer to it by its name";
        Err(self.error(
            at,
            keyword,
            format!("`{keyword}` names {path:?}, which is no file here; {fix}"),
        ))
    }

    /// With the line of a `keyword` of the schema `at`.
    pub fn error(&self, at: &Place, keyword: &str, message: impl Into<String>) -> Error {
        let Document { name, text, .. } = &self.all[at.document];
        let mut part = text.trim_start();
        for step in at.pointer.split('/').skip(1).chain([keyword]) {
            part = member(part, &step.replace("~1", "/").replace("~0", "~")).unwrap_or(part);
        }
        Error::at(name, text, part.as_ptr().addr() - text.as_ptr().addr(), message)
    }

    fn resource(&self, place: &Place) -> &Resource {
        let mut around = std::iter::successors(Some(place.clone()), Place::parent);
        around.find_map(|place| self.resources.get(&place)).expect("each file is a resource")
    }

    fn add_resource(&mut self, place: &Place, address: String) {
        self.addresses.entry(address.clone()).or_insert_with(|| place.clone());
        self.resources.entry(place.clone()).or_default().address = address;
    }

    /// Notes the addresses and anchors in a `value`, which lies in the resource at `root`.
    fn index<'p>(&mut self, place: &'p Place, value: &Value, mut root: &'p Place) {
        let is_hidden = self.is_old(place) && value.get("$ref").is_some();
        let id = value["$id"].as_str().filter(|_| !is_hidden).unwrap_or_default();
        let (path, fragment) = id.split_once('#').unwrap_or((id, ""));
        if let Some(address) =
            joined(&self.resources[root].address, path).filter(|_| !path.is_empty())
        {
            self.add_resource(place, address);
            root = place;
        }
        let names = [Some(fragment), value["$anchor"].as_str(), value["$dynamicAnchor"].as_str()];
        for (name, is_dynamic) in names.into_iter().zip([false, false, true]) {
            let anchors = &mut self.resources.entry(root.clone()).or_default().anchors;
            anchors.extend(
                name.map(|name| (name.to_owned(), Anchor { place: place.clone(), is_dynamic })),
            );
        }
        for (name, inner) in children(value).filter(|(name, _)| !DATA.contains(&&**name)) {
            let place = place.join(&name);
            match TABLES.contains(&&*name) {
                true => {
                    children(inner).for_each(|(name, it)| self.index(&place.join(&name), it, root))
                }
                false => self.index(&place, inner, root),
            }
        }
    }
}

/// The members or items that have any themselves, with their steps in a pointer.
fn children(value: &Value) -> impl Iterator<Item = (String, &Value)> {
    let members = value.as_object().into_iter().flatten().map(|(name, it)| (name.clone(), it));
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (at.to_string(), it));
    members.chain(items).filter(|(_, it)| it.is_object() || it.is_array())
}

fn joined(base: &str, path: &str) -> Option<String> {
    let address = IriRef::parse(path).ok()?.resolve_against(&Iri::parse(base).ok()?).ok()?;
    Some(address.normalize().into_string())
}

/// The text of one member or item of the value in `json`.
fn member<'a>(json: &'a str, step: &str) -> Option<&'a str> {
    let raw = match serde_json::from_str::<HashMap<String, &RawValue>>(json) {
        Ok(members) => *members.get(step)?,
        Err(_) => {
            *serde_json::from_str::<Vec<&RawValue>>(json).ok()?.get(step.parse::<usize>().ok()?)?
        }
    };
    Some(raw.get())
}

fn syntax(file: &str, error: &serde_json::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    let fix = "write plain JSON, with straight quotes, no comments and at most 128 levels";
    Error { line: Some(error.line().max(1)), ..Error::in_file(file, format!("{cause}; {fix}")) }
}
