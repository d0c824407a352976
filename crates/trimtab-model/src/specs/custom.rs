//! A spec that a program defines, and of which the model knows only the name.

use std::{any::Any, fmt, sync::Arc};

use super::{ExpressionSpec, Spec};
use crate::{
    Invalid, Name,
    catalogue::{Kind, RecordInfo},
    value::{Input, Value, View},
};

/// Not in the catalogue, since no file can name it.
pub(super) static KIND: Kind = Kind {
    name: "customSpec",
    constraint: true,
    goal: true,
    member: false,
    carried_over: false,
    additive: false,
    record: &RecordInfo {
        name: "CustomSpec",
        doc: "A spec that a program defines.",
        keys: &[],
        details: &[],
        default: ExpressionSpec::INFO.default,
    },
    default: || Spec::Custom(CustomSpec::blank()),
};

/// A spec that a program defines through `trimtab::expr`.
///
/// A problem's digest covers its name but not its code. A problem that has one cannot be written to a file.
#[derive(Clone)]
pub struct CustomSpec {
    /// What scores and messages call it.
    pub name: Name,
    meaning: Arc<dyn Any + Send + Sync>,
}

impl CustomSpec {
    #[doc(hidden)]
    pub fn new(name: Name, meaning: impl Any + Send + Sync) -> Self {
        Self { name, meaning: Arc::new(meaning) }
    }

    /// What it was made with, if that is a `T`.
    #[doc(hidden)]
    pub fn meaning<T: Any>(&self) -> Option<&T> {
        self.meaning.downcast_ref()
    }
}

impl fmt::Debug for CustomSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomSpec").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Code cannot be compared, so a spec is equal only to its clones.
impl PartialEq for CustomSpec {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && Arc::ptr_eq(&self.meaning, &other.meaning)
    }
}

impl Value for CustomSpec {
    fn blank() -> Self {
        Self::new(Name::default(), ())
    }

    fn view(&self) -> View<'_> {
        View::Opaque(&self.name)
    }

    fn read(&mut self, input: Input<'_>, report: &mut Invalid) {
        input.refuse("a spec from the catalogue", report);
    }
}
