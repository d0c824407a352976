//! A file of whole numbers, read one at a time.

use std::fmt::Display;
use std::str::SplitAsciiWhitespace;

use trimtab_model::suggest::quoted;
use trimtab_model::{Diagnostic, Invalid};

use crate::Source;
use crate::locate::Cursor;

pub(super) struct Numbers<'a> {
    source: &'a Source,
    words: SplitAsciiWhitespace<'a>,
    /// The word that was read last, which is where an error points.
    last: &'a str,
}

impl<'a> Numbers<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, words: source.text().split_ascii_whitespace(), last: &source.text()[..0] }
    }

    /// The next number, which messages call `what`.
    pub fn next(&mut self, what: impl Display) -> Result<u32, Invalid> {
        let Some(word) = self.words.next() else {
            self.last = &self.last[self.last.len()..];
            return Err(self.error(format!("the file ends before {what}; was it cut short?")));
        };
        self.last = word;
        let expected = |_| format!("{what} must be a whole number from 0 to {}, not {}", u32::MAX, quoted(word));
        word.parse().map_err(expected).map_err(|message| self.error(message))
    }

    /// The next number, which must be from `least` to `most`.
    pub fn between(&mut self, least: usize, most: usize, what: impl Display) -> Result<usize, Invalid> {
        match self.next(&what)? as usize {
            number if (least..=most).contains(&number) => Ok(number),
            number => Err(self.error(format!("{what} must be from {least} to {most}, not {number}"))),
        }
    }

    /// The next number, which must be the index of one of `count` things.
    pub fn index(&mut self, count: usize, what: impl Display) -> Result<usize, Invalid> {
        match self.next(&what)? as usize {
            index if index < count => Ok(index),
            index => Err(self.error(format!("{what} is {index}, but the model has only {count}, numbered from 0"))),
        }
    }

    /// The next `count` numbers. Messages call each `what`, followed by its index.
    pub fn row(&mut self, count: usize, what: impl Display) -> Result<Vec<u32>, Invalid> {
        (0..count).map(|index| self.next(format_args!("{what} {index}"))).collect()
    }

    /// Refuses anything that follows `what`.
    pub fn finish(mut self, what: impl Display) -> Result<(), Invalid> {
        let Some(word) = self.words.next() else { return Ok(()) };
        self.last = word;
        Err(self.error(format!("the file should end after {what}, but goes on with {}", quoted(word))))
    }

    #[cold]
    fn error(&self, message: String) -> Invalid {
        let (text, mut error) = (self.source.text(), Diagnostic::new("", message));
        Cursor::new(text).mark(self.last.as_ptr().addr() - text.as_ptr().addr(), &mut error);
        let mut invalid = Invalid::from(error);
        invalid.file = self.source.name().map(str::to_owned);
        invalid
    }
}
