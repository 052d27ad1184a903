"""The values that stay in a session, and the conversions that the native module leaves to Python."""

import numbers
import operator
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from types import FunctionType
from typing import TYPE_CHECKING, Any

from . import _display, _engines
from ._builtins import NAMES, add_methods
from ._errors import Error, Interrupted, LimitError
from ._native import Engine, Held

if TYPE_CHECKING:
    from ._typed import ValueMethods
else:
    ValueMethods = object

_LONGEST_REPR = 2000


class Value(ValueMethods):
    """Anything that is not one of Python's own: an outcome, a graph, a picture. `str` gives cgt's text."""

    __slots__ = ("_held",)

    def __init__(self, held: Held) -> None:
        self._held = held

    @property
    def kind(self) -> str:
        """A word such as `nimber`, `game`, `position` or `outcome`."""
        return self._held.kind

    def __str__(self) -> str:
        return self._held.engine.text(self._held, None)

    def __repr__(self) -> str:
        return self._held.engine.text(self._held, _LONGEST_REPR)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self._held.engine.show(self._held, _display.LONGEST).bundle()

    def __eq__(self, other: object) -> bool:
        if callable(other) and not isinstance(other, Value):
            return NotImplemented
        try:
            return bool(self._held.engine.operate("==", self._held, other))
        except (LimitError, Interrupted):
            raise
        except (Error, TypeError):
            # Python expects any two things to be comparable.
            return NotImplemented

    def __hash__(self) -> int:
        return self._held.engine.hash(self._held)

    def __reduce__(self) -> tuple[Any, ...]:
        engine = self._held.engine
        try:
            text, has_own_rules = engine.store(self._held)
        except Error as error:
            raise pickle.PicklingError(error.message) from error
        return restore, (text, engine.token if has_own_rules else None)

    def __copy__(self) -> "Value":
        return self

    def __deepcopy__(self, _: object) -> "Value":
        return self


def _method(name: str) -> Callable[..., Any]:
    def method(*arguments: Any, **named: Any) -> Any:
        return arguments[0]._held.engine.call(name, arguments, named)

    return method


add_methods(Value, _method, is_first_argument=True)


def _operator(sign: str, is_reflected: bool = False) -> Callable[["Game", Any], Any]:
    def operate(game: "Game", other: Any) -> Any:
        if hasattr(other, "__array_ufunc__") and isinstance(other, Iterable):
            # An array or a column does it for each of its items.
            return NotImplemented
        held = game._held
        return held.engine.operate(sign, other, held) if is_reflected else held.engine.operate(sign, held, other)

    return operate


class Game(Value):
    """A game that is no rational number. The order is partial: of `<`, `==` and `>`, none need hold."""

    __slots__ = ()

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __xor__, __rxor__ = _operator("^"), _operator("^", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")

    def __neg__(self) -> Any:
        return self._held.engine.negate(self._held)

    def __abs__(self) -> Any:
        return self.abs()

    def __pos__(self) -> "Game":
        return self

    def is_confused_with(self, other: object) -> bool:
        """Whether the first player wins the difference, which cgt writes `G || H`."""
        return bool(self._held.engine.operate("||", self._held, other))

    def ordinal_sum(self, top: object) -> Any:
        """What cgt writes `G : H`."""
        return self._held.engine.operate(":", self._held, top)


class Position(Game):
    """A ruleset with its arguments, or a sum of such. It is searched only when something is asked of it.

    `str` gives its value, and `repr` its call. As in cgt, `==` compares values, but a set or a dict tells different
    positions apart.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return self._held.engine.text(self.written(), _LONGEST_REPR)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        # The value could take hours, so a notebook shows the position itself.
        return self.show()._repr_mimebundle_() | {"text/plain": repr(self)}  # type: ignore[no-any-return]


class Table(Value):
    """A table. `pandas.DataFrame(table)` takes its rows."""

    __slots__ = ()

    def rows(self) -> list[dict[Any, Any]]:
        """A dict for each row, by the columns' headers or else their numbers from 1. A row's own header comes first."""
        cells, sides, tops, corner = self._held.engine.table(self._held)
        names = [frozen(top) for top in tops] if tops else list(range(1, 1 + max(map(len, cells), default=0)))
        if sides is not None:
            names.insert(0, "" if corner is None else frozen(corner))
            cells = [[side, *row] for side, row in zip(sides, cells, strict=True)]
        if len(set(names)) < len(names):
            names = [name if name not in names[:place] else f"{name}.{place}" for place, name in enumerate(names)]
        return [dict(zip(names, row, strict=False)) for row in cells]

    def __iter__(self) -> Iterator[dict[Any, Any]]:
        return iter(self.rows())


class Function(Value):
    """A function, a ruleset or a heap game."""

    __slots__ = ()

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._held.engine.call(self._held, arguments, named)


def wrap(held: Held, kind: str, is_game: bool, is_callable: bool) -> Value:
    if is_game:
        return Position(held) if kind == "position" else Game(held)
    return Function(held) if is_callable else Table(held) if kind == "table" else Value(held)


def restore(text: str, token: str | None) -> Any:
    """Pickles name this function, so it must stay. A position with rules of the user's goes back to their session."""
    engine = _engines.by_token.get(token or _engines.usual.token)
    if engine is None:
        raise pickle.UnpicklingError("this position's ruleset is in a session that no longer exists")
    return engine.restore(text, token is not None)


def adapt(engine: Engine, thing: object) -> object:
    """Something that the native module can take in its place."""
    networkx = sys.modules.get("networkx")
    if isinstance(thing, Held):
        text, has_own_rules = thing.engine.store(thing)
        if has_own_rules:
            raise TypeError("a position of your own ruleset can be used only in the session that has the ruleset")
        return engine.restore(text, False)
    if networkx is not None and isinstance(thing, networkx.Graph):
        if thing.is_directed() or thing.is_multigraph():
            raise TypeError("cgt's graphs are simple and undirected; convert this one with networkx.Graph(g)")
        return engine.call("graph", (list(thing.nodes), list(thing.edges)), {})
    if hasattr(thing, "tolist"):
        return thing.tolist()
    if hasattr(thing, "__index__"):
        return operator.index(thing)
    if isinstance(thing, numbers.Rational):
        return Fraction(int(thing.numerator), int(thing.denominator))
    if isinstance(thing, numbers.Number):
        raise TypeError(f"cgt is exact, so write {thing!r} as an int or a fractions.Fraction")
    if isinstance(thing, Mapping):
        return dict(thing)
    if isinstance(function := getattr(thing, "__func__", thing), FunctionType) and function in NAMES:
        return engine.built_in(NAMES[function])
    if callable(thing):
        return engine.function(getattr(thing, "__name__", type(thing).__name__), thing)
    if isinstance(thing, Iterable) and not isinstance(thing, bytes | bytearray):
        return list(thing)
    raise TypeError(f"cgt has no value for a {type(thing).__name__}")


def number(numerator: bytes, denominator: bytes) -> int | Fraction:
    top, bottom = int.from_bytes(numerator, "little", signed=True), int.from_bytes(denominator, "little")
    return top if bottom == 1 else Fraction(top, bottom)


def ends(numbers: range) -> list[int]:
    """A range as cgt has it, with its last number in it."""
    return [numbers.start, numbers.stop - (1 if numbers.step > 0 else -1), numbers.step]


class FrozenDict(dict[Any, Any]):
    """A map that is a member of a set, or a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


def frozen(thing: Any) -> Any:
    if isinstance(thing, list):
        return tuple(map(frozen, thing))
    return frozenset(thing) if isinstance(thing, set) else FrozenDict(thing) if isinstance(thing, dict) else thing


def map_of(keys: list[Any], items: list[Any]) -> dict[Any, Any]:
    made = dict(zip(map(frozen, keys), items, strict=True))
    if len(made) < len(keys):
        raise ValueError("Python cannot tell some of these members apart, as with 1 and true; ask for a list of them")
    return made


def set_of(members: list[Any]) -> set[Any]:
    return set(map_of(members, members))
