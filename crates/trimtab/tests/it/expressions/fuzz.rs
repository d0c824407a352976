//! Random formulas, whole and damaged.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const LEAVES: &[&str] = &[
    "0",
    "2",
    "0.5",
    "1e49",
    "new(cpu)",
    "load(cpu, host)",
    "old(cpu, host[not h0])",
    "load(count, rack, job)",
    "during(cpu, job)",
    "stayed(cpu, rack[not r0, r1])",
    "capacity(cpu, rack)",
    "capacity(gpu, host)",
];

/// Each `#` stands for a value.
const FORMS: &[&str] = &[
    "(# + #)",
    "(# - #)",
    "# * #",
    "# / #",
    "-#",
    "max(#, #)",
    "min(#, #)",
    "abs(#)",
    "square(#)",
    "step(#)",
    "positive(#)",
    "ceil(#)",
    "power(#, 1.5)",
    "initial(#)",
    "piecewise(#, 0: 1, 3: 0, 4: 5)",
    "sum(#)",
    "mean(#)",
    "min(#)",
    "nth_largest(#, 2)",
    "sum_largest(#, 4000000000)",
    "max(# by rack)",
    "mean(# over job)",
];

fn filled(rng: &mut ChaCha8Rng, form: &str, depth: u32) -> String {
    let mut parts = form.split('#');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        let inner = if depth == 0 || rng.random_bool(0.3) { LEAVES } else { FORMS }.choose(rng).unwrap();
        text + &filled(rng, inner, depth.saturating_sub(1)) + part
    })
}

/// Formulas that follow the grammar. Some have no meaning.
pub(super) fn formulas(count: usize) -> Vec<String> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let tops = ["sum(#)", "max(#)", "# <= #", "# >= # per 3", "# == #", "let x = #; sum(x * x - #)"];
    (0..count).map(|at| filled(&mut rng, tops[at % tops.len()], 3)).collect()
}

/// Whether it was accepted.
fn is_finite_or_refused_with_a_place(text: &str) -> bool {
    let checked = as_goal(formula(text));
    match &checked {
        Ok(checked) => every_assignment().step_by(20).for_each(|at| {
            assert!(checked.score(&at).unwrap().objective[0].is_finite(), "{text}");
        }),
        Err(invalid) => {
            let message = &invalid.errors[0].message;
            assert!(message.contains("column ") && !message.contains(char::is_control), "{text}: {message}");
        }
    }
    checked.is_ok()
}

#[test]
fn a_well_formed_formula_is_finite_or_refused() {
    let accepted = formulas(600).iter().filter(|text| is_finite_or_refused_with_a_place(text)).count();
    assert!((200..580).contains(&accepted), "{accepted}");
}

#[test]
fn a_damaged_formula_is_finite_or_refused() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let noise: Vec<char> = "()[],:;='\"-.e9 \n\0é≤".chars().collect();
    for text in formulas(1500) {
        let mut characters: Vec<char> = text.chars().collect();
        let at = rng.random_range(0..characters.len());
        let end = if rng.random_bool(0.2) { characters.len() } else { at + rng.random_range(0..2) };
        characters.splice(at..end, noise.choose(&mut rng).copied().filter(|_| rng.random_bool(0.8)));
        is_finite_or_refused_with_a_place(&String::from_iter(characters));
    }
}
