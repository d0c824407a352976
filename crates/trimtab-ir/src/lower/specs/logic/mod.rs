//! Specs made of other specs.

mod logical_and;
mod logical_or;

use trimtab_model::Spec;

use crate::lower::Context;
use crate::{Expr, Rows, ZipOp};

/// One row, whose excess is the members' summed excesses combined by `op`.
fn one_row<'c>(cx: &'c Context, op: ZipOp, members: &[Spec]) -> Vec<Rows<'c>> {
    cx.error_if(members.is_empty(), "genericSpecs", "at least one member is needed");
    let excess = |(at, member)| {
        let totals: Vec<_> =
            cx.rows_of(format_args!("genericSpecs/{at}"), member).into_iter().map(Rows::total).collect();
        Expr::combine(ZipOp::Add, &totals).unwrap_or_else(|| cx.builder().scalar(0.0))
    };
    let excesses: Vec<_> = members.iter().enumerate().map(excess).collect();
    Expr::combine(op, &excesses).map(Rows::new).into_iter().collect()
}
