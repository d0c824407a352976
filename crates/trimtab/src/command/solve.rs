//! `trimtab solve`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use trimtab::io::{write_moves_csv, write_solution};
use trimtab::{Options, PlanSummary, Problem, Solution, Summary, backend};

use super::exit::{Exit, Failure};
use super::progress::ProgressLine;
use super::signals::cancel_on_signal;
use super::{input, output, pages, plan};

const LONGEST_SECONDS: f64 = 365.0 * 24.0 * 3600.0;
/// Sorting and writing a move takes as long as writing this many objects.
const MOVE_IN_OBJECTS: u32 = 2;
const MOST_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// Write the solution to this file; to a .csv file, only its moves
    #[arg(short, long, value_name = "SOLUTION")]
    output: Option<PathBuf>,
    /// How to solve it
    #[arg(long, default_value = "auto", value_parser = PossibleValuesParser::new(backend::NAMES))]
    backend: String,
    #[command(flatten)]
    limits: Limits,
    /// Start from this earlier solution, and keep to it unless a change gains enough
    #[arg(long, value_name = "SOLUTION")]
    previous: Option<PathBuf>,
    /// Move an object only if that lowers the objective by this much [default: 0, or a measured amount with --previous]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    min_gain: Option<f64>,
    /// Move at most this many objects; placing an unassigned one is no move
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_moves: Option<usize>,
    #[command(flatten)]
    plan: plan::Wanted,
    /// Print the solution as JSON, in place of the summary
    #[arg(long)]
    json: bool,
    /// Print no progress and no summary
    #[arg(short, long)]
    quiet: bool,
    /// Refuse a problem that has warnings
    #[arg(long)]
    strict: bool,
}

/// The flags of any subcommand that searches.
#[derive(clap::Args)]
pub struct Limits {
    /// Limit the whole run, loading and writing included [default: until converged, 60 at most]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Limit the evaluations; without a time limit, the result is then repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    iterations: Option<u64>,
    /// The source of random choices
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// Search on this many threads [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl Limits {
    /// The options of a search, when `spent` of the time limit goes to other work.
    pub fn options(&self, spent: Duration) -> Options {
        let mut options = Options::default().with_seed(self.seed);
        if let Some(limit) = self.time_limit {
            options = options.with_time_limit(limit.saturating_sub(spent));
        }
        if let Some(iterations) = self.iterations {
            options = options.with_iterations(iterations);
        }
        if let Some(threads) = self.threads {
            options = options.with_threads(threads.into());
        }
        options
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(format!("expected a number of seconds, from 0 to {LONGEST_SECONDS}"))
}

fn write(file: &Path, problem: &Problem, solution: &Solution) -> Result<(), Failure> {
    match output::is_csv(file) {
        true => output::file(file, |out| write_moves_csv(problem, &solution.assignment, out)),
        false => output::file(file, |out| write_solution(solution, out)),
    }
}

pub fn run(args: &Args, began: Instant) -> Result<Exit, Failure> {
    pages::suit(args.limits.time_limit);
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let prints_json = args.json || (args.output.is_some() && file.is_none());
    let prints_summary = !prints_json && !args.quiet;
    let backend = backend::named(&args.backend)?;
    file.map_or(Ok(()), |file| output::check_file(file, &args.problem))?;
    let plan_file = args.plan.file(&args.problem, file)?;
    if args.problem == Path::new("-") && args.previous.as_ref() == Some(&args.problem) {
        return Err(Failure::usage("the problem and the previous solution cannot both be on standard input"));
    }
    let loaded = input::problem(&args.problem, args.strict)?;
    [file, plan_file].into_iter().try_for_each(|file| loaded.check_output(file))?;
    let previous = args.previous.as_ref().map(|path| input::previous(path, loaded.checked)).transpose()?;

    let outputs =
        [file.is_some(), plan_file.is_some(), prints_json, prints_summary].into_iter().filter(|&wanted| wanted).count();
    let writing = loaded.writing * outputs as u32;
    let cancel = cancel_on_signal();
    let spent = began.elapsed() + loaded.exiting + writing * loaded.checked.problem().objects().len() as u32;
    let mut options = args.limits.options(spent).with_time_per_move(writing * MOVE_IN_OBJECTS).with_cancel(cancel);
    if let Some(previous) = previous {
        options = options.with_previous(previous);
    }
    options = args.min_gain.into_iter().fold(options, Options::with_min_gain);
    if let Some(moves) = args.max_moves {
        options = options.with_max_moves(moves);
    }
    let progress = ProgressLine::on_terminal(began).filter(|_| !args.quiet);
    if let Some(progress) = &progress {
        options = options.with_progress(progress.listener());
    }
    let (solution, plan) = Box::leak(Box::new(match plan_file {
        Some(_) => args.plan.solve(loaded.checked, &options.with_backend(&args.backend))?,
        None => (loaded.checked.solve_with(&*backend, &options)?, None),
    }));
    drop(progress);
    let loading = began.elapsed().as_secs_f64() - solution.stats.seconds;
    solution.stats.history.iter_mut().for_each(|sample| sample.seconds += loading);
    solution.stats.seconds += loading;

    // If the file fails after all, what was to be printed still is: it may be the only copy.
    let written = file.map_or(Ok(()), |file| write(file, loaded.checked.problem(), solution));
    let written = written.and(plan_file.zip(plan.as_ref()).map_or(Ok(()), |(file, plan)| plan::write(file, plan)));
    if prints_json {
        output::stream(|out| write_solution(solution, out))?;
    } else if prints_summary {
        let hint = if file.or(plan_file).is_none() && solution.moved().next().is_some() {
            "\nNothing was saved. To keep a solution, add -o FILE.\n"
        } else {
            ""
        };
        output::text(format_args!("{}{hint}", Summary::new(loaded.checked.problem(), solution)))?;
        plan.iter().try_for_each(|plan| output::text(format_args!("\n{}", PlanSummary::new(plan))))?;
    }
    written.map(|()| plan::exit_with(Exit::of(solution), plan.as_ref()))
}
