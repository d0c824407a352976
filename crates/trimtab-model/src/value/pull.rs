//! Turns a source of tokens into a stream of values. It does what `stream` does in half the time, as it need not say
//! what is wrong with a document's syntax: one that it cannot read goes through `stream` afterwards.

use std::cell::RefCell;

use super::input::{Input, Place, ReadEntry, ReadItem, Step};
use super::within;
use crate::{Invalid, Name, Selection, limits::MAX_NESTING};

/// A scalar, or the opening of a list or map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'a str),
    List,
    Map,
}

/// A document, token by token. Once it has given up, every list and map is at its end.
pub trait Tokens {
    /// The start of the document, or the next item of the innermost open list, or else that list is closed.
    fn item(&mut self) -> Option<Token<'_>>;

    /// The next key of the innermost open map with its value, or else the map is closed.
    fn entry(&mut self) -> Option<(&str, Token<'_>)>;

    /// Stops reading.
    fn give_up(&mut self);

    /// Whether the document is over, and nothing in it was given up on.
    fn is_complete(&mut self) -> bool;
}

#[derive(Clone, Copy)]
enum Opening {
    List,
    Map,
}

impl<'a> Token<'a> {
    #[inline(always)]
    fn scalar(self) -> Result<Input<'a>, Opening> {
        match self {
            Self::Null => Ok(Input::Null),
            Self::Bool(value) => Ok(Input::Bool(value)),
            Self::Unsigned(value) => Ok(Input::Unsigned(value)),
            Self::Signed(value) => Ok(Input::Signed(value)),
            Self::Float(value) => Ok(Input::Float(value)),
            Self::Text(text) => Ok(Input::Text(text)),
            Self::List => Err(Opening::List),
            Self::Map => Err(Opening::Map),
        }
    }
}

/// Passes the document to `read`. Unless the result is true, what `read` got must be thrown away.
pub(crate) fn pull_document(
    tokens: &mut impl Tokens,
    selections: &RefCell<Vec<Selection>>,
    report: &mut Invalid,
    read: &mut ReadItem<'_>,
) -> bool {
    let Some(root) = tokens.item() else { return false };
    match root.scalar() {
        Ok(scalar) => read(scalar, report),
        Err(opening) => nested(tokens, opening, &Place::outside(Some(selections)).inner(Step::Root), report, read),
    }
    tokens.is_complete()
}

fn nested<T: Tokens>(
    tokens: &mut T,
    opening: Opening,
    place: &Place<'_>,
    report: &mut Invalid,
    read: &mut ReadItem<'_>,
) {
    if place.depth > MAX_NESTING {
        return tokens.give_up();
    }
    let mut is_read = false;
    match opening {
        Opening::List => {
            let mut each = |report: &mut Invalid, read: &mut ReadItem<'_>| {
                is_read = true;
                items(tokens, place, report, read);
            };
            read(Input::List(&mut each), report);
        }
        Opening::Map => {
            let mut each = |report: &mut Invalid, read: &mut ReadEntry<'_>| {
                is_read = true;
                entries(tokens, place, report, read);
            };
            read(Input::Map(&mut each, place), report);
        }
    }
    match opening {
        _ if is_read => {}
        Opening::List => items(tokens, place, report, &mut |_, _| {}),
        Opening::Map => entries(tokens, place, report, &mut |_, _, _| {}),
    }
}

fn items<T: Tokens>(tokens: &mut T, place: &Place<'_>, report: &mut Invalid, read: &mut ReadItem<'_>) {
    for index in 0usize.. {
        let Some(token) = tokens.item() else { return };
        match token.scalar() {
            Ok(scalar) => within(report, index, |report| read(scalar, report)),
            Err(opening) => {
                within(report, index, |report| nested(tokens, opening, &place.inner(Step::Index(index)), report, read));
            }
        }
    }
}

fn entries<T: Tokens>(tokens: &mut T, place: &Place<'_>, report: &mut Invalid, read: &mut ReadEntry<'_>) {
    while let Some((key, token)) = tokens.entry() {
        match token.scalar() {
            Ok(scalar) => within(report, key, |report| read(key, scalar, report)),
            Err(opening) => {
                // The tokens move on while the value is read.
                let kept = Name::from(key);
                let key = kept.as_str();
                let read: &mut ReadItem<'_> = &mut |value, report| read(key, value, report);
                within(report, key, |report| nested(tokens, opening, &place.inner(Step::Key(&key)), report, read));
            }
        }
    }
}
