//! `expressionSpec`: a goal or constraint that is written as a formula. docs/expressions.md defines the language.
//!
//! [`token`] and [`parse`] know only text. The other modules give the tree its meaning in a problem.

mod call;
mod evaluate;
mod loads;
mod parse;
mod reduce;
mod token;
mod value;

use trimtab_model::ExpressionSpec;

use self::evaluate::{Evaluator, Outcome};
use super::{Context, Lower};
use crate::{Expr, Rows};

/// The field that every mistake is reported at.
const FIELD: &str = "formula";

/// What is wrong with a formula, and the offset in bytes of where.
#[derive(Debug)]
struct Mistake {
    at: usize,
    message: String,
}

type Result<T> = std::result::Result<T, Mistake>;

fn mistake<T>(at: usize, message: impl Into<String>) -> Result<T> {
    Err(Mistake { at, message: message.into() })
}

impl Lower for ExpressionSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        lowered(cx, &self.formula, |outcome| match outcome {
            Outcome::Rows(rows) => Ok(vec![rows]),
            Outcome::Value { at, .. } => mistake(at, "a constraint must compare two values with <=, >= or =="),
        })
    }

    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        lowered(cx, &self.formula, |outcome| match outcome {
            Outcome::Rows(rows) => Ok(vec![rows.amount()]),
            Outcome::Value { value, .. } if value.is_single() => Ok(value.expr.unsummed()),
            Outcome::Value { value, at } => mistake(
                at,
                format!("a goal must be one number, but this {}; put it in sum(), mean() or max()", value.variation()),
            ),
        })
    }
}

fn lowered<'c, T>(cx: &'c Context, text: &str, finish: impl FnOnce(Outcome<'c>) -> Result<Vec<T>>) -> Vec<T> {
    let outcome = parse::formula(text).and_then(|formula| Evaluator::new(cx).formula(&formula));
    outcome.and_then(finish).unwrap_or_else(|Mistake { at, message }| {
        cx.error(FIELD, format_args!("{}: {message}", place(text, at)));
        Vec::new()
    })
}

/// A column in characters, from 1, and the line too if there are several.
fn place(text: &str, at: usize) -> String {
    let before = &text[..at];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    match text.trim_end().contains('\n') {
        true => format!("line {}, column {column}", before.matches('\n').count() + 1),
        false => format!("column {column}"),
    }
}
