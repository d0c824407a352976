//! Cross-checks on random problems with specs of every kind.

mod bounds;
mod corpus;
mod evaluation;
mod exact;
mod explanations;
mod generator;
mod imports;
mod input;
mod large;
mod pieces;
mod placing;
mod search;
mod sessions;
mod steering;
mod units;
