# Written by stubs.py.

import builtins
from collections.abc import Callable, Iterable, Mapping, Set
from fractions import Fraction
from typing import Any, SupportsIndex

from ._session import Session as Session
from ._values import Value as Value
from ._values import Game as Game
from ._values import Position as Position
from ._values import Key as Key
from ._sameness import PositionSet as PositionSet
from ._sameness import PositionMap as PositionMap
from ._values import Table as Table
from ._values import Function as Function
from ._errors import Error as Error
from ._errors import LimitError as LimitError
from ._errors import CheckError as CheckError
from ._errors import Interrupted as Interrupted
from ._errors import Doubt as Doubt

__version__: builtins.str
_usual: Session
eval = _usual.eval
limit = _usual.limit
ruleset = _usual.ruleset
use_cache = _usual.use_cache
L: Value
R: Value
N: Value
P: Value
D: Value
left: Value
right: Value
loony: Value
on: Game
off: Game
over: Game
under: Game
dud: Game
omega: Game

def bin(n: SupportsIndex | Fraction | Game, width: SupportsIndex | Fraction | Game | None = None) -> builtins.str:
    """An integer in binary, as a string, with zeros in front to make `width` digits."""

def oct(n: SupportsIndex | Fraction | Game, width: SupportsIndex | Fraction | Game | None = None) -> builtins.str:
    """An integer in base eight, as a string."""

def hex(n: SupportsIndex | Fraction | Game, width: SupportsIndex | Fraction | Game | None = None) -> builtins.str:
    """An integer in base sixteen, as a string."""

def int(x: builtins.str | SupportsIndex | Fraction | Game | builtins.bool, base: SupportsIndex | Fraction | Game | None = None) -> builtins.int:
    """The integer that a string spells, a number without its fraction, or 0 or 1 for a truth."""

def floor(x: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The greatest integer that is at most `x`."""

def ceil(x: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The least integer that is at least `x`."""

def round(x: SupportsIndex | Fraction | Game) -> builtins.int:
    """The nearest integer; a half goes to the even one."""

def abs(x: SupportsIndex | Fraction | Game | Value) -> builtins.int | Fraction | Game | Value:
    """A number without its sign."""

def numerator(x: SupportsIndex | Fraction | Game) -> builtins.int | Value:
    """The top of a fraction in lowest terms."""

def denominator(x: SupportsIndex | Fraction | Game) -> builtins.int | Value:
    """The bottom of a fraction in lowest terms."""

def gcd(*integers: SupportsIndex | Fraction | Game | Iterable[object]) -> builtins.int:
    """The greatest common divisor."""

def lcm(*integers: SupportsIndex | Fraction | Game | Iterable[object]) -> builtins.int:
    """The least common multiple."""

def min(*values: object, key: Callable[..., object] | None = None) -> Any:
    """The least of several values or of one collection, or the one with the least `key`."""

def max(*values: object, key: Callable[..., object] | None = None) -> Any:
    """The greatest of several values or of one collection, or the one with the greatest `key`."""

def sum(*values: object) -> Any:
    """The sum of numbers, games or positions."""

def product(*values: object) -> Any:
    """The product of numbers, or of nimbers. Also called `prod`."""

prod = product
def pow(x: SupportsIndex | Fraction | Game, n: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """`x ** n`. For a game `{0|H}` that is no number or nimber, its nth power, as `^<n>` is for up; `n` may be `on`."""

def divmod(a: SupportsIndex | Fraction | Game, b: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction]:
    """`[a // b, a % b]`."""

def isqrt(n: SupportsIndex | Fraction | Game) -> builtins.int:
    """The square root of a natural number, rounded down."""

def factorial(n: SupportsIndex | Fraction | Game) -> builtins.int:
    """The product of `1..n`."""

def binomial(n: SupportsIndex | Fraction | Game, k: SupportsIndex | Fraction | Game) -> builtins.int:
    """The number of ways to choose `k` of `n` things. Also called `comb`."""

comb = binomial
def bit_count(n: SupportsIndex | Fraction | Game) -> builtins.int:
    """How many ones a natural number has in binary."""

def bit_length(n: SupportsIndex | Fraction | Game) -> builtins.int:
    """How many digits a natural number has in binary."""

def bit_and(a: SupportsIndex | Fraction | Game, b: SupportsIndex | Fraction | Game) -> builtins.int:
    """The binary digits that both integers have."""

def bit_or(a: SupportsIndex | Fraction | Game, b: SupportsIndex | Fraction | Game) -> builtins.int:
    """The binary digits that either integer has."""

def shift(n: SupportsIndex | Fraction | Game, by: SupportsIndex | Fraction | Game) -> builtins.int:
    """The binary digits moved left, or right if `by` is negative."""

def is_prime(n: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether an integer is prime. An answer that is not proved is an error. An impartial misère form is prime if it has just two parts: itself, and itself plus `*`."""

def divisors(n: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int]:
    """The divisors of a positive integer, in increasing order."""

def mex(*values: SupportsIndex | Fraction | Game | Iterable[object]) -> builtins.int | Fraction | Game:
    """The least natural number that is missing from some naturals or nimbers."""

def nim_sum(*values: SupportsIndex | Fraction | Game | Iterable[object]) -> builtins.int | Fraction | Game:
    """The sum in binary without carries, which is also written `a ^ b`."""

def nim_product(*values: SupportsIndex | Fraction | Game | Iterable[object]) -> builtins.int | Fraction | Game:
    """The product in the field of nimbers, which is also written `*a * *b` or `a ⊗ b`."""

def nim_inverse(a: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The nimber whose product with `a` is one."""

def nim_sqrt(a: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The one nimber whose square is `a`."""

def nim_order(a: SupportsIndex | Fraction | Game) -> builtins.int:
    """The least power of `a` that is one in the field of nimbers, for `a` in a field of up to 2^4096 members."""

def value(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game | Value:
    """The canonical form; or of a guaranteed scoring game, the reduced form. Also called `canonical_form`."""

canonical_form = value
def outcome(G: SupportsIndex | Fraction | Game, misere: builtins.bool | None = None) -> Value:
    """Who wins: `L` (Left), `R` (Right), `N` (the next player) or `P` (the previous one). A loopy game with a draw is `D`, `PHat`, `NHat`, `PCheck` or `NCheck`. With `misere = true`, the last move loses. Also called `outcome_class`."""

outcome_class = outcome
def birthday(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The height of the canonical form's tree. It is transfinite for a number such as 1/3."""

def formal_birthday(G: SupportsIndex | Fraction | Game) -> builtins.int | Value:
    """The height of a position's own tree, or of that of a `form(...)`. For a value it is the `birthday`."""

def left_options(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """Left's options in the canonical form, as a list."""

def right_options(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """Right's options in the canonical form, as a list."""

def followers(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """The game and every value that can be reached in its canonical form, as a list."""

def born_by(day: SupportsIndex | Fraction | Game, universe: builtins.str | None = None) -> builtins.list[builtins.int | Fraction | Game]:
    """Every value born by a day from 0 to 3, the earliest first. With a misère universe, one form for each of its classes."""

def is_number(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a number."""

def is_integer(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is an integer."""

def is_nimber(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a nimber."""

def is_numberish(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a number plus an infinitesimal."""

def is_infinitesimal(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value lies between every negative and every positive number."""

def is_all_small(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether, throughout the canonical form, both players can move or neither can. Also called `is_dicotic`."""

is_dicotic = is_all_small
def tiny(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """`{0 || 0 | -G}`."""

def miny(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """`{G | 0 || 0}`, the negative of `tiny(G)`."""

def left_stop(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The number at which play stops if Left starts."""

def right_stop(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The number at which play stops if Right starts."""

def mean(G: SupportsIndex | Fraction | Game, komaster: Value | None = None) -> builtins.int | Fraction | Value:
    """What each copy is worth in a sum of many: the place of the mast. In a game with kos, `komaster` may retake at once."""

def temperature(G: SupportsIndex | Fraction | Game, komaster: Value | None = None) -> builtins.int | Fraction:
    """How urgent it is to move: where the mast begins. For a number m/2^n in lowest terms it is -1/2^n."""

def cool(G: SupportsIndex | Fraction | Game, t: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game with a tax of `t` on every move, for a number `t` above -1."""

def freeze(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game cooled by its own temperature."""

def heat(G: SupportsIndex | Fraction | Game, t: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game with a bonus of `t`, which may be any game, on every move outside numbers."""

def overheat(G: SupportsIndex | Fraction | Game, s: SupportsIndex | Fraction | Game, t: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game heated by `t` down to its integers, each n of which becomes n copies of `s`."""

def chill(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game cooled by 1, which turns the last points of a Go endgame into numbers and infinitesimals."""

def warm(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game overheated from `1*` to 1. For an even position of Go, this undoes `chill`."""

def left_incentives(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """The greatest of Left's gains `G^L - G`, as a list."""

def right_incentives(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """The greatest of Right's gains `G - G^R`, as a list."""

def reduced_canonical_form(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The simplest game that differs from `G` by an infinitesimal."""

def sign_expansion(x: SupportsIndex | Fraction | Game) -> builtins.str:
    """The path from zero to a dyadic number in the tree of numbers, as a string."""

def atomic_weight(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """How many ups an infinitesimal is worth, beside a remote star."""

def is_atomic(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the game has an atomic weight, as every all-small game does."""

def uptimal_expansion(G: SupportsIndex | Fraction | Game) -> builtins.str:
    """The digits of `G` in the units `^<1>`, `^<2>` and so on, as a string. A digit below 0 or above 9 is in parentheses."""

def companion(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The game of the options' companions, with a move to 0 added for a player who wins `G` going second."""

def norton_product(G: SupportsIndex | Fraction | Game, U: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """`G` copies of the unit `U`."""

def conway_product(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """Conway's product, which can tell equal games apart. A position or a `form(...)` is used as it is, and bare brackets in canonical form."""

def onside(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """What a game is worth if play that never ends is a win for Left."""

def offside(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """What a game is worth if play that never ends is a win for Right."""

def upsum(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The onside of the sum."""

def downsum(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The offside of the sum."""

def variety(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """What tells a stable stopper from the others of its degree."""

def upsum_variety(G: SupportsIndex | Fraction | Game, D: SupportsIndex | Fraction | Game | None = None) -> builtins.int | Fraction | Game:
    """`upsum(G, downsum(-G, -D))`, where `D` is the degree of `G` unless it is given."""

def downsum_variety(G: SupportsIndex | Fraction | Game, D: SupportsIndex | Fraction | Game | None = None) -> builtins.int | Fraction | Game:
    """`downsum(G, upsum(-G, D))`, where `D` is the degree of `G` unless it is given."""

def is_stable(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether a stopper's two varieties agree in its own degree."""

def is_loopfree(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a short game."""

def is_stopper(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is that of a game in which alternating play must end."""

def is_stopper_sided(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the onside and the offside are both stoppers."""

def is_plumtree(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a stopper whose only cycles are passes."""

def is_pseudonumber(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a number, `on`, `off`, or a number plus `over` or `under`."""

def is_idempotent(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether `G + G` equals `G`."""

def remoteness(p: SupportsIndex | Fraction | Game, player: Value | None = None) -> builtins.int | Fraction | Game:
    """How many moves are left if the winner hurries and the loser delays. It is odd if the player who starts wins, even if the other does, and `inf` for a draw."""

def backsliding_toads_and_frogs(board: builtins.str | Iterable[object]) -> Position:
    """Toads and Frogs in which an animal may also step back into an empty cell."""

def fox_and_geese(geese: Iterable[object], fox: Iterable[object], width: SupportsIndex | Fraction | Game | None = None, reach: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Fox and Geese. A cell is `[row, column]` with an even sum; row 1 is at the bottom, and there is no top edge. Left moves a goose a step diagonally down, and Right moves the fox up to `reach` steps along any diagonal. The width is 8 and the reach 1, unless they are given."""

def is_ordinal(x: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a natural number or a transfinite ordinal."""

def nim(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Nim: a move takes any number of counters from one heap. A heap may be an ordinal."""

def form(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """A position that keeps the brackets and sums inside the parentheses as they are written."""

def grundy(p: SupportsIndex | Fraction | Game, misere: builtins.bool | None = None) -> builtins.int | Fraction | Game | Value:
    """The size of the Nim heap that an impartial position equals. With `misere = true`, of the one that makes it a loss for whoever starts. A loopy position may have one of Smith's infinite values, such as `inf{0, 2}`. Also called `nim_value`."""

nim_value = grundy
def moves(p: SupportsIndex | Fraction | Game, player: Value | None = None) -> Set[builtins.int | Fraction | Game]:
    """The set of positions that one move leads to. The player may be left out if both have the same moves. `named_moves` gives their names."""

def winning_moves(p: SupportsIndex | Fraction | Game, player: Value | None = None, misere: builtins.bool | None = None) -> Set[builtins.int | Fraction | Game]:
    """The set of positions that a winning move leads to. With `misere = true`, the last move loses. `named_winning_moves` gives their names."""

def count_winning_moves(p: SupportsIndex | Fraction | Game, player: Value | None = None, misere: builtins.bool | None = None) -> builtins.int:
    """How many moves win. Moves with different names count apart even if they reach one position, and so do those in equal summands."""

def misere_outcome(p: SupportsIndex | Fraction | Game) -> Value:
    """Who wins if the player who makes the last move loses."""

def is_canonical(p: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether a form or position has no dominated or reversible option anywhere."""

def play(p: SupportsIndex | Fraction | Game, player: Value | None = None, first: builtins.bool | None = None, misere: builtins.bool | None = None) -> None:
    """Plays a position against you, perfectly. You are `player`, by default Left, and start unless `first = false`."""

def summands(p: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """The positions that make up a sum, as a list."""

def args(p: SupportsIndex | Fraction | Game) -> builtins.list[Any]:
    """The arguments that make a position, as a list. For several heaps of one game, their sizes."""

def kayles(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Kayles, the octal game 0.77: a move knocks down one pin, or two neighbours, anywhere in a row."""

def dawsons_kayles(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Dawson's Kayles, the octal game 0.07: a move knocks down two neighbouring pins."""

def dawsons_chess(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Dawson's Chess, the octal game 0.137: a move takes one of a row of files, and its neighbours with it."""

def grundys_game(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Grundy's game: a move splits a heap into two unequal heaps."""

def subtraction(amounts: Iterable[object], allbut: builtins.bool | None = None) -> Function:
    """The ruleset in which a move takes one of these amounts from a heap, or with `allbut = true` any other amount. Call it with heap sizes."""

def octal(code: builtins.str) -> Function:
    """The ruleset with this octal code. Digit k says what taking k counters may leave: 1 for no heap, plus 2 for one, plus 4 for two, plus 8 for three. The last digits repeat for ever if they are in square brackets. Also called `hexadecimal`."""

hexadecimal = octal
def period(ruleset: Callable[..., object] | Iterable[object], limit: SupportsIndex | Fraction | Game | None = None) -> builtins.int:
    """The least period of a heap game's Grundy values, proved from the heaps up to `limit`. They may gain a `saltus` in each period. A period that is only seen, as for a list, a function or your own ruleset, comes with a warning; a function's must hold for four times the values in which it was found. A misère quotient has a period too."""

def preperiod(ruleset: Callable[..., object] | Iterable[object], limit: SupportsIndex | Fraction | Game | None = None) -> builtins.int:
    """The first heap of the periodic part of a heap game's Grundy values. It takes what `period` takes."""

def saltus(ruleset: Callable[..., object] | Iterable[object], limit: SupportsIndex | Fraction | Game | None = None) -> builtins.int | Fraction:
    """What a heap game's values gain in each period. It takes what `period` takes."""

def misere_form(p: SupportsIndex | Fraction | Game | builtins.str, universe: builtins.str | None = None) -> builtins.int | Fraction | Game:
    """The simplest game that equals an impartial one in misère play. It also reads a string that `compact` has spelled. Any short game has a simplest form in the universe `\"all\"`, `\"dicot\"` or `\"dead_ending\"`, if it is in that. Also called `misere_canonical_form`."""

misere_canonical_form = misere_form
def compact(G: SupportsIndex | Fraction | Game) -> Value:
    """Conway's short spelling of a misère form, as text or as LaTeX."""

def genus(p: SupportsIndex | Fraction | Game) -> Value:
    """The Grundy value, with the misère Grundy values of the game plus 0, 1, 2 and more heaps of two raised after it, as far as the first two that then alternate. It also reads a genus from a string."""

def misere_grundy(p: SupportsIndex | Fraction | Game) -> builtins.int:
    """The one Nim heap beside which whoever starts loses in misère play. Also called `misere_nim_value`."""

misere_nim_value = misere_grundy
def mate(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The misère form with one more move at each end of play. Whoever starts loses its sum with `G`."""

def is_nim_heap(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the misère form is a heap of Nim."""

def is_tame(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the misère form and all its followers have the genus of a Nim position."""

def is_restive(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the misère form is wild with tame options, and has the Grundy value 0 or 1."""

def is_restless(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the misère form is wild with tame options, and has a Grundy value above 1."""

def misere_quotient(ruleset: Callable[..., object] | SupportsIndex | Fraction | Game | Iterable[object], heaps: SupportsIndex | Fraction | Game | None = None) -> Value:
    """The misère quotient of a heap game, up to so many heaps or else proved for all; or of the followers of a position. `len(Q)` is its order, and `Q(n)` the element of a heap. Elements multiply."""

def p_portion(Q: Value) -> Set[Any]:
    """The set of a misère quotient's elements whose positions the second player wins."""

def is_in_universe(G: SupportsIndex | Fraction | Game, universe: builtins.str) -> builtins.bool:
    """Whether a game, as written, is in the universe `\"all\"`, `\"dicot\"` or `\"dead_ending\"`."""

def is_impartial(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether both players have the same moves throughout a game, as it is written."""

def is_invertible(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether a misère form has an inverse in its universe. If so, that is its negative."""

def distinguisher(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """A small X for which `G + X` and `H + X` have different misère outcomes. It is in the universe of the two forms, or else impartial."""

def misere_difference(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """The impartial misère form X with `G == H + X`. There is at most one."""

def parts(G: SupportsIndex | Fraction | Game) -> builtins.list[builtins.int | Fraction | Game]:
    """The impartial misère forms, other than 0 and `*`, that make `G` when something is added to them."""

def scoring(G: SupportsIndex | Fraction | Game) -> Position:
    """A game that ends with a score. Its brackets are read as written, and a number is a final score."""

def atom(score: SupportsIndex | Fraction | Game) -> Value:
    """In a scoring game's brackets: this player has no move, and the score if it is that player's turn."""

def scores(p: SupportsIndex | Fraction | Game, points: SupportsIndex | Fraction | Game) -> Position:
    """As an option in a scoring game: the move to `p`, by which the mover gains so many points."""

def again(p: SupportsIndex | Fraction | Game) -> Position:
    """As an option in a scoring game: the move to `p`, after which the mover must move again, in any part."""

def left_score(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction:
    """The final score of a scoring game under best play, when Left starts."""

def right_score(G: SupportsIndex | Fraction | Game) -> builtins.int | Fraction:
    """The final score of a scoring game under best play, when Right starts. Right wants it low."""

def best_moves(G: SupportsIndex | Fraction | Game, player: Value) -> Set[builtins.int | Fraction | Game]:
    """The set of positions, with the points so far, that the moves which attain the player's score lead to."""

def named_best_moves(G: SupportsIndex | Fraction | Game, player: Value) -> Mapping[Any, Any]:
    """A map from the name of each move that attains the player's score to the position that it leads to."""

def is_guaranteed(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether, in every follower of a scoring game, an atom of Left's is at most every atom in that follower, and one of Right's at least. Such games have an order and a `value`."""

def dots_and_boxes(rows: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], columns: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Dots and Boxes with so many rows and columns of boxes, or from a drawing with some lines in it. The score is Left's boxes less Right's."""

def strings_and_coins(edges: Value | Iterable[object] | Position) -> Position:
    """Strings and Coins on a list of edges, which may repeat, with 0 as the ground. Whoever frees a coin takes it and moves again. It also takes a position of Dots and Boxes."""

def nimstring(edges: Value | Iterable[object] | Position) -> Position:
    """The moves of `strings_and_coins` in normal play: whoever must move and cannot loses. Its `grundy` is `loony` if whoever starts wins it beside any heap."""

def influence(g: Value, left_vertices: Iterable[object]) -> Position:
    """Influence: Left takes one of her vertices with all that it reaches, and Right one of the others with all that reach it. Each vertex is a point, and those left at the end go to their owner."""

def conjunctive_sum(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> Position:
    """The position in which a move is made in both games."""

def selective_sum(G: SupportsIndex | Fraction | Game, H: SupportsIndex | Fraction | Game) -> Position:
    """The position in which a move is made in one game or in both."""

def dicotic_variant(p: SupportsIndex | Fraction | Game) -> Position:
    """The same position, in which nobody moves unless both can."""

def impartial_variant(p: SupportsIndex | Fraction | Game) -> Position:
    """The same position, in which either player may make either's moves."""

def twisted_variant(p: SupportsIndex | Fraction | Game) -> Position:
    """The same position, in which the players swap roles after each move."""

def pow_to(G: SupportsIndex | Fraction | Game, n: SupportsIndex | Fraction | Game) -> builtins.int | Fraction | Game:
    """For `G = {0|H}`, the sum of its first n powers, as `^[n]` is for up. `n` may be `on`."""

def is_even(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether every play of the canonical form, to the very end, has even length."""

def is_odd(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether every play of the canonical form, to the very end, has odd length."""

def is_even_tempered(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether every play of the canonical form to a number has even length."""

def is_odd_tempered(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether every play of the canonical form to a number has odd length."""

def is_uptimal(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value has an `uptimal_expansion`."""

def is_switch(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is `{x|y}`, for numbers with x greater than y."""

def is_number_tiny(G: SupportsIndex | Fraction | Game) -> builtins.bool:
    """Whether the value is a number plus a tiny or a miny, other than an up."""

def stop_count(G: SupportsIndex | Fraction | Game) -> builtins.int:
    """How many leaves the canonical form's tree has, if it is cut at numbers."""

def clobber(board: builtins.str | Iterable[object]) -> Position:
    """Clobber: move a stone onto an opposing one beside it, which is removed. Left has `x` and Right `o`."""

def sprouts(spots: SupportsIndex | Fraction | Game | builtins.str | None = None, code: builtins.str | None = None) -> builtins.int | Fraction | Game:
    """Sprouts: join two spots, or one to itself, by a line that crosses none, and put a new spot on it. A spot has at most three ends. Give a number of spots, the regions of a drawing, or its `code`."""

def amazons(board: builtins.str | Iterable[object]) -> Position:
    """Amazons: move like a chess queen, then shoot the same way to block a cell. Left has `x` and Right `o`."""

def toads_and_frogs(board: builtins.str | Iterable[object]) -> Position:
    """Toads and Frogs: Left's toads `T` go right and Right's frogs `F` go left, by a step or a jump over one of the other kind."""

def domineering(rows: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], columns: SupportsIndex | Fraction | Game | None = None, left: builtins.str | None = None) -> Position:
    """Domineering, on an empty board or on one in quotes with `.` for empty and `#` for blocked. Left plays vertically, as in most books, unless `left = \"horizontal\"`."""

def cram(rows: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], columns: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Cram, which is Domineering where both players play either way."""

def hackenbush(picture: builtins.str | Iterable[object]) -> Position:
    """Hackenbush on a stalk, read up from the ground, or on a list of edges with 0 as the ground. Left cuts `B` (or `L`), Right cuts `R`, and either cuts `G` (or `E`)."""

def col(g: Value | Iterable[object], blue: Iterable[object] | None = None, red: Iterable[object] | None = None, left_only: Iterable[object] | None = None, right_only: Iterable[object] | None = None) -> Position:
    """Col on a graph or a list of edges: Left colours a vertex blue and Right red, and neighbours may not match. The other arguments list vertices that are already coloured, or that only one player may colour."""

def snort(g: Value | Iterable[object], blue: Iterable[object] | None = None, red: Iterable[object] | None = None, left_only: Iterable[object] | None = None, right_only: Iterable[object] | None = None) -> Position:
    """Snort: like `col`, but neighbours may not have different colours."""

def graph(vertices: Iterable[object], edges: Iterable[object] | None = None) -> Value:
    """An undirected graph. A vertex is an integer, a string or a list of them; an edge is a pair of vertices."""

def digraph(vertices: Iterable[object], arcs: Iterable[object]) -> Value:
    """A directed graph, which may have loops. An arc is a pair of vertices, from the first to the second."""

def successors(g: Value, vertex: object) -> builtins.list[Any]:
    """The vertices that a digraph's arcs lead to from this one, as a sorted list."""

def predecessors(g: Value, vertex: object) -> builtins.list[Any]:
    """The vertices from which a digraph's arcs lead to this one, as a sorted list."""

def vertices(g: Value | Iterable[object]) -> builtins.list[Any]:
    """The vertices of a graph, as a sorted list."""

def edges(g: Value | Iterable[object]) -> builtins.list[builtins.list[Any]]:
    """The edges of a graph or the arcs of a digraph, as a sorted list of pairs."""

def path(n: SupportsIndex | Fraction | Game) -> Value:
    """The graph with the vertices 1 to n in a line."""

def cycle(n: SupportsIndex | Fraction | Game) -> Value:
    """The graph with the vertices 1 to n in a ring."""

def complete(n: SupportsIndex | Fraction | Game) -> Value:
    """The graph in which the vertices 1 to n are all adjacent."""

def grid_graph(m: SupportsIndex | Fraction | Game, n: SupportsIndex | Fraction | Game) -> Value:
    """The grid with m rows and n columns, numbered row by row from 1."""

def canonical_graph(g: Value | Iterable[object], colours: Iterable[object] | builtins.str | None = None) -> Value | builtins.list[Any]:
    """A renumbered graph, equal for isomorphic graphs and only for them. With a colour for each vertex, it is `[graph, colours]`, equal just if an isomorphism keeps the colours."""

def graph6(x: Value | Iterable[object] | builtins.str) -> builtins.str | Value:
    """The graph that a string spells in graph6, sparse6 or digraph6; or the graph6 string of a graph."""

def degree(g: Value | Iterable[object] | SupportsIndex | Fraction | Game, vertex: object = None) -> builtins.int | builtins.list[builtins.int] | Fraction | Game:
    """The number of a vertex's neighbours in a graph; or how loopy a game is, which is `upsum(g, -g)`."""

def delete_vertex(g: Value | Iterable[object], vertex: object) -> Value:
    """A graph without a vertex and its edges."""

def delete_vertices(g: Value | Iterable[object], vertices: Iterable[object]) -> Value:
    """A graph without some vertices and their edges."""

def delete_edge(g: Value | Iterable[object], edge: Iterable[object]) -> Value:
    """A graph without an edge, which is a pair of vertices."""

def star_graph(n: SupportsIndex | Fraction | Game) -> Value:
    """The graph in which vertex 1 is joined to n others."""

def complete_bipartite(m: SupportsIndex | Fraction | Game, n: SupportsIndex | Fraction | Game) -> Value:
    """The graph that joins each of m vertices to each of n more."""

def wheel(n: SupportsIndex | Fraction | Game) -> Value:
    """The cycle of n vertices, and one more that is joined to them all."""

def hypercube(n: SupportsIndex | Fraction | Game) -> Value:
    """The graph of the corners of a cube in n dimensions."""

def petersen() -> Value:
    """The Petersen graph."""

def graphs(n: SupportsIndex | Fraction | Game, connected: builtins.bool | None = None) -> builtins.list[Value]:
    """One graph on the vertices 1 to n of each isomorphism class, those with fewer edges first."""

def trees(n: SupportsIndex | Fraction | Game) -> builtins.list[Value]:
    """One tree on the vertices 1 to n of each isomorphism class."""

def cartesian_product(g: Value | Iterable[object], h: Value | Iterable[object]) -> Value:
    """The graph with a copy of `h` for each vertex of `g`, joined as those are. Its vertices are numbered from 1, copy by copy."""

def disjoint_union(g: Value | Iterable[object], h: Value | Iterable[object]) -> Value:
    """Two graphs side by side. The vertices are numbered from 1, those of `g` first."""

def complement(g: Value | Iterable[object]) -> Value:
    """The graph with just the edges that this one lacks."""

def add_edge(g: Value | Iterable[object], edge: Iterable[object]) -> Value:
    """A graph with an edge between two of its vertices, if it has none there yet."""

def contract_edge(g: Value | Iterable[object], edge: Iterable[object]) -> Value:
    """A graph with the ends of an edge made one vertex, which has the name of the first."""

def generalized_petersen(n: SupportsIndex | Fraction | Game, k: SupportsIndex | Fraction | Game) -> Value:
    """The cycle of the vertices 1 to n, each joined to one of n more, among which each is joined to the k-th next. Also called `generalised_petersen`."""

generalised_petersen = generalized_petersen
def distance(g: Value | Iterable[object], u: object, w: object) -> builtins.int | Value:
    """The fewest edges on a path between two vertices, or `inf` if there is no path."""

def is_connected(g: Value | Iterable[object]) -> builtins.bool:
    """Whether paths join all of a graph's vertices."""

def is_bipartite(g: Value | Iterable[object]) -> builtins.bool:
    """Whether a graph has no cycle of odd length."""

def guess(f: Callable[..., object] | Iterable[object], start: SupportsIndex | Fraction | Game | None = None, terms: SupportsIndex | Fraction | Game | None = None) -> Value:
    """The simplest law that is found for a function of a natural number, a heap ruleset's Grundy values, or a list whose first member counts as `start`. A function is asked for 1,024 `terms`, unless told otherwise. The law is a conjecture, and can be called."""

def board(m: SupportsIndex | Fraction | Game, n: SupportsIndex | Fraction | Game) -> builtins.str:
    """The empty board with m rows and n columns."""

def cells(b: builtins.str | Iterable[object], chars: Iterable[object] | None = None) -> builtins.list[builtins.list[builtins.int]]:
    """The cells that hold one of the characters, or else all cells, in reading order."""

def at(b: builtins.str | Iterable[object], cell: Iterable[object]) -> builtins.str:
    """The character in a cell, with `x` and `o` in lower case; `#` anywhere off the board."""

def put(b: builtins.str | Iterable[object], cells: Iterable[object], char: builtins.str) -> builtins.str:
    """A copy of a board with a character in each of the listed cells."""

def neighbors(x: builtins.str | Iterable[object] | Value, u: object) -> builtins.list[Any]:
    """The vertices of a graph that are adjacent to u, or the cells of a board that share a side with it. Also called `neighbours`."""

neighbours = neighbors
def components(x: builtins.str | Iterable[object] | Value, us: Iterable[object] | None = None) -> builtins.list[builtins.list[Any]]:
    """The listed cells or vertices, divided into connected lists. For a graph they are by default all its vertices."""

def restrict(x: builtins.str | Iterable[object] | Value, us: Iterable[object]) -> builtins.str | Value:
    """The subgraph on the listed vertices, or the board cropped to the listed cells with all others blocked."""

def named_moves(p: SupportsIndex | Fraction | Game, player: Value | None = None) -> Mapping[Any, Any]:
    """A map from the name of each move to the position that it leads to. A ruleset names its moves with `as`."""

def named_winning_moves(p: SupportsIndex | Fraction | Game, player: Value | None = None, misere: builtins.bool | None = None) -> Mapping[Any, Any]:
    """A map from the name of each winning move to the position that it leads to. With `misere = true`, the last move loses."""

def cell_name(cell: Iterable[object]) -> builtins.str:
    """A cell's column letter and row number, as a picture has them."""

def tiles(rows: SupportsIndex | Fraction | Game | Iterable[object], columns: SupportsIndex | Fraction | Game | None = None, poisoned: Iterable[object] | None = None) -> Value:
    """A picture of a rectangle of tiles, or of rows with the listed lengths. The cells in `poisoned` are marked."""

def coins(heads: Iterable[object], first: SupportsIndex | Fraction | Game | None = None, tails: builtins.bool | None = None) -> Value:
    """A picture of coins, with heads at the listed places, which are numbers or `[row, column]` pairs. They are counted from `first`, by default 1. With `tails = false` the other places are empty."""

def upright(row: builtins.str) -> Value:
    """A picture of a row of upright pieces, numbered from 1. Left's are `x`, Right's are `o`, and `.` is a gap."""

def coloured(g: Value | Iterable[object], blue: Iterable[object] | None = None, red: Iterable[object] | None = None) -> Value:
    """A picture of a graph, with the listed vertices in Left's blue and in Right's red. Also called `colored`."""

colored = coloured
def transpose(b: builtins.str | Iterable[object]) -> builtins.str:
    """A board with its rows as columns."""

def rotate(b: builtins.str | Iterable[object]) -> builtins.str:
    """A board after a quarter turn clockwise."""

def reflect(b: builtins.str | Iterable[object]) -> builtins.str:
    """A board mirrored from left to right."""

def symmetries(b: builtins.str | Iterable[object]) -> Set[builtins.str]:
    """The set of a board's eight images under turns and reflections."""

def positions(p: SupportsIndex | Fraction | Game) -> Set[builtins.int | Fraction | Game]:
    """The set of positions that can be reached from p, which is one of them."""

def written(p: object) -> Any:
    """A position, or those in a list or map, printing as its call and not its value."""

def latex(x: object) -> builtins.str:
    """A value as LaTeX, in a string."""

def format(*parts: object) -> builtins.str:
    """The first string, with the next value in place of each `{}`."""

def read(path: builtins.str) -> builtins.str:
    """The text of a file, which is found as `import` finds it. Blank lines at its end are left out."""

def lines(text: builtins.str) -> builtins.list[builtins.str]:
    """The lines of a text, without their endings."""

def parse(text: builtins.str) -> Any:
    """The number or game that a string spells. No code is run."""

def subsets(xs: Iterable[object]) -> builtins.list[Any]:
    """All choices of some of the items, as lists, the shortest first."""

def words(alphabet: Iterable[object], n: SupportsIndex | Fraction | Game) -> builtins.list[Any]:
    """All strings of n letters of a string, or lists of n items of a list."""

def partitions(n: SupportsIndex | Fraction | Game) -> builtins.list[builtins.list[builtins.int | Fraction | Game]]:
    """All lists of positive integers, the largest first, whose sum is n. For an impartial misère form, each way to write it as a sum of primes; ways that only share out stars differently count as one."""

def wythoff(a: SupportsIndex | Fraction | Game, b: SupportsIndex | Fraction | Game) -> Position:
    """Wythoff's game: take any number of counters from one heap, or the same number from both. Also called `wythoffs_game`, `wythoff_nim`."""

wythoffs_game = wythoff
wythoff_nim = wythoff
def cutcake(rows: SupportsIndex | Fraction | Game, columns: SupportsIndex | Fraction | Game) -> Position:
    """Cutcake: Left cuts a cake in two between columns, and Right between rows."""

def eatcake(rows: SupportsIndex | Fraction | Game, columns: SupportsIndex | Fraction | Game) -> Position:
    """Eatcake: Left eats a whole column of any piece of cake, and Right a whole row."""

def maundy_cake(rows: SupportsIndex | Fraction | Game, columns: SupportsIndex | Fraction | Game) -> Position:
    """Maundy Cake: Left cuts a cake into equal pieces between columns, and Right between rows."""

def chomp(rows: Iterable[object] | SupportsIndex | Fraction | Game, columns: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Chomp: eat a square, with all those below it and to its right, but not the poisoned one at the top left. The bar is a rectangle, or a list of its rows' lengths."""

def fibonacci_nim(n: SupportsIndex | Fraction | Game, limit: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Fibonacci Nim: take at most twice what was last taken. The first move takes at most `limit`, by default all but one counter."""

def euclid(a: SupportsIndex | Fraction | Game, b: SupportsIndex | Fraction | Game) -> Position:
    """Euclid: take a multiple of the smaller number from the larger, leaving both positive. Also called `euclids_game`."""

euclids_game = euclid
def laskers_nim(*heaps: SupportsIndex | Fraction | Game | Iterable[object]) -> Position:
    """Lasker's Nim: take any number of counters from a heap, or split it in two. Also called `lasker_nim`."""

lasker_nim = laskers_nim
def moores_nim(k: SupportsIndex | Fraction | Game, heaps: Iterable[object]) -> Position:
    """Moore's Nim: take any numbers of counters from up to `k` heaps, and at least one counter in all. Also called `moore_nim`."""

moore_nim = moores_nim
def silver_dollar(cells: Iterable[object]) -> Position:
    """The Silver Dollar game: slide a coin to a lower cell, without passing another. Cells are counted from 0. Also called `silver_dollar_game`."""

silver_dollar_game = silver_dollar
def staircase_nim(coins: Iterable[object]) -> Position:
    """Staircase Nim: move any number of coins from one step to the next below. The list starts at the lowest step, from which they leave."""

def welter(cells: Iterable[object]) -> Position:
    """Welter's game: slide a coin to any lower empty cell. Cells are counted from 0. Also called `welters_game`."""

welters_game = welter
def northcott(board: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], retreats: object = None) -> Position:
    """Northcott's game: slide your piece along its row towards the other. Each row has one `x`, Left's, and one `o`. Retreats, which never help, are left out unless `retreats = true`. Also called `northcotts_game`."""

northcotts_game = northcott
def northcott_with_retreats(board: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Northcott's game in which a piece may also slide away from the other, so that play can loop. The value is the same, since the winner just follows."""

def toppling_dominoes(row: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Toppling Dominoes: push a domino over, with all those on one side of it. Left pushes `x` (or `L`, `B`), Right `o` (or `R`), and either player `e` (or `G`)."""

def konane(board: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Konane: capture by jumping along a row or column, once or more in one direction. Left has `x`, and Right `o`."""

def fission(board: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Fission: a stone `x` splits into the two empty cells beside it, for Left vertically and for Right horizontally."""

def nogo(board: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], columns: SupportsIndex | Fraction | Game | None = None) -> Position:
    """NoGo: place a stone so that every group still touches an empty cell. Left has `x`, and Right `o`. Two numbers give an empty board."""

def geography(g: object, start: object) -> Position:
    """Geography, on a digraph or a graph: follow an arc, or an edge, to a vertex that has not been visited. Also called `vertex_geography`."""

vertex_geography = geography
def node_kayles(graph: object) -> Position:
    """Node Kayles, on a graph or a list of edges: choose a vertex, and delete it and its neighbours."""

def arc_kayles(graph: object) -> Position:
    """Arc Kayles, on a graph or a list of edges: choose an edge, and delete both its ends."""

def partizan_subtraction(left: Iterable[object], right: Iterable[object], n: SupportsIndex | Fraction | Game) -> Position:
    """A heap of `n` counters, from which each player may take the amounts in their own list. Also called `partisan_subtraction`."""

partisan_subtraction = partizan_subtraction
def turning_turtles(*heads: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Turning Turtles: turn a head to tails, and perhaps one coin to its left. Give a row such as `\"THH\"`, or the places of the heads, from 1."""

def mock_turtles(*heads: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Mock Turtles: turn a head to tails, and up to two coins to its left. Give a row such as `\"THH\"`, or the places of the heads, from 0."""

def ruler(*heads: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Ruler: turn a run of coins, the last of them from heads to tails. Give a row such as `\"THH\"`, or the places of the heads, from 1."""

def turning_corners(heads: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], column: SupportsIndex | Fraction | Game | None = None) -> Position:
    """Turning Corners: turn the corners of a rectangle, the bottom right one from heads to tails. Give a board of `H` and `T`, a list of heads as `[row, column]` from 0, or one head's row and column."""

def coin_turning(row: SupportsIndex | Fraction | Game | builtins.str | Iterable[object], counts: Iterable[object]) -> Position:
    """Turn over a number of coins that is one of the counts. The last of them must go from heads to tails."""

def childish_hackenbush(edges: object) -> Position:
    """Childish Hackenbush: cut an edge of your colour, but only if no other edge falls. An edge is its two ends and `\"B\"` for Left's blue or `\"R\"` for Right's red. The ground is 0."""

def partizan_euclid(p: SupportsIndex | Fraction | Game, q: SupportsIndex | Fraction | Game) -> Position:
    """Partizan Euclid: unless q divides p, Left moves to (q, p mod q), and Right to (q, q - p mod q)."""

def mem(n: SupportsIndex | Fraction | Game, last: SupportsIndex | Fraction | Game) -> Position:
    """Mem: take at least as many counters from the heap as were taken last."""

def elephants_and_rhinos(strip: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Elephants and Rhinos: Toads and Frogs without jumps. Left's `t` steps to the right and Right's `f` to the left, into an empty cell. `e` and `r` may stand for them."""

def push(strip: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Push: move a piece of yours one cell to the left, pushing along the pieces that touch it. A piece falls off the left end. Left has `x` (or `L`, `B`), and Right `o` (or `R`)."""

def shove(strip: SupportsIndex | Fraction | Game | builtins.str | Iterable[object]) -> Position:
    """Shove: move a piece of yours one cell to the left, with everything that is to its left. A piece falls off the left end. Left has `x` (or `L`, `B`), and Right `o` (or `R`)."""

def ski_jumps(slope: object) -> Position:
    """Ski-Jumps: Left's skiers `L` go any distance to the right, and Right's `R` to the left, or off the slope, but past nobody. A skier may also jump down over an opponent just below, onto an empty cell. One who has been jumped over, `l` or `r`, can never jump."""

def table(cells: Callable[..., object] | Iterable[object] | Table, rows: Iterable[object] | None = None, columns: Iterable[object] | None = None, corner: object = None, timeout: SupportsIndex | Fraction | Game | None = None) -> Table:
    """A table of `cells(row, column)` if `cells` is a function, or else of a list of rows, whose headers are `rows` and `columns` or a first row of strings. `corner` stands above the row headers. `timeout` gives each call so many seconds."""

def b_file(terms: Iterable[object], start: SupportsIndex | Fraction | Game | None = None) -> builtins.str:
    """A sequence as a b-file of the OEIS, for `save`: a line for each term, after its index. These count from `start`, by default 0."""

def tex(source: builtins.str, plain: builtins.str | None = None) -> Value:
    """LaTeX of your own for a header, a cell, a title or a legend, where a string would be escaped. Formulas go between dollar signs. `plain` stands for it at a terminal, and in SVG and CSV."""

def save(x: object, path: builtins.str, spreadsheet: builtins.bool | None = None) -> None:
    """Writes `x` to a file, in the form that its ending names: `.svg`, `.png`, `.tex`, `.txt`, `.csv`, `.json`, or `.cgt` for `import` to read back. A CSV file is written for a spreadsheet, so that it changes no cell; `spreadsheet = false` gives a program the exact cells."""

def thermograph(*games: SupportsIndex | Fraction | Game | Iterable[object], title: object = None, captions: builtins.bool | None = None, coordinates: builtins.bool | None = None, legend: object = None, komaster: Value | None = None) -> Value:
    """A picture of the walls and mast of a game, or of several on the same axes, with larger values to the left. `legend` has a name for each mast. `captions = false` leaves out the lines below, and `coordinates = false` the numbers on the axes. `komaster` may retake kos at once."""

def show(p: object, title: object = None, captions: builtins.bool | None = None, coordinates: builtins.bool | None = None) -> Value:
    """A picture of a position, a board or a graph, which says who plays what. `title` takes the place of its name. Set `title`, `captions` or `coordinates` to `false` to leave that out."""

def tree(G: SupportsIndex | Fraction | Game, depth: SupportsIndex | Fraction | Game | None = None, labels: builtins.str | None = None, title: object = None, captions: builtins.bool | None = None) -> Value:
    """A picture of the game tree, with Left's moves leaning left. Without a depth it has as many levels as are easy to read. `labels` is \"value\", \"outcome\", \"position\" or \"none\"."""

def plot(list: Iterable[object] | Table, start: SupportsIndex | Fraction | Game | None = None, title: object = None, legend: object = None, x_label: object = None, y_label: object = None, lines: builtins.bool | None = None, coordinates: builtins.bool | None = None) -> Value:
    """A picture of numbers or nimbers against their places, counted from `start` or 1; or of `[x, y]` pairs, or a dict. Several series are a list of such lists, a dict of them by name, or the columns of a table. `legend` is their names, or `false`. `lines = true` joins the points."""

def heatmap(cells: Callable[..., object] | Iterable[object] | Table, rows: Iterable[object] | None = None, columns: Iterable[object] | None = None, title: object = None, legend: object = None, x_label: object = None, y_label: object = None, values: builtins.bool | None = None, coordinates: builtins.bool | None = None) -> Value:
    """A picture of a table, or of what `table` takes, with each cell shaded by its number, nimber, outcome or truth value. `values = true` writes them in the cells, and `legend = false` leaves out the key."""

def len(items: Iterable[object]) -> builtins.int:
    """How many items or characters there are. Also called `length`."""

length = len
def list(items: Iterable[object] | None = None) -> builtins.list[Any]:
    """The items as a list."""

def set(items: Iterable[object] | None = None) -> Set[Any]:
    """The items as a set."""

def dict(pairs: Iterable[object] | None = None) -> Mapping[Any, Any]:
    """A map, from pairs of key and value. Read it with `d[key]`, and add to it with `d[key] = value`."""

def keys(map: Mapping[Any, object]) -> builtins.list[Any]:
    """A map's keys, in the order in which they were added."""

def values(map: Mapping[Any, object]) -> builtins.list[Any]:
    """A map's values."""

def items(map: Mapping[Any, object]) -> builtins.list[builtins.list[Any]]:
    """A map's pairs of key and value."""

def get(map: Mapping[Any, object], key: object, default: object) -> Any:
    """The value at `key`, or `default` if there is none."""

def union(*sets: Iterable[object]) -> Set[Any]:
    """The set of what is in any of the collections."""

def intersection(*sets: Iterable[object]) -> Set[Any]:
    """The set of what is in all of the collections."""

def any(truths: Iterable[object]) -> builtins.bool:
    """Whether at least one is true."""

def all(truths: Iterable[object]) -> builtins.bool:
    """Whether every one is true."""

def sort(items: Iterable[object], key: Callable[..., object] | None = None, reverse: builtins.bool | None = None) -> builtins.list[Any]:
    """The items as a list, least first, or by the function `key`. Also called `sorted`."""

sorted = sort
def reverse(items: Iterable[object]) -> builtins.list[Any] | builtins.str:
    """A list or string, backwards. Also called `reversed`."""

reversed = reverse
def range(start: SupportsIndex | Fraction | Game, stop: SupportsIndex | Fraction | Game | None = None, step: SupportsIndex | Fraction | Game | None = None) -> builtins.range:
    """Python's range, which starts at 0 and leaves out `stop`; `a..b` includes both ends."""

def enumerate(items: Iterable[object], start: SupportsIndex | Fraction | Game | None = None) -> builtins.list[builtins.list[Any]]:
    """Pairs of index and item, counting from 1 or from `start`."""

def zip(*lists: Iterable[object]) -> builtins.list[builtins.list[Any]]:
    """The first items together, then the second, until one list ends."""

def map(f: Callable[..., object] | Iterable[object], items: Iterable[object] | Callable[..., object]) -> builtins.list[Any]:
    """The list of `f(x)` for each item. The arguments may come in either order."""

def filter(f: Callable[..., object] | Iterable[object], items: Iterable[object] | Callable[..., object]) -> builtins.list[Any]:
    """The list of the items for which `f` is true. The arguments may come in either order."""

def reduce(f: Callable[..., object] | Iterable[object], items: Iterable[object] | Callable[..., object], start: object = None) -> Any:
    """The items combined from the left by a function of two arguments."""

def count(items: Iterable[object], x: object) -> builtins.int:
    """How many items equal `x`, or how often a string holds `x`."""

def index(items: Iterable[object], x: object) -> builtins.int:
    """Where `x` first is in a list or string, counting from 1."""

def flatten(lists: Iterable[object]) -> builtins.list[Any]:
    """The lists joined into one."""

def combinations(items: Iterable[object], k: SupportsIndex | Fraction | Game) -> builtins.list[builtins.list[Any]]:
    """Every way to choose `k` of the items, in order."""

def permutations(items: Iterable[object], k: SupportsIndex | Fraction | Game | None = None) -> builtins.list[builtins.list[Any]]:
    """Every arrangement of the items, or of `k` of them."""

def str(x: object) -> builtins.str:
    """A value as it prints in plain text."""

def join(items: Iterable[object], separator: builtins.str | Iterable[object] | None = None) -> builtins.str:
    """The items as one string, with `separator` between them."""

def split(text: builtins.str, separator: builtins.str | None = None) -> builtins.list[builtins.str]:
    """The pieces between separators, or between spaces."""

def replace(text: builtins.str, old: builtins.str, new: builtins.str) -> builtins.str:
    """The text with `new` for every `old`."""

def upper(text: builtins.str) -> builtins.str:
    """The text in capitals."""

def lower(text: builtins.str) -> builtins.str:
    """The text in small letters."""

def strip(text: builtins.str, characters: builtins.str | None = None) -> builtins.str:
    """The text without spaces, or the given characters, at its ends."""

def starts_with(text: builtins.str, start: builtins.str) -> builtins.bool:
    """Whether the text starts so."""

def ends_with(text: builtins.str, ending: builtins.str) -> builtins.bool:
    """Whether the text ends so."""

def ord(character: builtins.str) -> builtins.int:
    """A character's Unicode number."""

def chr(n: SupportsIndex | Fraction | Game) -> builtins.str:
    """The character with a Unicode number."""

def print(*values: object, sep: builtins.str | None = None) -> None:
    """Prints values on one line, with a space or `sep` between them."""

def type(x: object) -> builtins.str:
    """The kind of a value, as a string."""

def error(message: object) -> None:
    """Stops with an error of your own."""

def random(from_: object, to: SupportsIndex | Fraction | Game | None = None) -> Any:
    """A random item of a collection, an integer from `from` to `to`, or with one integer n, one from 1 to n. Also called `choice`, `randint`."""

choice = random
randint = random
def shuffle(items: Iterable[object]) -> builtins.list[Any]:
    """The items in random order."""

def seed(n: SupportsIndex | Fraction | Game | builtins.str) -> None:
    """Makes `random` and `shuffle` give the same results on every run. `n` is a natural number, or a name in quotes, whose capitals and spacing do not matter. On a sheet, `seed(?)` gives each student their own numbers."""

def questions(points: SupportsIndex | Fraction | Game | None = None, written: builtins.bool | None = None, show_answers: builtins.bool | None = None) -> None:
    """Sets the terms of the checks that follow: their `points`, and whether answers must be `written` out and simplified. With `show_answers = true`, the page offers to show a student the right answers."""

def working(x: object, misere: builtins.bool | None = None) -> Value:
    """What `explain x` shows, as a value that can be kept or saved."""

