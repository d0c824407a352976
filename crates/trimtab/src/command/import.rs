//! `trimtab import`.

use std::path::{Path, PathBuf};

use trimtab::io::{read_roadef, write_problem};

use super::exit::{Exit, Failure};
use super::output;

#[derive(clap::Subcommand)]
pub enum Kind {
    /// A Kafka cluster, from what Kafka's tools print and a table of brokers
    #[cfg(feature = "kafka")]
    #[command(after_help = super::kafka::IMPORT_HELP)]
    Kafka(super::kafka::ImportArgs),
    /// A Kubernetes cluster, from what kubectl prints
    #[cfg(feature = "kubernetes")]
    #[command(after_help = super::kubernetes::IMPORT_HELP)]
    Kubernetes(super::kubernetes::ImportArgs),
    /// An OpenSearch or Elasticsearch cluster, from the answers of its APIs
    #[cfg(feature = "opensearch")]
    #[command(after_help = super::opensearch::IMPORT_HELP, visible_alias = "elasticsearch")]
    Opensearch(super::opensearch::ImportArgs),
    /// A machine reassignment instance of the ROADEF/EURO 2012 challenge
    Roadef {
        /// The model file, or - for standard input; it may be gzipped
        model: PathBuf,
        /// The initial assignment, likewise
        initial: PathBuf,
        /// Write to this file, in place of standard output
        #[arg(short, long, value_name = "PROBLEM")]
        output: Option<PathBuf>,
    },
}

pub fn run(kind: &Kind) -> Result<Exit, Failure> {
    match kind {
        #[cfg(feature = "kafka")]
        Kind::Kafka(args) => super::kafka::import(args),
        #[cfg(feature = "kubernetes")]
        Kind::Kubernetes(args) => super::kubernetes::import(args),
        #[cfg(feature = "opensearch")]
        Kind::Opensearch(args) => super::opensearch::import(args),
        Kind::Roadef { model, initial, output } => roadef(model, initial, output.as_deref()),
    }
}

fn roadef(model: &Path, initial: &Path, output: Option<&Path>) -> Result<Exit, Failure> {
    if model == Path::new("-") && initial == model {
        return Err(Failure::usage("the model and the initial assignment cannot both be on standard input"));
    }
    let file = output.filter(|&path| path != Path::new("-"));
    if let Some(file) = file {
        [model, initial].into_iter().try_for_each(|input| output::check_file(file, input))?;
    }
    let problem = read_roadef(model, initial)?;
    match file {
        Some(file) => output::file(file, |out| write_problem(&problem, out))?,
        None => output::stream(|out| write_problem(&problem, out))?,
    }
    Ok(Exit::Done)
}
