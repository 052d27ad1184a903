"""The built-in functions as Python's, made from the engine's own table."""

import keyword
from collections.abc import Callable, Set
from inspect import Parameter, Signature
from typing import Any, NamedTuple

from . import _engines, _native
from ._native import Engine


class Builtin(NamedTuple):
    names: list[str]
    parameters: list[str]
    help: str
    annotations: list[str]
    """Those of the parameters, and then of the result."""

    def signature(self) -> Signature:
        """After a parameter that takes any number of arguments, the rest need their names."""
        is_variadic = any(written.endswith("...") for written in self.parameters)
        parameters = []
        for written in self.parameters:
            name = written.rstrip(".?")
            name += "_" * keyword.iskeyword(name)
            if written.endswith("..."):
                parameters.append(Parameter(name, Parameter.VAR_POSITIONAL))
            else:
                kind = Parameter.KEYWORD_ONLY if is_variadic else Parameter.POSITIONAL_OR_KEYWORD
                parameters.append(Parameter(name, kind, default=None if written.endswith("?") else Parameter.empty))
        return Signature(parameters)

    def describing(self, function: Callable[..., Any], signature: Signature) -> Callable[..., Any]:
        function.__name__ = function.__qualname__ = self.names[0]
        function.__doc__, function.__module__ = self.help, __package__ or ""
        function.__signature__ = signature  # type: ignore[attr-defined]
        return function


BUILTINS = [Builtin([name, *aliases], names, page, types) for name, aliases, names, page, types in _native.functions()]
NAMES: dict[Callable[..., Any], str] = {}
"""The built-in that each function, or method of a session, stands for when it is an argument."""


def _home(arguments: tuple[Any, ...], depth: int = 3) -> Engine | None:
    """The session of the first value among the arguments, or among the first few members of a collection."""
    for argument in arguments:
        if type(argument) is int:
            continue
        value = getattr(argument, "position", argument)
        if isinstance(value, _native.Value):
            return value._engine
        if depth > 0 and isinstance(argument, list | tuple | Set):
            found = _home(tuple(member for member, _ in zip(argument, range(8), strict=False)), depth - 1)
            if found is not None:
                return found
    return None


def as_function(builtin: Builtin) -> Callable[..., Any]:
    name = builtin.names[0]

    def function(*arguments: Any, **named: Any) -> Any:
        return (_home(arguments) or _engines.usual).call(name, arguments, named)

    NAMES[function] = name
    return builtin.describing(function, builtin.signature())


def add_methods(kind: type, make: Callable[[str], Callable[..., Any]], is_first_argument: bool) -> None:
    """Gives a class a method for each function. `is_first_argument` says whether that is what an instance is."""
    for builtin in BUILTINS:
        signature = builtin.signature()
        if not is_first_argument:
            signature = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *signature.parameters.values()])
        method = builtin.describing(make(builtin.names[0]), signature)
        if not is_first_argument:
            NAMES[method] = builtin.names[0]
        for name in builtin.names:
            setattr(kind, name, method)
