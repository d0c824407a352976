//! The common measure of a set of numbers.
//!
//! Sizes of 0.5 and 1.25 have a *grain* of 0.25, so a load is never between 0 and 0.25. That gap is what lets a solver,
//! whose tolerances are far wider than the graph's, tell "positive" from "zero".

/// How far two numbers may differ, relative to their size, by rounding alone.
pub(crate) const NOISE: f64 = 1e-13;
/// No number may hold its grain more often than this.
const FINEST: f64 = 1e9;

/// The largest number of which all `values` are whole multiples: infinite if all are 0, and 0 if there is none.
pub(crate) fn common(values: impl IntoIterator<Item = f64>) -> f64 {
    let (mut grain, mut largest) = (f64::INFINITY, 0.0_f64);
    for value in values.into_iter().map(f64::abs).filter(|&value| value != 0.0) {
        largest = largest.max(value);
        grain = if grain.is_infinite() { value } else { grain / denominator(value / grain) };
        if grain * FINEST < largest {
            return 0.0;
        }
    }
    grain
}

/// Like [`common`], for grains: 0, which stands for none, spoils the result.
pub(crate) fn of_grains(grains: impl IntoIterator<Item = f64>) -> f64 {
    let mut spoilt = false;
    let grain = common(grains.into_iter().inspect(|&grain| spoilt |= grain == 0.0));
    if spoilt { 0.0 } else { grain }
}

/// The least whole number that makes `ratio` whole, by continued fractions; infinite if it is too large.
fn denominator(ratio: f64) -> f64 {
    let (mut earlier, mut current, mut rest) = (0.0, 1.0, ratio);
    while current <= FINEST {
        let multiple = ratio * current;
        if (multiple - multiple.round()).abs() <= NOISE * multiple {
            return current;
        }
        rest = 1.0 / rest.fract();
        (earlier, current) = (current, rest.floor() * current + earlier);
    }
    f64::INFINITY
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_and_divided_sizes_have_a_grain() {
        assert_eq!(common([0.5, 1.25, 0.0, -3.0]), 0.25);
        assert!((common([0.1 + 0.2, 0.7]) - 0.1).abs() < 1e-15);
        assert!((common([2.0 / 7.0, 1.0 / 3.0]) - 1.0 / 21.0).abs() < 1e-15);
    }

    #[test]
    fn unrelated_sizes_have_none() {
        assert_eq!(common([1.0, 2.0_f64.sqrt(), std::f64::consts::PI, std::f64::consts::E]), 0.0);
        assert_eq!(of_grains([1.0, 0.0]), 0.0);
    }
}
