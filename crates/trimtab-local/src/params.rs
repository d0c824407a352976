//! Every tuned number of the search, by the file that uses it. Change one only with the scoreboard at hand.
//!
//! *Work* is counted, not timed, in units of a few nanoseconds.

/// `search.rs`
pub(crate) mod search {
    /// A gap of less than this share of a small move is likely to be rounding.
    pub const ONLY_DRIFT: f64 = 1e-6;
    /// With no limit set, a costly round that takes less than this share off the value has gained nothing,
    pub const LEAST_GAIN: f64 = 5e-3;
    /// and none is played if only this share is left to gain.
    pub const CLOSE_ENOUGH: f64 = 5e-3;
    /// Up to this many moves, tidying takes no time to speak of.
    pub const FEW_MOVES: usize = 1000;
}

/// `pricing.rs`
pub(crate) mod pricing {
    /// Prices get this share of the work that is left, but no more than this many times that of the next round.
    pub const SHARE: f64 = 0.1;
    pub const ROUNDS: f64 = 10.0;
    /// This much, some milliseconds, they always get.
    pub const FREE_WORK: f64 = 2e6;
    /// However short that round is, they may have this much: a few tenths of a second.
    pub const QUICK_WORK: f64 = 6e7;
    /// Where objects have preferences, the answer is only as good as the prices, so they get this share.
    pub const SHARE_WITH_PREFERENCES: f64 = 0.2;
    /// They need this much for each object.
    pub const LEAST_WORK: f64 = 200.0;
    /// A long run spares that if their share is this much for each object, and a short one if it is enough to steer by.
    pub const SPARED_IN_LONG_RUNS: f64 = 55.0;
    pub const ENOUGH_TO_STEER: f64 = 600.0;
}

/// `solve.rs`
pub(crate) mod solve {
    /// A repair of a regrouped piece is mostly quick, and otherwise very slow. So it starts again after this many
    /// evaluations for each object, with half as many more each time, up to this many times.
    pub const REPAIR_EVALUATIONS: u64 = 130;
    pub const REPAIR_ATTEMPTS: u64 = 4;
    /// Setting a search up pays if this much work is left for each object.
    pub const RESTART_WORK: f64 = 1500.0;
    /// With less than this share of the start left to mend, the rows that remain are the ones that are walled in.
    pub const LAST_FEW: f64 = 0.01;
    /// The repair keeps its turn while each round takes this share off its excess,
    pub const PROMISING_GAIN: f64 = 0.1;
    /// until this share is left of what there was when it began: mending's answer is the only one if the repair fails.
    pub const KEPT_FOR_MENDING: f64 = 0.2;
    /// With no more objects, groups are not merged: trying every assignment may be in reach, and gives a proof.
    pub const FEW_OBJECTS: usize = 24;
}

/// `pieces/`
pub(crate) mod pieces {
    /// A smaller problem is searched whole: it is not far from fitting the cache, and gains from moves across any cut.
    pub const LEAST_OBJECTS: usize = 300_000;
    /// Objects that are to be gathered from all over the fleet have no place that they need, so pieces pay sooner.
    pub const LEAST_SCATTERED_OBJECTS: usize = 80_000;
    /// They are, if beyond chance no more than this share of their ties are within a block.
    pub const SCATTERED: f64 = 0.02;
    /// Blocks that were divided by their ties trade places only to lower the squared differences between pieces by this.
    pub const TIES_FIRST: f64 = 8.0;
    /// The least and the most objects in a piece. Between those, each thread gets this many pieces, so that all the threads
    /// together hold only that part of the problem.
    pub const PIECE_OBJECTS: (usize, usize) = (8000, 40_000);
    pub const PIECES_PER_THREAD: usize = 6;
    /// Gathering groups takes more than linear time, so its pieces are smaller.
    pub const SCATTERED_PIECE_OBJECTS: usize = 16_000;
    /// With fewer blocks in a piece, groups that are spread over them have too little choice.
    pub const LEAST_BLOCKS: usize = 12;
    /// How many trades are tried, for each block, to make the pieces alike.
    pub const SWAPS_PER_BLOCK: usize = 200;
    /// The share of the run that the first cut gets.
    pub const FIRST_SHARE: f64 = 0.88;
    /// One thread finds a bound meanwhile, with up to this much work for each object and this share of that time. With fewer
    /// evaluations for each object than this, the run is too short to spare it.
    pub const BOUND_WORK: u64 = 400;
    pub const BOUND_SHARE: f64 = 0.45;
    pub const LEAST_EVALUATIONS: u64 = 50;
}

/// `enumerate.rs`
pub(crate) mod enumerate {
    /// Enumeration is used while it is no more than this much work: some tens of milliseconds.
    pub const MOST_WORK: u64 = 40_000_000;
    /// The share of its largest value by which a level's total can drift in that many moves.
    pub const DRIFT: f64 = 1e-12;
    /// Two values that are surely within this share of each other tie, so that the next level decides.
    pub const TIE: f64 = 1e-9;
}

/// `tidy.rs`
pub(crate) mod tidy {
    /// How many guests that gain nothing by it are asked in full to make way for one object.
    pub const MOST_STRANGERS: usize = 4;
    /// With more moves than this, a pass over all of them takes a good part of a second.
    pub const MANY_MOVES: usize = 50_000;
    /// A loss is taken for rounding up to this share of a channel's total, plus this share of its finest term.
    pub const OF_THE_TOTAL: f64 = 1e-12;
    pub const OF_THE_FINEST_TERM: f64 = 1e-14;
}

/// `schedule/limits.rs`
pub(crate) mod limits {
    /// A round that shares what is left with other focuses still gets this much.
    pub const LEAST_WORK: u64 = 5000;
    /// Tidying gets at most one part in this many of the time.
    pub const TIDYING_SHARE: u32 = 25;
}

/// `schedule/plan.rs`
pub(crate) mod schedule_plan {
    /// Threads share one assignment if it has this many objects, until a round has this much work for each.
    pub const SHARED_OBJECTS: u64 = 2000;
    pub const SHARED_WORK: u64 = 300_000;
    /// A round is the last if less than this many times its work is left. One that is too short to tell which style is
    /// best would only take time from the last, so it gives way sooner.
    pub const LAST_ROUND: f64 = 5.0;
    pub const LAST_UNTELLING_ROUND: f64 = 15.0;
    /// The first pass is hasty if less than this many times its work is left.
    pub const HASTE: f64 = 10.0;
    /// The last round leaves this share for a descent, as its best may be from before it cooled.
    pub const POLISH: f64 = 0.015;
}

/// `schedule/scheduler.rs`
pub(crate) mod scheduler {
    /// The work of the first round, and of that round for each movable object.
    pub const LEAST_WORK: u64 = 40_000;
    pub const WORK_PER_OBJECT: u64 = 150;
    /// Each round has this many times the work of the last.
    pub const GROWTH: f64 = 2.5;
    /// A round with this much work for each object is worth the prices,
    pub const PRICED_WORK: u64 = 600;
    /// one with this much shows which of two styles is the better,
    pub const TELLING_WORK: u64 = 2000;
    /// and if one with this much gains nothing, a longer one in its style is unlikely to.
    pub const CONCLUSIVE_WORK: u64 = 12_000;
    /// Prices that ran out of work are sought again once rounds are this many times as long.
    pub const REPRICING: u64 = 5;
    /// How many rounds in a row must gain nothing for a focus to have converged: with no limit set, and with one.
    pub const STALE_ROUNDS: u32 = 4;
    pub const PATIENT_STALE_ROUNDS: u32 = 12;
    /// Nor has it converged before its rounds have this much work, which takes some tens of milliseconds.
    pub const CONVERGED_WORK: u64 = 8_000_000;
    /// With no limit set, half as many stale rounds are enough once they have this much, which takes about a second.
    pub const COSTLY_WORK: u64 = 300_000_000;
    /// So are this many that did not gain even a little, however large the problem.
    pub const BARREN_ROUNDS: u32 = 3;
    pub const BARREN_GAIN: f64 = 1e-5;
    /// After a round that takes this share off the value, the threads pool their work and do not compare styles.
    pub const LARGE_GAIN: f64 = 0.07;
}

/// `parallel/merge.rs`
pub(crate) mod merge {
    /// A merge has failed if more than one in this many moves had to be dropped.
    pub const TOLERATED_DROPS: usize = 8;
    /// Sorting out a clash takes about this many times as long as pooling the moves did.
    pub const REPLAY_IN_POOLINGS: u32 = 5;
}

/// `parallel/regions.rs`
pub(crate) mod regions {
    /// With fewer blocks than this for each state, too few moves stay within a region.
    pub const LEAST_BLOCKS: usize = 8;
}

/// `parallel/reporter.rs`
pub(crate) mod reporter {
    /// Often enough for a person who watches, and too rarely to cost anything.
    pub const REPORT_EVERY: std::time::Duration = std::time::Duration::from_millis(100);
}

/// `parallel/round.rs`
pub(crate) mod round {
    /// Regions are dealt again up to this many times in a round, as long as that is little work beside the search.
    pub const EPOCHS: u64 = 100;
    pub const EPOCH_WORK_PER_CONTAINER: u64 = 500;
    /// After this many merges in a row have failed, the threads go their own ways.
    pub const MOST_CLASHES: u32 = 2;
}

/// `parallel/workers.rs`
pub(crate) mod workers {
    /// Each state has its own copy of the state, so beyond four there are only as many as hold this many objects in all.
    pub const MOST_COPIED_OBJECTS: usize = 16_000_000;
    /// A state's totals are worked out afresh once it has done this many moves' worth of work for each object.
    pub const REFRESH_AFTER: u64 = 30;
}

/// `strategies/anneal.rs`
pub(crate) mod anneal {
    /// The work of a typical step.
    pub const STEP_WORK: f64 = 300.0;
    /// Strides between reviews of the neighbourhoods.
    pub const REVIEW: u64 = 16;
    /// One part in this many of the work goes to looking for suspects.
    pub const SWEEP_SHARE: u64 = 32;
    /// The rate of uphill moves at the end, as a share of that at the start.
    pub const COOLING: f64 = 0.01;
    /// A melt's first temperature for an average object, in typical moves, and its last as a share of that.
    pub const MELTING_POINT: f64 = 3.0;
    pub const MELT_COOLING: f64 = 3e-3;
    /// The share of the time that a relaxed limit is broken at first, and how fast its penalty is steered to that.
    pub const BROKEN_AT_FIRST: f64 = 0.3;
    pub const BROKEN_WHEN_MOLTEN: f64 = 0.6;
    pub const PENALTY_STEP: f64 = 0.02;
    /// By how much the logarithm of a penalty can at least grow in a whole round, at the pace of steering and of the end.
    pub const PENALTY_RANGE: f64 = 60.0;
    pub const PRESSING_RANGE: f64 = 800.0;
    /// How many limits are broken on average when the heat is turned off.
    pub const BROKEN_AT_END: f64 = 0.5;
    /// Below 1, hinges stay soft for longer, and firm up faster at the end.
    pub const FIRMING: f64 = 0.7;
    /// The shares of a round from which on guides are dropped, hinges are as they really are, and no move goes uphill.
    pub const UNGUIDED: f64 = 0.85;
    pub const FIRM: f64 = 0.9;
    pub const QUENCH: f64 = 0.96;
}

/// `strategies/close.rs`
pub(crate) mod close {
    /// What passing a limit by a typical object costs at first, as a share of the least that a step gains.
    pub const STRENGTH: f64 = 1e-3;
    /// The first repair is given this many steps, or one for this much of the round's work, before its step is taken back.
    pub const PATIENCE: u64 = 50_000;
    pub const WORK_PER_PATIENCE: f64 = 7200.0;
    /// How many containers are looked at for the one to empty, or to trade for a roomier one.
    pub const CANDIDATES: usize = 16;
}

/// `strategies/construct.rs`
pub(crate) mod construct {
    /// Objects between looks at the budget.
    pub const STRIDE: usize = 128;
    /// Emptying ends when this many containers in a row could not be emptied.
    pub const MOST_FAILURES: usize = 32;
    /// While fewer than one try in this many succeeds, a hasty pass tries ever fewer objects, down to one in this many.
    pub const RARE_SUCCESS: usize = 32;
    pub const WIDEST_SPACING: usize = 8;
}

/// `strategies/division.rs`
pub(crate) mod division {
    /// The share of a place's spare room that is planned with, where it lies in several containers.
    pub const USABLE_SLACK: f64 = 0.7;
    /// Where nothing limits a place, it may get this many times its share of the objects.
    pub const IMBALANCE: f64 = 1.03;
    /// What breaking a limit on a pair costs, in mean ties: about all the ties of one of the two.
    pub const LIMIT_IN_TIES: f64 = 4.0;
    /// Each class of objects with the same bans is a dimension, which every proposal pays for.
    pub const MOST_CLASSES: usize = 16;
}

/// `strategies/lower_peak.rs`
pub(crate) mod lower_peak {
    /// A repair is given this many steps, and this many more for each object, before a smaller step is tried.
    pub const PATIENCE: (u64, u64) = (20_000, 10);
    /// What passing the limit by a typical object costs at first, in typical moves.
    pub const STRENGTH: f64 = 10.0;
    /// The least step, as a share of the height.
    pub const LEAST_STEP: f64 = 1e-7;
}

/// `strategies/multilevel.rs`
pub(crate) mod multilevel {
    /// With less work than this for each object, a round ends before it has gone down and up once.
    pub const LEAST_WORK: f64 = 500.0;
    /// With less than this, the repair of what it has broken may not end.
    pub const TELLING_WORK: u64 = 5000;
    /// The shares of a round that go to dividing afresh, and to dividing at all; and the most work for each object in one cycle.
    pub const FRESH: f64 = 0.25;
    pub const DIVIDING: f64 = 0.6;
    pub const CYCLE_WORK: f64 = 25_000.0;
    /// What passing a limit by a typical object costs at first, in typical moves.
    pub const STRENGTH: f64 = 0.5;
}

/// `strategies/reopen.rs`
pub(crate) mod reopen {
    /// The most containers that one exchange closes, and that it opens: where the charges are all that counts, so that
    /// a large one can replace several, and where it also matters who is where, and each try is dear.
    pub const MOST_EXCHANGED: (usize, usize) = (4, 2);
    /// How many exchanges are drawn for the one to try, where the charges are all that counts.
    pub const DRAWN: usize = 256;
    /// What passing a limit by a typical object costs at first, as a share of the least charge for each object: where the
    /// charges are all that counts, and where it also matters who is where.
    pub const STRENGTH: (f64, f64) = (1e-3, 0.1);
    /// How many steps a repair is given, and how many without a move before weights grow, in the same two cases.
    pub const PATIENCE: (u64, u64) = (20_000, 3000);
    pub const IDLE_STEPS: (u64, u64) = (100, 12);
    /// How many objects are asked to come to a container that has been opened.
    pub const INVITED: usize = 512;
    /// An exchange is followed by a step of descent for each object, up to this many.
    pub const SETTLING: usize = 500;
    /// The share of their weights that limits keep after an exchange has failed: they are prices, and most still hold.
    pub const FORGETTING: f64 = 0.8;
    /// The mean loss at which an exchange is kept at first, as a share of the value.
    pub const TOLERANCE: f64 = 8e-3;
    /// With more objects, too few exchanges can be tried for them to beat annealing.
    pub const MOST_OBJECTS: usize = 20_000;
}

/// `strategies/repair.rs`
pub(crate) mod repair {
    /// Steps between looks at the budget, and between reviews of the neighbourhoods.
    pub const STRIDE: u64 = 64;
    pub const REVIEW: u64 = 1024;
    /// After this many steps without a move, the weights of the broken rows grow by the pressure. A pair has only two
    /// objects to try, so it gets few for each row.
    pub const IDLE_STEPS: u64 = 200;
    pub const IDLE_STEPS_PER_PAIR: u64 = 3;
    /// A row of a group has few objects to try, too.
    pub const IDLE_STEPS_OFF_LANES: u64 = 30;
    /// The least and the most pressure. Little suits many containers and much suits few, so each retry draws its own.
    pub const PRESSURE: (f64, f64) = (1.02, 1.25);
    /// The weights of the lanes' limits that hold fall by the root of the pressure, once in this many steps for each.
    pub const RELIEF_STEPS: u64 = 8;
    /// The weights of other rows that hold fall by the pressure, once in this many times that the broken ones grow.
    pub const RAISES_PER_RELIEF: u64 = 12;
    /// The excess is stuck after this many steps. From then on the other containers are shuffled too, so that their slack
    /// changes shape.
    pub const STUCK: u64 = 1000;
    /// It takes as long again for each this many broken rows, which have other things to try first.
    pub const FEW_ROWS: u64 = 8;
    /// With more broken rows than that, the weights are forgotten after this many steps without a gain.
    pub const PATIENCE: u64 = 3000;
    /// While this many rows off the lanes are broken, moves gain so often that no weight grows. The lanes' limits then
    /// start this much stronger, or the objects would pile up where their groups are.
    pub const MANY_ROWS: usize = 100;
    pub const LANES_AMONG_MANY_ROWS: f64 = 16.0;
    /// One in this many of the steps of a stuck repair trades two objects for one.
    pub const TRADES: usize = 4;
}

/// `strategies/shake.rs`
pub(crate) mod shake {
    /// The most objects that one shake throws.
    pub const MOST_THROWN: usize = 8;
    /// A descent ends after this many steps for each object have failed.
    pub const PATIENCE: usize = 4;
    /// Up to this many objects, a shake has a fair chance of hitting the ones that matter.
    pub const FEW_OBJECTS: usize = 64;
}

/// `strategies/strategy.rs`
pub(crate) mod strategy {
    /// Up to these factors, either way, are drawn on the rate and the firmness of a style that is varied.
    pub const VARIATION: (f64, f64) = (4.0, 3.0);
    /// Past this share of uphill steps, an annealing is a random walk.
    pub const HIGHEST_RATE: f64 = 0.4;
}

/// `strategies/survey.rs`
pub(crate) mod survey {
    /// With less work than this for each object, a round that forgets its start is unlikely to find a better one.
    pub const MELTING_WORK: f64 = 20_000.0;
    /// With less than this, annealing chooses containers worse than exchanging them does.
    pub const CHOOSING_WORK: f64 = 40_000.0;
    /// Within this share of the bound that the prices give, limits that they do not see can matter little.
    pub const NEAR_BOUND: f64 = 0.25;
    /// Further than this from it, an assignment is a worse start than the one that the prices give.
    pub const FAR_FROM_BOUND: f64 = 0.1;
    /// The share of an average limit that makes an object hard to move.
    pub const LARGE_OBJECT: f64 = 0.25;
}

/// `moves/chain.rs`
pub(crate) mod chain {
    /// The most objects that one chain pushes out.
    pub const LINKS: usize = 4;
    /// The most objects that are tried when one container has to make room.
    pub const PUSHES: usize = 24;
    /// How many of a container's objects are weighed as the one to push out.
    pub const EVICTION_WINDOW: usize = 32;
}

/// `moves/container.rs`
pub(crate) mod moves_container {
    /// The most objects that leave a container in one move. Guides bring a fuller one down to this size.
    pub const MOST_EMPTIED: usize = 128;
    /// Emptying a container must gain this share of a small move, which a guide alone does not.
    pub const EMPTYING_GAIN: f64 = 0.1;
    /// How many places are taken to the rest for each object that leaves.
    pub const TRIED_IN_FULL: usize = 16;
}

/// `moves/finalists.rs`
pub(crate) mod finalists {
    /// How many candidates of one batch are taken to the rest before the batch is given up.
    pub const FINALISTS: usize = 4;
}

/// `moves/kind.rs`
pub(crate) mod moves_kind {
    /// The work of choosing a neighbourhood and its object.
    pub const CHOOSING_WORK: u64 = 40;
    /// What a try of a small move, and of one of many objects, is taken to cost until that has been measured.
    pub const FIRST_WORK: (f64, f64) = (300.0, 5000.0);
}

/// `moves/portfolio.rs`
pub(crate) mod portfolio {
    /// Neighbourhoods are drawn from a wheel with this many slots.
    pub const WHEEL: usize = 512;
    /// The share of the work that is spread evenly, so that a neighbourhood whose time has come is noticed.
    pub const EXPLORATION: f64 = 0.15;
    /// What each neighbourhood for suspects gets on top while one is to blame for much: such gains are too rare to learn from.
    pub const URGENCY: f64 = 0.04;
    /// How much of a neighbourhood's share one review replaces.
    pub const LEARNING: f64 = 0.15;
    /// What a neighbourhood gets at first, beside a shift.
    pub const FIRST_SHARE: f64 = 0.1;
}

/// `moves/unit.rs`
pub(crate) mod moves_unit {
    /// The most objects that move as one.
    pub const LARGEST_UNIT: usize = 128;
    /// A group with more members than this is looked for among a container's objects, and not the other way round.
    pub const LARGEST_LISTED_GROUP: usize = 512;
    /// The most units that go back in exchange for one.
    pub const MOST_EXCHANGED: usize = 3;
}

/// `select/broken.rs`
pub(crate) mod select_broken {
    /// How many objects of a row are asked whether it would gain by their leaving.
    pub const CULPRIT_TRIES: usize = 6;
    /// How many members of a group are looked at for one that is in a row's place.
    pub const MEMBERS_SCANNED: usize = 256;
}

/// `destinations/beside.rs`
pub(crate) mod destinations_beside {
    /// How many containers beside neighbours one shift tries.
    pub const BESIDE_BATCH: usize = 8;
}

/// `destinations/random.rs`
pub(crate) mod destinations_random {
    /// How many containers in use one shift tries. Where most are empty, a row of containers has too few of them.
    pub const OCCUPIED_BATCH: usize = 24;
    /// One in this many random destinations is a container that would gain by holding more.
    pub const ROOMY_ODDS: usize = 4;
}

/// `destinations/scan.rs`
pub(crate) mod destinations_scan {
    /// How many containers in a row a shift is tried on, beside those that there is a reason to try.
    pub const WINDOW: usize = 24;
    pub const NARROW_WINDOW: usize = 4;
    /// Where prices say which places suit an object, one scan in this many looks beyond those.
    pub const WIDE_SCAN: usize = 8;
    /// How many containers that would gain by holding more, and how many beside neighbours, a scan tries.
    pub const ROOMY_SCANNED: usize = 4;
    pub const BESIDE_SCANNED: usize = 3;
}

/// `state/draws.rs`
pub(crate) mod draws {
    /// How many objects are drawn at once, so that the waits for memory overlap.
    pub const BATCH: usize = 64;
    /// Among fewer objects than this, a single draw has nothing to wait for.
    pub const MANY_OBJECTS: usize = 20_000;
    /// How often a single draw is repeated when it falls outside the state's own containers.
    pub const ATTEMPTS: usize = 8;
}

/// `state/hotspots.rs`
pub(crate) mod hotspots {
    /// How many of the containers that last took an object in are tried again.
    pub const RECENT: usize = 4;
}

/// `state/penalties.rs`
pub(crate) mod penalties {
    /// No weight grows past this many times its first.
    pub const MOST_GROWTH: f64 = 1e20;
    /// A load of twice its limit, and this many typical objects more, is a pile: no move that is worth making needs it.
    pub const PILE: f64 = 8.0;
}

/// `state/scales.rs`
pub(crate) mod scales {
    /// What a large change in one level counts beside a small one in the level above it.
    pub const TIE_BREAK: f64 = 1e-4;
    /// How many moves are sampled: enough for an eighth of them to be a steady figure.
    pub const SAMPLES: usize = 200;
    /// A change of this many times a level's value is a barrier, and no measure of the moves that matter.
    pub const BARRIER: f64 = 1e9;
    /// A total that has been this many times as large has few digits left.
    pub const DWARFING: f64 = 1e11;
}

/// `state/search_state.rs`
pub(crate) mod search_state {
    /// A blame of this many small moves is one that the search must not leave to chance.
    pub const ALARMING: f64 = 100.0;
}

/// `structure/allowed.rs`
pub(crate) mod allowed {
    /// An object that is allowed in more of the containers than this finds one by chance.
    pub const LARGEST_SHARE: f64 = 0.5;
    /// A limit below this is 0, but for its tolerance.
    pub const NO_ROOM: f64 = 1e-8;
    /// How many containers show whether a class has few, and how many checks all classes get: some tens of milliseconds.
    pub const SAMPLES: usize = 32;
    pub const MOST_CHECKS: usize = 2_000_000;
}

/// `structure/axes.rs`
pub(crate) mod axes {
    /// Neighbours are sought in at most this many groupings, each of which is tried with this many couples.
    pub const MOST_GROUPINGS: usize = 16;
    pub const COUPLES: usize = 32;
    /// How many of an object's groups, and of the members of each, are looked at for one that has a place.
    pub const NEIGHBOURS_SCANNED: usize = 64;
}

/// `structure/guide.rs`
pub(crate) mod guide {
    /// The guide of a step whose argument is typical, as a share of the step.
    pub const STEP_SLOPE: f64 = 0.5;
    /// With this, the guide of a maximum equals its excess when half of its keys are at the top.
    pub const PEAK_SLOPE: f64 = 2.0;
    /// A cell that sums no more than this many steps is cleared without a slope, which would double its cost.
    pub const FEW_STEPS: f64 = 3.0;
}

/// `structure/preferences.rs`
pub(crate) mod preferences {
    /// Past this many, a place is no better a guess than any other.
    pub const MOST_PREFERENCES: usize = 8;
}

/// `structure/together.rs`
pub(crate) mod together {
    /// A longer formula is not worked out for every group.
    pub const MOST_NODES: usize = 64;
}

/// `multilevel/coarsen.rs`
pub(crate) mod coarsen {
    /// How often each node chooses its cluster.
    pub const PASSES: usize = 3;
}

/// `multilevel/cycle.rs`
pub(crate) mod cycle {
    /// The limit on a merged node's size grows by this from level to level, up to this share of a place.
    pub const GROWTH: f64 = 2.5;
    pub const LARGEST_NODE: f64 = 0.25;
    /// Nor is a node larger than one part in this many of all, so that even two places get many each.
    pub const FEWEST_NODES: f64 = 60.0;
    /// A level that is not smaller than this share of the last is not worth refining.
    pub const LEAST_SHRINKING: f64 = 0.9;
    /// How many proposals one step makes.
    pub const PROPOSALS: usize = 4096;
    /// A level's share of the work follows its number of nodes to this power: the coarse ones decide most.
    pub const SHARE_POWER: f64 = 0.6;
    /// A quick division gets this much work for each node and edge, and this much in all at the least.
    pub const QUICK_WORK: f64 = 30.0;
    pub const LEAST_QUICK_WORK: f64 = 1e7;
}

/// `multilevel/refine.rs`
pub(crate) mod refine {
    /// The temperature at the start of the coarsest level, at the start of any other, and at the end of each, in mean ties.
    pub const MELTING: f64 = 2.0;
    pub const WARM: f64 = 0.5;
    pub const COLD: f64 = 0.08;
    /// What passing a place's room by a mean node costs at the start of a level and at its end, in a mean node's ties.
    pub const OVERFLOW_PRICE: (f64, f64) = (0.3, 3.0);
    /// A place of a coarse level has room for this many mean nodes more, as finer ones can even that out.
    pub const COARSE_SLACK: f64 = 0.5;
    /// One proposal in this many is a place by chance, and one in this many a place that the node is anchored to.
    pub const BY_CHANCE: usize = 32;
    pub const BY_ANCHOR: usize = 4;
}

/// `placing/eject.rs`
pub(crate) mod placing_eject {
    /// How many containers are weighed as the one to make room in, and in how many of those several objects may have to go.
    pub const CONTAINERS: usize = 8;
    pub const CROWDED: usize = 3;
    /// The most objects that make way for one.
    pub const MOST_EJECTED: usize = 32;
    /// What moving an object from its home adds to the trouble of its bulk, while there is hope of doing without, and later.
    pub const UPROOTING: [f64; 2] = [4.0, 0.5];
}

/// `placing/fit.rs`
pub(crate) mod placing_fit {
    /// How many containers an object chooses among by the goals, if it fits any of them.
    pub const FIRST_BATCH: usize = 16;
    /// How many it tries before the others have had their turn: one that fits nowhere must not use up the run.
    pub const GLANCE: usize = 256;
    /// After this many refusals, an object is taken to be bound to the place of its neighbours.
    pub const REFUSALS_AWAY_FROM_NEIGHBOURS: usize = 8;
}

/// `placing/mod.rs`
pub(crate) mod placing {
    /// The most that mending a start takes of the budget, and the most that trading takes of what the first pass leaves:
    /// without groups, and with groups, which the search cannot place.
    pub const REPAIR_SHARE: f64 = 0.3;
    pub const TRADING_SHARE: [f64; 2] = [0.6, 0.85];
}

/// `placing/pool.rs`
pub(crate) mod placing_pool {
    /// Even an object that takes no limited room is some trouble to place.
    pub const LEAST_BULK: f64 = 0.02;
}

/// `placing/trade.rs`
pub(crate) mod placing_trade {
    /// How often a unit may make room, for each of its objects: at first, and at most.
    pub const PATIENCE: (usize, usize) = (4, 256);
    /// Trading ends when it has gained nothing for this many evaluations for each object, or for as long as it had lasted.
    pub const STALE_PER_OBJECT: u64 = 400;
    pub const LEAST_STALE: u64 = 50_000;
    /// However little a unit is worth, it is tried in this share of the rounds.
    pub const LEAST_CHANCE: f64 = 0.03;
    /// The most units that are given up in one trade, and that are then tried in the room that is left.
    pub const MOST_GIVEN_UP: usize = 24;
    pub const REFILLS: usize = 6;
}

/// `placing/units.rs`
pub(crate) mod placing_units {
    /// A priority of 0 is worth this share of the least other.
    pub const NEARLY_NOTHING: f64 = 1e-6;
}

/// `bounds.rs`
pub(crate) mod bounds {
    /// The search stops a little closer than a proof needs, as tidying may give some of it back.
    pub const STOPPING_GAP: f64 = 0.9 * trimtab_ir::OPTIMALITY_GAP;
    /// What rounding leaves of a level whose true value is 0, for each unit of [`Graph::finest_term`].
    pub const ROUNDING: f64 = 1e-14;
}
