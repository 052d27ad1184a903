//! What the interpreter asks of a value. Each kind answers in a file of `src/language/kinds`.
//!
//! What every value must have has no default, so that forgetting it is a compile error. An operation that no kind
//! answers is an error that names the kinds.

use super::{Interpreter, Run, Value};
use crate::language::event::{self, Field};
use crate::language::render::csv::Cells;
use crate::language::render::{MAX_TEXT, Notation, Writer};
use crate::language::syntax::tree::{Operator, Prefix};
use crate::platform::budget::{Computed, Halt};
use crate::platform::support::hashing::Identity;
use crate::platform::support::spelling::with_article;
use crate::search::Position;
use crate::theory::short::{Engine, Game};
use std::any::Any;
use std::cmp::Ordering;

#[allow(unused_variables)]
pub trait Kind: Any + Send + Sync {
    /// The kind, as a word.
    fn name(&self) -> &'static str;

    /// Writes it as it stands inside a collection, in the writer's notation. Plain text must read back, unless it is a
    /// figure or is never stored. Nothing is searched here, so whatever makes one passes its parts through `printable`.
    fn write(&self, writer: &mut Writer) -> Computed<()>;

    /// Adds the fields that its JSON has besides `kind` and `text`.
    fn record(&self, record: &mut Record) -> Computed<()> {
        Ok(())
    }

    /// How it is saved in a script. People keep such files, so whatever has been written must always be read.
    fn stored(&self, engine: &Engine) -> Computed<Stored>;

    /// Shows `keep` each value that it holds, or the games among them would be freed.
    fn trace(&self, keep: &mut dyn FnMut(&Value));

    fn abilities(&self) -> Abilities {
        Abilities::NONE
    }

    /// Writes it as a whole result.
    fn write_result(&self, writer: &mut Writer) -> Computed<()> {
        self.write(writer)
    }

    /// The `kind` of its JSON.
    fn json_name(&self) -> &'static str {
        self.name()
    }

    /// The kind, for a message. It never gives the value, which could be the answer to an exercise.
    fn described(&self) -> String {
        with_article(self.name())
    }

    /// `a` and `b` combined, where this is one of them. Both are asked, an object first, and the one that can promote the
    /// other to its own kind answers.
    fn operate(&self, it: &mut Interpreter, operator: Operator, a: &Value, b: &Value) -> Run<Option<Value>> {
        Ok(None)
    }

    /// A minus or a switch before it.
    fn prefix(&self, it: &mut Interpreter, prefix: Prefix) -> Run<Option<Value>> {
        Ok(None)
    }

    /// Whether `a <= b`. It is asked as [`Kind::operate`] is.
    fn at_most(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(None)
    }

    /// Whether `a == b`. If neither says, values that compare with games go by their order, and others by sameness.
    fn equal(&self, it: &mut Interpreter, a: &Value, b: &Value) -> Run<Option<bool>> {
        Ok(None)
    }

    /// What an [`Object`] that is a collection holds, for loops, `len` and `in`.
    fn members(&self) -> Option<&[Value]> {
        None
    }

    /// Whether `item` is in it. If it does not say, its items are searched.
    fn contains(&self, it: &mut Interpreter, item: &Value) -> Run<Option<bool>> {
        Ok(None)
    }

    /// Its place in a set's listing, beside another of its kind. That must not depend on addresses. By default they
    /// are listed as they arrived.
    fn listing_order(&self, engine: &Engine, other: &Value) -> Computed<Ordering> {
        Ok(Ordering::Equal)
    }

    /// The short game that it is, or else what to say of that if there is more to say than that it is none.
    fn short_game(&self, it: &mut Interpreter) -> Run<Option<Game>> {
        Ok(None)
    }

    /// The position that it is played as, if it is no short game.
    fn position(&self) -> Option<Position> {
        None
    }

    /// The result of calling it. This is asked only if its abilities say so.
    fn call(&self, it: &mut Interpreter, arguments: &[Value]) -> Run<Option<Value>> {
        Ok(None)
    }

    /// Whether calling it runs code outside the interpreter, which only the session's own thread may do.
    fn calls_out(&self) -> bool {
        false
    }

    /// The content of a file of that form, if it has one of its own.
    fn export(&self, form: FileForm, engine: &Engine) -> Computed<Option<String>> {
        Ok(None)
    }

    /// For an [`Object`]: all that a script could notice between it and one that is the same. If that is not known,
    /// a remembered result serves only this very copy.
    fn spelling(&self) -> Option<&str> {
        None
    }
}

/// The methods of a [`Kind`] that holds no games, and is saved as it prints.
macro_rules! stored_as_printed {
    () => {
        fn stored(&self, _: &$crate::theory::short::Engine) -> Computed<$crate::language::eval::kind::Stored> {
            Ok($crate::language::eval::kind::Stored::AsPrinted)
        }

        fn trace(&self, _: &mut dyn FnMut(&Value)) {}
    };
}
pub(crate) use stored_as_printed;

/// A kind of value that needs no variant of [`Value`]. Derive `Eq` and `Hash` to say when two are the same.
pub trait Object: Kind + Identity {}

impl<T: Kind + Identity> Object for T {}

/// What a value can take part in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Abilities {
    /// It has a place in the order of games, as even `1/3` has.
    pub compares_with_games: bool,
    /// It is a short game, or has one as its value.
    pub is_short_game: bool,
    /// It is played as a position, and nothing in it has been reduced by the rules of normal play.
    pub keeps_its_moves: bool,
    pub is_collection: bool,
    pub is_callable: bool,
    /// It prints as a block, which cannot stand inside a sentence or a formula.
    pub is_figure: bool,
    pub is_picture: bool,
}

impl Abilities {
    pub const NONE: Abilities = Abilities {
        compares_with_games: false,
        is_short_game: false,
        keeps_its_moves: false,
        is_collection: false,
        is_callable: false,
        is_figure: false,
        is_picture: false,
    };
    pub const SHORT_GAME: Abilities = Abilities { compares_with_games: true, is_short_game: true, ..Abilities::NONE };
    pub const COLLECTION: Abilities = Abilities { is_collection: true, ..Abilities::NONE };
    pub const FIGURE: Abilities = Abilities { is_figure: true, ..Abilities::NONE };
    pub const CALLABLE: Abilities = Abilities { is_callable: true, ..Abilities::NONE };
}

/// The files that a kind may write in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileForm {
    Svg,
    Tex,
    /// A fragment, for a kind that is words rather than a picture.
    Html,
    Csv(Cells),
}

/// The code that makes a value again.
pub enum Stored {
    AsPrinted,
    /// Text, each piece of it followed by the code for a value, and then a last piece. Long parts are given names.
    Around(Vec<(&'static str, Value)>, &'static str),
    Code(String),
    Never,
}

impl Stored {
    /// The items between brackets, with commas.
    pub fn listed(open: &'static str, items: impl Iterator<Item = Value>, close: &'static str) -> Stored {
        let parts: Vec<_> = std::iter::once(open).chain(std::iter::repeat(", ")).zip(items).collect();
        if parts.is_empty() { Stored::Code([open, close].concat()) } else { Stored::Around(parts, close) }
    }
}

/// The data of one value, as it is gathered.
pub struct Record<'a> {
    pub engine: &'a Engine,
    fields: Vec<(&'static str, Field)>,
    /// About how long the JSON of the outermost value has become.
    length: usize,
}

impl<'a> Record<'a> {
    /// A value as data. If its fields would be too long, it has only its kind and text.
    pub fn of(engine: &'a Engine, value: &Value) -> Computed<event::Data> {
        let mut record = Record { engine, fields: Vec::new(), length: 0 };
        match record.whole(value) {
            Err(Halt::TextTooLong) => {
                (record.fields, record.length) = (Vec::new(), 0);
                let text = Writer::text_of(engine, Notation::Text, |writer| value.kind().write_result(writer))?;
                record.add("text", Field::Text(text));
                record.omit();
                Ok(event::Data { kind: value.kind().json_name(), fields: record.fields })
            }
            whole => whole,
        }
    }

    fn whole(&mut self, value: &Value) -> Computed<event::Data> {
        let (kind, outer) = (value.kind(), std::mem::take(&mut self.fields));
        self.count(0)?;
        if !kind.abilities().is_collection || kind.members().is_some() {
            self.add_text("text", |writer| kind.write_result(writer))?;
        }
        self.engine.budget.deeper(|| kind.record(self))?;
        Ok(event::Data { kind: kind.json_name(), fields: std::mem::replace(&mut self.fields, outer) })
    }

    fn count(&mut self, bytes: usize) -> Computed<()> {
        const PUNCTUATION: usize = 16;
        self.length += bytes + PUNCTUATION;
        if self.length > MAX_TEXT { Err(Halt::TextTooLong) } else { self.engine.budget.tick() }
    }

    pub fn add(&mut self, name: &'static str, field: Field) {
        self.fields.push((name, field));
    }

    /// Says that the usual fields of the kind are left out.
    pub fn omit(&mut self) {
        self.add("omitted", Field::Truth(true));
    }

    pub fn add_text(&mut self, name: &'static str, write: impl FnOnce(&mut Writer) -> Computed<()>) -> Computed<()> {
        self.text(write).map(|text| self.add(name, text))
    }

    /// What `write` writes in plain text.
    pub fn text(&mut self, write: impl FnOnce(&mut Writer) -> Computed<()>) -> Computed<Field> {
        let text = Writer::text_of(self.engine, Notation::Text, write)?;
        self.count(text.len()).map(|()| Field::Text(text))
    }

    pub fn value(&mut self, value: &Value) -> Computed<Field> {
        self.whole(value).map(Field::Value)
    }

    pub fn values<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Computed<Field> {
        self.list(values, Record::value)
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut field: impl FnMut(&mut Self, T) -> Computed<Field>,
    ) -> Computed<Field> {
        items.into_iter().map(|item| field(self, item)).collect::<Computed<_>>().map(Field::List)
    }
}
