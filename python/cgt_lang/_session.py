"""Sessions."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, overload

from . import _engines
from ._builtins import add_methods
from ._rulesets import Ruleset, define

if TYPE_CHECKING:
    from ._typed import SessionMethods
else:
    SessionMethods = object

Rules = Callable[..., Any]
Final = Callable[..., object] | None


class Session(SessionMethods):
    """An interpreter with its own variables, its own store of games and its own limits.

    `session["G"]` reads or sets a variable. Each built-in function is a method. Threads take turns at one session.
    """

    def __init__(
        self, *, timeout: float | None = None, max_memory: int | None = None, threads: int | None = None
    ) -> None:
        self._engine = _engines.start(_engines.Listener())
        self.limit(timeout=timeout, max_memory=max_memory, threads=threads)

    def limit(self, *, timeout: float | None = None, max_memory: int | None = None, threads: int | None = None) -> None:
        """Sets all three limits: the seconds for each statement or call, the session's bytes, and a search's threads.

        By default there is no timeout, the session may take 60% of the machine's memory, and searches use every core.
        """
        if any(limit is not None and not limit > 0 for limit in (timeout, max_memory, threads)):
            raise ValueError("a limit must be positive, or None")
        self._engine.limit(timeout, max_memory, threads)

    def use_cache(self, folder: str | os.PathLike[str], *, size: int | None = None) -> None:
        """Keeps what searches find in a folder, as `cgt --cache` does. It holds `size` bytes, or else 4 GiB."""
        if size is not None and size < 2**20:
            raise ValueError("a cache's size is at least a megabyte, 2**20")
        self._engine.use_cache(folder, size)

    def eval(self, code: str, /) -> Any:
        """Runs cgt code, and returns its last value, or None if it has none."""
        return self._engine.evaluate("<eval>", code)

    def profile(self, code: str, /) -> str:
        """Runs cgt code, and returns a table of where the time went: by line, with the positions of each ruleset."""
        self._engine.start_profile()
        try:
            self.eval(code)
        finally:
            table = self._engine.finish_profile()
        return table

    @overload
    def ruleset(
        self,
        rules: Rules,
        /,
        *,
        partizan: bool = ...,
        loopy: bool = ...,
        scoring: bool = ...,
        final: Final = ...,
        name: str | None = ...,
    ) -> Ruleset: ...
    @overload
    def ruleset(
        self,
        /,
        *,
        partizan: bool = ...,
        loopy: bool = ...,
        scoring: bool = ...,
        final: Final = ...,
        name: str | None = ...,
    ) -> Callable[[Rules], Ruleset]: ...
    def ruleset(
        self,
        rules: Rules | None = None,
        /,
        *,
        partizan: bool = False,
        loopy: bool = False,
        scoring: bool = False,
        final: Final = None,
        name: str | None = None,
    ) -> Ruleset | Callable[[Rules], Ruleset]:
        """Makes a ruleset of a function that lists a position's options. It is meant as a decorator.

        With `partizan`, the function gives a pair: Left's options, and Right's. In place of a list, a dict gives each
        move a name. With `loopy`, play may come back to a position. With `scoring`, play ends with a score: an option
        may be `p.scores(k)` or `p.again()`, and `final` is a function of the same arguments, which gives what is added
        if play ends there. cgt code in this session can call the ruleset by its name.
        """

        def decorate(rules: Rules) -> Ruleset:
            return define(self._engine, rules, name or rules.__name__, (partizan, loopy, scoring), final)

        return decorate if rules is None else decorate(rules)

    def __reduce__(self) -> tuple[Any, ...]:
        """The module's own stands for that of whichever process unpickles it, so a worker can be sent `cgt.eval`."""
        if self is not usual_session:
            raise TypeError("a session cannot be pickled; pickle its values, or use the module's own functions")
        return _usual, ()

    def __getitem__(self, name: str) -> Any:
        value = self._engine.variable(name)
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: object) -> None:
        self._engine.assign(name, value)

    def __contains__(self, name: str) -> bool:
        return name in self.variables()

    def variables(self) -> list[str]:
        """The names that have values."""
        return self._engine.names()

    def interrupt(self) -> None:
        """Makes the work that another thread is doing in this session raise `Interrupted`."""
        self._engine.interrupt()

    def reset(self) -> None:
        """Forgets all variables, and frees all games. The session's earlier values can no longer be used."""
        self._engine.command("reset")


def _method(name: str) -> Callable[..., Any]:
    def method(session: Session, /, *arguments: Any, **named: Any) -> Any:
        return session._engine.call(name, arguments, named)

    return method


def _usual() -> Session:
    return usual_session


add_methods(Session, _method, is_first_argument=False)

usual_session = Session.__new__(Session)
usual_session._engine = _engines.usual
