"""Writes the type stubs that come from the table of built-in functions. Run it with the package installed."""

import sys
import textwrap
from inspect import Parameter, Signature
from pathlib import Path

from cgt_lang._builtins import BUILTINS, Builtin
from cgt_lang._exports import CLASSES, SESSION_METHODS

HEADING = "# Written by stubs.py.\n\nimport builtins\nfrom typing import Any\n\n"
CONSTANTS = {
    "Value": ["L", "R", "N", "P", "D", "left", "right"],
    "Game": ["on", "off", "over", "under", "dud", "omega"],
}
SELF = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)


def declaration(name: str, parameters: list[Parameter]) -> str:
    """The names of predicates tell their results. The rest depend on their arguments."""
    typed = [it if it is SELF else it.replace(annotation="Any") for it in parameters]
    result = "builtins.bool" if name.startswith("is_") else "Any"
    return f"def {name}{Signature(typed)} -> {result}:".replace("'Any'", "Any")


def aliases(builtin: Builtin) -> str:
    return "".join(f"{alias} = {builtin.names[0]}\n" for alias in builtin.names[1:])


def function(builtin: Builtin) -> str:
    summary = builtin.help.split("\n")[1].strip().replace("\\", "\\\\").replace('"', '\\"')
    parameters = list(builtin.signature().parameters.values())
    return f'{declaration(builtin.names[0], parameters)}\n    """{summary}"""\n\n{aliases(builtin)}'


def methods(name: str, is_first_argument: bool) -> str:
    lines = ""
    for builtin in BUILTINS:
        parameters = list(builtin.signature().parameters.values())
        takes_self = is_first_argument and parameters and parameters[0].kind != Parameter.VAR_POSITIONAL
        lines += f"{declaration(builtin.names[0], [SELF, *parameters[bool(takes_self) :]])} ...\n{aliases(builtin)}"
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
    return {"__init__.pyi": HEADING + package(), "_typed.pyi": HEADING + classes}


if __name__ == "__main__":
    for file, text in stubs().items():
        (Path(__file__).parent / "cgt_lang" / file).write_text(text, encoding="utf-8")
