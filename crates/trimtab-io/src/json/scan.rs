//! Cutting a stream of JSON into batches of tokens, so that a large file need not be in memory.
//!
//! At any fault the batches just end, and so they do at an entry that is longer than what is looked ahead.

use std::io::Read;

use super::cursor::{Cursor, Found, Span};

/// This much is read at a time: little enough to stay in the cache.
pub(super) const CHUNK: usize = 1 << 17;
/// A batch leaves this much of its text to the next, so that no entry is cut in two.
const LOOK_AHEAD: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Batch {
    pub text: String,
    /// Values, each with its key if it is in a map.
    pub tokens: Vec<(Span, Found)>,
    /// Whether the document ends here, and had no fault.
    pub is_last: bool,
}

pub(super) struct Scanner<R> {
    /// `None` once it has ended or failed.
    stream: Option<R>,
    /// What has been read and not scanned. It may end within a character.
    left_over: Vec<u8>,
    nesting: Nesting,
}

#[derive(Default)]
struct Nesting {
    /// For each list or map that is open, the bracket that will close it.
    closers: Vec<u8>,
    /// Whether the innermost of them, or else the document, has a value yet.
    has_value: bool,
}

impl Nesting {
    fn is_complete(&self) -> bool {
        self.closers.is_empty() && self.has_value
    }

    #[inline(always)]
    fn next_token(&mut self, cursor: &mut Cursor<'_>) -> Option<(Span, Found)> {
        let closer = self.closers.last().copied();
        if let Some(closer) = closer
            && !cursor.advance(!self.has_value, closer)?
        {
            self.closers.pop();
            self.has_value = true;
            return Some((Span::default(), Found::Closing));
        }
        let key = if closer == Some(b'}') { cursor.key()? } else { Span::default() };
        let value = cursor.value()?;
        self.has_value = !matches!(value, Found::List | Found::Map);
        if !self.has_value {
            self.closers.push(if matches!(value, Found::Map) { b'}' } else { b']' });
        }
        Some((key, value))
    }
}

impl<R: Read> Scanner<R> {
    pub fn new(stream: R) -> Self {
        Self { stream: Some(stream), left_over: Vec::new(), nesting: Nesting::default() }
    }

    /// The next stretch of text, and whether it is the last.
    fn read(&mut self, stream: &mut R) -> Option<(String, bool)> {
        let mut bytes = Vec::with_capacity(self.left_over.len() + CHUNK);
        bytes.append(&mut self.left_over);
        let is_last = stream.take(CHUNK as u64).read_to_end(&mut bytes).ok()? < CHUNK;
        if !is_last {
            let is_continuation = |byte: &u8| byte & 0xc0 == 0x80;
            self.left_over = bytes.split_off(bytes.iter().rposition(|byte| !is_continuation(byte))?);
        }
        Some((String::from_utf8(bytes).ok()?, is_last))
    }
}

impl<R: Read> Iterator for Scanner<R> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut stream = self.stream.take()?;
        let (mut text, is_last) = self.read(&mut stream)?;
        let mut cursor = Cursor { bytes: text.as_bytes(), at: 0, unescaped: String::new() };
        let end = if is_last { text.len() } else { text.len().saturating_sub(LOOK_AHEAD) };
        let mut tokens = Vec::with_capacity(text.len() / 8);
        // A number that the end of the text cuts short is caught in the next batch, where its rest is no comma.
        while cursor.at < end && !self.nesting.is_complete() {
            tokens.push(self.nesting.next_token(&mut cursor)?);
        }
        cursor.peek_past_space();
        let Cursor { at, unescaped, .. } = cursor;
        let is_sound = if self.nesting.is_complete() { at == text.len() } else { !is_last };
        if !is_sound {
            return None;
        }
        self.left_over = [&text.as_bytes()[at..], &self.left_over].concat();
        self.stream = (!is_last).then_some(stream);
        text += &unescaped;
        Some(Batch { text, tokens, is_last })
    }
}
