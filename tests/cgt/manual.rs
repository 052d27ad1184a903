//! What the program says about itself: its version, commands, shell completions and man page.

use crate::support::{Folder, cgt};

const COMMANDS: [&str; 6] = ["check", "course", "help", "reference", "completions", "man"];
const OPTIONS: [&str; 7] = ["eval", "format", "keep-going", "max-memory", "watch", "verbose", "solutions"];

#[test]
fn version_is_the_package_version() {
    assert_eq!(cgt(&["--version"]).clean(), format!("cgt {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_shell_completes_commands_and_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = cgt(&["completions", shell]).clean();
        for word in COMMANDS.iter().chain(&OPTIONS) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
}

#[test]
fn an_unknown_shell_is_refused_with_the_choices() {
    let run = cgt(&["completions", "csh"]);
    assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("zsh"), "{run:?}");
}

#[test]
fn one_man_page_covers_every_command() {
    let page = cgt(&["man"]).clean().replace("\\-", "-");
    let commands = COMMANDS.iter().map(|command| format!("\\fBcgt {command}"));
    let options = OPTIONS.iter().map(|option| format!("--{option}"));
    for part in commands.chain(options).chain([".TH cgt 1", ".SH EXAMPLES", "130  interrupted"].map(String::from)) {
        assert!(page.contains(&part), "no {part} in\n{page}");
    }
    assert!(!page.contains("cgt-check(1)"), "it refers to a page that does not exist");
}

#[test]
fn a_misspelt_command_is_named_unless_it_is_a_file() {
    let run = cgt(&["chek", "sheets"]);
    assert!(run.status == 2 && run.stderr.contains("`cgt check`"), "{run:?}");
    assert_eq!(Folder::with(&[("chek", "1 + 1")]).run(&["chek"]).clean(), "2\n");
}

#[test]
fn help_is_found_by_the_words_of_the_books() {
    for (words, start) in [
        ("ordinal", "The ordinal sum"),
        ("Ordinal sums", "The ordinal sum"),
        ("Grundy value", "grundy("),
        ("Grundy number", "grundy("),
        ("Sprague-Grundy theorem", "grundy("),
        ("Grundy's game", "grundys_game("),
        ("nim multiplication", "nim_product("),
        ("canonical form", "value(G)\n"),
        ("Check", "Reports a claim"),
        ("for loop", "Goes through a list"),
        ("dominated options", "An option is dominated"),
        ("P-positions", "The outcomes"),
        ("LaTeX", "LaTeX can be pasted"),
    ] {
        let page = cgt(&["help", words]).clean();
        assert!(page.starts_with(start), "{words}: {page}");
    }
    assert_eq!(cgt(&["help", "Grundy", "value"]).clean(), cgt(&["help", "grundy"]).clean());
    assert_eq!(cgt(&["help", "quantum chess"]).status, 2);
}
