//! The unit of a dimension, and amounts as its user writes them.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::Unit;
use crate::suggest::quoted;
use crate::words::{number, pair};

const DECIMAL: [&str; 7] = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];
const BINARY: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const BITS: [&str; 7] = ["bit", "kbit", "Mbit", "Gbit", "Tbit", "Pbit", "Ebit"];

/// What a dimension's numbers count, such as `GB`. With `bytes as GiB` they count bytes, and are shown as `GiB` would be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    stored: Unit,
    shown: Unit,
}

impl Measure {
    /// Numbers in the unit `stored`, which the user has written in the unit `shown`.
    pub fn new(stored: Unit, shown: Unit) -> Self {
        let is_telling = shown.is_size() && stored.is_size() && shown.is_binary() != stored.is_binary();
        Self { stored, shown: if is_telling || shown.counts_bits() { shown } else { stored } }
    }

    /// That of a dimension whose name ends in a unit of size, as `disk_gb` does.
    pub(crate) fn in_name(dimension: &str) -> Option<Self> {
        let end = dimension.rsplit(['_', '-', ' ']).next()?.to_ascii_lowercase();
        let unit = Unit::named(&end).filter(|_| end == "bytes" || (end.len() > 1 && end.ends_with('b')))?;
        Some(Self::new(unit, unit))
    }

    /// The unit of the numbers.
    pub fn unit(self) -> Unit {
        self.stored
    }

    /// The unit that says how they are shown.
    pub fn shown(self) -> Unit {
        self.shown
    }

    /// Such as `1.5 TB`, `512 MiB` or `250 millicores`.
    pub fn show(self, amount: f64) -> String {
        let base = self.stored.convert(amount, self.stored.base());
        if self.stored.is_processor() {
            return match base.abs() {
                1.0 => format!("{base} core"),
                cores if cores > 0.0 && cores < 1.0 => format!("{} millicores", number(1000.0 * base)),
                _ => format!("{} cores", number(base)),
            };
        } else if !self.stored.is_size() {
            return format!("{}{}", number(amount), self.stored);
        }
        let scaled = |amount: f64, step: f64, names: [&'static str; 7]| {
            let power = (1..names.len()).take_while(|&power| amount.abs() >= step.powi(power as i32)).count();
            (amount / step.powi(power as i32), names[power])
        };
        let (decimal, binary) = (scaled(base, 1000.0, DECIMAL), scaled(base, 1024.0, BINARY));
        let (own, other) = if self.shown.is_binary() { (binary, decimal) } else { (decimal, binary) };
        // One column may have both 1.5 TB and 512 MiB, each of which is short only in its own kind of unit.
        let is_short = |(value, _): (f64, _)| ((100.0 * value).round() - 100.0 * value).abs() <= 1e-7 * value.abs();
        let (value, name) = match () {
            _ if self.shown.counts_bits() => scaled(8.0 * base, 1000.0, BITS),
            _ if !is_short(own) && is_short(other) && other.1 != "B" => other,
            _ => own,
        };
        format!("{} {name}", number(value))
    }
}

/// An amount of a dimension that may have no unit.
pub fn amount(value: f64, measure: Option<Measure>) -> String {
    measure.map_or_else(|| number(value), |measure| measure.show(value))
}

/// Two amounts that look different if they are.
pub fn amounts(a: f64, b: f64, measure: Option<Measure>) -> (String, String) {
    let Some(measure) = measure else { return pair(a, b) };
    let (short, exact) = ((measure.show(a), measure.show(b)), |value| format!("{value} {}", measure.stored));
    if short.0 == short.1 && (a - b).abs() > 1e-12 * a.abs() { (exact(a), exact(b)) } else { short }
}

/// Reads an amount of `dimension`, such as `200GB`. A bare number is in the dimension's own unit.
pub(crate) fn parse_amount(text: &str, dimension: &str, measure: Option<Measure>) -> Result<f64, String> {
    let (digits, suffix) = text.split_at(text.rfind(|c: char| c.is_ascii_digit() || c == '.').map_or(0, |at| at + 1));
    let value = digits.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    let value = value.ok_or_else(|| format!("{} is not a number, with or without a unit", quoted(text)))?;
    let (suffix, name) = (suffix.trim(), quoted(dimension));
    let unit = match (suffix, measure) {
        ("" | "/s", _) => return Ok(value),
        ("m", Some(measure)) if measure.stored.is_processor() => Unit::MILLICORE,
        ("Kb" | "Mb" | "Gb" | "Tb", _) => {
            return Err(format!("{suffix} may be bits or bytes; write {0}bit or {0}B", &suffix[..1]));
        }
        _ => suffix.parse().or_else(|unknown| Unit::named(suffix.trim_end_matches("/s")).ok_or(unknown))?,
    };
    match measure {
        Some(measure) if unit.converts_to(measure.stored) => Ok(unit.convert(value, measure.stored)),
        Some(measure) => Err(format!("{name} is in {}, to which {unit} cannot be converted", measure.stored)),
        None => {
            Err(format!("the problem does not say what {name} is in; leave out {suffix}, or add {name} to `units`"))
        }
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (stored, shown) = text.split_once(" as ").unwrap_or((text, text));
        let (stored, shown): (Unit, Unit) = (stored.parse()?, shown.parse()?);
        let is_alike = stored.converts_to(shown);
        is_alike.then(|| Self::new(stored, shown)).ok_or_else(|| format!("{stored} cannot be shown as {shown}"))
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.stored == self.shown { self.stored.fmt(f) } else { write!(f, "{} as {}", self.stored, self.shown) }
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(text: &str) -> Measure {
        text.parse().unwrap()
    }

    #[test]
    fn amounts_are_shown_as_they_were_written() {
        let in_terabytes = [1.5, 0.000536870912, 0.25, 0.0].map(|amount| measure("TB").show(amount));
        assert_eq!(in_terabytes, ["1.5 TB", "512 MiB", "250 GB", "0 B"]);
        assert_eq!(measure("bytes").show(15e12), "15 TB");
        assert_eq!(measure("bytes as GiB").show(16_428_249_907.0), "15.3 GiB");
        assert_eq!([0.25, 1.0, 12.0].map(|it| measure("cores").show(it)), ["250 millicores", "1 core", "12 cores"]);
        assert_eq!((measure("Mbit").show(2500.0), measure("%").show(80.0)), ("2.5 Gbit".into(), "80%".into()));
        assert_eq!(amounts(1000.0001, 1000.0, Some(measure("GB"))), ("1000.0001 GB".into(), "1000 GB".into()));
    }

    #[test]
    fn an_amount_is_converted_or_refused() {
        let read = |text, unit: Option<&str>| parse_amount(text, "disk", unit.map(measure));
        assert_eq!(
            [read("200GB", Some("TB")), read("1e3", None), read("8 Gbit/s", Some("GB"))],
            [0.2, 1e3, 1.0].map(Ok)
        );
        assert_eq!(read("100MiB/s", Some("MiB")), Ok(100.0));
        assert!(read("200GB", None).unwrap_err().contains("add \"disk\" to `units`"));
        assert!(read("2 cores", Some("GB")).is_err() && read("1Gb", Some("GB")).is_err() && read("1,5", None).is_err());
    }
}
