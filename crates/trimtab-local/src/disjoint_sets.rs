//! Sets that are joined two at a time.

/// For each thing, another of its set, by which the one that stands for the set is reached.
pub(crate) struct DisjointSets(pub Vec<u32>);

impl DisjointSets {
    /// Each of `count` things by itself.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn root(&mut self, mut at: u32) -> u32 {
        let parent = &mut self.0;
        while parent[at as usize] != at {
            parent[at as usize] = parent[parent[at as usize] as usize];
            at = parent[at as usize];
        }
        at
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let root = self.root(one);
        self.0[root as usize] = self.root(other);
    }

    /// For each thing, the one that stands for its set.
    pub fn into_roots(mut self) -> Vec<u32> {
        (0..self.0.len() as u32).map(|at| self.root(at)).collect()
    }
}
