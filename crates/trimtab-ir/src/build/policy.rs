//! Rows of constraints, and the one place where policies turn them into terms and requirements.

use trimtab_model::Policy;

use super::{Builder, Expr, Operand};
use crate::{AxisId, Constraint, Requirement, RowNodes, TOLERANCE};

/// What a broken row adds to the objective, where its policy charges it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    /// For each unit of excess.
    pub per_unit: f64,
    /// For being broken at all.
    pub per_row: f64,
    /// The position in the objective tuple.
    pub level: usize,
}

/// Which parts make one row. A row is charged as a whole, but no part of it may get worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowOf {
    /// Each key is a row.
    EachPart,
    /// The parts that differ only along this axis.
    PartsAlong(AxisId),
    /// All the parts.
    AllParts,
}

/// A family of parts of a constraint. A part holds when its excess is not above 0.
#[derive(Clone, Copy)]
#[must_use]
pub struct Rows<'g> {
    pub(super) judged: Expr<'g>,
    pub(super) amount: Expr<'g>,
    pub(super) row_of: RowOf,
    pub(super) shown: Option<(Expr<'g>, Expr<'g>)>,
    /// What `DEFAULT` keeps out of the parts that start broken, even where their excess would not grow.
    pub(super) barred: Option<Expr<'g>>,
}

impl<'g> Rows<'g> {
    /// A row for each key of `excess`.
    pub fn new(excess: Expr<'g>) -> Self {
        let amount = excess.positive();
        Self { judged: amount, amount, row_of: RowOf::EachPart, shown: None, barred: None }
    }

    /// Rows whose excess is charged as `raw / unit`, but is also judged before the division, against a billionth of
    /// `threshold`: one enormous container then cannot round another's overload away. Both are constants.
    #[doc(hidden)]
    pub fn scaled(raw: Expr<'g>, unit: impl Operand<'g>, threshold: impl Operand<'g>) -> Self {
        let (unit, threshold) = (unit.into_expr(raw.builder), threshold.into_expr(raw.builder));
        let (per_unit, per_slack) = (1.0 / unit, TOLERANCE / (threshold.abs().max(1.0) * 1e-9));
        let amount = raw.positive() * per_unit;
        let judged =
            if (per_slack - per_unit).range().high > 0.0 { raw.positive() * per_slack.max(per_unit) } else { amount };
        Self { judged, amount, ..Self::new(raw) }
    }

    /// Says whether a part is broken by another `excess` than the one that is charged. It has the same keys.
    pub(crate) fn judged_by(self, excess: Expr<'g>) -> Self {
        Self { judged: excess.positive(), ..self }
    }

    /// Says which parts make one row.
    #[doc(hidden)]
    pub fn in_rows(self, row_of: RowOf) -> Self {
        Self { row_of, ..self }
    }

    /// Says what to show for a broken part, in the user's own units.
    pub fn showing(self, load: Expr<'g>, limit: impl Operand<'g>) -> Self {
        let limit = limit.into_expr(load.builder);
        let fits = |shown: Expr<'g>| shown.shape().axes().all(|axis| self.judged.shape().side_of(axis).is_some());
        Self { shown: (fits(load) && fits(limit)).then_some((load, limit)), ..self }
    }

    /// Keeps new offenders out of the parts that start broken. `offenders` counts them, and is 0 at the start and
    /// wherever the part holds. It is not asked for if no part starts broken.
    pub(crate) fn barring(self, offenders: impl FnOnce() -> Expr<'g>) -> Self {
        let starts_broken = self.judged.initial().step();
        Self { barred: (!starts_broken.is_zero()).then(|| offenders() * starts_broken), ..self }
    }

    /// How far the parts are past what `DEFAULT` allows, in all.
    pub(crate) fn total_worsening(self) -> Expr<'g> {
        let past = (self.judged - self.judged.initial()).positive().total();
        self.barred.map_or(past, |barred| past + barred.total())
    }

    /// Each part's positive excess. Summed, it is the value of these rows as a goal.
    pub fn amount(self) -> Expr<'g> {
        // An excess within the tolerance costs nothing. Unless some object is that small, only rounding leaves one.
        if !self.amount.builder.inspect(|graph| graph.has_faint_sizes(self.amount.node)) {
            return self.amount;
        }
        (self.amount - TOLERANCE).positive() + self.amount.step() * TOLERANCE
    }

    /// 1 for each part that is broken, else 0.
    pub fn broken(self) -> Expr<'g> {
        self.judged.step()
    }

    /// The summed excess as one number, which is above the tolerance whenever a part is broken.
    #[doc(hidden)]
    pub fn total(self) -> Expr<'g> {
        if self.judged.node == self.amount.node {
            return self.amount.total();
        }
        self.amount.total().max(self.judged.total().min(2.0 * TOLERANCE))
    }

    fn by_row(self, parts: Expr<'g>) -> Expr<'g> {
        match self.row_of {
            RowOf::EachPart => parts,
            RowOf::PartsAlong(axis) => parts.sum_over(axis),
            RowOf::AllParts => parts.total(),
        }
    }
}

impl Builder {
    /// Adds a constraint.
    pub fn constraint(&self, name: impl Into<String>, rows: &[Rows<'_>], policy: Policy, charge: Charge) {
        let constraint = self.inspect(|graph| graph.constraints.len());
        // What follows sums only excesses, to which a group that holds adds nothing.
        let is_sum = |rows: &Rows<'_>| self.draft.borrow().ties.is_sum(rows.judged.node);
        let ties_groups = self.inspect(|graph| graph.ties_groups) || rows.iter().any(is_sum);
        for &rows in rows {
            let allowed = if policy == Policy::Default { rows.judged.initial() } else { self.scalar(0.0) };
            let past = (rows.judged - allowed).positive();
            let required =
                [(policy != Policy::Soft).then_some(past), rows.barred.filter(|_| policy == Policy::Default)];
            for must in required.into_iter().flatten().filter(|must| !must.is_zero()) {
                self.draft.borrow_mut().graph.requirements.push(Requirement { node: must.node, constraint });
            }
            let charged = match policy {
                Policy::Default => rows.by_row(allowed).step(),
                Policy::Soft => self.scalar(1.0),
                _ => continue,
            };
            if !charged.is_zero() {
                self.add_term(rows.by_row(rows.amount()) * charged, charge.per_unit, charge.level);
                self.add_term(rows.by_row(rows.judged).step() * charged, charge.per_row, charge.level);
            }
        }
        let rows = rows.iter().map(|rows| RowNodes {
            judged: rows.judged.node,
            amount: rows.amount.node,
            shown: rows.shown.map(|(load, limit)| (load.node, limit.node)),
        });
        let graph = &mut self.draft.borrow_mut().graph;
        (graph.levels, graph.ties_groups) = (graph.levels.max(charge.level + 1), ties_groups);
        let (name, rows) = (name.into(), rows.collect());
        graph.constraints.push(Constraint {
            name,
            policy,
            is_built_in: false,
            comes_first: false,
            rows,
            measure: None,
        });
    }

    /// Adds a `HARD` constraint that is no spec of the problem.
    pub(super) fn built_in(&self, name: &str, rows: Rows<'_>) {
        self.constraint(name, &[rows], Policy::Hard, Charge { per_unit: 0.0, per_row: 0.0, level: 0 });
        self.draft.borrow_mut().graph.constraints.last_mut().into_iter().for_each(|added| added.is_built_in = true);
    }
}
