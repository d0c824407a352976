//! The `trimtab` command, which the binary and the Python package both run. Each subcommand has a file of its own.

#[cfg(any(feature = "kafka", feature = "kubernetes", feature = "opensearch"))]
mod adapter;
mod check;
mod compare;
mod completions;
mod exit;
mod explain;
mod export;
mod import;
mod init;
mod input;
#[cfg(feature = "kafka")]
mod kafka;
#[cfg(feature = "kubernetes")]
mod kubernetes;
mod locality;
#[cfg(feature = "opensearch")]
mod opensearch;
mod output;
mod pages;
mod plan;
mod progress;
mod report;
mod schema;
mod score;
mod signals;
mod solve;
mod specs;
mod tables;
mod what_if;

use std::ffi::OsString;
use std::time::Instant;

use clap::Parser;
pub use report::end_of;

/// Solves assignment problems: shards onto servers, tasks onto hosts.
#[derive(Parser)]
#[command(name = "trimtab", version, after_help = exit::HELP)]
enum Command {
    /// Write a first problem from a table of containers and a table of objects
    Init(init::Args),
    /// Find a good assignment
    #[command(after_help = exit::HELP)]
    Solve(solve::Args),
    /// Put the moves of a solution in an order that is safe to run
    #[command(after_help = plan::HELP)]
    Plan(plan::Args),
    /// Check that a plan is safe to run
    #[command(after_help = plan::HELP)]
    Replay(plan::ReplayArgs),
    /// Say how far a plan has got, and plan the rest
    #[command(after_help = plan::HELP)]
    Resume(plan::ResumeArgs),
    /// Score the start, or a solution
    Score(score::Args),
    /// Say why an object is where it is, or why constraints conflict and what would mend that
    Explain(explain::Args),
    /// Ask whether a rack can be lost, how much can grow, what moves buy, or what must be bought
    #[command(after_help = what_if::HELP)]
    WhatIf(what_if::Args),
    /// List the mistakes in a problem
    Check(check::Args),
    /// Write one HTML page about a solution, to attach to a change review
    Report(report::Args),
    /// Run every built-in backend on a problem, and hold their claims against each other
    #[command(after_help = compare::HELP)]
    Compare(compare::Args),
    /// Turn files of another format into a problem
    #[command(subcommand)]
    Import(import::Kind),
    /// Write a problem or a solution for another program
    #[command(subcommand)]
    Export(export::Kind),
    /// Place tasks near their data: simulate delay scheduling, and tune Spark's waits
    #[command(subcommand)]
    Locality(locality::Action),
    /// List the constraints and goals, or describe one
    Specs(specs::Args),
    /// Print the JSON Schema of a problem file, for editors
    Schema,
    /// Print a script that completes this command in a shell
    Completions(completions::Args),
}

/// Runs a command line, and gives its exit code. It prints, takes over Ctrl-C and SIGTERM, leaks and may end the process.
pub fn run(line: impl IntoIterator<Item = OsString>) -> u8 {
    let began = Instant::now();
    let result = match Command::parse_from(line) {
        Command::Init(args) => init::run(&args),
        Command::Solve(args) => solve::run(&args, began),
        Command::Plan(args) => plan::run(&args, began),
        Command::Resume(args) => plan::resume(&args, began),
        Command::Replay(args) => plan::replay(&args),
        Command::Score(args) => score::run(&args),
        Command::Explain(args) => explain::run(&args, began),
        Command::WhatIf(args) => what_if::run(&args, began),
        Command::Check(args) => check::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Import(kind) => import::run(&kind),
        Command::Export(kind) => export::run(&kind, began),
        Command::Locality(action) => locality::run(&action),
        Command::Specs(args) => specs::run(&args),
        Command::Schema => schema::run(),
        Command::Completions(args) => completions::run(&args),
    };
    result.unwrap_or_else(exit::Failure::report) as u8
}
