"""Rulesets whose options a Python function lists."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._native import Engine, Maker
from ._sameness import frozen
from ._values import Function


def _side(options: Iterable[Any]) -> list[Any]:
    """The options that have no name, and the names and options of the rest."""
    if type(options) is not list:
        if isinstance(options, Mapping):
            return [[], list(options.items())]
        if options is None or isinstance(options, str) or not isinstance(options, Iterable):
            raise TypeError(f"a ruleset must give a list of options, not {type(options).__name__}")
        options = list(options)
    for kind in set(map(type, options)):
        if issubclass(kind, (list, tuple, dict)):
            raise TypeError("an option is a position or a game; to give Left's options and Right's, say partizan=True")
    return [options, []]


def _script(name: str, arity: int, partizan: bool, loopy: bool) -> str:
    """A function that makes the ruleset from the Python function. It uses no name that a variable could hide."""
    parameters = ", ".join(f"_{number}" for number in range(1, arity + 1))
    sides = [
        f"{binding} = _sides[{side}][1] + [_to as _name for [_name, _to] in _sides[{side}][2]]"
        for side, binding in enumerate(["left", "right"] if partizan else ["moves"], 1)
    ]
    ruleset = f"{'loopy ' * loopy}ruleset {name}({parameters})"
    return "\n".join([f"def {name}(_rules)", ruleset, f"_sides = _rules({parameters})", *sides, "end", name, "end"])


class Ruleset(Function):
    """Calling it gives a position."""

    def __init__(self, engine: Engine, rules: Callable[..., Any], name: str, partizan: bool, loopy: bool) -> None:
        self._signature = inspect.signature(rules)
        parameters = self._signature.parameters.values()
        if any(parameter.kind > parameter.POSITIONAL_OR_KEYWORD for parameter in parameters):
            raise TypeError("a ruleset has a fixed number of positional parameters; for several heaps, take a tuple")
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f"{name!r} cannot be the name of a ruleset; give one with name=")
        # cgt has only lists and sets, so each argument is given back frozen if it has ever been given so.
        self._frozen: set[int] = set()

        def sides(*arguments: Any) -> list[Any]:
            given = list(arguments)
            for place in tuple(self._frozen):
                given[place] = frozen(given[place])
            options = rules(*given)
            if not partizan:
                return [_side(options)]
            if not (isinstance(options, (tuple, list)) and len(options) == 2):
                raise TypeError("a partizan ruleset must give a pair: Left's options, and Right's")
            return [_side(options[0]), _side(options[1])]

        engine.evaluate(f"<ruleset {name}>", _script(name, len(parameters), partizan, loopy))
        super().__init__(engine.variable(name)(engine.function(name, sides))._held)
        engine.assign(name, self)
        functools.update_wrapper(self, rules)
        self._arity = len(parameters)
        # Python looks for `__call__` only on the class, and a method there would double the cost of each option.
        self.__class__ = type("Ruleset", (Ruleset,), {"__call__": Maker(engine, self.__call__), "__module__": __name__})

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != self._arity:
            bound = self._signature.bind(*arguments, **named)
            bound.apply_defaults()
            arguments = bound.args
        for place, argument in enumerate(arguments):
            if isinstance(argument, (tuple, frozenset)):
                self._frozen.add(place)
        return self._held.engine.call(self._held, arguments, {})
