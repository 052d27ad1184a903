//! The prompt, in a pseudo-terminal. Every step waits for what it expects, never for a length of time.
#![cfg(unix)]

use rexpect::session::{PtySession, spawn_command};
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::tempdir;

const PATIENCE_MS: u64 = 60_000;
/// The editor turns bracketed paste on when it starts to read an entry, and off when it has one.
const READING: &str = "\x1b[?2004h";
const ACCEPTED: &str = "\x1b[?2004l";

struct Prompt {
    terminal: PtySession,
    greeting: String,
}

fn cgt(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cgt"));
    command.current_dir(folder).env("XDG_DATA_HOME", folder).env_remove("CGT_HISTORY");
    command.env("TERM", "xterm").env("LC_ALL", "C").env("NO_COLOR", "1");
    command
}

impl Prompt {
    fn start(command: Command) -> Prompt {
        let mut terminal = spawn_command(command, Some(PATIENCE_MS)).unwrap();
        let greeting = terminal.exp_string(READING).unwrap();
        Prompt { terminal, greeting }
    }

    fn press(&mut self, keys: &str) {
        self.terminal.send(keys).unwrap();
        self.terminal.flush().unwrap();
    }

    fn wait_for(&mut self, text: &str) -> String {
        self.terminal.exp_string(text).unwrap()
    }

    /// Types the keys and Enter, and returns what is printed before the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.wait_for(ACCEPTED);
        self.wait_for(READING).replace('\r', "").replace("\x1b[?2026h", "").replace("\x1b[?2026l", "").trim().into()
    }

    fn paste(&mut self, text: &str) -> String {
        self.enter(&format!("\x1b[200~{text}\x1b[201~"))
    }

    #[track_caller]
    fn says(&mut self, keys: &str, part: &str) {
        let printed = self.enter(keys);
        assert!(printed.contains(part), "{keys} printed {printed}");
    }
}

fn replay(folder: &Path, script: &str) -> String {
    let output = cgt(folder).arg(script).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_newcomer_calculates_and_survives_errors() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    assert_eq!(prompt.enter("0b101 ^ 3"), "6");
    prompt.says("1 / 0", "zero");
    assert_eq!(prompt.enter("ans + 1"), "7");
    assert_eq!(prompt.enter("<0, *1 | *2>"), "^*3");
    assert_eq!(prompt.enter("check *3 * *5 == *15"), "passed");
    prompt.press("\x04");
    prompt.terminal.exp_eof().unwrap();
}

#[test]
fn a_remark_says_what_a_result_hides() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    assert_eq!(prompt.enter("[nim(a, a) for a in 1..2]"), "[0, 0]\n# written(ans) is [nim(1, 1), nim(2, 2)]");
    assert_eq!(prompt.enter("x = 1"), "");
    assert_eq!(prompt.enter("written(ans)"), "[nim(1, 1), nim(2, 2)]");
    assert_eq!(prompt.enter("winning_moves(chomp(3, 3))"), "{chomp([3, 1, 1])}\n# by name: bite b2");
    prompt.says("winning_moves(nim(10 ** 15, 1))", "# by name: take 999999999999999 from");
    assert_eq!(prompt.enter("moves(*2)"), "{0, *}");
    // A name that fails or prints is left out, since nobody asked for it.
    prompt.enter("ruleset g(n); moves = [0 as str(print(n))]; end");
    assert_eq!(prompt.enter("moves(g(1))"), "{0}");
}

#[test]
fn open_entries_continue_and_can_be_left() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    assert_eq!(prompt.enter("def f(n)\rn + 1\rend"), "");
    assert_eq!(prompt.enter("{f(0) |\r2}"), "3/2");
    prompt.says("(1 +\r\r", "closed");
    prompt.press("[1,\r");
    prompt.wait_for("unfinished");
    prompt.press("\x03");
    prompt.wait_for(READING);
    assert_eq!(prompt.paste("x = 2\nf(x)\n:source f"), "3\ndef f(n)\nn + 1\nend");
}

#[test]
fn tab_completes_names_commands_files_and_symbols() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("my lesson.cgt"), "treasure = 7").unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    prompt.says(":lo\t my\t", "loaded");
    assert_eq!(prompt.enter("birthd\t(treas\t)"), "7");
    assert_eq!(prompt.enter("5 \\opl\t 3"), "6");
    assert_eq!(prompt.enter("\\down\t \\le\t \\up\t"), "true");
}

#[test]
fn typing_previews_without_side_effects() {
    let folder = tempdir().unwrap();
    let mut command = cgt(folder.path());
    command.env_remove("NO_COLOR");
    let mut prompt = Prompt::start(command);
    prompt.enter("n = 0");
    prompt.enter("n += 1    ");
    // Each space is another chance for a preview that a busy machine made late.
    prompt.press(&format!("(n + 41){}", " ".repeat(30)));
    prompt.wait_for("\x1b[1;4;33m(");
    prompt.wait_for("\x1b[2m  # => 42");
    assert_eq!(prompt.enter(""), "42");
}

#[test]
fn ctrl_c_stops_a_computation_and_keeps_the_variables() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    prompt.press("kept = 5; print(111 * 111); while true do kept = 5 end\r");
    prompt.wait_for(ACCEPTED);
    prompt.wait_for("12321");
    prompt.press("\x03");
    assert!(prompt.wait_for(READING).to_lowercase().contains("interrupted"));
    assert_eq!(prompt.enter("sum(1..10000) + kept"), "50005005");
}

#[test]
fn commands_answer_or_say_what_is_wrong() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    prompt.says(":full", "no result");
    prompt.says("10 ** 5000", ":full");
    assert_eq!(prompt.enter(":full").len(), 5001);
    prompt.says(":help", ":save FILE");
    prompt.says(":help multiply", "nim_product");
    prompt.says(":help ^", "nim sum");
    prompt.says(":time G = {1 | 0}", "took");
    prompt.says(":profile grundy(chomp(2, 2), misere = true)", "positions  ruleset");
    prompt.says(":vars", "G = {1|0}");
    prompt.says(":laod", "`:load`");
    prompt.says(":load missing.cgt", "missing.cgt");
    prompt.enter(":reset");
    prompt.says("G", "not defined");
    prompt.press(":quit\r");
    prompt.terminal.exp_eof().unwrap();
}

#[test]
fn a_saved_script_replays_what_worked() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    fs::write(folder.path().join("more.cgt"), "n += 10").unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    prompt.paste("n = 1; n += 1 # two\nmissing\nn = 100");
    prompt.enter(":load more.cgt");
    prompt.enter(":load more.cgt");
    assert_eq!(prompt.enter("n"), "22");
    prompt.says(":save more.cgt", "already exists");
    prompt.says(":save out/all.cgt", "saved");
    assert_eq!(replay(folder.path(), "out/all.cgt"), "22\n");
    for entry in [":reset", ":load out/all.cgt", "n + 1", ":save out/all.cgt", ":save out/all.cgt"] {
        prompt.enter(entry);
    }
    assert_eq!(replay(folder.path(), "out/all.cgt"), "22\n23\n");
}

#[test]
fn a_game_that_was_played_is_not_saved() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    for entry in ["p = nim(2)", "play(p)", "2", "grundy(p)", ":save kept.cgt"] {
        prompt.enter(entry);
    }
    assert_eq!(replay(folder.path(), "kept.cgt"), "2\n");
}

#[test]
fn history_lasts_and_merges_two_prompts() {
    let folder = tempdir().unwrap();
    let (mut first, mut second) = (Prompt::start(cgt(folder.path())), Prompt::start(cgt(folder.path())));
    first.enter("1 + 10");
    second.enter("2 + 20");
    first.enter("3 + 30");
    let mut third = Prompt::start(cgt(folder.path()));
    assert_eq!(third.enter("\x1b[A\x1b[A"), "22");
    assert!(fs::read_to_string(folder.path().join("cgt/history")).unwrap().contains("1 + 10\n2 + 20\n3 + 30\n"));
}

#[test]
fn unwritable_history_is_reported_once() {
    let folder = tempdir().unwrap();
    let mut command = cgt(folder.path());
    command.env("CGT_HISTORY", folder.path());
    let mut prompt = Prompt::start(command);
    assert!(prompt.greeting.contains("history cannot be kept"));
    assert_eq!(prompt.enter("1 + 1"), "2");
}

#[test]
fn a_long_search_shows_progress_and_takes_it_back() {
    let folder = tempdir().unwrap();
    let mut prompt = Prompt::start(cgt(folder.path()));
    prompt.press("fibonacci_nim(30000)\r");
    assert!(!prompt.wait_for(ACCEPTED).contains("searching"));
    prompt.wait_for("searching: ");
    prompt.wait_for(" MB");
    prompt.press("\x03");
    let before_error = prompt.wait_for("interrupted");
    assert!(!before_error.rsplit_once("\r\x1b[K").unwrap().1.contains("searching"));
}

#[test]
fn the_library_can_be_read_and_is_not_saved() {
    let folder = tempdir().unwrap();
    let mut command = cgt(folder.path());
    command.args(["-i", "-e", "p = chomp(2, 2)"]);
    let mut prompt = Prompt::start(command);
    prompt.says(":source MockTurtles", "ruleset mock_turtles(heads)");
    prompt.says(":help wythoff", "Wythoff's game");
    assert_eq!(prompt.enter("cutca\t(2, 8)"), "3");
    prompt.says(":save kept.cgt", "saved");
    assert!(!fs::read_to_string(folder.path().join("kept.cgt")).unwrap().contains("ruleset"));
}
