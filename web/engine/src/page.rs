//! The way to the page's code. `src/engine/instance.ts` is the other end.

use serde::Serialize;
use std::time::Duration;

// SAFETY: WebAssembly has no other way to call out. The page reads only the bytes that it is shown, and writes only
// in `collect`.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Gives the length of the page's answer, or -1 if it has none.
    safe fn tell(message: *const u8, length: usize) -> isize;
    /// Copies that answer.
    fn collect(answer: *mut u8);
    safe fn milliseconds() -> f64;
    pub safe fn has_stack() -> bool;
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Message<'a> {
    /// Asks what to do.
    Request,
    Reply {
        reply: serde_json::Value,
    },
    Output {
        output: crate::protocol::Output,
    },
    /// What the run in hand has done so far.
    Trace {
        trace: cgt_lang::Trace,
    },
    /// Any answer means stop.
    Progress {
        positions: u64,
        cells: Option<[usize; 2]>,
        seconds: f64,
        bytes: usize,
    },
    Read {
        name: &'a str,
    },
    Write {
        name: &'a str,
        text: &'a str,
    },
}

pub fn send(message: &Message) -> Option<Vec<u8>> {
    let json = serde_json::to_vec(message).ok()?;
    let mut answer = vec![0; usize::try_from(tell(json.as_ptr(), json.len())).ok()?];
    // SAFETY: the page writes as many bytes as `tell` has just said.
    unsafe { collect(answer.as_mut_ptr()) };
    Some(answer)
}

pub fn now() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}
