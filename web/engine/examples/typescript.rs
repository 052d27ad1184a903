//! Prints the types of the protocol as TypeScript.

#[expect(dead_code, reason = "only the types are wanted")]
#[path = "../src/protocol.rs"]
mod protocol;

use cgt_lang::{
    Blank, Cause, Choice, Error, Exercise, Filled, Grade, Marked, Mover, Part, Passage, Piece, Prospect, Side,
    Standing, Trace, Verdict, View,
};
use protocol::{Argument, Done, Fault, Output, SheetText, Shown, Subject, Task};
use ts_rs::{Config, TS};

macro_rules! declare {
    ($($kind:ty),*) => {$(println!("\nexport {}", <$kind>::decl(&Config::default()));)*};
}

fn main() {
    println!("// Written by `npm run types`, from `engine/src/protocol.rs`.");
    declare!(Task, Done, Output, Shown, Fault, SheetText, Cause, Error, Verdict, Trace);
    declare!(Subject, Argument, Mover, Prospect, View, Part, Piece, Side, Choice);
    declare!(Exercise, Passage, Blank, Marked, Grade, Standing, Filled);
}
