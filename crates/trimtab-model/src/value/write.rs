//! Writing declared types, without the fields that reading would fill in.

use serde::{Serialize, Serializer};

use super::{Record, Value, View};

/// A value to serialize, and what it would be if it were omitted.
pub(crate) struct Shown<'a> {
    pub value: &'a dyn Value,
    pub default: Option<&'a dyn Value>,
}

impl<'a> Shown<'a> {
    pub fn new(value: &'a dyn Value) -> Self {
        Self { value, default: None }
    }
}

fn is_default(value: &dyn Value, default: &dyn Value) -> bool {
    match (value.view(), default.view()) {
        (View::Absent, View::Absent) => true,
        (View::Bool(a), View::Bool(b)) => a == b,
        (View::Integer(a), View::Integer(b)) => a == b,
        (View::Number(a), View::Number(b)) => a == b,
        (View::Text(a), View::Text(b)) => a == b,
        // No list or map has a default with entries.
        (View::List(mut items), View::List(_)) => items.next().is_none(),
        (View::Map(mut entries), View::Map(_)) => entries.next().is_none(),
        (View::Record(a), View::Record(b)) => (0..a.info().keys.len()).all(|at| is_default(a.field(at), b.field(at))),
        _ => false,
    }
}

/// Calls `take` with the fields of `record` that differ from `default`, or else from the struct's own default.
pub(crate) fn written_fields<T>(
    record: &dyn Record,
    default: Option<&dyn Value>,
    take: impl FnOnce(Vec<(&'static str, Shown<'_>)>) -> T,
) -> T {
    let own;
    let default = match default.map(Value::view) {
        Some(View::Record(default)) => default,
        _ => {
            own = (record.info().default)();
            &*own
        }
    };
    let keys = record.info().keys.iter().enumerate();
    let written = keys.filter(|&(at, _)| !is_default(record.field(at), default.field(at)));
    take(written.map(|(at, key)| (*key, Shown { value: record.field(at), default: Some(default.field(at)) })).collect())
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value.view() {
            View::Absent => serializer.serialize_none(),
            View::Bool(value) => serializer.serialize_bool(value),
            View::Integer(value) => serializer.serialize_i64(value),
            View::Number(value) => serializer.serialize_f64(value),
            View::Text(value) => serializer.serialize_str(value),
            View::List(items) => serializer.collect_seq(items.map(Shown::new)),
            View::Map(entries) => serializer.collect_map(entries.map(|(key, value)| (key, Shown::new(value)))),
            View::Record(record) => written_fields(record, self.default, |fields| serializer.collect_map(fields)),
        }
    }
}
