//! The cache on disk saves work, and never changes an answer.

use crate::support::{Folder, assert_says};
use std::path::PathBuf;
use std::time::Duration;

const RULES: &str = "
steps = [1, 3, 4]
def less(n) = [n - k for k in steps if k <= n]
ruleset row(n); moves = [row(a) + row(m - a) for m in less(n) for a in 0..m // 2]; end
ruleset cake(a, b)
  left = [cake(k, b) + cake(a - k, b) for k in 1..a - 1] + [cake(a - 1, b - 1) for k in 1..1 if min(a, b) > 1]
  right = [cake(a, k) + cake(a, b - k) for k in 1..b - 1]
end
ruleset bar(r)
  moves = [bar([if j >= i then min(r[j], k) else r[j] end for j in 1..len(r)])
           for i in 1..len(r) for k in 0..r[i] - 1 if i > 1 or k > 0]
end
ruleset cut(g); moves = [cut(delete_vertex(g, u)) for u in vertices(g) if degree(g, u) % 2 == 1]; end
scoring ruleset ends(r); moves = if r == [] then [] else [scores(ends(r[2..]), r[1]), scores(ends(r[1..len(r) - 1]), r[len(r)])] end; end
";

const QUESTIONS: &str = "
grundy(row(300)); cake(9, 9); outcome(cake(7, 8) - cake(8, 7) + ^); outcome(bar([7] * 6)); outcome(bar([6] * 5) + row(40) + *2)
misere_outcome(bar([5] * 4) + row(12)); misere_grundy(row(25)); remoteness(bar([5] * 5)); grundy(cut(grid_graph(3, 4)))
left_score(ends([k * k % 17 for k in 1..60])); left_score(dots_and_boxes(2, 4)); domineering(4, 5); outcome(domineering(7, 7))
grundy(cram(4, 7)); outcome(clobber(\"xoxoxo|oxoxox|xoxoxo\") + v); grundy(octal(\"0.007\")(5000)); toads_and_frogs(\"tttt....ffff\")
grundy(chomp(5, 9)); outcome(backsliding_toads_and_frogs(\"ttt...fff\")); misere_form(row(14)); genus(row(16))
";

fn answers(folder: &Folder, code: &str, options: &[&str]) -> String {
    folder.run(&[&["-e", RULES, "-e", code], options].concat()).clean()
}

fn files(folder: &Folder) -> Vec<PathBuf> {
    let inside = |path: PathBuf| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    inside(folder.path("cache")).flat_map(inside).collect()
}

/// How many positions of users' rulesets are searched.
fn positions(folder: &Folder, code: &str) -> usize {
    let profile = folder.run(&["-e", RULES, "-e", code, "--cache", "cache", "--profile"]).stderr;
    let counts = profile.lines().skip_while(|line| !line.contains("positions")).skip(1);
    counts.map(|line| line.split_whitespace().next().unwrap().parse::<usize>().unwrap()).sum()
}

#[test]
fn answers_are_the_same_from_a_cache_that_is_empty_whole_or_damaged() {
    let (folder, cache) = (Folder::with(&[]), &["--cache", "cache"]);
    let expected = answers(&folder, QUESTIONS, &[]);
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..5 {
        assert_eq!(answers(&folder, QUESTIONS, cache), expected);
        for path in files(&folder).into_iter().filter(|_| round > 0) {
            let mut bytes = std::fs::read(&path).unwrap();
            let place = random.usize(..=bytes.len());
            match bytes.get_mut(place) {
                Some(byte) if random.bool() => *byte ^= 4,
                _ => bytes.truncate(place),
            }
            std::fs::write(path, bytes).unwrap();
        }
    }
}

#[test]
fn a_solved_question_is_not_searched_again_and_a_larger_one_goes_on_from_it() {
    let folder = Folder::with(&[]);
    for question in
        ["grundy(row(300))", "outcome(bar([7] * 6))", "grundy(cut(grid_graph(3, 4)))", "birthday(misere_form(row(40)))"]
    {
        assert!(positions(&folder, question) > 30, "{question}");
        // A variable that the rules only seem to read has no effect.
        assert_eq!(positions(&folder, &format!("k = 5; moves = 3; {question}")), 0, "{question}");
    }
    assert!(positions(&folder, "grundy(row(310))") < 250);
}

#[test]
fn rules_that_differ_in_anything_that_they_read_share_nothing() {
    let folder = Folder::with(&[]);
    let changes = [
        "",
        "steps = [1, 2, 5]",
        "grundy(row(200)); steps[2] = 2",
        "def less(n) = [n - k for k in steps if k < n]",
        "def make(s); def less(n) = [n - k for k in s if k <= n]; return less; end; less = make([2, 3])",
        "def make(s); def less(n) = [n - k for k in s if k <= n]; return less; end; less = make([2, 7])",
        "old = row(250); ruleset row(n); moves = [row(m) for m in less(n)]; end; grundy(old)",
        "def min(a, b) = 0",
    ];
    for change in changes.iter().chain(&changes) {
        let code = format!("{change}\n[grundy(row(n)) for n in [200, 199, 150]]; cake(8, 8)");
        assert_eq!(answers(&folder, &code, &["--cache", "cache"]), answers(&folder, &code, &[]), "{change}");
    }
}

#[test]
fn rules_with_effects_are_run_every_time() {
    let code = "def less(n); if n == 3 then print(n) end; return [n - 1 for k in 1..min(n, 1)]; end; grundy(row(300))";
    let folder = Folder::with(&[]);
    let runs = [(); 2].map(|()| answers(&folder, code, &["--cache", "cache"]));
    assert!(runs[0].starts_with("3\n") && runs[0] == runs[1], "{runs:?}");
}

#[test]
fn processes_that_share_a_folder_can_be_killed_at_any_moment() {
    let (folder, mut random) = (Folder::with(&[]), fastrand::Rng::with_seed(2));
    let code = "grundy(row(2500)); temperature(domineering(5, 5)); outcome(bar([9] * 8))";
    for _ in 0..6 {
        let start = |()| folder.command(&["-e", RULES, "-e", code, "--cache", "cache"]).spawn().unwrap();
        for mut child in [(); 2].map(start) {
            std::thread::sleep(Duration::from_millis(random.u64(..250)));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
    assert_eq!(answers(&folder, code, &["--cache", "cache"]), answers(&folder, code, &[]));
}

#[test]
fn a_file_in_place_of_the_folder_is_refused() {
    let run = Folder::with(&[("cache", "mine")]).run(&["--cache", "cache", "-e", "1"]);
    assert_eq!(run.status, 2);
    assert_says(&run.stderr, &["cannot keep a cache", "that is a file"]);
}
