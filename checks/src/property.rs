//! Running a claim on many random cases.

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::Draw;

/// Enough for the largest case that any generator makes.
const BYTES: usize = 768;

/// Runs `claim` on `cases` random draws, and then again on the simplest one that it can find to fail.
///
/// The draws are the same on every run. `PROPTEST_CASES` sets another number, and `PROPTEST_RNG_SEED` other draws.
pub fn for_all(cases: u32, claim: impl Fn(&mut Draw)) {
    let mut config = Config { failure_persistence: None, max_shrink_time: 20_000, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    let outcome = TestRunner::new(config).run(&vec(any::<u8>(), BYTES), |bytes| {
        claim(&mut Draw::new(&bytes));
        Ok(())
    });
    if let Err(TestError::Fail(_, bytes)) = &outcome {
        eprintln!("\nThe simplest failing case:");
        claim(&mut Draw::new(bytes));
    }
    outcome.unwrap();
}

/// The same `count` draws on every run, for tests of what a generator makes.
pub fn samples(count: u64) -> impl Iterator<Item = Draw> {
    (0..count).map(Draw::seeded)
}
