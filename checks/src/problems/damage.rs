//! The mistakes and extremes that a problem file can hold while it is still JSON.

use serde_json::{Value, json};

use crate::Draw;

/// Changes one value anywhere in a problem file, mostly within its specs.
pub fn damage(draw: &mut Draw, document: &mut Value) {
    let mut places = Vec::new();
    list_places(document, String::new(), &mut places);
    let in_specs: Vec<_> = places.iter().filter(|place| place.contains("Spec")).cloned().collect();
    let among = if in_specs.is_empty() || draw.one_in(2) { &places } else { &in_specs };
    let (place, elsewhere) = (draw.pick(among), document.pointer(&draw.pick(&places)).cloned());
    let Some(value) = document.pointer_mut(&place) else { return };
    *value = match value.take() {
        _ if draw.one_in(12) => elsewhere.unwrap_or_default(),
        Value::Number(_) if draw.one_in(3) => json!(draw.pick(&[0, -1, 63, 1000, i64::from(i32::MAX), i64::MAX])),
        Value::Number(_) => json!(draw.pick(&[0.0, -0.0, -1.5, 1e-9, 1e-300, 5e-324, 1e15, 1e100, 1e200, f64::MAX])),
        Value::String(_) => json!(draw.pick(&["", "host", "rack", "tag", "h0", "t0", "r0", "qps", "hourly", "\0é"])),
        Value::Bool(flag) => json!(!flag),
        Value::Array(items) if draw.one_in(2) => json!([&items[..], &items[..]].concat()),
        Value::Array(_) => json!([]),
        _ => json!({}),
    };
}

/// The JSON pointer of `value`, and of everything in it.
fn list_places(value: &Value, pointer: String, places: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().zip(0..).for_each(|(item, at)| list_places(item, format!("{pointer}/{at}"), places))
        }
        Value::Object(map) => map.iter().for_each(|(key, item)| list_places(item, format!("{pointer}/{key}"), places)),
        _ => {}
    }
    places.push(pointer);
}
