//! From a solution to the reassignments that reach it.

mod back;
mod files;
mod folder;
mod layout;
mod leaders;
mod limits;
mod lists;
mod order;
mod rules;
mod text;

use layout::{Layout, Replica};
use limits::Limits;
use lists::{Change, Lists};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, Invalid, Plan, Problem};
use trimtab_plan::{PlanOptions, Planner};

use crate::kafka::names::{BrokerId, DISK, GB, PARTITION, PartitionId};

/// How to carry out a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ExportOptions {
    limits: PlanOptions,
    keeps_leaders: bool,
}

impl ExportOptions {
    /// Limits what moves at once, in every file. Where nothing is copied, a change of leader counts as a move.
    pub fn with_limits(self, limits: PlanOptions) -> Self {
        Self { limits, ..self }
    }

    /// Leaves the preferred leaders uneven: one changes only where its replica moves.
    pub fn with_leaders_kept(self) -> Self {
        Self { keeps_leaders: true, ..self }
    }

    fn planner<'a>(&self, problem: &Problem, graph: &'a Graph) -> Result<Planner<'a>, Invalid> {
        Planner::new(problem, graph, &self.limits.clone().ignoring_rates().with_max_per_group(PARTITION, 1))
    }
}

/// The waves that take a cluster to a solution, and its preferred leaders to an even spread.
#[derive(Clone, Debug, PartialEq)]
pub struct Reassignment {
    waves: Vec<Wave>,
    /// How many of the first waves it takes to replace the lost replicas. They are not undone.
    repairs: usize,
    elections: Vec<File>,
    rollback: Vec<File>,
    /// The fewest and the most partitions that a broker with replicas is the preferred leader of, before and after.
    leaders: [(usize, usize); 2],
    /// The `SOFT` constraints that are broken at the end.
    broken: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
struct Wave {
    file: File,
    undo: Vec<File>,
    copies: usize,
    /// `None` if the problem has no sizes.
    bytes: Option<f64>,
}

/// Partitions in order of topic and number, each with the list that it gets.
type File = Vec<(PartitionId, Vec<BrokerId>)>;

impl Reassignment {
    /// `graph` is what `problem` lowers to, and `target` holds the container of each object.
    #[doc(hidden)]
    pub fn of_target(
        problem: &Problem,
        graph: &Graph,
        target: &[ContainerId],
        options: &ExportOptions,
    ) -> Result<Self, Invalid> {
        let (layout, planner) = (Layout::of(problem, graph.initial())?, options.planner(problem, graph)?);
        planner.check_target(target)?;
        // A rule of the user's about one replica may hold only under the names that the solution gave.
        let renamed = layout.without_exchanges(target);
        let target = match rules::check_end(problem, graph, &renamed) {
            Ok(_) => &renamed,
            Err(_) => rules::check_end(problem, graph, target).map(|_| target)?,
        };
        let plan = order::plan(&layout, &planner, target)?;
        rules::check_complete(&plan, "make a plan with `solve --plan PLAN`, and export with `--plan PLAN`")?;
        Self::along(&layout, graph, &plan, target, options)
    }

    /// The same, along a plan that is replayed first.
    #[doc(hidden)]
    pub fn of_plan(problem: &Problem, graph: &Graph, plan: &Plan, options: &ExportOptions) -> Result<Self, Invalid> {
        let layout = Layout::of(problem, graph.initial())?;
        let end = options.planner(problem, graph)?.replay(plan)?;
        rules::check_complete(plan, "the plan is partial, and only a complete one is exported")?;
        rules::check_end(problem, graph, &end)?;
        // A plan does not know which replicas are lost, so another order that puts those first is better.
        let reordered = layout.has_losses().then(|| Self::of_target(problem, graph, &end, options).ok());
        reordered.flatten().map_or_else(|| Self::along(&layout, graph, plan, &end, options), Ok)
    }

    /// `plan` has been replayed, and leads to `end`.
    fn along(
        layout: &Layout<'_>,
        graph: &Graph,
        plan: &Plan,
        end: &[ContainerId],
        options: &ExportOptions,
    ) -> Result<Self, Invalid> {
        let (limits, mut lists) =
            (Limits::new(layout, &options.limits)?, Lists::new(layout, end, options.keeps_leaders));
        let first = lists.lists.clone();
        let changes = lists.waves(&order::rounds(layout, plan)?, &limits)?;
        rules::check_waves(layout, graph, &changes)?;
        let is_repair = |wave: &Vec<Change>| wave.iter().any(|change| change.is_repair(layout));
        let repairs = changes.iter().rposition(is_repair).map_or(0, |last| last + 1);

        let file = |changes: &Vec<Change>| {
            let entry = |one: &Change| (layout.partitions[one.partition].0.clone(), layout.ids(&one.to));
            let mut file: File = changes.iter().map(entry).collect();
            file.sort_unstable();
            file
        };
        let (mut waves, sizes) = (Vec::new(), layout.problem.dimension(DISK));
        for (at, wave) in changes.iter().enumerate() {
            let undo = if at < repairs { Vec::new() } else { back::undo(wave, &limits)?.iter().map(file).collect() };
            let copies: Vec<_> = wave.iter().flat_map(Change::copies).collect();
            let bytes = sizes.map(|sizes| copies.iter().map(|&(object, to)| sizes.size(0, object, to) * GB).sum());
            waves.push(Wave {
                file: file(wave),
                undo,
                copies: copies.len(),
                bytes: bytes.filter(|_| !copies.is_empty()),
            });
        }
        let rollback = back::rollback(layout, &changes[..repairs], &changes[repairs..], &limits)?;

        let whole = first.iter().zip(&lists.lists).enumerate().filter(|(_, (from, to))| from[0].1 != to[0].1);
        let whole = whole.map(|(partition, (from, to))| Change { partition, from: from.clone(), to: to.clone() });
        let elections =
            limits.split(whole.collect(), |one| limits.of_election(one.partition, one.from[0].1, one.to[0]))?;
        Ok(Self {
            waves,
            repairs,
            elections: elections.iter().map(file).collect(),
            rollback: rollback.iter().map(file).collect(),
            leaders: [leader_range(&first), leader_range(&lists.lists)],
            broken: rules::check_end(layout.problem, graph, end)?,
        })
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.waves.is_empty()
    }
}

fn leader_range(lists: &[Vec<Replica>]) -> (usize, usize) {
    let mut counts = rustc_hash::FxHashMap::<_, usize>::default();
    for (at, (_, broker)) in lists.iter().flat_map(|list| list.iter().enumerate()) {
        *counts.entry(broker).or_default() += usize::from(at == 0);
    }
    (counts.values().copied().min().unwrap_or(0), counts.values().copied().max().unwrap_or(0))
}
