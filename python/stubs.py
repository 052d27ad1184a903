"""Writes the type stubs that come from the table of built-in functions. Run it with the package installed."""

import sys
import textwrap
from inspect import Parameter, Signature
from pathlib import Path

from cgt_lang._builtins import BUILTINS, Builtin
from cgt_lang._exports import CLASSES, SESSION_METHODS

HEADING = """# Written by stubs.py.

import builtins
from collections.abc import Callable, Iterable, Mapping, Set
from fractions import Fraction
from typing import Any, SupportsIndex

"""
CONSTANTS = {
    "Value": ["L", "R", "N", "P", "D", "left", "right", "loony"],
    "Game": ["on", "off", "over", "under", "dud", "omega"],
}
SELF = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)


def typed(builtin: Builtin) -> list[Parameter]:
    """An optional parameter may be given as None."""
    parameters = zip(builtin.signature().parameters.values(), builtin.annotations, strict=False)
    return [
        it.replace(annotation=kind + " | None" * (it.default is None and kind != "object")) for it, kind in parameters
    ]


def declaration(builtin: Builtin, parameters: list[Parameter]) -> str:
    return f"def {builtin.names[0]}{Signature(parameters)} -> {builtin.annotations[-1]}:".replace("'", "")


def aliases(builtin: Builtin) -> str:
    return "".join(f"{alias} = {builtin.names[0]}\n" for alias in builtin.names[1:])


def function(builtin: Builtin) -> str:
    summary = builtin.help.split("\n")[1].strip().replace("\\", "\\\\").replace('"', '\\"')
    return f'{declaration(builtin, typed(builtin))}\n    """{summary}"""\n\n{aliases(builtin)}'


def methods(name: str, is_first_argument: bool) -> str:
    lines = ""
    for builtin in BUILTINS:
        parameters = typed(builtin)
        takes_self = is_first_argument and parameters and parameters[0].kind != Parameter.VAR_POSITIONAL
        lines += f"{declaration(builtin, [SELF, *parameters[bool(takes_self) :]])} ...\n{aliases(builtin)}"
    return f"class {name}:\n{textwrap.indent(lines, '    ')}"


def package() -> str:
    homes = {
        name: module
        for module in ("_errors", "_sameness", "_session", "_values")
        for name in vars(sys.modules[f"cgt_lang.{module}"])
    }
    homes |= {kind.__name__: "_errors" for kind in CLASSES if issubclass(kind, Exception)}
    text = "".join(f"from .{homes[kind.__name__]} import {kind.__name__} as {kind.__name__}\n" for kind in CLASSES)
    text += "\n__version__: builtins.str\n_usual: Session\n"
    text += "".join(f"{name} = _usual.{name}\n" for name in SESSION_METHODS)
    text += "".join(f"{name}: {kind}\n" for kind, names in CONSTANTS.items() for name in names)
    return text + "\n" + "".join(map(function, BUILTINS))


def stubs() -> dict[str, str]:
    classes = methods("ValueMethods", True) + "\n" + methods("SessionMethods", False)
    return {
        "__init__.pyi": HEADING + package(),
        "_typed.pyi": HEADING + "from ._values import Function, Game, Position, Table, Value\n\n" + classes,
    }


if __name__ == "__main__":
    for file, text in stubs().items():
        (Path(__file__).parent / "cgt_lang" / file).write_text(text, encoding="utf-8")
