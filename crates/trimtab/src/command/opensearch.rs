//! `trimtab import opensearch` and `trimtab export opensearch`.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use trimtab::opensearch::{ImportOptions, Snapshot};

use super::adapter::{self, Files};
use super::exit::{Exit, Failure};
use super::plan::{InFlight, TimeLimit};
use super::{input, output};

pub const IMPORT_HELP: &str = "\
The files hold the answers of these APIs. Tables may have ?v or ?format=json:
  _cat/shards  _cat/allocation  _cat/nodeattrs  _cat/nodes
  _cluster/settings?include_defaults  _settings?expand_wildcards=all";

#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    files: Files,
    /// Empty these nodes, such as a,b; may be repeated
    #[arg(long, value_name = "NODES", value_delimiter = ',')]
    drain: Vec<String>,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The problem that `import opensearch` wrote, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// Its solution
    solution: PathBuf,
    /// Write the files to this folder, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    #[command(flatten)]
    in_flight: InFlight,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn import(args: &ImportArgs) -> Result<Exit, Failure> {
    let options = ImportOptions::default().with_drain(&args.drain);
    args.files.import(|files| files.iter().try_fold(Snapshot::default(), Snapshot::read)?.import(&options))
}

pub fn export(args: &ExportArgs, began: Instant) -> Result<Exit, Failure> {
    adapter::check_one_stream([&args.problem, &args.solution])?;
    let is_taken = |it: &&PathBuf| {
        adapter::is_stream(it) || (it.exists() && !fs::read_dir(it).is_ok_and(|mut all| all.next().is_none()))
    };
    if let Some(folder) = args.output.as_ref().filter(is_taken) {
        let cause = "-o needs a new or empty folder, as an earlier export holds the way back";
        return Err(Failure::usage(format!("{}: {cause}", folder.display())));
    }
    let (checked, limits) =
        (input::problem(&args.problem, false)?.checked, args.time_limit.on(args.in_flight.options(), began));
    let exported = checked.export_opensearch(&adapter::target(checked, &args.solution)?, &limits)?;
    let Some(folder) = &args.output else {
        return output::text(format_args!("{exported}\nNothing was saved. To keep the files, add -o FOLDER.\n"))
            .map(|()| adapter::exit(&exported));
    };
    let failed = |error| Failure::Other(Exit::Failed, format!("{}: cannot be written: {error}", folder.display()));
    for (name, text) in &exported.files {
        fs::create_dir_all(folder.join("rollback")).map_err(failed)?;
        output::file(&folder.join(name), |out| out.write_all(text.as_bytes()))?;
    }
    output::text(&exported).map(|()| adapter::exit(&exported))
}
