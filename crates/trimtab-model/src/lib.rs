//! Assignment problems, specs, scores and solutions as plain data.

mod ids;

pub use ids::{ContainerId, ObjectId};
