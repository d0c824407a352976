//! The search on problems that are too large to enumerate, but whose answers can be worked out by hand.

mod bounds;
mod landscapes;
mod pieces;
mod strategies;
mod support;
mod threads;

use trimtab_backend::testkit;
use trimtab_local::Local;

#[test]
fn passes_the_test_kit() {
    testkit::assert_passes(&Local::new());
}

#[test]
fn passes_the_test_kit_by_searching_alone() {
    testkit::assert_passes(&Local::without_enumeration());
}
