//! From a target to one safe sequence of moves, which is found in rounds.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, ObjectId};

use crate::bundles::Bundles;
use crate::draft::{Draft, Refusal};
use crate::joint::add_bundles;
use crate::parking::{Bans, Need, Parking};
use crate::rank::Queues;
use crate::rules::{Rules, Step, steps_between};
use crate::sleepers::Sleepers;
use crate::ties::Layout;

/// How often one object may be parked. Since there is a limit, planning ends.
const MOST_PARKINGS: u8 = 2;
/// How often the moves that rows have refused are offered again within a round.
const PASSES: usize = 8;
/// Work that looks at all the pending moves is done again once one in this many has been made.
const STALE: usize = 8;
/// A round is a trickle if it leaves this many times as many moves waiting for room.
const TRICKLE: usize = 8;
/// Up to this many moves, it costs little to try other orders.
const FEW_MOVES: usize = 200;
const SHUFFLES: u64 = 8;
/// With more moves than that, an attempt ends after this many rounds in which parking has brought none nearer its end.
const MOST_IDLE: usize = 8;
/// How often a schedule is made again without the parkings that led nowhere.
const REDOS: usize = 4;

/// A safe sequence, and where it ends.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub bundles: Bundles,
    /// The bundles with which later stages begin.
    pub stops: Vec<u32>,
    rounds: usize,
    pub end: Vec<ContainerId>,
    /// Whether it was given up for lack of time.
    pub is_cut_short: bool,
    /// How often an object parks where a `SOFT` constraint bans it.
    soft_bans: usize,
}

impl Schedule {
    pub fn empty(rules: &Rules) -> Self {
        Self {
            bundles: Bundles::new(&rules.in_progress),
            stops: Vec::new(),
            rounds: 0,
            end: rules.start().to_vec(),
            is_cut_short: false,
            soft_bans: 0,
        }
    }

    pub fn moves(&self) -> usize {
        self.bundles.steps().len()
    }
}

/// Says that there is no time for another round.
pub(crate) type IsLate<'a> = &'a dyn Fn() -> bool;

/// The choices in which attempts differ.
#[derive(Clone, Default)]
struct Tactics {
    /// Whether moves that take scarce room and free none wait until nothing else can move.
    is_cautious: bool,
    /// Whether a spot that a `SOFT` constraint bans is taken before other objects have been tried.
    is_lax: bool,
    salt: u64,
    never_parked: FxHashSet<ObjectId>,
}

pub(crate) struct Scheduler<'r> {
    rules: &'r Rules,
    /// The graph of the whole problem, and its bans once some object has to park.
    graph: &'r Graph,
    bans: OnceCell<Bans<'r>>,
    layouts: Vec<Layout>,
}

impl<'r> Scheduler<'r> {
    pub fn new(rules: &'r Rules, graph: &'r Graph) -> Self {
        Self { rules, graph, bans: OnceCell::new(), layouts: Layout::of_rules(rules) }
    }

    /// Those of `bundles` that are safe in their order, on the way from the start to `target`.
    pub fn follow(&self, bundles: &[Vec<Step>], target: &[ContainerId]) -> Schedule {
        let nothing = Schedule::empty(self.rules);
        let mut draft = Draft::new(self.rules, nothing.bundles.clone(), &nothing.end, target);
        for steps in bundles {
            if steps.iter().all(|step| draft.assignment()[step.object.index()] == step.from) && draft.add(steps).is_ok()
            {
                draft.land();
            }
        }
        Schedule { end: draft.assignment().to_vec(), bundles: draft.bundles, ..nothing }
    }

    /// As [`Self::extend`], with one attempt only.
    pub fn try_once(&self, done: &Schedule, target: &[ContainerId], is_late: IsLate<'_>) -> Schedule {
        Attempt::new(self, done, target, &Tactics::default()).run(done, is_late)
    }

    /// Goes on from `done` to as near `target` as it can get.
    pub fn extend(&self, done: &Schedule, target: &[ContainerId], is_late: IsLate<'_>) -> Schedule {
        let needed = steps_between(&done.end, target).count();
        let stranded = |schedule: &Schedule| -> Vec<ObjectId> {
            let left = steps_between(&schedule.end, target);
            left.filter(|step| step.from != done.end[step.object.index()]).map(|step| step.object).collect()
        };
        // One round fewer is worth one more move in a hundred.
        let cost = |schedule: &Schedule| {
            let effort = 100 * schedule.moves() + needed * schedule.rounds;
            (steps_between(&schedule.end, target).count(), stranded(schedule).len(), schedule.soft_bans, effort)
        };
        let attempt = |tactics: &Tactics| Attempt::new(self, done, target, tactics).run(done, is_late);

        let mut tactics = Tactics::default();
        let mut best = attempt(&tactics);
        for salt in 0..=if needed <= FEW_MOVES { SHUFFLES } else { 0 } {
            if (best.end == target && best.moves() == done.moves() + needed) || is_late() {
                break;
            }
            let other = Tactics { is_cautious: salt % 2 == 0, salt, ..Tactics::default() };
            let schedule = attempt(&other);
            if cost(&schedule) < cost(&best) {
                (best, tactics) = (schedule, other);
            }
        }
        if best.end != target && self.bans.get().is_some_and(Bans::has_soft) && !is_late() {
            let other = Tactics { is_lax: true, ..tactics.clone() };
            let schedule = attempt(&other);
            if cost(&schedule) < cost(&best) {
                (best, tactics) = (schedule, other);
            }
        }
        let mut left_parked = stranded(&best);
        for _ in 0..REDOS {
            if left_parked.is_empty() || is_late() {
                break;
            }
            tactics.never_parked.extend(left_parked);
            let schedule = attempt(&tactics);
            left_parked = stranded(&schedule);
            if cost(&schedule) < cost(&best) {
                best = schedule;
            }
        }
        best
    }
}

struct Attempt<'a, 'r> {
    scheduler: &'a Scheduler<'r>,
    target: &'a [ContainerId],
    tactics: &'a Tactics,
    draft: Draft<'a>,
    /// The moves that are left, most urgent first.
    pending: Vec<Step>,
    sleepers: Sleepers,
    parkings: FxHashMap<ObjectId, u8>,
    /// The objects for which the last round made room.
    served: FxHashSet<ObjectId>,
    /// Whether the last search for bundles, and the last for parking, found any. If not, they are made less often.
    bundling_pays: bool,
    parking_pays: bool,
    soft_bans: usize,
}

impl<'a, 'r> Attempt<'a, 'r> {
    fn new(scheduler: &'a Scheduler<'r>, done: &Schedule, target: &'a [ContainerId], tactics: &'a Tactics) -> Self {
        Self {
            scheduler,
            target,
            tactics,
            draft: Draft::new(scheduler.rules, done.bundles.clone(), &done.end, target),
            pending: steps_between(&done.end, target).collect(),
            sleepers: Sleepers::default(),
            parkings: FxHashMap::default(),
            served: FxHashSet::default(),
            bundling_pays: true,
            parking_pays: true,
            soft_bans: done.soft_bans,
        }
    }

    fn run(mut self, done: &Schedule, is_late: IsLate<'_>) -> Schedule {
        let (mut rounds, mut queues, mut made) = (done.rounds, None, 0);
        let (is_large, mut fewest, mut idle) = (self.pending.len() > FEW_MOVES, usize::MAX, 0);
        while !(self.pending.is_empty() || is_late() || (is_large && idle > MOST_IDLE)) {
            let is_fresh = queues.is_none() || made * STALE >= self.pending.len();
            if is_fresh {
                let found = Queues::new(&mut self.draft, &self.pending);
                found.sort(&mut self.draft, &mut self.pending, self.tactics.salt);
                (queues, made) = (Some(found), 0);
            }
            self.fill(queues.as_ref().filter(|_| self.tactics.is_cautious), is_fresh);
            if self.draft.is_stuck() {
                break;
            }
            let mut moved = Vec::new();
            // Until it is time to look at all again, only those are tried for which the last round has made way.
            while !self.draft.is_stuck() {
                let last = self.draft.land();
                (rounds, made) = (rounds + 1, made + last.len());
                if made * STALE < self.pending.len() && self.served.is_empty() && !self.bundling_pays && !is_late() {
                    self.sleepers.wake(&mut self.draft, &last);
                }
                moved.extend(last);
            }
            self.strike_out(&moved);
            (fewest, idle) = if self.pending.len() < fewest { (self.pending.len(), 0) } else { (fewest, idle + 1) };
        }
        let (end, is_cut_short) = (self.draft.assignment().to_vec(), !self.pending.is_empty() && is_late());
        Schedule {
            bundles: self.draft.bundles,
            stops: Vec::new(),
            rounds,
            end,
            is_cut_short,
            soft_bans: self.soft_bans,
        }
    }

    /// Puts all that it can in the round. `caution` says which moves to hold back.
    fn fill(&mut self, caution: Option<&Queues>, is_fresh: bool) {
        if !self.served.is_empty() {
            self.pending.sort_by_key(|step| !self.served.contains(&step.object));
        }
        let is_held =
            |step: &Step| caution.is_some_and(|all| all.only_takes(*step)) && !self.served.contains(&step.object);
        let (held, offered): (Vec<Step>, Vec<Step>) = self.pending.iter().copied().partition(is_held);
        let mut waiting = self.offer(&offered, is_fresh);
        if self.draft.is_stuck() && !held.is_empty() {
            waiting = self.offer(&self.pending.clone(), true);
        } else {
            waiting.extend(held.into_iter().map(|step| (step, Refusal::Busy)));
        }
        self.served.clear();
        if self.draft.is_stuck() && self.draft.add(&self.pending).is_ok() {
            return;
        }
        self.park(&waiting, is_fresh);
        self.sleepers = Sleepers::default();
        waiting.into_iter().for_each(|(step, refusal)| self.sleepers.add(&self.draft, step, refusal));
    }

    /// Adds those of `steps` that are safe, alone or in bundles, and gives the others.
    fn offer(&mut self, steps: &[Step], is_fresh: bool) -> Vec<(Step, Refusal)> {
        let (mut waiting, mut refused) = (Vec::with_capacity(steps.len()), steps.to_vec());
        for pass in 0..PASSES {
            let before = self.draft.steps.len();
            refused.retain(|&step| match self.draft.add(&[step]) {
                Ok(()) => false,
                Err(Refusal::Breaks) => true,
                Err(refusal) => {
                    waiting.push((step, refusal));
                    false
                }
            });
            if self.draft.steps.len() == before {
                break;
            }
            // A chain that is listed from its far end would gain only one link in each pass.
            if pass > 0 {
                refused.reverse();
            }
        }
        if is_fresh || self.bundling_pays || self.draft.is_stuck() {
            let before = self.draft.steps.len();
            add_bundles(&mut self.draft, &self.scheduler.layouts, &refused);
            self.bundling_pays = self.draft.steps.len() > before;
        }
        waiting.extend(refused.iter().filter(|step| !self.draft.is_moving(step.object)).map(|&s| (s, Refusal::Breaks)));
        waiting
    }

    fn park(&mut self, waiting: &[(Step, Refusal)], is_fresh: bool) {
        let (before, is_stuck) = (self.draft.steps.len(), self.draft.is_stuck());
        let lack_room = waiting.iter().filter(|entry| matches!(entry.1, Refusal::Full(_))).count();
        let is_trickle = lack_room > TRICKLE * (before + waiting.len() - lack_room).max(1);
        if !is_stuck && (lack_room == 0 || !(is_fresh || (is_trickle && self.parking_pays))) {
            return;
        }
        let (parkings, never_parked) = (&self.parkings, &self.tactics.never_parked);
        let may_park = |object| !never_parked.contains(&object) && parkings.get(&object) < Some(&MOST_PARKINGS);
        let bans = self.scheduler.bans.get_or_init(|| Bans::new(self.scheduler.graph));
        let needs = [if is_trickle { Need::Hurry } else { Need::Cycles }, Need::Desperate];
        // A `SOFT` ban gives way only when nothing else can move or park.
        let heeding = if bans.has_soft() && !self.tactics.is_lax { &[true, false][..] } else { &[false] };
        for (heeds_soft, need) in heeding.iter().flat_map(|&heeds| needs.map(|need| (heeds, need))) {
            let mut parking = Parking::new(&mut self.draft, need, waiting, (bans, heeds_soft), &may_park);
            parking.make_room(waiting);
            if is_stuck {
                parking.untangle(&self.scheduler.layouts, waiting);
            }
            self.soft_bans += parking.soft_bans;
            self.served.extend(parking.served);
            if !self.draft.is_stuck() {
                break;
            }
        }
        self.parking_pays = self.draft.steps.len() > before;
        self.draft.steps[before..].iter().for_each(|step| *self.parkings.entry(step.object).or_default() += 1);
    }

    /// Takes the moves that were made off the list, and adds the way on for those that parked.
    fn strike_out(&mut self, moved: &[Step]) {
        let now = self.draft.assignment();
        self.pending.retain(|step| now[step.object.index()] == step.from);
        let onward = moved.iter().map(|step| Step { from: step.to, to: self.target[step.object.index()], ..*step });
        self.pending.extend(onward.filter(|step| step.from != step.to));
    }
}
