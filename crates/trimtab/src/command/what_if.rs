//! `trimtab what-if`.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use trimtab::what_if::read_kinds;
use trimtab::{Checked, Finding, ReportOptions};

use super::exit::{Exit, Failure};
use super::signals::cancel_on_signal;
use super::tables::TableFlags;
use super::{input, output, solve};

pub const HELP: &str = "\
Exit codes:
    0  The answer was found; for --lose, every case fits
    2  Bad input or usage
    5  Some loss does not fit, the sizes do not fit as they are, or no mix is enough";

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    limits: solve::Limits,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
    /// Also write a report on the fleet that opens with the answer
    #[arg(long, value_name = "PAGE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Question {
    /// Can the rest take over if any one item of this scope is lost?
    #[arg(long, value_name = "SCOPE")]
    lose: Option<String>,
    /// By what factor can every size of this dimension grow?
    #[arg(long, value_name = "DIMENSION")]
    grow: Option<String>,
    /// What does each of these budgets of moves buy?
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    moves: Vec<usize>,
    /// Which mix of the kinds of container in this table is the cheapest that makes everything hold?
    #[arg(long, value_name = "TABLE")]
    buy: Option<PathBuf>,
}

pub fn run(args: &Args, began: Instant) -> Result<Exit, Failure> {
    args.report.iter().try_for_each(|file| output::check_file(file, &args.problem))?;
    let loaded = input::problem(&args.problem, false)?;
    loaded.check_output(args.report.as_deref())?;
    let (checked, cancel, Question { lose, grow, moves, buy }) = (loaded.checked, cancel_on_signal(), &args.question);
    let options = args.limits.options(began.elapsed()).with_cancel(cancel.clone());
    let is_ok = if let Some(scope) = lose {
        tell(checked.what_if_lose(scope, None, &options)?, checked, args)?.is_ok()
    } else if let Some(dimension) = grow {
        tell(checked.what_if_grow(dimension, &options)?, checked, args)?.factor >= Some(1.0)
    } else if let Some(table) = buy {
        let kinds = read_kinds(table, checked.problem(), &args.table.options())?;
        tell(checked.what_if_buy(&kinds, &options)?, checked, args)?.price.is_some()
    } else {
        tell(checked.what_if_moves(moves, &options)?, checked, args).map(|_| true)?
    };
    Ok(match () {
        _ if cancel.is_cancelled() => Exit::Interrupted,
        _ if is_ok => Exit::Done,
        _ => Exit::Violated,
    })
}

fn tell<T: Serialize + Display>(answer: T, checked: &Checked, args: &Args) -> Result<T, Failure>
where
    for<'a> &'a T: Into<Finding>,
{
    match args.json {
        true => output::stream(|out| trimtab_io::write_json(&answer, out))?,
        false => output::text(&answer)?,
    }
    if let Some(file) = &args.report {
        let report = checked.report(checked.initial(), &ReportOptions::default().with_finding(&answer))?;
        output::file(file, |out| out.write_all(report.html().as_bytes()))?;
    }
    Ok(answer)
}
