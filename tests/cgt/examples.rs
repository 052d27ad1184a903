//! The scripts in `examples`.

use crate::support::{cgt, files};

#[test]
fn examples_run_and_their_checks_pass() {
    for path in files("examples", "cgt") {
        let run = cgt(&[path.to_str().unwrap()]);
        // Standard error may count the checks, but must point at nothing.
        assert!(run.status == 0 && !run.stderr.contains(".cgt:"), "{}: {run:?}", path.display());
    }
}
