//! What the imports and exports of real systems have in common.

#![cfg_attr(not(all(feature = "kubernetes", feature = "opensearch")), allow(dead_code))]

use std::path::{Path, PathBuf};

use trimtab::io::{read_assignment, write_problem};
use trimtab::{Checked, ContainerId, Invalid};
use trimtab_adapters::{Exported, Imported};

use super::exit::{Exit, Failure};
use super::output;

#[derive(clap::Args)]
pub struct Files {
    /// The files, in any order, or - for standard input; they may be gzipped
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write to this file, in place of standard output
    #[arg(short, long, value_name = "PROBLEM")]
    output: Option<PathBuf>,
}

pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn check_one_stream<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    match inputs.into_iter().filter(|path| is_stream(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::usage("only one file can be on standard input")),
    }
}

impl Files {
    /// Writes the problem that `import` makes of them, and says what it has to say.
    pub fn import(&self, import: impl FnOnce(&[PathBuf]) -> Result<Imported, Invalid>) -> Result<Exit, Failure> {
        check_one_stream(&self.files)?;
        let file = self.output.as_deref().filter(|path| !is_stream(path));
        if let Some(file) = file {
            self.files.iter().try_for_each(|input| output::check_file(file, input))?;
        }
        let (imported, mut found) = (import(&self.files)?, Invalid::default());
        found.warnings.clone_from(&imported.warnings);
        output::diagnostics(&found);
        match file {
            Some(file) => {
                output::file(file, |out| write_problem(&imported.problem, out))?;
                output::text(&imported)?;
            }
            None => {
                output::stream(|out| write_problem(&imported.problem, out))?;
                output::to_stderr(&imported.to_string());
            }
        }
        Ok(Exit::Done)
    }
}

/// The same names may stand for other things in another import, so a warning would not be enough.
pub fn check_digest(checked: &Checked, claimed: &Option<String>, path: &Path) -> Result<(), Failure> {
    match (claimed, checked.problem().digest()) {
        (Some(claimed), digest) if *claimed != digest => Err(Failure::usage(format!(
            "{}: this is for another problem (digest {claimed}, not {digest}); solve the problem again",
            path.display()
        ))),
        _ => Ok(()),
    }
}

pub fn target(checked: &Checked, solution: &Path) -> Result<Vec<ContainerId>, Failure> {
    let stated = read_assignment(solution, checked.problem())?;
    check_digest(checked, &stated.problem_digest, solution)?;
    Ok(stated.over(checked.initial()))
}

pub fn exit(exported: &Exported) -> Exit {
    if exported.is_partial { Exit::Violated } else { Exit::Done }
}
