//! Help, and its pages on what is not a function: signs and statements.

use super::Session;
use crate::builtins;
use crate::language::eval::types::Type;

/// The words that lead to a page, and the page. Its indented lines are examples, which a test runs.
const PAGES: &[(&str, &str)] = &[
    (
        "{ } < > | {} <> brackets",
        "A game is its Left options, a bar, and its Right options, in { } or < >. The longest run\nof bars splits first. Braces without a bar are a set. Between values, < and > compare.\n  {0 | 1}  # => 1/2\n  {3 || 2 | 1}  # => {3|{2|1}}",
    ),
    (
        "^ ⊕ ↑ ↓ v up down nim-addition",
        "Between two naturals or nimbers, ^ is the nim sum. Alone it is the game up, and v is down.\nA power is written **.\n  5 ^ 3  # => 6\n  ^ + ^ + *  # => ^^*",
    ),
    (
        "* ⊗ / // % star",
        "Before a natural, * makes a nimber. Between values it multiplies: numbers, nimbers, or a game\nby an integer. / divides exactly, // rounds down, and % is the remainder.\n  *3 * *5  # => *15\n  3 * ^  # => ^3\n  7 // 2  # => 3",
    ),
    (
        "** ² exponent",
        "An integer power of a number or a nimber.\n  2 ** 10  # => 1024\n  *4 ** -1  # => *15\n  2⁵  # => 32",
    ),
    (
        "+ - disjunctive disjunctive-sum",
        "The sum and the difference of games. + also joins lists and strings, and - subtracts sets.\n  *3 + *5  # => *6\n  -{2 | 0}  # => {0|-2}",
    ),
    ("+- ± switch", "A switch: +-x is {x | -x}.\n  3 +- 1  # => {4|2}"),
    (
        ": ordinal ordinal-sum colon",
        "The ordinal sum: a move in the left game wipes out the right one.\n  1 : -1  # => 1/2",
    ),
    (
        "== != <= >= || <| |> ≤ ≥ ≠ ‖ ⧏ ⧐ confused fuzzy",
        "Games are compared with == != < <= > >=, and may be confused: G || H. <| is less or\nconfused, and |> is greater or confused. Comparisons chain.\n  * || 0  # => true\n  0 < ^ < 1/1024  # => true",
    ),
    (
        "pass label labels loop loops",
        "As a whole option, pass is a move to the innermost game itself. A label before a game's braces\nnames that game inside them. Either makes a loopy game, in which play need not end.\n  {0 | pass}  # => over\n  {2 | pass} + 1  # => 3over\n  a{{ | a} | }  # => 1 & 0",
    ),
    (
        "& sides sidling",
        "A loopy game, from its onside and its offside: its values if endless play is a win for Left, and\nif it is a win for Right. Put a sum beside & in parentheses. For bits, see bit_and.\n  over + under  # => over & under\n  on & off  # => dud\n  outcome(1 & 0)  # => PHat",
    ),
    (
        "loopy",
        "Before ruleset, lets moves lead back to a position. Play that never ends is a draw.\n  loopy ruleset wait(n); moves = [wait(n), nim(n)]; end\n  [outcome(wait(2)), grundy(wait(2))]  # => [D, inf{2}]",
    ),
    (
        "final loony",
        "In a scoring ruleset, final is added to the score if play ends there; [l, r] if it matters who is to\nmove. loony is the Grundy value of Nimstring that whoever starts wins beside any heap.\n  scoring ruleset take(n); final = n; moves = [take(n - k).scores(k) for k in [2, 3] if k <= n]; end\n  left_score(take(4))  # => 4",
    ),
    (
        "on off over under dud upon",
        "The loopy games with names. on is {pass|}, over is {0|pass}, and off and under are their\nnegatives. dud is {pass|pass}, and upon is {pass|*}, which prints as ^[on].\n  2 + over  # => 2over\n  on + off  # => dud",
    ),
    (
        "D PHat NHat PCheck NCheck",
        "The outcomes with a draw. D is drawn whoever starts. In PHat Left wins going second and draws\ngoing first, and in NHat she wins going first and draws going second. PCheck and NCheck are\nthe same for Right.\n  outcome(dud)  # => D",
    ),
    (
        "inf smith",
        "inf is the remoteness of a draw. inf{0, 2} is Smith's value of an impartial loopy position that\nequals no nimber, and whose options have the finite values 0 and 2.\n  inf{0, 2} ^ 1  # => inf{1, 3}",
    ),
    (
        "omega ω ordinals transfinite",
        "The first infinite ordinal. Numbers made from it have + - * / and integer powers, and omega\ntakes any such sum as its exponent. *omega is its nimber, and nim takes it as a heap.\n  (omega + 1) * (omega - 1)  # => omega ** 2 - 1\n  *omega ** 3  # => *2",
    ),
    (
        "*[ *[] misere misère",
        "In misère play the last move loses: add misere = true to outcome, grundy, winning_moves, explain\nor play. *[...] is a misère canonical form: a number is a Nim heap, a list is the game with those\noptions, and several members are one list. See also misere_form, which takes\npartizan games too, genus and misere_quotient.\n  *[0, 1]  # => *[2]\n  *[2] + *[2]  # => *[[2, 3]]",
    ),
    (".. by", "A range includes both its ends.\n  list(1..9 by 4)  # => [1, 5, 9]"),
    (
        "[ ] [] .",
        "Square brackets make a list, or take members from one, counting from 1. x.f(y) is f(x, y).\n  [5, 6, 7][2..3]  # => [6, 7]\n  [5, 6, 7].len  # => 3",
    ),
    (
        "= := let += -= assignment equation",
        "Gives a value a name. Values never change, but a name can be given another. An equation that\ncannot be an assignment is true or false.\n  [a, b] = [1, 2]; a += b; a  # => 3\n  263 = 200 + 60 + 3  # => true",
    ),
    (
        "def return ->",
        "A function is one line, a block from def to end, or x -> x + 1. A block's value is that of\nreturn, or of its last expression. A recursive function remembers its results.\n  double(x) = x + x; double(^)  # => ^^\n  def half(x); return x / 2; end; half(3)  # => 3/2",
    ),
    (
        "if then elif else end",
        "Chooses by a condition, which must be true or false. Every block closes with end.\n  if ^ < 0 then -1 elif ^ > 0 then 1 else 0 end  # => 1",
    ),
    (
        "for in do",
        "Goes through a list, set or range, as a loop or inside brackets. Alone, in tests membership.\n  total = 0; for n in 1..4 do total += n end; total  # => 10\n  [*n for n in 1..4 if n != 3]  # => [*, *2, *4]",
    ),
    (
        "while break continue",
        "Repeats while a condition holds. break leaves a loop, and continue starts its next round.\n  n = 1; while n < 100 do n = 2 * n end; n  # => 128",
    ),
    ("and or not true false", "Logic, on true and false only.\n  1 < 2 and not * == 0  # => true"),
    (
        "check ? points",
        "Reports a claim that is false, and carries on. A label may follow, then points = 2 for its marks, and\nwritten = true if the answer must be written out. ? is a blank for a value, or between two games for\nthe relation that holds. See also :help questions and :help seed.\n  check 27 ^ 9 == 18, \"exercise 1\", points = 2",
    ),
    (
        "explain",
        "Shows the working, and leaves the value in ans. It knows binary, nimber arithmetic, mex, games in\nbrackets, sums, multiples, ordinal sums, comparisons, outcome, positions, stops, temperature, cool, heat\nand atomic_weight. working(x) gives the same as a value, for save.\n  explain {0, * | *2}; ans  # => ^*3\n  explain 27 ^ 9; ans  # => 18",
    ),
    (
        "import",
        "import \"other.cgt\" runs a script once, and keeps what it defines. The name is relative to\nthe importing file. At the prompt, :load runs a file again each time.",
    ),
    (
        "ruleset",
        "Defines a game by its moves. The body binds moves if both players have the same ones, or else\nleft and right, to lists of positions. Its positions work with outcome, winning_moves and play.\nSee also :help as, :help draw and :help symmetric.\n  ruleset halving(n); moves = [halving(n - k) for k in 1..n // 2]; end\n  halving(6)  # => *3",
    ),
    (
        "as naming",
        "In a ruleset, or a function that it calls, OPTION as TEXT names a move. play, explain, show,\nnamed_moves and named_winning_moves use the name, and a search skips it. cell_name gives \"b2\".\n  ruleset halving(n); moves = [halving(n - k) as format(\"take {}\", k) for k in 1..n // 2]; end\n  keys(named_winning_moves(halving(10)))  # => [\"take 3\"]",
    ),
    (
        "draw",
        "In a ruleset, says how show and play draw a position: as a board, a graph, a heap, a list of heaps,\nor a picture such as tiles, coins, upright or coloured makes. What either player does may follow, or\nwhat Left does and what Right does. Other pictures come from show, tree, plot and thermograph.\n  ruleset halving(n); draw n, \"takes up to half\"; moves = [halving(n - k) for k in 1..n // 2]; end\n  picture = show(halving(6))",
    ),
    (
        "symmetric both-players",
        "In a ruleset, for NAME in LEFTS | RIGHTS do ... end runs one body for Left and then for Right.\nWhat it binds to moves are that player's moves.\n  ruleset takes(n); for k in 1 | 2 do moves = [takes(m) for m in [n - k] if m >= 0] end; end\n  takes(2)  # => {1|0}",
    ),
    (
        "position",
        "A position is a ruleset with its arguments. It prints as its value, also in a list, and written\nmakes it print as its call. show draws it, and play plays it.\n  [nim(1, 1), nim(2, 2)]  # => [0, 0]\n  written(ans)  # => [nim(1, 1), nim(2, 2)]",
    ),
    (
        "L R N P N-position P-position",
        "The outcomes: Left wins (L), Right wins (R), the next player wins (N), or the previous one (P).\n  outcome(*) == N  # => true",
    ),
    (
        "dominated reversible simplicity simplest",
        "An option is dominated if another is at least as good, and reversible if the opponent has a reply\nat least as good for them as the game. If a number fits between the options, the game is the\nsimplest one. explain shows these rules at work.\n  explain {-1, 0, * | 1}; ans  # => 1/2",
    ),
    (
        "$ \\ latex paste",
        "LaTeX can be pasted as it is. Between dollars, or in an environment, ^ is a power. For LaTeX\nas output, see :help save, or start cgt with --format latex.\n  \\{0 \\mid \\ast\\}  # => ^\n  $110101_2 = 2^5 + 2^4 + 2^2 + 1$  # => true",
    ),
    ("ans", "The last result.\n  1/2; ans + ans  # => 1"),
    ("# ; comment", "# starts a comment, to the end of the line. A new line or ; ends a statement."),
];

/// Words that people put after the one that names a page, as in "for loop" and "dominated options".
const FILLERS: [&str; 9] = ["loop", "statement", "option", "move", "rule", "theorem", "operator", "with", "number"];

/// The page that a word or a phrase leads to. Case matters only for single letters.
fn page_on(query: &str) -> Option<&'static str> {
    let is_filler = |word: &str| FILLERS.contains(&word.to_lowercase().trim_end_matches('s'));
    let mut words = query.split_whitespace();
    let key = words.next().into_iter().chain(words.filter(|word| !is_filler(word))).collect::<Vec<_>>().join("-");
    let singular = key.strip_suffix('s').filter(|stem| stem.len() > 3 && builtins::lookup(&key).is_none());
    let leads = |known: &str| {
        known == key
            || known.len() > 1 && [&*key].into_iter().chain(singular).any(|key| known.eq_ignore_ascii_case(key))
    };
    PAGES.iter().find(|(words, _)| words.split(' ').any(leads)).map(|(_, page)| *page)
}

impl Session {
    /// The page on a sign, a statement, a built-in function, or a name of the user's. `functions` and `syntax` list them.
    #[must_use]
    pub fn help(&self, word: &str) -> Option<String> {
        let variable = || {
            self.variables().into_iter().find(|(name, _)| name == word).map(|(name, value)| format!("{name} = {value}"))
        };
        self.own_definition(word).or_else(|| page(word)).or_else(variable)
    }

    /// A line or two on each function that has to do with some words.
    #[must_use]
    pub fn search_help(&self, words: &str) -> Option<String> {
        builtins::help::topic(words)
    }
}

/// A built-in function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// What it is called.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// A name that ends in `?` is optional. A first name that ends in `...` takes all arguments without names.
    pub parameters: Vec<&'static str>,
    /// What each of those takes.
    pub types: Vec<Type>,
    /// What it gives.
    pub result: Type,
    /// Its page of help.
    pub help: String,
}

/// Every built-in function, in the order of the reference.
pub fn functions() -> impl Iterator<Item = Function> {
    builtins::all().map(|row| Function {
        name: row.name,
        aliases: row.aliases,
        parameters: row.parameters.iter().map(|parameter| parameter.0).collect(),
        types: row.parameters.iter().map(|parameter| parameter.1).collect(),
        result: row.result,
        help: builtins::help::page(row),
    })
}

fn page(word: &str) -> Option<String> {
    match word {
        _ if let Some(page) = page_on(word) => Some(page.into()),
        "functions" => Some(builtins::help::overview()),
        "syntax" | "operators" => {
            let lines: String = PAGES.iter().map(|(words, _)| format!("\n  {words}")).collect();
            Some(format!("Each line has a page, as in :help for{lines}"))
        }
        _ => builtins::lookup(word).and_then(|_| builtins::help::topic(word)),
    }
}

/// Runs the indented lines of a page.
#[cfg(test)]
pub fn assert_examples_hold(page: &str) {
    let mut session = Session::new();
    for example in page.lines().filter(|line| line.starts_with("  ")) {
        let printed = session.evaluate(example).unwrap_or_else(|error| panic!("{error}"));
        let promised = example.split_once("# => ").and_then(|(_, rest)| rest.split("  ").next());
        assert_eq!(printed.last().map(String::as_str), promised, "{example}");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_prints_what_it_says() {
        super::PAGES.iter().for_each(|(_, page)| super::assert_examples_hold(page));
    }
}
