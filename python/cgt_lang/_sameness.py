"""Sets and maps that hold positions apart, as cgt's do. Python's own would merge those of equal value."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, MutableMapping, MutableSet, Set
from typing import Any

from ._values import Key, Position


class FrozenDict(dict[Any, Any]):
    """A map that is a member of a set, or a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


def frozen(thing: Any) -> Any:
    if isinstance(thing, list):
        return tuple(map(frozen, thing))
    return frozenset(thing) if isinstance(thing, set) else FrozenDict(thing) if isinstance(thing, dict) else thing


def keyed(thing: Any) -> Hashable:
    """The thing with a key in place of each position, so that it can be hashed."""
    if isinstance(thing, Position):
        return thing.key
    if isinstance(thing, list | tuple):
        return tuple(map(keyed, thing))
    if isinstance(thing, Mapping):
        return FrozenDict({keyed(key): keyed(item) for key, item in thing.items()})
    return frozenset(map(keyed, thing)) if isinstance(thing, Set) else thing


def _bare(thing: Any) -> Any:
    return thing.position if isinstance(thing, Key) else frozen(thing)


class PositionSet(MutableSet[Any]):
    """A set in which two positions are one member only if they have the same ruleset and arguments."""

    def __init__(self, members: Iterable[Any] = ()) -> None:
        self._members = {keyed(member): _bare(member) for member in members}

    def __contains__(self, member: object) -> bool:
        return keyed(member) in self._members

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members.values())

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self else "PositionSet()"

    def __eq__(self, other: object) -> bool:
        return keyed(self) == keyed(other) if isinstance(other, Set) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return PositionSet, (list(self),)

    def add(self, value: Any) -> None:
        self._members.setdefault(keyed(value), _bare(value))

    def discard(self, value: Any) -> None:
        self._members.pop(keyed(value), None)

    def update(self, *others: Iterable[Any]) -> None:
        for other in others:
            self |= PositionSet(other)

    def copy(self) -> "PositionSet":
        return PositionSet(self)

    def union(self, *others: Iterable[Any]) -> "PositionSet":
        return PositionSet(member for members in (self, *others) for member in members)

    def intersection(self, other: Iterable[Any]) -> "PositionSet":
        return PositionSet(self & PositionSet(other))

    def difference(self, other: Iterable[Any]) -> "PositionSet":
        return PositionSet(self - PositionSet(other))

    def issubset(self, other: Iterable[Any]) -> bool:
        return self <= PositionSet(other)

    def issuperset(self, other: Iterable[Any]) -> bool:
        return self >= PositionSet(other)


class PositionMap(MutableMapping[Any, Any]):
    """A dict whose keys may be positions, which are held apart as in a `PositionSet`."""

    def __init__(self, entries: Mapping[Any, Any] | Iterable[tuple[Any, Any]] = ()) -> None:
        self._entries: dict[Hashable, tuple[Any, Any]] = {}
        self.update(entries)

    def __getitem__(self, key: Any) -> Any:
        return self._entries[keyed(key)][1]

    def __setitem__(self, key: Any, item: Any) -> None:
        self._entries[keyed(key)] = _bare(key), item

    def __delitem__(self, key: Any) -> None:
        del self._entries[keyed(key)]

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {item!r}" for key, item in self._entries.values()) + "}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(key in self and self[key] == item for key, item in other.items())

    def __reduce__(self) -> tuple[Any, ...]:
        return PositionMap, (list(self._entries.values()),)


def _whole(made: Any, count: int) -> Any:
    if len(made) < count:
        raise ValueError("Python cannot tell some of these members apart, as with 1 and true; ask for a list of them")
    return made


def map_of(keys: list[Any], items: list[Any]) -> Any:
    try:
        return _whole(dict(zip(map(frozen, keys), items, strict=True)), len(keys))
    except TypeError:
        return _whole(PositionMap(zip(keys, items, strict=True)), len(keys))


def set_of(members: list[Any]) -> Any:
    try:
        return _whole(set(map(frozen, members)), len(members))
    except TypeError:
        return _whole(PositionSet(members), len(members))
