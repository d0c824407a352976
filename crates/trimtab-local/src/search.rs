//! The search of one graph: rounds that grow, each on the focus whose turn it is.

use std::cell::Cell;
use std::time::Instant;

use trimtab_backend::{BackendError, Outcome, Proof, Run};
use trimtab_bound::Effort;
use trimtab_eval::BATCH;
use trimtab_ir::{Assessment, Values};
use trimtab_model::{ContainerId, StopReason};

use crate::bounds::Bounds;
use crate::parallel::{Blocks, Reporter, Round, Workers};
use crate::params::search::{CLOSE_ENOUGH, FEW_MOVES, LEAST_GAIN, ONLY_DRIFT};
use crate::pricing::{Graphs, pricing_work};
use crate::random::Random;
use crate::schedule::{Limits, Plan, Scheduler};
use crate::state::{Focus, SearchState};
use crate::strategies::Openings;
use crate::tidy::tidy;

/// Says whether the run has been cancelled, or `end` has come.
fn over_at(run: &Run, end: Option<Instant>) -> impl Fn() -> bool + '_ {
    move || run.cancel.is_cancelled() || end.is_some_and(|end| Instant::now() >= end)
}

pub(crate) struct Search<'a> {
    graphs: Graphs<'a>,
    run: &'a Run,
    limits: Limits<'a>,
    reporter: Reporter<'a>,
    /// Whether the caller hears of its progress.
    pub is_reported: bool,
    /// After this many evaluations without a feasible assignment, it counts as converged.
    pub repair_evaluations: Option<u64>,
    /// Whether it ends by sending objects home.
    pub tidies: bool,
    bounds: Bounds,
    /// The level of the constraints that come first, if anything is charged there, and nothing above it.
    pub mending: Option<Focus>,
    /// How the containers can be shared out, for as long as the threads' moves add up.
    blocks: Option<Blocks>,
    pub workers: Workers,
    /// One for each focus, in their order.
    schedulers: Vec<Scheduler>,
    random: Random,
}

impl<'a> Search<'a> {
    /// `evaluations` counts those of all the searches of the run.
    pub fn new(
        graphs: Graphs<'a>,
        run: &'a Run,
        state: SearchState,
        started: Instant,
        evaluations: &'a Cell<u64>,
    ) -> Result<Self, BackendError> {
        let graph = graphs.searched;
        let focuses = [Focus::Repair].into_iter().chain(state.scales.levels.iter().map(|&level| Focus::Level(level)));
        let scheduler = |(focus, stream): (Focus, u64)| {
            Scheduler::new(focus, state.structure.movable.len(), Random::new(run.seed, !stream))
        };
        let schedulers = focuses.zip(1..).map(scheduler).collect();
        let mending = graph.level_of_first_charges().filter(|level| state.scales.levels.first() == Some(level));
        let workers = Workers::new(state, run)?;
        let threads = workers.states.len();
        Ok(Self {
            graphs,
            run,
            limits: Limits::new(run, started, evaluations),
            is_reported: true,
            repair_evaluations: None,
            tidies: true,
            reporter: Reporter::new(run),
            bounds: Bounds::of(graphs.original),
            mending: mending.map(Focus::Level),
            blocks: (threads > 1).then(|| Blocks::of(graph, workers.leader().engine.program(), threads)).flatten(),
            workers,
            schedulers,
            random: Random::new(run.seed, u64::MAX),
        })
    }

    /// Plays the round whose turn it is and gives its scheduler, or says why there is none. `has_rival` says that
    /// another search wants some of the time that is left.
    pub fn step(&mut self, has_rival: bool) -> Result<&Scheduler, StopReason> {
        if !self.schedulers.iter().any(|it| self.is_open(it.focus)) {
            // The totals have drifted, and a proof must not rest on that.
            self.workers.leader_mut().refresh();
            if !self.schedulers.iter().any(|it| self.is_open(it.focus)) {
                return Err(StopReason::Proved);
            }
        }
        self.limits.must_stop(&self.workers).map_or(Ok(()), Err)?;
        let is_live = |(_, it): &(usize, &Scheduler)| self.is_open(it.focus) && !self.has_converged(it);
        let mut live: Vec<_> = self.schedulers.iter().enumerate().filter(is_live).collect();
        let others_wait = has_rival || live.len() > 1;
        // The goals would use up what mending needs, such as a budget of moves, so they wait while it gains.
        if let Some(at) = live.iter().position(|(_, it)| Some(it.focus) == self.mending && it.is_gaining()) {
            live.truncate(at + 1);
        }
        let (at, _) = live.into_iter().min_by_key(|(_, it)| it.turn()).ok_or(StopReason::Converged)?;
        let mut schedulers = std::mem::take(&mut self.schedulers);
        if self.play(&mut schedulers[at], others_wait) {
            schedulers[at + 1..].iter_mut().for_each(Scheduler::unsettle);
        }
        self.schedulers = schedulers;
        Ok(&self.schedulers[at])
    }

    pub fn left_to_mend(&self) -> f64 {
        self.mending.map_or(0.0, |focus| self.value(focus))
    }

    /// The best assignment so far.
    pub fn assignment(&self) -> &[ContainerId] {
        self.workers.leader().engine.placement().assignment()
    }

    /// About how much more work each movable object can get.
    pub fn work_left_for_each_object(&self) -> f64 {
        self.limits.work_left(&self.workers) / self.workers.leader().structure.movable.len() as f64
    }

    fn assess(&self, assignment: &[ContainerId]) -> Assessment {
        Values::new(self.graphs.searched, assignment).assess()
    }

    /// The best assignment, if rounding could make a worse one pass for better.
    fn checkpoint(&self) -> Option<Vec<ContainerId>> {
        let leader = self.workers.leader();
        leader.may_be_misled().then(|| leader.engine.placement().assignment().to_vec())
    }

    /// Goes back to a checkpoint that is in truth better than the present assignment.
    fn confirm(&mut self, checkpoint: Option<Vec<ContainerId>>) {
        let is_better = |earlier: &Vec<ContainerId>| {
            let then = self.assess(earlier);
            then.feasible && then.compare(&self.assess(self.assignment())).is_lt()
        };
        let Some(earlier) = checkpoint.filter(is_better) else { return };
        self.workers.each(|_, state| {
            state.adopt(&earlier);
            state.refresh();
        });
    }

    /// Whether a focus may still be improved. No level counts until the assignment is feasible.
    fn is_open(&self, focus: Focus) -> bool {
        let leader = self.workers.leader();
        (focus == Focus::Repair || leader.engine.is_feasible()) && !self.bounds.is_met_by(leader, focus)
    }

    pub fn is_mended(&self) -> bool {
        let leader = self.workers.leader();
        self.mending
            .is_some_and(|focus| leader.engine.is_feasible() && self.value(focus) <= leader.noise(focus.channel()))
    }

    fn value(&self, focus: Focus) -> f64 {
        self.workers.leader().engine.total(focus.channel())
    }

    /// How much a focus could at most still gain.
    fn gap(&self, focus: Focus) -> f64 {
        self.value(focus) - self.bounds.low(self.workers.leader(), focus)
    }

    fn has_converged(&self, scheduler: &Scheduler) -> bool {
        let is_close =
            self.gap(scheduler.focus) <= CLOSE_ENOUGH * scheduler.costliness() * self.value(scheduler.focus).abs();
        let has_given_up = scheduler.focus == Focus::Repair
            && self.repair_evaluations.is_some_and(|most| self.limits.evaluations() > most);
        has_given_up || scheduler.has_converged(self.run.until_converged, is_close)
    }

    /// Plays one round. True if it gained.
    fn play(&mut self, scheduler: &mut Scheduler, others_wait: bool) -> bool {
        let (focus, checkpoint) = (scheduler.focus, self.checkpoint());
        if scheduler.has_had_last_round() && self.workers.leader().engine.placement().away().len() <= FEW_MOVES {
            // What tidying frees, such as part of a cap on movement, the last descent can still use.
            let deadline = self.limits.deadline(&self.workers);
            tidy(self.workers.leader_mut(), BATCH, over_at(self.run, deadline));
            self.workers.regroup(false);
        }
        // What a large start has left in the totals must not keep a focus open.
        if focus != Focus::Repair
            && self.gap(focus) < ONLY_DRIFT * self.workers.leader().scales.of(focus.channel()).small
        {
            self.workers.each(|_, state| state.refresh());
        }
        if self.is_open(focus) {
            self.prepare(scheduler, others_wait);
        }
        if !self.is_open(focus) {
            return false;
        }
        let plan = self.plan(scheduler, others_wait);
        let (started, spent, before) = (Instant::now(), self.workers.leader().spent, self.value(focus));
        let shares = plan.sharers > 1;
        let count = if shares { 1 } else { self.workers.states.len() };
        let styles = scheduler.choose(count, plan.budget.is_last, plan.is_hasty);

        let work = self.workers.leader().work;
        // Moves that may clash may have to be taken back too.
        let of_move =
            if self.blocks.as_ref().is_some_and(|blocks| blocks.add_up) { work.carry_over } else { 2 * work.apply };
        let pooling = of_move * (plan.sharers - 1);
        let (budget, expected) = (plan.budget.clone(), plan.budget.expected_work);
        let evaluations = self.workers.evaluations();
        let zeros = if let Focus::Level(level) = focus { self.workers.leader().zeros_above(level) } else { Vec::new() };
        self.reporter.begin_round(self.is_reported.then(|| self.limits.evaluations()), self.workers.states.len());
        let round = Round {
            focus,
            budget,
            pooling,
            writing: self.run.time_per_move * plan.sharers as u32,
            reporter: &self.reporter,
            is_done: &|state| self.bounds.is_met_by(state, focus),
        };
        match self.blocks.as_ref().filter(|_| shares) {
            Some(blocks) if round.together(&mut self.workers, styles[0], blocks, &mut self.random) => {}
            Some(_) => self.blocks = None,
            None => round.apart(&mut self.workers, &styles),
        }
        for proved in self.workers.each(|_, state| state.proved.take()).into_iter().flatten() {
            if let (Focus::Level(level), false) = (focus, self.graphs.is_merged()) {
                self.bounds.raise(self.workers.leader(), level, proved, &zeros);
            }
        }
        self.limits.count(self.workers.evaluations() - evaluations);
        self.limits.learn(started.elapsed(), self.workers.leader().spent.since(spent).work, expected);
        let winner = self.workers.regroup(self.limits.must_stop(&self.workers).is_some()) % styles.len();
        // Before the gain is measured, or a false one would keep the search from converging.
        self.confirm(checkpoint);

        let gain = before - self.value(focus) - self.workers.leader().noise(focus.channel());
        let winner = (gain > self.worthwhile_gain(scheduler, before)).then_some(winner);
        scheduler.learn(&styles, plan.work(), winner, gain / before.abs());
        gain > 0.0
    }

    fn plan(&self, scheduler: &Scheduler, others_wait: bool) -> Plan {
        let mut plan = Plan::new(scheduler, &self.limits, &self.workers, self.blocks.is_some(), others_wait);
        if let Some(most) = self.repair_evaluations.filter(|_| scheduler.focus == Focus::Repair) {
            plan.budget.work = plan.budget.work.min((most as f64 * self.workers.work_per_evaluation()) as u64);
        }
        plan
    }

    fn worthwhile_gain(&self, scheduler: &Scheduler, value: f64) -> f64 {
        if !self.run.until_converged {
            return 0.0;
        }
        // A value that nears 0, as an imbalance does, can be halved for ever to no purpose. Any excess matters, though.
        let negligible = self.workers.leader().scales.of(scheduler.focus.channel()).negligible();
        let is_dust = scheduler.focus != Focus::Repair && self.gap(scheduler.focus) < negligible;
        if is_dust { f64::INFINITY } else { LEAST_GAIN * scheduler.costliness() * value.abs() }
    }

    /// Finds what is worth knowing before a scheduler's next round: the scales of moves, bounds, and prices.
    fn prepare(&mut self, scheduler: &mut Scheduler, others_wait: bool) {
        if scheduler.is_new() {
            self.workers.each(|_, state| state.measure());
        } else {
            self.workers.leader_mut().turn_to(scheduler.focus, 0.0);
        }
        if let Focus::Level(level) = scheduler.focus
            && !scheduler.is_new()
        {
            // A count of the containers in use can be met long before prices are worth their time.
            if Openings::of(self.workers.leader()).is_some() && !std::mem::replace(&mut scheduler.is_counted, true) {
                self.graphs.count(self.workers.leader(), level, &mut self.bounds);
            }
            let plan = self.plan(scheduler, others_wait);
            let work = plan.work();
            let allowed = pricing_work(&self.workers.leader().structure, work, self.limits.work_left(&self.workers));
            let is_wanted = self.is_open(scheduler.focus) && scheduler.wants_prices(work, plan.budget.is_last);
            if let Some(allowed) = allowed.filter(|_| is_wanted) {
                let quarter_way = |end: Instant| end - end.saturating_duration_since(Instant::now()) * 3 / 4;
                let is_over = over_at(self.run, self.limits.deadline(&self.workers).map(quarter_way));
                let earlier = scheduler.prices.as_ref().map_or(&[][..], |prices| &prices.by_row);
                let effort = Effort { work: allowed, reached: self.value(scheduler.focus), earlier, is_over: &is_over };
                let prices = self.graphs.price(self.workers.leader_mut(), level, &effort, &mut self.bounds);
                scheduler.inform(prices, work);
            }
        }
        self.workers.states.iter_mut().for_each(|state| state.prices.clone_from(&scheduler.prices));
        if !scheduler.is_new() {
            let work = self.plan(scheduler, others_wait).work();
            scheduler.survey(self.workers.leader(), work);
        }
    }

    pub fn run_out(mut self) -> Outcome {
        self.is_reported = true;
        loop {
            if let Err(stop) = self.step(false) {
                return self.finish(stop);
            }
        }
    }

    fn finish(mut self, stop: StopReason) -> Outcome {
        let (evaluations, end) = (self.limits.evaluations(), self.limits.end(&self.workers));
        let checkpoint = self.checkpoint();
        let is_over = over_at(self.run, end);
        tidy(self.workers.leader_mut(), BATCH, || !self.tidies || is_over());
        self.confirm(checkpoint);
        let leader = self.workers.leader();
        let mut outcome = Outcome::new(leader.engine.placement().assignment().to_vec(), stop);
        outcome.evaluations = evaluations;
        if leader.engine.is_feasible() {
            outcome.bound = self.bounds.proved(leader);
        }
        if stop == StopReason::Proved {
            match self.bounds.prove_best(&self.assess(&outcome.assignment)) {
                true => outcome.proof = Proof::Optimal,
                false => outcome.stop = StopReason::Converged,
            }
        }
        outcome
    }
}
