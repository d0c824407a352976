//! The ways in which a workbook shows a number that change what it means.

use super::Unit;
use super::grid::Stored;
use trimtab_model::without_dust;

/// A format code, such as `[>=1000]0.0, "TB";0 "GB"`.
#[derive(Default)]
pub(super) struct NumberFormat(Vec<Section>);

/// The part of a code between semicolons.
#[derive(Default)]
struct Section {
    /// A comparison and its operand, such as `>=` and 1000.
    condition: Option<(String, f64)>,
    /// The marks that stand for digits, with the points, commas and percent signs among them.
    digits: String,
    /// The text that is shown as it is.
    literal: String,
}

impl NumberFormat {
    pub fn new(code: &str) -> Self {
        let (mut sections, mut section) = (Vec::new(), Section::default());
        let code = code.replace("General", "#");
        let mut rest = code.chars();
        while let Some(c) = rest.next() {
            match c {
                ';' => sections.push(std::mem::take(&mut section)),
                '"' => section.literal.extend(rest.by_ref().take_while(|&c| c != '"')),
                '\\' => section.literal.extend(rest.next()),
                // Each pads with the character after it.
                '_' | '*' => drop(rest.next()),
                '[' => {
                    let inside: String = rest.by_ref().take_while(|&c| c != ']').collect();
                    // `[$TB-409]` shows its text, as it would a currency.
                    section.literal.extend(inside.strip_prefix('$').and_then(|rest| rest.split('-').next()));
                    let (sign, operand) = inside.split_at(inside.find(|c| !"<=>".contains(c)).unwrap_or(0));
                    let operand = operand.trim().parse().ok().filter(|_| !sign.is_empty());
                    section.condition = operand.map(|operand| (sign.to_owned(), operand)).or(section.condition);
                }
                '0' | '#' | '?' | '.' | ',' | '%' => section.digits.push(c),
                _ => section.literal.push(c),
            }
        }
        sections.push(section);
        Self(sections)
    }

    /// The number in full, with the unit that it is stored in.
    pub fn show(&self, value: f64) -> (String, Stored) {
        let Some(section) = self.0.iter().find(|section| section.takes(value)).or(self.0.last()) else {
            return (value.to_string(), Stored::Number);
        };
        let (digits, thousands) = (&section.digits, section.thousands());
        let unit = section.literal.split(|c: char| c.is_whitespace() || "()".contains(c)).find(|word| !word.is_empty());
        let text = match unit.and_then(Unit::named) {
            _ if digits.contains('%') && thousands == 0 => format!("{}%", without_dust(value * 100.0)),
            Some(_) if thousands == 0 => format!("{value} {}", unit.unwrap_or_default()),
            // 2500 that is shown as 2.5 TB is 2500 GB, and 2500 that is shown as 2.5k is 2500.
            Some(shown) if shown.lowered(thousands) == Some(Unit::ONE) => value.to_string(),
            unit if thousands > 0 => match unit.and_then(|shown| shown.lowered(thousands)) {
                Some(stored) => format!("{value} {stored}"),
                None => return (value.to_string(), Stored::Scaled),
            },
            _ if section.is_padded() && value.fract() == 0.0 => format!("{value:0width$}", width = digits.len()),
            _ => value.to_string(),
        };
        (text, Stored::Number)
    }
}

impl Section {
    fn takes(&self, value: f64) -> bool {
        self.condition.as_ref().is_none_or(|(sign, operand)| {
            sign.contains(if value < *operand {
                '<'
            } else if value > *operand {
                '>'
            } else {
                '='
            })
        })
    }

    /// How often the number is divided by 1,000: once for each comma at the end of its whole part or its fraction.
    fn thousands(&self) -> usize {
        let at_the_end = |part: &str| part.len() - part.trim_end_matches(',').len();
        self.digits.trim_end_matches('%').split('.').map(at_the_end).sum()
    }

    /// As `000` is, which shows 7 as `007`.
    fn is_padded(&self) -> bool {
        self.literal.is_empty() && (2..=32).contains(&self.digits.len()) && self.digits.bytes().all(|it| it == b'0')
    }
}
