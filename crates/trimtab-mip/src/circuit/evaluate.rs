//! The value of every variable at a known assignment.

use rustc_hash::FxHashMap;
use trimtab_ir::{MapOp, ZipOp};

use super::{Circuit, Definition, Linear, VarId};

impl Circuit {
    /// Extends the counts to all variables.
    pub fn evaluate(&self, counts: &[f64]) -> Vec<f64> {
        let mut values = counts.to_vec();
        // Ranked variable → each item's rank, and the items' values in order.
        let mut rankings = FxHashMap::<VarId, (Vec<u32>, Vec<f64>)>::default();
        for (variable, var) in self.variables.iter().zip(0..).skip(counts.len()) {
            let of = |value: &Linear| value.evaluate(&values);
            let value = match &variable.definition {
                Definition::Count(_) => 0.0,
                Definition::Nth(items, rank) => rankings.entry(var).or_insert(ranking(items, &values)).1[*rank],
                Definition::Top(items, count) => {
                    rankings.entry(var).or_insert(ranking(items, &values)).1[..*count].iter().sum()
                }
                Definition::Above(step) => f64::from(of(&step.0) > step.1.middle()),
                Definition::Ceiling(value) => MapOp::RoundUp.apply(of(value)),
                Definition::Gate(pair) | Definition::Product(pair) => of(&pair[0]) * of(&pair[1]),
                Definition::Quotient(pair) if of(&pair[1]).abs() < 1e-12 => 0.0,
                Definition::Quotient(pair) => ZipOp::Divide.apply(of(&pair[0]), of(&pair[1])),
                Definition::Curve(op, input) => op.apply(of(input)),
                Definition::Among { of, item, count } => f64::from(rankings[of].0[*item as usize] < *count),
                Definition::Waterline(top) => match self.variable(*top).definition {
                    Definition::Top(_, count) => rankings[top].1[count - 1],
                    _ => 0.0,
                },
            };
            values.push(value);
        }
        values
    }
}

fn ranking(items: &[Linear], values: &[f64]) -> (Vec<u32>, Vec<f64>) {
    let mut order: Vec<_> = items.iter().map(|item| item.evaluate(values)).enumerate().collect();
    order.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut ranks = vec![0; items.len()];
    order.iter().zip(0..).for_each(|(item, rank)| ranks[item.0] = rank);
    (ranks, order.into_iter().map(|item| item.1).collect())
}
