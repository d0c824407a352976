//! Running the command and the scripts.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub struct Bench {
    pub root: PathBuf,
    pub binary: PathBuf,
    pub scripts: PathBuf,
    python: PathBuf,
    problems: PathBuf,
}

#[derive(Deserialize)]
pub struct Solution {
    #[serde(rename = "final")]
    pub score: Score,
    #[serde(default)]
    pub bound: Vec<f64>,
    pub stats: Stats,
}

#[derive(Deserialize)]
pub struct Score {
    pub objective: Vec<f64>,
    pub violations: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub search_seconds: f64,
    pub evaluations: f64,
}

/// One whole run of the command.
pub struct Run {
    pub solution: Solution,
    pub seconds: f64,
    pub peak_mib: f64,
}

impl Run {
    pub fn objective(&self) -> f64 {
        self.solution.score.objective[0]
    }
}

impl Bench {
    pub fn new(
        root: &Path,
        scripts: PathBuf,
        python: PathBuf,
        binary: Option<PathBuf>,
        problems: Option<PathBuf>,
    ) -> Result<Self> {
        ensure!(scripts.join("race.py").is_file(), "{} has no race.py", scripts.display());
        if binary.is_none() {
            printed(cargo(root).args(["build", "--release", "-p", "trimtab", "--target-dir", "target"]))?;
        }
        let binary = binary.unwrap_or_else(|| root.join("target/release/trimtab"));
        let problems = problems.unwrap_or_else(|| root.join("target/benchmarks"));
        fs::create_dir_all(&problems)?;
        Ok(Self { root: root.into(), binary, scripts, python, problems })
    }

    pub fn script(&self, name: &str, args: &[&dyn AsRef<OsStr>]) -> Result<String> {
        printed(Command::new(&self.python).arg(self.scripts.join(name)).args(args.iter().map(|arg| arg.as_ref())))
    }

    /// A file with what a script prints. It is made only once.
    pub fn kept(&self, file: &str, script: &str, args: &[&dyn AsRef<OsStr>]) -> Result<PathBuf> {
        let path = self.problems.join(file);
        if !path.exists() {
            let text = self.script(script, args)?;
            trimtab_io::write_atomically(&path, |out| out.write_all(text.as_bytes()))?;
        }
        Ok(path)
    }

    pub fn problem(&self, family: &str, objects: u32) -> Result<PathBuf> {
        self.kept(&format!("{family}-{objects}.json"), "generate.py", &[&family, &objects.to_string()])
    }

    /// The scripts' own lower bound, for the families that have one.
    pub fn bound(&self, family: &str, objects: u32) -> Result<Option<f64>> {
        if !["shards", "drain", "pack", "traffic"].contains(&family) {
            return Ok(None);
        }
        let problem = self.problem(family, objects)?;
        let file = self.kept(&format!("{family}-{objects}.bound"), "bounds.py", &[&family, &problem])?;
        Ok(Some(fs::read_to_string(file)?.trim().parse()?))
    }

    pub fn solve(&self, problem: &Path, seconds: f64) -> Result<Run> {
        self.solve_with(problem, &["--time-limit", &seconds.to_string()])
    }

    pub fn solve_with(&self, problem: &Path, flags: &[&str]) -> Result<Run> {
        let (file, began) = (self.problems.join("solution.json"), Instant::now());
        let mut command = Command::new(&self.binary);
        command.arg("solve").arg(problem).arg("--quiet").args(flags);
        let mut child = command.arg("-o").arg(&file).spawn().with_context(|| format!("cannot run {command:?}"))?;
        let mut peak_mib = 0.0_f64;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            peak_mib = peak_mib.max(peak_mib_of(child.id()).unwrap_or(0.0));
            std::thread::sleep(Duration::from_millis(2));
        };
        let seconds = began.elapsed().as_secs_f64();
        ensure!(matches!(status.code(), Some(0 | 5)), "{command:?}: {status}");
        Ok(Run { solution: serde_json::from_slice(&fs::read(file)?)?, seconds, peak_mib })
    }
}

pub fn cargo(root: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root);
    command
}

/// What a command prints.
pub fn printed(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn last_line<T: DeserializeOwned>(printed: &str) -> Result<T> {
    let line = printed.lines().last().unwrap_or_default();
    serde_json::from_str(line).with_context(|| format!("cannot read {line:?}"))
}

/// Linux keeps the most memory that a process has had.
fn peak_mib_of(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
