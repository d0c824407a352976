//! Why an object is where it is, why constraints cannot all hold, and what would mend that.
//!
//! ```
//! use trimtab::specs::CapacitySpec;
//! use trimtab::{Options, Problem, Values};
//!
//! let problem = Problem::builder("shard", "host")
//!     .container("h0", ["a", "b"])
//!     .container("h1", ["c"])
//!     .object_dimension("disk", Values::all(6))
//!     .container_dimension("disk", Values::all(10))
//!     .constraint(CapacitySpec::new("host", "disk").name("disk fits"))
//!     .build()?;
//! let checked = trimtab::check(&problem)?;
//! let explanation = checked.explain(checked.initial(), &Options::default())?;
//! assert!(explanation.conflict_proved);
//! assert_eq!(explanation.conflict, ["disk fits"]);
//! assert_eq!(explanation.remedies[1].summary, "add 1 host like h0");
//! # Ok::<(), trimtab::Error>(())
//! ```

use std::time::Instant;

pub use trimtab_explain::{
    Binding, Blocker, Cause, Change, ContainerExplanation, Explainer, Explanation, ObjectExplanation, Obstacle,
    Operation, ProvedBy, Remedy, Row, RowState, Shortage, Standing, Tally, Verdict, Way,
};
use trimtab_model::{ContainerId, Invalid, Names, ObjectId, Spec, suggest};

use crate::{Checked, Error, Options, backend};

impl Checked {
    /// What is unplaced and binding in an assignment, which holds the container of each object. If it is not a whole
    /// solution: which constraints conflict, and what would mend that. The time limit of `options` is for all of it.
    pub fn explain(&self, assignment: &[ContainerId], options: &Options) -> Result<Explanation, Error> {
        let (run, backend) = (options.run(Instant::now()), backend::named(options.backend())?);
        Ok(self.explainer(assignment)?.whole(&*backend, &run))
    }

    /// Why `object` is where it is in an assignment, and not in the container `to`, or else in any other.
    pub fn explain_object(
        &self,
        assignment: &[ContainerId],
        object: &str,
        to: Option<&str>,
        options: &Options,
    ) -> Result<ObjectExplanation, Error> {
        let (run, backend) = (options.run(Instant::now()), backend::named(options.backend())?);
        let problem = self.problem();
        let object = ObjectId(find(problem.object_name(), problem.objects(), object)?);
        let to = to.map(|to| find(problem.container_name(), problem.containers(), to).map(ContainerId)).transpose()?;
        Ok(self.explainer(assignment)?.object_with(object, to, &*backend, &run))
    }

    /// Sets up to answer any number of questions about an assignment, without searching.
    pub fn explainer<'a>(&'a self, assignment: &'a [ContainerId]) -> Result<Explainer<'a>, Invalid> {
        Explainer::new(self.problem(), self.graph(), assignment)
    }

    /// Says why a container cannot be emptied, by explaining the object in it that is hardest to move.
    ///
    /// An object is passed over if it has no size in the dimension by which the problem drains or counts containers.
    pub fn explain_container(
        &self,
        assignment: &[ContainerId],
        container: &str,
        options: &Options,
    ) -> Result<ObjectExplanation, Error> {
        let (problem, mut explainer) = (self.problem(), self.explainer(assignment)?);
        let at = ContainerId(find(problem.container_name(), problem.containers(), container)?);
        let mut specs =
            problem.goals().iter().map(|it| &it.spec).chain(problem.constraints().iter().map(|it| &it.spec));
        let counted = specs.find_map(|spec| match spec {
            Spec::MinimizeContainers(spec) => problem.dimension(&spec.dimension),
            Spec::ToFree(spec) => problem.dimension(spec.dimension.as_ref()?),
            _ => None,
        });
        let held = (0..assignment.len() as u32).map(ObjectId).filter(|it| assignment[it.index()] == at);
        let held = held.filter(|&object| counted.is_none_or(|it| it.size(0, object, at) > 0.0));
        let ways_out = |object: &ObjectId| {
            let tally = explainer.object(*object, None).containers;
            (tally.worse + tally.equal + tally.better, tally.blocked)
        };
        let missing = || Invalid::new("", format!("nothing has to leave {}", suggest::quoted(container)));
        self.explain_object(
            assignment,
            problem.objects().name(held.min_by_key(ways_out).ok_or_else(missing)?.0),
            None,
            options,
        )
    }
}

fn find(what: &str, names: &Names, name: &str) -> Result<u32, Invalid> {
    names.find(name).ok_or_else(|| Invalid::new("", suggest::unknown(what, name, names.iter())))
}
