//! Running the command in a folder of its own, on small problems.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Map, Value, json};
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("the command was killed by a signal"), out, err }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn assert_refused(&self, code: i32, words: &str) {
        assert!(self.code == code && self.err.contains(words), "wanted exit code {code} and {words:?}: {self:?}");
    }

    /// The lines of standard output, with each run of spaces made one.
    pub fn lines(&self) -> Vec<String> {
        self.out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `p.json`.
    pub fn with(problem: &Value) -> Self {
        let folder = Self::new();
        folder.write("p.json", problem.to_string());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trimtab"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    pub fn pipe(&self, input: &str, words: &str) -> Ran {
        let mut child = self.command(words).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

/// Hosts `h0`, `h1`, … that each have `room` of disk, and hold shards of these sizes. A shard is named for its host and
/// its place there: `s0.0`, `s0.1`, ….
pub fn fleet(room: f64, hosts: &[&[f64]]) -> Value {
    let (mut assignment, mut sizes) = (Map::new(), Map::new());
    for (host, shards) in hosts.iter().enumerate() {
        let names: Vec<_> = (0..shards.len()).map(|shard| format!("s{host}.{shard}")).collect();
        sizes.extend(names.iter().cloned().zip(shards.iter().map(|size| json!(size))));
        assignment.insert(format!("h{host}"), json!(names));
    }
    json!({
        "objectName": "shard",
        "containerName": "host",
        "assignment": assignment,
        "objectDimensions": {"disk": {"values": sizes}},
        "containerDimensions": {"disk": {"default": room}},
        "constraints": [{"capacitySpec": {"name": "disk fits", "scope": "host", "dimension": "disk"}}],
        "goals": [],
    })
}

/// Adds an entry to the problem's `constraints` or `goals`.
pub fn adding(mut problem: Value, list: &str, entry: Value) -> Value {
    problem[list].as_array_mut().unwrap().push(entry);
    problem
}

pub fn balanced(problem: Value) -> Value {
    adding(problem, "goals", json!({"balanceSpec": {"name": "even disk", "scope": "host", "dimension": "disk"}}))
}

pub fn hard(mut problem: Value) -> Value {
    problem["constraintPolicy"] = json!("HARD");
    problem
}

/// 2,000 shards of unrelated sizes on 40 of 50 hosts. They cannot be made perfectly even, so a search always has work.
pub fn endless() -> Value {
    let sizes: Vec<_> = (0..2000).map(|shard| f64::from(shard + 2).sqrt()).collect();
    let hosts: Vec<_> = sizes.chunks(50).chain([&[][..]; 10]).collect();
    balanced(fleet(3000.0, &hosts))
}
