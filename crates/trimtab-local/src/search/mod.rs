//! The whole search: rounds that grow, each on the focus whose turn it is.

mod coach;
mod merge;
mod play;
mod team;
mod territory;

use std::sync::Arc;
use std::time::{Duration, Instant};

use coach::Coach;
use play::Play;
use team::{Reporter, Team};
use territory::Blocks;
use trimtab_backend::{BackendError, Outcome, Proof, Run};
use trimtab_eval::{Channel, Engine};
use trimtab_ir::Graph;
use trimtab_model::StopReason;

use crate::bound::{Bounds, covering_bound};
use crate::budget::Budget;
use crate::dice::Dice;
use crate::enumerate;
use crate::market::find_prices;
use crate::rounds::{Recipe, Style, knob};
use crate::terrain::{Terrain, compile};
use crate::walker::{Focus, Walker};

/// The work of the first round, and of that round for each movable object.
const LEAST_WORK: u64 = 40_000;
const WORK_PER_OBJECT: u64 = 150;
/// A round is the last if less than this many times its work is left.
const LAST_ROUND: f64 = 5.0;
/// How many rounds in a row must gain nothing for the search to have converged: with no limit set, and with one.
const STALE_ROUNDS: [u32; 2] = [4, 12];
/// With no limit set, a round that closes less of the gap than this has gained nothing,
const LEAST_GAIN: f64 = 2e-3;
/// and the search ends when this little of the value is left to gain.
const CLOSE_ENOUGH: f64 = 1e-3;
/// Walkers share one assignment if it has this many objects, until a round has this much work for each.
const SHARED_OBJECTS: u64 = 2000;
const SHARED_WORK: u64 = 300_000;

pub(crate) fn solve(graph: &Graph, run: &Run, may_enumerate: bool) -> Result<Outcome, BackendError> {
    let (start, started) = (run.start(graph), Instant::now());
    if let Some(stop) = run.must_stop(0) {
        return Ok(Outcome::new(start.to_vec(), stop));
    }
    let program = compile(graph);
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("compiled {:?}", started.elapsed());
    }
    let engine = Engine::new(program, start);
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("engine {:?}", started.elapsed());
    }
    let terrain = Arc::new(Terrain::new(&engine));
    let walker = Walker::new(engine, terrain, Dice::new(run.seed, 0));
    if may_enumerate && enumerate::is_within_reach(&walker, run) {
        return Ok(enumerate::solve(walker, graph, run));
    }
    let mut search = Search {
        run,
        reporter: Reporter::new(run),
        bounds: Bounds::of(graph),
        blocks: (run.threads > 1).then(|| Blocks::of(graph, run.threads)).flatten(),
        team: Team::new(walker, run)?,
        dice: Dice::new(run.seed, u64::MAX),
        started,
        pace: 4.0,
    };
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("team {:?}", started.elapsed());
    }
    let stop = search.run();
    let outcome = search.finish(stop);
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("finished {:?}", started.elapsed());
    }
    Ok(outcome)
}

struct Search<'a> {
    run: &'a Run,
    reporter: Reporter<'a>,
    bounds: Bounds,
    /// How the containers can be shared out, for as long as the walkers' moves add up.
    blocks: Option<Blocks>,
    team: Team,
    dice: Dice,
    started: Instant,
    /// Nanoseconds for each unit of work, as last measured. It is used only where there is a deadline.
    pace: f64,
}

impl Search<'_> {
    fn objects(&self) -> usize {
        self.team.leader().terrain.movable.len()
    }

    fn run(&mut self) -> StopReason {
        let levels = self.team.leader().scales.levels.iter().map(|&level| Focus::Level(level));
        let (objects, seed) = (self.objects(), self.run.seed);
        let coach = |(focus, stream): (Focus, u64)| {
            Coach::new(focus, objects, LEAST_WORK + WORK_PER_OBJECT * objects as u64, Dice::new(seed, !stream))
        };
        let mut coaches: Vec<_> = [Focus::Repair].into_iter().chain(levels).zip(1..).map(coach).collect();
        loop {
            if self.open_focuses().is_empty() {
                // The totals have drifted, and a proof must not rest on that.
                self.team.leader_mut().refresh();
            }
            let open = self.open_focuses();
            if open.is_empty() {
                return StopReason::Proved;
            }
            if let Some(stop) = self.must_stop() {
                return stop;
            }
            let live: Vec<_> =
                coaches.iter_mut().filter(|coach| open.contains(&coach.focus) && !self.has_converged(coach)).collect();
            let others = live.len().saturating_sub(1);
            // Each focus has its turn, the higher first, so that a short run leaves none untouched.
            let next = live.into_iter().min_by_key(|coach| (coach.work, !coach.is_new(), coach.focus));
            let Some(coach) = next else { return StopReason::Converged };
            let focus = coach.focus;
            if self.play(coach, others) {
                coaches.iter_mut().filter(|lower| lower.focus > focus).for_each(Coach::unsettle);
            }
        }
    }

    /// What may still be improved, highest first.
    fn open_focuses(&self) -> Vec<Focus> {
        let leader = self.team.leader();
        if !leader.engine.is_feasible() {
            return vec![Focus::Repair];
        }
        let levels = leader.scales.levels.iter().map(|&level| Focus::Level(level));
        levels.filter(|&focus| !self.bounds.is_met_by(leader, focus)).collect()
    }

    fn has_converged(&self, coach: &Coach) -> bool {
        let value = self.team.leader().engine.total(coach.focus.channel());
        let is_close =
            self.run.until_converged && coach.stale > 0 && self.gap(coach.focus) <= CLOSE_ENOUGH * value.abs();
        // Giving up on feasibility is the worst end, so it waits as long as a limit would.
        let is_patient = !self.run.until_converged || (coach.focus == Focus::Repair && self.objects() > 64);
        is_close || (coach.stale >= STALE_ROUNDS[usize::from(is_patient)] && coach.work > 200 * LEAST_WORK)
    }

    /// How much a focus could at most still gain.
    fn gap(&self, focus: Focus) -> f64 {
        let low = if let Focus::Level(level) = focus { self.bounds.low(level) } else { 0.0 };
        self.team.leader().engine.total(focus.channel()) - low
    }

    /// Plays one round, with `others` more focuses waiting for theirs. True if it gained.
    fn play(&mut self, coach: &mut Coach, others: usize) -> bool {
        let focus = coach.focus;
        if coach.is_new() {
            self.team.each(|_, walker| walker.measure());
        }
        if !coach.is_new() {
            self.team.leader_mut().turn_to(focus, 0.0);
            if let Focus::Level(level) = focus {
                self.bounds.raise(level, covering_bound(self.team.leader(), level));
            }
        }
        self.price(coach, self.budget(coach, others).expected_work);
        if self.bounds.is_met_by(self.team.leader(), focus) {
            return false;
        }
        let (started, work_before) = (Instant::now(), self.team.leader().spent.work);
        let (before, gap) = (self.team.leader().engine.total(focus.channel()), self.gap(focus));
        let budget = self.budget(coach, others);
        let (work, is_last) = (budget.expected_work, budget.work > budget.expected_work && !coach.is_new());
        let objects = self.objects() as u64;
        let shares = self.blocks.is_some()
            && objects >= SHARED_OBJECTS
            && work < knob("SHARE", SHARED_WORK as f64) as u64 * objects
            && !(coach.is_new() && self.team.leader().is_mostly_in_one_container());
        let walkers = self.team.walkers.len();
        let recipes = coach.recipes(self.team.leader(), if shares { 1 } else { walkers }, is_last);
        self.take_turn(&recipes, shares, budget);
        let (time, done) = (started.elapsed().as_nanos() as f64, (self.team.leader().spent.work - work_before) as f64);
        // A round that had little to do says little.
        self.pace = (time + self.pace * work as f64 / 4.0) / (done + work as f64 / 4.0).max(1.0);
        let winner = self.team.regroup(self.must_stop().is_some()) % recipes.len();
        self.reporter.report(self.team.leader(), self.team.evaluations());
        let leader = self.team.leader();
        let gain = before - leader.engine.total(focus.channel());
        if knob("LOG", 0.0) > 0.0 {
            eprintln!(
                "{:7.3} +{:.3}s w/o {:.0} pace {:.1} {:?} => {:.7e} away {} ev {:.2e} shared {shares} {}",
                self.started.elapsed().as_secs_f64(),
                started.elapsed().as_secs_f64(),
                work as f64 / objects as f64,
                self.pace,
                focus,
                leader.engine.total(focus.channel()),
                leader.engine.placement().away().len(),
                self.team.evaluations() as f64,
                recipes
                    .iter()
                    .enumerate()
                    .map(|(i, r)| format!(
                        "{}{}",
                        if i == winner { "*" } else { "" },
                        match r.style {
                            Style::Anneal(h) => format!("A({:.3},{:.2},{})", h.rate, h.firmness, h.is_relaxed),
                            s => format!("{s:?}"),
                        }
                    ))
                    .collect::<Vec<_>>()
                    .join(" ")
            );
        }
        let least = leader.noise(focus.channel())
            + if self.run.until_converged { LEAST_GAIN * gap.min(before.abs()) } else { 0.0 };
        coach.learn(&recipes, work, (gain > least).then_some(winner));
        gain > leader.noise(focus.channel())
    }

    fn take_turn(&mut self, recipes: &[Recipe], shares: bool, budget: Budget) {
        let (bounds, focus) = (&self.bounds, recipes[0].focus);
        let play = Play { budget, reporter: &self.reporter, is_done: &|walker| bounds.is_met_by(walker, focus) };
        match self.blocks.as_ref().filter(|_| shares) {
            Some(blocks) if play.together(&mut self.team, recipes[0], blocks, &mut self.dice) => {}
            Some(_) => self.blocks = None,
            None => play.apart(&mut self.team, recipes),
        }
    }

    /// Finds the prices of a level once a round of `work` is worth it, and gives the walkers those of the focus.
    fn price(&mut self, coach: &mut Coach, work: u64) {
        if let Focus::Level(level) = coach.focus
            && coach.prices.is_none()
            && coach.is_ripe(work)
        {
            let all = self.work_left().min(100.0 * work as f64);
            let (run, ends) =
                (self.run, self.deadline().map(|end| end - end.saturating_duration_since(Instant::now()) * 3 / 4));
            let is_over = || run.cancel.is_cancelled() || ends.is_some_and(|ends| Instant::now() >= ends);
            let leader = self.team.leader_mut();
            let prices = find_prices(leader, level, (knob("PW", 0.1) * all) as u64, is_over);
            self.bounds.raise(level, prices.bound);
            coach.inform(prices);
        }
        self.team.walkers.iter_mut().for_each(|walker| walker.prices.clone_from(&coach.prices));
    }

    /// The end of the search, which leaves time for tidying.
    fn deadline(&self) -> Option<Instant> {
        let leader = self.team.leader();
        let tidying = leader.engine.placement().away().len() as f64 * leader.tariff.apply as f64;
        self.run.deadline.map(|deadline| {
            let most = deadline.saturating_duration_since(self.started) / 25;
            deadline - Duration::from_nanos(tidying as u64).min(most)
        })
    }

    fn must_stop(&self) -> Option<StopReason> {
        let is_late = self.deadline().is_some_and(|deadline| Instant::now() >= deadline);
        self.run.must_stop(self.team.evaluations()).or(is_late.then_some(StopReason::TimeLimit))
    }

    /// About how much more work each walker can do within the limits.
    fn work_left(&self) -> f64 {
        let by_time =
            self.deadline().map(|end| end.saturating_duration_since(Instant::now()).as_nanos() as f64 / self.pace);
        let evaluations = self.run.iterations.map(|all| all - self.team.evaluations());
        by_time
            .into_iter()
            .chain(evaluations.map(|left| left as f64 * self.team.work_per_evaluation()))
            .fold(f64::INFINITY, f64::min)
    }

    /// The budget of a coach's next round. If too little would be left for a longer one, it gets all that there is.
    fn budget(&self, coach: &Coach, others: usize) -> Budget {
        let left = self.work_left();
        let (expected_work, work) = match (left < knob("LAST", LAST_ROUND) * coach.work as f64, others) {
            _ if coach.is_new() => (coach.work, u64::MAX),
            (false, _) => (coach.work, coach.work),
            (true, 0) => (left as u64, (8.0 * left) as u64 + LEAST_WORK),
            (true, _) => [(left as u64 / 2).min(coach.work).max(LEAST_WORK / 8); 2].into(),
        };
        Budget {
            work,
            expected_work,
            evaluations: self.run.iterations.map(|all| all - self.team.evaluations()),
            period: self.deadline().map(|deadline| (Instant::now(), deadline)),
            cancel: self.run.cancel.clone(),
        }
    }

    fn finish(mut self, stop: StopReason) -> Outcome {
        let (run, evaluations) = (self.run, self.team.evaluations());
        let leader = self.team.leader_mut();
        leader.tidy(|| run.deadline.is_some_and(|deadline| Instant::now() >= deadline));
        let mut outcome = Outcome::new(leader.engine.placement().assignment().to_vec(), stop);
        outcome.evaluations = evaluations;
        if leader.engine.is_feasible() {
            let levels = 0..leader.engine.program().graph().levels();
            outcome.bound =
                self.bounds.proved(&levels.map(|level| leader.engine.total(Channel::level(level))).collect::<Vec<_>>());
            outcome.proof = if stop == StopReason::Proved { Proof::Optimal } else { Proof::None };
        }
        outcome
    }
}
