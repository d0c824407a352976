//! The answers, for a person. Their wording may change between releases.

use std::fmt;

use trimtab_report::Finding;

use super::{Budget, Budgets, Growth, Loss, Losses, Purchase, Verdict};
use crate::summary::text::{self, counted, name, number, percent};

/// The most rows of a table that are printed.
const MOST_LINES: usize = 20;

fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).into()
}

impl From<&Losses> for Finding {
    fn from(Losses { scope, excused, cases }: &Losses) -> Self {
        let count = |verdict| number(cases.iter().filter(|case| case.verdict == verdict).count() as f64);
        let [fits, impossible, unknown] = [Verdict::Fits, Verdict::Impossible, Verdict::Unknown].map(count);
        let mut answer = match cases.iter().all(|case| case.verdict == Verdict::Fits) {
            true => format!("Yes: the rest can take over from any one of the {}.", counted(cases.len(), &name(scope))),
            false => format!("Not for every {}: {fits} fit, {impossible} impossible, {unknown} unknown.", name(scope)),
        };
        if !excused.is_empty() {
            answer += &format!(
                " Broken already, and no worse: {}.",
                Vec::from_iter(excused.iter().map(|it| name(it))).join(", ")
            );
        }
        let others = |case: &Loss| case.moves.iter().filter(|step| step.from.is_some()).count();
        let mut worst_first = Vec::from_iter(cases);
        worst_first.sort_by_key(|case| (case.verdict, std::cmp::Reverse((others(case), case.objects))));
        let line = |case: &Loss| {
            let verdict = ["impossible", "unknown", "fits"][case.verdict as usize];
            let moved = if case.verdict == Verdict::Fits { number(others(case) as f64) } else { String::new() };
            row([&name(&case.item), verdict, &number(case.objects as f64), &moved])
        };
        let rows =
            [row(["Lost", "Verdict", "Objects", "Others moved"])].into_iter().chain(worst_first.into_iter().map(line));
        Self::new(format!("What if one {} is lost?", name(scope)), answer, rows.collect())
    }
}

impl From<&Growth> for Finding {
    fn from(growth: &Growth) -> Self {
        let (dimension, moves) = (name(&growth.dimension), counted(growth.moves, "move"));
        let found = match growth.factor {
            Some(factor) if factor >= 1.0 => {
                format!("Every size of {dimension} can grow by {}, with {moves}.", percent(factor - 1.0))
            }
            Some(factor) => {
                format!("Every size of {dimension} would have to shrink by {}, with {moves}.", percent(1.0 - factor))
            }
            None => format!("No assignment was found, however small the sizes of {dimension}."),
        };
        let proved =
            growth.bound.map_or(String::new(), |bound| format!(" Nothing fits at {} times their size.", number(bound)));
        Self::new(format!("What if {dimension} grows?"), found + &proved, Vec::new())
    }
}

impl From<&Budgets> for Finding {
    fn from(Budgets { start, cases }: &Budgets) -> Self {
        let objective =
            |case: &Budget| Vec::from_iter(case.final_score.objective.iter().map(|&it| number(it))).join(", ");
        let effect = |case: &Budget| match start.fullest.as_ref().zip(case.fullest.as_ref()) {
            Some((old, new)) if percent(new.share) != percent(old.share) => {
                format!("the fullest {} from {} to {}", name(&old.noun), percent(old.share), percent(new.share))
            }
            _ => format!("the objective from {} to {}", objective(start), objective(case)),
        };
        let sentence = |case: &Budget| {
            format!("{} bring{} {}.", counted(case.moves, "move"), if case.moves == 1 { "s" } else { "" }, effect(case))
        };
        let line = |case: &Budget| {
            let fullest = case
                .fullest
                .as_ref()
                .map(|it| format!("{}: {} of {}", name(&it.container), percent(it.share), name(&it.dimension)));
            let broken = case.final_score.constraints.values().filter(|&&excess| excess > 0.0).count();
            let [most, moves, broken] = [case.max_moves, case.moves, broken].map(|it| number(it as f64));
            row([&most, &moves, &fullest.unwrap_or_default(), &broken, &objective(case)])
        };
        let heading = row(["Budget", "Moves", "Fullest", "Broken constraints", "Objective"]);
        let rows = [heading].into_iter().chain([start].into_iter().chain(cases).map(line)).collect();
        Self::new(
            "What does each budget of moves buy?".into(),
            Vec::from_iter(cases.iter().map(sentence)).join(" "),
            rows,
        )
    }
}

impl From<&Purchase> for Finding {
    fn from(Purchase { price, bound, buy }: &Purchase) -> Self {
        let answer = match *price {
            None => "No mix of these kinds was found that makes everything hold.".into(),
            Some(0.0) => "Nothing has to be bought.".into(),
            Some(price) if price <= bound * (1.0 + 1e-6) => format!("The cheapest mix costs {}.", number(price)),
            Some(price) => format!(
                "The cheapest mix that was found costs {}. None costs less than {}.",
                number(price),
                number(*bound)
            ),
        };
        let lines = buy.iter().map(|(kind, &count)| row([&name(kind), &number(count as f64)]));
        let rows = (!buy.is_empty()).then(|| row(["Kind", "Buy"])).into_iter().chain(lines).collect();
        Self::new("What must be bought?".into(), answer, rows)
    }
}

fn write(f: &mut fmt::Formatter<'_>, Finding { answer, rows, .. }: Finding) -> fmt::Result {
    writeln!(f, "{answer}")?;
    text::table(f, &rows[..rows.len().min(MOST_LINES + 1)])?;
    let more = rows.len().saturating_sub(MOST_LINES + 1);
    if more > 0 { writeln!(f, "and {} more", number(more as f64)) } else { Ok(()) }
}

macro_rules! displayed {
    ($($answer:ty),*) => {$(
        impl fmt::Display for $answer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write(f, self.into())
            }
        }
    )*};
}

displayed!(Losses, Growth, Budgets, Purchase);
