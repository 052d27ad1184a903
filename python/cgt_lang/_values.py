"""The values that stay in a session, and the conversions that the native module leaves to Python."""

import numbers
import operator
import pickle
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import _display, _engines, _native
from ._builtins import NAMES, add_methods
from ._errors import Error, Interrupted, LimitError
from ._native import Engine
from ._reduced import ReducedGame

if TYPE_CHECKING:
    from ._typed import ValueMethods
else:
    ValueMethods = object

_LONGEST_REPR = 2000
_SPELLED_KINDS = ("genus", "element", "LaTeX text")
"""Those that are equal to the strings that spell them."""
_LONGEST_ARRAY_LISTED = 2**16
_UNDECIDED = (
    "misère play needs",
    "only guaranteed games",
    "in this game a player may move again",
    "a scoring game is read",
)
"""How the errors start that come from comparing games of one kind."""


_Class = TypeVar("_Class", bound=type)


def _extending(native: type) -> Callable[[_Class], _Class]:
    """Gives a native class what is written here. Rules make values by the million, which a subclass would slow."""

    def extend(written: _Class) -> _Class:
        for name in vars(written).keys() - {"__dict__", "__weakref__", "__module__", "__slots__"}:
            setattr(native, name, vars(written)[name])
        return cast(_Class, native)

    return extend


@_extending(_native.Value)
class Value(ValueMethods):
    """Anything that is not one of Python's own: an outcome, a graph, a picture. `str` gives cgt's text."""

    kind: str
    _engine: Engine
    _is_as_written: bool

    def __str__(self) -> str:
        return self._engine.text(self, None)

    def __repr__(self) -> str:
        return self._engine.text(self, _LONGEST_REPR)

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self._engine.show(self, _display.LONGEST).bundle()

    def __eq__(self, other: object) -> bool:
        if callable(other) and not isinstance(other, Value):
            return NotImplemented
        try:
            is_equal = bool(self._engine.operate("==", self, other))
        except (LimitError, Interrupted):
            raise
        except (Error, TypeError) as error:
            # These can be compared, and False would be a guess.
            if isinstance(error, Error) and error.message.startswith(_UNDECIDED):
                raise
            # Python expects any two things to be comparable.
            return NotImplemented
        is_text = [isinstance(side, str) or getattr(side, "kind", "") == "LaTeX text" for side in (self, other)]
        if is_equal and any(is_text) and isinstance(other, Hashable) and hash(other) != hash(self):
            raise TypeError(f"in Python {self!r} cannot be equal to {other!r}; compare their `str`")
        return is_equal

    def __hash__(self) -> int:
        if self.kind in _SPELLED_KINDS:
            # A quotient's identity is equal to the number 1.
            text = str(self)
            return 1 if (self.kind, text) == ("element", "1") else hash(text)
        return self._engine.hash(self)

    def __reduce__(self) -> tuple[Any, ...]:
        engine = self._engine
        try:
            if packed := engine.pack(self):
                # A pickle has one copy of a string that it meets again.
                return unpack, (packed[0], [*map(sys.intern, packed[1])], engine.token, self._is_as_written)
            text, has_own_rules = engine.store(self)
        except Error as error:
            raise pickle.PicklingError(error.message.replace("saved as .cgt", "pickled")) from error
        return load, (text, engine.token if has_own_rules else None, self._is_as_written)

    def to_networkx(self) -> Any:
        """A graph as a `networkx.Graph`, or a digraph as a `networkx.DiGraph`. A list as a vertex is a tuple."""
        import importlib

        from ._sameness import keyed

        if self.kind not in ("graph", "digraph"):
            raise TypeError(f"only a graph or a digraph goes to networkx, and this is a {self.kind}")
        networkx = importlib.import_module("networkx")
        graph = networkx.DiGraph() if self.kind == "digraph" else networkx.Graph()
        graph.add_nodes_from(map(keyed, self._engine.call("vertices", (self,), {})))
        graph.add_edges_from(map(keyed, self._engine.call("edges", (self,), {})))
        return graph

    def __copy__(self) -> "Value":
        return self

    def __deepcopy__(self, _: object) -> "Value":
        return self


def _method(name: str) -> Callable[..., Any]:
    def method(*arguments: Any, **named: Any) -> Any:
        return arguments[0]._engine.call(name, arguments, named)

    return method


add_methods(Value, _method, is_first_argument=True)


def _operator(sign: str, is_reflected: bool = False) -> Callable[["Game", Any], Any]:
    def operate(game: "Game", other: Any) -> Any:
        if hasattr(other, "__array_ufunc__") and isinstance(other, Iterable):
            # An array or a column does it for each of its items.
            return NotImplemented
        return game._engine.operate(sign, other, game) if is_reflected else game._engine.operate(sign, game, other)

    return operate


@_extending(_native.Game)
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
        return self._engine.negate(self)

    def __abs__(self) -> Any:
        return self.abs()

    def __pos__(self) -> "Game":
        return self

    def is_confused_with(self, other: object) -> bool:
        """Whether the first player wins the difference, which cgt writes `G || H`."""
        return bool(self._engine.operate("||", self, other))

    def ordinal_sum(self, top: object) -> Any:
        """What cgt writes `G : H`."""
        return self._engine.operate(":", self, top)


@_extending(_native.Position)
class Position(Game):
    """A ruleset with its arguments, or a sum of such. It is searched only when something is asked of it.

    `str` gives its value, and `repr` its call. As in cgt, `==` compares values, so it cannot be hashed. In a set or as
    a key, use its `key` to hold positions apart, or its `value()` to merge the equal ones.
    """

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    @property
    def key(self) -> "Key":
        """What stands for it in a set or a dict."""
        return Key(self)

    def __repr__(self) -> str:
        return self._engine.text(self.written(), _LONGEST_REPR)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        # The value could take hours, so a notebook shows the position itself.
        return self.show()._repr_mimebundle_() | {"text/plain": repr(self)}


class Key:
    """Two are equal if their positions have the same ruleset and arguments, or the same summands in any order."""

    __slots__ = ("_hash", "position")

    def __init__(self, position: Position) -> None:
        self.position = position
        self._hash = position._engine.hash(position)

    def __repr__(self) -> str:
        return repr(self.position)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        other = other.position if isinstance(other, Key) else other
        try:
            return isinstance(other, Position) and self.position._engine.is_same(self.position, other)
        except TypeError:
            # Its ruleset is another session's.
            return False

    def __reduce__(self) -> tuple[Any, ...]:
        return Key, (self.position,)


class Table(Value):
    """A table. `pandas.DataFrame(table)` takes its rows."""

    __slots__ = ()

    def rows(self) -> list[dict[Any, Any]]:
        """A dict for each row, by the columns' headers or else their numbers from 1. A row's own header comes first."""
        from ._sameness import keyed

        cells, sides, tops, corner = self._engine.table(self)
        numbers = range(1, 1 + max(map(len, cells), default=0))
        names: list[Any] = [keyed(top) for top in tops or numbers]
        if sides is not None:
            names.insert(0, "" if corner is None else keyed(corner))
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
        return self._engine.call(self, arguments, named)


def _copied(engine: Engine, value: Any, is_as_written: bool) -> Any:
    return value if is_as_written else engine.call("written", (ReducedGame(value),), {})


def unpack(text: str, rules: list[str], token: str, is_as_written: bool) -> Any:
    """Pickles name this function, so it must stay. The value goes back to its session, or else to the module's own."""
    engine = _engines.by_token.get(token, _engines.usual)
    return _copied(engine, engine.unpack(text, rules), is_as_written)


def load(text: str, token: str | None, is_as_written: bool) -> Any:
    """Pickles name this function, so it must stay. A position with rules in Python goes back to their session."""
    engine = _engines.by_token.get(token or _engines.usual.token)
    if engine is None:
        raise pickle.UnpicklingError("this position's ruleset is in a session that no longer exists")
    return _copied(engine, engine.restore(text, token is not None), is_as_written)


def _unpickler() -> tuple[int, int]:
    """Tells apart the calls from outside to this module and to `pickle`: the caller's frame, and its instruction."""
    frame = sys._getframe()
    while frame.f_back and (frame.f_globals is globals() or "pickle" in frame.f_globals.get("__name__", "").split(".")):
        frame = frame.f_back
    return id(frame), frame.f_lasti


class _RestoredPosition(Position):
    """A pickle of format 1 may hold positions in sets and as keys, so these can be hashed while it is being read."""

    __slots__ = ("_reader",)

    def __init__(self, _: Position) -> None:
        self._reader = _unpickler()

    def __hash__(self) -> int:  # type: ignore[override]
        if _unpickler() != self._reader:
            raise TypeError("unhashable type: 'Position'")
        return hash(self.key)


def restore(text: str, token: str | None) -> Any:
    """Pickles of format 1 name this function, so it must stay."""
    value = load(text, token, True)
    return _RestoredPosition(value) if isinstance(value, Position) else value


def __getattr__(name: str) -> object:
    """They also name `FrozenDict` as being here."""
    if name == "FrozenDict":
        from ._sameness import FrozenDict

        return FrozenDict
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def adapt(engine: Engine, thing: object) -> object:
    """Something that the native module can take in its place."""
    networkx, pandas = sys.modules.get("networkx"), sys.modules.get("pandas")
    if isinstance(thing, Key):
        return thing.position
    if isinstance(thing, Value):
        if packed := thing._engine.pack(thing):
            return _copied(engine, engine.unpack(*packed), thing._is_as_written)
        text, has_own_rules = thing._engine.store(thing)
        if has_own_rules:
            raise TypeError("a position of a ruleset in Python can be used only in the session that has the ruleset")
        return _copied(engine, engine.restore(text, False), thing._is_as_written)
    if networkx is not None and isinstance(thing, networkx.Graph):
        if thing.is_multigraph():
            raise TypeError("cgt's graphs have no repeated edges; convert this one with networkx.Graph(g)")
        return engine.call("digraph" if thing.is_directed() else "graph", (list(thing.nodes), list(thing.edges)), {})
    if pandas is not None and isinstance(thing, pandas.DataFrame):
        is_numbered = thing.index.equals(pandas.RangeIndex(len(thing))) and thing.index.name is None
        headers = {"columns": thing.columns} | (
            {} if is_numbered else {"rows": thing.index, "corner": thing.index.name}
        )
        return engine.call("table", (thing.itertuples(index=False, name=None),), headers)
    if hasattr(thing, "tolist"):
        # A large array is read a little at a time, so that the limits can stop it.
        return iter(cast(Any, thing)) if getattr(thing, "size", 0) > _LONGEST_ARRAY_LISTED else thing.tolist()
    if hasattr(thing, "__index__"):
        return operator.index(thing)
    if isinstance(thing, numbers.Rational):
        return Fraction(int(thing.numerator), int(thing.denominator))
    if isinstance(thing, numbers.Number):
        raise TypeError(f"cgt is exact, so write {thing!r} as an int or a fractions.Fraction")
    if isinstance(function := getattr(thing, "__func__", thing), FunctionType) and function in NAMES:
        return engine.built_in(NAMES[function])
    if callable(thing):
        return engine.function(getattr(thing, "__name__", type(thing).__name__), thing)
    if isinstance(thing, Iterable) and not isinstance(thing, bytes | bytearray):
        return iter(thing)
    raise TypeError(f"cgt has no value for a {type(thing).__name__}")


def number(numerator: bytes, denominator: bytes) -> int | Fraction:
    top, bottom = int.from_bytes(numerator, "little", signed=True), int.from_bytes(denominator, "little")
    return top if bottom == 1 else Fraction(top, bottom)


def ends(numbers: range) -> list[int]:
    """A range as cgt has it, with its last number in it."""
    return [numbers.start, numbers.stop - (1 if numbers.step > 0 else -1), numbers.step]
