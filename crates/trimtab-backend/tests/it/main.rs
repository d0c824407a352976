//! The backend contract, from outside the crate.

mod testkit;
mod verify;
