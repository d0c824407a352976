//! `trimtab explain`.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;

use super::exit::{Exit, Failure};
use super::signals::cancel_on_signal;
use super::solve::Limits;
use super::{input, output};

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// A file with an `assignment`; objects that it omits stay where they start [default: the start]
    solution: Option<PathBuf>,
    /// Say why this object is where it is [default: explain the whole problem]
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// Say why the object is not in this container [default: in any other]
    #[arg(long, value_name = "CONTAINER", requires = "object")]
    to: Option<String>,
    /// Say which object keeps this container from being emptied, and why
    #[arg(long, value_name = "NAME", conflicts_with = "object")]
    container: Option<String>,
    #[command(flatten)]
    limits: Limits,
    /// Print the explanation as JSON, in place of the text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, began: Instant) -> Result<Exit, Failure> {
    if args.problem == Path::new("-") && args.solution.as_ref() == Some(&args.problem) {
        return Err(Failure::usage("the problem and the solution cannot both be on standard input"));
    }
    let checked = input::problem(&args.problem, false)?.checked;
    let stated = args.solution.as_ref().map(|path| input::assignment(path, checked)).transpose()?;
    let assignment = stated.as_deref().unwrap_or(checked.initial());
    let cancel = cancel_on_signal();
    let options = args.limits.options(began.elapsed()).with_cancel(cancel.clone());
    match (&args.object, &args.container) {
        (_, Some(container)) => print(&checked.explain_container(assignment, container, &options)?, args.json)?,
        (Some(object), _) => {
            print(&checked.explain_object(assignment, object, args.to.as_deref(), &options)?, args.json)?
        }
        _ => print(&checked.explain(assignment, &options)?, args.json)?,
    }
    Ok(if cancel.is_cancelled() { Exit::Interrupted } else { Exit::Done })
}

fn print(explanation: &(impl Serialize + Display), as_json: bool) -> Result<(), Failure> {
    if as_json { output::stream(|out| trimtab_io::write_json(explanation, out)) } else { output::text(explanation) }
}
