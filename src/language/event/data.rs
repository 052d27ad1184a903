//! A value as the data that its JSON has.

use crate::platform::budget::{dispose, with_stack};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub struct Data {
    pub kind: &'static str,
    pub fields: Vec<(&'static str, Field)>,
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
    Value(Data),
}

fn as_map<S: Serializer>(fields: &[(&'static str, Field)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, field)| (name, field)))
}

impl Default for Data {
    fn default() -> Data {
        Data { kind: "nothing", fields: Vec::new() }
    }
}

// Values nest to any depth, so what would be derived asks for stack.

impl Clone for Data {
    fn clone(&self) -> Data {
        with_stack(|| Data { kind: self.kind, fields: self.fields.clone() })
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Data) -> bool {
        self.kind == other.kind && with_stack(|| self.fields == other.fields)
    }
}

impl std::fmt::Debug for Data {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut record = formatter.debug_struct(self.kind);
        with_stack(|| self.fields.iter().fold(&mut record, |record, (name, field)| record.field(name, field)).finish())
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1 + self.fields.len()))?;
        map.serialize_entry("kind", self.kind)?;
        with_stack(|| self.fields.iter().try_for_each(|(name, field)| map.serialize_entry(name, field)))?;
        map.end()
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        dispose(std::mem::take(&mut self.fields));
    }
}
