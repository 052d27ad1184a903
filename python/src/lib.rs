//! The module `cgt_lang._native`. What users see is in the Python files beside it.

mod annotations;
mod conversion;
mod engine;
mod intake;
mod rulesets;
mod shapes;
mod turns;
mod user;
mod values;

#[global_allocator]
static ALLOCATOR: cgt_lang::Allocator = cgt_lang::Allocator;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::{engine::Engine, rulesets::Rules, values::Game, values::Held, values::Position};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A name, its aliases, its parameters, its help, and the annotations.
    type Row = (&'static str, &'static [&'static str], Vec<&'static str>, String, Vec<String>);

    #[pyfunction]
    fn functions() -> Vec<Row> {
        let row = |row: cgt_lang::Function| {
            let taken = row.types.iter().map(|&takes| crate::annotations::of(takes, true));
            (
                row.name,
                row.aliases,
                row.parameters,
                row.help,
                taken.chain([crate::annotations::of(row.result, false)]).collect(),
            )
        };
        cgt_lang::functions().map(row).collect()
    }

    #[pyfunction]
    fn is_unfinished(text: &str) -> bool {
        cgt_lang::is_unfinished(text)
    }

    #[pyfunction]
    fn main(py: Python, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| cgt_lang::main_within(launcher, arguments));
        // Rust does this only at the end of a program of its own.
        drop(std::io::Write::flush(&mut std::io::stdout()));
        status
    }
}
