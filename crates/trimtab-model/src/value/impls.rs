//! The plain types that fields are made of.

use super::{Input, Typed, Value, View, repeated_key};
use crate::{Invalid, Map, Name, catalogue::Type, growth, selector::set_selector_aside};

/// The number that `input` is, or else an error and 0.
#[inline]
pub(crate) fn read_number(input: Input<'_>, report: &mut Invalid) -> f64 {
    match input.typed() {
        Input::Float(number) => number,
        Input::Unsigned(number) => number as f64,
        Input::Signed(number) => number as f64,
        other => {
            other.refuse("a number", report);
            0.0
        }
    }
}

/// A wrong entry stays in the list as a blank, so that later errors have the right index.
pub(crate) fn read_list<T>(input: Input<'_>, report: &mut Invalid, read: fn(Input<'_>, &mut Invalid) -> T) -> Vec<T> {
    let mut list = Vec::new();
    input.items(report, &mut |item, report| list.push(read(item, report)));
    list
}

pub(crate) fn read_new<T: Value>(input: Input<'_>, report: &mut Invalid) -> T {
    let mut value = T::blank();
    value.read(input, report);
    value
}

macro_rules! scalar {
    ($ty:ty, $kind:ident, |$this:ident| $view:expr, |$input:ident, $report:ident| $read:expr) => {
        impl Typed for $ty {
            const TYPE: Type = Type::$kind;
        }

        impl Value for $ty {
            fn blank() -> Self {
                Self::default()
            }

            #[inline]
            fn view(&self) -> View<'_> {
                let $this = self;
                View::$kind($view)
            }

            fn read(&mut self, $input: Input<'_>, $report: &mut Invalid) {
                let $this = self;
                $read
            }

            fn is_name() -> bool {
                matches!(Self::TYPE, Type::Text)
            }
        }
    };
}

scalar!(Name, Text, |this| this, |input, report| input.name(report, |name| this.set(name)));
scalar!(f64, Number, |this| *this, |input, report| *this = read_number(input, report));
scalar!(bool, Bool, |this| *this, |input, report| match input.typed() {
    Input::Bool(value) => *this = value,
    other => other.refuse("true or false", report),
});
scalar!(i32, Integer, |this| i64::from(*this), |input, report| {
    let whole = match input.typed() {
        Input::Unsigned(number) => number as f64,
        Input::Signed(number) => number as f64,
        Input::Float(number) if number.fract() == 0.0 => number,
        other => return other.refuse("a whole number", report),
    };
    if f64::from(whole as i32) != whole {
        return report.error("", format!("must be between {} and {}", i32::MIN, i32::MAX));
    }
    *this = whole as i32;
});

impl<T: Value> Value for Option<T> {
    fn blank() -> Self {
        None
    }

    fn view(&self) -> View<'_> {
        self.as_ref().map_or(View::Absent, T::view)
    }

    fn read(&mut self, input: Input<'_>, report: &mut Invalid) {
        *self = Some(read_new(input, report));
    }

    fn child_mut(&mut self, key: &str) -> Option<&mut dyn Value> {
        self.as_mut()?.child_mut(key)
    }
}

impl<T: Value> Value for Vec<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn view(&self) -> View<'_> {
        View::List(Box::new(self.iter().map(|item| item as &dyn Value)))
    }

    fn is_within_limits(&self) -> bool {
        self.iter().all(T::is_within_limits)
    }

    fn read(&mut self, input: Input<'_>, report: &mut Invalid) {
        let list = if T::is_name() { set_selector_aside(input, report) } else { Some(input) };
        self.clear();
        let Some(list) = list else { return };
        // Each entry is read where it will stay.
        list.items(report, &mut |item, report| growth::push(self, T::blank()).read(item, report));
    }

    fn child_mut(&mut self, key: &str) -> Option<&mut dyn Value> {
        Some(self.get_mut(key.parse::<usize>().ok()?)?)
    }
}

impl<T: Value> Value for Map<T> {
    fn blank() -> Self {
        Self::new()
    }

    fn view(&self) -> View<'_> {
        View::Map(Box::new(self.iter().map(|(key, value)| (key.as_str(), value as &dyn Value))))
    }

    fn is_within_limits(&self) -> bool {
        self.values().all(T::is_within_limits)
    }

    fn read(&mut self, input: Input<'_>, report: &mut Invalid) {
        input.entries(report, &mut |key, value, report| {
            if self.insert(key, read_new(value, report)).is_some() {
                report.error("", repeated_key(key));
            }
        });
    }

    fn child_mut(&mut self, key: &str) -> Option<&mut dyn Value> {
        Some(self.get_mut(key)?)
    }
}
