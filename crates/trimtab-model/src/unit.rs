//! Units of size, of processors and of shares.

use std::fmt;
use std::str::FromStr;

use crate::suggest::quoted;

/// What a number counts, such as `GB`, `MiB`, `millicores` or `%`. It is parsed from its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    kind: Kind,
    /// In thousandths of a byte, a core or a whole, so that every factor is exact.
    factor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// A prefix alone, as in `2k`.
    Plain,
    Size,
    Processor,
    Share,
}

const PREFIXES: [&str; 6] = ["k", "M", "G", "T", "P", "E"];
const LONG_PREFIXES: [&str; 5] = ["kilo", "mega", "giga", "tera", "peta"];
const WHOLE: f64 = 1000.0;
const BIT: f64 = WHOLE / 8.0;

impl Unit {
    /// A byte.
    pub const BYTE: Self = Self { kind: Kind::Size, factor: WHOLE };

    #[doc(hidden)]
    pub const ONE: Self = Self { kind: Kind::Plain, factor: WHOLE };

    #[doc(hidden)]
    pub const CORE: Self = Self { kind: Kind::Processor, factor: WHOLE };

    #[doc(hidden)]
    pub const MILLICORE: Self = Self { kind: Kind::Processor, factor: 1.0 };

    #[doc(hidden)]
    pub const PERCENT: Self = Self { kind: Kind::Share, factor: WHOLE / 100.0 };

    /// Whether it is some number of bytes or bits.
    pub fn is_size(self) -> bool {
        self.kind == Kind::Size
    }

    #[doc(hidden)]
    pub fn counts_bits(self) -> bool {
        self.to_string().ends_with("bit")
    }

    #[doc(hidden)]
    pub fn is_processor(self) -> bool {
        self.kind == Kind::Processor
    }

    /// Whether it is a power of 1,024 bytes, as `MiB` is.
    pub fn is_binary(self) -> bool {
        self.to_string().contains("iB")
    }

    /// Whether amounts in the two can be compared. A prefix alone may count bytes.
    pub fn converts_to(self, other: Self) -> bool {
        let counts_bytes = |unit: Self| matches!(unit.kind, Kind::Plain | Kind::Size);
        self.kind == other.kind || [self, other].contains(&Self::ONE) || (counts_bytes(self) && counts_bytes(other))
    }

    /// A byte, a core or a whole.
    #[doc(hidden)]
    pub fn base(self) -> Self {
        Self { factor: WHOLE, ..self }
    }

    /// The unit that is so many prefixes below it, as `MiB` is two below `TiB`.
    #[doc(hidden)]
    pub fn lowered(self, prefixes: usize) -> Option<Self> {
        let step: f64 = if self.is_binary() { 1024.0 } else { 1000.0 };
        let lower = Self { factor: self.factor / step.powi(i32::try_from(prefixes).ok()?), ..self };
        (lower.to_string().parse() == Ok(lower)).then_some(lower)
    }

    /// `amount` of this unit, in another.
    pub fn convert(self, amount: f64, to: Self) -> f64 {
        match (self.factor, to.factor) {
            (from, to) if from == to => amount,
            (from, to) if from > to => without_dust(amount * (from / to)),
            (from, to) => without_dust(amount / (to / from)),
        }
    }

    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        let lower = in_english(name.to_lowercase());
        let unit = |kind, factor| Some(Self { kind, factor });
        match lower.as_str() {
            "%" | "pct" | "percent" => return Some(Self::PERCENT),
            "core" | "cores" | "cpu" | "cpus" | "vcpu" | "vcpus" => return Some(Self::CORE),
            "millicore" | "millicores" | "millicpu" | "mcores" | "mcpu" => return Some(Self::MILLICORE),
            _ => {}
        }
        let prefixed = |prefixes: &[&str]| {
            let rest = |prefix: &str| lower.strip_prefix(&prefix.to_ascii_lowercase());
            prefixes.iter().zip(1..).find_map(|(prefix, power)| Some((power, rest(prefix)?)))
        };
        let (power, rest) = prefixed(&LONG_PREFIXES).or_else(|| prefixed(&PREFIXES)).unwrap_or((0, &lower));
        let binary = rest.strip_prefix('i').filter(|_| power > 0);
        let scale = (0..power).fold(1.0, |scale, _| scale * if binary.is_some() { 1024.0 } else { 1000.0 });
        match binary.unwrap_or(rest) {
            "" if binary.is_none() => unit(Kind::Plain, WHOLE * scale).filter(|_| (1..=5).contains(&power)),
            "" | "b" | "byte" | "bytes" => unit(Kind::Size, WHOLE * scale),
            "bps" | "b/s" if name.contains("Bps") || name.contains("B/s") => unit(Kind::Size, WHOLE * scale),
            "bit" | "bits" | "bit/s" | "bps" => unit(Kind::Size, BIT * scale),
            "b/s" if name != lower => unit(Kind::Size, BIT * scale),
            _ => None,
        }
    }
}

/// French counts in octets, and Russian has its own letters.
fn in_english(name: String) -> String {
    match name.as_str() {
        "ko" | "mo" | "go" | "to" | "kio" | "gio" | "tio" => name.replace('o', "b"),
        "octets" | "байт" => "b".to_owned(),
        "кб" => "kb".to_owned(),
        "мб" => "mb".to_owned(),
        "гб" => "gb".to_owned(),
        "тб" => "tb".to_owned(),
        _ => name,
    }
}

/// Makes 1.1 TB exactly 1,100 GB.
#[doc(hidden)]
pub fn without_dust(value: f64) -> f64 {
    let mut near = [1.0, 1e9].into_iter().map(|scale| (value * scale).round() / scale);
    near.find(|near| (near - value).abs() <= 2.0 * f64::EPSILON * value.abs()).unwrap_or(value)
}

impl FromStr for Unit {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || format!("unknown unit {}; some are GB, MiB, Mbit, cores, millicores, % and 1", quoted(name));
        if name == "1" { Ok(Self::ONE) } else { Self::named(name).ok_or_else(unknown) }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = ["bytes", "bit", "cores", "millicores", "%"].map(str::to_owned);
        let prefixed =
            PREFIXES.iter().flat_map(|prefix| ["", "B", "iB", "bit", "ibit"].map(|end| format!("{prefix}{end}")));
        let name = plain.into_iter().chain(prefixed).find(|name| Self::named(name) == Some(*self));
        f.write_str(&name.unwrap_or("1".to_owned()).replace("ki", "Ki"))
    }
}
