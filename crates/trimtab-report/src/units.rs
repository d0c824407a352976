//! How the page is to write the amounts of a dimension.

use serde::Serialize;
use trimtab_model::Measure;

#[derive(Serialize)]
pub(crate) struct Scale {
    /// `decimal`, `binary`, `bits`, `cores`, or else the text that follows a number.
    kind: String,
    /// The bytes or cores in one of the dimension's own units.
    factor: f64,
}

pub(crate) fn scale(measure: Option<Measure>) -> Option<Scale> {
    let (unit, shown) = (measure?.unit(), measure?.shown());
    let kind = match () {
        _ if unit.is_processor() => "cores",
        _ if !unit.is_size() => return Some(Scale { kind: unit.to_string(), factor: 1.0 }),
        _ if shown.counts_bits() => "bits",
        _ if shown.is_binary() => "binary",
        _ => "decimal",
    };
    Some(Scale { kind: kind.into(), factor: unit.convert(1.0, unit.base()) })
}
