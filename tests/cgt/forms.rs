//! Random games reach a misère question by every road, and are answered as they were written, or refused.

use crate::support::Folder;
use cgt_lang::Session;
use std::collections::HashMap;

/// Left's options and Right's, by number. This is all that the plain search below knows of games.
#[derive(Default)]
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    sums: HashMap<[usize; 2], usize>,
    winners: HashMap<[usize; 2], bool>,
}

impl Trees {
    fn game(&mut self, sides: [Vec<usize>; 2]) -> usize {
        self.options.push(sides);
        self.options.len() - 1
    }

    fn star(&mut self, heap: usize) -> usize {
        let smaller: Vec<_> = (0..heap).map(|smaller| self.star(smaller)).collect();
        self.game([smaller.clone(), smaller])
    }

    fn negative(&mut self, game: usize) -> usize {
        let sides =
            [1, 0].map(|side| self.options[game][side].clone().into_iter().map(|it| self.negative(it)).collect());
        self.game(sides)
    }

    fn sum(&mut self, [a, b]: [usize; 2]) -> usize {
        if let Some(&known) = self.sums.get(&[a, b]) {
            return known;
        }
        let sides = [0, 1].map(|side| {
            let (in_a, in_b) = (self.options[a][side].clone(), self.options[b][side].clone());
            let pairs = in_a.into_iter().map(|a| [a, b]).chain(in_b.into_iter().map(|b| [a, b]));
            pairs.map(|pair| self.sum(pair)).collect()
        });
        let sum = self.game(sides);
        *self.sums.entry([a, b]).or_insert(sum)
    }

    fn wins(&mut self, game: usize, player: usize) -> bool {
        if let Some(&known) = self.winners.get(&[game, player]) {
            return known;
        }
        let options = self.options[game][player].clone();
        let wins = options.is_empty() || options.into_iter().any(|option| !self.wins(option, 1 - player));
        *self.winners.entry([game, player]).or_insert(wins)
    }

    fn outcome(&mut self, game: usize) -> &'static str {
        [["P", "R"], ["L", "N"]][usize::from(self.wins(game, 0))][usize::from(self.wins(game, 1))]
    }

    fn random(&mut self, random: &mut fastrand::Rng, depth: usize) -> (String, usize) {
        let (choice, zero) = (random.usize(..if depth == 0 { 3 } else { 8 }), self.star(0));
        let mut inner = |trees: &mut Trees| trees.random(&mut random.fork(), depth - 1);
        match choice {
            0 => ("1".into(), self.game([vec![zero], vec![]])),
            1 | 2 => {
                let heap = random.usize(..3);
                (format!("*{heap}"), self.star(heap))
            }
            3 => {
                let (code, game) = inner(self);
                (format!("-({code})"), self.negative(game))
            }
            4 | 5 => {
                let [(a, g), (b, h)] = [inner(self), inner(self)];
                (if choice == 4 { format!("(({a}) + ({b}))") } else { format!("sum([{a}, {b}])") }, self.sum([g, h]))
            }
            _ => {
                let [(a, g), (b, h)] = [inner(self), inner(self)];
                match choice {
                    6 => (format!("{{{a} | {b}}}"), self.game([vec![g], vec![h]])),
                    _ => (format!("{{{a}, {b} | }}"), self.game([vec![g, h], vec![]])),
                }
            }
        }
    }
}

/// Each asks about the game `@`, plus a heap of one.
const ROADS: [&str; 17] = [
    "misere_outcome(@ + nim(1))",
    "G = @; misere_outcome(G + nim(1))",
    "G = @ + nim(1); outcome(G, misere = true)",
    "G = @; misere_outcome(form(G + *))",
    "G = nim(1); G += @; misere_outcome(G)",
    "xs = [0, @]; misere_outcome(xs[2] + nim(1))",
    "xs = [0]; xs[1] = @; [misere_outcome(G + nim(1)) for G in xs][1]",
    "m = dict([[1, @]]); misere_outcome(sum(values(m) + [nim(1)]))",
    "f() = @; misere_outcome(f() + nim(1))",
    "f(G) = misere_outcome(G + nim(1)); f(@)",
    "def f(); G = @; H -> G + H; end; misere_outcome(f()(nim(1)))",
    "map(misere_outcome, map(G -> nim(1) + G, [@]))[1]",
    "ruleset r(n); return @; end; misere_outcome(r(0) + nim(1))",
    "ruleset r(n); if n == 1 then moves = [0] else return @ + r(1) end; end; misere_outcome(r(0))",
    "ruleset r(n); moves = [@]; end; misere_outcome(list(moves(r(0)))[1] + nim(1))",
    "ruleset r(G); return G + nim(1); end; misere_outcome(r(@))",
    "import \"~\"; misere_outcome(imported + nim(1))",
];

#[test]
fn no_road_gives_the_answer_for_another_game() {
    let (mut random, mut refusals, folder) = (fastrand::Rng::with_seed(24), 0, Folder::with(&[]));
    let path = folder.path("game.cgt").display().to_string().replace('\\', "/");
    for _ in 0..120 {
        let mut trees = Trees::default();
        let ((code, game), star) = (trees.random(&mut random, 2), trees.star(1));
        let (beside, below) = (trees.sum([game, star]), trees.game([vec![game], vec![game]]));
        let as_option = ("ruleset r(n); moves = [@]; end; misere_outcome(r(0))", trees.outcome(below));
        let roads = ROADS.map(|road| (road, trees.outcome(beside)));
        for (road, expected) in roads.into_iter().chain([as_option]) {
            for (game, may_be_refused) in [(format!("({code})"), road != ROADS[0]), (format!("form({code})"), false)] {
                folder.write("game.cgt", format!("imported = {game}").as_bytes());
                let (script, mut session) = (road.replace('@', &game).replace('~', &path), Session::new());
                match session.evaluate(&script) {
                    Ok(printed) => assert_eq!(printed, [expected], "{script}"),
                    Err(error) => {
                        let advises_form = error.help().is_some_and(|help| help.contains("`form(...)`"));
                        assert!(may_be_refused && advises_form, "{script}: {error}");
                        refusals += 1;
                    }
                }
                assert!(session.warnings().iter().all(|warning| warning.contains("are numbers")), "{script}");
            }
        }
    }
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn a_refusal_points_at_the_place_that_needs_form() {
    for (earlier, question, place) in [
        ("x = 1\nG = *2 + *2", "misere_outcome(G + nim(1))", (2, 5)),
        ("ruleset a(n)\n  moves = [0, {*2 | *2}]\nend", "genus(a(0))", (2, 15)),
        ("f(n) = sum([*n, *n])", "misere_outcome(f(2))", (1, 8)),
    ] {
        let mut session = Session::new();
        session.evaluate(earlier).unwrap();
        (0..5).for_each(|_| drop(session.evaluate("1 + 1")));
        assert_eq!(session.evaluate(question).unwrap_err().line_and_column(), Some(place), "{earlier}");
    }
}

#[test]
fn the_games_of_the_library_are_played_as_written() {
    for function in cgt_lang::functions() {
        let Some(example) = function.help.lines().find_map(|line| line.split_once("# =>")) else { continue };
        let (mut session, code) = (Session::new(), example.0.trim());
        if session.definition(function.name).is_some()
            && session.evaluate(&format!("type({code})")).unwrap() == ["position"]
        {
            let refusal = session.evaluate(&format!("p = {code}; misere_outcome(p)")).err();
            assert!(refusal.as_ref().is_none_or(|error| error.message().contains("loopy")), "{code}: {refusal:?}");
        }
    }
}
