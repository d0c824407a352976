//! Plans that are run by their dependencies, in any order, with failures and resumes.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use trimtab_checks::{Draw, samples};
use trimtab_model::{ContainerId, MoveState, Name, Plan, PlannedMove};
use trimtab_plan::{PlanOptions, Progress};

use crate::judge::Judge;
use crate::random::{any_specs, nearly_full, target};
use crate::support::{Fleet, hosts, waves, with_constraint};

/// The most moves in flight into one container, out of one, and in all.
type Limits = [usize; 3];

/// One run of one plan.
struct Run<'a> {
    fleet: &'a Fleet,
    judge: Judge,
    now: Vec<ContainerId>,
    waiting: Vec<Vec<&'a PlannedMove>>,
    running: Vec<Vec<&'a PlannedMove>>,
    failed: Vec<&'a PlannedMove>,
    done: BTreeSet<u32>,
    has_moves_in_progress: bool,
}

impl<'a> Run<'a> {
    fn new(fleet: &'a Fleet, plan: &'a Plan) -> Self {
        let mut steps = BTreeMap::<_, Vec<_>>::new();
        plan.moves().for_each(|step| steps.entry(step.step.or(step.id)).or_default().push(step));
        let (now, waiting) = (Judge::new(&fleet.problem).start().to_vec(), steps.into_values().collect());
        let (judge, has_moves_in_progress) = (Judge::new(&fleet.problem), now[..] != fleet.problem.given()[..]);
        Self {
            fleet,
            judge,
            now,
            waiting,
            running: vec![],
            failed: vec![],
            done: BTreeSet::new(),
            has_moves_in_progress,
        }
    }

    fn apply(&self, places: &mut [ContainerId], steps: &[&PlannedMove]) {
        let problem = &self.fleet.problem;
        for step in steps {
            let place = &mut places[problem.objects().find(&step.object).unwrap() as usize];
            assert_eq!(problem.name_of(*place), step.from.as_deref(), "{step:?} starts elsewhere");
            *place = ContainerId(problem.containers().find(&step.to).unwrap());
        }
    }

    fn check(&self, [max_in, max_out, max_in_flight]: Limits) {
        let (moving, mut after) = (self.running.concat(), self.now.clone());
        self.apply(&mut after, &moving);
        assert!(self.judge.allows(&self.now), "{:?} breaks a rule", self.now);
        assert!(self.judge.allows_wave(&self.now, &after, self.has_moves_in_progress), "{moving:?} is not safe");
        for set in self.judge.copies.sets().filter(|_| self.fleet.problem.placement().together.is_none()) {
            assert!(self.judge.copies_in_flight(set, &self.now, &after, self.has_moves_in_progress) <= 1, "{moving:?}");
        }
        for step in &moving {
            assert!(moving.iter().filter(|other| other.to == step.to).count() <= max_in);
            assert!(moving.iter().filter(|other| other.from.is_some() && other.from == step.from).count() <= max_out);
        }
        assert!(moving.len() <= max_in_flight);
    }

    /// Starts, finishes or fails one step at random, if any can be.
    fn advance(&mut self, draw: &mut Draw, may_fail: bool) -> bool {
        let is_ready = |step: &&PlannedMove| {
            step.after.as_ref().unwrap().iter().all(|id| self.done.contains(id))
                && !(step.after_in_progress && self.has_moves_in_progress)
        };
        let ready: Vec<_> = (0..self.waiting.len()).filter(|&at| self.waiting[at].iter().all(is_ready)).collect();
        if !ready.is_empty() && (self.running.is_empty() || !draw.one_in(4)) {
            self.running.push(self.waiting.swap_remove(ready[draw.below(ready.len())]));
        } else if self.has_moves_in_progress && (self.running.is_empty() || draw.one_in(4)) {
            self.has_moves_in_progress = false;
        } else if self.running.is_empty() {
            return false;
        } else {
            let (steps, mut now) = (self.running.swap_remove(draw.below(self.running.len())), self.now.clone());
            if may_fail && draw.one_in(6) {
                self.failed.extend(steps);
            } else {
                self.apply(&mut now, &steps);
                self.now = now;
                self.done.extend(steps.iter().filter_map(|step| step.id));
            }
        }
        true
    }

    /// The problem as its operator would now state it.
    fn restated(&self) -> Fleet {
        let document = serde_json::to_value(self.fleet.problem.with_assignment(&self.now).unwrap()).unwrap();
        let moves = self.running.iter().flatten().map(|step| json!({"objName": step.object, "toContainer": step.to}));
        let name = format!("running {}", self.fleet.problem.constraints().len());
        let running = json!({"movesInProgressSpec": {"name": name, "moves": moves.collect::<Vec<_>>()}});
        Fleet::new(&if self.running.is_empty() { document } else { with_constraint(document, running) })
    }
}

/// Gives the number of resumes.
fn run_to_the_end(draw: &mut Draw, document: &Value, may_stop_in_flight: bool) -> usize {
    let mut fleet = Fleet::new(document);
    let limits: Limits = [(); 3].map(|()| draw.pick(&[1000, 1000, 3, 2, 1]));
    let options = PlanOptions::default().with_max_in(limits[0]).with_max_out(limits[1]).with_max_in_flight(limits[2]);
    let options = if draw.one_in(2) { options.with_rate(2) } else { options };
    let target = target(draw, &fleet.problem, &Judge::new(&fleet.problem));
    let (mut plan, mut draw) = (fleet.planner(&options).plan(&target).unwrap(), draw.fork());
    for resumes in 0.. {
        let (mut run, is_last) = (Run::new(&fleet, &plan), resumes == 4);
        let stops = |run: &Run<'_>| may_stop_in_flight && !is_last && !run.has_moves_in_progress;
        while !(stops(&run) && draw.one_in(8)) && run.advance(&mut draw, !is_last) {
            run.check(limits);
        }
        if run.waiting.is_empty() && run.failed.is_empty() && run.running.is_empty() {
            return resumes;
        }
        assert!(!is_last, "some moves can never start: {plan:?}");
        let (next, ruled_out) = (run.restated(), run.failed.iter().filter(|_| draw.one_in(2)));
        let ruled_out: Vec<Name> = ruled_out.map(|step| step.object.clone()).collect();
        let planner = next.planner(&PlanOptions::default().continuing(&plan, &next.problem));
        let progress = Progress::new(&planner, &plan, &ruled_out).unwrap();
        let rest = planner.resume(&progress, &progress.target).unwrap();
        for told in rest.resumed.iter().filter(|told| told.state == MoveState::Safe) {
            assert!(rest.moves().any(|step| (step.id, &step.object, &step.to) == (told.id, &told.object, &told.to)));
        }
        (fleet, plan) = (next, rest);
    }
    unreachable!()
}

#[test]
fn no_order_failure_or_resume_breaks_a_rule_on_nearly_full_hosts() {
    let resumes = samples(300).map(|mut draw| {
        let document = nearly_full(&mut draw);
        run_to_the_end(&mut draw, &document, true)
    });
    assert!(resumes.sum::<usize>() > 300);
}

#[test]
fn no_order_failure_or_resume_breaks_a_rule_under_specs_of_every_kind() {
    let resumes = samples(400).map(|mut draw| {
        let case = any_specs(&mut draw);
        run_to_the_end(&mut draw, &case.document, false)
    });
    assert!(resumes.sum::<usize>() > 50);
}

#[test]
fn a_resume_says_what_became_of_each_move_and_keeps_the_ids_of_the_rest() {
    let first = Fleet::new(&hosts(10, &["a1 b1 c1 d1", "", ""]));
    let plan = first.plan("a>h1 b>h1 c>h2 d>h2", &PlanOptions::default());
    let running = json!({"movesInProgressSpec": {"moves": [{"objName": "b", "toContainer": "h1"}]}});
    let now = Fleet::new(&with_constraint(hosts(10, &["b1 c1 d1", "a1", ""]), running));
    let planner = now.planner(&PlanOptions::default());
    let progress = Progress::new(&planner, &plan, &["c".into()]).unwrap();
    let rest = planner.resume(&progress, &progress.target).unwrap();
    let states: Vec<_> = rest.resumed.iter().map(|told| told.state.as_str()).collect();
    assert_eq!(states, ["done", "inFlight", "failed", "safe"]);
    assert_eq!((waves(&rest), rest.waves[0].moves[0].id), (vec!["d>h2 requested".into()], Some(4)));
    assert_eq!(rest.ruled_out.get("c").unwrap(), &[Name::from("h2")]);
}
