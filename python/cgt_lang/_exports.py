"""What the package offers."""

import builtins
from typing import Any

from . import _engines, _native
from ._builtins import BUILTINS, as_function
from ._errors import CheckError, Doubt, Error, Interrupted, LimitError
from ._sameness import PositionMap, PositionSet
from ._session import Session, usual_session
from ._values import Function, Game, Key, Position, Table, Value

CLASSES = (
    Session,
    Value,
    Game,
    Position,
    Key,
    PositionSet,
    PositionMap,
    Table,
    Function,
    Error,
    LimitError,
    CheckError,
    Interrupted,
    Doubt,
)
SESSION_METHODS = ("eval", "limit", "ruleset", "use_cache")


def _exports() -> dict[str, Any]:
    exports: dict[str, Any] = {kind.__name__: kind for kind in CLASSES}
    exports |= {name: getattr(usual_session, name) for name in SESSION_METHODS}
    for builtin in BUILTINS:
        exports |= dict.fromkeys(builtin.names, as_function(builtin))
    # `from cgt_lang import *` must leave Python's own `sum` and `print` alone.
    return exports | {"__all__": sorted(exports.keys() - vars(builtins).keys()), "__version__": _native.VERSION}


EXPORTS = _exports()
for _kind in CLASSES:
    _kind.__module__ = __package__ or ""


def find(name: str, package: dict[str, Any]) -> object:
    """Fills the package, and gives one of its names. Constants such as `N`, `left` and `on` are made when asked for."""
    package.update(EXPORTS)
    try:
        return package[name] if name in package else _engines.usual.built_in(name)
    except Error:
        raise AttributeError(f"module {__package__!r} has no attribute {name!r}") from None
