//! Boards, octal codes, stalks and edge lists. The first byte picks a reader, the second a question, and the rest is read.
#![no_main]

use cgt_lang::fuzzing;

/// `TEXT` stands for the input in quotes, `ROWS` for a list of its rows, and `EDGES` and `PAIRS` for lists made of its bytes.
const READERS: &[&str] = &[
    "domineering(TEXT)",
    "domineering(ROWS, left = \"horizontal\")",
    "cram(TEXT)",
    "clobber(TEXT)",
    "amazons(TEXT)",
    "toads_and_frogs(TEXT)",
    "toads_and_frogs(ROWS)",
    "konane(TEXT)",
    "fission(TEXT)",
    "nogo(TEXT)",
    "northcott(TEXT)",
    "toppling_dominoes(TEXT)",
    "octal(TEXT)(9)",
    "octal(TEXT)(period(octal(TEXT), 300), 40)",
    "hackenbush(TEXT)",
    "hackenbush(EDGES)",
    "col(PAIRS)",
    "snort(PAIRS)",
    "node_kayles(PAIRS)",
    "arc_kayles(PAIRS)",
    "childish_hackenbush(EDGES)",
    "snort(graph6(TEXT))",
    "push(TEXT)",
    "shove(TEXT)",
    "ski_jumps(TEXT)",
    "elephants_and_rhinos(TEXT)",
    "turning_turtles(TEXT)",
    "turning_corners(TEXT)",
    "backsliding_toads_and_frogs(TEXT)",
    "parse(TEXT)",
    "sprouts(TEXT)",
    "sprouts(code = TEXT)",
    "dots_and_boxes(split(TEXT, \"/\"))",
    "strings_and_coins(PAIRS)",
    "nimstring(PAIRS)",
    "influence(digraph(0..15, PAIRS), 0..7)",
];

/// Each that answers with a truth is a law.
const QUESTIONS: &[&str] = &[
    "{p}",
    "outcome(p) == outcome(value(p))",
    "p == {list(moves(p, left)) | list(moves(p, right))}",
    "all([m >= 0 for m in winning_moves(p, left)])",
    "show(p)",
    "misere_outcome(p)",
    "explain p",
    "misere_outcome(p) == misere_outcome(misere_form(p))",
    "outcome(p + p - p) == outcome(p) or not is_loopfree(p)",
    "[outcome(p + g) for g in [-1/2, *2, +-1]] == [outcome(value(p) + g) for g in [-1/2, *2, +-1]]",
    "(p < 1/3) == (value(p) < 1/3)",
    "left_score(p) == -right_score(-p)",
    "misere_outcome(p) == misere_outcome(misere_form(p, \"all\"))",
];

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn list(members: impl Iterator<Item = String>) -> String {
    format!("[{}]", members.collect::<Vec<_>>().join(", "))
}

fn edge(byte: u8) -> String {
    format!("[{}, {}, \"{}\"]", byte & 7, byte >> 3 & 7, ["B", "R", "G", "e"][usize::from(byte >> 6)])
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [reader, question, rest @ ..] = bytes else { return };
    let text = String::from_utf8_lossy(rest);
    for allowed in [None, Some(".#"), Some("xo.#"), Some("tf.#")] {
        fuzzing::read_grid(&text, allowed);
    }
    let position = READERS[usize::from(*reader) % READERS.len()]
        .replace("EDGES", &list(rest.iter().copied().map(edge)))
        .replace("PAIRS", &list(rest.iter().map(|byte| format!("[{}, {}]", byte & 15, byte >> 4))))
        .replace("ROWS", &list(text.split('|').map(quoted)))
        .replace("TEXT", &quoted(&text));
    let script = format!("p = {position}\n{}", QUESTIONS[usize::from(*question) % QUESTIONS.len()]);
    // `moves` does not say which moves must be followed by another.
    let is_exempt = position.starts_with("nimstring") && script.contains("moves(");
    assert!(fuzzing::evaluate(&script, 0).iter().all(|it| it != "false" || is_exempt), "a law fails: {script}");
    fuzzing::handle(&position);
});
