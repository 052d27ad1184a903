# Written by stubs.py.

import builtins
from typing import Any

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
L: Value
R: Value
N: Value
P: Value
D: Value
left: Value
right: Value
on: Game
off: Game
over: Game
under: Game
dud: Game
omega: Game

def bin(n: Any, width: Any = None) -> Any:
    """An integer in binary, as a string, with zeros in front to make `width` digits."""

def oct(n: Any, width: Any = None) -> Any:
    """An integer in base eight, as a string."""

def hex(n: Any, width: Any = None) -> Any:
    """An integer in base sixteen, as a string."""

def int(x: Any, base: Any = None) -> Any:
    """The integer that a string spells, a number without its fraction, or 0 or 1 for a truth."""

def floor(x: Any) -> Any:
    """The greatest integer that is at most `x`."""

def ceil(x: Any) -> Any:
    """The least integer that is at least `x`."""

def round(x: Any) -> Any:
    """The nearest integer; a half goes to the even one."""

def abs(x: Any) -> Any:
    """A number without its sign."""

def numerator(x: Any) -> Any:
    """The top of a fraction in lowest terms."""

def denominator(x: Any) -> Any:
    """The bottom of a fraction in lowest terms."""

def gcd(*integers: Any) -> Any:
    """The greatest common divisor."""

def lcm(*integers: Any) -> Any:
    """The least common multiple."""

def min(*values: Any, key: Any = None) -> Any:
    """The least of several values or of one collection, or the one with the least `key`."""

def max(*values: Any, key: Any = None) -> Any:
    """The greatest of several values or of one collection, or the one with the greatest `key`."""

def sum(*values: Any) -> Any:
    """The sum of numbers, games or positions."""

def product(*values: Any) -> Any:
    """The product of numbers, or of nimbers. Also called `prod`."""

prod = product
def pow(x: Any, n: Any) -> Any:
    """`x ** n`. For a game `{0|H}` that is no number or nimber, its nth power, as `^<n>` is for up; `n` may be `on`."""

def divmod(a: Any, b: Any) -> Any:
    """`[a // b, a % b]`."""

def isqrt(n: Any) -> Any:
    """The square root of a natural number, rounded down."""

def factorial(n: Any) -> Any:
    """The product of `1..n`."""

def binomial(n: Any, k: Any) -> Any:
    """The number of ways to choose `k` of `n` things. Also called `comb`."""

comb = binomial
def bit_count(n: Any) -> Any:
    """How many ones a natural number has in binary."""

def bit_length(n: Any) -> Any:
    """How many digits a natural number has in binary."""

def bit_and(a: Any, b: Any) -> Any:
    """The binary digits that both integers have."""

def bit_or(a: Any, b: Any) -> Any:
    """The binary digits that either integer has."""

def shift(n: Any, by: Any) -> Any:
    """The binary digits moved left, or right if `by` is negative."""

def is_prime(n: Any) -> builtins.bool:
    """Whether an integer is prime. An answer that is not proved is an error."""

def divisors(n: Any) -> Any:
    """The divisors of a positive integer, in increasing order."""

def mex(*values: Any) -> Any:
    """The least natural number that is missing from some naturals or nimbers."""

def nim_sum(*values: Any) -> Any:
    """The sum in binary without carries, which is also written `a ^ b`."""

def nim_product(*values: Any) -> Any:
    """The product in the field of nimbers, which is also written `*a * *b` or `a ⊗ b`."""

def nim_inverse(a: Any) -> Any:
    """The nimber whose product with `a` is one."""

def nim_sqrt(a: Any) -> Any:
    """The one nimber whose square is `a`."""

def nim_order(a: Any) -> Any:
    """The least power of `a` that is one in the field of nimbers, for `a` in a field of up to 2^4096 members."""

def value(G: Any) -> Any:
    """The canonical form. Also called `canonical_form`."""

canonical_form = value
def outcome(G: Any, misere: Any = None) -> Any:
    """Who wins: `L` (Left), `R` (Right), `N` (the next player) or `P` (the previous one). A loopy game with a draw is `D`, `PHat`, `NHat`, `PCheck` or `NCheck`. With `misere = true`, the last move loses. Also called `outcome_class`."""

outcome_class = outcome
def birthday(G: Any) -> Any:
    """The height of the canonical form's tree. It is transfinite for a number such as 1/3."""

def formal_birthday(G: Any) -> Any:
    """The height of a position's own tree, or of that of a `form(...)`. For a value it is the `birthday`."""

def left_options(G: Any) -> Any:
    """Left's options in the canonical form, as a list."""

def right_options(G: Any) -> Any:
    """Right's options in the canonical form, as a list."""

def followers(G: Any) -> Any:
    """The game and every value that can be reached in its canonical form, as a list."""

def born_by(day: Any) -> Any:
    """Every value born by a day from 0 to 3, the earliest first."""

def is_number(G: Any) -> builtins.bool:
    """Whether the value is a number."""

def is_integer(G: Any) -> builtins.bool:
    """Whether the value is an integer."""

def is_nimber(G: Any) -> builtins.bool:
    """Whether the value is a nimber."""

def is_numberish(G: Any) -> builtins.bool:
    """Whether the value is a number plus an infinitesimal."""

def is_infinitesimal(G: Any) -> builtins.bool:
    """Whether the value lies between every negative and every positive number."""

def is_all_small(G: Any) -> builtins.bool:
    """Whether, throughout the canonical form, both players can move or neither can. Also called `is_dicotic`."""

is_dicotic = is_all_small
def tiny(G: Any) -> Any:
    """`{0 || 0 | -G}`."""

def miny(G: Any) -> Any:
    """`{G | 0 || 0}`, the negative of `tiny(G)`."""

def left_stop(G: Any) -> Any:
    """The number at which play stops if Left starts."""

def right_stop(G: Any) -> Any:
    """The number at which play stops if Right starts."""

def mean(G: Any) -> Any:
    """What each copy is worth in a sum of many: the place of the mast."""

def temperature(G: Any) -> Any:
    """How urgent it is to move: where the mast begins. For a number m/2^n in lowest terms it is -1/2^n."""

def cool(G: Any, t: Any) -> Any:
    """The game with a tax of `t` on every move, for a number `t` above -1."""

def freeze(G: Any) -> Any:
    """The game cooled by its own temperature."""

def heat(G: Any, t: Any) -> Any:
    """The game with a bonus of `t`, which may be any game, on every move outside numbers."""

def overheat(G: Any, s: Any, t: Any) -> Any:
    """The game heated by `t` down to its integers, each n of which becomes n copies of `s`."""

def left_incentives(G: Any) -> Any:
    """The greatest of Left's gains `G^L - G`, as a list."""

def right_incentives(G: Any) -> Any:
    """The greatest of Right's gains `G - G^R`, as a list."""

def reduced_canonical_form(G: Any) -> Any:
    """The simplest game that differs from `G` by an infinitesimal."""

def sign_expansion(x: Any) -> Any:
    """The path from zero to a dyadic number in the tree of numbers, as a string."""

def atomic_weight(G: Any) -> Any:
    """How many ups an infinitesimal is worth, beside a remote star."""

def is_atomic(G: Any) -> builtins.bool:
    """Whether the game has an atomic weight, as every all-small game does."""

def uptimal_expansion(G: Any) -> Any:
    """The digits of `G` in the units `^<1>`, `^<2>` and so on, as a string. A digit below 0 or above 9 is in parentheses."""

def companion(G: Any) -> Any:
    """The game of the options' companions, with a move to 0 added for a player who wins `G` going second."""

def norton_product(G: Any, U: Any) -> Any:
    """`G` copies of the unit `U`."""

def conway_product(G: Any, H: Any) -> Any:
    """Conway's product, which can tell equal games apart. A position or a `form(...)` is used as it is, and bare brackets in canonical form."""

def onside(G: Any) -> Any:
    """What a game is worth if play that never ends is a win for Left."""

def offside(G: Any) -> Any:
    """What a game is worth if play that never ends is a win for Right."""

def upsum(G: Any, H: Any) -> Any:
    """The onside of the sum."""

def downsum(G: Any, H: Any) -> Any:
    """The offside of the sum."""

def variety(G: Any) -> Any:
    """What tells a stable stopper from the others of its degree."""

def upsum_variety(G: Any, D: Any = None) -> Any:
    """`upsum(G, downsum(-G, -D))`, where `D` is the degree of `G` unless it is given."""

def downsum_variety(G: Any, D: Any = None) -> Any:
    """`downsum(G, upsum(-G, D))`, where `D` is the degree of `G` unless it is given."""

def is_stable(G: Any) -> builtins.bool:
    """Whether a stopper's two varieties agree in its own degree."""

def is_loopfree(G: Any) -> builtins.bool:
    """Whether the value is a short game."""

def is_stopper(G: Any) -> builtins.bool:
    """Whether the value is that of a game in which alternating play must end."""

def is_stopper_sided(G: Any) -> builtins.bool:
    """Whether the onside and the offside are both stoppers."""

def is_plumtree(G: Any) -> builtins.bool:
    """Whether the value is a stopper whose only cycles are passes."""

def is_pseudonumber(G: Any) -> builtins.bool:
    """Whether the value is a number, `on`, `off`, or a number plus `over` or `under`."""

def is_idempotent(G: Any) -> builtins.bool:
    """Whether `G + G` equals `G`."""

def remoteness(p: Any, player: Any = None) -> Any:
    """How many moves are left if the winner hurries and the loser delays. It is odd if the player who starts wins, even if the other does, and `inf` for a draw."""

def backsliding_toads_and_frogs(board: Any) -> Any:
    """Toads and Frogs in which an animal may also step back into an empty cell."""

def fox_and_geese(geese: Any, fox: Any, width: Any = None, reach: Any = None) -> Any:
    """Fox and Geese. A cell is `[row, column]` with an even sum; row 1 is at the bottom, and there is no top edge. Left moves a goose a step diagonally down, and Right moves the fox up to `reach` steps along any diagonal. The width is 8 and the reach 1, unless they are given."""

def is_ordinal(x: Any) -> builtins.bool:
    """Whether the value is a natural number or a transfinite ordinal."""

def nim(*heaps: Any) -> Any:
    """Nim: a move takes any number of counters from one heap. A heap may be an ordinal."""

def form(G: Any) -> Any:
    """A position that keeps the brackets and sums inside the parentheses as they are written."""

def grundy(p: Any, misere: Any = None) -> Any:
    """The size of the Nim heap that an impartial position equals. With `misere = true`, of the one that makes it a loss for whoever starts. A loopy position may have one of Smith's infinite values, such as `inf{0, 2}`. Also called `nim_value`."""

nim_value = grundy
def moves(p: Any, player: Any = None) -> Any:
    """The set of positions that one move leads to. The player may be left out if both have the same moves. `named_moves` gives their names."""

def winning_moves(p: Any, player: Any = None, misere: Any = None) -> Any:
    """The set of positions that a winning move leads to. With `misere = true`, the last move loses. `named_winning_moves` gives their names."""

def count_winning_moves(p: Any, player: Any = None, misere: Any = None) -> Any:
    """How many moves win. Moves with different names count apart even if they reach one position, and so do those in equal summands."""

def misere_outcome(p: Any) -> Any:
    """Who wins if the player who makes the last move loses."""

def is_canonical(p: Any) -> builtins.bool:
    """Whether a form or position has no dominated or reversible option anywhere."""

def play(p: Any, player: Any = None, first: Any = None, misere: Any = None) -> Any:
    """Plays a position against you, perfectly. You are `player`, by default Left, and start unless `first = false`."""

def summands(p: Any) -> Any:
    """The positions that make up a sum, as a list."""

def args(p: Any) -> Any:
    """The arguments that make a position, as a list. For several heaps of one game, their sizes."""

def kayles(*heaps: Any) -> Any:
    """Kayles, the octal game 0.77: a move knocks down one pin, or two neighbours, anywhere in a row."""

def dawsons_kayles(*heaps: Any) -> Any:
    """Dawson's Kayles, the octal game 0.07: a move knocks down two neighbouring pins."""

def dawsons_chess(*heaps: Any) -> Any:
    """Dawson's Chess, the octal game 0.137: a move takes one of a row of files, and its neighbours with it."""

def grundys_game(*heaps: Any) -> Any:
    """Grundy's game: a move splits a heap into two unequal heaps."""

def subtraction(amounts: Any, allbut: Any = None) -> Any:
    """The ruleset in which a move takes one of these amounts from a heap, or with `allbut = true` any other amount. Call it with heap sizes."""

def octal(code: Any) -> Any:
    """The ruleset with this octal code. Digit k says what taking k counters may leave: 1 for no heap, plus 2 for one, plus 4 for two, plus 8 for three. The last digits repeat for ever if they are in square brackets. Also called `hexadecimal`."""

hexadecimal = octal
def period(ruleset: Any, limit: Any = None) -> Any:
    """The least period of a heap game's Grundy values, proved from the heaps up to `limit`. They may gain a `saltus` in each period. A period that is only seen, as for a list, a function or your own ruleset, comes with a warning; a function's must hold for four times the values in which it was found. A misère quotient has a period too."""

def preperiod(ruleset: Any, limit: Any = None) -> Any:
    """The first heap of the periodic part of a heap game's Grundy values. It takes what `period` takes."""

def saltus(ruleset: Any, limit: Any = None) -> Any:
    """What a heap game's values gain in each period. It takes what `period` takes."""

def misere_form(p: Any) -> Any:
    """The simplest game that equals an impartial one in misère play. It also reads a string that `compact` has spelled. Also called `misere_canonical_form`."""

misere_canonical_form = misere_form
def compact(G: Any) -> Any:
    """Conway's short spelling of a misère form, as text or as LaTeX."""

def genus(p: Any) -> Any:
    """The Grundy value, with the misère Grundy values of the game plus 0, 1, 2 and more heaps of two raised after it, as far as the first two that then alternate. It also reads a genus from a string."""

def misere_grundy(p: Any) -> Any:
    """The one Nim heap beside which whoever starts loses in misère play. Also called `misere_nim_value`."""

misere_nim_value = misere_grundy
def mate(G: Any) -> Any:
    """The misère form with one more move at each end of play. Whoever starts loses its sum with `G`."""

def is_nim_heap(G: Any) -> builtins.bool:
    """Whether the misère form is a heap of Nim."""

def is_tame(G: Any) -> builtins.bool:
    """Whether the misère form and all its followers have the genus of a Nim position."""

def is_restive(G: Any) -> builtins.bool:
    """Whether the misère form is wild with tame options, and has the Grundy value 0 or 1."""

def is_restless(G: Any) -> builtins.bool:
    """Whether the misère form is wild with tame options, and has a Grundy value above 1."""

def misere_quotient(ruleset: Any, heaps: Any = None) -> Any:
    """The misère quotient of a heap game, up to so many heaps or else proved for all; or of the followers of a position. `len(Q)` is its order, and `Q(n)` the element of a heap. Elements multiply."""

def p_portion(Q: Any) -> Any:
    """The set of a misère quotient's elements whose positions the second player wins."""

def conjunctive_sum(G: Any, H: Any) -> Any:
    """The position in which a move is made in both games."""

def selective_sum(G: Any, H: Any) -> Any:
    """The position in which a move is made in one game or in both."""

def dicotic_variant(p: Any) -> Any:
    """The same position, in which nobody moves unless both can."""

def impartial_variant(p: Any) -> Any:
    """The same position, in which either player may make either's moves."""

def twisted_variant(p: Any) -> Any:
    """The same position, in which the players swap roles after each move."""

def pow_to(G: Any, n: Any) -> Any:
    """For `G = {0|H}`, the sum of its first n powers, as `^[n]` is for up. `n` may be `on`."""

def is_even(G: Any) -> builtins.bool:
    """Whether every play of the canonical form, to the very end, has even length."""

def is_odd(G: Any) -> builtins.bool:
    """Whether every play of the canonical form, to the very end, has odd length."""

def is_even_tempered(G: Any) -> builtins.bool:
    """Whether every play of the canonical form to a number has even length."""

def is_odd_tempered(G: Any) -> builtins.bool:
    """Whether every play of the canonical form to a number has odd length."""

def is_uptimal(G: Any) -> builtins.bool:
    """Whether the value has an `uptimal_expansion`."""

def is_switch(G: Any) -> builtins.bool:
    """Whether the value is `{x|y}`, for numbers with x greater than y."""

def is_number_tiny(G: Any) -> builtins.bool:
    """Whether the value is a number plus a tiny or a miny, other than an up."""

def stop_count(G: Any) -> Any:
    """How many leaves the canonical form's tree has, if it is cut at numbers."""

def clobber(board: Any) -> Any:
    """Clobber: move a stone onto an opposing one beside it, which is removed. Left has `x` and Right `o`."""

def amazons(board: Any) -> Any:
    """Amazons: move like a chess queen, then shoot the same way to block a cell. Left has `x` and Right `o`."""

def toads_and_frogs(board: Any) -> Any:
    """Toads and Frogs: Left's toads `T` go right and Right's frogs `F` go left, by a step or a jump over one of the other kind."""

def domineering(rows: Any, columns: Any = None, left: Any = None) -> Any:
    """Domineering, on an empty board or on one in quotes with `.` for empty and `#` for blocked. Left plays vertically, as in most books, unless `left = \"horizontal\"`."""

def cram(rows: Any, columns: Any = None) -> Any:
    """Cram, which is Domineering where both players play either way."""

def hackenbush(picture: Any) -> Any:
    """Hackenbush on a stalk, read up from the ground, or on a list of edges with 0 as the ground. Left cuts `B` (or `L`), Right cuts `R`, and either cuts `G` (or `E`)."""

def col(g: Any, blue: Any = None, red: Any = None, left_only: Any = None, right_only: Any = None) -> Any:
    """Col on a graph or a list of edges: Left colours a vertex blue and Right red, and neighbours may not match. The other arguments list vertices that are already coloured, or that only one player may colour."""

def snort(g: Any, blue: Any = None, red: Any = None, left_only: Any = None, right_only: Any = None) -> Any:
    """Snort: like `col`, but neighbours may not have different colours."""

def graph(vertices: Any, edges: Any = None) -> Any:
    """An undirected graph. A vertex is an integer, a string or a list of them; an edge is a pair of vertices."""

def vertices(g: Any) -> Any:
    """The vertices of a graph, as a sorted list."""

def edges(g: Any) -> Any:
    """The edges of a graph, as a sorted list of pairs."""

def path(n: Any) -> Any:
    """The graph with the vertices 1 to n in a line."""

def cycle(n: Any) -> Any:
    """The graph with the vertices 1 to n in a ring."""

def complete(n: Any) -> Any:
    """The graph in which the vertices 1 to n are all adjacent."""

def grid_graph(m: Any, n: Any) -> Any:
    """The grid with m rows and n columns, numbered row by row from 1."""

def canonical_graph(g: Any) -> Any:
    """A renumbered graph, equal for isomorphic graphs and only for them."""

def graph6(x: Any) -> Any:
    """The graph that a graph6 string spells, or the string of a graph."""

def degree(g: Any, vertex: Any = None) -> Any:
    """The number of a vertex's neighbours in a graph; or how loopy a game is, which is `upsum(g, -g)`."""

def delete_vertex(g: Any, vertex: Any) -> Any:
    """A graph without a vertex and its edges."""

def delete_vertices(g: Any, vertices: Any) -> Any:
    """A graph without some vertices and their edges."""

def delete_edge(g: Any, edge: Any) -> Any:
    """A graph without an edge, which is a pair of vertices."""

def star_graph(n: Any) -> Any:
    """The graph in which vertex 1 is joined to n others."""

def complete_bipartite(m: Any, n: Any) -> Any:
    """The graph that joins each of m vertices to each of n more."""

def wheel(n: Any) -> Any:
    """The cycle of n vertices, and one more that is joined to them all."""

def hypercube(n: Any) -> Any:
    """The graph of the corners of a cube in n dimensions."""

def petersen() -> Any:
    """The Petersen graph."""

def board(m: Any, n: Any) -> Any:
    """The empty board with m rows and n columns."""

def cells(b: Any, chars: Any = None) -> Any:
    """The cells that hold one of the characters, or else all cells, in reading order."""

def at(b: Any, cell: Any) -> Any:
    """The character in a cell, with `x` and `o` in lower case; `#` anywhere off the board."""

def put(b: Any, cells: Any, char: Any) -> Any:
    """A copy of a board with a character in each of the listed cells."""

def neighbors(x: Any, u: Any) -> Any:
    """The vertices of a graph that are adjacent to u, or the cells of a board that share a side with it. Also called `neighbours`."""

neighbours = neighbors
def components(x: Any, us: Any) -> Any:
    """The listed cells or vertices, divided into connected lists."""

def restrict(x: Any, us: Any) -> Any:
    """The subgraph on the listed vertices, or the board cropped to the listed cells with all others blocked."""

def named_moves(p: Any, player: Any = None) -> Any:
    """A map from the name of each move to the position that it leads to. A ruleset names its moves with `as`."""

def named_winning_moves(p: Any, player: Any = None, misere: Any = None) -> Any:
    """A map from the name of each winning move to the position that it leads to. With `misere = true`, the last move loses."""

def cell_name(cell: Any) -> Any:
    """A cell's column letter and row number, as a picture has them."""

def tiles(rows: Any, columns: Any = None, poisoned: Any = None) -> Any:
    """A picture of a rectangle of tiles, or of rows with the listed lengths. The cells in `poisoned` are marked."""

def coins(heads: Any, first: Any = None) -> Any:
    """A picture of coins, with heads at the listed places, which are numbers or `[row, column]` pairs. They are counted from `first`, by default 1."""

def upright(row: Any) -> Any:
    """A picture of a row of upright pieces, numbered from 1. Left's are `x`, Right's are `o`, and `.` is a gap."""

def coloured(g: Any, blue: Any = None, red: Any = None) -> Any:
    """A picture of a graph, with the listed vertices in Left's blue and in Right's red. Also called `colored`."""

colored = coloured
def transpose(b: Any) -> Any:
    """A board with its rows as columns."""

def rotate(b: Any) -> Any:
    """A board after a quarter turn clockwise."""

def reflect(b: Any) -> Any:
    """A board mirrored from left to right."""

def symmetries(b: Any) -> Any:
    """The set of a board's eight images under turns and reflections."""

def positions(p: Any) -> Any:
    """The set of positions that can be reached from p, which is one of them."""

def written(p: Any) -> Any:
    """A position, or those in a list or map, printing as its call and not its value."""

def latex(x: Any) -> Any:
    """A value as LaTeX, in a string."""

def format(*parts: Any) -> Any:
    """The first string, with the next value in place of each `{}`."""

def read(path: Any) -> Any:
    """The text of a file, which is found as `import` finds it. Blank lines at its end are left out."""

def lines(text: Any) -> Any:
    """The lines of a text, without their endings."""

def parse(text: Any) -> Any:
    """The number or game that a string spells. No code is run."""

def subsets(xs: Any) -> Any:
    """All choices of some of the items, as lists, the shortest first."""

def words(alphabet: Any, n: Any) -> Any:
    """All strings of n letters of a string, or lists of n items of a list."""

def partitions(n: Any) -> Any:
    """All lists of positive integers, the largest first, whose sum is n."""

def wythoff(a: Any, b: Any) -> Any:
    """Wythoff's game: take any number of counters from one heap, or the same number from both. Also called `wythoffs_game`, `wythoff_nim`."""

wythoffs_game = wythoff
wythoff_nim = wythoff
def cutcake(rows: Any, columns: Any) -> Any:
    """Cutcake: Left cuts a cake in two between columns, and Right between rows."""

def eatcake(rows: Any, columns: Any) -> Any:
    """Eatcake: Left eats a whole column of any piece of cake, and Right a whole row."""

def maundy_cake(rows: Any, columns: Any) -> Any:
    """Maundy Cake: Left cuts a cake into equal pieces between columns, and Right between rows."""

def chomp(rows: Any, columns: Any = None) -> Any:
    """Chomp: eat a square, with all those below it and to its right, but not the poisoned one at the top left. The bar is a rectangle, or a list of its rows' lengths."""

def fibonacci_nim(n: Any, limit: Any = None) -> Any:
    """Fibonacci Nim: take at most twice what was last taken. The first move takes at most `limit`, by default all but one counter."""

def laskers_nim(*heaps: Any) -> Any:
    """Lasker's Nim: take any number of counters from a heap, or split it in two. Also called `lasker_nim`."""

lasker_nim = laskers_nim
def northcott(board: Any, retreats: Any = None) -> Any:
    """Northcott's game: slide your piece along its row towards the other. Each row has one `x`, Left's, and one `o`. Retreats, which never help, are left out unless `retreats = true`. Also called `northcotts_game`."""

northcotts_game = northcott
def northcott_with_retreats(board: Any) -> Any:
    """Northcott's game in which a piece may also slide away from the other, so that play can loop. The value is the same, since the winner just follows."""

def toppling_dominoes(row: Any) -> Any:
    """Toppling Dominoes: push a domino over, with all those on one side of it. Left pushes `x` (or `L`, `B`), Right `o` (or `R`), and either player `e` (or `G`)."""

def konane(board: Any) -> Any:
    """Konane: capture by jumping along a row or column, once or more in one direction. Left has `x`, and Right `o`."""

def fission(board: Any) -> Any:
    """Fission: a stone `x` splits into the two empty cells beside it, for Left vertically and for Right horizontally."""

def nogo(board: Any, columns: Any = None) -> Any:
    """NoGo: place a stone so that every group still touches an empty cell. Left has `x`, and Right `o`. Two numbers give an empty board."""

def node_kayles(graph: Any) -> Any:
    """Node Kayles, on a graph or a list of edges: choose a vertex, and delete it and its neighbours."""

def arc_kayles(graph: Any) -> Any:
    """Arc Kayles, on a graph or a list of edges: choose an edge, and delete both its ends."""

def partizan_subtraction(left: Any, right: Any, n: Any) -> Any:
    """A heap of `n` counters, from which each player may take the amounts in their own list. Also called `partisan_subtraction`."""

partisan_subtraction = partizan_subtraction
def turning_turtles(*heads: Any) -> Any:
    """Turning Turtles: turn a head to tails, and perhaps one coin to its left. Give a row such as `\"THH\"`, or the places of the heads, from 1."""

def mock_turtles(*heads: Any) -> Any:
    """Mock Turtles: turn a head to tails, and up to two coins to its left. Give a row such as `\"THH\"`, or the places of the heads, from 0."""

def ruler(*heads: Any) -> Any:
    """Ruler: turn a run of coins, the last of them from heads to tails. Give a row such as `\"THH\"`, or the places of the heads, from 1."""

def turning_corners(heads: Any, column: Any = None) -> Any:
    """Turning Corners: turn the corners of a rectangle, the bottom right one from heads to tails. Give a board of `H` and `T`, a list of heads as `[row, column]` from 0, or one head's row and column."""

def coin_turning(row: Any, counts: Any) -> Any:
    """Turn over a number of coins that is one of the counts. The last of them must go from heads to tails."""

def childish_hackenbush(edges: Any) -> Any:
    """Childish Hackenbush: cut an edge of your colour, but only if no other edge falls. An edge is its two ends and `\"B\"` for Left's blue or `\"R\"` for Right's red. The ground is 0."""

def partizan_euclid(p: Any, q: Any) -> Any:
    """Partizan Euclid: unless q divides p, Left moves to (q, p mod q), and Right to (q, q - p mod q)."""

def mem(n: Any, last: Any) -> Any:
    """Mem: take at least as many counters from the heap as were taken last."""

def elephants_and_rhinos(strip: Any) -> Any:
    """Elephants and Rhinos: Toads and Frogs without jumps. Left's `t` steps to the right and Right's `f` to the left, into an empty cell. `e` and `r` may stand for them."""

def push(strip: Any) -> Any:
    """Push: move a piece of yours one cell to the left, pushing along the pieces that touch it. A piece falls off the left end. Left has `x` (or `L`, `B`), and Right `o` (or `R`)."""

def shove(strip: Any) -> Any:
    """Shove: move a piece of yours one cell to the left, with everything that is to its left. A piece falls off the left end. Left has `x` (or `L`, `B`), and Right `o` (or `R`)."""

def ski_jumps(slope: Any) -> Any:
    """Ski-Jumps: Left's skiers `L` go any distance to the right, and Right's `R` to the left, or off the slope, but past nobody. A skier may also jump down over an opponent just below, onto an empty cell. One who has been jumped over, `l` or `r`, can never jump."""

def table(cells: Any, rows: Any = None, columns: Any = None, corner: Any = None) -> Any:
    """A table of `cells(row, column)` if `cells` is a function, or else of a list of rows, whose headers are `rows` and `columns` or a first row of strings. `corner` stands above the row headers."""

def tex(source: Any, plain: Any = None) -> Any:
    """LaTeX of your own for a header, a cell, a title or a legend, where a string would be escaped. Formulas go between dollar signs. `plain` stands for it at a terminal, and in SVG and CSV."""

def save(x: Any, path: Any, spreadsheet: Any = None) -> Any:
    """Writes `x` to a file, in the form that its ending names: `.svg`, `.tex`, `.txt`, `.csv`, `.json`, or `.cgt` for `import` to read back. A CSV file is written for a spreadsheet, so that it changes no cell; `spreadsheet = false` gives a program the exact cells."""

def thermograph(*games: Any, title: Any = None, captions: Any = None, coordinates: Any = None, legend: Any = None) -> Any:
    """A picture of the walls and mast of a game, or of several on the same axes, with larger values to the left. `legend` has a name for each mast. `captions = false` leaves out the lines below, and `coordinates = false` the numbers on the axes."""

def show(p: Any, title: Any = None, captions: Any = None, coordinates: Any = None) -> Any:
    """A picture of a position, a board or a graph, which says who plays what. `title` takes the place of its name. Set `title`, `captions` or `coordinates` to `false` to leave that out."""

def tree(G: Any, depth: Any = None, labels: Any = None, title: Any = None, captions: Any = None) -> Any:
    """A picture of the game tree, with Left's moves leaning left. Without a depth it has as many levels as are easy to read. `labels` is \"value\", \"outcome\", \"position\" or \"none\"."""

def plot(list: Any, start: Any = None, title: Any = None, legend: Any = None, x_label: Any = None, y_label: Any = None, lines: Any = None, coordinates: Any = None) -> Any:
    """A picture of numbers or nimbers against their places, counted from `start` or 1; or of `[x, y]` pairs, or a dict. Several series are a list of such lists, a dict of them by name, or the columns of a table. `legend` is their names, or `false`. `lines = true` joins the points."""

def heatmap(cells: Any, rows: Any = None, columns: Any = None, title: Any = None, legend: Any = None, x_label: Any = None, y_label: Any = None, values: Any = None, coordinates: Any = None) -> Any:
    """A picture of a table, or of what `table` takes, with each cell shaded by its number, nimber, outcome or truth value. `values = true` writes them in the cells, and `legend = false` leaves out the key."""

def len(items: Any) -> Any:
    """How many items or characters there are. Also called `length`."""

length = len
def list(items: Any = None) -> Any:
    """The items as a list."""

def set(items: Any = None) -> Any:
    """The items as a set."""

def dict(pairs: Any = None) -> Any:
    """A map, from pairs of key and value. Read it with `d[key]`, and add to it with `d[key] = value`."""

def keys(map: Any) -> Any:
    """A map's keys, in the order in which they were added."""

def values(map: Any) -> Any:
    """A map's values."""

def items(map: Any) -> Any:
    """A map's pairs of key and value."""

def get(map: Any, key: Any, default: Any) -> Any:
    """The value at `key`, or `default` if there is none."""

def union(*sets: Any) -> Any:
    """The set of what is in any of the collections."""

def intersection(*sets: Any) -> Any:
    """The set of what is in all of the collections."""

def any(truths: Any) -> Any:
    """Whether at least one is true."""

def all(truths: Any) -> Any:
    """Whether every one is true."""

def sort(items: Any, key: Any = None, reverse: Any = None) -> Any:
    """The items as a list, least first, or by the function `key`. Also called `sorted`."""

sorted = sort
def reverse(items: Any) -> Any:
    """A list or string, backwards. Also called `reversed`."""

reversed = reverse
def range(start: Any, stop: Any = None, step: Any = None) -> Any:
    """Python's range, which starts at 0 and leaves out `stop`; `a..b` includes both ends."""

def enumerate(items: Any, start: Any = None) -> Any:
    """Pairs of index and item, counting from 1 or from `start`."""

def zip(*lists: Any) -> Any:
    """The first items together, then the second, until one list ends."""

def map(f: Any, items: Any) -> Any:
    """The list of `f(x)` for each item. The arguments may come in either order."""

def filter(f: Any, items: Any) -> Any:
    """The list of the items for which `f` is true. The arguments may come in either order."""

def reduce(f: Any, items: Any, start: Any = None) -> Any:
    """The items combined from the left by a function of two arguments."""

def count(items: Any, x: Any) -> Any:
    """How many items equal `x`, or how often a string holds `x`."""

def index(items: Any, x: Any) -> Any:
    """Where `x` first is in a list or string, counting from 1."""

def flatten(lists: Any) -> Any:
    """The lists joined into one."""

def combinations(items: Any, k: Any) -> Any:
    """Every way to choose `k` of the items, in order."""

def permutations(items: Any, k: Any = None) -> Any:
    """Every arrangement of the items, or of `k` of them."""

def str(x: Any) -> Any:
    """A value as it prints in plain text."""

def join(items: Any, separator: Any = None) -> Any:
    """The items as one string, with `separator` between them."""

def split(text: Any, separator: Any = None) -> Any:
    """The pieces between separators, or between spaces."""

def replace(text: Any, old: Any, new: Any) -> Any:
    """The text with `new` for every `old`."""

def upper(text: Any) -> Any:
    """The text in capitals."""

def lower(text: Any) -> Any:
    """The text in small letters."""

def strip(text: Any, characters: Any = None) -> Any:
    """The text without spaces, or the given characters, at its ends."""

def starts_with(text: Any, start: Any) -> Any:
    """Whether the text starts so."""

def ends_with(text: Any, ending: Any) -> Any:
    """Whether the text ends so."""

def ord(character: Any) -> Any:
    """A character's Unicode number."""

def chr(n: Any) -> Any:
    """The character with a Unicode number."""

def print(*values: Any, sep: Any = None) -> Any:
    """Prints values on one line, with a space or `sep` between them."""

def type(x: Any) -> Any:
    """The kind of a value, as a string."""

def error(message: Any) -> Any:
    """Stops with an error of your own."""

def random(from_: Any, to: Any = None) -> Any:
    """A random item of a collection, an integer from `from` to `to`, or with one integer n, one from 1 to n. Also called `choice`, `randint`."""

choice = random
randint = random
def shuffle(items: Any) -> Any:
    """The items in random order."""

def seed(n: Any) -> Any:
    """Makes `random` and `shuffle` give the same results on every run. `n` is a natural number, or a name in quotes, whose capitals and spacing do not matter. On a sheet, `seed(?)` gives each student their own numbers."""

def questions(points: Any = None, written: Any = None, show_answers: Any = None) -> Any:
    """Sets the terms of the checks that follow: their `points`, and whether answers must be `written` out and simplified. With `show_answers = true`, the page offers to show a student the right answers."""

def working(x: Any, misere: Any = None) -> Any:
    """What `explain x` shows, as a value that can be kept or saved."""

