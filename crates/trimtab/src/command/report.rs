//! `trimtab report`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use trimtab::{Checked, ContainerId, ObjectId, Plan, ReportOptions};
use trimtab_io::Source;
use trimtab_model::suggest::unknown;

use super::exit::{Exit, Failure};
use super::{input, output, solve};

#[derive(clap::Args)]
pub struct Args {
    /// The problem file, or - for standard input; it may be gzipped
    problem: PathBuf,
    /// A file with an `assignment` [default: where the plan ends, or else the start]
    solution: Option<PathBuf>,
    /// Show this plan's waves, and replay them
    #[arg(long, value_name = "PLAN")]
    plan: Option<PathBuf>,
    /// Write the page to this file, or - for standard output
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    /// The page's heading [default: the problem file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Try this object in every container, however large the problem; may be repeated
    #[arg(long, value_name = "NAME")]
    object: Vec<String>,
    /// Begin no more explanations after this long; the page says what was left out [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = solve::seconds, allow_negative_numbers = true)]
    explain_for: Option<Duration>,
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Args {
    fn check_files(&self) -> Result<(), Failure> {
        let inputs =
            [("problem", Some(&self.problem)), ("solution", self.solution.as_ref()), ("plan", self.plan.as_ref())];
        let mut inputs = inputs.into_iter().filter_map(|(what, path)| Some((what, path?)));
        if inputs.clone().filter(|(_, path)| is_standard(path)).count() > 1 {
            return Err(Failure::usage("only one file can be on standard input"));
        }
        if is_standard(&self.output) {
            return Ok(());
        }
        if let Ok(page) = self.output.canonicalize()
            && let Some((what, _)) =
                inputs.find(|(_, path)| path.is_file() && path.canonicalize().is_ok_and(|it| it == page))
        {
            return Err(Failure::usage(format!("{}: this would overwrite the {what}", self.output.display())));
        }
        output::check_file(&self.output, &self.problem)
    }

    fn options(&self, checked: &Checked) -> Result<ReportOptions, Failure> {
        let (noun, names) = (checked.problem().object_name(), checked.problem().objects());
        let find = |name: &String| names.find(name).map(ObjectId).ok_or_else(|| unknown(noun, name, names.iter()));
        let objects = self.object.iter().map(find).collect::<Result<Vec<_>, _>>().map_err(Failure::usage)?;
        let mut options = ReportOptions::default().with_objects(objects);
        let file_name = self.problem.file_name().filter(|_| !is_standard(&self.problem));
        if let Some(title) = self.title.clone().or(file_name.map(|name| name.display().to_string())) {
            options = options.with_title(title);
        }
        Ok(if let Some(limit) = self.explain_for { options.with_time_limit(limit) } else { options })
    }
}

/// Where a plan ends, safe or not. The report refuses the names that this passes over.
pub fn end_of(plan: &Plan, checked: &Checked) -> Vec<ContainerId> {
    trimtab_report::end_of(plan, checked.problem(), checked.graph())
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    args.check_files()?;
    let loaded = input::problem(&args.problem, false)?;
    loaded.check_output(Some(&args.output))?;
    let checked = loaded.checked;
    let (mut options, mut assignment) = (args.options(checked)?, checked.initial().to_vec());
    let plan_file = args.plan.as_deref().map(Source::open).transpose()?;
    if let Some(plan) = plan_file.as_ref().map(Source::plan).transpose()? {
        assignment = end_of(&plan, checked);
        options = options.with_plan(plan);
    }
    if let Some(solution) = args.solution.as_ref().map(Source::open).transpose()? {
        assignment = solution.assignment(checked.problem())?.over(checked.initial());
        // A solution needs only an assignment, and another tool may use the other keys in its own way.
        options = match solution.provenance() {
            Ok(provenance) => options.with_search(provenance),
            Err(invalid) => options.with_warning(format!("The solution's search is not shown: {invalid}")),
        };
    }
    let report = checked.report(&assignment, &options).map_err(|invalid| match &plan_file {
        Some(file) if invalid.errors.iter().all(|error| error.path.starts_with("/waves")) => file.place(invalid),
        _ => invalid,
    })?;
    report.warnings().iter().for_each(|warning| output::message("warning", warning));
    match is_standard(&args.output) {
        true => output::text(report.html())?,
        false => output::file(&args.output, |out| out.write_all(report.html().as_bytes()))?,
    }
    Ok(Exit::Done)
}
