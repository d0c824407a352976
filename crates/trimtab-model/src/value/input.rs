//! One value of a document, as a reader gets it.

use std::cell::RefCell;

use crate::{Diagnostic, Invalid, Name, Selection, pointer, suggest::quoted};

pub(crate) type ReadItem<'a> = dyn FnMut(Input<'_>, &mut Invalid) + 'a;
pub(super) type ReadEntry<'a> = dyn FnMut(&str, Input<'_>, &mut Invalid) + 'a;

/// One value. What a list or map holds is parsed only when it is asked for.
pub(crate) enum Input<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'a str),
    /// A scalar that YAML has without quotes. Where a name is expected, it is that name: `007`, `no`, `1.10`.
    Plain(&'a str),
    List(&'a mut dyn FnMut(&mut Invalid, &mut ReadItem<'_>)),
    Map(&'a mut dyn FnMut(&mut Invalid, &mut ReadEntry<'_>), &'a Place<'a>),
}

impl Input<'_> {
    /// The same where no name is expected, so that a plain scalar is what it looks like.
    #[inline]
    pub fn typed(self) -> Self {
        if let Input::Plain(text) = self { resolve(text) } else { self }
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Input::Null | Input::Plain("null" | "Null" | "NULL" | "~"))
    }

    pub fn items(self, report: &mut Invalid, read: &mut ReadItem<'_>) {
        match self {
            Input::List(each) => each(report, read),
            other => other.refuse("a list", report),
        }
    }

    pub fn entries(self, report: &mut Invalid, read: &mut ReadEntry<'_>) {
        match self {
            Input::Map(each, _) => each(report, read),
            other => other.refuse("a map", report),
        }
    }

    /// Calls `take` with the name that this is, or reports it and passes an empty one.
    #[inline]
    pub fn name<T>(self, report: &mut Invalid, take: impl FnOnce(&str) -> T) -> T {
        match self {
            Input::Text(text) | Input::Plain(text) => take(text),
            other => take(&other.number_as_name(report)),
        }
    }

    fn number_as_name(self, report: &mut Invalid) -> Name {
        match self {
            Input::Unsigned(number) => number.to_string().into(),
            Input::Signed(number) => number.to_string().into(),
            other => {
                other.refuse("a name", report);
                Name::default()
            }
        }
    }

    #[cold]
    pub fn refuse(self, expected: &str, report: &mut Invalid) {
        report.error_with(|| {
            let found = match self.typed() {
                Input::Null => "null".to_owned(),
                Input::Bool(value) => value.to_string(),
                Input::Unsigned(value) => value.to_string(),
                Input::Signed(value) => value.to_string(),
                Input::Float(value) => format!("{value:?}"),
                Input::Text(text) | Input::Plain(text) => format!("the text {}", quoted(text)),
                Input::List(_) => "a list".to_owned(),
                Input::Map(..) => "a map".to_owned(),
            };
            Diagnostic::new("", format!("expected {expected}, found {found}"))
        });
    }
}

/// Where a list or map is in its document. Scalars have none, as there are too many to spend anything on.
pub(crate) struct Place<'a> {
    outer: Option<&'a Place<'a>>,
    step: Step<'a>,
    /// How many lists and maps are open, this one included.
    pub(super) depth: usize,
    /// Collects the selectors, if the document may have any. They can be worked out only once all of it is read.
    pub selections: Option<&'a RefCell<Vec<Selection>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Root,
    Key(&'a &'a str),
    Index(usize),
}

impl<'a> Place<'a> {
    /// The place around the document.
    pub(super) fn outside(selections: Option<&'a RefCell<Vec<Selection>>>) -> Self {
        Self { outer: None, step: Step::Root, depth: 0, selections }
    }

    #[inline]
    pub(super) fn inner(&'a self, step: Step<'a>) -> Self {
        Self { outer: Some(self), step, depth: self.depth + 1, selections: self.selections }
    }

    /// Its JSON pointer.
    pub fn path(&self) -> String {
        match (self.outer, self.step) {
            (Some(outer), Step::Key(key)) => pointer(&outer.path(), key),
            (Some(outer), Step::Index(index)) => pointer(&outer.path(), index),
            _ => String::new(),
        }
    }
}

/// What YAML 1.2 makes of a scalar without quotes, with the `1_000` of YAML 1.1.
fn resolve(text: &str) -> Input<'_> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match text {
        "null" | "Null" | "NULL" | "~" => Input::Null,
        "true" | "True" | "TRUE" => Input::Bool(true),
        "false" | "False" | "FALSE" => Input::Bool(false),
        _ if unsigned.eq_ignore_ascii_case(".inf") => Input::Float(f64::INFINITY),
        _ if unsigned.eq_ignore_ascii_case(".nan") => Input::Float(f64::NAN),
        _ if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => Input::Text(text),
        _ => match text.parse() {
            Ok(whole) => Input::Unsigned(whole),
            Err(_) => text.parse().or_else(|_| text.replace('_', "").parse()).map_or(Input::Text(text), Input::Float),
        },
    }
}
