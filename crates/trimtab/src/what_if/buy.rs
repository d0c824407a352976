//! The cheapest mix of new containers under which everything holds.

use std::path::Path;
use std::time::Instant;

use serde::Serialize;
use trimtab_io::table::{NumberOptions, Table, TableOptions};
use trimtab_ir::{Values, lower};
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{ContainerId, Goal, Invalid, Map, Previous, Problem, Status};

use super::{part, strict};
use crate::session::{Container, Session};
use crate::{Checked, Error, Options, check};

/// How many of each kind are offered at first, and by what factor that grows while it is not enough.
const FIRST_OFFER: (usize, usize) = (2, 4);
/// No more of a kind are ever offered.
const MOST_OF_A_KIND: usize = 10_000;

/// A kind of container that can be bought.
#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    container: Container,
    price: f64,
    most: usize,
}

impl Kind {
    /// `container` has the kind's name, capacities and scope items.
    pub fn new(container: Container, price: f64) -> Self {
        Self { container, price, most: MOST_OF_A_KIND }
    }

    /// No more than so many are to be had.
    #[must_use]
    pub fn at_most(self, most: usize) -> Self {
        Self { most: most.min(MOST_OF_A_KIND), ..self }
    }
}

/// What to buy.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Purchase {
    /// The price of the cheapest mix that was found to be enough, if any was.
    pub price: Option<f64>,
    /// No mix that is enough costs less.
    pub bound: f64,
    /// How many of each kind.
    pub buy: Map<usize>,
}

/// Reads a table with the columns `kind` and `price`, one for each capacity and scope, and perhaps `most`.
pub fn read_kinds(path: impl AsRef<Path>, problem: &Problem, options: &TableOptions) -> Result<Vec<Kind>, Invalid> {
    let (mut options, mut report) = (options.clone(), Invalid::default());
    options.columns = ["kind", "price"].map(String::from).into();
    let table = Table::open(path, &options)?;
    let (names, prices, limits) = (table.column("kind")?, table.column("price")?, table.find("most")?);
    let mut unlimited = NumberOptions::default();
    unlimited.default = Some(MOST_OF_A_KIND as f64);
    let most = limits.map_or(vec![f64::MAX; table.len()], |it| it.numbers(&unlimited, &mut report).values().to_vec());
    let amounts = prices.numbers(&NumberOptions::default(), &mut report);
    names.check_names(&mut report);
    let mut containers = Vec::from_iter(names.texts().map(Container::new));
    for column in table.columns().filter(|&it| ![Some(names), Some(prices), limits].contains(&Some(it))) {
        let is_it = |name: &&str| [column.header(), column.stem()].iter().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(scope) = problem.scope_names().skip(1).find(is_it) {
            column.check_names(&mut report);
            containers = containers.into_iter().zip(column.texts()).map(|(row, item)| row.item(scope, item)).collect();
        } else if let Some(dimension) = problem.dimension_names().find(is_it) {
            let mut how = NumberOptions::default();
            how.measure = dimension.into();
            let numbers = column.numbers(&how, &mut report);
            let values = match (numbers.unit(), problem.measure(dimension)) {
                (Some(own), Some(measure)) if own.converts_to(measure.unit()) => numbers.in_unit(measure.unit()),
                (Some(own), _) if own.is_size() && column.header() != dimension => {
                    return Err(column
                        .header_error(format!(
                            "the problem does not have {} in {own} or a unit like it",
                            quoted(dimension)
                        ))
                        .into());
                }
                _ => numbers.values().to_vec(),
            };
            containers =
                containers.into_iter().zip(values).map(|(row, value)| row.capacity(dimension, value)).collect();
        } else {
            let known = problem.dimension_names().chain(problem.scope_names().skip(1));
            report.error_with(|| column.header_error(unknown("dimension or scope", column.header(), known)));
        }
    }
    let kinds = containers.into_iter().zip(amounts.values()).zip(most);
    let kinds = kinds.map(|((container, &price), most)| Kind::new(container, price).at_most(most as usize)).collect();
    if report.has_errors() { Err(report) } else { Ok(kinds) }
}

impl Checked {
    /// Finds the cheapest mix of `kinds` with which everything is placed, and every constraint holds that is not `SOFT`.
    pub fn what_if_buy(&self, kinds: &[Kind], options: &Options) -> Result<Purchase, Error> {
        if let Some(kind) = kinds.iter().find(|kind| !(kind.price > 0.0 && kind.price.is_finite())) {
            return Err(
                Invalid::new("", format!("the price of {} must be above 0", quoted(kind.container.name()))).into()
            );
        }
        let (whole, mut session) = (options.run(Instant::now()), Session::new(&strict(self.problem())?)?);
        session.trial(|trial| trial.add_containers(kinds.iter().map(|it| it.container.renamed(new_name(it, 0)))))?;
        let mut offer = Vec::from_iter(kinds.iter().map(|kind| kind.most.min(FIRST_OFFER.0)));
        let (mut best, mut places) = (Purchase::default(), Previous::default());
        loop {
            let shop = self.offering(&mut session, kinds, &offer)?;
            let start = places
                .in_problem(shop.problem())
                .into_iter()
                .zip(shop.initial())
                .map(|(at, &start)| at.unwrap_or(start));
            let found = shop.solve(&part(options, &whole, 0.5).with_start(&Vec::from_iter(start)))?;
            let mix = counts(&found.assignment, self.problem().containers().len(), &offer);
            let price = kinds.iter().zip(&mix).fold(0.0, |sum, (kind, &count)| sum + kind.price * count as f64);
            if matches!(found.status, Status::Optimal | Status::Feasible) && best.price.is_none_or(|best| price < best)
            {
                let buy = kinds
                    .iter()
                    .zip(mix)
                    .filter(|entry| entry.1 > 0)
                    .map(|(kind, count)| (kind.container.name(), count));
                (best, places) =
                    (Purchase { price: Some(price), bound: 0.0, buy: buy.collect() }, Previous::from(&found));
            }
            // A bound holds for every mix only if no cheaper one could have more of a kind than was offered.
            let wanted = |(kind, &count): (&Kind, &usize)| {
                best.price
                    .map_or(FIRST_OFFER.1 * count, |price| (price / kind.price) as usize)
                    .max(count)
                    .min(kind.most)
            };
            let wider = Vec::from_iter(kinds.iter().zip(&offer).map(wanted));
            let is_hopeless =
                best.price.is_none() && offer.iter().all(|&count| count >= self.problem().objects().len());
            if wider == offer && broken_rows(&shop) <= broken_rows(self) {
                let proved = if found.status == Status::Optimal { Some(price) } else { found.bound.first().copied() };
                best.bound = proved.unwrap_or(0.0).clamp(0.0, best.price.unwrap_or(0.0));
            }
            if wider == offer || is_hopeless || whole.must_stop(0).is_some() {
                return Ok(best);
            }
            offer = wider;
        }
    }

    /// The problem with so many new containers of each kind, and the price of those in use as its goal.
    fn offering(&self, session: &mut Session, kinds: &[Kind], offer: &[usize]) -> Result<Checked, Invalid> {
        let each = || kinds.iter().zip(offer).flat_map(|(kind, &count)| (0..count).map(move |at| (kind, at)));
        let problem = session.trial(|trial| {
            trial.add_containers(each().map(|(kind, at)| kind.container.renamed(new_name(kind, at))))?;
            trial.problem()
        })?;
        let owned = std::iter::repeat_n(0.0, self.problem().containers().len());
        let prices: Vec<f64> = owned.chain(each().map(|(kind, _)| kind.price)).collect();
        let cost = lower::goal("price", move |cx| {
            cx.count().load_on(&cx.containers()).expr().step() * cx.containers().constant(prices.clone())
        });
        check(&problem.with_specs(problem.constraints().to_vec(), vec![Goal::new(cost)])?)
    }
}

fn new_name(kind: &Kind, at: usize) -> String {
    format!("new {} {}", kind.container.name(), at + 1)
}

/// By kind: how many of its new containers hold anything.
fn counts(assignment: &[ContainerId], owned: usize, offer: &[usize]) -> Vec<usize> {
    let mut is_used = vec![false; owned + offer.iter().sum::<usize>() + 1];
    assignment.iter().for_each(|at| is_used[at.index()] = true);
    let mut new = is_used[owned..].iter();
    offer.iter().map(|&count| new.by_ref().take(count).filter(|&&is_used| is_used).count()).collect()
}

/// If this rises with the offer, containers that are not bought have rows of their own, which the bound would count.
fn broken_rows(checked: &Checked) -> f64 {
    let (graph, values) = (checked.graph(), Values::new(checked.graph(), checked.initial()));
    graph.constraints().iter().flat_map(|it| &it.rows).map(|rows| values.broken_keys(rows.judged)).sum()
}
