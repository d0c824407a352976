//! One adapter for each solver. Each adds its constructor to [`crate::Exact`].

#[cfg(feature = "cbc")]
mod cbc;
#[cfg(feature = "good_lp")]
mod good_lp;
#[cfg(feature = "highs")]
mod highs;
#[cfg(feature = "microlp")]
mod microlp;
