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
mod weighted;

use layout::{Layout, Replica};
use limits::Limits;
use lists::{Change, Lists};
use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, Invalid, Plan, Problem};
use trimtab_plan::{PlanOptions, Planner};

use crate::kafka::names::{BROKER, BrokerId, DIRECTORY, DISK, DROPPED, GB, PARTITION, PartitionId};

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

    /// A limit for a container is one for its broker too. What is dropped arrives nowhere.
    fn limits(&self, problem: &Problem) -> PlanOptions {
        let has_directories = problem.container_name() == DIRECTORY && problem.scope(DROPPED).is_none();
        self.limits.clone().for_each_item_of([BROKER].into_iter().chain(has_directories.then_some(DIRECTORY)))
    }
}

fn planner<'a>(problem: &Problem, graph: &'a Graph, limits: PlanOptions) -> Result<Planner<'a>, Invalid> {
    Planner::new(problem, graph, &limits.ignoring_rates().with_max_per_group(PARTITION, 1))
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
    drops: usize,
    /// `None` if the problem has no sizes.
    bytes: Option<f64>,
}

/// Partitions in order of topic and number, each with the list that it gets, and for each of those any directory.
type File = Vec<(PartitionId, Vec<BrokerId>, Vec<Option<String>>)>;

impl Reassignment {
    /// `graph` is what `problem` lowers to, and `target` holds the container of each object.
    #[doc(hidden)]
    pub fn of_target(
        problem: &Problem,
        graph: &Graph,
        target: &[ContainerId],
        options: &ExportOptions,
    ) -> Result<Self, Invalid> {
        let (layout, planner) =
            (Layout::of(problem, graph.initial())?, planner(problem, graph, options.limits(problem))?);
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
        // A plan keeps to its limits for each container. Its waves are split where a broker's would be passed.
        let end = planner(problem, graph, options.limits.clone())?.replay(plan)?;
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
            (Limits::new(layout, &options.limits(layout.problem))?, Lists::new(layout, end, options.keeps_leaders));
        let first = lists.lists.clone();
        let changes = lists.waves(&order::rounds(layout, plan)?, &limits)?;
        rules::check_waves(layout, graph, &changes)?;
        let is_repair = |wave: &Vec<Change>| wave.iter().any(|change| change.is_repair(layout));
        let repairs = changes.iter().rposition(is_repair).map_or(0, |last| last + 1);

        // A way back may find a replica anywhere on its way, so one that ever moves always has its directory.
        let moving: FxHashSet<_> =
            changes.iter().flatten().flat_map(|one| one.moves(layout)).map(|one| one.0).collect();
        let directory = |&replica: &Replica| {
            let path = layout.places[replica.1.index()].1;
            path.filter(|_| moving.contains(&replica.0) && !layout.is_lost(replica)).map(String::from)
        };
        let file = |changes: &Vec<Change>| {
            let entry = |one: &Change| {
                (
                    layout.partitions[one.partition].0.clone(),
                    layout.ids(&one.to),
                    one.to.iter().map(directory).collect(),
                )
            };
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
                drops: wave.iter().map(|one| one.from.len().saturating_sub(one.to.len())).sum(),
                bytes: bytes.filter(|_| !copies.is_empty()),
            });
        }
        let rollback = back::rollback(layout, &changes[..repairs], &changes[repairs..], &limits)?;

        let whole = first
            .iter()
            .zip(&lists.lists)
            .enumerate()
            .filter(|(_, (from, to))| layout.host(from[0].1) != layout.host(to[0].1));
        let whole = whole.map(|(partition, (from, to))| Change { partition, from: from.clone(), to: to.clone() });
        let elections =
            limits.split(whole.collect(), |one| limits.of_election(one.partition, one.from[0].1, one.to[0]))?;
        Ok(Self {
            waves,
            repairs,
            elections: elections.iter().map(file).collect(),
            rollback: rollback.iter().map(file).collect(),
            leaders: [&first, &lists.lists].map(|lists| leader_range(layout, lists)),
            broken: rules::check_end(layout.problem, graph, end)?,
        })
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.waves.is_empty()
    }
}

fn leader_range(layout: &Layout<'_>, lists: &[Vec<Replica>]) -> (usize, usize) {
    let mut counts = FxHashMap::<_, usize>::default();
    for (at, (_, broker)) in lists.iter().flat_map(|list| list.iter().enumerate()) {
        *counts.entry(layout.broker(*broker)).or_default() += usize::from(at == 0);
    }
    (counts.values().copied().min().unwrap_or(0), counts.values().copied().max().unwrap_or(0))
}
