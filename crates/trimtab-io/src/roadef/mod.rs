//! Machine reassignment instances, in the files of the ROADEF/EURO 2012 challenge.

mod convert;
mod instance;
mod numbers;

use std::path::Path;

use instance::Instance;
use trimtab_model::{Invalid, Problem};

use crate::Source;

/// Reads an instance of the ROADEF/EURO 2012 challenge from its model file and its initial assignment.
///
/// Processes are named `p0`, `p1`… and machines `m0`, `m1`…, in the files' order. An assignment is feasible exactly when
/// it is in the challenge, and the objective's only position is the challenge's cost.
pub fn read_roadef(model: impl AsRef<Path>, initial: impl AsRef<Path>) -> Result<Problem, Invalid> {
    let instance = Instance::read(&Source::open(model)?)?;
    let start = instance.read_start(&Source::open(initial)?)?;
    convert::problem(&instance, &start)
}
