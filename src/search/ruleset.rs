//! The trait that every game implements, built in or written by a user.

use super::accumulator::Parts;
use super::boards::diagram::Diagram;
use super::loopy::Packed;
use super::table::Term;
use super::{Context, Move, Position, Search, Searched, Solver};
use crate::platform::budget::{Budget, Computed};
use crate::platform::support::hashing::Identity;
use crate::theory::number::{IBig, RBig, UBig};
use crate::theory::ordinal::Polynomial;
use crate::theory::short::{Engine, Game, Player};
use std::any::Any;

/// One position of a ruleset, as the user wrote it. Derive `Eq` and `Hash` to say when two are the same.
///
/// Only `written` and `moves` are needed. The rest say more of the rules, except for `shortcuts`.
pub trait Ruleset: Identity + Send + Sync {
    /// The call that makes this position.
    fn written(&self) -> Written;

    /// Lists the moves of both players.
    fn moves(&self, moves: &mut Moves) -> Searched<()>;

    /// Whether no script can tell the two apart. Being the same is not enough if, say, the game has two names.
    fn is_identical(&self, other: &dyn Any) -> bool {
        self.same(other)
    }

    /// Zero, unless a position that is the same may have other moves. Then a hash on which identical ones agree.
    fn variant(&self) -> u64 {
        0
    }

    /// A hash that has no address in it, where `digest` has.
    fn hint(&self) -> u64 {
        self.digest()
    }

    /// Whether it is another program's, so that its call does not say what its rules are.
    fn is_foreign(&self) -> bool {
        false
    }

    fn nature(&self) -> Nature {
        Nature::Short
    }

    /// What the position looks like, if it is more than a heap or a call.
    fn diagram(&self) -> Option<Diagram<'_>> {
        None
    }

    /// Whether both players have the same moves here and in every follower.
    fn is_impartial(&self) -> bool {
        false
    }

    /// Whether this is an empty heap, which is no summand of a sum.
    fn is_empty(&self) -> bool {
        false
    }

    /// The position split into independent parts, each in a normal form so that the cache finds it; or `None` if
    /// it is that already. The sum must have the same game tree, since misère play uses it too.
    fn parts(&self, _budget: &Budget) -> Computed<Option<Position>> {
        Ok(None)
    }

    /// The one hook, for a game that has theorems or a solver of its own.
    fn shortcuts(&self) -> Option<&dyn Shortcuts> {
        None
    }
}

/// What spares a search of the moves. Each is tested against one.
pub trait Shortcuts {
    /// Says that a move takes any number of counters, and that there is no other.
    fn as_counters(&self) -> Option<&dyn Counters> {
        None
    }

    /// The value, by a theorem or by a kernel; or `None` to have the moves searched.
    fn closed_form(&self, _engine: &Engine, _solver: &Solver) -> Computed<Option<Game>> {
        Ok(None)
    }

    /// Whether `player` wins this plus `rest`, moving first; or `None` if finding the value is the better way.
    fn wins(&self, _engine: &Engine, _solver: &Solver, _rest: Game, _player: Player) -> Computed<Option<bool>> {
        Ok(None)
    }

    /// The same for a whole sum that this is the hardest part of, if it can be told without the value of the other parts.
    fn wins_sum(&self, _search: &mut Search, _sum: &Position, _player: Player) -> Searched<Option<bool>> {
        Ok(None)
    }

    /// A rough measure of how hard the position is. Of a sum, only the largest part is asked who wins.
    fn size(&self) -> usize {
        0
    }

    /// This plus another position, or minus it, as one position, if who wins that is found sooner than their values.
    fn joined(&self, _other: &Position, _negated: bool) -> Option<Position> {
        None
    }

    /// Whether this plus another position, or minus it, is zero by a symmetry of the board.
    fn cancels(&self, _other: &Position, _negated: bool) -> bool {
        false
    }

    /// Whole numbers that bound what it is worth to Left, and to Right, but for an infinitesimal: their most moves, say.
    fn reach(&self) -> Option<[usize; 2]> {
        None
    }

    /// The value if either player may make either's moves.
    fn shared_value(&self, _engine: &Engine, _solver: &Solver) -> Computed<Option<Game>> {
        Ok(None)
    }

    /// An equal loopy position to be listed in its place, so that the graph is finite.
    fn stand_in(&self) -> Option<Position> {
        None
    }

    /// A loopy position as a word, whose graph is quicker to list.
    fn packed(&self) -> Option<Packed> {
        None
    }

    /// In misère play, for a sum that this is a part of: whether whoever starts wins it, and the moves that do.
    fn wins_misere(&self, _search: &mut Search, _sum: &Position) -> Searched<Option<bool>> {
        Ok(None)
    }

    fn winning_misere_moves(&self, _: &mut Search, _sum: &Position, _in_words: bool) -> Searched<Option<Vec<Move>>> {
        Ok(None)
    }

    /// For a heap whose misère form is quickly found, whether its moves split it. Forms then beat a search of the sums.
    fn splits(&self) -> Option<bool> {
        None
    }

    /// For a heap, a number that no option's Grundy value is above.
    fn largest_option(&self, _engine: &Engine, _solver: &Solver) -> Computed<Option<u64>> {
        Ok(None)
    }

    /// The score of whoever starts a sum of scoring games, of which this is the first, if that is the same for both.
    fn score(&self, _engine: &Engine, _solver: &Solver, _sum: &[Position]) -> Computed<Option<i64>> {
        Ok(None)
    }

    /// The score that a scoring game ends with however it is played, if it is plain that there is one.
    fn certain_score(&self) -> Option<RBig> {
        None
    }

    fn is_guaranteed(&self) -> bool {
        false
    }

    /// Every game with [complimenting](Nature::Complimenting) moves must answer this.
    fn grundy_unless_loony(&self, _engine: &Engine, _solver: &Solver) -> Computed<Option<u64>> {
        Ok(None)
    }
}

/// Whose option something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
    Both,
    /// No option: the position is just this one.
    Same,
}

impl Side {
    #[inline]
    pub fn players(self) -> &'static [Player] {
        match self {
            Side::Left => &[Player::Left],
            Side::Right => &[Player::Right],
            Side::Both | Side::Same => &Player::BOTH,
        }
    }
}

impl From<Player> for Side {
    fn from(player: Player) -> Side {
        [Side::Left, Side::Right][player as usize]
    }
}

/// Which theory answers for a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    #[default]
    Short,
    /// Play may come back to where it has been.
    Loopy,
    /// There are infinitely many moves.
    Transfinite,
    /// A move may give another, in normal play.
    Complimenting,
    /// Play ends with a score.
    Scoring,
}

/// A position whose moves are those of a nimber. They are made on demand, so that its size costs nothing.
pub trait Counters {
    fn count(&self) -> &UBig;

    /// The position with fewer counters, and the move there in words.
    fn cut_to(&self, left: UBig) -> (Position, String);
}

/// A call, as data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// A name, or an expression such as `octal("0.137")`.
    pub ruleset: String,
    pub arguments: Vec<Argument>,
    /// Whether neighbours in a sum can share one call, as in `nim(1, 4, 5)`.
    pub is_heap: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Integer(IBig),
    Ordinal(Polynomial),
    Position(Position),
    Text(String),
    List(Vec<Argument>),
    Graph(std::sync::Arc<super::boards::graph::Graph>),
    Digraph(std::sync::Arc<super::boards::digraph::Digraph>),
    Named(&'static str, Box<Argument>),
}

impl Written {
    pub fn call(ruleset: &str, arguments: Vec<Argument>) -> Written {
        Written { ruleset: ruleset.into(), arguments, is_heap: false }
    }

    pub fn heap(ruleset: &str, size: &UBig) -> Written {
        Written { ruleset: ruleset.into(), arguments: vec![Argument::Integer(size.clone().into())], is_heap: true }
    }
}

/// Collects a position's moves.
pub struct Moves<'a> {
    /// Whoever asked. Rules that a user wrote are run by it.
    pub context: &'a mut dyn Context,
    /// If set, only moves to this Grundy value matter, and a ruleset with very many may leave the others out.
    pub only_to: Option<UBig>,
    pub found: Found,
    pub in_words: bool,
}

/// A move in words, with what a player would point at to make it.
#[derive(Default)]
pub struct Said {
    pub words: String,
    /// Cells, vertices or edges, by the names that they have in the position's picture.
    pub spots: Vec<String>,
}

impl Said {
    /// `words` is given the names of the spots.
    pub fn of<const N: usize>(spots: [String; N], words: impl FnOnce(&[String; N]) -> String) -> Said {
        Said { words: words(&spots), spots: spots.into() }
    }
}

impl From<String> for Said {
    fn from(words: String) -> Said {
        Said { words, spots: Vec::new() }
    }
}

/// What a ruleset said of a position.
#[derive(Default)]
pub struct Found {
    /// Left's options, Right's, and those of both.
    pub options: [Vec<Position>; 3],
    pub words: [Vec<Said>; 3],
    pub same_as: Option<Position>,
    /// In a scoring game, what is added if play ends here on Left's turn, and on Right's.
    pub finals: Option<Box<[RBig; 2]>>,
    /// If moves are only being counted: how many more like those listed there are, of the kind that `only_to` asks for.
    pub unlisted: Option<UBig>,
    /// For the traversal, the options come here instead.
    pub window: Option<Window>,
}

/// Some of the options that matter, in their order. Listing them again is cheaper than making those that are not needed yet.
#[derive(Default)]
pub struct Window {
    pub mover: Option<Player>,
    /// So many are passed over, and then it ends after so many that are new.
    pub skipped: usize,
    pub new: usize,
    pub options: Vec<(Side, Parts)>,
    pub has_more: bool,
    pub is_partizan: bool,
}

impl Window {
    #[inline]
    fn takes(&mut self, side: Side) -> bool {
        self.is_partizan |= side != Side::Both;
        if self.mover.is_some_and(|mover| !side.players().contains(&mover)) {
            return false;
        } else if self.skipped > 0 {
            self.skipped -= 1;
            return false;
        }
        self.has_more = self.new == 0;
        !self.has_more
    }
}

const BOTH: usize = 2;
/// About what one listed move takes.
const BYTES_PER_MOVE: usize = 256;

impl Moves<'_> {
    pub fn budget(&self) -> &Budget {
        &self.context.engine().budget
    }

    pub fn solver(&self) -> &Solver {
        self.context.solver()
    }

    /// Whether the moves' words are wanted.
    pub fn in_words(&self) -> bool {
        self.in_words
    }

    /// Refuses at once if so many moves cannot be listed.
    pub fn expect(&self, count: &UBig) -> Computed<()> {
        self.budget().reserve(usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(BYTES_PER_MOVE))
    }

    /// Adds a move. `words` says it as a command, as in "play a domino on b1-b2", and is called only if needed.
    pub fn add<W: Into<Said>>(&mut self, player: Player, to: Position, words: impl FnOnce() -> W) -> Computed<()> {
        self.push(player as usize, to, words)
    }

    pub fn add_for_both<W: Into<Said>>(&mut self, to: Position, words: impl FnOnce() -> W) -> Computed<()> {
        self.push(BOTH, to, words)
    }

    /// The term of a position of the ruleset `R`, if the traversal is asking and has met it. It need not be made to be found.
    #[inline]
    pub fn known<R: Ruleset + Eq + std::hash::Hash>(&mut self, rules: R) -> Result<Term, R> {
        if self.found.window.is_none() { Err(rules) } else { self.context.table().1.find_rules(rules).map(Term) }
    }

    /// Whether the next move is wanted. If so it must be given to [`Moves::add_parts`].
    #[inline]
    pub fn takes(&mut self, side: Side) -> bool {
        self.found.window.as_mut().is_none_or(|window| window.takes(side))
    }

    /// Adds a move to a sum, whose terms are from [`Moves::known`].
    #[inline]
    pub fn add_parts(&mut self, side: Side, to: Parts) -> Computed<()> {
        let Some(window) = &mut self.found.window else {
            return self.push(side as usize, to.others.unwrap_or_else(|| Position::plain(Game::ZERO)), String::new);
        };
        window.new -= usize::from(to.others.is_some());
        window.options.push((side, to));
        self.budget().spend(4)
    }

    /// Gives a scoring game's final scores, if they are not zero.
    pub fn ends_with(&mut self, finals: [RBig; 2]) {
        self.found.finals = Some(finals.into());
    }

    /// Says that the position is just another one.
    pub fn same_as(&mut self, position: Position) {
        self.found.same_as = Some(position);
    }

    #[inline]
    fn push<W: Into<Said>>(&mut self, side: usize, to: Position, words: impl FnOnce() -> W) -> Computed<()> {
        if self.in_words {
            self.found.words[side].push(words().into());
        }
        match &mut self.found.window {
            Some(window) => {
                let side = [Side::Left, Side::Right, Side::Both][side];
                window.takes(side).then(|| window.options.push((side, to.into())));
            }
            None => self.found.options[side].push(to),
        }
        self.budget().spend(4)
    }
}

impl Found {
    pub fn options_for(&mut self, player: Player) -> Vec<Position> {
        let mut options = std::mem::take(&mut self.options[BOTH]);
        options.append(&mut self.options[player as usize]);
        options
    }

    pub fn words_for(&mut self, player: Player) -> impl Iterator<Item = Said> + use<> {
        std::mem::take(&mut self.words[BOTH]).into_iter().chain(std::mem::take(&mut self.words[player as usize]))
    }
}
