//! The functions of the formula language.

use std::ops::RangeInclusive;

use trimtab_model::suggest::unknown;

use super::evaluate::{Evaluator, matched};
use super::parse::{Call, Form, Tree};
use super::reduce::Reduction;
use super::value::Value;
use super::{Result, mistake};
use crate::{Counting, Fold, MapOp, ZipOp};

#[derive(Clone, Copy)]
enum Function {
    Load(Counting),
    Capacity,
    Table,
    Reduce(Reduction),
    /// A reduction of one argument, or else this, key by key, of several.
    Extreme(Reduction, ZipOp),
    NthLargest,
    SumLargest,
    Map(MapOp),
    Power,
    Piecewise,
    Initial,
}

const FUNCTIONS: [(&str, Function); 21] = [
    ("load", Function::Load(Counting::After)),
    ("during", Function::Load(Counting::During)),
    ("new", Function::Load(Counting::New)),
    ("old", Function::Load(Counting::Old)),
    ("stayed", Function::Load(Counting::Stayed)),
    ("capacity", Function::Capacity),
    ("table", Function::Table),
    ("sum", Function::Reduce(Reduction::Fold(Fold::Sum))),
    ("mean", Function::Reduce(Reduction::Mean)),
    ("max", Function::Extreme(Reduction::Fold(Fold::MAX), ZipOp::Max)),
    ("min", Function::Extreme(Reduction::Min, ZipOp::Min)),
    ("nth_largest", Function::NthLargest),
    ("sum_largest", Function::SumLargest),
    ("square", Function::Map(MapOp::Square)),
    ("abs", Function::Map(MapOp::Abs)),
    ("positive", Function::Map(MapOp::Positive)),
    ("step", Function::Map(MapOp::Step)),
    ("ceil", Function::Map(MapOp::RoundUp)),
    ("power", Function::Power),
    ("piecewise", Function::Piecewise),
    ("initial", Function::Initial),
];

impl Function {
    fn called(call: &Call<'_>) -> Result<Self> {
        let (name, at, count) = (call.function.text, call.function.at, call.arguments.len());
        let Some(&(_, function)) = FUNCTIONS.iter().find(|function| function.0 == name) else {
            let message = match name {
                "avg" | "average" => format!("unknown function \"{name}\"; did you mean \"mean\"?"),
                "sqrt" => "unknown function \"sqrt\"; write power(x, 0.5)".into(),
                _ => unknown("function", name, FUNCTIONS.iter().map(|function| function.0)),
            };
            return mistake(at, message);
        };
        let (counts, arguments) = function.arguments();
        let reduces = matches!(function, Self::Reduce(_) | Self::NthLargest | Self::SumLargest)
            || matches!(function, Self::Extreme(..)) && count == 1;
        match &call.along {
            _ if !counts.contains(&count) => {
                mistake(at, format!("wrong number of arguments; write {name}({arguments})"))
            }
            Some((word, _)) if !reduces => mistake(word.at, format!("only a reduction takes \"{}\"", word.text)),
            _ => Ok(function),
        }
    }

    /// How many arguments it takes, and what they are.
    fn arguments(self) -> (RangeInclusive<usize>, &'static str) {
        match self {
            Self::Load(_) => (1..=3, "dimension, scope, partition"),
            Self::Capacity => (2..=2, "dimension, scope"),
            Self::Table => (2..=usize::MAX, "scope, name: number, …"),
            Self::Reduce(_) => (1..=1, "x over scope"),
            Self::Extreme(..) => (1..=usize::MAX, "x"),
            Self::NthLargest | Self::SumLargest => (2..=2, "x, n"),
            Self::Map(_) | Self::Initial => (1..=1, "x"),
            Self::Power => (2..=2, "x, exponent"),
            Self::Piecewise => (3..=usize::MAX, "x, x0: y0, x1: y1, …"),
        }
    }
}

impl<'c> Evaluator<'c> {
    pub fn call(&self, call: &Call<'_>) -> Result<Value<'c>> {
        let (first, rest) = (|| self.value(&call.arguments[0]), &call.arguments[1..]);
        let reduced = |reduction| self.reduce(reduction, &first()?, call.along.as_ref());
        match Function::called(call)? {
            Function::Load(counting) => self.load(counting, &call.arguments[0], rest),
            Function::Capacity => self.capacity(&call.arguments[0], &rest[0]),
            Function::Table => self.table(&call.arguments[0], rest),
            Function::Extreme(_, op) if !rest.is_empty() => rest.iter().try_fold(first()?, |most, tree| {
                let (a, b) = matched(most, self.value(tree)?, tree.first.at)?;
                Ok(a.with(a.expr.zip(op, b.expr)))
            }),
            Function::Reduce(reduction) | Function::Extreme(reduction, _) => reduced(reduction),
            Function::NthLargest => {
                self.rank(&rest[0]).and_then(|to| reduced(Reduction::Fold(Fold::Ranked { from: to - 1, to })))
            }
            Function::SumLargest => reduced(Reduction::Fold(Fold::Ranked { from: 0, to: self.rank(&rest[0])? })),
            Function::Map(op) => first().map(|x| x.with(x.expr.map(op))),
            Function::Power => first().and_then(|x| Ok(x.with(x.expr.power(self.number(&rest[0])?)))),
            Function::Piecewise => {
                let (x, points) = (first()?, rest.iter().map(|tree| self.point(tree)).collect::<Result<Vec<_>>>()?);
                Ok(x.with(x.expr.piecewise(&points)))
            }
            Function::Initial => first().map(|x| x.with(x.expr.initial())),
        }
    }

    fn rank(&self, tree: &Tree<'_>) -> Result<u32> {
        match self.number(tree)? {
            rank if rank >= 1.0 && rank.fract() == 0.0 => Ok(rank as u32),
            _ => mistake(tree.first.at, "expected a whole number from 1 up"),
        }
    }

    fn point(&self, tree: &Tree<'_>) -> Result<(f64, f64)> {
        match &tree.form {
            Form::Pair(pair) => Ok((self.number(&pair[0])?, self.number(&pair[1])?)),
            _ => mistake(tree.first.at, "expected a point, such as 0.8: 1"),
        }
    }
}
