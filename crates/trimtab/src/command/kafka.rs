//! `trimtab import kafka` and `trimtab export kafka`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use trimtab::kafka::{ExportOptions, ImportOptions, Reassignment, Snapshot};
use trimtab::{Checked, Invalid};
use trimtab_io::Source;

use super::adapter::{self, Files, check_one_stream, is_stream};
use super::exit::{Exit, Failure};
use super::plan::{InFlight, TimeLimit};
use super::tables::TableFlags;
use super::{input, output};

pub const IMPORT_HELP: &str = "\
The files are told apart by their content:
  The replicas   kafka-topics.sh --describe, or reassignment JSON
  Their sizes    kafka-log-dirs.sh --describe
  The brokers    A CSV or Excel table with the columns broker, rack and disk, such as: 4,eu-1a,2 TB
                 or, without disks, kafka-broker-api-versions.sh or kafka-cluster.sh list-endpoints
                 With a column log_dir, a row is for one directory
  Their traffic  A table with the columns topic, bytes_in and bytes_out, and perhaps partition";

#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    files: Files,
    /// Empty these brokers, such as 4,5; may be repeated
    #[arg(long, value_name = "IDS", value_delimiter = ',', value_parser = broker)]
    drain: Vec<u32>,
    /// Empty the brokers of this rack; may be repeated
    #[arg(long, value_name = "RACK")]
    drain_rack: Vec<String>,
    /// Drain what can move, even if replicas that have no leader, or that no file lists, stay behind
    #[arg(long)]
    partial_drain: bool,
    /// Leave the balance alone if every broker is this near to its share, and else aim at half of it [default: 1%]
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Let a disk get this full, also while a wave runs [default: 90%, or more if the data needs it]
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_negative_numbers = true)]
    max_fill: Option<f64>,
    /// Add or drop replicas until each partition of a topic has so many, such as orders=3; may be repeated
    #[arg(long, value_name = "TOPIC=N", value_parser = factor)]
    replication_factor: Vec<(String, usize)>,
    /// Spread each topic's replicas and leaders over the brokers, at the price of more copying
    #[arg(long)]
    spread_topics: bool,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The problem that `import kafka` wrote, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// Its solution. Without one, no replica moves, and only the preferred leaders are evened out
    solution: Option<PathBuf>,
    /// Write the files to this folder; those of an earlier export are moved to FOLDER/earlier
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Take the waves from this plan, in place of a solution
    #[arg(long, value_name = "PLAN", conflicts_with = "solution")]
    plan: Option<PathBuf>,
    /// Change a preferred leader only where its replica moves
    #[arg(long)]
    keep_leaders: bool,
    #[command(flatten)]
    in_flight: InFlight,
    #[command(flatten)]
    time_limit: TimeLimit,
}

fn broker(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| "expected the id of a broker, which is a whole number".into())
}

fn factor(text: &str) -> Result<(String, usize), String> {
    let parts = text.split_once('=').and_then(|(topic, factor)| Some((topic.into(), factor.parse().ok()?)));
    parts.ok_or("expected a topic and a number of replicas, such as orders=3".into())
}

fn percent(text: &str) -> Result<f64, String> {
    let points = text.trim_end_matches('%').trim().parse::<f64>().ok().filter(|points| *points >= 0.0);
    points.map(|points| points / 100.0).ok_or("expected a percentage, such as 5 or 0.5%".into())
}

pub fn import(args: &ImportArgs) -> Result<Exit, Failure> {
    let options = ImportOptions::default().with_drain(args.drain.iter().copied());
    let options = args.drain_rack.iter().fold(options, ImportOptions::with_drain_rack);
    let options = if args.partial_drain { options.with_partial_drain() } else { options };
    let options = args.tolerance.into_iter().fold(options, ImportOptions::with_tolerance);
    let options = args.max_fill.into_iter().fold(options, ImportOptions::with_max_fill);
    let options =
        args.replication_factor.iter().fold(options, |it, (topic, factor)| it.with_replication_factor(topic, *factor));
    let options = if args.spread_topics { options.with_topics_spread() } else { options };
    let snapshot = Snapshot::default().with_table_options(args.table.options());
    args.files.import(|files| files.iter().try_fold(snapshot, Snapshot::read)?.import(&options))
}

pub fn export(args: &ExportArgs, began: Instant) -> Result<Exit, Failure> {
    let inputs = || [&args.problem].into_iter().chain(&args.solution).chain(&args.plan);
    check_one_stream(inputs())?;
    let earlier = args.output.as_deref().map_or(Ok(Vec::new()), |folder| earlier_files(folder, inputs()))?;
    let reassignment = reassignment(args, input::problem(&args.problem, false)?.checked, began).inspect_err(|_| {
        if let Some(file) = earlier.first() {
            output::message("warning", &format!("{} is of an earlier export, which is left as it was", file.display()));
        }
    })?;

    let mut text = reassignment.to_string();
    if args.solution.is_none() && args.plan.is_none() {
        text.insert_str(0, "No solution was given, so every replica stays where it is.\n");
    }
    match &args.output {
        Some(folder) => {
            let failed =
                |error| Failure::Other(Exit::Failed, format!("{}: cannot be written: {error}", folder.display()));
            if let Some(kept) = reassignment.write_keeping(folder).map_err(failed)? {
                let kept = kept.display();
                text += &format!("\nThe files of an earlier export, with its way back, were moved to {kept}.\n");
            }
            if !reassignment.is_empty() {
                text += &format!("\n{}", reassignment.instructions(folder));
            }
        }
        None if reassignment.is_empty() => {}
        None => text += "\nNothing was saved. To keep the files, add -o FOLDER.\n",
    }
    output::text(text).map(|()| Exit::Done)
}

/// What an export to `folder` moves aside. None of it may be an input.
fn earlier_files<'a>(folder: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<PathBuf>, Failure> {
    if is_stream(folder) || (folder.exists() && !folder.is_dir()) {
        return Err(Failure::usage(format!("{}: -o needs a folder, as each wave is a file", folder.display())));
    }
    let unusable = |error| Failure::usage(format!("{}: cannot be written: {error}", folder.display()));
    let earlier = Reassignment::earlier_files(folder).map_err(unusable)?;
    let inputs: Vec<_> = inputs.filter_map(|input| input.canonicalize().ok()).collect();
    match earlier.iter().find(|file| file.canonicalize().is_ok_and(|file| inputs.contains(&file))) {
        Some(file) => Err(Failure::usage(format!("{}: the export would overwrite its input", file.display()))),
        None => Ok(earlier),
    }
}

fn reassignment(args: &ExportArgs, checked: &Checked, began: Instant) -> Result<Reassignment, Failure> {
    let options = ExportOptions::default().with_limits(args.time_limit.on(args.in_flight.options(), began));
    let options = if args.keep_leaders { options.with_leaders_kept() } else { options };
    if let Some(path) = &args.plan {
        let source = Source::open(path)?;
        let plan = source.plan()?;
        adapter::check_digest(checked, &plan.problem_digest, path)?;
        let is_in_plan = |fault: &Invalid| fault.errors.iter().any(|error| !error.path.is_empty());
        let placed = |fault| if is_in_plan(&fault) { source.place(fault) } else { fault };
        return Ok(checked.export_kafka_plan(&plan, &options).map_err(placed)?);
    }
    let Some(path) = &args.solution else {
        return Ok(checked.export_kafka(checked.initial(), &options).map_err(|mut invalid| {
            invalid.warn("", "no solution was given, so the end is the start");
            invalid
        })?);
    };
    Ok(checked.export_kafka(&adapter::target(checked, path)?, &options)?)
}
