//! The conformance problems, which between them use every kind of spec.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;
use trimtab_io::{parse_problem, problem_schema, write_problem};
use trimtab_model::catalogue;

fn cases() -> Vec<Value> {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../trimtab/tests/cases")).unwrap();
    let texts: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    texts.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_case_reads_and_survives_being_written() {
    let mut kinds = BTreeSet::new();
    for case in cases() {
        let id = &case["id"];
        let problem = parse_problem(case["problem"].to_string()).unwrap_or_else(|error| panic!("{id}: {error}"));
        let mut written = Vec::new();
        write_problem(&problem, &mut written).unwrap();
        let again = parse_problem(&written).unwrap_or_else(|error| panic!("{id}: {error}"));
        assert_eq!(again.digest(), problem.digest(), "{id}");
        assert_eq!((again.constraints(), again.goals()), (problem.constraints(), problem.goals()), "{id}");
        kinds.extend(problem.constraints().iter().map(|entry| entry.spec.kind().name));
        kinds.extend(problem.goals().iter().map(|entry| entry.spec.kind().name));
    }
    assert_eq!(kinds.len(), 51);
}

fn references<'a>(schema: &'a Value, found: &mut BTreeSet<&'a str>) {
    match schema {
        Value::Array(items) => items.iter().for_each(|item| references(item, found)),
        Value::Object(entries) => entries.values().for_each(|value| references(value, found)),
        Value::String(text) => found.extend(text.strip_prefix("#/definitions/")),
        _ => {}
    }
}

#[test]
fn the_schema_defines_exactly_what_it_refers_to() {
    let (schema, mut used) = (problem_schema(), BTreeSet::new());
    references(&schema, &mut used);
    assert_eq!(used, schema["definitions"].as_object().unwrap().keys().map(String::as_str).collect());
}

#[test]
fn the_schema_offers_each_kind_in_its_own_roles() {
    let schema = problem_schema();
    let offers = |role: &str, kind| schema["properties"][role]["anyOf"][0]["items"]["properties"].get(kind).is_some();
    for kind in catalogue::kinds() {
        assert_eq!((offers("constraints", kind.name), offers("goals", kind.name)), (kind.constraint, kind.goal));
    }
    let limit = |spec: &str| &schema["definitions"][spec]["properties"]["limit"]["default"]["type"];
    assert_eq!([limit("CapacitySpec"), limit("GroupCountSpec")], ["RELATIVE", "ABSOLUTE"]);
}
