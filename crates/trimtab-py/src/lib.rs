//! The module `trimtab._native`, which only the package in python/trimtab calls.
//!
//! Documents cross the border as JSON and columns as bytes, so that the real work needs no GIL.

mod adapters;
mod assignment;
mod background;
mod catalogue;
mod columns;
mod document;
mod encode;
mod failure;
mod pack;
mod part;
mod problem;
mod review;
mod roster;
mod search;
mod session;
mod solution;
mod what_if;

use pyo3::prelude::*;

/// The binary's allocator, for the binary's speed. Python's own memory does not come from it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::panic;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        adapters::{
            export_kafka, export_kubernetes, export_opensearch, import_kafka, import_kubernetes, import_opensearch,
        },
        assignment::Assignment,
        catalogue::{backends, catalogue, schema},
        document::{to_json, write_text},
        problem::Problem,
        review::{plan, plan_csv, replay, report, utilization},
        search::{explain, resume, solve},
        session::{Session, Step},
        solution::{summarize, write_solution},
        what_if::what_if,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::background::silence_panics();
        Ok(())
    }

    /// Runs the command. The process must end afterwards.
    #[pyfunction]
    fn command(py: Python<'_>, line: Vec<OsString>) -> u8 {
        const PANICKED: u8 = 101;
        drop(panic::take_hook());
        py.detach(|| panic::catch_unwind(|| trimtab::command::run(line)).unwrap_or(PANICKED))
    }

    /// Lets the tests see what becomes of a bug.
    #[pyfunction]
    fn panic_for_tests(py: Python<'_>) -> PyResult<()> {
        crate::background::interruptible(py, || panic!("on purpose"))
    }
}
