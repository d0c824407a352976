//! Whether moves in different parts of the containers can be priced without regard to each other.

use trimtab_ir::{Load, NOWHERE};

use super::Program;
use crate::kernel::KernelPlan;
use crate::screen::is_local;

impl Program {
    /// Whether moves in different blocks leave each other's cells alone, or meet only where their prices add up.
    /// `block_of` gives each container's block. Only then may [`Engine::carry_over`](crate::Engine::carry_over) be used.
    pub fn adds_up_over(&self, block_of: &[u32]) -> bool {
        let mut kernels = self.lanes.iter().map(|lane| &lane.kernel).chain(&self.kernels);
        let mut others = self.vectors.iter().map(|it| &it.load).chain(self.pairs.iter().map(|it| &it.load));
        self.general.stages() == 0
            && self.groups.is_empty()
            && kernels.all(|kernel| adds_up(kernel, block_of))
            && others.all(|load| keeps_places_whole(load, block_of))
    }
}

fn adds_up(kernel: &KernelPlan, block_of: &[u32]) -> bool {
    let inner = kernel.rollups.iter().flat_map(|rollup| &rollup.inner);
    let is_linear = kernel.pieces.iter().map(|(piece, _)| piece).chain(inner).all(|piece| piece.op.is_none());
    is_linear || (is_local(&kernel.load) && keeps_places_whole(&kernel.load, block_of))
}

fn keeps_places_whole(load: &Load, block_of: &[u32]) -> bool {
    let mut block_of_place = rustc_hash::FxHashMap::default();
    let mut placed = load.place_of.iter().zip(block_of).filter(|pair| *pair.0 != NOWHERE);
    placed.all(|(place, block)| *block_of_place.entry(place).or_insert(block) == block)
}
