//! A problem that is edited and solved again and again.
//!
//! ```
//! use trimtab::session::{Object, Session};
//! use trimtab::specs::CapacitySpec;
//! use trimtab::{Options, Problem, Values};
//!
//! let problem = Problem::builder("task", "host")
//!     .assignment([("h0", ["a"]), ("h1", ["b"])])
//!     .object_dimension("cpu", [("a", 6), ("b", 3)])
//!     .container_dimension("cpu", Values::all(10))
//!     .constraint(CapacitySpec::new("host", "cpu"))
//!     .build()?;
//! let mut fleet = Session::new(&problem)?;
//! assert_eq!(fleet.place(Object::new("c").size("cpu", 5))?.as_deref(), Some("h1"));
//! fleet.update([Object::new("c").size("cpu", 8)])?;
//! let step = fleet.solve(&Options::default())?;
//! assert!(step.is_ok());
//! fleet.commit(&step, &[""; 0])?;
//! assert_eq!(fleet.container_of("b")?, Some("h0"));
//! # Ok::<(), trimtab::Error>(())
//! ```

mod choose;
mod search;
mod specs;
mod step;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

pub use step::{Step, StepMove};
use trimtab_ir::{Graph, Values, lower};
pub use trimtab_model::live::{Container, Object};
use trimtab_model::live::{Fleet, Group, Mark};
use trimtab_model::specs::ToFreeSpec;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{Constraint, Goal, Invalid, Name, Policy, Problem, Score, Spec, pointer};

use crate::steer::Price;
use crate::{Checked, check};

/// The name of the constraint that [`Session::drain`] adds to.
const DRAINED: &str = "drained";
/// A fleet of fewer objects is always solved whole.
const FEWEST_FOR_WINDOWS: usize = 2_000;

/// A problem that takes edits, and is solved again where they have changed it.
///
/// An edit that is refused changes nothing. Its error has the name of the object or container as its path.
#[derive(Clone, Debug)]
pub struct Session {
    fleet: Fleet,
    known: Known,
    /// The states to which open trials go back.
    trials: Vec<(Mark, Known)>,
    /// The groups that stay even if they are empty.
    kept_groups: Vec<Name>,
    fewest_for_windows: usize,
    solves: u64,
}

/// What is known of the fleet without looking at all of it.
#[derive(Clone, Debug)]
struct Known {
    /// `None` after a change that calls for another look at the whole.
    survey: Option<Survey>,
    /// Every group that may have a broken row is among these.
    doubtful: BTreeSet<Group>,
    /// How many objects have changed since the last search.
    changes: usize,
    /// What the goals cost after the last search of the whole, if there has been one under these goals.
    settled_at: Option<f64>,
    /// The moves that failed in the last commit.
    failed: Vec<(Name, Name)>,
}

#[derive(Clone, Copy, Debug)]
struct Survey {
    price: Price,
    allows_windows: bool,
    /// Whether some group's rows depend on sizes, and not on counts alone.
    groups_have_sizes: bool,
    /// How long it took to state and score the whole.
    time: Duration,
}

impl Session {
    /// Starts from the problem's own assignment.
    pub fn new(problem: &Problem) -> Result<Self, Invalid> {
        let (began, checked) = (Instant::now(), check(problem)?);
        let known = Known { survey: None, doubtful: BTreeSet::new(), changes: 0, settled_at: None, failed: Vec::new() };
        let (fleet, kept_groups) = (Fleet::new(problem)?, specs::kept_groups(problem));
        let mut session =
            Self { fleet, known, trials: Vec::new(), kept_groups, fewest_for_windows: FEWEST_FOR_WINDOWS, solves: 0 };
        session.set_specs(problem.constraints().to_vec(), problem.goals().to_vec())?;
        session.survey(&checked, began);
        Ok(session)
    }

    /// Searches in windows however small the fleet is.
    #[doc(hidden)]
    #[must_use]
    pub fn always_in_windows(self) -> Self {
        Self { fewest_for_windows: 0, ..self }
    }

    /// The fleet as it is now, as an ordinary problem.
    pub fn problem(&self) -> Result<Problem, Invalid> {
        self.fleet.problem()
    }

    /// Scores the fleet as it is now, from scratch.
    pub fn score(&self) -> Result<Score, Invalid> {
        let checked = check(&self.problem()?)?;
        checked.score(checked.initial())
    }

    /// The number of objects.
    pub fn objects(&self) -> usize {
        self.fleet.count()
    }

    /// The number of objects that have no container.
    pub fn waiting(&self) -> usize {
        self.fleet.waiting().len()
    }

    /// The container that an object is in, if any.
    pub fn container_of(&self, object: &str) -> Result<Option<&str>, Invalid> {
        let missing = || Invalid::new("", unknown(self.fleet.origin().object_name(), object, []));
        let slot = self.fleet.find(object).ok_or_else(missing)?;
        Ok(self.fleet.place(slot).and_then(|at| self.fleet.containers().name_of(at)))
    }

    /// Changes the sizes, groups or containers of objects.
    pub fn update(&mut self, objects: impl IntoIterator<Item = Object>) -> Result<(), Invalid> {
        let rows = Vec::from_iter(objects);
        match self.uses_windows() && rows.iter().all(Object::has_only_ordinary_sizes) {
            true => self.atomically(|this| this.put(&rows, false).map(drop)),
            false => self.edit(|this| this.put(&rows, false)),
        }
    }

    /// Adds objects. Those without a container wait for the next [`Self::solve`].
    pub fn add(&mut self, objects: impl IntoIterator<Item = Object>) -> Result<(), Invalid> {
        let rows = Vec::from_iter(objects);
        self.edit(|this| this.put(&rows, true))
    }

    /// Takes objects away, from the specs that list them too.
    pub fn remove(&mut self, objects: impl IntoIterator<Item = impl Into<Name>>) -> Result<(), Invalid> {
        let names = Vec::from_iter(objects.into_iter().map(Into::into));
        self.edit(|this| {
            this.doubt(&Vec::from_iter(names.iter().filter_map(|name| this.fleet.find(name))));
            this.fleet.remove(&names)?;
            this.known.changes += names.len();
            this.forget(&names).map(|()| Vec::new())
        })
    }

    /// Changes the capacities or the scope items of containers.
    pub fn update_containers(&mut self, containers: impl IntoIterator<Item = Container>) -> Result<(), Invalid> {
        let rows = Vec::from_iter(containers);
        self.edit(|this| {
            // A limit on a group may follow the capacity of a whole rack.
            this.known.survey = this.known.survey.filter(|_| !this.has_group_specs());
            this.fleet.put_containers(&rows, false).map(|()| Vec::new())
        })
    }

    /// Adds empty containers.
    pub fn add_containers(&mut self, containers: impl IntoIterator<Item = Container>) -> Result<(), Invalid> {
        let rows = Vec::from_iter(containers);
        self.edit(|this| {
            this.known.survey.take_if(|survey| survey.groups_have_sizes);
            this.known.settled_at = None;
            this.fleet.put_containers(&rows, true).map(|()| Vec::new())
        })
    }

    /// Asks for containers to be emptied, by the constraint `drained`. They stay in the fleet until they are lost.
    pub fn drain(&mut self, containers: impl IntoIterator<Item = impl Into<Name>>) -> Result<(), Invalid> {
        let (mut constraints, known) = (self.constraints().to_vec(), self.fleet.containers());
        let earlier = constraints.iter().position(|it| it.name == DRAINED && matches!(it.spec, Spec::ToFree(_)));
        let mut names = match earlier.map(|at| constraints.remove(at).spec) {
            Some(Spec::ToFree(spec)) => BTreeSet::from_iter(spec.containers),
            _ => BTreeSet::new(),
        };
        for name in containers.into_iter().map(Into::into) {
            let missing = || unknown(known.container_name(), &name, known.containers().iter());
            known.containers().find(&name).ok_or_else(|| Invalid::new(pointer("", &name), missing()))?;
            names.insert(name);
        }
        constraints
            .push(Constraint::new(ToFreeSpec::default().containers(names).name(DRAINED)).policy(Policy::Default));
        self.edit(|this| this.set_specs(constraints, this.goals().to_vec()).map(|()| Vec::new()))
    }

    /// Takes containers away, from the specs that list them too. Their objects become unassigned, pinned or not.
    pub fn lose(&mut self, containers: impl IntoIterator<Item = impl Into<Name>>) -> Result<(), Invalid> {
        let names = Vec::from_iter(containers.into_iter().map(Into::into));
        self.edit(|this| {
            this.known.survey.take_if(|survey| survey.groups_have_sizes);
            let homeless = this.fleet.lose(&names)?;
            this.doubt(&homeless);
            this.end_moves_in_progress(&homeless)?;
            this.forget(&names).map(|()| Vec::new())
        })
    }

    /// The constraints as they are now.
    pub fn constraints(&self) -> &[Constraint] {
        &self.fleet.specs().constraints
    }

    /// The goals as they are now.
    pub fn goals(&self) -> &[Goal] {
        &self.fleet.specs().goals
    }

    /// Adds constraints and goals.
    pub fn add_specs(&mut self, constraints: &[Constraint], goals: &[Goal]) -> Result<(), Invalid> {
        self.replace_specs([self.constraints(), constraints].concat(), [self.goals(), goals].concat())
    }

    /// Takes away the constraint or goal that has this name.
    pub fn remove_spec(&mut self, name: &str) -> Result<(), Invalid> {
        let names = self.constraints().iter().map(|it| &*it.name).chain(self.goals().iter().map(|it| &*it.name));
        if names.clone().all(|other| other != name) {
            return Err(Invalid::new("", unknown("constraint or goal", name, names)));
        }
        let constraints = self.constraints().iter().filter(|it| it.name != name).cloned().collect();
        self.replace_specs(constraints, self.goals().iter().filter(|it| it.name != name).cloned().collect())
    }

    /// Records that the moves of a step have been made, except those of the objects that have `failed`.
    ///
    /// The next step does not repeat a move that has failed. A move of an object that has gone since is passed over.
    pub fn commit(&mut self, step: &Step, failed: &[impl AsRef<str>]) -> Result<(), Invalid> {
        let mut failed: BTreeSet<&str> = failed.iter().map(AsRef::as_ref).collect();
        let (lost, made): (Vec<_>, Vec<_>) = step.moves.iter().partition(|it| failed.remove(&*it.object));
        if let Some(name) = failed.first() {
            return Err(Invalid::new(pointer("", name), format!("{} has no move in this step", quoted(name))));
        }
        let made = made.iter().filter(|it| self.fleet.find(&it.object).is_some());
        let (rows, changes) = (Vec::from_iter(made.map(|it| Object::new(&it.object).at(&it.to))), self.known.changes);
        self.atomically(|this| this.put(&rows, false))?;
        self.known.failed = lost.iter().map(|it| (it.object.clone(), it.to.clone())).collect();
        (self.known.changes, self.known.settled_at) = (changes + lost.len(), step.settles_at.or(self.known.settled_at));
        Ok(())
    }

    /// Runs `run`, and then takes back all that it has changed. Trials may be nested.
    pub fn trial<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_trial();
        let result = run(self);
        self.end_trial();
        result
    }

    /// The first half of [`Self::trial`].
    pub fn begin_trial(&mut self) {
        self.trials.push((self.fleet.mark(), self.known.clone()));
    }

    /// The second half. Without a trial it does nothing.
    pub fn end_trial(&mut self) {
        if let Some((mark, known)) = self.trials.pop() {
            self.fleet.restore(mark);
            self.known = known;
        }
    }

    /// Makes a change, which gives the objects whose rows are new, and takes it back if the specs refuse the result.
    fn edit(&mut self, change: impl FnOnce(&mut Self) -> Result<Vec<u32>, Invalid>) -> Result<(), Invalid> {
        self.atomically(|this| change(this).and_then(|objects| this.lower_with(&objects)))
    }

    fn atomically<T, E>(&mut self, change: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        self.begin_trial();
        let result = change(self);
        if result.is_ok() {
            drop(self.trials.pop())
        } else {
            self.end_trial()
        }
        if self.trials.is_empty() {
            self.fleet.forget_marks();
        }
        result
    }

    /// Finds the mistakes in the specs, as far as they concern these objects. Only the whole has the last word on one.
    fn lower_with(&mut self, objects: &[u32]) -> Result<(), Invalid> {
        if self.uses_windows() && lower(&self.fleet.window(objects, []).problem).is_ok() {
            return Ok(());
        }
        lower(&self.problem()?).map(drop)
    }

    fn put(&mut self, rows: &[Object], are_new: bool) -> Result<Vec<u32>, Invalid> {
        let sizes_matter = self.known.survey.is_none_or(|survey| survey.groups_have_sizes);
        let regrouped = |this: &Self| {
            let rows = rows.iter().filter(|row| are_new || sizes_matter || !row.has_only_sizes());
            Vec::from_iter(rows.filter_map(|row| this.fleet.find(row.name())))
        };
        self.doubt(&regrouped(self));
        let slots = self.fleet.put(rows, are_new)?;
        self.doubt(&regrouped(self));
        let moved = rows.iter().zip(&slots).filter(|(row, _)| row.has_place()).map(|(_, &slot)| slot);
        self.end_moves_in_progress(&Vec::from_iter(moved))?;
        self.known.changes += rows.len();
        Ok(slots)
    }

    fn doubt(&mut self, objects: &[u32]) {
        self.known.doubtful.extend(objects.iter().flat_map(|&object| self.fleet.groups_of(object)));
    }

    fn uses_windows(&self) -> bool {
        self.fleet.count() >= self.fewest_for_windows && self.known.survey.is_some_and(|survey| survey.allows_windows)
    }

    /// Looks at the whole, whose stating `began` then.
    fn survey(&mut self, whole: &Checked, began: Instant) -> Survey {
        let (graph, values) = (whole.graph(), Values::new(whole.graph(), whole.initial()));
        let allows_windows =
            self.has_additive_specs() && !self.fleet.has_dynamic_sizes() && choose::fits_windows(graph);
        self.known.doubtful =
            if allows_windows { choose::broken_groups(whole.problem(), &values) } else { BTreeSet::new() };
        let (price, groups_have_sizes) = (Price::of(graph, None), groups_have_sizes(graph));
        *self.known.survey.insert(Survey { price, allows_windows, groups_have_sizes, time: began.elapsed() })
    }
}

fn groups_have_sizes(graph: &Graph) -> bool {
    use trimtab_ir::{Node, Sizes};
    let is_sized =
        |node| matches!(graph.node(node), Node::Load(it) if it.groups.is_some() && !matches!(it.sizes, Sizes::Unit));
    graph.nodes().any(is_sized)
}
