//! Whether the rest can take over if any one item of a scope is lost.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use serde::Serialize;
use trimtab_backend::Proof;
use trimtab_model::suggest::unknown;
use trimtab_model::{Constraint, Invalid, Name, Policy};

use super::part;
use crate::session::{Session, StepMove};
use crate::{Checked, Error, Options, backend, check};

/// What comes of losing each item of a scope.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// The scope.
    pub scope: Name,
    /// The constraints that are broken before anything is lost. They only have to get no worse.
    pub excused: Vec<Name>,
    /// One for each item, in order.
    pub cases: Vec<Loss>,
}

/// What comes of losing one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// The item.
    pub item: Name,
    /// Whether the rest can take over.
    pub verdict: Verdict,
    /// How many objects it holds.
    pub objects: usize,
    /// If it fits, where they go, and the moves that make room for them. Its own have no `from`.
    pub moves: Vec<StepMove>,
}

/// Whether the objects of a lost item can be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Verdict {
    /// It is proved that they cannot.
    Impossible,
    /// No way was found, and no proof.
    Unknown,
    /// They can.
    Fits,
}

impl Losses {
    /// Whether every case fits.
    pub fn is_ok(&self) -> bool {
        self.cases.iter().all(|case| case.verdict == Verdict::Fits)
    }
}

impl Checked {
    /// Loses each item of `scope` in turn, or only these `items`. Its objects become unassigned, pinned or not, and others
    /// move only to make room. The cases share the threads and the time limit.
    pub fn what_if_lose(&self, scope: &str, items: Option<&[Name]>, options: &Options) -> Result<Losses, Error> {
        let (problem, whole) = (self.problem(), options.run(Instant::now()));
        let scope =
            problem.scope(scope).ok_or_else(|| Invalid::new("", unknown("scope", scope, problem.scope_names())))?;
        let find = |name: &Name| {
            scope.items.find(name).ok_or_else(|| Invalid::new("", unknown(&scope.name, name, scope.items.iter())))
        };
        let items: Vec<u32> =
            items.map_or_else(|| Ok((0..scope.items.len() as u32).collect()), |it| it.iter().map(find).collect())?;
        let (session, excused) = self.session_for_losses()?;
        let (next, threads) = (AtomicUsize::new(0), whole.threads.clamp(1, items.len().max(1)));
        let work = || {
            let (mut session, mut cases) = (session.clone(), Vec::new());
            while let Some(at) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len()) {
                // Most cases take far less than their share.
                let left = if whole.deadline.is_some() { items.len() - at } else { items.len() };
                let terms = part(options, &whole, 2.0 * threads as f64 / (left + threads) as f64)
                    .with_threads(whole.threads / threads);
                let lost = scope.containers(items[at]).iter().map(|it| problem.containers().name(it.0));
                cases.push((
                    at,
                    session.trial(|trial| lose(trial, (scope.items.name(items[at]), lost.collect()), &terms))?,
                ));
            }
            Ok::<_, Error>(cases)
        };
        let shares = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect::<Result<Vec<_>, _>>()
        })?;
        let mut cases = shares.concat();
        cases.sort_by_key(|case| case.0);
        Ok(Losses { scope: scope.name.clone(), excused, cases: cases.into_iter().map(|case| case.1).collect() })
    }

    /// A session without goals, `SOFT` constraints or unassigned objects, that does not mend what is broken already.
    fn session_for_losses(&self) -> Result<(Session, Vec<Name>), Invalid> {
        let (problem, score) = (self.problem(), self.score(self.initial())?);
        let is_broken = |it: &Constraint| score.constraints.get(&it.name).is_some_and(|&excess| excess > 0.0);
        let binding = || problem.constraints().iter().filter(|it| it.policy != Policy::Soft);
        let eased = |it: &Constraint| match is_broken(it) {
            true => it.clone().policy(Policy::Default).invalid_cost(0).invalid_state(0),
            false => it.clone().invalid_cost(it.invalid_cost.max(1.0)),
        };
        let mut session = Session::new(&problem.with_specs(binding().map(eased).collect(), Vec::new())?)?;
        let waiting = problem.unassigned().filter(|object| Some(self.initial()[object.index()]) == problem.nowhere());
        session.remove(waiting.map(|object| problem.objects().name(object.0)))?;
        Ok((session, binding().filter(|it| is_broken(it)).map(|it| it.name.clone()).collect()))
    }
}

fn lose(session: &mut Session, (item, containers): (&str, Vec<&str>), options: &Options) -> Result<Loss, Error> {
    let run = options.run(Instant::now());
    session.lose(containers)?;
    let objects = session.waiting();
    let loss = |verdict, moves| Ok(Loss { item: item.into(), verdict, objects, moves });
    if let Some(step) = session.solve_in_windows(options, &run)?.filter(|step| session.is_done(step, options)) {
        return loss(Verdict::Fits, step.moves);
    }
    let hard = |it: &Constraint| if it.invalid_cost > 0.0 { it.clone().policy(Policy::Hard) } else { it.clone() };
    let strict = check(&session.problem()?.with_specs(session.constraints().iter().map(hard).collect(), Vec::new())?)?;
    let graph = match strict.graph().nowhere() {
        Some(_) if strict.problem().containers().is_empty() => return loss(Verdict::Impossible, Vec::new()),
        Some(_) => strict.graph().with_all_placed(),
        None => strict.graph().clone(),
    };
    if trimtab_explain::cannot_all_be_placed(strict.graph(), &run) {
        return loss(Verdict::Impossible, Vec::new());
    }
    let step = session.solve(&part(options, &run, 0.6))?;
    if session.is_done(&step, options) {
        return loss(Verdict::Fits, step.moves);
    }
    let terms = part(options, &run, 1.0).run(Instant::now());
    let found = trimtab_backend::run_backend(&*backend::named(options.backend())?, &graph, &terms)?;
    match found.proof {
        Proof::Infeasible => loss(Verdict::Impossible, Vec::new()),
        _ if found.final_score.feasible => {
            loss(Verdict::Fits, StepMove::between(strict.problem(), strict.initial(), &found.assignment))
        }
        _ => loss(Verdict::Unknown, Vec::new()),
    }
}
