//! The program as a user meets it. All topics share one test binary, which links sooner than many would.

mod cases;
mod command_line;
mod docs;
mod errors;
mod examples;
mod explain;
mod explain_positions;
mod export;
mod language;
mod latex;
mod layers;
mod library;
mod limits;
mod manual;
mod marking;
mod memory;
mod pictures;
mod play;
mod positions;
mod read_back;
mod remembering;
mod saved_files;
mod sheets;
mod slips;
mod support;
mod system;
