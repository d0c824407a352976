//! Turns any serde `Deserializer` into a stream of values. A wrong value is reported and skipped.

use std::{borrow::Cow, fmt};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{nest_errors, within};
use crate::{Diagnostic, Invalid, Name, limits::MAX_NESTING, suggest::quoted};

type ReadItem<'a> = dyn FnMut(Input<'_>, &mut Invalid) + 'a;
type ReadEntry<'a> = dyn FnMut(&str, Input<'_>, &mut Invalid) + 'a;

/// One value. What a list or map holds is parsed only when it is asked for.
pub(crate) enum Input<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'a str),
    List(&'a mut dyn FnMut(&mut Invalid, &mut ReadItem<'_>)),
    Map(&'a mut dyn FnMut(&mut Invalid, &mut ReadEntry<'_>)),
}

impl Input<'_> {
    pub fn items(self, report: &mut Invalid, read: &mut ReadItem<'_>) {
        match self {
            Input::List(each) => each(report, read),
            other => other.refuse("a list", report),
        }
    }

    pub fn entries(self, report: &mut Invalid, read: &mut ReadEntry<'_>) {
        match self {
            Input::Map(each) => each(report, read),
            other => other.refuse("a map", report),
        }
    }

    /// Calls `take` with the name that this is, or reports it and passes an empty one.
    #[inline]
    pub fn name<T>(self, report: &mut Invalid, take: impl FnOnce(&str) -> T) -> T {
        match self {
            Input::Text(text) => take(text),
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
            let found = match self {
                Input::Null => "null".to_owned(),
                Input::Bool(value) => value.to_string(),
                Input::Unsigned(value) => value.to_string(),
                Input::Signed(value) => value.to_string(),
                Input::Float(value) => format!("{value:?}"),
                Input::Text(text) => format!("the text {}", quoted(text)),
                Input::List(_) => "a list".to_owned(),
                Input::Map(_) => "a map".to_owned(),
            };
            Diagnostic::new("", format!("expected {expected}, found {found}"))
        });
    }
}

/// Passes the document to `read`. If the deserializer gives up, returns its error and the path that it had reached.
pub(crate) fn read_document<'de, D: Deserializer<'de>>(
    deserializer: D,
    report: &mut Invalid,
    read: &mut ReadItem<'_>,
) -> Result<(), (D::Error, String)> {
    let mut stopped_at = Invalid::new("", "");
    let result = Reader { report, read, stopped_at: &mut stopped_at, depth: 0 }.deserialize(deserializer);
    result.map_err(|error| (error, stopped_at.errors.remove(0).path))
}

struct Reader<'a, F: ?Sized> {
    report: &'a mut Invalid,
    read: &'a mut F,
    /// One error, whose path grows while a syntax error unwinds.
    stopped_at: &'a mut Invalid,
    depth: usize,
}

impl<F: FnMut(Input<'_>, &mut Invalid) + ?Sized> Reader<'_, F> {
    #[inline]
    fn give<E>(self, input: Input<'_>) -> Result<(), E> {
        (self.read)(input, self.report);
        Ok(())
    }

    fn check_depth<E: de::Error>(&self) -> Result<(), E> {
        if self.depth < MAX_NESTING {
            return Ok(());
        }
        Err(E::custom(format_args!("lists and maps are nested more than {MAX_NESTING} deep")))
    }
}

impl<'de, F: FnMut(Input<'_>, &mut Invalid) + ?Sized> DeserializeSeed<'de> for Reader<'_, F> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, F: FnMut(Input<'_>, &mut Invalid) + ?Sized> Visitor<'de> for Reader<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name, number, list or map")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.give(Input::Null)
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.give(Input::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.give(Input::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.give(Input::Unsigned(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.give(Input::Signed(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.give(Input::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.give(Input::Text(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.check_depth()?;
        let Reader { report, read, stopped_at, depth } = self;
        let mut outcome = None;
        let mut each = |report: &mut Invalid, read: &mut ReadItem<'_>| {
            for index in 0usize.. {
                let next = within(report, index, |report| {
                    items.next_element_seed(Reader { report, read: &mut *read, stopped_at, depth: depth + 1 })
                });
                match next {
                    Ok(Some(())) => continue,
                    Ok(None) => {}
                    Err(_) => nest_errors(stopped_at, 0, &index),
                }
                outcome = Some(next.map(drop));
                break;
            }
        };
        read(Input::List(&mut each), report);
        outcome.unwrap_or_else(|| IgnoredAny.visit_seq(items).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.check_depth()?;
        let Reader { report, read, stopped_at, depth } = self;
        let mut outcome = None;
        let mut each = |report: &mut Invalid, read: &mut ReadEntry<'_>| {
            outcome = Some((read_entries(&mut entries, report, read, stopped_at, depth + 1), report.errors.len()));
        };
        read(Input::Map(&mut each), report);
        let Some((result, errors_inside)) = outcome else { return IgnoredAny.visit_map(entries).map(drop) };
        // A map that broke off cannot be blamed for what it lacks.
        result.inspect_err(|_| report.errors.truncate(errors_inside))
    }
}

fn read_entries<'de, A: MapAccess<'de>>(
    entries: &mut A,
    report: &mut Invalid,
    read: &mut ReadEntry<'_>,
    stopped_at: &mut Invalid,
    depth: usize,
) -> Result<(), A::Error> {
    while let Some(key) = entries.next_key_seed(Key)? {
        let key: &str = &key;
        let read: &mut ReadItem<'_> = &mut |value, report| read(key, value, report);
        within(report, key, |report| entries.next_value_seed(Reader { report, read, stopped_at, depth }))
            .inspect_err(|_| nest_errors(stopped_at, 0, &key))?;
    }
    Ok(())
}

/// A map's key, borrowed from the input where it has no escapes.
struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Cow<'de, str>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}
