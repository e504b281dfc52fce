//! The keywords of JSON Schema that take reasoning.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{import, valid};

#[track_caller]
fn values(schema: Value) -> Vec<Value> {
    let warnings =
        import("s.json", &schema.to_string()).unwrap_or_else(|it| panic!("{it}")).warnings;
    assert_eq!(warnings, []);
    valid("s.json", &schema.to_string())
        .iter()
        .map(|file| serde_json::from_str(file).unwrap())
        .collect()
}

#[test]
fn one_of_excludes_the_overlap() {
    let schema = json!({"type": "integer", "minimum": 1, "maximum": 6, "oneOf": [{"multipleOf": 2}, {"multipleOf": 3}]});
    let numbers: HashSet<_> = values(schema).into_iter().collect();
    assert_eq!(numbers, [2, 3, 4].map(Value::from).into());
}

#[test]
fn many_conditions_side_by_side_are_each_met_by_some() {
    let conditions = (0..30).map(|at| json!({"if": {"properties": {"kind": {"const": at}}}, "then": {"required": [format!("p{at}")]}}));
    let schema = json!({"type": "object", "required": ["kind"], "properties": {"kind": {"enum": Vec::from_iter(0..30)}}, "allOf": Vec::from_iter(conditions)});
    let objects = values(schema);
    assert!(objects.iter().all(|it| it.get(format!("p{}", it["kind"])).is_some()));
    assert!(objects.iter().map(|it| &it["kind"]).collect::<HashSet<_>>().len() > 25);
}

#[test]
fn hundreds_of_tagged_alternatives_are_told_apart() {
    let arms = (0..250).map(
        |at| json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": at}}}),
    );
    let objects = values(json!({"oneOf": Vec::from_iter(arms)}));
    assert!(objects.iter().map(|it| &it["kind"]).collect::<HashSet<_>>().len() > 100);
}

#[test]
fn what_no_keyword_evaluates_is_left_out() {
    let schema = json!({"type": "object", "allOf": [{"properties": {"a": true}}], "anyOf": [{"properties": {"b": true}}], "unevaluatedProperties": false});
    let objects = values(schema);
    let names: HashSet<_> =
        objects.iter().flat_map(|it| it.as_object().unwrap().keys()).map(|it| &**it).collect();
    assert_eq!(names, ["a", "b"].into());
}

#[test]
fn an_array_has_as_many_of_a_kind_as_it_must() {
    for array in values(
        json!({"type": "array", "contains": {"const": 7}, "minContains": 2, "maxContains": 2}),
    ) {
        assert_eq!(array.as_array().unwrap().iter().filter(|it| **it == 7).count(), 2, "{array}");
    }
}

#[test]
fn a_reference_leads_to_a_definition_an_anchor_or_an_id() {
    for reference in ["#/$defs/a%20b", "#here", "s.json#here", "inner.json"] {
        let definitions =
            json!({"a b": {"$anchor": "here", "const": 1}, "c": {"$id": "inner.json", "const": 1}});
        assert_eq!(values(json!({"$ref": reference, "$defs": definitions}))[0], 1, "{reference}");
    }
}

#[test]
fn a_reference_leads_into_a_file_beside_the_schema() {
    for reference in ["service.json#/$defs/tcp", "https://schemas.invalid/service.json#/$defs/tcp"]
    {
        let schema = json!({"$id": "https://schemas.invalid/s.json", "$ref": reference});
        assert!(values(schema).iter().all(|it| it["kind"] == "tcp"));
    }
}
