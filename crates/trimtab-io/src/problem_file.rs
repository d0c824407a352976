//! Reading a problem's file, without holding its text where that can be avoided.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use trimtab_model::{Invalid, Problem, document};

use crate::{MAX_FILE_BYTES, Source, expand, json};

/// The file that a problem was read from.
#[derive(Debug)]
pub struct ProblemFile {
    path: PathBuf,
    size: usize,
    /// Absent if it was plain JSON on disk, which can be opened again when a message needs a line and column.
    source: Option<Source>,
}

impl ProblemFile {
    /// Reads the problem in a file, or on standard input if `path` is `-`, and the tables that it names.
    pub fn read(path: &Path) -> Result<(Problem, Self), Invalid> {
        let mut file = Self { path: path.to_owned(), size: 0, source: None };
        let problem = match file.stream() {
            Some(read) => read.map_err(|invalid| file.place(invalid))?,
            None => {
                let source = file.source.insert(Source::open(path)?);
                file.size = source.size();
                source.problem()?
            }
        };
        Ok((problem, file))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn stream(&mut self) -> Option<Result<Problem, Invalid>> {
        self.path.extension().filter(|extension| extension.eq_ignore_ascii_case("json"))?;
        // A pipe can be opened only once.
        let size =
            fs::metadata(&self.path).ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_BYTES)?.len();
        self.size = size as usize;
        let load: &mut document::LoadTables<'_> =
            &mut |files, beside, report| expand::from_files(self.folder(), files, beside, report);
        let file = File::open(&self.path).ok()?.take(MAX_FILE_BYTES);
        json::with_tokens(file, self.size, |tokens| document::pull_problem(tokens, load))
    }

    /// The length of its text, in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The files of the tables of its `problem`.
    pub fn tables(&self, problem: &Problem) -> Vec<PathBuf> {
        problem.shorthands().tables.iter().map(|table| self.folder().join(&*table.file)).collect()
    }

    /// As [`Source::place`].
    pub fn place(&self, invalid: Invalid) -> Invalid {
        if let Some(source) = &self.source {
            return source.place(invalid);
        }
        match Source::open(&self.path) {
            Ok(source) => source.place(invalid),
            Err(_) => invalid.in_file(self.path.display().to_string()),
        }
    }
}
