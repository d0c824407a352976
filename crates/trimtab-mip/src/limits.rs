//! What can cut the building of a model short.

use std::cell::{Cell, OnceCell};

use trimtab_backend::{BackendError, Run, StopReason};
use trimtab_ir::Graph;

use crate::Size;
use crate::source::Source;

/// Memory for one coefficient and for one variable: ours, the solver's copies, and its factorization.
const BYTES_PER_COEFFICIENT: usize = 150;
const BYTES_PER_VARIABLE: usize = 600;
/// Smaller models are not worth asking the system about.
const ALWAYS_FITS: usize = 128 << 20;

pub(crate) const TOO_LARGE_NUMBERS: &str = "numbers that are too large for a solver";

/// Why there is no model.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped(StopReason),
    /// A whole message.
    TooLarge(String),
    /// The operation that has no linear form.
    NotLinear(Source, String),
}

impl Halt {
    /// The error that `who` gives.
    pub fn into_error(self, who: &str, graph: &Graph) -> BackendError {
        let cause = match self {
            Self::Stopped(reason) => return BackendError::Failed(format!("{who} was stopped: {}", reason.as_str())),
            Self::TooLarge(message) => message,
            Self::NotLinear(Source::Node(owner, ..), operation) => {
                let (kind, name) = owner.describe(graph);
                let verdict = if operation == TOO_LARGE_NUMBERS { "" } else { " is not linear: it" };
                format!("the {kind} {name:?}{verdict} needs {operation}")
            }
            Self::NotLinear(_, operation) => format!("the objective needs {operation}"),
        };
        BackendError::Unsupported(format!("{who} cannot take this problem: {cause}; local search can"))
    }
}

pub(crate) struct Limits<'a> {
    run: &'a Run,
    /// In bytes. Unless it is given, it is the machine's.
    memory: OnceCell<usize>,
    calls: Cell<u32>,
    last_size: Cell<usize>,
}

impl<'a> Limits<'a> {
    pub fn new(run: &'a Run, memory: Option<usize>) -> Self {
        Self {
            run,
            memory: memory.map_or_else(OnceCell::new, OnceCell::from),
            calls: Cell::new(0),
            last_size: Cell::new(0),
        }
    }

    /// Halts if the run is over, or if this many coefficients do not fit. It is cheap enough to call for every key.
    pub fn check(&self, coefficients: usize) -> Result<(), Halt> {
        self.calls.set(self.calls.get().wrapping_add(1));
        if self.calls.get() % 64 != 1 && coefficients.abs_diff(self.last_size.get()) < 4096 {
            return Ok(());
        }
        self.last_size.set(coefficients);
        self.admit(Size { variables: 0, coefficients })?;
        self.run.must_stop(0).map_or(Ok(()), |reason| Err(Halt::Stopped(reason)))
    }

    /// Halts if a model of this size does not fit in memory.
    pub fn admit(&self, Size { variables, coefficients }: Size) -> Result<(), Halt> {
        let bytes = variables
            .saturating_mul(BYTES_PER_VARIABLE)
            .saturating_add(coefficients.saturating_mul(BYTES_PER_COEFFICIENT));
        if self.memory.get().is_none() && bytes <= ALWAYS_FITS {
            return Ok(());
        }
        let memory = *self.memory.get_or_init(machine_memory);
        // Solvers count in 32 bits.
        let most = memory.min(i32::MAX as usize / 2 * BYTES_PER_COEFFICIENT);
        if bytes <= most {
            return Ok(());
        }
        let size = match variables {
            0 => format!("more than {coefficients} coefficients"),
            _ => format!("{variables} variables and about {coefficients} coefficients"),
        };
        Err(Halt::TooLarge(format!(
            "its linear model has {size}, which need {} MiB of memory, and the limit is {} MiB",
            bytes >> 20,
            most >> 20
        )))
    }
}

/// The memory of the machine, or of the control group if that has less.
fn machine_memory() -> usize {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let known = [Some(system.total_memory()), system.cgroup_limits().map(|limits| limits.total_memory)];
    known
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0)
        .min()
        .and_then(|bytes| bytes.try_into().ok())
        .unwrap_or(usize::MAX)
}
