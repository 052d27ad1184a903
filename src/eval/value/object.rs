//! Values that the language only carries about, such as graphs, heap games, pictures and tables.

use crate::budget::Computed;
use crate::eval::failure::Run;
use crate::eval::{Interpreter, Value};
use crate::game::Engine;
use crate::render::Writer;
use crate::render::table::Cells;
use crate::support::hashing::Identity;
use std::any::Any;
use std::rc::Rc;

/// The files that an object may write in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileForm {
    Svg,
    Tex,
    Csv(Cells),
}

/// Derive `Eq` and `Hash` to say when two are the same.
pub trait Object: Identity {
    /// The kind, as a word.
    fn kind(&self) -> &'static str;

    /// Writes it in the writer's notation.
    fn write(&self, writer: &mut Writer) -> Computed<()>;

    /// Writes any fields that its JSON object has besides `kind` and `text`, each after a comma.
    fn write_json_fields(&self, _writer: &mut Writer) -> Computed<()> {
        Ok(())
    }

    /// The content of a file of that form, if it has one.
    fn export(&self, _form: FileForm, _engine: &Engine) -> Computed<Option<String>> {
        Ok(None)
    }

    /// The result of calling it, if it can be called.
    fn call(&self, _it: &mut Interpreter, _arguments: &[Value]) -> Option<Run<Value>> {
        None
    }
}

impl Value {
    pub fn object(object: impl Object) -> Value {
        Value::Object(Rc::new(Box::new(object)))
    }

    pub fn as_object<T: Object>(&self) -> Option<&T> {
        if let Value::Object(object) = self { (&***object as &dyn Any).downcast_ref() } else { None }
    }
}
