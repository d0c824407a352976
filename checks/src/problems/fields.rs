//! The fields that many specs share, filled in by their types and names.

use serde_json::{Map, Value, json};
use trimtab_model::catalogue::{Field, Kind, Literal, Type};

use super::fleet::{Fleet, some};
use crate::Draw;

/// What one spec looks at.
pub(super) struct Subject<'a> {
    pub fleet: &'a Fleet,
    pub scope: &'static str,
    pub partition: &'static str,
    pub items: Vec<String>,
    pub groups: Vec<String>,
}

pub(super) fn dimension(draw: &mut Draw) -> &'static str {
    draw.pick(&["cpu", "cpu", "cpu", "task_count", "task_count", "gpu", "credit", "hourly", "delay", "share", "qps"])
}

pub(super) fn amount(draw: &mut Draw) -> Value {
    json!(draw.pick(&[1.0, 2.0, 0.5, 1.0, 3.0, 0.0, 0.75, 1.5]))
}

pub(super) fn signed(draw: &mut Draw) -> Value {
    json!(draw.pick(&[1.0, 2.0, -1.0, 0.5, 3.0, -2.0]))
}

impl<'a> Subject<'a> {
    pub fn new(fleet: &'a Fleet, scope: &'static str, partition: &'static str) -> Self {
        Self { fleet, scope, partition, items: fleet.items(scope), groups: fleet.groups(partition) }
    }

    /// Adds to `given` the names that `kind` needs, and some of its options. A null in `given` stays left out.
    pub fn complete(&self, draw: &mut Draw, kind: &Kind, mut given: Map<String, Value>) -> Value {
        for field in kind.fields() {
            if !given.contains_key(field.name) {
                given.insert(field.name.into(), self.value(draw, &field));
            }
        }
        given.into_iter().filter(|entry| !entry.1.is_null()).collect()
    }

    fn value(&self, draw: &mut Draw, field: &Field) -> Value {
        let is_needed = matches!(field.ty, Type::Text) && field.default != Literal::Absent;
        let is_decisive = matches!(field.ty, Type::Choice(_)) || field.name == "limit";
        if !is_needed && !draw.one_in(if is_decisive { 2 } else { 3 }) {
            return Value::Null;
        }
        match (field.ty, field.name) {
            (Type::Text, "scope") => json!(self.scope),
            (Type::Text, "partition" | "partitionName") => json!(self.partition),
            (Type::Text, name) if name.to_lowercase().ends_with("dimension") => json!(dimension(draw)),
            (Type::Bool, _) => json!(field.default != Literal::Bool(true)),
            (Type::Integer, _) => json!(draw.pick(&[1, 2, 0])),
            (Type::Number, _) => amount(draw),
            (Type::Choice(choices), _) => json!(draw.pick(choices).name),
            (Type::Record(record), _) if record.name == "Limit" => self.limit(draw),
            (Type::Record(record), "groupFilter") if record.name == "Filter" => self.group_filter(draw),
            (Type::Record(record), _) if record.name == "Filter" => filter(draw, &self.items),
            _ => Value::Null,
        }
    }

    pub fn limit(&self, draw: &mut Draw) -> Value {
        limit(draw, &self.items, &self.groups)
    }

    pub fn group_filter(&self, draw: &mut Draw) -> Value {
        let mut filter = filter(draw, &self.groups);
        filter["type"] = json!("GROUP");
        filter
    }
}

pub(super) fn filter(draw: &mut Draw, names: &[String]) -> Value {
    json!({draw.pick(&["itemsBlacklist", "itemsWhitelist"]): draw.some_of(1, 2, names)})
}

pub(super) fn limit(draw: &mut Draw, items: &[String], groups: &[String]) -> Value {
    let mut limit = json!({"type": draw.pick(&["ABSOLUTE", "RELATIVE"]), "globalLimit": amount(draw)});
    if draw.one_in(3) {
        limit["scopeItemLimits"] = some(draw, items, amount);
    }
    if draw.one_in(4) {
        limit["groupLimits"] = some(draw, groups, amount);
    }
    if draw.one_in(5) {
        limit["scopeItemToGroupLimits"] = some(draw, items, |draw| some(draw, groups, amount));
    }
    if draw.one_in(8) {
        limit["isDefaultLimitUnbounded"] = json!(true);
    }
    limit
}
