use super::{Call, Topic, function};
use crate::language::diagnostic::Diagnostic;
use crate::language::eval::Value;
use crate::language::eval::failure::Run;
use crate::language::eval::types::Type;
use crate::rulesets::amazons::Amazons;
use crate::rulesets::clobber::Clobber;
use crate::rulesets::dominoes::{Dominoes, Variant};
use crate::rulesets::sprouts::Sprouts;
use crate::rulesets::toads_and_frogs::ToadsAndFrogs;
use crate::search::Position;
use crate::search::boards::grid::{EMPTY, Grid};
use crate::theory::short::Player;

pub static TOPIC: Topic = Topic {
    title: "Boards",
    functions: &[
        function("clobber", &[("board", Type::Board)], Type::Position)
            .says("Clobber: move a stone onto an opposing one beside it, which is removed. Left has `x` and Right `o`.")
            .runs(|call| Ok(Position::new(Clobber(call.board(0, Some("xo.#"))?)).into()))
            .examples(&[("clobber(\"xxo\")", "^"), ("outcome(clobber(\"xox|oxo\"))", "P")]),
        function(
            "sprouts",
            &[("spots?", Type::Either(&[Type::Natural, Type::Text])), ("code?", Type::Text)],
            Type::Game,
        )
        .says(
            "Sprouts: join two spots, or one to itself, by a line that crosses none, and put a new spot on it. A \
                 spot has at most three ends. Give a number of spots, the regions of a drawing, or its `code`.",
        )
        .runs(sprouts)
        .words("conway paterson planar pencil")
        .examples(&[
            ("outcome(sprouts(3))", "N"),
            ("grundy(sprouts(\"1 3 2 3\"))", "2"),
            ("sprouts(code = \"0.AB|AB\")", "*2"),
        ]),
        function("amazons", &[("board", Type::Board)], Type::Position)
            .says(
                "Amazons: move like a chess queen, then shoot the same way to block a cell. Left has `x` and Right \
                 `o`.",
            )
            .runs(|call| Ok(Position::new(Amazons(call.roomy_board("xo.#")?)).into()))
            .words("queens arrows")
            .examples(&[("amazons(\"x#.|.x.\")", "3")]),
        function("toads_and_frogs", &[("board", Type::Board)], Type::Position)
            .says(
                "Toads and Frogs: Left's toads `T` go right and Right's frogs `F` go left, by a step or a jump over \
                 one of the other kind.",
            )
            .runs(|call| Ok(Position::new(ToadsAndFrogs(call.roomy_board("tf.#")?)).into()))
            .examples(&[("toads_and_frogs(\"T.TFF\")", "^")]),
        function(
            "domineering",
            &[
                ("rows", Type::Either(&[Type::Natural, Type::Board])),
                ("columns?", Type::Natural),
                ("left?", Type::Text),
            ],
            Type::Position,
        )
        .says(
            "Domineering, on an empty board or on one in quotes with `.` for empty and `#` for blocked. Left \
                 plays vertically, as in most books, unless `left = \"horizontal\"`.",
        )
        .runs(domineering)
        .words("dominoes")
        .examples(&[("domineering(2, 3)", "{2|-1/2}"), ("domineering(\".##|...\", left = \"horizontal\")", "1/2")]),
        function(
            "cram",
            &[("rows", Type::Either(&[Type::Natural, Type::Board])), ("columns?", Type::Natural)],
            Type::Position,
        )
        .says("Cram, which is Domineering where both players play either way.")
        .runs(|call| dominoes(call, Variant::Cram))
        .words("dominoes")
        .examples(&[("grundy(cram(3, 4))", "1")]),
    ],
};

const SPACES: &str = "a space is ignored, and an empty cell is `.`";

impl Call<'_> {
    /// A board from a string, or from a list of rows. See [`Grid::parse`] for `allowed`.
    pub fn board(&mut self, index: usize, allowed: Option<&str>) -> Run<Grid> {
        self.it.engine.budget.reserve(2 * self.arguments[index].as_slice().iter().map(Value::bulk).sum::<usize>())?;
        let row = |row: &Value| if let Value::Text(row) = row { Some(row.as_str().to_owned()) } else { None };
        let text = self.read(index, "a board in quotes, such as \"..|.#\"", |board| match board {
            Value::List(rows) => rows.iter().map(row).collect::<Option<Vec<_>>>().map(|rows| rows.join("|")),
            other => row(other),
        })?;
        self.it.engine.budget.reserve(text.len().saturating_mul(8))?;
        let is_text = matches!(self.arguments[index], Value::Text(_));
        let has_doubtful_spaces = text.contains(char::is_whitespace) && Grid::has_doubtful_spaces(&text);
        let grid = Grid::parse(&text, allowed).map_err(|misprint| {
            let help = if has_doubtful_spaces { format!("{}; {SPACES}", misprint.help) } else { misprint.help };
            Diagnostic::new(misprint.message).help(help).blaming(index, is_text.then_some(misprint.at))
        })?;
        if has_doubtful_spaces && allowed.is_none_or(|allowed| allowed.contains(EMPTY)) {
            self.doubt_spaces();
        }
        Ok(grid)
    }

    /// The first argument, for a game in which nobody can move without an empty cell.
    pub fn roomy_board(&mut self, allowed: &str) -> Run<Grid> {
        let grid = self.board(0, Some(allowed))?;
        let has_gap = |row: &str| row.trim().contains(char::is_whitespace);
        let is_spaced =
            |board: &Value| matches!(board, Value::Text(text) if text.as_str().split(['|', '\n']).any(has_gap));
        if !grid.cells.contains(&EMPTY) && self.arguments[0].parts().chain([&self.arguments[0]]).any(is_spaced) {
            self.doubt_spaces();
        }
        Ok(grid)
    }

    fn doubt_spaces(&mut self) {
        let warning = Diagnostic::new("the spaces in this board are ignored, and are not empty cells");
        self.it.output.warn("spaces in a board", warning.help("write `.` for an empty cell, or remove the spaces"));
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

fn sprouts(call: &mut Call) -> Run<Value> {
    let (place, position) = match (call.is_given(0), call.is_given(1)) {
        (false, true) => (1, Sprouts::coded(&call.text(1)?)),
        (true, false) if matches!(call.arguments[0], Value::Text(_)) => (0, Sprouts::drawn(&call.text(0)?)),
        (true, false) => (0, Sprouts::start(call.natural(0)?.try_into().unwrap_or(usize::MAX))),
        _ => {
            return Err(Diagnostic::new("`sprouts` takes either its spots or a `code`")
                .help("write `sprouts(3)`")
                .into());
        }
    };
    let help = [
        "regions have `|` between them, and their boundaries `,`. A boundary is its spots in a walk round it, as in \
         `sprouts(\"1 4 2 4, 3\")`; for the letters of the literature, write `sprouts(code = \"0.1a1a\")`",
        "regions have `|` between them, and their boundaries `.`, as in `sprouts(code = \"0.AB|AB\")`",
    ];
    let help = matches!(call.arguments[place], Value::Text(_)).then(|| help[place].into());
    Ok(position.map_err(|message| Diagnostic { help, ..Diagnostic::new(message).blaming(place, None) })?.into())
}
