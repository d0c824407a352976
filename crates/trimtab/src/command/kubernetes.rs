//! `trimtab import kubernetes` and `trimtab export kubernetes`.

use std::path::PathBuf;

use trimtab::kubernetes::{ImportOptions, Snapshot};

use super::adapter::{self, Files};
use super::exit::{Exit, Failure};
use super::tables::TableFlags;
use super::{input, output};

pub const IMPORT_HELP: &str = "\
To make the file:
  kubectl get nodes,pods,pdb,pvc,pv,csinodes,namespaces -A -o json > cluster.json";

#[derive(clap::Args)]
pub struct ImportArgs {
    #[command(flatten)]
    files: Files,
    /// Free the nodes that save the most
    #[arg(long, conflicts_with = "balance")]
    consolidate: bool,
    /// Empty these nodes, such as a,b; may be repeated
    #[arg(long, value_name = "NODES", value_delimiter = ',')]
    drain: Vec<String>,
    /// Even out the requests for CPU and memory
    #[arg(long)]
    balance: bool,
    /// A table with a column price, and one of nodes or instance types [default: each node costs 1]
    #[arg(long, value_name = "TABLE", requires = "consolidate")]
    prices: Option<PathBuf>,
    /// Also evict pods that lose the data of an emptyDir, hostPath or ephemeral volume by it
    #[arg(long)]
    evict_local_data: bool,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    /// The problem that `import kubernetes` wrote, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// Its solution
    solution: PathBuf,
    /// Write the script to this file, in place of standard output
    #[arg(short, long, value_name = "SCRIPT")]
    output: Option<PathBuf>,
}

pub fn import(args: &ImportArgs) -> Result<Exit, Failure> {
    args.files.import(|files| {
        let options = ImportOptions::default().with_drain(&args.drain);
        let options = if args.consolidate { options.with_consolidation() } else { options };
        let options = if args.balance { options.with_balance() } else { options };
        let options = if args.evict_local_data { options.with_local_data_evicted() } else { options };
        let options =
            args.prices.iter().try_fold(options, |it, table| it.with_price_table(table, &args.table.options()))?;
        files.iter().try_fold(Snapshot::default(), Snapshot::read)?.import(&options)
    })
}

pub fn export(args: &ExportArgs) -> Result<Exit, Failure> {
    adapter::check_one_stream([&args.problem, &args.solution])?;
    let file = args.output.as_deref().filter(|path| !adapter::is_stream(path));
    file.iter()
        .try_for_each(|file| [&args.problem, &args.solution].iter().try_for_each(|it| output::check_file(file, it)))?;
    let checked = input::problem(&args.problem, false)?.checked;
    let exported = checked.export_kubernetes(&adapter::target(checked, &args.solution)?)?;
    // An older script must not be left there to be run.
    let script = exported.files.first().map_or("#!/usr/bin/env bash\necho 'Nothing to do'\n", |file| &file.1);
    match file {
        Some(file) => {
            output::file(file, |out| out.write_all(script.as_bytes())).and_then(|()| output::text(&exported))?
        }
        None => output::text(script).map(|()| output::to_stderr(&exported.to_string()))?,
    }
    Ok(adapter::exit(&exported))
}
