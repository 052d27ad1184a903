//! Values as data.

use crate::platform::budget::{dispose, with_stack};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// A value that has left its session, or is to be given to one. All that it holds can be had through `serde`.
///
/// ```
/// let mut session = cgt_lang::Session::new();
/// session.set("heaps", [3, 4, 5])?;
/// let pair = session.answer("[grundy(nim(heaps)), {1|0}]")?.value;
/// assert_eq!(pair.item(0).and_then(|grundy| grundy.as_integer()), Some(2));
/// assert_eq!(serde_json::to_string(&pair.item(1)).unwrap(), r#"{"kind":"game","text":"{1|0}","left":["1"],"right":["0"]}"#);
/// # Ok::<(), cgt_lang::Error>(())
/// ```
pub struct Value {
    kind: &'static str,
    fields: Vec<(&'static str, Field)>,
    /// Whether its text is code that makes it again.
    pub(crate) reads_back: bool,
}

/// A part of a value's data. Digits go in text, since most readers of JSON round large numbers.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Field {
    Null,
    Truth(bool),
    Text(String),
    List(Vec<Field>),
    Record(#[serde(serialize_with = "as_map")] Vec<(&'static str, Field)>),
    Value(Value),
}

fn as_map<S: Serializer>(fields: &[(&'static str, Field)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, field)| (name, field)))
}

impl Field {
    fn as_text(&self) -> Option<&str> {
        if let Field::Text(text) = self { Some(text) } else { None }
    }

    fn as_list(&self) -> &[Field] {
        if let Field::List(items) = self { items } else { &[] }
    }

    fn as_value(&self) -> Option<&Value> {
        if let Field::Value(value) = self { Some(value) } else { None }
    }
}

impl Value {
    pub(crate) fn new(kind: &'static str, fields: Vec<(&'static str, Field)>) -> Value {
        Value { kind, fields, reads_back: true }
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    /// A word such as `number`, `nimber`, `game`, `boolean`, `string`, `list`, `set` or `map`.
    #[must_use]
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// How it prints, unless it is a list, a set or a map. A string is just its text.
    #[must_use]
    pub fn text(&self) -> Option<&str> {
        self.field("text")?.as_text()
    }

    /// The truth value that it is.
    #[must_use]
    pub fn as_bool(&self) -> Option<bool> {
        if let Field::Truth(truth) = self.field("truth")? { Some(*truth) } else { None }
    }

    /// The integer that it is, if that fits.
    #[must_use]
    pub fn as_integer(&self) -> Option<i128> {
        self.as_fraction().filter(|(_, denominator)| *denominator == "1")?.0.parse().ok()
    }

    /// The numerator and the denominator of a number of any size, in decimal.
    #[must_use]
    pub fn as_fraction(&self) -> Option<(&str, &str)> {
        self.field("numerator")?.as_text().zip(self.field("denominator")?.as_text())
    }

    /// The items of a list or a set. Anything else has none.
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.field("items").map_or(&[][..], Field::as_list).iter().filter_map(Field::as_value)
    }

    /// One of the items, counting from 0.
    #[must_use]
    pub fn item(&self, index: usize) -> Option<&Value> {
        self.field("items")?.as_list().get(index)?.as_value()
    }

    /// The keys and values of a map. Anything else has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let entries = self.field("entries").map_or(&[][..], Field::as_list).iter().map(Field::as_list);
        entries.filter_map(|entry| entry.first()?.as_value().zip(entry.last()?.as_value()))
    }
}

impl Default for Value {
    fn default() -> Value {
        Value { kind: "nothing", fields: Vec::new(), reads_back: false }
    }
}

macro_rules! integers_are_values {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            fn from(n: $integer) -> Value {
                let digits = || Field::Text(n.to_string());
                let fields = vec![("text", digits()), ("numerator", digits()), ("denominator", Field::Text("1".into()))];
                Value::new("number", fields)
            }
        }
    )*};
}
integers_are_values!(i32, i64, i128, u32, u64, usize);

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::new("boolean", vec![("text", Field::Text(truth.to_string())), ("truth", Field::Truth(truth))])
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::new("string", vec![("text", Field::Text(text.into()))])
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Value {
        let items = items.into_iter().map(|item| Field::Value(item.into())).collect();
        Value::new("list", vec![("items", Field::List(items))])
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Value {
        items.into_iter().collect()
    }
}

// Values nest to any depth, so what would be derived asks for stack.

impl Clone for Value {
    fn clone(&self) -> Value {
        with_stack(|| Value { kind: self.kind, fields: self.fields.clone(), reads_back: self.reads_back })
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.kind == other.kind && with_stack(|| self.fields == other.fields)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut record = formatter.debug_struct(self.kind);
        with_stack(|| self.fields.iter().fold(&mut record, |record, (name, field)| record.field(name, field)).finish())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1 + self.fields.len()))?;
        map.serialize_entry("kind", self.kind)?;
        with_stack(|| self.fields.iter().try_for_each(|(name, field)| map.serialize_entry(name, field)))?;
        map.end()
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.fields));
    }
}
