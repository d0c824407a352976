//! What is wrong with an input, and where.

use std::{error::Error, fmt, fmt::Write};

use serde::Serialize;

use crate::limits::MAX_DIAGNOSTICS;

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The place, as a JSON pointer. It is empty for the input as a whole.
    pub path: String,
    /// The cause.
    pub message: String,
    /// The line in the file, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The column in that line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

impl Diagnostic {
    /// A diagnostic without a line or column.
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into(), line: None, column: None }
    }
}

/// The JSON pointer to `key` inside `parent`.
pub fn pointer(parent: &str, key: impl fmt::Display) -> String {
    format!("{parent}/{}", key.to_string().replace('~', "~0").replace('/', "~1"))
}

fn write_printable(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.chars().try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_debug()) } else { f.write_char(c) })
}

/// `line:column: path: message`, with control characters escaped.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(line), Some(column)) = (self.line, self.column) {
            write!(f, "{line}:{column}: ")?;
        }
        if !self.path.is_empty() {
            write_printable(f, &self.path)?;
            f.write_str(": ")?;
        }
        write_printable(f, &self.message)
    }
}

/// All the errors and warnings found in one input. Start from `Invalid::default()` to collect some.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Invalid {
    /// The file that they are in, if there is one.
    pub file: Option<String>,
    /// The first errors, up to [`MAX_DIAGNOSTICS`].
    pub errors: Vec<Diagnostic>,
    /// The first warnings, up to as many.
    pub warnings: Vec<Diagnostic>,
    /// How many errors are not listed.
    pub more_errors: usize,
    /// How many warnings are not listed.
    pub more_warnings: usize,
}

impl Invalid {
    /// A single error.
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Diagnostic::new(path, message).into()
    }

    /// Adds an error.
    pub fn error(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.error_with(|| Diagnostic::new(path, message));
    }

    /// Adds an error, which is only worded if it will be listed.
    #[cold]
    pub fn error_with(&mut self, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.errors.len() < MAX_DIAGNOSTICS { self.errors.push(diagnostic()) } else { self.more_errors += 1 }
    }

    /// Adds a warning.
    pub fn warn(&mut self, path: impl Into<String>, message: impl Into<String>) {
        if self.warnings.len() < MAX_DIAGNOSTICS {
            self.warnings.push(Diagnostic::new(path, message));
        } else {
            self.more_warnings += 1;
        }
    }

    /// Whether there is any error.
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The same, naming the file.
    #[must_use]
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.file = Some(file.into());
        self
    }
}

impl From<Diagnostic> for Invalid {
    fn from(error: Diagnostic) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

/// The errors, one to a line. Warnings are left to the caller.
impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, error) in self.errors.iter().enumerate() {
            if index > 0 {
                f.write_char('\n')?;
            }
            if let Some(file) = &self.file {
                write_printable(f, file)?;
                f.write_str(if error.line.is_some() { ":" } else { ": " })?;
            }
            error.fmt(f)?;
        }
        if self.more_errors > 0 {
            write!(f, "\nand {} more", self.more_errors)?;
        }
        Ok(())
    }
}

impl Error for Invalid {}
