//! A score depends on neither names nor order.

use std::collections::{BTreeSet, HashMap};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::cases;

#[test]
fn renaming_and_reordering_change_no_score() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for mut case in cases::all() {
        for _ in 0..2 {
            // Maps are written sorted, so new names also give the containers, items and groups a new order.
            // Only `largeShardSpec` breaks ties by name.
            if !cases::kinds(&cases::problem(&case)).any(|kind| kind == "largeShardSpec") {
                case = renamed(&case, &new_names(&case, &mut rng));
            }
            shuffle(&mut case["problem"], &mut rng);
            assert_eq!(cases::wrong_scores(&case, &cases::problem(&case)), [""; 0], "in {}", case["problem"]);
        }
    }
}

/// For every object, container, scope item and group.
fn new_names(case: &Value, rng: &mut ChaCha8Rng) -> HashMap<String, String> {
    let problem = cases::problem(case);
    let items = problem.scope_names().map(|scope| &problem.scope(scope).unwrap().items);
    let groups = problem.partition_names().map(|partition| &problem.partition(partition).unwrap().groups);
    let names: BTreeSet<&str> = items.chain(groups).chain([problem.objects()]).flat_map(|names| names.iter()).collect();
    let mut numbers: Vec<_> = (0..names.len()).collect();
    numbers.shuffle(rng);
    names.into_iter().zip(numbers).map(|(name, number)| (name.to_owned(), format!("é/{number}"))).collect()
}

fn renamed(value: &Value, names: &HashMap<String, String>) -> Value {
    let rename = |name: &String| names.get(name).unwrap_or(name).clone();
    match value {
        Value::String(name) => rename(name).into(),
        Value::Array(items) => items.iter().map(|item| renamed(item, names)).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (rename(key), renamed(value, names))).collect(),
        other => other.clone(),
    }
}

/// Shuffles every list whose order has no meaning.
fn shuffle(value: &mut Value, rng: &mut ChaCha8Rng) {
    match value {
        Value::Array(items) => {
            items.iter_mut().for_each(|item| shuffle(item, rng));
            // A vector has its order, a spec without a name is called by its position, and a later overlap wins.
            // Multipliers are rounded in turn, and destination sets are tried in turn.
            let is_ordered = |item: &Value| {
                let is_unnamed = |(key, spec): (&String, &Value)| key.ends_with("Spec") && spec["name"].is_null();
                item.is_number()
                    || item.is_array()
                    || item.as_object().is_some_and(|entry| entry.iter().any(is_unnamed))
                    || ["scopeItem", "conflictingScopeItem", "value", "globalLimit"]
                        .iter()
                        .any(|key| item.get(key).is_some())
            };
            if !items.iter().any(is_ordered) {
                items.shuffle(rng);
            }
        }
        Value::Object(entries) => {
            // Standbys take over in their order.
            let unordered = entries.iter_mut().filter(|entry| entry.0 != "primaryToSetOfSecondaryObjects");
            unordered.for_each(|entry| shuffle(entry.1, rng));
        }
        _ => {}
    }
}
