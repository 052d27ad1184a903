use super::{Call, Topic, function};
use crate::diagnostic::Diagnostic;
use crate::eval::Value;
use crate::eval::failure::Run;
use crate::game::Player;
use crate::position::Position;
use crate::position::grid::Grid;
use crate::position::rulesets::dominoes::{Dominoes, Variant};
use crate::position::rulesets::{amazons::Amazons, clobber::Clobber, toads_and_frogs::ToadsAndFrogs};

pub static TOPIC: Topic = Topic {
    title: "Boards",
    guarded: true,
    functions: &[
        function(
            "clobber",
            &["board"],
            "Clobber: move a stone onto an opposing one beside it, which is removed. Left has `x` and Right `o`.",
            |call| Ok(Position::new(Clobber(call.board(0, Some("xo.#"))?)).into()),
        )
        .examples(&[("clobber(\"xxo\")", "^"), ("outcome(clobber(\"xox|oxo\"))", "P")]),
        function(
            "amazons",
            &["board"],
            "Amazons: move like a chess queen, then shoot the same way to block a cell. Left has `x` and Right `o`.",
            |call| Ok(Position::new(Amazons(call.board(0, Some("xo.#"))?)).into()),
        )
        .words("queens arrows")
        .examples(&[("amazons(\"x#.|.x.\")", "3")]),
        function(
            "toads_and_frogs",
            &["board"],
            "Toads and Frogs: Left's toads `T` go right and Right's frogs `F` go left, by a step or a jump over one \
             of the other kind.",
            |call| Ok(Position::new(ToadsAndFrogs(call.board(0, Some("tf.#"))?)).into()),
        )
        .examples(&[("toads_and_frogs(\"T.TFF\")", "^")]),
        function(
            "domineering",
            &["rows", "columns?", "left?"],
            "Domineering, on an empty board or on one in quotes with `.` for empty and `#` for blocked. Left plays \
             vertically, as in most books, unless `left = \"horizontal\"`.",
            domineering,
        )
        .words("dominoes")
        .examples(&[("domineering(2, 3)", "{2|-1/2}"), ("domineering(\".##|...\", left = \"horizontal\")", "1/2")]),
        function(
            "cram",
            &["rows", "columns?"],
            "Cram, which is Domineering where both players play either way.",
            |call| dominoes(call, Variant::Cram),
        )
        .words("dominoes")
        .examples(&[("grundy(cram(3, 4))", "1")]),
    ],
};

impl Call<'_> {
    /// A board from a string, or from a list of rows. See [`Grid::parse`] for `allowed`.
    pub fn board(&self, index: usize, allowed: Option<&str>) -> Run<Grid> {
        self.it.engine.budget.reserve(2 * self.arguments[index].as_slice().iter().map(Value::bulk).sum::<usize>())?;
        let row = |row: &Value| if let Value::Text(row) = row { Some(row.as_str().to_owned()) } else { None };
        let text = self.read(index, "a board in quotes, such as \"..|.#\"", |board| match board {
            Value::List(rows) => rows.iter().map(row).collect::<Option<Vec<_>>>().map(|rows| rows.join("|")),
            other => row(other),
        })?;
        self.it.engine.budget.reserve(text.len().saturating_mul(8))?;
        let is_text = matches!(self.arguments[index], Value::Text(_));
        Grid::parse(&text, allowed).map_err(|misprint| {
            Diagnostic::new(misprint.message).help(misprint.help).blaming(index, is_text.then_some(misprint.at)).into()
        })
    }
}

fn domineering(call: &mut Call) -> Run<Value> {
    let vertical = match call.optional(2, Call::text)?.map(|direction| direction.to_lowercase()).as_deref() {
        None | Some("vertical") => Player::Left,
        Some("horizontal") => Player::Right,
        _ => return Err(Diagnostic::new("`left` is \"vertical\" or \"horizontal\"").blaming(2, None).into()),
    };
    dominoes(call, Variant::Domineering(vertical))
}

fn dominoes(call: &mut Call, variant: Variant) -> Run<Value> {
    let grid = match (call.arguments[0].is_number(), call.given(1)) {
        (true, Some(_)) => Grid::empty(&call.it.engine.budget, call.count(0)?, call.count(1)?)?,
        (true, None) => {
            return Err(Diagnostic::new("a board needs rows and columns")
                .help("write `(2, 3)`, or a board in quotes")
                .into());
        }
        (false, None) => call.board(0, Some(".#"))?,
        (false, Some(_)) => {
            return Err(Diagnostic::new("a board in quotes has its own size")
                .help("to let Left play across, write `left = \"horizontal\"`")
                .blaming(1, None)
                .into());
        }
    };
    Ok(Position::new(Dominoes { variant, grid }).into())
}
