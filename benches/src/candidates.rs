//! Random shifts and swaps, drawn ahead so that drawing them is not timed.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use trimtab_eval::{Engine, Move};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, ObjectId};

/// Enough that the objects they name do not stay in the cache from one pass to the next.
const COUNT: usize = 1 << 19;

/// A move, whatever the assignment.
#[derive(Clone, Copy, Debug)]
pub enum Candidate {
    /// An object goes to a container.
    Shift(ObjectId, ContainerId),
    /// Two objects trade places.
    Swap(ObjectId, ObjectId),
}

impl Candidate {
    /// Calls `evaluate` with the candidate's moves from the engine's assignment.
    #[inline]
    pub fn with_moves<T>(self, engine: &mut Engine, evaluate: impl FnOnce(&mut Engine, &[Move]) -> T) -> T {
        let beside = |object, other| Move { object, to: engine.placement().place(other) };
        let (moves, count) = match self {
            Self::Shift(object, to) => ([Move { object, to }; 2], 1),
            Self::Swap(first, second) => ([beside(first, second), beside(second, first)], 2),
        };
        evaluate(engine, &moves[..count])
    }
}

/// As many shifts as swaps, in random order, uniform over objects and containers.
pub fn draw(graph: &Graph) -> Vec<Candidate> {
    let (objects, containers) = (graph.objects() as u32, graph.containers() as u32);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let candidate = |_| {
        let object = rng.random_range(0..objects);
        if rng.random_bool(0.5) {
            Candidate::Shift(ObjectId(object), ContainerId(rng.random_range(0..containers)))
        } else {
            Candidate::Swap(ObjectId(object), ObjectId((object + rng.random_range(1..objects)) % objects))
        }
    };
    (0..COUNT).map(candidate).collect()
}
