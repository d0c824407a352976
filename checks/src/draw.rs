//! Choices, read from bytes.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A source of choices. Lower bytes make simpler ones, and once the bytes run out every choice is the simplest.
pub struct Draw(Source);

enum Source {
    Bytes(std::vec::IntoIter<u8>),
    Stream(Box<ChaCha8Rng>),
}

impl Draw {
    /// The choices that these bytes spell.
    pub fn new(bytes: &[u8]) -> Self {
        Self(Source::Bytes(Vec::from(bytes).into_iter()))
    }

    /// Choices without end.
    pub fn seeded(seed: u64) -> Self {
        Self(Source::Stream(Box::new(ChaCha8Rng::seed_from_u64(seed))))
    }

    /// Choices without end for the price of two bytes, so that the size of a table does not shift all that follows.
    pub fn fork(&mut self) -> Self {
        Self::seeded(self.below(1 << 16) as u64)
    }

    /// One byte.
    pub fn byte(&mut self) -> u8 {
        match &mut self.0 {
            Source::Bytes(bytes) => bytes.next().unwrap_or(0),
            Source::Stream(stream) => stream.random(),
        }
    }

    /// A number below `count`, which is from 1 to 65,536.
    pub fn below(&mut self, count: usize) -> usize {
        let high = usize::from(self.byte()) << 8;
        let low = if count > 64 { usize::from(self.byte()) } else { 0 };
        ((high | low) * count) >> 16
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// True about once in `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    /// One of `options`.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// From `low` to `high` things.
    pub fn several<T>(&mut self, low: usize, high: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(low, high)).map(|_| make(self)).collect()
    }

    /// From `low` to `high` different ones of `options`, in any order; fewer if there are not enough.
    pub fn some_of<T: Clone>(&mut self, low: usize, high: usize, options: &[T]) -> Vec<T> {
        let mut left = options.to_vec();
        (0..self.between(low, high).min(options.len())).map(|_| left.remove(self.below(left.len()))).collect()
    }
}
