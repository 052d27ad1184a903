//! Turning and mirroring boards.

use super::{Topic, function};
use crate::language::eval::Value;
use crate::language::eval::types::Type;
use crate::search::boards::grid::Grid;

pub static TOPIC: Topic = Topic {
    title: "Symmetries of boards",
    functions: &[
        function("transpose", &[("b", Type::Board)], Type::Text)
            .says("A board with its rows as columns.")
            .runs(|call| Ok(call.board(0, None)?.transposed().to_string().into()))
            .words("symmetry diagonal")
            .examples(&[("transpose(\"xo.|..#\")", "x.|o.|.#")]),
        function("rotate", &[("b", Type::Board)], Type::Text)
            .says("A board after a quarter turn clockwise.")
            .runs(|call| Ok(call.board(0, None)?.transposed().reflected().to_string().into()))
            .words("symmetry")
            .examples(&[("rotate(\"xo.|..#\")", ".x|.o|#.")]),
        function("reflect", &[("b", Type::Board)], Type::Text)
            .says("A board mirrored from left to right.")
            .runs(|call| Ok(call.board(0, None)?.reflected().to_string().into()))
            .words("symmetry flip")
            .examples(&[("reflect(\"xo.|..#\")", ".ox|#..")]),
        function("symmetries", &[("b", Type::Board)], Type::Set(&Type::Text))
            .says("The set of a board's eight images under turns and reflections.")
            .runs(|call| {
                let mut grid: Grid = call.board(0, None)?;
                call.it.engine.budget.reserve(grid.cells.len().saturating_mul(48))?;
                let images = (0..8).map(|step| {
                    grid = if step % 2 == 0 { grid.transposed() } else { grid.clone().reflected() };
                    Value::from(grid.to_string())
                });
                call.it.set_of(images)
            })
            .words("symmetry dihedral")
            .examples(&[("len(symmetries(\"xo\"))", "4")]),
    ],
};
