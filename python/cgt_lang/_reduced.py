"""Numbers that are what is left of games. Misère play tells `*2 + *2` from 0, so that 0 must not pass for Python's."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any


class Reduced:
    """Something that misère play must refuse."""

    __slots__ = ()

    def plain(self) -> object:
        raise NotImplementedError


class ReducedGame(Reduced):
    """A game on its way from another session."""

    def __init__(self, game: object) -> None:
        self._game = game

    def plain(self) -> object:
        return self._game


class ReducedInt(Reduced, int):
    """An int in every other way."""

    __slots__ = ()

    def plain(self) -> int:
        return self.numerator

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (self.plain(),)

    def __copy__(self) -> "ReducedInt":
        return self

    def __deepcopy__(self, _: object) -> "ReducedInt":
        return self


class ReducedFraction(Reduced, Fraction):
    """A Fraction in every other way."""

    __slots__ = ()

    def plain(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def __repr__(self) -> str:
        return repr(self.plain())

    def __reduce__(self) -> tuple[Any, ...]:
        return Fraction, (self.numerator, self.denominator)


def marked(number: object) -> object:
    """Anything but an int or a Fraction stays as it is."""
    if isinstance(number, int):
        return ReducedInt(number)
    return ReducedFraction(number) if isinstance(number, Fraction) else number


def _keeping_the_mark(kind: type, name: str) -> Callable[..., Any]:
    def operate(number: int | Fraction, *others: object) -> object:
        # An int would leave a Fraction to do the work, and that knows nothing of marks.
        if any(isinstance(other, Fraction) for other in others):
            return marked(getattr(Fraction, name)(Fraction(number), *others))
        return marked(getattr(kind, name)(number, *others))

    return operate


# These are the operations that also make sums of games.
for _name in ("__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__", "__neg__", "__pos__"):
    setattr(ReducedInt, _name, _keeping_the_mark(int, _name))
    setattr(ReducedFraction, _name, _keeping_the_mark(Fraction, _name))
