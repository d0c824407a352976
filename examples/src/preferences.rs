//! Host preferences: tasks like or dislike particular hosts.

use trimtab::specs::{AssignmentAffinitiesSpec, AssignmentAffinity};
use trimtab::{Invalid, Problem};

/// A host that a task does not mention counts as 0, and `task3` mentions none.
pub fn problem() -> Result<Problem, Invalid> {
    let affinities = [
        ("task0", "host0", 1.0),
        ("task0", "host1", 2.0),
        ("task0", "host2", 3.0),
        ("task1", "host0", -2.0),
        ("task1", "host2", -3.0),
        ("task2", "host1", 1.4),
    ];
    let affinities = affinities.map(|(task, host, affinity)| AssignmentAffinity::new(task, host, affinity));
    Problem::builder("task", "host")
        .container("host0", ["task0", "task1", "task2", "task3"])
        .empty_containers(["host1", "host2"])
        .goal(AssignmentAffinitiesSpec::new("host", affinities).name("preferences"))
        .build()
}
