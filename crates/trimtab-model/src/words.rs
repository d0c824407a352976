//! Names, numbers and counts as a person should read them.

/// The most characters of a name that are shown.
const LONGEST_NAME: usize = 48;

/// A user's name, which cannot move the cursor, reorder the line or push the other columns off the screen.
pub fn name(raw: &str) -> String {
    let count = raw.chars().count();
    // Long names tend to differ at their ends, so the middle goes.
    let cut = if count > LONGEST_NAME { LONGEST_NAME / 2..count - LONGEST_NAME / 2 + 1 } else { 0..0 };
    let mut shown = String::new();
    for (at, c) in raw.chars().enumerate() {
        if cut.contains(&at) {
            shown.extend((at == cut.start).then_some('…'));
        } else if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A number to five significant digits, or to the unit if it has more, with its thousands marked.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }
    if !(1e-5..1e15).contains(&size) {
        return format!("{value:.2e}");
    }
    let decimals = (4 - size.log10().floor() as i32).max(0) as usize;
    let digits = format!("{size:.decimals$}");
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut shown = String::from(if value < 0.0 { "-" } else { "" });
    for (at, digit) in whole.chars().enumerate() {
        shown.extend((at > 0 && (whole.len() - at) % 3 == 0).then_some(','));
        shown.push(digit);
    }
    match fraction.trim_end_matches('0') {
        "" => shown,
        fraction => format!("{shown}.{fraction}"),
    }
}

/// Two numbers that look different if they are.
pub fn pair(a: f64, b: f64) -> (String, String) {
    let short = (number(a), number(b));
    if short.0 == short.1 && (a - b).abs() > 1e-12 * a.abs() { (a.to_string(), b.to_string()) } else { short }
}

/// A share as a percentage, which is 0% or 100% only if the share is.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        points if points > 0.0 && points < 0.05 => "<0.1%".into(),
        points if (99.95..100.0 - 1e-7).contains(&points) => "99.9%".into(),
        points if (100.0 + 1e-7..100.05).contains(&points) => "100.1%".into(),
        points => format!("{}%", number((points * 10.0).round() / 10.0)),
    }
}

/// A large count in words, such as `41.2 million`.
pub fn roughly(count: f64) -> String {
    match count {
        ..1e6 => number(count.round()),
        ..1e9 => format!("{:.1} million", count / 1e6),
        _ => format!("{:.2} billion", count / 1e9),
    }
}

/// A length of time, such as `45 s`, `12 min` or `6 h 5 min`.
pub fn duration(seconds: f64) -> String {
    let minutes = (seconds / 60.0).round();
    match (seconds, minutes % 60.0) {
        (..10.0, _) => format!("{} s", number((seconds * 100.0).round() / 100.0)),
        (..600.0, _) => format!("{} s", seconds.round()),
        _ if minutes < 60.0 => format!("{minutes} min"),
        (_, 0.0) => format!("{} h", number(minutes / 60.0)),
        (_, rest) => format!("{} h {rest} min", number((minutes / 60.0).floor())),
    }
}

/// The plural of a noun, by the regular rules of English.
pub fn plural(noun: &str) -> String {
    let noun = name(noun);
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with(['s', 'x']) || noun.ends_with("ch") || noun.ends_with("sh") => noun + "es",
        None => noun + "s",
    }
}

/// `1 host`, or `1,200 hosts`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {}", number(count as f64), if count == 1 { name(noun) } else { plural(noun) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_units_and_five_digits() {
        let shown = [-0.0, 0.5, 1.0 / 3.0, 999.9999, -1234.56, 12_345_678.9, 2e-9].map(number);
        assert_eq!(shown, ["0", "0.5", "0.33333", "1,000", "-1,234.6", "12,345,679", "2.00e-9"]);
    }

    #[test]
    fn rounding_hides_no_overload() {
        assert_eq!(pair(10.000001, 10.0), ("10.000001".into(), "10".into()));
        assert_eq!([0.0, 1e-6, 0.9999, 1.0, 1.0001].map(percent), ["0%", "<0.1%", "99.9%", "100%", "100.1%"]);
    }

    #[test]
    fn names_cannot_control_the_terminal() {
        assert_eq!(name("köln\x1b[2J\n\u{202e}"), r"köln\u{1b}[2J\n\u{202e}");
        let long = name(&format!("{}-007", "x".repeat(100)));
        assert_eq!((long.chars().count(), long.ends_with("-007")), (LONGEST_NAME, true));
    }

    #[test]
    fn plurals_follow_the_ending() {
        assert_eq!(["host", "query", "key", "switch"].map(plural), ["hosts", "queries", "keys", "switches"]);
    }
}
