//! The built-in backends, and what it takes to write another.

#[cfg(feature = "testkit")]
pub use trimtab_backend::testkit;
pub use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run};
pub use trimtab_hybrid::Hybrid;
#[cfg(feature = "local")]
pub use trimtab_local::Local;
#[cfg(feature = "good_lp")]
pub use trimtab_mip::good_lp;
pub use trimtab_mip::{Exact, Piece};
use trimtab_model::suggest;

/// The names that backends go by, whether or not this build has them.
pub const NAMES: &[&str] = &["auto", "local", "highs", "cbc", "microlp", "good_lp", "hybrid"];

/// The built-in backend that has this name.
pub fn named(name: &str) -> Result<Box<dyn Backend>, BackendError> {
    match name {
        #[cfg(feature = "local")]
        "auto" => Ok(Box::new(crate::auto::Auto::new(Local::default()))),
        #[cfg(feature = "local")]
        "local" => Ok(Box::new(Local::default())),
        #[cfg(feature = "highs")]
        "highs" => Ok(Box::new(Exact::highs())),
        #[cfg(feature = "cbc")]
        "cbc" => Ok(Box::new(Exact::cbc())),
        #[cfg(feature = "microlp")]
        "microlp" => Ok(Box::new(Exact::microlp())),
        #[cfg(feature = "good_lp")]
        "good_lp" => Ok(Box::new(Exact::good_lp_with_cbc_program())),
        #[cfg(feature = "local")]
        "hybrid" => match best_exact() {
            Some(exact) => Ok(Box::new(Hybrid::new(Local::default(), exact))),
            None => Err(BackendError::NotBuiltIn(why_missing(name))),
        },
        _ => Err(BackendError::NotBuiltIn(why_missing(name))),
    }
}

#[cfg(feature = "local")]
fn best_exact() -> Option<Exact> {
    let ranked = [
        #[cfg(feature = "highs")]
        Exact::highs(),
        #[cfg(feature = "cbc")]
        Exact::cbc(),
        #[cfg(feature = "microlp")]
        Exact::microlp(),
    ];
    ranked.into_iter().next()
}

/// The backends of this build that work alone, which leaves out `auto` and `hybrid`.
pub fn built_in() -> Vec<Box<dyn Backend>> {
    ["local", "highs", "cbc", "good_lp", "microlp"].into_iter().filter_map(|name| named(name).ok()).collect()
}

fn why_missing(name: &str) -> String {
    let (feature, packages) = match name {
        "auto" | "local" => ("local", ""),
        "hybrid" => ("local", ", and one of `microlp`, `highs` and `cbc`"),
        "microlp" => (name, ""),
        "highs" => (name, ", and a C++ compiler, CMake and libclang (on Debian: g++ make cmake libclang-dev)"),
        "cbc" => (name, ", and the CBC library (on Debian: coinor-libcbc-dev pkg-config)"),
        "good_lp" => (name, ", and the program cbc (on Debian: coinor-cbc)"),
        _ => return suggest::unknown("backend", name, NAMES.iter().copied()),
    };
    format!("backend {name} is not built in: it needs the cargo feature `{feature}`{packages}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backend_that_is_left_out_names_its_feature_and_packages() {
        let wanted = "backend cbc is not built in: it needs the cargo feature `cbc`, \
                      and the CBC library (on Debian: coinor-libcbc-dev pkg-config)";
        assert_eq!(why_missing("cbc"), wanted);
    }
}
