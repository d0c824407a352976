//! Moves in sequence, with those that must run together side by side.

use crate::rules::Step;

/// The number of the bundle that holds the moves in progress. It may be empty.
pub(crate) const IN_PROGRESS: u32 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Bundles {
    steps: Vec<Step>,
    /// Where each begins, and then where the last ends.
    starts: Vec<usize>,
}

impl Bundles {
    pub fn new(in_progress: &[Step]) -> Self {
        Self { steps: in_progress.to_vec(), starts: vec![0, in_progress.len()] }
    }

    pub fn push(&mut self, steps: &[Step]) {
        self.steps.extend(steps);
        self.starts.push(self.steps.len());
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, bundle: u32) -> &[Step] {
        &self.steps[self.starts[bundle as usize]..self.starts[bundle as usize + 1]]
    }

    /// Each with its number, that of the moves in progress first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = (u32, &[Step])> {
        (0..self.count() as u32).map(|bundle| (bundle, self.get(bundle)))
    }

    /// Without the moves in progress.
    pub fn planned(&self) -> impl Iterator<Item = (u32, &[Step])> {
        self.all().skip(1)
    }

    /// The moves that are not in progress.
    pub fn steps(&self) -> &[Step] {
        &self.steps[self.starts[1]..]
    }
}
