//! Specs about what may move.

use trimtab_model::specs::*;

use super::base::every;
use super::{Row, constraint};

pub(super) fn rows() -> Vec<Row> {
    vec![
        constraint("avoidMovingSpec", "a fifth of the tasks", |base| AvoidMovingSpec::new(every(5, &base.fleet.tasks))),
        constraint("bipartiteSwapsSpec", "between two halves of the hosts", |base| {
            BipartiteSwapsSpec::new(every(2, &base.fleet.hosts))
        }),
        constraint("exclusiveSwapsSpec", "each swap has one of a fifth of the tasks", |base| {
            ExclusiveSwapsSpec::default().subset_objects(every(5, &base.fleet.tasks))
        }),
        constraint("groupMoveLimitSpec", "one move in each job", |_| GroupMoveLimitSpec::new("job")),
        constraint("minimizeMovementSpec", "a budget for the memory that changes rack", |base| {
            let budget = 10.0 * base.fleet.tasks.len() as f64;
            MinimizeMovementSpec::new("rack", "memory").do_not_normalize(true).allowance(budget)
        }),
        constraint("movesInProgressSpec", "a twentieth of the tasks", |base| {
            let (fleet, hosts) = (&base.fleet, &base.fleet.hosts);
            let moving = fleet.tasks.iter().zip(&fleet.start).step_by(20);
            MovesInProgressSpec::new(
                moving.map(|(task, from)| MoveInProgress::new(task, &hosts[(from + 1) % hosts.len()])),
            )
        }),
        constraint("nonAcceptingSpec", "a tenth of the hosts", |base| {
            NonAcceptingSpec::new("host", every(10, &base.fleet.hosts))
        }),
        constraint("rasRebalancingMovementSpec", "every host stays 30% full", |_| {
            RasRebalancingMovementSpec::new("host", "cpu").incoming_dimension("memory").limit(Limit::relative(0.3))
        }),
        constraint("throttlingSpec", "the memory that enters or leaves each host", |_| {
            ThrottlingSpec::new("host", "memory").limit(Limit::relative(0.1))
        }),
    ]
}
