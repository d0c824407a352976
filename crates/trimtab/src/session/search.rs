//! Solving a session: in ever wider windows on what has changed, and whole if those do not do.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use trimtab_backend::{BackendError, Run, check_shape};
use trimtab_ir::{Graph, Limits, Requirement, TOLERANCE, Values, Whole, lower};
use trimtab_model::live::{Group, Object, Window};
use trimtab_model::{ContainerId, Invalid, Name, ObjectId, Problem, Status};

use super::choose::{self, Blame};
use super::{Session, Step, Survey};
use crate::steer::{Price, Steering, run_steered};
use crate::{Error, Options, backend, check};

/// The fewest objects that a window offers for moves besides those that must move, and how many for each change.
const OFFERED: (usize, usize) = (200, 2);
/// The fewest containers that objects are tried in.
const DESTINATIONS: usize = 48;
/// The most members of a group in whose containers a waiting object is tried.
const MATES: usize = 8;
/// Each window is this many times as wide as the last.
const WIDENING: usize = 8;
/// A window is not worth making once it would move one object in this many.
const LARGEST_SHARE: usize = 8;
/// The evaluations for each object that may move, and besides.
const EFFORT: (u64, u64) = (600, 2_000);
/// A search of the whole needs this many times as long as it takes to state it.
const WHOLE_IN_SURVEYS: u32 = 8;
/// The whole is searched again once the goals have risen by the price of moving this share of the objects.
const DECAY: f64 = 0.1;
/// A smaller window is searched on one thread.
const FEWEST_FOR_THREADS: usize = 20_000;

/// What a search in a window is to do.
struct Task<'a> {
    options: &'a Options,
    run: &'a Run,
    objects: Vec<u32>,
    destinations: Vec<ContainerId>,
}

impl Session {
    /// Proposes moves that place, mend and improve. Unless it searches the whole of a large fleet, it stops when it has
    /// converged, whatever the limits.
    ///
    /// Of `options`, the start and the previous answer are not used.
    pub fn solve(&mut self, options: &Options) -> Result<Step, Error> {
        let (mut run, survey) = (options.run(Instant::now()), self.surveyed()?);
        // On a large whole, a search that knows how long it has gets much further in that time.
        run.until_converged |= self.fleet.count() < FEWEST_FOR_THREADS;
        (run.start, run.seed, self.solves) = (None, run.seed.wrapping_add(self.solves), self.solves + 1);
        let has_time =
            |needed| run.deadline.is_none_or(|end| Instant::now() + needed < end) && !run.cancel.is_cancelled();
        let is_free = options.max_moves.is_none_or(|most| 100 * most >= self.fleet.count());
        let may_settle = is_free && !self.goals().is_empty() && has_time(survey.time * WHOLE_IN_SURVEYS);
        let cost = if may_settle { self.cost_of_containers(survey.price) } else { 0.0 };
        let most_decay = DECAY * survey.price.gain.max(options.min_gain.unwrap_or(0.0)) * self.fleet.count() as f64;
        let is_due = may_settle && self.known.settled_at.is_none_or(|settled| cost > settled + most_decay);
        let mut step = None;
        if self.uses_windows() && !is_due {
            step = self.solve_in_windows(options, &run)?;
        }
        self.known.changes = 0;
        match step {
            Some(step) if self.is_done(&step, options) || !has_time(survey.time * WHOLE_IN_SURVEYS) => Ok(step),
            _ => {
                let (step, gain) = self.solve_whole(options, &run, None)?;
                Ok(Step { settles_at: may_settle.then_some(cost - gain), ..step })
            }
        }
    }

    /// Adds an object, and puts it in a container without moving any other. Gives that container.
    ///
    /// If none has room, the object stays unassigned, and the next [`Self::solve`] tries to make room for it.
    pub fn place(&mut self, object: Object) -> Result<Option<Name>, Error> {
        let options = Options::default().with_max_moves(0).with_backend("local").with_threads(1);
        let (name, mut run, _) = (Name::from(object.name()), options.run(Instant::now()), self.surveyed()?);
        (run.seed, self.solves) = (self.solves, self.solves + 1);
        self.atomically(|this| {
            let (objects, mut to) = (this.put(&[object.unassigned()], true)?, None);
            let (groups, fullness) = (BTreeSet::from_iter(this.fleet.groups_of(objects[0])), this.fleet.fullness());
            let window = this.uses_windows().then(|| this.fleet.window(&objects, &groups));
            if let Some((window, graph)) = window.and_then(|it| this.lowered(&it.problem).map(|graph| (it, graph))) {
                // An average over what is placed is then a constant, and ties no other container to those tried.
                let is_alone = window.problem.unassigned().count() == 1 && graph.containers() > 1;
                let steered = if is_alone { graph.with_all_placed() } else { graph.clone() };
                let whole = Whole::for_one_at_a_time(&Values::new(&steered, graph.initial()));
                for count in [DESTINATIONS, usize::MAX] {
                    if to.is_none() {
                        let destinations =
                            choose::destinations(&fullness, count, &mut ChaCha8Rng::seed_from_u64(run.seed));
                        let task = Task { options: &options, run: &run, objects: objects.clone(), destinations };
                        let end = this.search_piece((&window, &graph, &whole), &task)?;
                        to = window.problem.name_of(end[window.id(objects[0]).index()]).map(Name::from);
                    }
                }
            } else {
                let moves = this.solve_whole(&options, &run, Some(&name))?.0.moves;
                to = moves.into_iter().find(|it| it.object == name).map(|it| it.to);
            }
            this.fleet.put(&Vec::from_iter(to.iter().map(|to| Object::new(&name).at(to))), false)?;
            Ok(to)
        })
    }

    /// Whether a wider search could do no more than improve the goals. A constraint without charges is left as it is.
    pub(crate) fn is_done(&self, step: &Step, options: &Options) -> bool {
        let is_charged = |name: &Name| {
            self.constraints().iter().any(|it| it.name == *name && it.invalid_cost + it.invalid_state > 0.0)
        };
        let is_capped = options
            .max_moves
            .is_some_and(|most| most > 0 && step.moves.iter().filter(|it| it.from.is_some()).count() >= most);
        step.status != Status::Unknown
            && (is_capped || (step.unplaced.is_empty() && !step.broken.iter().any(is_charged)))
    }

    /// What the goals cost, as far as a window without objects shows.
    fn cost_of_containers(&mut self, price: Price) -> f64 {
        let window = self.uses_windows().then(|| self.fleet.window(&[], []).problem);
        window.and_then(|it| self.lowered(&it)).map_or(0.0, |graph| price.goals(&Values::new(&graph, graph.initial())))
    }

    fn surveyed(&mut self) -> Result<Survey, Invalid> {
        let began = Instant::now();
        self.known.survey.map_or_else(|| Ok(self.survey(&check(&self.problem()?)?, began)), Ok)
    }

    /// The step from the widest window that there was need and time for, if any.
    pub(crate) fn solve_in_windows(&mut self, options: &Options, run: &Run) -> Result<Option<Step>, Error> {
        let (survey, mut random) = (self.surveyed()?, ChaCha8Rng::seed_from_u64(run.seed));
        let glance = self.uses_windows().then(|| self.fleet.window(&[], &self.known.doubtful).problem);
        let Some((problem, graph)) = glance.and_then(|problem| self.lowered(&problem).map(|graph| (problem, graph)))
        else {
            return Ok(None);
        };
        let (values, fullness) = (Values::new(&graph, graph.initial()), self.fleet.fullness());
        self.known.doubtful = choose::broken_groups(&problem, &values);
        let blame = Blame::of(&values, fullness.len());
        let mut urgent = [self.fleet.waiting(), &blame.suspects(&self.fleet)].concat();
        urgent.extend(self.known.doubtful.iter().flat_map(|group| self.fleet.members(group)));
        let wanted = OFFERED.0.max(OFFERED.1 * self.known.changes).min(self.fleet.count() / LARGEST_SHARE);
        let (mut offered, mut step) = (if self.goals().is_empty() { 0 } else { wanted }, None);
        let most = (self.fleet.count() / LARGEST_SHARE).max(OFFERED.0);
        while step.is_none() || urgent.len() + offered <= most {
            let (began, sample) = (Instant::now(), blame.sample((&self.fleet, &fullness), offered, &mut random));
            let objects = [&urgent[..], &sample].concat();
            let mut groups = self.known.doubtful.clone();
            groups.extend(objects.iter().flat_map(|&object| self.fleet.groups_of(object)));
            let destinations =
                choose::destinations(&fullness, DESTINATIONS + 2 * urgent.len() + offered / 10, &mut random);
            step = self.solve_window(&Task { options, run, objects, destinations }, &groups, survey)?;
            let is_late = run.deadline.is_some_and(|end| Instant::now() + began.elapsed() * 2 > end);
            if step.as_ref().is_none_or(|step| self.is_done(step, options)) || is_late || run.cancel.is_cancelled() {
                break;
            }
            offered = (offered * WIDENING).max(OFFERED.0).max(urgent.len());
        }
        Ok(step)
    }

    /// `None` if the window does not stand for the whole.
    fn lowered(&self, window: &Problem) -> Option<Graph> {
        lower(window).ok().map(|lowered| lowered.graph).filter(choose::fits_windows)
    }

    fn solve_window(
        &mut self,
        task: &Task<'_>,
        groups: &BTreeSet<Group>,
        survey: Survey,
    ) -> Result<Option<Step>, Error> {
        let window = self.fleet.window(&task.objects, groups);
        let Some(graph) = self.lowered(&window.problem) else { return Ok(None) };
        let (price, max_moves) = (survey.price.or(task.options.min_gain), task.options.max_moves);
        let steered = price.charge(&self.without_failed_moves(&window.problem, &graph));
        let steered = max_moves.map_or_else(|| steered.clone(), |most| steered.with_max_moves(most));
        let search = |steered: &Graph| {
            let whole = Whole::for_one_at_a_time(&Values::new(steered, steered.initial()));
            self.search_piece((&window, &graph, &whole), task)
        };
        // An average over what is placed is much cheaper to search under if everything must be.
        let nowhere = graph.nowhere().filter(|_| graph.containers() > 1);
        let all_placed = nowhere.map(|_| search(&steered.with_all_placed())).transpose()?;
        let end =
            all_placed.filter(|end| !end.iter().any(|&at| Some(at) == nowhere)).map_or_else(|| search(&steered), Ok)?;
        let is_within = max_moves.is_none_or(|most| crate::steer::count_moves(&graph, &end) <= most);
        let values = Values::new(&graph, if is_within { &end } else { graph.initial() });
        Ok(Some(Step::to(&window.problem, &values, price.gain)))
    }

    /// The assignment of the window after a search for the task's objects. It is no worse than the start.
    fn search_piece(
        &self,
        (window, graph, whole): (&Window, &Graph, &Whole<'_>),
        task: &Task<'_>,
    ) -> Result<Vec<ContainerId>, Error> {
        let (Task { options, run, objects, destinations }, mut end) = (task, graph.initial().to_vec());
        let movable = Vec::from_iter(BTreeSet::from_iter(objects.iter().map(|&object| window.id(object))));
        if movable.is_empty() {
            return Ok(end);
        }
        // A waiting object may belong beside the others of its group.
        let waiting = objects.iter().filter(|&&object| self.fleet.place(object).is_none());
        let groups = waiting.flat_map(|&object| self.fleet.groups_of(object));
        let mates = groups.flat_map(|group| self.fleet.members(&group).iter().take(MATES));
        let mut containers = BTreeSet::from_iter(mates.filter_map(|&mate| self.fleet.place(mate)));
        containers.extend(movable.iter().map(|object| end[object.index()]).chain(destinations.iter().copied()));

        let piece =
            whole.subproblem(&movable, &Vec::from_iter(containers), Limits::All).map_err(BackendError::Failed)?;
        let effort = (EFFORT.0 * movable.len() as u64 + EFFORT.1).min(run.iterations.unwrap_or(u64::MAX));
        let mut terms = Run::clone(run).with_until_converged(true).with_iterations(effort).with_start(&piece.start[..]);
        (terms.threads, terms.progress) = (if movable.len() < FEWEST_FOR_THREADS { 1 } else { run.threads }, None);
        let name = if options.backend() == "auto" { "local" } else { options.backend() };
        let found = backend::named(name)?.solve(&piece.graph, &terms)?.assignment;
        check_shape(&piece.graph, &found).map_err(BackendError::Failed)?;
        let [before, after] = [&piece.start, &found].map(|it| Values::new(&piece.graph, it));
        let is_no_worse = |must: &Requirement| after.total(must.node) <= before.total(must.node) + TOLERANCE;
        let (old, new) = (before.assess(), after.assess());
        // Where nothing is feasible, a move must still not add to what is broken.
        if new.compare(&old).is_lt() && (new.feasible || piece.graph.requirements().iter().all(is_no_worse)) {
            piece.apply(&found, &mut end);
        }
        Ok(end)
    }

    /// Also gives what the goals gain by the step. With `only`, no other object is placed.
    fn solve_whole(&mut self, options: &Options, run: &Run, only: Option<&Name>) -> Result<(Step, f64), Error> {
        let problem = self.trial(|this| {
            let others = this
                .fleet
                .waiting()
                .iter()
                .map(|&it| this.fleet.name(it))
                .filter(|&it| only.is_some_and(|own| own != it));
            let others: Vec<_> = others.filter(|name| !this.fleet.specs().named.contains(*name)).cloned().collect();
            this.fleet.remove(&others).and_then(|()| this.problem())
        })?;
        let graph = lower(&problem)?.graph;
        let usual = self.surveyed()?.price;
        let price = usual.or(options.min_gain);
        let steering = Steering { previous: None, max_moves: options.max_moves, price: Some(price) };
        let steered = self.without_failed_moves(&problem, &graph);
        let found = run_steered(&*backend::named(options.backend())?, &steered, run, &steering)?;
        let [before, after] = [&graph.initial()[..], &found.assignment[..]].map(|it| Values::new(&graph, it));
        let mut step = Step::to(&problem, &after, price.gain);
        if found.status == Status::Infeasible && self.known.failed.is_empty() {
            step.status = Status::Infeasible;
        }
        Ok((step, usual.goals(&before) - usual.goals(&after)))
    }

    fn without_failed_moves(&self, problem: &Problem, graph: &Graph) -> Graph {
        let find = |(object, to): &(Name, Name)| {
            Some((ObjectId(problem.objects().find(object)?), ContainerId(problem.containers().find(to)?)))
        };
        let bans: Arc<[_]> =
            self.known.failed.iter().filter_map(find).filter(|it| graph.initial()[it.0.index()] != it.1).collect();
        if bans.is_empty() { graph.clone() } else { graph.banning(&bans) }
    }
}
