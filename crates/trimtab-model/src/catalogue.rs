//! The kinds of spec and their fields, as data. Schemas, help and docs are made from it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{
    Policy, RoutedValues, RoutingConfig, Spec,
    specs::KINDS,
    value::{Record, Typed, Value, View},
};

/// Every kind of spec, in alphabetical order.
pub fn kinds() -> &'static [Kind] {
    KINDS
}

/// The kind whose key is `name`, such as `capacitySpec`.
pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

/// The fields of `placement`.
pub fn placement() -> &'static RecordInfo {
    crate::Placement::INFO
}

/// The fields of an entry of `extra` in the table of containers.
#[doc(hidden)]
pub fn extra_container() -> &'static RecordInfo {
    crate::ExtraContainer::INFO
}

/// The fields of an entry of `routingConfigs`.
pub fn routing_config() -> &'static RecordInfo {
    RoutingConfig::INFO
}

/// The fields of an entry of `routingDimensions`.
pub fn routing_dimension() -> &'static RecordInfo {
    RoutedValues::INFO
}

/// The values of a constraint's `policy`.
pub fn policy() -> Type {
    Policy::TYPE
}

/// One kind of spec.
#[derive(Debug)]
#[non_exhaustive]
pub struct Kind {
    /// Its key in a file.
    pub name: &'static str,
    /// Whether it can be a constraint.
    pub constraint: bool,
    /// Whether it can be a goal.
    pub goal: bool,
    /// Whether it can be a member of a `logicalOrSpec` or `logicalAndSpec`.
    pub member: bool,
    /// Whether it is here only so that Rebalancer's models carry over. A new model has better choices.
    pub carried_over: bool,
    /// Whether it sees objects only through summed sizes, whole groups and the names in it. A session can then search
    /// in windows.
    #[doc(hidden)]
    pub additive: bool,
    /// Its struct.
    pub record: &'static RecordInfo,
    pub(crate) default: fn() -> Spec,
}

impl Kind {
    /// A spec of this kind, with every field at its default.
    pub fn default_spec(&self) -> Spec {
        (self.default)()
    }

    /// What it is for, in one line.
    pub fn purpose(&self) -> &'static str {
        self.record.doc
    }

    /// What it can be: `constraint`, `goal`, or `constraint or goal`.
    pub fn roles(&self) -> &'static str {
        match (self.constraint, self.goal) {
            (true, true) => "constraint or goal",
            (true, false) => "constraint",
            (false, _) => "goal",
        }
    }

    /// Its fields.
    pub fn fields(&self) -> Vec<Field> {
        self.record.fields()
    }

    /// Its struct, and then each struct that it holds, however deeply.
    pub fn records(&self) -> Vec<&'static RecordInfo> {
        let (mut records, mut next) = (vec![self.record], 0);
        while let Some(record) = records.get(next).copied() {
            for (ty, _) in record.details {
                if let Type::Record(inner) = ty.innermost()
                    && records.iter().all(|known| known.name != inner.name)
                {
                    records.push(inner);
                }
            }
            next += 1;
        }
        records
    }
}

/// A spec's struct, or one that a spec holds.
#[derive(Debug)]
pub struct RecordInfo {
    /// The Rust type's name.
    pub name: &'static str,
    /// What it is, in one line.
    pub doc: &'static str,
    pub(crate) keys: &'static [&'static str],
    pub(crate) details: &'static [(Type, &'static str)],
    pub(crate) default: fn() -> &'static dyn Record,
}

impl RecordInfo {
    /// Its fields, in the order of their declaration.
    pub fn fields(&self) -> Vec<Field> {
        let default = (self.default)();
        let field = |(at, (name, &(ty, doc))): (usize, (&&'static str, &(Type, &'static str)))| {
            let in_rebalancer = Literal::of(default.field(at));
            let default = if default.was_written(at).is_some() { Literal::Absent } else { in_rebalancer.clone() };
            Field { name, ty, doc, default, in_rebalancer }
        };
        self.keys.iter().zip(self.details).enumerate().map(field).collect()
    }
}

/// One field of a struct.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its key in a file.
    pub name: &'static str,
    /// What it holds.
    pub ty: Type,
    /// What it means, in one line.
    pub doc: &'static str,
    /// What it is when omitted: [`Literal::Absent`] for an optional field, and where no one value means the same.
    pub default: Literal,
    /// What Rebalancer takes it to be when omitted.
    pub in_rebalancer: Literal,
}

/// What a field holds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Type {
    /// A name or other text.
    Text,
    /// True or false.
    Bool,
    /// A whole number.
    Integer,
    /// Any finite number.
    Number,
    /// One of these words.
    Choice(&'static [Choice]),
    /// A list.
    List(&'static Type),
    /// A map from names.
    Map(&'static Type),
    /// A struct.
    Record(&'static RecordInfo),
    /// A map with one key, that of a kind which can be a [`member`](Kind::member).
    Spec,
}

impl Type {
    /// What is inside all its lists and maps.
    pub fn innermost(self) -> Self {
        if let Type::List(item) | Type::Map(item) = self { item.innermost() } else { self }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Text => f.write_str("name"),
            Type::Bool => f.write_str("boolean"),
            Type::Integer => f.write_str("integer"),
            Type::Number => f.write_str("number"),
            Type::Choice(choices) => f.write_str(&choices.iter().map(|c| c.name).collect::<Vec<_>>().join(", ")),
            Type::List(item) => write!(f, "list of {item}"),
            Type::Map(value) => write!(f, "map to {value}"),
            Type::Record(record) => f.write_str(record.name),
            Type::Spec => f.write_str("spec"),
        }
    }
}

/// One value of an enum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// How a file writes it.
    pub name: &'static str,
    /// What it means, in one line.
    pub doc: &'static str,
}

/// A field's default. It displays and serializes as a file would write it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// The field is optional.
    Absent,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A name, or a value of an enum.
    Text(String),
    /// An empty list.
    EmptyList,
    /// An empty map.
    EmptyMap,
    /// A struct, with those of its fields that are not absent, empty or false.
    Record(Vec<(&'static str, Literal)>),
}

impl Literal {
    fn of(value: &dyn Value) -> Self {
        match value.view() {
            View::Absent | View::Opaque(_) => Self::Absent,
            View::Bool(value) => Self::Bool(value),
            View::Integer(value) => Self::Number(value as f64),
            View::Number(value) => Self::Number(value),
            View::Text(value) => Self::Text(value.to_owned()),
            View::List(_) => Self::EmptyList,
            View::Map(_) => Self::EmptyMap,
            View::Record(record) => {
                let fields = record.info().keys.iter().enumerate().map(|(at, key)| (*key, Self::of(record.field(at))));
                let blank = [Self::Absent, Self::EmptyList, Self::EmptyMap, Self::Bool(false)];
                Self::Record(fields.filter(|(_, value)| !blank.contains(value)).collect())
            }
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => write!(f, "{value:?}"),
            Self::EmptyList => f.write_str("[]"),
            Self::EmptyMap => f.write_str("{}"),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|(key, value)| format!("{key:?}: {value}")).collect();
                write!(f, "{{{}}}", fields.join(", "))
            }
        }
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(value) if value.fract() == 0.0 => serializer.serialize_i64(*value as i64),
            Self::Number(value) => serializer.serialize_f64(*value),
            Self::Text(value) => serializer.serialize_str(value),
            Self::EmptyList => serializer.collect_seq([(); 0]),
            Self::EmptyMap => serializer.collect_map([("", ()); 0]),
            Self::Record(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, value))),
        }
    }
}
