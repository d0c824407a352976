//! What must hold of any graph. Each claim panics if it does not.

mod incremental;
mod scratch;

pub use incremental::{engine_follows_scratch, screen_prices_as_preview};
pub use scratch::scratch_follows_definitions;

/// Whether two results differ only by the rounding of sums whose parts are as large as `scale`.
pub fn is_close(a: f64, b: f64, scale: f64) -> bool {
    (a - b).abs() <= 1e-7 + 1e-10 * scale.max(a.abs())
}
