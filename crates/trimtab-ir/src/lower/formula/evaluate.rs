//! From the tree of a formula to expressions: definitions, operators and the comparison.

use trimtab_model::limits::MAX_FORMULA_MAGNITUDE;
use trimtab_model::suggest::{nearest, quoted};

use super::parse::{Form, Formula, Keys, Tree};
use super::token::Token;
use super::value::Value;
use super::{Result, mistake};
use crate::lower::Context;
use crate::{Expr, Rows, Shape, TOLERANCE, ZipOp};

pub(super) enum Outcome<'c> {
    Value { value: Value<'c>, at: usize },
    Rows(Rows<'c>),
}

pub(super) struct Evaluator<'c> {
    pub cx: &'c Context,
    defined: Vec<(String, Value<'c>)>,
}

impl<'c> Evaluator<'c> {
    pub fn new(cx: &'c Context) -> Self {
        Self { cx, defined: Vec::new() }
    }

    pub fn formula(mut self, formula: &Formula<'_>) -> Result<Outcome<'c>> {
        for (name, tree) in &formula.definitions {
            self.defined.push((name.name(), self.value(tree)?));
        }
        let left = self.value(&formula.left)?;
        let Some((symbol, right)) = &formula.comparison else {
            return Ok(Outcome::Value { value: left, at: formula.left.first.at });
        };
        let (left, right) = matched(left, self.value(right)?, symbol.at)?;
        // What moves can change is the load, whichever side it is written on.
        let is_flipped = left.is_constant() && !right.is_constant();
        let (load, limit) = if is_flipped { (right, left) } else { (left, right) };
        let mut rows = match (symbol.text, is_flipped) {
            ("<=", false) | (">=", true) => load.at_every_key().at_most(limit.expr),
            ("==", _) => load.at_every_key().equal_to(limit.expr),
            _ => load.at_every_key().at_least(limit.expr),
        };
        self.check(rows.amount(), symbol.at)?;
        if let Some(unit) = &formula.unit {
            rows = rows.per(matched(load, self.value(unit)?, unit.first.at)?.1.expr);
            self.check(rows.amount(), unit.first.at)?;
        }
        Ok(Outcome::Rows(rows))
    }

    pub fn value(&self, tree: &Tree<'_>) -> Result<Value<'c>> {
        let value = match &tree.form {
            Form::Number(number) => Value::single(self.cx.number(*number)),
            Form::Keys(keys) => self.defined(keys)?,
            Form::Negated(inner) => self.value(inner).map(|value| value.with(-value.expr))?,
            Form::Chain(head, rest) => (rest.iter())
                .try_fold(self.value(head)?, |left, (operator, right)| self.operate(left, *operator, right))?,
            Form::Pair(_) => return mistake(tree.first.at, "only piecewise() takes points such as 1: 2"),
            Form::Call(call) => self.call(call)?,
        };
        self.check(value.expr, tree.first.at)?;
        Ok(value)
    }

    /// The value of an argument that must be one fixed number.
    pub fn number(&self, tree: &Tree<'_>) -> Result<f64> {
        match self.value(tree)? {
            value if value.is_single() && value.is_constant() => Ok(value.expr.initial_values()[0]),
            _ => mistake(tree.first.at, "expected one number that does not depend on the assignment"),
        }
    }

    /// Places a mistake that the builder has recorded, and refuses a value that could overflow.
    fn check(&self, expr: Expr<'c>, at: usize) -> Result<()> {
        match self.cx.builder().take_error() {
            Some(message) => mistake(at, message),
            None if expr.range().magnitude() <= MAX_FORMULA_MAGNITUDE => Ok(()),
            None => mistake(at, format!("this could grow past {MAX_FORMULA_MAGNITUDE:e}, too large to compute with")),
        }
    }

    fn defined(&self, keys: &Keys<'_>) -> Result<Value<'c>> {
        let (name, problem) = (keys.name.name(), self.cx.problem());
        let hint = match (self.defined.iter().find(|defined| defined.0 == name), keys.listed.first()) {
            (Some((_, value)), None) => return Ok(value.clone()),
            (Some(_), Some(listed)) => return mistake(listed.at, "only a scope or a partition can be picked from"),
            _ if problem.dimension(&name).is_some() => {
                "; a dimension goes in load(dimension, scope) or capacity(dimension, scope)".into()
            }
            _ if problem.scope(&name).is_some() || problem.partition(&name).is_some() => {
                "; to reduce along it, write over or by before it, with no comma".into()
            }
            _ => nearest(&name, self.defined.iter().map(|defined| defined.0.as_str()))
                .map_or("; define it with let".into(), |near| format!("; did you mean {}?", quoted(near))),
        };
        mistake(keys.name.at, format!("{} is not a value{hint}", quoted(&name)))
    }

    fn operate(&self, left: Value<'c>, operator: Token<'_>, right: &Tree<'_>) -> Result<Value<'c>> {
        let (left, other) = matched(left, self.value(right)?, operator.at)?;
        let expr = match operator.text {
            "+" => left.expr + other.expr,
            "-" => left.expr - other.expr,
            "*" => left.expr * other.expr,
            _ if !other.is_constant() => quotient(left.expr, other.expr),
            _ => match where_zero(other.expr) {
                Some(place) => return mistake(right.first.at, format!("division by 0{place}")),
                None => left.expr / other.expr,
            },
        };
        self.check(expr, operator.at)?;
        Ok(left.with(expr))
    }
}

pub(super) fn matched<'c>(a: Value<'c>, b: Value<'c>, at: usize) -> Result<(Value<'c>, Value<'c>)> {
    a.matched(b).or_else(|message| mistake(at, message))
}

/// 0 where the divisor is within the tolerance of 0: what rounding leaves of an emptied load must not be divided by.
fn quotient<'c>(dividend: Expr<'c>, divisor: Expr<'c>) -> Expr<'c> {
    if divisor.range().low > TOLERANCE || divisor.range().high < -TOLERANCE {
        return dividend / divisor;
    }
    // No quotient is past this. Saying so gives it a finite range, which that of its divisor cannot.
    let most = dividend.range().magnitude() / TOLERANCE;
    let capped = (dividend / (divisor * divisor.abs().step())).min(most);
    capped.max(if dividend.range().low >= 0.0 && divisor.range().low >= 0.0 { 0.0 } else { -most })
}

/// Words for where a constant is 0, if it is anywhere.
fn where_zero(constant: Expr<'_>) -> Option<String> {
    match constant.shape() {
        Shape::Scalar => constant.is_zero().then(String::new),
        Shape::Line(axis) => {
            let key = constant.initial_values().iter().position(|&value| value == 0.0)?;
            let axis = constant.builder().inspect(|graph| graph.axis(axis).clone());
            Some(format!(" for {} {}", axis.name(), quoted(&axis.label(key as u32))))
        }
        Shape::Grid(..) => {
            let nonzero = constant.zip(ZipOp::Divide, constant).total().initial_values()[0];
            (nonzero < constant.keys() as f64).then(|| " for some pairs of an item and a group".into())
        }
    }
}
