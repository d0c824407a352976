//! JSON as tokens, for the large problems whose loading is much of a run.
//!
//! It only ever gives up on a faulty file, so that `serde_json` reads that again and says what is wrong.

use std::{io::Read, sync::mpsc, thread};

use trimtab_model::document::{Token, Tokens};

use super::{
    cursor::{Found, Span},
    scan::{Batch, CHUNK, Scanner},
};

/// How many batches another thread may scan ahead.
const BATCHES_AHEAD: usize = 3;

pub(crate) struct JsonTokens<'a> {
    /// `None` once it has given up.
    batches: Option<&'a mut dyn Iterator<Item = Batch>>,
    batch: Batch,
    taken: usize,
}

/// Gives `read` the tokens of a stream of about `size` bytes. A large one is scanned on a thread of its own.
pub(crate) fn with_tokens<T>(stream: impl Read + Send, size: usize, read: impl FnOnce(&mut JsonTokens<'_>) -> T) -> T {
    let read_from = |batches: &mut dyn Iterator<Item = Batch>| {
        read(&mut JsonTokens { batches: Some(batches), batch: Batch::default(), taken: 0 })
    };
    let mut scanner = Scanner::new(stream);
    if size <= BATCHES_AHEAD * CHUNK {
        return read_from(&mut scanner);
    }
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(BATCHES_AHEAD);
        // Without the thread there are no batches, which is as good as giving up.
        let _ = thread::Builder::new().spawn_scoped(scope, move || scanner.all(|batch| sender.send(batch).is_ok()));
        read_from(&mut receiver.into_iter())
    })
}

impl JsonTokens<'_> {
    #[cold]
    fn next_batch(&mut self) -> Option<()> {
        let batch = self.batches.as_mut()?.next();
        (self.batch, self.taken) = (batch?, 0);
        Some(())
    }

    #[inline(always)]
    fn text(&self, span: Span) -> &str {
        &self.batch.text[span.range()]
    }

    #[inline(always)]
    fn take(&mut self) -> Option<(Span, Found)> {
        while self.taken >= self.batch.tokens.len() {
            self.next_batch()?;
        }
        self.taken += 1;
        Some(self.batch.tokens[self.taken - 1])
    }

    #[inline(always)]
    fn token(&self, found: Found) -> Option<Token<'_>> {
        Some(match found {
            Found::Null => Token::Null,
            Found::True => Token::Bool(true),
            Found::False => Token::Bool(false),
            Found::Unsigned(value) => Token::Unsigned(value),
            Found::Signed(value) => Token::Signed(value),
            Found::Float(value) => Token::Float(value),
            Found::Text(span) => Token::Text(self.text(span)),
            Found::List => Token::List,
            Found::Map => Token::Map,
            Found::Closing => return None,
        })
    }
}

impl Tokens for JsonTokens<'_> {
    #[inline(always)]
    fn item(&mut self) -> Option<Token<'_>> {
        let (_, found) = self.take()?;
        self.token(found)
    }

    #[inline(always)]
    fn entry(&mut self) -> Option<(&str, Token<'_>)> {
        let (key, found) = self.take()?;
        Some((self.text(key), self.token(found)?))
    }

    fn give_up(&mut self) {
        (self.batches, self.batch) = (None, Batch::default());
    }

    fn is_complete(&mut self) -> bool {
        self.take().is_none() && self.batch.is_last
    }
}
