//! Random graphs and problems, and what must hold of them.
//!
//! A generator reads its choices from a [`Draw`], which is a string of bytes. Property tests and fuzzers both supply
//! such strings, so they share every generator and every claim. A claim that is false panics.

pub mod claims;
mod draw;
pub mod fuzzing;
pub mod graphs;
pub mod problems;
mod property;

pub use draw::Draw;
pub use property::{for_all, samples};
