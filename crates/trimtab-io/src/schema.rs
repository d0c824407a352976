//! The JSON Schema of a problem file, for editors. The specs come from the catalogue.

use serde_json::{Map, Value, json};
use trimtab_model::{
    catalogue::{self, Choice, Kind, Literal, RecordInfo, Type},
    document::FORMAT,
    limits::MAX_TUPLE_POS,
};

/// The JSON Schema (draft 7) of a problem file. It checks shapes; only reading the file checks names.
pub fn problem_schema() -> Value {
    let mut schema = Schema::default();
    let lists = |list| map_of(json!({"anyOf": [list, {"type": "null"}]}));
    let number = || json!({"type": "number"});
    let capacity = || json!({"type": ["number", "null"], "minimum": 0});
    let size = json!({"type": ["number", "array", "null"], "items": number()});
    let sizes = record([
        ("default", number(), "The size of an object that `values` leaves out; 0 if omitted."),
        ("values", map_of(size), "Object to its size, or to a vector of sizes."),
    ]);
    let capacities = map_of(record([
        ("default", capacity(), "The capacity wherever `values` gives none; 1 if omitted."),
        ("values", map_of(capacity()), "Container or scope item to its capacity."),
    ]));
    let dynamic = record([
        ("scope", name(), "The scope whose item decides the size."),
        ("partition", name(), "Gives sizes by group of this partition instead of by object."),
        ("default", number(), "The size wherever `values` gives none; 0 if omitted."),
        ("values", map_of(map_of(number())), "Scope item to object or group to size."),
    ]);
    let charge = || json!({"type": "number", "minimum": 0});
    let position = || json!({"type": "integer", "minimum": 0, "maximum": MAX_TUPLE_POS});
    let policy = schema.of(catalogue::policy());
    let constraint = schema.entry(
        |kind| kind.constraint,
        vec![
            ("policy", policy.clone(), "What is asked of each row; `constraintPolicy` if omitted."),
            ("invalidCost", charge(), "The charge for each unit of a broken row's excess; 100 if omitted."),
            ("invalidState", charge(), "The charge for each broken row; 10000 if omitted."),
            ("tuplePosIfBroken", position(), "The position of the objective that the charges go to; 0 if omitted."),
        ],
    );
    let goal = schema.entry(
        |kind| kind.goal,
        vec![
            ("weight", number(), "The factor on its value; 1 if omitted."),
            ("tuplePos", position(), "Its position in the objective; 0 if omitted."),
        ],
    );
    let member = schema.entry(|kind| kind.member, Vec::new());
    schema.definitions.insert(MEMBER.to_owned(), member);
    let [configs, routed] = [catalogue::routing_config(), catalogue::routing_dimension()]
        .map(|record| map_of(schema.of(Type::Record(record))));
    let placement = schema.of(Type::Record(catalogue::placement()));
    let mut root = record([
        ("format", json!({"type": "integer", "minimum": 1, "maximum": FORMAT}), "The version of the format."),
        ("objectName", name(), "What an object is called; `object` if omitted."),
        ("containerName", name(), "What a container is called; `container` if omitted."),
        ("tables", tables(&mut schema), "CSV files or workbooks that hold the containers and objects."),
        ("assignment", lists(list_of(name())), "Each container, with the objects that start in it."),
        ("unassigned", list_of(name()), "The objects that have no place yet."),
        ("placement", placement, "Which of those matter most, and which are placed together."),
        ("scopes", map_of(lists(names())), "Scope to item to containers."),
        ("partitions", map_of(lists(names())), "Partition to group to objects."),
        ("objectDimensions", map_of(sizes), "What each object uses."),
        ("containerDimensions", capacities.clone(), "What each container has."),
        ("scopeDimensions", map_of(capacities), "By scope, what each item has."),
        ("dynamicDimensions", map_of(dynamic), "What an object uses, depending on where it is."),
        ("routingConfigs", configs, "How each group's traffic finds the group's objects."),
        ("routingDimensions", routed, "Loads that follow that traffic."),
        ("units", map_of(name()), "Dimension to what its numbers count, such as GB, MiB or cores."),
        ("plan", plan_limits(), "The limits that every plan must keep to."),
        ("constraintPolicy", policy, "The policy of constraints that name none."),
        ("constraints", list_of(constraint), "The rules."),
        ("goals", list_of(goal), "What to make small."),
    ]);
    root["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    root["title"] = json!("trimtab problem");
    root["anyOf"] = json!([{"required": ["assignment"]}, {"required": ["tables"]}]);
    schema.definitions.insert(SELECTOR.to_owned(), selector());
    root["definitions"] = Value::Object(schema.definitions);
    root
}

const MEMBER: &str = "LogicalMember";
const SELECTOR: &str = "Selector";

fn plan_limits() -> Value {
    record([
        ("maxIn", one_or_more(), "What may arrive at once at one container or item: 4, disk=200GB or rack:disk=1TB."),
        ("maxOut", one_or_more(), "What may leave one at once."),
        ("maxInFlight", one_or_more(), "What may move at once in the whole fleet."),
        ("maxPerGroup", one_or_more(), "How many of a group may move at once: job=1, job=25% or job:web=3."),
        ("rate", one_or_more(), "What a container or item can send, and receive, each second: disk=100MB."),
    ])
}

fn selector() -> Value {
    let mut selector = record([
        ("where", map_of(one_or_more()), "Scope or partition to its items or groups. Every key must match."),
        ("except", one_or_more(), "Names to leave out."),
    ]);
    selector["required"] = json!(["where"]);
    selector
}

fn tables(schema: &mut Schema) -> Value {
    let named = |value: Value| {
        let map = map_of(json!({"anyOf": [value, {"type": "null"}]}));
        json!({"anyOf": [name(), list_of(json!({"anyOf": [name(), map]})), map]})
    };
    let column = record([
        ("column", name(), "The column; the dimension's name if omitted."),
        ("unit", name(), "The unit of numbers that have none, such as GB, MiB or cores."),
        ("default", json!({"type": "number"}), "The value of an empty cell."),
    ]);
    let table = |own: [Property; 2]| {
        let shared = [
            ("file", name(), "A CSV file or .xlsx workbook, relative to the problem file."),
            ("id", one_or_more(), "The column that names each row, or several that do together."),
            ("dimensions", named(json!({"anyOf": [name(), column]})), "Columns of numbers, or dimension to column."),
            ("sheet", name(), "The sheet of a workbook."),
            (
                "delimiter",
                json!({"type": "string"}),
                "The character between cells, `tab`, or `space` for columns that are lined up.",
            ),
            ("encoding", json!({"type": "string"}), "The encoding of text, such as windows-1251."),
            ("decimal", json!({"type": "string", "examples": ["point", "comma"]}), "The mark before a fraction."),
            ("headerRow", json!({"type": "integer", "minimum": 1}), "The line of the header."),
            ("empty", one_or_more(), "Texts that stand for an empty cell, such as N/A."),
        ];
        let mut table = record(shared.into_iter().chain(own));
        table["required"] = json!(["file", "id"]);
        table
    };
    let containers = table([
        ("scopes", named(one_or_more()), "Columns that put containers in items, or scope to column."),
        ("extra", map_of(schema.of(Type::Record(catalogue::extra_container()))), "Containers that the file lacks."),
    ]);
    let objects = table([
        ("container", name(), "The column that says where each object starts."),
        ("partitions", named(one_or_more()), "Columns that put objects in groups, or partition to column."),
    ]);
    record([
        ("containers", containers, "One row for each container."),
        ("objects", objects, "One row for each object."),
    ])
}

/// A key, its schema and its description.
type Property = (&'static str, Value, &'static str);

#[derive(Default)]
struct Schema {
    definitions: Map<String, Value>,
}

impl Schema {
    fn of(&mut self, ty: Type) -> Value {
        match ty {
            Type::Text => name(),
            Type::Bool => json!({"type": "boolean"}),
            Type::Integer => json!({"type": "integer"}),
            Type::Number => json!({"type": "number"}),
            Type::Choice(choices) => one_of(choices),
            Type::List(Type::Text) => names(),
            Type::List(item) => list_of(self.of(*item)),
            Type::Map(value) => map_of(self.of(*value)),
            Type::Record(info) => self.define(info),
            Type::Spec => reference(MEMBER),
            _ => json!({}),
        }
    }

    fn define(&mut self, info: &RecordInfo) -> Value {
        if !self.definitions.contains_key(info.name) {
            let mut properties = Vec::new();
            for field in info.fields() {
                let mut schema = self.of(field.ty);
                if field.default != Literal::Absent {
                    schema["default"] = json!(field.default);
                }
                if field.name == "partitionName" {
                    properties.push(("partition", name(), "Another spelling of `partitionName`."));
                }
                properties.push((field.name, schema, field.doc));
            }
            self.definitions.insert(info.name.to_owned(), record(properties));
        }
        reference(info.name)
    }

    /// Exactly one spec of the kinds that `fits` picks, and any of `options`.
    fn entry(&mut self, fits: fn(&Kind) -> bool, mut options: Vec<Property>) -> Value {
        let kinds = catalogue::kinds().iter().filter(|kind| fits(kind));
        options.extend(kinds.clone().map(|kind| (kind.name, self.define(kind.record), kind.purpose())));
        let mut entry = record(options);
        entry["oneOf"] = kinds.map(|kind| json!({"required": [kind.name]})).collect();
        entry
    }
}

fn name() -> Value {
    json!({"type": ["string", "integer"]})
}

/// A list of names, or a selector.
fn names() -> Value {
    json!({"anyOf": [list_of(name()), reference(SELECTOR)]})
}

fn one_or_more() -> Value {
    json!({"anyOf": [name(), list_of(name())]})
}

fn list_of(item: Value) -> Value {
    json!({"type": "array", "items": item})
}

fn map_of(value: Value) -> Value {
    json!({"type": "object", "additionalProperties": value})
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// The list is what editors offer; the pattern accepts any letter case.
fn one_of(choices: &[Choice]) -> Value {
    let any_case = |word: &str| word.chars().map(|c| format!("[{c}{}]", c.to_ascii_lowercase())).collect::<String>();
    let names: Vec<_> = choices.iter().map(|choice| choice.name).collect();
    let docs: Vec<_> = choices.iter().map(|choice| choice.doc).collect();
    let pattern = format!("^({})$", names.iter().map(|name| any_case(name)).collect::<Vec<_>>().join("|"));
    json!({"anyOf": [{"enum": names, "enumDescriptions": docs}, {"type": "string", "pattern": pattern}]})
}

/// A map with only these keys, any of which may be null.
fn record(properties: impl IntoIterator<Item = Property>) -> Value {
    let property = |(key, mut schema, description): Property| {
        let default = schema.as_object_mut().and_then(|schema| schema.remove("default"));
        let mut property = json!({"description": description, "anyOf": [schema, {"type": "null"}]});
        if let Some(default) = default {
            property["default"] = default;
        }
        (key.to_owned(), property)
    };
    json!({
        "type": "object",
        "properties": properties.into_iter().map(property).collect::<Map<_, _>>(),
        "patternProperties": {"^(x-|\\$schema$)": {}},
        "additionalProperties": false,
    })
}
