//! Reading and writing trimtab's files.
//!
//! ```
//! let problem = trimtab_io::parse_problem(r#"{"assignment": {"host0": ["task0"], "host1": []}}"#)?;
//! assert_eq!(problem.containers().len(), 2);
//!
//! let error = trimtab_io::parse_problem(r#"{"assignment": {}, "gaols": []}"#).unwrap_err();
//! assert_eq!(error.to_string(), r#"1:29: /gaols: unknown key "gaols"; did you mean "goals"?"#);
//! # Ok::<(), trimtab_model::Invalid>(())
//! ```

mod atomic;
mod expand;
mod init;
mod json;
mod locate;
mod moves;
mod plan_table;
mod roadef;
mod schema;
mod source;
mod syntax;
pub mod table;
mod write;
mod yaml;

use std::path::Path;

pub use atomic::{check_writable, write_atomically};
pub use init::{InitOptions, Starter, init};
pub use moves::{write_moves_csv, write_plan_csv};
pub use roadef::read_roadef;
pub use schema::problem_schema;
pub use source::{MAX_FILE_BYTES, Source, load};
pub use trimtab_model::document::PartialAssignment;
use trimtab_model::{Invalid, Plan, Previous, Problem, Provenance};
pub use write::{write_json, write_plan, write_problem, write_score, write_solution};

/// Reads the problem in a JSON or YAML file, or on standard input if `path` is `-`, and the tables that it names.
pub fn read_problem(path: impl AsRef<Path>) -> Result<Problem, Invalid> {
    Source::open(path)?.problem()
}

/// Reads a problem from the contents of a JSON or YAML file. It opens no files, so it refuses `tables`.
pub fn parse_problem(bytes: impl AsRef<[u8]>) -> Result<Problem, Invalid> {
    Source::from_bytes(bytes.as_ref())?.problem()
}

/// Reads the assignment of the solution in a file, or on standard input if `path` is `-`.
pub fn read_assignment(path: impl AsRef<Path>, problem: &Problem) -> Result<PartialAssignment, Invalid> {
    Source::open(path)?.assignment(problem)
}

/// Reads the assignment of a solution from the contents of a file.
pub fn parse_assignment(bytes: impl AsRef<[u8]>, problem: &Problem) -> Result<PartialAssignment, Invalid> {
    Source::from_bytes(bytes.as_ref())?.assignment(problem)
}

/// Reads what the solution in a file says of its search: its status, bound and statistics.
pub fn read_provenance(path: impl AsRef<Path>) -> Result<Provenance, Invalid> {
    Source::open(path)?.provenance()
}

/// Reads the solution in a file, or on standard input if `path` is `-`, as one to keep to. Its names are not looked up.
pub fn read_previous(path: impl AsRef<Path>) -> Result<Previous, Invalid> {
    Source::open(path)?.previous()
}

/// Reads the plan in a JSON or CSV file, or on standard input if `path` is `-`.
pub fn read_plan(path: impl AsRef<Path>) -> Result<Plan, Invalid> {
    Source::open(path)?.plan()
}

/// Reads a plan from the contents of a file.
pub fn parse_plan(bytes: impl AsRef<[u8]>) -> Result<Plan, Invalid> {
    Source::from_bytes(bytes.as_ref())?.plan()
}
