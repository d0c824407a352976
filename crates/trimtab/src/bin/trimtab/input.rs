//! Loading what the user names.

use std::path::Path;
use std::time::{Duration, Instant};

use trimtab::{Checked, ContainerId, Invalid};
use trimtab_io::Source;

use crate::exit::Failure;
use crate::output;

/// A problem file that has no errors.
pub struct Loaded {
    /// It lives until the process ends: freeing it would only delay that.
    pub checked: &'static Checked,
    /// The warnings, each with its place in the file.
    pub warnings: Invalid,
    /// How long the text took to become a problem, not counting any wait for it.
    pub parsing: Duration,
}

/// Reads and checks a problem, and prints its warnings. Under `strict` they are errors.
pub fn problem(path: &Path, strict: bool) -> Result<Loaded, Invalid> {
    let source = Source::open(path)?;
    let began = Instant::now();
    let problem = source.problem()?;
    let parsing = began.elapsed();
    let checked = Box::leak(Box::new(trimtab::check(&problem).map_err(|invalid| source.place(invalid))?));

    let mut found = Invalid::default();
    for warning in checked.warnings() {
        let (path, message) = (&warning.path, &warning.message);
        if strict { found.error(path, message) } else { found.warn(path, message) }
    }
    if !checked.warnings().is_empty() {
        found = source.place(found);
    }
    if found.has_errors() {
        return Err(found);
    }
    output::diagnostics(&found);
    Ok(Loaded { checked, warnings: found, parsing })
}

/// Reads the assignment of a solution. The objects that it leaves out stay where they start.
pub fn assignment(path: &Path, checked: &Checked) -> Result<Vec<ContainerId>, Failure> {
    let stated = trimtab_io::read_assignment(path, checked.problem())?;
    if let Some(claimed) = &stated.problem_digest
        && let digest = checked.problem().digest()
        && *claimed != digest
    {
        let file = path.display();
        output::message("warning", &format!("{file}: this solves another problem (digest {claimed}, not {digest})"));
    }
    Ok(stated.over(checked.initial()))
}
