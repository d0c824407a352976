//! The text of an input file.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use flate2::bufread::MultiGzDecoder;
use trimtab_model::{Diagnostic, Invalid, Plan, Problem, Provenance, document, document::PartialAssignment};

use crate::{expand, json, locate, plan_table, syntax::Syntax, yaml};

/// The largest file that is read, measured after gzip is undone.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// The text of a file, which may have been gzipped, and was UTF-8 or else UTF-16 with a byte-order mark.
///
/// Keep it to give a line and column to errors that are found later.
#[derive(Debug)]
pub struct Source {
    name: Option<String>,
    /// Where the paths of tables start, unless it came as bytes.
    folder: Option<PathBuf>,
    text: String,
    syntax: Syntax,
}

/// Runs a document reader, which is generic over the syntax and so cannot be a closure.
macro_rules! read {
    ($source:ident, |$document:ident| $read:expr) => {
        match $source.syntax {
            Syntax::Json => json::parse(&$source.text, |$document| $read),
            Syntax::Yaml => yaml::parse(&$source.text, |$document| $read),
            Syntax::Table => Err(Invalid::new("", A_TABLE)),
        }
        .map_err(|error| $source.place(error))
    };
}

const A_TABLE: &str = "this is a table, and JSON or YAML is needed; `trimtab init` makes a problem of two tables, \
    and a solution can be read back only as JSON";

impl Source {
    /// Loads a file, or standard input if `path` is `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Invalid> {
        let path = path.as_ref();
        let (name, bytes) = load(path);
        match bytes.and_then(|bytes| decode(unzip(bytes)?)) {
            Ok(text) => {
                let folder = Some(path.parent().unwrap_or(path).to_owned());
                Ok(Self { name: Some(name), folder, syntax: Syntax::of(path, &text), text })
            }
            Err(invalid) => Err(invalid.in_file(name)),
        }
    }

    /// Takes the contents of a file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Invalid> {
        let text = decode(unzip(bytes.into())?)?;
        Ok(Self { name: None, folder: None, syntax: Syntax::of(Path::new(""), &text), text })
    }

    /// What messages call the file, if it came from one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The length of its text, in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// The problem that it holds, with the tables that it names.
    pub fn problem(&self) -> Result<Problem, Invalid> {
        let load: &mut document::LoadTables<'_> = &mut |files, beside, report| {
            let Some(folder) = &self.folder else { return document::refuse_tables(files, beside, report) };
            expand::from_files(folder, files, beside, report)
        };
        read!(self, |text| document::read_problem_with(text, load))
    }

    /// The files of the tables of its `problem`.
    pub fn tables(&self, problem: &Problem) -> Vec<PathBuf> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        problem.shorthands().tables.iter().map(|table| folder.join(&*table.file)).collect()
    }

    /// The assignment of the solution to `problem` that it holds.
    pub fn assignment(&self, problem: &Problem) -> Result<PartialAssignment, Invalid> {
        read!(self, |text| document::read_assignment(text, problem))
    }

    /// What the solution that it holds says of its search.
    pub fn provenance(&self) -> Result<Provenance, Invalid> {
        read!(self, |text| document::read_provenance(text))
    }

    /// The assignment of the solution that it holds, whatever problem that was of.
    pub fn previous(&self) -> Result<trimtab_model::Previous, Invalid> {
        read!(self, |text| document::read_previous(text))
    }

    /// The plan that it holds.
    pub fn plan(&self) -> Result<Plan, Invalid> {
        match self.syntax {
            Syntax::Yaml if !self.text.starts_with("wave,") => read!(self, |text| document::read_plan(text)),
            Syntax::Json => read!(self, |text| document::read_plan(text)),
            _ => plan_table::read(self.name().unwrap_or("the plan"), &self.text),
        }
    }

    /// Adds this file's name to `invalid`, and the line and column of each error and warning.
    pub fn place(&self, mut invalid: Invalid) -> Invalid {
        invalid.file.clone_from(&self.name);
        self.locate_all(invalid.errors.iter_mut().chain(&mut invalid.warnings).collect());
        invalid
    }

    /// Adds the line and column of each diagnostic's path, or of the nearest part of it that is in the file.
    pub fn locate(&self, diagnostics: &mut [Diagnostic]) {
        self.locate_all(diagnostics.iter_mut().collect());
    }

    fn locate_all(&self, mut diagnostics: Vec<&mut Diagnostic>) {
        diagnostics.retain(|found| found.line.is_none() && found.file.is_none() && !found.path.is_empty());
        match self.syntax {
            Syntax::Json => locate::fill(&self.text, diagnostics),
            Syntax::Yaml if !diagnostics.is_empty() => yaml::locate(&self.text, diagnostics),
            _ => {}
        }
    }
}

/// What messages call a file, or standard input if `path` is `-`, and its bytes.
#[doc(hidden)]
pub fn load(path: &Path) -> (String, Result<Vec<u8>, Invalid>) {
    let (name, bytes) = if path == Path::new("-") {
        ("standard input".to_owned(), read_up_to(io::stdin().lock(), 0, MAX_FILE_BYTES))
    } else {
        let read = |file: File| read_up_to(&file, file.metadata()?.len(), MAX_FILE_BYTES);
        (path.display().to_string(), File::open(path).and_then(read))
    };
    (name, bytes.map_err(|error| Invalid::new("", format!("cannot be read: {error}"))))
}

/// Undoes gzip, if the bytes are gzipped.
pub(crate) fn unzip(bytes: Vec<u8>) -> Result<Vec<u8>, Invalid> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes);
    }
    read_up_to(MultiGzDecoder::new(&bytes[..]), 0, MAX_FILE_BYTES)
        .map_err(|error| Invalid::new("", format!("cannot be unzipped: {error}")))
}

fn read_up_to(reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {limit} bytes"));
    if expected > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

fn decode(bytes: Vec<u8>) -> Result<String, Invalid> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let mut error = Diagnostic::new("", format!("this is not {} text; save the file as UTF-8", encoding.name()));
        locate::Cursor::new(&text).mark(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), &mut error);
        return Err(error.into());
    }
    match text {
        // The usual case, and a large file is not worth copying.
        Cow::Borrowed(text) if text.len() == bytes.len() => Ok(String::from_utf8(bytes).expect("it decoded as itself")),
        text => Ok(text.into_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused_at_the_limit() {
        assert_eq!(read_up_to(&[7u8; 10][..], 0, 10).unwrap().len(), 10);
        let error = read_up_to(io::repeat(7), 0, 10).unwrap_err();
        assert_eq!(error.to_string(), "it is larger than the limit of 10 bytes");
    }
}
