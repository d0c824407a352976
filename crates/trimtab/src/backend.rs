//! The built-in backends, and what it takes to write another.

#[cfg(feature = "testkit")]
pub use trimtab_backend::testkit;
pub use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run};
#[cfg(feature = "local")]
pub use trimtab_local::Local;
use trimtab_model::suggest;

/// The names that backends go by, whether or not this build has them.
pub const NAMES: &[&str] = &["auto", "local", "highs", "cbc", "microlp", "good_lp", "hybrid"];

/// The built-in backend that has this name.
pub fn named(name: &str) -> Result<Box<dyn Backend>, BackendError> {
    match name {
        #[cfg(feature = "local")]
        "auto" | "local" => Ok(Box::new(Local::default())),
        #[cfg(not(feature = "local"))]
        "auto" | "local" => Err(BackendError::NotBuiltIn(format!("backend {name} needs the cargo feature `local`"))),
        _ if NAMES.contains(&name) => Err(BackendError::NotBuiltIn(format!("backend {name} is not built in"))),
        _ => Err(BackendError::NotBuiltIn(suggest::unknown("backend", name, NAMES.iter().copied()))),
    }
}
