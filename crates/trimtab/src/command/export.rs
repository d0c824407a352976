//! `trimtab export`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use trimtab::ModelFormat;

use super::exit::{Exit, Failure};
use super::{input, output};

#[derive(clap::Subcommand)]
pub enum Kind {
    /// The reassignment files that take a Kafka cluster to a solution, wave by wave
    #[cfg(feature = "kafka")]
    Kafka(super::kafka::ExportArgs),
    /// A script that cordons the Kubernetes nodes that can go, and evicts their pods
    #[cfg(feature = "kubernetes")]
    Kubernetes(super::kubernetes::ExportArgs),
    /// The requests that take an OpenSearch or Elasticsearch cluster to a solution, wave by wave
    #[cfg(feature = "opensearch")]
    #[command(visible_alias = "elasticsearch")]
    Opensearch(super::opensearch::ExportArgs),
    /// The linear model, in the LP format
    Lp(Args),
    /// The linear model, in free MPS
    Mps(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// The positions before --position are held to their values in this solution
    #[arg(requires = "position")]
    solution: Option<PathBuf>,
    /// The position of the objective to minimize [default: 0]
    #[arg(long, value_name = "N")]
    position: Option<usize>,
    /// Write to this file, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[cfg_attr(not(any(feature = "kafka", feature = "opensearch")), allow(unused_variables))]
pub fn run(kind: &Kind, began: Instant) -> Result<Exit, Failure> {
    match kind {
        #[cfg(feature = "kafka")]
        Kind::Kafka(args) => super::kafka::export(args, began),
        #[cfg(feature = "kubernetes")]
        Kind::Kubernetes(args) => super::kubernetes::export(args),
        #[cfg(feature = "opensearch")]
        Kind::Opensearch(args) => super::opensearch::export(args, began),
        Kind::Lp(args) => model(ModelFormat::Lp, args),
        Kind::Mps(args) => model(ModelFormat::Mps, args),
    }
}

fn model(format: ModelFormat, args: &Args) -> Result<Exit, Failure> {
    if args.problem == Path::new("-") && args.solution.as_ref() == Some(&args.problem) {
        return Err(Failure::usage("the problem and the solution cannot both be on standard input"));
    }
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    file.map_or(Ok(()), |file| output::check_file(file, &args.problem))?;
    let loaded = input::problem(&args.problem, false)?;
    loaded.check_output(file)?;
    let checked = loaded.checked;
    let stated = args.solution.as_ref().map(|path| input::assignment(path, checked)).transpose()?;
    let (position, last) = (args.position.unwrap_or(0), checked.problem().levels() - 1);
    let has_unassigned = checked.problem().nowhere().is_some();
    if position > last {
        return Err(Failure::usage(format!("--position is {position}, but the objective ends at position {last}")));
    }
    if (position > 0 || (has_unassigned && args.position.is_some())) && stated.is_none() {
        return Err(Failure::usage(format!(
            "--position {position} needs a solution, to settle the positions before it"
        )));
    }
    if args.position.is_none() && has_unassigned {
        let hint = "for the objective, give a solution and --position";
        output::message("warning", &format!("the file minimizes only what is left unplaced; {hint}"));
    } else if args.position.is_none() && last > 0 {
        let hint = "for a later one, give a solution and --position";
        output::message(
            "warning",
            &format!("the file minimizes only position 0 of the objective's 0 to {last}; {hint}"),
        );
    }
    let text = match &stated {
        Some(assignment) => checked.export_position(format, position, assignment)?,
        None => checked.export(format, &[])?,
    };
    match file {
        Some(file) => output::file(file, |out| out.write_all(text.as_bytes()))?,
        None => output::text(text)?,
    }
    Ok(Exit::Done)
}
