//! Why a call gave no solution.

use std::fmt;

use trimtab_backend::BackendError;
use trimtab_model::Invalid;

/// Why a call gave no solution. A problem that has no feasible assignment is not an error: see
/// [`Status`](crate::Status).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The problem has mistakes.
    Invalid(Invalid),
    /// The backend is not built in, cannot express the problem, or failed.
    Backend(BackendError),
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

impl From<BackendError> for Error {
    fn from(error: BackendError) -> Self {
        Self::Backend(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(invalid) => invalid.fmt(f),
            Self::Backend(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
