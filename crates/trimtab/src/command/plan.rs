//! `trimtab plan`, `replay` and `resume`, and what `solve --plan` shares with them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use trimtab::io::{write_plan, write_plan_csv};
use trimtab::{Checked, Options, Plan, PlanLimits, PlanOptions, PlanSummary, Solution};
use trimtab_io::Source;

use super::exit::{Exit, Failure};
use super::signals::cancel_on_signal;
use super::{input, output, solve};

pub const HELP: &str = "\
Exit codes:
    0  Every move is in a safe wave, and the plan ends with everything placed and only SOFT constraints broken
    1  A failure that is not the input's fault
    2  Bad input or usage; for replay, also a plan that is not safe
    5  The waves are safe, but moves are blocked, or the plan ends with a constraint broken or an object unplaced";

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// A file with the `assignment` to reach; objects that it omits stay where they start
    solution: PathBuf,
    /// Write the plan to this file, as CSV if its name ends in .csv
    #[arg(short, long, value_name = "PLAN")]
    output: Option<PathBuf>,
    #[command(flatten)]
    in_flight: InFlight,
    #[command(flatten)]
    rates: Rates,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// Print the plan as JSON, in place of the summary
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ResumeArgs {
    /// The problem with the fleet as it is now, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// The plan that has been run in part
    plan: PathBuf,
    /// Do not try this object's next move again, now or in later resumes; may be repeated
    #[arg(long, value_name = "OBJECT")]
    rule_out: Vec<String>,
    /// Write the rest of the plan to this file, as CSV if its name ends in .csv
    #[arg(short, long, value_name = "PLAN")]
    output: Option<PathBuf>,
    #[command(flatten)]
    in_flight: InFlight,
    #[command(flatten)]
    rates: Rates,
    #[command(flatten)]
    search: solve::Limits,
    /// Print the plan as JSON, in place of the summary
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// The plan file, in JSON or CSV
    plan: PathBuf,
    #[command(flatten)]
    in_flight: InFlight,
}

/// The flags that limit what is in flight.
#[derive(clap::Args)]
pub struct InFlight {
    /// Limit what arrives at once at one container (4, disk=200GB) or item (rack:disk=1TB); may be repeated
    #[arg(long, value_name = "LIMIT", allow_negative_numbers = true)]
    max_in: Vec<String>,
    /// Limit what leaves one at once, in the same forms
    #[arg(long, value_name = "LIMIT", allow_negative_numbers = true)]
    max_out: Vec<String>,
    /// Limit what moves at once in the whole fleet (50, disk=5TB); may be repeated
    #[arg(long, value_name = "LIMIT", allow_negative_numbers = true)]
    max_in_flight: Vec<String>,
    /// Limit the objects that move at once of each group (job=1, job=25%) or of one (job:web=3) [default: 1 for copies]
    #[arg(long, value_name = "PARTITION=N")]
    max_per_group: Vec<String>,
}

impl InFlight {
    pub fn options(&self) -> PlanOptions {
        let mut limits = PlanLimits::default();
        [limits.max_in, limits.max_out, limits.max_in_flight, limits.max_per_group] =
            [&self.max_in, &self.max_out, &self.max_in_flight, &self.max_per_group]
                .map(|flags| flags.iter().map(Into::into).collect());
        PlanOptions::default().with_limits(limits)
    }
}

#[derive(clap::Args)]
struct Rates {
    /// What a container (disk=100MB) or item (rack:disk=1GB) can send, and receive, each second; may be repeated
    #[arg(long, value_name = "DIMENSION=AMOUNT", allow_negative_numbers = true)]
    rate: Vec<String>,
}

impl Rates {
    fn beside(&self, in_flight: &InFlight) -> PlanOptions {
        self.rate.iter().fold(in_flight.options(), PlanOptions::with_rate)
    }
}

#[derive(clap::Args)]
pub struct TimeLimit {
    /// Stop looking for a safe order after this long, loading included [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = solve::seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
}

impl TimeLimit {
    /// `options`, with what is left for a command that `began` then.
    pub fn on(&self, options: PlanOptions, began: Instant) -> PlanOptions {
        self.time_limit
            .iter()
            .fold(options, |options, limit| options.with_time_limit(limit.saturating_sub(began.elapsed())))
    }
}

/// The flags of `solve` that ask for a plan.
#[derive(clap::Args)]
pub struct Wanted {
    /// Choose an assignment that can be reached safely, and write the plan that reaches it to this JSON or .csv file
    #[arg(long, value_name = "PLAN")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    in_flight: InFlight,
    #[command(flatten)]
    rates: Rates,
}

impl Wanted {
    /// The file for the plan, if one is wanted. It must be neither the `problem` nor the `solution`.
    pub fn file(&self, problem: &Path, solution: Option<&Path>) -> Result<Option<&Path>, Failure> {
        let Some(file) = self.plan.as_deref() else {
            let is_limited = self.rates.beside(&self.in_flight) != PlanOptions::default();
            let misplaced =
                || Failure::usage("--rate and the limits on what is in flight are for a plan; add --plan PLAN");
            return if is_limited { Err(misplaced()) } else { Ok(None) };
        };
        if is_stream(file) {
            return Err(Failure::usage("--plan needs a file, as standard output is for the solution"));
        }
        check_output(file, problem, solution).map(|()| Some(file))
    }

    pub fn solve(&self, checked: &Checked, options: &Options) -> Result<(Solution, Option<Plan>), Failure> {
        let (solution, plan) = checked.solve_and_plan(options, &self.rates.beside(&self.in_flight))?;
        Ok((solution, Some(plan)))
    }
}

fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn check_output(file: &Path, problem: &Path, solution: Option<&Path>) -> Result<(), Failure> {
    output::check_file(file, problem)?;
    // A file that is yet to be written is known by its folder and its name.
    let identity = |path: &Path| {
        let by_folder = || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(by_folder)
    };
    if solution.and_then(identity).is_some_and(|solution| Some(solution) == identity(file)) {
        return Err(Failure::usage(format!("{}: the plan would overwrite the solution", file.display())));
    }
    Ok(())
}

pub fn write(file: &Path, plan: &Plan) -> Result<(), Failure> {
    output::file(file, |out| if output::is_csv(file) { write_plan_csv(plan, out) } else { write_plan(plan, out) })
}

/// `exit`, unless that would call a plan done that leaves something undone.
pub fn exit_with(exit: Exit, plan: Option<&Plan>) -> Exit {
    match exit {
        Exit::Done if plan.is_some_and(|plan| !plan.is_ok()) => Exit::Violated,
        exit => exit,
    }
}

pub fn run(args: &Args, began: Instant) -> Result<Exit, Failure> {
    if is_stream(&args.problem) && is_stream(&args.solution) {
        return Err(Failure::usage("the problem and the solution cannot both be on standard input"));
    }
    let file = args.output.as_deref().filter(|&path| !is_stream(path));
    file.map_or(Ok(()), |file| check_output(file, &args.problem, Some(&args.solution)))?;
    let loaded = input::problem(&args.problem, false)?;
    loaded.check_output(file)?;
    let checked = loaded.checked;
    let target = input::assignment(&args.solution, checked)?;
    let plan = checked.plan(&target, &args.time_limit.on(args.rates.beside(&args.in_flight), began))?;
    deliver(&plan, args.output.as_deref(), args.json)
}

/// Writes a plan to its `output`, and prints it or its summary.
fn deliver(plan: &Plan, output: Option<&Path>, as_json: bool) -> Result<Exit, Failure> {
    let file = output.filter(|&path| !is_stream(path));
    let written = file.map_or(Ok(()), |file| write(file, plan));
    if as_json || (output.is_some() && file.is_none()) {
        output::stream(|out| write_plan(plan, out))?;
    } else {
        let is_lost = file.is_none() && !plan.waves.is_empty();
        // The summary's last line is its verdict, so nothing may follow it.
        let hint = if is_lost { "Nothing was saved. To keep a plan, add -o FILE.\n\n" } else { "" };
        output::text(format_args!("{hint}{}", PlanSummary::new(plan)))?;
    }
    written.map(|()| exit_with(Exit::Done, Some(plan)))
}

pub fn resume(args: &ResumeArgs, began: Instant) -> Result<Exit, Failure> {
    if is_stream(&args.problem) && is_stream(&args.plan) {
        return Err(Failure::usage("the problem and the plan cannot both be on standard input"));
    }
    let file = args.output.as_deref().filter(|&path| !is_stream(path));
    file.map_or(Ok(()), |file| check_output(file, &args.problem, None))?;
    let loaded = input::problem(&args.problem, false)?;
    loaded.check_output(file)?;
    let (plan, limits) = (Source::open(&args.plan)?.plan()?, args.rates.beside(&args.in_flight));
    let options = args.search.options(began.elapsed()).with_cancel(cancel_on_signal());
    deliver(&loaded.checked.resume(&plan, &args.rule_out, &limits, &options)?, args.output.as_deref(), args.json)
}

pub fn replay(args: &ReplayArgs) -> Result<Exit, Failure> {
    if is_stream(&args.problem) && is_stream(&args.plan) {
        return Err(Failure::usage("the problem and the plan cannot both be on standard input"));
    }
    let checked = input::problem(&args.problem, false)?.checked;
    let source = Source::open(&args.plan)?;
    let (plan, digest) = (source.plan()?, checked.problem().digest());
    if let Some(claimed) = plan.problem_digest.as_ref().filter(|&claimed| *claimed != digest) {
        let file = args.plan.display();
        output::message("warning", &format!("{file}: this is for another problem (digest {claimed}, not {digest})"));
    }
    let plan = checked.recheck(plan, &args.in_flight.options()).map_err(|fault| {
        // A fault without a path is in the flags.
        if fault.errors.iter().all(|error| error.path.is_empty()) { fault } else { source.place(fault) }
    })?;
    let has_dependencies = plan.moves().any(|step| step.after.is_some());
    let orders = if has_dependencies { ", and so is any order that heeds `after`" } else { "" };
    output::text(format_args!("Every wave is safe{orders}.\n{}", PlanSummary::new(&plan)))?;
    Ok(exit_with(Exit::Done, Some(&plan)))
}
