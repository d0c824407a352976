//! Trying every assignment of a tiny problem, which proves the best.

use trimtab_backend::Run;
use trimtab_eval::Move;
use trimtab_model::ContainerId;

use crate::walker::Walker;

/// Enumeration is used while it is no more than this much work: some tens of milliseconds.
const MOST_WORK: u64 = 40_000_000;

/// Whether all assignments can be tried quickly, and within the budget of evaluations.
pub(crate) fn is_within_reach(walker: &Walker, run: &Run) -> bool {
    let containers = walker.engine.program().graph().containers() as u64;
    let assignments =
        u32::try_from(walker.terrain.movable.len()).ok().and_then(|objects| containers.checked_pow(objects));
    assignments
        .is_some_and(|count| count <= MOST_WORK / walker.tariff.apply && count - 1 <= run.iterations.unwrap_or(count))
}

/// Visits each assignment once, by one move from the last, and ends at the best. False if the run stopped it.
pub(crate) fn visit_all(walker: &mut Walker, run: &Run) -> bool {
    let (terrain, containers) = (walker.terrain.clone(), walker.engine.program().graph().containers() as u32);
    let mut digits = vec![0; terrain.movable.len()];
    let mut is_complete = true;
    // As a counter goes up, its lowest digit that does not roll over says which object takes its next container.
    while let Some(turning) = digits.iter().position(|&digit| digit + 1 < containers) {
        if walker.spent.evaluations.is_multiple_of(1024) && run.must_stop(walker.spent.evaluations).is_some() {
            is_complete = false;
            break;
        }
        digits[..turning].fill(0);
        digits[turning] += 1;
        let object = terrain.movable[turning];
        let to = ContainerId((walker.engine.placement().place(object).0 + 1) % containers);
        walker.spend(1);
        walker.force(&[Move { object, to }]);
        walker.keep_if_best();
    }
    walker.return_to_best();
    is_complete
}
