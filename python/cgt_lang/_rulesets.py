"""Rulesets whose options a Python function lists."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ._native import Engine, Rules
from ._values import Function


def listed(options: object) -> tuple[list[Any], list[Any]]:
    """The options in what rules have given, and their names if they have any."""
    if isinstance(options, Mapping):
        return list(options.values()), list(options)
    if isinstance(options, str) or not isinstance(options, Iterable):
        raise TypeError(f"a ruleset must give a list of options, not {type(options).__name__}")
    return list(options), []


class Ruleset(Rules, Function):
    """Calling it gives a position."""

    _signature: inspect.Signature

    def _arranged(self, /, *arguments: Any, **named: Any) -> tuple[Any, ...]:
        bound = self._signature.bind(*arguments, **named)
        bound.apply_defaults()
        return bound.args


def define(
    engine: Engine,
    rules: Callable[..., Any],
    name: str,
    kinds: tuple[bool, bool, bool],
    final: Callable[..., object] | None,
) -> Ruleset:
    """`kinds` says whether it is partizan, loopy and scoring."""
    if final is not None and not (kinds[2] and callable(final)):
        raise TypeError("final is a function of a position's arguments, and needs scoring=True")
    signature = inspect.signature(rules)
    if any(parameter.kind > parameter.POSITIONAL_OR_KEYWORD for parameter in signature.parameters.values()):
        raise TypeError("a ruleset has a fixed number of positional parameters; for several heaps, take a tuple")
    if not (name.isascii() and name.isidentifier()):
        raise ValueError(f"{name!r} cannot be the name of a ruleset; give one with name=")
    ruleset = Ruleset(engine, rules, name, list(signature.parameters), kinds, final)
    functools.update_wrapper(ruleset, rules)
    ruleset._signature = signature
    engine.assign(name, ruleset)
    return ruleset
